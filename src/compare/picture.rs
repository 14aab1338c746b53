//! A floor's drawing in a form that can be compared with another floor's.
//!
//! Two files may use different letters for the same height. A **picture** has the values in metres
//! instead. It stores each row as **runs**, which are open squares that lie side by side and have
//! the same values. Rock is left out, and so are the heights and ceilings under rock. Thin walls
//! are listed apart from the squares.

use std::ops::Range;
use std::sync::OnceLock;

use rustc_hash::FxHashMap;

use super::RowRun;
use crate::edit::Turn;
use crate::sheet::{
    Direction, Floor, FloorKey, Ground, Length, Rect, Sheet, Side, Square, Terrain, Walls,
};

/// What an open square has in each layer. Wherever an `Option<Layers>` stands for a square, `None`
/// is rock.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Layers {
    pub terrain: Terrain,
    pub height: Length,
    /// `None` is the floor's usual ceiling, whatever that is.
    pub ceiling: Option<Length>,
}

#[derive(Default, PartialEq, Eq)]
pub(crate) struct Picture {
    rows: Vec<Vec<OpenRun>>,
    walls: Vec<Side>,
}

/// One run in a row of a picture.
#[derive(PartialEq, Eq)]
pub(super) struct OpenRun {
    pub columns: Range<i32>,
    pub layers: Layers,
}

/// The pictures of a sheet's floors. Each is made when it is first asked for.
pub(crate) struct Pictures(FxHashMap<FloorKey, OnceLock<Picture>>);

impl Layers {
    /// The layers of a square, or `None` for rock. A ceiling that is written out, but equals the
    /// usual ceiling, counts as the usual ceiling.
    #[inline]
    pub(crate) fn at(floor: &Floor, square: Square) -> Option<Self> {
        let cell = floor.grid.get(square);
        if !cell.terrain.is_open() {
            return None;
        }
        let height = floor.key.value(cell.height).unwrap_or_default();
        let usual_ceiling = floor.heading.ceiling.unwrap_or(Floor::USUAL_CEILING);
        let mut ceiling = floor.key.value(cell.ceiling);
        if ceiling == Some(usual_ceiling) {
            ceiling = None;
        }
        Some(Self { terrain: cell.terrain, height, ceiling })
    }

    #[inline]
    pub(crate) fn turned(self, turn: Turn) -> Self {
        Self { terrain: turn.terrain(self.terrain), ..self }
    }

    /// The ground that these layers make on `floor`, which supplies the usual ceiling.
    pub(crate) fn on(self, floor: &Floor) -> Ground {
        let Self { terrain, height, ceiling } = self;
        Ground { terrain, height, ceiling: ceiling.unwrap_or(floor.plain(terrain).ceiling) }
    }

    /// The same for a square that may be rock.
    pub(crate) fn ground_or_rock(square: Option<Self>, floor: &Floor) -> Ground {
        match square {
            Some(layers) => layers.on(floor),
            None => floor.plain(Terrain::Rock),
        }
    }
}

impl Picture {
    pub(crate) fn of(floor: &Floor) -> Self {
        let rows = (0..floor.size().height).map(|y| open_runs(floor, y)).collect();
        Self { rows, walls: walls_of(floor) }
    }

    /// Its thin walls as they are stored, in reading order.
    pub(super) fn walls(&self) -> &[Side] {
        &self.walls
    }

    pub(super) fn height(&self) -> i32 {
        self.rows.len() as i32
    }

    /// The runs of a row, from west to east. A row outside the floor has none.
    pub(super) fn row(&self, y: i32) -> &[OpenRun] {
        let Ok(y) = usize::try_from(y) else { return &[] };
        self.rows.get(y).map_or(&[], Vec::as_slice)
    }

    /// Equal runs that lie one under the other make a rectangle. This gives the top run of each
    /// such rectangle.
    pub(super) fn rectangle_tops(&self) -> impl Iterator<Item = RowRun<Layers>> {
        (0..self.height()).flat_map(|y| self.rectangle_tops_in_row(y))
    }

    fn rectangle_tops_in_row(&self, y: i32) -> impl Iterator<Item = RowRun<Layers>> {
        let row_above = self.row(y - 1);
        let tops = self.row(y).iter().filter(|run| !has_run(row_above, run));
        tops.map(move |run| RowRun { y, columns: run.columns.clone(), value: run.layers })
    }

    /// The smallest rectangle round the open squares, or `None` if the floor is all rock.
    pub(super) fn extent(&self) -> Option<Rect> {
        (0..self.height()).filter_map(|y| self.row_extent(y)).reduce(Rect::union)
    }

    fn row_extent(&self, y: i32) -> Option<Rect> {
        let row = self.row(y);
        let west = row.first()?.columns.start;
        let east = row.last()?.columns.end - 1;
        Some(Rect { first: Square::new(west, y), last: Square::new(east, y) })
    }
}

fn open_runs(floor: &Floor, y: i32) -> Vec<OpenRun> {
    let mut runs: Vec<OpenRun> = Vec::new();
    for (columns, cell) in floor.grid.runs(y) {
        if !cell.terrain.is_open() {
            continue;
        }
        let layers = Layers {
            terrain: cell.terrain,
            height: floor.key.value(cell.height).unwrap_or_default(),
            ceiling: floor.key.value(cell.ceiling),
        };
        // Two letters may stand for one value, so two runs of the grid may be one run here.
        if let Some(previous) = runs.last_mut()
            && previous.columns.end == columns.start
            && previous.layers == layers
        {
            previous.columns.end = columns.end;
        } else {
            runs.push(OpenRun { columns, layers });
        }
    }
    runs
}

fn walls_of(floor: &Floor) -> Vec<Side> {
    let mut walls = Vec::new();
    if !floor.grid.may_have_walls() {
        return walls;
    }
    for y in 0..floor.size().height {
        for (x, cell) in (0..).zip(floor.grid.row(y)) {
            let Walls { west, south } = cell.walls;
            if south {
                walls.push(Square::new(x, y).side(Direction::South));
            }
            if west {
                walls.push(Square::new(x, y).side(Direction::West));
            }
        }
    }
    walls
}

fn has_run(row: &[OpenRun], run: &OpenRun) -> bool {
    let found = row.binary_search_by_key(&run.columns.start, |other| other.columns.start);
    found.is_ok_and(|index| row[index] == *run)
}

impl Pictures {
    pub(crate) fn new(sheet: &Sheet) -> Self {
        Self(sheet.floors.iter().map(|floor| (floor.handle, OnceLock::new())).collect())
    }

    /// `floor` must be a floor of the sheet that was given to [`Self::new`].
    pub(crate) fn of(&self, floor: &Floor) -> &Picture {
        self.0[&floor.handle].get_or_init(|| Picture::of(floor))
    }
}
