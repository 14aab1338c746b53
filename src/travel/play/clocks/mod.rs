//! Finds where time matters, so that the search counts moves there and nowhere else.
//!
//! A party can always wait. So once every timer has stopped, or has settled into a cycle, it makes
//! no difference where in a region the party stands: it can come to any of its doors at any moment
//! of the cycle. Squares must be told apart only in a *race*, the moves after it has set timers
//! going and before they have settled. `docs/search.md` has the argument.

mod courses;
mod cycles;
mod range;

use std::collections::{BTreeMap, BTreeSet};

use fixedbitset::FixedBitSet;
use rustc_hash::FxHashSet;

use super::budget::{Budget, Stopped};
use super::model::{Sites, recorder};
use super::regions::Regions;
use super::rules::{Bit, BitChange, BitSettings, Machine, Party, PartyMove, Turn};
use crate::plan::Plan;
use crate::sheet::{Kind, Place, ThingKey};
use cycles::Clockwork;

/// Which timers the search counts down where.
#[derive(Default)]
pub(crate) struct Clocks {
    /// For a square, the timers that count in a move from it, in file order.
    counting: BTreeMap<Place, Vec<ThingKey>>,
    /// The squares on which the party may be in a race.
    timed: BTreeSet<Place>,
    /// The timers that are part of no clockwork, and so stop by themselves.
    stopping: FxHashSet<ThingKey>,
    clockworks: Vec<Clockwork>,
}

/// A sheet as it is before any timer is counted.
struct Untimed<'a> {
    plan: &'a Plan,
    machine: &'a Machine,
    regions: &'a Regions,
    /// The party at the beginning of a play.
    first: Party,
    ways: Vec<Way>,
    budget: &'a Budget<'a>,
}

/// One way that a move can go, if it leaves its region or changes something.
struct Way {
    from: Place,
    party_move: PartyMove,
    end: Place,
    /// The bits that it reads or changes.
    bits: Vec<Bit>,
    changes: Vec<BitChange>,
}

/// Where a timer that stops by itself is started, and how far the party can get before it has.
struct Race {
    /// That timer, and those that it starts in turn.
    timers: BTreeSet<ThingKey>,
    /// The squares of the moves that start it.
    starts: Vec<Place>,
    range: BTreeSet<Place>,
}

impl Clocks {
    /// `regions` and `sites` are those of the sheet with no clocks.
    pub(crate) fn of(
        plan: &Plan,
        regions: &Regions,
        sites: &Sites,
        start: Place,
        budget: &Budget,
    ) -> Result<Self, Stopped> {
        if sites.machine.timers().is_empty() {
            return Ok(Self::default());
        }
        let sheet = &Untimed::new(plan, regions, sites, start, budget)?;
        let runs = plan.longest_runs();
        let mut clockworks = cycles::find(sheet, &runs)?;
        let mut clocks = Self::default();
        let mut races = Vec::new();
        for (&timer, &moves) in &runs {
            if !clockworks.iter().any(|it| it.timers.contains(&timer)) {
                clocks.stopping.insert(timer);
                races.push(sheet.race(timer, moves)?);
            }
        }

        let ranges = races.iter().flat_map(|race| &race.range).copied().collect();
        clocks.timed = courses::through(sheet, &ranges, &sites.door_steps)?;
        clocks.timed.extend(clockworks.iter().flat_map(|it| &it.unsettled));
        for race in &mut races {
            race.range.retain(|place| clocks.timed.contains(place));
            clocks.count(&race.timers, &race.range);
        }
        cycles::widen(&mut clockworks, sheet, &races)?;
        for clockwork in &clockworks {
            clocks.count(&clockwork.timers, &clockwork.squares);
        }
        clocks.clockworks = clockworks;
        for timers in clocks.counting.values_mut() {
            timers.sort_by_key(|timer| plan.file_order(*timer));
            timers.dedup();
        }
        Ok(clocks)
    }

    fn count(&mut self, timers: &BTreeSet<ThingKey>, squares: &BTreeSet<Place>) {
        for square in squares {
            self.counting.entry(*square).or_default().extend(timers);
        }
    }

    /// The timers that count in a move from a square, in file order.
    pub(crate) fn counting_at(&self, place: Place) -> &[ThingKey] {
        self.counting.get(&place).map_or(&[], Vec::as_slice)
    }

    /// The squares where some timer counts.
    pub(crate) fn counting_squares(&self) -> impl Iterator<Item = Place> {
        self.counting.keys().copied()
    }

    /// Whether the party may be in a race on a square, which is then a region by itself.
    pub(crate) fn is_timed(&self, place: Place) -> bool {
        self.timed.contains(&place)
    }

    pub(crate) fn timed_squares(&self) -> impl Iterator<Item = Place> {
        self.timed.iter().copied()
    }

    /// The timers that must have stopped by the end of a move. A party that would leave the course
    /// of a race loses nothing by waiting for its end first.
    pub(crate) fn waited_out(&self, from: Place, end: Place) -> impl Iterator<Item = ThingKey> {
        let is_left_behind = move |timer: &ThingKey| {
            self.stopping.contains(timer) && !self.counting_at(end).contains(timer)
        };
        self.counting_at(from).iter().copied().filter(is_left_behind)
    }

    /// The moment of its cycle that the clockwork of a square is at. It is empty where there is none.
    pub(crate) fn phase(&self, place: Place, settings: &BitSettings) -> Vec<(Bit, bool)> {
        let here = self.clockworks.iter().filter(|it| it.squares.contains(&place));
        let bits = here.flat_map(|it| it.bits.ones()).map(|bit| Bit(bit as u32));
        bits.map(|bit| (bit, settings.get(bit))).collect()
    }
}

impl<'a> Untimed<'a> {
    fn new(
        plan: &'a Plan,
        regions: &'a Regions,
        sites: &Sites<'a>,
        start: Place,
        budget: &'a Budget<'a>,
    ) -> Result<Self, Stopped> {
        let machine = sites.machine;
        let turn = Turn { machine, plan, timers: &[] };
        let mut ways = Vec::new();
        for (from, party_move) in sites.moves(plan, regions) {
            if regions.of(from).is_none() {
                continue;
            }
            for way in recorder::ways_of(turn, from, party_move, budget)? {
                let changes: Vec<_> = way.ops.iter().flat_map(|op| op.changes()).copied().collect();
                let mut bits: Vec<_> = changes.iter().map(|change| change.bit()).collect();
                for op in &way.ops {
                    // No timer gives or takes a key.
                    op.for_each_cond(&mut |cond| {
                        cond.for_each_plain_bit(&mut |bit| bits.push(bit))
                    });
                }
                ways.push(Way { from, party_move, end: way.end, bits, changes });
            }
        }
        let first = Party::begin(machine, plan, start).0;
        Ok(Self { plan, machine, regions, first, ways, budget })
    }

    /// `moves` is the longest that the timer runs, with those that it starts.
    fn race(&self, timer: ThingKey, moves: usize) -> Result<Race, Stopped> {
        self.budget.spend(self.ways.len())?;
        let left = self.machine.register(timer);
        let mut starts = Vec::new();
        let mut origins = Vec::new();
        for way in &self.ways {
            if way.changes.iter().any(|change| left.may_be_raised_by(*change)) {
                starts.push(way.from);
                origins.push((way.end, moves));
            }
        }
        if left.value(&self.first.settings) > 0 {
            origins.push((self.first.at, moves));
        }
        let range = range::within(self, origins)?;
        Ok(Race { timers: self.plan.timers_from(timer), starts, range })
    }

    fn has_pit(&self, place: Place) -> bool {
        self.plan.floor(place.floor).things_at(place.square).any(|(_, it)| it.kind == Kind::Pit)
    }
}

impl Way {
    fn touches(&self, bits: &FixedBitSet) -> bool {
        self.bits.iter().any(|bit| bits.contains(bit.index()))
    }

    fn disturbs(&self, bits: &FixedBitSet) -> bool {
        self.changes.iter().any(|change| bits.contains(change.bit().index()))
    }
}
