//! Chooses the line between two squares: never longer than it must be, and with two bends at most.

use super::{Corridor, Polyline, Refusal};
use crate::plan::{Edge, FloorPlan};
use crate::sheet::{Direction, Ground, Length, Rect, Square, Terrain, limits};

/// How many places a double bend is tried in along each axis, which keeps a preview quick at any
/// distance.
const BENDS_TRIED: i32 = 16;

impl Corridor {
    /// The corridor between two squares, either of which may be in rock or past the edge.
    ///
    /// Of the lines that leave no fault, it takes the one that disturbs least, and then the
    /// straightest.
    pub fn between(floor: FloorPlan, from: Square, to: Square) -> Result<Self, Refusal> {
        if from == to {
            return Err(format!("a corridor needs two ends, and both are {from}"));
        }
        let elsewhere = floor.plan.sheet().area() - floor.size().area();
        let outside = [from, to]
            .into_iter()
            .filter(|end| !floor.contains(*end))
            .map(|end| Rect::of(end).widened(1));
        limits::check_floor(outside.fold(floor.bounds(), Rect::union).size(), elsewhere)?;

        let mut sound = Vec::new();
        let mut refusal = None;
        for line in lines(from, to) {
            let line = joined(floor, joined(floor, line).reversed()).reversed();
            match plan(floor, &line) {
                Ok(corridor) => sound.push((
                    (disturbance(floor, &line), line.bends(), corridor.squares.len()),
                    corridor,
                )),
                Err(why) => _ = refusal.get_or_insert(why),
            }
        }
        match sound.into_iter().min_by_key(|(rank, _)| *rank) {
            Some((_, corridor)) if !corridor.squares.is_empty() => Ok(corridor),
            Some(_) => Err(format!("there is no rock to dig between {from} and {to}")),
            None => Err(refusal.unwrap_or_default()),
        }
    }
}

/// The two lines with one bend, then those with two, from the middle outward.
fn lines(from: Square, to: Square) -> Vec<Polyline> {
    let mut shares: Vec<_> = (0..BENDS_TRIED).collect();
    shares.sort_by_key(|share| (*share != 0, (share - BENDS_TRIED / 2).abs()));
    let mut lines = Vec::new();
    for share in shares {
        let part = |from: i32, to: i32| from + (to - from) * share / BENDS_TRIED;
        let x = part(from.x, to.x);
        let y = part(from.y, to.y);
        for bend in [Square::new(from.x, y), Square::new(x, to.y)] {
            let line = Polyline::at(from).then_to(bend).then_to(to);
            if !lines.contains(&line) {
                lines.push(line);
            }
        }
    }
    lines
}

/// A line that ends in a wall breaks through it, so it is carried on to the square whose height it
/// must meet.
fn joined(floor: FloorPlan, line: Polyline) -> Polyline {
    let end = line.end();
    let before = line[line.len() - 2];
    let beyond = line
        .flanks(line.len() - 1)
        .filter(|side| !floor.is_open(end) && floor.is_open(end.toward(*side)));
    match beyond.min_by_key(|side| before.toward(*side) != end) {
        Some(side) if !floor.is_open(before) || before.toward(side) == end => line.then(side, 1),
        _ => line,
    }
}

fn plan(floor: FloorPlan, line: &Polyline) -> Result<Corridor, Refusal> {
    let mut corridor = Corridor::along(&floor, floor.plan.rules(), line, |_, _| Terrain::Floor)?;
    let indices = (0..line.len()).filter(|index| !floor.is_open(line[*index]));
    for (index, (square, ground)) in indices.zip(&corridor.squares) {
        for side in Direction::ALL.into_iter().filter(|side| floor.is_open(square.toward(*side))) {
            spare_neighbour(
                floor,
                *square,
                *ground,
                side,
                line.flanks(index).any(|flank| flank == side),
            )?;
        }
    }
    // A door that was left in the rock here becomes this corridor's door.
    if corridor.squares.iter().any(|(square, _)| floor.doors_over(*square).next().is_some()) {
        corridor.door = None;
    }
    Ok(corridor)
}

/// Refuses to open `square` if that would make a fault of the open square on one side of it.
fn spare_neighbour(
    floor: FloorPlan,
    square: Square,
    ground: Ground,
    side: Direction,
    is_flank: bool,
) -> Result<(), Refusal> {
    let near = square.toward(side);
    let is_ramp = ground.terrain.uphill().is_some();
    // In line, a ramp was laid to meet the height there. At its flank it meets none.
    let is_level = if is_ramp { !is_flank } else { ground.height == floor.height(near) };
    if floor.terrain(near) == Terrain::Crawl && !is_level {
        return Err(format!(
            "the corridor would meet the crawl at {near} with a step, and a crawl never steps"
        ));
    }
    // A ramp that pointed at this rock lay flat. Now it will climb, and its side edges with it.
    if floor.terrain(near).uphill() == Some(side.opposite()) {
        let climb = ground.height - floor.height(near);
        if climb <= Length::ZERO || climb > floor.plan.rules().measures.steepest_ramp {
            return Err(format!(
                "the ramp at {near} could not climb to the corridor, which is at {}",
                ground.height
            ));
        }
        if side
            .axis()
            .other()
            .either_side(near)
            .iter()
            .any(|beside| floor.terrain(*beside) == Terrain::Crawl)
        {
            return Err(format!(
                "the ramp at {near} would climb beside a crawl, and a crawl never steps"
            ));
        }
    }
    let hangs_here = |key| floor.door(key).is_some_and(|door| door.across == side.axis());
    match floor.doors_over(near).find(|(key, _)| hangs_here(*key)) {
        Some((_, door)) => Err(format!(
            "the corridor would take away the wall that the {} hangs on",
            door.kind_and_square()
        )),
        None => Ok(()),
    }
}

/// The walls that a line opens in passing, and the ledges and thin walls that would stop the party.
fn disturbance(floor: FloorPlan, line: &Polyline) -> usize {
    let rock = (0..line.len()).filter(|index| !floor.is_open(line[*index]));
    let breaches =
        rock.flat_map(|index| line.flanks(index).map(move |side| line[index].toward(side)));
    let is_ledge = |pair: &&[Square]| {
        let crossing = pair[0].direction_to(pair[1]).and_then(|side| floor.crossing(pair[0], side));
        let is_walled = pair[0]
            .direction_to(pair[1])
            .is_some_and(|side| floor.edge(pair[0], side) == Edge::Wall);
        is_walled
            || crossing
                .is_some_and(|crossing| crossing.step.abs() > floor.plan.rules().measures.step)
    };
    breaches.filter(|square| floor.is_open(*square)).count()
        + line.windows(2).filter(is_ledge).count()
}
