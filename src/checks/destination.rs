//! What a party would find in a sheet that an exit leads to.

use std::collections::BTreeMap;
use std::sync::Arc;

use crate::edit::Snapshot;
use crate::plan::Plan;
use crate::sheet::Place;
use crate::travel::play::Plays;
use crate::travel::{Body, Cancel, try_landing};

/// A sheet that an exit leads to.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) enum Destination {
    /// It is missing or cannot be read, for this cause.
    Unreadable(String),
    /// By the id of each of its things.
    Read(Arc<BTreeMap<String, ArrivalSquare>>),
}

/// The square of a thing, as a place for the party to arrive.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) enum ArrivalSquare {
    /// A play comes to it, or the search could not rule that out.
    Reached,
    Unreached,
    /// The party can stand on it, but the sheet has no start to play from.
    Unplayed,
    /// The party cannot stand on it, for this reason.
    Blocked(String),
}

impl Destination {
    /// Searches the sheet's plays, so it belongs on a worker.
    pub(crate) fn of(snapshot: &Snapshot) -> Self {
        let plan = Plan::new(snapshot.sheet.clone(), Arc::clone(&snapshot.rules));
        let plays = Cancel::never(|cancel| Plays::search(&plan, cancel));
        let mut squares = BTreeMap::new();
        for id in plan.ids() {
            if let Some((_, thing)) = plan.find(id) {
                let square = ArrivalSquare::of(&plan, plays.as_ref(), thing.place());
                squares.insert(id.to_owned(), square);
            }
        }
        Self::Read(Arc::new(squares))
    }
}

impl ArrivalSquare {
    fn of(plan: &Plan, plays: Option<&Plays>, place: Place) -> Self {
        if let Err(stop) = try_landing(plan, place) {
            return Self::Blocked(stop.reason.message(plan, &Body::party(plan.rules())));
        }
        match plays {
            Some(plays) if plays.may_arrive(place) => Self::Reached,
            Some(_) => Self::Unreached,
            None => Self::Unplayed,
        }
    }
}
