//! What fills the middle of a room.
//!
//! A feature keeps off the walls, so every doorway is dry floor at the room's height and there is a
//! way all round.

use std::collections::BTreeMap;

use super::constraints::Constraints;
use super::layout::Room;
use crate::edit::SeededRng;
use crate::sheet::room_kind::Feature;
use crate::sheet::{Axis, Direction, Ground, Length, Rect, Square, Terrain};

/// The height of a dais and the depth of a pool, where the rules allow so high a step.
const STEP: Length = Length::millimetres(500);
const TERRACE: Length = Length::metres(2);

pub(crate) struct Interior {
    /// The room's open squares.
    pub grounds: BTreeMap<Square, Ground>,
    pub pits: Vec<Square>,
}

impl Interior {
    /// A room with one of its kind's features, or bare if it is too small or too low for that.
    pub(crate) fn new(room: &Room, constraints: &Constraints, rng: &mut SeededRng) -> Self {
        let level = Ground { terrain: Terrain::Floor, height: room.height, ceiling: room.ceiling };
        let grounds =
            room.outline.squares().map(|square| (square + room.offset(), level)).collect();
        let mut interior = Self { grounds, pits: Vec::new() };
        let Some(core) = room.outline.core().map(|core| core.shifted(room.offset())) else {
            return interior;
        };

        // The roof stays level over whatever the floor does, and open sky stays open.
        let over = |by| {
            if level.ceiling == Length::SKY {
                Length::SKY
            } else {
                Length::SKY.min(level.ceiling - by)
            }
        };
        let raised = |by: Length| Ground { height: level.height + by, ceiling: over(by), ..level };
        let spare = room.ceiling - constraints.headroom;
        let step = STEP.min(constraints.rules.measures.step);
        let centre = room.centre();
        let climb = TERRACE.min(constraints.climb(1));
        match rng.pick(&room.kind.1.features) {
            Some(Feature::Pillars) => {
                for pillar in pillars(core, centre) {
                    interior.grounds.remove(&pillar);
                }
            }
            Some(Feature::Pits) => interior.pits = chasm(core, centre),
            Some(Feature::Pool) => {
                let off_the_walls = room
                    .outline
                    .squares()
                    .filter(|at| room.outline.holds(Rect::of(*at).widened(1)));
                // A large pool has an island.
                let water = off_the_walls
                    .map(|at| at + room.offset())
                    .filter(|at| *at != centre || shortest_side(core) < 5);
                interior.lay(water, Ground { terrain: Terrain::Water, ..raised(-step) });
            }
            Some(Feature::Dais) if step <= spare => {
                interior.lay(platform(core).squares(), raised(step))
            }
            Some(Feature::Terrace) if Length::ZERO < climb && climb <= spare => {
                let top = platform(core);
                let side = rng.one_of(Direction::ALL);
                let ramp = top.clamp(centre + side.offset().times(room.outline.size.area() as i32));
                if ramp != centre && shortest_side(top) > 1 {
                    interior.lay(top.squares(), raised(climb));
                    interior
                        .lay([ramp], Ground { terrain: Terrain::Ramp(side.opposite()), ..level });
                }
            }
            _ => {}
        }
        interior
    }

    /// The squares that a thing may stand on: dry, flat and solid.
    pub(crate) fn standing_room(&self) -> impl Iterator<Item = Square> {
        let dry = self.grounds.iter().filter(|(_, ground)| ground.terrain == Terrain::Floor);
        dry.map(|(square, _)| *square).filter(|square| !self.pits.contains(square))
    }

    fn lay(&mut self, squares: impl IntoIterator<Item = Square>, ground: Ground) {
        self.grounds.extend(squares.into_iter().map(|square| (square, ground)));
    }
}

fn shortest_side(rect: Rect) -> i32 {
    rect.size().width.min(rect.size().height)
}

fn platform(core: Rect) -> Rect {
    if shortest_side(core) >= 5 { core.widened(-1) } else { core }
}

/// Every other square round the rim of the core, mirrored so that the two ends match.
fn pillars(core: Rect, centre: Square) -> impl Iterator<Item = Square> {
    core.squares().filter(move |square| {
        let near = *square - core.first;
        let far = core.last - *square;
        let x = near.x.min(far.x);
        let y = near.y.min(far.y);
        x.min(y) == 0 && x.max(y) % 2 == 0 && square.x != centre.x && square.y != centre.y
    })
}

/// A line of pits along the core, bridged at the centre.
fn chasm(core: Rect, centre: Square) -> Vec<Square> {
    let along = if core.size().width >= core.size().height { Axis::X } else { Axis::Y };
    let in_line = |square: &Square| {
        if along == Axis::X { square.y == centre.y } else { square.x == centre.x }
    };
    core.squares()
        .filter(in_line)
        .filter(|square| (1..=3).contains(&square.distance(centre)))
        .collect()
}
