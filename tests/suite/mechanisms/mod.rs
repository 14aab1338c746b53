//! Levers, keys, weights, pits and teleporters: the verdicts on them, and drawing them in the
//! editor.

mod brute_force;
mod brute_logic;
mod drawing_logic;
mod editing;
mod large;
mod logic;
mod order;
mod playing_logic;
pub mod random;
pub mod random_logic;
mod random_plays;
mod seeds;
mod stories;
mod verdicts;
mod whole_games;
