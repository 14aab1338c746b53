//! XML in and out.

mod element;
mod escape;

pub use element::{Element, XmlError};
pub use escape::{can_hold, escape};
