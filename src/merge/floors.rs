//! Decides which floors the merged sheet has, and in what order.

use rustc_hash::FxHashSet;

use super::{Merger, Sides, keys, squares};
use crate::compare::{FloorPair, Picture};
use crate::edit::Refusal;
use crate::sheet::{
    Conflict, ConflictScope, Floor, FloorKey, MergeSide, Offset, Rect, Sheet, Square, limits,
};
use crate::text::Owner;

/// A floor of the merged sheet, with the versions that it is made from. Its squares are counted as
/// the base counts them.
pub struct MergedFloor<'a> {
    pub base: Option<&'a Floor>,
    /// Each with what to add to its squares.
    pub sides: Sides<Option<(&'a Floor, Offset)>>,
    pub frame: Rect,
    /// The squares that are a conflict if the sides differ at all, whatever the base has.
    pub doubted: FxHashSet<Square>,
    /// Set if it is kept whole as one side has it, for someone to choose.
    version: Option<Conflict>,
}

impl<'a> MergedFloor<'a> {
    fn of_one_side(side: MergeSide, floor: &'a Floor, version: Option<Conflict>) -> Self {
        let sides = Sides::from_fn(|each| (each == side).then_some((floor, Offset::default())));
        Self { base: None, sides, frame: floor.bounds(), doubted: FxHashSet::default(), version }
    }

    /// The version that the others are merged into: ours, if there is one.
    pub fn first(&self) -> (&'a Floor, Offset) {
        self.sides.ours.or(self.sides.theirs).expect("a merged floor is from one side at least")
    }

    pub fn is(&self, side: MergeSide, key: FloorKey) -> bool {
        self.sides[side].is_some_and(|(floor, _)| floor.handle == key)
    }
}

impl<'a> Merger<'a> {
    pub(super) fn merge_floors(&mut self) -> Result<(), Refusal> {
        let mut floors = self.kept_floors();
        self.add_new_floors(&mut floors);
        let order_conflict = self.sort_floors(&mut floors);
        let patches: Vec<_> =
            floors.iter().map(|floor| squares::merge(floor, &self.pairings)).collect();
        self.set_frames(&mut floors, &patches);
        for (floor, patch) in floors.iter().zip(patches) {
            self.build_floor(floor, patch)?;
        }
        self.mark_shared_storeys(&floors);
        if floors.len() > limits::FLOORS {
            return Err(limits::Limit::Floors.into());
        }
        if let Some(conflict) = order_conflict {
            self.note_on_floor(self.merged.floors[0].handle, conflict);
        }
        Ok(())
    }

    fn build_floor(
        &mut self,
        floor: &MergedFloor,
        patch: squares::MergedSquares,
    ) -> Result<(), Refusal> {
        let (first, to_corner) = (floor.first().0, Square::default() - floor.frame.first);
        let base = floor.base.map(|base| (base, Offset::default()));
        for (version, by) in [base, floor.sides.ours, floor.sides.theirs].into_iter().flatten() {
            self.placements.insert(version.handle, (first.handle, by + to_corner));
            self.owners.insert(Owner::Floor(version.handle), Owner::Floor(first.handle));
        }
        let (mut built, mut conflicts) = (first.clone(), Vec::from_iter(floor.version.clone()));
        if let Sides { ours: Some((ours, _)), theirs: Some((theirs, _)) } = floor.sides {
            let mut base = floor.base.map(Floor::to_table).unwrap_or_default();
            if let Some(old) = floor.base {
                self.reopened.forget_floor_keys(old.handle, &mut base);
            }
            let (table, clashes) = keys::merge(
                &base,
                Sides { ours, theirs }.map(Floor::to_table),
                ConflictScope::Floor,
            );
            built.set_table(table)?;
            conflicts.extend(clashes);
        }
        self.notes.extend(patch.draw(floor, built, &mut self.merged)?);
        for conflict in conflicts {
            self.note_on_floor(first.handle, conflict);
        }
        Ok(())
    }

    /// Two floors that neither side had on one storey are a conflict, if the merge has put them on
    /// one.
    fn mark_shared_storeys(&mut self, floors: &[MergedFloor]) {
        let storey_in = |floor: &MergedFloor, side: MergeSide| {
            floor.sides[side].and_then(|(it, _)| it.heading.storey)
        };
        let storeys: Vec<_> = self.merged.floors.iter().map(|floor| floor.heading.storey).collect();
        for (index, floor) in floors.iter().enumerate() {
            let Some(storey) = storeys[index] else { continue };
            let is_ours = |floor: &MergedFloor| storey_in(floor, MergeSide::Ours) == Some(storey);
            let is_theirs =
                |floor: &MergedFloor| storey_in(floor, MergeSide::Theirs) == Some(storey);
            let is_rival = |other: &MergedFloor| !is_theirs(other) && other.version.is_none();
            let has_rival = floors
                .iter()
                .zip(&storeys)
                .any(|(other, its)| *its == Some(storey) && is_rival(other));
            if !is_ours(floor) && floor.version.is_none() && has_rival {
                let Sides { ours, theirs } =
                    Sides::from_fn(|side| storey_in(floor, side).map(Into::into));
                let conflict = Conflict::Key {
                    of: ConflictScope::Floor,
                    path: vec!["storey".to_owned()],
                    ours,
                    theirs,
                };
                self.note_on_floor(floor.first().0.handle, conflict);
            }
        }
    }

    /// What becomes of the base's floors.
    fn kept_floors(&mut self) -> Vec<MergedFloor<'a>> {
        let (mut floors, sheets) = (Vec::new(), self.sheets());
        let is_in_both = |floor: FloorKey| {
            MergeSide::BOTH.iter().all(|side| self.pairings[*side].floor(floor).is_some())
        };
        let has_new =
            |side: &MergeSide| self.pairings[*side].floors.len() < sheets[*side].floors.len();
        let is_any_left = self.base.floors.iter().any(|it| is_in_both(it.handle))
            || MergeSide::BOTH.iter().any(has_new);
        for base in &self.base.floors {
            let pairs = self.pairings.as_ref().map(|pairing| pairing.floor(base.handle));
            let sides = Sides::from_fn(|side| {
                pairs[side].and_then(|it| Some((sheets[side].floor(it.new)?, -it.shift)))
            });
            let is_untouched = |side: MergeSide| {
                pairs[side].is_none_or(|pair| self.pairings[side].is_untouched(pair))
            };
            // Where a side's shift is not known, nor is it known where the other side's work
            // belongs.
            let lines_up = |side: MergeSide| {
                pairs[side].is_some_and(|pair: FloorPair| pair.is_sure)
                    || is_untouched(side.other())
            };
            let are_redrawn_alike =
                |ours, theirs| have_same_squares(ours, theirs) && !have_same_squares(ours, base);
            match sides {
                Sides { ours: Some((ours, our_offset)), theirs: Some((theirs, their_offset)) }
                    if MergeSide::BOTH.into_iter().all(lines_up)
                        || (our_offset == their_offset && are_redrawn_alike(ours, theirs)) =>
                {
                    let near_blocks =
                        self.doubts.squares.remove(&base.handle).into_iter().flatten();
                    let mut doubted: FxHashSet<_> =
                        near_blocks.map(|square| square + base.shift_since_read).collect();
                    doubted.extend(self.reopened.squares(base.handle));
                    floors.push(MergedFloor {
                        base: Some(base),
                        sides,
                        frame: base.bounds(),
                        doubted,
                        version: None,
                    });
                    continue;
                }
                _ if is_any_left && MergeSide::BOTH.into_iter().all(is_untouched) => {
                    // It is deleted. Its things must still compare as unchanged on the side that
                    // has them.
                    for (floor, by) in [sides.ours, sides.theirs].into_iter().flatten() {
                        self.placements.insert(floor.handle, (base.handle, by));
                    }
                    continue;
                }
                _ => {}
            }
            let versions = self.versions(ConflictScope::Floor);
            for side in MergeSide::BOTH {
                floors.extend(sides[side].map(|(floor, _)| {
                    MergedFloor::of_one_side(side, floor, Some(versions[side].clone()))
                }));
            }
            self.pairings.ours.unpair_floor(base.handle);
            self.pairings.theirs.unpair_floor(base.handle);
        }
        floors
    }

    /// Both sides may have added a floor of one name or one storey. That is one floor if they drew
    /// it alike, and otherwise two versions of one.
    fn add_new_floors(&mut self, floors: &mut Vec<MergedFloor<'a>>) {
        let (sheets, first_new) = (self.sheets(), floors.len());
        for side in MergeSide::BOTH {
            for (index, floor) in sheets[side].floors.iter().enumerate() {
                let is_old = self.pairings[side].floors.iter().any(|pair| pair.new == floor.handle);
                if is_old || floors.iter().any(|merged| merged.is(side, floor.handle)) {
                    continue;
                }
                let mut ours = floors[first_new..]
                    .iter_mut()
                    .enumerate()
                    .filter(|(_, it)| it.sides.theirs.is_none() && it.version.is_none());
                let rival = ours.find(|(our_index, ours)| {
                    let (ours, heading) = (ours.first().0, &floor.heading);
                    let is_same = (heading.name.is_some() && heading.name == ours.heading.name)
                        || (heading.storey.is_some() && heading.storey == ours.heading.storey)
                        || (*heading == ours.heading && have_same_squares(ours, floor))
                        || (self.base.floors.is_empty() && *our_index == index);
                    side == MergeSide::Theirs && is_same
                });
                let version = match rival {
                    Some((_, ours)) if have_same_squares(ours.first().0, floor) => {
                        ours.sides.theirs = Some((floor, Offset::default()));
                        continue;
                    }
                    Some((_, ours)) => {
                        let versions = self.versions(ConflictScope::Floor);
                        ours.version = Some(versions.ours);
                        Some(versions.theirs)
                    }
                    None => None,
                };
                floors.push(MergedFloor::of_one_side(side, floor, version));
            }
        }
    }

    /// Returns a conflict if both sides reordered the floors, and differently. They are then in our
    /// order.
    fn sort_floors(&self, floors: &mut Vec<MergedFloor<'a>>) -> Option<Conflict> {
        let in_order = |side: MergeSide, sheet: &Sheet| -> Vec<usize> {
            sheet
                .floors
                .iter()
                .filter_map(|floor| floors.iter().position(|it| it.is(side, floor.handle)))
                .collect()
        };
        let orders = Sides::from_fn(|side| in_order(side, self.sheets()[side]));
        let shared = |order: &Vec<usize>| {
            order.iter().copied().filter(|it| floors[*it].base.is_some()).collect::<Vec<_>>()
        };
        let (spines, base) = (orders.as_ref().map(shared), shared(&(0..floors.len()).collect()));
        let agreed =
            spines.clone().merged(&if self.reopened.has_floor_order() { Vec::new() } else { base });
        let order = with_the_rest(agreed.clone().unwrap_or(spines.ours), &orders);
        let number =
            |floor: usize| order.iter().position(|it| *it == floor).map_or(0, |index| index + 1);
        let theirs = agreed
            .is_none()
            .then(|| with_the_rest(spines.theirs, &orders).into_iter().map(number).collect());
        let mut unsorted: Vec<_> = floors.drain(..).map(Some).collect();
        floors.extend(order.iter().filter_map(|index| unsorted[*index].take()));
        theirs.map(|theirs| Conflict::FloorOrder { theirs })
    }
}

fn have_same_squares(one: &Floor, other: &Floor) -> bool {
    one.size() == other.size() && Picture::of(one) == Picture::of(other)
}

/// Adds to the order of the shared floors each of the others, before the next shared floor of its
/// own side.
fn with_the_rest(spine: Vec<usize>, orders: &Sides<Vec<usize>>) -> Vec<usize> {
    let mut order = spine.clone();
    for own in [&orders.ours, &orders.theirs] {
        for (index, floor) in own.iter().enumerate() {
            if !order.contains(floor) {
                let next = own[index..].iter().find(|next| spine.contains(next));
                let at = order.iter().position(|it| Some(it) == next).unwrap_or(order.len());
                order.insert(at, *floor);
            }
        }
    }
    order
}
