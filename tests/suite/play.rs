//! The checks on play: against brute force on small sheets, and to a full answer on large ones.

use std::collections::{BTreeMap, BTreeSet};

use crawlspace::unstable::checks::CheckedDocument;
use crawlspace::unstable::sheet::{Kind, Place};
use crawlspace::unstable::travel::Cancel;
use crawlspace::unstable::travel::play::{self, PartyMove, Plays};
use pathfinding::prelude::bfs_reach;

use crate::models;
use crate::oracle::{
    by_brute_force, every_play, exit_places, random_sketch, trapping_moves, trapping_patches,
    waits_for_triggers,
};
use crate::support::{faults, read, sketched};

fn by_the_checks(checked: &CheckedDocument) -> Vec<(&'static str, Vec<Place>)> {
    let on_play = [
        "no-way-out",
        "unreachable",
        "unreachable-area",
        "never-opens",
        "door-bypass",
        "not-proven",
    ];
    let faults = checked.faults().filter(|found| on_play.contains(&found.fault.check.code));
    let mut places: Vec<_> = faults
        .map(|found| (found.fault.check.code, found.fault.at.into_iter().collect()))
        .collect();
    places.sort();
    places
}

#[test]
fn the_checks_on_play_equal_a_brute_force_search() {
    let (mut played, mut codes) = (0, BTreeMap::new());
    for seed in 0..4_000 {
        let checked = sketched(&random_sketch(seed));
        let Ok(start) = play::start(checked.plan()) else { continue };
        let wanted = by_brute_force(checked.plan(), start);
        assert_eq!(by_the_checks(&checked), wanted, "seed {seed}\n{}", random_sketch(seed));
        for (code, _) in &wanted {
            *codes.entry(*code).or_insert(0) += 1;
        }
        played += 1;
    }
    assert!(
        played > 2_000 && codes.len() == 5 && codes.values().all(|count| *count > 100),
        "{played} {codes:?}"
    );
}

#[test]
fn soft_locks_are_whole_patches_and_those_that_end_in_one_place_are_one() {
    let mut merged = 0;
    for seed in 0..6_000 {
        let checked = sketched(&random_sketch(seed));
        let Ok(start) = play::start(checked.plan()) else { continue };
        let patches = trapping_patches(checked.plan(), start);
        let traps = checked.faults().filter(|found| found.fault.check.code == "soft-lock");
        let mut got: Vec<BTreeSet<_>> = traps
            .map(|found| found.fault.at.into_iter().chain(found.message().related).collect())
            .collect();
        for trap in &got {
            let whole = patches.iter().filter(|(leaves, _)| leaves.is_subset(trap));
            assert_eq!(
                *trap,
                whole.flat_map(|(leaves, _)| leaves.clone()).collect(),
                "seed {seed}"
            );
        }
        assert!(
            patches.iter().all(|(leaves, _)| got.iter().any(|trap| leaves.is_subset(trap))),
            "seed {seed}"
        );
        assert!(got.len() <= patches.len(), "seed {seed}");
        merged += patches.len() - got.len();

        // With no locks nothing can be lacking, so the place alone decides.
        if !checked.sheet().things.values().any(|thing| waits_for_triggers(thing)) {
            let mut by_end = BTreeMap::<_, BTreeSet<_>>::new();
            for (leaves, ends) in patches {
                by_end.entry(ends).or_default().extend(leaves);
            }
            let mut wanted: Vec<_> = by_end.into_values().collect();
            wanted.sort();
            got.sort();
            assert_eq!(got, wanted, "seed {seed}");
        }
    }
    assert!(merged > 20, "{merged}");
}

/// Large sheets skip the search through every order of triggers, so here it is turned off for small
/// ones.
#[test]
fn thorough_plays_find_every_trap_and_each_can_be_replayed() {
    let mut real = 0;
    for seed in 4_000..8_000 {
        let checked = sketched(&random_sketch(seed));
        let plan = checked.plan();
        let Ok(start) = play::start(plan) else { continue };
        let plays = Plays::search_as_large(plan, start, &Cancel::default()).unwrap();
        let graph = every_play(plan, start, None);
        let moves = trapping_moves(plan, start, &graph);
        let (wanted, got): (BTreeSet<_>, BTreeSet<_>) = (
            moves.iter().map(|(from, _)| *from).collect(),
            plays.traps.iter().flat_map(|trap| trap.from_squares.clone()).collect(),
        );
        assert_eq!(got, wanted, "seed {seed}");
        real += wanted.len();
        for trap in &plays.traps {
            let play = trap.witness.play(plan).unwrap_or_else(|| panic!("seed {seed}"));
            let first = graph
                .keys()
                .filter(|(place, _)| *place == start)
                .min_by_key(|(_, fired)| fired.len())
                .unwrap();
            let (before, end) = play.moves.iter().zip(&play.path[1..]).fold(
                (first, first),
                |(_, state), (made, next)| {
                    let mut pulled = None;
                    if let PartyMove::Pull(number) = made {
                        let things = plan.floor(next.floor).things_at(next.square);
                        pulled = things
                            .filter(|(_, thing)| thing.kind == Kind::Switch)
                            .nth(*number)
                            .map(|(key, _)| key);
                    }
                    let is_it = |(place, fired): &&(Place, BTreeSet<_>)| {
                        place == next && pulled.is_none_or(|key| fired.contains(&key))
                    };
                    (
                        state,
                        graph[state].iter().find(is_it).unwrap_or_else(|| panic!("seed {seed}")),
                    )
                },
            );
            let goals = exit_places(plan);
            let wins = |state| {
                let mut places = bfs_reach(state, |state| &graph[*state]).map(|(place, _)| place);
                places.any(|place| goals.contains(place) || (goals.is_empty() && *place == start))
            };
            assert!(wins(before) && !wins(end), "seed {seed}");
        }
    }
    assert!(real > 500, "{real}");
}

#[test]
fn two_levers_down_two_drops_cannot_both_be_pulled() {
    let checked = sketched(
        "#######\n#.....# ..111\n###.### ...1\n###.### ...1\n#######\nstart 3,1\nswitch 1,1 id = \"a\"\nswitch 5,1 id = \"b\"
         exit 1,1\nexit 5,1\ndoor 3,2 opened_by = [\"a\", \"b\"]",
    );
    assert_eq!(faults(&checked), ["cut-off 1,1", "never-opens 3,2", "unreachable-area 3,3"]);
}

#[test]
fn ten_large_dungeons_get_a_full_answer() {
    for (seed, has_traps) in (1..=10).flat_map(|seed| [(seed, false), (seed, true)]) {
        let checked = read(&models::warren(seed, has_traps, true));
        let things = || checked.sheet().things.values();
        assert_eq!(
            (
                things().filter(|thing| thing.is_trigger()).count(),
                things().filter(|thing| waits_for_triggers(thing)).count()
            ),
            (60, 40)
        );
        let faults = faults(&checked);
        assert!(!faults.iter().any(|fault| fault == "not-proven"), "seed {seed}");
        assert!(
            faults
                .iter()
                .all(|fault| fault.starts_with("door-bypass") || fault.starts_with("soft-lock")),
            "seed {seed}: {faults:?}"
        );
        let traps: Vec<_> =
            checked.faults().filter(|fault| fault.fault.check.code == "soft-lock").collect();
        assert!(!has_traps || !traps.is_empty(), "seed {seed} was built with traps");
        for trap in traps {
            let path = trap.replay().unwrap_or_else(|| panic!("seed {seed}")).path;
            assert_eq!(path[0], play::start(checked.plan()).unwrap());
            assert_eq!(Some(path[path.len() - 2]), trap.fault.at, "seed {seed}");
        }
    }
}

#[test]
fn a_sheet_built_to_explode_the_search_says_what_is_not_proven() {
    assert!(
        faults(&read(&models::explosion(6))).iter().any(|fault| fault.starts_with("never-opens"))
    );
    let checked = read(&models::explosion(160));
    assert!(
        !faults(&checked).iter().any(|fault| fault.starts_with("never-opens")),
        "what is not proven is not claimed"
    );
    let open = checked
        .faults()
        .find(|found| found.fault.check.code == "not-proven")
        .unwrap()
        .message()
        .text;
    assert!(
        open.contains("by the wires of") && open.contains("what can be reached or opened"),
        "{open}"
    );
}

#[test]
fn a_cancelled_search_gives_no_answer() {
    let cancel = Cancel::default();
    cancel.cancel();
    assert!(Plays::search(sketched("#...#\nstart 1,0").plan(), &cancel).is_err());
}

#[test]
fn a_lattice_of_locks_loops_and_drops_gets_a_full_answer() {
    let checked = read(&models::lattice(324, 324, Some(1_000), false));
    let longest =
        checked.faults().filter_map(|found| found.moves()).map(|moves| moves.len()).max().unwrap();
    assert!(
        longest < 4_000,
        "a play into a trap fetches only what it needs, but one has {longest} moves"
    );
    let faults = faults(&checked);
    let codes: BTreeSet<_> = faults.iter().filter_map(|fault| fault.split(' ').next()).collect();
    assert_eq!(codes, ["door-bypass", "soft-lock"].into());
}

#[test]
fn thorough_plays_find_a_trap_that_needs_two_keys_left_behind() {
    let checked = sketched(
        "#########\n#.......# .111\n##.##.#.# ..1\n#####...#\n#########\nstart 2,1\nkey 1,1 id = \"a\"\nkey 2,2 id = \"b\"
         door 6,1 opened_by = \"a\"\ndoor 5,2 opened_by = \"b\"\nexit 7,3",
    );
    let plays = Plays::search_as_large(
        checked.plan(),
        play::start(checked.plan()).unwrap(),
        &Cancel::default(),
    )
    .unwrap();
    assert_eq!(plays.traps.iter().map(|trap| trap.lacking.len()).collect::<Vec<_>>(), [2]);
}

#[test]
fn a_party_that_skips_a_switch_of_every_way_out_is_found() {
    for (ways, switches) in [(3, 3), (6, 4), (12, 2)] {
        let count = ways * switches;
        let mut sketch =
            format!("#{}\n#{}. .{}\n", "#.".repeat(count), "..".repeat(count), "22".repeat(count));
        sketch = sketch.replacen('\n', &format!("# .{}\n", ".2".repeat(count)), 1);
        let (pit, mut things) = (2 * count + 1, "start 1,1\n".to_owned());
        for way in 0..ways {
            sketch += &format!("{0}.###\n{0}....\n", "#".repeat(pit));
            let ids: Vec<_> =
                (way * switches..(way + 1) * switches).map(|number| format!("s{number}")).collect();
            things += &format!(
                "door {},{1} opened_by = {ids:?}\nexit {2},{1}\n",
                pit + 2,
                3 + 2 * way,
                pit + 3
            );
        }
        things.extend(
            (0..count).map(|number| format!("switch {},0 id = \"s{number}\"\n", 2 + 2 * number)),
        );
        assert_eq!(
            faults(&sketched(&(sketch + &things))),
            [format!("soft-lock {},1", pit - 1)],
            "{ways} ways"
        );
    }
}
