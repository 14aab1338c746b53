//! Chooses where to stand, and which way to look, to show a room best.

use std::f64::consts::{FRAC_PI_4, PI, TAU};

use crate::plan::FloorPlan;
use crate::sheet::{Direction, Kind, Square};
use crate::sight::Eye;
use crate::travel::Body;

/// A large room is judged by a sample of its squares.
const MOST_STANDPOINTS: usize = 36;
const MOST_SIGHTS: usize = 48;
/// A square counts as seen if it is this near to the middle of the view, in radians.
const HALF_VIEW: f64 = 0.7;
/// In squares. Torchlight shows little beyond it.
const FARTHEST: i32 = 12;

/// A square that is worth seeing.
struct Sight {
    at: Square,
    worth: f64,
    /// A thing is worth less from further off, and bare floor is not.
    is_a_thing: bool,
}

/// The party's eye where it sees most of these squares, and of what stands on them. `None` if there
/// are none.
pub(super) fn best_of(floor: FloorPlan, squares: &[Square]) -> Option<Eye> {
    let sights = sights_among(floor, squares);
    let is_ground = |square: &Square| !floor.is_air(*square);
    let ground: Vec<_> = squares.iter().copied().filter(is_ground).collect();
    let bare: Vec<_> = ground.iter().copied().filter(|square| floor.is_bare(*square)).collect();
    let standpoints = [&bare[..], &ground, squares].into_iter().find(|it| !it.is_empty())?;

    let mut best = (f64::MIN, standpoints[0], 0.0);
    for from in sample(standpoints, MOST_STANDPOINTS) {
        let seen: Vec<_> = sights.iter().filter(|it| can_see(floor, from, it.at)).collect();
        for yaw in (0..8).map(|eighth| f64::from(eighth) * FRAC_PI_4) {
            let score = seen.iter().map(|sight| sight.worth_from(from, yaw)).sum::<f64>()
                - crowding(floor, from, yaw);
            // Two views that differ only by rounding must give the same picture on every machine.
            if score > best.0 + 1e-6 {
                best = (score, from, yaw);
            }
        }
    }
    let (_, from, yaw) = best;
    let body = Body::party(floor.plan.rules());
    let facing = Direction::ALL[(yaw / (2.0 * FRAC_PI_4)) as usize % 4];
    Some(Eye { yaw, ..Eye::of(floor.plan, &body, from.on(floor.handle), facing, -4) })
}

fn sights_among(floor: FloorPlan, squares: &[Square]) -> Vec<Sight> {
    let worth = 1.0 / squares.len().min(MOST_SIGHTS) as f64;
    let ground = sample(squares, MOST_SIGHTS).map(|at| Sight { at, worth, is_a_thing: false });
    let mut things = Vec::new();
    for (_, thing) in squares.iter().flat_map(|square| floor.things_at(*square)) {
        let worth = match thing.kind {
            Kind::Pack => 1.0,
            Kind::Chest | Kind::Stairs | Kind::Exit | Kind::Rest | Kind::Teleporter => 0.35,
            Kind::Room | Kind::Note | Kind::Start | Kind::Pit => continue,
            kind if kind.is_logic() => continue,
            _ => 0.15,
        };
        things.push(Sight { at: thing.at, worth, is_a_thing: true });
    }
    things.sort_by(|one, other| other.worth.total_cmp(&one.worth));
    ground.chain(things.into_iter().take(MOST_SIGHTS)).collect()
}

impl Sight {
    fn worth_from(&self, from: Square, yaw: f64) -> f64 {
        let way = self.at - from;
        let bearing = f64::from(way.x).atan2(f64::from(-way.y));
        let aside = ((bearing - yaw + PI).rem_euclid(TAU) - PI).abs();
        if self.at == from || aside > FRAC_PI_4 + 1e-6 {
            return 0.0;
        }
        if !self.is_a_thing {
            return self.worth;
        }
        let distance = f64::from(way.x).hypot(f64::from(way.y));
        let centring = (1.0 - (aside / HALF_VIEW).powi(2)).max(0.0);
        self.worth * centring * (2.0 / distance).min(1.0)
    }
}

/// What a view loses by a wall or a pillar that fills a part of it from close by.
fn crowding(floor: FloorPlan, from: Square, yaw: f64) -> f64 {
    let toward = |turn: f64| {
        let (east, north) = (yaw + turn).sin_cos();
        Square::new(from.x + east.round() as i32, from.y - north.round() as i32)
    };
    let blocked = [(0.0, 0.6), (-FRAC_PI_4, 0.15), (FRAC_PI_4, 0.15)];
    let blocked = blocked.into_iter().filter(|(turn, _)| !can_see(floor, from, toward(*turn)));
    blocked.map(|(_, loss)| loss).sum()
}

fn can_see(floor: FloorPlan, from: Square, to: Square) -> bool {
    let is_open = |one: Square, other: Square| {
        one.direction_to(other).is_some_and(|way| floor.edge(one, way).is_open())
    };
    let mut here = from;
    from.distance(to) <= FARTHEST
        && from.line_to(to).all(|next| {
            let last = std::mem::replace(&mut here, next);
            let corners = [Square::new(last.x, next.y), Square::new(next.x, last.y)];
            is_open(last, next) || corners.iter().all(|it| is_open(last, *it) && is_open(*it, next))
        })
}

/// At most `most` of the squares, evenly spread.
fn sample(squares: &[Square], most: usize) -> impl Iterator<Item = Square> {
    let count = squares.len().min(most);
    (0..count).map(move |index| squares[index * (squares.len() - 1) / (count - 1).max(1)])
}
