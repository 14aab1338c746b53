//! Every operation against plain sets of numbers, in which bit `n` is level `n + 1`.

use std::collections::BTreeSet;

use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{Rng, SeedableRng};

use super::{Forest, Level, Relation, Set, with_stack_for};
use crate::travel::Cancel;
use crate::travel::play::budget::{Budget, Stopped};

const HEIGHT: u32 = 6;
const ROWS: u32 = 1 << HEIGHT;

type PlainSet = BTreeSet<u32>;
type PlainRelation = BTreeSet<(u32, u32)>;

fn has(row: u32, level: Level) -> bool {
    row >> (level.0 - 1) & 1 == 1
}

fn for_each_seed(test: impl Fn(&mut Forest, &mut ChaCha8Rng) -> Result<(), Stopped>) {
    let cancel = Cancel::default();
    for seed in 0..300 {
        let budget = Budget::new(usize::MAX, &cancel);
        let mut forest = Forest::new(HEIGHT as usize, &budget).unwrap();
        test(&mut forest, &mut ChaCha8Rng::seed_from_u64(seed)).unwrap();
    }
}

fn rows(forest: &Forest, set: Set) -> PlainSet {
    (0..ROWS).filter(|row| forest.contains(set, |level| has(*row, level))).collect()
}

fn set_of(forest: &mut Forest, rows: &PlainSet) -> Result<Set, Stopped> {
    let mut set = Set::EMPTY;
    for &row in rows {
        let only = forest.only(|level| has(row, level))?;
        set = forest.union(set, only)?;
    }
    Ok(set)
}

fn random_rows(rng: &mut ChaCha8Rng) -> PlainSet {
    let count = rng.next_u32() % (2 << (rng.next_u32() % 6));
    (0..count).map(|_| rng.next_u32() % ROWS).collect()
}

/// A tree of `either` and `then`, over tests and changes of single bits.
fn random_relation(
    forest: &mut Forest,
    rng: &mut ChaCha8Rng,
    depth: u32,
) -> (Relation, PlainRelation) {
    if depth == 0 {
        let level = Level(1 + rng.next_u32() % HEIGHT);
        let afters = [0, 1].map(|_| [None, Some(false), Some(true)][rng.next_u32() as usize % 3]);
        let bit = 1 << (level.0 - 1);
        let mut pairs = PlainRelation::new();
        for row in 0..ROWS {
            if let Some(after) = afters[usize::from(has(row, level))] {
                pairs.insert((row, if after { row | bit } else { row & !bit }));
            }
        }
        return (forest.change(level, |before| afters[usize::from(before)]).unwrap(), pairs);
    }
    let (first, firsts) = random_relation(forest, rng, depth - 1);
    let (second, seconds) = random_relation(forest, rng, depth - 1);
    if rng.next_u32().is_multiple_of(3) {
        return (forest.either(first, second).unwrap(), &firsts | &seconds);
    }
    let mut pairs = PlainRelation::new();
    for (before, between) in firsts {
        pairs.extend(seconds.range((between, 0)..(between + 1, 0)).map(|it| (before, it.1)));
    }
    (forest.then(first, second).unwrap(), pairs)
}

fn image(rows: &PlainSet, pairs: &PlainRelation) -> PlainSet {
    pairs.iter().filter(|(before, _)| rows.contains(before)).map(|(_, after)| *after).collect()
}

fn reversed(pairs: &PlainRelation) -> PlainRelation {
    pairs.iter().map(|(before, after)| (*after, *before)).collect()
}

fn closure(mut rows: PlainSet, pairs: &PlainRelation) -> PlainSet {
    while !image(&rows, pairs).is_subset(&rows) {
        rows.extend(image(&rows, pairs));
    }
    rows
}

#[test]
fn sets_combine_as_plain_sets_do_and_equal_sets_are_one_node() {
    for_each_seed(|forest, rng| {
        let (ones, others) = (random_rows(rng), random_rows(rng));
        let (one, other) = (set_of(forest, &ones)?, set_of(forest, &others)?);
        for (found, wanted) in [
            (forest.union(one, other)?, &ones | &others),
            (forest.intersection(one, other)?, &ones & &others),
            (forest.difference(one, other)?, &ones - &others),
            (forest.all_rows(), (0..ROWS).collect()),
        ] {
            assert_eq!(rows(forest, found), wanted);
            assert_eq!(found, set_of(forest, &wanted)?);
        }
        Ok(())
    });
}

#[test]
fn relations_lead_where_their_pairs_do() {
    for_each_seed(|forest, rng| {
        let (sources, targets) = (random_rows(rng), random_rows(rng));
        let (from, to) = (set_of(forest, &sources)?, set_of(forest, &targets)?);
        let paired = forest.paired(from, to)?;
        for depth in 0..4 {
            let (relation, pairs) = random_relation(forest, rng, depth);
            let after = forest.image(from, relation)?;
            assert_eq!(rows(forest, after), image(&sources, &pairs));
            let back = forest.reversed(relation)?;
            let before = forest.image(to, back)?;
            assert_eq!(rows(forest, before), image(&targets, &reversed(&pairs)));
            let crosses = !image(&sources, &pairs).is_disjoint(&targets);
            assert_eq!(forest.leads_across(&paired, relation)?, crosses);
        }
        Ok(())
    });
}

#[test]
fn saturation_finds_what_repeating_every_move_finds() {
    for_each_seed(|forest, rng| {
        let (relations, pairs): (Vec<_>, Vec<_>) =
            (0..8).map(|number| random_relation(forest, rng, 1 + number % 2)).unzip();
        let pairs: PlainRelation = pairs.into_iter().flatten().collect();
        let moves = forest.moves(&relations)?;
        let starts = PlainSet::from([rng.next_u32() % ROWS]);
        let start = set_of(forest, &starts)?;
        let reached = forest.saturated(start, &moves)?;
        assert_eq!(rows(forest, reached), closure(starts, &pairs));

        let goals = random_rows(rng);
        let goal = set_of(forest, &goals)?;
        let backwards = forest.backwards(&moves)?;
        let leading = forest.saturated_within(goal, &backwards, reached)?;
        let wanted = &closure(goals, &reversed(&pairs)) & &rows(forest, reached);
        assert_eq!(rows(forest, leading), wanted);
        Ok(())
    });
}

#[test]
fn sums_pick_and_filter_rows() {
    for_each_seed(|forest, rng| {
        let members = random_rows(rng);
        let set = set_of(forest, &members)?;
        let worth: Vec<_> = (0..=HEIGHT).map(|_| i64::from(rng.next_u32() % 5) - 2).collect();
        let sum = |row: &u32| -> i64 {
            (1..=HEIGHT).filter(|it| has(*row, Level(*it))).map(|it| worth[it as usize]).sum()
        };
        let best = forest.best_row(set, &worth)?;
        let best = best.map(|row| row.iter().map(|level| 1 << (level.0 - 1)).sum::<u32>());
        assert_eq!(best.as_ref().map(sum), members.iter().map(sum).max());
        assert!(best.is_none_or(|row| members.contains(&row)));
        for least in -3..=3 {
            let kept = forest.at_least(set, &worth, least)?;
            let wanted: PlainSet =
                members.iter().copied().filter(|row| sum(row) >= least).collect();
            assert_eq!(rows(forest, kept), wanted);
        }
        Ok(())
    });
}

/// A single 1 that moves up and down, and may jump from the top to the bottom.
fn saturate_a_tower(height: u32, steps: usize) -> Result<bool, Stopped> {
    with_stack_for(height as usize, || {
        let cancel = Cancel::default();
        let budget = Budget::new(steps, &cancel);
        let mut forest = Forest::new(height as usize, &budget)?;
        let mut relations = Vec::new();
        for from in 1..=height {
            let leave = forest.change(Level(from), |is_here| is_here.then_some(false))?;
            let arrive = forest.change(Level(from % height + 1), |_| Some(true))?;
            relations.push(forest.then(leave, arrive)?);
        }
        let moves = forest.moves(&relations)?;
        let top = forest.only(|level| level.0 == height)?;
        let reached = forest.saturated(top, &moves)?;
        Ok(forest.contains(reached, |level| level.0 == height / 2))
    })
}

#[test]
fn a_tall_forest_has_stack_enough_and_stops_at_its_budget() {
    assert_eq!(saturate_a_tower(50_000, usize::MAX), Ok(true));
    assert_eq!(saturate_a_tower(50_000, 100_000), Err(Stopped::OverBudget));
}
