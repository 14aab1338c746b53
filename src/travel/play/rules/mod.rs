//! The rules of play, stated once.
//!
//! Everything that a play can change is a bit, and a [`Machine`] says which bit is which. It
//! *unfolds* a move into conditions on those bits and changes to them, and shows each to a
//! [`Follower`]. A [`Party`] is a follower that carries them out, one state at a time. The symbolic
//! search is one that writes them down, to apply them to whole sets of states. The [`Compiler`] has
//! them written down for a game to run.

mod cascade;
mod compile;
mod key_layout;
mod layout;
mod logic;
mod machine;
mod party;
mod party_move;
mod program;
mod register;
mod unfold;

pub(crate) use compile::{Compiler, Halves, Sum};
pub(crate) use logic::{Bit, BitChange, BitSettings, Cond, Fork, KeyType, Op, SpareKey};
pub(crate) use machine::{KeyBits, Machine, Watch};
pub(crate) use party::{Party, Reading};
pub(crate) use party_move::ONLY_TERRAIN;
pub use party_move::PartyMove;
pub(crate) use program::{Instruction, Objection, Program};
pub(crate) use unfold::{Follower, Happening, MoveRules};
