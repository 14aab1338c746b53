//! Drawing thin walls, and rubbing them out.

use super::{Draft, Refusal};
use crate::sheet::{Direction, FloorKey, Rect, Side};

impl Draft<'_> {
    /// Sets one edge in the `walls` layer. It does nothing to an edge that lies outside the layer.
    pub fn set_wall(&mut self, floor: FloorKey, side: Side, is_there: bool) -> Result<(), Refusal> {
        let Side { square, direction } = side.as_stored();
        self.change_cells(floor, square.y, square.x..square.x + 1, |_, mut cell| {
            if direction == Direction::West {
                cell.walls.west = is_there;
            } else {
                cell.walls.south = is_there;
            }
            Ok(cell)
        })
    }

    /// Rubs out every wall in and round `area`.
    pub(crate) fn remove_walls(&mut self, floor: FloorKey, area: Rect) -> Result<(), Refusal> {
        for side in self.floor(floor).walls_in(area) {
            self.set_wall(floor, side, false)?;
        }
        Ok(())
    }
}
