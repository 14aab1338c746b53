//! Colour in what the commands print.

use std::io::{self, IsTerminal};

use crate::look::{Depth, Role, Style, Theme};
use crate::store;

/// Colours text for a terminal, and leaves it plain ASCII for anything else.
pub(crate) struct Styler {
    pub theme: Theme,
    is_coloured: bool,
}

impl Styler {
    pub(crate) fn for_stdout() -> Self {
        let depth =
            if io::stdout().is_terminal() { store::user::colour_depth() } else { Depth::None };
        Self {
            theme: Theme::built_in(if depth == Depth::None { "ascii" } else { "dark" }, depth),
            is_coloured: depth != Depth::None,
        }
    }

    pub(crate) fn role(&self, role: Role, text: &str) -> String {
        if self.is_coloured { self.theme.style(role).paint(text) } else { text.to_owned() }
    }

    pub(crate) fn push(&self, text: &mut String, style: Style, glyph: char) {
        if self.is_coloured {
            text.push_str(&style.paint(&glyph.to_string()))
        } else {
            text.push(glyph)
        }
    }
}
