//! What holds of dungeons made with `--puzzles`.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use crawlspace::unstable::edit::Draft;
use crawlspace::unstable::editor::{Effect, SheetSource};
use crawlspace::unstable::generate::{Dungeon, Options};
use crawlspace::unstable::plan::Plan;
use crawlspace::unstable::sheet::{Kind, Link, Rules, Thing, WireAction, WireKind};
use crawlspace::unstable::travel::Cancel;
use crawlspace::unstable::travel::play::{self, Solution};

use crate::generate_seeds::{over_seeds, rules, sound};
use crate::support::{self, Folder, Lines};

const SEEDS: u64 = 200;
/// Proving that a puzzle is needed takes a search of its own, so only this many dungeons are put to
/// it.
const PROBED: u64 = 24;

const ALWAYS_HAS: &str = "keys to spend on either of two locks, lever that toggles, held door, weight, chute, \
    boss that opens a door, secret room, teleporter back to the entrance";
const OFTEN_HAS: &str = "one-way shortcut, shortcut opened from its far side";
const LOGIC: &str = "timed door, socket, any two of three, levers in order";
const ALWAYS_NEEDS: &str =
    "keys, toggles, a weight, a pit, a teleporter, a boss, no secret door, no shortcut";

#[test]
fn seeds_1_to_200_with_one_floor_are_proved_clean_and_have_every_feature() {
    let seen = over_seeds(SEEDS, |seed| features(dungeon(seed, 1).checked.plan()));
    assert_seen(&seen, ALWAYS_HAS, SEEDS);
    assert_seen(&seen, OFTEN_HAS, SEEDS / 4);
    assert_seen(&seen, "logic", SEEDS);
    assert_seen(&seen, LOGIC, SEEDS / 8);
}

#[test]
fn seeds_1_to_200_with_three_floors_are_proved_clean_and_have_every_feature() {
    let seen = over_seeds(SEEDS, |seed| features(dungeon(seed, 3).checked.plan()));
    assert_seen(&seen, ALWAYS_HAS, SEEDS);
    assert_seen(&seen, LOGIC, SEEDS);
    assert_seen(&seen, "trigger that works another floor", SEEDS);
    assert_seen(&seen, OFTEN_HAS, SEEDS / 2);
    assert_seen(&seen, "pit to the floor below", SEEDS / 8);
}

#[test]
fn no_play_wins_without_each_kind_of_puzzle() {
    for floors in [1, 2] {
        let seen = over_seeds(PROBED, |seed| needs(dungeon(seed, floors).checked.plan()));
        assert_seen(&seen, ALWAYS_NEEDS, PROBED);
        assert_seen(&seen, "a lever pulled twice", PROBED / 8);
        if floors > 1 {
            assert_seen(
                &seen,
                "a gem, two levers of three, not the third, the riddle, every move but one",
                PROBED,
            );
            assert_seen(
                &seen,
                "a trigger on the floor above, a trigger on the floor below",
                PROBED,
            );
        }
    }
}

#[test]
fn puzzles_fit_any_size_and_follow_changed_rules() {
    for size in ["5x5", "5x90", "150x6", "110x90"] {
        for seed in 1..=3 {
            sound(Options { size: size.parse().unwrap(), ..puzzles(seed, 2) }, &Rules::built_in());
        }
    }
    for project in [
        "measures.steepest_ramp = 0",
        "measures = { steepest_ramp = 0.3, step = 0 }",
        "party = { height = 4.5, crouched = 2.0 }",
        "room_kind.cell = { weight = 99, sides = [3, 3], shapes = ['ell', 'cave'], holds = ['rest', 'chest'] }",
        "room_kind.nave = { weight = 99, sides = [20, 24], features = ['terrace', 'pits', 'pillars'] }",
        "room_kind.lair = { features = ['pool', 'pits'], sides = [3, 6], ceiling = 0.5 }",
        "[room_kind]\nlair.weight = 0\ngatehouse.weight = 0\nvault.weight = 0",
    ] {
        for seed in 1..=6 {
            sound(puzzles(seed, 2), &rules(project));
        }
    }
}

#[test]
fn the_command_at_the_top_remakes_the_sheet_and_solve_wins_it() {
    let folder = Folder::new();
    assert_eq!(
        folder
            .run(&["generate", "--puzzles", "--seed", "7", "--floors", "2", "-o", "a.sheet.toml"])
            .status,
        0
    );
    let text = folder.read("a.sheet.toml");
    let command = text.lines().next().and_then(|line| line.strip_prefix("# crawlspace ")).unwrap();
    assert_eq!(folder.run(&command.split(' ').collect::<Vec<_>>()).out, text);
    assert_eq!(text.lines().nth(1), Some("format = 3"));
    assert_eq!(folder.run(&["solve", "a.sheet.toml", "--format", "json"]).json()["solved"], true);
}

#[test]
fn the_editor_takes_the_flag_as_the_shell_does_or_as_a_key() {
    for (line, has_puzzles) in [
        ("generate --puzzles --seed 7", true),
        ("generate seed=7 --puzzles", true),
        ("generate seed=7 puzzles=yes", true),
        ("generate seed=7 puzzles=no", false),
        ("generate seed=7", false),
    ] {
        let mut editor = support::editor("#.#");
        editor.type_line(line).unwrap();
        let wanted = Options { puzzles: has_puzzles, ..Options::new(7) };
        let effects = editor.take_effects();
        assert!(
            matches!(&effects[..], [Effect::Open(SheetSource::Generated(got))] if *got == wanted),
            "{line}"
        );
    }
    let mut editor = support::editor("#.#");
    editor.type_line("generate --shared-keys --puzzles").unwrap();
    let effects = editor.take_effects();
    assert!(matches!(&effects[..], [Effect::Open(SheetSource::Generated(got))] if got.shared_keys));
    let refusal = support::editor("#.#").type_line("generate puzzles=some").unwrap_err();
    assert!(refusal.contains("neither yes nor no"), "{refusal}");
}

fn puzzles(seed: u64, floors: usize) -> Options {
    Options { floors, puzzles: true, ..Options::new(seed) }
}

fn dungeon(seed: u64, floors: usize) -> Dungeon {
    sound(puzzles(seed, floors), &Rules::built_in())
}

#[track_caller]
fn assert_seen(seen: &BTreeMap<String, usize>, features: &str, least: u64) {
    for feature in features.split(", ") {
        assert!(
            seen.get(feature).is_some_and(|count| *count as u64 >= least),
            "{feature} is too rare: {seen:#?}"
        );
    }
}

/// Solves a plan after a change to each of its things. Gates still start as they did.
fn solve_changed(plan: &Plan, change: impl Fn(&mut Thing)) -> Solution {
    let mut sheet = plan.sheet().clone();
    let change_all = |draft: &mut Draft| {
        plan.sheet().things.keys().try_for_each(|key| {
            draft.change_thing(*key, |thing| {
                if thing.kind.is_gate() {
                    thing.open = Some(plan.starts_open(*key));
                }
                change(thing);
            })
        })
    };
    Draft::build(&mut sheet, change_all).unwrap();
    Cancel::never(|cancel| play::solve(&Plan::new(sheet, Arc::clone(plan.rules())), cancel))
}

fn is_shortcut(door: &Thing) -> bool {
    door.name.as_deref() == Some("Back door")
}

fn named(found: impl IntoIterator<Item = (&'static str, bool)>) -> BTreeSet<String> {
    found.into_iter().filter(|(_, is_there)| *is_there).map(|(name, _)| name.to_owned()).collect()
}

/// The features of a dungeon, which `solve` must win.
fn features(plan: &Plan) -> BTreeSet<String> {
    let solution = Cancel::never(|cancel| play::solve(plan, cancel));
    let end = *solution.play(plan).unwrap().path.last().unwrap();
    assert!(play::exits(plan).any(|exit| exit == end));

    let any = |is: &dyn Fn(&Thing) -> bool| plan.sheet().things.values().any(|thing| is(thing));
    let opens = |trigger: &Thing, is: &dyn Fn(&Thing) -> bool| {
        trigger
            .wires
            .of(WireKind::Acts(WireAction::Opens))
            .any(|link| is(plan.find(link.as_str()).unwrap().1))
    };
    let shares_a_lock =
        |key: &Thing| key.key_type().is_some_and(|it| plan.locks_of(&it).len() > 1) && !key.keep;
    let start = plan.start().unwrap().1;
    let (_, entrance) = plan.floor(start.floor).rooms_over(start.at).next().unwrap();
    let lands_in_entrance = |gate: &Thing| {
        plan.landing(gate)
            .is_some_and(|at| at.floor == start.floor && entrance.rect().contains(at.square))
    };
    named([
        ("keys to spend on either of two locks", any(&shares_a_lock)),
        (
            "lever that toggles",
            any(&|lever| {
                lever.is_lever()
                    && lever.wires.of(WireKind::Acts(WireAction::Toggles)).next().is_some()
            }),
        ),
        ("held door", any(&|door| door.wires.has(WireKind::HeldBy))),
        ("weight", any(&|thing| thing.kind == Kind::Weight)),
        ("chute", any(&|pit| pit.kind == Kind::Pit && pit.to.is_some())),
        (
            "boss that opens a door",
            any(&|pack| pack.kind == Kind::Pack && opens(pack, &|it| it.kind == Kind::Door)),
        ),
        ("logic", any(&|it| it.kind.is_logic() || it.kind == Kind::Socket)),
        ("timed door", any(&|it| it.kind == Kind::Timer)),
        ("socket", any(&|it| it.kind == Kind::Socket)),
        ("any two of three", any(&|it| it.kind == Kind::Counter)),
        ("levers in order", any(&|it| it.kind == Kind::Sequence)),
        ("secret room", any(&|door| door.secret)),
        (
            "teleporter back to the entrance",
            any(&|gate| gate.kind == Kind::Teleporter && lands_in_entrance(gate)),
        ),
        ("one-way shortcut", any(&|door| is_shortcut(door) && door.one_way.is_some())),
        ("shortcut opened from its far side", any(&|lever| opens(lever, &is_shortcut))),
        (
            "trigger that works another floor",
            any(&|lever| opens(lever, &|gate| gate.floor != lever.floor)),
        ),
        ("pit to the floor below", any(&|pit| pit.drops)),
    ])
}

/// What it is proven that no play wins without, and what some play does win without.
fn needs(plan: &Plan) -> BTreeSet<String> {
    let is_lost_by = |kind: Kind, change: &dyn Fn(&mut Thing)| {
        let change_kind = |thing: &mut Thing| {
            if thing.kind == kind {
                change(thing);
            }
        };
        solve_changed(plan, change_kind) == Solution::Impossible
    };
    let needs_wire_down_by = |floors: isize| {
        let number = |thing: &Thing| plan.sheet().floor_number(thing.floor) as isize;
        is_lost_by(Kind::Switch, &|lever| {
            let floor = number(lever) + floors;
            lever.wires.retain(|kind, link: &Link| {
                kind != WireKind::Acts(WireAction::Opens)
                    || number(plan.find(link.as_str()).unwrap().1) != floor
            });
        })
    };
    // Of the levers that add to each counter, only the first few still do.
    let with_levers = |count: usize| {
        let adds = WireKind::Acts(WireAction::Adds);
        solve_changed(plan, |lever| {
            let Some(counter) = lever.wires.of(adds).next() else { return };
            let levers = plan.sheet().things.values().filter(|it| it.wires.contains(adds, counter));
            if levers.take(count).all(|it| it.id != lever.id) {
                lever.wires.set(adds, []);
            }
        })
    };
    let hurry = |timer: &mut Thing, by: u8| timer.moves = timer.moves.map(|moves| moves - by);
    let wins_without = |is: fn(&Thing) -> bool| {
        let seal = |door: &mut Thing| {
            if is(door) {
                (door.open, door.id) = (Some(false), None);
            }
        };
        matches!(solve_changed(plan, seal), Solution::Found(_))
    };
    named([
        ("keys", is_lost_by(Kind::Key, &|key| key.type_name = None)),
        (
            "toggles",
            is_lost_by(Kind::Switch, &|lever| {
                lever.wires.set(WireKind::Acts(WireAction::Toggles), [])
            }),
        ),
        ("a lever pulled twice", is_lost_by(Kind::Switch, &|lever| lever.once = true)),
        ("a weight", is_lost_by(Kind::Weight, &|weight| weight.kind = Kind::Note)),
        ("a pit", is_lost_by(Kind::Pit, &|pit| pit.to = None)),
        ("a teleporter", is_lost_by(Kind::Teleporter, &|teleporter| teleporter.to = None)),
        (
            "a boss",
            is_lost_by(Kind::Pack, &|pack| pack.wires.set(WireKind::Acts(WireAction::Opens), [])),
        ),
        ("a trigger on the floor above", needs_wire_down_by(1)),
        ("a trigger on the floor below", needs_wire_down_by(-1)),
        ("a gem", is_lost_by(Kind::Chest, &|chest| chest.gives.clear())),
        ("two levers of three", with_levers(1) == Solution::Impossible),
        ("not the third", matches!(with_levers(2), Solution::Found(_))),
        (
            "the riddle",
            is_lost_by(Kind::Sequence, &|it| it.wires.set(WireKind::Acts(WireAction::Opens), [])),
        ),
        (
            "every move but one",
            is_lost_by(Kind::Timer, &|timer| hurry(timer, 2))
                && !is_lost_by(Kind::Timer, &|timer| hurry(timer, 1)),
        ),
        ("no secret door", wins_without(|door| door.secret)),
        ("no shortcut", wins_without(is_shortcut)),
    ])
}
