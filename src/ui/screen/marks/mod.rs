//! All that is drawn over the squares and is not part of the sheet: faults, trails, previews, the
//! cursor.

mod journeys;

use std::collections::BTreeSet;

use super::wires;
use crate::checks::FaultRef;
use crate::edit::Stamp;
use crate::editor::Preview;
use crate::editor::{Editor, Gesture, GroupRule, Mode, PenTip, TriggerGroup};
use crate::look::{Glyph, Moment, Role, Style, Theme, Tiles, with_number};
use crate::sheet::{FieldType, Kind, Place, Rect, Square, Thing, ThingKey, value};

/// Later marks are drawn over earlier ones.
pub(crate) struct MapMark {
    pub square: Square,
    pub style: Style,
    pub ink: Ink,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Ink {
    /// Only the style changes.
    Tint,
    /// A dot of a trail, which a thing on the square shows through.
    Dot(char),
    /// Stands beside what is on the square, and no message may cover it.
    Sign(char),
    /// Takes the whole square, and no message may cover it.
    Figure([char; 2]),
    /// A piece of a wire, which passes under things.
    Wire([char; 2]),
    Cursor,
}

struct Marks<'a> {
    editor: &'a Editor,
    theme: &'a Theme,
    visible: Rect,
    marks: Vec<MapMark>,
}

/// `here` is the fault under the cursor.
pub(crate) fn of(
    editor: &Editor,
    theme: &Theme,
    here: Option<FaultRef>,
    preview: Option<&Preview>,
) -> Vec<MapMark> {
    let mut marks = Marks { editor, theme, visible: editor.open.view.visible(), marks: Vec::new() };
    if editor.open.vantage.is_none() && !matches!(editor.input.mode, Mode::Point(Gesture::Group)) {
        marks.links(here);
    }
    marks.refuge();
    marks.changes();
    marks.conflicts();
    marks.faults();
    match (&editor.input.mode, &editor.open.monster) {
        (Mode::Monster, Some(monster)) => marks.monster(monster),
        (Mode::Replay(replay, moves), _) => {
            marks.replay(replay, *moves);
        }
        (Mode::Chase(chase), _) => {
            marks.chasers(chase);
            marks.add(
                chase.party.at,
                Role::Party,
                Ink::Figure([theme.thing_glyph(Kind::Start), ' ']),
            );
        }
        (Mode::Point(aim), _) => marks.aim(*aim, preview),
        _ => {}
    }
    if let Some(vantage) = &editor.open.vantage {
        let glyphs = [theme.thing_glyph(Kind::Start), theme.glyph(Glyph::one_way(vantage.facing))];
        marks.add(vantage.at, Role::Party, Ink::Figure(glyphs));
    } else if !matches!(editor.input.mode, Mode::Chase(_) | Mode::Replay(..)) {
        if let Some(pen) = editor.pen().filter(|pen| pen.tip != PenTip::Tunnel) {
            let arrow = theme.glyph(Glyph::one_way(pen.side));
            marks.add(editor.open.cursor, Role::Cursor, Ink::Sign(arrow));
        }
        marks.add(editor.open.cursor, Role::Cursor, Ink::Cursor);
    }
    marks.marks
}

impl Marks<'_> {
    fn add(&mut self, place: Place, role: Role, ink: Ink) {
        if place.floor == self.editor.open.cursor.floor && self.visible.contains(place.square) {
            self.marks.push(MapMark { square: place.square, style: self.theme.style(role), ink });
        }
    }

    fn dots(&mut self, path: &[Place], role: Role, glyph: Glyph) {
        for place in path {
            self.add(*place, role, Ink::Dot(self.theme.glyph(glyph)));
        }
    }

    /// Lights what the thing under the cursor links to and from, and the squares that its fault
    /// relates to.
    fn links(&mut self, here: Option<FaultRef>) {
        let editor = self.editor;
        if let Some((key, thing)) = editor.open.things_here().first() {
            self.wires(*key);
            self.own_squares(thing);
            let outline =
                thing.size.map(|_| thing.rect()).and_then(|room| room.intersection(self.visible));
            for square in outline.into_iter().flat_map(Rect::squares) {
                self.add(square.on(thing.floor), Role::Related, Ink::Tint);
            }
        }
        let related = here.map(|found| found.message().related);
        for place in related.into_iter().flatten() {
            let is_bare =
                place.floor != editor.open.cursor.floor || editor.floor().is_bare(place.square);
            self.add(place, if is_bare { Role::Related } else { Role::Lit }, Ink::Tint);
        }
    }

    /// Draws the wires of a thing's puzzle, and lights its parts and the thing's other links.
    fn wires(&mut self, key: ThingKey) {
        let editor = self.editor;
        let plan = editor.plan();
        let floor = editor.floor();
        let joins = wires::joins(plan, key);
        let square_of = |end: ThingKey| {
            let thing = plan.thing(end);
            if thing.floor == floor.handle { Some(thing.at) } else { None }
        };
        let pairs = joins.iter().filter_map(|(from, to)| square_of(*from).zip(square_of(*to)));
        for (square, glyphs) in wires::lay(self.theme, pairs, self.visible) {
            self.add(square.on(floor.handle), Role::Wire, Ink::Wire(glyphs));
        }
        // In a play, a thing's colour says whether it is on.
        if editor.input.mode.party().is_some() {
            return;
        }
        let parts = joins.iter().flat_map(|(from, to)| [*from, *to]);
        let parts: BTreeSet<_> = parts.chain(plan.linked_with(key).take(100)).collect();
        for &other in parts.iter().filter(|other| **other != key) {
            let place = plan.thing(other).place();
            let span = floor.door(other).map_or(Rect::of(place.square), |door| door.span);
            for square in span.intersection(self.visible).into_iter().flat_map(Rect::squares) {
                self.add(square.on(place.floor), Role::Lit, Ink::Tint);
            }
        }
        let sequences = parts.iter().filter(|part| plan.thing(**part).kind == Kind::Sequence);
        if let [only] = Vec::from_iter(sequences)[..] {
            self.number(&plan.circuit().order_of(*only));
        }
    }

    /// Shows the turn of each trigger in an order. One that has several turns shows its first.
    fn number(&mut self, order: &[ThingKey]) {
        for (index, trigger) in order.iter().enumerate().take(99).rev() {
            let thing = self.editor.plan().thing(*trigger);
            let glyphs = with_number(self.theme.sign_of(thing).0, index + 1);
            self.add(thing.place(), Role::Lit, Ink::Figure(glyphs));
        }
    }

    /// The triggers that are being joined into a puzzle.
    fn group(&mut self, group: &TriggerGroup) {
        for member in &group.members {
            self.add(self.editor.plan().thing(*member).place(), Role::Selection, Ink::Tint);
        }
        if let GroupRule::InOrder(order) = &group.rule {
            self.number(order);
        }
    }

    /// The squares that a thing's fields name. Those of a list are numbered in its order.
    fn own_squares(&mut self, thing: &Thing) {
        for field in thing.own_fields().iter().filter(|field| field.holds == FieldType::Square) {
            let squares: Vec<_> =
                thing.items_or_default(field).iter().flat_map(value::square).take(99).collect();
            // Backward, so that a square which is passed twice shows its first number.
            for (index, square) in squares.into_iter().enumerate().rev() {
                let place = square.on(thing.floor);
                if field.is_list && square != thing.at {
                    let mut digits = (index + 1).to_string().chars().collect::<Vec<_>>();
                    digits.push(' ');
                    self.add(place, Role::Lit, Ink::Figure([digits[0], digits[1]]));
                } else {
                    self.add(place, Role::Related, Ink::Tint);
                }
            }
        }
    }

    /// What differs from the last commit.
    fn changes(&mut self) {
        let floor = self.editor.open.cursor.floor;
        let visible = self.visible;
        let differences = self.editor.open.changes.iter().flat_map(|report| &report.differences);
        let areas =
            differences.filter(|(it, _)| it.floor == Some(floor)).flat_map(|(it, _)| &it.areas);
        for square in areas.filter_map(|area| area.intersection(visible)).flat_map(Rect::squares) {
            self.add(square.on(floor), Role::Lit, Ink::Tint);
            self.add(square.on(floor), Role::Lit, Ink::Sign(self.theme.glyph(Glyph::Changed)));
        }
    }

    /// Every square of each patch that is in conflict.
    fn conflicts(&mut self) {
        for (_, note) in self.editor.plan().conflicted() {
            for clash in note.conflicts.iter().flat_map(|conflict| conflict.clashes(note.at)) {
                self.add(
                    clash.square.on(note.floor),
                    Role::ErrorCallout,
                    Ink::Sign(self.theme.glyph(Glyph::Changed)),
                );
            }
        }
    }

    fn faults(&mut self) {
        let checked = &self.editor.open.checked;
        let floor = self.editor.open.cursor.floor;
        let first = self.marks.len();
        let faults = checked.diagnostics().within(checked.sheet(), floor, self.visible);
        for fault in faults.filter(|fault| self.editor.open.view.marks(fault)) {
            let style = self
                .theme
                .style(Role::callout(fault.severity))
                .under(self.theme.style(Role::of(fault.severity)));
            let style = style.dimmed_if(checked.is_stale(fault));
            let ink = Ink::Sign(self.theme.glyph(Glyph::of(fault.severity)));
            self.marks.extend(fault.at.map(|place| MapMark { square: place.square, style, ink }));
        }
        // They come worst first, and the worst must be on top.
        self.marks[first..].reverse();
    }

    /// A stamp that is not placed yet, in the colour of a selection.
    fn stamp(&mut self, stamp: &Stamp) {
        let theme = self.theme;
        let floor = stamp.floor_for(&self.editor.floor());
        let by = self.editor.open.cursor.square - stamp.area.first;
        let Some(shown) = stamp.area.intersection(self.visible.shifted(-by)) else { return };
        let style = theme.style(Role::Text).under(theme.style(Role::Selection));
        let tiles =
            shown.squares().zip(Tiles::bare(theme, Moment::BEFORE_PLAY, floor, shown).tiles);
        for (square, tile) in tiles.filter(|(square, _)| floor.is_open_or_wall(*square)) {
            let glyphs =
                if floor.is_open(square) { tile.glyphs } else { [theme.glyph(Glyph::Ghost); 2] };
            self.marks.push(MapMark { square: square + by, style, ink: Ink::Figure(glyphs) });
        }
    }

    fn aim(&mut self, aim: Gesture, preview: Option<&Preview>) {
        let cursor = self.editor.open.cursor;
        let theme = self.theme;
        let area = match aim {
            Gesture::Room(from) if from.floor == cursor.floor => {
                Some(Rect::between(from.square, cursor.square))
            }
            Gesture::Carry(area, held, _) => Some(area.shifted(cursor.square - held.square)),
            _ => None,
        };
        if let Some(stamp) = self.editor.input.stamp.as_ref().filter(|_| aim == Gesture::Stamp) {
            self.stamp(stamp);
        }
        if let Some(group) = self.editor.input.group.as_ref().filter(|_| aim == Gesture::Group) {
            self.group(group);
        }
        let squares = area
            .and_then(|area| area.intersection(self.visible))
            .into_iter()
            .flat_map(Rect::squares);
        let is_room = matches!(aim, Gesture::Room(_));
        for square in squares {
            self.add(
                square.on(cursor.floor),
                Role::Selection,
                if is_room { Ink::Dot(theme.glyph(Glyph::Floor)) } else { Ink::Tint },
            );
        }
        for (square, ground) in preview.iter().flat_map(|preview| &preview.squares) {
            let is_door = preview.is_some_and(|preview| preview.door == Some(*square));
            let glyph = if is_door {
                theme.thing_glyph(Kind::Door)
            } else {
                theme.glyph(Glyph::terrain(ground.terrain))
            };
            self.add(
                square.on(cursor.floor),
                Role::Chosen,
                Ink::Figure([glyph, theme.height_mark(ground.height)]),
            );
        }
        if let Gesture::Move(key) | Gesture::Connect(key) | Gesture::Precede(key) = aim {
            let thing = self.editor.plan().thing(key);
            if thing.floor == cursor.floor {
                let line: Vec<_> = thing
                    .at
                    .line_to(cursor.square)
                    .take(2 * crate::sheet::limits::SIDE as usize)
                    .map(|square| square.on(cursor.floor))
                    .collect();
                self.dots(&line, Role::Ahead, Glyph::Ahead);
            }
            self.add(thing.place(), Role::Selection, Ink::Tint);
            if matches!(aim, Gesture::Move(_)) {
                self.add(cursor, Role::Selection, Ink::Figure([theme.sign_of(thing).0, ' ']));
            }
        }
    }
}
