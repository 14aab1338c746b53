//! The rows and columns that were inserted and deleted. They have the numbers of the old version.

use super::{Difference, Topic};
use crate::compare::{CutFloors, Pairing};
use crate::edit::Lines;
use crate::sheet::{Floor, Rect, Square, words};

/// One difference for each cut, however many tied floors it goes through.
pub(crate) fn differences(pairing: &Pairing) -> Vec<Difference> {
    let mut found = Vec::new();
    for group in &pairing.cuts {
        for lines in group.best.cuts.iter() {
            let mut floors: Vec<&Floor> = Vec::new();
            for floor in group.floors.iter().filter_map(|floor| pairing.paired_floor(*floor)) {
                if lines.first <= lines.line_of(floor.old.bounds().last) {
                    floors.push(floor.new);
                }
            }
            floors.sort_by_key(|floor| pairing.new.floor_number(floor.handle));
            let Some((first, others)) = floors.split_first() else { continue };
            let mut text = describe(lines, group);
            if !others.is_empty() {
                let numbers = others.iter().map(|floor| pairing.new.floor_number(floor.handle));
                let noun = if others.len() == 1 { "floor" } else { "floors" };
                text = format!("{text}, and on {noun} {} too", words::list(numbers));
            }
            let areas = Vec::from_iter(marked_area(lines, group, first));
            found.push(Difference::on_floor(Topic::Lines, first.handle, areas, text));
        }
    }
    found
}

/// Such as `4 rows inserted before row 7`.
fn describe(lines: Lines, group: &CutFloors) -> String {
    let deed = if lines.count > 0 { "inserted before" } else { "deleted from" };
    let text = format!("{} {deed} {}", lines.counted(), lines.noun());
    match rival_place(lines, group) {
        Some(other) => {
            let from = lines.first.min(other);
            let to = lines.first.max(other);
            let between = if to == from + 1 { "or" } else { "or any up to" };
            format!("{text} {from} {between} {to} (the file does not show which)")
        }
        None => format!("{text} {}", lines.first),
    }
}

/// Where a rival has the same cut instead.
fn rival_place(lines: Lines, group: &CutFloors) -> Option<i32> {
    let index = group.best.cuts.iter().position(|cut| cut == lines)?;
    let mut rivals = group.rivals.iter().filter_map(|rival| rival.cuts.iter().nth(index));
    let other =
        rivals.find(|other| *other != lines && Lines { first: lines.first, ..*other } == lines);
    Some(other?.first)
}

/// The new lines, or the two lines that a deletion has brought together.
fn marked_area(lines: Lines, group: &CutFloors, new: &Floor) -> Option<Rect> {
    let next =
        group.best.cuts.carry_or_nearest(lines.on_line(Square::default(), lines.first_after()));
    let next = lines.line_of(next + group.best.shift);
    let [from, to] =
        if lines.count > 0 { [next - lines.count, next - 1] } else { [next - 1, next] };
    let bounds = new.bounds();
    let area =
        Rect { first: lines.on_line(bounds.first, from), last: lines.on_line(bounds.last, to) };
    area.intersection(bounds)
}
