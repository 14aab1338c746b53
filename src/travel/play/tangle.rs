//! The part of a sheet that was too hard to search, in the designer's terms.

use std::collections::{BTreeMap, BTreeSet};

use fixedbitset::FixedBitSet;

use super::model::Prepared;
use crate::plan::Plan;
use crate::sheet::{FloorKey, Kind, Name, ThingKey};

#[derive(Debug, Clone, Default)]
pub(crate) struct Tangle {
    /// In the order of the file.
    pub(crate) floors: Vec<FloorKey>,
    /// The types of key that were too much to count.
    pub(crate) key_types: Vec<Name>,
    /// Whether the weights were.
    pub(crate) has_weights: bool,
    /// The timers that run while too much else can happen.
    pub(crate) timers: Vec<ThingKey>,
    /// The gates and triggers whose wires cross, with those on its floors first.
    pub(crate) wired: Vec<ThingKey>,
}

impl Tangle {
    /// Blames what some bits stand for. Of the floors that those things are on, it names the
    /// `hardest`, or else all.
    pub(super) fn of_bits(
        sheet: &Prepared,
        hardest: &BTreeSet<FloorKey>,
        bits: &FixedBitSet,
    ) -> Self {
        let mut tangle = Self::default();
        let mut rest = bits.clone();
        for (name, keys) in sheet.machine.key_types() {
            let own = || keys.spendable.iter().chain(&keys.spent).map(|bit| bit.index());
            if own().all(|bit| bits.contains(bit)) && own().next().is_some() {
                tangle.key_types.push(name.clone());
                for bit in own() {
                    rest.remove(bit);
                }
            }
        }
        for (thing, bit) in sheet.machine.things_with_bits() {
            if rest.contains(bit.index()) {
                tangle.wired.push(thing);
            }
        }
        tangle.wired.sort_unstable();
        tangle.wired.dedup();
        tangle
            .timers
            .extend(tangle.wired.extract_if(.., |it| sheet.plan.thing(*it).kind == Kind::Timer));
        tangle.has_weights = sheet.machine.weight_bits().any(|bit| bits.contains(bit.index()));
        let things = tangle.things(sheet.plan);
        let floors: BTreeSet<_> = things.iter().map(|it| sheet.plan.thing(*it).floor).collect();
        tangle.floors = floors.intersection(hardest).copied().collect();
        if tangle.floors.is_empty() {
            tangle.floors.extend(floors);
        }
        tangle.floors.sort_by_key(|floor| sheet.plan.sheet().floor_index(*floor));
        let is_elsewhere =
            |thing: &ThingKey| !tangle.floors.contains(&sheet.plan.thing(*thing).floor);
        tangle.wired.sort_by_key(is_elsewhere);
        tangle
    }

    /// For a sheet whose moves were too many even to write down: the gates of the floor that has
    /// most of them.
    pub(super) fn of_busiest_floor(plan: &Plan) -> Self {
        let mut gates = BTreeMap::<_, Vec<_>>::new();
        for (key, _) in plan.circuit().gates() {
            gates.entry(plan.thing(key).floor).or_default().push(key);
        }
        match gates.into_iter().max_by_key(|(_, gates)| gates.len()) {
            Some((floor, wired)) => Self { floors: vec![floor], wired, ..Self::default() },
            None => Self::default(),
        }
    }

    /// Everything that has a part in it, with those on its floors first.
    pub(crate) fn things(&self, plan: &Plan) -> Vec<ThingKey> {
        let mut things = [&self.timers[..], &self.wired].concat();
        for key_type in &self.key_types {
            things.extend(plan.locks_of(key_type));
            things.extend(plan.keys_of(key_type));
        }
        if self.has_weights {
            let weights = plan.sheet().things.iter().filter(|(_, it)| it.kind == Kind::Weight);
            things.extend(weights.map(|(key, _)| *key));
        }
        things.sort_by_key(|thing| !self.floors.contains(&plan.thing(*thing).floor));
        things
    }
}
