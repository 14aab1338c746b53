//! The fixes of `cut-off`.

use std::collections::BTreeSet;

use crate::checks::{Fix, Safety, removal};
use crate::edit::Action;
use crate::plan::{FloorPlan, Plan, edge_height};
use crate::sheet::{Direction, Field, Ground, Kind, Length, Side, Square, Terrain, Thing, words};
use crate::travel::Reason;
use crate::travel::play::{Blockage, Obstacle};

/// A longer ramp than this is a piece of design, and no plain fix.
const MOST_RAMPS: i32 = 4;
/// A fix looks through no more squares than this for the rest of the same mistake.
const SEARCHED: usize = 500;

pub(crate) fn fix(plan: &Plan, blockage: &Blockage) -> Option<Fix> {
    let floor = plan.floor(blockage.to.floor);
    let from = blockage.from.square;
    let to = blockage.to.square;
    match blockage.obstacle {
        Obstacle::Refusal(Reason::Step(rise)) => {
            // Met from its side or its top, a ramp is not at its own height.
            let uphill = from
                .direction_to(to)
                .filter(|way| floor.terrain(to).uphill().is_none_or(|own| own == *way))?;
            let lowered = blockage.is_one_square.then(|| level_off(floor, from, uphill)).flatten();
            lowered.or_else(|| ramps(floor, from, uphill, rise, blockage.is_way_back))
        }
        Obstacle::Refusal(Reason::Height { .. }) if floor.terrain(to).has_ceiling() => {
            Some(raise_ceiling(floor, to))
        }
        Obstacle::Refusal(reason @ (Reason::Glass | Reason::Bars(_))) => {
            let kind = if reason == Reason::Glass { Kind::Glass } else { Kind::Bars };
            let in_edge =
                blockage.filled_edge(plan).into_iter().flat_map(|side| floor.things_in_edge(side));
            let on_square = floor.things_at(to).filter(|(_, thing)| thing.side.is_none());
            let fixtures: Vec<_> =
                in_edge.chain(on_square).filter(|(_, thing)| thing.kind == kind).collect();
            let at = fixtures.first()?.1.at;
            let edges = fixtures.iter().filter_map(|(_, thing)| thing.edge());
            let walls = edges
                .filter(|side| floor.has_wall(*side))
                .map(|side| Action::RemoveWall(floor.handle, side));
            let (more, actions): (BTreeSet<_>, Vec<_>) =
                fixtures.iter().map(|(key, _)| removal::remove(plan, *key)).unzip();
            Some(Fix {
                title: format!("remove the {} at {at}{}", kind.name(), String::from_iter(more)),
                actions: actions.into_iter().flatten().chain(walls).collect(),
                safety: Safety::Unsafe,
            })
        }
        Obstacle::Refusal(Reason::Wall) => {
            Some(open_wall(floor, from.side(from.direction_to(to)?)))
        }
        Obstacle::Refusal(Reason::Air { .. }) if blockage.from.floor == blockage.to.floor => {
            bridge(floor, from, to)
        }
        Obstacle::Gate(_) => Some(super::short_timer::fix(plan, blockage.short_timer?)),
        Obstacle::Plug(first) => dig(floor, from, first, to),
        Obstacle::LoneStairs(key) => super::unpaired_stairs::pair(plan, key),
        _ => None,
    }
}

/// The squares that are joined to one by steps that `is_joined` allows, or the nearest of them.
fn patch(first: Square, is_joined: impl Fn(Square, Direction) -> bool) -> Vec<Square> {
    let mut found = vec![first];
    let mut seen = BTreeSet::from([first]);
    let mut done = 0;
    while let Some(here) = found.get(done).copied().filter(|_| found.len() < SEARCHED) {
        for side in Direction::ALL {
            let next = here.toward(side);
            if is_joined(here, side) && seen.insert(next) {
                found.push(next);
            }
        }
        done += 1;
    }
    found
}

/// A square that stands above all those round it was raised by itself.
fn level_off(floor: FloorPlan, from: Square, uphill: Direction) -> Option<Fix> {
    let to = from.toward(uphill);
    let foot = edge_height(&floor, from, uphill);
    let is_above = |side| floor.crossing(to, side).is_none_or(|edge| edge.step < Length::ZERO);
    let is_bump = floor.terrain(to).uphill().is_some() || Direction::ALL.into_iter().all(is_above);
    let lowered = Action::Ground(to.on(floor.handle), Ground { height: foot, ..floor.ground(to) });
    is_bump.then(|| Fix {
        title: format!("lower {to} to {foot}"),
        actions: vec![lowered],
        safety: Safety::Unsafe,
    })
}

/// A ramp here, and at each other doorway of the raised room, or of the sunken one, that has the
/// same rise. With only the first, the others would be left as one-way drops.
fn ramps(
    floor: FloorPlan,
    from: Square,
    uphill: Direction,
    rise: Length,
    is_sunken: bool,
) -> Option<Fix> {
    let mut grounds = ramp(floor, from, uphill, rise)?;
    let first = words::list(grounds.iter().map(|(square, _)| square));
    let step = floor.plan.rules().measures.step;
    let is_walked =
        |square, side| floor.crossing(square, side).is_some_and(|edge| edge.step.abs() <= step);
    let is_doorway = |square: Square| {
        Direction::ALL.into_iter().filter(|side| !floor.edge(square, *side).is_solid()).count() <= 2
    };
    let mut others = 0;
    for square in patch(if is_sunken { from } else { from.toward(uphill) }, is_walked) {
        for side in Direction::ALL {
            let (foot, uphill) =
                if is_sunken { (square, side) } else { (square.toward(side), side.opposite()) };
            let is_alike =
                foot != from && floor.crossing(foot, uphill).is_some_and(|edge| edge.step == rise);
            if is_alike
                && (is_doorway(foot) || is_doorway(foot.toward(uphill)))
                && let Some(more) = ramp(floor, foot, uphill, rise)
                && more.iter().all(|(new, _)| grounds.iter().all(|(old, _)| old.distance(*new) > 1))
            {
                grounds.extend(more);
                others += 1;
            }
        }
    }
    let others = (others > 0)
        .then(|| format!(", and do the same at {}", words::count(others, "other doorway")));
    let title = format!(
        "make {first} a ramp, uphill to the {}{}",
        uphill.name(),
        others.unwrap_or_default()
    );
    let actions =
        grounds.into_iter().map(|(square, ground)| Action::Ground(square.on(floor.handle), ground));
    Some(Fix { title, actions: actions.collect(), safety: Safety::Unsafe })
}

/// Ramps on the level floor before a rise, or failing that, cut into the level floor after it.
fn ramp(
    floor: FloorPlan,
    from: Square,
    uphill: Direction,
    rise: Length,
) -> Option<Vec<(Square, Ground)>> {
    let to = from.toward(uphill);
    let measures = &floor.plan.rules().measures;
    let count =
        (1..=MOST_RAMPS).find(|count| rise <= measures.steepest_ramp.scaled((*count).into(), 1))?;
    let low = floor.height(to) - rise;
    let along = |first: Square, by: i32| first + uphill.offset().times(by);
    let is_level = |square, height| floor.is_open(square) && floor.height(square) == height;
    let runs = [(along(from, 1 - count), low), (to, low + rise)];
    let (first, _) = runs.into_iter().find(|(first, height)| {
        let is_flat = |square| floor.terrain(square) == Terrain::Floor && is_level(square, *height);
        // The sides of a ramp lie half way up, so a low one can be stepped onto at a corner.
        let can_get_on =
            is_level(along(*first, -1), low) || (count == 1 && rise.scaled(1, 2) <= measures.step);
        (0..count).all(|step| is_flat(along(*first, step)))
            && can_get_on
            && is_level(along(*first, count), low + rise)
    })?;
    let ground = |step: i32| {
        let square = along(first, step);
        let height = low + rise.scaled(step.into(), count.into());
        (square, Ground { terrain: Terrain::Ramp(uphill), height, ..floor.ground(square) })
    };
    Some((0..count).map(ground).collect())
}

/// Raises a patch of one low ceiling to the highest round it.
fn raise_ceiling(floor: FloorPlan, first: Square) -> Fix {
    let is_as_low = |square| {
        floor.terrain(square).has_ceiling() && floor.ceiling(square) == floor.ceiling(first)
    };
    let low = patch(first, |square, side| {
        !floor.edge(square, side).is_solid() && is_as_low(square.toward(side))
    });
    let needed = floor.plan.rules().party.height + floor.plan.rules().measures.margin;
    let round = low
        .iter()
        .flat_map(|square| square.sides())
        .filter(|side| floor.is_open(*side))
        .map(|side| floor.ceiling(side));
    let highest = round.filter(|ceiling| (needed..Length::SKY).contains(ceiling)).max();
    let ceiling = highest.unwrap_or(floor.plain(Terrain::Floor).ceiling.max(needed));
    let more = (low.len() > 1)
        .then(|| format!(" and {} beside it", words::count(low.len() - 1, "square")));
    let raised = |square: &Square| {
        Action::Ground(square.on(floor.handle), Ground { ceiling, ..floor.ground(*square) })
    };
    Fix {
        title: format!("raise the ceiling at {first}{} to {ceiling}", more.unwrap_or_default()),
        actions: low.iter().map(raised).collect(),
        safety: Safety::Unsafe,
    }
}

/// A door on a square beside the wall was most likely meant to be in it.
fn open_wall(floor: FloorPlan, wall: Side) -> Fix {
    let between = format!("the thin wall between {} and {}", wall.square, wall.beyond());
    for side in [wall, wall.reversed()] {
        let is_loose_door = |(_, it): &(_, &Thing)| {
            it.kind == Kind::Door && it.side.is_none() && it.field(Field::Side.name()).is_some()
        };
        if let Some((key, door)) = floor.things_at(side.square).find(is_loose_door) {
            let moved = Action::changing(key, door, |door| {
                door.side = Some(side.direction);
                door.across = None;
                door.span = None;
            });
            let title = format!("put the {} in {between}", door.kind_and_square());
            return Fix { title, actions: vec![moved], safety: Safety::Unsafe };
        }
    }
    Fix {
        title: format!("rub out {between}"),
        actions: vec![Action::RemoveWall(floor.handle, wall)],
        safety: Safety::Unsafe,
    }
}

/// Lays floor on one square of air, if there is floor just beyond it.
fn bridge(floor: FloorPlan, from: Square, air: Square) -> Option<Fix> {
    let way = from.direction_to(air)?;
    if floor.is_air(air.toward(way)) || floor.edge(air, way).is_solid() {
        return None;
    }
    let ground = Ground { terrain: Terrain::Floor, ..floor.ground(air) };
    Some(Fix {
        title: format!("bridge {air} with floor"),
        actions: vec![Action::Ground(air.on(floor.handle), ground)],
        safety: Safety::Unsafe,
    })
}

/// Digs straight on from `from` through `first`, and then turns to `to`.
fn dig(floor: FloorPlan, from: Square, first: Square, to: Square) -> Option<Fix> {
    let way = from.direction_to(first)?;
    let like = floor.ground(from);
    let corner =
        if first.x == from.x { Square::new(from.x, to.y) } else { Square::new(to.x, from.y) };
    let rock: Vec<_> = from
        .line_to(corner)
        .chain(corner.line_to(to))
        .filter(|square| !floor.is_open(*square))
        .collect();
    // A ramp that points at rock is flat for now. It was meant to climb to the height of the far
    // side.
    let height = if like.terrain.uphill() == Some(way) {
        floor.height(to)
    } else {
        edge_height(&floor, from, way)
    };
    let terrain = if like.terrain.uphill().is_some() { Terrain::Floor } else { like.terrain };
    let dug = |square: &Square| {
        Action::Ground(square.on(floor.handle), Ground { terrain, height, ..like })
    };
    Some(Fix {
        title: format!("dig through {}", words::list(&rock)),
        actions: rock.iter().map(dug).collect(),
        safety: Safety::Unsafe,
    })
}
