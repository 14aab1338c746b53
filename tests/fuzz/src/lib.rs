//! The targets live with the tests, which replay every finding through them.

#[path = "../../suite/fuzz_targets.rs"]
mod targets;

pub use targets::{commands, import, settings, sheet};
