//! Unseen ramps up each step that a walker can climb. A game's stock body stops at any step, but
//! walks up a slope.

use super::{OpenSpace, Sweep, UP, half_a_lane, millimetres};
use crate::plan::FloorPlan;
use crate::sheet::{Direction, Square};

/// How long such a ramp is for each unit that it rises. At the shortest it is under 45 degrees.
const SHORTEST: f64 = 1.2;
const LONGEST: f64 = 2.0;

/// The ramps that lie on a square, and lead up to its neighbours.
pub(crate) fn step_ramps(floor: FloorPlan, square: Square) -> impl Iterator<Item = Sweep> {
    Direction::ALL.into_iter().filter_map(move |side| step_ramp(floor, square, side))
}

fn step_ramp(floor: FloorPlan, square: Square, side: Direction) -> Option<Sweep> {
    let rules = floor.plan.rules();
    let next = square.toward(side);
    if floor.joins_freely(square, side) || floor.is_air(square) || floor.is_air(next) {
        return None;
    }
    let crossing = floor.crossing(square, side)?;
    if crossing.step > rules.measures.step || crossing.is_crawl_step(rules) {
        return None;
    }
    let here = OpenSpace::of(floor, square);
    let there = OpenSpace::of(floor, next);
    let rim = millimetres(rules.measures.square) / 2.0;
    let top = |aside| there.point(side.opposite(), rim, aside);
    let rise = |aside| top(aside)[1] - here.point(side, rim, aside)[1];

    let half = here.width.min(there.width) / 2.0;
    let mut ends = [-half, half];
    // At the side of a ramp, the step is measured in the middle of the edge, and grows toward one
    // end. The way through the middle has to be clear, and no more of the edge than that.
    let growth = (rise(half) - rise(-half)) / (2.0 * half);
    if growth.abs() > 0.001 {
        let greatest = millimetres(rules.measures.step) + growth.abs() * half_a_lane(rules);
        ends = [0.0, greatest].map(|wanted| ((wanted - rise(0.0)) / growth).clamp(-half, half));
        ends.sort_by(f64::total_cmp);
    }
    let highest = rise(ends[0]).max(rise(ends[1]));
    if highest < 1.0 {
        return None;
    }
    let length = (rim - half_a_lane(rules)).clamp(SHORTEST * highest, LONGEST * highest);
    let foot = ends.map(|aside| here.point(side, rim - length.min(2.0 * rim), aside));
    Some(Sweep { from: foot, to: ends.map(top), facing: UP })
}
