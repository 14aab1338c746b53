//! The first-person view, with its captions, and the small one in the inspector.

use super::canvas::{Canvas, width, wrap};
use super::{Area, Buffer, Targets};
use crate::checks::{Fault, FaultRef};
use crate::editor::{Command, Editor, Messages, Mode, Vantage};
use crate::look::{Colour, Depth, Glyph, Role, Style};
use crate::sheet::{Place, Rect};
use crate::sight::{Camera, Caption, CaptionText, Eye, Frame, Light, Monsters, Scene};
use crate::travel::Body;

/// Faults are marked this many squares off, and no more of them than `MOST_MARKED`.
const MARKED: i32 = 10;
const MOST_MARKED: usize = 48;
const MOST_CAPTIONS: usize = 8;
/// The inspector's view is too small to show anything further off than this many squares.
const PREVIEW_RANGE: i32 = 10;

/// `covered` is a part of the view that something else will be drawn over.
pub(crate) fn draw(
    canvas: &mut Canvas,
    editor: &Editor,
    vantage: &Vantage,
    here: &[FaultRef],
    area: Area,
    covered: Area,
) {
    let party = editor.input.mode.party();
    let monsters = match &editor.input.mode {
        Mode::Chase(chase) if chase.is_hunted => {
            let is_near = |at: Place| {
                at.floor == vantage.at.floor
                    && at.square.distance(vantage.at.square) <= Scene::RANGE
            };
            Monsters::At(
                chase
                    .chasers()
                    .filter(|it| is_near(it.at))
                    .map(|it| (&*it.body, it.at.square))
                    .collect(),
            )
        }
        _ => Monsters::InTheirPacks,
    };
    let scene = Scene {
        moment: editor.moment(&party),
        monsters,
        faults: faults_near(editor, vantage.at),
        ..Scene::new(editor.plan().floor(vantage.at.floor), canvas.theme)
    };
    let frame = paint(canvas, &scene, vantage.eye(), area);
    // A margin sets the small map off from the picture.
    let covered = Area::new(
        covered.x.saturating_sub(1),
        covered.y,
        covered.width + 1,
        covered.height + u16::from(!canvas.theme.has_pixels()),
    )
    .intersection(area);
    canvas.fill(covered, Role::Panel);
    if editor.user.panels.messages == Messages::Marks || editor.input.overlays.last().is_some() {
        return;
    }
    let underfoot = editor
        .open
        .checked
        .diagnostics()
        .at(editor.sheet(), vantage.at)
        .find(|it| editor.open.view.marks(it));
    let in_banner = here.first().copied().or_else(|| editor.open.checked.look_up(underfoot?));
    let mut taken = vec![covered];
    taken.extend(banner(canvas, editor, in_banner, !here.is_empty(), area));
    let is_in_banner = |fault: &Fault| in_banner.is_some_and(|found| found.fault == fault);
    for Caption { x, y, text, .. } in frame.captions.iter().take(MOST_CAPTIONS) {
        let (text, role) = match text {
            CaptionText::Name(name) => (name.clone(), Role::Bar),
            CaptionText::Fault(index) => {
                let found = editor
                    .open
                    .checked
                    .look_up(scene.faults[*index])
                    .filter(|found| !is_in_banner(found.fault));
                let Some(found) = found else { continue };
                let severity = found.fault.severity;
                (
                    format!("{} {}", canvas.glyph(Glyph::of(severity)), found.message().brief),
                    Role::callout(severity),
                )
            }
        };
        let columns = (width(&text) + 2).min(area.width).min(48);
        let left =
            area.x + (x - i32::from(columns) / 2).clamp(0, (area.width - columns).into()) as u16;
        let row = (y / 2 - 1).clamp(0, i32::from(area.height.max(1)) - 1) as u16;
        let mut lines = (row.saturating_sub(2)..=row)
            .rev()
            .map(|row| Area::new(left, area.y + row, columns, 1));
        if let Some(mut line) =
            lines.find(|line| !taken.iter().any(|other| other.intersects(*line)))
        {
            taken.push(line);
            canvas.fill(line, role);
            canvas.write(&mut line, &format!(" {text}"), role);
        }
    }
}

/// What the party would see from the cursor's square.
pub(crate) fn draw_preview(
    canvas: &mut Canvas,
    editor: &Editor,
    area: Area,
    kept: &mut Option<Buffer>,
) {
    kept.take_if(|kept| kept.area != area);
    canvas.targets.has_old_preview = kept.is_some();
    let preview = kept.get_or_insert_with(|| {
        let plan = editor.plan();
        let cursor = editor.open.cursor;
        let mut preview = Buffer::empty(area);
        let scene = Scene {
            faults: faults_near(editor, cursor),
            range: PREVIEW_RANGE,
            ..Scene::new(editor.floor(), canvas.theme)
        };
        let eye = Eye::of(plan, &Body::party(plan.rules()), cursor, editor.open.facing, 0);
        paint(&mut Canvas::new(&mut preview, canvas.theme, Targets::default()), &scene, eye, area);
        preview
    });
    for (position, cell) in area.positions().zip(&preview.content) {
        canvas.buffer[position].clone_from(cell);
    }
}

fn faults_near(editor: &Editor, place: Place) -> Vec<&Fault> {
    let near = editor.open.checked.diagnostics().within(
        editor.sheet(),
        place.floor,
        Rect::of(place.square).widened(MARKED),
    );
    let mut faults: Vec<_> = near.filter(|fault| editor.open.view.marks(fault)).collect();
    faults.sort_by_key(|fault| fault.at.map(|at| at.square.distance(place.square)));
    faults.truncate(MOST_MARKED);
    faults
}

/// Each cell is two pixels, one above the other.
fn paint(canvas: &mut Canvas, scene: &Scene, eye: Eye, area: Area) -> Frame {
    let theme = canvas.theme;
    let columns = usize::from(area.width);
    let frame = scene.render(Camera::new(eye, columns, 2 * usize::from(area.height)));
    if !theme.has_pixels() {
        let ground = theme.style(Role::Text);
        for (cell, stroke) in area.positions().zip(frame.outline(theme)) {
            canvas.put(
                cell.x,
                cell.y,
                stroke.glyph,
                Style { fg: stroke.colour, bold: stroke.is_bold, ..ground },
            );
        }
        return frame;
    }
    let pixels = frame.shade(theme, Light::Banded);
    let half_upper = theme.glyph(Glyph::HalfUpper);

    let colour = |rgb @ [red, green, blue]: [u8; 3]| match theme.depth {
        Depth::Full => Colour::Rgb(red, green, blue),
        _ => Colour::shade_in_256(rgb),
    };
    for (line, pair) in area.rows().zip(pixels.chunks(2 * columns.max(1))) {
        // A cell that keeps both colours of the one before it costs the terminal no escape
        // sequence.
        let mut last = (Colour::Default, Colour::Default);
        for (x, (upper, lower)) in (line.x..).zip(pair[..columns].iter().zip(&pair[columns..])) {
            let upper = colour(*upper);
            let lower = colour(*lower);
            let glyph = match (upper, lower) {
                (upper, lower) if upper == lower && lower == last.1 => ' ',
                (upper, lower) if (lower, upper) == last => theme.glyph(Glyph::HalfLower),
                (upper, lower) => {
                    last = (upper, lower);
                    if upper == lower { ' ' } else { half_upper }
                }
            };
            canvas.put(
                x,
                line.y,
                glyph,
                Style { fg: Some(last.0), bg: Some(last.1), ..Style::default() },
            );
        }
    }
    frame
}

/// The fault ahead or underfoot, or else the note, in full along the bottom of the view. Returns
/// the room that it took.
fn banner(
    canvas: &mut Canvas,
    editor: &Editor,
    in_banner: Option<FaultRef>,
    is_ahead: bool,
    area: Area,
) -> Option<Area> {
    let (paragraphs, role) = match in_banner {
        Some(found) => {
            let fix = found
                .fix()
                .filter(|_| is_ahead)
                .map(|fix| format!("  {} to fix: {}", editor.key_for(&Command::Fix), fix.title));
            let sign = canvas.glyph(Glyph::of(found.fault.severity));
            (
                [Some(format!("{sign} {}", found.message().text)), fix],
                Role::callout(found.fault.severity),
            )
        }
        None => {
            let note = editor
                .open
                .things_here()
                .into_iter()
                .find_map(|(_, thing)| editor.plan().note_text(thing))?;
            ([Some(note), None], Role::InfoCallout)
        }
    };
    let lines: Vec<_> = paragraphs
        .iter()
        .flatten()
        .flat_map(|text| wrap(text, area.width.saturating_sub(6).min(88)))
        .collect();
    let rows = (lines.len() as u16).min(4).min(area.height / 3);
    let columns = (lines.iter().map(|line| width(line)).max()? + 2).min(area.width);
    let room = Area::new(area.x + (area.width - columns) / 2, area.bottom() - rows, columns, rows);
    canvas.fill(room, role);
    for (mut line, text) in room.rows().zip(&lines) {
        canvas.write(&mut line, &format!(" {text}"), role);
    }
    Some(room)
}
