//! The lines that join the parts of the puzzle under the cursor.

use std::collections::{BTreeMap, BTreeSet};

use crate::look::{Glyph, Theme};
use crate::plan::Plan;
use crate::sheet::{Direction, Kind, Rect, Square, ThingKey};
use crate::travel::play::openers;

/// More ends than this would be a tangle.
const MOST_ENDS: usize = 24;

/// The gates that a trigger works; or the triggers of a gate, and the thing that it lands on.
fn ends(plan: &Plan, key: ThingKey) -> Vec<ThingKey> {
    let thing = plan.thing(key);
    let works = |trigger: ThingKey, gate: ThingKey| {
        let acting = plan.circuit().gate(gate).actions().map(|(other, _)| other);
        acting.chain(openers(plan, gate)).any(|other| other == trigger)
    };
    let is_landing = |other: ThingKey| {
        thing.kind != Kind::Stairs && plan.far_end(thing) == Some(plan.thing(other).place())
    };
    let linked = plan.linked_with(key).take(4 * MOST_ENDS);
    let mut ends: Vec<_> = linked
        .filter(|other| works(key, *other) || works(*other, key) || is_landing(*other))
        .collect();
    ends.sort_unstable();
    ends.dedup();
    ends.truncate(MOST_ENDS);
    ends
}

/// Each pair of things to draw a line between: those of a thing's puzzle, and the thing with its
/// other ends.
pub(crate) fn joins(plan: &Plan, key: ThingKey) -> BTreeSet<(ThingKey, ThingKey)> {
    let mut joins = plan.puzzle(key).map(|puzzle| puzzle.joins()).unwrap_or_default();
    for end in ends(plan, key) {
        if !joins.contains(&(end, key)) {
            joins.insert((key, end));
        }
    }
    joins
}

/// The glyphs of the wires between pairs of squares, as far as they are in view. Each goes across,
/// then up or down.
pub(crate) fn lay(
    theme: &Theme,
    pairs: impl Iterator<Item = (Square, Square)>,
    visible: Rect,
) -> Vec<(Square, [char; 2])> {
    let mut sides = BTreeMap::<Square, [bool; 4]>::new();
    let frame = visible.widened(1);
    for (from, end) in pairs {
        let mut here = frame.clamp(from);
        let end = frame.clamp(end);
        for corner in [Square::new(end.x, here.y), end] {
            for next in here.line_to(corner) {
                let Some(way) = here.direction_to(next) else { continue };
                sides.entry(here).or_default()[way as usize] = true;
                sides.entry(next).or_default()[way.opposite() as usize] = true;
                here = next;
            }
        }
    }
    let glyphs = |(square, sides): (Square, [bool; 4])| {
        let joint = match sides {
            [_, false, _, false] => Glyph::LineDown,
            [false, _, false, _] => Glyph::LineAcross,
            [false, true, true, false] => Glyph::CornerNorthWest,
            [false, false, true, true] => Glyph::CornerNorthEast,
            [true, true, false, false] => Glyph::CornerSouthWest,
            [true, false, false, true] => Glyph::CornerSouthEast,
            _ => Glyph::Junction,
        };
        (
            square,
            [
                theme.glyph(joint),
                if sides[Direction::East as usize] { theme.glyph(Glyph::LineAcross) } else { ' ' },
            ],
        )
    };
    sides.into_iter().map(glyphs).collect()
}
