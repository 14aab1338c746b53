//! Decides which layers make each floor.
//!
//! An export has one group for each floor, or none if there is one floor. But people also group
//! layers to tidy them, so a group is a floor only if it holds a layer with a floor's own squares:
//! a *base* layer.

use std::ptr;

use super::squares::terrain_of;
use crate::exchange::importing::{ImportError, Report, names};
use crate::exchange::tiled::layers::{LeafLayer, report_hidden};
use crate::exchange::tiled::{TiledSource, tiles};
use crate::sheet::limits::{self, Limit};
use crate::sheet::{Offset, Rect, Walls, words};

pub(crate) struct FloorLayers<'a> {
    /// From the bottom up, with their offsets counted from the base layer's.
    pub leaves: Vec<LeafLayer<'a>>,
    /// Where the base layer is among those.
    pub base: usize,
    /// The base layer's offset. It moves the whole floor, perhaps to show it beside another.
    pub origin: Offset,
    /// The squares round its tiles.
    pub painted: Option<Rect>,
}

/// The layers, less the hidden copies that someone has kept of a floor's own.
pub(crate) fn without_backups<'a>(
    leaves: &[LeafLayer<'a>],
    report: &mut Report,
) -> Vec<LeafLayer<'a>> {
    const OWN_NAMES: &str = "map heights ceilings things";
    // Many a layer has `walls` in its name, so that word alone does not make one a backup.
    let is_own = |leaf: &LeafLayer| {
        leaf.layer.name == Walls::KEY || OWN_NAMES.split(' ').any(|name| name == leaf.layer.name)
    };
    let is_hidden = |leaf: &LeafLayer| leaf.layer.visible == Some(false);
    let has_map = leaves.iter().any(|leaf| leaf.layer.name == "map");
    let is_twin = |one: &LeafLayer, other: &LeafLayer| {
        one.layer.name == other.layer.name
            && one.groups.len().max(other.groups.len()) == shared_groups(one, other)
    };
    let is_backup = |leaf: &&LeafLayer| match is_own(leaf) {
        _ if !has_map || !is_hidden(leaf) => false,
        true => leaves.iter().any(|other| is_twin(leaf, other) && !is_hidden(other)),
        false => [OWN_NAMES, "copy backup old"]
            .iter()
            .any(|words| names::has_word(&leaf.layer.name, words)),
    };
    let (backups, kept): (Vec<_>, Vec<_>) = leaves.iter().partition(is_backup);
    report.note_names(backups.iter().map(|leaf| leaf.layer.name.as_str()), |names| {
        format!("Left out {names}, which Tiled hides, as a backup; a layer that is shown is read.")
    });
    let hidden = kept
        .iter()
        .filter(|leaf| is_hidden(leaf) && !is_own(leaf))
        .map(|leaf| leaf.layer.name.as_str());
    report_hidden(hidden, report);
    kept.into_iter().cloned().collect()
}

pub(crate) fn split<'a>(
    source: TiledSource,
    leaves: &[LeafLayer<'a>],
    report: &mut Report,
) -> Result<Vec<FloorLayers<'a>>, ImportError> {
    let mut bases = Vec::<usize>::new();
    let mut areas = Vec::new();
    for (index, leaf) in leaves.iter().enumerate() {
        let mut has_rock = false;
        let mut has_open = false;
        areas.push(tiles::painted_area(source.map, leaf, |id| {
            let terrain = source.tilesets.tiles.get(&id).and_then(terrain_of);
            has_rock |= terrain.is_some_and(|terrain| !terrain.is_open());
            has_open |= terrain.is_some_and(|terrain| terrain.is_open());
        })?);
        let is_in_floor_group =
            leaf.groups.last().is_some_and(|group| names::has_word(&group.name, "floor level"));
        let looks_like_base = has_open && (has_rock || is_in_floor_group);
        let is_within = |base: &LeafLayer| {
            !base.groups.is_empty() && shared_groups(base, leaf) == base.groups.len()
        };
        let is_inside_floor =
            bases.iter().any(|base| leaf.groups.is_empty() || is_within(&leaves[*base]));
        let is_beside = |base: &usize| {
            leaves[*base].groups.len() == leaf.groups.len()
                && shared_groups(&leaves[*base], leaf) == leaf.groups.len()
        };
        let is_named = leaf.layer.has_tiles() && leaf.layer.name == "map";
        if (is_named || (looks_like_base && !is_inside_floor)) && !bases.iter().any(is_beside) {
            bases.push(index);
        }
        if bases.len() > limits::FLOORS {
            return Err(Limit::Floors.into());
        }
    }
    if bases.is_empty() {
        bases.push(
            leaves
                .iter()
                .position(|leaf| leaf.layer.has_tiles())
                .ok_or("it has no tile layer, so it has no floor")?,
        );
    }

    let blank = |base: &usize| FloorLayers {
        leaves: Vec::new(),
        base: 0,
        origin: leaves[*base].whole_offset(),
        painted: None,
    };
    let mut floors: Vec<_> = bases.iter().map(blank).collect();
    for (index, (leaf, area)) in leaves.iter().zip(areas).enumerate() {
        let number = floor_by_groups(leaf, &bases, leaves).unwrap_or_else(|| {
            let number = floor_in_view(index, &bases, leaves);
            if area.is_some() || !leaf.layer.objects.is_empty() {
                let name = words::quoted(&leaf.layer.name);
                report.note(format!(
                    "Put the layer {name} on floor {}, since it is in no floor's group.",
                    number + 1
                ));
            }
            number
        });
        let floor = &mut floors[number];
        if index == bases[number] {
            floor.base = floor.leaves.len();
        }
        // Things are rounded to squares as tiles are, so that they stay together.
        let offset = leaf.whole_offset() + -floor.origin;
        floor
            .leaves
            .push(LeafLayer { offset: [offset.x, offset.y].map(f64::from), ..leaf.clone() });
        floor.painted = area
            .map(|area| area.shifted(-floor.origin))
            .into_iter()
            .chain(floor.painted)
            .reduce(Rect::union);
    }
    Ok(floors)
}

/// How many groups hold both layers.
fn shared_groups(one: &LeafLayer, other: &LeafLayer) -> usize {
    one.groups.iter().zip(&other.groups).take_while(|(one, other)| ptr::eq(**one, **other)).count()
}

/// The floor whose base layer is nearest in the tree of groups, unless several are as near.
fn floor_by_groups(leaf: &LeafLayer, bases: &[usize], leaves: &[LeafLayer]) -> Option<usize> {
    let nearness = |base: &usize| {
        let shared = shared_groups(leaf, &leaves[*base]);
        (shared, shared == leaves[*base].groups.len())
    };
    let best = bases.iter().map(nearness).max()?;
    let mut nearest = (0..bases.len()).filter(|number| nearness(&bases[*number]) == best);
    nearest.next().filter(|_| nearest.next().is_none())
}

/// The floor that Tiled shows under the layer at `index`.
fn floor_in_view(index: usize, bases: &[usize], leaves: &[LeafLayer]) -> usize {
    let rank = |number: &usize| (leaves[bases[*number]].is_visible(), bases[*number] < index);
    (0..bases.len()).max_by_key(rank).unwrap_or_default()
}
