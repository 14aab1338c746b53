//! Maps drawn in characters, as roguelikes and design notes have them.

mod page;
mod preset;

use rustc_hash::FxHashMap;

pub use preset::Preset;

use super::ImportOptions;
use super::intake::{Intake, LegendEntry, Marker, Meaning, Tally};
use crate::sheet::{Square, words};
use page::{Drawing, Page};

pub fn read(text: &str, options: &ImportOptions, intake: &mut Intake) -> Result<(), String> {
    let said = options.legend.iter().map(character_of).collect::<Result<FxHashMap<_, _>, _>>()?;
    let page = Page::read(text, &|character| said.contains_key(&character))?;
    let preset =
        options.preset.unwrap_or_else(|| Preset::guess(page.drawings.iter().flat_map(|drawing| &drawing.rows)));
    let meaning = |character| said.get(&character).copied().or_else(|| preset.meaning(character));
    let has_corners = preset == Preset::Rogue && !said.contains_key(&'+');

    let (mut unknown, mut known) = (Tally::default(), 0);
    for Drawing { title, rows } in &page.drawings {
        let width = rows.iter().map(|row| row.chars().count()).max().unwrap_or(0);
        let mut canvas = intake.canvas(width as i64, rows.len() as i64)?;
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
                    intake.place(Marker::labelled(Some(kind), preset::name_of(character, kind), place))?;
                }
            }
        }
        let title = title.map(str::to_owned);
        *if page.drawings.len() == 1 { &mut intake.sheet.name } else { &mut canvas.floor.heading.name } = title;
        // Editors trim trailing spaces, so what a short row lacks is spaces.
        intake.add_floor(canvas.into_floor(meaning(' ').unwrap_or(Meaning::ROCK).terrain()));
    }
    if known < unknown.total() && options.preset.is_none() {
        return Err(format!(
            "most of it is unknown characters, so it may be no map: {}; explain them with --legend 'CHAR=KIND'",
            unknown.counts()
        ));
    }

    let report = &mut intake.report;
    if options.preset.is_none() {
        report.say(format!("Guessed the `{}` preset, in which {}; --preset overrides.", preset.name(), preset.gist()));
    }
    if !unknown.is_empty() {
        report.say(format!("Read unknown characters as floor: {}; --legend 'CHAR=KIND' overrides.", unknown.counts()));
    }
    if let Some(title) = page.drawings.iter().find_map(|drawing| drawing.title) {
        report.say(format!("Took {} for a title, not a row.", words::quoted(title)));
    }
    report.leave_out(page.other_lines, "text line");
    Ok(())
}

fn character_of(entry: &LegendEntry) -> Result<(char, Meaning), String> {
    let name = if entry.name == "space" { " " } else { &entry.name };
    let complaint = |_| format!("--legend explains one character at a time, or `space`, not {}", words::quoted(name));
    Ok((name.parse().map_err(complaint)?, entry.meaning))
}
