//! The search for sheets with mechanisms. It keeps, for each region, the whole set of settings with
//! which the party can be there, as a binary decision diagram.

mod blunder;
mod bound;
mod fixpoint;
mod greedy;
mod legs;
mod model;
mod plight;
mod reduce;
mod roam;
mod sets;
mod shorten;
mod simplify;
mod trap_story;
mod traps;
mod verdict;
mod win;

use fixedbitset::FixedBitSet;

pub(crate) use verdict::search;
pub(crate) use win::solve;

use super::budget::{Budget, Stopped};
use super::regions::Regions;
use super::rules::Machine;
use crate::plan::Plan;
use crate::sheet::Place;
use crate::travel::Cancel;
use bound::Bound;
use fixpoint::Reachable;
use model::Model;
use reduce::Reduced;
use sets::Sets;

/// The most steps that the search may take for one verdict. It bounds memory too, since each node
/// costs several steps.
const BUDGET: usize = 100_000_000;

/// A sheet made ready for the search.
struct Prepared<'a> {
    plan: &'a Plan,
    machine: &'a Machine,
    regions: &'a Regions,
    model: &'a Model,
    start: Place,
    cancel: &'a Cancel,
}

/// Works out all that can happen in a model, and hands it to `read`. It stops early on reaching a
/// region of `enough`.
fn with_reachable<T>(
    model: &Model,
    bound: &Bound,
    enough: &FixedBitSet,
    budget: &Budget,
    read: impl FnOnce(&Sets, &Reachable) -> Result<T, Stopped>,
) -> Result<T, Stopped> {
    let reduced = Reduced::new(model, bound, budget)?;
    let sets = Sets::new(&reduced.bits, budget)?;
    read(&sets, &Reachable::new(model, &reduced, &sets, enough)?)
}
