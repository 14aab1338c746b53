//! Writes to the screen. All text passes through here, so no control character in a sheet reaches
//! the terminal.

use ratatui::buffer::Cell;
use ratatui::style::{Color, Modifier};
use unicode_width::UnicodeWidthStr;

use super::{Area, Buffer, Targets, cut_left};
use crate::look::{Colour, Glyph, Role, Style, Theme};
use crate::sheet::words;

/// No line of a screen is longer, and measuring a longer text on every frame would be felt.
const LONGEST: usize = 2_000;

pub(crate) struct Canvas<'a> {
    pub buffer: &'a mut Buffer,
    pub theme: &'a Theme,
    pub targets: Targets,
    /// The last glyph that was put, as a cell. Copying a cell is much quicker than making one, and
    /// glyphs come in runs.
    last: (char, Cell),
}

impl<'a> Canvas<'a> {
    pub(crate) fn new(buffer: &'a mut Buffer, theme: &'a Theme, targets: Targets) -> Self {
        Self { buffer, theme, targets, last: (' ', Cell::EMPTY) }
    }
    /// One column, in exactly this style.
    #[inline]
    pub(crate) fn put(&mut self, x: u16, y: u16, glyph: char, style: Style) {
        if let Some(cell) = self.buffer.cell_mut((x, y)) {
            if glyph == ' ' {
                *cell = Cell::EMPTY;
            } else {
                if std::mem::replace(&mut self.last.0, glyph) != glyph {
                    self.last.1.set_char(glyph);
                }
                *cell = self.last.1.clone();
            }
            (cell.fg, cell.bg) =
                (style.fg.map_or(Color::Reset, colour), style.bg.map_or(Color::Reset, colour));
            cell.modifier = modifier(style);
        }
    }

    /// One column, keeping the background that is there.
    pub(crate) fn stamp(&mut self, x: u16, y: u16, glyph: char, role: Role) {
        if let Some(cell) = self.buffer.cell_mut((x, y)) {
            cell.set_char(glyph).set_style(laid_over(self.theme.style(role)));
        }
    }

    pub(crate) fn fill(&mut self, area: Area, role: Role) {
        let style = self.theme.style(role);
        for y in area.top()..area.bottom() {
            // Half of a wide character would spill into the area.
            if let Some(cell) = area
                .x
                .checked_sub(1)
                .and_then(|x| self.buffer.cell_mut((x, y)))
                .filter(|cell| cell.symbol().width() > 1)
            {
                cell.set_char(' ');
            }
            for x in area.left()..area.right() {
                self.put(x, y, ' ', style);
            }
        }
    }

    pub(crate) fn is_blank(&self, x: u16, y: u16) -> bool {
        self.buffer.cell((x, y)).is_some_and(|cell| cell.symbol() == " ")
    }

    /// Dims what has been drawn, for something that may no longer be true.
    pub(crate) fn dim(&mut self, area: Area) {
        let dim = ratatui::style::Style::new()
            .add_modifier(Modifier::DIM)
            .remove_modifier(Modifier::BOLD);
        self.buffer.set_style(area, dim);
    }

    /// Writes at the left of a line, and takes what it used off the line. Text that does not fit
    /// ends in an ellipsis.
    pub(crate) fn write(&mut self, line: &mut Area, text: &str, role: Role) -> Area {
        self.write_styled(line, text, self.theme.style(role))
    }

    pub(crate) fn write_styled(&mut self, line: &mut Area, text: &str, style: Style) -> Area {
        if line.is_empty() || !self.buffer.area.contains(line.as_position()) {
            return cut_left(line, 0);
        }
        let text = words::printable(&text[..text.floor_char_boundary(LONGEST)]);
        let is_cut = text.width() > usize::from(line.width);
        let room = usize::from(line.width - u16::from(is_cut));
        let (mut end, y) = self.buffer.set_stringn(line.x, line.y, &text, room, laid_over(style));
        if is_cut {
            end = self
                .buffer
                .set_stringn(
                    end,
                    y,
                    self.theme.glyph(Glyph::Ellipsis).to_string(),
                    1,
                    laid_over(style),
                )
                .0;
        }
        let used = cut_left(line, end - line.x);
        cut_left(line, if is_cut { u16::MAX } else { 0 });
        used
    }

    /// Like [`Canvas::write`], in a column of a fixed width.
    pub(crate) fn write_column(&mut self, line: &mut Area, width: u16, text: &str, role: Role) {
        self.write(&mut cut_left(line, width), text, role);
    }

    pub(crate) fn glyph(&self, glyph: Glyph) -> String {
        self.theme.glyph(glyph).to_string()
    }

    /// A box with a title. Returns the room inside it.
    pub(crate) fn frame(&mut self, area: Area, title: &str, footer: &str) -> Area {
        self.fill(area, Role::Panel);
        if area.width < 8 || area.height < 3 {
            return area;
        }
        let left = area.left();
        let right = area.right() - 1;
        let top = area.top();
        let bottom = area.bottom() - 1;
        let across = (left..right)
            .flat_map(|x| [(x, top, Glyph::LineAcross), (x, bottom, Glyph::LineAcross)]);
        let down =
            (top..bottom).flat_map(|y| [(left, y, Glyph::LineDown), (right, y, Glyph::LineDown)]);
        let corners = [
            (left, top, Glyph::CornerNorthWest),
            (right, top, Glyph::CornerNorthEast),
            (left, bottom, Glyph::CornerSouthWest),
            (right, bottom, Glyph::CornerSouthEast),
        ];
        for (x, y, glyph) in across.chain(down).chain(corners) {
            self.stamp(x, y, self.theme.glyph(glyph), Role::Faint);
        }
        for (y, text, role) in [(top, title, Role::Accent), (bottom, footer, Role::Muted)]
            .into_iter()
            .filter(|(_, text, _)| !text.is_empty())
        {
            self.write(&mut Area::new(left + 2, y, area.width - 4, 1), &format!(" {text} "), role);
        }
        Area::new(left + 2, top + 1, area.width - 4, area.height - 2)
    }
}

/// The columns that a text takes on the screen.
pub(crate) fn width(text: &str) -> u16 {
    words::printable(&text[..text.floor_char_boundary(LONGEST)]).width() as u16
}

/// Breaks a text into lines of at most `width` columns, never inside a name such as `bile-seer`.
pub(crate) fn wrap(text: &str, width: u16) -> Vec<String> {
    words::wrap(&text[..text.floor_char_boundary(LONGEST)], width.into())
}

fn colour(colour: Colour) -> Color {
    use Color::*;
    const SIXTEEN: [Color; 16] = [
        Black,
        Red,
        Green,
        Yellow,
        Blue,
        Magenta,
        Cyan,
        Gray,
        DarkGray,
        LightRed,
        LightGreen,
        LightYellow,
        LightBlue,
        LightMagenta,
        LightCyan,
        White,
    ];
    match colour {
        Colour::Default => Reset,
        Colour::Indexed(index) => {
            SIXTEEN.get(usize::from(index)).copied().unwrap_or(Indexed(index))
        }
        Colour::Rgb(red, green, blue) => Rgb(red, green, blue),
    }
}

fn modifier(style: Style) -> Modifier {
    let mut modifier = Modifier::empty();
    modifier.set(Modifier::BOLD, style.bold);
    modifier.set(Modifier::REVERSED, style.reverse);
    modifier.set(Modifier::DIM, style.dim);
    modifier.set(Modifier::UNDERLINED, style.underline);
    modifier
}

fn laid_over(style: Style) -> ratatui::style::Style {
    let colours = ratatui::style::Style {
        fg: style.fg.map(colour),
        bg: style.bg.map(colour),
        ..Default::default()
    };
    colours.add_modifier(modifier(style))
}
