//! Tells the rows of a map from the other lines of a text file.

use rustc_hash::FxHashSet;

/// Whether `--legend` defines a character. Such a character is a square even if it is a letter.
pub(crate) type IsInLegend<'a> = &'a dyn Fn(char) -> bool;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum TextLine<'a> {
    Blank,
    /// A code fence, or a line across the page.
    Divider,
    Words(&'a str),
    Row(&'a str),
    /// A row that had words beside it.
    Annotated(&'a str),
}

impl<'a> TextLine<'a> {
    pub(crate) fn row(self) -> Option<&'a str> {
        if let Self::Row(row) | Self::Annotated(row) = self { Some(row) } else { None }
    }
}

/// Reads each line by its looks, and by those of its neighbours.
pub(crate) fn classify<'a>(lines: &[&'a str], is_in_legend: IsInLegend) -> Vec<TextLine<'a>> {
    let mut classified: Vec<TextLine> = Vec::with_capacity(lines.len());
    for (index, &line) in lines.iter().enumerate() {
        let above = classified.last().and_then(|line| line.row());
        let next = lines.get(index + 1).copied().unwrap_or_default();
        classified.push(match line {
            "" => TextLine::Blank,
            _ if is_fence(line) || is_divider(line, above, next, is_in_legend) => TextLine::Divider,
            _ if let Some(row) = without_margin(line, above, next, is_in_legend) => {
                TextLine::Annotated(row)
            }
            _ if is_remark(line, above, next, is_in_legend) => TextLine::Words(line),
            _ if is_words(line, is_in_legend) && !fits_the_map(line, above, next) => {
                TextLine::Words(line)
            }
            _ => TextLine::Row(line),
        });
    }
    // Where a page has a map in a fence, what is outside the fences is not one, be it a table or a
    // list.
    let fenced = || {
        lines.iter().scan(false, |is_inside, line| {
            *is_inside ^= is_fence(line);
            Some(*is_inside)
        })
    };
    if fenced().zip(&classified).any(|(is_inside, line)| is_inside && line.row().is_some())
        && lines.iter().filter(|line| is_fence(line)).count() > 1
    {
        for (line, _) in classified.iter_mut().zip(fenced()).filter(|(_, is_inside)| !is_inside) {
            *line = line.row().map_or(*line, TextLine::Words);
        }
    }
    classified
}

/// Whether a line reads as words: it has a run of different letters, and more letters than squares.
pub(crate) fn is_words(line: &str, is_in_legend: IsInLegend) -> bool {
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

/// Whether a line looks like a program or its data: `spawn("torch", 3, 4)`, `width = 3` or
/// `[node name="Map"]`.
pub(crate) fn is_code(line: &str) -> bool {
    let is_name = |character: char| character.is_ascii_alphanumeric() || character == '_';
    let line = line.trim();
    let is_call = line
        .split_once('(')
        .is_some_and(|(name, _)| name.ends_with(is_name) && !name.contains(", "));
    let is_assignment = line
        .split_once('=')
        .is_some_and(|(name, _)| name.trim().len() > 1 && name.trim_end().ends_with(is_name));
    is_call
        || is_assignment
        || line.ends_with(['{', '[', ';'])
        || line.starts_with("#include")
        || line.strip_prefix('[').is_some_and(|rest| rest.starts_with(is_name))
}

fn width(line: &str) -> usize {
    line.chars().count()
}

fn is_wall(character: char) -> bool {
    "#|+█".contains(character) || super::preset::is_box_drawing(character)
}

fn is_fence(line: &str) -> bool {
    line.trim_start().starts_with("```")
}

fn is_stroke(line: &str) -> bool {
    !line.is_empty()
        && ['=', '-'].iter().any(|stroke| line.chars().all(|character| character == *stroke))
}

/// Whether a line of `=` or `-` underlines a title or parts two levels, and is not the wall of a
/// room.
fn is_divider(line: &str, above: Option<&str>, next: &str, is_in_legend: IsInLegend) -> bool {
    let has_side_wall = |row: &str| row.trim_start().starts_with(['|', '+']);
    let is_inside = above.is_some_and(|above| above.contains('.') && width(above) == width(line));
    is_stroke(line)
        && !(is_inside
            || has_side_wall(next)
            || above.is_some_and(has_side_wall)
            || line.starts_with(is_in_legend))
}

/// A row full of monsters' letters can look like words. It is still a row if it lines up with the
/// map that it touches.
fn fits_the_map(line: &str, above: Option<&str>, next: &str) -> bool {
    let trimmed = line.trim_start();
    // Whatever begins the row above may be a wall too, as in `X P X`.
    let wall_above = above.and_then(|above| above.trim_start().chars().next());
    let is_walled = (trimmed.starts_with(is_wall) && trimmed.ends_with(is_wall))
        || wall_above.is_some_and(|wall| trimmed.starts_with(wall) && trimmed.ends_with(wall));
    let is_solid = !trimmed.contains([' ', ':']);
    match above {
        // What follows a solid wall, and has no wall or floor itself, is the next title.
        Some(above)
            if above.trim_start().chars().all(is_wall)
                && !trimmed.contains(|each| is_wall(each) || each == '.') =>
        {
            false
        }
        Some(above) if width(above) == width(line) => {
            is_walled || is_solid || trimmed.contains('.') && width(next) == width(line)
        }
        Some(_) => {
            !next.is_empty()
                && !trimmed.starts_with("## ")
                && !trimmed.starts_with("### ")
                && (is_walled || is_solid && trimmed.contains(['.', '#']))
        }
        None => {
            width(next) == width(line)
                && is_solid
                && !is_stroke(next)
                && !(trimmed.chars().all(char::is_alphanumeric) && next.starts_with(is_wall))
        }
    }
}

/// Whether a line has no words and yet is no row: a comment such as `; 1`, a level's number or
/// size, a ruler, an item of a list, or the end of a quotation.
fn is_remark(line: &str, above: Option<&str>, next: &str, is_in_legend: IsInLegend) -> bool {
    let trimmed = line.trim_start();
    if trimmed.starts_with(is_in_legend) {
        return false;
    }
    let is_flush = above.into_iter().chain([next]).any(|other| width(other) == width(line));
    let is_comment = [";", "//"].iter().any(|mark| trimmed.starts_with(mark))
        && (!is_flush || !trimmed.ends_with(is_wall) && trimmed.contains(' '));
    let is_numbers = trimmed.chars().all(|each| each.is_ascii_digit() || " ,x:.)".contains(each))
        && trimmed.starts_with(|first: char| first.is_ascii_digit());
    let is_numbered_heading =
        trimmed.strip_prefix("# ").is_some_and(|number| number.parse::<u32>().is_ok());
    let is_list_item = trimmed
        .strip_prefix("- ")
        .is_some_and(|item| item.starts_with(char::is_alphanumeric) && !item.ends_with(['-', '|']));
    is_comment
        || is_list_item
        || is_numbered_heading
        || trimmed.starts_with("01234")
        || (is_numbers && !is_flush && trimmed.matches('.').count() < 2)
        || (!is_flush && trimmed.chars().all(|each| "\"'[](){};,".contains(each)))
}

/// The row in a line such as `#..@..#   @ is you`.
fn without_margin<'a>(
    line: &'a str,
    above: Option<&str>,
    next: &str,
    is_in_legend: IsInLegend,
) -> Option<&'a str> {
    let has_word = |text: &str| {
        text.as_bytes()
            .windows(3)
            .any(|three| three.iter().all(u8::is_ascii_alphabetic) && three[0] != three[1])
    };
    if !has_word(line) || line.ends_with(is_wall) {
        return None;
    }
    let splits = line.match_indices("  ").take(64).map(|(at, _)| line.split_at(at));
    let rows = splits.filter(|(row, margin)| {
        let is_row =
            width(row.trim_start()) > 2 && !row.ends_with(' ') && !is_words(row, is_in_legend);
        let ends_like_words =
            margin.ends_with(|last: char| last.is_alphanumeric() || ".)".contains(last));
        is_row
            && ends_like_words
            && !margin.contains("..")
            && has_word(margin)
            && is_words(margin, is_in_legend)
    });
    let neighbour = above.or(next.split("  ").next().filter(|row| !row.is_empty()))?;
    rows.map(|(row, _)| row)
        .filter(|row| width(row) == width(neighbour) || row.ends_with(is_wall))
        .min_by_key(|row| width(row).abs_diff(width(neighbour)))
}
