//! The heights at which squares meet.

use crate::sheet::{Direction, Floor, Ground, Length, Rules, Square, Terrain};

/// The heights at the edge between two open squares, as met going from one to the other.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Crossing {
    pub from: Terrain,
    pub to: Terrain,
    /// Above 0 for a rise.
    pub step: Length,
    /// The lower ceiling less the higher floor. At a drop out of a crawl it is called the mouth.
    pub gap: Length,
}

/// The height of a square's floor at its edge toward `side`.
pub fn edge_height(floor: &Floor, square: Square, side: Direction) -> Length {
    edge_height_of(floor, square, floor.ground(square), side)
}

#[inline]
fn edge_height_of(floor: &Floor, square: Square, ground: Ground, side: Direction) -> Length {
    let Some(uphill) = ground.terrain.uphill() else { return ground.height };
    let ahead = floor.ground(square.toward(uphill));
    if !ahead.terrain.is_open() || side == uphill.opposite() {
        ground.height
    } else if side == uphill {
        ahead.height
    } else {
        (ground.height + ahead.height).scaled(1, 2)
    }
}

/// The clear height over a square's own floor.
#[inline]
pub(crate) fn ceiling(ground: Ground, rules: &Rules) -> Length {
    if ground.terrain == Terrain::Crawl { rules.measures.crawl_height } else { ground.ceiling }
}

/// The heights on one side of a square, or `None` if there is rock on either side of that edge. It
/// takes a bare floor, such as a trial of a fix. With a plan at hand, ask [`FloorPlan::edge`].
///
/// [`FloorPlan::edge`]: super::FloorPlan::edge
#[inline]
pub(crate) fn crossing(
    floor: &Floor,
    rules: &Rules,
    square: Square,
    side: Direction,
) -> Option<Crossing> {
    let next = square.toward(side);
    let here = floor.ground(square);
    let there = floor.ground(next);
    if !here.terrain.is_open() || !there.terrain.is_open() {
        return None;
    }
    let near = edge_height_of(floor, square, here, side);
    let far = edge_height_of(floor, next, there, side.opposite());
    let roof = (near + ceiling(here, rules)).min(far + ceiling(there, rules));
    Some(Crossing {
        from: here.terrain,
        to: there.terrain,
        step: far - near,
        gap: roof - near.max(far),
    })
}

impl Crossing {
    pub(crate) fn reversed(self) -> Self {
        Self { from: self.to, to: self.from, step: -self.step, gap: self.gap }
    }

    /// A crawl never steps, but for one drop: out into floor or water, with a mouth that the party
    /// gets through.
    #[inline]
    pub(crate) fn is_crawl_step(self, rules: &Rules) -> bool {
        let at_crawl = self.from == Terrain::Crawl || self.to == Terrain::Crawl;
        let drop_out = self.step < Length::ZERO
            && matches!(self.to, Terrain::Floor | Terrain::Water | Terrain::Air);
        at_crawl && self.step != Length::ZERO && !(drop_out && self.gap >= rules.mouth())
    }

    /// `level`, `rise 0.5 m` or `drop 2.0 m`.
    pub(crate) fn step_words(self) -> String {
        match self.step.in_millimetres() {
            0 => "level".to_owned(),
            1.. => format!("rise {}", self.step),
            ..0 => format!("drop {}", self.step.abs()),
        }
    }

    /// `gap 3.5 m`, or `mouth 1.2 m` at a drop out of a crawl.
    pub(crate) fn gap_words(self) -> String {
        let is_mouth = self.from == Terrain::Crawl && self.step < Length::ZERO;
        format!("{} {}", if is_mouth { "mouth" } else { "gap" }, self.gap)
    }
}
