use fixedbitset::FixedBitSet;

use crate::checks::check::{CheckContext, Finder, Findings, Violation};
use crate::checks::{Check, Message, Subject};
use crate::plan::{FloorPlan, Plan};
use crate::sheet::{Direction, Length, Place, Severity, Square};
use crate::travel::play::Plays;
use crate::travel::{Body, Cancel, Cancelled, Gates, Mover, patches};

pub(crate) static CHECK: Check = Check {
    code: "long-fall",
    severity: Severity::Info,
    doc: "\
The party can step off an edge here and fall further than `longest_fall`.

The checks let the party fall any distance unhurt, but your game may not. Each edge gets one
fault, at the place where the fall is deepest. If the sheet has a start, an edge that the party
cannot get to is left out.",
    bad: "
        floor ceiling = 12
        ######
        #....#  .88
        ######
        start 1,1
        exit 4,1
    ",
    good: "
        floor ceiling = 12
        ######
        #....#  .884
        ######
        start 1,1
        exit 4,1
    ",
    finders: &[Finder::Search(find)],
    has_fix: false,
};

struct LongFall {
    from: Place,
    side: Direction,
    depth: Length,
}

fn find(
    plan: &Plan,
    plays: Option<&Plays>,
    cancel: &Cancel,
    found: &mut Findings,
) -> Result<(), Cancelled> {
    let body = &Body::party(plan.rules());
    let longest = plan.rules().measures.longest_fall;
    if plays.is_some_and(|plays| plays.relief() <= longest) {
        return Ok(());
    }
    let mover = Mover { plan, body, gates: Gates::OPEN };
    for floor in plan.floors() {
        let runs = || {
            (0..floor.size().height)
                .flat_map(|y| floor.grid.runs(y).map(move |(columns, cell)| (y, columns, cell)))
        };
        let open = || runs().filter(|(.., cell)| cell.terrain.is_open());
        let heights = open().map(|(.., cell)| floor.ground_of(cell).height);
        let range = heights
            .map(|height| (height, height))
            .reduce(|all, one| (all.0.min(one.0), all.1.max(one.1)));
        let Some((lowest, _)) = range.filter(|(lowest, highest)| *highest - *lowest > longest)
        else {
            continue;
        };
        let mut lips = FixedBitSet::with_capacity(floor.size().area());
        // A ramp's far edge is higher than its own height.
        let is_high = |cell| {
            floor.ground_of(cell).height - lowest > longest || cell.terrain.uphill().is_some()
        };
        for (y, columns, _) in open().filter(|(.., cell)| is_high(*cell)) {
            cancel.check()?;
            let squares = columns
                .map(|x| Square::new(x, y))
                .filter(|square| deepest(mover, floor, *square).is_some());
            let stood_on = squares.filter(|square| {
                plays.is_none_or(|plays| plays.may_stand(square.on(floor.handle)))
            });
            lips.extend(stood_on.filter_map(|square| floor.size().index(square)));
        }
        for lip in patches(floor.size(), lips) {
            let falls = lip.into_iter().rev().filter_map(|square| deepest(mover, floor, square));
            if let Some(fall) = falls.max_by_key(|fall| fall.depth) {
                found.add_at(Subject::Sheet, fall.from, fall);
            }
        }
    }
    Ok(())
}

/// The deepest fall from a square, if it is too long.
fn deepest(mover: Mover, floor: FloorPlan, square: Square) -> Option<LongFall> {
    let falls = Direction::ALL.into_iter().filter_map(|side| {
        let depth = -floor.crossing(square, side)?.step;
        let is_long = depth > floor.plan.rules().measures.longest_fall;
        (is_long && mover.stand(floor, square).is_ok() && mover.step(floor, square, side).is_ok())
            .then(|| LongFall { from: square.on(floor.handle), side, depth })
    });
    falls.max_by_key(|fall| fall.depth)
}

impl Violation for LongFall {
    fn message(&self, context: CheckContext) -> Message {
        let Self { from, side, depth } = self;
        let longest = context.plan.rules().measures.longest_fall;
        let to = from.toward(*side);
        let text = format!(
            "the party can fall {depth} from {} to {}; `longest_fall` is {longest}",
            from.square, to.square
        );
        Message::new(format!("a fall of {depth}"), text).relating([to])
    }
}
