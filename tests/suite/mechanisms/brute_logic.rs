//! What triggers, counters, sequences and timers do in the brute force.

use super::brute_force::{Explored, Game, State};
use super::random::{ACTIONS, Action, TRIGGERS, targets};

/// What a play has done to one item.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Status {
    /// Whether a gate is open when it is not held.
    pub is_open: bool,
    /// Set only where a rule asks for it, since every flag doubles the states.
    pub has_acted: bool,
    /// A counter's count, how far a sequence has come, or the moves left on a timer. It is 1 for a
    /// switch or a socket that is on.
    value: u8,
}

/// One move, while it is being made.
pub struct Turn<'a> {
    pub state: State,
    pub log: &'a mut Explored,
    pub used_pits: Vec<usize>,
    started_timers: Vec<usize>,
    /// The counters and sequences that are in the middle of their actions or their `release`.
    busy: Vec<usize>,
}

impl<'a> Turn<'a> {
    pub fn new(state: State, log: &'a mut Explored) -> Self {
        Self { state, log, used_pits: Vec::new(), started_timers: Vec::new(), busy: Vec::new() }
    }

    pub fn note(&mut self, what: &'static str) {
        self.log.happened.insert(what);
    }
}

impl Game<'_> {
    pub fn first_status(&self, index: usize) -> Status {
        let item = &self.dungeon.items[index];
        let value = match item.kind {
            "counter" => item.count,
            "timer" if item.on => item.moves,
            _ => u8::from(item.on),
        };
        Status { is_open: self.starts_open(index), has_acted: false, value }
    }

    pub fn holds_a_gate(&self, holder: usize) -> bool {
        self.items().any(|(_, gate)| gate.held_by.contains(&holder))
    }

    pub fn is_on(&self, state: &State, index: usize) -> bool {
        let item = &self.dungeon.items[index];
        let value = state.items[index].value;
        match (item.kind, item.pressed_by) {
            ("plate", Some("party")) => state.at == item.at,
            ("plate", Some(_)) => state.lying.contains(&item.at),
            ("plate", None) => state.at == item.at || state.lying.contains(&item.at),
            ("counter", _) => value == item.needs,
            ("sequence", _) => usize::from(value) == item.order.len(),
            _ => value > 0,
        }
    }

    /// Works a switch or a socket. Returns `None` if the party cannot.
    pub fn work(&self, turn: &mut Turn, index: usize) -> Option<()> {
        let item = &self.dungeon.items[index];
        if item.kind == "switch" && item.release.is_empty() && !self.holds_a_gate(index) {
            self.act(turn, index);
        } else if !self.is_on(&turn.state, index) {
            if let Some(metal) = item.metal {
                if turn.state.keys[metal] == 0 && turn.state.kept_keys[metal] > 0 {
                    turn.note("a socket refused a key with `keep`");
                }
                turn.state.keys[metal] = turn.state.keys[metal].checked_sub(1)?;
            }
            turn.state.items[index].value = 1;
            self.act(turn, index);
        } else if item.once {
            turn.note("a switch or a socket stayed on");
        } else {
            if let Some(metal) = item.metal {
                turn.state.keys[metal] += 1;
            }
            turn.state.items[index].value = 0;
            self.release(turn, index);
        }
        Some(())
    }

    /// A trigger acts, unless it can act only once and has done so.
    pub fn act(&self, turn: &mut Turn, trigger: usize) {
        let item = &self.dungeon.items[trigger];
        let is_first = !turn.state.items[trigger].has_acted;
        if item.once || ["key", "chest", "pack"].contains(&item.kind) {
            if !is_first {
                return;
            }
            turn.state.items[trigger].has_acted = true;
        }
        turn.log.acted.insert(trigger);
        match item.kind {
            "socket" => turn.note("a socket acted"),
            "counter" => turn.note("a counter acted"),
            "sequence" => turn.note("a sequence acted"),
            "timer" => turn.note("a timer ran out"),
            _ => {}
        }
        if is_first {
            self.open_waiting_doors(turn, trigger);
        }
        self.give(turn, trigger);
        for (sequence, other) in self.items() {
            if other.order.contains(&trigger) {
                self.move_sequence(turn, sequence, trigger);
            }
        }
        self.do_actions(turn, trigger, &item.actions);
    }

    /// A thing goes off.
    pub fn release(&self, turn: &mut Turn, index: usize) {
        let item = &self.dungeon.items[index];
        if item.once || item.release.is_empty() {
            return;
        }
        turn.note(match item.kind {
            "plate" => "a plate was released",
            "switch" => "a switch was released",
            "socket" => "a socket was released",
            "counter" => "a counter was released",
            _ => "a sequence was released",
        });
        self.do_actions(turn, index, &item.release);
    }

    pub fn count_down(&self, turn: &mut Turn) {
        let mut run_out = 0;
        for (timer, item) in self.items() {
            if item.kind != "timer" || turn.started_timers.contains(&timer) {
                continue;
            }
            let left = turn.state.items[timer].value;
            turn.state.items[timer].value = left.saturating_sub(1);
            if left == 1 {
                run_out += 1;
                self.act(turn, timer);
            }
        }
        if run_out > 1 {
            turn.note("two timers ran out in one move");
        }
    }

    fn open_waiting_doors(&self, turn: &mut Turn, trigger: usize) {
        for (gate, door) in self.items().filter(|(_, door)| door.opened_by.contains(&trigger)) {
            turn.state.items[trigger].has_acted = true;
            if door.opened_by.iter().all(|other| turn.state.items[*other].has_acted) {
                turn.state.items[gate].is_open = true;
                if !TRIGGERS.contains(&self.dungeon.items[trigger].kind) {
                    turn.note("logic completed `opened_by`");
                }
            }
        }
    }

    fn give(&self, turn: &mut Turn, trigger: usize) {
        let item = &self.dungeon.items[trigger];
        match (item.kind, item.metal) {
            ("key", Some(metal)) if item.keep => turn.state.kept_keys[metal] += 1,
            ("key", Some(metal)) => turn.state.keys[metal] += 1,
            _ => {}
        }
        for metal in &item.gives {
            turn.note("a chest or a pack gave an item");
            turn.state.keys[*metal] += 1;
        }
    }

    fn move_sequence(&self, turn: &mut Turn, sequence: usize, trigger: usize) {
        let order = &self.dungeon.items[sequence].order;
        let done = turn.state.items[sequence].value;
        let Some(due) = order.get(usize::from(done)) else { return };
        if *due == trigger {
            self.set(turn, sequence, done + 1);
        } else if order[0] == trigger {
            turn.note("a sequence was put back to its second place");
            self.set(turn, sequence, 1);
        } else {
            turn.note("a sequence was put back to its start");
            self.set(turn, sequence, 0);
        }
    }

    /// Changes a counter or a sequence, which may turn it on or off.
    fn set(&self, turn: &mut Turn, index: usize, value: u8) {
        let was_on = self.is_on(&turn.state, index);
        turn.state.items[index].value = value;
        if self.is_on(&turn.state, index) == was_on {
            return;
        }
        if turn.busy.contains(&index) {
            turn.note("a counter or a sequence only changed");
            return;
        }
        turn.busy.push(index);
        if was_on {
            self.release(turn, index);
        } else {
            self.act(turn, index);
        }
        turn.busy.pop();
    }

    fn do_actions(&self, turn: &mut Turn, source: usize, wires: &[(Action, usize)]) {
        for (action, _) in ACTIONS {
            for target in targets(wires, action) {
                self.do_action(turn, action, target);
            }
        }
        self.note_wires(turn, source, wires);
    }

    fn do_action(&self, turn: &mut Turn, action: Action, target: usize) {
        let item = &self.dungeon.items[target];
        let Status { is_open, value, .. } = turn.state.items[target];
        match action {
            Action::Opens => turn.state.items[target].is_open = true,
            Action::Shuts => turn.state.items[target].is_open = false,
            Action::Toggles => turn.state.items[target].is_open = !is_open,
            // A sequence has no `count`, so it goes back to 0.
            Action::Resets => self.set(turn, target, item.count),
            Action::Adds if value < item.most.unwrap_or(item.needs) => {
                self.set(turn, target, value + 1);
            }
            Action::Subtracts if value > 0 => self.set(turn, target, value - 1),
            Action::Adds | Action::Subtracts => turn.note("a counter stayed within its bounds"),
            Action::Stops => {
                if value > 0 {
                    turn.note("a running timer was stopped");
                }
                turn.state.items[target].value = 0;
            }
            Action::Starts => {
                if value > 0 {
                    turn.note("a running timer was started afresh");
                }
                turn.state.items[target].value = item.moves;
                turn.started_timers.push(target);
            }
        }
    }

    fn note_wires(&self, turn: &mut Turn, source: usize, wires: &[(Action, usize)]) {
        let is_timer = self.dungeon.items[source].kind == "timer";
        for (place, wire) in wires.iter().enumerate() {
            if wires[..place].contains(wire) {
                turn.note("an action named a thing twice");
            }
            match *wire {
                (Action::Starts, timer) if timer == source => turn.note("a timer started itself"),
                (Action::Starts, _) if is_timer => turn.note("a timer started another"),
                (Action::Adds, _) if is_timer => turn.note("a timer added to a counter"),
                _ => {}
            }
        }
    }
}
