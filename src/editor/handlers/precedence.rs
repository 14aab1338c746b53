//! Expecting that one thing comes before another, in every play.

use super::ids::{linkable_id, thing_meant};
use crate::editor::command::{Count, FirstArg, PlaceArg, ThenArg};
use crate::editor::{Command, Editor, Gesture, MenuItem, Outcome};
use crate::sheet::{Expect, ExpectKey, ExpectSort, Kind, ThingKey, words};

pub(crate) fn expect_order(
    editor: &mut Editor,
    first: Option<FirstArg>,
    then: Option<ThenArg>,
) -> Outcome {
    let Some(FirstArg(first)) = first else { return offer(editor) };
    let first = thing_meant(editor, Some(first))?;
    match then {
        Some(ThenArg(then)) => expect_before(editor, first, Some(then)),
        None => editor.start_gesture(Gesture::Precede(first)),
    }
}

/// What can be expected of the thing under the cursor, and what already is.
fn offer(editor: &mut Editor) -> Outcome {
    let (key, thing) = editor.open.thing_here()?;
    let this = PlaceArg::Pointed(key);
    let mut items = vec![
        MenuItem::running(
            "cannot be skipped",
            "every way to an exit meets it",
            Command::ExpectForced(Some(this.clone())),
        ),
        MenuItem::running(
            "comes before...",
            "point at what must wait for it",
            Command::ExpectOrder(Some(FirstArg(this)), None),
        ),
    ];
    for (number, expect) in (1..).zip(editor.sheet().expects.values()) {
        if editor.plan().ends_of(expect).is_some_and(|ends| ends.contains(&key)) {
            let command = Command::Unexpect(Some(Count(number)));
            items.push(MenuItem::running("stop expecting", editor.plan().claim(expect), command));
        }
    }
    editor.show_menu(format!("Expect that {}", thing.called()), items)
}

/// With no place, the later thing is the one under the cursor.
pub(super) fn expect_before(
    editor: &mut Editor,
    first: ThingKey,
    then: Option<PlaceArg>,
) -> Outcome {
    let then = thing_meant(editor, then)?;
    if then == first {
        return Err("a thing cannot come before itself".to_owned());
    }
    let keys = add(editor, first, &[then])?;
    let claim = editor.plan().claim(&editor.sheet().expects[&keys[0]]);
    editor.say(format!("now expecting that {claim}"));
    Ok(())
}

/// A sheet says this with one expectation for each exit.
pub(crate) fn expect_forced(editor: &mut Editor, place: Option<PlaceArg>) -> Outcome {
    let key = thing_meant(editor, place)?;
    let things = editor.sheet().things_in_order();
    let exits = things.into_iter().filter(|(_, thing)| thing.kind == Kind::Exit);
    let exits: Vec<_> = exits.map(|(exit, _)| exit).collect();
    if exits.is_empty() {
        return Err("the sheet has no exit for it to come before; place one first".to_owned());
    }
    if exits.contains(&key) {
        return Err("this is an exit; choose what must come before the exits".to_owned());
    }
    add(editor, key, &exits)?;
    let named = editor.plan().thing(key).called();
    let exits = match exits.len() {
        1 => "the exit".to_owned(),
        count => format!("each of the {}", words::count(count, "exit")),
    };
    editor.say(format!("now expecting that {named} comes before {exits}"));
    Ok(())
}

fn add(editor: &mut Editor, first: ThingKey, later: &[ThingKey]) -> Outcome<Vec<ExpectKey>> {
    editor.edit(|draft, rng| {
        let first = linkable_id(draft, rng, first)?.link();
        let mut keys = Vec::new();
        for then in later {
            let ends = [first.clone(), linkable_id(draft, rng, *then)?.link()];
            keys.push(draft.add_expect(Expect::new(ExpectSort::Order, ends))?);
        }
        Ok(keys)
    })
}
