//! Who can go where. Everything here asks the one passage function, [`Mover::step`].

mod body;
mod cancel;
pub mod chase;
pub mod fit;
mod passage;
mod patches;
pub mod play;
mod reach;
mod refusal;
mod route;
mod shortest;
mod walk;

pub use body::Body;
pub use cancel::{Cancel, Cancelled};
pub use passage::{Gates, Mover};
pub use patches::patches;
pub use reach::Reach;
pub use refusal::{Reason, Stop};
pub use route::{Goal, Route, Way};
pub use walk::Walk;
