//! What every play must have done before it stands in a region. This settles most doors and drops
//! without a search.

use super::flood::Flooded;
use super::graph::Region;
use super::search::PlaySearch;
use crate::travel::play::budget::Stopped;

/// How many facts are worked out at a time, one to a bit.
pub(crate) const FACTS: usize = u128::BITS as usize;

/// For each region, the facts that hold on every way to it. `own` gives those that standing in a
/// region makes true.
///
/// A fact holds in a region if it is the region's own, or holds in every region before it, or holds
/// wherever one of the triggers that it needs can be fired. This is the greatest solution, found by
/// sweeping until nothing changes.
pub(crate) fn on_every_way(
    search: &PlaySearch,
    bound: &Flooded,
    own: impl Fn(Region) -> u128,
) -> Result<Vec<u128>, Stopped> {
    let graph = search.graph;
    let mut in_region = vec![u128::MAX; graph.len()];
    let mut at_trigger = vec![u128::MAX; graph.triggers];
    let mut changed = true;
    while std::mem::take(&mut changed) {
        search.budget.spend(bound.order.len())?;
        for &region in &bound.order {
            let before = graph
                .prior
                .from(region)
                .iter()
                .fold(u128::MAX, |facts, prior| facts & in_region[prior.index()]);
            let opened = graph.needs(region).fold(0, |facts, trigger| facts | at_trigger[trigger]);
            let facts = own(region) | if region == graph.start { 0 } else { before | opened };
            changed |= std::mem::replace(&mut in_region[region.index()], facts) != facts;
            for trigger in &graph.features(region).fires {
                at_trigger[*trigger] &= facts;
            }
        }
    }
    Ok(in_region)
}

/// Those of `numbers` that fall in the block of facts starting at `first`, as bits.
pub(crate) fn bits(numbers: &[usize], first: usize) -> u128 {
    numbers
        .iter()
        .filter(|number| (first..first + FACTS).contains(number))
        .fold(0, |bits, number| bits | 1 << (number - first))
}
