//! Says which expectation is which in two versions of a sheet.
//!
//! An expectation has no id, so it is known by three **parts**: who travels, from where, and to
//! where. Those that agree in all three parts are paired first, and then those that agree in two.
//! In an expectation of order nobody travels, and it is never paired with one about a route.

use std::collections::BTreeMap;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::sheet::{Expect, ExpectKey, Link, Who};

#[derive(Clone, Copy)]
enum ExpectPart {
    Who,
    From,
    To,
}

/// The parts that one pass compares. The part that the pass ignores is `None`.
#[derive(PartialEq, Eq, Hash)]
struct ComparedParts<'a> {
    is_of_order: bool,
    who: Option<&'a Who>,
    from: Option<&'a Link>,
    to: Option<&'a Link>,
}

impl<'a> ComparedParts<'a> {
    fn of(expect: &'a Expect, ignored: Option<ExpectPart>) -> Self {
        let who = expect.who();
        let [from, to] = &expect.ends;
        let all = Self { is_of_order: who.is_none(), who, from: Some(from), to: Some(to) };
        match ignored {
            None => all,
            Some(ExpectPart::Who) => Self { who: None, ..all },
            Some(ExpectPart::From) => Self { from: None, ..all },
            Some(ExpectPart::To) => Self { to: None, ..all },
        }
    }
}

/// The new key of each old expectation that is still there. `old` must be in new terms.
pub(crate) fn pair(
    old: &BTreeMap<ExpectKey, Expect>,
    new: &BTreeMap<ExpectKey, Expect>,
) -> FxHashMap<ExpectKey, ExpectKey> {
    let mut twins = FxHashMap::default();
    let mut taken = FxHashSet::default();
    for ignored in [None, Some(ExpectPart::Who), Some(ExpectPart::From), Some(ExpectPart::To)] {
        // Each list is in reverse, so that `pop` gives the expectation that is first in the file.
        let mut unpaired: FxHashMap<ComparedParts, Vec<ExpectKey>> = FxHashMap::default();
        for (key, expect) in new.iter().rev() {
            if !taken.contains(key) {
                unpaired.entry(ComparedParts::of(expect, ignored)).or_default().push(*key);
            }
        }
        for (key, expect) in old {
            if !twins.contains_key(key)
                && let Some(candidates) = unpaired.get_mut(&ComparedParts::of(expect, ignored))
                && let Some(twin) = candidates.pop()
            {
                twins.insert(*key, twin);
                taken.insert(twin);
            }
        }
    }
    twins
}
