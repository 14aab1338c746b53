//! The integration tests, in one binary so that they link once.

mod architecture;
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
mod oracle;
mod play;
mod properties;
mod random_input;
mod reading;
mod routes;
mod rules;
mod saving;
mod screen;
mod stored_formats;
mod support;
#[cfg(unix)]
mod terminal;
mod themes;
