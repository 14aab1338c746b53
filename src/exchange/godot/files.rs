//! The files that the program writes into a Godot project.

/// A file's name within its folder, and its text.
pub(crate) type ProjectFile = (&'static str, &'static str);

macro_rules! files {
    ($folder:literal: $($name:literal),* $(,)?) => {
        &[$(($name, include_str!(concat!($folder, "/", $name)))),*]
    };
}

pub(crate) const ADDON_FOLDER: &str = "addons/crawlspace";

pub(crate) const ADDON: &[ProjectFile] = files!("addon":
    "blockout.gdshader",
    "builder.gd",
    "compiler.gd",
    "game.gd",
    "hud.gd",
    "import_record.gd",
    "importer.gd",
    "leaf.gd",
    "level.gd",
    "look.gd",
    "packs.gd",
    "party.gd",
    "party_body.gd",
    "play.gd",
    "plugin.cfg",
    "plugin.gd",
    "prop.gd",
    "room_look.gd",
    "thing.gd",
    "walker.gd",
);

/// Where the user maps kinds to scenes. It starts empty, and is theirs from then on.
pub(crate) const LOOK: ProjectFile = ("crawlspace_look.tres", include_str!("crawlspace_look.tres"));

/// With the add-on, they make the project that `crawlspace play` runs.
pub(crate) const PLAY_PROJECT: &[ProjectFile] =
    files!("play": "main.gd", "main.tscn", "project.godot");
