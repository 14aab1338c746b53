//! Shortens a list of ops by what its earlier ones make certain.

use rustc_hash::FxHashMap;

use crate::travel::play::rules::{Bit, BitChange, Cond, Fork, Op};

/// The values that some bits are sure to have.
pub(crate) type Known = FxHashMap<Bit, bool>;

/// The same move in as few ops as come easily. `None` if it can never be made. What is `known` before
/// the move becomes what is known after it.
pub(crate) fn simplified_given(ops: &[Op], known: &mut Known) -> Option<Vec<Op>> {
    let mut kept = Vec::new();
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
                learn(&cond, known);
                kept.push(Op::Require(cond));
            }
            (Op::When(_, changes), cond) => kept.extend(simplified_when(cond, changes, known)),
            (Op::Choose(_, fork), Cond::Always(holds)) => {
                kept.extend(simplified_given(fork.ops(holds), known)?)
            }
            (Op::Choose(_, fork), cond) => kept.extend(simplified_fork(cond, fork, known)),
        }
    }
    Some(kept)
}

fn simplified_fork(cond: Cond, fork: &Fork, known: &mut Known) -> Option<Op> {
    let mut known_otherwise = known.clone();
    learn(&cond, known);
    learn(&cond.negated(), &mut known_otherwise);
    let then = simplified_given(&fork.then, known).unwrap_or_default();
    let otherwise = simplified_given(&fork.otherwise, &mut known_otherwise).unwrap_or_default();
    known.retain(|bit, value| known_otherwise.get(bit) == Some(value));
    match (&then[..], &otherwise[..]) {
        ([], []) => None,
        ([Op::When(Cond::Always(true), changes)], []) => Some(Op::When(cond, changes.clone())),
        _ => Some(Op::Choose(cond, Fork::new(then, otherwise))),
    }
}

fn learn(holding: &Cond, known: &mut Known) {
    match holding {
        Cond::Is(bit, value) => {
            known.insert(*bit, *value);
        }
        Cond::AtLeast(count, parts) if *count == parts.len() => {
            for part in parts.iter() {
                learn(part, known);
            }
        }
        _ => {}
    }
}

fn simplified_when(mut cond: Cond, changes: &[BitChange], known: &mut Known) -> Option<Op> {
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
        let now = known.get(&change.bit()).copied();
        let change = match (change, now) {
            (BitChange::Flip(bit), Some(now)) => BitChange::Set(bit, !now),
            _ => change,
        };
        match (change, now) {
            (BitChange::Set(_, value), Some(now)) if value == now => continue,
            (BitChange::Set(bit, value), _) if is_certain => known.insert(bit, value),

            _ => known.remove(&change.bit()),
        };
        kept.push(change);
    }
    known.extend(settled);
    (!kept.is_empty()).then_some(Op::When(cond, kept))
}
