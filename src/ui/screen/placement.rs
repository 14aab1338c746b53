//! Finds room for a message beside its square. This only measures; `callouts` paints.

use super::Area;
use crate::look::Glyph;

/// How much would be hidden at each cell of the map.
pub struct Cover {
    area: Area,
    weights: Vec<u32>,
}

/// Where a message goes, and the line that joins it to its square.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Placement {
    pub area: Area,
    pub leader: Vec<(u16, u16, Glyph)>,
    /// How much it hides.
    pub weight: u32,
    /// That, and how far it is from its square. The least is best.
    pub score: u32,
}

/// A position to try, in signed cells since it may lie off the screen.
struct Candidate {
    x: i32,
    y: i32,
    /// The leader leaves the square up or down for this many rows, or if 0, sideways.
    rise: i32,
}

impl Cover {
    pub const WALL: u32 = 1;
    pub const OPEN: u32 = 3;
    pub const THING: u32 = 25;
    /// A fault's own square, the cursor, a monster, another message.
    pub const FORBIDDEN: u32 = 1 << 20;

    pub fn new(area: Area) -> Self {
        Self { area, weights: vec![0; area.area() as usize] }
    }

    #[inline]
    pub fn raise(&mut self, cells: Area, weight: u32) {
        let cells = cells.intersection(self.area);
        for y in cells.top()..cells.bottom() {
            let first = self.index(cells.x, y);
            for own in &mut self.weights[first..first + usize::from(cells.width)] {
                *own = weight.max(*own);
            }
        }
    }

    /// The best place for a message of this size beside the square at `anchor`: near it, over as little as can be.
    /// Its first line is never more than two rows from the square.
    pub fn place(&self, anchor: Area, width: u16, height: u16) -> Option<Placement> {
        let (left, right, top) = (i32::from(anchor.left()), i32::from(anchor.right()), i32::from(anchor.y));
        let (wide, tall, below) = (i32::from(width), i32::from(height), i32::from(anchor.height));
        let beside = [1, 2, 4, 7, 11, 16].into_iter().flat_map(|gap| [right + gap, left - gap - wide]);
        let sideways = beside.flat_map(|x| (0..tall.min(3)).map(move |up| Candidate { x, y: top - up, rise: 0 }));
        let nudged =
            (left - wide / 2).clamp(self.area.x.into(), (i32::from(self.area.right()) - wide).max(self.area.x.into()));
        let turning = [below, below + 1, -1, -2].into_iter().flat_map(|rise| {
            let y = if rise > 0 { top + rise } else { top + rise - (tall - 1) };
            // Two rows off there is room for the leader to come straight in, wherever the message has to slide to.
            // A long message is the cursor's or a monster's, so it can do without one and sit just above.
            let straight = (rise == below + 1 || rise == -2 || (rise == -1 && tall > 1)).then_some(nudged);
            [left + 2, left - 1 - wide].into_iter().chain(straight).map(move |x| Candidate { x, y, rise })
        });
        let mut best: Option<Placement> = None;
        for spot in sideways.chain(turning) {
            let Some(area) = self.inside(&spot, width, height) else { continue };
            let far_above = 200 * (top - 2 - spot.y).max(0) as u32;
            let Some(hidden) =
                self.weigh(area).filter(|hidden| best.as_ref().is_none_or(|best| hidden + far_above < best.score))
            else {
                continue;
            };
            let leader = leader(anchor, area, spot.rise);
            let Some(weight) =
                leader.iter().try_fold(hidden, |sum, (x, y, _)| Some(sum + self.weigh(Area::new(*x, *y, 1, 1))?))
            else {
                continue;
            };
            let score = weight + far_above + 3 * leader.len() as u32;
            if best.as_ref().is_none_or(|best| score < best.score) {
                best = Some(Placement { area, leader, weight, score });
            }
        }
        best
    }

    /// Keeps later messages off a placed one, and a column clear of it.
    pub fn take(&mut self, placement: &Placement) {
        let Area { x, y, width, height } = placement.area;
        self.raise(Area::new(x.saturating_sub(1), y, width + 2, height), Self::FORBIDDEN);
        for (x, y, _) in &placement.leader {
            self.raise(Area::new(*x, *y, 1, 1), Self::FORBIDDEN);
        }
    }

    fn index(&self, x: u16, y: u16) -> usize {
        usize::from(y - self.area.y) * usize::from(self.area.width) + usize::from(x - self.area.x)
    }

    fn inside(&self, spot: &Candidate, width: u16, height: u16) -> Option<Area> {
        let area = Area::new(spot.x.try_into().ok()?, spot.y.try_into().ok()?, width, height);
        (area.intersection(self.area) == area).then_some(area)
    }

    /// `None` if any of it is forbidden.
    fn weigh(&self, area: Area) -> Option<u32> {
        let row = |y| &self.weights[self.index(area.x, y)..][..usize::from(area.width)];
        (area.top()..area.bottom())
            .flat_map(row)
            .try_fold(0, |sum, weight| (*weight < Self::FORBIDDEN).then(|| sum + weight))
    }
}

fn leader(anchor: Area, message: Area, rise: i32) -> Vec<(u16, u16, Glyph)> {
    let (x, is_east) = (anchor.x, message.x > anchor.x);
    if rise == 0 {
        let between = if is_east { anchor.right()..message.x } else { message.right()..x };
        return between.map(|x| (x, anchor.y, Glyph::LineAcross)).collect();
    }
    let turn = (i32::from(anchor.y) + rise) as u16;
    let rows = if rise > 0 { anchor.bottom()..turn } else { turn + 1..anchor.y };
    let mut cells: Vec<_> = rows.map(|y| (x, y, Glyph::LineDown)).collect();
    if !(message.left()..message.right()).contains(&x) {
        let corners =
            [[Glyph::CornerNorthEast, Glyph::CornerNorthWest], [Glyph::CornerSouthEast, Glyph::CornerSouthWest]];
        cells.push((x, turn, corners[usize::from(rise > 0)][usize::from(is_east)]));
        cells.extend(if is_east { x + 1..message.x } else { message.right()..x }.map(|x| (x, turn, Glyph::LineAcross)));
    }
    cells
}
