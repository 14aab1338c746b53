//! The plays that can be stepped through: the solution, and the way into each fault that has one.

use maud::{Markup, html};

use super::PageFacts;
use super::refer::sentence_case;
use super::trace::PlayTrace;
use crate::exchange::svg::link::PageLink;
use crate::exchange::svg::names;
use crate::sheet::{Kind, Place, ThingKey, words};
use crate::travel::play::{Happening, Playthrough};

/// The faults after this many get no replay.
const MOST_REPLAYS: usize = 24;
/// A play's list has no more of its deeds than this. The replay still tells them all.
const MOST_LISTED: usize = 1_000;

/// The solution comes first, if there is one.
pub(super) struct ShownPlays {
    plays: Vec<ShownPlay>,
    /// How many faults have a replay that is not here.
    left_out: usize,
}

struct ShownPlay {
    title: String,
    /// An index into the map's faults. The solution has none.
    fault: Option<usize>,
    /// How many moves have been made when it is first shown.
    skipped: usize,
    path: Vec<Place>,
    trace: PlayTrace,
    /// The packs that are fought, each after so many moves.
    fights: Vec<(usize, ThingKey)>,
}

impl ShownPlays {
    pub(super) fn of(page: &PageFacts) -> Self {
        let mut plays = Vec::new();
        if let Ok(play) = &page.pace.play {
            plays.push(ShownPlay {
                fights: fights_of(page, play),
                title: "The solution".to_owned(),
                fault: None,
                skipped: 0,
                path: play.path.clone(),
                trace: PlayTrace::of_play(page, play).ending_with("the party reaches the exit"),
            });
        }
        let mut faults = page.map.faults.iter().enumerate().filter(|(_, it)| it.has_replay());
        for (index, found) in faults.by_ref().take(MOST_REPLAYS) {
            let Some(replay) = found.replay().filter(|it| !it.path.is_empty()) else { continue };
            let trace = match &replay.play {
                Some(play) => PlayTrace::of_play(page, play),
                None => PlayTrace::of_path(page, &replay.path),
            };
            plays.push(ShownPlay {
                fights: replay.play.iter().flat_map(|play| fights_of(page, play)).collect(),
                title: format!("Fault {}: {}", index + 1, found.fault.check.code),
                fault: Some(index),
                skipped: replay.skipped.min(trace.moves()),
                path: replay.path,
                trace: trace.ending_with(&found.message().text),
            });
        }
        Self { plays, left_out: faults.count() }
    }

    pub(super) fn traces(&self) -> Vec<&PlayTrace> {
        self.plays.iter().map(|play| &play.trace).collect()
    }

    /// Where the replay of one of the map's faults begins.
    pub(super) fn link_to_fault(&self, fault: usize) -> Option<PageLink> {
        let play = self.plays.iter().position(|play| play.fault == Some(fault))?;
        Some(PageLink::Move { play, moves: self.plays[play].skipped })
    }

    pub(super) fn section(&self, page: &PageFacts) -> Markup {
        html! {
            @if let Err(why) = &page.pace.play {
                p.notice { "There is no solution to show: " (why) "." }
            }
            @for (number, play) in self.plays.iter().enumerate() {
                details.play open[play.fault.is_none()] {
                    summary {
                        (play.title) " " small { (words::large_count(play.path.len() - 1, "move")) }
                    }
                    p.begin {
                        a.button href={ "#" (PageLink::Move { play: number, moves: play.skipped }) } {
                            "Step through it on the map"
                        }
                    }
                    (play.deeds(page, number))
                }
            }
            @if self.left_out > 0 {
                p.notice {
                    "The replays of " (words::count(self.left_out, "more fault")) " are left out."
                }
            }
        }
    }
}

fn fights_of(page: &PageFacts, play: &Playthrough) -> Vec<(usize, ThingKey)> {
    let mut fights = Vec::new();
    for &(moves, happening) in &play.happenings {
        if let Happening::Fired(key) = happening
            && page.plan.thing(key).kind == Kind::Pack
        {
            fights.push((moves, key));
        }
    }
    fights
}

impl ShownPlay {
    /// The solution's first deeds, or the last that lead to a fault.
    fn deeds(&self, page: &PageFacts, number: usize) -> Markup {
        /// How many of the deeds before a fault are listed.
        const RUN_UP: usize = 30;
        let all = &self.trace.deeds[..];
        let listed = match self.fault {
            None => &all[..all.len().min(MOST_LISTED)],
            Some(_) => &all[all.len().saturating_sub(RUN_UP)..],
        };
        let floor_of = |(moves, _): &(usize, String)| self.path[*moves].floor;
        html! {
            @if listed.len() < all.len() {
                p.notice {
                    (listed.len()) " of its " (all.len()) " deeds are listed. The map tells them all."
                }
            }
            @for on_one_floor in listed.chunk_by(|one, next| floor_of(one) == floor_of(next)) {
                @if page.plan.sheet().floors.len() > 1 {
                    h4 { (names::of_floor(page.plan.floor(floor_of(&on_one_floor[0])))) }
                }
                ol.deeds {
                    @for (moves, deed) in on_one_floor {
                        li {
                            a href={ "#" (PageLink::Move { play: number, moves: *moves }) } {
                                span.move { (moves) }
                                span {
                                    (sentence_case(deed.strip_prefix("The party ").unwrap_or(deed)))
                                    small { (self.setting(page, *moves)) }
                                }
                            }
                        }
                    }
                }
            }
        }
    }

    /// The room that the party is in after so many moves, and whom it fights there.
    fn setting(&self, page: &PageFacts, moves: usize) -> String {
        let room = page.map.room_at(self.path[moves]).filter(|room| room.thing.is_some());
        let mut parts = Vec::from_iter(room.map(|room| room.name.clone()));
        for (_, pack) in self.fights.iter().filter(|(when, _)| *when == moves) {
            parts.push(names::of_members(page.plan.thing(*pack)));
        }
        parts.join(" · ")
    }
}
