//! Crawlspace.

mod sheet;
mod text;
