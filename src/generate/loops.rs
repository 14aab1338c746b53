//! Adds the tunnels that make loops of the tree.
//!
//! A two-way tunnel stays inside one zone, so it bypasses no lock. The only tunnel between zones is
//! a duct that drops into an earlier zone. It cannot be climbed, and a party that takes it has
//! already opened the locks on the way back.

use super::constraints::Constraints;
use super::layout::{FloorLayout, Room, RoomNumber, Tunnel, TunnelKind, ramp_sites};
use crate::edit::SeededRng;
use crate::edit::dig::Polyline;
use crate::sheet::{Direction, Length, Rect, Square};

/// The most rock between two rooms that a loop joins.
const REACH: i32 = 14;
/// How many pairs of doorways are tried for one loop.
const TRIES: usize = 20;
/// A longer fall would be a trap and not a shortcut.
const LONGEST_DROP: Length = Length::metres(3);

/// Which loops may join two zones.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Crossings {
    /// Ducts that drop into an earlier zone.
    DropsBack,
    /// None, because a gate on the way back may have shut again.
    Never,
}

pub(crate) fn add_loops(
    layout: &mut FloorLayout,
    constraints: &Constraints,
    crossings: Crossings,
    rng: &mut SeededRng,
) {
    let mut joined: Vec<Vec<RoomNumber>> = vec![Vec::new(); layout.rooms.len()];
    let join = |joined: &mut Vec<Vec<_>>, a: RoomNumber, b: RoomNumber| {
        joined[a.0].push(b);
        joined[b.0].push(a);
    };
    for tunnel in &layout.tunnels {
        join(&mut joined, tunnel.from, tunnel.to);
    }

    let mut wanted = layout.rooms.len().div_ceil(3);
    // The first round passes over rooms that share a neighbour, since a loop of three saves nobody
    // a walk.
    let pairs = near_pairs(layout, rng);
    for is_first_round in [true, false] {
        for (a, b) in pairs.iter().copied() {
            let shares_neighbour = joined[a.0].iter().any(|between| joined[b.0].contains(between));
            let is_barred = crossings == Crossings::Never && layout[a].zone != layout[b].zone;
            if wanted == 0
                || is_barred
                || joined[a.0].contains(&b)
                || shares_neighbour == is_first_round
            {
                continue;
            }
            if let Some(tunnel) = tunnel(layout, constraints, a, b, rng) {
                layout.add_tunnel(tunnel);
                join(&mut joined, a, b);
                wanted = wanted.saturating_sub(if is_first_round { 1 } else { 2 });
            }
        }
    }
}

/// The pairs of rooms within reach of each other, the higher of each first.
pub(crate) fn near_pairs(
    layout: &FloorLayout,
    rng: &mut SeededRng,
) -> Vec<(RoomNumber, RoomNumber)> {
    let mut rooms: Vec<_> =
        layout.numbers().filter(|room| layout[*room].allows_more_tunnels()).collect();
    rooms.sort_by_key(|room| layout[*room].corner);
    let mut pairs = Vec::new();
    for (index, a) in rooms.iter().enumerate() {
        let reach = layout[*a].bounds().widened(REACH);
        let below = rooms[index + 1..].iter().take_while(|b| layout[**b].corner.y <= reach.last.y);
        let near = below.filter(|b| layout[**b].bounds().overlaps(reach));
        pairs.extend(
            near.map(|b| if layout[*a].height < layout[*b].height { (*b, *a) } else { (*a, *b) }),
        );
    }
    rng.shuffle(&mut pairs);
    pairs
}

fn tunnel(
    layout: &FloorLayout,
    constraints: &Constraints,
    from: RoomNumber,
    to: RoomNumber,
    rng: &mut SeededRng,
) -> Option<Tunnel> {
    let high = &layout[from];
    let low = &layout[to];
    let may_crawl = fits_duct(constraints, high, low);
    let must_crawl = high.zone != low.zone;
    if must_crawl && !(may_crawl && high.zone > low.zone && high.height > low.height) {
        return None;
    }
    let line = best_line(layout, from, to, rng)?;
    let may_walk = !must_crawl && high.height - low.height <= constraints.climb(ramp_sites(&line));
    let kind = if may_crawl && (!may_walk || rng.chance(1, 4)) {
        TunnelKind::Duct
    } else {
        may_walk.then(|| TunnelKind::random(constraints, [high, low], rng))?
    };
    Some(Tunnel { from, to, line, kind })
}

/// The plainest of some random lines between two rooms, among those that have rock on both sides.
pub(crate) fn best_line(
    layout: &FloorLayout,
    from: RoomNumber,
    to: RoomNumber,
    rng: &mut SeededRng,
) -> Option<Polyline> {
    let lines = (0..TRIES).filter_map(|_| random_line(&layout[from], &layout[to], rng));
    lines
        .filter(|line| layout.occupancy.fits_tunnel(line))
        .min_by_key(|line| line.len() + 3 * line.bends())
}

/// Whether a duct that leaves `high` on the level can come out in `low`, with a mouth that the
/// party gets through.
fn fits_duct(constraints: &Constraints, high: &Room, low: &Room) -> bool {
    let drop = high.height - low.height;
    constraints.has_ducts && drop <= LONGEST_DROP && low.ceiling - drop >= constraints.rules.mouth()
}

/// A line between two doorways that face each other's rooms. It leaves each of them straight.
fn random_line(from: &Room, to: &Room, rng: &mut SeededRng) -> Option<Polyline> {
    let mut stub = |room: &Room, other: &Room| {
        let side = *rng.pick(&sides_toward(room.bounds(), other.bounds()))?;
        Some((Polyline::at(room.doorway(side, rng)).then(side, 2), side))
    };
    let (out, _) = stub(from, to)?;
    let (back, side) = stub(to, from)?;
    let line = if rng.chance(1, 2) {
        out.then_to(back.end())
    } else {
        let bend = Square::new(out.end().x, back.end().y);
        out.then_to(bend).then_to(back.end())
    };
    Some(line.then(side.opposite(), 2))
}

/// The sides of `room` that some of `other` lies well beyond.
fn sides_toward(room: Rect, other: Rect) -> Vec<Direction> {
    let beyond = [
        room.first.y - other.first.y,
        other.last.x - room.last.x,
        other.last.y - room.last.y,
        room.first.x - other.first.x,
    ];
    Direction::ALL
        .into_iter()
        .zip(beyond)
        .filter(|(_, squares)| *squares > 2)
        .map(|(side, _)| side)
        .collect()
}
