//! The surfaces round a floor's open air: floors, ramps, walls, ceilings and ducts. All of them
//! face into that air, which for an outer wall or a roof is the air round the building.

use super::space::at_level;
use super::{DOWN, Hole, OpenSpace, Point, Storey, UP, millimetres};
use crate::plan::{Edge, FloorPlan};
use crate::sheet::{Axis, Direction, Length, Rules, Square, Terrain};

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
    OuterWalls,
    Roofs,
    /// Only for collision.
    StepRamps,
}

impl Surface {
    pub(crate) const ALL: [Self; 14] = [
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
        Self::OuterWalls,
        Self::Roofs,
        Self::StepRamps,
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
            "outer-walls",
            "roofs",
            "step-ramps",
        ][self as usize]
    }

    /// Linear red, green and blue.
    pub(crate) fn colour(self) -> [f64; 3] {
        match self {
            Self::Floors => [0.55, 0.53, 0.48],
            Self::Water => [0.10, 0.30, 0.62],
            Self::Ramps | Self::StepRamps => [0.70, 0.48, 0.16],
            Self::Walls => [0.34, 0.34, 0.36],
            Self::Ceilings => [0.22, 0.22, 0.25],
            Self::Ducts => [0.10, 0.48, 0.42],
            Self::DoorFrames => [0.38, 0.17, 0.05],
            Self::Stairs => [0.62, 0.58, 0.40],
            Self::Pits => [0.06, 0.06, 0.08],
            Self::Bars => [0.12, 0.12, 0.14],
            Self::OuterWalls => [0.42, 0.40, 0.36],
            Self::Roofs => [0.36, 0.16, 0.12],
            Self::Glass => [0.45, 0.70, 0.90],
        }
    }
}

/// Gives `take` each face of a square that is open, or is [outside](Storey::is_outside).
pub(crate) fn faces_of(storey: Storey, square: Square, take: impl FnMut(Surface, Sweep)) {
    let floor = storey.floor;
    let mut shell =
        Shell { storey, floor, side: millimetres(floor.plan.rules().measures.square), take };
    if floor.is_open(square) {
        shell.add_square(square);
    } else if storey.is_outside(square) {
        shell.add_outside(square);
    }
}

/// How far a thin wall stands out into each of its squares. Whatever fits the square with its
/// margin still fits between two such walls.
pub(crate) fn half_a_wall(rules: &Rules) -> f64 {
    (millimetres(rules.measures.margin) / 2.0).min(75.0)
}

struct Shell<'a, F> {
    storey: Storey<'a>,
    floor: FloorPlan<'a>,
    /// Of a square.
    side: f64,
    take: F,
}

/// What the three parts of a square are made of. One that is missing is `None`.
#[derive(Clone, Copy)]
struct Surfaces {
    ground: Option<Surface>,
    wall: Surface,
    roof: Option<Surface>,
}

impl<F: FnMut(Surface, Sweep)> Shell<'_, F> {
    fn sweep(&mut self, surface: Surface, from: [Point; 2], to: [Point; 2], facing: Point) {
        (self.take)(surface, Sweep { from, to, facing });
    }

    fn surfaces(&self, square: Square) -> Surfaces {
        let storey = self.storey;
        let terrain = self.floor.terrain(square);
        let ground = match terrain {
            Terrain::Air if storey.is_open_below(square) => None,
            Terrain::Air if storey.depth_of_chasm(square) > 0.0 => Some(Surface::Pits),
            Terrain::Air => Some(Surface::Walls),
            Terrain::Crawl => Some(Surface::Ducts),
            Terrain::Water => Some(Surface::Water),
            Terrain::Ramp(_) => Some(Surface::Ramps),
            _ => Some(Surface::Floors),
        };
        let has_roof = match storey.above() {
            Some(above) if above.is_open_below(square) => false,
            // Under the sky, it is the underside of a bridge or a balcony.
            Some(above) if above.has_outside() => {
                !above.is_outside(square) || !storey.is_outdoors(square)
            }
            _ => !storey.is_outdoors(square),
        };
        let (wall, roof) = if terrain == Terrain::Crawl {
            (Surface::Ducts, Surface::Ducts)
        } else {
            (Surface::Walls, Surface::Ceilings)
        };
        Surfaces { ground, wall, roof: if has_roof { Some(roof) } else { None } }
    }

    /// A piece of floor, and the ceiling over it.
    fn lay(&mut self, space: OpenSpace, surfaces: Surfaces, from: [Point; 2], to: [Point; 2]) {
        if let Some(ground) = surfaces.ground {
            self.sweep(ground, from, to, UP);
        }
        if let Some(roof) = surfaces.roof {
            let [from, to] = [from, to].map(|line| line.map(|foot| space.post(foot)[1]));
            self.sweep(roof, from, to, DOWN);
        }
    }

    /// The floor and the ceiling of a square's middle, with the hole of any shaft in either.
    fn lay_middle(&mut self, square: Square, space: OpenSpace, surfaces: Surfaces) {
        let down = self.storey.shaft(square);
        let up = self.storey.above().and_then(|above| above.shaft(square));
        let floor_only = Surfaces { roof: None, ..surfaces };
        let roof_only = Surfaces { ground: None, ..surfaces };
        for (hole, part) in [(down, floor_only), (up, roof_only)] {
            let Some(hole) = hole else {
                let [from, to] = [Direction::West, Direction::East]
                    .map(|side| space.line(side, space.width / 2.0));
                self.lay(space, part, from, to);
                continue;
            };
            for strip in Hole::in_the_middle(2.0 * hole).rim(space) {
                self.lay(space, part, strip.from, strip.to);
            }
        }
        if let Some((hole, below)) = down.zip(self.storey.below()) {
            self.add_shaft(square, space, below, hole);
        }
    }

    /// The walls between a hole in the floor and the ceiling of the storey below.
    fn add_shaft(&mut self, square: Square, space: OpenSpace, below: Storey, hole: f64) {
        let drop = self.storey.height_over(below);
        let below = below.space(square);
        for side in Direction::ALL {
            if self.storey.pits_join(square, side) {
                continue;
            }
            let [from, to] = [-hole, hole].map(|aside| {
                let [_, ceiling] = below.post(below.point(side, hole, aside));
                [at_level(ceiling, ceiling[1] - drop), space.point(side, hole, aside)]
            });
            self.sweep(Surface::Walls, from, to, toward(side.opposite()));
        }
    }

    /// A crawl or a narrow passage is a cell in the middle of its square, with an arm to each open
    /// side. On a wide square the cell is the whole, and the arms have no length.
    fn add_square(&mut self, square: Square) {
        let space = self.storey.space(square);
        let surfaces = self.surfaces(square);
        let wall = surfaces.wall;
        let half = space.width / 2.0;
        let rim = self.side / 2.0;
        self.lay_middle(square, space, surfaces);
        if half < rim
            && self.storey.above().is_some_and(|it| it.opens_down(square) && it.is_outside(square))
        {
            self.add_alley_roofs(square, space);
        }

        for side in Direction::ALL {
            let near = space.line(side, half);
            let far = space.line(side, rim);
            let next = square.toward(side);
            match self.floor.edge(square, side) {
                Edge::Wall if half == rim => {
                    self.add_thin_wall(square, space, surfaces, side);
                    continue;
                }
                Edge::Rock if self.storey.runs_into_outside(square, next) => continue,
                Edge::Rock | Edge::Wall => {
                    self.sweep(
                        wall,
                        space.post(near[0]),
                        space.post(near[1]),
                        toward(side.opposite()),
                    );
                    continue;
                }
                Edge::Open(_) | Edge::Filled(_) => {}
            }
            if half < rim {
                self.lay(space, surfaces, near, far);
                let aside = side.axis().other().forward();
                for (end, inward) in [aside, aside.opposite()].into_iter().enumerate() {
                    self.sweep(wall, space.post(near[end]), space.post(far[end]), toward(inward));
                }
            }
            if !self.runs_on(square, side) {
                self.add_opening(space, self.storey.space(next), side, wall);
            }
        }
    }

    /// The top of the stone round a narrow way under the sky, which shows from the storeys above.
    fn add_alley_roofs(&mut self, square: Square, space: OpenSpace) {
        let half = space.width / 2.0;
        let rim = self.side / 2.0;
        for side in Direction::ALL {
            let mut stretches = Vec::new();
            if side.axis() == Axis::Y {
                stretches.extend([[-rim, -half], [half, rim]]);
            }
            if self.floor.edge(square, side).is_solid() {
                stretches.push([-half, half]);
            }
            for ends in stretches {
                let [from, to] = [half, rim]
                    .map(|out| ends.map(|aside| space.post(space.point(side, out, aside))[1]));
                self.sweep(Surface::Roofs, from, to, UP);
            }
        }
    }

    /// Whether a square's open air is sure to go on into its neighbour, with no step in it.
    fn runs_on(&self, square: Square, side: Direction) -> bool {
        // Air, in this floor or over it, makes squares unlike that are drawn alike.
        let has_air = |storey: Storey| storey.floor.grid.may_have_air();
        let may_differ = has_air(self.storey) || self.storey.above().is_some_and(has_air);
        !may_differ && self.floor.joins_freely(square, side)
    }

    /// This square's half of a thin wall: its face, and each of its other sides that may be seen.
    fn add_thin_wall(
        &mut self,
        square: Square,
        mut space: OpenSpace,
        surfaces: Surfaces,
        side: Direction,
    ) {
        let rim = self.side / 2.0;
        let face = rim - half_a_wall(self.floor.plan.rules());
        if space.is_sky {
            space.roof = Some(self.top_of_outdoor_wall(square, side));
        }
        let [outer, inner] = [rim, face]
            .map(|out| [-rim, rim].map(|aside| space.post(space.point(side, out, aside))));
        self.sweep(Surface::Walls, inner[0], inner[1], toward(side.opposite()));
        let along = side.axis().other().forward();
        for (end, way) in [along.opposite(), along].into_iter().enumerate() {
            let goes_on = self.runs_on(square, way)
                && self.floor.edge(square.toward(way), side) == Edge::Wall;
            if space.is_sky || !goes_on {
                self.sweep(Surface::Walls, inner[end], outer[end], toward(way));
            }
        }
        for (end, cover, facing) in [(0, surfaces.ground, DOWN), (1, surfaces.roof, UP)] {
            if cover.is_none() || (space.is_sky && facing == UP) {
                let [from, to] = [0, 1].map(|post| [inner[post][end], outer[post][end]]);
                self.sweep(Surface::Walls, from, to, facing);
            }
        }
    }

    /// A wall between two yards is of the usual height. The wall of a house goes up to its roof.
    fn top_of_outdoor_wall(&self, square: Square, side: Direction) -> f64 {
        let squares = square.side(side).squares();
        let is_yard =
            |it: &Square| self.storey.is_outdoors(*it) && self.floor.terrain(*it).is_wide();
        let is_free = squares.iter().all(is_yard);
        let spaces = squares
            .map(|it| if is_free { OpenSpace::of(self.floor, it) } else { self.storey.space(it) });
        spaces.into_iter().map(|space| space.top_over(space.centre[1])).fold(f64::MIN, f64::max)
    }

    /// The outer walls beside a square of the air round the building, the roof under it, and the
    /// underside of whatever is over it.
    fn add_outside(&mut self, square: Square) {
        let storey = self.storey;
        let mut space = OpenSpace::of(self.floor, square);
        space.centre[1] = storey.bottom();
        space.roof = Some(storey.top());
        let is_built =
            |below: Storey| below.floor.is_open_or_wall(square) && !below.is_outdoors(square);
        let ground = storey.below().filter(|below| is_built(*below)).and(Some(Surface::Roofs));
        let surfaces = Surfaces { ground, ..self.surfaces(square) };
        let rim = self.side / 2.0;
        self.lay(
            space,
            surfaces,
            space.line(Direction::West, rim),
            space.line(Direction::East, rim),
        );
        for side in Direction::ALL {
            let next = square.toward(side);
            if storey.is_outside(next) || storey.runs_into_outside(next, square) {
                continue;
            }
            let [from, to] = space.line(side, rim).map(|foot| space.post(foot));
            self.sweep(Surface::OuterWalls, from, to, toward(side.opposite()));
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
                if there.is_sky { millimetres(Length::SKY) * 3.0 } else { there.top_over(far) };
            // Under the sky, a wall goes as high as the cliff or the roof that it meets.
            let own_top = if here.is_sky && there.is_sky {
                far
            } else if here.is_sky {
                their_top
            } else {
                near
            };
            [near, own_top.max(here.top_over(near)), far, their_top]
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

pub(crate) fn toward(side: Direction) -> Point {
    [side.offset().x.into(), 0.0, side.offset().y.into()]
}
