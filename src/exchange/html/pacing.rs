//! The pace of the solution: its fights, rests and loot, as a chart and a table.

use maud::{Markup, html};

use super::refer::{link, listed, sentence_case};
use super::{PageFacts, about, pace_chart};
use crate::exchange::svg::link::PageLink;
use crate::exchange::svg::names;
use crate::sheet::{ThingKey, words};
use crate::travel::pace::{Beat, PaceRow};
use crate::travel::play::Necessity;

/// The rows after this many are only counted.
const MOST_ROWS: usize = 1_000;
/// The chart has a line for each so many steps, and no more lines than this.
const STEPS_A_LINE: usize = 1_000;
const MOST_LINES: usize = 8;

pub(super) fn section(page: &PageFacts) -> Markup {
    let PageFacts { plan, pace, .. } = page;
    let play = match &pace.play {
        Ok(play) => play,
        Err(why) => return html! { p.notice { "There is no pace to show: " (why) "." } },
    };
    let cornered: Vec<_> = pace.cornered().collect();
    let rows = &pace.rows[..pace.rows.len().min(MOST_ROWS)];
    let floor_of = |row: &PaceRow| play.path[row.steps].floor;
    html! {
        (pace_chart::draw(page, play.moves.len().div_ceil(STEPS_A_LINE).clamp(1, MOST_LINES)))
        @if let Some(stretch) = pace.stretch_in_words(plan) {
            p { "The longest stretch with no rest is " (stretch) "." }
        }
        @if !cornered.is_empty() {
            p.notice {
                "There is no refuge from " (words::count(cornered.len(), "forced fight")) ": "
                (listed(cornered.iter().map(|pack| page.located_link(*pack)))) "."
            }
        }
        p.quiet {
            "A fight is forced if no play reaches the exit without it. Each is judged by itself, so of two "
            "optional fights the party may still need one. A refuge is a square that none of "
            "the pack can get to. What lies aside stands where the party could first turn off for it, and "
            "loot is what it has taken out of all that it could have."
        }
        table.pace {
            thead { tr { th { "Step" } th { "What" } th { "Threat" } th { "Loot" } } }
            @for on_one_floor in rows.chunk_by(|one, next| floor_of(one) == floor_of(next)) {
                tbody {
                    @if plan.sheet().floors.len() > 1 {
                        tr {
                            th colspan="4" {
                                h4 { (names::of_floor(plan.floor(floor_of(&on_one_floor[0])))) }
                            }
                        }
                    }
                    @for row in on_one_floor { (table_row(page, row)) }
                }
            }
        }
        @if pace.rows.len() > rows.len() {
            p.notice { (pace.rows.len() - rows.len()) " later rows are not listed." }
        }
    }
}

fn table_row(page: &PageFacts, row: &PaceRow) -> Markup {
    let thing = page.plan.thing(row.thing);
    let is_fight = matches!(row.beat, Beat::Fight { .. });
    let remark = row.remark();
    html! {
        tr.aside[row.aside.is_some()] {
            td {
                (link(Some(PageLink::Move { play: 0, moves: row.steps }), &row.steps.to_string()))
            }
            td {
                i class={ "sign " (sign_of(row.beat)) } title=(row.beat.name()) {}
                (page.thing_link_saying(row.thing, &sentence_case(&names::of_thing(page.plan, thing))))
                (about::contents(page, thing))
                small {
                    @if !remark.is_empty() { (remark) " · " }
                    (page.whereabouts(row.place))
                    @if let Some(refuge) = refuge(page, row.thing) { " · refuge " (refuge) }
                    @else if is_fight { " · no refuge" }
                }
            }
            td { @if let Beat::Fight { threat, .. } = row.beat { (threat) } }
            td { (row.loot.taken) "/" (row.loot.offered) }
        }
    }
}

/// The class that gives a beat its sign, as in the chart's legend.
fn sign_of(beat: Beat) -> &'static str {
    match beat {
        Beat::Fight { necessity: Necessity::Forced, .. } => "forced",
        Beat::Fight { .. } => "optional",
        other => other.name(),
    }
}

/// A link to a pack's refuge that says how far it is.
pub(super) fn refuge(page: &PageFacts, pack: ThingKey) -> Option<Markup> {
    let refuge = page.pace.refuge(pack)?;
    Some(page.square_link(refuge.at(), &format!("{} away", words::count(refuge.steps(), "step"))))
}

/// Whether a fight is forced. There is nothing to say if no play reaches an exit.
pub(super) fn necessity(page: &PageFacts, pack: ThingKey) -> Option<Markup> {
    let necessity = page.map.necessity(pack).filter(|it| *it != Necessity::NoWayOut)?;
    Some(html! { span.chip.error[necessity == Necessity::Forced] { (necessity.name()) } })
}
