//! Forced packs and expectations of order, against the brute force.

use std::collections::{BTreeSet, HashMap};

use crawlspace::unstable::checks::CheckedDocument;
use crawlspace::unstable::edit::SeededRng;
use crawlspace::unstable::plan::Plan;
use crawlspace::unstable::sheet::ThingKey;
use crawlspace::unstable::travel::Cancel;
use crawlspace::unstable::travel::pace::{Beat, Pace};
use crawlspace::unstable::travel::play::{self, Fights, Method, Necessity, Solution};

use super::brute_force::{Explored, Game, State};
use super::random::{self, Dungeon, Item, Spot, TRIGGERS};
use super::random_logic::logic_dungeon;
use super::seeds::{Coverage, for_each_seed};

const METHODS: [Method; 4] = [Method::Best, Method::Layers, Method::Saturation, Method::SharedKeys];
const MOST_STATES: usize = 6_000;
const PAIRS_A_SEED: usize = 6;

/// The items that one move meets.
type Met = BTreeSet<usize>;

/// Every state of a game, by its number, with each move from it. The first is the beginning.
struct Graph {
    spots: Vec<Spot>,
    moves: Vec<Vec<(usize, Met)>>,
    met_at_the_start: Met,
}

/// Adds two packs and a room.
fn with_packs(mut dungeon: Dungeon, seed: u64) -> Dungeon {
    let rng = &mut SeededRng::new(seed ^ 0x5eed);
    dungeon.has_logic = true;
    for kind in ["pack", "pack", "room"] {
        let floor = rng.below(dungeon.floors.len());
        let rows = &dungeon.floors[floor];
        let (y, x) = (rng.below(rows.len()), rng.below(rows[0].len()));
        let mut item = Item { kind, at: (floor, y as i32, x as i32), ..Item::default() };
        if kind == "room" {
            item.size = Some((1 + rng.below(4) as i32, 1 + rng.below(4) as i32));
        } else if rng.below(4) == 0 {
            item.gives = vec![rng.below(2)];
        }
        if kind == "room" || rows[y][x].is_some() {
            dungeon.items.push(item);
        }
    }
    let mut order: Vec<_> = (0..dungeon.items.len()).collect();
    order.sort_by_key(|index| dungeon.items[*index].at.0);
    dungeon.items = random::reordered(&dungeon.items, &order);
    dungeon
}

fn is_trigger(item: &Item) -> bool {
    TRIGGERS.contains(&item.kind) || ["socket", "counter", "sequence", "timer"].contains(&item.kind)
}

fn met_in(game: &Game, log: &Explored) -> Met {
    let mut met = log.acted.clone();
    for (index, item) in game.items().filter(|(_, item)| !is_trigger(item)) {
        let (width, depth) = item.size.unwrap_or((1, 1));
        let is_on_it = |&(floor, y, x): &Spot| {
            floor == item.at.0
                && (0..depth).contains(&(y - item.at.1))
                && (0..width).contains(&(x - item.at.2))
        };
        if log.arrived.iter().any(|spot| is_on_it(spot) || game.covers(item, *spot)) {
            met.insert(index);
        }
    }
    met
}

impl Graph {
    /// `None` if there is no play, or there are too many states.
    fn of(game: &Game) -> Option<Self> {
        let log = &mut Explored::default();
        let mut states = vec![game.begin(log)?];
        let mut numbers = HashMap::<State, usize>::from([(states[0].clone(), 0)]);
        let mut moves = Vec::new();
        while let Some(state) = states.get(moves.len()).cloned() {
            let mut own = Vec::new();
            for word in game.words(state.at) {
                let log = &mut Explored::default();
                let Some(next) = game.make(&state, &word, log) else { continue };
                let number = *numbers.entry(next).or_insert_with_key(|next| {
                    states.push(next.clone());
                    states.len() - 1
                });
                own.push((number, met_in(game, log)));
            }
            moves.push(own);
            if states.len() > MOST_STATES {
                return None;
            }
        }
        let spots = states.iter().map(|state| state.at).collect();
        Some(Self { spots, moves, met_at_the_start: met_in(game, log) })
    }

    /// Whether a play that never meets an item has a move that `is_wanted`, by its end and what it
    /// meets.
    fn any_without(&self, item: Option<usize>, is_wanted: impl Fn(Spot, &Met) -> bool) -> bool {
        let mut seen = BTreeSet::new();
        let mut waiting = vec![(0, &self.met_at_the_start)];
        while let Some((state, met)) = waiting.pop() {
            if item.is_some_and(|item| met.contains(&item)) {
                continue;
            }
            if is_wanted(self.spots[state], met) {
                return true;
            }
            if seen.insert(state) {
                waiting.extend(self.moves[state].iter().map(|(next, met)| (*next, met)));
            }
        }
        false
    }
}

/// Where a play ends, and all that it meets, by the brute force.
fn follow(game: &Game, moves: &str) -> (Spot, Met) {
    let log = &mut Explored::default();
    let end = game.replay_into(moves, log).pop().unwrap();
    (end.at, met_in(game, log))
}

fn key_of(plan: &Plan, item: usize) -> ThingKey {
    plan.find(&format!("t{item}")).unwrap().0
}

fn judge_fights(game: &Game, graph: &Graph, plan: &Plan, method: Method) -> Vec<String> {
    let cancel = &Cancel::default();
    let exits = game.spots_of("exit");
    let wins_without = |item| graph.any_without(item, |end, _| exits.contains(&end));
    let fights = Fights::find_by(plan, method, cancel).unwrap();
    let mut happened = Vec::new();
    for (pack, _) in game.items().filter(|(_, item)| item.kind == "pack") {
        let wanted = match (wins_without(None), wins_without(Some(pack))) {
            (false, _) => Necessity::NoWayOut,
            (true, false) => Necessity::Forced,
            (true, true) => Necessity::Optional,
        };
        assert_eq!(fights.necessity(key_of(plan, pack)), Some(wanted), "t{pack} by {method:?}");
        happened.push(wanted.name().to_owned());
        match play::way_round(plan, key_of(plan, pack), method, cancel).unwrap() {
            Solution::Found(witness) => {
                let moves = witness.play(plan).unwrap().spelled();
                let (end, met) = follow(game, &moves);
                assert!(exits.contains(&end) && !met.contains(&pack), "{moves} round t{pack}");
            }
            Solution::Impossible => assert_ne!(wanted, Necessity::Optional, "t{pack}"),
            Solution::NotProven => panic!("{method:?} gives up on the way round t{pack}"),
        }
    }
    happened
}

fn judge_order(
    game: &Game,
    graph: &Graph,
    plan: &Plan,
    pair: [usize; 2],
    method: Method,
) -> String {
    let [first, then] = pair;
    let is_broken = graph.any_without(Some(first), |_, met| met.contains(&then));
    let ends = pair.map(|item| key_of(plan, item));
    match play::out_of_order(plan, ends, method, &Cancel::default()).unwrap() {
        Solution::Found(witness) => {
            let moves = witness.play(plan).unwrap().spelled();
            let (_, met) = follow(game, &moves);
            assert!(met.contains(&then) && !met.contains(&first), "`{moves}` for {pair:?}");
        }
        Solution::Impossible => assert!(!is_broken, "{method:?} misses a play for {pair:?}"),
        Solution::NotProven => panic!("{method:?} gives up on {pair:?}"),
    }
    let is_ever_met = graph.any_without(None, |_, met| met.contains(&then));
    let kinds = pair.map(|item| game.dungeon.items[item].kind);
    match (is_broken, is_ever_met) {
        (true, _) => format!("{} comes too early", kinds[1]),
        (false, true) => format!("{} comes first", kinds[0]),
        (false, false) => "never met".to_owned(),
    }
}

/// The table has every forced fight, on the play itself.
fn judge_pace(plan: &Plan) {
    let pace = Pace::find(plan, &Cancel::default()).unwrap();
    for pack in plan.packs() {
        let mut rows = pace.rows.iter().filter(|row| row.thing == pack);
        let row = rows.next();
        assert!(rows.next().is_none());
        if pace.fights.necessity(pack) == Some(Necessity::Forced) {
            let row = row.unwrap();
            assert!(row.aside.is_none() && matches!(row.beat, Beat::Fight { .. }));
        }
    }
    assert!(pace.rows.is_sorted_by_key(|row| row.steps));
}

fn judge(seed: u64, dungeon: &Dungeon, checked: &CheckedDocument) -> Vec<String> {
    let game = &Game { dungeon, kept_shut: Vec::new() };
    let Some(graph) = &Graph::of(game) else { return vec!["not played".to_owned()] };
    let plan = checked.plan();
    let method = METHODS[if seed.is_multiple_of(3) { seed as usize / 3 % 4 } else { 0 }];
    let mut happened = judge_fights(game, graph, plan, method);
    judge_pace(plan);

    let rng = &mut SeededRng::new(seed);
    let mut items: Vec<_> = (0..dungeon.items.len()).collect();
    // Time makes order hard, so timers are picked more often.
    for _ in 0..3 {
        items.extend(game.items().filter(|(_, it)| it.kind == "timer").map(|(index, _)| index));
    }
    for _ in 0..PAIRS_A_SEED {
        let pair = [(); 2].map(|()| *rng.pick(&items).unwrap());
        happened.push(judge_order(game, graph, plan, pair, method));
    }
    happened
}

fn judge_seeds(count: u64, dungeon_of: fn(u64) -> Dungeon) -> Coverage {
    let coverage = for_each_seed(count, dungeon_of, |seed, it, checked| judge(seed, it, &checked));
    coverage.assert_at_least(20, &["forced", "optional", "pack comes first"]);
    coverage
}

#[test]
fn order_agrees_with_brute_force_on_mechanisms() {
    let coverage = judge_seeds(1500, |seed| with_packs(random::dungeon(seed), seed));
    let kinds = ["room", "switch", "plate", "key", "door", "pit", "teleporter", "exit"];
    for kind in kinds {
        coverage.assert_at_least(5, &[&format!("{kind} comes first")]);
        coverage.assert_at_least(5, &[&format!("{kind} comes too early")]);
    }
}

#[test]
fn order_agrees_with_brute_force_on_keys() {
    judge_seeds(200, |seed| with_packs(random::keyed_dungeon(seed), seed));
    judge_seeds(200, |seed| with_packs(random::lending_dungeon(seed), seed));
}

#[test]
fn order_agrees_with_brute_force_on_buttons_edges_and_air() {
    judge_seeds(300, |seed| with_packs(random::buttoned_dungeon(seed), seed));
    judge_seeds(600, |seed| with_packs(random::walled_dungeon(seed), seed));
}

#[test]
fn order_agrees_with_brute_force_on_logic() {
    let coverage = judge_seeds(1500, |seed| with_packs(logic_dungeon(seed), seed));
    for kind in ["timer", "counter", "sequence", "socket"] {
        coverage.assert_at_least(5, &[&format!("{kind} comes first")]);
        coverage.assert_at_least(5, &[&format!("{kind} comes too early")]);
    }
}
