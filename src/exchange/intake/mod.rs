//! What every importer fills: floors, things and an account of its guesses, each refused at once past a limit.

mod canvas;
mod links;
mod meaning;
mod report;
mod settle;
mod source;

use std::sync::Arc;

pub use canvas::Canvas;
pub use meaning::{Legend, LegendEntry, Meaning, words_of};
pub use report::{Report, Tally};
pub use source::{Beside, Source, decode, json_complaint, json_to_toml};

use super::{ImportFormat, Imported};
use crate::sheet::limits::{self, Limit};
use crate::sheet::{Floor, Kind, Name, Place, Rect, Rules, Sheet, Size, Square, Thing, note};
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

/// A thing as its source has it, before it is fitted to the floor and its references are followed.
pub struct Marker {
    pub thing: Thing,
    /// The squares that a door or a room covers.
    pub covers: Rect,
    /// What the source's references call it.
    pub handle: Option<String>,
    /// Each field that names another marker, with that one's handle.
    pub references: Vec<(String, String)>,
}

impl Intake {
    /// A blank floor to paint, if the sheet has room for it.
    pub fn canvas(&self, width: i64, height: i64) -> Result<Canvas, String> {
        let size = Size::admitted(width, height).map_err(|cause| format!("a map of {width}x{height}: {cause}"))?;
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
            self.markers.into_iter().for_each(|marker| _ = self.sheet.push_thing(marker.thing));
            settle::excuse_plays(&mut self.sheet, &mut self.report).map_err(would_not_open)?;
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

impl Marker {
    pub fn new(kind: Kind, place: Place) -> Self {
        Self { thing: Thing::new(kind, place), covers: Rect::of(place.square), handle: None, references: Vec::new() }
    }

    /// An object that its source calls `label`. With no kind of ours, it is a note of that name.
    pub fn labelled(kind: Option<Kind>, label: &str, place: Place) -> Self {
        let mut marker = Self::new(kind.unwrap_or(Kind::Note), place);
        if !label.is_empty() && !label.eq_ignore_ascii_case(marker.thing.kind.name()) {
            marker.thing.name = Some(label.to_owned());
        }
        if kind == Some(Kind::Pack) {
            let monster = Name::new(&words_of(label).join("-"));
            marker.thing.members.extend(Rules::built_in().monsters.contains_key(&monster).then_some(monster));
        }
        marker
    }

    /// With a note that reads as exactly `text`.
    pub fn noting(mut self, text: &str) -> Self {
        self.thing.note = Some(note::escape(text.trim())).filter(|note| !note.is_empty());
        self
    }

    pub fn with_prop(mut self, key: &str, value: impl Into<toml::Value>) -> Self {
        self.thing.props.insert(key.to_owned(), value.into());
        self
    }
}

/// The square that holds a point given in squares. One that is absurdly far off stays off every floor.
pub fn square_at(x: f64, y: f64) -> Square {
    let whole = |value: f64| (value.floor() as i32).clamp(-limits::COORDINATE, limits::COORDINATE);
    Square::new(whole(x), whole(y))
}

/// The squares whose centres lie in a box given in squares; along a side too thin to hold one, the middle square.
pub fn squares_under(corner: [f64; 2], opposite: [f64; 2]) -> Rect {
    let [x, y] = [0, 1].map(|axis| {
        let (low, high) = (corner[axis].min(opposite[axis]), corner[axis].max(opposite[axis]));
        if low.round() < high.round() { [low.round(), high.round() - 1.0] } else { [low.midpoint(high); 2] }
    });
    Rect::between(square_at(x[0], y[0]), square_at(x[1], y[1]))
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
