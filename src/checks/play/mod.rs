//! The checks that ask what the party can do. They read the whole sheet, and run on a worker.

mod bad_landing;
mod door_bypass;
mod expectation;
mod needs_secret;
mod never_opens;
mod no_way_out;
mod not_proven;
mod soft_lock;
mod unreachable;
mod unreachable_area;

use super::Check;

pub static CHECKS: &[&Check] = &[
    &no_way_out::CHECK,
    &unreachable::CHECK,
    &unreachable_area::CHECK,
    &never_opens::CHECK,
    &door_bypass::CHECK,
    &soft_lock::CHECK,
    &needs_secret::CHECK,
    &bad_landing::CHECK,
    &expectation::CHECK,
    &not_proven::CHECK,
];
