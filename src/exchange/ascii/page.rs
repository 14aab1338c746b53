//! Splits a text file into its maps, each with its title.

use super::lines::{self, IsInLegend, TextLine};
use super::{Preset, code, marked};
use crate::exchange::importing::{ImportError, MapPart, READABLE};
use crate::sheet::limits::{self, Limit};

/// Twice the rows of the tallest sheet.
const MOST_LINES: usize = 1_000_000;
/// Longer text is a sentence.
const LONGEST_TITLE: usize = 80;

/// A text file as one or more drawings.
pub(crate) struct AsciiFile<'a> {
    pub drawings: Vec<Drawing<'a>>,
    /// The preset that the way its rows are marked suggests.
    pub preset: Option<Preset>,
    /// Lines of words that are neither rows nor titles.
    pub other_lines: usize,
    /// Rows that had words beside them.
    pub annotated_rows: usize,
}

#[derive(Default)]
pub(crate) struct Drawing<'a> {
    pub title: Option<&'a str>,
    pub rows: Vec<&'a str>,
    /// The lines of the file that it takes, counting from 0.
    lines: std::ops::Range<usize>,
}

impl<'a> AsciiFile<'a> {
    /// A program is refused, unless the user `insists` that it is a map.
    pub(crate) fn read(
        text: &'a str,
        is_in_legend: IsInLegend,
        insists: bool,
    ) -> Result<Self, ImportError> {
        if text.bytes().filter(|byte| *byte == b'\n').count() > MOST_LINES {
            return Err("over the limit of 1,000,000 lines an ASCII map".into());
        }
        let mut raw: Vec<_> = text.lines().map(str::trim_end).collect();
        code::strip_ends(&mut raw);
        let marked = marked::classify(&raw, is_in_legend)?;
        let is_marked = marked.is_some();
        let preset = marked.as_ref().and_then(|marked| marked.preset);
        let mut lines =
            marked.map_or_else(|| lines::classify(&raw, is_in_legend), |marked| marked.lines);
        if !is_marked && !insists && is_program(&lines) {
            return Err(format!(
                "this is a program or its data, not a map; {READABLE}, and --from ascii looks for \
                 one in any text"
            )
            .into());
        }
        let mut drawings = blocks(&lines);
        if drawings.iter().any(|drawing| drawing.rows.len() > 2 && drawing.boxed_title().is_none())
            && !is_marked
        {
            for boxed in drawings.extract_if(.., |drawing| drawing.boxed_title().is_some()) {
                lines[boxed.lines.clone()].fill(TextLine::Divider);
                lines[boxed.lines.start + 1] =
                    TextLine::Words(boxed.boxed_title().unwrap_or_default());
            }
        }
        // Beside a real map, one row on its own is an ornament or a line of the key.
        if drawings.iter().any(|drawing| drawing.rows.len() > 2) && !is_marked {
            for stray in drawings.extract_if(.., |drawing| drawing.rows.len() == 1) {
                lines[stray.lines.start] = TextLine::Words("");
            }
        }
        if drawings.is_empty() {
            return Err(format!(
                "it has no rows of squares such as `#` and `.`, so it is no map; {READABLE}"
            )
            .into());
        }
        if drawings.len() > limits::FLOORS {
            return Err(Limit::Floors.into());
        }
        for drawing in &mut drawings {
            drawing.check(&lines)?;
        }
        let titles = give_titles(&mut drawings, &lines);
        let count = |is_wanted: fn(&&TextLine) -> bool| lines.iter().filter(is_wanted).count();
        let other_lines = count(|line| matches!(line, TextLine::Words(_))) - titles;
        Ok(Self {
            drawings,
            preset,
            other_lines,
            annotated_rows: count(|line| matches!(line, TextLine::Annotated(_))),
        })
    }
}

impl<'a> Drawing<'a> {
    /// The words in it, if it is only a frame round some.
    fn boxed_title(&self) -> Option<&'a str> {
        let [top, middle, bottom] = self.rows[..] else { return None };
        let title = middle.trim_matches(|end: char| !end.is_alphanumeric());
        let is_frame = |row: &str| {
            !row.contains(|each: char| each.is_alphanumeric() || each == '.' || each == '@')
        };
        let is_word = |word: &str| word.len() > 2 && lines::is_words(word, &|_| false);
        let is_framed = [top, bottom, &middle.replace(title, "")].into_iter().all(is_frame);
        let is_plain = title.starts_with(char::is_uppercase) && !title.contains(['.', '@', '#']);
        (is_framed && is_plain && title.split(' ').any(is_word)).then_some(title)
    }

    /// Refuses rows that have no place on a floor. Tabs that indent every row alike are dropped.
    fn check(&mut self, lines: &[TextLine]) -> Result<(), ImportError> {
        let tabs = |row: &&str| row.len() - row.trim_start_matches('\t').len();
        let indent = self.rows.iter().filter(|row| !row.is_empty()).map(tabs).min().unwrap_or(0);
        for row in &mut self.rows {
            *row = row.get(indent..).unwrap_or_default();
        }
        for index in self.lines.clone() {
            let row = lines[index].row().and_then(|row| row.get(indent..)).unwrap_or_default();
            let cause = if row.contains('\t') {
                "a tab has no fixed width, so the squares after it have no place; use spaces"
                    .to_owned()
            } else if row.chars().count() > limits::SIDE as usize {
                Limit::Side.into()
            } else {
                continue;
            };
            return Err(MapPart::Line(index + 1).error(cause));
        }
        Ok(())
    }
}

/// Whether half of its words are code. A map may well have a header of settings, so those alone do
/// not count.
fn is_program(lines: &[TextLine]) -> bool {
    let words = || {
        lines
            .iter()
            .filter_map(|line| if let TextLine::Words(words) = line { Some(*words) } else { None })
    };
    let code = || words().filter(|line| lines::is_code(line));
    let has_brackets = code()
        .filter(|line| line.contains(['(', '{']) || (line.starts_with('[') && line.contains('=')))
        .count()
        > 1;
    has_brackets && 2 * code().count() >= words().count()
}

/// The runs of rows. A blank line ends one, unless it lies inside a map.
fn blocks<'a>(lines: &[TextLine<'a>]) -> Vec<Drawing<'a>> {
    // Some programs put a blank line after every line.
    let is_double_spaced =
        !lines.windows(2).any(|pair| pair.iter().all(|line| line.row().is_some()));
    let mut drawings: Vec<Drawing> = Vec::new();
    for (index, row) in
        lines.iter().enumerate().filter_map(|(index, line)| Some((index, line.row()?)))
    {
        let continued = drawings.last_mut().filter(|drawing| {
            let gap = &lines[drawing.lines.end..index];
            let above = drawing.rows.last().copied().unwrap_or_default();
            let is_one_map = || {
                (is_double_spaced && gap.len() == 1)
                    || is_cut_through(above, row, drawing.rows.len())
            };
            gap.is_empty() || (gap.iter().all(|line| *line == TextLine::Blank) && is_one_map())
        });
        match continued {
            Some(drawing) => {
                let blanks = if is_double_spaced { 0 } else { index - drawing.lines.end };
                drawing.rows.extend(std::iter::repeat_n("", blanks).chain([row]));
                drawing.lines.end = index + 1;
            }
            None => {
                drawings.push(Drawing { title: None, rows: vec![row], lines: index..index + 1 })
            }
        }
    }
    drawings
}

/// Whether the rows above and below a blank line are the inside of one map, and not the edges of
/// two.
fn is_cut_through(above: &str, below: &str, rows_above: usize) -> bool {
    let is_floor = |character: char| matches!(character, '.' | ' ' | '·');
    let is_inside = |row: &str| {
        let row = row.trim_start();
        !row.starts_with(is_floor)
            && !row.ends_with(is_floor)
            && 3 * row.matches(is_floor).count() >= row.chars().count()
    };
    above.chars().count() == below.chars().count()
        && (is_inside(below) || (is_inside(above) && rows_above > 1))
}

/// Gives each drawing the title above it, or in a file that names its levels afterwards, the one
/// below. Returns how many it gave.
fn give_titles<'a>(drawings: &mut [Drawing<'a>], lines: &[TextLine<'a>]) -> usize {
    let is_words = |index: Option<usize>| {
        matches!(index.and_then(|index| lines.get(index)), Some(TextLine::Words(_)))
    };
    let come_after = drawings.len() > 1
        && drawings.iter().all(|drawing| is_words(Some(drawing.lines.end)))
        && !drawings.iter().all(|drawing| is_words(drawing.lines.start.checked_sub(1)));
    for index in 0..drawings.len() {
        let own = drawings[index].lines.clone();
        let gap = if come_after {
            own.end..drawings.get(index + 1).map_or(lines.len(), |next| next.lines.start)
        } else {
            index.checked_sub(1).map_or(0, |previous| drawings[previous].lines.end)..own.start
        };
        drawings[index].title = title_among(&lines[gap], come_after || drawings.len() == 1);
    }
    drawings.iter().filter(|drawing| drawing.title.is_some()).count()
}

/// The value of a line such as `name: Crypt`, or else the first line of a paragraph: the first one
/// if `is_first_best`, and otherwise the last.
fn title_among<'a>(lines: &[TextLine<'a>], is_first_best: bool) -> Option<&'a str> {
    let words =
        |line: &TextLine<'a>| if let TextLine::Words(words) = line { Some(*words) } else { None };
    let clean = |line: &'a str| {
        line.trim_matches(|end: char| end.is_whitespace() || "#=-*/;:\"'".contains(end))
    };
    let named = lines.iter().filter_map(words).rev().find_map(|line| {
        let (key, value) = clean(line).split_once([':', '='])?;
        ["name", "title"]
            .iter()
            .any(|known| key.trim().eq_ignore_ascii_case(known))
            .then_some(value)
    });
    let firsts =
        lines.split(|line| words(line).is_none()).filter_map(|paragraph| words(paragraph.first()?));
    let is_title = |line: &&'a str| {
        line.contains(char::is_alphanumeric)
            && line.len() <= LONGEST_TITLE
            && !line.ends_with('.')
            && !lines::is_code(line)
    };
    let mut titles = firsts.filter(is_title);
    named.or_else(|| if is_first_best { titles.next() } else { titles.next_back() }).map(clean)
}
