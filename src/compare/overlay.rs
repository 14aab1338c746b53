//! Lays pictures over each other, and finds the squares where they differ.
//!
//! It steps from the end of one run to the next, so its time depends on the number of runs and not
//! on the number of squares.

use super::picture::OpenRun;
use super::{Layers, OldAndNew, Picture, RowRun};
use crate::sheet::Offset;

/// A picture, and what to add to its squares to line it up with the others.
#[derive(Clone, Copy)]
pub(crate) struct PlacedPicture<'a> {
    picture: &'a Picture,
    offset: Offset,
}

impl Picture {
    pub(crate) fn shifted(&self, offset: Offset) -> PlacedPicture<'_> {
        PlacedPicture { picture: self, offset }
    }

    pub(crate) fn unshifted(&self) -> PlacedPicture<'_> {
        self.shifted(Offset::default())
    }
}

/// Every run of squares where the pictures are not all alike, in reading order. A run's value is
/// what each picture has there, in the order of `pictures`.
pub(crate) fn overlay<const N: usize>(
    pictures: [PlacedPicture<'_>; N],
) -> impl Iterator<Item = RowRun<[Option<Layers>; N]>> {
    let top = pictures.iter().map(PlacedPicture::top).min().unwrap_or(0);
    let bottom = pictures.iter().map(PlacedPicture::bottom).max().unwrap_or(0);
    (top..bottom).flat_map(move |y| RowOverlay::new(pictures, y))
}

/// The [`overlay`] of an old picture and a new one.
pub(super) fn changed_runs<'a>(
    old: PlacedPicture<'a>,
    new: PlacedPicture<'a>,
) -> impl Iterator<Item = RowRun<OldAndNew<Option<Layers>>>> {
    overlay([old, new]).map(|run| {
        let [old, new] = run.value;
        run.with_value(OldAndNew { old, new })
    })
}

impl<'a> PlacedPicture<'a> {
    fn top(&self) -> i32 {
        self.offset.y
    }

    /// The first row below the picture.
    fn bottom(&self) -> i32 {
        self.offset.y + self.picture.height()
    }

    fn cursor(self, y: i32) -> RowCursor<'a> {
        RowCursor { runs: self.picture.row(y - self.offset.y), offset: self.offset.x }
    }
}

/// Goes along one row of all the pictures, from west to east.
struct RowOverlay<'a, const N: usize> {
    cursors: [RowCursor<'a>; N],
    y: i32,
    /// The first column that has not been compared yet.
    x: i32,
}

impl<'a, const N: usize> RowOverlay<'a, N> {
    fn new(pictures: [PlacedPicture<'a>; N], y: i32) -> Self {
        Self { cursors: pictures.map(|picture| picture.cursor(y)), y, x: i32::MIN }
    }
}

impl<const N: usize> Iterator for RowOverlay<'_, N> {
    type Item = RowRun<[Option<Layers>; N]>;

    fn next(&mut self) -> Option<Self::Item> {
        loop {
            let start = self.x;
            for cursor in &mut self.cursors {
                cursor.advance_to(start);
            }
            // With no change ahead, every picture has only rock from here on.
            let end = self.cursors.iter().filter_map(|cursor| cursor.next_change(start)).min()?;
            self.x = end;
            let value = self.cursors.map(|cursor| cursor.layers_at(start));
            if value.iter().any(|layers| *layers != value[0]) {
                return Some(RowRun { y: self.y, columns: start..end, value });
            }
        }
    }
}

/// What is left of one row of one picture.
#[derive(Clone, Copy)]
struct RowCursor<'a> {
    runs: &'a [OpenRun],
    /// What to add to the columns of the runs.
    offset: i32,
}

impl RowCursor<'_> {
    /// Drops the first run if it ends before column `x`. The overlay stops at the end of every run,
    /// so there is never a second run to drop.
    #[inline]
    fn advance_to(&mut self, x: i32) {
        if let Some((run, rest)) = self.runs.split_first()
            && run.columns.end + self.offset <= x
        {
            self.runs = rest;
        }
    }

    #[inline]
    fn layers_at(&self, x: i32) -> Option<Layers> {
        let run = self.runs.first()?;
        if run.columns.start + self.offset <= x { Some(run.layers) } else { None }
    }

    /// The first column after `x` at which a run starts or ends.
    #[inline]
    fn next_change(&self, x: i32) -> Option<i32> {
        let run = self.runs.first()?;
        let start = run.columns.start + self.offset;
        let end = run.columns.end + self.offset;
        Some(if x < start { start } else { end })
    }
}
