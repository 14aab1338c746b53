//! Finds room for a message, on rock or empty space if there is any within reach. This only
//! measures; `callouts` paints.

use super::Area;
use crate::look::Glyph;

/// The longest leader, in columns or in rows.
const FARTHEST: (i32, i32) = (64, 24);

/// How much would be hidden at each cell of the map.
pub(crate) struct Cover {
    area: Area,
    weights: Vec<u32>,
}

/// A [`Cover`] with running totals along each row, so that trying a place costs one subtraction a
/// row.
pub(crate) struct Survey<'a> {
    cover: &'a Cover,
    totals: Vec<u64>,
}

/// Where a message goes, and the line that joins it to its square.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct Placement {
    pub area: Area,
    /// It passes under things, so it may have gaps.
    pub leader: Vec<(u16, u16, Glyph)>,
    /// How much it hides.
    pub weight: u32,
    /// That, and how far it is from its square. The least is best.
    pub score: u32,
}

/// A position to try, in signed cells since it may lie off the screen.
#[derive(Clone, Copy)]
struct Candidate {
    x: i32,
    y: i32,
    /// The leader leaves the square up or down for this many rows, or if 0, sideways.
    rise: i32,
    /// What the leader costs.
    toll: u32,
}

impl Cover {
    pub(crate) const WALL: u32 = 3;
    pub(crate) const OPEN: u32 = 20;
    pub(crate) const THING: u32 = 100;
    /// A square that a message speaks of. A leader may pass under it, and no message may cover it.
    pub(crate) const SPOKEN_OF: u32 = 1 << 19;
    /// A fault's own square, the cursor, a monster, another message.
    pub(crate) const FORBIDDEN: u32 = 1 << 20;

    pub(crate) fn new(area: Area) -> Self {
        Self { area, weights: vec![0; area.area() as usize] }
    }

    #[inline]
    pub(crate) fn raise(&mut self, cells: Area, weight: u32) {
        let cells = cells.intersection(self.area);
        for y in cells.top()..cells.bottom() {
            let first = self.index(cells.x, y);
            for own in &mut self.weights[first..first + usize::from(cells.width)] {
                *own = weight.max(*own);
            }
        }
    }

    pub(crate) fn survey(&self) -> Survey<'_> {
        let mut totals = Vec::with_capacity(self.weights.len() + 1);
        let mut total = 0;
        totals.push(0);
        totals.extend(self.weights.iter().map(|weight| {
            total += u64::from(*weight);
            total
        }));
        Survey { cover: self, totals }
    }

    /// Keeps later messages off a placed one, and a column clear of it.
    pub(crate) fn take(&mut self, placement: &Placement) {
        let Area { x, y, width, height } = placement.area;
        self.raise(Area::new(x.saturating_sub(1), y, width + 2, height), Self::FORBIDDEN);
        for (x, y, _) in &placement.leader {
            self.raise(Area::new(*x, *y, 1, 1), Self::FORBIDDEN);
        }
    }

    fn index(&self, x: u16, y: u16) -> usize {
        usize::from(y - self.area.y) * usize::from(self.area.width) + usize::from(x - self.area.x)
    }

    fn weight(&self, x: i32, y: i32) -> Option<u32> {
        let x = x.try_into().ok()?;
        let y = y.try_into().ok()?;
        self.area.contains((x, y).into()).then(|| self.weights[self.index(x, y)])
    }

    /// What it costs to draw a leader through a cell; `None` if it cannot be.
    fn toll(&self, x: i32, y: i32) -> Option<u32> {
        match self.weight(x, y)? {
            Self::FORBIDDEN.. => None,
            Self::THING.. => Some(25),
            Self::OPEN.. => Some(5),
            _ => Some(3),
        }
    }
}

impl Survey<'_> {
    /// The best place for a message of this size, for the square at `anchor`: near it, over as
    /// little as can be.
    pub(crate) fn place(&self, anchor: Area, width: u16, height: u16) -> Option<Placement> {
        let mut best: Option<(Area, Candidate, u32)> = None;
        for spot in self.candidates(anchor, width.into(), height.into()) {
            if best.is_some_and(|(_, best, weight)| spot.toll >= weight + best.toll) {
                continue;
            }
            let Some((area, weight)) = self.weigh(spot, width, height) else { continue };
            if best.is_none_or(|(_, best, least)| weight + spot.toll < least + best.toll) {
                best = Some((area, spot, weight));
            }
        }
        let (area, spot, weight) = best?;
        let mut leader = leader(anchor, area, spot.rise);
        leader.retain(|(x, y, _)| self.cover.weight((*x).into(), (*y).into()) < Some(Cover::THING));
        Some(Placement { area, leader, weight, score: weight + spot.toll })
    }

    /// Every place that a leader can get to: straight out to a side, or up or down with at most a
    /// turn at the end.
    fn candidates(&self, anchor: Area, wide: i32, tall: i32) -> Vec<Candidate> {
        let left = anchor.left().into();
        let right = anchor.right().into();
        let top = anchor.y.into();
        let bottom = anchor.bottom().into();
        let cover = self.cover;
        let mut found: Vec<Candidate> = Vec::with_capacity(512);
        for (first, way) in [(right, 1), (left - 1, -1)] {
            let mut toll = 0;
            for x in (0..FARTHEST.0).map(|gap: i32| first + way * gap) {
                let Some(more) = cover.toll(x, top) else { break };
                // A column is half as far as a row.
                toll += more.div_ceil(2);
                let x = if way > 0 { x + 1 } else { x - wide };
                found.extend((0..tall).map(|up: i32| Candidate {
                    x,
                    y: top - up,
                    rise: 0,
                    toll: toll + up as u32,
                }));
            }
        }
        let least = i32::from(cover.area.x);
        let most = i32::from(cover.area.right()) - wide;
        for (first, way) in [(bottom, 1), (top - 1, -1)] {
            let mut toll = 0;
            for row in (0..FARTHEST.1).map(|gap: i32| first + way * gap) {
                let y = if way > 0 { row } else { row - (tall - 1) };
                let rise = row - top;
                // A long message is the cursor's or a monster's, so it can touch its square and do
                // without a leader.
                if row != first || tall > 1 {
                    let over = [left - 1, left - wide / 2, left + 2 - wide]
                        .map(|x: i32| x.clamp(least, most.max(least)));
                    found.extend(over.map(|x| Candidate { x, y, rise, toll: toll + 4 }));
                }
                let Some(more) = cover.toll(left, row) else { break };
                toll += more;
                for (beside, x) in [(left + 1, left + 2), (left - 1, left - 1 - wide)] {
                    found.extend(cover.toll(beside, row).map(|more| Candidate {
                        x,
                        y,
                        rise,
                        toll: toll + more,
                    }));
                }
            }
        }
        found
    }

    /// The cells that a message would take and how much it would hide; `None` if it may not go
    /// there.
    fn weigh(&self, spot: Candidate, width: u16, height: u16) -> Option<(Area, u32)> {
        let area = Area::new(spot.x.try_into().ok()?, spot.y.try_into().ok()?, width, height);
        if area.intersection(self.cover.area) != area {
            return None;
        }
        let row = |y| {
            let first = self.cover.index(area.x, y);
            self.totals[first + usize::from(width)] - self.totals[first]
        };
        let weight: u64 = (area.top()..area.bottom()).map(row).sum();
        (weight < Cover::SPOKEN_OF.into()).then_some((area, weight as u32))
    }
}

fn leader(anchor: Area, message: Area, rise: i32) -> Vec<(u16, u16, Glyph)> {
    let x = anchor.x;
    let is_east = message.x > x;
    if rise == 0 {
        let between = if is_east { anchor.right()..message.x } else { message.right()..x };
        return between.map(|x| (x, anchor.y, Glyph::LineAcross)).collect();
    }
    let turn = (i32::from(anchor.y) + rise) as u16;
    let rows = if rise > 0 { anchor.bottom()..turn } else { turn + 1..anchor.y };
    let mut cells: Vec<_> = rows.map(|y| (x, y, Glyph::LineDown)).collect();
    if !(message.left()..message.right()).contains(&x) {
        let corners = [
            [Glyph::CornerNorthEast, Glyph::CornerNorthWest],
            [Glyph::CornerSouthEast, Glyph::CornerSouthWest],
        ];
        cells.push((x, turn, corners[usize::from(rise > 0)][usize::from(is_east)]));
        cells.extend(
            if is_east { x + 1..message.x } else { message.right()..x }
                .map(|x| (x, turn, Glyph::LineAcross)),
        );
    }
    cells
}
