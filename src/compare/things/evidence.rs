//! What a thing can be known by.
//!
//! - Its **site** is its place, or the edge that it stands in, together with its kind.
//! - Its **contents** are all its keys except its id and its square.
//! - It is **bare** if it has no keys but an id, a kind and a square.
//! - An id is **made up** if the editor gave it, as with `door-k3f9`. Any other id is **chosen**.

use crate::sheet::{Direction, Id, Place, Thing, ThingKey};
use crate::text::emit;

/// A thing of either version, with its place in new terms.
#[derive(Clone, Copy)]
pub(crate) struct Located<'a> {
    pub key: ThingKey,
    pub thing: &'a Thing,
    /// `None` for an old thing whose floor was deleted.
    pub place: Option<Place>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct ThingSite<'a> {
    place: Place,
    side: Option<Direction>,
    kind: &'a str,
}

impl<'a> Located<'a> {
    pub(crate) fn id(self) -> Option<&'a Id> {
        self.thing.id.as_ref()
    }

    pub(crate) fn kind(self) -> &'a str {
        self.thing.kind_name()
    }

    pub(crate) fn site(self) -> Option<ThingSite<'a>> {
        let mut site = ThingSite { place: self.place?, side: None, kind: self.kind() };
        if let Some(side) = self.thing.side {
            let edge = site.place.square.side(side).as_stored();
            site.place.square = edge.square;
            site.side = Some(edge.direction);
        }
        Some(site)
    }

    pub(crate) fn contents(self) -> String {
        let mut table = self.thing.to_table();
        table.retain(|key, _| key != "id" && key != "at");
        emit::inline_table(&table)
    }

    /// The contents of a thing that must be known by them, since it has no id. It is `None` if the
    /// thing has an id, or is bare.
    pub(crate) fn identifying_contents(self) -> Option<String> {
        if self.id().is_some() || self.is_bare() { None } else { Some(self.contents()) }
    }

    pub(crate) fn is_bare(self) -> bool {
        self.thing.to_table().keys().all(|key| ["id", "kind", "at"].contains(&key.as_str()))
    }

    pub(crate) fn has_made_up_id(self) -> bool {
        self.id().is_some_and(|id| Id::is_made_up(id.as_str()))
    }

    pub(crate) fn has_chosen_id(self) -> bool {
        self.id().is_some() && !self.has_made_up_id()
    }

    /// Whether this old thing and `new` differ in nothing but where they stand.
    pub(crate) fn equals_but_for_place(self, new: Located) -> bool {
        *new.thing == Thing { floor: new.thing.floor, at: new.thing.at, ..self.thing.clone() }
    }

    /// Whether this old thing could have been given the id that `new` has. Nobody renames a thing
    /// to a made-up id. The editor gives those only to new things, and to things that have no id.
    pub(crate) fn may_take_id_of(self, new: Located) -> bool {
        self.id().is_none() || !new.has_made_up_id()
    }

    pub(crate) fn is_on_floor_of(self, other: Located) -> bool {
        self.place.map(|place| place.floor) == other.place.map(|place| place.floor)
    }
}
