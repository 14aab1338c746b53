//! Maps drawn in characters, as roguelikes and design notes have them.

mod page;
mod preset;

use rustc_hash::FxHashMap;

pub use preset::Preset;

use super::ImportOptions;
use super::importing::{Counts, LegendEntry, Meaning, PendingThing, SheetBuilder};
use crate::sheet::{Square, words};
use page::{AsciiFile, Drawing};

pub fn read(text: &str, options: &ImportOptions, builder: &mut SheetBuilder) -> Result<(), String> {
    let given = options.legend.iter().map(character_of).collect::<Result<FxHashMap<_, _>, _>>()?;
    let page = AsciiFile::read(text, &|character| given.contains_key(&character))?;
    let preset =
        options.preset.unwrap_or_else(|| Preset::guess(page.drawings.iter().flat_map(|drawing| &drawing.rows)));
    let meaning = |character| given.get(&character).copied().or_else(|| preset.meaning(character));
    let has_corners = preset == Preset::Rogue && !given.contains_key(&'+');

    let (mut unknown, mut known) = (Counts::default(), 0);
    for Drawing { title, rows } in &page.drawings {
        let width = rows.iter().map(|row| row.chars().count()).max().unwrap_or(0);
        let mut canvas = builder.canvas(width as i64, rows.len() as i64)?;
        let spaced = |character: char| if character.is_whitespace() { ' ' } else { character };
        let rows: Vec<Vec<_>> = rows.iter().map(|row| row.chars().map(spaced).collect()).collect();
        // Where walls are `-` and `|`, a `+` that leads nowhere is their corner and no door.
        let leads_somewhere = |square: Square| {
            let mut sides =
                square.sides().into_iter().filter_map(|side| rows.get(side.y as usize)?.get(side.x as usize));
            sides.any(|side| *side != '+' && meaning(*side) != Some(Meaning::ROCK))
        };
        for (y, row) in (0..).zip(&rows) {
            for (x, &character) in (0..).zip(row) {
                let place = canvas.place(Square::new(x, y));
                let is_corner = character == '+' && has_corners && !leads_somewhere(place.square);
                let meaning = if is_corner { Some(Meaning::ROCK) } else { meaning(character) };
                canvas.paint(place.square, meaning.unwrap_or(Meaning::FLOOR).terrain());
                known += usize::from(meaning.is_some() && character != ' ');
                unknown.add(character, usize::from(meaning.is_none()));
                if let Some(kind) = meaning.and_then(Meaning::kind) {
                    builder.add_thing(PendingThing::labelled(Some(kind), preset::name_of(character, kind), place))?;
                }
            }
        }
        let title = title.map(str::to_owned);
        *if page.drawings.len() == 1 { &mut builder.sheet.name } else { &mut canvas.floor.heading.name } = title;
        // Editors trim trailing spaces, so what a short row lacks is spaces.
        builder.add_floor(canvas.into_floor(meaning(' ').unwrap_or(Meaning::ROCK).terrain()));
    }
    if known < unknown.total() && options.preset.is_none() {
        return Err(format!(
            "most of it is unknown characters, so it may be no map: {}; explain them with --legend 'CHAR=KIND'",
            unknown.counts()
        ));
    }

    let report = &mut builder.report;
    if options.preset.is_none() {
        report.note(format!(
            "Guessed the `{}` preset, in which {}; --preset overrides.",
            preset.name(),
            preset.description()
        ));
    }
    if !unknown.is_empty() {
        report.note(format!("Read unknown characters as floor: {}; --legend 'CHAR=KIND' overrides.", unknown.counts()));
    }
    if let Some(title) = page.drawings.iter().find_map(|drawing| drawing.title) {
        report.note(format!("Took {} for a title, not a row.", words::quoted(title)));
    }
    report.leave_out(page.other_lines, "text line");
    Ok(())
}

fn character_of(entry: &LegendEntry) -> Result<(char, Meaning), String> {
    let name = if entry.name == "space" { " " } else { &entry.name };
    let error_message =
        |_| format!("--legend explains one character at a time, or `space`, not {}", words::quoted(name));
    Ok((name.parse().map_err(error_message)?, entry.meaning))
}
