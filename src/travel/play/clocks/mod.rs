//! Finds where time matters, so that the search counts moves there and nowhere else.
//!
//! A party can always wait. So once every timer has stopped, or has settled into a cycle, it makes
//! no difference where in a region the party stands: it can come to any of its doors at any moment
//! of the cycle. Squares must be told apart only until then: in a *race* against timers that will
//! stop, and while a *clockwork* of timers that never do is unsettled. `docs/search.md` has the
//! argument.

mod courses;
mod cycles;
mod range;

use std::collections::{BTreeMap, BTreeSet};

use fixedbitset::FixedBitSet;

use super::budget::{Budget, Stopped};
use super::model::{Sites, recorder};
use super::regions::Regions;
use super::rules::{Bit, BitChange, BitSettings, Machine, MoveRules, Op, Party, PartyMove};
use crate::plan::Plan;
use crate::sheet::{Place, ThingKey};
use cycles::Clockwork;

/// Which timers the search counts down where.
#[derive(Default)]
pub(crate) struct Clocks {
    clockworks: Vec<Clockwork>,
    races: Vec<Race>,
    /// The timers of each clockwork that may open a door while the party waits on the start, far from
    /// it. They are in file order.
    drifting: Vec<Vec<ThingKey>>,
    /// For a square, the timers of its clockwork, in file order.
    at_rest: BTreeMap<Place, Vec<ThingKey>>,
    /// For a square where the party may be racing: those, and the timers that it may be racing.
    in_a_race: BTreeMap<Place, Vec<ThingKey>>,
    /// The timers that are part of no clockwork, and so stop by themselves, by each of their bits.
    race_timers: BTreeMap<Bit, ThingKey>,
}

/// A sheet as it is before any timer is counted.
struct Untimed<'a> {
    plan: &'a Plan,
    machine: &'a Machine,
    regions: &'a Regions,
    /// The party at the beginning of a play.
    first: Party,
    ways: Vec<UntimedWay>,
    budget: &'a Budget<'a>,
}

/// One way that a move can go, if it leaves its region or changes something.
struct UntimedWay {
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
    /// The bits that their counting down reads or changes.
    bits: FixedBitSet,
    /// Each square, with the most moves that may be left there.
    range: BTreeMap<Place, usize>,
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
                let left = sheet.machine.register(timer);
                clocks.race_timers.extend(left.bits().map(|bit| (bit, timer)));
                races.push(sheet.race(timer, moves)?);
            }
        }

        let mut course = courses::through(sheet, &races, &clockworks, &sites.door_steps)?;
        for race in &mut races {
            race.range.retain(|place, _| course.contains(place));
        }
        cycles::widen(&mut clockworks, sheet, &races)?;
        for clockwork in &clockworks {
            if !clockwork.squares.contains(&sheet.first.at)
                && sheet.opens_doors_unaided(&clockwork.timers)
            {
                clocks.drifting.push(sheet.in_file_order(&clockwork.timers));
            }
            for &square in &clockwork.squares {
                clocks.at_rest.insert(square, sheet.in_file_order(&clockwork.timers));
            }
        }
        while let Some(square) = course.pop_first() {
            let mut timers = BTreeSet::from_iter(clocks.counting_at(square, false).iter().copied());
            for race in races.iter().filter(|race| race.range.contains_key(&square)) {
                timers.extend(&race.timers);
            }
            clocks.in_a_race.insert(square, sheet.in_file_order(&timers));
        }
        clocks.clockworks = clockworks;
        clocks.races = races;
        Ok(clocks)
    }

    /// The timers that count in a move from a square, in file order.
    pub(crate) fn counting_at(&self, place: Place, is_racing: bool) -> &[ThingKey] {
        let counting = if is_racing { &self.in_a_race } else { &self.at_rest };
        counting.get(&place).map_or(&[], Vec::as_slice)
    }

    /// The squares where the party may be racing. One that would leave them loses nothing by waiting
    /// for the end of the race first.
    pub(crate) fn course(&self) -> impl Iterator<Item = Place> {
        self.in_a_race.keys().copied()
    }

    pub(crate) fn is_racing(&self, machine: &Machine, settings: &BitSettings) -> bool {
        self.running(machine, settings).next().is_some()
    }

    /// The timers that a party is racing, with repeats.
    pub(crate) fn running(
        &self,
        machine: &Machine,
        settings: &BitSettings,
    ) -> impl Iterator<Item = ThingKey> {
        self.race_timers.values().copied().filter(|it| machine.register(*it).value(settings) > 0)
    }

    /// Of the timers that stop by themselves, those that some ops read or change.
    pub(crate) fn race_timers_in(&self, ops: &[Op]) -> BTreeSet<ThingKey> {
        if self.race_timers.is_empty() {
            return BTreeSet::new();
        }
        bits_of(ops).iter().filter_map(|bit| self.race_timers.get(bit)).copied().collect()
    }

    /// The sets of timers that the search lets count down by themselves on the start. No way depends
    /// on that, but a door that no play comes to may open by it.
    pub(crate) fn drifting(&self) -> &[Vec<ThingKey>] {
        &self.drifting
    }

    /// For each race, the bits that its timers read or change.
    pub(crate) fn bits_of_races(&self) -> impl Iterator<Item = &FixedBitSet> {
        self.races.iter().map(|race| &race.bits)
    }

    /// The squares where a clockwork counts.
    pub(crate) fn clockwork_squares(&self) -> impl Iterator<Item = Place> {
        self.at_rest.keys().copied()
    }

    /// Whether a clockwork may not have settled while the party is on a square, which is then a
    /// region by itself.
    pub(crate) fn is_unsettled(&self, place: Place) -> bool {
        self.clockworks.iter().any(|clockwork| clockwork.unsettled.contains(&place))
    }

    pub(crate) fn unsettled_squares(&self) -> impl Iterator<Item = Place> {
        self.clockworks.iter().flat_map(|clockwork| &clockwork.unsettled).copied()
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
        let rules = MoveRules { machine, plan, timers: &[] };
        let mut ways = Vec::new();
        for (from, party_move) in sites.moves(plan, regions) {
            if regions.of(from).is_none() {
                continue;
            }
            for way in recorder::ways_of(rules, from, party_move, budget)? {
                let changes = way.ops.iter().flat_map(Op::changes).copied().collect();
                ways.push(UntimedWay {
                    from,
                    party_move,
                    end: way.end,
                    bits: bits_of(&way.ops),
                    changes,
                });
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
        let timers = self.plan.timers_from(timer);
        Ok(Race { bits: self.bits_used_by(&timers)?, timers, starts, range })
    }

    /// Whether any of some timers runs from the beginning, and any moves a door or a cover.
    fn opens_doors_unaided(&self, timers: &BTreeSet<ThingKey>) -> bool {
        let runs = |timer: &ThingKey| self.machine.register(*timer).value(&self.first.settings) > 0;
        let mut gates = timers.iter().flat_map(|timer| self.plan.gates_moved_by(*timer));
        timers.iter().any(runs) && gates.any(|gate| self.plan.thing(gate).kind.is_barrier())
    }

    /// The bits that counting some timers down reads or changes.
    fn bits_used_by(&self, timers: &BTreeSet<ThingKey>) -> Result<FixedBitSet, Stopped> {
        let ops = recorder::countdown(self.rules(&self.in_file_order(timers)), self.budget)?;
        Ok(bits_of(&ops).into_iter().map(Bit::index).collect())
    }

    fn rules<'b>(&'b self, timers: &'b [ThingKey]) -> MoveRules<'b> {
        MoveRules { machine: self.machine, plan: self.plan, timers }
    }

    fn in_file_order(&self, timers: &BTreeSet<ThingKey>) -> Vec<ThingKey> {
        let mut timers = Vec::from_iter(timers.iter().copied());
        timers.sort_by_key(|timer| self.plan.file_order(*timer));
        timers
    }

    fn has_pit(&self, place: Place) -> bool {
        self.plan.floor(place.floor).has_pit(place.square)
    }
}

impl UntimedWay {
    fn touches(&self, bits: &FixedBitSet) -> bool {
        self.bits.iter().any(|bit| bits.contains(bit.index()))
    }

    fn disturbs(&self, bits: &FixedBitSet) -> bool {
        self.changes.iter().any(|change| bits.contains(change.bit().index()))
    }
}

/// The bits that some ops read or change. Counting keys is left out, since no timer gives or takes
/// one.
fn bits_of(ops: &[Op]) -> Vec<Bit> {
    let mut bits = Vec::new();
    for op in ops {
        op.for_each_cond(&mut |cond| cond.for_each_plain_bit(&mut |bit| bits.push(bit)));
        bits.extend(op.changes().iter().map(|change| change.bit()));
    }
    bits
}
