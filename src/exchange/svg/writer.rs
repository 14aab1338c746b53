//! Writes SVG elements, for a picture of their own or for the page.

use std::cell::RefCell;
use std::fmt::{Arguments, Write};

use indexmap::IndexSet;
use unicode_width::UnicodeWidthStr;

use super::link::PageLink;
use super::space::MapSpace;
use crate::exchange::xml;
use crate::look::{Colour, Depth, Role, Theme};
use crate::sheet::{Kind, Severity, Thing, words};
use crate::travel::play::Necessity;

/// A square's side, in pixels.
pub(crate) const SQUARE: i32 = 28;

pub(crate) struct SvgWriter {
    pub out: String,
    /// What is drawn on the floor in hand.
    pub space: MapSpace,
    light: Theme,
    medium: Medium,
}

enum Medium {
    /// A file in the light theme, which is the one that prints.
    Picture,
    /// Each colour is a CSS variable, with a light and a dark value.
    Page { dark: Box<Theme>, colours: RefCell<IndexSet<[String; 2]>> },
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum BadgeStyle {
    Plain,
    /// A forced fight.
    Filled,
    /// An optional one.
    Dashed,
}

impl BadgeStyle {
    pub(crate) fn of(necessity: Option<Necessity>) -> Self {
        match necessity {
            Some(Necessity::Forced) => Self::Filled,
            Some(Necessity::Optional) => Self::Dashed,
            Some(Necessity::NoWayOut | Necessity::NotProven) | None => Self::Plain,
        }
    }
}

impl SvgWriter {
    pub(crate) fn for_a_picture() -> Self {
        let light = Theme::built_in("light", Depth::Full);
        Self { out: String::new(), space: MapSpace::default(), light, medium: Medium::Picture }
    }

    pub(crate) fn for_the_page() -> Self {
        let dark = Box::new(Theme::built_in("dark", Depth::Full));
        Self { medium: Medium::Page { dark, colours: RefCell::default() }, ..Self::for_a_picture() }
    }

    pub(crate) fn is_for_the_page(&self) -> bool {
        matches!(self.medium, Medium::Page { .. })
    }

    pub(crate) fn element(&mut self, element: Arguments) {
        _ = writeln!(self.out, "{element}");
    }

    /// What `draw` writes, by itself.
    pub(crate) fn fragment(&mut self, draw: impl FnOnce(&mut Self)) -> String {
        let start = self.out.len();
        draw(self);
        self.out.split_off(start)
    }

    /// The value for a `fill` or a `stroke`, of the colour that `pick` takes from a theme.
    pub(crate) fn paint(&self, pick: impl Fn(&Theme) -> String) -> String {
        let light = pick(&self.light);
        let Medium::Page { dark, colours } = &self.medium else { return light };
        let (index, _) = colours.borrow_mut().insert_full([light, pick(dark)]);
        format!("var(--c{index})")
    }

    /// The CSS that gives every colour so far its values. Paper is always light.
    pub(crate) fn colour_rules(&self) -> String {
        let Medium::Page { colours, .. } = &self.medium else { return String::new() };
        let [mut light, mut dark] = [const { String::new() }; 2];
        for (index, [in_light, in_dark]) in colours.borrow().iter().enumerate() {
            _ = write!(light, "--c{index}:{in_light};");
            _ = write!(dark, "--c{index}:{in_dark};");
        }
        format!(":root{{{light}}}@media screen and (prefers-color-scheme:dark){{:root{{{dark}}}}}")
    }

    pub(crate) fn foreground(&self, role: Role) -> String {
        self.paint(|theme| hex(theme.style(role).fg))
    }

    pub(crate) fn background(&self, role: Role) -> String {
        self.paint(|theme| hex(theme.style(role).bg))
    }

    pub(crate) fn colour_of(&self, kind: Kind) -> String {
        self.paint(|theme| hex(theme.thing_style(kind).fg))
    }

    /// The pattern that [the ground](super::ground) is ruled with.
    pub(crate) fn grid_pattern(&self) -> String {
        let rule = self.foreground(Role::Faint);
        format!(
            r#"<defs><pattern id="grid" width="{SQUARE}" height="{SQUARE}" patternUnits="userSpaceOnUse">
<path d="M{SQUARE} 0H0V{SQUARE}" fill="none" stroke="{rule}" stroke-opacity=".45"/></pattern></defs>"#
        )
    }

    /// Begins a group that a viewer shows `title` for.
    pub(crate) fn begin_titled(&mut self, title: &str) {
        self.element(format_args!("<g><title>{}</title>", escape_text(title)));
    }

    pub(crate) fn begin_room_number(&mut self, link: PageLink, name: &str) {
        let name = escape_text(name);
        self.element(format_args!(r#"<g class="number" data-room="{link}"><title>{name}</title>"#));
    }

    pub(crate) fn end_group(&mut self) {
        self.element(format_args!("</g>"));
    }

    /// Text with a rim of the floor's colour, so that it can be read over lines.
    pub(crate) fn outlined_text(
        &mut self,
        class: &str,
        [x, y]: [i32; 2],
        colour: &str,
        text: &str,
    ) {
        let rim = self.background(Role::Floor);
        self.element(format_args!(
            r#"<text class="{class}" x="{x}" y="{y}" fill="{colour}" stroke="{rim}">{}</text>"#,
            escape_text(text)
        ));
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
        self.styled_badge([x, y], thing, radius, BadgeStyle::Plain);
    }

    pub(crate) fn styled_badge(
        &mut self,
        [x, y]: [i32; 2],
        thing: &Thing,
        radius: i32,
        style: BadgeStyle,
    ) {
        let (glyph, _) = self.light.sign_of(thing);
        let foreground = self.paint(|theme| {
            let (_, style) = theme.sign_of(thing);
            hex(if thing.kind == Kind::Door { style.bg } else { style.fg })
        });
        let background = self.background(Role::Floor);
        let (fill, ink) = match style {
            BadgeStyle::Filled => (&foreground, &background),
            BadgeStyle::Plain | BadgeStyle::Dashed => (&background, &foreground),
        };
        let dashes = if style == BadgeStyle::Dashed { r#" stroke-dasharray="3 2""# } else { "" };
        self.element(format_args!(
            r#"<circle cx="{x}" cy="{y}" r="{radius}" fill="{fill}" stroke="{foreground}" stroke-width="1.5"{dashes}/>"#
        ));
        let (class, drop) = if radius < 10 { ("pin", 3) } else { ("glyph", 4) };
        self.text(class, [x, y + drop], ink, &glyph.to_string());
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
            self.paint(|theme| hex(theme.thing_style(Kind::Door).bg))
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
