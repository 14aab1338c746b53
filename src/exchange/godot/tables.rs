//! The level's conditions and programs, each written once and known by its number.

use rustc_hash::FxHashMap;
use serde_json::{Value, json};

use crate::plan::Plan;
use crate::sheet::{Place, ThingKey};
use crate::travel::play::{
    BitChange, Compiler, Cond, Halves, Happening, Instruction, Objection, Program, Sum,
};

pub(super) struct Tables<'a> {
    pub plan: &'a Plan,
    pub compiler: Compiler<'a>,
    /// The number of each thing that has a node.
    pub things: FxHashMap<ThingKey, usize>,
    known_conditions: FxHashMap<Cond, usize>,
    pub conditions: Vec<Value>,
    known_programs: FxHashMap<Program, usize>,
    pub programs: Vec<Value>,
    /// Whether some program refuses a move for setting off too much.
    pub has_given_up: bool,
}

impl<'a> Tables<'a> {
    pub(super) fn new(plan: &'a Plan, things: FxHashMap<ThingKey, usize>) -> Self {
        Self {
            plan,
            compiler: Compiler::new(plan),
            things,
            known_conditions: FxHashMap::default(),
            conditions: Vec::new(),
            known_programs: FxHashMap::default(),
            programs: Vec::new(),
            has_given_up: false,
        }
    }

    /// `[x, y, floor]`.
    pub(super) fn place(&self, place: Place) -> Value {
        json!([place.square.x, place.square.y, self.plan.sheet().floor_number(place.floor)])
    }

    pub(super) fn condition(&mut self, cond: &Cond) -> usize {
        if let Some(number) = self.known_conditions.get(cond) {
            return *number;
        }
        let written = match cond {
            Cond::Always(holds) => json!(["always", holds]),
            Cond::Is(bit, value) => match self.compiler.spot_of(*bit) {
                Some(place) => json!(["party_at", self.place(place), value]),
                None => json!(["bit", bit.index(), value]),
            },
            Cond::AtLeast(count, parts) => {
                let parts: Vec<_> = parts.iter().map(|part| self.condition(part)).collect();
                json!(["at_least", count, parts])
            }
            Cond::Carries(spare) => return self.condition(&spare.counted),
        };
        self.known_conditions.insert(cond.clone(), self.conditions.len());
        self.conditions.push(written);
        self.conditions.len() - 1
    }

    /// `[condition, weight]` for each term.
    pub(super) fn sum(&mut self, sum: Sum) -> Value {
        sum.terms.iter().map(|(cond, weight)| json!([self.condition(cond), weight])).collect()
    }

    pub(super) fn program(&mut self, program: Program) -> usize {
        if let Some(number) = self.known_programs.get(&program) {
            return *number;
        }
        let written = program.iter().map(|instruction| self.instruction(instruction)).collect();
        self.known_programs.insert(program, self.programs.len());
        self.programs.push(written);
        self.programs.len() - 1
    }

    pub(super) fn halves(&mut self, halves: Halves) -> [usize; 2] {
        [halves.before_timers_count, halves.afterward].map(|program| self.program(program))
    }

    fn instruction(&mut self, instruction: &Instruction) -> Value {
        match instruction {
            Instruction::Require(cond, objection) => {
                self.has_given_up |= *objection == Objection::TooMuch;
                json!(["require", self.condition(cond), objection.code()])
            }
            Instruction::When(cond, changes, happening) => {
                let changes: Vec<_> = changes.iter().copied().map(change).collect();
                let happening = happening.and_then(|happening| self.happening(happening));
                json!(["when", self.condition(cond), changes, happening])
            }
            Instruction::Choose(cond, if_so, if_not) => {
                let [if_so, if_not] = [if_so, if_not].map(|way| self.program(way.clone()));
                json!(["choose", self.condition(cond), if_so, if_not])
            }
        }
    }

    /// `None` for what a stand-in does, and for what the add-on has no signal for.
    fn happening(&self, happening: Happening) -> Option<Value> {
        let (name, key) = match happening {
            Happening::Fired(key) => ("fired", key),
            Happening::WentOff(key) => ("went_off", key),
            Happening::Unlocked(key) => ("unlocked", key),
            Happening::Stuck(_)
            | Happening::TookWeight(_)
            | Happening::PutWeight(_)
            | Happening::Carried(_) => return None,
        };
        Some(json!([name, self.things.get(&key)?]))
    }
}

fn change(change: BitChange) -> Value {
    match change {
        BitChange::Set(bit, true) => json!(["set", bit.index()]),
        BitChange::Set(bit, false) => json!(["clear", bit.index()]),
        BitChange::Flip(bit) => json!(["flip", bit.index()]),
    }
}
