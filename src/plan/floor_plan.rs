//! One floor of a plan: what stands on each square, and which doors cover it.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Deref;

use fixedbitset::FixedBitSet;
use rustc_hash::FxHashMap;

use super::lines::LinesBySquare;
use super::{Door, Edge, Plan, edge, heights};
use crate::sheet::{
    Axis, Direction, Floor, Kind, Length, Name, Rect, Side, Square, Terrain, Thing, ThingKey,
    Trigger,
};

/// A floor together with its indexes. It dereferences to the [`Floor`].
#[derive(Clone, Copy)]
pub struct FloorPlan<'a> {
    pub plan: &'a Plan,
    pub floor: &'a Floor,
    pub(super) index: &'a FloorIndex,
}

#[derive(Debug)]
pub(super) struct FloorIndex {
    pub things: BTreeSet<(Square, ThingKey)>,
    pub doors: FxHashMap<ThingKey, Door>,
    /// The things that stand in each edge, in file order. An edge is [as stored](Side::as_stored).
    pub in_edges: FxHashMap<Side, Vec<ThingKey>>,
    spans: LinesBySquare,
    pub runs: LinesBySquare,
    rooms: BTreeMap<ThingKey, Rect>,
    /// Squares that a thing or a span is on, or once was: a quick way to pass over all the others.
    busy: FixedBitSet,
    /// The same for just the things that can stop a body: spans, fixtures, pits and teleporters. A
    /// thing in an edge counts on both its squares.
    pub obstructed: FixedBitSet,
}

impl<'a> FloorPlan<'a> {
    /// The clear height that a body meets on a square.
    #[inline]
    pub fn ceiling(self, square: Square) -> Length {
        heights::ceiling(self.ground(square), self.plan.rules())
    }

    #[inline]
    pub fn width(self, square: Square) -> Length {
        let measures = &self.plan.rules().measures;
        match self.terrain(square) {
            Terrain::Rock => Length::ZERO,
            Terrain::Crawl => measures.crawl_width,
            Terrain::Narrow => measures.narrow_width,
            Terrain::Floor | Terrain::Water | Terrain::Ramp(_) | Terrain::Air => measures.square,
        }
    }

    /// True only if no thing and no door's span is on the square.
    #[inline]
    pub(crate) fn is_bare(self, square: Square) -> bool {
        self.size().index(square).is_some_and(|index| !self.index.busy.contains(index))
    }

    /// True only if nothing that can stop a body is on the square.
    #[inline]
    pub(crate) fn is_clear(self, square: Square) -> bool {
        self.size().index(square).is_some_and(|index| !self.index.obstructed.contains(index))
    }

    /// The things on a square, in file order.
    pub fn things_at(self, square: Square) -> impl Iterator<Item = (ThingKey, &'a Thing)> {
        (!self.is_bare(square)).then(|| self.things_between(square, square)).into_iter().flatten()
    }

    /// Whether a square has a pit, open or shut.
    pub(crate) fn has_pit(self, square: Square) -> bool {
        self.things_at(square).any(|(_, thing)| thing.kind == Kind::Pit)
    }

    /// The switches and sockets on a square, in file order.
    pub(crate) fn switches_at(self, square: Square) -> impl Iterator<Item = (ThingKey, &'a Thing)> {
        self.things_at(square).filter(|(_, thing)| thing.is_worked_by_hand())
    }

    /// The things inside a rectangle, in reading order.
    pub(crate) fn things_in(self, area: Rect) -> impl Iterator<Item = (ThingKey, &'a Thing)> {
        let rows = self
            .index
            .things
            .first()
            .zip(self.index.things.last())
            .map(|((top, _), (bottom, _))| area.first.y.max(top.y)..=area.last.y.min(bottom.y));
        let row =
            move |y| self.things_between(Square::new(area.first.x, y), Square::new(area.last.x, y));
        rows.into_iter().flatten().flat_map(row)
    }

    /// All its things, in reading order.
    pub fn things(self) -> impl Iterator<Item = (ThingKey, &'a Thing)> {
        self.index.things.iter().map(move |(_, key)| (*key, self.plan.thing(*key)))
    }

    fn things_between(
        self,
        first: Square,
        last: Square,
    ) -> impl Iterator<Item = (ThingKey, &'a Thing)> {
        let found = self.index.things.range((first, ThingKey::FIRST)..=(last, ThingKey::LAST));
        found.map(move |(_, key)| (*key, self.plan.thing(*key)))
    }

    /// How one of this floor's doors lies; `None` for a door in an edge, and for any other thing.
    pub fn door(self, key: ThingKey) -> Option<&'a Door> {
        self.index.doors.get(&key)
    }

    /// The pairs of squares that lie on either side of a door. Any other thing has none.
    pub(crate) fn sides_of_door(self, key: ThingKey) -> Vec<[Square; 2]> {
        let thing = self.plan.thing(key);
        let mut pairs = Vec::new();
        if let Some(side) = thing.edge().filter(|_| thing.kind == Kind::Door) {
            pairs.push(side.squares());
        }
        for square in self.door(key).into_iter().flat_map(|door| door.span.squares()) {
            for axis in Axis::ALL {
                let sides = [axis.forward().opposite(), axis.forward()];
                if sides.iter().all(|side| self.edge(square, *side) != Edge::Wall) {
                    pairs.push(axis.either_side(square));
                }
            }
        }
        pairs
    }

    /// The doors whose span covers a square, in file order.
    pub fn doors_over(self, square: Square) -> impl Iterator<Item = (ThingKey, &'a Thing)> {
        let keys = (!self.is_clear(square)).then(|| self.index.spans.through(square));
        keys.into_iter().flatten().map(move |key| (key, self.plan.thing(key)))
    }

    /// The door rules that hold on a square, in file order, each with its door.
    pub(crate) fn rules_at(self, square: Square) -> impl Iterator<Item = (ThingKey, &'a Name)> {
        self.doors_over(square).filter_map(move |(key, door)| Some((key, self.plan.rule_of(door)?)))
    }

    /// The doors over a square, then the covers on it: all that could be shut there.
    pub(crate) fn barriers_at(self, square: Square) -> impl Iterator<Item = (ThingKey, &'a Thing)> {
        self.doors_over(square)
            .chain(self.things_at(square).filter(|(_, thing)| thing.kind == Kind::Cover))
    }

    /// The doors in the edge that a step crosses, then the barriers on the square that it ends on.
    pub(crate) fn barriers_across(self, step: Side) -> impl Iterator<Item = (ThingKey, &'a Thing)> {
        self.doors_in_edge(step).chain(self.barriers_at(step.beyond()))
    }

    /// The squares from which the party fires a trigger of this floor: its own, and each of a
    /// pack's sides that has a gap to it with nothing in the edge.
    pub(crate) fn firing_squares(self, trigger: &Thing) -> impl Iterator<Item = Square> + use<'a> {
        let at = trigger.at;
        let from_beside = trigger.kind.entry().trigger == Some(Trigger::FromBeside);
        let has_gap = move |side: &Direction| from_beside && self.has_gap(at, *side);
        std::iter::once(at)
            .chain(Direction::ALL.into_iter().filter(has_gap).map(move |side| at.toward(side)))
    }

    /// Whether one can reach from a square into its neighbour.
    pub(crate) fn has_gap(self, square: Square, side: Direction) -> bool {
        matches!(self.edge(square, side), Edge::Open(crossing) if crossing.gap > Length::ZERO)
    }

    /// The triggers that the party can fire from a square, in file order.
    pub(crate) fn triggers_fired_from(self, square: Square) -> Vec<(ThingKey, &'a Thing)> {
        let near =
            std::iter::once(square).chain(square.sides()).flat_map(|near| self.things_at(near));
        let mut triggers: Vec<_> = near
            .filter(|(_, thing)| {
                thing.is_fired_by_the_party()
                    && self.firing_squares(thing).any(|firing| firing == square)
            })
            .collect();
        triggers.sort_unstable_by_key(|(key, _)| *key);
        triggers
    }

    /// The rooms that have some square in a rectangle, in file order.
    pub(crate) fn rooms_in(self, area: Rect) -> impl Iterator<Item = &'a Thing> {
        let rooms = self.index.rooms.iter().filter(move |(_, room)| room.overlaps(area));
        rooms.map(move |(key, _)| self.plan.thing(*key))
    }

    /// The rooms whose rectangle holds a square.
    pub fn rooms_over(self, square: Square) -> impl Iterator<Item = (ThingKey, &'a Thing)> {
        let rooms = self.index.rooms.iter().filter(move |(_, area)| area.contains(square));
        rooms.map(move |(key, _)| (*key, self.plan.thing(*key)))
    }
}

impl Deref for FloorPlan<'_> {
    type Target = Floor;

    #[inline]
    fn deref(&self) -> &Floor {
        self.floor
    }
}

impl FloorIndex {
    pub(crate) fn new(floor: &Floor) -> Self {
        Self {
            things: BTreeSet::new(),
            doors: FxHashMap::default(),
            in_edges: FxHashMap::default(),
            spans: LinesBySquare::default(),
            runs: LinesBySquare::default(),
            rooms: BTreeMap::new(),
            busy: FixedBitSet::with_capacity(floor.size().area()),
            obstructed: FixedBitSet::with_capacity(floor.size().area()),
        }
    }

    pub(crate) fn insert(&mut self, floor: &Floor, key: ThingKey, thing: &Thing) {
        self.things.insert((thing.at, key));
        let mut covered = Rect::of(thing.at);
        if thing.kind == Kind::Room {
            self.rooms.insert(key, thing.rect());
        } else if let Some(side) = thing.edge() {
            let keys = self.in_edges.entry(side.as_stored()).or_default();
            keys.insert(keys.partition_point(|other| *other < key), key);
            covered = Rect::between(side.square, side.beyond());
        } else if thing.kind == Kind::Door {
            let door = self.lay(floor, thing);
            self.spans.insert(door.span, key);
            for run in &door.runs {
                self.runs.insert(*run, key);
            }
            self.doors.insert(key, door);
            covered = door.span;
        }
        let obstructs = edge::is_in_the_way(thing);
        for index in covered.squares().filter_map(|square| floor.size().index(square)) {
            self.busy.insert(index);
            if obstructs {
                self.obstructed.insert(index);
            }
        }
    }

    /// Lays a door between the walls, and the things that stand in their place.
    pub(super) fn lay(&self, floor: &Floor, door: &Thing) -> Door {
        Door::lay_between(floor, door, &|side| {
            floor.has_wall(side) || self.in_edges.contains_key(&side.as_stored())
        })
    }

    pub(crate) fn remove(&mut self, key: ThingKey, thing: &Thing) {
        if let Some(side) = thing.edge().map(Side::as_stored)
            && let Some(keys) = self.in_edges.get_mut(&side)
        {
            keys.retain(|other| *other != key);
            if keys.is_empty() {
                self.in_edges.remove(&side);
            }
        }
        self.things.remove(&(thing.at, key));
        self.rooms.remove(&key);
        if let Some(door) = self.doors.remove(&key) {
            self.spans.remove(door.span, key);
            for run in &door.runs {
                self.runs.remove(*run, key);
            }
        }
    }
}
