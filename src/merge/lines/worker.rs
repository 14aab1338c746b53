//! One side as the worker: what it has drawn, and where the other side's cuts fall in its floors.

use std::collections::BTreeSet;

use super::outcome::RelinedFloor;
use super::zones::CutZone;
use crate::compare::{CutFloors, Cuts, Pairing, Relining};
use crate::edit::{Lines, Refusal, tied_floors};
use crate::sheet::{FloorKey, MergeSide, Offset, Rect, Sheet, Side, Square};

pub(crate) struct WorkingSide<'a> {
    pub side: MergeSide,
    /// Its pairing with the base as that was read, which has its own cuts.
    pub with_base: &'a Pairing<'a>,
    /// Its pairing with the base once its own cuts are made there. What differs is its work.
    pub work: Pairing<'a>,
}

/// A floor of the worker that the mover's cuts go through.
pub(crate) struct WorkedFloor {
    /// Its key in the worker's sheet.
    pub key: FloorKey,
    /// The floor of the base that it was, or for an added floor, the one that it is tied to.
    pub guide: FloorKey,
    pub is_added: bool,
    /// What to add to a square of the base, after the cuts.
    pub shift: Offset,
    /// What the worker has redrawn, in its own squares.
    pub squares: BTreeSet<Square>,
    pub walls: BTreeSet<Side>,
}

impl<'a> WorkingSide<'a> {
    /// `own_base` is the base with the side's own cuts made.
    pub(crate) fn new(side: MergeSide, with_base: &'a Pairing<'a>, own_base: &'a Sheet) -> Self {
        let work = Pairing::on_floors(own_base, with_base.new, with_base.floors.clone());
        Self { side, with_base, work }
    }

    /// Whether it is known where the mover's cuts fall among the worker's own.
    pub(crate) fn can_place(&self, group: &CutFloors) -> bool {
        let zones = CutZone::all(group);
        group.floors.iter().all(|floor| {
            let is_sure = self.work.pair_of_old(*floor).is_none_or(|pair| pair.is_sure);
            let own = self.with_base.cut_floors(*floor).map(CutZone::all).unwrap_or_default();
            let clashes = zones.iter().any(|zone| own.iter().any(|own| zone.clashes_with(own)));
            !clashes && (is_sure || group.best.cuts.is_empty())
        })
    }

    /// The first explanation under which nothing that it has drawn on the base's floors is lost, as
    /// an index into [`CutFloors::explanations`]. Under a rival, that drawing is only in doubt.
    pub(crate) fn harmless_explanation(&self, group: &CutFloors) -> Result<Option<usize>, Refusal> {
        let has_own_cuts = group.floors.iter().any(|it| self.with_base.cut_floors(*it).is_some());
        let mut floors = self.floors(group);
        floors.retain(|floor| !floor.is_added);
        for (index, relining) in group.explanations().enumerate() {
            // The worker's cuts and the mover's shift have been worked out for the best one.
            if index > 0 && (has_own_cuts || relining.shift != group.best.shift) {
                continue;
            }
            let mut is_harmless = true;
            for floor in &floors {
                is_harmless &= RelinedFloor::of(self, floor, relining)?.is_harmless();
            }
            if is_harmless {
                return Ok(Some(index));
            }
        }
        Ok(None)
    }

    /// Its versions of a group's floors, and the floors that it has added and tied to them.
    pub(crate) fn floors(&self, group: &CutFloors) -> Vec<WorkedFloor> {
        let mut floors: Vec<WorkedFloor> = Vec::new();
        for pair in group.floors.iter().filter_map(|floor| self.work.pair_of_old(*floor)) {
            let squares = self.work.redrawn(pair.old).flat_map(Rect::squares);
            let walls = self.work.redrawn_walls(pair.old);
            floors.push(WorkedFloor {
                key: pair.new,
                guide: pair.old,
                is_added: false,
                shift: pair.shift,
                squares: squares.map(|square| square + pair.shift).collect(),
                walls: walls.map(|side| side.shifted(pair.shift)).collect(),
            });
        }
        for added in &self.work.new.floors {
            if self.work.pair_of_new(added.handle).is_some() {
                continue;
            }
            let tied = tied_floors(self.work.new, added.handle);
            let Some(guide) = floors.iter().find(|floor| tied.contains(&floor.key)) else {
                continue;
            };
            floors.push(WorkedFloor {
                key: added.handle,
                is_added: true,
                squares: added.bounds().squares().filter(|it| added.is_open(*it)).collect(),
                walls: added.walls_in(added.bounds()).into_iter().map(Side::as_stored).collect(),
                ..*guide
            });
        }
        floors
    }

    /// The floors of the base that it has tied to a group, and that the mover has not cut with it.
    /// They are given by their keys in the worker's sheet.
    pub(crate) fn newly_tied(&self, group: &CutFloors) -> BTreeSet<FloorKey> {
        let mut found = BTreeSet::new();
        for pair in group.floors.iter().filter_map(|floor| self.work.pair_of_old(*floor)) {
            let old_ties = tied_floors(self.with_base.old, pair.old);
            for tied in tied_floors(self.work.new, pair.new) {
                if self.work.pair_of_new(tied).is_some_and(|it| !old_ties.contains(&it.old)) {
                    found.insert(tied);
                }
            }
        }
        found
    }

    /// The mover's cuts, with the numbers that the lines have on one of the worker's floors. Those
    /// that the worker has made itself are left out.
    pub(crate) fn local_cuts(&self, floor: &WorkedFloor, relining: &Relining) -> Cuts {
        let own = self.with_base.cut_floors(floor.guide);
        let zones = own.map(CutZone::all).unwrap_or_default();
        let local = |lines: Lines| {
            let square = lines.on_line(Square::default(), lines.first);
            let square = own.map_or(square, |own| own.best.cuts.carry_or_nearest(square));
            Lines { first: lines.line_of(square + floor.shift), ..lines }
        };
        let cuts = relining.cuts.iter().filter(|lines| !zones.iter().any(|it| it.touches(*lines)));
        cuts.map(local).collect()
    }
}
