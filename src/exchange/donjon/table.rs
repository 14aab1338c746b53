//! donjon's TSV: a code for each square, and nothing for rock.

use crate::exchange::importing::{Counts, ImportError, PendingThing, SheetBuilder};
use crate::sheet::limits::{self, Limit};
use crate::sheet::{Axis, Kind, Square, Terrain};

/// Room for the tallest floor with a blank line after every row.
const MOST_LINES: usize = 2 * limits::SIDE as usize;

pub(crate) fn read(text: &str, builder: &mut SheetBuilder) -> Result<(), ImportError> {
    let table = DonjonTable::of(text)
        .ok_or("it is neither donjon's JSON nor its table of tab-separated codes such as `F`")?;
    let (rows, titles) = table.rows()?;
    let widths: Vec<_> = rows.iter().map(|row| table.codes(row).count()).collect();
    if let [first, .., _, last] = widths[..]
        && !text.ends_with('\n')
        && last < first
        && widths[..widths.len() - 1].iter().all(|width| *width == first)
    {
        return Err(
            format!("the table is cut short: its last row has {last} of {first} squares").into()
        );
    }
    let mut canvas =
        builder.canvas(widths.into_iter().max().unwrap_or(0) as i64, rows.len() as i64)?;
    let mut unknown = Counts::default();
    for (y, row) in (0..).zip(rows) {
        for (x, code) in (0..).zip(table.codes(row)).filter(|(_, code)| !code.is_empty()) {
            let place = canvas.place(Square::new(x, y));
            canvas.paint(place.square, Terrain::Floor);
            match DonjonCode::read(code) {
                Some(DonjonCode::Floor) => {}
                Some(DonjonCode::Stairs(way)) => {
                    builder.add_thing(PendingThing::labelled(Some(Kind::Stairs), way, place))?
                }
                Some(DonjonCode::Door(style, across)) => {
                    let mut door = PendingThing::new(Kind::Door, place);
                    door.thing.across = Some(across);
                    if let Some(style) = style {
                        door = door.with_prop("type", style);
                    }
                    builder.add_thing(door)?;
                }
                None => unknown.add(code, 1),
            }
        }
    }
    if !unknown.is_empty() {
        builder.report.note(format!("Read unknown codes as floor: {}.", unknown.counts()));
    }
    builder.report.leave_out(titles, "text line");
    builder.add_floor(canvas.into_floor(Terrain::Rock));
    Ok(())
}

pub(crate) fn is_table(text: &str) -> bool {
    DonjonTable::of(text).is_some()
}

struct DonjonTable<'a> {
    text: &'a str,
    separator: char,
}

enum DonjonCode {
    Floor,
    Door(Option<&'static str>, Axis),
    Stairs(&'static str),
}

impl<'a> DonjonTable<'a> {
    /// A spreadsheet may have saved it again with commas or semicolons.
    fn of(text: &'a str) -> Option<Self> {
        let text = text.trim_end_matches('\n');
        let tables = ['\t', ',', ';'].into_iter().filter(|separator| text.contains(*separator));
        tables.map(|separator| Self { text, separator }).find(|table| {
            let codes = || {
                text.lines()
                    .take(MOST_LINES)
                    .flat_map(|row| table.codes(row))
                    .filter(|code| !code.is_empty())
                    .take(1000)
            };
            codes().filter(|code| DonjonCode::read(code).is_some()).count() * 2 > codes().count()
        })
    }

    fn codes<'r>(&self, row: &'r str) -> impl Iterator<Item = &'r str> + use<'r> {
        row.split(self.separator).map(|code| code.trim().trim_matches('"').trim())
    }

    /// The rows of squares, and how many lines of words stood above and below them.
    fn rows(&self) -> Result<(Vec<&'a str>, usize), Limit> {
        let lines: Vec<_> = self.text.lines().take(MOST_LINES + 1).collect();
        if lines.len() > MOST_LINES {
            return Err(Limit::Side);
        }
        let has_squares =
            |line: &&str| self.codes(line).any(|code| DonjonCode::read(code).is_some());
        let has_words =
            |line: &&str| self.codes(line).any(|code| !code.is_empty()) && !has_squares(line);
        let first = lines.iter().position(has_squares).unwrap_or(0);
        let last = lines.iter().rposition(has_squares).unwrap_or(first);
        let start = lines[..first].iter().rposition(has_words).map_or(0, |title| title + 1);
        let end =
            lines[last..].iter().position(has_words).map_or(lines.len(), |footer| last + footer);
        let mut rows = lines[start..end].to_vec();
        // A row of rock is all separators. It is a blank line only where an editor has trimmed
        // every row.
        if rows.iter().any(|row| row.ends_with(self.separator)) {
            rows.retain(|row| row.contains(self.separator) || !row.trim().is_empty());
        }
        Ok((
            rows,
            lines[..start].iter().chain(&lines[end..]).filter(|line| has_words(line)).count(),
        ))
    }
}

impl DonjonCode {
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
