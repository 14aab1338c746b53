//! Says quickly whether a floor is worth searching for cuts. Most floors are not.

use super::{ViewPair, component};
use crate::compare::floors::align::Alignment;
use crate::sheet::{Axis, Direction, Rect, Square};

/// A floor of no more squares than this is quick to search.
const SMALL_FLOOR: usize = 10_000;
/// Lines that slid, and left fewer edits than this, are as well explained by those edits.
const EDITS_FOR_SLIDING: usize = 5;
/// On a large floor, this many features must also show that they slid.
const VOTES_FOR_SLIDING: usize = 3;

impl ViewPair<'_> {
    pub(super) fn is_small(&self) -> bool {
        self.old.floor.size().area().max(self.new.floor.size().area()) <= SMALL_FLOOR
    }

    pub(super) fn may_be_cut(&self) -> bool {
        Axis::ALL.into_iter().any(|axis| self.may_be_cut_along(axis))
    }

    pub(super) fn may_be_cut_along(&self, axis: Axis) -> bool {
        self.may_have_slid() || self.may_be_stretched_along(axis)
    }

    /// Some lines **slide** if as many are deleted on one side of them as are inserted on the
    /// other.
    fn may_have_slid(&self) -> bool {
        let Alignment { edits, votes_for_sliding, .. } = self.alignment;
        edits >= EDITS_FOR_SLIDING && (self.is_small() || votes_for_sliding >= VOTES_FOR_SLIDING)
    }

    pub(super) fn has_other_length(&self, axis: Axis) -> bool {
        length(self.old.floor.bounds(), axis) != length(self.new.floor.bounds(), axis)
    }

    /// Any other cuts change the length of the floor, and of what is drawn on it.
    fn may_be_stretched_along(&self, axis: Axis) -> bool {
        if !self.has_other_length(axis) {
            return false;
        }
        let Some(old) = self.old.picture.extent() else { return false };
        let Some(new) = self.new.picture.extent() else { return false };
        if length(old, axis) == length(new, axis) {
            return false;
        }
        let ends = [axis.forward(), axis.forward().opposite()];
        self.is_small()
            || !self.pair.is_sure
            || !ends.iter().all(|end| self.has_kept_end(old, *end))
    }

    /// Whether most of the outermost open squares on one side still have rock beyond them, as they
    /// do if a passage was only dug out from there.
    fn has_kept_end(&self, extent: Rect, end: Direction) -> bool {
        let is_outermost = |square: &Square| {
            let square = *square + self.pair.shift;
            self.new.floor.is_open(square) && !self.new.floor.is_open(square.toward(end))
        };
        let open = extent.side(end).squares().filter(|square| self.old.floor.is_open(*square));
        2 * open.clone().filter(is_outermost).count() > open.count()
    }
}

fn length(area: Rect, axis: Axis) -> i32 {
    component(area.last - area.first, axis) + 1
}
