//! Themes and glyphs, shared by the screen, the SVG and the text that `check` prints.

mod colour;
mod moment;
mod names;
mod read;
mod theme;
mod tile;

pub use colour::{Colour, Depth};
pub use moment::Moment;
pub use names::{Glyph, Role};
pub use read::{ThemeError, ThemeFile};
pub use theme::{BUILT_IN, Style, Theme};
pub use tile::Tile;
