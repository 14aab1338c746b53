//! Finds the straight lines of squares that pass through a square.
//!
//! A door can span 2,048 squares, so an entry for each square would let a small file fill the
//! memory.

use rustc_hash::FxHashMap;

use crate::sheet::{Rect, Square, ThingKey};

const STRETCH: i32 = 64;

/// Lines one square thick, each filed under every stretch of its row or column that it enters.
#[derive(Debug, Default)]
pub(crate) struct LinesBySquare(FxHashMap<Segment, Vec<Entry>>);

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
struct Segment {
    upright: bool,
    line: i32,
    number: i32,
}

#[derive(Debug, Clone, Copy)]
struct Entry {
    key: ThingKey,
    first: i32,
    last: i32,
}

fn file(line: Rect, key: ThingKey) -> (impl Iterator<Item = Segment>, Entry) {
    let upright = line.first.y != line.last.y;
    let Rect { first, last } = line;
    let along = |square: Square| if upright { square.y } else { square.x };
    let line = if upright { first.x } else { first.y };
    let numbers = along(first).div_euclid(STRETCH)..=along(last).div_euclid(STRETCH);
    (
        numbers.map(move |number| Segment { upright, line, number }),
        Entry { key, first: along(first), last: along(last) },
    )
}

impl LinesBySquare {
    pub(crate) fn insert(&mut self, line: Rect, key: ThingKey) {
        let (stretches, entry) = file(line, key);
        for stretch in stretches {
            let entries = self.0.entry(stretch).or_default();
            entries.insert(entries.partition_point(|other| other.key < key), entry);
        }
    }

    pub(crate) fn remove(&mut self, line: Rect, key: ThingKey) {
        for stretch in file(line, key).0 {
            self.0.entry(stretch).or_default().retain(|entry| entry.key != key);
        }
    }

    /// The owners of the lines through a square, in file order.
    pub(crate) fn through(&self, square: Square) -> impl Iterator<Item = ThingKey> + use<'_> {
        let along = |upright, line, at: i32| {
            let entries = self
                .0
                .get(&Segment { upright, line, number: at.div_euclid(STRETCH) })
                .into_iter()
                .flatten();
            entries
                .filter(move |entry| (entry.first..=entry.last).contains(&at))
                .map(|entry| entry.key)
                .peekable()
        };
        let mut row = along(false, square.y, square.x);
        let mut column = along(true, square.x, square.y);
        std::iter::from_fn(move || match (row.peek(), column.peek()) {
            (Some(left), Some(right)) if right < left => column.next(),
            (Some(_), _) => row.next(),
            (None, _) => column.next(),
        })
    }
}
