//! What every importer fills: floors, things and an account of its guesses, each refused at once past a limit.

mod canvas;
mod excuse;
pub mod json;
mod links;
mod marker;
mod meaning;
mod report;
mod settle;
mod source;

use std::sync::Arc;

pub use canvas::Canvas;
pub use marker::{Marker, square_at, squares_under};
pub use meaning::{Legend, LegendEntry, Meaning, words_of};
pub use report::{Report, Tally};
pub use source::{Beside, Source, decode};

use super::{ImportFormat, Imported};
use crate::sheet::limits::{self, Limit};
use crate::sheet::{Floor, Sheet, Size, Thing};
use crate::text;

/// Enough for eight full layers of the largest sheet.
const MOST_SQUARES_READ: usize = 8 * limits::SQUARES;

#[derive(Default)]
pub struct Intake {
    pub sheet: Sheet,
    /// Text that the sheet has no key for, kept as a comment at its top.
    comment: String,
    pub report: Report,
    markers: Vec<Marker>,
    squares_read: usize,
    weight: usize,
}

impl Intake {
    /// A blank floor to paint, if the sheet has room for it.
    pub fn canvas(&self, width: i64, height: i64) -> Result<Canvas, String> {
        let size = map_size(width, height)?;
        self.admit_floor(size)?;
        Ok(Canvas::new(size))
    }

    pub fn admit_floor(&self, size: Size) -> Result<(), Limit> {
        if self.sheet.floors.len() == limits::FLOORS {
            return Err(Limit::Floors);
        }
        limits::admit_floor(size, self.sheet.area())
    }

    /// Keeps the start of a dungeon's story as the sheet's opening comment.
    pub fn tell(&mut self, story: &str) {
        const LONGEST: usize = 10_000;
        self.report.leave_out(story.len().saturating_sub(LONGEST), "story byte");
        self.comment = textwrap::fill(&story[..story.floor_char_boundary(LONGEST)], 110);
    }

    pub fn add_floor(&mut self, floor: Floor) {
        self.sheet.floors.push(Arc::new(floor));
    }

    /// Counts squares about to be read, since a small file can describe the same large area again and again.
    pub fn admit_reading(&mut self, squares: usize) -> Result<(), String> {
        self.squares_read = self.squares_read.saturating_add(squares);
        if self.squares_read > MOST_SQUARES_READ {
            return Err("over the limit of 134,217,728 squares in all layers and shapes together".to_owned());
        }
        Ok(())
    }

    pub fn place(&mut self, marker: Marker) -> Result<(), Limit> {
        self.admit(&marker.thing, marker.references.len())?;
        self.markers.push(marker);
        Ok(())
    }

    /// Adds a thing that came from a sheet, and so needs no fitting.
    pub fn restore(&mut self, thing: Thing) -> Result<(), Limit> {
        self.admit(&thing, 0)?;
        self.sheet.push_thing(thing);
        Ok(())
    }

    /// One template can lend a long text to every object, so the things are weighed as well as counted.
    fn admit(&mut self, thing: &Thing, references: usize) -> Result<(), Limit> {
        let texts = [&thing.name, &thing.note, &thing.room_type, &thing.formation].into_iter().flatten();
        let names = thing.members.len() + thing.opened_by.len() + thing.allow.len() + references;
        self.weight += texts.map(String::len).sum::<usize>() + names * VALUE_WEIGHT;
        self.weight += table_weight(&thing.props) + table_weight(&thing.unknown);
        if self.markers.len() + self.sheet.things.len() == limits::THINGS {
            Err(Limit::Things)
        } else if self.weight > limits::FILE_BYTES {
            Err(Limit::FileBytes)
        } else {
            Ok(())
        }
    }

    pub fn finish(mut self, format: ImportFormat) -> Result<Imported, String> {
        if self.sheet.floors.is_empty() {
            return Err("it holds no level".to_owned());
        }
        let would_not_open = |error: text::ReadError| format!("its sheet would not open: {}", error.cause);
        if !self.markers.is_empty() {
            settle::fit_to_floors(&mut self.sheet, &mut self.markers, &mut self.report);
            links::follow(&mut self.markers, &mut self.report);
            for marker in self.markers {
                self.sheet.push_thing(marker.thing);
            }
            excuse::excuse_plays(&mut self.sheet, &mut self.report).map_err(would_not_open)?;
        }
        // The comment leaves the file's name out, so that one map gives one sheet however it was saved.
        let comment = format!("Imported from {}.\n{}", format.title(), self.comment);
        let imported =
            Imported { text: text::print(&self.sheet, &comment), report: self.report.lines(&self.sheet, format) };
        drop(self.sheet);
        // The sheet's reader has the last word on what a sheet may hold.
        text::read(imported.text.clone().into_bytes()).map_err(would_not_open)?;
        Ok(imported)
    }
}

pub fn map_size(width: i64, height: i64) -> Result<Size, String> {
    Size::admitted(width, height).map_err(|cause| format!("a map of {width}x{height}: {cause}"))
}

/// A value takes more memory than text, so it counts for this many bytes.
const VALUE_WEIGHT: usize = 48;

fn table_weight(table: &toml::Table) -> usize {
    fn weight(value: &toml::Value) -> usize {
        VALUE_WEIGHT
            + match value {
                toml::Value::String(text) => text.len(),
                toml::Value::Array(items) => items.iter().map(weight).sum(),
                toml::Value::Table(table) => table_weight(table),
                _ => 0,
            }
    }
    table.iter().map(|(key, value)| key.len() + weight(value)).sum()
}
