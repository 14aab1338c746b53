//! Levers, keys, weights, pits and teleporters: the verdicts on them, and drawing them in the
//! editor.

mod brute_force;
mod editing;
mod large;
mod random;
mod stories;
mod verdicts;
mod whole_games;
