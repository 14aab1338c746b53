//! Cuts the open squares of a sheet into blocks: rectangles that any body which can stand in one
//! can cross freely.
//!
//! A block is squares that [join freely](Footing::joins_freely). A ramp, a square of a door's
//! span, an obstacle, stairs, or either end of a drop through air or a pit is a block by itself. A
//! thin wall runs all along a side of a block, or not at all. The cut is the same for every body,
//! and has far fewer blocks than there are squares.

use std::ops::Range;

use fixedbitset::FixedBitSet;

use super::adjacency::{Adjacency, Node};
use super::flight::{self, Sky};
use super::{Cancel, Cancelled, Goal};
use crate::plan::{Footing, Plan, RowCutter, Stretch};
use crate::sheet::{Direction, FloorKey, Place, Rect, Square};

/// Past this, blocks would take more memory than they save time.
const MOST_BLOCKS: usize = 1 << 20;

pub struct Blocks {
    /// In file order, then in reading order of their first squares.
    pub(super) areas: Vec<Goal>,
    /// Joins the blocks that touch, and leads from stairs to their far end.
    pub(super) adjacency: Adjacency,
    /// For each edge, whether its two blocks [join freely](Footing::joins_freely).
    pub(super) is_free: FixedBitSet,
    pub(super) has_stairs: FixedBitSet,
    /// The blocks under a sky or at either end of a pit's drop.
    pub(super) has_flights: FixedBitSet,
    /// For each row of each floor, its blocks from west to east.
    rows: Vec<Vec<Vec<Node>>>,
}

/// The edges between blocks, while they are being found.
#[derive(Default)]
struct Edges {
    all: Vec<(Node, Node)>,
    free: Vec<(Node, Node)>,
}

impl Edges {
    fn join(&mut self, one: Node, other: Node, is_free: bool) {
        self.all.extend([(one, other), (other, one)]);
        if is_free {
            self.free.extend([(one, other), (other, one)]);
        }
    }
}

/// A block's part of one row.
struct Strip {
    columns: Range<i32>,
    footing: Footing,
    block: Node,
}

impl Blocks {
    /// `None` if the squares are too unlike each other for blocks to help.
    pub fn of(plan: &Plan, cancel: &Cancel) -> Result<Option<Self>, Cancelled> {
        Self::up_to(MOST_BLOCKS, plan, cancel)
    }

    /// For a caller with so many questions that any blocks are better than none.
    pub(crate) fn however_many(plan: &Plan, cancel: &Cancel) -> Result<Self, Cancelled> {
        Ok(Self::up_to(usize::MAX, plan, cancel)?.expect("there cannot be more"))
    }

    fn up_to(most: usize, plan: &Plan, cancel: &Cancel) -> Result<Option<Self>, Cancelled> {
        let mut blocks = Self {
            areas: Vec::new(),
            adjacency: Adjacency::new(0, Vec::new()),
            is_free: FixedBitSet::new(),
            has_stairs: FixedBitSet::new(),
            has_flights: FixedBitSet::new(),
            rows: Vec::new(),
        };
        let mut edges = Edges::default();
        let stairs: Vec<_> =
            plan.sheet().things.values().filter(|thing| thing.kind.leads_elsewhere()).collect();
        let pits = plan.sheet().things.values().filter(|thing| thing.drops_straight_down());
        let mut alone: Vec<_> = pits.filter_map(|pit| plan.landing(pit)).collect();
        alone.extend(plan.open_air().flat_map(<[Place; 2]>::from));
        alone.extend(stairs.iter().map(|thing| thing.place()));
        for floor in plan.floors() {
            let on_this_floor = alone.iter().filter(|place| place.floor == floor.handle);
            let mut cutter = RowCutter::new(floor, on_this_floor.map(|place| place.square));
            let mut stretches = Vec::new();
            let mut above = Vec::new();
            let mut rows = Vec::new();
            for y in 0..floor.size().height {
                cancel.check()?;
                cutter.cut(y, &mut stretches);
                above = blocks.add_row(floor.handle, y, &stretches, &above, &mut edges);
                rows.push(above.iter().map(|strip| strip.block).collect());
                if blocks.areas.len() > most {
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
                edges.all.push((near, far));
            }
        }
        blocks.has_flights.grow(blocks.areas.len());
        for (index, own) in blocks.areas.iter().enumerate() {
            let is_under_sky = Sky::over(plan.floor(own.floor), own.area.first).is_some();
            let ends_a_drop = flight::shafts(plan, own.area.first.on(own.floor)).next().is_some();
            blocks.has_flights.set(index, is_under_sky || ends_a_drop);
        }
        blocks.adjacency = Adjacency::new(blocks.areas.len(), edges.all);
        blocks.is_free.grow(blocks.adjacency.edge_count());
        for (tail, head) in edges.free {
            blocks.is_free.extend(blocks.adjacency.edge(tail, head));
        }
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

    /// Adds a row's stretches to the blocks above them, or begins new blocks and joins them to
    /// those that they touch.
    fn add_row(
        &mut self,
        floor: FloorKey,
        y: i32,
        stretches: &[Stretch],
        mut above: &[Strip],
        edges: &mut Edges,
    ) -> Vec<Strip> {
        let mut row: Vec<Strip> = Vec::new();
        let first_new = Node(self.areas.len() as u32);
        for stretch in stretches.iter().filter(|stretch| stretch.is_open) {
            let Range { start, end } = stretch.columns;
            let passed = above.iter().take_while(|north| north.columns.end <= start).count();
            above = &above[passed..];
            let block = self.grow_or_begin(floor, y, stretch, above.first());
            for north in above {
                if north.columns.start >= end || north.block == block {
                    break;
                }
                let is_free = north.footing.joins_freely(Direction::South, stretch.footing);
                edges.join(block, north.block, is_free);
            }
            // If both blocks go on from the row above, they are joined already.
            if let Some(west) = row.last()
                && west.columns.end == start
                && west.block.max(block) >= first_new
            {
                let is_free = west.footing.joins_freely(Direction::East, stretch.footing);
                edges.join(block, west.block, is_free);
            }
            row.push(Strip { columns: start..end, footing: stretch.footing, block });
        }
        row
    }

    /// The block of a stretch: the one above it if the two make a rectangle, or else a new one.
    fn grow_or_begin(
        &mut self,
        floor: FloorKey,
        y: i32,
        stretch: &Stretch,
        north: Option<&Strip>,
    ) -> Node {
        if let Some(north) = north
            && north.columns == stretch.columns
            && north.footing.joins_freely(Direction::South, stretch.footing)
            && north.footing.walls().west == stretch.footing.walls().west
        {
            self.areas[north.block.index()].area.last.y = y;
            return north.block;
        }
        let first = Square::new(stretch.columns.start, y);
        let last = Square::new(stretch.columns.end - 1, y);
        self.areas.push(Goal { floor, area: Rect { first, last } });
        Node(self.areas.len() as u32 - 1)
    }
}
