//! Our own TMX after edits. Real Tiled made the `own-*.tmx` fixtures from `base.tmx`, and makes
//! more in `tests/judges`.

use crawlspace::unstable::exchange::{self, ExportFormat, ImportOptions, Imported};
use serde_json::json;

use super::tiled::packed;
use super::{Outcome, exported, fixture, fixture_text, legend, plan_of, walls};
use crate::support;

/// An edit may leave the sheet with errors, as it would in the editor.
fn read(tmx: &str, options: &ImportOptions) -> Outcome {
    let Imported { text, report } = exchange::import_bytes(tmx.into(), options).unwrap();
    Outcome { plan: plan_of(&mut support::read(&text)), report: report.join("\n") }
}

pub fn edited(tmx: &str) -> Outcome {
    read(tmx, &ImportOptions::default())
}

pub fn export_of(name: &str) -> String {
    String::from_utf8(exported(&mut support::read(&fixture_text(name)), ExportFormat::Tiled))
        .unwrap()
}

pub fn with_objects(objects: &str) -> String {
    export_of("base.sheet.toml").replace("</objectgroup>", &format!("{objects}</objectgroup>"))
}

/// A layer of one row, over the floor's fifth.
pub fn with_layer(ids: &[u32]) -> String {
    let (width, data) = (ids.len(), packed(ids, ""));
    let layer = format!(
        r#"<layer name="New" width="{width}" height="1" offsety="128"><data encoding="base64">{data}</data></layer>"#
    );
    export_of("base.sheet.toml").replace("</map>", &format!("<group>{layer}</group></map>"))
}

#[test]
fn a_ramp_points_as_tiled_shows_it() {
    assert!(edited(&fixture_text("own-flip.tmx")).map(1).contains("#...<....# #...<....#"));
    // An east ramp, with each of the eight ways to flip it.
    let flipped: Vec<_> = (0..8).map(|flips| flips << 29 | 7).collect();
    assert!(edited(&with_layer(&flipped)).map(1).contains(" >v>^<v<^.# "));
}

#[test]
fn groups_and_their_offsets_leave_the_level_as_it_was() {
    for name in ["own-groupsome.tmx", "own-groupoffset.tmx"] {
        assert_eq!(fixture(name).plan, fixture("base.tmx").plan, "{name}");
    }
    fixture("own-groupoffset.tmx").assert_says("0,0 is -1,0 here");
}

#[test]
fn growing_to_the_west_is_reported() {
    let grown = fixture("own-infinite.tmx");
    grown.assert_says("0,0 is 16,0 here");
    assert_eq!(grown.things(1)[0], "start 17,1");
}

#[test]
fn a_picked_object_is_a_link_and_gets_an_id_if_it_needs_one() {
    assert_eq!(fixture("own-objref.tmx").thing(2)["opened_by"], json!(["lever"]));
    let level = edited(&with_objects(
        r#"<object id="6" gid="12" x="64" y="128"><properties><property name="opened_by" type="list">
           <item type="object" value="7"/><item type="object" value="2"/><item type="object" value="99"/>
           </property></properties></object><object id="7" gid="17" x="96" y="128"/>"#,
    ));
    assert_eq!(
        level.thing(5)["opened_by"],
        json!([level.thing(6)["id"].as_str().unwrap(), "lever"])
    );
    level.assert_says("dropped `opened_by` (1 of 3), for lack of a thing");
}

#[test]
fn whichever_of_the_tile_and_the_type_was_changed_gives_the_kind() {
    let old_export = fixture("own-replacetile.tmx");
    assert_eq!(old_export.things(1)[3], "key 7,1");
    old_export.assert_says("as the key that its tile shows");
    for change in [r#"type="chest" gid="17""#, r#"type="key" gid="18""#] {
        let tmx = export_of("base.sheet.toml").replace(r#"type="chest" gid="18""#, change);
        assert_eq!(edited(&tmx).things(1)[3], "key 7,1", "{change}");
    }
}

#[test]
fn a_stamped_tile_is_its_thing_and_a_foreign_one_is_reported() {
    let stamped = fixture("own-stamp.tmx");
    assert_eq!(
        (stamped.map(1), stamped.things(1)[0].as_str()),
        (fixture("base.tmx").map(1), "chest 2,4")
    );
    let tmx = with_layer(&[0, 12, 12, 0, 900]);
    assert_eq!(edited(&tmx).things(1)[5..], ["door 1,4"]);
    edited(&tmx).assert_says("Passed over 1 tile with no `terrain`");
    assert!(read(&tmx, &legend(&["900=water"])).map(1).contains(" #...~....# "));
    assert!(read(&tmx, &walls("900")).map(1).contains(" #...#....# "));
}

#[test]
fn a_legend_adds_to_what_our_own_map_says() {
    assert_eq!(
        read(&fixture_text("base.tmx"), &legend(&["torch=note"])).plan,
        fixture("base.tmx").plan
    );
    let tmx = with_objects(r#"<object id="6" type="torch" x="70" y="140"><point/></object>"#);
    edited(&tmx).assert_says("Made notes of `torch` (1)");
    assert_eq!(read(&tmx, &legend(&["torch=rest"])).things(1)[5], "rest 2,4");
}

#[test]
fn a_copy_loses_its_id_and_a_stretched_thing_covers_its_squares() {
    let level = edited(&with_objects(
        r#"<object id="6" name="gate" gid="12" x="32" y="32" width="96" height="32"/>
           <object id="7" gid="22" x="192" y="128" width="64" height="32"/>"#,
    ));
    assert_eq!(
        (&level.thing(5)["id"], &level.thing(5)["span"]),
        (&json!(null), &json!([[1, 1], [2, 1], [3, 1]]))
    );
    assert_eq!(level.things(1)[6..], ["pit 7,4", "pit 6,4"]);
    level.assert_says("each copy of `gate`");
}

#[test]
fn a_door_that_is_stretched_through_a_wall_is_named() {
    let level = edited(&with_objects(
        r#"<object id="6" gid="12" x="128" y="128" width="160" height="32"/>"#,
    ));
    level.assert_says("(object 6) covers 2 of the 5 squares");
}

#[test]
fn every_layer_is_as_large_as_the_map_and_each_floor_keeps_its_size() {
    let tmx = export_of("two.sheet.toml");
    let document = roxmltree::Document::parse(&tmx).unwrap();
    let sized = document
        .descendants()
        .filter(|node| node.has_tag_name("layer") || node.has_tag_name("map"));
    let sizes: Vec<_> =
        sized.map(|node| ["width", "height"].map(|side| node.attribute(side).unwrap())).collect();
    assert_eq!(sizes, [["8", "4"]; 7]);
    assert_eq!(edited(&tmx).map(2), "#### #..# ####");
    let wrapped = tmx.replacen("<group ", "<group><group ", 1).replace("</map>", "</group></map>");
    assert_eq!(edited(&wrapped).plan, edited(&tmx).plan);
}

#[test]
fn a_hidden_copy_of_a_layer_changes_nothing_and_any_other_hidden_layer_counts() {
    let hidden = |name: &str| {
        edited(&with_layer(&[1; 4]).replace(r#""New""#, &format!(r#""{name}" visible="0""#)))
    };
    assert_eq!(hidden("Copy of map").plan, edited(&export_of("base.sheet.toml")).plan);
    hidden("Copy of map").assert_says("Left out `Copy of map`");
    let twin = with_layer(&[1; 4])
        .replace(r#"<group><layer name="New""#, r#"<layer name="map" visible="0""#);
    assert_eq!(edited(&twin.replace("</group>", "")).plan, hidden("Copy of map").plan);
    assert_eq!(hidden("Rubble").plan, edited(&with_layer(&[1; 4])).plan);
    assert_ne!(hidden("Rubble").plan, hidden("Copy of map").plan);
}
