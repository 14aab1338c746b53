//! Cuts a sheet's text before each header, and refuses at once what is over a limit.

use std::ops::Range;

use super::piece::{HEAVIEST, TOO_HEAVY};
use super::{ReadError, outline};
use crate::sheet::limits::{self, Limit};

/// Things are parsed a few at a time, but their `props` stay in memory, so the whole file is bounded too.
const HEAVIEST_FILE: usize = 9_000_000;

/// Whose a block is, by position in the file, before anything has a key.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Part {
    Root,
    Floor(usize),
    Thing { floor: usize, number: usize },
    Expect(usize),
}

/// The whole text as blocks, each with whose it is.
pub fn cut(text: &str) -> Result<Vec<(Range<usize>, Part)>, ReadError> {
    let mut cuts = Vec::new();
    let (mut start, mut end, mut part) = (0, 0, Part::Root);
    let (mut floors, mut things, mut expects, mut thing) = (0, 0, 0, None);
    let (mut weight, mut thing_weight, mut frame_weight) = (0, 0, 0);
    for statement in outline::statements(text) {
        let refuse = |cause: String| Err(ReadError::at(text, statement.key.start, cause));
        let header = &text[statement.key.clone()];
        if statement.value.is_none() && header.starts_with('[') {
            if end == 0 {
                // Comments that open the file are about the sheet, not about its first floor.
                let comments = text[..statement.lines.start].trim_end().len();
                end = text[comments..statement.lines.start].find('\n').map_or(0, |newline| comments + newline + 1);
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
                    return refuse("a thing needs a `[[floor]]` above it".into());
                }
                (["floor"], false) => return refuse("write this as `[[floor]]`, with double brackets".into()),
                (["floor", "thing"], true) => {
                    (things, thing_weight) = (things + 1, 0);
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
        weight += statement.weight;
        *if matches!(part, Part::Thing { .. }) { &mut thing_weight } else { &mut frame_weight } += statement.weight;
        if floors > limits::FLOORS || things > limits::THINGS {
            return refuse(if things > limits::THINGS { Limit::Things } else { Limit::Floors }.into());
        }
        if weight > HEAVIEST_FILE || thing_weight + frame_weight > HEAVIEST {
            return refuse(TOO_HEAVY.into());
        }
    }
    if frame_weight + outline::total_weight(&text[end..]) > HEAVIEST {
        return Err(ReadError::at(text, end, TOO_HEAVY));
    }
    cuts.extend([(start..end, part), (end..text.len(), Part::Root)]);
    Ok(cuts)
}
