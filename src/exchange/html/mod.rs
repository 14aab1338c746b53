//! The page: one HTML file, for a reader who has no terminal. `docs/page.md` says what it shows.
//!
//! All of its words and markup are made here, by templates that escape whatever they are given. Its
//! script only shows, hides and moves them, and knows none of the rules of play.

mod about;
mod document;
mod faults;
mod fits;
mod floors;
mod index;
mod overview;
mod pace_chart;
mod pacing;
mod picture;
mod refer;
mod room_key;
mod trace;
mod unlocking;
mod viewpoint;
mod walkthrough;

use maud::{Markup, html};

pub(crate) use index::{IndexEntry, index};

use super::svg::map::MapDrawing;
use super::svg::names;
use super::svg::writer::SvgWriter;
use crate::checks::CheckedDocument;
use crate::plan::{FloorPlan, Plan};
use crate::sheet::Sheet;
use crate::travel::Cancel;
use crate::travel::pace::Pace;
use crate::travel::play::{Fights, UnlockOrder};
use walkthrough::ShownPlays;

/// What every part of the page is made from.
struct PageFacts<'a> {
    checked: &'a CheckedDocument,
    plan: &'a Plan,
    map: MapDrawing<'a>,
    /// The order of unlocking, or why there is none.
    order: Result<UnlockOrder, &'static str>,
    pace: &'a Pace,
}

/// One of the tabs beside the map.
struct PageSection {
    id: &'static str,
    title: &'static str,
    body: Markup,
}

pub(crate) fn write(checked: &CheckedDocument, floors: &[FloorPlan]) -> Result<String, String> {
    let plan = checked.plan();
    let order = Cancel::never(|cancel| UnlockOrder::find(plan, None, cancel));
    let fights = Cancel::never(|cancel| Fights::find(plan, cancel));
    let pace = &Cancel::never(|cancel| Pace::of(plan, fights, order.as_ref().ok(), cancel));
    let map = MapDrawing::new(checked, floors, &pace.fights);
    let page = &PageFacts { checked, plan, map, order, pace };
    let mut svg = SvgWriter::for_the_page();
    let stage = floors::stage(page, &mut svg)?;
    let plays = ShownPlays::of(page);
    let section = |id, title, body| PageSection { id, title, body };
    let sections = [
        section("overview", "Overview", overview::section(page)),
        section("rooms", "Rooms", room_key::section(page)),
        section("pacing", "Pacing", pacing::section(page)),
        section("plays", "Replays", plays.section(page)),
        section("unlocking", "Unlocking", unlocking::section(page)),
        section("fits", "Who fits", fits::section(page)),
        section("faults", "Faults", faults::section(page, &plays)),
    ];

    let cards = about::cards(page)?;
    let title = title_of(plan.sheet()).unwrap_or("Untitled level");
    let body = html! {
        header.top {
            h1 { (title) }
            a href="#faults" { (faults::verdict(checked)) }
            a.skip href="#tabs" { "Skip the map" }
        }
        (stage)
        main.panel {
            nav #tabs aria-label="Sections" tabindex="-1" {
                @for section in &sections { a href={ "#" (section.id) } { (section.title) } }
            }
            @for section in &sections {
                section id=(section.id) {
                    h2 { (section.title) }
                    (section.body)
                }
            }
        }
        (cards)
        (document::data("traces", &plays.traces()))
    };
    Ok(document::page(title, &svg.colour_rules(), &body))
}

/// The sheet's name, or that of its only floor.
fn title_of(sheet: &Sheet) -> Option<&str> {
    match &sheet.floors[..] {
        [only] => names::of_sheet(sheet).or(names::not_blank(only.heading.name.as_deref())),
        _ => names::of_sheet(sheet),
    }
}
