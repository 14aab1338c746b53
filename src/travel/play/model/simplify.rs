//! Shortens a list of ops by what its earlier ones make certain.

use rustc_hash::FxHashMap;

use crate::travel::play::rules::{Bit, BitChange, Cond, Op};

/// The same move in as few ops as come easily. `None` if it can never be made.
pub(crate) fn simplified<'a>(ops: impl IntoIterator<Item = &'a Op>) -> Option<Vec<Op>> {
    let (mut known, mut kept) = (FxHashMap::<Bit, bool>::default(), Vec::new());
    for op in ops {
        let cond = if known.is_empty() {
            op.cond().clone()
        } else {
            op.cond().given(&|bit| known.get(&bit).copied())
        };
        match (op, cond) {
            (Op::Require(_), Cond::Always(false)) => return None,
            (Op::Require(_), Cond::Always(true)) | (Op::When(..), Cond::Always(false)) => {}
            (Op::Require(_), cond) => {
                if let Cond::Is(bit, value) = cond {
                    known.insert(bit, value);
                }
                kept.push(Op::Require(cond));
            }
            (Op::When(_, changes), cond) => kept.extend(simplified_when(cond, changes, &mut known)),
        }
    }
    Some(kept)
}

fn simplified_when(
    mut cond: Cond,
    changes: &[BitChange],
    known: &mut FxHashMap<Bit, bool>,
) -> Option<Op> {
    // An op that sets the very bit it tests, as a trigger that fires once does, leaves that bit
    // certain.
    let settled = match (&cond, changes.last()) {
        (Cond::Is(tested, before), Some(&BitChange::Set(bit, after)))
            if bit == *tested && after != *before =>
        {
            Some((bit, after))
        }
        _ => None,
    };
    if settled.is_some() && changes.len() == 1 {
        cond = Cond::Always(true);
    }
    let (is_certain, mut kept) = (cond == Cond::Always(true), Vec::new());
    for &change in changes {
        match (change, known.get(&change.bit())) {
            (BitChange::Set(_, value), Some(now)) if value == *now => continue,
            (BitChange::Set(bit, value), _) if is_certain => known.insert(bit, value),
            (BitChange::Flip(bit), Some(&now)) if is_certain => known.insert(bit, !now),
            _ => known.remove(&change.bit()),
        };
        kept.push(change);
    }
    known.extend(settled);
    (!kept.is_empty()).then_some(Op::When(cond, kept))
}
