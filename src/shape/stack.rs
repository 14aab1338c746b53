//! How the floors of a sheet lie over each other.
//!
//! A sheet does not say, so they are stacked clear of each other: a building's by storey, and a
//! dungeon's each under the last. Each floor has a slice of space, from its [`Storey::bottom`] to
//! its [`Storey::top`], and each slice lies right on the next.

use std::cell::OnceCell;
use std::cmp::Reverse;

use super::{millimetres, pit_depth};
use crate::plan::{FloorPlan, Plan, ceiling};
use crate::sheet::{Floor, FloorKey, Length};

/// Between one floor's highest ceiling and the lowest ground of the floor above, in millimetres.
const SLAB: f64 = 500.0;

pub(crate) struct Stack<'a> {
    /// From the top down.
    slices: Vec<Slice<'a>>,
    /// Whether any storey of the building is under the sky, from where its outside can be seen.
    has_streets: OnceCell<bool>,
}

struct Slice<'a> {
    floor: FloorPlan<'a>,
    /// Whether the next slice is the floor that this one's air and pits drop to.
    is_over_next: bool,
    extent: OnceCell<Extent>,
    bottom: OnceCell<f64>,
}

/// How far a floor's open squares reach, in its own heights.
#[derive(Clone, Copy, Default)]
struct Extent {
    lowest: Length,
    highest: Length,
    has_sky: bool,
}

/// A floor in its stack.
#[derive(Clone, Copy)]
pub(crate) struct Storey<'a> {
    pub floor: FloorPlan<'a>,
    stack: &'a Stack<'a>,
    rank: usize,
}

impl<'a> Stack<'a> {
    pub(crate) fn of(plan: &'a Plan) -> Self {
        let mut floors: Vec<_> = plan.floors().collect();
        let mut storeys = floors.clone();
        storeys.retain(|floor| floor.heading.storey.is_some());
        storeys.sort_by_key(|floor| Reverse(floor.heading.storey));
        let places = floors.iter_mut().filter(|floor| floor.heading.storey.is_some());
        for (place, storey) in places.zip(storeys) {
            *place = storey;
        }
        let mut slices = Vec::new();
        for (rank, floor) in floors.iter().enumerate() {
            let below = plan.sheet().floor_below(floor.handle);
            let is_over_next = floors.get(rank + 1).is_some_and(|next| Some(next.handle) == below);
            slices.push(Slice {
                floor: *floor,
                is_over_next,
                extent: OnceCell::new(),
                bottom: OnceCell::new(),
            });
        }
        Self { slices, has_streets: OnceCell::new() }
    }

    /// # Panics
    /// If the floor is not in the sheet.
    pub(crate) fn storey(&'a self, floor: FloorKey) -> Storey<'a> {
        let rank = self.slices.iter().position(|slice| slice.floor.handle == floor);
        self.at(rank.expect("the floor is in the sheet"))
    }

    fn at(&'a self, rank: usize) -> Storey<'a> {
        Storey { floor: self.slices[rank].floor, stack: self, rank }
    }
}

impl Extent {
    fn of(floor: FloorPlan) -> Self {
        let rules = floor.plan.rules();
        let mut grounds: Vec<_> =
            floor.grid.kinds_of_cell().map(|it| floor.ground_of(it)).collect();
        grounds.retain(|ground| ground.terrain.is_open());
        let highest_ground = grounds.iter().map(|ground| ground.height).max().unwrap_or_default();
        let mut extent = Self::default();
        for ground in grounds {
            let mut level = ground.height;
            if ground.terrain.uphill().is_some() {
                level = highest_ground.min(level + rules.measures.steepest_ramp);
            }
            let mut clear = ceiling(ground, rules);
            if clear == Length::SKY {
                extent.has_sky = true;
                clear = Floor::USUAL_CEILING;
            }
            extent.lowest = extent.lowest.min(ground.height);
            extent.highest = extent.highest.max(level + clear);
        }
        extent
    }
}

impl Storey<'_> {
    fn extent(self) -> Extent {
        *self.stack.slices[self.rank].extent.get_or_init(|| Extent::of(self.floor))
    }

    /// The level of its highest ceiling, in its own heights.
    pub(crate) fn top(self) -> f64 {
        millimetres(self.extent().highest)
    }

    /// Where the top of the next floor down is, in this one's heights.
    pub(crate) fn bottom(self) -> f64 {
        *self.stack.slices[self.rank].bottom.get_or_init(|| self.find_bottom())
    }

    /// A pit over a room needs its whole depth above that room, unless it drops into it.
    fn find_bottom(self) -> f64 {
        let floor = self.floor;
        let mut bottom = millimetres(self.extent().lowest) - SLAB;
        let Some(next) = self.stack.slices.get(self.rank + 1) else { return bottom };
        for pit in floor.plan.pits().filter(|pit| pit.floor == floor.handle) {
            let has_shaft = pit.drops_straight_down() && self.below().is_some();
            if !has_shaft && next.floor.is_open(pit.at) {
                let level = millimetres(floor.height(pit.at));
                bottom = bottom.min(level - pit_depth(floor.plan.rules()) - SLAB);
            }
        }
        bottom
    }

    pub(crate) fn is_lowest(self) -> bool {
        self.rank + 1 == self.stack.slices.len()
    }

    /// The floor that its air and pits open into.
    pub(crate) fn below(self) -> Option<Self> {
        if self.stack.slices[self.rank].is_over_next {
            Some(self.stack.at(self.rank + 1))
        } else {
            None
        }
    }

    pub(crate) fn above(self) -> Option<Self> {
        let above = self.stack.at(self.rank.checked_sub(1)?);
        above.below().and(Some(above))
    }

    /// How much higher its height 0 is than that of another floor.
    pub(crate) fn height_over(self, other: Self) -> f64 {
        if self.rank > other.rank {
            return -other.height_over(self);
        }
        let rise = |rank| self.stack.at(rank + 1).top() - self.stack.at(rank).bottom();
        (self.rank..other.rank).map(rise).fold(0.0, |sum, rise| sum + rise)
    }

    /// Whether it is an upper storey of a building that can be seen from outside.
    pub(crate) fn has_outside(self) -> bool {
        let is_storey = |it: Self| it.floor.heading.storey.is_some();
        let is_upper = self.floor.heading.storey.is_some_and(|storey| storey > 0);
        let has_streets = || {
            let mut all = (0..self.stack.slices.len()).map(|rank| self.stack.at(rank));
            all.any(|it| is_storey(it) && it.extent().has_sky)
        };
        is_upper
            && self.below().is_some_and(is_storey)
            && *self.stack.has_streets.get_or_init(has_streets)
    }
}
