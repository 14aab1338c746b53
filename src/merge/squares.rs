//! Merges a floor's squares, layer by layer and in metres.

use std::ops::Range;
use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::Sides;
use super::floors::MergedFloor;
use crate::compare::{Layers, Pairing, RowRun, overlay, patches_of_runs};
use crate::edit::{Draft, Refusal};
use crate::sheet::{
    Clash, Conflict, Floor, Ground, Layer, Offset, Rect, Sheet, Square, Terrain, Thing, limits,
};

/// What their side changes in our floor. Squares are counted as the base counts them, and `None` is
/// rock.
#[derive(Default)]
pub struct MergedSquares {
    /// What each run becomes; for one that is in conflict, what each side would have it become.
    runs: Vec<RowRun<Sides<Option<Layers>>>>,
    /// The rectangle round the open squares that each side has changed.
    pub drawn: Sides<Option<Rect>>,
}

pub fn merge(floor: &MergedFloor, pairings: &Sides<Pairing>) -> MergedSquares {
    let mut merged = MergedSquares::default();
    let (
        Some(base),
        Sides { ours: Some((ours, our_offset)), theirs: Some((theirs, their_offset)) },
    ) = (floor.base, floor.sides)
    else {
        return merged;
    };
    let pictures = [
        (pairings.ours.old_pictures.of(base), Offset::default()),
        (pairings.ours.new_pictures.of(ours), our_offset),
        (pairings.theirs.new_pictures.of(theirs), their_offset),
    ];
    for run in overlay(pictures) {
        let [was, ours_now, theirs_now] = run.value;
        for (drawn, now) in
            [(&mut merged.drawn.ours, ours_now), (&mut merged.drawn.theirs, theirs_now)]
        {
            if now.is_some() && now != was {
                *drawn = Some(drawn.map_or(run.rect(), |area| area.union(run.rect())));
            }
        }
        let sides = Sides { ours: ours_now, theirs: theirs_now };
        let value = match (sides.merged(&was), was, ours_now.zip(theirs_now)) {
            (Some(agreed), ..) => Sides { ours: agreed, theirs: agreed },
            (None, Some(was), Some((our_layers, their_layers))) => merge_layers(
                (was, base),
                Sides { ours: (our_layers, ours), theirs: (their_layers, theirs) },
            )
            .map(Some),
            // A square that both sides dug, or that one filled in, has no layers in common to
            // merge.
            (None, ..) => sides,
        };
        for (columns, is_doubted) in split(&run, &floor.doubted) {
            let value = if is_doubted { sides } else { value };
            if value.ours != ours_now || value.theirs != ours_now {
                merged.runs.push(RowRun { y: run.y, columns, value });
            }
        }
    }
    merged
}

/// The stretches of a run, each with whether its squares are among `doubted`.
fn split<T>(run: &RowRun<T>, doubted: &FxHashSet<Square>) -> Vec<(Range<i32>, bool)> {
    if doubted.is_empty() {
        return vec![(run.columns.clone(), false)];
    }
    let mut stretches: Vec<(Range<i32>, bool)> = Vec::new();
    for square in run.rect().squares() {
        let is_doubted = doubted.contains(&square);
        match stretches.last_mut() {
            Some((columns, was_doubted)) if *was_doubted == is_doubted => columns.end += 1,
            _ => stretches.push((square.x..square.x + 1, is_doubted)),
        }
    }
    stretches
}

/// The two results are equal unless some layer is in conflict.
fn merge_layers((was, base): (Layers, &Floor), sides: Sides<(Layers, &Floor)>) -> Sides<Layers> {
    let (now, metres) =
        (sides.map(|(layers, _)| layers), sides.map(|(layers, floor)| layers.on(floor).ceiling));
    // Writing out the usual ceiling changes nothing in metres, so it gives way to a real change.
    let in_metres = metres
        .merged(&was.on(base).ceiling)
        .map(|it| if it == metres.ours { now.ours.ceiling } else { now.theirs.ceiling });
    now.map(|own| Layers {
        terrain: now.map(|it| it.terrain).merged(&was.terrain).unwrap_or(own.terrain),
        height: now.map(|it| it.height).merged(&was.height).unwrap_or(own.height),
        ceiling: now.map(|it| it.ceiling).merged(&was.ceiling).or(in_metres).unwrap_or(own.ceiling),
    })
}

impl MergedSquares {
    /// Adds `built` to the sheet, with its new bounds and their side's squares. Returns a note for
    /// each patch in conflict.
    pub fn draw(
        self,
        floor: &MergedFloor,
        mut built: Floor,
        sheet: &mut Sheet,
    ) -> Result<Vec<Thing>, Refusal> {
        let (key, to_corner) = (built.handle, Square::default() - floor.frame.first);
        if let Some(((theirs, _), base)) = floor.sides.theirs.zip(floor.base) {
            adopt_letters(&mut built, theirs, base);
        }
        let ground = |layers: Option<Layers>, on: &Floor| {
            layers.map_or(on.plain(Terrain::Rock), |layers| layers.on(on))
        };
        let mut clashing = self.runs.clone();
        clashing.retain(|run| run.value.ours != run.value.theirs);
        let notes = patches_of_runs(clashing, |_, _| true).into_iter().filter_map(|patch| {
            let clashes = patch.iter().flat_map(|run| {
                let Sides { ours, theirs } = run.value.map(|layers| ground(layers, &built));
                run.rect().shifted(to_corner).squares().map(move |square| Clash {
                    square,
                    ours,
                    theirs,
                })
            });
            Conflict::of_squares(clashes).map(|(square, conflict)| conflict.on_note(square.on(key)))
        });
        let notes = notes.collect();
        sheet.floors.push(Arc::new(built));
        Draft::build(sheet, |draft| {
            draft.reframe_alone(key, floor.frame.shifted(-floor.first().1))?;
            for run in &self.runs {
                let (area, new) =
                    (run.rect().shifted(to_corner), ground(run.value.ours, draft.floor(key)));
                let paint = |own| {
                    Ok(if new.terrain.is_open() {
                        new
                    } else {
                        Ground { terrain: Terrain::Rock, ..own }
                    })
                };
                draft.change_row(key, area.first.y, area.first.x..area.last.x + 1, paint)?;
            }
            Ok(notes)
        })
    }
}

/// Their new heights keep their letters, where our side has not used those.
fn adopt_letters(built: &mut Floor, theirs: &Floor, base: &Floor) {
    for letter in theirs.key.letters.iter().filter(|letter| !base.key.letters.contains(letter)) {
        let is_free = built.key.read(letter.character).is_none()
            && built.key.letters.len() < limits::KEY_VALUES;
        if is_free && built.key.mark_for(Layer::Heights, letter.value).is_none() {
            built.key.letters.push(*letter);
        }
    }
}
