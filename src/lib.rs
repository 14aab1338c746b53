//! Crawlspace.

mod checks;
mod edit;
mod plan;
mod sheet;
mod text;
mod travel;
