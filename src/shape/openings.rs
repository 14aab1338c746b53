//! Where one floor's open air goes on into the next: through air, down pits, and out of doors.

use super::{OpenSpace, Storey};
use crate::sheet::{Direction, Length, Square};

/// How deep a chasm is drawn where no floor lies under it, in millimetres.
const CHASM: f64 = 15_000.0;

impl Storey<'_> {
    /// Whether a square of rock on an upper storey stands for the open air round the building. It
    /// does unless it is the wall of some room, and has something under it to stand on.
    pub(crate) fn is_outside(self, square: Square) -> bool {
        if self.floor.is_open(square) || !self.has_outside() {
            return false;
        }
        !self.floor.is_open_or_wall(square) || self.below().is_some_and(|it| it.is_outdoors(square))
    }

    /// Whether a square is open at the top of its floor's slice, to whatever is over that.
    pub(crate) fn is_outdoors(self, square: Square) -> bool {
        if self.floor.is_open(square) {
            self.floor.ceiling(square) == Length::SKY
        } else {
            self.is_outside(square)
        }
    }

    /// Whether a square is air, and all of the square under it is open.
    pub(super) fn is_open_below(self, square: Square) -> bool {
        let is_open =
            |below: Self| below.floor.terrain(square).is_wide() || below.is_outside(square);
        self.floor.is_air(square) && self.below().is_some_and(is_open)
    }

    /// Whether a square is air under the sky, with nothing between it and the outside next to it.
    pub(crate) fn runs_into_outside(self, square: Square, next: Square) -> bool {
        self.is_open_below(square) && self.is_outdoors(square) && self.is_outside(next)
    }

    /// Half the width of the shaft that leads from a square to the one under it, if there is one.
    /// A pit that drops has a shaft, and so has air over a narrow way.
    pub(crate) fn shaft(self, square: Square) -> Option<f64> {
        let floor = self.floor;
        let is_air = floor.is_air(square);
        if !is_air && (floor.is_clear(square) || !floor.is_open(square)) {
            return None;
        }
        let below = self.below().filter(|below| below.floor.is_open(square))?;
        let width_below = OpenSpace::of(below.floor, square).width;
        if is_air {
            return if self.is_open_below(square) { None } else { Some(width_below / 2.0) };
        }
        floor.things_at(square).find(|(_, thing)| thing.drops_straight_down())?;
        Some(OpenSpace::of(floor, square).width.min(width_below) / 2.0)
    }

    /// Whether the pit on a square and the pit beside it are one hole. A wall between them would be
    /// a ledge to walk along.
    pub(crate) fn pits_join(self, square: Square, side: Direction) -> bool {
        let floor = self.floor;
        let next = square.toward(side);
        let is_plain_pit = |at: Square| {
            let terrain = floor.terrain(at);
            floor.has_pit(at)
                && terrain.is_wide()
                && terrain.uphill().is_none()
                && !floor.is_air(at)
        };
        let is_level = floor.height(square) == floor.height(next);
        if !is_plain_pit(square) || !is_plain_pit(next) || !is_level {
            return false;
        }
        let are_alike_below = match (self.shaft(square), self.shaft(next), self.below()) {
            (None, None, _) => true,
            (Some(_), Some(_), Some(below)) => {
                [square, next].iter().all(|at| below.floor.terrain(*at).is_wide())
                    && below.floor.edge(square, side).is_open()
            }
            _ => false,
        };
        are_alike_below && floor.edge(square, side).is_open()
    }

    /// Whether air or a pit leads from a square to the one under it.
    pub(super) fn is_fallen_through(self, square: Square) -> bool {
        self.is_open_below(square) || self.shaft(square).is_some()
    }

    /// Whether one can see from a square down into the floor below, or from there up into it.
    pub(crate) fn opens_down(self, square: Square) -> bool {
        self.is_fallen_through(square)
            || (self.is_outside(square) && self.below().is_some_and(|it| it.is_outdoors(square)))
    }

    /// The open air of a square as far as it really goes: down through air, and up into the air or
    /// the storey that is over it.
    pub(crate) fn space(self, square: Square) -> OpenSpace {
        let mut space = OpenSpace::of(self.floor, square);
        if let Some(above) = self.above()
            && (above.is_open_below(square) || (space.is_sky && above.has_outside()))
        {
            space.roof = Some(self.top());
        }
        if self.floor.is_air(square) {
            space.roof = Some(space.top_over(space.centre[1]));
            space.centre[1] = self.bottom() - self.depth_of_chasm(square);
        }
        space
    }

    /// How far air goes on under this floor's slice. Over a wall of the floor below, it stops on
    /// top of that wall.
    pub(crate) fn depth_of_chasm(self, square: Square) -> f64 {
        match self.below() {
            Some(below) if below.floor.is_open_or_wall(square) || below.is_outside(square) => 0.0,
            Some(below) if !below.is_lowest() => below.top() - below.bottom(),
            None if !self.is_lowest() => 0.0,
            _ => CHASM,
        }
    }
}
