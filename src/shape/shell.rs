//! The surfaces round a floor's open air: floors, ramps, walls, ceilings and ducts. All of them
//! face inward.

use super::space::at_level;
use super::{DOWN, OpenSpace, Point, UP, millimetres};
use crate::plan::FloorPlan;
use crate::sheet::{Direction, Length, Square, Terrain};

/// The flat face between two edges, seen from the side that `facing` points to. It may have no
/// area.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Sweep {
    pub from: [Point; 2],
    pub to: [Point; 2],
    pub facing: Point,
}

/// The parts of a blockout. Each is a node with a material of its own, so that an artist can hide
/// or replace it.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Surface {
    Floors,
    Water,
    Ramps,
    Walls,
    Ceilings,
    Ducts,
    DoorFrames,
    Stairs,
    Pits,
    Bars,
    Glass,
}

impl Surface {
    pub(crate) const ALL: [Self; 11] = [
        Self::Floors,
        Self::Water,
        Self::Ramps,
        Self::Walls,
        Self::Ceilings,
        Self::Ducts,
        Self::DoorFrames,
        Self::Stairs,
        Self::Pits,
        Self::Bars,
        Self::Glass,
    ];

    pub(crate) fn name(self) -> &'static str {
        [
            "floors",
            "water",
            "ramps",
            "walls",
            "ceilings",
            "ducts",
            "door-frames",
            "stairs",
            "pits",
            "bars",
            "glass",
        ][self as usize]
    }

    /// Linear red, green and blue.
    pub(crate) fn colour(self) -> [f64; 3] {
        match self {
            Self::Floors => [0.55, 0.53, 0.48],
            Self::Water => [0.10, 0.30, 0.62],
            Self::Ramps => [0.70, 0.48, 0.16],
            Self::Walls => [0.34, 0.34, 0.36],
            Self::Ceilings => [0.22, 0.22, 0.25],
            Self::Ducts => [0.10, 0.48, 0.42],
            Self::DoorFrames => [0.38, 0.17, 0.05],
            Self::Stairs => [0.62, 0.58, 0.40],
            Self::Pits => [0.06, 0.06, 0.08],
            Self::Bars => [0.12, 0.12, 0.14],
            Self::Glass => [0.45, 0.70, 0.90],
        }
    }
}

/// Gives each face of an open square to `take`.
pub(crate) fn faces_of(floor: FloorPlan, square: Square, take: impl FnMut(Surface, Sweep)) {
    Shell { floor, side: millimetres(floor.plan.rules().measures.square), take }.add_square(square);
}

struct Shell<'a, F> {
    floor: FloorPlan<'a>,
    /// Of a square.
    side: f64,
    take: F,
}

impl<F: FnMut(Surface, Sweep)> Shell<'_, F> {
    fn sweep(&mut self, surface: Surface, from: [Point; 2], to: [Point; 2], facing: Point) {
        (self.take)(surface, Sweep { from, to, facing });
    }
    /// A crawl or a narrow passage is a cell in the middle of its square, with an arm to each open
    /// side. On a wide square the cell is the whole, and the arms have no length.
    fn add_square(&mut self, square: Square) {
        let space = OpenSpace::of(self.floor, square);
        let [ground, wall, roof] = match self.floor.terrain(square) {
            Terrain::Crawl => [Surface::Ducts; 3],
            Terrain::Water => [Surface::Water, Surface::Walls, Surface::Ceilings],
            Terrain::Ramp(_) => [Surface::Ramps, Surface::Walls, Surface::Ceilings],
            _ => [Surface::Floors, Surface::Walls, Surface::Ceilings],
        };
        let half = space.width / 2.0;
        let rim = self.side / 2.0;
        let line = |side, out| [-half, half].map(|aside| space.point(side, out, aside));
        let lay = |shell: &mut Self, from: [Point; 2], to: [Point; 2]| {
            shell.sweep(ground, from, to, UP);
            if !space.is_sky {
                let [from, to] = [from, to].map(|line| line.map(|foot| space.post(foot)[1]));
                shell.sweep(roof, from, to, DOWN);
            }
        };
        lay(self, line(Direction::West, half), line(Direction::East, half));
        for side in Direction::ALL {
            let near = line(side, half);
            let far = line(side, rim);
            let next = square.toward(side);
            if !self.floor.edge(square, side).is_open() {
                self.sweep(wall, space.post(near[0]), space.post(near[1]), toward(side.opposite()));
                continue;
            }
            if half < rim {
                lay(self, near, far);
                let aside = side.axis().other().forward();
                for (end, inward) in [aside, aside.opposite()].into_iter().enumerate() {
                    self.sweep(wall, space.post(near[end]), space.post(far[end]), toward(inward));
                }
            }
            if !self.floor.joins_freely(square, side) {
                self.add_opening(space, OpenSpace::of(self.floor, next), side, wall);
            }
        }
    }

    /// Walls off what of a square's side does not open into its neighbour: left and right, under
    /// and over.
    fn add_opening(&mut self, here: OpenSpace, there: OpenSpace, side: Direction, wall: Surface) {
        let inward = toward(side.opposite());
        let rim = self.side / 2.0;
        let half = here.width / 2.0;
        let shared = here.width.min(there.width) / 2.0;
        let foot = |aside| here.point(side, rim, aside);
        for (from, to) in
            [(-half, -shared), (shared, half)].into_iter().filter(|(from, to)| from < to)
        {
            self.sweep(wall, here.post(foot(from)), here.post(foot(to)), inward);
        }
        // The floor and the top on this side, then on that.
        let levels = |aside| {
            let near = foot(aside)[1];
            let far = there.point(side.opposite(), rim, aside)[1];
            let their_top =
                if there.is_sky { millimetres(Length::SKY) * 3.0 } else { far + there.height };
            // Under the sky, a wall goes as high as the cliff or the roof that it meets.
            let own_top = if here.is_sky && there.is_sky {
                far
            } else if here.is_sky {
                their_top
            } else {
                near
            };
            [near, own_top.max(near + here.height), far, their_top]
        };
        let start = levels(-shared);
        let end = levels(shared);
        // Beside a ramp the levels cross, and each stretch between crossings is a face of its own.
        let crossings =
            [(0, 2), (0, 3), (1, 2), (1, 3)].into_iter().filter_map(|(ours, theirs)| {
                let before = start[ours] - start[theirs];
                let after = end[ours] - end[theirs];
                (before * after < 0.0).then(|| -shared + 2.0 * shared * before / (before - after))
            });
        let mut cuts: Vec<_> = crossings.chain([shared]).collect();
        cuts.sort_by(f64::total_cmp);
        let bands = |aside| {
            let [floor, top, their_floor, their_top] = levels(aside);
            let bands =
                [[floor, their_floor.clamp(floor, top)], [their_top.clamp(floor, top), top]];
            bands.map(|band| band.map(|level| at_level(foot(aside), level)))
        };
        let mut from = bands(-shared);
        for to in cuts.into_iter().map(bands) {
            for band in 0..2 {
                self.sweep(wall, from[band], to[band], inward);
            }
            from = to;
        }
    }
}

fn toward(side: Direction) -> Point {
    [side.offset().x.into(), 0.0, side.offset().y.into()]
}
