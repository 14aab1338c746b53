//! **Look-alikes** are things that have no id and have the same keys, such as the torches in a row.
//!
//! Only two facts distinguish them: where each one stands, and where it is in the file. Moving a
//! thing does not change where it is in the file, so the two facts together can show that
//! look-alikes have taken each other's places.

use std::hash::BuildHasher;

use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::sheet::{Place, Thing};
use crate::text::emit;

/// A hash that look-alikes share. It leaves out every key that would change if the thing were moved
/// or turned, or if another thing were renamed.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Appearance(pub u64);

/// What the places of a group of look-alikes show about how they were edited.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Rearrangement {
    /// A new thing that stands where an old one stood is that old one.
    None,
    /// Each may have moved to the place of the next. Or else the first was deleted, and a new last
    /// one was added.
    MovedUp,
    /// They have changed places with each other, as they do when their room is flipped.
    Shuffled,
}

impl Appearance {
    pub(crate) fn of(thing: &Thing) -> Self {
        let props =
            if thing.props.is_empty() { String::new() } else { emit::inline_table(&thing.props) };
        Self(FxBuildHasher.hash_one((
            thing.kind_name(),
            &thing.name,
            &thing.members,
            &thing.rule,
            &thing.type_name,
            props,
        )))
    }
}

impl Rearrangement {
    /// Both lists of places must be in file order, and in new terms.
    pub(crate) fn between(old: &[Place], new: &[Place]) -> Self {
        if old.len() != new.len() {
            return Self::None;
        }
        // Suppose that things with the same index are the same thing. These ones have then moved.
        let moved: Vec<usize> = (0..old.len()).filter(|&index| old[index] != new[index]).collect();
        let arrivals: FxHashMap<Place, usize> =
            moved.iter().map(|&index| (new[index], index)).collect();
        // A thing's successor is the one that now stands in the place that it left.
        let successors: Vec<usize> =
            moved.iter().filter_map(|&index| arrivals.get(&old[index]).copied()).collect();
        if successors.is_empty() {
            return Self::None;
        }
        if !successors.is_sorted() {
            return Self::Shuffled;
        }
        let step = |index: usize| new[index].square - old[index].square;
        let have_one_step = moved.iter().all(|&index| step(index) == step(moved[0]));
        if moved.len() <= 2 || have_one_step { Self::MovedUp } else { Self::None }
    }
}
