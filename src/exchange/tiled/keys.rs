//! Which properties of an object are keys of its thing. The export and the import must agree on it.

use crate::sheet::{Field, SheetFormat, Thing, WireAction, WireKind};

/// The field that a property means on a thing, in a map of this format. Each list of `release` is a
/// property of its own, such as `release.shuts`.
pub(crate) fn field_of(format: SheetFormat, thing: &Thing, property: &str) -> Option<Field> {
    match release_lists().find(|list| list.name() == property) {
        Some(list) => format.field_of(thing, Field::Release.name()).and(Some(list)),
        None => format.field_of(thing, property),
    }
}

pub(crate) fn release_lists() -> impl Iterator<Item = Field> {
    WireAction::ALL.into_iter().map(|action| Field::Wire(WireKind::Releases(action)))
}
