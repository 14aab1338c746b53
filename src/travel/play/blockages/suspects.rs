//! Judges how likely each obstacle is to be the mistake.

use std::cmp::Reverse;
use std::collections::BTreeSet;
use std::mem::discriminant;

use fixedbitset::FixedBitSet;
use rustc_hash::FxHashMap;

use super::repairs::Repairs;
use crate::plan::{Edge, FloorPlan, Plan};
use crate::sheet::{Direction, Kind, Length, Square, ThingKey};
use crate::travel::play::openers::openers;
use crate::travel::play::zones::{Obstacle, ZonePassage, Zones, gate_at};
use crate::travel::{Reason, good_landing};

/// How far from a dead end, in squares, the rest of its corridor is looked for.
const THICKEST_PLUG: i32 = 4;
/// How many zones beyond a gate, counting its own, are just behind it.
const JUST_BEHIND: usize = 4;
/// A rise of this much was probably drawn as a drop.
const CLIFF: Length = Length::metres(2);

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Looks {
    /// As levels are often drawn: a cliff, a one-way door, a shortcut that opens from behind.
    Meant,
    Unclear,
    Mistaken,
    /// It is a fault by itself.
    Faulty,
}

/// The greatest is blamed first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Score {
    /// False for a gate whose trigger is lost to something else, which must have its turn first.
    is_ready: bool,
    is_suspect: bool,
    squares: usize,
    looks: Looks,
    /// False for a teleporter or a pit that is worked from beyond, and for a gate whose trigger
    /// lies far beyond it. Such a gate is more likely shut by the mistake than to be the mistake.
    stands_alone: bool,
    rise: Reverse<Length>,
}

impl Score {
    pub(crate) fn looks_meant(self) -> bool {
        !self.is_suspect
    }
}

pub(crate) fn score(repairs: &mut Repairs, passage: &ZonePassage) -> Score {
    let plan = repairs.plan;
    let mut looks = looks(plan, passage);
    let lost: Vec<_> = match passage.obstacle {
        Some(Obstacle::Gate(gate)) => {
            // No mending gives back a trigger that lies in rock.
            let can_be_had = |trigger: &ThingKey| {
                repairs.zones.holding(plan, plan.thing(*trigger)).next().is_some()
            };
            openers(plan, gate)
                .filter(|trigger| !repairs.has(*trigger))
                .filter(can_be_had)
                .collect()
        }
        _ => Vec::new(),
    };
    let (squares, behind_it, is_just_behind) = repairs.trial(passage.target, |repairs, taken| {
        let behind_it = lost.iter().find(|trigger| repairs.has(**trigger));
        let nearest = &taken[..taken.len().min(JUST_BEHIND)];
        let is_just_behind = behind_it.is_some_and(|trigger| {
            repairs.zones.holding(plan, plan.thing(*trigger)).any(|zone| nearest.contains(&zone))
        });
        (super::standing_room(repairs.zones, taken), behind_it, is_just_behind)
    });
    let is_a_door =
        matches!(passage.obstacle, Some(Obstacle::Gate(it)) if plan.thing(it).kind.is_barrier());
    // A lever behind its own door makes a shortcut, but a key there is a mistake.
    if let Some(trigger) = behind_it {
        looks = if plan.thing(*trigger).kind == Kind::Key { Looks::Mistaken } else { Looks::Meant };
    }
    let own_square = usize::from(
        looks >= Looks::Mistaken && !repairs.zones.facts[passage.target.index()].can_stand,
    );
    let is_ready = lost.is_empty() || behind_it.is_some();
    Score {
        is_ready,
        is_suspect: looks > Looks::Meant,
        squares: squares + own_square,
        looks,
        stands_alone: behind_it.is_none() || (is_a_door && is_just_behind),
        rise: Reverse(rise(passage)),
    }
}

pub(crate) fn looks(plan: &Plan, passage: &ZonePassage) -> Looks {
    let floor = plan.floor(passage.to.floor);
    let mistaken_if = |is_so| if is_so { Looks::Mistaken } else { Looks::Unclear };
    match passage.obstacle {
        Some(Obstacle::Gate(gate)) if plan.circuit().gate(gate).has_opener() => Looks::Faulty,
        Some(Obstacle::Refusal(Reason::UnknownRule(_))) => Looks::Faulty,
        Some(Obstacle::Refusal(Reason::CrawlStep(edge)))
            if edge.reversed().is_crawl_step(plan.rules()) =>
        {
            Looks::Faulty
        }
        Some(Obstacle::Refusal(Reason::Step(rise))) if rise >= CLIFF => Looks::Meant,
        Some(Obstacle::Refusal(Reason::CrawlStep(_) | Reason::OneWay(_)) | Obstacle::Sealed)
        | None => Looks::Meant,
        Some(Obstacle::Gate(gate))
            if plan.thing(gate).wants_landing()
                && good_landing(plan, plan.thing(gate)).is_some() =>
        {
            Looks::Meant
        }
        Some(Obstacle::Refusal(Reason::Wall)) => {
            // A wall across a corridor leaves a dead end on each side. Most walls are meant.
            match [passage.from, passage.to].map(|end| faces_dead_end(floor, end.square, passage)) {
                [true, true] => Looks::Mistaken,
                [false, false] => Looks::Meant,
                _ => Looks::Unclear,
            }
        }
        // One square of air between two of floor may be a piece missing from a bridge.
        Some(Obstacle::Refusal(Reason::Air { .. })) => {
            let beyond = passage.to.square + (passage.to.square - passage.from.square);
            if passage.from.floor == passage.to.floor
                && floor.is_open(beyond)
                && !floor.is_air(beyond)
            {
                Looks::Unclear
            } else {
                Looks::Meant
            }
        }
        Some(Obstacle::Refusal(Reason::Glass | Reason::Bars(_)))
            if super::filled_edge(plan, passage.from, passage.to).is_some() =>
        {
            mistaken_if(
                [passage.from, passage.to].iter().all(|end| open_sides(floor, end.square) < 3),
            )
        }
        // Between two rooms it is a window.
        Some(Obstacle::Refusal(Reason::Glass | Reason::Bars(_))) => {
            let at = passage.to.square;
            let leads_to_corridor = at
                .sides()
                .into_iter()
                .any(|side| floor.is_open(side) && open_sides(floor, side) < 3);
            mistaken_if(
                leads_to_corridor || floor.things_at(at).count() > 1 || open_sides(floor, at) > 2,
            )
        }
        Some(Obstacle::Refusal(_)) => Looks::Mistaken,
        Some(Obstacle::Plug(rock)) => {
            let are_dead_ends =
                [passage.from, passage.to].iter().all(|end| open_sides(floor, end.square) == 1);
            let is_thin =
                passage.from.square.distance(rock) + passage.to.square.distance(rock) == 2;
            mistaken_if(is_thin && (are_dead_ends || gate_at(floor, rock).is_some()))
        }
        Some(Obstacle::LoneStairs(_) | Obstacle::Dangling(_) | Obstacle::Gate(_)) => Looks::Unclear,
    }
}

/// Whether one end of a refused step is a dead end that points at the other.
fn faces_dead_end(floor: FloorPlan, end: Square, passage: &ZonePassage) -> bool {
    let other = if end == passage.from.square { passage.to.square } else { passage.from.square };
    other
        .direction_to(end)
        .is_some_and(|back| open_sides(floor, end) == 1 && !floor.edge(end, back).is_solid())
}

/// Whether two passages are parts of one obstacle.
pub(crate) fn are_alike(one: &ZonePassage, other: &ZonePassage) -> bool {
    one.target == other.target
        && match (one.obstacle, other.obstacle) {
            (Some(Obstacle::Refusal(one)), Some(Obstacle::Refusal(other))) => {
                discriminant(&one) == discriminant(&other)
            }
            (one, other) => one == other,
        }
}

/// The passage that stands for a group of alike ones: the middle one of those with the least rise,
/// or along walls and air, of those that look least meant.
pub(crate) fn likeliest<'a>(plan: &Plan, group: &'a [ZonePassage]) -> &'a ZonePassage {
    let rank = |passage: &ZonePassage| match passage.obstacle {
        Some(Obstacle::Refusal(Reason::Wall | Reason::Air { .. })) => {
            (Length::ZERO, Reverse(looks(plan, passage)))
        }
        _ => (rise(passage), Reverse(Looks::Meant)),
    };
    let least = group.iter().map(rank).min();
    let likeliest: Vec<_> = group.iter().filter(|passage| Some(rank(passage)) == least).collect();
    likeliest[likeliest.len() / 2]
}

/// Adds the passages that a designer may have meant to be there, so that every zone has one leading
/// to it.
pub(crate) fn add_missing_passages(plan: &Plan, zones: &mut Zones) {
    // A move that nothing refuses, and yet no play makes, is stopped by a gate that is never right
    // at that moment.
    for passage in zones
        .passages
        .iter_mut()
        .filter(|passage| passage.source.is_none() && passage.obstacle.is_none())
    {
        let edge = super::filled_edge(plan, passage.from, passage.to);
        let door = edge.and_then(|side| plan.floor(passage.to.floor).doors_in_edge(side).next());
        let mut ends = [passage.to, passage.from].into_iter();
        let gate = door
            .map(|(key, _)| key)
            .or_else(|| ends.find_map(|end| gate_at(plan.floor(end.floor), end.square)));
        passage.obstacle = Some(gate.map_or(Obstacle::Sealed, Obstacle::Gate));
    }
    for floor in plan.floors() {
        let is_by_rock = |end: &Square| end.sides().into_iter().any(|side| !floor.is_open(side));
        let ends = floor.ends_of_open_runs().filter(is_by_rock);
        let dead_ends: Vec<_> = ends.filter(|end| open_sides(floor, *end) == 1).collect();
        add_plugs(floor, &dead_ends, zones);
        add_thick_plugs(floor, &dead_ends, zones);
    }
    for (key, stairs) in
        plan.floors().flat_map(FloorPlan::things).filter(|(_, thing)| thing.kind.leads_elsewhere())
    {
        let to = stairs.place();
        let obstacle = Some(Obstacle::LoneStairs(key));
        let leads_back =
            |far: &_| plan.links_to(key).any(|other| plan.thing(other).place() == *far);
        match (plan.far_end(stairs), zones.of(to)) {
            (Some(far), _) if !leads_back(&far) => zones.add(far, to, obstacle),
            (None, Some(target)) if stairs.to.is_some() => {
                zones.passages.push(ZonePassage { from: to, to, source: None, target, obstacle });
            }
            _ => {}
        }
    }
    sort(zones);
    let mut connected = FixedBitSet::with_capacity(zones.facts.len());
    let mut waiting = vec![None];
    while let Some(source) = waiting.pop() {
        for passage in zones.leaving(source) {
            if !connected.put(passage.target.index()) {
                waiting.push(Some(passage.target));
            }
        }
    }
    for target in zones.all().filter(|zone| !connected[zone.index()]) {
        let first = zones.facts[target.index()].first;
        zones.passages.push(ZonePassage {
            from: first,
            to: first,
            source: None,
            target,
            obstacle: Some(Obstacle::Sealed),
        });
    }
    sort(zones);
}

fn sort(zones: &mut Zones) {
    let reason = |passage: &ZonePassage| match passage.obstacle {
        Some(Obstacle::Refusal(reason)) => reason.code(),
        _ => "",
    };
    zones.passages.sort_by_key(|passage| (passage.source, passage.target, reason(passage)));
}

/// Finds each square of rock that has a door in it, or that a corridor ends at, and joins the
/// squares beside it.
fn add_plugs(floor: FloorPlan, dead_ends: &[Square], zones: &mut Zones) {
    let doors = floor.things().filter(|(_, door)| door.kind == Kind::Door);
    let doors = doors.map(|(_, door)| door.at);
    let ends = dead_ends.iter().copied();
    let mut plugs: Vec<_> =
        doors.chain(ends.flat_map(Square::sides)).filter(|rock| !floor.is_open(*rock)).collect();
    plugs.sort_unstable();
    plugs.dedup();
    for rock in plugs {
        let sides = || rock.sides().into_iter().filter(|side| floor.is_open(*side));
        // The rock beside a dead end is only a wall, unless there is a dead end on its other side
        // too.
        let faces = |end: Square| open_sides(floor, end) == 1 && floor.is_open(end + (end - rock));
        for (from, to) in sides().flat_map(|from| sides().map(move |to| (from, to))) {
            let are_dead_ends = open_sides(floor, from) == 1 && open_sides(floor, to) == 1;
            if faces(from) || faces(to) || are_dead_ends || gate_at(floor, rock).is_some() {
                zones.add(from.on(floor.handle), to.on(floor.handle), Some(Obstacle::Plug(rock)));
            }
        }
    }
}

/// Joins two dead ends that point at the same square of rock, or at each other, a few squares off.
fn add_thick_plugs(floor: FloorPlan, dead_ends: &[Square], zones: &mut Zones) {
    let mut aimed_at = FxHashMap::<Square, Vec<(Square, Square)>>::default();
    for &end in dead_ends {
        let Some(way) =
            Direction::ALL.into_iter().find(|way| floor.is_open(end.toward(way.opposite())))
        else {
            continue;
        };
        for rock in (1..=THICKEST_PLUG)
            .map(|far| end + way.offset().times(far))
            .take_while(|it| !floor.is_open(*it))
        {
            aimed_at.entry(rock).or_default().push((end, end.toward(way)));
        }
    }
    let meetings = aimed_at.values().flat_map(|ends| {
        ends.iter().flat_map(move |from| ends.iter().map(move |to| (*from, to.0)))
    });
    for ((from, first), to) in BTreeSet::from_iter(meetings)
        .into_iter()
        .filter(|((_, first), to)| first.direction_to(*to).is_none())
    {
        zones.add(from.on(floor.handle), to.on(floor.handle), Some(Obstacle::Plug(first)));
    }
}

pub(super) fn open_sides(floor: FloorPlan, square: Square) -> usize {
    let is_way = |side: &Direction| {
        let edge = square.side(*side);
        floor.is_open(edge.beyond())
            && (!floor.has_wall(edge) || floor.edge(square, *side) != Edge::Wall)
    };
    Direction::ALL.into_iter().filter(is_way).count()
}

pub(crate) fn rise(passage: &ZonePassage) -> Length {
    if let Some(Obstacle::Refusal(Reason::Step(rise))) = passage.obstacle {
        rise
    } else {
        Length::ZERO
    }
}
