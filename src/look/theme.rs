//! A theme with its inheritance and its palette worked out, for one depth of colour.

use std::collections::BTreeMap;

use super::{Colour, Depth, Glyph, Role, ThemeError, ThemeFile};
use crate::plan::KeyTag;
use crate::sheet::{Kind, Length, OwnColour, OwnKind, Terrain, Thing};

/// The themes in the binary, by name.
pub const BUILT_IN: [(&str, &str); 4] = [
    ("dark", include_str!("../../themes/dark.toml")),
    ("light", include_str!("../../themes/light.toml")),
    ("colour-blind", include_str!("../../themes/colour-blind.toml")),
    ("ascii", include_str!("../../themes/ascii.toml")),
];

/// Shades go in half metres, this many each way from level.
pub(super) const SHADES: i32 = 12;

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Theme {
    pub depth: Depth,
    /// Mistakes in its files that did not stop it from loading.
    pub warnings: Vec<ThemeError>,
    /// One for each kind of thing, then one for each [`Role`].
    pub(super) styles: Vec<Style>,
    /// One for each kind of thing, then one for each [`Glyph`].
    pub(super) glyphs: Vec<char>,
    pub(super) palette: BTreeMap<String, Colour>,
    pub(super) above: Vec<char>,
    pub(super) below: Vec<char>,
    /// For each terrain, and then for floor under the sky, its style from the lowest shade to the
    /// highest.
    pub(super) shades: Vec<Vec<Style>>,
}

/// A colour that is `None` lets the one beneath show through.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Style {
    pub fg: Option<Colour>,
    pub bg: Option<Colour>,
    pub bold: bool,
    pub reverse: bool,
    pub dim: bool,
    pub underline: bool,
}

impl Theme {
    /// # Panics
    /// If `name` is not in [`BUILT_IN`].
    pub fn built_in(name: &str, depth: Depth) -> Self {
        Self::load(name, depth, &[], &mut |_| Ok(None::<ThemeFile>))
            .expect("the built-in themes are valid")
    }

    pub fn style(&self, role: Role) -> Style {
        self.styles[Kind::ALL.len() + role as usize]
    }

    pub fn glyph(&self, glyph: Glyph) -> char {
        self.glyphs[Kind::ALL.len() + glyph as usize]
    }

    /// Whether a picture can be drawn in half blocks. Otherwise it is drawn in lines.
    pub(crate) fn has_pixels(&self) -> bool {
        self.depth >= Depth::Indexed && !self.glyph(Glyph::HalfUpper).is_ascii()
    }

    pub(crate) fn thing_style(&self, kind: Kind) -> Style {
        self.styles[kind as usize]
    }

    pub(crate) fn thing_glyph(&self, kind: Kind) -> char {
        self.glyphs[kind as usize]
    }

    /// The glyph and the style of a thing, which may be of one of the game's own kinds.
    pub(crate) fn sign_of(&self, thing: &Thing) -> (char, Style) {
        match thing.own_kind() {
            Some(kind) => self.own_sign(kind),
            None if thing.kind == Kind::Own => ('?', self.style(Role::Muted)),
            None => (self.thing_glyph(thing.kind), self.thing_style(thing.kind)),
        }
    }

    pub(crate) fn own_sign(&self, kind: &OwnKind) -> (char, Style) {
        let plain = Style { fg: self.style(Role::Text).fg, bold: true, ..Style::default() };
        let mut style = kind.like.map_or(plain, |like| self.thing_style(like));
        let colour = kind.colour.and_then(|colour| match colour {
            OwnColour::Palette(name) => self.palette.get(name).copied(),
            OwnColour::Rgb([red, green, blue]) => Some(Colour::Rgb(red, green, blue)),
        });
        // A door is dark on its colour.
        let tinted = if kind.like == Some(Kind::Door) { &mut style.bg } else { &mut style.fg };
        *tinted = colour.map(|colour| colour.at(self.depth)).or(*tinted);
        let is_ascii_theme = self.glyph(Glyph::HalfUpper).is_ascii();
        let stand_in = || {
            kind.like.map(|like| self.thing_glyph(like)).or(kind
                .name
                .as_str()
                .chars()
                .find(char::is_ascii))
        };
        (
            if is_ascii_theme && !kind.glyph.is_ascii() {
                stand_in().unwrap_or('?')
            } else {
                kind.glyph
            },
            style,
        )
    }

    /// The style of open ground, shaded by its height.
    pub(crate) fn ground_style(&self, terrain: Terrain, height: Length) -> Style {
        self.shade(terrain.index(), height)
    }

    /// The same for floor under the open sky.
    pub(crate) fn sky_style(&self, height: Length) -> Style {
        self.shade(Terrain::ALL.len(), height)
    }

    /// Dark on the colour of a key, for it and its locks.
    pub(crate) fn key_style(&self, tag: KeyTag) -> Style {
        Style { bg: self.style(Role::hue(tag.number)).fg, ..self.style(Role::Locked) }
    }

    fn shade(&self, surface: usize, height: Length) -> Style {
        let millimetres = height.in_millimetres();
        let shade = (millimetres.signum() * (millimetres.abs() + 499) / 500).clamp(-SHADES, SHADES);
        self.shades[surface][(shade + SHADES) as usize]
    }

    /// The whole metres of a height in one character; a space for level.
    pub(crate) fn height_mark(&self, height: Length) -> char {
        let marks = if height < Length::ZERO { &self.below } else { &self.above };
        let metres = (height.abs().in_millimetres() / 1000).min(10) as usize;
        if height == Length::ZERO { ' ' } else { marks[metres] }
    }
}

impl Style {
    /// This style with `top` laid over it.
    pub(crate) fn under(self, top: Self) -> Self {
        Self {
            fg: top.fg.or(self.fg),
            bg: top.bg.or(self.bg),
            bold: self.bold || top.bold,
            reverse: self.reverse != top.reverse,
            dim: self.dim || top.dim,
            underline: self.underline || top.underline,
        }
    }

    /// This style for something that may no longer be true.
    pub(crate) fn dimmed_if(self, is_stale: bool) -> Self {
        if is_stale { Self { dim: true, bold: false, ..self } } else { self }
    }

    /// `text` with the escape sequences that give it this style on a terminal.
    pub(crate) fn paint(self, text: &str) -> String {
        let mut style =
            anstyle::Style::new().fg_color(self.fg.and_then(ansi)).bg_color(self.bg.and_then(ansi));
        if self.bold {
            style = style.bold();
        }
        if self.underline {
            style = style.underline();
        }
        if self.reverse {
            style = style.invert();
        }
        format!("{style}{text}{style:#}")
    }
}

fn ansi(colour: Colour) -> Option<anstyle::Color> {
    match colour {
        Colour::Default => None,
        // A terminal of sixteen colours knows them only by their short codes.
        Colour::Indexed(index) => {
            Some(anstyle::Ansi256Color(index).into_ansi().map_or(index.into(), Into::into))
        }
        Colour::Rgb(red, green, blue) => Some((red, green, blue).into()),
    }
}
