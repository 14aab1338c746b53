use crate::checks::check::{Finder, Found};
use crate::checks::{Check, FaultRef, Fix, Message};
use crate::edit::Action;
use crate::plan::FloorPlan;
use crate::sheet::{Direction, Ground, Severity, Square, Terrain};

pub static CHECK: Check = Check {
    code: "ramp-to-nowhere",
    severity: Severity::Error,
    doc: "\
A ramp points at rock, so it has no height to climb to.

A ramp's arrow points uphill, at the square whose height it reaches. The fix makes it floor.",
    bad: "
        ######
        #..>##
        ######
    ",
    good: "
        ######
        #..>.# ....1
        ######
    ",
    finders: &[Finder::Square(find)],
    tell,
    fix: Some(fix),
};

fn find(floor: FloorPlan, square: Square, found: &mut Found) {
    found.add_if(floor.terrain(square).uphill().is_some_and(|uphill| !floor.is_open(square.toward(uphill))));
}

fn tell(case: FaultRef) -> Message {
    let place = case.place();
    let uphill = case.floor().terrain(place.square).uphill();
    let message = format!("ramp at {} points {} at rock", place.square, uphill.map_or("", Direction::name));
    Message::new("points at rock", message).relating(uphill.map(|uphill| place.toward(uphill)))
}

fn fix(case: FaultRef) -> Option<Fix> {
    let place = case.place();
    let ground = Ground { terrain: Terrain::Floor, ..case.floor().ground(place.square) };
    Some(Fix { title: format!("make {} floor", place.square), actions: vec![Action::Ground(place, ground)] })
}
