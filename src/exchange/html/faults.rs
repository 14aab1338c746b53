//! The sheet's faults, by the numbers that they have on the map.

use maud::{Markup, html};

use super::PageFacts;
use super::refer::sentence_case;
use super::walkthrough::ShownPlays;
use crate::checks::CheckedDocument;
use crate::exchange::svg::map::MOST_PINS;
use crate::sheet::{Severity, words};

/// The faults after this many are only counted.
const MOST_LISTED: usize = 500;

/// A few words on the whole sheet. They are never "no faults" while a question is open.
pub(super) fn verdict(checked: &CheckedDocument) -> Markup {
    let diagnostics = checked.diagnostics();
    let errors = diagnostics.count(Severity::Error);
    let warnings = diagnostics.count(Severity::Warning);
    let is_open = checked.open_question().is_some();
    html! {
        @if errors > 0 { span.chip.error { (words::count(errors, "error")) } }
        @if warnings > 0 { span.chip.warning { (words::count(warnings, "warning")) } }
        @if is_open { span.chip.warning { "not fully checked" } }
        @if errors + warnings == 0 && !is_open { span.chip.good { "no faults" } }
    }
}

pub(super) fn section(page: &PageFacts, plays: &ShownPlays) -> Markup {
    let faults = &page.map.faults;
    let is_whole = page.map.floors.len() == page.plan.sheet().floors.len();
    html! {
        @if let Some(question) = page.checked.open_question() {
            p.notice { "There may be faults that are not listed: " (question) "." }
        } @else if faults.is_empty() && is_whole {
            p { "The checks cover every possible play, and found nothing wrong." }
        }
        @if !is_whole { p.notice { "The faults of other floors are not listed." } }
        ol.faults {
            @for (index, found) in faults.iter().enumerate().take(MOST_LISTED) {
                @let fault = found.fault;
                @let message = found.message();
                @let followers = page.checked.diagnostics().followers(fault);
                li class=(fault.severity.name()) id={ "fault-" (index + 1) } {
                    b.pin { (index + 1) }
                    div {
                        h4 {
                            (sentence_case(&message.brief)) " " small {
                                (fault.severity.name()) " · " (fault.check.code)
                            }
                        }
                        p { (sentence_case(&message.text)) "." }
                        @if followers > 0 {
                            p.quiet {
                                "It is the cause of " (words::count(followers, "more fault")) "."
                            }
                        }
                        p.actions {
                            @if let Some(at) = found.square() {
                                (page.square_link(at, &sentence_case(&page.whereabouts(at))))
                            }
                            @if let Some(replay) = plays.link_to_fault(index) {
                                a.button href={ "#" (replay) } { "Step through it" }
                            }
                        }
                    }
                }
            }
        }
        @if faults.len() > MOST_PINS {
            p.notice { "Only the first " (MOST_PINS) " have their numbers on the map." }
        }
        @if faults.len() > MOST_LISTED {
            p.notice { (faults.len() - MOST_LISTED) " more are not listed." }
        }
    }
}
