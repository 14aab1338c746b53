//! The messages that stand on the map beside their squares.

use std::collections::BTreeSet;

use super::canvas::{Canvas, width, wrap};
use super::map::cells_of;
use super::placement::{Cover, Placement};
use super::{Area, Span, wires};
use crate::checks::{Fault, FaultRef, Message};
use crate::editor::command::Resolution;
use crate::editor::{Command, Editor, Messages, Mode, Overlay};
use crate::look::{Glyph, Role};
use crate::sheet::{Place, Rect, words};
use crate::travel::{Body, Stop};

/// A long message takes whichever of these widths hides less.
const WIDTHS: [u16; 2] = [48, 72];
/// These break its sentences up, so they are only for where there is no other room.
const NARROW_WIDTHS: [u16; 2] = [34, 22];
/// More short messages than this are a wall of text; the marks and the list have the rest.
const MOST_SHORT: usize = 10;
/// A small map has room for fewer: one for this many of its cells.
const CELLS_FOR_EACH: usize = 400;
/// Short messages together may hide no more than would this share of the map in open floor.
const SHARE_HIDDEN: u32 = 30;
/// A message keeps off no more than this many of the squares that it speaks of.
const MOST_SPOKEN_OF: usize = 32;

struct Callout {
    at: Place,
    /// The mark that starts it, and the role of that and of its leader.
    sign: (char, Role),
    wash: Role,
    paragraphs: Vec<Span>,
    /// Stands in where there is no room for the paragraphs.
    brief: String,
    is_stale: bool,
}

/// `here` is the faults under the cursor.
pub(crate) fn draw(
    canvas: &mut Canvas,
    editor: &Editor,
    here: &[FaultRef],
    grid: Area,
    cover: &mut Cover,
) {
    if editor.input.overlays.last().is_some_and(|overlay| !matches!(overlay, Overlay::Prompt(_))) {
        return;
    }
    let mut painter = Painter { canvas, editor, grid, cover, shown: 0 };
    for (body, stop) in stops(editor) {
        // Only a chase has more than one monster to tell apart.
        let name = matches!(editor.input.mode, Mode::Chase(_))
            .then(|| (Role::Accent, body.name.to_string()));
        let paragraphs = name
            .into_iter()
            .chain([(Role::MonsterCallout, stop.reason.message(editor.plan(), body))])
            .collect();
        let sign = (painter.canvas.theme.glyph(Glyph::Error), Role::Ahead);
        let brief = format!("{}: {}", body.name, stop.reason.code());
        painter.show(
            &Callout {
                at: stop.at,
                sign,
                wash: Role::MonsterCallout,
                paragraphs,
                brief,
                is_stale: false,
            },
            u32::MAX,
        );
    }
    if editor.user.panels.messages == Messages::Marks
        || !matches!(editor.input.mode, Mode::Draw | Mode::Monster | Mode::Replay(..))
    {
        return;
    }
    let here: Vec<_> = here.iter().copied().filter(|found| found.fault.at.is_some()).collect();
    let most = (editor.open.view.room.area() / CELLS_FOR_EACH).clamp(1, MOST_SHORT);
    let others = (editor.user.panels.messages == Messages::All)
        .then(|| nearest(editor, here.first().and_then(|it| it.fault.at), most));
    let others =
        others.into_iter().flatten().filter_map(|fault| editor.open.checked.look_up(fault));
    let mut others: Vec<_> = others.map(|found| (found, found.message())).collect();
    painter.keep_clear(&here.first().map(|found| found.message().related).unwrap_or_default());
    for (_, message) in &others {
        painter.keep_clear(&message.related);
    }
    if let Some(found) = here.first() {
        painter.show(&painter.in_full(*found, here.len() - 1), u32::MAX);
    }
    if matches!(editor.input.mode, Mode::Draw | Mode::Monster) && editor.open.selection.is_none() {
        painter.note();
        painter.wires_elsewhere();
    }

    others.truncate(
        (editor.open.view.room.area() / CELLS_FOR_EACH).saturating_sub(painter.shown).max(1),
    );
    // In an order that the cursor has no part in, so that they stay put as it moves.
    others.sort_by_key(|(found, _)| found.fault);
    let mut allowance = grid.area() * Cover::OPEN / SHARE_HIDDEN;
    for (found, message) in others {
        allowance -= painter.show(&painter.of_fault(found, message.brief, Vec::new()), allowance);
    }
}

/// Says which monster is being stopped, and by what.
fn stops(editor: &Editor) -> Vec<(&Body, Stop)> {
    match (&editor.input.mode, &editor.open.monster) {
        (Mode::Monster, Some(monster)) => {
            monster.stop().map(|stop| (&monster.body, stop)).into_iter().collect()
        }
        (Mode::Replay(replay, _), _) => {
            replay.stop.map(|stop| (&replay.body, stop)).into_iter().collect()
        }
        (Mode::Chase(chase), _) => {
            let stopped = chase.chasers().filter_map(|member| Some((&*member.body, member.stop?)));
            // A monster that is stopped by rock gets no message.
            let blocked = stopped.filter(|(_, stop)| {
                stop.reason != crate::travel::Reason::Rock
                    && stop.at.floor == editor.open.cursor.floor
            });
            let mut shown: Vec<_> = blocked
                .filter(|(_, stop)| editor.open.view.visible().contains(stop.at.square))
                .collect();
            shown
                .sort_by_key(|(_, stop)| (stop.at.square.distance(chase.party.at.square), stop.at));
            shown.dedup_by_key(|(body, stop)| (body.name.clone(), *stop));
            shown.truncate(3);
            shown
        }
        _ => Vec::new(),
    }
}

/// The worst fault of each of the marked squares nearest to the cursor, but for the one shown in
/// full.
fn nearest(editor: &Editor, shown: Option<Place>, most: usize) -> Vec<&Fault> {
    let checked = &editor.open.checked;
    let cursor = editor.open.cursor;
    let area = editor.open.view.visible().intersection(Rect::of(cursor.square).widened(100));
    let faults = area
        .into_iter()
        .flat_map(|area| checked.diagnostics().within(checked.sheet(), cursor.floor, area));
    let mut faults: Vec<_> =
        faults.filter(|fault| fault.at != shown && editor.open.view.lists(fault)).collect();
    faults.sort_by_key(|fault| fault.at.map(|at| (at.square.distance(cursor.square), at.square)));
    faults.dedup_by_key(|fault| fault.at);
    faults.truncate(most);
    faults
}

struct Painter<'a, 'b> {
    canvas: &'a mut Canvas<'b>,
    editor: &'a Editor,
    grid: Area,
    cover: &'a mut Cover,
    shown: usize,
}

impl Painter<'_, '_> {
    fn of_fault(&self, found: FaultRef, brief: String, paragraphs: Vec<Span>) -> Callout {
        let severity = found.fault.severity;
        let sign = (self.canvas.theme.glyph(Glyph::of(severity)), Role::of(severity));
        Callout {
            at: found.fault.at.unwrap_or(self.editor.open.cursor),
            sign,
            wash: Role::callout(severity),
            paragraphs,
            brief,
            is_stale: found.is_stale,
        }
    }

    fn in_full(&self, found: FaultRef, others: usize) -> Callout {
        let Message { brief, text: message, lines, .. } = found.message();
        let wash = Role::callout(found.fault.severity);
        // Beside its square a message need not say where it is, if its figures follow in brackets.
        let figures =
            message.split_once(&format!("{brief} (")).and_then(|(_, rest)| rest.strip_suffix(')'));
        let mut paragraphs = figures.map_or_else(
            || vec![(wash, message.clone())],
            |figures| vec![(wash, brief.clone()), (wash, figures.to_owned())],
        );
        let key = |command| self.editor.key_for(command);
        if !lines.is_empty() {
            paragraphs = lines.into_iter().map(|line| (wash, line)).collect();
        }
        let [ours, theirs] =
            &[Resolution::Ours, Resolution::Theirs].map(|side| Command::Resolve(side, None));
        let offers = [
            found
                .fault
                .check
                .is_merge_conflict()
                .then(|| format!("{} takes ours; {} takes theirs", key(ours), key(theirs))),
            found.fix().map(|fix| format!("{} to fix: {}", key(&Command::Fix), fix.title)),
            (found.has_replay() && !matches!(self.editor.input.mode, Mode::Replay(..)))
                .then(|| format!("{} to replay it", key(&Command::Replay))),
            Some(self.editor.open.checked.diagnostics().followers(found.fault))
                .filter(|count| *count > 0 && !self.editor.open.view.is_unfolded)
                .map(|count| {
                    format!("{} to unfold the {count} that it causes", key(&Command::Unfold))
                }),
            found.fault.cause.as_ref().and_then(|cause| {
                let at = self.editor.sheet().describe(cause.at?, self.editor.open.cursor.floor);
                Some(format!("follows from the {} at {at}", cause.check.code))
            }),
            (others > 0).then(|| format!("{others} more here")),
        ];
        let offers: Vec<_> = offers.into_iter().flatten().collect();
        if !offers.is_empty() {
            paragraphs.push((Role::Accent, offers.join("; ")));
        }
        self.of_fault(found, brief, paragraphs)
    }

    /// Keeps messages off some squares.
    fn keep_clear(&mut self, places: &[Place]) {
        let here = places
            .iter()
            .filter(|place| place.floor == self.editor.open.cursor.floor)
            .take(MOST_SPOKEN_OF);
        for cells in
            here.filter_map(|place| cells_of(&self.editor.open.view, self.grid, place.square))
        {
            self.cover.raise(cells, Cover::SPOKEN_OF);
        }
    }

    /// A wire cannot be drawn to another floor, so this says where it goes.
    fn wires_elsewhere(&mut self) {
        let plan = self.editor.plan();
        let at = self.editor.open.cursor;
        let Ok((key, _)) = self.editor.open.thing_here() else { return };
        let joins = wires::joins(plan, key).into_iter();
        let ends: BTreeSet<_> =
            joins.filter(|join| join.0 == key || join.1 == key).flat_map(<[_; 2]>::from).collect();
        let far = ends.into_iter().map(|end| plan.thing(end)).filter(|end| end.floor != at.floor);
        let far = words::list(far.map(|end| plan.seen_from(end, at.floor)));
        if !far.is_empty() {
            let text = format!("wired to {far}");
            let sign = (self.canvas.theme.glyph(Glyph::Junction), Role::Wire);
            let paragraphs = vec![(Role::InfoCallout, text.clone())];
            self.show(
                &Callout {
                    at,
                    sign,
                    wash: Role::InfoCallout,
                    paragraphs,
                    brief: text,
                    is_stale: false,
                },
                u32::MAX,
            );
        }
    }

    /// The note of the thing under the cursor.
    fn note(&mut self) {
        let editor = self.editor;
        if let Some(text) = editor
            .open
            .things_here()
            .into_iter()
            .find_map(|(_, thing)| editor.plan().note_text(thing))
        {
            let sign = (self.canvas.theme.thing_glyph(crate::sheet::Kind::Note), Role::Accent);
            self.show(
                &Callout {
                    at: editor.open.cursor,
                    sign,
                    wash: Role::InfoCallout,
                    paragraphs: vec![(Role::InfoCallout, text.clone())],
                    brief: text,
                    is_stale: false,
                },
                u32::MAX,
            );
        }
    }

    /// Draws a callout if there is room that hides no more than `allowance`, and returns how much
    /// it hid.
    fn show(&mut self, callout: &Callout, allowance: u32) -> u32 {
        let anchor = cells_of(&self.editor.open.view, self.grid, callout.at.square)
            .filter(|_| callout.at.floor == self.editor.open.cursor.floor);
        let Some(anchor) = anchor.filter(|anchor| !anchor.is_empty()) else { return 0 };
        let wrapped = |columns: u16| {
            let lines = callout
                .paragraphs
                .iter()
                .flat_map(|(role, text)| wrap(text, columns).into_iter().map(|line| (*role, line)));
            lines.take(8).collect::<Vec<_>>()
        };
        let survey = self.cover.survey();
        let place = |lines: Vec<Span>| {
            let columns = lines.iter().map(|(_, line)| width(line)).max()?.min(WIDTHS[1]);
            let placement = survey.place(anchor, columns + 4, lines.len() as u16)?;
            (placement.weight <= allowance).then_some((lines, placement))
        };
        let mut shapes = WIDTHS.map(wrapped).to_vec();
        shapes.dedup();
        let best =
            shapes.into_iter().filter_map(place).min_by_key(|(_, placement)| placement.score);
        let one_line = std::iter::once_with(|| vec![(callout.wash, callout.brief.clone())]);
        let squeezed = || NARROW_WIDTHS.into_iter().map(wrapped).chain(one_line).find_map(place);
        let Some((lines, placement)) = best.or_else(squeezed) else { return 0 };
        self.paint(callout, &lines, &placement);
        self.cover.take(&placement);
        self.shown += 1;
        placement.weight
    }

    fn paint(&mut self, callout: &Callout, lines: &[Span], placement: &Placement) {
        let canvas = &mut *self.canvas;
        let (sign, role) = callout.sign;
        for (x, y, glyph) in &placement.leader {
            canvas.stamp(*x, *y, canvas.theme.glyph(*glyph), role);
        }
        canvas.fill(placement.area, callout.wash);
        canvas.stamp(placement.area.x + 1, placement.area.y, sign, role);
        for (row, (role, text)) in placement.area.rows().zip(lines) {
            canvas.write(&mut Area { x: row.x + 3, width: row.width - 4, ..row }, text, *role);
        }
        if callout.is_stale {
            canvas.dim(placement.area);
        }
    }
}
