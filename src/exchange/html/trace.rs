//! A play as the page's script is given it: where the party is after each move, and how each thing
//! then stands. `script/player.js` has the same types.

use rustc_hash::FxHashMap;
use serde::Serialize;

use super::PageFacts;
use super::refer::sentence_case;
use crate::exchange::svg::link::ThingNumber;
use crate::exchange::svg::names;
use crate::sheet::{Kind, Place, ThingKey};
use crate::travel::play::{Machine, Party, Playthrough};
use crate::travel::readout::readouts;

/// A play is cut short once it has this many moves and changes together.
const MOST_ENTRIES: usize = 100_000;

#[derive(Default, Serialize)]
pub(super) struct PlayTrace {
    /// The floor's number, x and y: at the start, and after each move.
    path: Vec<[i32; 3]>,
    /// Each after so many moves, as are the next two.
    changes: Vec<(usize, ThingNumber, ThingState)>,
    /// What happens, in words.
    pub deeds: Vec<(usize, String)>,
    /// What the party carries, and which timers run.
    statuses: Vec<(usize, String)>,
    #[serde(skip)]
    is_cut_short: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
enum ThingState {
    Open,
    Shut,
    On,
    Off,
    /// It has been fought, opened or carried off.
    Gone,
}

impl PlayTrace {
    /// A body's way, on which nothing is worked.
    pub(super) fn of_path(page: &PageFacts, path: &[Place]) -> Self {
        let mut trace = Self { is_cut_short: path.len() > MOST_ENTRIES, ..Self::default() };
        for place in path.iter().take(MOST_ENTRIES) {
            trace.arrive(page, *place);
        }
        trace
    }

    pub(super) fn of_play(page: &PageFacts, play: &Playthrough) -> Self {
        let PageFacts { plan, .. } = page;
        let machine = &play.machine;
        let mut trace = Self::default();
        let mut states = FxHashMap::default();
        let watched = watched_things(page);
        let start = plan.start().map_or(play.path[0], |(_, start)| start.place());
        let (mut party, _) = Party::begin(machine, plan, start);
        let mut may_have_changed = true;
        for moves in 0.. {
            trace.arrive(page, party.at);
            if may_have_changed {
                for &key in &watched {
                    let state = state_of(page, machine, &party, key);
                    if states.insert(key, state).unwrap_or(ThingState::Off) != state {
                        trace.changes.push((moves, page.map.number_of(key), state));
                    }
                }
                let status = status_of(page, machine, &party);
                if trace.statuses.last().is_none_or(|(_, last)| *last != status) {
                    trace.statuses.push((moves, status));
                }
            }
            let Some(party_move) = play.moves.get(moves) else { break };
            if trace.path.len() + trace.changes.len() + trace.statuses.len() >= MOST_ENTRIES {
                trace.is_cut_short = true;
                break;
            }
            let (next, _) = party.after(machine, plan, *party_move).expect("it was played");
            // A plate is down while the party is on it, which no setting records.
            let is_bare = |place: Place| plan.floor(place.floor).is_bare(place.square);
            may_have_changed =
                next.settings != party.settings || !is_bare(party.at) || !is_bare(next.at);
            party = next;
        }
        let last = trace.moves();
        for (moves, deed) in play.steps.iter().filter(|(moves, _)| *moves <= last) {
            trace.deeds.push((*moves, format!("The party {deed}.")));
        }
        trace
    }

    pub(super) fn moves(&self) -> usize {
        self.path.len() - 1
    }

    /// Says how it ends, or that its end is not shown.
    pub(super) fn ending_with(mut self, words: &str) -> Self {
        let words = if self.is_cut_short { "the rest is too long to show" } else { words };
        self.deeds.push((self.moves(), format!("{}.", sentence_case(words))));
        self
    }

    fn arrive(&mut self, page: &PageFacts, place: Place) {
        let floor = page.plan.sheet().floor_number(place.floor) as i32;
        self.path.push([floor, place.square.x, place.square.y]);
    }
}

/// The drawn things that a play can change.
fn watched_things(page: &PageFacts) -> Vec<ThingKey> {
    let mut watched = Vec::from_iter(page.plan.circuit().gates().map(|(key, _)| key));
    for (key, thing) in page.plan.sheet().things_in_order() {
        if thing.is_trigger() || thing.kind == Kind::Weight {
            watched.push(key);
        }
    }
    watched.retain(|key| page.map.shows(page.plan.thing(*key).place()));
    watched
}

fn state_of(page: &PageFacts, machine: &Machine, party: &Party, key: ThingKey) -> ThingState {
    let thing = page.plan.thing(key);
    let either = |test, yes, no| if test { yes } else { no };
    if thing.kind.is_gate() || thing.kind.is_barrier() {
        return either(party.finds_open(machine, key), ThingState::Open, ThingState::Shut);
    }
    if thing.kind == Kind::Weight {
        return either(
            party.weights_on(machine, thing.place()) == 0,
            ThingState::Gone,
            ThingState::Off,
        );
    }
    if thing.kind.can_be_on() {
        let is_on = party.reading(machine, key).is_some_and(|reading| reading.is_on);
        return either(is_on, ThingState::On, ThingState::Off);
    }
    either(party.has_fired(machine, key), ThingState::Gone, ThingState::Off)
}

/// `Carries 1 iron key · timer: 4 moves left`.
fn status_of(page: &PageFacts, machine: &Machine, party: &Party) -> String {
    let mut status = format!("Carries {}", party.inventory(machine, page.plan));
    for readout in readouts(page.plan, machine, party) {
        let thing = page.plan.thing(readout.thing);
        if thing.kind == Kind::Timer && thing.floor == party.at.floor {
            status += &format!(" · {}: {}", names::of_thing(page.plan, thing), readout.text);
        }
    }
    status
}
