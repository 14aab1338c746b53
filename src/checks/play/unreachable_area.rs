use crate::checks::check::{CheckContext, Finder, Findings, Violation};
use crate::checks::{Check, Message, Subject};
use crate::plan::Plan;
use crate::sheet::{Place, Severity, words};
use crate::travel::patches;
use crate::travel::play::Plays;

pub(crate) static CHECK: Check = Check {
    code: "unreachable-area",
    severity: Severity::Info,
    doc: "\
No play stands anywhere in this patch of open squares.

A patch is a group of squares that touch along their sides, whatever their heights and thin walls. Air, and squares with a pit, a fixture or a door's span, are left out. If the patch is scenery that should be out of reach,
put a note on its first square with `allow = [\"unreachable-area\"]`.",
    bad: "
        #######
        #..#..#
        #######
        start 1,1
    ",
    good: "
        #######
        #.....#
        #######
        start 1,1
    ",
    finders: &[Finder::Play(find)],
    has_fix: false,
};

struct UnreachableArea {
    first: Place,
    squares: usize,
}

fn find(plan: &Plan, plays: &Plays, found: &mut Findings) {
    for floor in plan.floors() {
        let is_furnished = |square| {
            let mut things = floor.things_at(square);
            floor.is_air(square)
                || floor.doors_over(square).next().is_some()
                || things.any(|(_, thing)| thing.kind.is_obstacle() && thing.side.is_none())
        };
        let size = floor.size();
        let mut lost = plays.unreached_on(plan, floor.handle);
        let excused: Vec<_> =
            lost.ones().filter(|index| is_furnished(size.square(*index))).collect();
        for index in excused {
            lost.remove(index);
        }
        for patch in patches(size, lost) {
            let first = patch[0].on(floor.handle);
            found.add_at(Subject::Sheet, first, UnreachableArea { first, squares: patch.len() });
        }
    }
}

impl Violation for UnreachableArea {
    fn lost_squares(&self, _: &Plan) -> Vec<Place> {
        vec![self.first]
    }
    fn message(&self, _: CheckContext) -> Message {
        let squares = words::count(self.squares, "square");
        Message::new(
            format!("{squares} out of reach"),
            format!("no play stands on the patch of {squares} at {}", self.first.square),
        )
    }
}
