//! Picks the squares that a racing party has any use for.
//!
//! Once it can get to nothing that the timers touch before they have stopped, the race is as good as
//! over.
//!
//! Nothing happens in the middle of a region, and a party that comes early can wait. So of all the
//! ways between two *marks*, the squares where something can be done or where the region is entered
//! or left, one shortest is as good as any.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use fixedbitset::FixedBitSet;
use rustc_hash::{FxHashMap, FxHashSet};

use super::cycles::Clockwork;
use super::{Race, Untimed, range};
use crate::sheet::{Direction, Place};
use crate::travel::play::budget::Stopped;
use crate::travel::play::regions::Region;
use crate::travel::play::rules::PartyMove;

/// The ways between more marks than this would cover most of a region.
const MOST_MARKS: usize = 32;

/// The squares of one region that lie within the range of a race. Each is known by its index.
#[derive(Default)]
struct Arena {
    squares: Vec<Place>,
    /// For each square, those that a step leads to, and those that one leads from.
    next: Vec<Vec<usize>>,
    prior: Vec<Vec<usize>>,
}

/// The squares of the races that the search must follow.
pub(super) fn through(
    sheet: &Untimed,
    races: &[Race],
    clockworks: &[Clockwork],
    door_steps: &[(Place, Direction)],
) -> Result<BTreeSet<Place>, Stopped> {
    let open = still_open(sheet, races, clockworks)?;
    let mut course = shortest_ways(sheet, &open, door_steps)?;
    // To wait there would be to let the clockwork settle.
    course.extend(clockworks.iter().flat_map(|it| it.unsettled.intersection(&open)));
    Ok(course)
}

/// The squares where the party may be while it can still make a difference that it is racing.
fn still_open(
    sheet: &Untimed,
    races: &[Race],
    clockworks: &[Clockwork],
) -> Result<BTreeSet<Place>, Stopped> {
    let mut bits = FixedBitSet::new();
    let mut range = BTreeSet::new();
    for race in races {
        bits.union_with(&race.bits);
        range.extend(race.range.keys());
    }
    // The party is not free to wait on a pit, nor in a clockwork.
    let mut stakes: BTreeSet<_> = clockworks.iter().flat_map(|it| &it.squares).copied().collect();
    for way in sheet.ways.iter().filter(|way| way.touches(&bits) || sheet.has_pit(way.from)) {
        stakes.insert(way.from);
    }
    let distances = range::distances(sheet, &range, stakes.iter().copied())?;

    let mut open = BTreeSet::from([sheet.first.at]);
    open.extend(sheet.ways.iter().filter(|way| stakes.contains(&way.from)).map(|way| way.end));
    for stake in &stakes {
        open.extend(Direction::ALL.map(|side| stake.toward(side)));
    }
    for (square, left) in races.iter().flat_map(|race| &race.range) {
        if distances.get(square).is_some_and(|distance| distance < left) {
            open.insert(*square);
        }
    }
    open.retain(|square| range.contains(square) && sheet.regions.of(*square).is_some());
    Ok(open)
}

/// The marks among `range`, and a shortest way from each to each other one of its region.
fn shortest_ways(
    sheet: &Untimed,
    range: &BTreeSet<Place>,
    door_steps: &[(Place, Direction)],
) -> Result<BTreeSet<Place>, Stopped> {
    let mut arenas = BTreeMap::<Option<Region>, Arena>::new();
    let mut indices = FxHashMap::default();
    for &place in range {
        let arena = arenas.entry(sheet.regions.of(place)).or_default();
        indices.insert(place, arena.squares.len());
        arena.squares.push(place);
        arena.next.push(Vec::new());
        arena.prior.push(Vec::new());
    }

    let door_steps = FxHashSet::from_iter(door_steps);
    let mut marks: FxHashSet<_> = sheet.ways.iter().flat_map(|way| [way.from, way.end]).collect();
    marks.insert(sheet.first.at);
    for (region, arena) in &mut arenas {
        for (index, &here) in arena.squares.iter().enumerate() {
            for direction in Direction::ALL {
                let Some(next) = PartyMove::Step(direction).target(sheet.plan, here) else {
                    continue;
                };
                if sheet.regions.of(next) != *region || door_steps.contains(&(here, direction)) {
                    marks.extend([here, next]);
                } else if let Some(&next) = indices.get(&next) {
                    arena.next[index].push(next);
                    arena.prior[next].push(index);
                }
            }
        }
    }

    let mut course = BTreeSet::new();
    for arena in arenas.values() {
        let own_marks = (0..arena.squares.len()).filter(|it| marks.contains(&arena.squares[*it]));
        let own_marks: Vec<_> = own_marks.collect();
        if own_marks.len() > MOST_MARKS {
            course.extend(&arena.squares);
            continue;
        }
        sheet.budget.spend(own_marks.len() * arena.squares.len())?;
        let is_chosen = arena.ways_between(&own_marks);
        course.extend(arena.squares.iter().zip(is_chosen).filter(|(_, it)| *it).map(|(at, _)| *at));
    }
    Ok(course)
}

impl Arena {
    /// For each square, whether it is on one of the ways. They share squares where they can.
    fn ways_between(&self, marks: &[usize]) -> Vec<bool> {
        let mut is_chosen = vec![false; self.squares.len()];
        for &mark in marks {
            is_chosen[mark] = true;
        }
        for &first in marks {
            let distances = self.distances_from(first);
            for &last in marks {
                let mut here = last;
                while let Some(distance @ 1..) = distances[here] {
                    let nearer =
                        self.prior[here].iter().filter(|it| distances[**it] == Some(distance - 1));
                    here =
                        *nearer.max_by_key(|it| is_chosen[**it]).expect("it was reached from one");
                    is_chosen[here] = true;
                }
            }
        }
        is_chosen
    }

    fn distances_from(&self, first: usize) -> Vec<Option<usize>> {
        let mut distances = vec![None; self.squares.len()];
        let mut waiting = VecDeque::from([(first, 0)]);
        while let Some((here, distance)) = waiting.pop_front() {
            if distances[here].is_none() {
                distances[here] = Some(distance);
                waiting.extend(self.next[here].iter().map(|next| (*next, distance + 1)));
            }
        }
        distances
    }
}
