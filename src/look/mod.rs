//! Themes and glyphs, shared by the screen, the SVG and the text that `check` prints.

mod area;
mod colour;
mod ground;
mod heights;
mod moment;
mod names;
mod packs;
mod read;
mod room_names;
mod theme;
mod tile;
mod walls;

pub(crate) use area::Tiles;
pub use colour::{Colour, Depth};
pub(crate) use moment::Moment;
pub use names::{Glyph, Role};
pub(crate) use packs::PackVerdicts;
pub(crate) use read::ThemeError;
pub use read::ThemeFile;
pub(crate) use theme::Style;
pub use theme::{BUILT_IN, Theme};
pub(crate) use tile::{Tile, initials, leads, with_number};
