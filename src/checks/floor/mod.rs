//! The checks that read one floor.

mod bad_side;
mod crawl_step;
mod door_by_water;
mod door_leaks;
mod door_too_wide;
mod doubled_door;
mod empty_pack;
mod pack_does_not_fit;
mod ramp_slope;
mod ramp_to_nowhere;
mod rule_does_not_fit;
mod stacked;
mod thing_in_rock;
mod typed_square;
mod unknown_monster;
mod unknown_rule;

use super::Check;

pub(crate) static CHECKS: &[&Check] = &[
    &crawl_step::CHECK,
    &ramp_to_nowhere::CHECK,
    &ramp_slope::CHECK,
    &unknown_rule::CHECK,
    &doubled_door::CHECK,
    &door_by_water::CHECK,
    &door_leaks::CHECK,
    &door_too_wide::CHECK,
    &rule_does_not_fit::CHECK,
    &thing_in_rock::CHECK,
    &bad_side::CHECK,
    &stacked::CHECK,
    &unknown_monster::CHECK,
    &empty_pack::CHECK,
    &pack_does_not_fit::CHECK,
    &typed_square::CHECK,
];
