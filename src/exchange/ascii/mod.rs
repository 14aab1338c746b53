//! Maps drawn in characters, as roguelikes and design notes have them.

mod code;
mod lines;
mod marked;
mod outline;
mod page;
mod preset;
mod spacing;

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;

pub use preset::Preset;

use super::ImportOptions;
use super::importing::{
    Counts, DrawnAs, ImportError, LegendEntry, Meaning, PendingThing, READABLE, Report,
    SheetBuilder,
};
use crate::sheet::{Floor, Kind, Square, words};
use page::{AsciiFile, Drawing};

struct AsciiReader {
    /// What `--legend` says.
    given: FxHashMap<char, Meaning>,
    preset: Preset,
    /// The characters that are walls by how they are drawn, whatever the preset says.
    walls: BTreeSet<char>,
    known_squares: usize,
    /// The spaces that are rock and touch floor, where a wall would be expected.
    spaces_by_floor: usize,
    unknown: Counts<char>,
}

pub(crate) fn read(
    text: &str,
    options: &ImportOptions,
    builder: &mut SheetBuilder,
) -> Result<(), ImportError> {
    let given = options.legend.iter().map(character_of).collect::<Result<FxHashMap<_, _>, _>>()?;
    let insists = options.from.is_some() || options.preset.is_some();
    let is_in_legend = |character| given.contains_key(&character);
    let mut page = AsciiFile::read(text, &is_in_legend, insists)?;
    let closed: Vec<_> = page
        .drawings
        .iter()
        .map(|it| spacing::close_up(it, &is_in_legend))
        .collect::<Result<_, _>>()?;
    for (drawing, rows) in
        page.drawings.iter_mut().zip(&closed).filter_map(|(it, rows)| Some((it, rows.as_ref()?)))
    {
        drawing.rows = rows.iter().map(String::as_str).collect();
    }
    builder.report.note_count(closed.iter().flatten().count(), "map", |maps| {
        format!("Took the comma or space after each square of {maps} for a separator.")
    });
    let preset = options.preset.or(page.preset).unwrap_or_else(|| Preset::guess(&page.drawings));
    let mut reader = AsciiReader {
        given,
        preset,
        walls: BTreeSet::new(),
        known_squares: 0,
        spaces_by_floor: 0,
        unknown: Counts::default(),
    };
    if options.preset.or(page.preset).is_none() {
        reader.walls =
            page.drawings.iter().flat_map(|drawing| reader.walls_by_shape(drawing)).collect();
    }
    for drawing in &page.drawings {
        let mut floor = reader.read_floor(drawing, builder)?;
        *if page.drawings.len() == 1 { &mut builder.sheet.name } else { &mut floor.heading.name } =
            drawing.title.map(str::to_owned);
        builder.add_floor(floor);
    }
    // Inside a wall, the commonest unknown character is the map's own sign for floor.
    let floor_squares = if page.drawings.iter().all(|drawing| reader.is_walled(drawing)) {
        reader.unknown.most()
    } else {
        0
    };
    if reader.known_squares + floor_squares < reader.unknown.total() - floor_squares
        && options.preset.or(page.preset).is_none()
    {
        return Err(format!(
            "most of it is unknown characters, so it may be no map: {}; explain them with --legend 'CHAR=KIND'; \
             {READABLE}",
            reader.unknown.counts()
        ).into());
    }
    if options.preset.is_none() {
        let name = preset.name();
        let description = preset.description();
        builder.report.note(format!(
            "Guessed the `{name}` preset, in which {description}; --preset overrides."
        ));
    }
    reader.report(&page, &mut builder.report);
    Ok(())
}

impl AsciiReader {
    fn meaning(&self, character: char) -> Option<Meaning> {
        let by_shape = self.walls.contains(&character).then_some(Meaning::ROCK);
        self.given.get(&character).copied().or(by_shape).or_else(|| self.preset.meaning(character))
    }

    /// An unknown character that encloses the map is its wall, and so is an `@` that is drawn in
    /// lines.
    fn walls_by_shape(&self, drawing: &Drawing) -> Vec<char> {
        let enclosing = outline::enclosing_character(&drawing.rows)
            .filter(|character| self.meaning(*character).is_none());
        let in_lines = Some('@').filter(|start| {
            !self.given.contains_key(start) && outline::stands_in_lines(&drawing.rows, *start)
        });
        enclosing.into_iter().chain(in_lines).collect()
    }

    fn is_walled(&self, drawing: &Drawing) -> bool {
        outline::enclosing_character(&drawing.rows)
            .is_some_and(|wall| self.meaning(wall) == Some(Meaning::ROCK))
    }

    fn read_floor(
        &mut self,
        drawing: &Drawing,
        builder: &mut SheetBuilder,
    ) -> Result<Floor, ImportError> {
        let width = drawing.rows.iter().map(|row| row.chars().count()).max().unwrap_or(0);
        let mut canvas = builder.canvas(width as i64, drawing.rows.len() as i64)?;
        let spaced = |character: char| if character.is_whitespace() { ' ' } else { character };
        let rows: Vec<Vec<_>> =
            drawing.rows.iter().map(|row| row.chars().map(spaced).collect()).collect();
        let has_corners = self.preset == Preset::Rogue && !self.given.contains_key(&'+');
        for (y, row) in (0..).zip(&rows) {
            for (x, &character) in (0..).zip(row) {
                let place = canvas.place(Square::new(x, y));
                let is_corner =
                    character == '+' && has_corners && !self.leads_somewhere(&rows, place.square);
                let meaning = if is_corner { Some(Meaning::ROCK) } else { self.meaning(character) };
                canvas.paint(place.square, meaning.unwrap_or(Meaning::FLOOR).terrain());
                self.known_squares += usize::from(meaning.is_some() && character != ' ');
                if character == ' '
                    && self.preset == Preset::Plain
                    && !self.given.contains_key(&' ')
                {
                    self.spaces_by_floor +=
                        usize::from(beside(&rows, place.square).any(|side| side == '.'));
                }
                self.unknown.add(character, usize::from(meaning.is_none()));
                if let Some(kind) = meaning.and_then(Meaning::kind) {
                    let pending =
                        PendingThing::labelled(Some(kind), preset::name_of(character, kind), place);
                    let drawn_as =
                        if kind == Kind::Door { DrawnAs::Character } else { DrawnAs::Object };
                    builder.add_thing(PendingThing {
                        drawn_as,
                        own: meaning.and_then(Meaning::own),
                        ..pending
                    })?;
                }
            }
        }
        if self.preset == Preset::Sokoban && !self.given.contains_key(&' ') {
            let size = canvas.floor.size();
            for index in outline::outside(&rows, size).ones() {
                canvas.paint(size.square(index), Meaning::ROCK.terrain());
            }
        }
        // Editors trim trailing spaces, so what a short row lacks is spaces.
        Ok(canvas.into_floor(self.meaning(' ').unwrap_or(Meaning::ROCK).terrain()))
    }

    /// Where walls are `-` and `|`, a `+` that leads nowhere is their corner and no door.
    fn leads_somewhere(&self, rows: &[Vec<char>], square: Square) -> bool {
        beside(rows, square).any(|side| side != '+' && self.meaning(side) != Some(Meaning::ROCK))
    }

    fn report(&self, page: &AsciiFile, report: &mut Report) {
        let rows = || page.drawings.iter().flat_map(|drawing| &drawing.rows);
        for wall in &self.walls {
            report.note_guess(&wall.to_string(), Meaning::ROCK);
        }
        if !self.unknown.is_empty() {
            let counts = self.unknown.counts();
            report.note(format!(
                "Read unknown characters as floor: {counts}; --legend 'CHAR=KIND' overrides."
            ));
        }
        report.note_count(self.spaces_by_floor, "space", |spaces| {
            format!("Read {spaces} beside floor as rock; --legend space=floor overrides.")
        });
        let unused = self
            .given
            .keys()
            .filter(|given| **given != ' ' && !rows().any(|row| row.contains(**given)));
        let unused: Vec<_> = unused.map(char::to_string).collect();
        report.note_names(unused.iter().map(String::as_str), |characters| {
            format!("The map has no {characters}, so that part of --legend is unused.")
        });
        let titles: Vec<_> =
            page.drawings.iter().filter_map(|drawing| drawing.title).map(words::quoted).collect();
        match titles.len() {
            0 => {}
            1 => report.note(format!("Took {} for a title, not a row.", titles[0])),
            _ => report.note(format!("Took {} for titles, not rows.", words::list(titles))),
        }
        let blanks = rows().filter(|row| row.is_empty()).count();
        report.note_count(blanks, "blank line", |lines| {
            format!("Kept {lines} inside a map as rows.")
        });
        report.leave_out(page.other_lines, "text line");
        report.leave_out(page.annotated_rows, "margin note");
    }
}

/// The characters at the sides of a square.
fn beside(rows: &[Vec<char>], square: Square) -> impl Iterator<Item = char> {
    square
        .sides()
        .into_iter()
        .filter_map(|side| rows.get(side.y as usize)?.get(side.x as usize).copied())
}

fn character_of(entry: &LegendEntry) -> Result<(char, Meaning), ImportError> {
    let name = if entry.name == "space" { " " } else { &entry.name };
    let error_message = |_| {
        format!(
            "--legend explains one character at a time, or `space`, not {}",
            words::quoted(name)
        )
    };
    Ok((name.parse().map_err(error_message)?, entry.meaning))
}
