//! A map to print or to put in a pull request: the floors one under another, then the legend,
//! faults and notes. The page draws its maps with the same code.

mod air;
mod edges;
pub(super) mod ground;
mod heights;
mod labels;
pub(super) mod legend;
pub(super) mod link;
pub(super) mod map;
pub(super) mod names;
pub(super) mod rooms;
mod signs;
mod space;
mod tags;
mod things;
pub(super) mod wires;
pub(super) mod writer;

use crate::checks::{CheckedDocument, FaultRef};
use crate::look::Role;
use crate::plan::FloorPlan;
use crate::sheet::{Kind, words};
use crate::travel::Cancel;
use crate::travel::play::Fights;
use map::{MOST_PINS, MapDrawing};
use rooms::MOST_ROOMS;
use tags::TagKind;
use wires::ArrowKind;
use writer::{SQUARE, SvgWriter, escape_text, text_width};

const MARGIN: i32 = 36;
const NARROWEST: i32 = 560;
/// Running text is no wider than this, however wide the map.
const WIDEST_TEXT: i32 = 900;
/// The lists of wires, faults and notes stop here, and count the rest.
const MOST_LISTED: usize = MOST_PINS;
/// A longer text is cut in the list, and whole in its thing's tooltip.
const LONGEST_ITEM: usize = 2_000;

pub(super) const STYLE: &str = include_str!("map.css");

pub(crate) fn write(checked: &CheckedDocument, floors: &[FloorPlan]) -> Result<String, String> {
    let fights = &Cancel::never(|cancel| Fights::find(checked.plan(), cancel));
    let map = &MapDrawing::new(checked, floors, fights);
    let width = floors.iter().map(|floor| floor.size().width * SQUARE).fold(NARROWEST, i32::max);
    let right = MARGIN + width.min(WIDEST_TEXT);
    let mut page = SvgPage { svg: SvgWriter::for_a_picture(), right, y: 12 };

    let name = names::of_sheet(checked.sheet());
    if let Some(name) = name {
        page.line("title", 30, name);
    }
    for floor in floors {
        page.draw_floor(map, *floor)?;
    }
    page.y = legend::draw(&mut page.svg, map, [MARGIN, page.right], page.y + 16);
    page.list_wires(map);
    page.list_faults(&map.faults);
    page.list_notes(floors);

    let SvgPage { mut svg, y, .. } = page;
    let width = width + 2 * MARGIN;
    let height = y + MARGIN - 12;
    let background = svg.background(Role::Floor);
    let grid = svg.grid_pattern();
    let head = format!(
        r#"<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" viewBox="0 0 {width} {height}">
<title>{}</title>
<style>{STYLE}</style>
{grid}
<rect width="{width}" height="{height}" fill="{background}"/>
"#,
        escape_text(name.unwrap_or("A Crawlspace sheet")),
    );
    svg.out.insert_str(0, &head);
    Ok(svg.out + "</svg>\n")
}

/// The picture as it grows downward.
struct SvgPage {
    svg: SvgWriter,
    /// Where running text wraps.
    right: i32,
    y: i32,
}

impl SvgPage {
    fn line(&mut self, class: &str, height: i32, text: &str) {
        self.y += height;
        self.svg.text(class, [MARGIN, self.y], &self.svg.foreground(Role::Text), text);
    }

    /// Writes a wrapped list item. Returns the point where the caller should draw its symbol.
    fn item(&mut self, text: &str) -> [i32; 2] {
        const INDENT: i32 = 30;
        let symbol = [MARGIN + 11, self.y + 19];
        let columns = (self.right - MARGIN - INDENT) / text_width("m");
        self.y += 7;
        let kept = &text[..text.floor_char_boundary(LONGEST_ITEM)];
        let ending = if kept.len() < text.len() { "…" } else { "" };
        for line in words::wrap(&format!("{kept}{ending}"), columns as usize) {
            self.y += 16;
            self.svg.text(
                "words",
                [MARGIN + INDENT, self.y],
                &self.svg.foreground(Role::Text),
                &line,
            );
        }
        symbol
    }

    fn count_the_rest(&mut self, count: usize) {
        if count > MOST_LISTED {
            self.item(&format!("and {} more", count - MOST_LISTED));
        }
    }

    fn draw_floor(&mut self, map: &MapDrawing, floor: FloorPlan) -> Result<(), String> {
        self.line("heading", 30, &names::of_floor(floor));
        let top = self.y + 24;
        self.svg.element(format_args!(r#"<g transform="translate({MARGIN} {top})">"#));
        map.draw(&mut self.svg, floor, floor.bounds())?;
        self.svg.end_group();
        self.y = top + floor.size().height * SQUARE;
        self.list_rooms(map, floor);
        Ok(())
    }

    /// The names of the rooms that the sheet draws, since a crowded room shows only its number.
    fn list_rooms(&mut self, map: &MapDrawing, floor: FloorPlan) {
        let rooms = map.rooms_on(floor.handle);
        let drawn = rooms.rooms.iter().filter(|room| room.thing.is_some());
        let mut names: Vec<_> =
            drawn.map(|room| format!("{}\u{a0}{}", room.number, room.name)).collect();
        if rooms.is_cut_short {
            names.insert(0, format!("Only the first {MOST_ROOMS} rooms are numbered"));
        }
        if !names.is_empty() {
            self.item(&names.join(" · "));
        }
    }

    /// A landing needs no line: its letter, and the floor's number beside the pit, say it all.
    fn list_wires(&mut self, map: &MapDrawing) {
        let mut lettered = Vec::new();
        for wire in map.wires.iter().filter(|wire| wire.kind != ArrowKind::Lands) {
            if let Some(letter) = wire.letter
                && map.floors.iter().any(|floor| wire.touches(floor.handle))
            {
                lettered.push((letter, wire));
            }
        }
        if !lettered.is_empty() {
            self.line("heading", 28, "Wires between floors");
        }
        for (letter, wire) in lettered.iter().take(MOST_LISTED) {
            let symbol = self.item(&wire.in_words(map.plan));
            TagKind::FarEnd(wire.kind).draw(&mut self.svg, symbol, &letter.to_string());
        }
        self.count_the_rest(lettered.len());
    }

    fn list_faults(&mut self, faults: &[FaultRef]) {
        if !faults.is_empty() {
            self.line("heading", 28, "Diagnostics");
        }
        for (number, found) in (1..).zip(faults.iter().take(MOST_LISTED)) {
            let fault = found.fault;
            let sheet = found.plan.sheet();
            let floor =
                fault.at.filter(|_| sheet.floors.len() > 1).map(|at| sheet.floor_number(at.floor));
            let at = floor.map(|number| format!(" on floor {number}")).unwrap_or_default();
            let symbol = self.item(&format!(
                "{}[{}]{at}: {}",
                fault.severity.name(),
                fault.check.code,
                found.message().text
            ));
            self.svg.pin(symbol, fault.severity, number);
        }
        self.count_the_rest(faults.len());
    }

    fn list_notes(&mut self, floors: &[FloorPlan]) {
        let things = floors
            .iter()
            .flat_map(|floor| floor.things().map(|(key, thing)| (floor.plan, key, thing)));
        let with_text: Vec<_> = things
            .filter(|(_, _, thing)| {
                thing.note.is_some() || (thing.name.is_some() && thing.size.is_none())
            })
            .collect();
        if !with_text.is_empty() {
            self.line("heading", 28, "Notes");
        }
        for (plan, key, thing) in with_text.iter().take(MOST_LISTED) {
            let at = plan.sheet().describe(thing.place(), floors[0].handle);
            let words: Vec<_> = [Some(at), thing.name.clone(), plan.note_text(thing)]
                .into_iter()
                .flatten()
                .collect();
            let symbol = self.item(&words.join(" · "));
            if thing.kind == Kind::Door {
                things::draw_leaf(
                    &mut self.svg,
                    [symbol; 2],
                    [11, 4],
                    symbol,
                    !plan.starts_open(*key),
                    plan.rule_of(thing),
                );
            } else {
                self.svg.badge(symbol, thing, 10);
            }
        }
        self.count_the_rest(with_text.len());
    }
}
