//! The surfaces round a floor's open air: floors, ramps, walls, ceilings and ducts. All of them face inward.

use super::mesh::{DOWN, Mesh, Point, UP};
use crate::plan::{FloorPlan, edge};
use crate::sheet::{Axis, Direction, Floor, Length, Square, Terrain};

/// The parts of a blockout. Each is a node with a material of its own, so that an artist can hide or replace it.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Surface {
    Floors,
    Water,
    Ramps,
    Walls,
    Ceilings,
    Ducts,
    DoorFrames,
}

impl Surface {
    pub const ALL: [Self; 7] =
        [Self::Floors, Self::Water, Self::Ramps, Self::Walls, Self::Ceilings, Self::Ducts, Self::DoorFrames];

    pub fn name(self) -> &'static str {
        ["floors", "water", "ramps", "walls", "ceilings", "ducts", "door-frames"][self as usize]
    }

    /// Linear red, green and blue.
    pub fn colour(self) -> [f64; 3] {
        match self {
            Self::Floors => [0.55, 0.53, 0.48],
            Self::Water => [0.10, 0.30, 0.62],
            Self::Ramps => [0.70, 0.48, 0.16],
            Self::Walls => [0.34, 0.34, 0.36],
            Self::Ceilings => [0.22, 0.22, 0.25],
            Self::Ducts => [0.10, 0.48, 0.42],
            Self::DoorFrames => [0.38, 0.17, 0.05],
        }
    }
}

/// One mesh for each [`Surface`], or `None` once they pass `most_faces` together.
pub fn build(floor: FloorPlan, most_faces: usize) -> Option<[Mesh; 7]> {
    let side = millimetres(floor.plan.rules().measures.square);
    let mut shell = Shell { floor, side, meshes: Default::default() };
    for y in 0..floor.size().height {
        let row = (0..floor.size().width).map(|x| Square::new(x, y));
        for square in row.filter(|square| floor.is_open(*square)) {
            shell.add_square(square);
        }
        for mesh in &mut shell.meshes {
            mesh.close_north_of(f64::from(y + 1) * side);
        }
        if shell.meshes.iter().map(Mesh::faces).sum::<usize>() > most_faces {
            return None;
        }
    }
    Some(shell.meshes)
}

pub fn millimetres(length: Length) -> f64 {
    length.in_millimetres().into()
}

/// The open air of one square.
#[derive(Clone, Copy)]
pub struct OpenSpace {
    /// On the floor, in the middle of the square.
    pub centre: Point,
    /// The floor's rise for each millimetre east, and south.
    slope: [f64; 2],
    pub width: f64,
    /// Under open sky, this is only how high the walls are drawn.
    pub height: f64,
    is_sky: bool,
}

impl OpenSpace {
    pub fn of(floor: FloorPlan, square: Square) -> Self {
        let side = millimetres(floor.plan.rules().measures.square);
        let [x, z] = [square.x, square.y].map(|at| (f64::from(at) + 0.5) * side);
        let mut space = Self {
            centre: [x, millimetres(floor.height(square)), z],
            slope: [0.0; 2],
            width: if floor.is_open(square) { millimetres(floor.width(square)).min(side) } else { side },
            height: millimetres(floor.ceiling(square)),
            is_sky: floor.ceiling(square) == Length::SKY,
        };
        if space.is_sky || space.height <= 0.0 {
            space.height = millimetres(Floor::USUAL_CEILING);
        }
        if let Some(axis) = floor.terrain(square).uphill().map(Direction::axis) {
            let [back, front] =
                [axis.forward().opposite(), axis.forward()].map(|end| millimetres(edge(&floor, square, end)));
            (space.centre[1], space.slope[axis as usize]) = (back.midpoint(front), (front - back) / side);
        }
        space
    }

    /// The point on the floor that lies `out` toward a side, and `aside` east or south of that.
    fn point(self, side: Direction, out: f64, aside: f64) -> Point {
        let out = if side == side.axis().forward() { out } else { -out };
        let [x, z] = if side.axis() == Axis::X { [out, aside] } else { [aside, out] };
        let rise = x * self.slope[0] + z * self.slope[1];
        // To a tenth of a millimetre, so that neighbours agree on where they meet.
        [self.centre[0] + x, ((self.centre[1] + rise) * 10.0).round() / 10.0, self.centre[2] + z]
    }

    /// The upright edge from the floor at `foot` to the ceiling.
    fn post(self, foot: Point) -> [Point; 2] {
        [foot, at_level(foot, foot[1] + self.height)]
    }
}

struct Shell<'a> {
    floor: FloorPlan<'a>,
    /// Of a square.
    side: f64,
    meshes: [Mesh; 7],
}

impl Shell<'_> {
    /// A crawl or a narrow passage is a cell in the middle of its square, with an arm to each open side. On a wide
    /// square the cell is the whole, and the arms have no length.
    fn add_square(&mut self, square: Square) {
        let space = OpenSpace::of(self.floor, square);
        let [ground, wall, roof] = match self.floor.terrain(square) {
            Terrain::Crawl => [Surface::Ducts; 3],
            Terrain::Water => [Surface::Water, Surface::Walls, Surface::Ceilings],
            Terrain::Ramp(_) => [Surface::Ramps, Surface::Walls, Surface::Ceilings],
            _ => [Surface::Floors, Surface::Walls, Surface::Ceilings],
        };
        let (half, rim) = (space.width / 2.0, self.side / 2.0);
        let line = |side, out| [-half, half].map(|aside| space.point(side, out, aside));
        let lay = |shell: &mut Self, from: [Point; 2], to: [Point; 2]| {
            shell.meshes[ground as usize].sweep(from, to, UP);
            if !space.is_sky {
                let [from, to] = [from, to].map(|line| line.map(|foot| space.post(foot)[1]));
                shell.meshes[roof as usize].sweep(from, to, DOWN);
            }
        };
        lay(self, line(Direction::West, half), line(Direction::East, half));
        for side in Direction::ALL {
            let (near, far, next) = (line(side, half), line(side, rim), square.toward(side));
            if !self.floor.is_open(next) {
                self.meshes[wall as usize].sweep(space.post(near[0]), space.post(near[1]), toward(side.opposite()));
                continue;
            }
            if half < rim {
                lay(self, near, far);
                let aside = side.axis().other().forward();
                for (end, inward) in [aside, aside.opposite()].into_iter().enumerate() {
                    self.meshes[wall as usize].sweep(space.post(near[end]), space.post(far[end]), toward(inward));
                }
            }
            self.add_opening(space, OpenSpace::of(self.floor, next), side, wall);
        }
    }

    /// Walls off what of a square's side does not open into its neighbour: left and right, under and over.
    fn add_opening(&mut self, here: OpenSpace, there: OpenSpace, side: Direction, wall: Surface) {
        let (mesh, inward, rim) = (&mut self.meshes[wall as usize], toward(side.opposite()), self.side / 2.0);
        let (half, shared) = (here.width / 2.0, here.width.min(there.width) / 2.0);
        let foot = |aside| here.point(side, rim, aside);
        for (from, to) in [(-half, -shared), (shared, half)].into_iter().filter(|(from, to)| from < to) {
            mesh.sweep(here.post(foot(from)), here.post(foot(to)), inward);
        }
        // The floor and the top on this side, then on that.
        let levels = |aside| {
            let (near, far) = (foot(aside)[1], there.point(side.opposite(), rim, aside)[1]);
            let their_top = if there.is_sky { millimetres(Length::SKY) * 3.0 } else { far + there.height };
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
        let (start, end) = (levels(-shared), levels(shared));
        // Beside a ramp the levels cross, and each stretch between crossings is a face of its own.
        let crossings = [(0, 2), (0, 3), (1, 2), (1, 3)].into_iter().filter_map(|(ours, theirs)| {
            let (before, after) = (start[ours] - start[theirs], end[ours] - end[theirs]);
            (before * after < 0.0).then(|| -shared + 2.0 * shared * before / (before - after))
        });
        let mut cuts: Vec<_> = crossings.chain([shared]).collect();
        cuts.sort_by(f64::total_cmp);
        let bands = |aside| {
            let [floor, top, their_floor, their_top] = levels(aside);
            let bands = [[floor, their_floor.clamp(floor, top)], [their_top.clamp(floor, top), top]];
            bands.map(|band| band.map(|level| at_level(foot(aside), level)))
        };
        let mut from = bands(-shared);
        for to in cuts.into_iter().map(bands) {
            for band in 0..2 {
                mesh.sweep(from[band], to[band], inward);
            }
            from = to;
        }
    }
}

fn at_level([x, _, z]: Point, y: f64) -> Point {
    [x, y, z]
}

fn toward(side: Direction) -> Point {
    [side.offset().x.into(), 0.0, side.offset().y.into()]
}
