//! The panel under the map. It lists the faults, unless something else has been asked for.

use super::canvas::Canvas;
use super::status::{draw_hints, hints_width};
use super::{Area, changes, list, order, pace, refuge, roster};
use crate::checks::Fault;
use crate::editor::{ChangeReport, Editor, OrderReport, RefugeReport};
use crate::look::Role;
use crate::travel::chase::Chase;

pub(crate) enum Foot<'a> {
    Faults,
    Monsters(&'a Chase),
    /// `None` until it is first found.
    Refuge(Option<&'a RefugeReport>),
    Pace,
    Order(&'a OrderReport),
    Changes(&'a ChangeReport),
}

impl<'a> Foot<'a> {
    pub(crate) fn of(editor: &'a Editor) -> Self {
        if let Some(chase) = editor.input.mode.hunt().filter(|chase| !chase.members.is_empty()) {
            Self::Monsters(chase)
        } else if editor.open.pacing.fled_pack.is_some() && editor.monster().is_none() {
            Self::Refuge(editor.refuge())
        } else if editor.open.pacing.shows_panel {
            Self::Pace
        } else if let Some(report) = editor.open.shown_order() {
            Self::Order(report)
        } else if let Some(report) = &editor.open.changes {
            Self::Changes(report)
        } else {
            Self::Faults
        }
    }

    /// Its height on a screen of `tall` rows. That does not follow the faults or the monsters as
    /// they come and go, so that the map does not jump.
    pub(crate) fn rows(&self, editor: &Editor, tall: u16) -> u16 {
        let least_screen = if editor.open.vantage.is_some() { 30 } else { 14 };
        let has_room = tall >= least_screen;
        let usual = if has_room { (tall / 9).clamp(1, 6) } else { 0 };
        let (wanted, most) = match self {
            Self::Monsters(chase) if has_room => (chase.members.len(), tall / 6),
            Self::Pace if has_room => (pace::MOST_ROWS, tall / 3),
            Self::Refuge(Some(report)) => (1 + report.pursuers.len(), tall / 4),
            Self::Faults | Self::Monsters(_) | Self::Pace | Self::Refuge(None) => return usual,
            Self::Order(report) => (report.lines.len(), tall / 4),
            Self::Changes(report) => (report.differences.len(), tall / 4),
        };
        usual.max(wanted.min(most.into()) as u16)
    }

    /// `here` is the fault under the cursor.
    pub(crate) fn draw(
        &self,
        canvas: &mut Canvas,
        editor: &Editor,
        here: Option<&Fault>,
        area: Area,
    ) {
        match self {
            Self::Faults => list::draw(canvas, editor, here, area),
            Self::Monsters(chase) => roster::draw(canvas, editor, chase, area),
            Self::Refuge(report) => refuge::draw(canvas, editor, *report, area),
            Self::Pace => pace::draw(canvas, editor, area),
            Self::Order(report) => order::draw(canvas, editor, report, area),
            Self::Changes(report) => changes::draw(canvas, editor, report, area),
        }
    }
}

/// The first line of a panel: its name, a summary, and at the right such keys as there is room for.
pub(super) fn draw_title(
    canvas: &mut Canvas,
    mut line: Area,
    name: &str,
    summary: &str,
    keys: &[(String, &str)],
) {
    canvas.fill(line, Role::Bar);
    canvas.write(&mut line, &format!(" {name} "), Role::Accent);
    canvas.write(&mut line, &format!(" {summary} "), Role::Bar);
    let mut keys = keys;
    while hints_width(keys) > line.width {
        keys = &keys[..keys.len() - 1];
    }
    draw_hints(canvas, &mut line, keys);
}
