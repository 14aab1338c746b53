//! The text of notes, in which `{id}` is a link and `{{` and `}}` are braces.

use std::ops::Range;

use super::{Id, Link, Square};

/// A stretch of a note.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum NotePart<'a> {
    /// Reads as it is.
    Text(&'a str),
    /// The id between the braces.
    Link(&'a str),
}

/// The note piece by piece, each with the bytes that it takes up. A brace that opens no link is
/// only a brace.
pub(crate) fn parts(note: &str) -> impl Iterator<Item = (Range<usize>, NotePart<'_>)> {
    let mut start = 0;
    std::iter::from_fn(move || {
        let rest = Some(&note[start..]).filter(|rest| !rest.is_empty())?;
        let (length, piece) = if rest.starts_with("{{") || rest.starts_with("}}") {
            (2, NotePart::Text(&rest[..1]))
        } else if let Some(id) = link_at(rest) {
            (id.len() + 2, NotePart::Link(id))
        } else {
            let length = rest
                .bytes()
                .skip(1)
                .position(|byte| b"{}".contains(&byte))
                .map_or(rest.len(), |at| at + 1);
            (length, NotePart::Text(&rest[..length]))
        };
        start += length;
        Some((start - length..start, piece))
    })
}

fn link_at(text: &str) -> Option<&str> {
    let inside = text.strip_prefix('{')?;
    let end = inside.find(|character| !Id::admits(character) && character != '/')?;
    (end > 0 && inside[end..].starts_with('}')).then(|| &inside[..end])
}

pub(crate) fn links(note: &str) -> impl Iterator<Item = &str> {
    parts(note)
        .filter_map(|(_, piece)| if let NotePart::Link(id) = piece { Some(id) } else { None })
}

/// The note as it is read, with `square_of` giving each link's words. A broken link stays as it was
/// typed.
pub(crate) fn render(note: &str, square_of: impl Fn(&str) -> Option<String>) -> String {
    let words = parts(note).map(|(range, piece)| match piece {
        NotePart::Text(text) => text.to_owned(),
        NotePart::Link(id) => square_of(id).unwrap_or_else(|| note[range].to_owned()),
    });
    words.collect()
}

/// The note with each link for which `renamed` has a new id rewritten.
pub(crate) fn relink(note: &str, renamed: &dyn Fn(&str) -> Option<Id>) -> String {
    let words = parts(note).map(|(range, piece)| match piece {
        NotePart::Link(old) if let Some(new) = renamed(old) => format!("{{{new}}}"),
        _ => note[range].to_owned(),
    });
    words.collect()
}

/// The note with each link that is not to be kept made into plain words.
pub(crate) fn unlink(note: &str, is_kept: impl Fn(&Link) -> bool) -> String {
    let words = parts(note).map(|(range, piece)| match piece {
        NotePart::Link(id) if !is_kept(&Link::new(id)) => id,
        _ => &note[range],
    });
    words.collect()
}

/// A note that reads as exactly `text`.
pub(crate) fn escape(text: &str) -> String {
    text.replace('{', "{{").replace('}', "}}")
}

/// Each `X,Y` spelled out in a note. Leading zeros (`1,000`) and longer runs (`1,2,3`, `1.5,2`) are
/// not squares.
pub fn typed_squares(note: &str) -> impl Iterator<Item = (Range<usize>, Square)> {
    let in_word = |c: char| c.is_ascii_alphanumeric() || matches!(c, ',' | '.' | '-' | '_');
    note.split(move |c| !in_word(c)).filter_map(move |word| {
        let word = word.trim_end_matches([',', '.', '-']).trim_start_matches([',', '.']);
        let square: Square = word.contains(',').then(|| word.parse().ok())??;
        let start = word.as_ptr().addr() - note.as_ptr().addr();
        (square.to_string() == word).then_some((start..start + word.len(), square))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn braces_and_links_are_told_apart() {
        let square_of = |id: &str| (id == "gate").then(|| "19,6".to_owned());
        assert_eq!(
            render("{{é}} {gate} {lost} {a b} { }é{", square_of),
            "{é} 19,6 {lost} {a b} { }é{"
        );
        assert_eq!(render("{{{gate}}}", square_of), "{19,6}");
        assert_eq!(render(&escape("{gate} }}"), square_of), "{gate} }}");
    }

    #[test]
    fn only_plain_pairs_are_squares() {
        let found = |note| typed_squares(note).map(|(range, _)| &note[range]).collect::<Vec<_>>();
        assert_eq!(
            found("at 3,2. Then (10,0), 1,000 gold, 1,2,3, 1.5,2, 03,2 or a4,4"),
            ["3,2", "10,0"]
        );
    }
}
