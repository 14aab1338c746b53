//! Random plays on random sheets, which `crawlspace replay` must follow as the brute force does,
//! move for move.

use std::collections::{BTreeMap, HashSet};

use crawlspace::unstable::edit::SeededRng;
use serde_json::{Value, json};

use super::brute_force::{Explored, Game, State, beside};
use super::random::{self, Dungeon, GATES, METALS};
use super::random_logic::logic_dungeon;
use super::seeds::for_each_seed;
use crate::support::Folder;

/// Each move that can be made in a state, and what it leads to.
fn allowed_moves(game: &Game, state: &State) -> Vec<(String, State)> {
    let mut allowed = Vec::new();
    for word in game.words(state.at) {
        if let Some(next) = game.make(state, &word, &mut Explored::default()) {
            allowed.push((word, next));
        }
    }
    allowed
}

/// The moves to a state far from the start. Wandering would seldom get through a timed door.
fn way_far_in(game: &Game, start: &State, rng: &mut SeededRng) -> Vec<String> {
    let mut seen = HashSet::from([start.clone()]);
    let mut found = vec![(start.clone(), Vec::new())];
    let mut next = 0;
    while next < found.len().min(300) {
        let (state, way) = found[next].clone();
        for (word, after) in allowed_moves(game, &state) {
            if seen.insert(after.clone()) {
                found.push((after, [&way[..], &[word]].concat()));
            }
        }
        next += 1;
    }
    let chosen = found.len() - 1 - rng.below(found.len().div_ceil(2));
    found.swap_remove(chosen).1
}

/// The moves that a state refuses for a better reason than that nothing is there.
fn refused_moves(game: &Game, state: &State) -> Vec<String> {
    let mut words = game.words(state.at);
    words.retain(|word| game.make(state, word, &mut Explored::default()).is_none());
    words.retain(|word| match "NESW".find(word.as_str()) {
        Some(way) => game.height(beside(state.at, way)).is_some(),
        None if word == "d" => state.carried > 0 && game.here(state.at, "plate").next().is_some(),
        None => word != "t",
    });
    words
}

/// Some moves that can be made, and then perhaps one that is refused.
fn random_play(game: &Game, start: &State, rng: &mut SeededRng) -> (Vec<String>, Option<String>) {
    let mut words = way_far_in(game, start, rng);
    let mut state = game.replay(&words.concat()).pop().unwrap();
    for wandered in 0..80 {
        if wandered >= 40
            && let Some(refused) = rng.pick(&refused_moves(game, &state))
        {
            return (words, Some(refused.clone()));
        }
        let (word, next) = rng.pick(&allowed_moves(game, &state)).unwrap().clone();
        words.push(word);
        state = next;
    }
    (words, None)
}

/// A state, in the terms of the trace.
fn by_brute_force(game: &Game, state: &State) -> Value {
    let mut open = Vec::new();
    for (gate, item) in game.items() {
        if GATES.contains(&item.kind) && game.is_open(state, gate) {
            open.push(format!("t{gate}"));
        }
    }
    let mut carries = BTreeMap::new();
    for (metal, name) in METALS.into_iter().enumerate() {
        carries.insert(name, state.keys[metal] + state.kept_keys[metal]);
    }
    let (floor, y, x) = state.at;
    json!({ "at": [x, y, floor + 1], "open": open, "carries": carries, "weights": state.carried })
}

/// An entry of the trace, without its story, and with a count for every metal.
fn by_replay(entry: &Value) -> Value {
    let count = |name| entry["carries"][name].as_u64().unwrap_or(0);
    let carries = BTreeMap::from(METALS.map(|name| (name, count(name))));
    json!({ "at": entry["at"], "open": entry["open"], "carries": carries, "weights": entry["weights"] })
}

/// Returns how the play ended.
fn compare(seed: u64, dungeon: &Dungeon) -> Vec<String> {
    let game = Game { dungeon, kept_shut: Vec::new() };
    let Some(start) = game.begin(&mut Explored::default()) else { return Vec::new() };
    let (words, refused) = random_play(&game, &start, &mut SeededRng::new(seed));
    let moves = words.concat() + refused.as_deref().unwrap_or("");

    let folder = Folder::new();
    folder.sketch("a.sheet.toml", &dungeon.sketch());
    let answer = folder.run(&["replay", "a.sheet.toml", &moves, "--format", "json"]).json();
    let trace = answer["trace"].as_array().unwrap();
    for (made, (entry, state)) in trace.iter().zip(game.replay(&words.concat())).enumerate() {
        let so_far = words[..made].concat();
        assert_eq!(by_replay(entry), by_brute_force(&game, &state), "after `{so_far}`");
    }
    let refusal = &answer["refused"];
    assert_eq!(trace.len(), words.len() + 1, "{moves}: {refusal}");
    let Some(refused) = refused else {
        assert!(refusal.is_null(), "{moves}: {refusal}");
        return vec!["nothing refused".to_owned()];
    };
    assert_eq!(refusal["index"], words.len(), "{moves}");
    vec![format!("{} refused", &refused.replace(['N', 'E', 'W'], "S")[..1])]
}

#[test]
fn replay_follows_brute_force_without_logic() {
    let coverage =
        for_each_seed(400, random::walled_dungeon, |seed, dungeon, _| compare(seed, dungeon));
    coverage.assert_at_least(10, &["nothing refused", "S refused"]);
}

#[test]
fn logic_is_replayed_as_brute_force_plays_it() {
    let coverage = for_each_seed(2000, logic_dungeon, |seed, dungeon, _| compare(seed, dungeon));
    coverage.assert_at_least(5, &["nothing refused", "S refused", "p refused", "d refused"]);
}
