//! The timers that may never stop, and the squares where the search must count them.
//!
//! Left alone, such timers and the bits that they use settle into a cycle. Away from all that they
//! touch, the search lets them stand still, since a party that comes back can wait for any moment of
//! the cycle.

use std::collections::{BTreeMap, BTreeSet};

use fixedbitset::FixedBitSet;
use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashSet};

use super::{Race, Untimed, range};
use crate::sheet::{Place, ThingKey};
use crate::travel::play::budget::Stopped;
use crate::travel::play::model::{recorder, run};
use crate::travel::play::rules::{Bit, BitSettings, Cond, Op};

/// With more settings than this, a clockwork is taken never to settle.
const MOST_SETTINGS: usize = 50_000;

/// Timers that may never stop, with every other timer that uses any of the same bits.
#[derive(Default)]
pub(super) struct Clockwork {
    pub timers: BTreeSet<ThingKey>,
    /// The bits that their counting down reads or changes.
    pub bits: FixedBitSet,
    /// The squares where the party may be before they have settled.
    pub unsettled: BTreeSet<Place>,
    /// Those, and the others where they count.
    pub squares: BTreeSet<Place>,
}

/// The settings that a clockwork's bits may come to, each known by its index. Every other bit is
/// clear in them.
type SettingsList = IndexSet<BitSettings, FxBuildHasher>;

/// A way of disturbing a clockwork.
struct Disturbance {
    end: Place,
    ops: Vec<Op>,
    /// The settings that it may leave.
    results: Vec<usize>,
}

/// `runs` has the timers that are sure to stop.
pub(super) fn find(
    sheet: &Untimed,
    runs: &BTreeMap<ThingKey, usize>,
) -> Result<Vec<Clockwork>, Stopped> {
    let mut clockworks = Vec::new();
    if runs.len() == sheet.machine.timers().len() {
        return Ok(clockworks);
    }
    for &timer in sheet.machine.timers() {
        let timers = BTreeSet::from([timer]);
        let mut clockwork =
            Clockwork { bits: sheet.bits_used_by(&timers)?, timers, ..Clockwork::default() };
        sheet.budget.spend(clockworks.len())?;
        let joined: Vec<_> =
            clockworks.extract_if(.., |it| !it.bits.is_disjoint(&clockwork.bits)).collect();
        for other in joined {
            clockwork.take_in(other);
        }
        clockworks.push(clockwork);
    }
    clockworks.retain(|it| it.timers.iter().any(|timer| !runs.contains_key(timer)));
    for clockwork in &mut clockworks {
        let origins = clockwork.moves_to_settle(sheet)?;
        clockwork.squares.extend(origins.iter().map(|(place, _)| *place));
        clockwork.unsettled = range::within(sheet, origins)?.into_keys().collect();
        clockwork.squares.extend(&clockwork.unsettled);
        let touching = sheet.ways.iter().filter(|way| way.touches(&clockwork.bits));
        clockwork.squares.extend(touching.map(|way| way.from));
    }
    Ok(clockworks)
}

/// Widens the squares of each clockwork, until a party that comes onto them from elsewhere is free
/// to wait there. It is not on a pit, nor in a race. Clockworks that then share a square become one.
pub(super) fn widen(
    clockworks: &mut Vec<Clockwork>,
    sheet: &Untimed,
    races: &[Race],
) -> Result<(), Stopped> {
    let mut waiting = std::mem::take(clockworks);
    while let Some(mut clockwork) = waiting.pop() {
        let mut count = 0;
        while count != clockwork.squares.len() {
            count = clockwork.squares.len();
            sheet
                .budget
                .spend(8 * sheet.ways.len() + count * (1 + races.len() + clockworks.len()))?;
            clockwork.take_in_pits(sheet);
            for race in races {
                if race.range.keys().any(|square| clockwork.squares.contains(square)) {
                    clockwork.squares.extend(race.range.keys().chain(&race.starts));
                }
            }
            let joined: Vec<_> = clockworks
                .extract_if(.., |it| !it.squares.is_disjoint(&clockwork.squares))
                .collect();
            for other in joined {
                clockwork.take_in(other);
            }
        }
        clockworks.push(clockwork);
    }
    Ok(())
}

impl Clockwork {
    fn take_in(&mut self, other: Self) {
        self.timers.extend(other.timers);
        self.bits.union_with(&other.bits);
        self.unsettled.extend(other.unsettled);
        self.squares.extend(other.squares);
    }

    /// Adds the squares from which a move ends on one of its pits, and those that one ends on from
    /// there.
    fn take_in_pits(&mut self, sheet: &Untimed) {
        for way in &sheet.ways {
            for (pit, other) in [(way.end, way.from), (way.from, way.end)] {
                if self.squares.contains(&pit) && sheet.has_pit(pit) {
                    self.squares.insert(other);
                }
            }
        }
    }

    /// Each square where the party may have just disturbed it, or begin to play before it has settled,
    /// with the most moves that it then takes to settle.
    fn moves_to_settle(&self, sheet: &Untimed) -> Result<Vec<(Place, usize)>, Stopped> {
        let timers = sheet.in_file_order(&self.timers);
        let rules = sheet.rules(&timers);
        let countdown = recorder::countdown(rules, sheet.budget)?;
        let mut disturbances = Vec::new();
        let mut seen = FxHashSet::default();
        for way in sheet.ways.iter().filter(|way| way.disturbs(&self.bits)) {
            if !seen.insert((way.from, way.party_move)) {
                continue;
            }
            for timed in recorder::ways_of(rules, way.from, way.party_move, sheet.budget)? {
                disturbances.push(Disturbance {
                    end: timed.end,
                    ops: timed.ops,
                    results: Vec::new(),
                });
            }
        }

        let mut first = sheet.first.settings.clone();
        first.0.intersect_with(&self.bits);
        let mut list = SettingsList::from_iter([first]);
        let mut next = Vec::new();
        while next.len() < list.len().min(MOST_SETTINGS) {
            let settings = list[next.len()].clone();
            let counted = run(&countdown, &settings).expect("counting down requires nothing");
            next.push(list.insert_full(counted.into_owned()).0);
            for disturbance in &mut disturbances {
                let results = self.results_of(&disturbance.ops, vec![settings.clone()], sheet)?;
                disturbance.results.extend(results.into_iter().map(|it| list.insert_full(it).0));
            }
        }

        let tails =
            if next.len() == list.len() { tails(&next) } else { vec![usize::MAX; list.len()] };
        let mut origins = Vec::new();
        // Otherwise all the clockworks of a sheet would meet on its start.
        if tails[0] > 0 || (next[0] != 0 && sheet.has_pit(sheet.first.at)) {
            origins.push((sheet.first.at, tails[0]));
        }
        for disturbance in disturbances {
            let longest = disturbance.results.iter().map(|result| tails[*result]).max();
            origins.extend(longest.map(|moves| (disturbance.end, moves)));
        }
        Ok(origins)
    }

    /// What some ops may make of its settings, whatever the other bits are.
    fn results_of(
        &self,
        ops: &[Op],
        mut all: Vec<BitSettings>,
        sheet: &Untimed,
    ) -> Result<Vec<BitSettings>, Stopped> {
        let is_own = |bit: Bit| self.bits.contains(bit.index());
        for op in ops {
            sheet.budget.spend(4 * all.len())?;
            let mut holding = Vec::new();
            let mut failing = Vec::new();
            for settings in all {
                let cond = op.cond().given(&|bit| is_own(bit).then(|| settings.get(bit)));
                if cond != Cond::Always(true) {
                    failing.push(settings.clone());
                }
                if cond != Cond::Always(false) {
                    holding.push(settings);
                }
            }
            match op {
                Op::Require(_) => failing.clear(),
                Op::When(_, changes) => {
                    for settings in &mut holding {
                        for change in changes.iter().filter(|change| is_own(change.bit())) {
                            settings.change(*change);
                        }
                    }
                }
                Op::Choose(_, fork) => {
                    holding = self.results_of(&fork.then, holding, sheet)?;
                    failing = self.results_of(&fork.otherwise, failing, sheet)?;
                }
            }
            all = Vec::from_iter(SettingsList::from_iter(holding.into_iter().chain(failing)));
        }
        Ok(all)
    }
}

/// For each index, how many times `next` must be followed from it to come into a cycle.
fn tails(next: &[usize]) -> Vec<usize> {
    let mut ways_in = vec![0_usize; next.len()];
    for &target in next {
        ways_in[target] += 1;
    }
    // Whatever is left when those with no way in have been peeled off is in a cycle.
    let mut peeled: Vec<_> = (0..next.len()).filter(|index| ways_in[*index] == 0).collect();
    let mut done = 0;
    while let Some(&index) = peeled.get(done) {
        ways_in[next[index]] -= 1;
        if ways_in[next[index]] == 0 {
            peeled.push(next[index]);
        }
        done += 1;
    }
    let mut tails = vec![0; next.len()];
    for &index in peeled.iter().rev() {
        tails[index] = tails[next[index]] + 1;
    }
    tails
}
