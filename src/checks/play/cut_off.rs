use crate::checks::check::{CheckContext, Finder, Violation};
use crate::checks::{Check, Fix, Message};
use crate::edit::Action;
use crate::plan::{FloorPlan, Plan};
use crate::sheet::{Direction, Ground, Kind, Length, Place, Severity, Square, Terrain, words};
use crate::travel::play::{self, Barrier, Obstacle};
use crate::travel::{Body, Reason};

pub static CHECK: Check = Check {
    code: "cut-off",
    severity: Severity::Error,
    doc: "\
The party is stopped here, and other faults follow from that.

They are folded under it, and it is as severe as the worst of them. Where several obstacles border what is lost, it
stands at the one whose mending gives the most back. Where another fault marks the place already, such as
`unknown-rule` or `never-opens`, that is the cause, and there is no `cut-off`.

The fix lowers a lone square, builds a ramp, raises a ceiling, digs through one square of rock, or takes glass or
bars away. If what lies beyond is meant to be out of reach, `allow = [\"cut-off\"]` silences this and all that
follows from it, but for errors.",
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

pub struct CutOff {
    pub barrier: Barrier,
    pub beyond: Beyond,
}

#[derive(Default)]
pub struct Beyond {
    pub exits: usize,
    pub triggers: usize,
}

/// The search for causes gave up.
pub struct Unexplained;

impl CutOff {
    /// Whether there is nothing to point at but a wall.
    pub fn is_only_rock(barrier: &Barrier) -> bool {
        matches!(barrier.obstacle, Obstacle::Sealed | Obstacle::Plug(_)) && !barrier.looks_mistaken
    }

    /// At the foot of an edge, and otherwise on what is in the way.
    pub fn place(&self, plan: &Plan) -> Place {
        let Barrier { from, to, obstacle, .. } = self.barrier;
        match obstacle {
            Obstacle::Refusal(Reason::Step(_) | Reason::CrawlStep(_) | Reason::Gap(_)) => from,
            Obstacle::Refusal(Reason::DoorWidth(key, _) | Reason::DoorHeight(key, _) | Reason::UnknownRule(key))
            | Obstacle::Gate(key) => plan.thing(key).place(),
            Obstacle::Plug(rock) => rock.on(to.floor),
            Obstacle::Refusal(_) | Obstacle::LoneStairs(_) | Obstacle::Sealed => to,
        }
    }

    /// What stops the party: in a word or two, then in full, and any more that must be said about it.
    fn obstacle(&self, plan: &Plan) -> (String, String, Option<String>) {
        let (at, to) = (self.place(plan), self.barrier.to.square);
        let named = |what: &str| (what.to_owned(), format!("the {what} at {}", at.square));
        let edge = |what: String| (what.clone(), format!("the {what} to {to}"));
        let why = |reason: Reason| Some(reason.message(plan, &Body::party(plan.rules())));
        let ((brief, full), more) = match self.barrier.obstacle {
            Obstacle::Refusal(Reason::Step(rise)) => (edge(format!("rise of {rise}")), None),
            Obstacle::Refusal(reason @ Reason::Gap(gap)) => (edge(format!("gap of {gap}")), why(reason)),
            Obstacle::Refusal(reason @ Reason::CrawlStep(_)) => (edge("step".to_owned()), why(reason)),
            Obstacle::Refusal(reason @ Reason::Height { .. }) => (named("low ceiling"), why(reason)),
            Obstacle::Refusal(reason @ Reason::Width(_)) => (named("narrow way"), why(reason)),
            Obstacle::Refusal(Reason::Glass) => (named("glass"), None),
            Obstacle::Refusal(Reason::Bars(_)) => (named("row of bars"), None),
            Obstacle::Refusal(Reason::Pit) => (named("pit"), None),
            Obstacle::Refusal(Reason::OneWay(way)) => {
                (named("one-way door"), Some(format!("it can only be entered heading {}", way.name())))
            }
            Obstacle::Refusal(reason) => (named("door rule"), why(reason)),
            Obstacle::Gate(key) => {
                let more = match (plan.thing(key).kind.is_barrier(), play::openers(plan, key).next()) {
                    (true, None) if !plan.starts_open(key) => Some("it is shut, and nothing opens it"),
                    (true, _) => Some("it is shut whenever the party would go through"),
                    (false, None) if !plan.starts_open(key) => Some("it is shut, and nothing opens it"),
                    (false, None) => None,
                    (false, Some(_)) => Some("it is never as the party needs it"),
                };
                (named(plan.thing(key).kind.name()), more.map(str::to_owned))
            }
            Obstacle::Plug(_) => (named("rock"), None),
            Obstacle::LoneStairs(_) => {
                (("no way in".to_owned(), format!("nothing leads to the stairs at {to}, which")), None)
            }
            Obstacle::Sealed => {
                (("rock".to_owned(), format!("the rock round {to}")), Some("no way leads in".to_owned()))
            }
        };
        (brief, full, more)
    }

    fn level_off(&self, floor: FloorPlan, side: Direction) -> Option<Fix> {
        let Barrier { from, to, is_one_square, .. } = self.barrier;
        let (foot, ground) = (crate::plan::edge(&floor, from.square, side), floor.ground(to.square));
        // A square that stands above all those round it was raised by itself.
        let is_above = |side| floor.crossing(to.square, side).is_none_or(|edge| edge.step < Length::ZERO);
        let is_bump = is_one_square && (ground.terrain.uphill().is_some() || Direction::ALL.into_iter().all(is_above));
        let lowered = Action::Ground(to, Ground { height: foot, ..ground });
        is_bump.then(|| Fix { title: format!("lower {} to {foot}", to.square), actions: vec![lowered] })
    }

    /// Ramps on the level floor before the rise, or failing that, cut into the level floor after it.
    fn ramp(&self, floor: FloorPlan, uphill: Direction, rise: Length) -> Option<Fix> {
        let (from, to, measures) = (self.barrier.from.square, self.barrier.to.square, &floor.plan.rules().measures);
        let count = (1..=MOST_RAMPS).find(|count| rise <= measures.steepest_ramp.scaled((*count).into(), 1))?;
        let (low, along) = (floor.height(to) - rise, |first: Square, by: i32| first + uphill.offset().times(by));
        let is_floor_at = |square, height| floor.terrain(square) == Terrain::Floor && floor.height(square) == height;
        let is_level = |square, height| floor.is_open(square) && floor.height(square) == height;
        let runs = [(along(from, 1 - count), low), (to, low + rise)];
        let (first, _) = runs.into_iter().find(|(first, height)| {
            let (before, after) = (along(*first, -1), along(*first, count));
            // The sides of a ramp lie half way up, so a low one can be stepped onto at a corner.
            let can_get_on = is_level(before, low) || (count == 1 && rise.scaled(1, 2) <= measures.step);
            (0..count).all(|step| is_floor_at(along(*first, step), *height))
                && can_get_on
                && is_level(after, low + rise)
        })?;
        let action = |step: i32| {
            let (square, height) = (along(first, step), low + rise.scaled(step.into(), count.into()));
            Action::Ground(
                square.on(floor.handle),
                Ground { terrain: Terrain::Ramp(uphill), height, ..floor.ground(square) },
            )
        };
        let squares = words::list((0..count).map(|step| along(first, step)));
        let title = format!("make {squares} a ramp, uphill to the {}", uphill.name());
        Some(Fix { title, actions: (0..count).map(action).collect() })
    }
}

/// A longer ramp than this is a piece of design, and no plain fix.
const MOST_RAMPS: i32 = 4;

impl Violation for CutOff {
    fn message(&self, context: CheckContext) -> Message {
        let (plan, Beyond { exits, triggers }, barrier) = (context.plan, &self.beyond, &self.barrier);
        let (brief, full, more) = self.obstacle(plan);
        let counted = |count: usize, noun| (count > 0).then(|| words::large_count(count, noun));
        let exits = if (*exits, play::exits(plan).count()) == (1, 1) {
            Some("the exit".to_owned())
        } else {
            counted(*exits, "exit")
        };
        let lost: Vec<_> =
            [exits, counted(*triggers, "trigger"), counted(barrier.squares, "square")].into_iter().flatten().collect();
        let worst = lost.first().map_or("what stands there", String::as_str);
        let all = if lost.is_empty() { worst.to_owned() } else { words::list(&lost) };
        let more = more.map(|more| format!(": {more}")).unwrap_or_default();
        let related = [barrier.from, barrier.to].into_iter().chain(barrier.along.iter().copied());
        let is_lack = matches!(barrier.obstacle, Obstacle::LoneStairs(_));
        Message::new(
            if is_lack { brief } else { format!("{brief} cuts off {worst}") },
            format!("{full} cuts off {all}{more}"),
        )
        .relating(related.filter(|place| *place != self.place(plan)))
    }

    fn fix(&self, context: CheckContext) -> Option<Fix> {
        let (plan, Barrier { from, to, obstacle, .. }) = (context.plan, &self.barrier);
        let (floor, side) = (plan.floor(to.floor), from.square.direction_to(to.square));
        match *obstacle {
            Obstacle::Refusal(Reason::Step(rise)) => {
                self.level_off(floor, side?).or_else(|| self.ramp(floor, side?, rise))
            }
            Obstacle::Refusal(Reason::Height { .. }) if floor.terrain(to.square).has_ceiling() => {
                let needed = plan.rules().party.height + plan.rules().measures.margin;
                let round =
                    to.square.sides().into_iter().filter(|side| floor.is_open(*side)).map(|side| floor.ceiling(side));
                let ceiling = round.filter(|ceiling| (needed..Length::SKY).contains(ceiling)).max();
                let ceiling = ceiling.unwrap_or(floor.plain(Terrain::Floor).ceiling.max(needed));
                let action = Action::Ground(*to, Ground { ceiling, ..floor.ground(to.square) });
                Some(Fix { title: format!("raise the ceiling at {} to {ceiling}", to.square), actions: vec![action] })
            }
            Obstacle::Refusal(reason @ (Reason::Glass | Reason::Bars(_))) => {
                let kind = if reason == Reason::Glass { Kind::Glass } else { Kind::Bars };
                let (key, thing) = floor.things_at(to.square).find(|(_, thing)| thing.kind == kind)?;
                let (title, actions) = super::super::removal::remove(plan, key);
                Some(Fix { title: format!("remove the {}{title}", thing.kind_and_square()), actions })
            }
            Obstacle::Plug(rock) => {
                let like = floor.ground(from.square);
                let terrain = if like.terrain.uphill().is_some() { Terrain::Floor } else { like.terrain };
                let height = crate::plan::edge(&floor, from.square, from.square.direction_to(rock)?);
                let action = Action::Ground(rock.on(to.floor), Ground { terrain, height, ..like });
                Some(Fix { title: format!("dig through {rock}"), actions: vec![action] })
            }
            _ => None,
        }
    }

    /// Glass and bars are put there on purpose as often as not, and so is a ledge with nothing on it.
    fn is_fix_safe(&self, _: CheckContext) -> bool {
        let is_fixture = matches!(self.barrier.obstacle, Obstacle::Refusal(Reason::Glass | Reason::Bars(_)));
        self.barrier.looks_mistaken && !is_fixture && self.beyond.exits + self.beyond.triggers > 0
    }
}

impl Violation for Unexplained {
    fn message(&self, _: CheckContext) -> Message {
        let text = "the squares that no play reaches are too broken up to look for causes, so no fault is folded";
        Message::new("causes not found", text.to_owned())
    }
}
