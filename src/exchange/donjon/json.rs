//! donjon's JSON: a bit mask for each square, with the rooms' and doors' descriptions beside it.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;
use serde::Deserialize;
use serde_json::value::RawValue;

use crate::exchange::importing::{
    Fate, FieldOwner, FloorCanvas, ImportError, Loader, PendingThing, SheetBuilder, json, square_at,
};
use crate::sheet::{Kind, Rect, Square, Terrain};

/// The names in `cell_bit` that make a door. An arch has no leaf, so it is not among them.
const DOORS: [&str; 5] = ["portcullis", "secret", "locked", "trapped", "door"];

pub(crate) fn read(
    text: &str,
    loader: &mut Loader,
    builder: &mut SheetBuilder,
) -> Result<(), ImportError> {
    let owner = FieldOwner::new("the dungeon");
    let dungeon: DonjonDungeon =
        loader.json_listing_the_rest(text, &owner, &mut builder.report.ledger)?;
    let width = dungeon.cells.first().map_or(0, |row| row.len());
    if let Some(row) = dungeon.cells.iter().position(|row| row.len() != width) {
        return Err(format!(
            "row {row} of `cells` has {} squares, and the first has {width}",
            dungeon.cells[row].len()
        )
        .into());
    }
    let mut canvas = builder.canvas(width as i64, dungeon.cells.len() as i64)?;
    dungeon.read_cells(&mut canvas, builder)?;
    dungeon.read_lists(&canvas, builder)?;
    for (key, is_there, became) in [
        ("settings.name", dungeon.settings.name.is_some(), "the sheet's name"),
        (
            "details.history",
            dungeon.details.as_ref().is_some_and(|details| details.history.is_some()),
            "a comment",
        ),
        ("cells", true, "squares and doors"),
        ("rooms", !dungeon.rooms.is_empty(), "rooms, and the notes of doors"),
        ("stairs", dungeon.stairs.is_some(), "stairs"),
        ("egress", dungeon.egress.is_some(), "the start and exits"),
        ("corridor_features", dungeon.corridor_features.is_some(), "notes"),
    ] {
        if is_there {
            builder.report.ledger.fields.list_and_settle(&owner, key, Fate::ReadAs(became));
        }
    }
    builder.sheet.name = dungeon.settings.name;
    builder.set_story(&dungeon.details.and_then(|details| details.history).unwrap_or_default());
    builder.add_floor(canvas.into_floor(Terrain::Rock));
    Ok(())
}

#[derive(Deserialize)]
struct DonjonDungeon {
    cells: Vec<Box<[u32]>>,
    cell_bit: BTreeMap<String, u32>,
    #[serde(default)]
    settings: DonjonSettings,
    /// Rooms count from 1, so the first is null.
    #[serde(default)]
    rooms: Vec<Option<Box<DonjonRoom>>>,
    stairs: Option<Vec<DonjonLocation>>,
    egress: Option<Vec<DonjonLocation>>,
    corridor_features: Option<BTreeMap<String, DonjonFeature>>,
    details: Option<DonjonDetails>,
}

#[derive(Default, Deserialize)]
struct DonjonSettings {
    name: Option<String>,
    /// The margin that `cells` has and no other position counts.
    bleed: Option<f64>,
}

#[derive(Deserialize)]
struct DonjonDetails {
    history: Option<String>,
}

#[derive(Deserialize)]
struct DonjonRoom {
    id: Box<RawValue>,
    north: f64,
    south: f64,
    west: f64,
    east: f64,
    doors: Option<BTreeMap<String, Box<[DonjonLocation]>>>,
    contents: Option<DonjonContents>,
}

#[derive(Deserialize)]
struct DonjonContents {
    summary: Option<String>,
    detail: Option<Box<RawValue>>,
}

#[derive(Deserialize)]
struct DonjonFeature {
    detail: Option<String>,
    #[serde(default)]
    marks: Box<[DonjonLocation]>,
}

/// A door, stairs, a way out or a mark in a corridor.
#[derive(Deserialize)]
struct DonjonLocation {
    row: f64,
    col: f64,
    /// `up` or `down`, for stairs.
    key: Option<String>,
    desc: Option<String>,
    trap: Option<String>,
    secret: Option<String>,
}

impl DonjonDungeon {
    fn square(&self, col: f64, row: f64) -> Square {
        let bleed = self.settings.bleed.unwrap_or(0.0);
        square_at(col + bleed, row + bleed)
    }

    fn read_cells(
        &self,
        canvas: &mut FloorCanvas,
        builder: &mut SheetBuilder,
    ) -> Result<(), ImportError> {
        let bit = |name: &str| self.cell_bit.get(name).copied().unwrap_or(0);
        let open = bit("room") | bit("corridor");
        let arch = bit("arch");
        if open == 0 {
            return Err("its `cell_bit` does not say which bits are `room` and `corridor`".into());
        }
        let doors = DOORS.map(|style| (style, bit(style)));
        let stairs = [("up", bit("stair_up")), ("down", bit("stair_down"))];
        let rooms = self.rooms.iter().flatten();
        let described =
            rooms.flat_map(|room| room.doors.iter().flat_map(BTreeMap::values)).flatten();
        let described: FxHashMap<_, _> =
            described.map(|door| (self.square(door.col, door.row), door)).collect();
        let size = canvas.floor.size();
        let mask = |square: Square| {
            size.index(square).map_or(0, |_| self.cells[square.y as usize][square.x as usize])
        };
        for square in canvas.floor.bounds().squares().filter(|square| mask(*square) & open != 0) {
            canvas.paint(square, Terrain::Floor);
            let first_of = |bits: &[(&'static str, u32)]| {
                bits.iter().copied().find(|(_, bit)| mask(square) & bit != 0)
            };
            if let Some((style, _)) = first_of(&doors) {
                let texts = described
                    .get(&square)
                    .into_iter()
                    .flat_map(|door| [&door.desc, &door.trap, &door.secret]);
                let note = texts.flatten().map(String::as_str).collect::<Vec<_>>().join(". ");
                let door =
                    PendingThing::new(Kind::Door, canvas.place(square)).with_note(&one_line(&note));
                builder.add_thing(if style == "door" {
                    door
                } else {
                    door.with_prop("type", style)
                })?;
            } else if mask(square) & arch != 0 {
                builder.report.leave_out(1, "open arch");
            }
            // Stairs may be marked on both their squares, and are one thing.
            if let Some((way, bit)) =
                first_of(&stairs).filter(|_| self.stairs.as_ref().is_none_or(Vec::is_empty))
                && !square.sides().iter().any(|side| *side < square && mask(*side) & bit != 0)
            {
                builder.add_thing(PendingThing::labelled(
                    Some(Kind::Stairs),
                    way,
                    canvas.place(square),
                ))?;
            }
        }
        Ok(())
    }

    fn read_lists(
        &self,
        canvas: &FloorCanvas,
        builder: &mut SheetBuilder,
    ) -> Result<(), ImportError> {
        let place =
            |location: &DonjonLocation| canvas.place(self.square(location.col, location.row));
        for (index, egress) in self.egress.iter().flatten().enumerate() {
            builder.add_thing(PendingThing::new(
                if index == 0 { Kind::Start } else { Kind::Exit },
                place(egress),
            ))?;
        }
        for stairs in self.stairs.iter().flatten() {
            builder.add_thing(PendingThing::labelled(
                Some(Kind::Stairs),
                stairs.key.as_deref().unwrap_or(""),
                place(stairs),
            ))?;
        }
        for feature in self.corridor_features.iter().flat_map(BTreeMap::values) {
            let text = one_line(feature.detail.as_deref().unwrap_or(""));
            for mark in &feature.marks {
                builder.add_thing(PendingThing::new(Kind::Note, place(mark)).with_note(&text))?;
            }
        }
        for room in self.rooms.iter().flatten() {
            let covers = Rect::between(
                self.square(room.west, room.north),
                self.square(room.east, room.south),
            );
            let name = format!("Room {}", room.id.get().trim_matches('"'));
            let mut pending = PendingThing {
                covers,
                ..PendingThing::labelled(Some(Kind::Room), &name, canvas.place(covers.first))
            };
            if let Some(DonjonContents { summary, detail }) = &room.contents {
                pending = pending.with_note(summary.as_deref().unwrap_or(""));
                if let Some(toml::Value::Table(detail)) =
                    json::to_toml(detail.as_ref().map_or("null", |raw| raw.get()))?
                {
                    pending.thing.props = detail;
                }
            }
            builder.add_thing(pending)?;
        }
        Ok(())
    }
}

/// donjon wraps its descriptions with a line end and an indent.
fn one_line(text: &str) -> String {
    text.replace("\n    ", " ")
}
