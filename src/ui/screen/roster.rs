//! The monsters of a chase, in place of the list of faults.

use super::canvas::{Canvas, width};
use super::{Area, cut_left};
use crate::editor::roster::{Crowd, CrowdState, crowds};
use crate::editor::{Command, Editor, Mouse};
use crate::look::{Glyph, Role};
use crate::sheet::words;
use crate::travel::chase::Chase;

/// One line of the list. A crowd with many sorts of monster takes several.
struct RosterLine<'a> {
    /// Only its first line has it.
    crowd: Option<&'a Crowd<'a>>,
    names: String,
    /// How many monsters `names` stands for.
    monsters: usize,
}

/// Where they do not all fit, the last line says how many more there are.
pub(crate) fn draw(canvas: &mut Canvas, editor: &Editor, chase: &Chase, area: Area) {
    canvas.fill(area, Role::Text);
    let rows = usize::from(area.height);
    let mut crowds = crowds(editor.plan(), chase);
    crowds.truncate(rows);
    let place = |crowd: &Crowd| super::list::short_place(editor.sheet(), crowd.at);
    let place_width = crowds.iter().map(|crowd| width(&place(crowd))).max().unwrap_or(0) + 2;
    let state_width = crowds.iter().map(|crowd| width(&crowd.state.words())).max().unwrap_or(0) + 2;
    let digits = chase.members.len().to_string().len().max(2) + 1;
    let count_width = digits as u16 + 2;
    let indent = count_width + place_width + state_width;
    let room = area.width.saturating_sub(indent);
    let mut lines: Vec<_> = crowds.iter().flat_map(|crowd| lines_of(crowd, room)).collect();
    let listed = |lines: &[RosterLine]| lines.iter().map(|line| line.monsters).sum::<usize>();
    if lines.len() > rows || listed(&lines) < chase.members.len() {
        lines.truncate(rows.saturating_sub(1));
    }
    let mut areas = area.rows();
    for (line, mut row) in lines.iter().zip(&mut areas) {
        let mut head = cut_left(&mut row, indent);
        if let Some(crowd) = line.crowd {
            let role = match crowd.state {
                CrowdState::HasCaught => Role::Error,
                CrowdState::Chasing => Role::Ahead,
                CrowdState::Stopped(_) | CrowdState::Fought => Role::Muted,
            };
            let count = format!("{:>digits$}", crowd.members.len());
            canvas.write_column(&mut head, count_width, &count, role);
            canvas.write_column(&mut head, place_width, &place(crowd), Role::Text);
            canvas.write(&mut head, &crowd.state.words(), role);
        }
        canvas.write(&mut row, &line.names, Role::Text);
    }
    let more = chase.members.len() - listed(&lines);
    if let Some(mut row) = areas.next().filter(|_| more > 0) {
        canvas.targets.clickable.push((row, Mouse::Command(Command::Monsters)));
        let text = format!(
            "  {}  {}; {} lists them all",
            canvas.glyph(Glyph::Ellipsis),
            words::large_count(more, if lines.is_empty() { "monster" } else { "more monster" }),
            editor.key_for(&Command::Monsters)
        );
        canvas.write(&mut row, &text, Role::Muted);
    }
}

fn lines_of<'a>(crowd: &'a Crowd, columns: u16) -> Vec<RosterLine<'a>> {
    let mut lines = vec![RosterLine { crowd: Some(crowd), names: String::new(), monsters: 0 }];
    for (name, count) in crowd.names() {
        let last = lines.last_mut().expect("it begins with a line");
        if last.monsters > 0 {
            last.names += ", ";
            if width(&last.names) + width(&name) + 2 > columns {
                lines.push(RosterLine { crowd: None, names: name, monsters: count });
                continue;
            }
        }
        last.names += &name;
        last.monsters += count;
    }
    lines
}
