//! Compares two versions of a sheet: which floor and which thing is which, what has changed, and
//! what follows from that.
//!
//! A file does not say how it was edited, so the comparison takes the explanation that needs the
//! fewest edits. These terms are used throughout:
//!
//! - The two versions are the **old** and the **new**.
//! - A [`Pairing`] says what each floor, thing and expectation of the old version has become. The
//!   new thing that an old thing has become is its **twin**.
//! - Growing or cropping a floor on the north or the west changes the coordinates of all its
//!   squares. The floor's **shift** is what to add to an old square to get the new one.
//! - Inserting or deleting rows or columns makes a **cut**, which moves only the squares after it.
//!   The shift is added after the [`cuts`].
//! - An old place or thing is **in new terms** once it has the floor, the coordinates and the links
//!   that it would have in the new version if nobody had edited it.
//! - An explanation is **sure** if no other is about as good. Where one is not sure, a merge raises
//!   a conflict instead of guessing.

mod blocks;
mod changes;
mod consequences;
mod cuts;
mod expects;
mod floors;
mod look_alikes;
mod overlay;
mod pairing;
mod picture;
mod runs;
mod things;
pub(crate) mod walls;

pub(crate) use blocks::{MovedBlock, PairingWithBlocks};
pub(crate) use changes::{Difference, differences, rule_differences};
pub(crate) use consequences::{ChangedFight, Consequences, Passing, faults_only_in};
pub(crate) use cuts::{CutFloors, Cuts, Relining};
pub(crate) use floors::FloorPair;
pub(crate) use overlay::overlay;
pub(crate) use pairing::{PairedFloor, Pairing};
pub(crate) use picture::{Layers, Picture, Pictures};
pub(crate) use runs::{RowRun, patches_of_runs};
pub(crate) use things::Twin;

/// One value for each of the two versions.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(crate) struct OldAndNew<T> {
    pub old: T,
    pub new: T,
}
