//! The smallest changes. Applying one gives the change that takes it back.

use std::collections::BTreeMap;
use std::sync::Arc;

use crate::plan::Touched;
use crate::sheet::{
    Cell, Expect, ExpectKey, Floor, FloorKey, Grid, Heading, Letter, Offset, Sheet, Size, Square, Thing, ThingKey,
};

/// `None` removes; anything else adds or replaces.
#[derive(Debug)]
pub enum Change {
    Cells(FloorKey, Vec<(Square, Cell)>),
    /// One slot of a floor's `key`. No square uses the slot while it changes.
    Letter(FloorKey, usize, Option<Letter>),
    Thing(ThingKey, Option<Arc<Thing>>),
    Expect(ExpectKey, Option<Box<Expect>>),
    /// Inserts a floor at an index, or removes the one there.
    Floor(usize, Option<Arc<Floor>>),
    Heading(FloorKey, Box<Heading>),
    /// Gives a floor a new size, and shifts everything on it. Cells that fall outside are plain rock.
    Frame(FloorKey, Offset, Size),
    Name(Option<String>),
}

/// Applies changes from the last to the first, which is the order that takes an edit back, and gives their inverses.
pub fn unwind(changes: Vec<Change>, sheet: &mut Sheet, touched: &mut Touched) -> Vec<Change> {
    changes.into_iter().rev().map(|change| change.apply(sheet, touched)).collect()
}

impl Change {
    pub fn apply(self, sheet: &mut Sheet, touched: &mut Touched) -> Self {
        match self {
            Self::Cells(key, mut cells) => {
                let grid = &mut floor_mut(sheet, key).grid;
                cells.reverse();
                for (square, cell) in &mut cells {
                    let before = grid.get(*square);
                    grid.set(*square, std::mem::replace(cell, before));
                    touched.square(square.on(key));
                }
                Self::Cells(key, cells)
            }
            Self::Letter(key, slot, letter) => {
                let letters = &mut floor_mut(sheet, key).key.letters;
                let before = (slot < letters.len()).then(|| letters.remove(slot));
                letters.splice(slot..slot, letter);
                Self::Letter(key, slot, before)
            }
            Self::Thing(key, thing) => {
                let before = put(&mut sheet.things, key, thing);
                touched.things.entry(key).or_insert_with(|| before.clone());
                Self::Thing(key, before)
            }
            Self::Expect(key, expect) => {
                touched.expects = true;
                Self::Expect(key, put(&mut sheet.expects, key, expect.map(|expect| *expect)).map(Box::new))
            }
            Self::Floor(index, floor) => {
                touched.everything = true;
                let removed = floor.is_none().then(|| sheet.floors.remove(index));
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
            Self::Name(name) => Self::Name(std::mem::replace(&mut sheet.name, name)),
        }
    }
}

fn floor_mut(sheet: &mut Sheet, key: FloorKey) -> &mut Floor {
    let floor = sheet.floors.iter_mut().find(|floor| floor.handle == key);
    Arc::make_mut(floor.expect("a change is applied to the sheet that it was made for"))
}

fn put<K: Ord + Clone, V: Clone>(map: &mut Arc<BTreeMap<K, V>>, key: K, value: Option<V>) -> Option<V> {
    match value {
        Some(value) => Arc::make_mut(map).insert(key, value),
        None => Arc::make_mut(map).remove(&key),
    }
}

/// Answers with the old size.
fn reframe(sheet: &mut Sheet, key: FloorKey, shift: Offset, size: Size) -> Size {
    let floor = floor_mut(sheet, key);
    let old = std::mem::replace(&mut floor.grid, Grid::new(size));
    for y in 0..old.size().height {
        for (columns, cell) in old.runs(y) {
            floor.grid.fill(y + shift.y, columns.start + shift.x..columns.end + shift.x, cell);
        }
    }
    floor.drift = floor.drift + shift;
    if shift != Offset::default() {
        for thing in Arc::make_mut(&mut sheet.things).values_mut().filter(|thing| thing.floor == key) {
            Arc::make_mut(thing).at = thing.at + shift;
        }
    }
    old.size()
}
