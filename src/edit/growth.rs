//! Growing and cropping. Everything on a floor shifts together, and so do the floors that are tied
//! to it. Callers shift their own squares by the answer.

use super::change::Change;
use super::ties::tied_floors;
use super::{Draft, Refusal};
use crate::sheet::{Cell, Direction, FloorKey, Offset, Rect, Size, Square, limits};

impl Draft<'_> {
    /// Grows a floor to hold each of `squares` that lies past its edge, and one ring of rock round
    /// it.
    pub(crate) fn grow_to_hold(
        &mut self,
        floor: FloorKey,
        squares: impl IntoIterator<Item = Square>,
    ) -> Result<Offset, Refusal> {
        let bounds = self.floor(floor).bounds();
        match Rect::around(squares.into_iter().filter(|square| !bounds.contains(*square))) {
            Some(outside) => self.reframe(floor, bounds.union(outside.widened(1))),
            None => Ok(Offset::default()),
        }
    }

    pub(crate) fn grow(
        &mut self,
        floor: FloorKey,
        side: Direction,
        squares: i32,
    ) -> Result<Offset, Refusal> {
        let bounds = self.floor(floor).bounds();
        self.reframe(floor, bounds.union(bounds.shifted(side.offset().times(squares))))
    }

    /// Cuts away the rock round a floor, but for one ring and whatever holds a thing. On the north
    /// and the west it cuts only what every tied floor can spare.
    pub(crate) fn crop(&mut self, key: FloorKey) -> Result<Offset, Refusal> {
        let mut kept = self
            .area_in_use(key)
            .ok_or("this floor is all rock, so cropping would leave nothing")?;
        for tied in tied_floors(self.sheet(), key) {
            let corner =
                self.area_in_use(tied).map_or(self.floor(tied).bounds().last, |area| area.first);
            kept.first = Square::new(kept.first.x.min(corner.x), kept.first.y.min(corner.y));
        }
        self.reframe(key, kept)
    }

    /// The open squares with a ring of rock round them, the things, and the squares that their
    /// fields name.
    fn area_in_use(&self, key: FloorKey) -> Option<Rect> {
        let floor = self.floor(key);
        let bounds = floor.bounds();
        let open = Rect::around(floor.ends_of_open_runs()).map(|open| open.widened(1));
        let things =
            self.sheet().things_on(key).filter_map(|(_, thing)| thing.rect().intersection(bounds));
        let named = self
            .sheet()
            .things_on(key)
            .flat_map(|(_, thing)| thing.own_squares())
            .filter(|it| bounds.contains(*it));
        open.into_iter()
            .chain(things)
            .chain(named.map(Rect::of))
            .reduce(Rect::union)?
            .intersection(bounds)
    }

    /// Makes `frame` the floor's bounds. Tied floors take its top left corner, and keep their own
    /// far sides.
    fn reframe(&mut self, key: FloorKey, frame: Rect) -> Result<Offset, Refusal> {
        let shift = Square::default() - frame.first;
        let tied = (shift != Offset::default()).then(|| tied_floors(self.sheet(), key));
        self.reframe_alone(key, frame)?;
        for other in tied.into_iter().flatten().filter(|other| *other != key) {
            let number = self.sheet().floor_number(other);
            let last = self.floor(other).bounds().last;
            self.reframe_alone(other, Rect { last, ..frame }).map_err(|cause| {
                format!("floor {number} must shift with this one, and would be {cause}")
            })?;
        }
        Ok(shift)
    }

    /// Makes `frame` the floor's bounds, whatever it is tied to.
    pub(crate) fn reframe_alone(&mut self, key: FloorKey, frame: Rect) -> Result<(), Refusal> {
        let bounds = self.floor(key).bounds();
        let shift = Square::default() - frame.first;
        if frame == bounds {
            return Ok(());
        }
        let Size { width, height } = bounds.size();
        limits::check_floor(frame.size(), self.sheet().area() - bounds.size().area())?;
        for (_, thing) in self.sheet().things_on(key) {
            limits::check_square(thing.at + shift)?;
        }
        // Values under the rock that goes are recorded first, so that undo brings them back.
        for y in 0..height {
            let is_kept = (frame.first.y..=frame.last.y).contains(&y);
            for cut in
                if is_kept { [0..frame.first.x, frame.last.x + 1..width] } else { [0..width, 0..0] }
            {
                self.change_cells(key, y, cut, |_, _| Ok(Cell::default()))?;
            }
        }
        self.apply(Change::Frame(key, shift, frame.size()));
        // These are changes of their own, since by the time of an undo the rules may call other
        // fields squares.
        let naming =
            self.sheet().things_on(key).filter(|(_, thing)| thing.own_squares().next().is_some());
        for thing in
            naming.filter(|_| shift != Offset::default()).map(|(key, _)| key).collect::<Vec<_>>()
        {
            self.change_thing(thing, |thing| thing.move_own_squares(|square| square + shift))?;
        }
        Ok(())
    }
}
