//! The sheets that need no file: the built-in samples, and a new one.

use std::path::Path;
use std::sync::Arc;

use super::sheet_name;
use crate::sheet::{Floor, Kind, Sheet, Size, Square, Thing};
use crate::text;

pub struct Sample {
    pub name: &'static str,
    pub about: &'static str,
    pub text: &'static str,
}

pub const SAMPLES: [Sample; 5] = [
    Sample {
        name: "tour",
        about: "learn the keys by mending its faults",
        text: include_str!("../../sheets/tour.sheet.toml"),
    },
    Sample {
        name: "tallow-locker",
        about: "a door that a pack holds shut",
        text: include_str!("../../sheets/tallow-locker.sheet.toml"),
    },
    Sample {
        name: "coil-works",
        about: "two floors of ducts, ramps and water",
        text: include_str!("../../sheets/coil-works.sheet.toml"),
    },
    Sample {
        name: "house",
        about: "who can follow you upstairs?",
        text: include_str!("../../sheets/house.sheet.toml"),
    },
    Sample {
        name: "bell-keep",
        about: "levers, keys, pits and teleporters round a hub",
        text: include_str!("../../sheets/bell-keep.sheet.toml"),
    },
];

/// The text of a new sheet: one room with a start in it, named after its file.
pub fn new_sheet(path: &Path, size: Option<Size>) -> String {
    let floor = Floor::room(size.unwrap_or(Size::new(16, 10)));
    let start = floor
        .grid
        .nearest_open(Square::default())
        .map(|square| Thing::new(Kind::Start, square.on(floor.handle)));
    let mut sheet =
        Sheet { name: Some(sheet_name(path)), floors: vec![Arc::new(floor)], ..Sheet::default() };
    if let Some(start) = start {
        sheet.push_thing(start);
    }
    text::print(&sheet, "")
}
