//! The kinds that can be placed: the game's own, and the built-in ones.

use super::{Editor, Outcome};
use crate::sheet::{Kind, Name, Rules, Thing, words};

/// Each with its name, what it is, and the other words that find it. The game's own come first.
pub(crate) fn kinds(rules: &Rules) -> impl Iterator<Item = (String, String, &'static str)> {
    let own = rules.kinds.values().map(|kind| (kind.name.to_string(), kind.meaning(), ""));
    own.chain(
        Kind::ALL
            .map(Kind::entry)
            .map(|kind| (kind.name.to_owned(), kind.meaning.to_owned(), kind.also_called)),
    )
}

/// A thing on the cursor's square, of the kind that a user has named.
pub(crate) fn new_thing(editor: &Editor, kind: &str) -> Outcome<Thing> {
    let own = &editor.plan().rules().kinds;
    let place = editor.open.cursor;
    if let Some(kind) = own.get(&Name::new(kind)) {
        return Ok(Thing::of_own_kind(kind, place));
    }
    let built_in = kind.parse().or_else(|error| Kind::also_called(kind).ok_or(error));
    built_in.map(|kind| Thing::new(kind, place)).map_err(|error| {
        match words::probably(kind, own.keys().map(Name::as_str)) {
            Some(meant) => format!("unknown kind {}; did you mean `{meant}`?", words::quoted(kind)),
            None => error.into(),
        }
    })
}
