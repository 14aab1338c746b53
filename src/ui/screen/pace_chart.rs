//! The chart of the pace panel. The play runs from left to right, and each fight is a bar as high as
//! its threat. Under the bars are the rests, the loot and the timed gates, and then the longest
//! stretch with no rest.

use super::canvas::{Canvas, width};
use super::pace::click_on;
use super::{Area, cut_bottom, cut_left, cut_right, cut_top};
use crate::look::{Depth, Glyph, Role, Style};
use crate::sheet::{Kind, words};
use crate::travel::pace::{Column, Pace};

/// `here` is the row that the cursor is on.
pub(crate) fn draw(canvas: &mut Canvas, pace: &Pace, here: Option<usize>, mut area: Area) {
    canvas.fill(area, Role::Panel);
    cut_left(&mut area, 1);
    cut_right(&mut area, 1);
    let columns = pace.columns(area.width.into());
    if columns.is_empty() || area.height < 4 {
        return;
    }
    let mut heading = cut_top(&mut area, 1);
    let stretch_line = cut_bottom(&mut area, 1);
    let axis = cut_bottom(&mut area, 1);
    // A short play has fewer steps than the chart has cells, so its columns are spread out.
    let count = columns.len();
    let x_of =
        |column: usize| area.x + (column * usize::from(area.width - 1) / (count - 1).max(1)) as u16;
    let x_of_row = |index: usize| x_of(pace.column_of(pace.rows[index].steps, count));

    let highest = columns.iter().map(total).fold(0.0, f64::max);
    for cell in axis.positions() {
        canvas.stamp(cell.x, cell.y, canvas.theme.glyph(Glyph::LineAcross), Role::Faint);
    }
    if let Some(x) = here.map(x_of_row) {
        for y in area.top()..area.bottom() {
            canvas.stamp(x, y, canvas.theme.glyph(Glyph::LineDown), Role::Text);
        }
        canvas.fill(Area::new(x, axis.y, 1, 1), Role::Chosen);
    }
    for (index, column) in columns.iter().enumerate() {
        let x = x_of(index);
        draw_bar(canvas, column, highest, Area { x, width: 1, ..area });
        let kind = match column {
            Column { has_rest: true, .. } => Kind::Rest,
            Column { has_timed_gate: true, .. } => Kind::Timer,
            Column { has_loot: true, .. } => Kind::Chest,
            _ => continue,
        };
        // Loot is common, and would drown the rests.
        let style = match kind {
            Kind::Chest => canvas.theme.style(Role::Muted),
            _ => Style { bg: None, ..canvas.theme.thing_style(kind) },
        };
        let glyph = canvas.theme.thing_glyph(kind).to_string();
        canvas.write_styled(&mut Area::new(x, axis.y, 1, 1), &glyph, style);
    }
    // The first row of each column is the one on top.
    for index in (0..pace.rows.len()).rev() {
        let bar = Area::new(x_of_row(index), area.y, 1, area.height + 1);
        canvas.targets.clickable.push((bar, click_on(index)));
    }
    draw_key(canvas, highest, &mut heading);
    if let Some(stretch) = pace.longest_stretch {
        draw_stretch(canvas, stretch.steps, [stretch.from, stretch.to].map(x_of_row), stretch_line);
    }
}

fn total(column: &Column) -> f64 {
    column.forced.number() + column.optional.number()
}

/// With no colour, the optional part of a bar has a lighter shade.
fn optional_glyph(canvas: &Canvas) -> Glyph {
    let is_plain = canvas.theme.depth == Depth::None || canvas.theme.glyph(Glyph::Wall).is_ascii();
    if is_plain { Glyph::Ghost } else { Glyph::Wall }
}

fn draw_key(canvas: &mut Canvas, highest: f64, line: &mut Area) {
    if highest == 0.0 {
        canvas.write(line, "no fights", Role::Muted);
        return;
    }
    canvas.write(line, &canvas.glyph(Glyph::Wall), Role::Error);
    canvas.write(line, " forced ", Role::Muted);
    canvas.write(line, &canvas.glyph(optional_glyph(canvas)), Role::Muted);
    canvas.write(line, " optional", Role::Muted);
    let top = (highest * 100.0).round() / 100.0;
    let scales = [format!("the top is threat {top}"), format!("(top {top})")];
    if let Some(scale) = scales.iter().find(|scale| width(scale) < line.width) {
        canvas.write(&mut cut_right(line, width(scale)), scale, Role::Muted);
    }
}

/// The forced fights are at the foot, and the optional ones on them. It goes up by half cells.
fn draw_bar(canvas: &mut Canvas, column: &Column, highest: f64, bar: Area) {
    if total(column) == 0.0 {
        return;
    }
    let halves = |threat: f64| (threat / highest * f64::from(2 * bar.height)).ceil() as u16;
    let forced = halves(column.forced.number());
    let all = halves(total(column));
    let optional = optional_glyph(canvas);
    for level in 0..bar.height {
        let y = bar.bottom() - 1 - level;
        let (glyph, role) = match (forced.saturating_sub(2 * level), all.saturating_sub(2 * level))
        {
            (2.., _) => (Glyph::Wall, Role::Error),
            (1, 2..) if optional == Glyph::Wall => {
                let style = Style {
                    bg: canvas.theme.style(Role::Muted).fg,
                    ..canvas.theme.style(Role::Error)
                };
                canvas.put(bar.x, y, canvas.theme.glyph(Glyph::HalfLower), style);
                continue;
            }
            (1, _) => (Glyph::HalfLower, Role::Error),
            (0, 1) if optional == Glyph::Wall => (Glyph::HalfLower, Role::Muted),
            (0, 1..) => (optional, Role::Muted),
            (0, 0) => break,
        };
        canvas.stamp(bar.x, y, canvas.theme.glyph(glyph), role);
    }
}

/// A bracket under the stretch. Its label goes inside it, or else beside it.
fn draw_stretch(canvas: &mut Canvas, steps: usize, [from, to]: [u16; 2], line: Area) {
    for x in from..=to {
        let glyph = match x {
            _ if from == to => Glyph::Up,
            _ if x == from => Glyph::CornerSouthWest,
            _ if x == to => Glyph::CornerSouthEast,
            _ => Glyph::LineAcross,
        };
        canvas.stamp(x, line.y, canvas.theme.glyph(glyph), Role::Warning);
    }
    let in_full = format!(" no rest for {} ", words::large_count(steps, "step"));
    for label in [in_full, format!(" no rest {steps} "), format!(" {steps} ")] {
        let columns = width(&label);
        let x = if to - from > columns {
            from + (to - from + 1 - columns) / 2
        } else if line.right() - to > columns {
            to + 1
        } else if from - line.x >= columns {
            from - columns
        } else {
            continue;
        };
        let mut room = Area::new(x, line.y, columns, 1);
        canvas.fill(room, Role::Panel);
        canvas.write(&mut room, &label, Role::Muted);
        return;
    }
}
