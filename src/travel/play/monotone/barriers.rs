//! Numbers a sheet's barriers and the triggers that they wait on, and says which of them bear on a
//! square.

use rustc_hash::FxHashMap;

use super::graph::{Barrier, Features};
use crate::plan::{FloorPlan, Plan};
use crate::sheet::{FloorKey, Place, Square, Thing, ThingKey};
use crate::travel::play::scan::{BARE, Classifier};

#[derive(Default)]
pub(crate) struct Barriers {
    pub barriers: Vec<Barrier>,
    pub triggers: Vec<ThingKey>,
    /// Those of the triggers that are switches, by their number.
    pub switches: Vec<usize>,
    barrier_of: FxHashMap<ThingKey, usize>,
    fires: FxHashMap<Place, Vec<usize>>,
    feature_table: FxHashMap<Features, u32>,
}

impl Barriers {
    pub(crate) fn of(plan: &Plan) -> Self {
        let mut all = Self {
            feature_table: FxHashMap::from_iter([(Features::default(), BARE)]),
            ..Self::default()
        };
        let mut numbers = FxHashMap::default();
        for (key, gate) in plan.circuit().gates() {
            if !gate.waits_for_triggers() {
                continue;
            }
            let mut needs = Vec::new();
            for &trigger in gate.awaited() {
                let number = match numbers.get(&trigger) {
                    Some(number) => *number,
                    None => all.add_trigger(plan, trigger),
                };
                numbers.insert(trigger, number);
                needs.push(number);
            }
            all.barrier_of.insert(key, all.barriers.len());
            all.barriers.push(Barrier { thing: key, needs });
        }
        all
    }

    /// All the features that have been asked for, by their number.
    pub(crate) fn take_feature_table(&mut self) -> Vec<Features> {
        let mut feature_table: Vec<_> = self.feature_table.drain().collect();
        feature_table.sort_unstable_by_key(|(_, number)| *number);
        feature_table.into_iter().map(|(features, _)| features).collect()
    }

    fn add_trigger(&mut self, plan: &Plan, key: ThingKey) -> usize {
        let trigger = plan.thing(key);
        let number = self.triggers.len();
        if trigger.is_lever() {
            self.switches.push(number);
        } else {
            for square in plan.floor(trigger.floor).firing_squares(trigger) {
                self.fires.entry(square.on(trigger.floor)).or_default().push(number);
            }
        }
        self.triggers.push(key);
        number
    }

    /// What it takes to pass some doors and covers.
    pub(crate) fn features_of<'a>(
        &self,
        things: impl Iterator<Item = (ThingKey, &'a Thing)>,
    ) -> Features {
        let mut features = Features::default();
        for &barrier in things.filter_map(|(key, _)| self.barrier_of.get(&key)) {
            features.barriers.push(barrier);
            features.needs.extend(&self.barriers[barrier].needs);
        }
        features
    }

    /// Equal features have the same number.
    pub(crate) fn number(&mut self, features: Features) -> u32 {
        let next = self.feature_table.len() as u32;
        *self.feature_table.entry(features).or_insert(next)
    }
}

impl Classifier for Barriers {
    fn special_squares(&self, floor: FloorKey) -> impl Iterator<Item = Square> {
        self.fires.keys().filter(move |place| place.floor == floor).map(|place| place.square)
    }

    /// Squares with the same barriers and triggers have the same number.
    fn features(&mut self, floor: FloorPlan, square: Square) -> u32 {
        let fires = self.fires.get(&square.on(floor.handle)).cloned().unwrap_or_default();
        let features = Features { fires, ..self.features_of(floor.barriers_at(square)) };
        self.number(features)
    }

    fn minds(&self, door: ThingKey) -> bool {
        self.barrier_of.contains_key(&door)
    }
}
