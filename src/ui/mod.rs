//! The terminal: widgets, the layout of callouts, and the event loop. Only this layer names ratatui
//! or crossterm.

mod app;
mod backend;
mod background;
#[cfg(any(not(unix), test))]
mod console;
#[cfg(unix)]
mod decode;
mod events;
mod godot;
mod preferences;
mod recovery;
pub(crate) mod screen;
mod terminal;
#[cfg(unix)]
mod unix;
mod worker;

pub(crate) use app::run;
