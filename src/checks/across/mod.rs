//! The checks that follow links, or read the rules.

mod bad_exit;
mod bad_field;
mod bad_wire;
mod broken_link;
mod class_height;
mod deadlock;
mod duplicate_id;
mod merge_conflict;
mod missing_content;
mod no_start;
mod second_start;
mod short_count;
mod stairs_to_nowhere;
mod too_many_faults;
mod unknown_key;
mod unknown_kind;
mod unknown_trigger;
mod unproven_arrival;
mod unwired;

use super::Check;

pub(crate) static CHECKS: &[&Check] = &[
    &merge_conflict::CHECK,
    &duplicate_id::CHECK,
    &broken_link::CHECK,
    &stairs_to_nowhere::CHECK,
    &unknown_trigger::CHECK,
    &bad_wire::CHECK,
    &unwired::CHECK,
    &short_count::CHECK,
    &missing_content::CHECK,
    &deadlock::CHECK,
    &bad_exit::CHECK,
    &unproven_arrival::CHECK,
    &class_height::CHECK,
    &unknown_kind::CHECK,
    &bad_field::CHECK,
    &unknown_key::CHECK,
    &no_start::CHECK,
    &second_start::CHECK,
    &too_many_faults::CHECK,
];
