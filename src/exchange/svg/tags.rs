//! Labels under things: the type of each key and lock, and the letter of each wire that leaves the
//! floor.

use std::collections::BTreeMap;

use unicode_width::UnicodeWidthStr;

use super::edges::position;
use super::ground::check_size;
use super::wires::{ArrowKind, WireArrow};
use super::writer::SvgWriter;
use crate::look::Role;
use crate::plan::FloorPlan;
use crate::sheet::{Name, Square};

/// A longer type of key is cut.
const LONGEST_TYPE: usize = 16;
const LETTERS_A_ROW: usize = 3;
const HEIGHT: i32 = 12;

pub(crate) struct Tag {
    pub kind: TagKind,
    at: Square,
    /// Where its thing is drawn.
    under: [i32; 2],
    text: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum TagKind {
    KeyType,
    FarEnd(ArrowKind),
}

pub(crate) fn of(floor: FloorPlan, wires: &[WireArrow]) -> Vec<Tag> {
    let cut = |name: &Name| {
        let kept: String = name.as_str().chars().take(LONGEST_TYPE).collect();
        if kept.len() < name.as_str().len() { kept + "…" } else { kept }
    };
    let types = floor.things().filter_map(|(_, thing)| {
        let text = cut(&thing.lock.clone().or_else(|| thing.key_type())?);
        let text = if thing.keep { text + " ∞" } else { text };
        Some(Tag { kind: TagKind::KeyType, at: thing.at, under: position(floor, thing), text })
    });
    let far_ends = wires.iter().filter(|wire| wire.touches(floor.handle)).filter_map(|wire| {
        let near = usize::from(wire.from.floor != floor.handle);
        Some(Tag {
            kind: TagKind::FarEnd(wire.kind),
            at: [wire.from, wire.to][near].square,
            under: wire.ends[near],
            text: wire.letter?.to_string(),
        })
    });
    types.chain(far_ends).filter(|tag| floor.contains(tag.at)).collect()
}

/// The tags hang under their things in rows, each about as wide as a square.
pub(crate) fn draw(
    svg: &mut SvgWriter,
    floor: FloorPlan,
    wires: &[WireArrow],
) -> Result<(), String> {
    let mut by_position = BTreeMap::<_, Vec<_>>::new();
    for tag in of(floor, wires) {
        by_position.entry((tag.at, tag.under)).or_default().push(tag);
    }
    for ((_, [x, y]), tags) in by_position {
        let kinds = tags.chunk_by(|a, b| a.kind != TagKind::KeyType && b.kind != TagKind::KeyType);
        for (depth, row) in (1..).zip(kinds.flat_map(|alike| alike.chunks(LETTERS_A_ROW))) {
            check_size(svg, [])?;
            let mut left = x - row.iter().map(|tag| width(&tag.text)).sum::<i32>() / 2;
            for tag in row {
                tag.kind.draw(
                    svg,
                    [left + width(&tag.text) / 2, y + 4 + depth * (HEIGHT + 1)],
                    &tag.text,
                );
                left += width(&tag.text) + 1;
            }
        }
    }
    Ok(())
}

fn width(text: &str) -> i32 {
    text.width() as i32 * 6 + 6
}

impl TagKind {
    /// The kind that stands for this one in the legend.
    pub(crate) fn example(self) -> Self {
        if self == Self::KeyType { self } else { Self::FarEnd(ArrowKind::Opens) }
    }

    pub(crate) fn meaning(self) -> &'static str {
        match self {
            Self::KeyType => "type of key or lock; ∞ is never spent",
            Self::FarEnd(_) => "wire between floors",
        }
    }

    pub(crate) fn draw_example(self, svg: &mut SvgWriter, middle: [i32; 2]) {
        self.draw(svg, middle, if self == Self::KeyType { "abc" } else { "A" });
    }

    pub(crate) fn draw(self, svg: &mut SvgWriter, [x, y]: [i32; 2], text: &str) {
        let paper = svg.background(Role::Floor);
        let (fill, ink) = match self {
            Self::KeyType => (svg.door_colour(true), paper),
            Self::FarEnd(kind) => (paper, kind.colour(svg)),
        };
        let width = width(text);
        let left = x - width / 2;
        let top = y - HEIGHT / 2;
        svg.element(format_args!(
            r#"<rect x="{left}" y="{top}" width="{width}" height="{HEIGHT}" rx="3" fill="{fill}" stroke="{ink}"/>"#
        ));
        svg.text("pin", [x, y + 3], &ink, text);
    }
}
