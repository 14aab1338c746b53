//! Levels that touch in LDtk's world are walked between. Floors are only joined by stairs, so each
//! way across gets a pair.

use super::model::LdtkLevel;
use crate::exchange::importing::link_names::LinkMeaning;
use crate::exchange::importing::{ImportError, PendingThing, Reference, SheetBuilder};
use crate::sheet::{Axis, FloorKey, Kind, Place, Sheet, Square};

/// A level with the floor that it became.
pub(crate) struct PlacedLevel<'a> {
    pub level: &'a LdtkLevel,
    /// In pixels.
    pub square: u32,
    pub floor: FloorKey,
}

pub(crate) fn join(levels: &[PlacedLevel], builder: &mut SheetBuilder) -> Result<(), ImportError> {
    let mut pairs = 0;
    for (near, far) in levels.iter().flat_map(|near| levels.iter().map(move |far| (near, far))) {
        for ends in Axis::ALL
            .into_iter()
            .flat_map(|axis| ways(&builder.sheet, near, far, axis))
            .collect::<Vec<_>>()
        {
            let foreign_ids = [0, 1].map(|end| format!("{:?} to {:?}", ends[end], ends[1 - end]));
            for (end, other) in [(0, far), (1, near)] {
                let mut stairs = PendingThing::labelled(
                    Some(Kind::Stairs),
                    &format!("to {}", other.level.identifier),
                    ends[end],
                );
                stairs.foreign_id = Some(foreign_ids[end].clone());
                stairs.references.push(Reference {
                    field: String::new(),
                    target: foreign_ids[1 - end].clone(),
                    meaning: Some(LinkMeaning::Leads),
                });
                builder.add_thing(stairs)?;
            }
            pairs += 1;
        }
    }
    builder.report.note_count(pairs, "pair", |pairs| {
        format!("Joined levels that touch with {pairs} of stairs.")
    });
    Ok(())
}

/// The two ends of the middle of each opening from `near` into `far`, if that lies just east or
/// south of it.
fn ways(sheet: &Sheet, near: &PlacedLevel, far: &PlacedLevel, axis: Axis) -> Vec<[Place; 2]> {
    let (Some(from), Some(to)) = (sheet.floor(near.floor), sheet.floor(far.floor)) else {
        return Vec::new();
    };
    // Turned so that the way across always runs along the first coordinate.
    let turned = |x: i64, y: i64| if axis == Axis::X { (x, y) } else { (y, x) };
    let origin =
        |placed: &PlacedLevel| turned(placed.level.world_x.into(), placed.level.world_y.into());
    let (length, _) = turned(near.level.px_wid.into(), near.level.px_hei.into());
    if origin(near).0 + length != origin(far).0 || near.level.world_depth != far.level.world_depth {
        return Vec::new();
    }
    let square = |along, across| {
        let (x, y) = turned(along, across);
        Some(Square::new(x.try_into().ok()?, y.try_into().ok()?))
    };
    let (along, across) = turned(from.size().width.into(), from.size().height.into());
    let crossing = |line: i64| {
        let pixel = origin(near).1 + line * i64::from(near.square) + i64::from(near.square / 2)
            - origin(far).1;
        let here = square(along - 1, line)?;
        let there = square(0, pixel.div_euclid(far.square.into()))?;
        (from.is_open(here) && to.is_open(there))
            .then(|| [here.on(near.floor), there.on(far.floor)])
    };
    let crossings: Vec<_> = (0..across).map(crossing).collect();
    crossings
        .split(Option::is_none)
        .filter_map(|opening| *opening.get(opening.len() / 2)?)
        .collect()
}
