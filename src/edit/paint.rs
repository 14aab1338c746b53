//! Painting squares, and finding the squares that a flood fill covers.

use fixedbitset::FixedBitSet;

use super::{Draft, Refusal};
use crate::plan::FloorPlan;
use crate::sheet::{FloorKey, Ground, Length, Offset, Rect, Square, Terrain, limits};

/// What a stroke lays down.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Brush {
    pub terrain: Terrain,
    /// A height and a ceiling, when the brush was taken from the map.
    pub levels: Option<(Length, Length)>,
}

impl From<Terrain> for Brush {
    fn from(terrain: Terrain) -> Self {
        Self { terrain, levels: None }
    }
}

impl Draft<'_> {
    /// Paints squares, growing the floor for those past the edge, and returns how far that shifted
    /// it.
    ///
    /// Rock takes the height and ceiling of the square that the stroke came `from`, else of an open
    /// square among or beside those painted. Other squares keep their own.
    pub(crate) fn paint(
        &mut self,
        key: FloorKey,
        squares: impl Iterator<Item = Square> + Clone,
        brush: Brush,
        from: Option<Square>,
    ) -> Result<Offset, Refusal> {
        let opens = brush.terrain.is_open();
        let shift = self.grow_to_hold(key, squares.clone().filter(|_| opens))?;
        let squares = squares.map(|square| square + shift);
        let floor = self.floor(key);
        let mut near = from
            .map(|from| from + shift)
            .into_iter()
            .chain(squares.clone())
            .chain(squares.clone().flat_map(Square::sides));
        let source = near
            .find(|square| floor.is_open(*square))
            .map_or(floor.plain(brush.terrain), |square| floor.ground(square));
        let paint = |own: Ground| {
            let like = if opens && !own.terrain.is_open() { source } else { own };
            let (height, ceiling) =
                brush.levels.filter(|_| opens).unwrap_or((like.height, like.ceiling));
            Ok(Ground { terrain: brush.terrain, height, ceiling })
        };
        let mut squares = squares.peekable();
        while let Some(first) = squares.next() {
            let mut end = first.x + 1;
            while squares.next_if_eq(&Square::new(end, first.y)).is_some() {
                end += 1;
            }
            self.change_row(key, first.y, first.x..end, paint)?;
            if !opens {
                self.remove_walls(key, Rect::between(first, Square::new(end - 1, first.y)))?;
            }
        }
        Ok(shift)
    }
}

/// The squares joined to `from` by their sides that have its terrain and, unless that is rock, its
/// height. Thin walls, and the things in their place, hold the flood in.
pub(crate) fn flood(floor: FloorPlan, from: Square) -> Vec<Square> {
    let size = floor.size();
    let like = floor.ground(from);
    size.flood_across(
        from,
        &mut FixedBitSet::with_capacity(size.area()),
        |square| {
            let ground = floor.ground(square);
            ground.terrain == like.terrain
                && (ground.height == like.height || !ground.terrain.is_open())
        },
        |side| !floor.edge(side.square, side.direction).is_built(),
    )
}

/// The line between two squares, both included, with a corner filled in at each diagonal.
pub(crate) fn walkable_line(from: Square, to: Square) -> Result<Vec<Square>, Refusal> {
    limits::check_floor(Rect::between(from, to).size(), 0)?;
    let mut squares = vec![from];
    for next in from.line_to(to) {
        let corner = squares
            .last()
            .filter(|last| last.distance(next) == 2)
            .map(|last| Square::new(next.x, last.y));
        squares.extend(corner.into_iter().chain([next]));
    }
    Ok(squares)
}
