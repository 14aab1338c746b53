//! XML in and out.

mod element;
mod escape;

pub(crate) use element::{Element, XmlError};
pub(crate) use escape::{can_hold, escape};
