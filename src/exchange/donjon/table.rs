//! donjon's TSV: a code for each square, and nothing for rock.

use crate::exchange::intake::{Intake, Marker, Tally};
use crate::sheet::limits::{self, Limit};
use crate::sheet::{Axis, Kind, Square, Terrain};

pub fn read(text: &str, intake: &mut Intake) -> Result<(), String> {
    let table =
        Table::of(text).ok_or("it is neither donjon's JSON nor its table of tab-separated codes such as `F`")?;
    let titles = table.text.lines().take_while(|line| table.is_title(line) || line.is_empty());
    // A blank line is a row of rock, unless there is a title for it to belong to.
    let titles = if titles.clone().all(str::is_empty) { 0 } else { titles.count() };
    let rows = table.text.lines().skip(titles);
    let widths: Vec<_> = rows.clone().take(limits::SIDE as usize + 1).map(|row| table.codes(row).count()).collect();
    if widths.len() > limits::SIDE as usize {
        return Err(Limit::Side.into());
    }
    if let [whole @ .., _, last] = widths.as_slice()
        && !text.ends_with('\n')
        && widths[..=whole.len()].iter().all(|width| *width == widths[0] && width > last)
    {
        return Err(format!("the table is cut short: its last row has {last} of {} squares", widths[0]));
    }
    let mut canvas = intake.canvas(widths.iter().copied().max().unwrap_or(0) as i64, widths.len() as i64)?;
    let mut unknown = Tally::default();
    for (y, row) in (0..).zip(rows) {
        for (x, code) in (0..).zip(table.codes(row)).filter(|(_, code)| !code.is_empty()) {
            let place = canvas.place(Square::new(x, y));
            canvas.paint(place.square, Terrain::Floor);
            match Code::read(code) {
                Some(Code::Floor) => {}
                Some(Code::Stairs(way)) => intake.place(Marker::labelled(Some(Kind::Stairs), way, place))?,
                Some(Code::Door(style, across)) => {
                    let mut door = Marker::new(Kind::Door, place);
                    door.thing.across = Some(across);
                    intake.place(style.into_iter().fold(door, |door, style| door.with_prop("type", style)))?;
                }
                None => unknown.add(code, 1),
            }
        }
    }
    if !unknown.is_empty() {
        intake.report.say(format!("Read unknown codes as floor: {}.", unknown.counts()));
    }
    intake.report.leave_out(titles, "title line");
    intake.add_floor(canvas.into_floor(Terrain::Rock));
    Ok(())
}

pub fn is_table(text: &str) -> bool {
    Table::of(text).is_some()
}

struct Table<'a> {
    text: &'a str,
    separator: char,
}

enum Code {
    Floor,
    Door(Option<&'static str>, Axis),
    Stairs(&'static str),
}

impl<'a> Table<'a> {
    /// A spreadsheet may have saved it again with commas or semicolons.
    fn of(text: &'a str) -> Option<Self> {
        let text = text.trim_end_matches('\n');
        let tables = ['\t', ',', ';'].into_iter().filter(|separator| text.contains(*separator));
        tables.map(|separator| Self { text, separator }).find(|table| {
            let codes = || text.lines().flat_map(|row| table.codes(row)).filter(|code| !code.is_empty()).take(1000);
            codes().filter(|code| Code::read(code).is_some()).count() * 2 > codes().count()
        })
    }

    fn codes(&self, row: &'a str) -> impl Iterator<Item = &'a str> + use<'a> {
        row.split(self.separator).map(|code| code.trim().trim_matches('"').trim())
    }

    fn is_title(&self, line: &'a str) -> bool {
        self.codes(line).any(|code| !code.is_empty()) && self.codes(line).all(|code| Code::read(code).is_none())
    }
}

impl Code {
    fn read(code: &str) -> Option<Self> {
        let mut letters = [0; 3];
        letters.get_mut(..code.len())?.copy_from_slice(code.as_bytes());
        letters.make_ascii_uppercase();
        let door = |style, side| match side {
            b'T' | b'B' => Some(Self::Door(style, Axis::X)),
            b'L' | b'R' => Some(Self::Door(style, Axis::Y)),
            _ => None,
        };
        match &letters[..code.len()] {
            // Stairs are two squares long, and the thing stands on the first.
            b"F" | b"SUU" | b"SDD" => Some(Self::Floor),
            b"SU" => Some(Self::Stairs("up")),
            b"SD" => Some(Self::Stairs("down")),
            [b'D', side] => door(None, *side),
            [b'D', b'S', side] => door(Some("secret"), *side),
            [b'D', b'P', side] => door(Some("portcullis"), *side),
            _ => None,
        }
    }
}
