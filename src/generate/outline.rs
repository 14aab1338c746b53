//! The shapes of rooms.

use crate::edit::SeededRng;
use crate::sheet::room_kind::Shape;
use crate::sheet::{Direction, Rect, Size, Square};

/// A room's squares, counted from its top left corner.
///
/// Each row is unbroken and overlaps the next, so a room is all one piece. It reaches all four
/// sides of its size.
#[derive(Debug, Clone)]
pub(crate) struct Outline {
    pub shape: Shape,
    pub size: Size,
    /// For each row, the rock that is left at its west end and at its east end.
    insets: Vec<[i32; 2]>,
}

impl Outline {
    pub(crate) fn new(shape: Shape, size: Size, rng: &mut SeededRng) -> Self {
        let Size { width, height } = size;
        let rows = 0..height;
        let insets = match shape {
            Shape::Box => rows.map(|_| [0, 0]).collect(),
            Shape::Round => rows.map(|y| [ellipse_inset(size, y); 2]).collect(),
            Shape::Cross => {
                let is_arm = |y: i32| y.min(height - 1 - y) < (height + 1) / 4;
                rows.map(|y| [if is_arm(y) { (width + 1) / 4 } else { 0 }; 2]).collect()
            }
            Shape::Ell => {
                let notch = rng.one_of([[width / 2, 0], [0, width / 2]]);
                let cut =
                    if rng.chance(1, 2) { 0..height / 2 } else { height - height / 2..height };
                rows.map(|y| if cut.contains(&y) { notch } else { [0, 0] }).collect()
            }
            Shape::Cave => {
                cave_wall(size, rng).into_iter().zip(cave_wall(size, rng)).map(Into::into).collect()
            }
        };
        Self { shape, size, insets }
    }

    pub(crate) fn squares(&self) -> impl Iterator<Item = Square> {
        (0..self.size.height).flat_map(|y| self.row(y).squares())
    }

    /// Whether all of `area` is in the room.
    pub(crate) fn holds(&self, area: Rect) -> bool {
        let spans = |row: Rect| row.first.x <= area.first.x && area.last.x <= row.last.x;
        (area.first.y..=area.last.y)
            .all(|y| (0..self.size.height).contains(&y) && spans(self.row(y)))
    }

    /// The centre of the room: of the squares farthest from a wall, the one nearest to the middle
    /// row.
    pub(crate) fn centre(&self) -> Square {
        let middle = |row: Rect| Square::new(row.first.x.midpoint(row.last.x), row.first.y);
        let clearance =
            |square| (0..).take_while(|rings| self.holds(Rect::of(square).widened(*rings))).count();
        let middles = (0..self.size.height).map(|y| middle(self.row(y)));
        let best = middles.max_by_key(|square| {
            (clearance(*square), -(2 * square.y + 1 - self.size.height).abs())
        });
        best.unwrap_or_default()
    }

    /// The largest rectangle round the centre that leaves a way all round it, if the room is big
    /// enough for one.
    pub(crate) fn core(&self) -> Option<Rect> {
        let is_clear = |core: &Rect| self.holds(core.widened(1));
        let grown = |core: Rect, side: Direction| {
            Some(core.union(core.shifted(side.offset()))).filter(is_clear)
        };
        let mut core = Some(Rect::of(self.centre())).filter(is_clear)?;
        loop {
            let before = core;
            core = Direction::ALL
                .into_iter()
                .fold(core, |core, side| grown(core, side).unwrap_or(core));
            if core == before {
                return Some(core);
            }
        }
    }

    /// A square on one side of the room that a tunnel may leave from, away from the corners where
    /// it can be.
    pub(crate) fn doorway(&self, side: Direction, rng: &mut SeededRng) -> Square {
        let rows = (0..self.size.height).map(|y| self.row(y));
        let wall: Vec<_> = match side {
            Direction::North => self.row(0).squares().collect(),
            Direction::South => self.row(self.size.height - 1).squares().collect(),
            Direction::West => rows.map(|row| row.first).filter(|end| end.x == 0).collect(),
            Direction::East => {
                rows.map(|row| row.last).filter(|end| end.x == self.size.width - 1).collect()
            }
        };
        let corner = usize::from(wall.len() > 2);
        if rng.chance(1, 2) {
            wall[wall.len() / 2]
        } else {
            wall[corner + rng.below(wall.len() - 2 * corner)]
        }
    }

    fn row(&self, y: i32) -> Rect {
        let [west, east] = self.insets[y as usize];
        Rect { first: Square::new(west, y), last: Square::new(self.size.width - 1 - east, y) }
    }
}

/// How many squares at each end of a row lie outside the ellipse that fills `size`.
fn ellipse_inset(Size { width, height }: Size, y: i32) -> i32 {
    let is_outside = |x: &i32| {
        ((2 * x + 1 - width) * height).pow(2) + ((2 * y + 1 - height) * width).pow(2)
            > (width * height).pow(2)
    };
    (0..(width - 1) / 2).take_while(is_outside).count() as i32
}

/// One wall of a cave: it bulges out to the edge at some row, and wanders in from there.
fn cave_wall(size: Size, rng: &mut SeededRng) -> Vec<i32> {
    let bulge = rng.within(1..=size.height - 2);
    let deepest = (size.width - 2) / 2;
    let mut wander = |rows: &mut dyn Iterator<Item = i32>| -> Vec<i32> {
        let step = |inset: &mut i32, y| {
            *inset =
                (*inset + rng.one_of([-1, 0, 0, 1, 1])).max(ellipse_inset(size, y)).min(deepest);
            Some(*inset)
        };
        rows.scan(0, step).collect()
    };
    let north = wander(&mut (0..bulge).rev());
    let south = wander(&mut (bulge + 1..size.height));
    north.into_iter().rev().chain([0]).chain(south).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::sheet::room_kind::RoomKind;

    #[test]
    fn every_shape_at_every_size_is_one_piece_with_four_doorways() {
        let mut rng = SeededRng::new(1);
        let sizes = RoomKind::SIDES
            .flat_map(|width| RoomKind::SIDES.map(move |height| Size::new(width, height)));
        for (size, shape) in sizes.flat_map(|size| Shape::ALL.map(|shape| (size, shape))) {
            let outline = Outline::new(shape, size, &mut rng);
            let overlaps = |y| {
                outline.row(y).shifted(Direction::North.offset()).intersection(outline.row(y - 1))
            };
            assert!((1..size.height).all(|y| overlaps(y).is_some()), "{outline:?}");
            assert!(outline.holds(Rect::of(outline.centre())), "{outline:?}");
            for side in Direction::ALL {
                let doorway = outline.doorway(side, &mut rng);
                assert!(
                    outline.holds(Rect::of(doorway)) && size.index(doorway.toward(side)).is_none(),
                    "{outline:?}"
                );
            }
        }
    }
}
