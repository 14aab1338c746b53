use crate::checks::check::{CheckContext, Finder, Findings, PlacedThing, Violation};
use crate::checks::{Check, Message};
use crate::sheet::{Direction, Severity, Side, ThingKey};

pub(crate) static CHECK: Check = Check {
    code: "bad-side",
    severity: Severity::Info,
    doc: "\
A thing in an edge, or on a wall, can do nothing where it is.

A door, glass or bars has rock on its other side. Or a door's `one_way` runs along its edge, so
that nobody can cross it. Or a thing of your own kind that is `on_wall` faces no wall. For a real
window in an upper storey, paint air outside it.",
    bad: "
        format 3
        #####
        #...#
        #####
        door 2,1 side = 'north'
    ",
    good: "
        format 3
        #####
        #...#
        #####
        door 2,1 side = 'east'
    ",
    finders: &[Finder::Thing(find)],
    has_fix: false,
};

struct BadSide {
    thing: ThingKey,
    side: Side,
    trouble: SideTrouble,
}

enum SideTrouble {
    RockBeyond,
    OneWayAlong(Direction),
    NoWall,
}

fn find(PlacedThing { floor, key, thing, .. }: PlacedThing, found: &mut Findings) {
    if !floor.is_open(thing.at) {
        return;
    }
    let mut add = |side, trouble| found.add(BadSide { thing: key, side, trouble });
    if let Some(side) = thing.edge() {
        if !floor.is_open(side.beyond()) {
            add(side, SideTrouble::RockBeyond);
        } else if let Some(way) = thing.one_way.filter(|way| way.axis() != side.direction.axis()) {
            add(side, SideTrouble::OneWayAlong(way));
        }
    } else if let Some(facing) = thing.facing
        // A switch or a socket may stand free, and face any way.
&& !thing.is_worked_by_hand()
        && thing.hangs_on_walls()
        && floor.wall_under(thing).is_none()
    {
        add(thing.at.side(facing), SideTrouble::NoWall);
    }
}

impl Violation for BadSide {
    fn message(&self, context: CheckContext) -> Message {
        let kind = context.plan.thing(self.thing).kind_name();
        let side = self.side;
        match self.trouble {
            SideTrouble::RockBeyond => Message::new(
                format!("{kind} against rock"),
                format!("the {kind} in {side} has only rock behind it"),
            ),
            SideTrouble::OneWayAlong(way) => Message::new(
                "nobody can cross it",
                format!(
                    "the {kind} in {side} lets through only those heading {}, which is along its edge",
                    way.name()
                ),
            ),
            SideTrouble::NoWall => Message::new(
                format!("{kind} on no wall"),
                format!("the {kind} hangs on {side}, where there is no wall"),
            ),
        }
    }
}
