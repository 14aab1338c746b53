//! Thin walls, things in edges and air in our own TMX, as exported and after edits.

use crawlspace::unstable::exchange::ExportFormat;
use crawlspace::unstable::text;
use serde_json::json;

use super::mechanisms::{from_tiled, text_of};
use super::tiled_edits::{edited, export_of, with_layer, with_objects};
use super::{EDGES, Outcome, fixture_text};
use crate::support::{self, Folder};

const FLIPPED_ACROSS: u32 = 1 << 31;
const FLIPPED_DOWN: u32 = 1 << 30;
const FLIPPED_DIAGONALLY: u32 = 1 << 29;

/// What each tile is, in the order of their ids: its type, and the values of its properties.
fn tiles(tmx: &str) -> Vec<String> {
    let document = roxmltree::Document::parse(tmx).unwrap();
    let mut tiles = Vec::new();
    for tile in document.descendants().filter(|node| node.has_tag_name("tile")) {
        let values = tile.descendants().filter_map(|node| node.attribute("value"));
        let words: Vec<_> = tile.attribute("type").into_iter().chain(values).collect();
        tiles.push(words.join(" "));
    }
    tiles
}

fn gid(tile: &str) -> u32 {
    let tiles = tiles(&export_of("base.sheet.toml"));
    1 + tiles.iter().position(|other| other == tile).unwrap() as u32
}

/// The walls of the fourth and fifth rows.
fn walls(level: &Outcome) -> String {
    level.rows(1, "walls").split(' ').collect::<Vec<_>>()[3..5].join(" ")
}

#[test]
fn a_sheet_comes_back_whole_even_with_walls_that_have_no_effect() {
    let mut before = support::read(EDGES);
    let after = from_tiled(text_of(&mut before, ExportFormat::Tiled));
    assert_eq!(text::print(after.sheet(), ""), text::print(before.sheet(), ""));
}

#[test]
fn a_side_comes_back_where_the_rules_do_not_define_its_kind() {
    let folder = Folder::new();
    folder.write(
        "crawlspace.toml",
        "kind.gate = { like = 'door' }\nkind.hatch = { like = 'door', fields.side = 'text' }",
    );
    folder.write(
        "a.sheet.toml",
        r#"format = 3
        [[floor]]
        map = "..."
        thing = [{ kind = "gate", at = [0, 0], side = "east" }, { kind = "hatch", at = [2, 0], side = "left" }]"#,
    );
    let tmx = folder.run(&["export", "a.sheet.toml", "--to", "tiled"]).out;
    let printed = text::print(from_tiled(tmx).sheet(), "");
    assert!(printed.contains("kind = \"gate\"\nat = [0, 0]\nside = \"east\""), "{printed}");
    assert!(printed.contains("kind = \"hatch\"\nat = [2, 0]\nside = \"left\""), "{printed}");
}

#[test]
fn the_tiles_of_earlier_exports_keep_their_ids() {
    let now = tiles(&export_of("base.sheet.toml"));
    let first_kinds = 9..22;
    assert_eq!(now[..first_kinds.end], tiles(&fixture_text("base.tmx"))[..first_kinds.end]);
    assert_eq!(now[first_kinds.start], "start");

    // The game's own kinds were the last tiles until there was air.
    let with_own_kinds = tiles(&text_of(&mut support::read(EDGES), ExportFormat::Tiled));
    let air = with_own_kinds.iter().position(|tile| tile == "air").unwrap();
    assert_eq!(with_own_kinds[air - 4..air], ["1000.0", "hatch", "portcullis", "torch"]);
}

#[test]
fn a_wall_lies_as_tiled_shows_its_tile() {
    let west = gid("west");
    for (tile, wanted) in [
        (west, ".......... ....|....."),
        (west | FLIPPED_ACROSS, ".......... .....|...."),
        (west | FLIPPED_DIAGONALLY, "...._..... .........."),
        (gid("west, south") | FLIPPED_ACROSS | FLIPPED_DOWN, "...._..... .....|...."),
    ] {
        let level = edited(&with_layer(&[0, 0, 0, 0, tile]));
        assert_eq!(walls(&level), wanted, "{tile:x}");
        assert_eq!(level.plan["format"], 3);
    }
}

#[test]
fn air_and_things_in_edges_can_be_painted() {
    let door = gid("door north");
    let level =
        edited(&with_layer(&[0, gid("air"), 0, 0, door, door, gid("glass west") | FLIPPED_ACROSS]));
    assert!(level.map(1).contains(" #:.......# "));
    assert_eq!(level.things(1)[5..], ["door 4,4 north", "door 5,4 north", "glass 6,4 east"]);
}

#[test]
fn a_thing_stands_in_the_edge_that_tiled_shows() {
    let east = gid("door east");
    let square = r#"width="32" height="32""#;
    let typed = r#"<properties><property name="side" value="west"/></properties>"#;
    for (object, wanted) in [
        (format!(r#"gid="{east}" x="64" y="128" {square}>"#), "door 2,4 east"),
        (format!(r#"gid="{}" x="64" y="128" {square}>"#, east | FLIPPED_ACROSS), "door 2,4 west"),
        (format!(r#"gid="{east}" x="128" y="160" rotation="-90" {square}>"#), "door 4,4 north"),
        (format!(r#"gid="{east}" x="64" y="128" {square}>{typed}"#), "door 2,4 west"),
        (
            format!(r#"gid="{}" x="128" y="128" width="64" height="32">"#, gid("bars north")),
            "bars 5,4 north, bars 4,4 north",
        ),
        (r#"type="door" x="96" y="128"><polyline points="0,0 0,32"/>"#.to_owned(), "door 3,4 west"),
    ] {
        let level = edited(&with_objects(&format!(r#"<object id="6" {object}</object>"#)));
        assert_eq!(level.things(1)[5..].join(", "), wanted, "{object}");
        assert_eq!(level.plan["format"], 3);
    }
}

#[test]
fn a_line_along_the_grid_is_a_thin_wall_and_a_door_can_be_dragged_onto_it() {
    let line = |class: &str| {
        format!(
            r#"<object id="6" type="{class}" x="96" y="128"><polyline points="0,0 0,32"/></object>"#
        )
    };
    for class in ["", "wall"] {
        let level = edited(&with_objects(&line(class)));
        assert_eq!(walls(&level), ".......... ...|......");
        level.assert_says("1 thin wall");
    }
    assert!(edited(&with_objects(&line("rock"))).map(1).contains(" #..#.....# "));

    let door =
        format!(r#"<object id="7" gid="{}" x="80" y="128" width="32" height="32"/>"#, gid("door"));
    assert_eq!(edited(&with_objects(&(line("") + &door))).things(1)[5], "door 3,4 west");
    assert_eq!(edited(&with_objects(&door)).things(1)[5], "door 3,4");
}

#[test]
fn a_wall_added_to_an_old_map_changes_the_meaning_of_nothing_else() {
    let mut old = support::sketched(
        r#"#.....#
        door 3,0 side = "east"
        door 5,0 props = { side = "west", lock = "iron" }"#,
    );
    let line =
        r#"<object id="9" x="64" y="0"><polyline points="0,0 0,32"/></object></objectgroup>"#;
    let level = edited(&text_of(&mut old, ExportFormat::Tiled).replace("</objectgroup>", line));
    assert_eq!(level.rows(1, "walls"), "..|....");
    assert_eq!(level.things(1), ["door 3,0", "door 5,0"]);
    assert_eq!(level.thing(0)["props"], json!({ "side": "east" }));
    assert_eq!(level.thing(1)["props"], json!({ "side": "west", "lock": "iron" }));
}
