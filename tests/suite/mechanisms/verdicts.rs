use std::collections::{BTreeMap, BTreeSet};

use crawlspace::unstable::checks::CheckedDocument;
use crawlspace::unstable::travel::Cancel;
use crawlspace::unstable::travel::play::{self, Solution};
use pathfinding::prelude::bfs_reach;

use super::brute_force::{Explored, Game, beside};
use super::random::{self, Spot, TRIGGERS};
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
        };
        let is_bypassed =
            item.kind == "door" && !item.opened_by.is_empty() && item.open != Some(true) && {
                let without = keeping_shut(vec![index]);
                span().any(|spot| {
                    (0..2).any(|way| {
                        [way, way + 2].iter().all(|way| without.stands_on(beside(spot, *way)))
                    })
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
        game.items().any(|(_, it)| game.covers(it, spot) || (it.kind == "pit" && it.at == spot))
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

#[test]
fn every_verdict_equals_brute_force_and_every_play_can_be_replayed() {
    let range = std::env::var("MECHANISM_SEEDS").unwrap_or_else(|_| "0..6000".to_owned());
    let (first, end) = range.split_once("..").unwrap();
    let mut seen = BTreeMap::<String, usize>::new();
    for seed in first.parse().unwrap()..end.parse().unwrap() {
        let mut dungeon = random::dungeon(seed);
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
        for what in happened {
            *seen.entry(what).or_default() += 1;
        }
    }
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
