//! Which floors stand one over the other, so that none of them may shift alone.

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;

use crate::sheet::{FloorKey, Kind, Sheet};

/// `floor` and every floor that is tied to it, directly or through others. The storeys of a
/// building are tied, and so are two floors joined by air, by a pit that drops, or by stairs or a
/// pit whose two ends have the same square.
pub(crate) fn tied_floors(sheet: &Sheet, floor: FloorKey) -> BTreeSet<FloorKey> {
    let storeys: Vec<_> =
        sheet.floors.iter().filter(|floor| floor.heading.storey.is_some()).collect();
    let mut pairs: BTreeSet<_> =
        storeys.windows(2).map(|pair| (pair[0].handle, pair[1].handle)).collect();
    for floor in sheet.floors.iter().filter(|floor| floor.air().next().is_some()) {
        pairs.extend(sheet.floor_below(floor.handle).map(|below| (floor.handle, below)));
    }
    if sheet.floors.len() > 1 {
        let things = sheet.things_in_order();
        // Backward, so that an id which is used twice means the first thing that has it.
        let named: FxHashMap<_, _> = things
            .iter()
            .rev()
            .filter_map(|(_, thing)| Some((thing.id.as_ref()?.as_str(), *thing)))
            .collect();
        for (_, stairs) in
            things.iter().filter(|(_, thing)| matches!(thing.kind, Kind::Stairs | Kind::Pit))
        {
            let below = stairs.drops.then(|| sheet.floor_below(stairs.floor)).flatten();
            pairs.extend(below.map(|below| (stairs.floor, below)));
            let far = stairs.to.as_ref().and_then(|link| named.get(link.as_str()));
            pairs
                .extend(far.filter(|far| far.at == stairs.at).map(|far| (stairs.floor, far.floor)));
        }
    }
    let mut tied = BTreeSet::from([floor]);
    while let Some((one, other)) =
        pairs.iter().find(|(one, other)| tied.contains(one) != tied.contains(other))
    {
        tied.extend([*one, *other]);
    }
    tied
}
