use crate::checks::check::{CheckContext, Finder, Violation};
use crate::checks::{Check, Fix, Message};
use crate::edit::Draft;
use crate::plan::Plan;
use crate::sheet::{Kind, Place, Severity, words};
use crate::travel::play::{self, Blockage, Obstacle};
use crate::travel::{Body, Reason};
use crate::travel::{Cancel, Cancelled};
use std::sync::Arc;

pub(crate) static CHECK: Check = Check {
    code: "cut-off",
    severity: Severity::Error,
    doc: "\
The party is stopped here, and other faults follow from that.

Those faults are folded under this one, which is as severe as the worst of them. If several
obstacles border the area that is cut off, the fault stands at the one whose removal would open
the most of it. If another fault already marks the place, such as `unknown-rule` or `never-opens`,
that fault is the cause, and there is no `cut-off`.

Depending on the obstacle, the fix lowers a single square, builds a ramp at each doorway, raises a
ceiling, digs through a plug of rock, rubs out a thin wall or puts the door beside it in it, bridges one square of air, pairs stairs, takes glass or bars away, or gives a timer the moves that the party needs. If you want the
area beyond to be out of reach, write `allow = [\"cut-off\"]`. That silences this fault and the
faults that follow from it, except for those that are errors.",
    bad: "
        ########
        #......#  ....111
        ########
        start 1,1
        chest 5,1
        exit 6,1
    ",
    good: "
        ########
        #..>...#  ....111
        ########
        start 1,1
        chest 5,1
        exit 6,1
    ",
    finders: &[Finder::Cause],
    has_fix: true,
};

pub(crate) struct CutOff {
    pub blockage: Blockage,
    pub beyond: Beyond,
}

#[derive(Default)]
pub(crate) struct Beyond {
    pub exits: usize,
    pub triggers: usize,
    /// The gates that never open because of it.
    pub gates: usize,
}

/// The search for causes gave up.
pub(crate) struct Unexplained;

/// Whether some play comes to a square, in the sheet as a blockage's fix would leave it.
pub(crate) fn is_passed_once_mended(
    plan: &Plan,
    blockage: &Blockage,
    beyond: Place,
    cancel: &Cancel,
) -> Result<bool, Cancelled> {
    let Some(fix) = super::mending::fix(plan, blockage) else { return Ok(false) };
    let mut sheet = plan.sheet().clone();
    if Draft::build(&mut sheet, |draft| draft.act_all(&fix.actions)).is_err() {
        return Ok(false);
    }
    let mended = Plan::new(sheet, Arc::clone(plan.rules()));
    Ok(play::comes_to(&mended, beyond, cancel)? == Some(true))
}

impl CutOff {
    /// Whether there is nothing to point at but a wall, or the air.
    pub(crate) fn is_only_rock(blockage: &Blockage) -> bool {
        matches!(
            blockage.obstacle,
            Obstacle::Sealed
                | Obstacle::Plug(_)
                | Obstacle::Refusal(Reason::Wall | Reason::Air { .. })
        ) && !blockage.looks_mistaken
    }

    /// At the foot of an edge, and otherwise on what is in the way.
    pub(crate) fn place(&self, plan: &Plan) -> Place {
        let Blockage { from, to, obstacle, .. } = self.blockage;
        let in_edge = |kind: Kind| {
            let edge = self.blockage.filled_edge(plan).into_iter();
            let mut things = edge.flat_map(|side| plan.floor(to.floor).things_in_edge(side));
            things.find(|(_, thing)| thing.kind == kind).map_or(to, |(_, thing)| thing.place())
        };
        match obstacle {
            Obstacle::Refusal(reason) if reason.is_at_edge() => from,
            Obstacle::Refusal(
                Reason::DoorWidth(key, _) | Reason::DoorHeight(key, _) | Reason::UnknownRule(key),
            )
            | Obstacle::Gate(key) => plan.thing(key).place(),
            Obstacle::Refusal(Reason::Glass) => in_edge(Kind::Glass),
            Obstacle::Refusal(Reason::Bars(_)) => in_edge(Kind::Bars),
            Obstacle::Refusal(Reason::OneWay(_)) => in_edge(Kind::Door),
            Obstacle::Plug(rock) => rock.on(to.floor),
            Obstacle::Refusal(_)
            | Obstacle::LoneStairs(_)
            | Obstacle::Dangling(_)
            | Obstacle::Sealed => to,
        }
    }

    /// What must be said of a refused move, besides what is in the way.
    fn more_on_refusal(&self, plan: &Plan, reason: Reason) -> Option<String> {
        if let Some(gate) = self.blockage.parted_gate {
            let gate = plan.seen_from(plan.thing(gate), self.blockage.to.floor);
            return Some(format!("it parts {gate} from what works it"));
        }
        match reason {
            Reason::Step(_) if self.blockage.is_way_back => {
                Some("the party can drop down for a trigger, and cannot climb back".to_owned())
            }
            Reason::OneWay(_) if self.blockage.is_way_back => {
                Some("the party can go through it for a trigger, and cannot come back".to_owned())
            }
            Reason::Step(_)
            | Reason::Glass
            | Reason::Bars(_)
            | Reason::Pit
            | Reason::Wall
            | Reason::Air { .. } => None,
            Reason::OneWay(way) => Some(format!("it can only be entered heading {}", way.name())),
            _ => Some(reason.message(plan, &Body::party(plan.rules()))),
        }
    }

    /// What stops the party: in a word or two, then in full, and any more that must be said about
    /// it.
    fn obstacle(&self, plan: &Plan) -> (String, String, Option<String>) {
        let at = self.place(plan);
        let to = self.blockage.to.square;
        let named = |what: &str| (what.to_owned(), format!("the {what} at {}", at.square));
        let ((brief, full), more) = match self.blockage.obstacle {
            Obstacle::Refusal(reason) if reason.is_at_edge() => {
                let what = reason.obstacle();
                let full = if reason == Reason::Wall {
                    format!("the {what} between {} and {to}", at.square)
                } else {
                    format!("the {what} to {to}")
                };
                ((what, full), self.more_on_refusal(plan, reason))
            }
            Obstacle::Refusal(reason) => {
                (named(&reason.obstacle()), self.more_on_refusal(plan, reason))
            }
            Obstacle::Gate(key) => {
                let openers = words::list(
                    play::openers(plan, key).map(|it| plan.seen_from(plan.thing(it), at.floor)),
                );
                let more = match (openers.is_empty(), plan.starts_open(key)) {
                    _ if let Some(short) = self.blockage.short_timer => {
                        Some(super::short_timer::explain(plan, short))
                    }
                    (true, true) => None,
                    (true, false) => Some("it is shut, and nothing opens it".to_owned()),
                    (false, _) => {
                        Some(format!("it is worked by {openers}, but no play gets past it"))
                    }
                };
                (named(plan.thing(key).kind_name()), more)
            }
            Obstacle::Plug(_) => (named("rock"), None),
            Obstacle::Dangling(key) => {
                (named(plan.thing(key).kind_name()), Some("its far end is gone".to_owned()))
            }
            Obstacle::LoneStairs(_) => (
                ("no way in".to_owned(), format!("nothing leads to the stairs at {to}, which")),
                None,
            ),
            Obstacle::Sealed => (
                ("rock".to_owned(), format!("the rock round {to}")),
                Some("no way leads in".to_owned()),
            ),
        };
        (brief, full, more)
    }
}

impl Violation for CutOff {
    fn message(&self, context: CheckContext) -> Message {
        let plan = context.plan;
        let Beyond { exits, triggers, gates } = &self.beyond;
        let blockage = &self.blockage;
        let (brief, full, more) = self.obstacle(plan);
        let counted = |count: usize, noun| (count > 0).then(|| words::large_count(count, noun));
        let exits = if (*exits, play::exits(plan).count()) == (1, 1) {
            Some("the exit".to_owned())
        } else {
            counted(*exits, "exit")
        };
        let lost: Vec<_> =
            [exits, counted(*triggers, "trigger"), counted(blockage.squares, "square")]
                .into_iter()
                .flatten()
                .collect();
        let worst = lost.first().map_or("what stands there", String::as_str);
        let all = if lost.is_empty() { worst.to_owned() } else { words::list(&lost) };
        let shut =
            (*gates > 0).then(|| format!("; it keeps {} shut", words::count(*gates, "gate")));
        let more =
            more.map(|more| format!(": {more}")).unwrap_or_default() + &shut.unwrap_or_default();
        let related =
            [blockage.from, blockage.to].into_iter().chain(blockage.along.iter().copied());
        let is_lack = matches!(blockage.obstacle, Obstacle::LoneStairs(_));
        Message::new(
            if is_lack {
                brief
            } else if let Some(short) = blockage.short_timer {
                format!("{brief} needs {} moves", short.needs)
            } else {
                format!("{brief} cuts off {worst}")
            },
            format!("{full} cuts off {all}{more}"),
        )
        .relating(related.filter(|place| *place != self.place(plan)))
    }

    fn fix(&self, context: CheckContext) -> Option<Fix> {
        super::mending::fix(context.plan, &self.blockage)
    }
}

impl Violation for Unexplained {
    fn message(&self, _: CheckContext) -> Message {
        let text = "the squares that no play reaches are too broken up to look for causes, so no fault is folded";
        Message::new("causes not found", text.to_owned())
    }
}
