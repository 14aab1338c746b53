//! The heights along a corridor: where its ramps go, and how far each climbs.

use std::ops::Range;

use super::{Polyline, Refusal};
use crate::plan::edge_height;
use crate::sheet::{Direction, Floor, Ground, Length, Rules, Square, Terrain, words};

/// What a ramp climbs where there is room to spare.
const EASY_RISE: Length = Length::metres(1);

/// An unbroken run of rock on a line, with the heights that it must meet at its two ends.
pub(crate) struct RockRun<'a> {
    line: &'a Polyline,
    rock: Range<usize>,
    from: Length,
    to: Length,
}

pub(crate) fn stretches<'a>(floor: &Floor, rules: &Rules, line: &'a Polyline) -> Vec<RockRun<'a>> {
    let mut stretches = Vec::new();
    let mut next = 0;
    for run in line.chunk_by(|a, b| floor.is_open(*a) == floor.is_open(*b)) {
        let rock = next..next + run.len();
        next = rock.end;
        if !floor.is_open(run[0]) {
            let from = rock
                .start
                .checked_sub(1)
                .and_then(|before| sill(floor, rules, line[before], run[0]));
            let to =
                line.get(rock.end).and_then(|after| sill(floor, rules, *after, line[rock.end - 1]));
            let [from, to] = [from.or(to), to.or(from)].map(Option::unwrap_or_default);
            stretches.push(RockRun { line, rock, from, to });
        }
    }
    stretches
}

/// The height at which a corridor through `rock` meets the open square beside it.
fn sill(floor: &Floor, rules: &Rules, open: Square, rock: Square) -> Option<Length> {
    let side = open.direction_to(rock)?;
    // A ramp that points at rock is flat until there is something to climb to.
    let climb =
        if floor.terrain(open).uphill() == Some(side) { easy_rise(rules) } else { Length::ZERO };
    Some(edge_height(floor, open, side) + climb)
}

fn easy_rise(rules: &Rules) -> Length {
    EASY_RISE.min(rules.measures.steepest_ramp)
}

/// How many ramps of at most `each` it takes to climb `whole`.
fn ramps_for(whole: Length, each: Length) -> usize {
    match each.in_millimetres().unsigned_abs() {
        0 if whole == Length::ZERO => 0,
        0 => usize::MAX,
        each => whole.in_millimetres().unsigned_abs().div_ceil(each) as usize,
    }
}

impl RockRun<'_> {
    pub(crate) fn rise(&self) -> Length {
        self.to - self.from
    }

    /// What each of its squares becomes: a ramp, or plain floor.
    pub(crate) fn grounds(
        &self,
        floor: &Floor,
        rules: &Rules,
    ) -> Result<Vec<(Square, Ground)>, Refusal> {
        let ramps = self.ramps(floor, rules)?;
        let level = |climbed: usize| {
            self.from + self.rise().scaled(climbed as i64, ramps.len().max(1) as i64)
        };
        let ground = |index: usize| {
            let (terrain, height) = match ramps.binary_search_by_key(&index, |(index, _)| *index) {
                Ok(nth) if self.to > self.from => (Terrain::Ramp(ramps[nth].1), level(nth)),
                Ok(nth) => (Terrain::Ramp(ramps[nth].1.opposite()), level(nth + 1)),
                Err(climbed) => (Terrain::Floor, level(climbed)),
            };
            (self.line[index], Ground { height, ..floor.plain(terrain) })
        };
        Ok(self.rock.clone().map(ground).collect())
    }

    /// Where on the line its ramps are, each with the way that the line runs there.
    fn ramps(&self, floor: &Floor, rules: &Rules) -> Result<Vec<(usize, Direction)>, Refusal> {
        // A ramp's edges depend on the square that it points at, so one that is there already gets
        // a flat landing.
        let is_landing = |index: usize| {
            self.line[index].sides().iter().any(|at| floor.terrain(*at).uphill().is_some())
        };
        let straight =
            self.rock.clone().filter_map(|index| Some((index, self.line.heading(index)?)));
        let sites: Vec<_> = straight.filter(|(index, _)| !is_landing(*index)).collect();
        let fewest = ramps_for(self.rise(), rules.measures.steepest_ramp);
        if fewest > sites.len() {
            let is_a_step = self.rise().abs() <= rules.measures.step;
            return if is_a_step {
                Ok(Vec::new())
            } else {
                Err(self.too_steep(rules, fewest, sites.len()))
            };
        }
        // Steeper ramps are better than losing the first square, which is where the door belongs.
        let count =
            ramps_for(self.rise(), easy_rise(rules)).min(sites.len().saturating_sub(1)).max(fewest);
        Ok(sites[(sites.len() - count).div_ceil(2)..][..count].to_vec())
    }

    fn too_steep(&self, rules: &Rules, needed: usize, sites: usize) -> Refusal {
        let steepest = rules.measures.steepest_ramp;
        let whole = self.rise().abs();
        if steepest == Length::ZERO {
            return format!(
                "the ends differ by {whole}, and with `steepest_ramp` at 0 no ramp can climb it"
            );
        }
        format!(
            "the ramps do not fit: {whole} takes {} of at most {steepest}, and the rock from {} \
             has room for {sites}",
            words::count(needed, "ramp"),
            self.line[self.rock.start],
        )
    }
}
