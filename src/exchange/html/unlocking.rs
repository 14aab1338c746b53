//! The order of unlocking, as a graph that runs down the page. Each area has a row, and a line of its
//! own that goes down to the last area that depends on it.

use std::collections::{BTreeMap, BTreeSet};

use maud::{Markup, html};

use super::PageFacts;
use super::refer::{listed, sentence_case};
use crate::exchange::svg::names;
use crate::sheet::{FloorKey, words};
use crate::travel::play::{self, UnlockArea, UnlockOrder};

/// The areas after this many are only counted.
const MOST_AREAS: usize = 400;
/// In pixels: between two lanes, the most for all of them, and from the top of a row to its node.
const LANE: usize = 20;
const WIDEST: usize = 140;
const NODE_Y: usize = 30;

/// Where the areas' lines run.
struct GraphLanes {
    lane_of: Vec<usize>,
    /// For each area, the last that depends on it, or else itself.
    last_user: Vec<usize>,
    gap: usize,
    width: usize,
}

/// The class that gives an area its colour, in the graph and on the map.
pub(super) fn hue(area: usize) -> String {
    format!("hue-{}", area % 12)
}

pub(super) fn section(page: &PageFacts) -> Markup {
    let order = match &page.order {
        Ok(order) => order,
        Err(why) => return html! { p.notice { "There is no order to show: " (why) "." } },
    };
    let all = order.areas();
    let areas = &all[..all.len().min(MOST_AREAS)];
    let lanes = GraphLanes::of(areas);
    let mut contents = contents_of_areas(page, order);
    html! {
        p.quiet {
            "Each dot is the ground that one gate opens, and the map has it in the same colour. "
            "A solid line is the way in. A dashed line comes from where its key or lever lies."
        }
        ol.graph {
            @for (index, area) in areas.iter().enumerate() {
                li data-area=(index) {
                    (lanes.draw_row(index, area))
                    div {
                        h4 {
                            (heading(page, area)) " " small {
                                "stage " (area.stage + 1) " · " (words::large_count(area.squares, "square"))
                            }
                        }
                        @if !area.needs.is_empty() {
                            p {
                                "Needs " (listed(area.needs.iter().map(|(key, _)| page.thing_link(*key))))
                            }
                        }
                        @if let Some(links) = contents.remove(&index) {
                            p.opens { (listed(links)) }
                        }
                    }
                }
            }
        }
        @if all.len() > areas.len() {
            p.notice { (all.len() - areas.len()) " later areas are not shown." }
        }
        @if play::exits(page.plan).all(|exit| order.area(exit).is_none()) {
            p.notice { "None of these areas has an exit." }
        }
    }
}

fn heading(page: &PageFacts, area: &UnlockArea) -> Markup {
    let Some((key, _)) = area.way_in else { return html! { "Open from the start" } };
    let gate = page.plan.thing(key);
    let mut name = sentence_case(&names::of_thing(page.plan, gate));
    if names::given(gate).is_none() {
        name += &format!(" at {}", gate.at);
    }
    html! { (page.thing_link_saying(key, &name)) (page.floor_suffix(gate.place())) }
}

/// Links to the rooms that are first reached in each area, and to the exits.
fn contents_of_areas(page: &PageFacts, order: &UnlockOrder) -> BTreeMap<usize, Vec<Markup>> {
    let mut contents = BTreeMap::<_, Vec<_>>::new();
    for exit in play::exits(page.plan) {
        if let Some(area) = order.area(exit) {
            contents
                .entry(area)
                .or_default()
                .push(html! { b { (page.square_link(exit, "The exit")) } });
        }
    }
    for floor in page.map.floors {
        let rooms = page.map.rooms_on(floor.handle);
        for room in &rooms.rooms {
            let squares = rooms.squares(*floor, room).into_iter();
            if let Some(area) = squares.filter_map(|it| order.area(it.on(floor.handle))).min() {
                let mut link = page.room_link(room);
                if home_floor(page, &order.areas()[area]) != Some(floor.handle) {
                    link = html! { (link) " " small { "(floor " (page.plan.sheet().floor_number(floor.handle)) ")" } };
                }
                contents.entry(area).or_default().push(link);
            }
        }
    }
    contents
}

/// The floor of an area's gate, or of the start.
fn home_floor(page: &PageFacts, area: &UnlockArea) -> Option<FloorKey> {
    let key = area.way_in.map(|(gate, _)| gate).or(page.plan.start().map(|(start, _)| start))?;
    Some(page.plan.thing(key).floor)
}

/// The areas that one depends on.
fn sources(area: &UnlockArea) -> BTreeSet<usize> {
    area.way_in.iter().chain(&area.needs).map(|(_, source)| *source).collect()
}

impl GraphLanes {
    fn of(areas: &[UnlockArea]) -> Self {
        let mut last_user = Vec::from_iter(0..areas.len());
        for (index, area) in areas.iter().enumerate() {
            for source in sources(area) {
                last_user[source] = index;
            }
        }
        // For each lane, the row at which its line ends.
        let mut ends = Vec::new();
        let mut lane_of = Vec::<usize>::new();
        for (index, area) in areas.iter().enumerate() {
            let way_in = area.way_in.map(|(_, source)| lane_of[source]);
            let free = way_in.into_iter().chain(0..ends.len()).find(|lane| ends[*lane] <= index);
            let lane = free.unwrap_or(ends.len());
            if free.is_none() {
                ends.push(0);
            }
            ends[lane] = last_user[index];
            lane_of.push(lane);
        }
        let gap = (WIDEST / ends.len().max(1)).clamp(1, LANE);
        Self { lane_of, last_user, gap, width: gap * ends.len().saturating_sub(1) + LANE }
    }

    fn x(&self, area: usize) -> usize {
        LANE / 2 + self.gap * self.lane_of[area]
    }

    /// A row is as tall as its text, so the lines go down to 100%.
    fn draw_row(&self, index: usize, area: &UnlockArea) -> Markup {
        let x = self.x(index);
        let way_in = area.way_in.map(|(_, source)| source);
        html! {
            svg width=(self.width) aria-hidden="true" {
                @for passing in (0..index).filter(|earlier| self.last_user[*earlier] > index) {
                    line class=(hue(passing)) x1=(self.x(passing)) x2=(self.x(passing)) y2="100%" {}
                }
                @for source in sources(area) {
                    path class={ (hue(source)) @if way_in != Some(source) { " needed" } }
                        d={ "M" (self.x(source)) " 0C" (self.x(source)) " 18 " (x) " 8 " (x) " " (NODE_Y) } {}
                }
                @if self.last_user[index] > index {
                    line class=(hue(index)) x1=(x) x2=(x) y1=(NODE_Y) y2="100%" {}
                }
                circle class=(hue(index)) cx=(x) cy=(NODE_Y) r="6" {}
            }
        }
    }
}
