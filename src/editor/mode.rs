//! What the keys are doing just now.

use super::Context;
use crate::checks::Replay;
use crate::sheet::{Place, Rect, ThingKey};
use crate::travel::chase::Chase;

pub enum Mode {
    Draw,
    /// The monster is the editor's `probe`.
    Monster,
    Chase(Chase),
    /// With how far along its path the body is.
    Replay(Replay, usize),
    /// The user is moving the cursor to say where, and the map shows what would happen.
    Point(Aim),
}

/// What the cursor is being pointed for.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Aim {
    Move(ThingKey),
    /// A block of squares with its things, and the cursor's place when it was picked up.
    Carry(Rect, Place),
    Connect(ThingKey),
    Room(Place),
    Line(Place),
    Dig(Place),
}

impl Mode {
    pub fn context(&self) -> Context {
        match self {
            Self::Draw => Context::Draw,
            Self::Monster => Context::Monster,
            Self::Chase(_) => Context::Chase,
            Self::Replay(..) => Context::Replay,
            Self::Point(_) => Context::Point,
        }
    }

    /// For the status line.
    pub fn name(&self) -> &'static str {
        match self {
            Self::Point(Aim::Move(_) | Aim::Carry(..)) => "move",
            Self::Point(Aim::Connect(_)) => "connect",
            Self::Point(Aim::Room(_)) => "room",
            Self::Point(Aim::Line(_)) => "line",
            Self::Point(Aim::Dig(_)) => "dig",
            other => other.context().name(),
        }
    }
}
