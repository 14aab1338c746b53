//! Puts the merged floors in order.
//!
//! An **order** is a list of indices into the unsorted floors. The **shared** floors are those that
//! all three versions have, and their order is merged three ways. Each other floor is then put in
//! before the shared floor that follows it on its own side.

use super::MergedFloor;
use crate::merge::{Merger, Sides};
use crate::sheet::{Conflict, MergeSide};

impl Merger<'_> {
    /// Sorts the floors. If both sides reordered them, and differently, they are put in our order
    /// and this returns the conflict.
    pub(super) fn sort_floors(&self, floors: &mut Vec<MergedFloor>) -> Option<Conflict> {
        let side_orders = Sides::from_fn(|side| self.order_in(side, floors));
        let shared_orders = side_orders.as_ref().map(|order| only_shared(order, floors));
        let base_order = self.shared_order_in_base(floors);
        let agreed = shared_orders.as_ref().merged(&&base_order);

        let order = with_other_floors(agreed.unwrap_or(&shared_orders.ours), &side_orders);
        let mut unsorted: Vec<Option<MergedFloor>> = floors.drain(..).map(Some).collect();
        for &index in &order {
            floors.push(unsorted[index].take().expect("an order has each floor once"));
        }
        if agreed.is_some() {
            return None;
        }
        let their_order = with_other_floors(&shared_orders.theirs, &side_orders);
        let theirs = their_order.iter().map(|&floor| floor_number(floor, &order)).collect();
        Some(Conflict::FloorOrder { theirs })
    }

    /// The order in which a side has its floors.
    fn order_in(&self, side: MergeSide, floors: &[MergedFloor]) -> Vec<usize> {
        let index_of = |key| floors.iter().position(|floor| floor.is_made_from(side, key));
        self.sheets()[side].floors.iter().filter_map(|floor| index_of(floor.handle)).collect()
    }

    /// If the base's order was in dispute, this is empty, so both sides count as having changed it.
    fn shared_order_in_base(&self, floors: &[MergedFloor]) -> Vec<usize> {
        if self.reopened.has_floor_order() {
            return Vec::new();
        }
        // The unsorted floors are in the base's order.
        (0..floors.len()).filter(|&index| floors[index].base.is_some()).collect()
    }
}

fn only_shared(order: &[usize], floors: &[MergedFloor]) -> Vec<usize> {
    order.iter().copied().filter(|&index| floors[index].base.is_some()).collect()
}

/// Completes an order of the shared floors with all the other floors of both sides.
fn with_other_floors(shared: &[usize], side_orders: &Sides<Vec<usize>>) -> Vec<usize> {
    let mut order = shared.to_vec();
    for side in MergeSide::BOTH {
        let side_order = &side_orders[side];
        for (position, floor) in side_order.iter().enumerate() {
            if order.contains(floor) {
                continue;
            }
            let next_shared = side_order[position..].iter().find(|next| shared.contains(next));
            let before = order.iter().position(|placed| Some(placed) == next_shared);
            order.insert(before.unwrap_or(order.len()), *floor);
        }
    }
    order
}

/// The number that a floor has when the floors are in `order`. Numbers start at 1.
fn floor_number(floor: usize, order: &[usize]) -> usize {
    1 + order.iter().position(|&placed| placed == floor).expect("an order has every floor")
}
