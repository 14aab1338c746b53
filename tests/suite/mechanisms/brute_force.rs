//! Every state of every play, straight from the rules in `docs/mechanisms.md`. It uses nothing of
//! the product.

use std::collections::{BTreeSet, HashMap, HashSet};

use super::random::{Dungeon, Item, Spot, TRIGGERS};

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct State {
    pub at: Spot,
    /// For each item: whether it is open when not held, and whether it has fired.
    open: Vec<bool>,
    pub fired: Vec<bool>,
    /// For each metal: keys in hand, and whether one is never spent.
    keys: [(usize, bool); 2],
    lying: Vec<Spot>,
    carried: usize,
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
    pub arrived: BTreeSet<Spot>,
    pub entered: BTreeSet<Spot>,
    /// The doors in edges that some step goes through.
    pub crossed: BTreeSet<usize>,
    pub fell_through_air: bool,
    /// Whether a weight ever kept a plate from doing its actions.
    pub crossed_a_weighted_plate: bool,
    /// Whether a weight was ever left on a plate that holds no gate.
    pub disarmed_a_plate: bool,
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
            || self.items().any(|(_, other)| {
                other.actions[0].contains(&gate) || other.actions[2].contains(&gate)
            })
    }

    pub fn starts_open(&self, gate: usize) -> bool {
        self.dungeon.items[gate].open.unwrap_or(!self.has_opener(gate))
    }

    fn is_held(&self, state: &State, gate: usize) -> bool {
        let mut plates = self.dungeon.items[gate]
            .held_by
            .iter()
            .map(|plate| self.dungeon.items[*plate].at)
            .peekable();
        plates.peek().is_some()
            && plates.all(|plate| plate == state.at || state.lying.contains(&plate))
    }

    pub fn is_open(&self, state: &State, gate: usize) -> bool {
        if self.is_held(state, gate) { !self.starts_open(gate) } else { state.open[gate] }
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
        let has_actions = item.actions.iter().any(|list| !list.is_empty());
        (has_actions && !item.once) || self.items().any(|(_, gate)| gate.held_by.contains(&plate))
    }

    fn fire(&self, state: &mut State, trigger: usize) {
        let (item, is_first) =
            (&self.dungeon.items[trigger], !std::mem::replace(&mut state.fired[trigger], true));
        for (gate, door) in
            self.items().filter(|(_, door)| is_first && door.opened_by.contains(&trigger))
        {
            state.open[gate] |= door.opened_by.iter().all(|other| state.fired[*other]);
        }
        if let Some(metal) = item.metal.filter(|_| is_first) {
            let (count, is_kept) = &mut state.keys[metal];
            (*count, *is_kept) = (*count + usize::from(!item.keep), *is_kept || item.keep);
        }
        if is_first || (["switch", "plate"].contains(&item.kind) && !item.once) {
            for (action, gates) in item.actions.iter().enumerate() {
                for gate in gates {
                    state.open[*gate] = [true, false, !state.open[*gate]][action];
                }
            }
        }
    }

    fn arrive(&self, state: &mut State, spot: Spot, log: &mut Explored) {
        state.at = spot;
        log.arrived.insert(spot);
        for (trigger, item) in
            self.items().filter(|(_, item)| TRIGGERS.contains(&item.kind) && item.kind != "switch")
        {
            let is_open =
                |way| !self.is_walled(item.at, way) && self.in_edge(item.at, way).next().is_none();
            let is_beside = (0..4).any(|way| beside(item.at, way) == spot && is_open(way))
                && self.has_gap(item.at, spot);
            if item.kind == "plate" && item.at == spot && state.lying.contains(&spot) {
                log.crossed_a_weighted_plate |= item.actions.iter().any(|list| !list.is_empty());
            } else if item.at == spot || (item.kind == "pack" && is_beside) {
                self.fire(state, trigger);
            }
        }
    }

    /// Returns the gate that moved the party.
    fn carry(
        &self,
        state: &mut State,
        kind: &str,
        used: &[usize],
        log: &mut Explored,
    ) -> Option<usize> {
        let open = self
            .here(state.at, kind)
            .filter(|(gate, _)| self.is_open(state, *gate) && !used.contains(gate));
        let (gate, landing) =
            { open }.find_map(|(gate, item)| Some((gate, self.landing(item)?)))?;
        self.arrive(state, landing, log);
        Some(gate)
    }

    fn fall(&self, mut state: State, log: &mut Explored) -> State {
        let mut used = Vec::new();
        loop {
            if let Some(pit) = self.carry(&mut state, "pit", &used, log) {
                used.push(pit);
            } else if self.dungeon.air.contains(&state.at) {
                let (floor, y, x) = state.at;
                log.fell_through_air = true;
                self.arrive(&mut state, (floor + 1, y, x), log);
            } else {
                return state;
            }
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
        let mut lying: Vec<_> = self
            .items()
            .filter(|(_, item)| item.kind == "weight")
            .map(|(_, item)| item.at)
            .collect();
        lying.sort_unstable();
        let open = self.items().map(|(gate, _)| self.starts_open(gate)).collect();
        let fired = vec![false; self.dungeon.items.len()];
        let mut state = State { at, open, fired, keys: Default::default(), lying, carried: 0 };
        self.arrive(&mut state, at, log);
        Some(self.fall(state, log))
    }

    /// `way` is `None` for stairs.
    fn enter(
        &self,
        before: &State,
        to: Spot,
        way: Option<usize>,
        log: &mut Explored,
    ) -> Option<State> {
        let mut state = before.clone();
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
            if !self.is_open(before, gate) {
                let (count, is_kept) = &mut state.keys
                    [door.metal.filter(|_| way.is_some() && !self.is_held(before, gate))?];
                *count = count.checked_sub(usize::from(!*is_kept))?;
                state.open[gate] = true;
            }
        }
        log.entered.insert(to);
        log.crossed.extend(in_edge.iter().map(|(door, _)| door));
        self.arrive(&mut state, to, log);
        if way.is_some() {
            self.carry(&mut state, "teleporter", &[], log);
        }
        Some(state)
    }

    pub fn make(&self, before: &State, word: &str, log: &mut Explored) -> Option<State> {
        let (mut state, here) = (before.clone(), before.at);
        match word {
            "N" | "E" | "S" | "W" => {
                let way = "NESW".find(word)?;
                let to = beside(here, way);
                (self.has_gap(here, to) && self.height(to) <= self.height(here)).then_some(())?;
                state = self.enter(before, to, Some(way), log)?;
            }
            pull if pull.starts_with('p') => {
                let (switch, _) =
                    self.here(here, "switch").nth(pull[1..].parse().unwrap_or(1) - 1)?;
                self.fire(&mut state, switch);
            }
            "t" => {
                state.lying.remove(state.lying.iter().position(|spot| *spot == here)?);
                state.carried += 1;
            }
            "d" => {
                let is_named =
                    |(plate, _)| self.items().any(|(_, gate)| gate.held_by.contains(&plate));
                if state.lying.contains(&here)
                    || !self.here(here, "plate").any(|(plate, _)| self.takes_a_weight(plate))
                {
                    return None;
                }
                state.carried = state.carried.checked_sub(1)?;
                log.disarmed_a_plate |= !self.here(here, "plate").any(is_named);
                state.lying.push(here);
                state.lying.sort_unstable();
            }
            stairs => {
                let (_, flight) =
                    self.here(here, "stairs").nth(stairs[1..].parse().unwrap_or(1) - 1)?;
                state = self.enter(before, self.dungeon.items[flight.to?].at, None, log)?;
            }
        }
        Some(self.fall(state, log))
    }

    pub fn explore(&self) -> Option<Explored> {
        let mut explored = Explored::default();
        let mut waiting = vec![self.begin(&mut explored)?];
        while let Some(state) = waiting.pop() {
            if !explored.next.contains_key(&state) {
                let mut words = ["N", "E", "S", "W", "t", "d"].map(str::to_owned).to_vec();
                words.extend(
                    (1..=self.here(state.at, "stairs").count()).map(|number| format!(">{number}")),
                );
                words.extend(
                    (1..=self.here(state.at, "switch").count()).map(|number| format!("p{number}")),
                );
                let next: Vec<_> = words
                    .iter()
                    .filter_map(|word| self.make(&state, word, &mut explored))
                    .collect();
                waiting.extend(next.iter().cloned());
                explored.next.insert(state, next);
            }
        }
        Some(explored)
    }

    /// The state at the beginning of a play and after each move. It panics at a move that is
    /// refused.
    pub fn replay(&self, moves: &str) -> Vec<State> {
        let log = &mut Explored::default();
        let mut states = vec![self.begin(log).unwrap()];
        for (at, _) in moves.char_indices().filter(|(_, letter)| !letter.is_ascii_digit()) {
            let word =
                &moves[at..=at + moves[at + 1..].chars().take_while(char::is_ascii_digit).count()];
            states.push(
                self.make(&states[states.len() - 1], word, log)
                    .unwrap_or_else(|| panic!("{moves} at {at}")),
            );
        }
        states
    }
}

impl Explored {
    pub fn stands_on(&self, spot: Spot) -> bool {
        self.next.keys().any(|state| state.at == spot)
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
