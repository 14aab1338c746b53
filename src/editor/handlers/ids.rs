//! Gives a thing the id that a link to it needs.

use crate::edit::{Draft, SeededRng};
use crate::editor::Outcome;
use crate::sheet::{Id, Sheet, ThingKey};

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
