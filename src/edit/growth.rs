//! Growing and cropping. Everything on a floor shifts together, and callers shift their own squares by the answer.

use super::change::Change;
use super::{Draft, Refusal};
use crate::sheet::{Cell, Direction, FloorKey, Offset, Rect, Square, limits};

impl Draft<'_> {
    /// Grows a floor to hold each of `squares` that lies past its edge, and one ring of rock round it.
    pub fn hold(&mut self, floor: FloorKey, squares: impl IntoIterator<Item = Square>) -> Result<Offset, Refusal> {
        let bounds = self.floor(floor).bounds();
        match Rect::around(squares.into_iter().filter(|square| !bounds.contains(*square))) {
            Some(outside) => self.reframe(floor, bounds.union(outside.widened(1))),
            None => Ok(Offset::default()),
        }
    }

    pub fn grow(&mut self, floor: FloorKey, side: Direction, squares: i32) -> Result<Offset, Refusal> {
        let bounds = self.floor(floor).bounds();
        self.reframe(floor, bounds.union(bounds.shifted(side.offset().times(squares))))
    }

    /// Cuts away the rock round a floor, but for one ring and whatever holds a thing.
    pub fn crop(&mut self, key: FloorKey) -> Result<Offset, Refusal> {
        let floor = self.floor(key);
        let bounds = floor.bounds();
        let open = Rect::around(bounds.squares().filter(|square| floor.is_open(*square))).map(|open| open.widened(1));
        let things = self.sheet().things_on(key).filter_map(|(_, thing)| thing.rect().intersection(bounds));
        let kept = open.into_iter().chain(things).reduce(Rect::union).and_then(|kept| kept.intersection(bounds));
        let kept = kept.ok_or("this floor is all rock, so cropping would leave nothing")?;
        // Values under the rock that goes are recorded first, so that undo brings them back.
        for square in bounds.squares().filter(|square| !kept.contains(*square)) {
            self.set_cell(square.on(key), Cell::default());
        }
        self.reframe(key, kept)
    }

    fn reframe(&mut self, key: FloorKey, frame: Rect) -> Result<Offset, Refusal> {
        let (bounds, shift) = (self.floor(key).bounds(), Square::default() - frame.first);
        if frame != bounds {
            limits::admit_floor(frame.size(), self.sheet().area() - bounds.size().area())?;
            self.sheet().things_on(key).try_for_each(|(_, thing)| limits::admit_square(thing.at + shift))?;
            self.apply(Change::Frame(key, shift, frame.size()));
        }
        Ok(shift)
    }
}
