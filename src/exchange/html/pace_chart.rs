//! The pacing chart. Steps run across it, and the threat of each fight stands up from the line.
//! Distances across are in percent, so that it fits any width and its text keeps its size.

use std::ops::Range;

use maud::{Markup, html};

use super::PageFacts;
use crate::exchange::svg::link::PageLink;
use crate::exchange::svg::names;
use crate::sheet::{Place, Threat, words};
use crate::travel::pace::{Column, PaceRow};

const COLUMNS_A_LINE: usize = 60;
/// In pixels from the top: the tallest bar's top, the line, the signs under it, and the bottom.
const TOP: f64 = 22.0;
const BASE: f64 = 104.0;
const SIGNS: f64 = 118.0;
const HEIGHT: f64 = 144.0;
/// A stay on a floor that is a smaller percentage of a line has no room for the floor's number.
const NARROWEST_NUMBERED: f64 = 3.5;

struct PaceChart<'a> {
    page: &'a PageFacts<'a>,
    path: &'a [Place],
    columns: Vec<Column>,
    /// How many of them each line has.
    across: usize,
    tallest: Threat,
}

/// The chart, wrapped onto so many lines. There is none without a play.
pub(super) fn draw(page: &PageFacts, lines: usize) -> Markup {
    let columns = page.pace.columns(lines * COLUMNS_A_LINE);
    let Some(play) = page.pace.play.as_ref().ok().filter(|_| !columns.is_empty()) else {
        return html! {};
    };
    let tallest = columns.iter().map(|it| [it.forced, it.optional].into_iter().sum()).max();
    let across = columns.len().div_ceil(lines);
    let has_timed_gate = columns.iter().any(|column| column.has_timed_gate);
    let chart =
        PaceChart { page, path: &play.path, columns, across, tallest: tallest.unwrap_or_default() };
    html! {
        figure.chart {
            @for line in 0..lines { (chart.line(line * across)) }
            figcaption {
                span { i.sign.forced {} "forced fight" }
                span { i.sign.optional {} "other fight" }
                span { i.sign.rest {} "rest" }
                span { i.sign.loot {} "loot" }
                @if has_timed_gate { span { i.sign.timed {} "timed gate" } }
                span { i.sign.stretch {} "longest with no rest" }
                @if chart.tallest > Threat::default() {
                    span { "The tallest bar is a threat of " (chart.tallest) "." }
                }
            }
        }
    }
}

impl PaceChart<'_> {
    /// The line that begins with this column.
    fn line(&self, first: usize) -> Markup {
        let steps = self.step_at(first)..self.step_at(first + self.across);
        let pace = &self.page.pace;
        let stretch =
            pace.longest_stretch.map(|it| pace.rows[it.from].steps..pace.rows[it.to].steps + 1);
        html! {
            svg width="100%" height=(HEIGHT) role="group"
                aria-label={ "Steps " (steps.start) " to " (steps.end - 1) } {
                @for (index, stay) in self.stays().into_iter().enumerate() {
                    @if let Some([left, width]) = share(&stay, &steps) {
                        @let floor = self.page.plan.sheet().floor_number(self.path[stay.start].floor);
                        rect.stay.odd[index % 2 == 1] x=(percent(left)) width=(percent(width)) height=(BASE) {}
                        @if width >= NARROWEST_NUMBERED {
                            text x=(percent(left)) dx="4" y="14" {
                                @if width >= 4.0 * NARROWEST_NUMBERED { "floor " } (floor)
                            }
                        }
                    }
                }
                line.axis x2="100%" y1=(BASE) y2=(BASE) {}
                @if let Some([left, width]) = stretch.and_then(|stretch| share(&stretch, &steps)) {
                    rect.stretch x=(percent(left)) width=(percent(width)) y=(BASE + 1.0) height="4" {}
                }
                @for index in (first..self.columns.len()).take(self.across) { (self.column(index)) }
                text y=(HEIGHT - 6.0) { "step " (steps.start) }
                text x="100%" y=(HEIGHT - 6.0) text-anchor="end" { (steps.end - 1) }
            }
        }
    }

    /// It is a link to its first row in the replay, if it has any.
    fn column(&self, index: usize) -> Markup {
        let pace = &self.page.pace;
        let is_here = |row: &&PaceRow| pace.column_of(row.steps, self.columns.len()) == index;
        let rows: Vec<_> = pace.rows.iter().filter(is_here).collect();
        let Some(first) = rows.first() else { return html! {} };
        let column = self.columns[index];
        let whole = 100.0 / self.across as f64;
        let left = whole * (index % self.across) as f64;
        let middle = percent(left + whole / 2.0);
        let forced = self.height_of(column.forced);
        let optional = self.height_of(column.optional);
        let bar = |class: &str, top: f64, height: f64| {
            html! {
                @if height > 0.0 {
                    rect class=(class) x=(percent(left + whole * 0.12)) width=(percent(whole * 0.76))
                        y=(top) height=(height) {}
                }
            }
        };
        let plan = self.page.plan;
        html! {
            a href={ "#" (PageLink::Move { play: 0, moves: first.steps }) } tabindex="-1" {
                title {
                    "Step " (first.steps) ": "
                    (words::list(rows.iter().map(|row| names::of_thing(plan, plan.thing(row.thing)))))
                }
                rect.column x=(percent(left)) width=(percent(whole)) height=(SIGNS + 8.0) {}
                @if column.has_rest {
                    line.rest x1=(middle) x2=(middle) y1=(TOP) y2=(BASE) {}
                    circle.rest cx=(middle) cy=(TOP) r="4" {}
                }
                (bar("forced", BASE - forced, forced))
                (bar("optional", BASE - forced - optional, optional))
                @if column.has_timed_gate { circle.timed cx=(middle) cy=(SIGNS) r="5" {} }
                @if column.has_loot { circle.loot cx=(middle) cy=(SIGNS) r="3" {} }
            }
        }
    }

    /// In whole pixels. Any threat at all can be seen.
    fn height_of(&self, threat: Threat) -> f64 {
        if threat == Threat::default() {
            return 0.0;
        }
        ((BASE - TOP) * threat.number() / self.tallest.number()).round().max(2.0)
    }

    /// The first step of a column.
    fn step_at(&self, column: usize) -> usize {
        (column * self.path.len()).div_ceil(self.columns.len())
    }

    /// The steps of each stay on one floor. A sheet of one floor has none to show.
    fn stays(&self) -> Vec<Range<usize>> {
        let mut stays = Vec::<Range<usize>>::new();
        if self.page.plan.sheet().floors.len() > 1 {
            for stay in self.path.chunk_by(|one, next| one.floor == next.floor) {
                let start = stays.last().map_or(0, |last| last.end);
                stays.push(start..start + stay.len());
            }
        }
        stays
    }
}

/// The left and the width of the part of some steps that lies on a line, in percent.
fn share(part: &Range<usize>, line: &Range<usize>) -> Option<[f64; 2]> {
    let start = part.start.max(line.start);
    let length = part.end.min(line.end).checked_sub(start).filter(|length| *length > 0)?;
    Some([start - line.start, length].map(|steps| 100.0 * steps as f64 / line.len() as f64))
}

fn percent(share: f64) -> String {
    format!("{share:.2}%")
}
