//! One function for each command, in a file for each group of the command list. `run` calls them.

mod blocks;
mod display;
mod doors;
mod draw;
mod expects;
mod faults;
mod fields;
mod files;
pub(super) mod first_person;
mod floors;
mod hanging;
mod ids;
mod levels;
mod lines;
mod links;
mod monster;
mod moving;
mod pointing;
mod run;
pub(super) mod stamps;
mod stepping;
mod team;
mod things;
mod transfer;
pub(super) mod walls;
mod wires;
