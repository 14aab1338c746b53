//! Tells apart things that have no id and the same keys, such as a row of torches. Only two facts
//! can: where each one stands, and where it is in the file, which moving it does not change.

use std::hash::BuildHasher;

use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::sheet::{Place, Thing};
use crate::text::emit;

/// What the places of some look-alikes show, when both versions have equally many.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Rearrangement {
    /// One that stands where an old one stood is that one.
    None,
    /// They may have moved up, each to the place of the next. Or the first may have gone, and a
    /// last one come.
    MovedUp,
    /// They have changed places with each other, as when their room is flipped.
    Shuffled,
}

/// A hash that look-alikes share. It leaves out all that moving a thing, or renaming another, would
/// change.
pub fn looks(thing: &Thing) -> u64 {
    let props =
        if thing.props.is_empty() { String::new() } else { emit::inline_table(&thing.props) };
    FxBuildHasher.hash_one((
        thing.kind_name(),
        &thing.name,
        &thing.members,
        &thing.rule,
        &thing.type_name,
        props,
    ))
}

/// Both lists are in file order, and on the new sheet's floors.
pub fn rearrangement(old: &[Place], new: &[Place]) -> Rearrangement {
    if old.len() != new.len() {
        return Rearrangement::None;
    }
    let moved: Vec<usize> = (0..old.len()).filter(|index| old[*index] != new[*index]).collect();
    let arrived: FxHashMap<Place, usize> =
        moved.iter().map(|index| (new[*index], *index)).collect();
    // For each old one that seems to have moved, the new one that stands in its place.
    let successors: Vec<usize> =
        moved.iter().filter_map(|index| arrived.get(&old[*index]).copied()).collect();
    if successors.is_empty() {
        return Rearrangement::None;
    }
    if !successors.is_sorted() {
        return Rearrangement::Shuffled;
    }
    let step = |index: usize| new[index].square - old[index].square;
    if moved.len() <= 2 || moved.iter().all(|index| step(*index) == step(moved[0])) {
        Rearrangement::MovedUp
    } else {
        Rearrangement::None
    }
}
