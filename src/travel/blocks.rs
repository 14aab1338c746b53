//! Cuts the open squares of a sheet into blocks: rectangles that any body which can stand in one
//! can cross freely.
//!
//! A block is flat squares with equal cells and nothing in the way. A ramp, a square of a door's
//! span, an obstacle, stairs or the square under a pit that drops is a block by itself. The cut is
//! the same for every body, and has far fewer blocks than there are squares.

use std::ops::Range;

use fixedbitset::FixedBitSet;

use super::adjacency::{Adjacency, Node};
use super::flight::Sky;
use super::{Cancel, Cancelled, Goal};
use crate::plan::{FloorPlan, Plan};
use crate::sheet::{Cell, Place, Rect, Square};

/// Past this, blocks would take more memory than they save time.
const MOST_BLOCKS: usize = 1 << 20;

pub struct Blocks {
    /// In file order, then in reading order of their first squares.
    pub(super) areas: Vec<Goal>,
    /// Joins the blocks that touch, and leads from stairs to their far end.
    pub(super) adjacency: Adjacency,
    pub(super) has_stairs: FixedBitSet,
    /// The blocks under a sky or at either end of a pit's drop.
    pub(super) has_flights: FixedBitSet,
    /// For each row of each floor, its blocks from west to east.
    rows: Vec<Vec<Vec<Node>>>,
}

/// A block's part of one row.
struct Strip {
    columns: Range<i32>,
    /// `None` if it is a block by itself.
    cell: Option<Cell>,
    block: Node,
}

impl Blocks {
    /// `None` if the squares are too unlike each other for blocks to help.
    pub fn of(plan: &Plan, cancel: &Cancel) -> Result<Option<Self>, Cancelled> {
        let mut blocks = Self {
            areas: Vec::new(),
            adjacency: Adjacency::new(0, Vec::new()),
            has_stairs: FixedBitSet::new(),
            has_flights: FixedBitSet::new(),
            rows: Vec::new(),
        };
        let mut edges = Vec::new();
        let stairs: Vec<_> =
            plan.sheet().things.values().filter(|thing| thing.kind.leads_elsewhere()).collect();
        let pits = plan.sheet().things.values().filter(|thing| thing.drops_straight_down());
        let mut alone: Vec<_> = pits.filter_map(|pit| plan.landing(pit)).collect();
        alone.extend(stairs.iter().map(|thing| thing.place()));
        for floor in plan.floors() {
            let mut apart = floor.obstructed().clone();
            let on_this_floor = alone.iter().filter(|place| place.floor == floor.handle);
            apart.extend(on_this_floor.filter_map(|place| floor.size().index(place.square)));
            let mut apart = apart.ones().map(|index| floor.size().square(index)).peekable();
            let (mut above, mut rows) = (Vec::new(), Vec::new());
            for y in 0..floor.size().height {
                cancel.check()?;
                let columns: Vec<_> =
                    std::iter::from_fn(|| apart.next_if(|at| at.y == y)).map(|at| at.x).collect();
                above = blocks.add_row(floor, y, &columns, &above, &mut edges);
                rows.push(above.iter().map(|strip| strip.block).collect());
                if blocks.areas.len() > MOST_BLOCKS {
                    return Ok(None);
                }
            }
            blocks.rows.push(rows);
        }
        blocks.has_stairs.grow(blocks.areas.len());
        for thing in stairs {
            if let Some(near) = blocks.at(plan, thing.place())
                && let Some(far) = plan.far_end(thing).and_then(|far| blocks.at(plan, far))
            {
                blocks.has_stairs.insert(near.index());
                edges.push((near, far));
            }
        }
        blocks.has_flights.grow(blocks.areas.len());
        for (index, own) in blocks.areas.iter().enumerate() {
            let is_under_sky = Sky::over(plan.floor(own.floor), own.area.first).is_some();
            let ends_a_drop = plan.shafts_at(own.area.first.on(own.floor)).next().is_some();
            blocks.has_flights.set(index, is_under_sky || ends_a_drop);
        }
        blocks.adjacency = Adjacency::new(blocks.areas.len(), edges);
        Ok(Some(blocks))
    }

    /// The block of an open square.
    pub(super) fn at(&self, plan: &Plan, place: Place) -> Option<Node> {
        let row = self.rows[plan.sheet().floor_index(place.floor)?]
            .get(usize::try_from(place.square.y).ok()?)?;
        let area = |block: &Node| self.areas[block.index()].area;
        let block = row.get(row.partition_point(|block| area(block).last.x < place.square.x))?;
        area(block).contains(place.square).then_some(*block)
    }

    /// `apart` is the columns whose squares are blocks by themselves. Adds the edges of the blocks
    /// that begin here.
    fn add_row(
        &mut self,
        floor: FloorPlan,
        y: i32,
        mut apart: &[i32],
        mut above: &[Strip],
        edges: &mut Vec<(Node, Node)>,
    ) -> Vec<Strip> {
        let (mut row, first_new): (Vec<Strip>, _) = (Vec::new(), Node(self.areas.len() as u32));
        for (Range { start: mut x, end }, cell) in
            floor.grid.runs(y).filter(|(_, cell)| cell.terrain.is_open())
        {
            while x < end {
                apart = &apart[apart.iter().take_while(|column| **column < x).count()..];
                let stop = apart.first().map_or(end, |column| end.min(*column));
                let cell = (stop > x && cell.terrain.uphill().is_none()).then_some(cell);
                let columns = x..if cell.is_some() { stop } else { x + 1 };
                above = &above[above.iter().take_while(|strip| strip.columns.end <= x).count()..];
                let block = match above.first().filter(|north| {
                    cell.is_some() && north.cell == cell && north.columns == columns
                }) {
                    Some(north) => {
                        self.areas[north.block.index()].area.last.y = y;
                        north.block
                    }
                    None => {
                        let area = Rect {
                            first: Square::new(x, y),
                            last: Square::new(columns.end - 1, y),
                        };
                        self.areas.push(Goal { floor: floor.handle, area });
                        Node(self.areas.len() as u32 - 1)
                    }
                };
                let north = above
                    .iter()
                    .take_while(|north| north.columns.start < columns.end && north.block != block);
                let west = row
                    .last()
                    .filter(|west| west.columns.end == x && west.block.max(block) >= first_new);
                edges.extend(
                    north
                        .chain(west)
                        .flat_map(|other| [(block, other.block), (other.block, block)]),
                );
                x = columns.end;
                row.push(Strip { columns, cell, block });
            }
        }
        row
    }
}
