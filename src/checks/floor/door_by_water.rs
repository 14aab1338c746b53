use std::collections::BTreeSet;
use std::collections::VecDeque;

use crate::checks::check::{CheckContext, Finder, Findings, PlacedThing, Violation};
use crate::checks::{Check, Fix, Message, Safety, removal};
use crate::edit::Action;
use crate::plan::{Door, door_site};
use crate::sheet::{Axis, Severity, Square, Terrain, Thing, ThingKey, words};

pub(crate) static CHECK: Check = Check {
    code: "door-by-water",
    severity: Severity::Warning,
    doc: "\
A square of a door's span is water, or has water on one of its four sides.

The fix moves the door along the passage to the nearest door site. A door site is plain floor
between two walls, with open squares before and behind it and no water beside it. A door across a
wide hall moves along the hall. Where there is no such place, the fix removes the door.",
    bad: "
        ########
        #.~~...#
        ########
        door 4,1
    ",
    good: "
        ########
        #.~~...#
        ########
        door 5,1
    ",
    finders: &[Finder::Thing(find)],
    has_fix: true,
};

struct DoorByWater(ThingKey);

/// How many squares the fix looks through. Any further, and it would no longer be the same door.
const SEARCHED: usize = 2_000;
const FARTHEST_ALONG: i32 = 16;

fn water(placed: PlacedThing<'_>) -> impl Iterator<Item = Square> {
    let near = placed
        .door()
        .into_iter()
        .flat_map(|door| door.span.squares())
        .flat_map(|square| std::iter::once(square).chain(square.sides()));
    near.filter(move |square| placed.floor.terrain(*square) == Terrain::Water)
}

fn find(placed: PlacedThing, found: &mut Findings) {
    found.add_if(water(placed).next().is_some(), DoorByWater(placed.key));
}

impl Violation for DoorByWater {
    fn message(&self, context: CheckContext) -> Message {
        let placed = context.thing(self.0);
        let at = placed.thing.place();
        let wet = water(placed).collect::<BTreeSet<_>>();
        let message = format!(
            "door at {} touches water at {}: a door needs dry floor round it",
            at.square,
            words::list(&wet)
        );
        Message::new("door by water", message)
            .relating(wet.into_iter().map(|square| square.on(at.floor)))
    }

    fn fix(&self, context: CheckContext) -> Option<Fix> {
        let placed @ PlacedThing { plan, key, thing, .. } = context.thing(self.0);
        let Some((square, across)) = along_the_hall(placed).or_else(|| nearest_site(placed)) else {
            let (more, actions) = removal::remove(plan, key);
            let title = format!(
                "remove the door at {}{more}, since this way has no dry place for one",
                thing.at
            );
            return Some(Fix { title, actions, safety: Safety::Unsafe });
        };
        let action = Action::changing(key, thing, |door| {
            (door.at, door.across) = (square, door.across.map(|_| across))
        });
        Some(Fix {
            title: format!("move the door at {} to {square}", thing.at),
            actions: vec![action],
            safety: Safety::Unsafe,
        })
    }
}

/// The nearest dry square before or behind a wide door, where it would lie the same way and be no
/// wider.
fn along_the_hall(placed: PlacedThing) -> Option<(Square, Axis)> {
    let PlacedThing { floor, key, thing, .. } = placed;
    let door = placed.door().filter(|door| door.width() > 1)?;
    let is_free = |square: &Square| {
        floor.is_open(*square) && floor.doors_over(*square).all(|(other, _)| other == key)
    };
    let is_good = |square: &Square| {
        let moved = Door::lay(&floor, &Thing { at: *square, ..thing.clone() });
        let is_dry = |at: Square| {
            at.sides().iter().chain([&at]).all(|near| floor.terrain(*near) != Terrain::Water)
        };
        let is_between =
            door.across.other().either_side(*square).iter().all(|side| floor.is_open(*side));
        moved.across == door.across
            && moved.width() <= door.width()
            && is_between
            && moved
                .span
                .squares()
                .all(|at| is_dry(at) && is_free(&at) && floor.terrain(at) == Terrain::Floor)
    };
    let forward = door.across.other().forward();
    let nearest = [forward, forward.opposite()].into_iter().filter_map(|way| {
        let line = (1..=FARTHEST_ALONG).map(|squares| thing.at + way.offset().times(squares));
        line.take_while(is_free).find(is_good)
    });
    nearest.min_by_key(|square| square.distance(thing.at)).map(|square| (square, door.across))
}

fn nearest_site(PlacedThing { floor, key, thing, .. }: PlacedThing) -> Option<(Square, Axis)> {
    let mut waiting = VecDeque::from([thing.at]);
    let mut seen = BTreeSet::from([thing.at]);
    while let Some(square) = waiting.pop_front().filter(|_| seen.len() < SEARCHED) {
        if floor.doors_over(square).any(|(other, _)| other != key) {
            continue;
        }
        if let Some(across) = door_site(&floor, square) {
            return Some((square, across));
        }
        for side in square.sides() {
            if floor.is_open(side) && seen.insert(side) {
                waiting.push_back(side);
            }
        }
    }
    None
}
