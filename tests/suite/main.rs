//! The integration tests, in one binary so that they link once.

mod checks;
mod command_line;
mod digging;
mod drawing;
mod exchange;
mod files;
mod fuzz_targets;
mod fuzzed;
mod generate;
mod generate_seeds;
mod manual;
mod models;
mod monsters;
mod movement;
mod play;
mod properties;
mod reading;
mod saving;
mod screen;
mod support;
#[cfg(unix)]
mod terminal;
