//! The key to the rooms: what each looks like, and what is in it.

use std::collections::BTreeMap;

use indexmap::IndexMap;
use maud::{Markup, html};

use super::picture::Photographer;
use super::refer::{facts, listed, sentence_case};
use super::{PageFacts, about, pacing};
use crate::exchange::svg::names;
use crate::exchange::svg::rooms::{KeyNumber, MOST_ROOMS, MapRoom};
use crate::plan::FloorPlan;
use crate::sheet::{Kind, Length, Rect, Square, Terrain, Thing, ThingKey};

/// The rooms after this many have no picture.
const MOST_PICTURES: usize = 400;

pub(super) fn section(page: &PageFacts) -> Markup {
    let rooms_of = |floor: &FloorPlan| page.map.rooms_on(floor.handle);
    let count: usize = page.map.floors.iter().map(|floor| rooms_of(floor).rooms.len()).sum();
    let photographer = Photographer::for_so_many(count);
    let mut photographers = std::iter::repeat_n(&photographer, MOST_PICTURES);
    html! {
        @if count > MOST_PICTURES {
            p.notice {
                "Only the first " (MOST_PICTURES) " of " (count) " rooms have a picture. "
                "A page of one floor has more."
            }
        }
        @for floor in page.map.floors {
            @let mut contents = contents_of_rooms(page, *floor);
            div.floor-key id={ "rooms-" (page.plan.sheet().floor_number(floor.handle)) } {
                h3 { (names::of_floor(*floor)) }
                @if rooms_of(floor).is_cut_short {
                    p.notice { "Only the first " (MOST_ROOMS) " rooms of this floor are listed." }
                }
                @for room in &rooms_of(floor).rooms {
                    @let things = contents.remove(&Some(room.number)).unwrap_or_default();
                    (entry(page, room, &things, photographers.next())) "\n"
                }
                @if let Some(things) = contents.get(&None) {
                    article.entry.passages {
                        div { h4 { "Outside the rooms" } (holdings(page, things)) }
                    }
                } @else if rooms_of(floor).rooms.is_empty() {
                    p.quiet { "This floor has no rooms, and nothing in its passages." }
                }
            }
        }
    }
}

/// The things of each room. `None` stands for the passages. A plain door is part of no room.
fn contents_of_rooms(
    page: &PageFacts,
    floor: FloorPlan,
) -> BTreeMap<Option<KeyNumber>, Vec<ThingKey>> {
    let mut contents = BTreeMap::<_, Vec<_>>::new();
    for (key, thing) in floor.things() {
        let has_words = thing.note.is_some() || names::given(thing).is_some();
        let is_plain = thing.kind == Kind::Door && !has_words && !thing.secret;
        if thing.kind != Kind::Room && !is_plain && !thing.is_expectation_marker() {
            let room = page.map.room_at(thing.place());
            contents.entry(room.map(|room| room.number)).or_default().push(key);
        }
    }
    contents
}

fn entry(
    page: &PageFacts,
    room: &MapRoom,
    things: &[ThingKey],
    photographer: Option<&Photographer>,
) -> Markup {
    let floor = page.plan.floor(room.floor);
    let squares = page.map.rooms_on(room.floor).squares(floor, room);
    let drawn = room.thing.map(|key| page.plan.thing(key));
    html! {
        article.entry id=(page.map.link_to_room(room)) {
            @if let Some(picture) = photographer.and_then(|it| it.picture(floor, &squares, &room.name)) {
                (picture)
            }
            div {
                h4.unnamed[drawn.is_none()] { (page.room_link(room)) }
                p.where { (sentence_case(&describe(floor, drawn, &squares).join(" · "))) }
                @if let Some(drawn) = drawn { (page.note(drawn)) }
                (holdings(page, things))
            }
        }
    }
}

/// Its type, its size, its ceiling, and what is underfoot.
fn describe(floor: FloorPlan, drawn: Option<&Thing>, squares: &[Square]) -> Vec<String> {
    let mut parts = Vec::from_iter(drawn.and_then(|room| room.type_name.clone()));
    let Some(bounds) = Rect::around(squares.iter().copied()) else {
        parts.push("no open squares of its own".to_owned());
        return parts;
    };
    let side = floor.plan.rules().measures.square.in_metres();
    let metres = |squares: i32| (f64::from(squares) * side * 10.0).round() / 10.0;
    parts.push(format!("{} by {} m", metres(bounds.size().width), metres(bounds.size().height)));
    match squares.iter().map(|square| floor.ceiling(*square)).max() {
        Some(highest) if highest < Length::SKY => {
            parts.push(format!("{} m high", highest.in_metres()))
        }
        _ => parts.push("open to the sky".to_owned()),
    }
    for (terrain, word) in [(Terrain::Water, "water"), (Terrain::Air, "a drop")] {
        if squares.iter().any(|square| floor.terrain(*square) == terrain) {
            parts.push(word.to_owned());
        }
    }
    parts
}

/// The notes, then the packs, the loot and whatever else is there.
fn holdings(page: &PageFacts, keys: &[ThingKey]) -> Markup {
    let mut packs = Vec::new();
    let mut loot = Vec::new();
    let mut others = IndexMap::<_, Vec<_>>::new();
    for &key in keys {
        let thing = page.plan.thing(key);
        match thing.kind {
            Kind::Pack => packs.push(html! {
                (page.thing_link(key)) (about::contents(page, thing))
                @if let Some(chip) = pacing::necessity(page, key) { " " (chip) }
            }),
            Kind::Chest | Kind::Key => {
                loot.push(html! { (page.thing_link(key)) (about::contents(page, thing)) })
            }
            Kind::Note if thing.note.is_some() => {}
            _ => others.entry(names::of_thing(page.plan, thing)).or_default().push(key),
        }
    }
    let others = others.iter().map(|(name, keys)| {
        html! { (page.thing_link_saying(keys[0], name)) @if keys.len() > 1 { " ×" (keys.len()) } }
    });
    let mut rows = Vec::new();
    for (label, items) in [("packs", packs), ("loot", loot), ("also", others.collect())] {
        if !items.is_empty() {
            rows.push((label.to_owned(), listed(items)));
        }
    }
    html! {
        @for key in keys.iter().filter(|key| page.plan.thing(**key).note.is_some()) {
            div.noted { (page.note(page.plan.thing(*key))) cite { (page.thing_link(*key)) } }
        }
        (facts(&rows))
    }
}
