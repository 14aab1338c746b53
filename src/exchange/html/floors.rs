//! The stage: each floor's map, with the legend and the controls round it.

use std::collections::BTreeMap;

use maud::{Markup, PreEscaped, html};

use super::PageFacts;
use crate::exchange::svg::ground::centre;
use crate::exchange::svg::link::PageLink;
use crate::exchange::svg::map::path_over;
use crate::exchange::svg::writer::{SQUARE, SvgWriter};
use crate::exchange::svg::{legend, names};
use crate::plan::FloorPlan;
use crate::sheet::Rect;

/// Room for the rulers, in pixels.
const MARGIN: i32 = 26;

pub(super) fn stage(page: &PageFacts, svg: &mut SvgWriter) -> Result<Markup, String> {
    // They stay in one writer until all are drawn, so that its limit holds for the whole page.
    let mut drawn = Vec::new();
    for floor in page.map.floors {
        let start = svg.out.len();
        let area = area_in_use(*floor);
        page.map.draw(svg, *floor, area)?;
        drawn.push((*floor, area, start..svg.out.len()));
    }
    let legend = legend(page, svg);
    let start_floor = page.plan.start().map(|(_, it)| page.plan.sheet().floor_number(it.floor));
    Ok(html! {
        div.stage data-square=(SQUARE) data-start=[start_floor] {
            nav.floors.single[page.plan.sheet().floors.len() == 1] aria-label="Floors" {
                @for floor in page.map.floors { (floor_tab(*floor, page.map.floors.len())) }
            }
            div.maps tabindex="0" role="group"
                aria-label="Map. The arrow keys pan, plus and minus zoom, and Tab goes to each thing." {
                svg.patterns aria-hidden="true" { (PreEscaped(svg.grid_pattern())) }
                @for (floor, area, range) in drawn { (figure(page, floor, area, &svg.out[range])) }
            }
            div.tools {
                button #zoom-in aria-label="Zoom in" { "+" }
                button #zoom-out aria-label="Zoom out" { "−" }
                button #zoom-fit { "Fit" }
                button #all-wires aria-pressed="false" { "Wires" }
            }
            details.legend { summary { "Legend" } (legend) }
            aside #card hidden aria-live="polite" {
                button #card-close aria-label="Close" { "×" }
                div #card-body {}
            }
            (player())
        }
    })
}

/// The open squares and the things, with one ring of rock.
fn area_in_use(floor: FloorPlan) -> Rect {
    let things = floor.things().map(|(_, thing)| thing.at);
    let used = Rect::around(floor.ends_of_open_runs().chain(things));
    used.and_then(|area| area.widened(1).intersection(floor.bounds())).unwrap_or(floor.bounds())
}

fn floor_tab(floor: FloorPlan, count: usize) -> Markup {
    /// With more floors than this, only the chosen one shows its name.
    const MOST_NAMED: usize = 5;
    let number = floor.plan.sheet().floor_number(floor.handle);
    html! {
        a.brief[count > MOST_NAMED] href={ "#" (PageLink::Floor(number)) } title=(names::of_floor(floor)) {
            b { (number) }
            span { (names::not_blank(floor.heading.name.as_deref()).unwrap_or("Floor")) }
        }
    }
}

fn figure(page: &PageFacts, floor: FloorPlan, area: Rect, drawing: &str) -> Markup {
    let number = floor.plan.sheet().floor_number(floor.handle);
    let left = area.first.x * SQUARE - MARGIN;
    let top = area.first.y * SQUARE - MARGIN;
    let width = area.size().width * SQUARE + 2 * MARGIN;
    let height = area.size().height * SQUARE + 2 * MARGIN;
    html! {
        figure.floor id=(PageLink::Floor(number)) {
            figcaption { (names::of_floor(floor)) }
            svg viewBox={ (left) " " (top) " " (width) " " (height) } width=(width) height=(height) {
                g.view {
                    (PreEscaped(drawing))
                    g.areas { (areas(page, floor)) }
                    g.marks {
                        (ways_to_refuge(page, floor))
                        path.trail {}
                        rect.spot width=(SQUARE) height=(SQUARE) rx="4" {}
                        circle.party r="10" {}
                    }
                }
            }
        }
    }
}

/// The ground that each gate opens.
fn areas(page: &PageFacts, floor: FloorPlan) -> Markup {
    let Ok(order) = &page.order else { return html! {} };
    let mut squares = BTreeMap::<_, Vec<_>>::new();
    for square in floor.bounds().squares() {
        if let Some(area) = order.area(square.on(floor.handle)) {
            squares.entry(area).or_default().push(square);
        }
    }
    html! {
        @for (area, squares) in squares {
            path class=(super::unlocking::hue(area)) data-area=(area) d=(path_over(squares)) {}
        }
    }
}

/// The way from each pack to its refuge, as far as that stays on this floor. It lights up with the
/// pack, as a wire does.
fn ways_to_refuge(page: &PageFacts, floor: FloorPlan) -> Markup {
    let refuges = floor.things().filter_map(|(key, _)| Some((key, page.pace.refuge(key)?)));
    html! {
        @for (pack, refuge) in refuges {
            @let steps = refuge.path.iter().take_while(|place| place.floor == floor.handle);
            @let points: Vec<_> = steps.map(|place| centre(place.square)).collect();
            g.wire.escape data-ends=(page.map.number_of(pack)) {
                polyline points={ @for [x, y] in &points { (x) "," (y) " " } } {}
                @if let Some([x, y]) = points.get(refuge.steps()) { circle cx=(x) cy=(y) r="6" {} }
            }
        }
    }
}

fn legend(page: &PageFacts, svg: &mut SvgWriter) -> Markup {
    html! {
        ul {
            @for (symbol, words) in legend::entries(&page.map) {
                li {
                    svg viewBox="-16 -14 32 28" width="32" height="28" aria-hidden="true" {
                        (PreEscaped(svg.fragment(|svg| legend::draw_symbol(svg, &symbol, [0, 0]))))
                    }
                    (words)
                }
            }
        }
    }
}

fn player() -> Markup {
    let icon =
        |path: &str| html! { svg viewBox="0 0 16 16" aria-hidden="true" { path d=(path) {} } };
    html! {
        div #player hidden role="group" aria-label="Replay" {
            div.controls {
                button #deed-back aria-label="Previous deed" title="Previous deed ( [ )" {
                    (icon("M3 3h2v10H3zM13 3v10L6 8z"))
                }
                button #move-back aria-label="Previous move" title="Previous move ( , )" {
                    (icon("M10 3l1.5 1.5L8 8l3.5 3.5L10 13 5 8z"))
                }
                button #run aria-label="Play" aria-pressed="false" title="Play or pause ( p )" {
                    (icon("M4 2l10 6-10 6z")) (icon("M3 2h4v12H3zM9 2h4v12H9z"))
                }
                button #move-on aria-label="Next move" title="Next move ( . )" {
                    (icon("M6 3L4.5 4.5 8 8l-3.5 3.5L6 13l5-5z"))
                }
                button #deed-on aria-label="Next deed" title="Next deed ( ] )" {
                    (icon("M11 3h2v10h-2zM3 3v10l7-5z"))
                }
                input #scrub type="range" min="0" value="0" aria-label="Move";
                output #count {}
                button #player-close aria-label="Stop replaying" { "×" }
            }
            p #caption aria-live="polite" {}
            p #status {}
        }
    }
}
