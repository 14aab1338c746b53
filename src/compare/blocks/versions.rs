//! The two versions of each floor, laid over each other. Every square here is in old terms, even
//! when it is the new version that is asked about it.

use std::ptr;

use rustc_hash::FxHashMap;

use super::landmarks::{Bearing, Identities, Landmark, LandmarkKey};
use crate::compare::overlay::changed_runs;
use crate::compare::walls::{changed_walls, has_standing_wall};
use crate::compare::{Layers, OldAndNew, Pairing, Picture};
use crate::edit::Motion;
use crate::sheet::{Floor, Offset, Rect, Side, Square};

pub(crate) struct FloorVersions<'a> {
    /// `None` for a floor that was added. It counts as having been all rock.
    pub old: Option<&'a Floor>,
    pub new: &'a Floor,
    /// What to add to a square to get the new floor's own coordinates for it.
    shift: Offset,
    /// The runs whose squares differ between the versions.
    pub redrawn: Vec<Rect>,
    /// The edges that have gained or lost a thin wall.
    pub redrawn_walls: Vec<Side>,
    /// Whether either version has any thin wall.
    pub has_walls: bool,
    /// In reading order.
    pub old_things: Vec<Landmark>,
    pub new_things: FxHashMap<LandmarkKey, Bearing>,
}

impl<'a> FloorVersions<'a> {
    /// One for each floor of the new sheet, in order.
    pub(crate) fn all(pairing: &Pairing<'a>) -> Vec<Self> {
        let identities = Identities::of_both(pairing);
        pairing.new.floors.iter().map(|new| Self::of(new, pairing, &identities)).collect()
    }

    fn of(new: &'a Floor, pairing: &Pairing<'a>, identities: &OldAndNew<Identities>) -> Self {
        let pair = pairing.pair_of_new(new.handle);
        let old = pair.and_then(|pair| pairing.old.floor(pair.old));
        let shift = pair.map(|pair| pair.shift).unwrap_or_default();

        let all_rock = Picture::default();
        let old_picture = old.map_or(&all_rock, |old| pairing.pictures.old.of(old));
        let new_picture = pairing.pictures.new.of(new);
        let changed = changed_runs(old_picture.unshifted(), new_picture.shifted(-shift));
        let redrawn = changed.map(|run| run.rect()).collect();
        let redrawn_walls = changed_walls(old_picture, new_picture, shift).collect();
        let has_walls = !old_picture.walls().is_empty() || !new_picture.walls().is_empty();

        let mut old_things = match old {
            Some(old) => Landmark::all_on(pairing.old, old, &identities.old),
            None => Vec::new(),
        };
        old_things.sort_by_key(|thing| thing.at);
        let mut new_things = FxHashMap::default();
        for thing in Landmark::all_on(pairing.new, new, &identities.new) {
            let footprint = thing.footprint.shifted(-shift);
            new_things.insert(LandmarkKey { identity: thing.identity, footprint }, thing.bearing);
        }
        Self { old, new, shift, redrawn, redrawn_walls, has_walls, old_things, new_things }
    }

    /// Whether the two are the same floor.
    pub(crate) fn is(&self, other: &FloorVersions) -> bool {
        ptr::eq(self, other)
    }

    #[inline]
    pub(crate) fn old_at(&self, square: Square) -> Option<Layers> {
        Layers::at(self.old?, square)
    }

    #[inline]
    pub(crate) fn new_at(&self, square: Square) -> Option<Layers> {
        Layers::at(self.new, square + self.shift)
    }

    #[inline]
    pub(crate) fn had_wall(&self, side: Side) -> bool {
        self.old.is_some_and(|old| has_standing_wall(old, side))
    }

    #[inline]
    pub(crate) fn has_wall(&self, side: Side) -> bool {
        has_standing_wall(self.new, side.shifted(self.shift))
    }

    /// A redrawn edge counts as a square.
    pub(crate) fn redrawn_squares(&self) -> usize {
        let squares: usize = self.redrawn.iter().map(|run| run.size().area()).sum();
        squares + self.redrawn_walls.len()
    }

    pub(crate) fn old_things_in(&self, area: Rect) -> impl Iterator<Item = &Landmark> {
        (area.first.y..=area.last.y).flat_map(move |y| self.old_things_in_row(area.row(y)))
    }

    fn old_things_in_row(&self, row: Rect) -> impl Iterator<Item = &Landmark> {
        let start = self.old_things.partition_point(|thing| thing.at < row.first);
        self.old_things[start..].iter().take_while(move |thing| thing.at <= row.last)
    }

    /// Looks for an old thing in the new version, at the place where `motion` would put it. If it
    /// is there, this gives the bearing that it now has.
    pub(crate) fn bearing_after(&self, thing: &Landmark, motion: Motion) -> Option<Bearing> {
        let footprint = motion.rect(thing.footprint);
        self.new_things.get(&LandmarkKey { identity: thing.identity, footprint }).copied()
    }

    /// Whether an old thing is still where it was.
    pub(crate) fn has_kept(&self, thing: &Landmark) -> bool {
        self.new_things.contains_key(&thing.key())
    }
}
