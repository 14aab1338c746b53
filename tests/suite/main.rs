//! The integration tests, in one binary so that they link once.

#[cfg(target_os = "linux")]
mod access;
#[cfg(unix)]
mod accidents;
mod air;
mod architecture;
mod causes;
mod chase;
mod checks;
mod circuit;
mod command_line;
mod config;
mod digging;
mod drawing;
mod edges;
mod exchange;
mod exits;
mod expecting_order;
mod files;
mod first_person;
mod fixes;
mod flyers;
mod fuzz_targets;
mod fuzzed;
#[cfg(target_os = "linux")]
mod games;
mod generate;
mod generate_puzzles;
mod generate_seeds;
#[cfg(target_os = "linux")]
mod godot;
mod lessons;
mod lines;
#[cfg(unix)]
mod lost_work;
mod manual;
mod map;
#[cfg(target_os = "linux")]
mod mechanisms;
#[cfg(target_os = "linux")]
mod memory;
mod models;
mod monsters;
mod movement;
mod open_questions;
mod oracle;
mod pace;
mod pace_panel;
mod paths;
mod play;
mod project;
mod properties;
#[cfg(unix)]
mod pty;
#[cfg_attr(not(target_os = "linux"), expect(dead_code, reason = "some are only for `mechanisms`"))]
mod puzzles;
mod random_input;
mod reading;
mod recipes;
mod replace;
mod replay;
mod routes;
mod rules;
mod saving;
mod screen;
mod soft_locks;
mod source_paths;
mod stored_formats;
mod support;
mod switches_and_plates;
mod team;
#[cfg(unix)]
mod terminal;
mod themes;
mod thin_walls;
mod ties;
mod wall_mode;
#[cfg(target_os = "linux")]
mod watching;
