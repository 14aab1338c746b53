//! Watabou's One Page Dungeon, as its generator saves it in JSON.

use serde::Deserialize;
use serde::de::IgnoredAny;

use super::intake::{Intake, Marker, Source, square_at};
use crate::sheet::{Axis, Kind, Offset, Place, Rect, Size, Square, Terrain, limits};

pub fn read(text: &str, source: &mut Source, intake: &mut Intake) -> Result<(), String> {
    let dungeon: Dungeon = source.json(text)?;
    let rooms = dungeon.rects.iter().map(Room::rect).collect::<Result<Vec<_>, _>>()?;
    let extent = rooms.iter().copied().reduce(Rect::union).ok_or("its `rects` are empty, so it has no floor")?;
    // Where the source goes negative the squares must move anyway, so they move far enough for a wall.
    let [x, y] = [extent.first.x, extent.first.y].map(|least| if least < 0 { 1 - least } else { 0 });
    let shift = Offset { x, y };
    let last = extent.last + shift;
    let mut canvas = intake.canvas(i64::from(last.x) + 2, i64::from(last.y) + 2)?;
    for room in &rooms {
        intake.admit_reading(room.size().area())?;
    }
    for room in &rooms {
        canvas.fill(room.shifted(shift), Terrain::Floor);
    }
    for square in dungeon.water.iter().map(|water| water.square() + shift) {
        match canvas.get(square) {
            Some(_) => canvas.paint(square, Terrain::Water),
            None => intake.report.leave_out(1, "off-floor water square"),
        }
    }
    for door in &dungeon.doors {
        door.place(canvas.place(square_at(door.x, door.y) + shift), intake)?;
    }
    for note in &dungeon.notes {
        let mut marker = Marker::new(Kind::Note, canvas.place(note.pos.square() + shift)).noting(&note.text);
        marker.thing.name = note.label.clone();
        intake.place(marker)?;
    }

    let report = &mut intake.report;
    report.shifted(shift);
    let round = dungeon.rects.iter().filter(|room| room.rotunda).count();
    report.say_of(round, "round room", |rooms| format!("Drew {rooms} with square corners."));
    let unknown = dungeon.doors.iter().filter(|door| !(0..=9).contains(&door.style)).count();
    report.say_of(unknown, "doorway", |doorways| format!("Read {doorways} of an unknown type as doors."));
    report.leave_out(dungeon.columns.len(), "corner column");
    intake.sheet.name = dungeon.title;
    intake.tell(&dungeon.story.unwrap_or_default());
    intake.add_floor(canvas.into_floor(Terrain::Rock));
    Ok(())
}

#[derive(Deserialize)]
struct Dungeon {
    title: Option<String>,
    story: Option<String>,
    rects: Vec<Room>,
    #[serde(default)]
    doors: Vec<Doorway>,
    #[serde(default)]
    notes: Vec<Note>,
    #[serde(default)]
    columns: Vec<IgnoredAny>,
    #[serde(default)]
    water: Vec<Point>,
}

#[derive(Deserialize)]
struct Room {
    x: f64,
    y: f64,
    w: f64,
    h: f64,
    #[serde(default)]
    rotunda: bool,
}

#[derive(Deserialize)]
struct Doorway {
    x: f64,
    y: f64,
    /// The way through it.
    dir: Option<Point>,
    #[serde(rename = "type")]
    style: i64,
}

#[derive(Deserialize)]
struct Note {
    text: String,
    #[serde(rename = "ref")]
    label: Option<String>,
    pos: Point,
}

#[derive(Deserialize)]
struct Point {
    x: f64,
    y: f64,
}

impl Point {
    fn square(&self) -> Square {
        square_at(self.x, self.y)
    }
}

impl Room {
    fn rect(&self) -> Result<Rect, String> {
        if [self.x, self.y, self.w, self.h].iter().any(|number| number.fract() != 0.0) {
            return Err(format!("the room at {},{} does not lie on whole squares", self.x, self.y));
        }
        let first = Square::new(limits::admit_coordinate(self.x as i64)?, limits::admit_coordinate(self.y as i64)?);
        let size =
            Size::admitted(self.w as i64, self.h as i64).map_err(|cause| format!("the room at {first}: {cause}"))?;
        Ok(Rect::sized(first, size))
    }
}

impl Doorway {
    fn place(&self, place: Place, intake: &mut Intake) -> Result<(), String> {
        let door = || {
            let mut door = Marker::new(Kind::Door, place);
            door.thing.across = self.dir.as_ref().map(|way| if way.x == 0.0 { Axis::X } else { Axis::Y });
            door
        };
        let marker = match self.style {
            0 => return Ok(()),
            1 => door(),
            2 | 9 => {
                intake.report.leave_out(1, if self.style == 2 { "open arch" } else { "step" });
                return Ok(());
            }
            3 if (self.x, self.y) == (0.0, 0.0) => Marker::new(Kind::Start, place),
            3 => Marker::labelled(Some(Kind::Exit), "entrance", place),
            4..=7 => door().with_prop("type", ["portcullis", "locked", "secret", "barred"][self.style as usize - 4]),
            8 => Marker::labelled(Some(Kind::Stairs), "down", place),
            unknown => door().with_prop("type", unknown),
        };
        Ok(intake.place(marker)?)
    }
}
