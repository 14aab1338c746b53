//! Every state of every play, straight from the rules in the manual. It uses nothing of the
//! product. This file moves the party, and `brute_logic.rs` says what the triggers do.

use std::collections::{BTreeSet, HashMap, HashSet};

use super::brute_logic::{Status, Turn};
use super::random::{Action, Dungeon, Item, METALS, Spot};

/// A game with more states than this is given up.
const MOST_STATES: usize = 30_000;

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct State {
    pub at: Spot,
    /// One for each item.
    pub items: Vec<Status>,
    /// For each metal, the keys in hand that can be spent.
    pub keys: [u8; METALS.len()],
    /// For each metal, the keys in hand that have `keep`.
    pub kept_keys: [u8; METALS.len()],
    /// Where the weights lie, sorted.
    pub lying: Vec<Spot>,
    pub carried: usize,
}

pub struct Game<'a> {
    pub dungeon: &'a Dungeon,
    /// Doors that the party never steps onto.
    pub kept_shut: Vec<usize>,
}

/// All the plays of a game.
#[derive(Default)]
pub struct Explored {
    pub next: HashMap<State, Vec<State>>,
    pub is_given_up: bool,
    /// The squares on which some move ends.
    stood: BTreeSet<Spot>,
    pub arrived: BTreeSet<Spot>,
    /// The triggers that act.
    pub acted: BTreeSet<usize>,
    pub entered: BTreeSet<Spot>,
    /// The doors in edges that some step goes through.
    pub crossed: BTreeSet<usize>,
    /// The rules that came into play, so that a test can tell what its seeds cover.
    pub happened: BTreeSet<&'static str>,
}

const SIDES: [(i32, i32); 4] = [(-1, 0), (0, 1), (1, 0), (0, -1)];

pub fn beside((floor, y, x): Spot, way: usize) -> Spot {
    (floor, y + SIDES[way].0, x + SIDES[way].1)
}

impl Game<'_> {
    pub fn items(&self) -> impl Iterator<Item = (usize, &Item)> {
        self.dungeon.items.iter().enumerate()
    }

    pub fn here(&self, spot: Spot, kind: &str) -> impl Iterator<Item = (usize, &Item)> {
        self.items().filter(move |(_, item)| item.at == spot && item.kind == kind)
    }

    pub fn spots_of(&self, kind: &str) -> Vec<Spot> {
        self.items().filter(|(_, item)| item.kind == kind).map(|(_, item)| item.at).collect()
    }

    pub fn height(&self, (floor, y, x): Spot) -> Option<i32> {
        *self
            .dungeon
            .floors
            .get(floor)?
            .get(usize::try_from(y).ok()?)?
            .get(usize::try_from(x).ok()?)?
    }

    /// Ceilings are 3 m or so, and heights are 0, 1 or 9 m.
    fn has_gap(&self, one: Spot, other: Spot) -> bool {
        self.height(one).zip(self.height(other)).is_some_and(|(one, other)| (one - other).abs() < 2)
    }

    pub fn covers(&self, item: &Item, spot: Spot) -> bool {
        let is_in_row = (item.at.0, item.at.1) == (spot.0, spot.1);
        ["door", "cover"].contains(&item.kind)
            && item.side.is_none()
            && is_in_row
            && (-item.reach[0]..=item.reach[1]).contains(&(spot.2 - item.at.2))
    }

    /// The doors and glass between a square and its neighbour.
    fn in_edge(&self, spot: Spot, way: usize) -> impl Iterator<Item = (usize, &Item)> {
        let sides = [(spot, Some(way)), (beside(spot, way), Some((way + 2) % 4))];
        self.items().filter(move |(_, item)| sides.contains(&(item.at, item.side)))
    }

    /// Whether a thin wall, and nothing in its place, parts a square from its neighbour.
    pub fn is_walled(&self, spot: Spot, way: usize) -> bool {
        let sides = [(spot, way), (beside(spot, way), (way + 2) % 4)];
        sides.iter().any(|side| self.dungeon.walls.contains(side))
            && self.in_edge(spot, way).next().is_none()
    }

    fn is_good_landing(&self, spot: Spot) -> bool {
        self.height(spot).is_some() && !self.has_plain_pit(spot) && !self.is_chasm(spot)
    }

    fn is_chasm(&self, spot: Spot) -> bool {
        self.dungeon.air.contains(&spot) && !self.is_good_landing((spot.0 + 1, spot.1, spot.2))
    }

    pub fn has_opener(&self, gate: usize) -> bool {
        let item = &self.dungeon.items[gate];
        !item.opened_by.is_empty()
            || !item.held_by.is_empty()
            || item.metal.is_some()
            || self
                .items()
                .flat_map(|(_, other)| other.actions.iter().chain(&other.release))
                .any(|wire| [(Action::Opens, gate), (Action::Toggles, gate)].contains(wire))
    }

    pub fn starts_open(&self, gate: usize) -> bool {
        self.dungeon.items[gate].open.unwrap_or(!self.has_opener(gate))
    }

    fn is_held(&self, state: &State, gate: usize) -> bool {
        let holders = &self.dungeon.items[gate].held_by;
        !holders.is_empty() && holders.iter().all(|holder| self.is_on(state, *holder))
    }

    pub fn is_open(&self, state: &State, gate: usize) -> bool {
        if self.is_held(state, gate) { !self.starts_open(gate) } else { state.items[gate].is_open }
    }

    fn has_plain_pit(&self, spot: Spot) -> bool {
        self.here(spot, "pit")
            .any(|(pit, item)| item.to.is_none() && !item.drops && self.starts_open(pit))
    }

    pub fn landing(&self, item: &Item) -> Option<Spot> {
        let below = item.drops.then_some((item.at.0 + 1, item.at.1, item.at.2));
        let spot = item.to.map(|to| self.dungeon.items[to].at).or(below)?;
        self.is_good_landing(spot).then_some(spot)
    }

    /// Whether a weight may be left on a plate.
    fn takes_a_weight(&self, plate: usize) -> bool {
        let item = &self.dungeon.items[plate];
        let has_actions = !item.actions.is_empty() || !item.release.is_empty();
        match item.pressed_by {
            Some(presser) => presser == "weight",
            None => (has_actions && !item.once) || self.holds_a_gate(plate),
        }
    }

    /// Whether a plate is up when the party is elsewhere, and down when the party is on it.
    fn follows_the_party(&self, state: &State, plate: &Item) -> bool {
        match plate.pressed_by {
            Some(presser) => presser == "party",
            None => !state.lying.contains(&plate.at),
        }
    }

    fn is_beside_pack(&self, pack: &Item, spot: Spot) -> bool {
        let is_open =
            |way| !self.is_walled(pack.at, way) && self.in_edge(pack.at, way).next().is_none();
        (0..4).any(|way| beside(pack.at, way) == spot && is_open(way))
            && self.has_gap(pack.at, spot)
    }

    fn arrive(&self, turn: &mut Turn, spot: Spot) {
        turn.state.at = spot;
        turn.log.arrived.insert(spot);
        for (trigger, item) in self.items() {
            let is_here = item.at == spot;
            let fires = match item.kind {
                "plate" => is_here && self.follows_the_party(&turn.state, item),
                "key" | "chest" => is_here,
                "pack" => is_here || self.is_beside_pack(item, spot),
                _ => false,
            };
            if fires {
                self.act(turn, trigger);
            } else if is_here && item.kind == "plate" && !item.actions.is_empty() {
                turn.note(match item.pressed_by {
                    Some(_) => "crossed a plate that only a weight presses",
                    None => "crossed a weighted plate",
                });
            }
        }
    }

    /// The party leaves its square and arrives on another, or on the same one.
    fn go(&self, turn: &mut Turn, to: Spot) {
        for (plate, item) in self.here(turn.state.at, "plate") {
            if self.follows_the_party(&turn.state, item) {
                self.release(turn, plate);
            }
        }
        self.arrive(turn, to);
    }

    /// The first open gate of a kind under the party that can still move it, and its landing.
    fn carrier(&self, turn: &Turn, kind: &str) -> Option<(usize, Spot)> {
        for (gate, item) in self.here(turn.state.at, kind) {
            if self.is_open(&turn.state, gate)
                && !turn.used_pits.contains(&gate)
                && let Some(landing) = self.landing(item)
            {
                return Some((gate, landing));
            }
        }
        None
    }

    /// Returns whether the party fell at all.
    fn fall(&self, turn: &mut Turn) -> bool {
        let mut has_fallen = false;
        loop {
            if let Some((pit, landing)) = self.carrier(turn, "pit") {
                turn.used_pits.push(pit);
                self.go(turn, landing);
            } else if self.dungeon.air.contains(&turn.state.at) {
                let (floor, y, x) = turn.state.at;
                turn.note("fell through air");
                self.go(turn, (floor + 1, y, x));
            } else {
                return has_fallen;
            }
            has_fallen = true;
        }
    }

    /// `None` where the checks on play are skipped.
    pub fn begin(&self, log: &mut Explored) -> Option<State> {
        let at = self.items().find(|(_, item)| item.kind == "start")?.1.at;
        let waits = |(_, item): (usize, &Item)| {
            self.covers(item, at) && !item.opened_by.is_empty() && item.open != Some(true)
        };
        if !self.is_good_landing(at) || self.items().any(waits) {
            return None;
        }
        let mut lying: Vec<_> = self.spots_of("weight");
        lying.sort_unstable();
        let state = State {
            at,
            items: self.items().map(|(index, _)| self.first_status(index)).collect(),
            keys: Default::default(),
            kept_keys: Default::default(),
            lying,
            carried: 0,
        };
        let mut turn = Turn::new(state, log);
        self.arrive(&mut turn, at);
        self.fall(&mut turn);
        Some(turn.state)
    }

    /// `way` is `None` for stairs.
    fn enter(&self, turn: &mut Turn, to: Spot, way: Option<usize>) -> Option<()> {
        let before = &turn.state.clone();
        if self
            .here(to, "pit")
            .any(|(pit, item)| self.is_open(before, pit) && self.landing(item).is_none())
        {
            return None;
        }
        if self.is_chasm(to) || way.is_some_and(|way| self.is_walled(before.at, way)) {
            return None;
        }
        let in_edge: Vec<_> =
            way.into_iter().flat_map(|way| self.in_edge(before.at, way)).collect();
        if in_edge.iter().any(|(_, item)| item.kind == "glass") {
            return None;
        }
        for (gate, door) in
            in_edge.iter().copied().chain(self.items().filter(|(_, item)| self.covers(item, to)))
        {
            let is_wrong_way = way.is_some() && door.one_way.is_some() && door.one_way != way;
            if self.kept_shut.contains(&gate) || (is_wrong_way && !self.covers(door, before.at)) {
                return None;
            }
            if self.is_open(before, gate) {
                continue;
            }
            if way.is_none() || self.is_held(before, gate) {
                return None;
            }
            let metal = door.metal?;
            if turn.state.kept_keys[metal] == 0 {
                turn.state.keys[metal] = turn.state.keys[metal].checked_sub(1)?;
            }
            turn.state.items[gate].is_open = true;
        }
        turn.log.entered.insert(to);
        turn.log.crossed.extend(in_edge.iter().map(|(door, _)| door));
        self.go(turn, to);
        if way.is_some()
            && let Some((_, landing)) = self.carrier(turn, "teleporter")
        {
            self.go(turn, landing);
        }
        Some(())
    }

    fn take_weight(&self, turn: &mut Turn) -> Option<()> {
        let here = turn.state.at;
        let weight = turn.state.lying.iter().position(|spot| *spot == here)?;
        turn.state.lying.remove(weight);
        turn.state.carried += 1;
        // The party still presses any other plate.
        for (plate, item) in self.here(here, "plate") {
            if item.pressed_by == Some("weight") && !turn.state.lying.contains(&here) {
                self.release(turn, plate);
            }
        }
        Some(())
    }

    fn put_weight(&self, turn: &mut Turn) -> Option<()> {
        let here = turn.state.at;
        if turn.state.lying.contains(&here)
            || !self.here(here, "plate").any(|(plate, _)| self.takes_a_weight(plate))
        {
            return None;
        }
        turn.state.carried = turn.state.carried.checked_sub(1)?;
        turn.state.lying.push(here);
        turn.state.lying.sort_unstable();
        for (plate, item) in self.here(here, "plate") {
            if item.pressed_by == Some("weight") {
                turn.note("a weight made a plate act");
                self.act(turn, plate);
            } else if !self.holds_a_gate(plate) {
                turn.note("disarmed a plate");
            }
        }
        Some(())
    }

    /// The switches and sockets of a square.
    fn workable(&self, spot: Spot) -> impl Iterator<Item = (usize, &Item)> {
        self.items()
            .filter(move |(_, item)| item.at == spot && ["switch", "socket"].contains(&item.kind))
    }

    /// The state after a move, or `None` if the move is refused.
    pub fn make(&self, before: &State, word: &str, log: &mut Explored) -> Option<State> {
        let here = before.at;
        let mut turn = Turn::new(before.clone(), log);
        let (letter, number) = word.split_at(1);
        let skipped = number.parse().unwrap_or(1) - 1;
        match letter {
            "p" => self.work(&mut turn, self.workable(here).nth(skipped)?.0)?,
            "t" => self.take_weight(&mut turn)?,
            "d" => self.put_weight(&mut turn)?,
            "." => {}
            ">" => {
                let (_, flight) = self.here(here, "stairs").nth(skipped)?;
                self.enter(&mut turn, self.dungeon.items[flight.to?].at, None)?;
            }
            step => {
                let way = "NESW".find(step).unwrap();
                let to = beside(here, way);
                if !self.has_gap(here, to) || self.height(to) > self.height(here) {
                    return None;
                }
                self.enter(&mut turn, to, Some(way))?;
            }
        }
        self.fall(&mut turn);
        self.count_down(&mut turn);
        if self.fall(&mut turn) {
            turn.note("a timer opened a pit under the party");
        }
        Some(turn.state)
    }

    /// Every move that is worth trying on a square.
    pub fn words(&self, spot: Spot) -> Vec<String> {
        let mut words = ["N", "E", "S", "W", "t", "d", "."].map(str::to_owned).to_vec();
        for number in 1..=self.here(spot, "stairs").count() {
            words.push(format!(">{number}"));
        }
        for number in 1..=self.workable(spot).count() {
            words.push(format!("p{number}"));
        }
        words
    }

    pub fn explore(&self) -> Option<Explored> {
        let mut explored = Explored::default();
        let mut waiting = vec![self.begin(&mut explored)?];
        while let Some(state) = waiting.pop() {
            if explored.next.contains_key(&state) {
                continue;
            }
            if explored.next.len() == MOST_STATES {
                explored.is_given_up = true;
                break;
            }
            let words = self.words(state.at);
            let next: Vec<_> =
                words.iter().filter_map(|word| self.make(&state, word, &mut explored)).collect();
            waiting.extend(next.iter().cloned());
            explored.stood.insert(state.at);
            explored.next.insert(state, next);
        }
        Some(explored)
    }

    /// The state at the beginning of a play and after each move. It panics at a move that is
    /// refused.
    pub fn replay(&self, moves: &str) -> Vec<State> {
        self.replay_into(moves, &mut Explored::default())
    }

    pub fn replay_into(&self, moves: &str, log: &mut Explored) -> Vec<State> {
        let mut states = vec![self.begin(log).unwrap()];
        for (at, _) in moves.char_indices().filter(|(_, letter)| !letter.is_ascii_digit()) {
            let word =
                &moves[at..=at + moves[at + 1..].chars().take_while(char::is_ascii_digit).count()];
            states.push(
                self.make(&states[states.len() - 1], word, log)
                    .unwrap_or_else(|| panic!("the brute force refuses {moves} at {at}")),
            );
        }
        states
    }
}

impl Explored {
    pub fn stands_on(&self, spot: Spot) -> bool {
        self.stood.contains(&spot)
    }

    pub fn stands_on_any(&self, spots: &[Spot]) -> bool {
        spots.iter().any(|spot| self.stands_on(*spot))
    }

    /// The states from which a move can end on one of these spots.
    pub fn winning(&self, goals: &[Spot]) -> HashSet<&State> {
        let mut prior: HashMap<_, Vec<_>> = HashMap::new();
        for (state, next) in
            self.next.iter().flat_map(|(state, next)| next.iter().map(move |next| (state, next)))
        {
            prior.entry(next).or_default().push(state);
        }
        let (mut waiting, mut winning) =
            (Vec::from_iter(self.next.keys().filter(|it| goals.contains(&it.at))), HashSet::new());
        while let Some(state) = waiting.pop() {
            if winning.insert(state) {
                waiting.extend(prior.get(state).into_iter().flatten());
            }
        }
        winning
    }
}
