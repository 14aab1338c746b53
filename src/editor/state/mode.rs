//! What the keys are doing just now.

use crate::checks::Replay;
use crate::editor::Context;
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
    /// The worker is looking for a play to replay.
    Solving(Sought),
    /// The user is moving the cursor to say where, and the map shows what would happen.
    Point(Gesture),
}

/// A play that ends on an exit.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Sought {
    WayOut,
    /// One that never meets this thing.
    WayRound(ThingKey),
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
    /// The thing that is expected to come before the one that is pointed at.
    Precede(ThingKey),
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
            Self::Replay(..) | Self::Solving(_) => Context::Replay,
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
            Self::Point(Gesture::Precede(_)) => "expect",
            Self::Point(Gesture::Group) => "puzzle",
            Self::Point(Gesture::Room(_)) => "room",
            Self::Point(Gesture::Line(_)) => "line",
            Self::Point(Gesture::Dig(_)) => "dig",
            other => other.context().name(),
        }
    }
}
