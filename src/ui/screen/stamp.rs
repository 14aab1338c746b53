//! The picture of a stamp under its menu: its floors side by side.

use super::canvas::Canvas;
use super::{Area, cut_left, cut_top};
use crate::edit::Stamp;
use crate::editor::{Choice, Menu};
use crate::look::{Moment, Role, Tiles};
use crate::sheet::{Rect, Size, Square};

/// How many rows a menu needs for the tallest of its stamps, with the captions. It needs none if it
/// has no stamps.
pub(crate) fn rows_for(menu: &Menu) -> u16 {
    let stamps = menu
        .items()
        .iter()
        .map_while(|item| if let Choice::Stamp(stamp) = &item.choice { Some(stamp) } else { None });
    stamps.map(|stamp| (stamp.area.last.y + 1).min(16) as u16 + 2).max().unwrap_or(0)
}

/// What does not fit is cut off.
pub(crate) fn draw(canvas: &mut Canvas, stamp: &Stamp, mut area: Area) {
    cut_top(&mut area, 1);
    for (number, floor) in (1..).zip(stamp.plan.floors()) {
        cut_left(&mut area, 2);
        let mut own = cut_left(&mut area, (2 * floor.size().width as u16).max(9));
        let caption = match floor.heading.storey {
            _ if stamp.clip.floor_count() == 1 => stamp.clip.size().to_string(),
            Some(storey) => format!("storey {storey}"),
            None => format!("floor {number}"),
        };
        canvas.write(&mut cut_top(&mut own, 1), &caption, Role::Muted);
        let room =
            Rect::sized(Square::default(), Size::new((own.width / 2).into(), own.height.into()));
        let Some(shown) = floor.bounds().intersection(room) else { continue };
        for (square, tile) in
            shown.squares().zip(Tiles::bare(canvas.theme, Moment::BEFORE_PLAY, floor, shown).tiles)
        {
            for column in 0..2 {
                let x = own.x + 2 * square.x as u16 + column as u16;
                canvas.put(x, own.y + square.y as u16, tile.glyphs[column], tile.styles[column]);
            }
        }
    }
}
