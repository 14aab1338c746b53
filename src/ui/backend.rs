//! ratatui's backend for crossterm, with the cells' styles written by `anstyle`.
//!
//! crossterm sends even the sixteen named colours as 256-colour codes, which a terminal of sixteen
//! cannot read.

use std::io::{self, Write};

use crossterm::cursor::MoveTo;
use crossterm::queue;
use ratatui::backend::{Backend, ClearType, CrosstermBackend, WindowSize};
use ratatui::buffer::Cell;
use ratatui::layout::{Position, Size};
use ratatui::style::Color;

pub(crate) struct AnsiBackend<W: Write>(CrosstermBackend<W>);

impl<W: Write> AnsiBackend<W> {
    pub(crate) fn new(out: W) -> Self {
        Self(CrosstermBackend::new(out))
    }
}

fn style_of(cell: &Cell) -> anstyle::Style {
    let colour = |colour: Color| (colour != Color::Reset).then(|| colour.into());
    anstyle::Style::new()
        .fg_color(colour(cell.fg))
        .bg_color(colour(cell.bg))
        .effects(cell.modifier.into())
}

impl<W: Write> Backend for AnsiBackend<W> {
    type Error = io::Error;

    fn draw<'a, I: Iterator<Item = (u16, u16, &'a Cell)>>(&mut self, content: I) -> io::Result<()> {
        let mut cursor = None;
        let mut current = anstyle::Style::new();
        for (x, y, cell) in content {
            if cursor.replace((x + 1, y)) != Some((x, y)) {
                queue!(self.0, MoveTo(x, y))?;
            }
            let style = style_of(cell);
            if style != current {
                current.write_reset_to(&mut self.0)?;
                style.write_to(&mut self.0)?;
                current = style;
            }
            self.0.write_all(cell.symbol().as_bytes())?;
        }
        current.write_reset_to(&mut self.0)
    }

    fn hide_cursor(&mut self) -> io::Result<()> {
        self.0.hide_cursor()
    }

    fn show_cursor(&mut self) -> io::Result<()> {
        self.0.show_cursor()
    }

    fn get_cursor_position(&mut self) -> io::Result<Position> {
        self.0.get_cursor_position()
    }

    fn set_cursor_position<P: Into<Position>>(&mut self, position: P) -> io::Result<()> {
        self.0.set_cursor_position(position)
    }

    fn clear(&mut self) -> io::Result<()> {
        self.0.clear()
    }

    fn clear_region(&mut self, region: ClearType) -> io::Result<()> {
        self.0.clear_region(region)
    }

    fn size(&self) -> io::Result<Size> {
        self.0.size()
    }

    fn window_size(&mut self) -> io::Result<WindowSize> {
        self.0.window_size()
    }

    fn flush(&mut self) -> io::Result<()> {
        Backend::flush(&mut self.0)
    }
}
