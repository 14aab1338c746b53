//! Says what made a search too hard.

use std::collections::BTreeSet;

use fixedbitset::FixedBitSet;

use super::Search;
use super::levels::LevelFact;
use crate::travel::play::Tangle;
use crate::travel::play::diagram::Level;
use crate::travel::play::model::Transition;
use crate::travel::play::rules::Bit;

/// A level counts as wide, and a move as long, unless the greatest is over this many times as much.
const MOST_OUTDONE: usize = 4;

impl Search<'_> {
    /// A diagram is wide on a level when many moves tie what lies below it to what lies above. So
    /// the blame goes to the bits of the long moves that reach across the widest level.
    pub(super) fn widest_part(&self) -> Tangle {
        let sheet = self.sheet;
        let widths = self.space.forest.widths();
        let widest = (1..widths.len()).max_by_key(|level| widths[*level]).unwrap_or(0);
        let mut floors = BTreeSet::new();
        for (level, width) in widths.iter().enumerate().skip(1) {
            if MOST_OUTDONE * width >= widths[widest]
                && let LevelFact::In(region) = self.space.levels.fact(Level(level as u32))
            {
                floors.insert(sheet.regions.sample(region).floor);
            }
        }
        let mut crossing = Vec::new();
        for (_, transition) in sheet.bound.made(sheet.model) {
            let bits = self.bits_of(transition);
            if let Some([bottom, top]) = self.span(transition, &bits)
                && (bottom..top).contains(&widest)
            {
                crossing.push((top - bottom, bits));
            }
        }
        let longest = crossing.iter().map(|(length, _)| *length).max().unwrap_or(0);
        let mut blamed = FixedBitSet::new();
        for (length, bits) in crossing {
            if MOST_OUTDONE * length >= longest {
                blamed.union_with(&bits);
            }
        }
        Tangle::of_bits(sheet, &floors, &blamed)
    }

    /// For when the budget was enough, but the shared keys left a question open.
    pub(super) fn shared_keys_as_a_tangle(&self) -> Tangle {
        let mut bits = FixedBitSet::with_capacity(self.sheet.model.bits());
        for keys in &self.shared.types {
            bits.extend(keys.keys.iter().chain(&keys.locks).map(|bit| bit.index()));
        }
        Tangle::of_bits(self.sheet, &BTreeSet::new(), &bits)
    }

    /// The bits that a transition uses. Shared keys play no part in the first saturation.
    fn bits_of(&self, transition: &Transition) -> FixedBitSet {
        let mut bits = FixedBitSet::new();
        if self.reachable.is_empty() && self.shared.lock_of(transition).is_some() {
            return bits;
        }
        for op in &transition.ops {
            op.mark_bits(&mut bits);
        }
        for change in transition.changes() {
            bits.grow_and_insert(change.bit().index());
        }
        bits
    }

    /// The lowest and the highest level that it touches, if it uses any bit.
    fn span(&self, transition: &Transition, bits: &FixedBitSet) -> Option<[usize; 2]> {
        if bits.is_clear() {
            return None;
        }
        let levels = self.space.levels;
        let touched = bits.ones().filter_map(|bit| levels.of(LevelFact::Set(Bit(bit as u32))));
        let touched: Vec<_> = touched.chain([levels.near(transition.from)]).collect();
        Some([touched.iter().min()?.index(), touched.iter().max()?.index()])
    }
}
