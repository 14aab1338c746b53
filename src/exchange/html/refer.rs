//! Links to things, rooms and squares. What is on a floor that the page leaves out is only named.

use maud::{Markup, html};

use super::PageFacts;
use crate::exchange::svg::link::PageLink;
use crate::exchange::svg::names;
use crate::exchange::svg::rooms::MapRoom;
use crate::sheet::note::{self, NotePart};
use crate::sheet::{Kind, Place, Thing, ThingKey};

/// A longer list of links is cut, and the rest are counted.
const MOST_LINKS: usize = 40;

impl PageFacts<'_> {
    pub(super) fn thing_link(&self, key: ThingKey) -> Markup {
        self.thing_link_saying(key, &names::of_thing(self.plan, self.plan.thing(key)))
    }

    pub(super) fn thing_link_saying(&self, key: ThingKey, text: &str) -> Markup {
        link(self.target_of(key), text)
    }

    pub(super) fn target_of(&self, key: ThingKey) -> Option<PageLink> {
        let thing = self.plan.thing(key);
        if !self.map.shows(thing.place()) {
            return None;
        }
        if thing.kind != Kind::Room {
            return Some(PageLink::Thing(self.map.number_of(key)));
        }
        let room = self.map.rooms_on(thing.floor).rooms.iter().find(|it| it.thing == Some(key))?;
        Some(self.map.link_to_room(room))
    }

    /// The same link, and then where the thing is.
    pub(super) fn located_link(&self, key: ThingKey) -> Markup {
        let place = self.plan.thing(key).place();
        html! { (self.thing_link(key)) " " small { (self.whereabouts(place)) } }
    }

    pub(super) fn room_link(&self, room: &MapRoom) -> Markup {
        html! {
            a.room-link href={ "#" (self.map.link_to_room(room)) } {
                b.number { (room.number) } " " (room.name)
            }
        }
    }

    pub(super) fn square_link(&self, place: Place, text: &str) -> Markup {
        let floor = self.plan.sheet().floor_number(place.floor);
        let target = PageLink::Square { floor, square: place.square };
        link(Some(target).filter(|_| self.map.shows(place)), text)
    }

    /// `in Great Hall, floor 2`, or `at 3,4` outside the rooms of a sheet of one floor.
    pub(super) fn whereabouts(&self, place: Place) -> String {
        let within = match self.map.room_at(place) {
            Some(room) if room.thing.is_some() => format!("in {}", room.name),
            Some(room) => format!("in room {}", room.number),
            None => format!("at {}", place.square),
        };
        within + &self.floor_suffix(place)
    }

    /// `, floor 2`, or nothing if the sheet has one floor.
    pub(super) fn floor_suffix(&self, place: Place) -> String {
        match self.plan.sheet().floors.len() {
            1 => String::new(),
            _ => format!(", floor {}", self.plan.sheet().floor_number(place.floor)),
        }
    }

    /// A thing's note as it is read, where each square that it names is a link.
    pub(super) fn note(&self, thing: &Thing) -> Markup {
        let Some(text) = &thing.note else { return html! {} };
        html! {
            blockquote {
                @for (range, part) in note::parts(text) {
                    @match part {
                        NotePart::Text(words) => (words),
                        NotePart::Link(id) => @match self.plan.find(id) {
                            Some((key, linked)) => {
                                @let at = self.plan.sheet().describe(linked.place(), thing.floor);
                                (self.thing_link_saying(key, &at))
                            }
                            None => (text[range]),
                        },
                    }
                }
            }
        }
    }
}

pub(super) fn link(target: Option<PageLink>, text: &str) -> Markup {
    match target {
        Some(target) => html! { a href={ "#" (target) } { (text) } },
        None => html! { (text) },
    }
}

/// The items with commas between.
pub(super) fn listed(items: impl IntoIterator<Item = Markup>) -> Markup {
    joined_by(", ", items)
}

pub(super) fn joined_by(separator: &str, items: impl IntoIterator<Item = Markup>) -> Markup {
    let mut items = items.into_iter();
    let shown: Vec<_> = items.by_ref().take(MOST_LINKS).collect();
    let more = items.count();
    html! {
        @for (index, item) in shown.iter().enumerate() {
            @if index > 0 { (separator) }
            (item)
        }
        @if more > 0 { " and " (more) " more" }
    }
}

/// Rows of a label and what it labels.
pub(super) fn facts(rows: &[(String, Markup)]) -> Markup {
    html! {
        @if !rows.is_empty() {
            dl.facts { @for (label, text) in rows { dt { (sentence_case(label)) } dd { (text) } } }
        }
    }
}

pub(super) fn sentence_case(text: &str) -> String {
    let mut text = text.to_owned();
    if let Some(first) = text.get_mut(..1) {
        first.make_ascii_uppercase();
    }
    text
}
