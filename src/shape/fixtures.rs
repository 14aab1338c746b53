//! The shapes of sockets, bars, covers and glass, as boxes measured from the middle of
//! their square's floor.

use super::{Doorway, OpenSpace, Point, Storey, millimetres};
use crate::plan::FloorPlan;
use crate::sheet::{Axis, Direction, Kind, Thing};

pub(crate) const SHAFT_DEPTH: f64 = 3_500.0;
/// How thick a bar or a pane is.
const BAR: f64 = 70.0;
/// However close the rules set bars, there are no more than this.
const MOST_BARS: f64 = 40.0;

/// A square's own measures for the things on it: `aside` to the right of the way that it faces, up,
/// and `ahead`.
#[derive(Clone, Copy)]
pub(crate) struct Stand {
    pub space: OpenSpace,
    pub facing: Direction,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum ScreenPart {
    Pane,
    Bar,
    /// Along the floor, or along the ceiling.
    Rail,
}

impl Stand {
    /// It faces as the sheet says, or else the way that the longest approach to it runs, which is
    /// best if it ends at a wall.
    pub(crate) fn of(floor: FloorPlan, thing: &Thing) -> Self {
        let open_run = |way: Direction| floor.free_run(thing.at, way, 7);
        let best = Direction::ALL
            .into_iter()
            .max_by_key(|way| (open_run(way.opposite()), open_run(*way) == 0));
        Self {
            space: OpenSpace::of(floor, thing.at),
            facing: thing.facing.or(best).unwrap_or(Direction::North),
        }
    }

    /// The corners of a box.
    pub(crate) fn block(self, aside: [f64; 2], up: [f64; 2], ahead: [f64; 2]) -> (Point, Point) {
        let forward = self.facing.offset();
        let right = self.facing.clockwise().offset();
        let [one, other] = [0, 1].map(|end| {
            let mixed = |forward: i32, right: i32| {
                f64::from(forward) * ahead[end] + f64::from(right) * aside[end]
            };
            [mixed(forward.x, right.x), up[end], mixed(forward.y, right.y)]
        });
        (
            [0, 1, 2].map(|axis| one[axis].min(other[axis])),
            [0, 1, 2].map(|axis| one[axis].max(other[axis])),
        )
    }

    pub(crate) fn slab(self, half: f64, up: [f64; 2]) -> (Point, Point) {
        self.block([-half, half], up, [-half, half])
    }

    /// The frame of a socket, on the side that it faces. It is smaller where the space is.
    pub(crate) fn socket(self) -> [(Point, Point); 4] {
        let half = (self.space.width.min(self.space.height) / 4.0).min(300.0);
        let rim = half / 4.0;
        let middle = (self.space.height / 2.0).min(1_300.0);
        let bottom = middle - half;
        let top = middle + half;
        let wall = self.space.width / 2.0;
        let ahead = [wall - half * 0.8, wall];
        [
            self.block([-half, half], [bottom, bottom + rim], ahead),
            self.block([-half, half], [top - rim, top], ahead),
            self.block([-half, rim - half], [bottom + rim, top - rim], ahead),
            self.block([half - rim, half], [bottom + rim, top - rim], ahead),
        ]
    }
}

/// Glass, bars or a cover, from wall to wall. Where one could come at it both ways, it is a cage
/// round its square, since a body could cut the corner of anything smaller.
pub(crate) fn screen(storey: Storey, thing: &Thing) -> Vec<(ScreenPart, (Point, Point))> {
    let floor = storey.floor;
    let space = OpenSpace::of(floor, thing.at);
    let is_way_in = |side: Direction| {
        let is_alike = |(_, other): (_, &Thing)| other.kind == thing.kind && other.side.is_none();
        !floor.edge(thing.at, side).is_solid()
            && !floor.things_at(thing.at.toward(side)).any(is_alike)
    };
    let is_crossed =
        |axis: &Axis| is_way_in(axis.forward()) || is_way_in(axis.forward().opposite());
    let crossed: Vec<_> = Axis::ALL.into_iter().filter(is_crossed).collect();
    let mut planes = Vec::new();
    if let Some(side) = thing.edge() {
        planes.push(Doorway::across_edge(storey, side));
    } else if let [axis] = crossed[..] {
        planes.push(Doorway::across_middle(space, axis));
    } else if !crossed.is_empty() {
        for side in Direction::ALL {
            if !floor.edge(thing.at, side).is_solid() {
                planes.push(Doorway::across_edge(storey, thing.at.side(side)));
            }
        }
    }
    let gap = millimetres(floor.plan.rules().measures.bar_gap);
    let pitch =
        if thing.kind == Kind::Bars { gap + BAR } else { 240.0 }.max(space.width / MOST_BARS);
    let mut parts = Vec::new();
    for plane @ Doorway { wall, bottom, top, .. } in planes {
        if thing.kind == Kind::Glass {
            parts.push((ScreenPart::Pane, plane.wall(BAR)));
        } else {
            let count = (wall[1] / pitch) as i32;
            for middle in (-count..=count).map(|bar| f64::from(bar) * pitch) {
                let ends = [middle - BAR / 2.0, middle + BAR / 2.0];
                parts.push((ScreenPart::Bar, plane.slab(ends, [bottom, top], BAR)));
            }
        }
        for levels in [[bottom, bottom + 80.0], [top - 80.0, top]] {
            parts.push((ScreenPart::Rail, plane.slab(wall, levels, BAR)));
        }
    }
    parts
}
