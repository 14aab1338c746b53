//! Fits imported things to their floors, so that the sheet has no error that its source did not
//! have.

use std::sync::Arc;

use super::pictures::{clear_rock, join_tiles};
use super::{Counts, PendingThing, Report, names};
use crate::plan::Door;
use crate::sheet::{Axis, Direction, Floor, Kind, Rect, Sheet, Square, Thing, words};

/// A lever or a chest is often drawn on the wall that it stands against, and some walls are two
/// tiles tall.
const FARTHEST_MOVE: i32 = 2;

pub(crate) fn fit_to_floors(
    sheet: &mut Sheet,
    pending_things: &mut Vec<PendingThing>,
    report: &mut Report,
) {
    let count = pending_things.len();
    pending_things.retain(|pending| {
        sheet.floor(pending.thing.floor).is_some_and(|floor| floor.contains(pending.thing.at))
    });
    report.leave_out(count - pending_things.len(), "off-map object");
    for name in pending_things.iter().filter_map(|pending| pending.unknown_name.as_ref()) {
        report.note_unknown(name);
    }

    let mut opened = 0;
    let mut walled_doors = Vec::new();
    let mut moved = Vec::new();
    let mut buried = Counts::default();
    let has_floors = sheet.floors.len() > 1;
    for (number, floor) in (1..).zip(&mut sheet.floors) {
        let floor = Arc::make_mut(floor);
        let key = floor.handle;
        opened += join_tiles(floor, pending_things, report);
        for pending in pending_things.iter_mut().filter(|pending| pending.thing.floor == key) {
            pending.covers =
                pending.covers.intersection(floor.bounds()).unwrap_or(Rect::of(pending.thing.at));
            if pending.thing.kind == Kind::Door {
                pending.covers = longer_side(pending.covers);
                opened +=
                    pending.covers.squares().filter(|square| clear_rock(floor, *square)).count();
            } else if pending.thing.kind.is_obstacle() && pending.thing.kind != Kind::Pit {
                opened += usize::from(clear_rock(floor, pending.thing.at));
            }
        }
        for PendingThing { thing, covers, .. } in
            pending_things.iter_mut().filter(|pending| pending.thing.floor == key)
        {
            if thing.side.is_some() {
                continue;
            }
            if thing.kind == Kind::Door {
                place_door(floor, thing, *covers);
                if is_against_thin_wall(floor, thing.at) {
                    walled_doors.push(thing.at.to_string());
                }
            } else if thing.kind == Kind::Room {
                (thing.at, thing.size) = (covers.first, Some(covers.size()));
            } else if !thing.kind.may_lie_in_rock() && !floor.is_open(thing.at) {
                match open_square_near(floor, thing.at) {
                    Some(open) => {
                        let floor =
                            if has_floors { format!(" on floor {number}") } else { String::new() };
                        moved.push(format!(
                            "{} from {} to {open}{floor}",
                            thing.called(),
                            thing.at
                        ));
                        thing.at = open;
                    }
                    None => buried.add(make_note(thing), 1),
                }
            }
        }
    }
    report.note_count(opened, "square", |squares| {
        format!("Opened {squares} of wall under doors and fixtures.")
    });
    report.note_count(moved.len(), "thing", |things| {
        format!("Moved {things} out of a wall, perhaps to the wrong side: {}.", words::list(&moved))
    });
    report.note_count(buried.total(), "thing", |things| {
        format!("Kept {things} from deep in the rock as notes: {}.", buried.counts())
    });
    report.note_count(walled_doors.len(), "door", |doors| {
        format!(
            "Left the thin wall whole beside {doors}, at {}. A door is in a wall only if its middle \
             is on the wall's line.",
            words::list(&walled_doors)
        )
    });
    keep_one_start(pending_things, report);
}

/// The first start stays, but a `Player` is a better start than an earlier `spawn_3`.
fn keep_one_start(pending_things: &mut [PendingThing], report: &mut Report) {
    let mut starts: Vec<_> =
        pending_things.iter_mut().filter(|pending| pending.thing.kind == Kind::Start).collect();
    starts.sort_by_cached_key(|start| names::rank_as_start(&start.guessed_from));
    let describe =
        |start: &mut Thing| format!("{} at {}", words::quoted(&make_note(start)), start.at);
    let others: Vec<_> =
        starts.into_iter().skip(1).map(|start| describe(&mut start.thing)).collect();
    report.note_count(others.len(), "later start", |starts| {
        format!("Kept {starts} as notes, since a sheet has one: {}.", words::list(&others))
    });
}

/// A door is one square thick.
fn longer_side(area: Rect) -> Rect {
    let Rect { first, last } = area;
    let is_wide = area.size().width >= area.size().height;
    Rect::between(
        first,
        if is_wide { Square::new(last.x, first.y) } else { Square::new(first.x, last.y) },
    )
}

/// Places a door on the squares that it `covers`. It sets `across` and `span` only if the defaults
/// would not do that.
fn place_door(floor: &Floor, door: &mut Thing, covers: Rect) {
    let size = covers.size();
    let across =
        (size.area() > 1).then_some(if size.width > 1 { Axis::X } else { Axis::Y }).or(door.across);
    (door.at, door.across) = (covers.first, None);
    if Some(Door::lay(floor, door).across) != across {
        door.across = across;
    }
    if Door::lay(floor, door).span != covers {
        door.span = Some(size.area() as i32);
    }
}

/// Whether a door on this square has a way in on one side, and a thin wall on the opposite one.
fn is_against_thin_wall(floor: &Floor, square: Square) -> bool {
    Direction::ALL.into_iter().any(|direction| {
        let behind = square.side(direction.opposite());
        floor.has_wall(square.side(direction))
            && floor.is_open(behind.beyond())
            && !floor.has_wall(behind)
    })
}

/// Seen from above, a wall shows its south face, so that side wins a tie.
fn open_square_near(floor: &Floor, from: Square) -> Option<Square> {
    let near = Rect::of(from).widened(FARTHEST_MOVE).squares();
    near.filter(|square| floor.is_open(*square) && !floor.is_air(*square))
        .min_by_key(|square| (square.distance(from), -square.y))
}

/// Returns the note's name.
fn make_note(thing: &mut Thing) -> String {
    let name = thing.name.take().unwrap_or_else(|| thing.kind.name().to_owned());
    let note = thing.note.take();
    let props = std::mem::take(&mut thing.props);
    *thing =
        Thing { name: Some(name.clone()), note, props, ..Thing::new(Kind::Note, thing.place()) };
    name
}
