//! Separates the rows of a map from the title above it and the key below it.

use rustc_hash::FxHashSet;

use crate::sheet::limits::{self, Limit};

/// Twice the rows of the tallest sheet.
const MOST_LINES: usize = 1_000_000;

/// A text file as one or more drawings. A blank line and a new title start the next.
pub struct AsciiFile<'a> {
    pub drawings: Vec<Drawing<'a>>,
    /// Lines of words that are neither rows nor titles.
    pub other_lines: usize,
}

pub struct Drawing<'a> {
    pub title: Option<&'a str>,
    pub rows: Vec<&'a str>,
}

impl<'a> AsciiFile<'a> {
    /// `is_in_legend` says whether `--legend` defines a character. Such a character is a square even if it is a letter.
    pub fn read(text: &'a str, is_in_legend: &dyn Fn(char) -> bool) -> Result<Self, String> {
        if text.bytes().filter(|byte| *byte == b'\n').count() > MOST_LINES {
            return Err("over the limit of 1,000,000 lines an ASCII map".to_owned());
        }
        let mut page = Self { drawings: Vec::new(), other_lines: 0 };
        let (mut title, mut in_drawing, mut blanks, mut previous) = (None, false, 0, "");
        let mut lines = (1_usize..).zip(text.lines().map(str::trim_end)).peekable();
        while let Some((number, line)) = lines.next() {
            if line.is_empty() {
                blanks += 1;
                continue;
            }
            let width = line.chars().count();
            if width > limits::SIDE as usize {
                return Err(format!("line {number}: {}", Limit::Side));
            }
            let next = lines.peek().map_or("", |(_, next)| next);
            let is_flush_with = |other: &str| other.chars().count() == width;
            // A row full of monsters' letters can look like words. It is still a row if it touches the map and is as
            // wide.
            let is_row = if in_drawing && blanks == 0 {
                !next.is_empty() || is_flush_with(previous)
            } else {
                is_flush_with(next) && !line.trim_start().contains(' ') && !is_horizontal_line(next)
            };
            if line.starts_with("```") || (!in_drawing && is_underline(line, previous, next)) {
                in_drawing = false;
            } else if !is_row && is_words(line, is_in_legend) {
                in_drawing = false;
                title = title.or(Some(line.trim_matches(|end: char| end.is_whitespace() || "#=-*/;:".contains(end))));
                page.other_lines += 1;
            } else {
                if !in_drawing {
                    page.begin_drawing(title.take())?;
                    (in_drawing, blanks) = (true, 0);
                }
                page.add_row(line, blanks).map_err(|cause| format!("line {number}: {cause}"))?;
            }
            (blanks, previous) = (0, line);
        }
        if page.drawings.is_empty() {
            return Err("it has no rows of squares such as `#` and `.`, so it is no map".to_owned());
        }
        Ok(page)
    }

    fn begin_drawing(&mut self, title: Option<&'a str>) -> Result<(), Limit> {
        self.other_lines -= usize::from(title.is_some());
        self.drawings.push(Drawing { title, rows: Vec::new() });
        if self.drawings.len() > limits::FLOORS { Err(Limit::Floors) } else { Ok(()) }
    }

    fn add_row(&mut self, row: &'a str, blanks_before: usize) -> Result<(), String> {
        let Some(Drawing { rows, .. }) = self.drawings.last_mut() else { return Ok(()) };
        if row.contains('\t') {
            return Err("a tab has no fixed width, so the squares after it have no place; use spaces".to_owned());
        }
        if rows.len() + blanks_before >= limits::SIDE as usize {
            return Err(Limit::Side.into());
        }
        rows.extend(std::iter::repeat_n("", blanks_before).chain([row]));
        Ok(())
    }
}

/// Whether a line reads as words: it has a run of different letters, and more letters than squares.
fn is_words(line: &str, is_in_legend: &dyn Fn(char) -> bool) -> bool {
    let is_letter = |character: &char| character.is_alphanumeric() && !is_in_legend(*character);
    let is_square = |character: &char| "#.|~".contains(*character) || is_in_legend(*character);
    // A heading's own marks, as in `### Crypt ###`, are set off by spaces and are not squares.
    let inside = line.trim_matches('#');
    let inside = if inside.starts_with(' ') && !inside.starts_with("  ") { inside } else { line };
    let letters = || inside.chars().filter(is_letter);
    letters().count() > inside.chars().filter(is_square).count()
        && letters().collect::<FxHashSet<_>>().len() > 1
        && letters().any(char::is_alphabetic)
}

fn is_horizontal_line(line: &str) -> bool {
    !line.is_empty() && ['=', '-'].iter().any(|stroke| line.chars().all(|character| character == *stroke))
}

/// Whether a line of `=` or `-` underlines a title, and is not the top wall of a room.
fn is_underline(line: &str, previous: &str, next: &str) -> bool {
    is_horizontal_line(line) && !previous.is_empty() && !next.starts_with(['|', '+'])
}
