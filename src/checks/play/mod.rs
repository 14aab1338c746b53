//! The checks that ask what the party can do. They read the whole sheet, and run on a worker.

mod bad_landing;
pub(super) mod cut_off;
mod door_bypass;
pub(super) mod expectation;
mod long_fall;
mod mending;
mod needs_secret;
mod never_opens;
pub(super) mod no_way_out;
pub(super) mod not_proven;
pub(super) mod out_of_order;
mod short_timer;
mod soft_lock;
mod unpaired_stairs;
mod unreachable;
mod unreachable_area;

use super::Check;

pub(crate) static CHECKS: &[&Check] = &[
    &cut_off::CHECK,
    &no_way_out::CHECK,
    &unreachable::CHECK,
    &unreachable_area::CHECK,
    &never_opens::CHECK,
    &door_bypass::CHECK,
    &soft_lock::CHECK,
    &needs_secret::CHECK,
    &bad_landing::CHECK,
    &long_fall::CHECK,
    &unpaired_stairs::CHECK,
    &expectation::CHECK,
    &not_proven::CHECK,
];
