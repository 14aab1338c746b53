//! The kinds that can be placed: the game's own, and the built-in ones.

use super::{Editor, Outcome};
use crate::sheet::{Field, Kind, Name, Rules, Thing, words};

/// Each with its name, what it is, and the other words that find it. The game's own come first,
/// and hide any built-in ones of the same name.
pub(crate) fn kinds(rules: &Rules) -> impl Iterator<Item = (String, String, &'static str)> {
    let own = rules.kinds.values().map(|kind| (kind.name.to_string(), kind.meaning(), ""));
    let built_in = Kind::ALL.into_iter().map(Kind::entry);
    let built_in = built_in.filter(|kind| !rules.kinds.contains_key(&Name::new(kind.name)));
    own.chain(
        built_in.map(|kind| (kind.name.to_owned(), kind.meaning.to_owned(), kind.also_called)),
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

/// A new thing that behaves as a built-in kind, and has these of its keys. It is of the game's own
/// kind if that has the same name.
pub(crate) fn part_of_puzzle(editor: &Editor, kind: Kind, fields: &[Field]) -> Outcome<Thing> {
    let name = kind.name();
    let thing = new_thing(editor, name)?;
    if thing.kind != kind {
        return Err(format!(
            "this puzzle needs {}, but the game's own kind `{name}` hides the built-in one; give \
             it `like = \"{name}\"`, or another name",
            words::one(name)
        ));
    }
    match fields.iter().find(|field| thing.field(field.name()).is_none()) {
        Some(hidden) => Err(format!(
            "this puzzle needs the built-in `{}` of {}, but a field of the game's own hides it",
            hidden.name(),
            words::one(name)
        )),
        None => Ok(thing),
    }
}
