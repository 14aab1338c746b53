//! The terminal: widgets, the layout of callouts, and the event loop. Only this layer names ratatui or crossterm.

mod app;
mod events;
mod keeper;
mod preferences;
pub mod screen;
mod terminal;
mod worker;

pub use app::run;
