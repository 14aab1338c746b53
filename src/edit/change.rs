//! The smallest changes. Applying one gives the change that takes it back.

use std::ops::Range;
use std::sync::Arc;

use crate::plan::Touched;
use crate::sheet::{
    Cell, Expect, ExpectKey, Floor, FloorKey, Grid, Heading, Letter, Offset, Sheet, SheetFormat,
    Size, Square, Terrain, Thing, ThingKey,
};

/// `None` removes; anything else adds or replaces.
#[derive(Debug)]
pub(crate) enum Change {
    /// Applied from the last to the first.
    Cells(FloorKey, Vec<Run>),
    /// One slot of a floor's `key`. No square uses the slot while it changes.
    Letter(FloorKey, usize, Option<Letter>),
    Thing(ThingKey, Option<Arc<Thing>>),
    Expect(ExpectKey, Option<Box<Expect>>),
    /// Inserts a floor at an index, or removes the one there.
    Floor(usize, Option<Arc<Floor>>),
    Heading(FloorKey, Box<Heading>),
    /// Gives a floor a new size, and shifts everything on it. Cells that fall outside are plain
    /// rock.
    Frame(FloorKey, Offset, Size),
    Name(Option<String>),
    Format(SheetFormat),
    /// The whole sheet at once.
    Sheet(Box<Sheet>),
}

/// One cell for some squares of a row, whose cells are all equal now.
#[derive(Debug)]
pub(crate) struct Run {
    pub y: i32,
    pub columns: Range<i32>,
    pub cell: Cell,
}

impl Run {
    /// Writes the cell, and gives the run that takes that back.
    pub(crate) fn apply(self, floor: FloorKey, sheet: &mut Sheet, touched: &mut Touched) -> Self {
        let grid = &mut floor_mut(sheet, floor).grid;
        let before = grid.get(Square::new(self.columns.start, self.y));
        grid.fill(self.y, self.columns.clone(), self.cell);
        touched.row(floor, self.y, self.columns.clone());
        touched.ways |= as_bodies_meet_it(before) != as_bodies_meet_it(self.cell);
        Self { cell: before, ..self }
    }
}

/// Water lets through exactly whom floor does.
fn as_bodies_meet_it(cell: Cell) -> Cell {
    if cell.terrain == Terrain::Water { Cell { terrain: Terrain::Floor, ..cell } } else { cell }
}

impl Change {
    /// About how many bytes of memory it holds on to.
    pub(crate) fn footprint(&self) -> usize {
        let held = match self {
            Self::Cells(_, runs) => size_of_val(runs.as_slice()),
            Self::Thing(_, Some(thing)) => thing.footprint(),
            Self::Floor(_, Some(floor)) => floor.grid.footprint(),
            Self::Sheet(sheet) => sheet.footprint(),
            _ => 0,
        };
        size_of::<Self>() + held
    }

    pub(crate) fn apply(self, sheet: &mut Sheet, touched: &mut Touched) -> Self {
        match self {
            Self::Cells(key, runs) => Self::Cells(
                key,
                runs.into_iter().rev().map(|run| run.apply(key, sheet, touched)).collect(),
            ),
            Self::Sheet(other) => {
                touched.everything = true;
                Self::Sheet(Box::new(std::mem::replace(sheet, *other)))
            }
            Self::Letter(key, slot, letter) => {
                let letters = &mut floor_mut(sheet, key).key.letters;
                let before = if slot < letters.len() { Some(letters.remove(slot)) } else { None };
                letters.splice(slot..slot, letter);
                Self::Letter(key, slot, before)
            }
            Self::Thing(key, thing) => {
                let things = Arc::make_mut(&mut sheet.things);
                let before = match thing {
                    Some(thing) => things.insert(key, thing),
                    None => things.remove(&key),
                };
                touched.things.entry(key).or_insert_with(|| before.clone());
                Self::Thing(key, before)
            }
            Self::Expect(key, expect) => {
                touched.expects = true;
                let expects = Arc::make_mut(&mut sheet.expects);
                let before = match expect {
                    Some(expect) => expects.insert(key, *expect),
                    None => expects.remove(&key),
                };
                Self::Expect(key, before.map(Box::new))
            }
            Self::Floor(index, floor) => {
                touched.everything = true;
                let removed = if floor.is_none() { Some(sheet.floors.remove(index)) } else { None };
                sheet.floors.splice(index..index, floor);
                Self::Floor(index, removed)
            }
            Self::Heading(key, mut heading) => {
                touched.everything = true;
                std::mem::swap(&mut floor_mut(sheet, key).heading, &mut heading);
                Self::Heading(key, heading)
            }
            Self::Frame(key, shift, size) => {
                touched.everything = true;
                Self::Frame(key, -shift, reframe(sheet, key, shift, size))
            }
            Self::Format(format) => {
                touched.everything = true;
                Self::Format(std::mem::replace(&mut sheet.format, format))
            }
            Self::Name(name) => Self::Name(std::mem::replace(&mut sheet.name, name)),
        }
    }
}

fn floor_mut(sheet: &mut Sheet, key: FloorKey) -> &mut Floor {
    let floor = sheet.floors.iter_mut().find(|floor| floor.handle == key);
    Arc::make_mut(floor.expect("a change is applied to the sheet that it was made for"))
}

/// Returns the old size.
fn reframe(sheet: &mut Sheet, key: FloorKey, shift: Offset, size: Size) -> Size {
    let floor = floor_mut(sheet, key);
    let old = std::mem::replace(&mut floor.grid, Grid::new(size));
    for y in 0..old.size().height {
        for (columns, cell) in old.runs(y) {
            floor.grid.fill(y + shift.y, columns.start + shift.x..columns.end + shift.x, cell);
        }
    }
    floor.shift_since_read = floor.shift_since_read + shift;
    if shift != Offset::default() {
        let on_floor: Vec<_> = sheet.things_on(key).map(|(thing, _)| thing).collect();
        let things = Arc::make_mut(&mut sheet.things);
        for key in on_floor {
            let thing = Arc::make_mut(&mut things[&key]);
            thing.at = thing.at + shift;
        }
    }
    old.size()
}
