//! A floor's open squares in metres, as runs, so that floors can be laid over each other whatever
//! their letters.

use std::ops::Range;
use std::sync::OnceLock;

use rustc_hash::FxHashMap;

use crate::edit::Turn;
use crate::sheet::{Floor, FloorKey, Ground, Length, Offset, Rect, Sheet, Square, Terrain};

/// What an open square has in each layer.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Layers {
    pub terrain: Terrain,
    pub height: Length,
    /// `None` is the floor's usual ceiling, whatever that is.
    pub ceiling: Option<Length>,
}

/// Rock is left out, and the values under it with it.
#[derive(Default, PartialEq, Eq)]
pub struct Picture {
    rows: Vec<Vec<(Range<i32>, Layers)>>,
}

/// The pictures of a sheet's floors. Each is made when it is first asked for.
pub struct Pictures(FxHashMap<FloorKey, OnceLock<Picture>>);

/// Some squares of one row, and what they have in common.
#[derive(Clone, PartialEq)]
pub struct RowRun<T> {
    pub y: i32,
    pub columns: Range<i32>,
    pub value: T,
}

impl Layers {
    /// `None` for rock. A ceiling that is written out, but is the usual one, counts as the usual
    /// one.
    #[inline]
    pub fn at(floor: &Floor, square: Square) -> Option<Self> {
        let cell = floor.grid.get(square);
        if !cell.terrain.is_open() {
            return None;
        }
        let usual = floor.heading.ceiling.unwrap_or(Floor::USUAL_CEILING);
        let height = floor.key.value(cell.height).unwrap_or_default();
        Some(Self {
            terrain: cell.terrain,
            height,
            ceiling: floor.key.value(cell.ceiling).filter(|it| *it != usual),
        })
    }

    #[inline]
    pub fn turned(self, turn: Turn) -> Self {
        Self { terrain: turn.terrain(self.terrain), ..self }
    }

    pub fn on(self, floor: &Floor) -> Ground {
        let Self { terrain, height, ceiling } = self;
        Ground { terrain, height, ceiling: ceiling.unwrap_or(floor.plain(terrain).ceiling) }
    }
}

impl Picture {
    pub fn of(floor: &Floor) -> Self {
        let row = |y| {
            let mut runs: Vec<(Range<i32>, Layers)> = Vec::new();
            for (columns, cell) in floor.grid.runs(y).filter(|(_, cell)| cell.terrain.is_open()) {
                let height = floor.key.value(cell.height).unwrap_or_default();
                let layers = Layers {
                    terrain: cell.terrain,
                    height,
                    ceiling: floor.key.value(cell.ceiling),
                };
                match runs.last_mut() {
                    Some((last, like)) if last.end == columns.start && *like == layers => {
                        last.end = columns.end
                    }
                    _ => runs.push((columns, layers)),
                }
            }
            runs
        };
        Self { rows: (0..floor.size().height).map(row).collect() }
    }

    pub(super) fn row(&self, y: i32) -> &[(Range<i32>, Layers)] {
        usize::try_from(y).ok().and_then(|y| self.rows.get(y)).map_or(&[], Vec::as_slice)
    }

    /// The first row of each rectangle of equal squares that the picture is drawn with.
    pub(super) fn tops(&self) -> impl Iterator<Item = RowRun<Layers>> {
        (0..).zip(&self.rows).flat_map(|(y, row)| {
            let above = self.row(y - 1);
            let is_new = move |run: &&(Range<i32>, Layers)| {
                above
                    .binary_search_by_key(&run.0.start, |(columns, _)| columns.start)
                    .map_or(true, |at| above[at] != **run)
            };
            row.iter().filter(is_new).map(move |(columns, layers)| RowRun {
                y,
                columns: columns.clone(),
                value: *layers,
            })
        })
    }

    /// The smallest rectangle round the open squares.
    pub(super) fn extent(&self) -> Option<Rect> {
        let ends = (0..).zip(&self.rows).filter_map(|(y, row)| {
            Some([row.first()?.0.start, row.last()?.0.end - 1].map(|x| Square::new(x, y)))
        });
        Rect::around(ends.flatten())
    }
}

impl Pictures {
    pub fn new(sheet: &Sheet) -> Self {
        Self(sheet.floors.iter().map(|floor| (floor.handle, OnceLock::new())).collect())
    }

    /// `floor` is one of the sheet's.
    pub fn of(&self, floor: &Floor) -> &Picture {
        self.0[&floor.handle].get_or_init(|| Picture::of(floor))
    }
}

impl<T> RowRun<T> {
    pub fn rect(&self) -> Rect {
        Rect {
            first: Square::new(self.columns.start, self.y),
            last: Square::new(self.columns.end - 1, self.y),
        }
    }
}

/// Lays pictures over each other, each moved by its offset. Gives, in reading order, every run
/// where they are not all alike, with what each has there. `None` is rock.
pub fn overlay<const N: usize>(
    pictures: [(&Picture, Offset); N],
) -> impl Iterator<Item = RowRun<[Option<Layers>; N]>> {
    let top = pictures.iter().map(|(_, by)| by.y).min().unwrap_or(0);
    let bottom =
        pictures.iter().map(|(picture, by)| by.y + picture.rows.len() as i32).max().unwrap_or(0);
    (top..bottom).flat_map(move |y| {
        let (mut rows, mut x) =
            (pictures.map(|(picture, by)| (picture.row(y - by.y), by.x)), i32::MIN);
        std::iter::from_fn(move || {
            loop {
                let (mut value, mut end) = ([None; N], i32::MAX);
                for ((row, by), value) in rows.iter_mut().zip(&mut value) {
                    if row.first().is_some_and(|(columns, _)| columns.end + *by <= x) {
                        *row = &row[1..];
                    }
                    if let Some((columns, layers)) = row.first() {
                        let has_begun = columns.start + *by <= x;
                        *value = has_begun.then_some(*layers);
                        end = end.min(*by + if has_begun { columns.end } else { columns.start });
                    }
                }
                let columns = std::mem::replace(&mut x, end)..end;
                if end == i32::MAX {
                    return None;
                } else if value.iter().any(|layers| *layers != value[0]) {
                    return Some(RowRun { y, columns, value });
                }
            }
        })
    })
}

/// Groups runs, which are in reading order, into patches: those that touch at a side and that
/// `belong` together.
pub fn patches_of_runs<T>(
    runs: Vec<RowRun<T>>,
    belong: impl Fn(&T, &T) -> bool,
) -> Vec<Vec<RowRun<T>>> {
    fn root(parents: &mut [usize], mut run: usize) -> usize {
        while parents[run] != run {
            parents[run] = parents[parents[run]];
            run = parents[run];
        }
        run
    }
    let mut parents: Vec<_> = (0..runs.len()).collect();
    for (index, run) in runs.iter().enumerate() {
        let first_above =
            runs.partition_point(|it| (it.y, it.columns.end) <= (run.y - 1, run.columns.start));
        let above = (first_above..index)
            .take_while(|it| runs[*it].y < run.y && runs[*it].columns.start < run.columns.end);
        let west = index
            .checked_sub(1)
            .filter(|it| (runs[*it].y, runs[*it].columns.end) == (run.y, run.columns.start));
        for other in above.chain(west).filter(|other| belong(&runs[*other].value, &run.value)) {
            let (one, other) = (root(&mut parents, index), root(&mut parents, other));
            parents[one.max(other)] = one.min(other);
        }
    }
    let mut patches: Vec<Vec<_>> = runs.iter().map(|_| Vec::new()).collect();
    for (index, run) in runs.into_iter().enumerate() {
        patches[root(&mut parents, index)].push(run);
    }
    patches.retain(|patch| !patch.is_empty());
    patches
}
