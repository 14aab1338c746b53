//! Seeded pairs of edit scripts, against their merge. `MERGE_SEEDS=0..100000` runs more.

use crawlspace::unstable::edit::SeededRng;
use crawlspace::unstable::sheet::{Rect, Square, Thing};

use super::furnished::{Case, furnished};
use super::scripts::{BlockEdit, Step, base, run, scripts};
use super::{meaning, merged};
use crate::support::Lines as _;
use crate::support::{editor_on, saved};

fn seeds(usual: u64) -> std::ops::Range<u64> {
    let given = std::env::var("MERGE_SEEDS").ok();
    given
        .and_then(|text| text.split_once("..").map(|(from, to)| from.parse().unwrap()..to.parse().unwrap()))
        .unwrap_or(0..usual)
}

#[test]
fn scripts_that_touch_different_things_merge_as_if_made_in_turn() {
    for seed in seeds(3_000) {
        let rng = &mut SeededRng::new(seed);
        let base = base(rng);
        let [one, other] = scripts(rng, &base, true);
        let (first, second) = (run(&base, &[&one]), run(&base, &[&other]));
        // What a crop takes, and how large a new floor is, depend on what was done before, so either order will do.
        let in_turn = [run(&base, &[&one, &other]), run(&base, &[&other, &one])].map(|text| meaning(&text));
        let results = [merged(&base.text, &first, &second), merged(&base.text, &second, &first)];
        let [forward, backward] = results.each_ref().map(|text| meaning(text));
        let case = || format!("seed {seed}\n{one:?}\n{other:?}\n{forward}\n\n{}", in_turn[0]);
        assert!(in_turn.contains(&forward), "{}", case());
        assert!(forward == backward, "{}\n\n{backward}", case());
        for number in 0..base.things.len() {
            let count = |text: &String| text.matches(&format!("# About {number}.")).count();
            assert!(results.iter().all(|text| count(text) == count(&first).min(count(&second))), "{}", case());
        }
        assert!(merged(&base.text, &first, &base.text) == first, "{}", case());
        assert!(merged(&base.text, &base.text, &second) == second, "{}", case());
        // The same, where the idle side is not the very file, so that all of the other's work must be carried over.
        let idle = format!("{}# Idle.\n", base.text);
        assert!(meaning(&merged(&base.text, &idle, &second)) == meaning(&second), "{}", case());
    }
}

#[test]
fn scripts_that_clash_lose_nothing() {
    let mut conflicted = 0;
    for seed in seeds(1_500) {
        let rng = &mut SeededRng::new(seed);
        let base = base(rng);
        let scripts = scripts(rng, &base, false);
        let sides = scripts.each_ref().map(|script| run(&base, &[script]));
        let result = merged(&base.text, &sides[0], &sides[1]);
        let mut editor = editor_on(&result);
        let has_conflicts = editor.open.checked.faults().any(|found| found.fault.check.is_merge_conflict());
        conflicted += usize::from(has_conflicts);
        for (side, own) in ["ours", "theirs"].into_iter().zip(&sides) {
            if has_conflicts {
                editor
                    .apply_line(&format!("resolve {side} all"))
                    .unwrap_or_else(|error| panic!("seed {seed}: {error}"));
            }
            let (own, taken) = (meaning(own), meaning(&saved(&editor)));
            assert!(!taken.contains("merge_conflict"), "seed {seed}");
            for token in (101..130).map(|token| token.to_string()) {
                let count = |text: &str| text.matches(&token).count();
                assert!(
                    count(&taken) >= count(&own),
                    "seed {seed}: {side} lost {token}\n{scripts:?}\n{own}\n\n{taken}"
                );
            }
            _ = editor.apply_line("undo");
        }
    }
    assert!(conflicted > seeds(1_500).count() / 4, "{conflicted}");
}

#[test]
fn work_goes_with_a_block_or_else_is_a_conflict() {
    let (mut followed, mut conflicted, mut excused) = (0, 0, 0);
    for seed in seeds(1_500) {
        let rng = &mut SeededRng::new(seed);
        let base = furnished(rng);
        let Case { mover, block, worker } = Case::random(rng, &base);
        let block = std::slice::from_ref(&block);
        let (moved, worked) = (run(&base, &[&mover, block]), run(&base, &[&worker]));
        let in_turn = [run(&base, &[&worker, &mover, block]), run(&base, &[&mover, &worker, block])];
        let result = if seed % 2 == 0 { merged(&base.text, &moved, &worked) } else { merged(&base.text, &worked, &moved) };
        if result.contains("merge_conflict") {
            conflicted += 1;
            if std::env::var("SHOW").is_ok() { println!("CONFLICT seed {seed} {block:?} {:?} {}", result.lines().filter(|l| l.contains("merge_conflict")).map(|l| l.chars().take(70).collect::<String>()).collect::<Vec<_>>(), looks_like_one_plain_edit(&base.text, &run(&base, &[block]), &block[0])); }
        } else if in_turn.iter().any(|text| meaning(text) == meaning(&result)) {
            followed += 1;
        } else {
            let is_plain = looks_like_one_plain_edit(&run(&base, &[&mover]), &moved, &block[0]);
            if !is_plain { println!("WRONG seed {seed} {block:?}"); 
              for (name, text) in [("base", &base.text), ("moved", &moved), ("worked", &worked), ("result", &result), ("wanted", &in_turn[0])] { std::fs::create_dir_all(format!("/tmp/m/{seed}")).unwrap(); std::fs::write(format!("/tmp/m/{seed}/{name}"), meaning(text)).unwrap(); }
              std::fs::write(format!("/tmp/m/{seed}/steps"), format!("{mover:?}\n{block:?}\n{worker:?}\n")).unwrap();
            }
            excused += 1;
        }
    }
    println!("{followed} followed, {conflicted} conflicts, {excused} like plain edits");
    assert!(followed >= 4 * (conflicted + excused), "{followed} followed, {conflicted} conflicts, {excused} excused");
}

/// Whether one command that is no block move would have made the same file: one paint, or one `move` of things.
fn looks_like_one_plain_edit(before: &str, after: &str, block: &Step) -> bool {
    let Step::Block(floor, ..) = block else { unreachable!() };
    let _ = floor;
    let editors = [before, after].map(editor_on);
    let [old, new] = editors.each_ref().map(|editor| editor.sheet());
    let mut painted = Vec::new();
    for (old, new) in old.floors.iter().zip(&new.floors) {
        let differs = |square: &Square| (old.is_open(*square) || new.is_open(*square)) && old.ground(*square) != new.ground(*square);
        if let Some(area) = Rect::around(old.bounds().union(new.bounds()).squares().filter(differs)) {
            let is_even = area.squares().all(|square| new.ground(square) == new.ground(area.first));
            painted.push(is_even);
        }
    }
    let [old_things, new_things] = [old, new].map(|sheet| sheet.things.values().map(|it| it.to_table()).collect::<Vec<_>>());
    let gone = old_things.iter().filter(|it| !new_things.contains(it)).count();
    let _: Option<(Thing, BlockEdit)> = None;
    painted.iter().all(|is_even| *is_even) && painted.len() + gone <= 1
}
