use crate::checks::check::{CheckContext, Finder, Findings, Violation};
use crate::checks::{Check, Fix, Message, Safety};
use crate::edit::Action;
use crate::plan::FloorPlan;
use crate::sheet::{Direction, Ground, Place, Severity, Square, Terrain};

pub(crate) static CHECK: Check = Check {
    code: "ramp-to-nowhere",
    severity: Severity::Error,
    doc: "\
A ramp points at rock, so it has no height to climb to.

A ramp's arrow points uphill, at the square whose height it reaches. The fix turns the ramp into
floor.",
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
    has_fix: true,
};

struct RampToNowhere(Place);

fn find(floor: FloorPlan, square: Square, found: &mut Findings) {
    found.add_if(
        floor.terrain(square).uphill().is_some_and(|uphill| !floor.is_open(square.toward(uphill))),
        RampToNowhere(square.on(floor.handle)),
    );
}

impl Violation for RampToNowhere {
    fn message(&self, context: CheckContext) -> Message {
        let place = self.0;
        let uphill = context.plan.floor(self.0.floor).terrain(place.square).uphill();
        let message = format!(
            "ramp at {} points {} at rock",
            place.square,
            uphill.map_or("", Direction::name)
        );
        Message::new("points at rock", message).relating(uphill.map(|uphill| place.toward(uphill)))
    }

    fn fix(&self, context: CheckContext) -> Option<Fix> {
        let place = self.0;
        let ground = Ground {
            terrain: Terrain::Floor,
            ..context.plan.floor(self.0.floor).ground(place.square)
        };
        Some(Fix {
            title: format!("make {} floor", place.square),
            actions: vec![Action::Ground(place, ground)],
            safety: Safety::Unsafe,
        })
    }
}
