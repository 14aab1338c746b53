//! One version of a floor, indexed for comparison with the floors of the other version.
//!
//! A **stray** is an old thing that is not where a given shift would put it on the new floor.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::compare::walls::starts_stroke;
use crate::compare::{Picture, Pictures};
use crate::sheet::{Floor, FloorKey, Id, Kind, Offset, Sheet, Side, Square, Thing};

pub(crate) struct FloorView<'a> {
    pub floor: &'a Floor,
    /// The floor's index in its sheet.
    pub index: usize,
    pub picture: &'a Picture,
    pub things: Vec<&'a Thing>,
    /// For each id, the square of the first thing that has it.
    squares_by_id: FxHashMap<&'a Id, Square>,
    kinds_on_squares: FxHashSet<(Square, Kind)>,
}

impl<'a> FloorView<'a> {
    /// A view of each floor of a sheet, in order.
    pub(crate) fn all(sheet: &'a Sheet, pictures: &'a Pictures) -> Vec<Self> {
        let mut things_by_floor: FxHashMap<FloorKey, Vec<&Thing>> = FxHashMap::default();
        for thing in sheet.things.values() {
            things_by_floor.entry(thing.floor).or_default().push(thing);
        }
        let mut views = Vec::new();
        for (index, floor) in sheet.floors.iter().enumerate() {
            let things = things_by_floor.remove(&floor.handle).unwrap_or_default();
            views.push(Self::new(floor, index, pictures.of(floor), things));
        }
        views
    }

    fn new(floor: &'a Floor, index: usize, picture: &'a Picture, things: Vec<&'a Thing>) -> Self {
        let mut squares_by_id = FxHashMap::default();
        for thing in &things {
            if let Some(id) = &thing.id {
                squares_by_id.entry(id).or_insert(thing.at);
            }
        }
        let kinds_on_squares = things.iter().map(|thing| (thing.at, thing.kind)).collect();
        Self { floor, index, picture, things, squares_by_id, kinds_on_squares }
    }

    pub(crate) fn key(&self) -> FloorKey {
        self.floor.handle
    }

    pub(crate) fn name(&self) -> Option<&str> {
        self.floor.heading.name.as_deref()
    }

    pub(crate) fn is_all_rock(&self) -> bool {
        self.picture.extent().is_none()
    }

    /// About how many edits it would take to draw this floor from nothing.
    pub(crate) fn edits_to_draw(&self) -> usize {
        let drawing = self.picture.rectangle_tops().count() + self.stroke_starts().count();
        1 + drawing + edits_for_things(self.things.len())
    }

    /// The first edge of each straight line of thin walls.
    pub(crate) fn stroke_starts(&self) -> impl Iterator<Item = Side> {
        let walls = self.picture.walls().iter().copied();
        walls.filter(|wall| starts_stroke(*wall, |side| self.floor.has_wall(side)))
    }

    pub(crate) fn has_same_squares(&self, other: &Self) -> bool {
        self.floor.size() == other.floor.size() && self.picture == other.picture
    }

    /// Whether both floors have a name, and it is the same name.
    pub(crate) fn shares_name_with(&self, other: &Self) -> bool {
        self.name().is_some() && self.name() == other.name()
    }

    pub(crate) fn shares_an_id_with(&self, other: &Self) -> bool {
        self.squares_by_id.keys().any(|id| other.has_id(id))
    }

    /// Whether `other` has most of the ids that this floor's things have.
    pub(crate) fn shares_most_ids_with(&self, other: &Self) -> bool {
        let shared = self.squares_by_id.keys().filter(|id| other.has_id(id));
        2 * shared.count() > self.squares_by_id.len()
    }

    pub(crate) fn has_id(&self, id: &Id) -> bool {
        self.squares_by_id.contains_key(id)
    }

    fn has_kind_on(&self, square: Square, kind: Kind) -> bool {
        self.kinds_on_squares.contains(&(square, kind))
    }

    /// Whether `new` holds copies of most of this floor's things that have ids, while the things
    /// themselves are on some other of the `new_floors`.
    pub(crate) fn is_copied_by(&self, new: &Self, shift: Offset, new_floors: &[Self]) -> bool {
        let mut with_ids = 0;
        let mut copied = 0;
        for thing in &self.things {
            let Some(id) = &thing.id else { continue };
            with_ids += 1;
            let has_copy = !new.has_id(id) && new.has_kind_on(thing.at + shift, thing.kind);
            if has_copy && new_floors.iter().any(|floor| floor.has_id(id)) {
                copied += 1;
            }
        }
        2 * copied > with_ids
    }

    /// Whether `new` has any of this floor's things, or half of its rectangles.
    pub(crate) fn leaves_a_trace_on(&self, new: &Self, shift: Offset) -> bool {
        self.shares_an_id_with(new)
            || self.strays(new, shift).count() < self.things.len()
            || self.has_half_its_rectangles_on(new, shift)
    }

    fn has_half_its_rectangles_on(&self, new: &Self, shift: Offset) -> bool {
        let new_tops: FxHashSet<_> =
            new.picture.rectangle_tops().map(|top| (top.rect(), top.value)).collect();
        let mut total = 0;
        let mut kept = 0;
        for top in self.picture.rectangle_tops() {
            total += 1;
            if new_tops.contains(&(top.rect().shifted(shift), top.value)) {
                kept += 1;
            }
        }
        2 * kept >= total
    }

    pub(crate) fn strays(&self, new: &Self, shift: Offset) -> impl Iterator<Item = &'a Thing> {
        self.things.iter().copied().filter(move |thing| !new.has_thing_on(thing.at + shift, thing))
    }

    /// Whether a thing of the other version stands on `square` here. It is known by its id if this
    /// floor has that id, and otherwise by its kind.
    fn has_thing_on(&self, square: Square, thing: &Thing) -> bool {
        if let Some(id) = &thing.id
            && let Some(at) = self.squares_by_id.get(id)
        {
            return *at == square;
        }
        self.has_kind_on(square, thing.kind)
    }
}

/// About how many edits it takes to place or move `count` things. One edit may move many things, so
/// this grows by one each time that the count doubles.
pub(crate) fn edits_for_things(count: usize) -> usize {
    if count == 0 { 0 } else { count.ilog2() as usize + 1 }
}
