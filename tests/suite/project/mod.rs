//! A game's own project: its kinds of thing, its stamps, and building its files.

mod building;
mod clipboard;
mod kinds;
mod records;
mod stamps;

use crate::support::Folder;

const RULES: &str = r##"
[kind.torch]
glyph = "!"
colour = "orange"
help = "lights the squares round it"
fields.radius = { type = "number", default = 4, range = [1, 10] }
fields.lit_by = { type = "link" }
fields.flame = { type = "choice", choices = ["warm", "cold"] }

[kind.guard]
fields.greeting = { type = "text", required = true }
fields.patrol = { type = "square", list = true }
fields.asleep = "bool"

[kind.crier]
fields = { lines = ["text"], friends = ["link"] }

[kind.ladder]
like = "stairs"

[kind.shop]
like = "room"

[kind.portcullis]
like = "door"
glyph = "H"
colour = "#8899aa"
"##;

/// A folder with those rules, and a sheet from a sketch.
fn project(sketch: &str) -> Folder {
    let folder = Folder::new();
    folder.write("crawlspace.toml", RULES);
    folder.sketch("hall.sheet.toml", sketch);
    folder
}
