//! What the party would get back if an obstacle were mended.

use rustc_hash::FxHashMap;

use crate::plan::Plan;
use crate::sheet::{Kind, ThingKey};
use crate::travel::Reason;
use crate::travel::play::zones::{Obstacle, Zone, ZonePassage, Zones};
use crate::travel::play::{Plays, openers};

/// How many passages the trials may follow between them. After that, each obstacle is judged by the
/// first zone behind it.
const TRIAL_BUDGET: usize = 5_000_000;

pub(crate) struct Repairs<'a> {
    pub plan: &'a Plan,
    plays: &'a Plays,
    pub zones: &'a Zones,
    owners: Vec<Option<u32>>,
    /// The triggers and weights of each zone.
    contents: FxHashMap<Zone, Vec<ThingKey>>,
    by_gate: FxHashMap<ThingKey, Vec<&'a ZonePassage>>,
    /// For a trigger, those of the gates that it has a part in moving.
    helped: FxHashMap<ThingKey, Vec<ThingKey>>,
    /// The gates that a weight may help with.
    held: Vec<ThingKey>,
    steps: usize,
}

impl<'a> Repairs<'a> {
    pub(crate) fn new(plan: &'a Plan, plays: &'a Plays, zones: &'a Zones) -> Self {
        let mut contents = FxHashMap::<_, Vec<_>>::default();
        let mut by_gate = FxHashMap::<_, Vec<_>>::default();

        for (key, thing) in plan.sheet().things.iter() {
            if (thing.is_fired_by_the_party() || thing.kind == Kind::Weight)
                && !plays.may_reach(plan, thing)
            {
                for zone in zones.holding(plan, thing) {
                    contents.entry(zone).or_default().push(*key);
                }
            }
        }
        for passage in &zones.passages {
            if let Some(Obstacle::Gate(gate)) = passage.obstacle {
                by_gate.entry(gate).or_default().push(passage);
            }
        }
        let mut helped = FxHashMap::<_, Vec<_>>::default();
        let mut held = Vec::new();
        for (gate, _) in plan.circuit().gates().filter(|(gate, _)| by_gate.contains_key(gate)) {
            for opener in openers::openers(plan, gate) {
                helped.entry(opener).or_default().push(gate);
            }
            if openers::may_need_weights(plan, gate) {
                held.push(gate);
            }
        }
        Self {
            plan,
            plays,
            zones,
            helped,
            owners: vec![None; zones.facts.len()],
            contents,
            by_gate,
            held,
            steps: 0,
        }
    }

    pub(crate) fn owner(&self, zone: Zone) -> Option<u32> {
        self.owners[zone.index()]
    }

    pub(crate) fn into_owners(self) -> Vec<Option<u32>> {
        self.owners
    }

    /// Whether the party gets to a trigger, with all that has been mended so far.
    pub(crate) fn has(&self, trigger: ThingKey) -> bool {
        let trigger = self.plan.thing(trigger);
        self.plays.may_reach(self.plan, trigger)
            || self.zones.holding(self.plan, trigger).any(|zone| self.owner(zone).is_some())
    }

    /// Shows `judge` what mending the way into a zone would give back, and leaves everything as it
    /// was.
    pub(crate) fn trial<T>(&mut self, entry: Zone, judge: impl FnOnce(&Self, &[Zone]) -> T) -> T {
        let taken =
            if self.steps < TRIAL_BUDGET { self.mend(entry, u32::MAX) } else { vec![entry] };
        let verdict = judge(self, &taken);
        for zone in taken {
            self.owners[zone.index()] = None;
        }
        verdict
    }

    /// Gives a zone to `owner`, with every zone that the party could then go on to. Returns them.
    pub(crate) fn mend(&mut self, entry: Zone, owner: u32) -> Vec<Zone> {
        let mut taken = vec![entry];
        let mut done = 0;
        let mut open = Vec::new();
        self.owners[entry.index()] = Some(owner);
        // One square too high, or a low ceiling, stops the party on the way out as well, and is
        // mended all at once.
        let facts = self.zones.facts[entry.index()];
        let is_blemish = facts.squares == 1 || !facts.can_stand;
        while let Some(zone) = taken.get(done).copied() {
            let leaving = self.zones.leaving(Some(zone));
            let unlocked = self
                .gates_helped_from(zone)
                .filter_map(|gate| self.by_gate.get(&gate))
                .flatten()
                .copied();
            let mut steps = 1;
            for passage in leaving.iter().chain(unlocked) {
                steps += 1;
                let is_at_hand = passage.source.is_none_or(|source| self.owner(source).is_some());
                let is_open = || match passage.obstacle {
                    None => true,
                    Some(Obstacle::Gate(gate)) => {
                        openers::can_move(self.plan, gate, |trigger| self.has(trigger))
                    }
                    Some(Obstacle::Refusal(Reason::Gap(_) | Reason::CrawlStep(_))) => {
                        zone == entry && is_blemish
                    }
                    Some(_) => false,
                };
                if is_at_hand && self.owner(passage.target).is_none() && is_open() {
                    open.push(passage.target);
                }
            }
            for zone in open.drain(..) {
                if self.owners[zone.index()].replace(owner).is_none() {
                    taken.push(zone);
                }
            }
            (done, self.steps) = (done + 1, self.steps + steps);
        }
        taken
    }

    fn gates_helped_from(&self, zone: Zone) -> impl Iterator<Item = ThingKey> {
        let contents = self.contents.get(&zone).map_or(&[][..], Vec::as_slice);
        let has_weight = contents.iter().any(|key| self.plan.thing(*key).kind == Kind::Weight);
        let wired = contents.iter().filter_map(|key| self.helped.get(key)).flatten().copied();
        wired.chain(self.held.iter().copied().filter(move |_| has_weight))
    }
}
