use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::ops::Range;

use crawlspace::unstable::checks::CheckedDocument;
use crawlspace::unstable::plan::Plan;
use crawlspace::unstable::travel::Cancel;
use crawlspace::unstable::travel::play::{self, Method, PlayQuestion, Plays, Solution};
use pathfinding::prelude::bfs_reach;

use super::brute_force::{Explored, Game, State, beside};
use super::random::{self, Dungeon, Spot, TRIGGERS};
use crate::support::sketched;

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
    let wins = |plays: &Explored| exits.iter().any(|exit| plays.stands_on(*exit));
    let secrets = game.items().filter(|(_, item)| item.secret).map(|(door, _)| door).collect();
    let mut found = Vec::new();
    found.extend((!exits.is_empty() && !wins(plays)).then(|| ("no-way-out", exits[0])));
    found
        .extend((wins(plays) && !wins(&keeping_shut(secrets))).then(|| ("needs-secret", exits[0])));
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
            "plate" => !plays.arrived.contains(&item.at),
            kind if TRIGGERS.contains(&kind) => !plays.next.keys().any(|state| state.fired[index]),
            "stairs" | "rest" => !plays.stands_on(item.at),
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
    let context = format!("{method:?} {}", truth.context);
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
        assert!(!truth.exits.iter().any(|exit| without.stands_on(*exit)), "{context}");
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
    context: &'a str,
}

/// Checks the dungeon of each seed, and counts how often each thing happened. One seed in
/// `one_in` is also put to each method by itself.
fn judge(
    seeds: Range<u64>,
    one_in: u64,
    dungeon_of: fn(u64) -> Dungeon,
) -> BTreeMap<String, usize> {
    let seeds = std::env::var("MECHANISM_SEEDS").map_or(seeds, |range| {
        let (first, end) = range.split_once("..").unwrap();
        first.parse().unwrap()..end.parse().unwrap()
    });
    let mut seen = BTreeMap::<String, usize>::new();
    for seed in seeds {
        let mut dungeon = dungeon_of(seed);
        let checked = sketched(&dungeon.sketch());
        let context = format!("seed {seed}\n{}", dungeon.sketch());
        // How far a door reaches is geometry, and no rule of play.
        for (item, (key, thing)) in dungeon.items.iter_mut().zip(checked.sheet().things_in_order())
        {
            if let Some(door) = checked.plan().floor(thing.floor).door(key) {
                item.reach = [thing.at.x - door.span.first.x, door.span.last.x - thing.at.x];
            }
        }
        let game = Game { dungeon: &dungeon, kept_shut: Vec::new() };
        let Some(plays) = game.explore() else {
            assert!(play::start(checked.plan()).is_err(), "{context}");
            continue;
        };
        let spots_of = |kind| {
            game.items().filter(|(_, it)| it.kind == kind).map(|(_, it)| it.at).collect::<Vec<_>>()
        };
        let exits = spots_of("exit");
        let wanted = by_brute_force(&game, &plays, &exits);
        assert_eq!(by_the_checks(&checked), wanted, "{context}");
        let mut happened: Vec<_> = wanted.iter().map(|(code, _)| (*code).to_owned()).collect();

        if plays.crossed_a_weighted_plate {
            happened.push("crossed a weighted plate".to_owned());
        }
        if plays.fell_through_air {
            happened.push("fell through air".to_owned());
        }
        if plays.crossed.iter().any(|door| dungeon.items[*door].metal.is_some()) {
            happened.push("went through a lock in an edge".to_owned());
        }
        if plays.disarmed_a_plate {
            happened.push("disarmed a plate".to_owned());
        }

        let winning =
            plays.winning(&if exits.is_empty() { spots_of("start") } else { exits.clone() });
        let has_trap = winning
            .iter()
            .any(|state| plays.next[*state].iter().any(|next| !winning.contains(next)));
        let traps: Vec<_> =
            checked.faults().filter(|found| found.fault.check.code == "soft-lock").collect();
        assert_eq!(!traps.is_empty(), has_trap, "{context}");
        for trap in traps {
            let moves = trap.moves().unwrap_or_else(|| panic!("{context}"));
            assert_eq!(trap.replay().unwrap().play.unwrap().spelled(), moves);
            let [.., before, after] = &game.replay(&moves)[..] else { panic!("{context}") };
            assert!(winning.contains(before) && !winning.contains(after), "{moves} {context}");
            let at = trap.fault.at.unwrap().square;
            assert_eq!((at.y, at.x), (before.at.1, before.at.2), "{context}");
            if moves.contains("p2") {
                happened.push("pulled a second switch".to_owned());
            }
            happened.push(format!(
                "soft-lock by {}",
                moves.replace(['N', 'E', 'W'], "S").pop().unwrap()
            ));
        }

        let solution = play::solve(checked.plan(), &Cancel::default()).unwrap();
        assert_eq!(
            solution == Solution::Impossible,
            !exits.iter().any(|exit| plays.stands_on(*exit)),
            "{context}"
        );
        assert_ne!(solution, Solution::NotProven, "{context}");
        if let Solution::Found(witness) = solution {
            let moves = witness
                .play(checked.plan())
                .unwrap_or_else(|| panic!("{witness:?} {context}"))
                .spelled();
            assert!(exits.contains(&game.replay(&moves).pop().unwrap().at), "{moves} {context}");
            if moves.contains("p2") {
                happened.push("pulled a second switch".to_owned());
            }
            happened.extend(
                ["p", "t", "d", ">"]
                    .iter()
                    .filter(|it| moves.contains(**it))
                    .map(|it| format!("solved with {it}")),
            );
        }
        if seed % one_in == one_in - 1 {
            let can_be_won = exits.iter().any(|exit| plays.stands_on(*exit));
            let truth = Truth {
                game: &game,
                winning: &winning,
                exits: &exits,
                can_be_won,
                context: &context,
            };
            for method in [Method::Layers, Method::Saturation] {
                assert!(judge_method(checked.plan(), method, &truth), "{method:?} {context}");
            }
            let is_settled = judge_method(checked.plan(), Method::SharedKeys, &truth);
            happened.push(format!("settled without counting keys: {is_settled}"));
        }
        if has_trap && !plays.crossed.is_empty() && !checked.plan().has_mechanisms() {
            happened.push("has a trap, a door in an edge and no mechanism".to_owned());
        }
        happened.push(format!("has a trap: {has_trap}"));
        for what in happened {
            *seen.entry(what).or_default() += 1;
        }
    }
    println!("{seen:#?}");
    seen
}

#[test]
fn brute_force_agrees_on_several_floors_with_shared_and_spare_keys() {
    let seen = judge(0..400, 1, random::keyed_dungeon);
    let wanted = [
        "no-way-out",
        "never-opens",
        "needs-secret",
        "door-bypass",
        "has a trap: true",
        "has a trap: false",
    ];
    assert!(wanted.iter().all(|what| seen.get(*what) >= Some(&5)), "{seen:?}");
    let left_open = seen.get("settled without counting keys: false").unwrap_or(&0);
    assert!(seen["settled without counting keys: true"] > 20 * left_open, "{seen:?}");
}

#[test]
fn every_verdict_equals_brute_force_and_every_play_can_be_replayed() {
    let seen = judge(0..6000, 3, random::dungeon);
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
    assert!(CODES[..7].iter().chain(&wanted).all(|what| seen.get(*what) >= Some(&20)), "{seen:?}");
}

#[test]
fn brute_force_agrees_on_thin_walls_doors_in_edges_and_air() {
    let seen = judge(0..6000, 3, random::walled_dungeon);
    let wanted = [
        "fell through air",
        "went through a lock in an edge",
        "has a trap, a door in an edge and no mechanism",
        "soft-lock by S",
        "solved with p",
    ];
    assert!(CODES[..7].iter().chain(&wanted).all(|what| seen.get(*what) >= Some(&20)), "{seen:?}");
}
