//! The squares that could show, so that a frame costs the same on a floor of any size.

use std::f64::consts::PI;

use fixedbitset::FixedBitSet;

use super::Camera;
use crate::plan::Edge;
use crate::shape::{Storey, millimetres};
use crate::sheet::{Direction, Rect, Square};

/// How many rays cross each square at the end of the range.
const RAYS_A_SQUARE: f64 = 3.0;

/// The view reaches this many floors up, and as many down.
const MOST_FLOORS: usize = 8;

/// What could show of one floor.
pub(crate) struct SeenFloor<'a> {
    pub storey: Storey<'a>,
    /// The squares that are open or outside, nearest first.
    pub squares: Vec<Square>,
    /// The squares within range, and which of them have been found.
    area: Rect,
    seen: FixedBitSet,
    /// Whether the ray that is being followed could be in this floor.
    has_ray: bool,
}

/// What no wall hides within `range` squares: of the eye's own floor first, and then of the floors
/// that could show through air, pits and the sky.
pub(crate) fn floors<'a>(storey: Storey<'a>, camera: &Camera, range: i32) -> Vec<SeenFloor<'a>> {
    let side = millimetres(storey.floor.plan.rules().measures.square);
    let origin = [camera.origin[0] / side, camera.origin[2] / side];
    let here = Square::new(origin[0].floor() as i32, origin[1].floor() as i32);
    let area = Rect::of(here).widened(range + 2);
    let mut view =
        FloorsInView { own: SeenFloor::new(storey, area), above: Vec::new(), below: Vec::new() };
    let (middle, half) = spread(camera);
    let rays = (2.0 * half * f64::from(range) * RAYS_A_SQUARE).ceil() as i32;
    for ray in 0..=rays {
        let angle = middle - half + 2.0 * half * f64::from(ray) / f64::from(rays.max(1));
        view.follow(here, sides_crossed(origin, [angle.sin(), -angle.cos()], range.into()));
    }
    view.add_slivers();
    let mut floors = vec![view.own];
    floors.extend(view.above.into_iter().chain(view.below));
    for floor in &mut floors {
        floor.squares.sort_by_key(|square| (square.x - here.x).pow(2) + (square.y - here.y).pow(2));
    }
    floors
}

/// A ray that has left the eye's floor never comes back, so each list goes away from that floor.
struct FloorsInView<'a> {
    own: SeenFloor<'a>,
    above: Vec<SeenFloor<'a>>,
    below: Vec<SeenFloor<'a>>,
}

impl<'a> FloorsInView<'a> {
    fn all(&mut self) -> impl Iterator<Item = &mut SeenFloor<'a>> {
        std::iter::once(&mut self.own).chain(&mut self.above).chain(&mut self.below)
    }

    fn follow(&mut self, mut square: Square, sides: impl Iterator<Item = Direction>) {
        for floor in self.all() {
            floor.has_ray = false;
        }
        self.own.has_ray = true;
        self.enter(square);
        for side in sides {
            for floor in self.all() {
                floor.has_ray = floor.has_ray && !hides_beyond(floor.storey, square, side);
            }
            if self.all().all(|floor| !floor.has_ray) {
                return;
            }
            square = square.toward(side);
            self.enter(square);
        }
    }

    /// Adds a square of each floor that has the ray, and of each that it could go on into there.
    fn enter(&mut self, square: Square) {
        let up = |storey: Storey<'a>| storey.above().filter(|above| above.opens_down(square));
        let down = |storey: Storey<'a>| storey.below().filter(|_| storey.opens_down(square));
        pass_on(&self.own, &mut self.above, up);
        pass_on(&self.own, &mut self.below, down);
        for floor in self.all().filter(|floor| floor.has_ray) {
            floor.add(square);
        }
    }

    /// A sliver of a square can show between two rays.
    fn add_slivers(&mut self) {
        for floor in self.all() {
            // The end of a thin wall is two halves, one of which is a corner away.
            for _ in 0..1 + usize::from(floor.storey.floor.grid.may_have_walls()) {
                for square in floor.squares.clone() {
                    for side in Direction::ALL {
                        if !hides_beyond(floor.storey, square, side) {
                            floor.add(square.toward(side));
                        }
                    }
                }
            }
        }
    }
}

/// Lets the ray on from floor to floor, away from `own`, wherever `next` gives a way.
fn pass_on<'a>(
    own: &SeenFloor<'a>,
    floors: &mut Vec<SeenFloor<'a>>,
    next: impl Fn(Storey<'a>) -> Option<Storey<'a>>,
) {
    for index in 0..MOST_FLOORS {
        let nearer = if index == 0 { Some(own) } else { floors.get(index - 1) };
        let Some(nearer) = nearer else { return };
        if nearer.has_ray
            && let Some(storey) = next(nearer.storey)
        {
            if index == floors.len() {
                floors.push(SeenFloor::new(storey, own.area));
            }
            floors[index].has_ray = true;
        }
    }
}

impl<'a> SeenFloor<'a> {
    fn new(storey: Storey<'a>, area: Rect) -> Self {
        let seen = FixedBitSet::with_capacity(area.size().area());
        Self { storey, squares: Vec::new(), area, seen, has_ray: false }
    }

    fn add(&mut self, square: Square) {
        if let Some(index) = self.area.size().index(Square::default() + (square - self.area.first))
            && !self.seen.put(index)
            && is_empty(self.storey, square)
        {
            self.squares.push(square);
        }
    }
}

fn is_empty(storey: Storey, square: Square) -> bool {
    storey.floor.is_open(square) || storey.is_outside(square)
}

/// Whether nothing can be seen through one side of a square.
fn hides_beyond(storey: Storey, square: Square, side: Direction) -> bool {
    let floor = storey.floor;
    let next = square.toward(side);
    if !floor.is_open(square) {
        // An eye that has been put in rock sees out of it.
        let sees_in = !storey.is_outside(square) || storey.runs_into_outside(next, square);
        return !(storey.is_outside(next) || (sees_in && floor.is_open(next)));
    }
    match floor.edge(square, side) {
        Edge::Rock => !storey.runs_into_outside(square, next),
        // One may see over a wall between two yards.
        Edge::Wall => !(storey.is_outdoors(square) && storey.is_outdoors(next)),
        Edge::Open(_) | Edge::Filled(_) => false,
    }
}

/// The compass angle of the middle of the view, and how far to each side of it any pixel looks.
fn spread(camera: &Camera) -> (f64, f64) {
    let ahead = [camera.right[2], -camera.right[0]];
    let aside = |y: usize| {
        let ray = camera.ray(0, y);
        let forward = ray[0] * ahead[0] + ray[2] * ahead[1];
        let left = -(ray[0] * camera.right[0] + ray[2] * camera.right[2]);
        if forward > 0.0 { left.atan2(forward).abs() + 0.05 } else { PI }
    };
    (ahead[0].atan2(-ahead[1]), aside(0).max(aside(camera.height.saturating_sub(1))))
}

/// The side by which a ray leaves each square that it goes through, for `length` squares.
fn sides_crossed(origin: [f64; 2], way: [f64; 2], length: f64) -> impl Iterator<Item = Direction> {
    let sides = [
        if way[0].is_sign_positive() { Direction::East } else { Direction::West },
        if way[1].is_sign_positive() { Direction::South } else { Direction::North },
    ];
    // For each axis: how far the ray goes between two grid lines, and how far to the next one.
    let stride = way.map(|part| 1.0 / part.abs().max(1e-12));
    let mut next = [0, 1].map(|axis| {
        let within = origin[axis] - origin[axis].floor();
        stride[axis] * if way[axis].is_sign_positive() { 1.0 - within } else { within }
    });
    std::iter::from_fn(move || {
        let axis = if next[1] < next[0] { 1 } else { 0 };
        if next[axis] > length {
            return None;
        }
        next[axis] += stride[axis];
        Some(sides[axis])
    })
}
