//! Divides the screen among the bars, the panels and the map.

use super::canvas::wrap;
use super::foot::Foot;
use super::{Area, cut_bottom, cut_right, cut_top, rulers};
use crate::editor::{Command, DiskChange, Editor, Panel};
use crate::sheet::Severity;

/// From this width on, the inspector goes at the side unless the user has said otherwise.
const WIDE: u16 = 110;

pub(crate) struct ScreenLayout {
    pub top: Area,
    pub status: Area,
    /// The bars that stay for as long as something is wrong with the files, each with its lines.
    pub notices: Vec<(Area, Vec<String>, Severity)>,
    pub list: Area,
    pub inspector: Panel,
    /// The inspector's area at the side, and its area below. At least one is empty.
    pub side: Area,
    pub strip: Area,
    /// The map with its rulers, and without.
    pub body: Area,
    pub grid: Area,
    /// The first-person view. While it has room, the map is a small one.
    pub view: Area,
}

impl ScreenLayout {
    pub(crate) fn new(editor: &Editor, screen: Area) -> Self {
        let mut body = screen;
        let tall = screen.height;
        let top = cut_top(&mut body, u16::from(tall >= 6));
        let status = cut_bottom(&mut body, u16::from(tall >= 2));
        let mut notices = Vec::new();
        for (text, severity) in notice_texts(editor) {
            let lines = wrap(&text, body.width.saturating_sub(4));
            let rows = (lines.len() as u16).min(3).min(body.height / 3);
            notices.push((cut_top(&mut body, rows), lines, severity));
        }
        let is_inside = editor.open.vantage.is_some();
        let list = cut_bottom(&mut body, Foot::of(editor).rows(editor, tall));
        let inspector = match editor.user.panels.inspector {
            Panel::Auto if screen.width >= WIDE => Panel::Side,
            Panel::Auto => Panel::Below,
            chosen => chosen,
        };
        let has_side = inspector == Panel::Side && screen.width >= 56;
        let side =
            cut_right(&mut body, if has_side { (screen.width / 4).clamp(28, 42) } else { 0 });
        let strip =
            cut_bottom(&mut body, if inspector == Panel::Below && tall >= 18 { 2 } else { 0 });
        if !is_inside {
            let grid = rulers::grid_area(editor, body);
            return Self {
                top,
                status,
                notices,
                list,
                inspector,
                side,
                strip,
                body,
                grid,
                view: Area::default(),
            };
        }
        let grid = match side.height {
            16.. if !side.is_empty() => {
                let rows = (side.height * 2 / 5).min(17);
                Area::new(side.x + 2, side.bottom() - rows, (side.width - 2) & !1, rows)
            }
            _ => {
                let rows = (body.height * 2 / 5).min(9).min(body.width / 8);
                let rows = rows.saturating_sub(1 - rows % 2);
                Area::new(body.right() - 2 * rows, body.y, 2 * rows, rows)
            }
        };
        Self { top, status, notices, list, inspector, side, strip, body: grid, grid, view: body }
    }
}

fn notice_texts(editor: &Editor) -> impl Iterator<Item = (String, Severity)> {
    let title = &editor.open.title;
    let change = editor.open.disk_change.map(|change| match change {
        DiskChange::RulesDeferred => {
            "the rules have changed; they apply when you finish here".to_owned()
        }
        DiskChange::SheetDeferred => {
            format!("{title} has changed on disk; it is loaded when you finish here")
        }
        DiskChange::Conflict => format!(
            "{title} has changed on disk. {} loads it; or keep yours and draw on, and {} asks \
             before overwriting",
            editor.key_for(&Command::Reload),
            editor.key_for(&Command::Write(None))
        ),
    });
    let errors = [editor.open.file_error.clone(), editor.user.recovery_error.clone()];
    errors
        .into_iter()
        .flatten()
        .map(|text| (text, Severity::Error))
        .chain(change.map(|text| (text, Severity::Warning)))
}
