//! The straight walk: the game's monsters head for their goal and stop short of the first square
//! they do not fit.

use super::{Mover, Stop};
use crate::sheet::{Place, Square};

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Walk {
    /// The squares stood on, the first included; empty if the body cannot stand where it starts.
    pub path: Vec<Place>,
    /// `None` when the goal was reached.
    pub stop: Option<Stop>,
}

impl Mover<'_> {
    pub fn walk(&self, from: Place, to: Square) -> Walk {
        let floor = self.plan.floor(from.floor);
        let mut path = Vec::new();
        let outcome = self.stand_at(from).and_then(|()| {
            path.push(from);
            from.square.line_to(to).try_fold(from.square, |here, next| {
                self.go(floor, here, next)?;
                path.push(next.on(from.floor));
                Ok(next)
            })
        });
        Walk { path, stop: outcome.err() }
    }
}
