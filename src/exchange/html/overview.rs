//! The first tab: what the level is, in a picture and a few figures.

use indexmap::IndexMap;
use maud::{Markup, html};

use super::PageFacts;
use super::picture::Photographer;
use super::refer::{link, sentence_case};
use crate::exchange::svg::link::PageLink;
use crate::exchange::svg::names;
use crate::plan::FloorPlan;
use crate::sheet::{Kind, words};
use crate::travel::Body;

/// The kinds that the table of floors counts.
const COUNTED: [Kind; 4] = [Kind::Pack, Kind::Rest, Kind::Chest, Kind::Door];
/// The monsters after this many kinds are only counted.
const MOST_MONSTERS: usize = 60;

pub(super) fn section(page: &PageFacts) -> Markup {
    let floors = page.map.floors;
    let all_floors = page.plan.sheet().floors.len();
    let cover = floors.first().and_then(|floor| {
        Photographer::for_so_many(1).cover(*floor, page.map.rooms_on(floor.handle))
    });
    html! {
        @if let Some(cover) = cover { div.cover { (cover) } }
        @match &page.pace.play {
            Ok(_) => p.lead {
                span { "A short winning play takes " (page.pace.summary(page.plan)) "." }
                a.button href={ "#" (PageLink::Move { play: 0, moves: 0 }) } { "Step through it" }
            },
            Err(why) => p.notice { "No way to finish this level was found: " (why) "." },
        }
        div.glance { (super::pace_chart::draw(page, 1)) }
        @if floors.len() < all_floors {
            p.notice {
                "This page shows " (floors.len()) " of the sheet's " (all_floors) " floors."
            }
        }
        table.figures {
            thead { tr {
                th { "Floor" } th { "Rooms" }
                @for kind in COUNTED { th { (sentence_case(&words::plural(kind.name()))) } }
            } }
            tbody { @for floor in floors { (floor_row(page, *floor)) } }
        }
        (monsters(page))
        div.help {
            h3 { "Reading the map" }
            p {
                "Drag to pan, and scroll or pinch to zoom. Point at a thing, or tap it, to read about it and "
                "light its wires. Stairs go to where they lead, and a room's number opens its entry."
            }
            p {
                kbd { "Tab" } " goes from thing to thing. On the map, the arrows pan, "
                kbd { "+" } " and " kbd { "−" } " zoom, and "
                kbd { "Page Up" } " and " kbd { "Page Down" } " change floor. In a replay, "
                kbd { "," } " and " kbd { "." } " go by moves, and "
                kbd { "[" } " and " kbd { "]" } " by deeds."
            }
        }
    }
}

fn floor_row(page: &PageFacts, floor: FloorPlan) -> Markup {
    let number = page.plan.sheet().floor_number(floor.handle);
    html! {
        tr {
            th scope="row" { (link(Some(PageLink::Floor(number)), &names::of_floor(floor))) }
            td { (page.map.rooms_on(floor.handle).rooms.len()) }
            @for kind in COUNTED {
                td { (floor.things().filter(|(_, it)| it.kind == kind).count()) }
            }
        }
    }
}

/// Each kind of monster, with how many there are and a link to the first.
fn monsters(page: &PageFacts) -> Markup {
    let mut found = IndexMap::new();
    for (key, pack) in page.map.floors.iter().flat_map(|floor| floor.things()) {
        for name in &pack.members {
            found.entry(name).or_insert((key, 0)).1 += 1;
        }
    }
    html! {
        @if !found.is_empty() {
            table.figures {
                thead { tr { th { "Monster" } th { "How many" } } }
                tbody {
                    @for (name, (first, count)) in found.iter().take(MOST_MONSTERS) {
                        tr {
                            th scope="row" {
                                (page.thing_link_saying(*first, &sentence_case(name.as_str()))) " "
                                @if let Some(body) = Body::monster(page.plan.rules(), name) {
                                    small { (body.measurements()) }
                                }
                            }
                            td { (count) }
                        }
                    }
                }
            }
        }
        @if found.len() > MOST_MONSTERS {
            p.notice { (found.len() - MOST_MONSTERS) " more kinds are not listed." }
        }
    }
}
