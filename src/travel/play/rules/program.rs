//! Part of a move, written down as instructions that a game can carry out.

use super::{BitChange, Cond, Follower, Happening};
use crate::travel::Reason;
use crate::travel::falls::Branches;

/// Each instruction sees the changes of those before it.
pub(crate) type Program = Vec<Instruction>;

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub(crate) enum Instruction {
    /// Unless it holds, the move is refused, and all its changes are taken back.
    Require(Cond, Objection),
    When(Cond, Vec<BitChange>, Option<Happening>),
    /// Runs the first program if it holds, and the second if not.
    Choose(Cond, Program, Program),
}

/// Why a move is refused.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Objection {
    /// With the [code](Reason::code) of the reason.
    Stopped(&'static str),
    /// There is nothing to do it with.
    Impossible,
    /// It sets off too much to follow.
    TooMuch,
}

/// A follower that writes down both ways of every choice.
pub(super) struct Scribe {
    pub program: Program,
    /// What a condition that is required from now on objects with.
    pub objection: Objection,
}

impl From<Reason> for Objection {
    fn from(reason: Reason) -> Self {
        Self::Stopped(reason.code())
    }
}

impl Objection {
    /// The word that `replay` and `walk` give in their JSON.
    pub(crate) fn code(self) -> &'static str {
        match self {
            Self::Stopped(code) => code,
            Self::Impossible => "impossible",
            Self::TooMuch => "too-much",
        }
    }
}

impl Scribe {
    pub(super) fn new() -> Self {
        Self { program: Vec::new(), objection: Objection::Impossible }
    }

    pub(super) fn write(unfold: impl FnOnce(&mut Self)) -> Program {
        let mut scribe = Self::new();
        unfold(&mut scribe);
        scribe.program
    }

    pub(super) fn demand(&mut self, cond: Cond, objection: Objection) {
        if cond != Cond::Always(true) {
            self.program.push(Instruction::Require(cond, objection));
        }
    }

    /// One program that takes whichever of some ways it may. Each way begins with all that it
    /// requires.
    pub(super) fn one_of(ways: impl IntoIterator<Item = Self>) -> Program {
        let mut program = vec![Instruction::Require(Cond::Always(false), Objection::Impossible)];
        for way in ways {
            let mut required = Vec::new();
            let mut rest = way.program.into_iter().peekable();
            while let Some(Instruction::Require(cond, Objection::Impossible)) = rest.peek() {
                required.push(cond.clone());
                rest.next();
            }
            program = vec![Instruction::Choose(Cond::all(required), rest.collect(), program)];
        }
        program
    }
}

impl Follower for Scribe {
    fn branch(self, cond: Cond) -> Branches<Self> {
        let requiring = |cond| {
            let mut way = Self { program: self.program.clone(), objection: self.objection };
            way.demand(cond, self.objection);
            Some(way)
        };
        Branches { fails: requiring(cond.negated()), holds: requiring(cond) }
    }

    fn when(&mut self, cond: Cond, changes: Vec<BitChange>, happening: Option<Happening>) {
        if cond != Cond::Always(false) && (!changes.is_empty() || happening.is_some()) {
            self.program.push(Instruction::When(cond, changes, happening));
        }
    }

    fn choose(&mut self, cond: Cond, mut then: impl FnMut(&mut Self, bool)) {
        if let Cond::Always(holds) = cond {
            return then(self, holds);
        }
        let if_so = Self::write(|scribe| then(scribe, true));
        let if_not = Self::write(|scribe| then(scribe, false));
        self.program.push(Instruction::Choose(cond, if_so, if_not));
    }

    /// A game may have a use of its own for a plate.
    fn hears_idle_acts(&self) -> bool {
        true
    }

    fn give_up(&mut self) {
        self.demand(Cond::Always(false), Objection::TooMuch);
    }
}
