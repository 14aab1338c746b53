//! The lines that git writes round a conflict.
//!
//! Seven `<`, `=` or `>` are also a row of ramps or a crawl, and a note may hold anything. So a
//! file is refused outright only for a whole set of markers, and a lone one is named only where it
//! has made the file unreadable.

use memchr::memmem;

use super::ReadError;
use crate::sheet::Terrain;

pub(crate) const UNRESOLVED: &str = "a merge conflict that is not resolved yet; make sure that both \
                              branches' versions can be read, run `crawlspace init --git`, and \
                              merge again with `git checkout -m FILE`";

const OPENING: &str = "<<<<<<<";
const BASE: &str = "|||||||";
const DIVIDER: &str = "=======";
const CLOSING: &str = ">>>>>>>";

/// Returns an error at the first whole set of markers, wherever it stands.
pub(crate) fn refuse(text: &str) -> Result<(), ReadError> {
    match first_opening(text) {
        Some(opening) if is_divided_and_closed(&text[opening..]) => {
            Err(ReadError::at(text, opening, UNRESOLVED))
        }
        _ => Ok(()),
    }
}

/// Whether a line starts as one of the markers does.
pub(crate) fn starts_with_marker(line: &str) -> bool {
    [OPENING, BASE, DIVIDER, CLOSING].iter().any(|marker| line.starts_with(marker))
}

/// Whether a line is a marker with a label, such as `<<<<<<< HEAD`, that no row of a map could be
/// taken for.
pub(crate) fn is_labelled(line: &str) -> bool {
    for marker in [OPENING, BASE, CLOSING] {
        if let Some(rest) = after_marker(line, marker)
            && let Some(label) = rest.strip_prefix(' ')
        {
            return label
                .trim_end()
                .chars()
                .any(|character| Terrain::from_char(character).is_none());
        }
    }
    false
}

/// Where the first line that is a labelled opening marker starts.
fn first_opening(text: &str) -> Option<usize> {
    for offset in memmem::find_iter(text.as_bytes(), OPENING) {
        let starts_line = offset == 0 || text[..offset].ends_with('\n');
        if starts_line && text[offset..].lines().next().is_some_and(is_labelled) {
            return Some(offset);
        }
    }
    None
}

/// Whether `text` has a divider, and a closing marker after that.
fn is_divided_and_closed(text: &str) -> bool {
    let mut is_divided = false;
    for line in text.lines() {
        if is_divided && line.starts_with(CLOSING) {
            return true;
        }
        if after_marker(line, DIVIDER).is_some_and(|rest| rest.trim().is_empty()) {
            is_divided = true;
        }
    }
    false
}

/// The rest of a line that starts with `marker`. Git can be set to write longer markers, so any
/// more of the same character belong to the marker.
fn after_marker<'a>(line: &'a str, marker: &str) -> Option<&'a str> {
    let rest = line.strip_prefix(marker)?;
    Some(rest.trim_start_matches(&marker[..1]))
}
