//! How the floors of a sheet lie over each other.
//!
//! A sheet does not say, so they are stacked clear of each other with the first at 0: a building's
//! by storey, and a dungeon's each under the last.

use super::OpenSpace;
use crate::plan::FloorPlan;
use crate::sheet::Square;

/// Between one floor's highest ceiling and the lowest ground of the floor above, in millimetres.
const SLAB: f64 = 500.0;

#[derive(Clone, Copy, Default)]
pub(crate) struct Storey {
    /// Where its height 0 is.
    pub elevation: f64,
    /// How far down, in its own heights, the highest ceiling of the floor under it is. `None` for
    /// the lowest floor.
    pub underside: Option<f64>,
}

pub(crate) fn stack(floors: &[FloorPlan]) -> Vec<Storey> {
    let mut upward: Vec<_> = (0..floors.len()).rev().collect();
    if floors.iter().all(|floor| floor.heading.storey.is_some()) {
        upward.sort_by_key(|index| floors[*index].heading.storey);
    }
    let mut storeys = vec![Storey::default(); floors.len()];
    let mut level = 0.0;
    for (rank, index) in upward.into_iter().enumerate().filter(|_| floors.len() > 1) {
        let floor = floors[index];
        // The squares of a run are alike, but for those at the end of a ramp.
        let ends = (0..floor.size().height).flat_map(|y| {
            let runs = floor.grid.runs(y).filter(|(_, cell)| cell.terrain.is_open());
            runs.flat_map(move |(columns, cell)| {
                columns
                    .take(if cell.terrain.uphill().is_some() { usize::MAX } else { 1 })
                    .map(move |x| Square::new(x, y))
            })
        });
        let (lowest, highest) = ends.map(|square| OpenSpace::of(floor, square)).fold(
            (0.0_f64, 0.0_f64),
            |(lowest, highest), space| {
                (lowest.min(space.centre[1]), highest.max(space.centre[1] + space.height))
            },
        );
        storeys[index] =
            Storey { elevation: level - lowest, underside: (rank > 0).then_some(lowest - SLAB) };
        level += highest - lowest + SLAB;
    }
    let first = storeys.first().map_or(0.0, |first| first.elevation);
    storeys
        .into_iter()
        .map(|storey| Storey { elevation: storey.elevation - first, ..storey })
        .collect()
}
