//! Finds maps in files that mark their rows, so that no line's looks need be judged.

use super::lines::{IsInLegend, TextLine, is_words};
use super::{Preset, code};
use crate::exchange::importing::ImportError;

pub(crate) struct MarkedLines<'a> {
    pub lines: Vec<TextLine<'a>>,
    /// The preset that the marks suggest.
    pub preset: Option<Preset>,
}

/// `None` if no rows are marked.
pub(crate) fn classify<'a>(
    lines: &[&'a str],
    is_in_legend: IsInLegend,
) -> Result<Option<MarkedLines<'a>>, ImportError> {
    let mut classified: Vec<_> = lines
        .iter()
        .map(|line| if line.is_empty() { TextLine::Blank } else { TextLine::Words(line) })
        .collect();
    let preset = if lines.iter().any(|line| line.trim() == "ENDMAP") {
        mark_blocks(lines, &mut classified)?;
        // NetHack has the same keywords, but its own walls.
        classified
            .iter()
            .filter_map(|line| line.row())
            .all(|row| !row.contains("---"))
            .then_some(Preset::Dcss)
    } else {
        mark_wrapped(lines, &mut classified, is_in_legend)
            .filter(|wrapper| *wrapper == "D:")
            .map(|_| Preset::Angband)
    };
    Ok(classified
        .iter()
        .any(|line| line.row().is_some())
        .then_some(MarkedLines { lines: classified, preset }))
}

/// Marks the rows between each `MAP` and its `ENDMAP`.
fn mark_blocks<'a>(lines: &[&'a str], classified: &mut [TextLine<'a>]) -> Result<(), ImportError> {
    let mut opened = None;
    for (index, line) in lines.iter().enumerate() {
        classified[index] = match (line.trim(), opened) {
            ("MAP", Some(_)) => break,
            ("MAP" | "ENDMAP", _) => {
                opened = (line.trim() == "MAP").then_some(index + 1);
                TextLine::Divider
            }
            (_, Some(_)) => TextLine::Row(line),
            (_, None) => continue,
        };
    }
    opened.map_or(Ok(()), |number| Err(format!("line {number}: this `MAP` has no `ENDMAP`").into()))
}

/// Marks each run of lines that have one wrapper round rows of squares. Returns the last such
/// wrapper.
fn mark_wrapped<'a>(
    lines: &[&'a str],
    classified: &mut [TextLine<'a>],
    is_in_legend: IsInLegend,
) -> Option<&'a str> {
    let unwrap = |line: &'a str| unwrap(line, is_in_legend);
    let wrapper_of = |line: &'a str| unwrap(line).map(|(wrapper, _)| wrapper);
    let mut index = 0;
    let mut found = None;
    for run in lines.chunk_by(|one, other| wrapper_of(one) == wrapper_of(other)) {
        let rows = || run.iter().filter_map(|line| unwrap(line)).map(|(_, row)| row);
        let is_drawn = |row: &&str| {
            !is_words(row, is_in_legend)
                && row.contains(|each: char| "#%.|".contains(each) || is_in_legend(each))
        };
        if run.len() >= 3 && 2 * rows().filter(is_drawn).count() > run.len() {
            for (line, row) in classified[index..].iter_mut().zip(rows()) {
                *line = TextLine::Row(row);
            }
            found = wrapper_of(run[0]);
        }
        index += run.len();
    }
    found
}

/// Splits `D:#..#`, `// #..#` or `"#..#",` into its wrapper and its row.
fn unwrap<'a>(line: &'a str, is_in_legend: IsInLegend) -> Option<(&'a str, &'a str)> {
    let trimmed = line.trim_start();
    // The first row may share its line with the array's name, but `load("crypt")` is no row.
    let is_row = |(before, row): &(&str, &str)| {
        before.is_empty() || (row.len() > 2 && !is_words(row, is_in_legend))
    };
    if let Some((_, row)) = code::quoted_row(line).filter(is_row) {
        return Some(("\"", row));
    }
    let tag = trimmed
        .find(|character: char| !character.is_ascii_alphabetic())
        .filter(|end| *end > 0 && trimmed[*end..].starts_with(':'));
    let end = tag.map(|end| end + 1).or(trimmed.starts_with("// ").then_some(3))?;
    Some(trimmed.split_at(end))
}
