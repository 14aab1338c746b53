//! Compares thin walls, and the things that stand in edges.
//!
//! An edge has two spellings, one from each of its squares. Every edge here is spelled
//! [as stored](Side::as_stored). A **stroke** is some edges that lie end to end in a straight line.

use std::cmp::Ordering;
use std::iter;

use super::{Picture, RowRun, patches_of_runs};
use crate::sheet::{Floor, Offset, Side, Square, Thing};

/// The edges on which only one of two pictures has a wall, in reading order and in the squares of
/// `old`. `shift` is what to add to those to get the squares of `new`.
pub(crate) fn changed_walls<'a>(
    old: &'a Picture,
    new: &'a Picture,
    shift: Offset,
) -> impl Iterator<Item = Side> + use<'a> {
    let mut old = old.walls().iter().copied().peekable();
    let mut new = new.walls().iter().map(move |side| side.shifted(-shift)).peekable();
    iter::from_fn(move || {
        while let Some(in_old) = old.peek()
            && let Some(in_new) = new.peek()
        {
            match in_old.cmp(in_new) {
                Ordering::Less => return old.next(),
                Ordering::Greater => return new.next(),
                Ordering::Equal => {
                    old.next();
                    new.next();
                }
            }
        }
        old.next().or_else(|| new.next())
    })
}

/// Whether an edge has a wall that is not beside rock, where it would have no effect.
#[inline]
pub(crate) fn has_standing_wall(floor: &Floor, side: Side) -> bool {
    floor.has_wall(side) && floor.is_open_on_both_sides(side)
}

/// From an edge to the next one of its stroke, which is to the east or the south.
pub(crate) fn step_along(side: Side) -> Offset {
    side.direction.axis().other().forward().offset()
}

/// Whether an edge is the first of a stroke of the edges that are `in_strokes`.
pub(super) fn starts_stroke(side: Side, in_strokes: impl Fn(Side) -> bool) -> bool {
    in_strokes(side) && !in_strokes(side.shifted(-step_along(side)))
}

/// Edges that are joined through the squares on either side of them.
pub(crate) struct WallPatch {
    /// In reading order.
    pub edges: Vec<Side>,
    pub squares: Vec<RowRun<()>>,
}

impl WallPatch {
    /// `edges` must be in reading order.
    pub(crate) fn all(edges: &[Side]) -> Vec<Self> {
        let mut squares: Vec<Square> = edges.iter().flat_map(|edge| edge.squares()).collect();
        squares.sort_unstable();
        squares.dedup();
        let mut runs = Vec::new();
        for row in squares.chunk_by(|one, next| one.y == next.y && one.x + 1 == next.x) {
            let columns = row[0].x..row[0].x + row.len() as i32;
            runs.push(RowRun { y: row[0].y, columns, value: () });
        }

        let mut patches = Vec::new();
        for squares in patches_of_runs(runs, |(), ()| true) {
            let mut own = Vec::new();
            for run in squares.iter().map(RowRun::rect) {
                let start = edges.partition_point(|edge| edge.square < run.first);
                own.extend(edges[start..].iter().take_while(|edge| edge.square <= run.last));
            }
            patches.push(Self { edges: own, squares });
        }
        patches
    }
}

/// Whether two things are equal, but for which of its two squares an edge is spelled from.
pub(crate) fn mean_the_same(one: &Thing, other: &Thing) -> bool {
    one == other || (is_respelled(one, other) && *one == spelled_like(other, one))
}

/// A copy of `thing`. If it stands in the same edge as `model`, it spells that edge the same way.
pub(crate) fn spelled_like(thing: &Thing, model: &Thing) -> Thing {
    if is_respelled(thing, model) {
        Thing { at: model.at, side: model.side, ..thing.clone() }
    } else {
        thing.clone()
    }
}

fn is_respelled(one: &Thing, other: &Thing) -> bool {
    one.floor == other.floor && one.edge().is_some_and(|edge| Some(edge.reversed()) == other.edge())
}
