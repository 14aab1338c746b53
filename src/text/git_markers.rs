//! The lines that git writes round a conflict.
//!
//! Seven `<`, `=` or `>` are also a row of ramps or a crawl, and a note may hold anything. So a
//! file is refused outright only for a whole set of markers, and a lone one is named only where it
//! has made the file unreadable.

use memchr::memmem;

use super::ReadError;
use crate::sheet::Terrain;

pub const UNRESOLVED: &str = "a merge conflict that is not resolved yet; make sure that both \
                              branches' versions can be read, run `crawlspace init --git`, and \
                              merge again with `git checkout -m FILE`";

/// Whether a line is a marker with a label, such as `<<<<<<< HEAD`, that no row of a map could be
/// taken for.
pub fn is_labelled(line: &str) -> bool {
    let label =
        ['<', '|', '>'].into_iter().find_map(|sign| after_marker(line, sign)?.strip_prefix(' '));
    label.is_some_and(|label| {
        label.trim_end().chars().any(|character| Terrain::from_char(character).is_none())
    })
}

/// The rest of a line that starts with seven or more of `sign`.
fn after_marker(line: &str, sign: char) -> Option<&str> {
    let rest = line.trim_start_matches(sign);
    (line.len() - rest.len() >= 7).then_some(rest)
}

/// An error at the first whole set of markers, wherever it stands.
pub fn refuse(text: &str) -> Result<(), ReadError> {
    let starts = memmem::find_iter(text.as_bytes(), "<<<<<<<")
        .filter(|at| *at == 0 || text.as_bytes()[at - 1] == b'\n');
    let mut openings = starts.filter(|at| text[*at..].lines().next().is_some_and(is_labelled));
    let Some(opening) = openings.next() else { return Ok(()) };
    let mut lines = text[opening..].lines();
    let is_whole = lines
        .any(|line| after_marker(line, '=').is_some_and(|rest| rest.trim().is_empty()))
        && lines.any(|line| after_marker(line, '>').is_some());
    if is_whole { Err(ReadError::at(text, opening, UNRESOLVED)) } else { Ok(()) }
}
