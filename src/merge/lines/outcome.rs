//! What becomes of the worker's work under one explanation of the mover's cuts.

use super::worker::{WorkedFloor, WorkingSide};
use crate::compare::walls::step_along;
use crate::compare::{Cuts, Layers, Relining};
use crate::edit::{Draft, Refusal};
use crate::sheet::{Floor, Offset, Rect, Sheet, Side, Square, ThingKey};

/// One of the worker's floors, relined.
pub(crate) struct RelinedFloor<'a> {
    pub worked: &'a WorkedFloor,
    /// The floor as the worker has it.
    before: &'a Floor,
    pub cuts: Cuts,
    /// The worker's sheet, in which only this floor has been relined.
    pub sheet: Sheet,
    /// The things that needed a deleted line.
    pub displaced: Vec<ThingKey>,
    /// The mover's shift under this explanation.
    shift: Offset,
}

impl<'a> RelinedFloor<'a> {
    pub(crate) fn of(
        worker: &WorkingSide<'a>,
        worked: &'a WorkedFloor,
        relining: &Relining,
    ) -> Result<Self, Refusal> {
        let before = worker.work.new.floor(worked.key).expect("it is one of the worker's floors");
        let cuts = worker.local_cuts(worked, relining);
        let mut sheet = worker.work.new.clone();
        let within: Cuts = cuts.iter().filter(|lines| lines.first >= 0).collect();
        let displaced = Draft::build(&mut sheet, |draft| within.make(draft, worked.key))?;
        Ok(Self { worked, before, cuts, sheet, displaced, shift: relining.shift })
    }

    fn after(&self) -> &Floor {
        self.sheet.floor(self.worked.key).expect("relining deletes no floor")
    }

    /// What to add to a square of `rival` to get the square that it stands for here.
    pub(crate) fn offset_from(&self, rival: &Self) -> Offset {
        rival.shift + -self.shift
    }

    /// Whether the cuts destroy nothing, and the worker has not cropped away the place of any.
    pub(crate) fn is_harmless(&self) -> bool {
        self.cuts.iter().all(|lines| lines.first >= 0) && self.first_loss().is_none()
    }

    /// A square where the cuts would destroy something that the worker has drawn. They do not if it
    /// runs right through the deleted lines, as it does when a whole room was raised.
    pub(crate) fn first_loss(&self) -> Option<Square> {
        let square = self.worked.squares.iter().copied().find(|square| self.loses_square(*square));
        let mut walls = self.worked.walls.iter();
        square.or_else(|| Some(walls.find(|side| self.loses_wall(**side))?.square))
    }

    fn loses_square(&self, square: Square) -> bool {
        let is_like = |other: Square| {
            self.worked.squares.contains(&other)
                && Layers::at(self.before, other) == Layers::at(self.before, square)
        };
        self.cuts.carry(square).is_none() && !self.nearest_kept(square).all(is_like)
    }

    fn loses_wall(&self, side: Side) -> bool {
        let has_wall = self.before.has_wall(side);
        if let Some(carried) = self.cuts.carry_side(side) {
            return self.after().has_wall(carried) != has_wall;
        }
        let is_like = |square: Square| {
            let other = square.side(side.direction);
            self.worked.walls.contains(&other) && self.before.has_wall(other) == has_wall
        };
        !self.nearest_kept(side.square).all(is_like)
    }

    /// The squares that are left on either side of a deleted square, as the worker numbers them.
    fn nearest_kept(&self, square: Square) -> impl Iterator<Item = Square> {
        let next = self.cuts.carry_or_nearest(square);
        let mut near = Rect::of(next);
        for lines in self.cuts.iter().filter(|lines| lines.carry(square).is_none()) {
            near.first = near.first.toward(lines.axis.forward().opposite());
        }
        near.squares().filter_map(|square| self.cuts.carry_back(square))
    }

    /// The squares of the relined floor that hold work which a rival would put elsewhere.
    pub(crate) fn squares_in_doubt(&self, rival: &Self) -> Vec<Square> {
        let offset = self.offset_from(rival);
        let agree_on = |square: Square| {
            Layers::at(self.after(), square) == Layers::at(rival.after(), square + -offset)
        };
        let mut doubted = Vec::new();
        for &square in &self.worked.squares {
            let Some(here) = self.cuts.carry(square) else { continue };
            let there = rival.cuts.carry(square).map(|there| there + offset);
            let is_settled = match there {
                Some(there) => here == there || (agree_on(here) && agree_on(there)),
                None => agree_on(here),
            };
            if !is_settled {
                // The new lines that it has stretched into are in doubt with it.
                let step = Offset { x: 1, y: 1 };
                let last = self.cuts.carry_or_nearest(square + step) + -step;
                doubted.extend(Rect { first: here, last }.squares());
            }
        }
        doubted
    }

    /// The same for edges.
    pub(crate) fn walls_in_doubt(&self, rival: &Self) -> Vec<Side> {
        let offset = self.offset_from(rival);
        let agree_on = |side: Side| {
            self.after().has_wall(side) == rival.after().has_wall(side.shifted(-offset))
        };
        let mut doubted = Vec::new();
        for &side in &self.worked.walls {
            let Some(here) = self.cuts.carry_side(side) else { continue };
            let is_settled = match rival.cuts.carry_side(side).map(|it| it.shifted(offset)) {
                Some(there) => here == there || (agree_on(here) && agree_on(there)),
                None => agree_on(here),
            };
            if !is_settled {
                let step = step_along(side);
                let next = self.cuts.carry_side(side.shifted(step));
                let last = next.map_or(here.square, |next| next.square + -step);
                let squares = Rect::between(here.square, last).squares();
                doubted.extend(squares.map(|square| square.side(here.direction)));
            }
        }
        doubted
    }
}
