//! Moving AI's benchmark maps: a short header, then one character a square.

use super::importing::{Counts, FieldOwner, ImportError, Ledger, SheetBuilder};
use crate::sheet::{Cell, Floor, Length, Letter, Mark, Square, Terrain, words};

/// The format's water cannot be entered from land, so its bed lies lower than anyone can step.
const WATER_DEPTH: i32 = 2;

pub(crate) fn read(text: &str, builder: &mut SheetBuilder) -> Result<(), ImportError> {
    let mut lines =
        (1_usize..).zip(text.lines().map(str::trim)).filter(|(_, line)| !line.is_empty());
    let (width, height) = header(&mut lines, &mut builder.report.ledger)?;
    let mut canvas = builder.canvas(width, height)?;
    let mut unknown = Counts::default();
    for y in 0..height as i32 {
        let (number, row) = lines
            .next()
            .ok_or_else(|| format!("the map is cut short: it has {y} of its {height} rows"))?;
        let length = row.chars().count();
        if length as i64 != width {
            let cause = if (length as i64) < width { "is cut short" } else { "is too long" };
            return Err(format!(
                "line {number} {cause}: it has {length} squares, and the header says {width}"
            )
            .into());
        }
        for (x, character) in (0..).zip(row.chars()) {
            match character {
                '.' | 'G' | 'S' => canvas.paint(Square::new(x, y), Terrain::Floor),
                'W' => canvas.paint(Square::new(x, y), Terrain::Water),
                '@' | 'O' | 'T' => {}
                other => unknown.add(other, 1),
            }
        }
    }
    if let Some((number, _)) = lines.next() {
        return Err(format!(
            "line {number}: there are more rows than the {height} that the header says"
        )
        .into());
    }
    if !unknown.is_empty() {
        builder.report.note(format!("Read unknown characters as rock: {}.", unknown.counts()));
    }
    let mut floor = canvas.into_floor(Terrain::Rock);
    builder.report.note_count(lower_water(&mut floor), "water square", |squares| {
        format!(
            "Lowered {squares} by {WATER_DEPTH} m, since this format's water cannot be entered \
             from land."
        )
    });
    builder.add_floor(floor);
    Ok(())
}

/// Returns the number of squares of water.
fn lower_water(floor: &mut Floor) -> usize {
    let water: Vec<_> = floor
        .bounds()
        .squares()
        .filter(|square| floor.terrain(*square) == Terrain::Water)
        .collect();
    if !water.is_empty() {
        floor.key.letters.push(Letter { character: 'w', value: Length::metres(-WATER_DEPTH) });
    }
    for square in &water {
        floor.grid.set(*square, Cell { height: Mark::letter(0), ..Terrain::Water.into() });
    }
    water.len()
}

pub(crate) fn is_map(text: &str) -> bool {
    let header: Vec<_> =
        text.lines().filter(|line| !line.trim().is_empty()).take(8).map(key_and_value).collect();
    let has = |wanted: &str| header.iter().any(|(key, _)| key == wanted);
    header.iter().any(|(key, value)| {
        let is_height = key == "height" && value.parse::<i64>().is_ok();
        (key == "type" && value.eq_ignore_ascii_case("octile"))
            || (is_height && (has("map") || has("type")))
    })
}

pub(crate) fn is_scenario(text: &str) -> bool {
    let mut lines = text.trim_start().lines();
    lines.next().is_some_and(|line| key_and_value(line).0 == "version")
        && lines.next().is_some_and(|line| line.split_whitespace().count() >= 9)
}

fn key_and_value(line: &str) -> (String, &str) {
    let (key, value) = line.trim().split_once(char::is_whitespace).unwrap_or((line.trim(), ""));
    (key[..key.floor_char_boundary(16)].to_lowercase(), value.trim())
}

/// The width and the height, leaving `lines` at the first row.
fn header<'a>(
    lines: &mut impl Iterator<Item = (usize, &'a str)>,
    ledger: &mut Ledger,
) -> Result<(i64, i64), ImportError> {
    let mut width = None;
    let mut height = None;
    for (number, line) in lines {
        let (key, value) = key_and_value(line);
        let squares = || {
            value
                .parse()
                .map_err(|_| format!("line {number}: {} is no {key}", words::quoted(value)))
        };
        match key.as_str() {
            "type" if !value.eq_ignore_ascii_case("octile") => {
                return Err(format!(
                    "line {number}: only `type octile` maps are read, not {}",
                    words::quoted(value)
                )
                .into());
            }
            "width" => width = Some(squares()?),
            "height" => height = Some(squares()?),
            "map" => {
                return width
                    .zip(height)
                    .ok_or_else(|| "the header needs a `width` and a `height`".into());
            }
            "type" => {}
            _ => ledger.fields.list(&FieldOwner::new("the header"), &key),
        }
    }
    Err("the header is cut short or missing: a Moving AI map has `type`, `height`, `width` and \
         `map` lines"
        .into())
}
