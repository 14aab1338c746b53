//! Adds a foreign map's thin walls and things to its floor, once that has all its squares.

use super::objects::{WaitingObject, settle_shape};
use crate::exchange::importing::{
    Became, ImportError, Legend, Meaning, NamedMeaning, PendingThing, Reference, SheetBuilder,
    fills_its_area, names,
};
use crate::exchange::tiled::grid_lines::{add_wall, edges_of_thing, edges_of_wall};
use crate::exchange::tiled::layers::LeafLayer;
use crate::exchange::tiled::objects::ResolvedObject;
use crate::exchange::tiled::properties::kind_names;
use crate::exchange::tiled::walls::WallRules;
use crate::exchange::tiled::{TiledSource, inventory};
use crate::sheet::{Floor, Kind, Place};

/// A line often traces the face of the rock, where it adds nothing. Those parts are left out.
pub(super) fn add_thin_walls<'a>(
    source: TiledSource<'a>,
    lines: &[WaitingObject<'a>],
    legend: &Legend,
    walls: &WallRules,
    floor: &mut Floor,
    builder: &mut SheetBuilder,
) -> Result<(), ImportError> {
    let mut needless = 0;
    for &WaitingObject { object, leaf, found } in lines {
        let object = source.objects.resolve(object, leaf, builder)?;
        let mut added = 0;
        for side in edges_of_wall(&object, leaf, legend, floor.size(), builder)? {
            if !floor.is_open_on_both_sides(side) {
                needless += 1;
            } else if !floor.has_wall(side) {
                add_wall(floor, side);
                added += 1;
            }
        }
        if added > 0 {
            let ledger = &mut builder.report.ledger;
            let layer = settle_shape(&object, leaf, found, walls, ledger);
            ledger.layers.add(layer, Became::ThinWall, added);
        }
    }
    builder.report.note_count(needless, "thin wall", |walls| {
        format!("Left out {walls} along rock or the border of the map, where none is needed.")
    });
    Ok(())
}

pub(super) fn add_things<'a>(
    source: TiledSource<'a>,
    things: &[WaitingObject<'a>],
    floor: &Floor,
    builder: &mut SheetBuilder,
) -> Result<(), ImportError> {
    let mut boxed = 0;
    for &WaitingObject { object, leaf, found } in things {
        let object = source.objects.resolve(object, leaf, builder)?;
        let shape = &object.shape;
        let mut pending = thing_of(&object, leaf, found, shape.middle().on(floor.handle), builder)?;
        let kind = pending.thing.kind;
        if builder.kinds.has_side(kind, pending.own) {
            let edges = edges_of_thing(shape, floor);
            if !edges.is_empty() {
                builder.add_in_edges(pending, &edges)?;
                continue;
            }
        }

        // A picture of bars stands on one square, however tall it is drawn.
        let mut squares = Vec::new();
        if fills_its_area(kind) && object.picture.is_none() {
            squares = shape.squares(floor.bounds(), |_| true, builder)?;
        }
        if let Some(first) = squares.first()
            && !squares.contains(&pending.thing.at)
        {
            pending.thing.at = *first;
        }
        boxed += usize::from(matches!(kind, Kind::Room | Kind::Door) && !shape.is_box());
        builder.add_covering(pending, squares)?;
    }
    builder.report.note_count(boxed, "shape", |shapes| {
        format!("Made rectangles of {shapes} that stand for rooms or doors.")
    });
    Ok(())
}

/// With no meaning, it is a note.
fn thing_of(
    object: &ResolvedObject,
    leaf: &LeafLayer,
    found: Option<NamedMeaning>,
    place: Place,
    builder: &mut SheetBuilder,
) -> Result<PendingThing, ImportError> {
    let meaning = found.map(|found| found.meaning);
    let kind = meaning.and_then(Meaning::kind);
    let ResolvedObject { name, class, text, shape, .. } = object;
    let mut pending = PendingThing {
        covers: shape.covers(),
        own: meaning.and_then(Meaning::own),
        foreign_id: Some(object.id.to_string()),
        source: inventory::source_of(object, leaf, &mut builder.report.ledger),
        guessed_from: NamedMeaning::guessed_from(found),
        unknown_name: object.unknown_name(leaf).filter(|_| kind.is_none()),
        ..PendingThing::labelled(kind, class, place).with_note(text.unwrap_or(""))
    };
    let thing = &mut pending.thing;
    if !name.is_empty() && name != class {
        let displaced = thing.name.replace((*name).to_owned());
        thing.props.extend(displaced.map(|class| ("class".to_owned(), class.into())));
    }
    if kind == Some(Kind::Pack) && thing.members.is_empty() {
        let mut labels = [*name].into_iter().chain(kind_names(object.properties.iter().copied()));
        thing.members.extend(labels.find_map(names::monster_in));
    }
    for property in &object.properties {
        // A reference leaves its class or list, and becomes a link.
        let value = property.value(&mut |_| None)?;
        thing.props.extend(value.map(|value| (property.name.clone(), value)));
        for (field, target) in property.links() {
            if let Some(target) = target {
                pending.references.push(Reference {
                    field,
                    target: target.to_string(),
                    meaning: None,
                });
            }
        }
    }
    Ok(pending)
}
