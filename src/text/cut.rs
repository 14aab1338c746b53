//! Splits a sheet's text before each header. It checks the limits as it goes, before anything is
//! parsed.

use std::ops::Range;

use super::fragment::{MAX_PARSE_COST, TOO_MANY_VALUES};
use super::{ReadError, outline};
use crate::sheet::limits::{self, Limit};

/// The limit on a whole file's parse cost (see `outline`). Things are parsed a few at a time, but
/// their `props` stay in memory.
const MAX_FILE_PARSE_COST: usize = 9_000_000;

/// The table that a block belongs to, counted in file order, because no keys have been given out
/// yet.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Part {
    Root,
    Floor(usize),
    Thing { floor: usize, number: usize },
    Expect(usize),
}

/// Splits the whole text into blocks, each with the table that it belongs to.
pub fn cut(text: &str) -> Result<Vec<(Range<usize>, Part)>, ReadError> {
    let mut cuts = Vec::new();
    let (mut start, mut end, mut part) = (0, 0, Part::Root);
    let (mut floors, mut things, mut expects, mut thing) = (0, 0, 0, None);
    let (mut parse_cost, mut thing_cost, mut non_thing_cost) = (0, 0, 0);
    for statement in outline::statements(text) {
        let error_at = |cause: String| Err(ReadError::at(text, statement.key.start, cause));
        let header = &text[statement.key.clone()];
        if statement.value.is_none() && header.starts_with('[') {
            if end == 0 {
                // Comments that open the file are about the sheet, not about its first floor.
                let comments = text[..statement.lines.start].trim_end().len();
                end = text[comments..statement.lines.start]
                    .find('\n')
                    .map_or(0, |newline| comments + newline + 1);
            }
            cuts.push((start..end, part));
            start = end;
            let mut keys = outline::path(header);
            let keys = [(); 3].map(|()| keys.next());
            let path = keys.each_ref().map(|key| key.as_deref().unwrap_or_default());
            part = match (&path[..keys.iter().flatten().count()], header.starts_with("[[")) {
                (["floor"], true) => {
                    (floors, thing) = (floors + 1, None);
                    Part::Floor(floors - 1)
                }
                (["floor", "thing"], true) if floors == 0 => {
                    return error_at("a thing needs a `[[floor]]` above it".into());
                }
                (["floor"], false) => {
                    return error_at("write this as `[[floor]]`, with double brackets".into());
                }
                (["floor", "thing"], true) => {
                    (things, thing_cost) = (things + 1, 0);
                    *thing.insert(Part::Thing { floor: floors - 1, number: things - 1 })
                }
                (["floor", "thing", _], _) if let Some(thing) = thing => thing,
                (["floor", ..], _) if floors > 0 => Part::Floor(floors - 1),
                (["expect"], true) => {
                    expects += 1;
                    Part::Expect(expects - 1)
                }
                (["expect", ..], _) if expects > 0 => Part::Expect(expects - 1),
                _ => Part::Root,
            };
        }
        end = statement.lines.end;
        parse_cost += statement.parse_cost;
        *if matches!(part, Part::Thing { .. }) { &mut thing_cost } else { &mut non_thing_cost } +=
            statement.parse_cost;
        if floors > limits::FLOORS || things > limits::THINGS {
            return error_at(
                if things > limits::THINGS { Limit::Things } else { Limit::Floors }.into(),
            );
        }
        if parse_cost > MAX_FILE_PARSE_COST || thing_cost + non_thing_cost > MAX_PARSE_COST {
            return error_at(TOO_MANY_VALUES.into());
        }
    }
    if non_thing_cost + outline::total_parse_cost(&text[end..]) > MAX_PARSE_COST {
        return Err(ReadError::at(text, end, TOO_MANY_VALUES));
    }
    cuts.extend([(start..end, part), (end..text.len(), Part::Root)]);
    Ok(cuts)
}
