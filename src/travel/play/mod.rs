//! The party's play: what it can reach, which doors can open, where it can trap itself, and how it
//! can win.
//!
//! `docs/search.md` explains the method and its terms. [`scan`] joins the squares into regions. A
//! sheet whose triggers only ever open doors then goes to the [`monotone`] search, and any other to
//! the [`symbolic`] one; [`verdict`] chooses. Both are exact unless they run out of [`budget`], and
//! then they say which questions are left open.

mod blockages;
mod budget;
mod clocks;
mod diagram;
mod drift;
mod fights;
mod hurry;
mod last_resort;
mod model;
mod monotone;
mod openers;
mod order;
mod precedence;
mod regions;
mod rules;
mod scan;
mod solve;
mod story;
mod survey;
mod symbolic;
mod tangle;
mod traps;
mod verdict;
mod walker;
mod witness;
mod zones;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Arc, LazyLock};

use fixedbitset::FixedBitSet;

pub(crate) use blockages::{Blockage, Blockages, ShortTimer};
pub use fights::{Fights, Necessity};
pub(crate) use openers::{can_move, causes, may_need_weights, openers};
pub(crate) use order::UnlockArea;
pub use order::UnlockOrder;
pub use precedence::{out_of_order, way_round};
pub use rules::PartyMove;
pub(crate) use rules::{
    BitChange, Compiler, Cond, Halves, Happening, Instruction, Machine, Objection, Party, Program,
    Reading, Sum,
};
pub(crate) use solve::comes_to;
pub(crate) use story::{deed_of, narrate};
pub(crate) use tangle::Tangle;
pub(crate) use witness::{Playthrough, Speller, Witness};
pub(crate) use zones::Obstacle;

use super::{Body, Cancel, Cancelled, Gates, Mover, PitRule, Stop};
use crate::plan::Plan;
use crate::sheet::{FloorKey, Kind, Length, Place, Thing, ThingKey};
use regions::Regions;

/// What the plays of a sheet come to.
#[derive(Debug)]
pub struct Plays {
    regions: Arc<Regions>,
    /// The regions where some play ends a move, with those that the budget left undecided.
    reached: FixedBitSet,
    /// The pits and teleporters that a play arrives on only to be carried off.
    passed: BTreeSet<Place>,
    /// The doors and covers that something should open, and no play does.
    pub never_opening: Vec<ThingKey>,
    /// The doors that wait for triggers and can be walked round, each with the two squares that
    /// show it.
    pub bypassed: Vec<(ThingKey, [Place; 2])>,
    /// Whether every play that reaches an exit goes through a secret door.
    pub needs_secret: bool,
    /// The secret doors that every such play is known to go through.
    pub needed_secrets: Vec<ThingKey>,
    pub traps: Vec<Trap>,
    pub other_traps: OtherTraps,
    pub unproven: Vec<PlayQuestion>,
    /// What made the search hard. It means something only if a question was left open.
    pub(crate) tangle: Tangle,
    /// How many steps the search took in all.
    pub steps: usize,
}

/// Whether a sheet has traps that are unlike all those listed.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum OtherTraps {
    None,
    /// It has too many to list.
    Unlisted,
    #[default]
    Unknown,
}

/// How a sheet is searched. Only tests and benchmarks choose, to judge one method by itself.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Method {
    /// Each that suits the sheet, until one answers.
    Best,
    /// The monotone search on layers, and saturation if there are too many.
    Layers,
    Saturation,
    /// Saturation, counting as few keys as it can.
    SharedKeys,
}

/// What a search can run out of budget on.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum PlayQuestion {
    WayOut,
    Reach,
    Bypass,
    Secret,
    Traps,
}

/// A move before which the goal can be reached, and after which it cannot. It stands for all the
/// moves that leave the party in the same place with the same lack.
#[derive(Debug, Clone)]
pub struct Trap {
    /// The squares that such moves leave.
    pub from_squares: Vec<Place>,
    /// A play that ends with the move from the first of them. Few are ever asked for, so it is
    /// worked out only then.
    pub witness: Arc<LazyLock<Witness, Box<dyn FnOnce() -> Witness + Send>>>,
    /// That move, and where it ends.
    pub fatal: (PartyMove, Place),
    /// What happens in that move, in words. It is empty for a plain step.
    pub last_deeds: Vec<String>,
    /// The last things that happen before it and have a part in it.
    pub earlier_deeds: Vec<String>,
    /// The leg of the witness that ends with the last of those.
    pub last_deed_that_matters: Option<usize>,
    /// Triggers and weights that the play has left behind, and that the party then has need of.
    pub lacking: Vec<ThingKey>,
    /// A lock for which the party can then be left with no key, where keys are shared.
    pub short_at: Option<ThingKey>,
    /// The timer that the party is racing after the move.
    pub running: Option<RunningTimer>,
    /// Whether no way leads from where it ends to a goal, whatever the gates do.
    pub is_dead_end: bool,
}

#[derive(Debug, Clone, Copy)]
pub struct RunningTimer {
    pub timer: ThingKey,
    pub left: usize,
}

/// What a search for one play comes to.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Solution {
    Found(Witness),
    Impossible,
    NotProven,
}

/// Where the party starts. `Err(None)` if the sheet has no start.
pub fn start(plan: &Plan) -> Result<Place, Option<Stop>> {
    let place = plan.start().ok_or(None)?.1.place();
    let mut forced = BTreeMap::new();
    for (key, _) in plan.floor(place.floor).barriers_at(place.square) {
        let gate = plan.circuit().gate(key);
        if gate.waits_for_triggers() && !gate.awaited().is_empty() {
            forced.insert(key, false);
        }
    }
    let gates = Gates { forced, ..Gates::open_with(PitRule::ThoseWithLandingsAreFloor) };
    Mover { plan, body: &Body::party(plan.rules()), gates: &gates }
        .stand_at(place)
        .map_err(Some)?;
    Ok(place)
}

pub fn exits(plan: &Plan) -> impl Iterator<Item = Place> {
    plan.sheet().things.values().filter(|thing| thing.kind == Kind::Exit).map(|exit| exit.place())
}

/// What a sheet lacks before there is anything to solve.
pub(crate) fn why_unplayable(plan: &Plan) -> Option<String> {
    match start(plan) {
        Err(None) => Some("the sheet has no start".to_owned()),
        Err(Some(stop)) => {
            Some(format!("the party cannot stand on the start at {}", stop.at.square))
        }
        Ok(_) => exits(plan).next().is_none().then(|| "the sheet has no exit".to_owned()),
    }
}

impl Solution {
    /// The play in full, or else why there is none.
    pub fn play(&self, plan: &Plan) -> Result<Playthrough, &'static str> {
        Ok(self.witness()?.play(plan).expect("the play was found in this plan"))
    }

    /// `None` if that was not proven.
    pub(crate) fn is_found(&self) -> Option<bool> {
        match self {
            Self::Found(_) => Some(true),
            Self::Impossible => Some(false),
            Self::NotProven => None,
        }
    }

    fn witness(&self) -> Result<&Witness, &'static str> {
        match self {
            Self::Found(witness) => Ok(witness),
            Self::Impossible => Err("no play reaches an exit"),
            Self::NotProven => Err(
                "the search ran out of budget: it found no way out, and has not proven that there is none",
            ),
        }
    }
}

/// Looks for a play from the start to an exit.
pub fn solve(plan: &Plan, cancel: &Cancel) -> Result<Solution, Cancelled> {
    solve_by(plan, Method::Best, cancel)
}

pub fn solve_by(plan: &Plan, method: Method, cancel: &Cancel) -> Result<Solution, Cancelled> {
    Ok(Fights::search(plan, &[], method, cancel)?.solution)
}

impl Plays {
    /// `None` if there is no start to play from.
    pub fn search(plan: &Plan, cancel: &Cancel) -> Result<Option<Self>, Cancelled> {
        Self::search_by(plan, Method::Best, cancel)
    }

    pub fn search_by(
        plan: &Plan,
        method: Method,
        cancel: &Cancel,
    ) -> Result<Option<Self>, Cancelled> {
        let Ok(start) = start(plan) else { return Ok(None) };
        verdict::search(plan, start, method, cancel).map(Some)
    }

    /// Searches a sheet without mechanisms as if it were large, so that tests can judge that method
    /// on small ones.
    pub fn search_as_large(plan: &Plan, start: Place, cancel: &Cancel) -> Result<Self, Cancelled> {
        monotone::search(plan, start, 0, cancel)
    }

    /// The highest open square of the sheet less the lowest. No edge is deeper.
    pub(crate) fn relief(&self) -> Length {
        self.regions.relief
    }

    /// False only where it is proven that no play ends a move on the square.
    pub fn may_stand(&self, place: Place) -> bool {
        self.regions.of(place).is_some_and(|region| self.reached[region.index()])
    }

    /// The same, but it is also true where a pit or a teleporter carries the party off.
    pub(crate) fn may_arrive(&self, place: Place) -> bool {
        self.may_stand(place) || self.passed.contains(&place)
    }

    /// False only where it is proven that no play fires a trigger, or stands on any other thing.
    pub(crate) fn may_reach(&self, plan: &Plan, thing: &Thing) -> bool {
        let needs_only_arrival = thing.fires_on_arrival();
        let mut places =
            plan.floor(thing.floor).firing_squares(thing).map(|square| square.on(thing.floor));
        places.any(|place| {
            self.may_stand(place) || (needs_only_arrival && self.passed.contains(&place))
        })
    }

    /// The open squares of a floor that are not [unreached](Self::unreached_on).
    pub(crate) fn reached_on(&self, plan: &Plan, floor: FloorKey) -> FixedBitSet {
        let mut reached = self.regions.open_squares_outside(floor, &FixedBitSet::new());
        reached.difference_with(&self.unreached_on(plan, floor));
        reached
    }

    /// The open squares of a floor on which it is proven that no play arrives, as indices in
    /// reading order.
    pub(crate) fn unreached_on(&self, plan: &Plan, floor: FloorKey) -> FixedBitSet {
        let mut unreached = self.regions.open_squares_outside(floor, &self.reached);
        let size = plan.floor(floor).size();
        for index in self
            .passed
            .iter()
            .filter(|place| place.floor == floor)
            .filter_map(|it| size.index(it.square))
        {
            unreached.remove(index);
        }
        unreached
    }
}
