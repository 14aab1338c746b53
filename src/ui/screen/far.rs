//! The zoomed-out map. Each cell holds two blocks of squares, one above the other.

use super::Area;
use super::canvas::Canvas;
use super::map::cells_of;
use super::marks::{Ink, MapMark};
use super::placement::Cover;
use crate::editor::Editor;
use crate::look::{Colour, Glyph, Role, Style, Theme};
use crate::plan::FloorPlan;
use crate::sheet::{Kind, Offset, Rect, Size, Terrain};
use crate::travel::play::Necessity;

/// In a larger block than this, a door that happened to be sampled would only be a speck.
const DOORS_SHOW_TO: i32 = 2;

pub(crate) fn draw(
    canvas: &mut Canvas,
    editor: &Editor,
    grid: Area,
    each: i32,
    marks: &[MapMark],
    cover: &mut Cover,
) {
    let theme = canvas.theme;
    let floor = editor.floor();
    let view = &editor.open.view;
    let samples = samples(each);
    for cell in grid.positions() {
        let corner = view.corner
            + view
                .zoom
                .squares(Offset { x: (cell.x - grid.x).into(), y: (cell.y - grid.y).into() });
        let [upper, lower] = [0, each].map(|y| {
            colour(
                theme,
                editor,
                floor,
                &samples,
                Rect::sized(corner + Offset { x: 0, y }, Size::new(each, each)),
            )
        });
        let is_selected =
            editor.open.selection.is_some_and(|selection| selection.rect().contains(corner));
        let behind = theme.style(if is_selected {
            Role::Selection
        } else if floor.contains(corner) {
            Role::Rock
        } else {
            Role::Void
        });
        let (glyph, fg, bg) = match (upper, lower) {
            (Some(upper), Some(lower)) if upper == lower && !is_selected => {
                (Glyph::Wall, upper, upper)
            }
            (Some(upper), Some(lower)) if !is_selected => (Glyph::HalfUpper, upper, lower),
            (Some(upper), _) => (Glyph::HalfUpper, upper, behind.bg),
            (None, Some(lower)) => (Glyph::HalfLower, lower, behind.bg),
            (None, None) => (Glyph::Void, behind.fg, behind.bg),
        };
        canvas.put(cell.x, cell.y, theme.glyph(glyph), Style { fg, bg, ..behind });
        cover.raise(Area::new(cell.x, cell.y, 1, 1), u32::from(glyph != Glyph::Void) * Cover::OPEN);
    }

    let mut put = |square, glyph, style| {
        if let Some(cell) = cells_of(view, grid, square) {
            canvas.put(cell.x, cell.y, glyph, theme.style(Role::Text).under(style));
        }
    };
    let is_landmark = |kind: Kind| {
        kind.entry().is_landmark || (each == 1 && !kind.is_label() && kind != Kind::Door)
    };
    let are_packs_loose = editor.input.mode.hunt().is_some();
    for (key, thing) in floor.things_in(view.visible()).filter(|(_, thing)| is_landmark(thing.kind))
    {
        if are_packs_loose && thing.kind == Kind::Pack {
            continue;
        }
        let (mut glyph, mut style) = theme.sign_of(thing);
        if let Some(verdicts) = editor.pack_verdicts()
            && let Some(necessity) = verdicts.fights.necessity(key)
        {
            let ([first, second], judged) =
                theme.judged_pack(thing, necessity, [glyph, ' '], style);
            glyph = if necessity == Necessity::NotProven { second } else { first };
            style = judged.dimmed_if(verdicts.is_stale);
        }
        put(thing.at, glyph, style);
    }
    for mark in marks {
        match mark.ink {
            Ink::Dot(glyph) | Ink::Sign(glyph) | Ink::Figure([glyph, _]) => {
                put(mark.square, glyph, mark.style)
            }
            Ink::Wire(_) => {}
            Ink::Tint => put(mark.square, ' ', mark.style),
            Ink::Cursor => put(mark.square, theme.glyph(Glyph::Several), mark.style),
        }
    }
}

/// `None` for a block of rock. Otherwise it is the brighter the more of it is open.
fn colour(
    theme: &Theme,
    editor: &Editor,
    floor: FloorPlan,
    samples: &[Offset],
    block: Rect,
) -> Option<Option<Colour>> {
    block.intersection(floor.bounds())?;
    let side = block.size().width;
    let open = || {
        samples.iter().map(|sample| block.first + *sample).filter(|square| floor.is_open(*square))
    };
    let count = open().count();
    let square = open().nth(count / 2)?;
    let door = (side <= DOORS_SHOW_TO).then(|| floor.doors_over(square).next()).flatten();
    let order = editor.open.shown_order().and_then(|report| report.order.as_ref());
    let full = match door {
        _ if editor.is_shaded(square.on(floor.handle)) => theme.style(Role::Reach).fg,
        _ if let Some(stage) = order.and_then(|it| it.stage(square.on(floor.handle))) => {
            theme.style(Role::hue(stage)).fg
        }
        Some((door, _)) if floor.plan.circuit().gate(door).waits_for_triggers() => {
            theme.style(Role::Locked).bg
        }
        Some(_) => theme.thing_style(Kind::Door).bg,
        None => {
            let Style { fg, bg, .. } =
                theme.ground_style(floor.terrain(square), floor.height(square));
            // The dots of plain floor are too faint to stand for it.
            let fg = if floor.terrain(square) == Terrain::Floor {
                theme.style(Role::Muted).fg
            } else {
                fg
            };
            fg.map(|fg| fg.mixed(bg.unwrap_or(fg), 2, 5))
        }
    };
    let rock = theme.style(Role::Rock).bg;
    // With few colours there are no shades, and a block that is mostly rock is better shown as
    // rock.
    let shows = matches!(full, Some(Colour::Rgb(..))) || 3 * count as i32 > side;
    shows.then(|| {
        full.map(|full| full.mixed(rock.unwrap_or(full), 3 * (side - count as i32), 4 * side))
    })
}

/// One square from each row and each column, so that a corridor across the block is met whichever
/// way it runs. They are scattered, since a diagonal would meet every room of a regular dungeon or
/// none.
fn samples(side: i32) -> Vec<Offset> {
    let is_coprime =
        |stride: &i32| (2..=*stride).all(|factor| stride % factor != 0 || side % factor != 0);
    let stride = (side * 2 / 5..side).find(|stride| *stride > 0 && is_coprime(stride)).unwrap_or(1);
    (0..side).map(|step| Offset { x: step, y: step * stride % side }).collect()
}
