//! Colours, and their nearest matches on a terminal that has fewer.

use crate::sheet::words;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Colour {
    /// The terminal's default colour.
    Default,
    /// One of the terminal's 256, of which the first 16 have names.
    Indexed(u8),
    Rgb(u8, u8, u8),
}

/// How many colours a terminal shows.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Depth {
    None,
    Sixteen,
    Indexed,
    Full,
}

const NAMES: [&str; 16] = [
    "black",
    "red",
    "green",
    "yellow",
    "blue",
    "magenta",
    "cyan",
    "white",
    "bright-black",
    "bright-red",
    "bright-green",
    "bright-yellow",
    "bright-blue",
    "bright-magenta",
    "bright-cyan",
    "bright-white",
];

impl Colour {
    /// `#rrggbb`, one of the sixteen by name, or `default`.
    pub fn parse(text: &str) -> Result<Self, String> {
        let digits =
            text.strip_prefix('#').filter(|digits| digits.len() == 6 && !digits.starts_with('+'));
        if let Some([_, red, green, blue]) =
            digits.and_then(|digits| u32::from_str_radix(digits, 16).ok()).map(u32::to_be_bytes)
        {
            return Ok(Self::Rgb(red, green, blue));
        }
        match NAMES.iter().position(|name| name.eq_ignore_ascii_case(text)) {
            Some(index) => Ok(Self::Indexed(index as u8)),
            None if text.eq_ignore_ascii_case("default") => Ok(Self::Default),
            None => Err(format!(
                "{} is not `#rrggbb`, a colour's name or in the palette",
                words::quoted(text)
            )),
        }
    }

    /// Red, green and blue, as terminals usually draw it.
    pub fn rgb(self) -> Option<[u8; 3]> {
        Some(match self {
            Self::Default => return None,
            Self::Rgb(red, green, blue) => [red, green, blue],
            Self::Indexed(8) => [127; 3],
            Self::Indexed(index @ ..16) => [1, 2, 4].map(|bit| {
                if index & bit == 0 {
                    0
                } else if index < 8 {
                    205
                } else {
                    255
                }
            }),
            Self::Indexed(index @ ..232) => [36, 6, 1]
                .map(|place| [0, 95, 135, 175, 215, 255][usize::from((index - 16) / place % 6)]),
            Self::Indexed(index) => [8 + 10 * (index - 232); 3],
        })
    }

    /// The nearest colour that a terminal of that depth has.
    pub fn at(self, depth: Depth) -> Self {
        let (Self::Rgb(..), Some(wanted)) = (self, self.rgb()) else {
            return if depth == Depth::None { Self::Default } else { self };
        };
        let distance = |index: &u8| {
            let [red, green, blue] = Self::Indexed(*index).rgb().unwrap_or_default();
            let apart = [(red, 0), (green, 1), (blue, 2)]
                .map(|(has, part)| i32::from(has) - i32::from(wanted[part]));
            // A shift in hue counts for more than one in lightness, or every dark colour would turn
            // grey.
            let mean = apart.iter().sum::<i32>() / 3;
            apart.iter().map(|part| 3 * (part - mean).pow(2)).sum::<i32>() + 3 * mean * mean
        };
        match depth {
            Depth::None => Self::Default,
            Depth::Sixteen => (0..16).min_by_key(distance).map_or(self, Self::Indexed),
            // Not the first sixteen, which each terminal draws in its own way.
            Depth::Indexed => (16..=255).min_by_key(distance).map_or(self, Self::Indexed),
            Depth::Full => self,
        }
    }

    /// One of 256 for a shaded picture. The nearest would change hue from one shade to the next, so
    /// this keeps the hue, and makes grey what is nearly grey or too dark to have one.
    pub(crate) fn shade_in_256(rgb: [u8; 3]) -> Self {
        let [least, middle, most] = {
            let mut sorted = rgb.map(u32::from);
            sorted.sort_unstable();
            sorted
        };
        if most < 60 || 100 * (most - least) < 31 * most {
            return Self::Indexed(
                232 + (((least + middle + most) / 3).saturating_sub(3) / 10).min(23) as u8,
            );
        }
        let level = (most.saturating_sub(15) / 40).clamp(2, 5);
        let [red, green, blue] =
            rgb.map(|part| (5 * u32::from(part) * level + most / 2) / (5 * most));
        Self::Indexed((16 + 36 * red + 6 * green + blue) as u8)
    }

    /// The colour that is `parts / whole` of the way to `other`. Unless both are RGB, it returns
    /// `self`.
    pub(crate) fn mixed(self, other: Self, parts: i32, whole: i32) -> Self {
        let (Self::Rgb(r0, g0, b0), Self::Rgb(r1, g1, b1)) = (self, other) else { return self };
        let mix = |from: u8, to: u8| {
            (i32::from(from) + (i32::from(to) - i32::from(from)) * parts / whole) as u8
        };
        Self::Rgb(mix(r0, r1), mix(g0, g1), mix(b0, b1))
    }
}
