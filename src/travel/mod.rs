//! Who can go where. Everything here asks the one passage function, [`Mover::step`].

mod adjacency;
mod airspace;
mod block_route;
mod blocks;
mod body;
mod cancel;
pub(crate) mod chase;
mod falls;
pub(crate) mod fit;
pub(crate) mod fit_table;
mod flight;
mod moves;
mod passage;
mod patches;
pub(crate) mod play;
mod pursuit;
mod reach;
mod refusal;
mod route;
mod shortest;
mod walk;

pub use block_route::BlockRouter;
pub use blocks::Blocks;
pub use body::Body;
pub use cancel::Cancel;
pub(crate) use cancel::Cancelled;
pub(crate) use moves::Move;
pub use moves::MoveKind;
pub use passage::{Gates, Mover};
pub(crate) use passage::{PitRule, good_landing, landing_of_air, try_landing};
pub use patches::patches;
pub(crate) use patches::patches_of;
pub(crate) use reach::Reach;
pub(crate) use refusal::{Reason, Stop};
pub(crate) use route::{Goal, Route, Way};
pub(crate) use walk::Walk;
