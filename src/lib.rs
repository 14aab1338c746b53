//! Crawlspace is a terminal level editor for grid dungeons with real heights. This library is its
//! engine, for build scripts and game tooling: open a sheet, check it, apply the editor's commands
//! to it, and save it.
//!
//! ```
//! use crawlspace::{Severity, Sheet};
//!
//! let mut sheet = Sheet::from_text("[[floor]]\nmap = '''\n######\n#.==.#\n######\n'''\n")?;
//! sheet.apply("goto 4,1")?;
//! sheet.apply("raise 0.5")?;
//!
//! let faults = sheet.check();
//! assert_eq!((faults[0].code, faults[0].severity), ("crawl-step", Severity::Error));
//! assert_eq!(faults[0].at.map(|at| (at.x, at.y, at.floor)), Some((3, 1, 1)));
//!
//! sheet.apply("fix-all")?;
//! assert!(sheet.check().iter().all(|fault| fault.severity != Severity::Error));
//! # Ok::<(), crawlspace::Error>(())
//! ```
//!
//! What is documented here keeps working in every later release. The hidden `unstable` module is
//! outside that promise.

#![warn(unreachable_pub)]

mod checks;
mod cli;
mod compare;
mod edit;
mod editor;
mod exchange;
mod facade;
mod generate;
mod look;
mod merge;
mod plan;
mod session;
mod shape;
mod sheet;
mod sight;
mod store;
mod text;
mod travel;
mod ui;

#[doc(hidden)]
pub mod unstable;

pub use facade::{Diagnostic, Error, Place, Severity, Sheet};
