//! Seeded pairs of edit scripts, against their merge. `MERGE_SEEDS=0..20000` runs more.

use crawlspace::unstable::edit::SeededRng;
use crawlspace::unstable::sheet::{Floor, Offset, Rect, Square};

use super::furnished::{Scenario, furnished};
use super::mazes::{changed_lines, maze, moved_block, work_with_walls};
use super::scripts::{Base, BlockEdit, SIDES, Step, base, run, scripts};
use super::{meaning, merged};
use crate::support::Lines as _;
use crate::support::{editor_on, saved};

pub fn seeds(usual: u64) -> std::ops::Range<u64> {
    let Ok(given) = std::env::var("MERGE_SEEDS") else { return 0..usual };
    let (from, to) = given.split_once("..").expect("MERGE_SEEDS is a range, such as 0..100");
    let seeds = from.parse().unwrap()..to.parse().unwrap();
    assert!(!seeds.is_empty(), "MERGE_SEEDS has no seed in it");
    seeds
}

#[test]
fn scripts_that_touch_different_things_merge_as_if_made_in_turn() {
    let mut doubted = 0;
    for seed in seeds(3_000) {
        let rng = &mut SeededRng::new(seed);
        let base = base(rng);
        let [one, other] = scripts(rng, &base, true);
        let (first, second) = (run(&base, &[&one]), run(&base, &[&other]));
        // What a crop takes, and how large a new floor is, depend on what was done before, so
        // either order will do.
        let in_turn =
            [run(&base, &[&one, &other]), run(&base, &[&other, &one])].map(|text| meaning(&text));
        let results = [merged(&base.text, &first, &second), merged(&base.text, &second, &first)];
        let [forward, backward] = results.each_ref().map(|text| meaning(text));
        let context = || format!("seed {seed}\n{one:?}\n{other:?}\n{forward}\n\n{}", in_turn[0]);
        // Now and then two plain edits are just what moving a small block would have made.
        if ["left-behind", "\"squares\"", "\"walls\""].iter().any(|about| forward.contains(about)) {
            doubted += 1;
            continue;
        }
        assert!(in_turn.contains(&forward), "{}", context());
        assert!(forward == backward, "{}\n\n{backward}", context());
        for number in 0..base.things.len() {
            let count = |text: &String| text.matches(&format!("# About {number}.")).count();
            assert!(
                results.iter().all(|text| count(text) == count(&first).min(count(&second))),
                "{}",
                context()
            );
        }
        assert!(merged(&base.text, &first, &base.text) == first, "{}", context());
        assert!(merged(&base.text, &base.text, &second) == second, "{}", context());
        // The same, where the idle side is not the very file, so that all of the other's work must
        // be carried over.
        let idle = format!("{}# Idle.\n", base.text);
        assert!(meaning(&merged(&base.text, &idle, &second)) == meaning(&second), "{}", context());
    }
    println!("{doubted} doubted");
    assert!(200 * doubted <= seeds(3_000).count(), "{doubted} doubted");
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
        let has_conflicts =
            editor.open.checked.faults().any(|found| found.fault.check.is_merge_conflict());
        conflicted += usize::from(has_conflicts);
        let deletes_lines = |step: &Step| matches!(step, Step::Lines(_, lines) if lines.count < 0);
        for (index, (side, own)) in ["ours", "theirs"].into_iter().zip(&sides).enumerate() {
            // A patch that runs right through the other side's deleted lines is only made shorter.
            let may_shrink = scripts[1 - index].iter().any(deletes_lines);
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
                    count(&taken) >= if may_shrink { count(&own).min(2) } else { count(&own) },
                    "seed {seed}: {side} lost {token}\n{scripts:?}\n{own}\n\n{taken}"
                );
            }
            if has_conflicts {
                editor.apply_line("undo").unwrap();
            }
        }
    }
    assert!(conflicted > seeds(1_500).count() / 4, "{conflicted}");
}

#[test]
fn work_goes_with_a_block_or_else_is_a_conflict() {
    let (mut followed, mut conflicted, mut excused) = (0, 0, 0);
    for seed in seeds(1_000) {
        let rng = &mut SeededRng::new(seed);
        let base = furnished(rng);
        let Scenario { mover, block, worker } = Scenario::random(rng, &base);
        let block = std::slice::from_ref(&block);
        let sides = [run(&base, &[&mover, block]), run(&base, &[&worker])];
        let result = merged(&base.text, &sides[seed as usize % 2], &sides[1 - seed as usize % 2]);
        let is_result = |scripts: &[&[Step]]| meaning(&run(&base, scripts)) == meaning(&result);
        // What is painted beside a block can change what its gap is filled with, so it may come
        // before or after.
        let (beside, rest): (Vec<_>, Vec<_>) =
            worker.iter().cloned().partition(|step| is_beside(step, &block[0]));
        let orders: [&[&[Step]]; 3] = [
            &[&worker, &mover, block],
            &[&mover, &worker, block],
            &[&rest, &mover, block, &beside],
        ];
        if result.contains("merge_conflict") {
            conflicted += 1;
        } else if orders.into_iter().any(is_result) {
            followed += 1;
        } else {
            let is_excused =
                leaves_no_sign(&base, &[], &block[0]) || leaves_no_sign(&base, &mover, &block[0]);
            assert!(
                is_excused,
                "seed {seed}\n{mover:?}\n{block:?}\n{worker:?}\n{}",
                meaning(&result)
            );
            excused += 1;
        }
    }
    let counts =
        format!("{followed} followed, {conflicted} conflicts, {excused} that left no sign");
    println!("{counts}");
    assert!(followed >= 4 * (conflicted + excused), "{counts}");
}

/// What became of the seeds of one property.
#[derive(Debug, Default)]
struct Verdicts {
    followed: usize,
    conflicted: usize,
    /// The seeds whose merge was clean, and was not what making the edits in turn gives.
    wrong: Vec<u64>,
}

impl Verdicts {
    /// Merges two scripts, with each as ours for half of the seeds.
    fn judge(&mut self, seed: u64, base: &Base, scripts: [&[Step]; 2], orders: &[&[&[Step]]]) {
        let sides = scripts.map(|script| run(base, &[script]));
        let result = merged(&base.text, &sides[seed as usize % 2], &sides[1 - seed as usize % 2]);
        if result.contains("merge_conflict") {
            self.conflicted += 1;
        } else if orders.iter().any(|order| meaning(&run(base, order)) == meaning(&result)) {
            self.followed += 1;
        } else {
            println!("seed {seed}: {scripts:?}");
            self.wrong.push(seed);
        }
    }

    #[track_caller]
    fn assert_mostly_followed(&self) {
        println!("{self:?}");
        assert!(self.wrong.is_empty() && self.followed >= 4 * self.conflicted, "{self:?}");
    }
}

#[test]
fn work_goes_with_a_block_of_a_maze_or_else_is_a_conflict() {
    let mut verdicts = Verdicts::default();
    for seed in seeds(200) {
        let rng = &mut SeededRng::new(seed);
        let base = maze(rng);
        let room = rng.below(base.rooms.len());
        let mover = [moved_block(rng, &base, room)];
        let other_room = rng.below(base.rooms.len());
        let worker = [(room, 101), (other_room, 103)];
        let worker = worker.map(|(room, token)| work_with_walls(rng, &base, room, token));
        verdicts.judge(seed, &base, [&mover, &worker], &[&[&worker, &mover]]);
    }
    verdicts.assert_mostly_followed();
}

#[test]
fn work_goes_with_its_lines_or_else_is_a_conflict() {
    let mut verdicts = Verdicts::default();
    for seed in seeds(600) {
        let rng = &mut SeededRng::new(seed);
        let base = if seed % 4 < 2 { furnished(rng) } else { maze(rng) };
        let mut edits: [Vec<Step>; 2] = Default::default();
        let mut cuts: [Vec<Step>; 2] = Default::default();
        for _ in 0..rng.within(1..=3) {
            cuts[0].push(changed_lines(rng, &base));
        }
        if rng.below(4) == 0 {
            let step = changed_lines(rng, &base);
            // The same cut on both sides counts once, but made in turn it would count twice.
            if !cuts[0].iter().any(|other| may_be_same_cut(&step, other)) {
                cuts[1].push(step);
            }
        }
        // The sides keep to different rooms, so that they never dispute a square.
        for token in 101..rng.within(103..=107) as usize {
            let side = token % 2;
            let room = 2 * rng.below(base.rooms.len() / 2) + side;
            edits[side].push(match rng.below(8) {
                0 => Step::Floor(0, format!("grow {} {}", SIDES[token % 4], rng.within(1..=3))),
                _ => work_with_walls(rng, &base, room, token),
            });
        }
        let scripts = [0, 1].map(|side| [&edits[side][..], &cuts[side]].concat());
        let orders: [&[&[Step]]; 3] = [
            &[&edits[0], &edits[1], &cuts[0], &cuts[1]],
            &[&edits[0], &edits[1], &cuts[1], &cuts[0]],
            &[&scripts[0], &scripts[1]],
        ];
        verdicts.judge(seed, &base, [&scripts[0], &scripts[1]], &orders);
    }
    verdicts.assert_mostly_followed();
}

fn may_be_same_cut(one: &Step, other: &Step) -> bool {
    let (Step::Lines(_, one), Step::Lines(_, other)) = (one, other) else { return false };
    one.axis == other.axis
        && one.first.abs_diff(other.first) <= 8
        && one.count.signum() == other.count.signum()
}

fn is_beside(step: &Step, block: &Step) -> bool {
    match (step, block) {
        (Step::Squares(floor, [one, other], _), Step::Block(its_floor, area, _)) => {
            floor != its_floor || Rect::between(*one, *other).intersection(*area).is_none()
        }
        (Step::Floor(..), _) => true,
        _ => false,
    }
}

/// Whether a block's edits, made after some steps, give a file that plain edits give about as
/// easily. Or else, whether a block that was turned and shifted gives a file that a turn or a shift
/// alone gives.
fn leaves_no_sign(base: &Base, steps: &[Step], block: &Step) -> bool {
    let Step::Block(floor, area, edits) = block else { unreachable!() };
    let after =
        |edits: &[BlockEdit]| run(base, &[steps, &[Step::Block(*floor, *area, edits.to_vec())]]);
    let whole = after(edits);
    let (things, paints) = plain_edits(&after(&[]), &whole);
    let [first, last] = edits[..] else { return matches!((things, paints), (1, 0) | (0, 0..=2)) };
    let mut simpler = vec![first, last];
    if let BlockEdit::Carry(by) = last {
        simpler.extend(
            (-3..=3)
                .flat_map(|n| [(n, 0), (0, n)])
                .map(|(x, y)| BlockEdit::Carry(by + Offset { x, y })),
        );
    }
    things + paints <= 3
        || simpler.into_iter().any(|edit| meaning(&after(&[edit])) == meaning(&whole))
}

/// How many things must be changed, and how many rectangles painted, to make one sheet into
/// another.
fn plain_edits(before: &str, after: &str) -> (usize, usize) {
    let editors = [before, after].map(editor_on);
    let [old, new] = editors.each_ref().map(|editor| editor.sheet());
    let mut paints = 0;
    for (old, new) in old.floors.iter().zip(&new.floors) {
        let open =
            |floor: &Floor, square: Square| floor.is_open(square).then(|| floor.ground(square));
        let mut left: Vec<_> = old.bounds().union(new.bounds()).squares().collect();
        left.retain(|square| open(old, *square) != open(new, *square));
        while let Some(&first) = left.first() {
            let mut area = Rect::of(first);
            for square in &left {
                if area
                    .union(Rect::of(*square))
                    .squares()
                    .all(|it| open(new, it) == open(new, first))
                {
                    area = area.union(Rect::of(*square));
                }
            }
            left.retain(|square| !area.contains(*square));
            paints += 1;
        }
    }
    let kept: Vec<_> = new.things.values().map(|thing| thing.to_table()).collect();
    (old.things.values().filter(|thing| !kept.contains(&thing.to_table())).count(), paints)
}
