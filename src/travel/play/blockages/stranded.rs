//! Finds the ledge or the one-way door to blame when the party gets to a gate's trigger, and cannot
//! get back to the gate.

use fixedbitset::FixedBitSet;

use super::suspects;
use crate::plan::Plan;
use crate::sheet::{Kind, Length, Place, ThingKey};
use crate::travel::Reason;
use crate::travel::play::openers::{may_need_weights, openers};
use crate::travel::play::zones::{Obstacle, Zone, ZonePassage, Zones};

/// The refused move that keeps the party from coming back to `before`, which is the square in front
/// of `gate`. `reached` divides the squares that some play gets to.
pub(crate) fn ledge<'a>(
    plan: &Plan,
    reached: &'a Zones,
    gate: ThingKey,
    before: Place,
) -> Option<&'a ZonePassage> {
    /// Each costs a flood of the whole sheet.
    const MOST_TRIED: usize = 16;
    let thing = plan.thing(gate);
    let round = thing.edge().map_or(thing.at.sides().to_vec(), |side| side.squares().to_vec());
    let round = round.into_iter().map(|square| square.on(thing.floor));
    let goals: Vec<_> = round.chain([before]).filter_map(|place| reached.of(place)).collect();
    let has_goal = |zones: &FixedBitSet| goals.iter().any(|goal| zones[goal.index()]);
    let needs_weights = may_need_weights(plan, gate);
    let weights = plan
        .sheet()
        .things
        .values()
        .map(|thing| &**thing)
        .filter(|thing| needs_weights && thing.kind == Kind::Weight);
    let needed = openers(plan, gate).map(|key| plan.thing(key)).chain(weights);
    needed.filter_map(|thing| reached.holding(plan, thing).next()).take(MOST_TRIED).find_map(
        |first| {
            let trap = Some(onward(reached, first)).filter(|trap| !has_goal(trap))?;
            let out = trap.ones().flat_map(|zone| reached.leaving(Some(Zone(zone as u32))));
            let mut ledges: Vec<_> =
                out.filter(|way| !trap[way.target.index()] && is_one_way(way)).collect();
            // A door has no rise, and is more likely meant than a ledge.
            ledges.sort_by_key(|way| (suspects::rise(way) == Length::ZERO, suspects::rise(way)));
            ledges.dedup_by_key(|way| way.target);
            ledges.into_iter().take(MOST_TRIED).find(|way| has_goal(&onward(reached, way.target)))
        },
    )
}

fn is_one_way(way: &ZonePassage) -> bool {
    matches!(way.obstacle, Some(Obstacle::Refusal(Reason::Step(_) | Reason::OneWay(_))))
}

/// The zones that the party could go on to from one, were every gate open.
fn onward(zones: &Zones, first: Zone) -> FixedBitSet {
    let mut seen = FixedBitSet::with_capacity(zones.facts.len());
    let mut waiting = vec![first];
    while let Some(zone) = waiting.pop() {
        if !seen.put(zone.index()) {
            let open = zones
                .leaving(Some(zone))
                .iter()
                .filter(|way| !matches!(way.obstacle, Some(Obstacle::Refusal(_))));
            waiting.extend(open.map(|way| way.target));
        }
    }
    seen
}
