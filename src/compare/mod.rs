//! Compares two versions of a sheet: which floor and which thing is which, what has changed, and
//! what follows from that.
//!
//! A file does not say how it was edited, so a [`Pairing`] is the explanation that takes fewest
//! edits. Where two take equally few it says that it is not sure, and a merge then asks.

mod align;
mod blocks;
mod changes;
mod consequences;
mod floors;
mod look_alikes;
mod pairing;
mod picture;
mod squares;
mod things;

pub use blocks::MovedBlock;
pub use changes::{Difference, Topic, differences, rule_differences};
pub use consequences::{Consequences, Passing, faults_only_in};
pub use floors::FloorPair;
pub use pairing::{Pairing, Twin};
pub use picture::{Layers, Picture, Pictures, RowRun, overlay, patches_of_runs};
