//! Labels under things: types of key, the settings of counters, timers and plates, and the letter
//! of each wire that leaves the floor.

use std::collections::BTreeMap;

use unicode_width::UnicodeWidthStr;

use super::edges::position;
use super::ground::check_size;
use super::space::PixelBox;
use super::wires::{ArrowKind, WireArrow};
use super::writer::SvgWriter;
use crate::look::Role;
use crate::plan::FloorPlan;
use crate::sheet::{Kind, Name, Presser, Square, Thing, WireAction};

/// A longer type of key, or list of them, is cut.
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
    /// The count at which a counter is on.
    Needs,
    /// For how many moves a timer runs.
    Moves,
    /// A plate that only the party presses, and one that only a weight does.
    PartyOnly,
    WeightOnly,
    FarEnd(ArrowKind),
    /// It stands on an arrow, and not under a thing.
    Figures(ArrowKind),
}

pub(crate) fn of(floor: FloorPlan, wires: &[WireArrow]) -> Vec<Tag> {
    let mut tags = Vec::new();
    for (_, thing) in floor.things() {
        for (kind, text) in settings(thing) {
            tags.push(Tag { kind, at: thing.at, under: position(floor, thing), text });
        }
    }
    let far_ends = wires.iter().filter(|wire| wire.touches(floor.handle)).filter_map(|wire| {
        let near = usize::from(wire.from.floor != floor.handle);
        Some(Tag {
            kind: TagKind::FarEnd(wire.kind),
            at: [wire.from, wire.to][near].square,
            under: wire.ends[near],
            text: wire.letter?.to_string(),
        })
    });
    tags.extend(far_ends);
    tags.retain(|tag| floor.contains(tag.at));
    tags
}

fn settings(thing: &Thing) -> Vec<(TagKind, String)> {
    let mut settings = Vec::new();
    let key_type = thing.key_type();
    let types = thing.wanted_item().into_iter().chain(&key_type).chain(&thing.gives);
    let types: Vec<_> = types.map(Name::as_str).collect();
    if !types.is_empty() {
        let ending = if thing.keep { " ∞" } else { "" };
        settings.push((TagKind::KeyType, shortened(&types.join(", ")) + ending));
    }
    if let Some(needs) = thing.needs {
        settings.push((TagKind::Needs, format!("{}/{needs}", thing.first_count())));
    }
    if let Some(moves) = thing.moves {
        let repeats = thing
            .id
            .as_ref()
            .is_some_and(|id| thing.wires.contains(WireAction::Starts.wire(), &id.link()));
        let ending = if repeats { "↻" } else { "" };
        settings.push((TagKind::Moves, format!("{moves}{ending}")));
    }
    match thing.pressed_by {
        Some(Presser::Party) => settings.push((TagKind::PartyOnly, glyph_of(Kind::Start))),
        Some(Presser::Weight) => settings.push((TagKind::WeightOnly, glyph_of(Kind::Weight))),
        None => {}
    }
    settings
}

fn shortened(text: &str) -> String {
    let kept: String = text.chars().take(LONGEST_TYPE).collect();
    if kept.len() < text.len() { kept + "…" } else { kept }
}

fn glyph_of(kind: Kind) -> String {
    kind.entry().glyphs.0.to_string()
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
        match self {
            Self::FarEnd(_) => Self::FarEnd(ArrowKind::Acts(WireAction::Opens)),
            Self::Figures(ArrowKind::Order) => self,
            Self::Figures(_) => Self::Figures(ArrowKind::Acts(WireAction::Adds)),
            _ => self,
        }
    }

    pub(crate) fn meaning(self) -> &'static str {
        match self {
            Self::KeyType => "type of key or lock; ∞ is never spent",
            Self::Needs => "count at the start / count needed",
            Self::Moves => "moves that a timer runs; ↻ starts itself again",
            Self::PartyOnly => "only the party presses it",
            Self::WeightOnly => "only a weight presses it",
            Self::FarEnd(_) => "wire between floors",
            Self::Figures(ArrowKind::Order) => "turn in a sequence",
            Self::Figures(_) => "times that a wire counts",
        }
    }

    pub(crate) fn draw_example(self, svg: &mut SvgWriter, middle: [i32; 2]) {
        let text = match self {
            Self::KeyType => "abc",
            Self::Needs => "0/2",
            Self::Moves => "6",
            Self::PartyOnly => &glyph_of(Kind::Start),
            Self::WeightOnly => &glyph_of(Kind::Weight),
            Self::FarEnd(_) => "A",
            Self::Figures(ArrowKind::Order) => "1",
            Self::Figures(_) => "×2",
        };
        self.draw(svg, middle, text);
    }

    pub(crate) fn draw(self, svg: &mut SvgWriter, [x, y]: [i32; 2], text: &str) {
        let paper = svg.background(Role::Floor);
        let (fill, ink) = match self {
            Self::KeyType => (svg.door_colour(true), paper),
            Self::Needs | Self::Moves | Self::PartyOnly | Self::WeightOnly => {
                (paper, svg.foreground(Role::Text))
            }
            Self::FarEnd(kind) | Self::Figures(kind) => (paper, kind.colour(svg)),
        };
        let width = width(text);
        let left = x - width / 2;
        let top = y - HEIGHT / 2;
        svg.space.take(PixelBox { middle: [x, y], half: [width / 2, HEIGHT / 2] });
        svg.element(format_args!(
            r#"<rect x="{left}" y="{top}" width="{width}" height="{HEIGHT}" rx="3" fill="{fill}" stroke="{ink}"/>"#
        ));
        svg.text("pin", [x, y + 3], &ink, text);
    }
}
