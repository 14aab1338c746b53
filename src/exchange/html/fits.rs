//! Who fits where. Openings that stop the same monsters for the same reasons share a row.

use indexmap::IndexMap;
use maud::{Markup, html};

use super::PageFacts;
use super::refer::{joined_by, listed, sentence_case};
use crate::exchange::svg::names;
use crate::sheet::{Class, words};
use crate::travel::Body;
use crate::travel::fit::{self, Fit, Opening, Share};

/// The openings after this many are not tried.
const MOST_OPENINGS: usize = 3_000;
const MOST_ROWS: usize = 100;

struct AlikeOpenings<'a> {
    fit: Fit,
    openings: Vec<&'a Opening>,
}

pub(super) fn section(page: &PageFacts) -> Markup {
    let plan = page.plan;
    let mut openings = fit::openings(plan);
    openings.retain(|opening| page.map.shows(opening.at));
    if openings.is_empty() {
        return html! { p.quiet { "There are no doors, crawls or narrow passages to stop anyone." } };
    }
    let bodies = Body::monsters(plan.rules());
    let of_class = |class| bodies.iter().filter(move |body| body.class == Some(class));
    let classes: Vec<_> =
        Class::ALL.into_iter().filter(|it| of_class(*it).next().is_some()).collect();

    let mut rows = IndexMap::new();
    for opening in openings.iter().take(MOST_OPENINGS) {
        let fit = opening.fit(plan, &bodies);
        let likeness = (opening.kind(), opening.rule(plan), fit.details(plan));
        let row = rows.entry(likeness).or_insert(AlikeOpenings { fit, openings: Vec::new() });
        row.openings.push(opening);
    }
    rows.sort_by_cached_key(|_, row| row.fit.verdicts.iter().filter(|(_, it)| it.is_ok()).count());

    html! {
        p.quiet {
            "Which sizes of monster can follow the party through each opening, "
            "with its door open. The tightest come first."
        }
        table.fits {
            thead {
                tr {
                    th { "Opening" } @for class in &classes { th { (sentence_case(class.name())) } }
                }
            }
            @for ((kind, rule, details), row) in rows.iter().take(MOST_ROWS) {
                tbody {
                    tr {
                        th scope="row" {
                            (sentence_case(kind))
                            @if let Some(rule) = rule { " “" (rule) "”" }
                            @if let Some(rule) = rule.and_then(|name| plan.rules().door_rules.get(name)) {
                                small { (rule.figures()) }
                            }
                        }
                        @for share in classes.iter().filter_map(|class| row.fit.share(*class)) {
                            td { span class={ "chip " (tone(share)) } { (share.name()) } }
                        }
                    }
                    tr {
                        td colspan=(classes.len() + 1) {
                            details {
                                summary {
                                    (words::count(row.openings.len(), "place"))
                                    @if !details.is_empty() {
                                        ", and why"
                                    }
                                }
                                ul { @for line in details { li { (sentence_case(line)) } } }
                                p {
                                    (joined_by(" · ", row.openings.iter().map(|it| place(page, it))))
                                }
                            }
                        }
                    }
                }
            }
        }
        @if rows.len() > MOST_ROWS {
            p.notice { (rows.len() - MOST_ROWS) " wider sorts of opening are not listed." }
        }
        @if openings.len() > MOST_OPENINGS {
            p.notice {
                "Only the first " (MOST_OPENINGS) " of " (openings.len()) " openings were tried."
            }
        }
        h3 { "The sizes" }
        dl.facts {
            @for class in &classes {
                dt { (sentence_case(class.name())) }
                dd { (listed(of_class(*class).map(|body| html! { (body.name) }))) }
            }
        }
    }
}

fn tone(share: Share) -> &'static str {
    match share {
        Share::All => "good",
        Share::Some => "warning",
        Share::None => "error",
    }
}

fn place(page: &PageFacts, opening: &Opening) -> Markup {
    let at = page.plan.sheet().describe(opening.at, page.map.floors[0].handle);
    match opening.thing() {
        Some(key) => page.thing_link_saying(key, names::given(page.plan.thing(key)).unwrap_or(&at)),
        None => page.square_link(opening.at, &at),
    }
}
