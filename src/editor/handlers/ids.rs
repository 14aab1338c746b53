//! Finds the thing that a command means, and gives it the id that a link to it needs.

use crate::edit::{Draft, SeededRng};
use crate::editor::command::PlaceArg;
use crate::editor::{Editor, Outcome};
use crate::sheet::{Id, Sheet, ThingKey};

/// The thing at a place, or with no place the one under the cursor.
pub(crate) fn thing_meant(editor: &Editor, place: Option<PlaceArg>) -> Outcome<ThingKey> {
    let (place, named) = match place {
        Some(place) => editor.open.resolve(&place)?,
        None => (editor.open.cursor, None),
    };
    if let Some(key) = named {
        return Ok(key);
    }
    if place == editor.open.cursor {
        return Ok(editor.open.thing_here()?.0);
    }
    let things = editor.plan().floor(place.floor).things_at(place.square);
    let first = things.min_by_key(|(_, thing)| (thing.side.is_some(), thing.kind));
    first.map(|(key, _)| key).ok_or_else(|| format!("there is no thing at {}", place.square))
}

/// The thing's id, which it is given now if it has none. Links to a duplicate would mean another
/// thing.
pub(crate) fn linkable_id(draft: &mut Draft, rng: &mut SeededRng, key: ThingKey) -> Outcome<Id> {
    let sheet = draft.sheet();
    let thing = sheet.thing(key).ok_or("that thing is gone")?;
    if let Some(id) = &thing.id {
        if first_with_id(sheet, id) != Some(key) {
            return Err(format!(
                "the id `{id}` means an earlier thing; give this one its own first"
            ));
        }
        return Ok(id.clone());
    }
    let id = rng.id_like(thing, |id| first_with_id(sheet, id).is_some());
    draft.change_thing(key, |thing| thing.id = Some(id.clone()))?;
    Ok(id)
}

fn first_with_id(sheet: &Sheet, id: &Id) -> Option<ThingKey> {
    for (key, thing) in sheet.things_in_order() {
        if thing.id.as_ref() == Some(id) {
            return Some(key);
        }
    }
    None
}
