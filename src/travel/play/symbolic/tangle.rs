//! Says what made a search too hard.

use std::collections::BTreeSet;

use fixedbitset::FixedBitSet;

use super::Search;
use super::levels::Meaning;
use crate::travel::play::Tangle;
use crate::travel::play::diagram::Level;
use crate::travel::play::model::Transition;

/// A level is part of the hardest stretch if it has at least this share of the widest one's nodes.
const WIDE: usize = 4;

impl Search<'_> {
    /// A diagram is wide on a level when many moves tie what lies below it to what lies above. So
    /// the blame goes to the bits of the moves that reach across the widest level.
    pub(super) fn widest_part(&self) -> Tangle {
        let sheet = self.sheet;
        let levels = self.space.levels;
        let widths = self.space.forest.widths();
        let widest = (1..widths.len()).max_by_key(|level| widths[*level]).unwrap_or(1);
        let mut floors = BTreeSet::new();
        for level in (1..widths.len()).filter(|level| WIDE * widths[*level] >= widths[widest]) {
            if let Meaning::In(region) = levels.meaning(Level(level as u32)) {
                floors.insert(sheet.regions.sample(region).floor);
            }
        }
        let mut bits = FixedBitSet::with_capacity(sheet.model.bits());
        for (_, transition) in sheet.bound.made(sheet.model) {
            let own = bits_of(transition);
            let mut touched =
                Vec::from([transition.from, transition.to].map(|it| Meaning::In(levels.home(it))));
            touched.extend(
                own.ones().map(|bit| Meaning::Set(crate::travel::play::rules::Bit(bit as u32))),
            );
            let touched: Vec<_> = touched.into_iter().filter_map(|it| levels.of(it)).collect();
            let is_below = touched.iter().any(|level| level.index() <= widest);
            let is_above = touched.iter().any(|level| level.index() > widest);
            if is_below && is_above {
                bits.union_with(&own);
            }
        }
        Tangle::of_bits(sheet, floors, &bits)
    }

    /// For when the budget was enough, but the shared keys left a question open.
    pub(super) fn shared_keys_as_a_tangle(&self) -> Tangle {
        let mut bits = FixedBitSet::with_capacity(self.sheet.model.bits());
        for keys in &self.shared.types {
            bits.extend(keys.keys.iter().chain(&keys.locks).map(|bit| bit.index()));
        }
        Tangle::of_bits(self.sheet, BTreeSet::new(), &bits)
    }
}

fn bits_of(transition: &Transition) -> FixedBitSet {
    let mut bits = FixedBitSet::new();
    for op in &transition.ops {
        op.cond().mark_bits(&mut bits);
    }
    for change in transition.changes() {
        bits.grow_and_insert(change.bit().index());
    }
    bits
}
