use std::io::Write;

use base64::Engine;
use base64::engine::general_purpose::STANDARD as BASE64;
use crawlspace::unstable::exchange::{self, ExportFormat, ImportOptions};
use flate2::Compression;
use flate2::write::{GzEncoder, ZlibEncoder};
use serde_json::json;

use super::{
    HOSTILE, Outcome, exported, imported, imported_from, imported_with, legend, plan_of, walls,
};
use crate::support::{self, Folder};

/// Tile 1 is floor and tile 2 a wall. The last of these is a flipped wall.
const TILES: [u32; 6] = [2, 1, 1, 0, 1, 0xa000_0002];
const SQUARES: &str = "#.. #.#";
const TILESET: &str = r#"<tileset firstgid="1" tilecount="4">
    <tile id="1"><properties><property name="collides" type="bool" value="true"/></properties></tile></tileset>"#;

pub fn map(inside: &str) -> String {
    format!(
        r#"<map orientation="orthogonal" width="3" height="2" tilewidth="16" tileheight="16">{inside}</map>"#
    )
}

fn csv_layer(name: &str, ids: &str) -> String {
    format!(r#"<layer name="{name}"><data encoding="csv">{ids}</data></layer>"#)
}

pub fn packed(ids: &[u32], compression: &str) -> String {
    let bytes: Vec<_> = ids.iter().flat_map(|id| id.to_le_bytes()).collect();
    let mut out = Vec::new();
    match compression {
        "zlib" => ZlibEncoder::new(&mut out, Compression::fast()).write_all(&bytes).unwrap(),
        "gzip" => GzEncoder::new(&mut out, Compression::fast()).write_all(&bytes).unwrap(),
        "zstd" => {
            out = ruzstd::encoding::compress_to_vec(
                &bytes[..],
                ruzstd::encoding::CompressionLevel::Fastest,
            )
        }
        _ => out = bytes,
    }
    BASE64.encode(out)
}

#[test]
fn every_encoding_of_one_map_gives_one_sheet() {
    let xml = |data: String| map(&format!("{TILESET}<layer>{data}</layer>"));
    let json = |layer| {
        let tiles = json!([{ "id": 1, "properties": [{ "name": "collides", "type": "bool", "value": true }] }]);
        json!({
            "orientation": "orthogonal", "width": 3, "height": 2, "tilewidth": 16, "tileheight": 16,
            "tilesets": [{ "firstgid": 1, "tiles": tiles }], "layers": [layer],
        })
    };
    let plain = json(json!({ "type": "tilelayer", "data": TILES }));
    let mut early = plain.clone();
    early["tilesets"] = json!([{ "firstgid": 1, "tiles": { "1": {} }, "tileproperties": { "1": { "collides": "true" } } }]);
    let mut sources = vec![
        xml(format!(
            r#"<data encoding="csv">{}</data>"#,
            TILES.map(|id| id.to_string()).join(",\r\n")
        )),
        xml(format!(
            "<data>{}</data>",
            TILES.map(|id| format!(r#"<tile gid="{id}"/>"#)).concat().replace(r#" gid="0""#, "")
        )),
        plain.to_string(),
        early.to_string(),
    ];
    for compression in ["", "zlib", "gzip", "zstd"] {
        let data = packed(&TILES, compression);
        sources.push(xml(format!(
            "<data encoding=\"base64\" compression=\"{compression}\">\n  {data}\n</data>"
        )));
        let layer = json!({ "type": "tilelayer", "encoding": "base64", "compression": compression, "data": data });
        sources.push(json(layer).to_string());
    }
    sources.push(format!(
        "<?xml version=\"1.0\"?>\n<!DOCTYPE map SYSTEM \"map.dtd\">\n{}",
        sources[0]
    ));
    let sheet = |source: &str| {
        exchange::import_bytes(source.into(), &ImportOptions::default()).unwrap().text
    };
    assert_eq!(imported(&sources[0]).map(1), SQUARES);
    for source in &sources {
        assert_eq!(sheet(source), sheet(&sources[0]), "{source}");
    }
}

#[test]
fn the_guess_at_walls_is_said_and_can_be_overridden() {
    let layers = csv_layer("Ground", "1,1,1,1,1,2")
        + &format!(r#"<group name="Walls">{}</group>"#, csv_layer("Stone", "3,0,0,0,0,0"));
    let (by_property, by_layer) = (map(&format!("{TILESET}{layers}")), map(&layers));
    assert_eq!(imported(&by_property).map(1), "... ..#");
    imported(&by_property).assert_says("the property `collides`; --walls overrides");
    assert_eq!(imported(&by_layer).map(1), "#.. ...");
    imported(&by_layer).assert_says("the layer `Walls`");
    for (said, squares) in [
        ("layer:stone", "#.. ..."),
        ("Walls,collides", "#.. ..#"),
        ("2-3", "#.. ..#"),
        ("none", "... ..."),
    ] {
        assert_eq!(imported_with(&by_property, &walls(said)).map(1), squares, "{said}");
    }
    assert_eq!(imported_with(&by_property, &legend(&["3=water"])).map(1), "~.. ..#");
    assert!(
        exchange::import_bytes(by_layer.into(), &walls("Wals")).unwrap_err().contains("`Walls`")
    );
}

#[test]
fn a_map_of_walls_alone_has_floor_between_them() {
    let only_walls = map(&csv_layer("Collision", "1,0,0,1,0,1"));
    assert_eq!(imported(&only_walls).map(1), SQUARES);
    let boxes = r#"<objectgroup name="Collisions"><object x="0" y="0" width="16" height="32"/></objectgroup>"#;
    assert_eq!(imported(map(boxes)).map(1), "#.. #..");
    assert_eq!(imported_with(map(boxes), &walls("none")).map(1), "... ...");
}

#[test]
fn negative_chunks_move_the_tiles_and_the_objects_alike() {
    let chunks = r#"<chunk x="-2" y="-1" width="2" height="1">1,2</chunk><chunk x="0" y="0" width="2" height="1">1,1</chunk>"#;
    let objects =
        r#"<objectgroup offsetx="16"><object class="chest" x="-40" y="-8"/></objectgroup>"#;
    let infinite = imported(map(&format!("{TILESET}{}{objects}", csv_layer("Tiles", chunks))));
    assert_eq!(infinite.map(1), ".### ##..");
    assert_eq!(infinite.things(1), ["chest 0,0"]);
    infinite.assert_says("0,0 is 2,1 here");
}

#[test]
fn objects_take_from_their_templates_and_tiles() {
    let folder = Folder::new();
    folder.write("art/set.tsj", json!({ "tiles": [{ "id": 0, "type": "lever" }] }).to_string());
    folder.write(
        "parts/lever.tx",
        r#"<template><tileset firstgid="1" source="../art/set.tsj"/><object gid="1" width="16" height="16"><properties>
           <property name="rust" type="int" value="1"/><property name="oiled" type="bool" value="false"/>
           </properties></object></template>"#,
    );
    let objects = r#"<objectgroup name="Floor 2">
        <object id="1" template="parts/lever.tx" x="0" y="16"><properties>
          <property name="rust" type="int" value="2"/><property name="opens" type="object" value="2"/></properties></object>
        <object id="2" type="Door" name="A &amp; B" x="16" y="0" width="16" height="32"/>
        <object id="3" type="Torch" x="40" y="8"/><object id="4" x="40" y="24"/><object id="5" type="key" x="99" y="0"/>
        </objectgroup>"#;
    let path = folder.write("map.tmx", map(&(csv_layer("Ground", "1,1,1,1,1,1") + objects)));
    let level = Outcome::of(imported_from(&path).unwrap());
    assert_eq!(level.things(1), ["switch 0,0", "door 1,0", "note 2,0"]);
    assert_eq!(level.thing(0)["props"], json!({ "rust": 2, "oiled": false }));
    assert_eq!(level.thing(1)["span"], json!([[1, 0], [1, 1]]));
    assert_eq!(level.thing(1)["opened_by"], json!([level.thing(0)["id"]]));
    assert_eq!(level.thing(1)["name"], "A & B");
    level.assert_says("1 off-map object, 1 unnamed object");
}

#[test]
fn our_own_map_comes_back_as_the_same_plan_with_the_same_faults() {
    let samples = crawlspace::unstable::editor::SAMPLES.iter().map(|sample| sample.text);
    for text in samples.chain([HOSTILE]) {
        let mut before = support::read(text);
        let back = exchange::import_bytes(
            exported(&mut before, ExportFormat::Tiled),
            &ImportOptions::default(),
        )
        .unwrap();
        let mut after = support::read(&back.text);
        assert_eq!(plan_of(&mut after), plan_of(&mut before));
        assert_eq!(support::faults(&after), support::faults(&before));
        assert!(after.sheet().expects.values().eq(before.sheet().expects.values()));
    }
}
