//! A map to print or to put in a pull request: the floors one under another, then the legend,
//! faults and notes.

mod air;
mod edges;
mod ground;
mod heights;
mod legend;
mod signs;
mod tags;
mod things;
mod wires;
mod writer;

use crate::checks::{CheckedDocument, FaultRef};
use crate::look::Role;
use crate::plan::FloorPlan;
use crate::sheet::{Kind, Place, Sheet, Square, words};
use tags::TagKind;
use wires::WireArrow;
use writer::{SQUARE, SvgWriter, escape_text, text_width};

const MARGIN: i32 = 36;
const NARROWEST: i32 = 560;
/// Running text is no wider than this, however wide the map.
const WIDEST_TEXT: i32 = 900;
/// The lists of wires, faults and notes stop here, and count the rest.
const MOST_LISTED: usize = 99;
/// A longer text is cut in the list, and whole in its thing's tooltip.
const LONGEST_ITEM: usize = 2_000;

const STYLE: &str = "text{font-family:'DejaVu Sans',Verdana,sans-serif;font-size:12px}\
    .title{font-size:20px;font-weight:bold}.heading{font-size:14px;font-weight:bold}\
    .glyph,.pin,.figure,.ruler{text-anchor:middle}.glyph,.pin{font-weight:bold}\
    .pin,.ruler,.label{font-size:9px}.figure{font-size:9px;font-weight:bold}.label{font-style:italic}\
    .line{fill:none;stroke-linecap:square}.room{fill:none;stroke-width:.75;stroke-dasharray:3 3}";

pub(crate) fn write(checked: &CheckedDocument, floors: &[FloorPlan]) -> Result<String, String> {
    let is_drawn = |found: &FaultRef| {
        found.fault.at.is_none_or(|at| floors.iter().any(|floor| floor.handle == at.floor))
    };
    let faults: Vec<_> =
        checked.faults().filter(|found| !found.fault.is_folded()).filter(is_drawn).collect();
    let width = floors.iter().map(|floor| floor.size().width * SQUARE).fold(NARROWEST, i32::max);
    let mut page = SvgPage { svg: SvgWriter::new(), right: MARGIN + width.min(WIDEST_TEXT), y: 12 };

    let name = checked.sheet().name.as_deref();
    if let Some(name) = name {
        page.line("title", 30, name);
    }
    let wires = wires::of(checked.plan());
    for floor in floors {
        page.draw_floor(*floor, &wires, &faults)?;
    }
    page.y = legend::draw(
        &mut page.svg,
        checked.plan(),
        floors,
        &wires,
        [MARGIN, page.right],
        page.y + 16,
    );
    page.list_wires(checked.sheet(), floors, &wires);
    page.list_faults(&faults);
    page.list_notes(floors);

    let SvgPage { mut svg, y, .. } = page;
    let width = width + 2 * MARGIN;
    let height = y + MARGIN - 12;
    let background = svg.background(Role::Floor);
    let rule = svg.foreground(Role::Faint);
    let head = format!(
        r#"<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" viewBox="0 0 {width} {height}">
<title>{}</title>
<style>{STYLE}</style>
<defs><pattern id="grid" width="{SQUARE}" height="{SQUARE}" patternUnits="userSpaceOnUse">
<path d="M{SQUARE} 0H0V{SQUARE}" fill="none" stroke="{rule}" stroke-opacity=".45"/></pattern></defs>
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
        for line in words::wrap(&text[..text.floor_char_boundary(LONGEST_ITEM)], columns as usize) {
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

    fn draw_floor(
        &mut self,
        floor: FloorPlan,
        wires: &[WireArrow],
        faults: &[FaultRef],
    ) -> Result<(), String> {
        let number = format!("Floor {}", floor.plan.sheet().floor_number(floor.handle));
        let parts = [
            Some(number),
            floor.heading.name.clone(),
            floor.heading.storey.map(|storey| format!("storey {storey}")),
        ];
        self.line("heading", 30, &parts.into_iter().flatten().collect::<Vec<_>>().join(" · "));
        let svg = &mut self.svg;
        let top = self.y + 24;
        svg.element(format_args!(r#"<g transform="translate({MARGIN} {top})">"#));
        let muted = svg.foreground(Role::Muted);
        for at in (0..floor.size().width.max(floor.size().height)).step_by(2) {
            let [middle, _] = ground::centre(Square::new(at, 0));
            let rulers =
                [(floor.size().width, [middle, -5]), (floor.size().height, [-14, middle + 3])];
            for (_, point) in rulers.into_iter().filter(|(side, _)| at < *side) {
                svg.text("ruler", point, &muted, &at.to_string());
            }
        }
        ground::draw(svg, floor)?;
        wires::draw(svg, floor, wires)?;
        things::draw(svg, floor);
        heights::draw(svg, floor);
        tags::draw(svg, floor, wires)?;
        draw_faults(svg, floor, faults);
        svg.element(format_args!("</g>"));
        self.y = top + floor.size().height * SQUARE;
        Ok(())
    }

    fn list_wires(&mut self, sheet: &Sheet, floors: &[FloorPlan], wires: &[WireArrow]) {
        let drawn =
            wires.iter().filter(|wire| floors.iter().any(|floor| wire.touches(floor.handle)));
        let lettered: Vec<_> = drawn.filter_map(|wire| Some((wire.letter?, wire))).collect();
        if !lettered.is_empty() {
            self.line("heading", 28, "Wires between floors");
        }
        let end = |at: Place| format!("{} on floor {}", at.square, sheet.floor_number(at.floor));
        for (letter, wire) in lettered.iter().take(MOST_LISTED) {
            let mut text = format!("{} {} {}", end(wire.from), wire.kind.meaning(), end(wire.to));
            if let Some(figures) = &wire.figures {
                text += &format!(" ({figures})");
            }
            let symbol = self.item(&text);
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

/// A frame round each listed fault's square, with its number. Faults that share a square have their
/// numbers in a row.
fn draw_faults(svg: &mut SvgWriter, floor: FloorPlan, faults: &[FaultRef]) {
    let mut marked = Vec::new();
    for (number, found) in (1..).zip(faults.iter().take(MOST_LISTED)) {
        let Some(at) =
            found.square().filter(|at| at.floor == floor.handle && floor.contains(at.square))
        else {
            continue;
        };
        let x = at.square.x * SQUARE;
        let y = at.square.y * SQUARE;
        let severity = found.fault.severity;
        let earlier = marked.iter().filter(|square| **square == at.square).count() as i32;
        if earlier == 0 {
            svg.strokes(
                &format!("M{x} {y}h{SQUARE}v{SQUARE}h-{SQUARE}z"),
                &svg.foreground(Role::of(severity)),
                2.5,
            );
        }
        svg.pin([x + SQUARE + 15 * earlier, y], severity, number);
        marked.push(at.square);
    }
}
