//! Who can go where. Everything here asks the one passage function, [`Mover::step`].

mod adjacency;
mod airspace;
mod block_route;
mod blocks;
mod body;
mod cancel;
pub mod chase;
mod falls;
pub mod fit;
pub mod fit_table;
mod flight;
mod moves;
mod passage;
mod patches;
pub mod play;
mod pursuit;
mod reach;
mod refusal;
mod route;
mod shortest;
mod walk;

pub use block_route::BlockRouter;
pub use blocks::Blocks;
pub use body::Body;
pub use cancel::{Cancel, Cancelled};
pub use moves::{Move, MoveKind};
pub use passage::{Gates, Mover, PitRule, good_landing, try_landing};
pub use patches::patches;
pub use reach::Reach;
pub use refusal::{Reason, Stop};
pub use route::{Goal, Route, Way};
pub use walk::Walk;
