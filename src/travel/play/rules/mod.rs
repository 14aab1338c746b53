//! The rules of play, stated once. A move is unfolded into conditions and effects on bits, which a
//! [`Party`] carries out one state at a time and the symbolic search applies to whole sets of
//! states.

mod logic;
mod party;
mod unfold;
mod wiring;

pub use logic::{Bit, BitChange, BitSettings, Cond, Op};
pub use party::{Happening, Party};
pub use unfold::{Follower, PartyMove};
pub use wiring::Wiring;
