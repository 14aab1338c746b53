//! Lines up the old lines of some tied floors with the new ones, along one axis.
//!
//! A **path** gives each old line a shift, or deletes it. Where the shift goes up, lines were
//! inserted. This finds the cheapest path by dynamic programming, much as a text diff does. It
//! starts on the line before the floors and ends on the line after them, which are both rock.

use super::costs::{Cost, EDIT, SketchCosts};
use super::sketch::{SketchPoint, SketchSpot, close_up, stretched};
use crate::edit::Lines;
use crate::sheet::Axis;

/// A little more than an edit, so that rows added to the rock round a floor count as growth.
const CUT: Cost = EDIT + 1;

/// The shift of each line from -1 on. It is `None` for a line that was deleted.
#[derive(Clone, PartialEq, Eq)]
pub(crate) struct Path(Vec<Option<i32>>);

/// Of all the cheapest paths, the two that are furthest apart.
pub(crate) struct CheapestPaths {
    /// It inserts as late as it can, and deletes as early.
    pub lowest: Path,
    pub highest: Path,
}

#[derive(Clone, Copy)]
pub(crate) struct AllowedCuts {
    pub insertions: bool,
    pub deletions: bool,
}

impl AllowedCuts {
    /// Only those that gain lines, or only those that lose them.
    pub(crate) fn for_gain(lines: i32) -> Self {
        Self { insertions: lines > 0, deletions: lines < 0 }
    }
}

/// A line that is kept, with its shift as an index into the shifts that are tried.
#[derive(Clone, Copy)]
struct KeptLine {
    line: i32,
    shift: usize,
}

/// The cheapest ways to reach one step.
#[derive(Clone, Copy)]
struct CheapestArrival {
    cost: Cost,
    /// Of the steps before it, the one with the lowest shift and the one with the highest.
    from: Option<[KeptLine; 2]>,
}

struct PathFinder<'a> {
    floors: &'a [SketchCosts<'a>],
    /// In ascending order.
    shifts: &'a [i32],
    /// For each line from -1 on, an arrival for each shift.
    table: Vec<Vec<CheapestArrival>>,
}

impl Path {
    /// A line beyond either end has the shift of that end.
    pub(crate) fn shift_of(&self, line: i32) -> Option<i32> {
        self.0[((line + 1).max(0) as usize).min(self.0.len() - 1)]
    }

    /// The shift of the lines before the first cut.
    pub(crate) fn first_shift(&self) -> i32 {
        self.0[0].expect("the line before the floor is never deleted")
    }

    pub(crate) fn cuts(&self, axis: Axis) -> Vec<Lines> {
        let mut cuts = Vec::new();
        let mut last_kept = -1;
        let mut last_shift = self.first_shift();
        for (line, shift) in (-1..).zip(&self.0) {
            let Some(shift) = *shift else { continue };
            if shift != last_shift {
                cuts.push(Lines { axis, first: last_kept + 1, count: shift - last_shift });
            }
            last_kept = line;
            last_shift = shift;
        }
        cuts
    }
}

/// `shifts` must be in ascending order. A path with no cuts keeps to one of them.
pub(crate) fn cheapest(
    floors: &[SketchCosts],
    shifts: &[i32],
    allowed: AllowedCuts,
) -> CheapestPaths {
    let length = floors.iter().map(|floor| floor.old.length()).max().unwrap_or(0);
    let mut finder = PathFinder { floors, shifts, table: Vec::new() };
    finder.start();
    for line in 0..=length {
        let mut arrivals = finder.by_keeping_on(line);
        if allowed.insertions && (1..length).contains(&line) {
            finder.offer_insertions(line, &mut arrivals);
        }
        if allowed.deletions {
            finder.offer_deletions(line, &mut arrivals);
        }
        for (arrival, &shift) in arrivals.iter_mut().zip(shifts) {
            arrival.cost += finder.sum(|floor| floor.of_keeping(line, shift));
        }
        finder.table.push(arrivals);
    }

    let mut end = CheapestArrival { cost: Cost::MAX, from: None };
    for (index, shift) in shifts.iter().enumerate() {
        let step = KeptLine { line: length, shift: index };
        let drawn_beyond = finder.sum(|floor| floor.drawn_on(length + shift + 1..i32::MAX));
        end.offer(finder.cost_at(step) + drawn_beyond, step);
    }
    let [lowest, highest] = [0, 1].map(|which| finder.trace_back(end, which));
    CheapestPaths { lowest, highest }
}

impl CheapestArrival {
    fn offer(&mut self, cost: Cost, step: KeptLine) {
        if cost < self.cost {
            *self = Self { cost, from: Some([step; 2]) };
        } else if cost == self.cost
            && let Some([lowest, highest]) = &mut self.from
        {
            if step.shift < lowest.shift {
                *lowest = step;
            }
            if step.shift > highest.shift {
                *highest = step;
            }
        }
    }
}

impl PathFinder<'_> {
    fn sum(&self, cost: impl Fn(&SketchCosts) -> Cost) -> Cost {
        self.floors.iter().map(cost).sum()
    }

    fn arrival_at(&self, step: KeptLine) -> CheapestArrival {
        self.table[(step.line + 1) as usize][step.shift]
    }

    fn cost_at(&self, step: KeptLine) -> Cost {
        self.arrival_at(step).cost
    }

    /// `expected` has some corners for each floor.
    fn mismatch(&self, expected: &[Vec<SketchPoint>], new_line: i32) -> Cost {
        let floors = self.floors.iter().zip(expected);
        floors.map(|(floor, corners)| floor.mismatch(corners, new_line)).sum()
    }

    fn start(&mut self) {
        let arrival = |&shift: &i32| {
            let growth = if shift == 0 { 0 } else { EDIT };
            CheapestArrival {
                cost: growth + self.sum(|floor| floor.drawn_on(0..shift)),
                from: None,
            }
        };
        self.table = vec![self.shifts.iter().map(arrival).collect()];
    }

    fn by_keeping_on(&self, line: i32) -> Vec<CheapestArrival> {
        let corners =
            |floor: &SketchCosts| floor.corners(floor.old.line(line - 1), floor.old.line(line));
        let expected: Vec<_> = self.floors.iter().map(corners).collect();
        let mut arrivals = Vec::new();
        for (index, shift) in self.shifts.iter().enumerate() {
            let step = KeptLine { line: line - 1, shift: index };
            let cost = self.cost_at(step) + self.mismatch(&expected, line + shift);
            arrivals.push(CheapestArrival { cost, from: Some([step; 2]) });
        }
        arrivals
    }

    /// Tries inserting lines just before `line`.
    fn offer_insertions(&self, line: i32, arrivals: &mut [CheapestArrival]) {
        let mut at_start = Vec::new();
        let mut at_end = Vec::new();
        for floor in self.floors {
            let before = floor.old.line(line - 1);
            let after = floor.old.line(line);
            let inserted = stretched(before, after);
            at_start.push(floor.corners(before, &inserted));
            at_end.push(floor.corners(&inserted, after));
        }
        let mismatches = |expected: &[Vec<SketchPoint>]| -> Vec<Cost> {
            self.shifts.iter().map(|shift| self.mismatch(expected, line + shift)).collect()
        };
        let start_costs = mismatches(&at_start);
        let end_costs = mismatches(&at_end);
        for (to, arrival) in arrivals.iter_mut().enumerate() {
            for (from, start_cost) in start_costs.iter().enumerate().take(to) {
                let step = KeptLine { line: line - 1, shift: from };
                let least = self.cost_at(step) + CUT + start_cost + end_costs[to];
                if least <= arrival.cost {
                    let between = line + self.shifts[from] + 1..line + self.shifts[to];
                    arrival.offer(least + self.sum(|floor| floor.drawn_on(between.clone())), step);
                }
            }
        }
    }

    /// Tries deleting the lines just before `line`.
    fn offer_deletions(&self, line: i32, arrivals: &mut [CheapestArrival]) {
        let most = self.shifts[self.shifts.len() - 1] - self.shifts[0];
        let mut closed_up: Vec<Vec<SketchSpot>> =
            self.floors.iter().map(|floor| floor.old.line(line).to_vec()).collect();
        for count in 1..=most.min(line) {
            let first = line - count;
            for (floor, spots) in self.floors.iter().zip(&mut closed_up) {
                close_up(spots, floor.old.line(first));
            }
            let mut expected = None;
            for (arrival, shift) in arrivals.iter_mut().zip(self.shifts) {
                let Ok(from) = self.shifts.binary_search(&(shift + count)) else { continue };
                let step = KeptLine { line: first - 1, shift: from };
                let mut cost = self.cost_at(step) + CUT;
                if cost > arrival.cost {
                    continue;
                }
                cost += self.sum(|floor| floor.of_deleting(first..line, line + shift));
                if cost > arrival.cost {
                    continue;
                }
                let expected = expected.get_or_insert_with(|| self.joined(first - 1, &closed_up));
                arrival.offer(cost + self.mismatch(expected, line + shift), step);
            }
        }
    }

    /// For each floor, the corners between one of its lines and the spots that come to lie after
    /// it.
    fn joined(&self, line: i32, after: &[Vec<SketchSpot>]) -> Vec<Vec<SketchPoint>> {
        let floors = self.floors.iter().zip(after);
        floors.map(|(floor, after)| floor.corners(floor.old.line(line), after)).collect()
    }

    /// `which` is the index into each [`CheapestArrival::from`] to follow.
    fn trace_back(&self, end: CheapestArrival, which: usize) -> Path {
        let mut shifts = vec![None; self.table.len()];
        let mut arrival = end;
        while let Some(steps) = arrival.from {
            let step = steps[which];
            shifts[(step.line + 1) as usize] = Some(self.shifts[step.shift]);
            arrival = self.arrival_at(step);
        }
        Path(shifts)
    }
}
