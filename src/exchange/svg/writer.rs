//! Writes SVG elements in the colours of the light theme, which is the one that prints.

use std::fmt::{Arguments, Write};

use unicode_width::UnicodeWidthStr;

use crate::exchange::xml;
use crate::look::{Colour, Depth, Role, Theme};
use crate::sheet::{Kind, Severity, Thing, words};

/// A square's side, in pixels.
pub(crate) const SQUARE: i32 = 28;

pub(crate) struct SvgWriter {
    pub theme: Theme,
    pub out: String,
}

impl SvgWriter {
    pub(crate) fn new() -> Self {
        Self { theme: Theme::built_in("light", Depth::Full), out: String::new() }
    }

    pub(crate) fn element(&mut self, element: Arguments) {
        _ = writeln!(self.out, "{element}");
    }

    pub(crate) fn foreground(&self, role: Role) -> String {
        hex(self.theme.style(role).fg)
    }

    pub(crate) fn background(&self, role: Role) -> String {
        hex(self.theme.style(role).bg)
    }

    /// Text on one line, whatever it holds. `class` is one of the style sheet's.
    pub(crate) fn text(&mut self, class: &str, [x, y]: [i32; 2], colour: &str, text: &str) {
        self.element(format_args!(
            r#"<text class="{class}" x="{x}" y="{y}" fill="{colour}">{}</text>"#,
            escape_text(text)
        ));
    }

    /// Lines, unless there are none.
    pub(crate) fn strokes(&mut self, path: &str, colour: &str, width: f64) {
        if !path.is_empty() {
            self.element(format_args!(
                r#"<path class="line" stroke="{colour}" stroke-width="{width}" d="{path}"/>"#
            ));
        }
    }

    /// A thing's glyph in a ring.
    pub(crate) fn badge(&mut self, [x, y]: [i32; 2], thing: &Thing, radius: i32) {
        let (glyph, style) = self.theme.sign_of(thing);
        let foreground = hex(if thing.kind == Kind::Door { style.bg } else { style.fg });
        let background = self.background(Role::Floor);
        self.element(format_args!(
            r#"<circle cx="{x}" cy="{y}" r="{radius}" fill="{background}" stroke="{foreground}" stroke-width="1.5"/>"#
        ));
        let (class, drop) = if radius < 10 { ("pin", 3) } else { ("glyph", 4) };
        self.text(class, [x, y + drop], &foreground, &glyph.to_string());
    }

    /// A fault's number, as it stands on the map and in the list.
    pub(crate) fn pin(&mut self, [x, y]: [i32; 2], severity: Severity, number: usize) {
        let foreground = self.foreground(Role::of(severity));
        let background = self.background(Role::Floor);
        self.element(format_args!(
            r#"<circle cx="{x}" cy="{y}" r="8" fill="{foreground}" stroke="{background}"/>"#
        ));
        self.text("pin", [x, y + 3], &background, &number.to_string());
    }

    pub(crate) fn door_colour(&self, waits_for_triggers: bool) -> String {
        if waits_for_triggers {
            self.background(Role::Locked)
        } else {
            hex(self.theme.thing_style(Kind::Door).bg)
        }
    }
}

pub(crate) fn hex(colour: Option<Colour>) -> String {
    let [red, green, blue] = colour.and_then(Colour::rgb).unwrap_or_default();
    format!("#{red:02x}{green:02x}{blue:02x}")
}

/// Escapes a user's text as one line, so that a browser cannot read it as markup.
pub(crate) fn escape_text(text: &str) -> String {
    xml::escape(&words::printable(text)).into_owned()
}

/// Roughly how wide running text is. SVG cannot measure, so this errs on the wide side.
pub(crate) fn text_width(text: &str) -> i32 {
    text.width() as i32 * 7
}
