//! The shape of a Tiled object, and the squares that it covers.

use std::f64::consts::FRAC_PI_2;

use rustc_hash::FxHashSet;

use super::model::{TiledObject, TiledPoint};
use crate::exchange::importing::{ImportError, SheetBuilder, square_at, squares_under};
use crate::sheet::{Rect, Square};

/// Less than this many squares is an error of rounding.
const TOLERANCE: f64 = 1e-6;
/// A line is sampled this often in each square of its length.
const SAMPLES: f64 = 4.0;

/// A point, a line through several, or the polygon inside them. A curve is many short sides.
pub(crate) struct ObjectShape {
    points: Vec<[f64; 2]>,
    is_closed: bool,
    /// For a line that has the same point twice in a row, all of its points. Otherwise it is empty.
    with_repeats: Vec<[f64; 2]>,
}

impl ObjectShape {
    /// In pixels from the object's corner. `sources` are the object and then its template.
    pub(crate) fn of<'a>(
        mut sources: impl Iterator<Item = &'a TiledObject>,
        [width, height]: [f64; 2],
    ) -> Self {
        let listed = |points: &[TiledPoint]| {
            points.iter().map(|point| [point.x, point.y]).collect::<Vec<_>>()
        };
        let rounded = |radii| Self::rounded([width, height], radii);
        let special = sources.find_map(|object| match (&object.polygon, &object.polyline) {
            (Some(points), _) => Some((listed(points), true)),
            (_, Some(points)) => Some((listed(points), false)),
            _ if object.point => Some((Vec::new(), false)),
            _ if object.ellipse => Some((rounded([width / 2.0, height / 2.0]), true)),
            _ => object.capsule.then(|| (rounded([width.min(height) / 2.0; 2]), true)),
        });
        let (mut points, is_closed) = special
            .unwrap_or((vec![[0.0, 0.0], [width, 0.0], [width, height], [0.0, height]], true));
        let has_repeats = !is_closed && points.windows(2).any(|pair| pair[0] == pair[1]);
        let with_repeats = if has_repeats { points.clone() } else { Vec::new() };
        points.dedup();
        if points.is_empty() {
            points.push([0.0; 2]);
        }
        Self { points, is_closed, with_repeats }
    }

    /// A box whose corners are quarters of an ellipse.
    fn rounded(size: [f64; 2], radii: [f64; 2]) -> Vec<[f64; 2]> {
        const STEPS: u8 = 16;
        let mut points = Vec::new();
        for (quarter, is_far) in
            (0_u8..).zip([[true, true], [false, true], [false, false], [true, false]])
        {
            let centre = [0, 1]
                .map(|axis| if is_far[axis] { size[axis] - radii[axis] } else { radii[axis] });
            for step in 0..=STEPS {
                let (sine, cosine) = (FRAC_PI_2
                    * (f64::from(quarter) + f64::from(step) / f64::from(STEPS)))
                .sin_cos();
                points.push([centre[0] + radii[0] * cosine, centre[1] + radii[1] * sine]);
            }
        }
        points
    }

    pub(crate) fn mapped(self, convert: impl Fn([f64; 2]) -> [f64; 2]) -> Self {
        let all = |points: Vec<[f64; 2]>| points.into_iter().map(&convert).collect();
        Self { points: all(self.points), with_repeats: all(self.with_repeats), ..self }
    }

    /// The square under each of its points.
    pub(crate) fn waypoints(&self) -> Vec<Square> {
        let points = if self.with_repeats.is_empty() { &self.points } else { &self.with_repeats };
        points.iter().map(|[x, y]| square_at(*x, *y)).collect()
    }

    pub(crate) fn corners(&self) -> usize {
        self.points.len()
    }

    pub(crate) fn is_point(&self) -> bool {
        self.points.len() == 1
    }

    /// Whether it has an inside, as a polygon has and a polyline has not.
    pub(crate) fn is_closed(&self) -> bool {
        self.is_closed
    }

    /// Whether it is a rectangle along the grid, or a line along it.
    pub(crate) fn is_box(&self) -> bool {
        let is_straight = |(from, to): ([f64; 2], [f64; 2])| {
            (0..2).any(|axis| (from[axis] - to[axis]).abs() < TOLERANCE)
        };
        self.corners() <= if self.is_closed { 4 } else { 2 } && self.sides().all(is_straight)
    }

    /// The rectangle of squares round it.
    pub(crate) fn covers(&self) -> Rect {
        let [least, most] = self.extremes();
        squares_under(least, most)
    }

    /// The square under its middle.
    pub(crate) fn middle(&self) -> Square {
        let [least, most] = self.extremes();
        square_at(least[0].midpoint(most[0]), least[1].midpoint(most[1]))
    }

    /// The squares within `bounds` whose centres it holds, or if it is too thin to hold one, those
    /// that it passes through.
    ///
    /// A line along the edge between two squares takes the one to the south or east, unless only
    /// the other `suits` it. A loop takes the one outside it, and a thin polygon the one under it.
    pub(crate) fn squares(
        &self,
        bounds: Rect,
        suits: impl Fn(Square) -> bool,
        builder: &mut SheetBuilder,
    ) -> Result<Vec<Square>, ImportError> {
        let Some(area) = self.covers().widened(1).intersection(bounds) else {
            return Ok(Vec::new());
        };
        builder.count_squares_read(
            area.size().area() + area.size().height as usize * self.corners(),
        )?;
        let [least, most] = self.extremes();
        let is_flat = (0..2).any(|axis| most[axis] - least[axis] < TOLERANCE);
        let mut squares = match (self.is_closed && !is_flat, self.is_box()) {
            (true, true) => {
                return Ok(self
                    .covers()
                    .intersection(bounds)
                    .into_iter()
                    .flat_map(Rect::squares)
                    .collect());
            }
            (true, false) => self.inside(area),
            _ => Vec::new(),
        };
        if squares.is_empty() {
            let is_loop = !self.is_closed && self.points.first() == self.points.last();
            let enclosed: FxHashSet<_> = if is_loop {
                self.inside(area).into_iter().collect()
            } else {
                FxHashSet::default()
            };
            let under = if self.is_closed && !is_flat { self.covers() } else { area };
            for (from, to) in self.sides() {
                let count =
                    (SAMPLES * (to[0] - from[0]).hypot(to[1] - from[1])).ceil().max(1.0) as usize;
                builder.count_squares_read(count)?;
                for step in 0..count {
                    let share = (step as f64 + 0.5) / count as f64;
                    let [x, y] = [0, 1].map(|axis| from[axis] + share * (to[axis] - from[axis]));
                    let beside =
                        [TOLERANCE, -TOLERANCE].map(|nudge| square_at(x + nudge, y + nudge));
                    let on_floor = beside.into_iter().filter(|square| bounds.contains(*square));
                    let best = on_floor.min_by_key(|square| {
                        (!under.contains(*square), !suits(*square), enclosed.contains(square))
                    });
                    squares.extend(best.filter(|square| squares.last() != Some(square)));
                }
            }
            squares.sort_unstable();
            squares.dedup();
        }
        Ok(squares)
    }

    /// Along each row, the polygon's sides take turns to begin and to end a run of squares.
    fn inside(&self, area: Rect) -> Vec<Square> {
        let mut squares = Vec::new();
        for row in area.first.y..=area.last.y {
            let y = f64::from(row) + 0.5;
            let crossing = self.sides().filter(|(from, to)| (from[1] < y) != (to[1] < y));
            let mut crossings: Vec<_> = crossing
                .map(|(from, to)| from[0] + (y - from[1]) / (to[1] - from[1]) * (to[0] - from[0]))
                .collect();
            crossings.sort_by(f64::total_cmp);
            for [begin, end] in crossings.as_chunks().0 {
                let columns = (begin.round() as i32).max(area.first.x)
                    ..(end.round() as i32).min(area.last.x + 1);
                squares.extend(columns.map(|x| Square::new(x, row)));
            }
        }
        squares
    }

    pub(crate) fn sides(&self) -> impl Iterator<Item = ([f64; 2], [f64; 2])> {
        let closing = self.points.first().filter(|_| self.is_closed || self.is_point());
        self.points.iter().copied().zip(self.points.iter().skip(1).chain(closing).copied())
    }

    /// The north-west and south-east corners of the box round it.
    pub(crate) fn extremes(&self) -> [[f64; 2]; 2] {
        [f64::min, f64::max].map(|pick| {
            [0, 1].map(|axis| self.points.iter().map(|point| point[axis]).fold(f64::NAN, pick))
        })
    }
}
