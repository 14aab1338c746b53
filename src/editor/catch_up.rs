//! Keeps the cursor, the selection and the monster on their squares while the sheet changes under them.

use super::{Editor, Mode};
use crate::sheet::{FloorKey, Offset, Place};

impl Editor {
    /// Brings all that points into the sheet up to date with it: after growth, a deleted floor, an undo or a reload.
    pub(super) fn catch_up(&mut self) {
        let floors = &self.bench.sheet().floors;
        if self.floors_seen.0 == self.bench.revision() {
            return;
        }
        let now = (self.bench.revision(), floors.iter().map(|floor| (floor.handle, floor.drift)).collect());
        let (_, before) = std::mem::replace(&mut self.floors_seen, now);
        let fate = |key: FloorKey| {
            let (index, drift) = before
                .iter()
                .enumerate()
                .find(|(_, (seen, _))| *seen == key)
                .map(|(index, (_, drift))| (index, *drift))
                .unwrap_or_default();
            match floors.iter().find(|floor| floor.handle == key) {
                Some(floor) => (key, floor.drift + -drift),
                // A reload gives every floor a new key, so the one with the same number stands in.
                None => (floors[index.min(floors.len() - 1)].handle, Offset::default()),
            }
        };
        let carry = |place: &mut Place| *place = (place.square + fate(place.floor).1).on(fate(place.floor).0);
        let shift = fate(self.cursor.floor).1;
        carry(&mut self.cursor);
        self.view.corner = self.view.corner + shift;
        if let Some(selection) = &mut self.selection {
            (selection.anchor, selection.head) = (selection.anchor + shift, selection.head + shift);
        }
        self.drag.iter_mut().for_each(|drag| drag.last = drag.last + shift);
        if let Some(probe) = &mut self.probe {
            std::iter::once(&mut probe.from).chain(&mut probe.goal).for_each(carry);
            probe.rework(self.bench.plan());
        }
        // A chase, a replay or a half-made gesture was about the sheet as it was.
        if !matches!(self.mode, Mode::Monster) {
            (self.mode, self.is_playing) = (Mode::Draw, false);
        }
    }
}
