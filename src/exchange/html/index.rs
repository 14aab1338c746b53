//! The index of a folder of pages.

use std::path::{Path, PathBuf};

use maud::{Markup, html};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_encode};

use super::picture::Photographer;
use super::{document, faults};
use crate::checks::CheckedDocument;
use crate::exchange::svg::rooms::FloorRooms;
use crate::sheet::{Kind, words};

/// The bytes of a file's name that a link spells with `%`.
const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'_').remove(b'.');

pub(crate) struct IndexEntry(Markup);

impl IndexEntry {
    /// `page` is the way from the index to the sheet's page.
    pub(crate) fn new(page: &Path, checked: &CheckedDocument) -> Self {
        let plan = checked.plan();
        let sheet = plan.sheet();
        let file = shown(page);
        let cover = plan
            .floors()
            .next()
            .and_then(|floor| Photographer::for_so_many(100).cover(floor, &FloorRooms::of(floor)));
        let count = |kind: Kind| sheet.things.values().filter(|thing| thing.kind == kind).count();
        let mut figures = vec![words::count(sheet.floors.len(), "floor")];
        figures.extend([Kind::Pack, Kind::Chest, Kind::Rest].map(|kind| kind.counted(count(kind))));
        Self(html! {
            a.level href=(address(page)) {
                @if let Some(cover) = cover { (cover) }
                h2 { (super::title_of(sheet).unwrap_or(&file)) }
                p { code { (file) } }
                p { (figures.join(" · ")) }
                p { (faults::verdict(checked)) }
            }
        })
    }

    /// The entry of a sheet whose page could not be written.
    pub(crate) fn missing(page: &Path) -> Self {
        Self(html! {
            div.level { h2 { (shown(page)) } p { span.chip.error { "could not be exported" } } }
        })
    }
}

pub(crate) fn index(entries: &[IndexEntry]) -> String {
    let body = html! {
        h1 { "Levels " small { (words::count(entries.len(), "sheet")) } }
        ul.levels { @for IndexEntry(entry) in entries { li { (entry) } "\n" } }
    };
    document::index("Levels", &body)
}

/// The sheet's name within the folder, the same on every system.
fn shown(page: &Path) -> String {
    let sheet: PathBuf = page.with_extension("");
    let parts: Vec<_> = sheet.iter().map(|part| part.to_string_lossy()).collect();
    parts.join("/")
}

fn address(page: &Path) -> String {
    let parts =
        page.iter().map(|part| percent_encode(part.as_encoded_bytes(), ESCAPED).to_string());
    parts.collect::<Vec<_>>().join("/")
}
