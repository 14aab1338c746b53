//! Watabou's One Page Dungeon, as its generator saves it in JSON.

use serde::Deserialize;
use serde::de::IgnoredAny;

use super::importing::{
    Fate, FieldOwner, ImportError, Loader, MapPart, PendingThing, SheetBuilder, square_at,
};
use crate::sheet::{Axis, Kind, Offset, Place, Rect, Size, Square, Terrain, limits};

pub(crate) fn read(
    text: &str,
    loader: &mut Loader,
    builder: &mut SheetBuilder,
) -> Result<(), ImportError> {
    let owner = FieldOwner::new("the dungeon");
    let dungeon: WatabouDungeon =
        loader.json_listing_the_rest(text, &owner, &mut builder.report.ledger)?;
    let rooms = dungeon.rects.iter().map(WatabouRoom::rect).collect::<Result<Vec<_>, _>>()?;
    let extent = rooms
        .iter()
        .copied()
        .reduce(Rect::union)
        .ok_or("its `rects` are empty, so it has no floor")?;
    // Where the source goes negative the squares must move anyway, so they move far enough for a
    // wall.
    let [x, y] =
        [extent.first.x, extent.first.y].map(|least| if least < 0 { 1 - least } else { 0 });
    let shift = Offset { x, y };
    let last = extent.last + shift;
    let mut canvas = builder.canvas(i64::from(last.x) + 2, i64::from(last.y) + 2)?;
    for room in &rooms {
        builder.count_squares_read(room.size().area())?;
    }
    for room in &rooms {
        canvas.fill(room.shifted(shift), Terrain::Floor);
    }
    for square in dungeon.water.iter().map(|water| water.square() + shift) {
        match canvas.get(square) {
            Some(_) => canvas.paint(square, Terrain::Water),
            None => builder.report.leave_out(1, "off-floor water square"),
        }
    }
    for door in &dungeon.doors {
        door.place(canvas.place(square_at(door.x, door.y) + shift), builder)?;
    }
    for note in &dungeon.notes {
        let mut pending = PendingThing::new(Kind::Note, canvas.place(note.pos.square() + shift))
            .with_note(&note.text);
        pending.thing.name = note.label.clone();
        builder.add_thing(pending)?;
    }

    let report = &mut builder.report;
    report.note_shift(shift);
    let round = dungeon.rects.iter().filter(|room| room.rotunda).count();
    report.note_count(round, "round room", |rooms| format!("Drew {rooms} with square corners."));
    let unknown = dungeon.doors.iter().filter(|door| !(0..=9).contains(&door.style)).count();
    report.note_count(unknown, "doorway", |doorways| {
        format!("Read {doorways} of an unknown type as doors.")
    });
    report.leave_out(dungeon.columns.len(), "corner column");
    for (key, is_there, became) in [
        ("title", dungeon.title.is_some(), "the sheet's name"),
        ("story", dungeon.story.is_some(), "a comment"),
        ("rects", true, "floor"),
        ("water", !dungeon.water.is_empty(), "water"),
        ("doors", !dungeon.doors.is_empty(), "doors, stairs and ways in"),
        ("notes", !dungeon.notes.is_empty(), "notes"),
    ] {
        if is_there {
            report.ledger.fields.list_and_settle(&owner, key, Fate::ReadAs(became));
        }
    }
    builder.sheet.name = dungeon.title;
    builder.set_story(&dungeon.story.unwrap_or_default());
    builder.add_floor(canvas.into_floor(Terrain::Rock));
    Ok(())
}

#[derive(Deserialize)]
struct WatabouDungeon {
    title: Option<String>,
    story: Option<String>,
    rects: Vec<WatabouRoom>,
    #[serde(default)]
    doors: Vec<WatabouDoorway>,
    #[serde(default)]
    notes: Vec<WatabouNote>,
    #[serde(default)]
    columns: Vec<IgnoredAny>,
    #[serde(default)]
    water: Vec<WatabouPoint>,
}

#[derive(Deserialize)]
struct WatabouRoom {
    x: f64,
    y: f64,
    w: f64,
    h: f64,
    #[serde(default)]
    rotunda: bool,
}

#[derive(Deserialize)]
struct WatabouDoorway {
    x: f64,
    y: f64,
    /// The way through it.
    dir: Option<WatabouPoint>,
    #[serde(rename = "type")]
    style: i64,
}

#[derive(Deserialize)]
struct WatabouNote {
    text: String,
    #[serde(rename = "ref")]
    label: Option<String>,
    pos: WatabouPoint,
}

#[derive(Deserialize)]
struct WatabouPoint {
    x: f64,
    y: f64,
}

impl WatabouPoint {
    fn square(&self) -> Square {
        square_at(self.x, self.y)
    }
}

impl WatabouRoom {
    fn rect(&self) -> Result<Rect, ImportError> {
        if [self.x, self.y, self.w, self.h].iter().any(|number| number.fract() != 0.0) {
            return Err(
                format!("the room at {},{} does not lie on whole squares", self.x, self.y).into()
            );
        }
        let first = Square::new(
            limits::check_coordinate(self.x as i64)?,
            limits::check_coordinate(self.y as i64)?,
        );
        let size = Size::within_limits(self.w as i64, self.h as i64)
            .map_err(|cause| MapPart::Room(first).error(cause))?;
        Ok(Rect::sized(first, size))
    }
}

impl WatabouDoorway {
    fn place(&self, place: Place, builder: &mut SheetBuilder) -> Result<(), ImportError> {
        let door = || {
            let mut door = PendingThing::new(Kind::Door, place);
            door.thing.across =
                self.dir.as_ref().map(|way| if way.x == 0.0 { Axis::X } else { Axis::Y });
            door
        };
        let pending = match self.style {
            0 => return Ok(()),
            1 => door(),
            2 | 9 => {
                builder.report.leave_out(1, if self.style == 2 { "open arch" } else { "step" });
                return Ok(());
            }
            3 if (self.x, self.y) == (0.0, 0.0) => PendingThing::new(Kind::Start, place),
            3 => PendingThing::labelled(Some(Kind::Exit), "entrance", place),
            4..=7 => door().with_prop(
                "type",
                ["portcullis", "locked", "secret", "barred"][self.style as usize - 4],
            ),
            8 => PendingThing::labelled(Some(Kind::Stairs), "down", place),
            unknown => door().with_prop("type", unknown),
        };
        Ok(builder.add_thing(pending)?)
    }
}
