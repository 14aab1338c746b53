//! Carries places over from an earlier state of a sheet, whose floors may have shifted or gone
//! since.

use super::{FloorKey, Offset, Place, Sheet};

/// Each floor of a sheet, with its drift at one moment.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub(crate) struct FloorPositions(Vec<(FloorKey, Offset)>);

impl FloorPositions {
    pub(crate) fn of(sheet: &Sheet) -> Self {
        Self(sheet.floors.iter().map(|floor| (floor.handle, floor.shift_since_read)).collect())
    }

    /// Whether `sheet` has the same floors in the same order.
    pub(crate) fn has_floors_of(&self, sheet: &Sheet) -> bool {
        self.0.iter().map(|(key, _)| *key).eq(sheet.floors.iter().map(|floor| floor.handle))
    }

    /// The numbers of the floors of `sheet` whose squares have moved since that moment.
    pub(crate) fn shifted_floors(&self, sheet: &Sheet) -> impl Iterator<Item = usize> {
        let has_shifted = |(key, shift_since_read): &&(FloorKey, Offset)| {
            sheet.floor(*key).is_some_and(|now| now.shift_since_read != *shift_since_read)
        };
        self.0.iter().filter(has_shifted).map(|(key, _)| sheet.floor_number(*key))
    }

    /// Where a place of that moment is in `sheet`.
    pub(crate) fn carry(&self, place: Place, sheet: &Sheet) -> Place {
        let index = self.0.iter().position(|(floor, _)| *floor == place.floor);
        match sheet.floor(place.floor) {
            Some(floor) => {
                let drift_then = index.map_or(floor.shift_since_read, |index| self.0[index].1);
                (place.square + floor.shift_since_read + -drift_then).on(place.floor)
            }
            // A reload gives every floor a new key, so the one with the same number stands in.
            None => {
                place.square.on(sheet.floors[index.unwrap_or(0).min(sheet.floors.len() - 1)].handle)
            }
        }
    }
}
