//! What the keys are doing just now.

use crate::checks::Replay;
use crate::editor::Context;
use crate::look::Moment;
use crate::sheet::{Place, Rect, ThingKey};
use crate::travel::chase::Chase;
use crate::travel::play::{Machine, Party};

#[derive(Default)]
pub enum Mode {
    #[default]
    Draw,
    /// The user is stepping the open sheet's `monster`.
    Monster,
    Chase(Box<Chase>),
    /// With how far along its path the body is.
    Replay(Replay, usize),
    /// The worker is looking for a solution to replay.
    Solving,
    /// The user is moving the cursor to say where, and the map shows what would happen.
    Point(Gesture),
}

/// An edit that has begun, and is finished by moving the cursor and confirming.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Gesture {
    Move(ThingKey),
    /// A block of squares with its things, the cursor's place when it was picked up, and its other
    /// floors.
    Carry(Rect, Place, super::FloorSet),
    /// The input state has the stamp.
    Stamp,
    Connect(ThingKey),
    /// The input state has the triggers.
    Group,
    Room(Place),
    Line(Place),
    Dig(Place),
}

impl Mode {
    pub(crate) fn context(&self) -> Context {
        match self {
            Self::Draw => Context::Draw,
            Self::Monster => Context::Monster,
            Self::Chase(_) => Context::Chase,
            Self::Replay(..) | Self::Solving => Context::Replay,
            Self::Point(_) => Context::Point,
        }
    }

    /// The party of a chase or a replay, as it is just now.
    pub fn party(&self) -> Option<(&Machine, Party)> {
        match self {
            Self::Chase(chase) => Some((&chase.machine, chase.party.clone())),
            Self::Replay(replay, moves) => {
                replay.play.as_ref().map(|play| (&play.machine, play.party_after(*moves)))
            }
            _ => None,
        }
    }

    /// The moment that the map shows. `party` is from [`Mode::party`].
    pub(crate) fn moment<'a>(&self, party: &'a Option<(&Machine, Party)>) -> Moment<'a> {
        let play = party.as_ref().map(|(machine, party)| (*machine, party));
        Moment { play, are_packs_loose: self.hunt().is_some() }
    }

    /// The chase, unless it is a stroll in which the packs stay where they are.
    pub(crate) fn hunt(&self) -> Option<&Chase> {
        match self {
            Self::Chase(chase) if chase.is_hunted => Some(chase),
            _ => None,
        }
    }

    /// For the status line.
    pub fn name(&self) -> &'static str {
        match self {
            Self::Point(Gesture::Move(_) | Gesture::Carry(..)) => "move",
            Self::Point(Gesture::Stamp) => "stamp",
            Self::Point(Gesture::Connect(_)) => "connect",
            Self::Point(Gesture::Group) => "puzzle",
            Self::Point(Gesture::Room(_)) => "room",
            Self::Point(Gesture::Line(_)) => "line",
            Self::Point(Gesture::Dig(_)) => "dig",
            other => other.context().name(),
        }
    }
}
