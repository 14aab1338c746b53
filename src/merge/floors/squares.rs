//! Merges a floor's squares, layer by layer and in metres.
//!
//! The **outcome** of a square is what each side would have it become, given those of the other
//! side's changes that it does not dispute. If the two are equal, the square has merged. If not, it
//! is drawn as we would have it, and a note holds the conflict. `None` is rock throughout.

use std::ops::Range;

use rustc_hash::FxHashSet;

use super::MergedFloor;
use crate::compare::{Layers, Pairing, RowRun, overlay, patches_of_runs};
use crate::edit::{Draft, Refusal};
use crate::merge::Sides;
use crate::sheet::{
    Clash, Conflict, Floor, Ground, Layer, MergeSide, Rect, Sheet, Square, Terrain, Thing, limits,
};

type SquareOutcome = Sides<Option<Layers>>;

/// What the merge changes in our version of a floor.
#[derive(Default)]
pub(crate) struct MergedSquares {
    /// The runs that change or are in conflict, in reading order.
    runs: Vec<RowRun<SquareOutcome>>,
    /// The rectangle round the open squares that each side has changed.
    pub drawn: Sides<Option<Rect>>,
}

/// The three versions of a floor. They give the usual ceiling of each version's squares.
#[derive(Clone, Copy)]
struct ThreeFloors<'a> {
    base: &'a Floor,
    sides: Sides<&'a Floor>,
}

/// Some columns of a run, which are either all doubted or all not.
struct RunPart {
    columns: Range<i32>,
    is_doubted: bool,
}

impl MergedSquares {
    /// There is nothing to merge unless all three versions have the floor.
    pub(crate) fn of(floor: &MergedFloor, pairings: &Sides<Pairing>) -> Self {
        let mut merged = Self::default();
        let Some(base) = floor.base else { return merged };
        let Some(sides) = floor.sides.both() else { return merged };
        let floors = ThreeFloors { base, sides: sides.map(|version| version.floor) };
        let base_picture = pairings.ours.pictures.old.of(base).unshifted();
        let pictures = Sides::from_fn(|side| {
            pairings[side].pictures.new.of(sides[side].floor).shifted(sides[side].offset)
        });

        for run in overlay([base_picture, pictures.ours, pictures.theirs]) {
            let [base, ours, theirs] = run.value;
            let as_drawn = Sides { ours, theirs };
            for side in MergeSide::BOTH {
                if as_drawn[side].is_some() && as_drawn[side] != base {
                    merged.add_drawn(side, run.rect());
                }
            }
            let merged_outcome = floors.merge_square(base, as_drawn);
            for RunPart { columns, is_doubted } in split_by_doubt(&run, &floor.doubted) {
                let outcome = if is_doubted { as_drawn } else { merged_outcome };
                if outcome.ours != ours || outcome.theirs != ours {
                    merged.runs.push(RowRun { y: run.y, columns, value: outcome });
                }
            }
        }
        merged
    }

    fn add_drawn(&mut self, side: MergeSide, area: Rect) {
        let drawn = self.drawn[side].unwrap_or(area);
        self.drawn[side] = Some(drawn.union(area));
    }

    /// The side that has a square open, if the square is in conflict and the other side has rock.
    pub(crate) fn only_side_open_at(&self, square: Square) -> Option<MergeSide> {
        let index = self.runs.partition_point(|run| run.rect().last < square);
        let run = self.runs.get(index).filter(|run| run.rect().contains(square))?;
        let is_only_one =
            |side: &MergeSide| run.value[*side].is_some() && run.value[side.other()].is_none();
        MergeSide::BOTH.into_iter().find(is_only_one)
    }

    /// A note for each patch of squares that is in conflict. `built` has the floor's merged keys.
    pub(crate) fn conflict_notes(&self, floor: &MergedFloor, built: &Floor) -> Vec<Thing> {
        let in_conflict = self.runs.iter().filter(|run| run.value.ours != run.value.theirs);
        let mut notes = Vec::new();
        for patch in patches_of_runs(in_conflict.cloned().collect(), |_, _| true) {
            let clashes = patch.iter().flat_map(|run| clashes(run, floor, built));
            if let Some((square, conflict)) = Conflict::of_squares(clashes) {
                notes.push(conflict.on_note(square.on(floor.key())));
            }
        }
        notes
    }

    /// Gives a floor its frame and its merged squares. `sheet` must already hold a copy of the
    /// floor's primary version.
    pub(crate) fn draw(&self, floor: &MergedFloor, sheet: &mut Sheet) -> Result<(), Refusal> {
        let key = floor.key();
        Draft::build(sheet, |draft| {
            draft.reframe_alone(key, floor.frame.shifted(-floor.primary().offset))?;
            for run in &self.runs {
                let Rect { first, last } = run.rect().shifted(floor.offset_when_built());
                let new = Layers::ground_or_rock(run.value.ours, draft.floor(key));
                draft.change_row(key, first.y, first.x..last.x + 1, |old| Ok(painted(old, new)))?;
            }
            Ok(())
        })
    }
}

impl ThreeFloors<'_> {
    fn merge_square(self, base: Option<Layers>, sides: Sides<Option<Layers>>) -> SquareOutcome {
        if let Some(agreed) = sides.merged(&base) {
            return Sides { ours: agreed, theirs: agreed };
        }
        match (base, sides.both()) {
            (Some(base), Some(sides)) => self.merge_layers(base, sides).map(Some),
            // A square that both sides dug, or that one side filled in, has no layers to merge.
            _ => sides,
        }
    }

    /// Merges each layer separately. Where a layer is in conflict, each side keeps its own value.
    fn merge_layers(self, base: Layers, sides: Sides<Layers>) -> Sides<Layers> {
        let terrain = sides.map(|layers| layers.terrain).merged(&base.terrain);
        let height = sides.map(|layers| layers.height).merged(&base.height);
        let ceiling_side = self.side_whose_ceiling_wins(base, sides);
        Sides::from_fn(|side| Layers {
            terrain: terrain.unwrap_or(sides[side].terrain),
            height: height.unwrap_or(sides[side].height),
            ceiling: sides[ceiling_side.unwrap_or(side)].ceiling,
        })
    }

    /// `None` if the ceilings are in conflict.
    fn side_whose_ceiling_wins(self, base: Layers, sides: Sides<Layers>) -> Option<MergeSide> {
        let as_written = sides.map(|layers| layers.ceiling);
        if let Some(side) = as_written.winner(&base.ceiling) {
            return Some(side);
        }
        // Writing out the usual ceiling changes nothing in metres, so it yields to a real change.
        let in_metres = Sides::from_fn(|side| sides[side].on(self.sides[side]).ceiling);
        in_metres.winner(&base.on(self.base).ceiling)
    }
}

fn split_by_doubt<T>(run: &RowRun<T>, doubted: &FxHashSet<Square>) -> Vec<RunPart> {
    if doubted.is_empty() {
        return vec![RunPart { columns: run.columns.clone(), is_doubted: false }];
    }
    let mut parts: Vec<RunPart> = Vec::new();
    for x in run.columns.clone() {
        let is_doubted = doubted.contains(&Square::new(x, run.y));
        match parts.last_mut() {
            Some(part) if part.is_doubted == is_doubted => part.columns.end += 1,
            _ => parts.push(RunPart { columns: x..x + 1, is_doubted }),
        }
    }
    parts
}

/// The squares of a run that is in conflict, in the coordinates of the built floor.
fn clashes(
    run: &RowRun<SquareOutcome>,
    floor: &MergedFloor,
    built: &Floor,
) -> impl Iterator<Item = Clash> {
    let Sides { ours, theirs } = run.value.map(|layers| Layers::ground_or_rock(layers, built));
    let squares = run.rect().shifted(floor.offset_when_built()).squares();
    squares.map(move |square| Clash { square, ours, theirs })
}

/// A square that is filled with rock keeps the height and the ceiling that it had.
fn painted(old: Ground, new: Ground) -> Ground {
    if new.terrain.is_open() { new } else { Ground { terrain: Terrain::Rock, ..old } }
}

/// Gives `built` the letters that their side has added to the floor's `key`, except where we
/// already use the letter or already have a way to write its value.
pub(crate) fn adopt_letters(built: &mut Floor, theirs: &Floor, base: &Floor) {
    for letter in &theirs.key.letters {
        let is_added = !base.key.letters.contains(letter);
        let is_free = built.key.read(letter.character).is_none();
        let has_room = built.key.letters.len() < limits::KEY_VALUES;
        let is_needed = built.key.mark_for(Layer::Heights, letter.value).is_none();
        if is_added && is_free && has_room && is_needed {
            built.key.letters.push(*letter);
        }
    }
}
