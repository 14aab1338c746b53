//! Crawlspace.

mod checks;
mod cli;
mod edit;
mod editor;
mod look;
mod plan;
mod sheet;
mod store;
mod text;
mod travel;
mod ui;

#[doc(hidden)]
pub mod unstable;
