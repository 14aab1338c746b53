//! The product's verdicts on random sheets, against those of the brute force.

use std::collections::{BTreeSet, HashSet};

use crawlspace::unstable::checks::CheckedDocument;
use crawlspace::unstable::plan::Plan;
use crawlspace::unstable::travel::Cancel;
use crawlspace::unstable::travel::play::{self, Method, PlayQuestion, Plays, Solution};
use pathfinding::prelude::bfs_reach;

use super::brute_force::{Explored, Game, State, beside};
use super::random::{self, Dungeon, Spot};
use super::random_logic::logic_dungeon;
use super::seeds::{Coverage, for_each_seed};

const CODES: [&str; 8] = [
    "no-way-out",
    "unreachable",
    "unreachable-area",
    "never-opens",
    "door-bypass",
    "needs-secret",
    "bad-landing",
    "not-proven",
];

fn by_the_checks(checked: &CheckedDocument) -> Vec<(&'static str, Spot)> {
    let faults =
        checked.faults().map(|found| found.fault).filter(|fault| CODES.contains(&fault.check.code));
    let mut found: Vec<_> = faults
        .map(|fault| {
            let at = fault.at.unwrap();
            (
                fault.check.code,
                (checked.sheet().floor_number(at.floor) - 1, at.square.y, at.square.x),
            )
        })
        .collect();
    found.sort_unstable();
    found
}

fn by_brute_force(game: &Game, plays: &Explored, exits: &[Spot]) -> Vec<(&'static str, Spot)> {
    let keeping_shut = |kept_shut| Game { dungeon: game.dungeon, kept_shut }.explore().unwrap();
    let wins = |plays: &Explored| plays.stands_on_any(exits);
    let secrets: Vec<_> =
        game.items().filter(|(_, item)| item.secret).map(|(door, _)| door).collect();
    let mut found = Vec::new();
    if !exits.is_empty() && !wins(plays) {
        found.push(("no-way-out", exits[0]));
    }
    if wins(plays) && !secrets.is_empty() && !wins(&keeping_shut(secrets)) {
        found.push(("needs-secret", exits[0]));
    }
    let mut spots = Vec::new();
    for (floor, rows) in game.dungeon.floors.iter().enumerate() {
        spots.extend(
            (0..rows.len() as i32)
                .flat_map(|y| (0..rows[0].len() as i32).map(move |x| (floor, y, x))),
        );
    }
    for (index, item) in game.items() {
        let span = || spots.iter().copied().filter(|spot| game.covers(item, *spot));
        let is_missed = match item.kind {
            // A party that only passes through cannot put a weight down.
            "plate" if item.pressed_by == Some("weight") => !plays.stands_on(item.at),
            "plate" => !plays.arrived.contains(&item.at),
            "key" | "chest" | "pack" => !plays.next.keys().any(|it| it.items[index].has_acted),
            "switch" | "socket" | "stairs" | "rest" => !plays.stands_on(item.at),
            kind => kind == "exit" && wins(plays) && !plays.stands_on(item.at),
        };
        let should_open = ["door", "cover"].contains(&item.kind)
            && !game.starts_open(index)
            && game.has_opener(index);
        let opens = || {
            plays.next.keys().any(|state| game.is_open(state, index))
                || span().any(|it| plays.entered.contains(&it))
                || plays.crossed.contains(&index)
        };
        let is_bypassed =
            item.kind == "door" && !item.opened_by.is_empty() && item.open != Some(true) && {
                let without = keeping_shut(vec![index]);
                let is_reached =
                    |spot, way| !game.is_walled(spot, way) && without.stands_on(beside(spot, way));
                let is_round_its_edge =
                    |side| without.stands_on(item.at) && is_reached(item.at, side);
                item.side.is_some_and(is_round_its_edge)
                    || span().any(|spot| {
                        (0..2).any(|way| is_reached(spot, way) && is_reached(spot, way + 2))
                    })
            };
        let wants_landing =
            item.kind == "teleporter" || (item.kind == "pit" && (item.drops || item.to.is_some()));
        let faults = [
            ("unreachable", is_missed),
            ("never-opens", should_open && !opens()),
            ("door-bypass", is_bypassed),
            ("bad-landing", wants_landing && game.landing(item).is_none()),
        ];
        found.extend(
            faults.into_iter().filter(|(_, is_found)| *is_found).map(|(code, _)| (code, item.at)),
        );
    }
    let is_furnished = |spot| {
        game.dungeon.air.contains(&spot)
            || game
                .items()
                .any(|(_, it)| game.covers(it, spot) || (it.kind == "pit" && it.at == spot))
    };
    spots.retain(|spot| {
        game.height(*spot).is_some() && !is_furnished(*spot) && !plays.arrived.contains(spot)
    });
    while let Some(&first) = spots.first() {
        let sides = |spot: &Spot| {
            (0..4).map(|way| beside(*spot, way)).filter(|it| spots.contains(it)).collect::<Vec<_>>()
        };
        let patch: BTreeSet<_> = bfs_reach(first, sides).collect();
        spots.retain(|spot| !patch.contains(spot));
        found.push(("unreachable-area", first));
    }
    found.sort_unstable();
    found
}

/// Judges one method by itself. What it proves must be what the checks found, and its plays must be
/// real. Returns whether it proved everything.
fn judge_method(plan: &Plan, method: Method, truth: &Truth) -> bool {
    let context = format!("by {method:?}");
    let best = Plays::search(plan, &Cancel::default()).unwrap().unwrap();
    let plays = Plays::search_by(plan, method, &Cancel::default()).unwrap().unwrap();
    let has_proven = |question| !plays.unproven.contains(&question);
    let reached = |plays: &Plays| -> BTreeSet<_> {
        let squares =
            plan.floors().flat_map(|it| it.bounds().squares().map(move |at| at.on(it.handle)));
        squares.filter(|place| plays.may_stand(*place)).collect()
    };
    let doors = |plays: &Plays| BTreeSet::from_iter(plays.bypassed.iter().map(|(door, _)| *door));
    assert!(reached(&plays).is_superset(&reached(&best)), "{context}");
    assert!(plays.never_opening.iter().all(|it| best.never_opening.contains(it)), "{context}");
    assert!(doors(&plays).is_subset(&doors(&best)), "{context}");
    if has_proven(PlayQuestion::Reach) {
        assert_eq!(reached(&plays), reached(&best), "{context}");
        assert_eq!(plays.never_opening.len(), best.never_opening.len(), "{context}");
    }
    if has_proven(PlayQuestion::Bypass) {
        assert_eq!(doors(&plays), doors(&best), "{context}");
    }
    if has_proven(PlayQuestion::Secret) || plays.needs_secret {
        assert_eq!(plays.needs_secret, best.needs_secret, "{context}");
    }
    for door in &plays.needed_secrets {
        let door = plan.sheet().things_in_order().iter().position(|(key, _)| key == door).unwrap();
        let without =
            Game { dungeon: truth.game.dungeon, kept_shut: vec![door] }.explore().unwrap();
        assert!(!without.stands_on_any(truth.exits), "{context}");
    }
    if has_proven(PlayQuestion::Traps) {
        assert_eq!(plays.traps.is_empty(), best.traps.is_empty(), "{context}");
    }
    for trap in &plays.traps {
        let moves = trap.witness.play(plan).unwrap_or_else(|| panic!("{context}")).spelled();
        let [.., before, after] = &truth.game.replay(&moves)[..] else { panic!("{context}") };
        assert!(truth.winning.contains(before), "{moves} {context}");
        assert!(!truth.winning.contains(after), "{moves} {context}");
    }
    match play::solve_by(plan, method, &Cancel::default()).unwrap() {
        Solution::Found(witness) => {
            let moves = witness.play(plan).unwrap_or_else(|| panic!("{context}")).spelled();
            let end = truth.game.replay(&moves).pop().unwrap().at;
            assert!(truth.exits.contains(&end), "{moves} {context}");
        }
        Solution::Impossible => assert!(!truth.can_be_won, "{context}"),
        Solution::NotProven => panic!("{context}"),
    }
    plays.unproven.is_empty()
}

/// What the brute force knows of a dungeon.
struct Truth<'a> {
    game: &'a Game<'a>,
    winning: &'a HashSet<&'a State>,
    exits: &'a [Spot],
    can_be_won: bool,
}

/// Judges the soft-locks that the checks report. Returns the moves of each.
fn judge_traps(checked: &CheckedDocument, truth: &Truth, has_trap: bool) -> Vec<String> {
    let mut plays = Vec::new();
    for trap in checked.faults().filter(|found| found.fault.check.code == "soft-lock") {
        let moves = trap.moves().expect("a soft-lock has moves");
        assert_eq!(trap.replay().unwrap().play.unwrap().spelled(), moves);
        let [.., before, after] = &truth.game.replay(&moves)[..] else { panic!("no moves") };
        assert!(truth.winning.contains(before), "{moves} is lost before its last move");
        assert!(!truth.winning.contains(after), "{moves} is no soft-lock");
        let at = trap.fault.at.unwrap().square;
        assert_eq!((at.y, at.x), (before.at.1, before.at.2), "{moves}");
        plays.push(moves);
    }
    assert_eq!(!plays.is_empty(), has_trap, "whether there is a soft-lock");
    plays
}

/// Judges what `solve` says. Returns its moves, if it has any.
fn judge_solution(plan: &Plan, truth: &Truth) -> Option<String> {
    match play::solve(plan, &Cancel::default()).unwrap() {
        Solution::Found(witness) => {
            let moves = witness.play(plan).unwrap_or_else(|| panic!("{witness:?}")).spelled();
            let end = truth.game.replay(&moves).pop().unwrap().at;
            assert!(truth.exits.contains(&end), "{moves} does not end on an exit");
            Some(moves)
        }
        Solution::Impossible => {
            assert!(!truth.can_be_won, "`solve` misses a way out");
            None
        }
        Solution::NotProven => panic!("`solve` gives up"),
    }
}

/// Whether the party could get out if every timer were one move longer, or shorter.
fn can_win_with_timers(dungeon: &Dungeon, change: i8) -> bool {
    let mut dungeon = dungeon.clone();
    for timer in dungeon.items.iter_mut().filter(|item| item.kind == "timer") {
        timer.moves = timer.moves.saturating_add_signed(change).max(1);
    }
    let game = Game { dungeon: &dungeon, kept_shut: Vec::new() };
    game.explore().unwrap().stands_on_any(&game.spots_of("exit"))
}

/// Compares every verdict on a dungeon, and returns what happened in it.
fn judge(dungeon: &Dungeon, mut checked: CheckedDocument, by_each_method: bool) -> Vec<String> {
    let game = Game { dungeon, kept_shut: Vec::new() };
    let Some(plays) = game.explore() else {
        assert!(play::start(checked.plan()).is_err());
        return Vec::new();
    };
    if plays.is_given_up {
        return vec!["too many states".to_owned()];
    }
    checked.finish();
    let exits = game.spots_of("exit");
    let wanted = by_brute_force(&game, &plays, &exits);
    assert_eq!(by_the_checks(&checked), wanted, "the checks, and then the brute force");
    let mut happened: Vec<_> = wanted.iter().map(|(code, _)| (*code).to_owned()).collect();
    happened.extend(plays.happened.iter().map(|what| (*what).to_owned()));
    if plays.crossed.iter().any(|door| dungeon.items[*door].metal.is_some()) {
        happened.push("went through a lock in an edge".to_owned());
    }

    let goals = if exits.is_empty() { game.spots_of("start") } else { exits.clone() };
    let winning = plays.winning(&goals);
    let can_be_won = plays.stands_on_any(&exits);
    let truth = Truth { game: &game, winning: &winning, exits: &exits, can_be_won };
    let has_trap =
        winning.iter().any(|state| plays.next[*state].iter().any(|next| !winning.contains(next)));
    happened.push(format!("has a trap: {has_trap}"));
    if has_trap && !plays.crossed.is_empty() && !checked.plan().has_mechanisms() {
        happened.push("has a trap, a door in an edge and no mechanism".to_owned());
    }
    for moves in judge_traps(&checked, &truth, has_trap) {
        if moves.contains("p2") {
            happened.push("pulled a second switch".to_owned());
        }
        let fatal = moves.replace(['N', 'E', 'W'], "S").pop().unwrap();
        happened.push(format!("soft-lock by {fatal}"));
    }

    let solution = judge_solution(checked.plan(), &truth).unwrap_or_default();
    if solution.contains("p2") {
        happened.push("pulled a second switch".to_owned());
    }
    for letter in ['p', 't', 'd', '>'] {
        if solution.contains(letter) {
            happened.push(format!("solved with {letter}"));
        }
    }

    if by_each_method {
        for method in [Method::Layers, Method::Saturation] {
            assert!(judge_method(checked.plan(), method, &truth), "{method:?} gives up");
        }
        let is_settled = judge_method(checked.plan(), Method::SharedKeys, &truth);
        happened.push(format!("settled without counting keys: {is_settled}"));
    }

    // This only measures the seeds, so it is not worth a second look at a large game.
    if plays.happened.contains("a timer ran out") && plays.next.len() < 500 {
        if can_be_won && !can_win_with_timers(dungeon, -1) {
            happened.push("a timer is just long enough".to_owned());
        }
        if !can_be_won && can_win_with_timers(dungeon, 1) {
            happened.push("a timer is one move short".to_owned());
        }
    }
    happened
}

/// Judges the dungeon of each seed. One seed in `one_in` is also put to each method by itself.
fn judge_seeds(count: u64, one_in: u64, dungeon_of: fn(u64) -> Dungeon) -> Coverage {
    for_each_seed(count, dungeon_of, |seed, dungeon, checked| {
        judge(dungeon, checked, seed % one_in == one_in - 1)
    })
}

#[test]
fn brute_force_agrees_on_several_floors_with_shared_and_spare_keys() {
    let coverage = judge_seeds(400, 1, random::keyed_dungeon);
    let wanted = [
        "no-way-out",
        "never-opens",
        "needs-secret",
        "door-bypass",
        "has a trap: true",
        "has a trap: false",
    ];
    coverage.assert_at_least(5, &wanted);
    coverage.assert_rare(21, "settled without counting keys: false");
    coverage.assert_rare(100, "too many states");
}

#[test]
fn brute_force_agrees_on_several_floors_with_shared_sockets_and_weights() {
    let coverage = judge_seeds(300, 1, random::lending_dungeon);
    let wanted = [
        "no-way-out",
        "has a trap: true",
        "has a trap: false",
        "solved with d",
        "settled without counting keys: true",
    ];
    coverage.assert_at_least(5, &wanted);
    coverage.assert_rare(10, "too many states");
}

#[test]
fn every_verdict_equals_brute_force_and_every_play_can_be_replayed() {
    let coverage = judge_seeds(6000, 3, random::dungeon);
    let wanted = [
        "soft-lock by S",
        "soft-lock by p",
        "soft-lock by >",
        "solved with p",
        "pulled a second switch",
        "solved with d",
        "crossed a weighted plate",
        "disarmed a plate",
    ];
    coverage.assert_at_least(20, &CODES[..7]);
    coverage.assert_at_least(20, &wanted);
    coverage.assert_rare(100, "too many states");
}

#[test]
fn brute_force_agrees_on_thin_walls_doors_in_edges_and_air() {
    let coverage = judge_seeds(6000, 3, random::walled_dungeon);
    let wanted = [
        "fell through air",
        "went through a lock in an edge",
        "has a trap, a door in an edge and no mechanism",
        "soft-lock by S",
        "solved with p",
    ];
    coverage.assert_at_least(20, &CODES[..7]);
    coverage.assert_at_least(20, &wanted);
    coverage.assert_rare(100, "too many states");
}

#[test]
fn brute_force_agrees_on_doors_with_a_button_on_each_side() {
    let coverage = judge_seeds(1000, 3, random::buttoned_dungeon);
    coverage.assert_at_least(10, &["never-opens", "soft-lock by S", "solved with p"]);
    coverage.assert_rare(20, "too many states");
}

#[test]
fn logic_verdicts_equal_those_of_brute_force() {
    let coverage = judge_seeds(3000, 1, logic_dungeon);
    let wanted = [
        "has a trap: true",
        "has a trap: false",
        "soft-lock by S",
        "soft-lock by p",
        "soft-lock by .",
        "solved with p",
        "solved with d",
        "solved with >",
        "fell through air",
        "went through a lock in an edge",
        "a timer is just long enough",
        "a timer is one move short",
    ];
    coverage.assert_at_least(5, &CODES[..7]);
    coverage.assert_at_least(10, &wanted);
    coverage.assert_at_least(10, &RULES_OF_LOGIC);
    coverage.assert_rare(100, "too many states");
}

/// What the brute force notes as it plays.
const RULES_OF_LOGIC: [&str; 27] = [
    "a chest or a pack gave an item",
    "a counter acted",
    "a counter or a sequence only changed",
    "a counter stayed within its bounds",
    "a counter was released",
    "a plate was released",
    "a running timer was started afresh",
    "a running timer was stopped",
    "a sequence acted",
    "a sequence was put back to its second place",
    "a sequence was put back to its start",
    "a sequence was released",
    "a socket acted",
    "a socket refused a key with `keep`",
    "a socket was released",
    "a switch or a socket stayed on",
    "a switch was released",
    "a timer added to a counter",
    "a timer opened a pit under the party",
    "a timer ran out",
    "a timer started another",
    "a timer started itself",
    "a weight made a plate act",
    "an action named a thing twice",
    "crossed a plate that only a weight presses",
    "logic completed `opened_by`",
    "two timers ran out in one move",
];
