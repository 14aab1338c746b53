//! Merges a floor's thin walls, edge by edge.
//!
//! An edge has a wall or it has none, so two sides that both changed it always agree. It is a
//! conflict only if it is in doubt.

use super::MergedFloor;
use super::squares::MergedSquares;
use crate::compare::Pairing;
use crate::compare::walls::{WallPatch, changed_walls};
use crate::edit::{Draft, Refusal};
use crate::merge::Sides;
use crate::sheet::{Conflict, MergeSide, Sheet, Side, Thing, WallClash};

/// The edges on which the two sides differ, in reading order.
#[derive(Default)]
pub(crate) struct MergedWalls {
    /// Those that are to be as their side has them.
    taken: Vec<Side>,
    /// Those that stay as we have them, and are a conflict.
    disputed: Vec<Side>,
}

impl MergedWalls {
    /// There is nothing to merge unless all three versions have the floor.
    pub(crate) fn of(
        floor: &MergedFloor,
        pairings: &Sides<Pairing>,
        squares: &MergedSquares,
    ) -> Self {
        let mut merged = Self::default();
        let Some(base) = floor.base else { return merged };
        let Some(sides) = floor.sides.both() else { return merged };
        let pictures = Sides::from_fn(|side| pairings[side].pictures.new.of(sides[side].floor));
        let to_theirs = sides.ours.offset + -sides.theirs.offset;

        for in_ours in changed_walls(pictures.ours, pictures.theirs, to_theirs) {
            let edge = in_ours.shifted(sides.ours.offset);
            if floor.doubted_walls.contains(&edge) {
                merged.disputed.push(edge);
                continue;
            }
            let we_have_it = sides.ours.floor.has_wall(in_ours);
            let changer =
                if we_have_it == base.has_wall(edge) { MergeSide::Theirs } else { MergeSide::Ours };
            // Filling a square with rock takes its walls away. If that is disputed, they stay for
            // the side that wants the square open, since they have no effect beside rock.
            let mut beside = edge.squares().into_iter();
            let winner = beside.find_map(|it| squares.only_side_open_at(it)).unwrap_or(changer);
            if winner == MergeSide::Theirs {
                merged.taken.push(edge);
            }
        }
        merged
    }

    /// A note for each patch of edges that is in conflict.
    pub(crate) fn conflict_notes(&self, floor: &MergedFloor) -> Vec<Thing> {
        let clash = |&edge: &Side| WallClash {
            edge: edge.shifted(floor.offset_when_built()),
            wall_in: if has_our_wall(floor, edge) { MergeSide::Ours } else { MergeSide::Theirs },
        };
        let mut notes = Vec::new();
        for patch in WallPatch::all(&self.disputed) {
            let clashes: Vec<WallClash> = patch.edges.iter().map(clash).collect();
            if let Some((square, conflict)) = Conflict::of_walls(&clashes) {
                notes.push(conflict.on_note(square.on(floor.key())));
            }
        }
        notes
    }

    /// `sheet` must already hold the floor, with its frame and with our walls.
    pub(crate) fn draw(&self, floor: &MergedFloor, sheet: &mut Sheet) -> Result<(), Refusal> {
        Draft::build(sheet, |draft| {
            for &edge in &self.taken {
                let when_built = edge.shifted(floor.offset_when_built());
                draft.set_wall(floor.key(), when_built, !has_our_wall(floor, edge))?;
            }
            Ok(())
        })
    }
}

fn has_our_wall(floor: &MergedFloor, edge: Side) -> bool {
    let ours = floor.primary();
    ours.floor.has_wall(edge.shifted(-ours.offset))
}
