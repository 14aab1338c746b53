//! Themes and glyphs, shared by the screen, the SVG and the text that `check` prints.

mod area;
mod colour;
mod ground;
mod heights;
mod moment;
mod names;
mod read;
mod room_names;
mod theme;
mod tile;

pub use area::Tiles;
pub use colour::{Colour, Depth};
pub use moment::Moment;
pub use names::{Glyph, Role};
pub use read::{ThemeError, ThemeFile};
pub use theme::{BUILT_IN, Style, Theme};
pub use tile::{Tile, initials, leads};
