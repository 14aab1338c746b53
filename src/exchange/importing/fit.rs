//! Fits imported things to their floors, so that the sheet has no error that its source did not have.

use std::sync::Arc;

use super::{PendingThing, Report};
use crate::plan::Door;
use crate::sheet::{Axis, Floor, Kind, Rect, Sheet, Square, Terrain, Thing};

/// A lever or a chest is often drawn on the wall that it stands against, and some walls are two tiles tall.
const FARTHEST_MOVE: i32 = 2;

pub fn fit_to_floors(sheet: &mut Sheet, pending_things: &mut Vec<PendingThing>, report: &mut Report) {
    let count = pending_things.len();
    pending_things
        .retain(|pending| sheet.floor(pending.thing.floor).is_some_and(|floor| floor.contains(pending.thing.at)));
    report.leave_out(count - pending_things.len(), "off-map object");

    let (mut opened, mut moved, mut buried, mut starts) = (0, 0, 0, 0_usize);
    for floor in &mut sheet.floors {
        let floor = Arc::make_mut(floor);
        let key = floor.handle;
        for pending in pending_things.iter_mut().filter(|pending| pending.thing.floor == key) {
            pending.covers = pending.covers.intersection(floor.bounds()).unwrap_or(Rect::of(pending.thing.at));
            if pending.thing.kind == Kind::Door {
                pending.covers = longer_side(pending.covers);
                opened += pending.covers.squares().filter(|square| clear_rock(floor, *square)).count();
            } else if pending.thing.kind.is_obstacle() && pending.thing.kind != Kind::Pit {
                opened += usize::from(clear_rock(floor, pending.thing.at));
            }
        }
        for PendingThing { thing, covers, .. } in pending_things.iter_mut().filter(|pending| pending.thing.floor == key)
        {
            if thing.kind == Kind::Door {
                place_door(floor, thing, *covers);
            } else if thing.kind == Kind::Room {
                (thing.at, thing.size) = (covers.first, Some(covers.size()));
            } else if !thing.kind.is_label() && !floor.is_open(thing.at) {
                if let Some(open) = open_square_near(floor, thing.at) {
                    (thing.at, moved) = (open, moved + 1);
                } else {
                    make_note(thing);
                    buried += 1;
                }
            }
            starts += usize::from(thing.kind == Kind::Start);
            if thing.kind == Kind::Start && starts > 1 {
                make_note(thing);
            }
        }
    }
    report.note_count(opened, "square", |squares| format!("Opened {squares} of wall under doors and fixtures."));
    report.note_count(moved, "thing", |things| format!("Moved {things} out of a wall to the nearest open square."));
    report.note_count(buried, "thing", |things| format!("Kept {things} from deep in the rock as notes."));
    report.note_count(starts.saturating_sub(1), "later start", |starts| {
        format!("Kept {starts} as notes: a sheet has one.")
    });
}

/// A door is one square thick.
fn longer_side(area: Rect) -> Rect {
    let Rect { first, last } = area;
    let is_wide = area.size().width >= area.size().height;
    Rect::between(first, if is_wide { Square::new(last.x, first.y) } else { Square::new(first.x, last.y) })
}

/// Turns a square of rock into floor. Returns whether it was rock.
fn clear_rock(floor: &mut Floor, square: Square) -> bool {
    let was_rock = !floor.is_open(square);
    if was_rock {
        floor.grid.set(square, Terrain::Floor.into());
    }
    was_rock
}

/// Places a door on the squares that it `covers`. It sets `across` and `span` only if the defaults would not do that.
fn place_door(floor: &Floor, door: &mut Thing, covers: Rect) {
    let size = covers.size();
    let across = (size.area() > 1).then_some(if size.width > 1 { Axis::X } else { Axis::Y }).or(door.across);
    (door.at, door.across) = (covers.first, None);
    if Some(Door::lay(floor, door).across) != across {
        door.across = across;
    }
    if Door::lay(floor, door).span != covers {
        door.span = Some(size.area() as i32);
    }
}

/// Seen from above, a wall shows its south face, so that side wins a tie.
fn open_square_near(floor: &Floor, from: Square) -> Option<Square> {
    let near = Rect::of(from).widened(FARTHEST_MOVE).squares();
    near.filter(|square| floor.is_open(*square)).min_by_key(|square| (square.distance(from), -square.y))
}

fn make_note(thing: &mut Thing) {
    let name = thing.name.take().unwrap_or_else(|| thing.kind.name().to_owned());
    let (note, props) = (thing.note.take(), std::mem::take(&mut thing.props));
    *thing = Thing { name: Some(name), note, props, ..Thing::new(Kind::Note, thing.place()) };
}
