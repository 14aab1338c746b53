//! XML in and out.

mod element;
mod escape;

pub use element::Element;
pub use escape::{can_hold, escape};
