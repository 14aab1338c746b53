use crate::checks::check::{CheckContext, Finder, Findings, Violation};
use crate::checks::{Check, Message, Replay, Subject};
use crate::plan::Plan;
use crate::sheet::{Place, Presser, Severity, WireKind, words};
use crate::travel::play::{self, OtherTraps, PartyMove, Plays, RunningTimer, Speller, Trap};

pub(crate) static CHECK: Check = Check {
    code: "soft-lock",
    severity: Severity::Error,
    doc: "\
The party can make a move that traps it: it could reach the goal before the move, and cannot
afterwards.

The goal is any exit. In a sheet with no exit, the goal is the start, and this fault is only a
warning. The fault stands on the square from which the move is made, and the editor can replay the
play. The replay starts at the last deed that has a part in the loss, and you can step back from
there to the start.

Every soft-lock that is reported is real. If the sheet has any soft-lock, the checks report at
least one, or else they report `not-proven`. Moves that leave the party in the same place, lacking
the same thing, count as one fault, which marks them all. A sheet with mechanisms gets at most
eight of these faults at a time, and their messages say so if there are more.",
    bad: r#"
        ###########
        #...==....# .11111
        ###########
        key 1,1 id = "brass"
        start 2,1
        door 8,1 opened_by = ["brass"]
        exit 9,1
    "#,
    good: r#"
        ###########
        #...==....# .11111
        ###########
        key 7,1 id = "brass"
        start 2,1
        door 8,1 opened_by = ["brass"]
        exit 9,1
    "#,
    finders: &[Finder::Play(find)],
    has_fix: false,
};

/// How many of its last moves a replay shows, if no deed before the fatal move has a part in it.
const RUN_UP: usize = 12;

struct SoftLock {
    trap: Trap,
    /// Whether what the party has lost is an exit. In a sheet with none, it is the way back to the
    /// start.
    has_exit: bool,
    /// Whether there are soft-locks that were too many to list.
    has_more: bool,
    /// Whether its sheet has any. Without them, only a drop cannot be taken back.
    has_mechanisms: bool,
}

/// There are more soft-locks than are listed, and no listed one is left to say so.
struct Unlisted;

impl Violation for Unlisted {
    fn message(&self, _: CheckContext) -> Message {
        Message::new(
            "more soft-locks",
            "there are more soft-locks than can be listed, besides those that are allowed"
                .to_owned(),
        )
    }
}

fn find(plan: &Plan, plays: &Plays, found: &mut Findings) {
    let has_exit = plays.traps.is_empty() || play::exits(plan).next().is_some();
    found.severity = (!has_exit).then_some(Severity::Warning);
    let has_mechanisms = !plays.traps.is_empty() && plan.has_mechanisms();
    let has_more = plays.other_traps == OtherTraps::Unlisted;
    for trap in &plays.traps {
        found.add_at(
            Subject::Sheet,
            trap.from_squares[0],
            SoftLock { trap: trap.clone(), has_exit, has_more, has_mechanisms },
        );
    }
    found.add_if(has_more && are_all_allowed(plan, plays), Unlisted);
}

/// Whether no listed soft-lock is shown to the designer.
pub(crate) fn are_all_allowed(plan: &Plan, plays: &Plays) -> bool {
    plays.traps.iter().all(|trap| CHECK.is_allowed(plan, trap.from_squares[0]))
}

/// The fatal move itself, unless it is a plain step and what it sets off says all that matters.
fn how_it_moves(plan: &Plan, soft_lock: &SoftLock) -> Option<String> {
    let trap = &soft_lock.trap;
    let from = trap.from_squares[0];
    let (fatal, end) = trap.fatal;
    let floor = plan.floor(from.floor);
    let to = fatal.target(plan, from).unwrap_or(end);
    let verb = match fatal {
        PartyMove::Stairs(_) => "takes the stairs",
        PartyMove::Step(_)
            if floor.doors_over(from.square).any(|(_, door)| door.one_way.is_some()) =>
        {
            return Some(format!("goes on through the one-way door at {}", from.square));
        }
        PartyMove::Step(way)
            if floor
                .doors_in_edge(from.square.side(way))
                .any(|(_, door)| door.one_way.is_some()) =>
        {
            return Some(format!(
                "goes through the one-way door from {} to {}",
                from.square, to.square
            ));
        }
        PartyMove::Step(_)
            if floor.height(from.square) > floor.height(to.square) || !soft_lock.has_mechanisms =>
        {
            "drops"
        }
        PartyMove::Wait if trap.last_deeds.is_empty() => {
            return Some(format!("waits at {}", from.square));
        }
        _ if trap.last_deeds.is_empty() => "steps",
        _ => return None,
    };
    Some(format!("{verb} from {} to {}", from.square, plan.sheet().describe(to, from.floor)))
}

/// Why no trigger or key could help the party.
fn dead_end(plan: &Plan, trap: &Trap) -> &'static str {
    let from = trap.from_squares[0];
    let (fatal, end) = trap.fatal;
    let entered = fatal.target(plan, from).unwrap_or(from);
    let floor = plan.floor(entered.floor);
    let falls = end != entered && (floor.has_pit(entered.square) || floor.is_air(entered.square));
    let drops = matches!(fatal, PartyMove::Step(_))
        && floor.height(from.square) > floor.height(entered.square);
    if falls || drops { "there is no way up" } else { "there is no way back" }
}

/// What leaving a square does by the `release` of its plate, such as `shuts the door at 3,3`.
fn stepping_off(plan: &Plan, place: Place) -> Option<String> {
    let mut things = plan.floor(place.floor).things_at(place.square);
    let (plate, _) = things.find(|(_, it)| it.is_pressed_by(Presser::Party) && !it.once)?;
    let mut actions = Vec::new();
    for wire in plan.circuit().wires_on(plate) {
        if let WireKind::Releases(action) = wire.kind {
            let target = plan.seen_from(plan.thing(wire.target), place.floor);
            actions.push(format!("{} {target}", action.verb()));
        }
    }
    if actions.is_empty() { None } else { Some(words::list(actions)) }
}

impl Violation for SoftLock {
    fn message(&self, context: CheckContext) -> Message {
        let plan = context.plan;
        let trap = &self.trap;
        let from = trap.from_squares[0];
        let (_, to) = trap.fatal;
        let last = &trap.last_deeds;
        let earlier = &trap.earlier_deeds;
        let deed = how_it_moves(plan, self)
            .into_iter()
            .chain(last.iter().cloned())
            .collect::<Vec<_>>()
            .join(", then ");
        let lacking = words::list(
            trap.lacking.iter().map(|key| plan.seen_from(plan.thing(*key), from.floor)),
        );
        let aside = match lacking.is_empty() {
            false => format!(", leaving {lacking} behind,"),
            true if deed.contains(", ") => ",".to_owned(),
            true => String::new(),
        };
        let goal = if self.has_exit { "reach an exit" } else { "get back to the start" };
        let mut text = format!("a party that {deed}{aside} can never {goal}");
        if trap.is_dead_end {
            text += &format!(": {}", dead_end(plan, trap));
        }
        if let Some(RunningTimer { timer, left }) = trap.running {
            let named = |key| plan.seen_from(plan.thing(key), from.floor);
            let gates = plan.gates_moved_by(timer);
            let works = gates.first().map(|gate| format!(", which works {},", named(*gate)));
            let left = words::count(left, "move");
            text += &format!(
                ": {}{} then has only {left} left",
                named(timer),
                works.unwrap_or_default()
            );
        } else if let Some(release) =
            stepping_off(plan, to).filter(|_| !trap.is_dead_end && to != from)
        {
            text += &format!(": stepping off it {release}");
        }
        if let Some(door) = trap.short_at {
            text += &format!(": it can be left with no key for {}", plan.located(plan.thing(door)));
        }
        if !earlier.is_empty() {
            text += &format!("; before that it {}", earlier.join(", then "));
        }
        if self.has_more {
            text += " (there are more soft-locks than are listed)";
        }
        let related = trap.from_squares[1..]
            .iter()
            .copied()
            .chain((!last.is_empty() && to != from).then_some(to));
        Message::new("traps the party", text).relating(related)
    }

    fn has_replay(&self) -> bool {
        true
    }

    fn replay(&self, plan: &Plan) -> Option<Replay> {
        let play = self.trap.witness.play(plan)?;
        let skipped = match self.trap.last_deed_that_matters {
            Some(leg) => play.moves_before_the_end_of(leg),
            None => play.moves.len().saturating_sub(RUN_UP),
        };
        Some(Replay { skipped, ..Replay::of(plan, play) })
    }

    fn moves(&self, speller: &mut Speller) -> Option<String> {
        speller.spell(&self.trap.witness)
    }

    fn waypoints(&self, plan: &Plan) -> Vec<Place> {
        let start = plan.start().map(|(_, start)| start.place());
        let legs = &self.trap.witness.0;
        let mut points: Vec<_> = start
            .into_iter()
            .chain(legs.iter().map(|leg| leg.to))
            .chain([self.trap.fatal.1])
            .collect();
        points.dedup();
        points
    }
}
