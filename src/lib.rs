//! Crawlspace.

mod checks;
mod cli;
mod edit;
mod look;
mod plan;
mod sheet;
mod store;
mod text;
mod travel;

#[doc(hidden)]
pub mod unstable;
