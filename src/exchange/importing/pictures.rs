//! Makes one thing of the tiles that picture it, and finds the squares that a pictured door closes.

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;

use super::{Became, DrawnAs, Fate, PendingThing, Report};
use crate::sheet::{Axis, Floor, Kind, Rect, Square, Terrain, Thing};

/// A door object that is larger than this is no picture of a door.
const LARGEST_PICTURE: usize = 256;

/// The indices of the things on each square.
type TileIndices = FxHashMap<Square, Vec<usize>>;

/// Joins the touching tiles on one floor. Returns how many squares of rock it opened under doors.
pub(crate) fn join_tiles(
    floor: &mut Floor,
    things: &mut Vec<PendingThing>,
    report: &mut Report,
) -> usize {
    let mut tiles: FxHashMap<_, TileIndices> = FxHashMap::default();
    let on_floor: Vec<_> =
        (0..things.len()).filter(|index| things[*index].thing.floor == floor.handle).collect();
    for &index in on_floor.iter().filter(|index| things[**index].drawn_as != DrawnAs::Object) {
        let pending = &things[index];
        tiles
            .entry(likeness(&pending.thing))
            .or_default()
            .entry(pending.thing.at)
            .or_default()
            .push(index);
    }
    let mut is_joined = vec![false; things.len()];
    let mut opened = 0;
    for index in on_floor {
        let PendingThing { covers, drawn_as, .. } = things[index];
        let kind = things[index].thing.kind;
        let size = covers.size();
        let mut members = Vec::new();
        let picture: BTreeSet<_> = if drawn_as != DrawnAs::Object {
            members = take_touching(
                tiles.entry(likeness(&things[index].thing)).or_default(),
                things[index].thing.at,
            );
            members.iter().map(|member| things[*member].thing.at).collect()
        } else if kind == Kind::Door
            && size.width.min(size.height) > 1
            && size.area() <= LARGEST_PICTURE
        {
            covers.squares().filter(|square| floor.contains(*square)).collect()
        } else {
            continue;
        };
        let Some(bounds) = Rect::around(picture.iter().copied()) else { continue };
        // Each character is a square, so only a row of them from wall to wall is one door.
        if drawn_as == DrawnAs::Character && closing_run(floor, &picture) != Some(bounds) {
            continue;
        }
        if kind == Kind::Door {
            things[index].covers = closing_run(floor, &picture).unwrap_or_else(|| {
                opened += picture.iter().filter(|square| clear_rock(floor, **square)).count();
                let longest =
                    runs(floor, &picture).min_by_key(|(_, run)| -(run.size().area() as i64));
                closing_run(floor, &picture).or(longest.map(|(_, run)| run)).unwrap_or(covers)
            });
        } else {
            let middle = Square::new(
                bounds.first.x.midpoint(bounds.last.x),
                bounds.first.y.midpoint(bounds.last.y),
            );
            let best = picture
                .iter()
                .min_by_key(|square| (!floor.is_open(**square), square.distance(middle)));
            things[index].thing.at = best.copied().unwrap_or(middle);
        }
        for member in members.iter().filter(|member| **member != index) {
            is_joined[*member] = true;
            for (name, value) in &things[*member].thing.props {
                if things[index].thing.props.get(name) == Some(value) {
                    report.ledger.settle_field(&things[*member].source, name, Fate::Props);
                }
            }
            if let Some(layer) = things[*member].source.layer {
                report.ledger.layers.add(layer, Became::JoinedTile, 1);
            }
        }
        report.note_joined(kind, members.len());
    }
    let mut is_joined = is_joined.into_iter();
    things.retain(|_| is_joined.next() == Some(false));
    opened
}

/// Turns a square of rock into floor. Returns whether it was rock.
pub(crate) fn clear_rock(floor: &mut Floor, square: Square) -> bool {
    let was_rock = !floor.is_open(square);
    if was_rock {
        floor.grid.set(square, Terrain::Floor.into());
    }
    was_rock
}

/// What tiles must share to be one thing. `door_left` and `door_right` are one, but `stairs_up` and
/// `stairs_down` are two.
fn likeness(thing: &Thing) -> (Kind, Option<String>) {
    (thing.kind, thing.name.clone().filter(|_| thing.kind != Kind::Door))
}

/// Removes the tiles that are connected to `first`, and returns their indices.
fn take_touching(tiles: &mut TileIndices, first: Square) -> Vec<usize> {
    let mut members = Vec::new();
    let mut waiting = vec![first];
    while let Some(square) = waiting.pop() {
        if let Some(indices) = tiles.remove(&square) {
            members.extend(indices);
            waiting.extend(square.sides());
        }
    }
    members
}

/// A row or column of the picture's open squares that has rock at both ends. A gate's picture often
/// overlaps its posts and the ground before it, and this is the part that closes the way.
fn closing_run(floor: &Floor, picture: &BTreeSet<Square>) -> Option<Rect> {
    let is_closing = |(axis, run): &(Axis, Rect)| {
        !floor.is_open(axis.either_side(run.first)[0])
            && !floor.is_open(axis.either_side(run.last)[1])
    };
    let open_sides = |axis: Axis, run: Rect| {
        axis.other().either_side(run.first).into_iter().filter(|side| floor.is_open(*side)).count()
    };
    runs(floor, picture)
        .filter(is_closing)
        .min_by_key(|(axis, run)| 2 - open_sides(*axis, *run))
        .map(|(_, run)| run)
}

/// Each unbroken row of the picture's open squares, and then each column.
fn runs(floor: &Floor, picture: &BTreeSet<Square>) -> impl Iterator<Item = (Axis, Rect)> {
    let belongs = move |square: &Square| picture.contains(square) && floor.is_open(*square);
    Axis::ALL.into_iter().flat_map(move |axis| {
        let firsts = picture.iter().filter(move |square| !belongs(&axis.either_side(**square)[0]));
        firsts.filter_map(move |first| {
            let line =
                std::iter::successors(Some(*first), |square| Some(square.toward(axis.forward())));
            Some((axis, Rect::between(*first, line.take_while(belongs).last()?)))
        })
    })
}
