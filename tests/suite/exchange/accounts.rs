//! The report accounts for every layer, link and field.

use serde_json::json;

use super::tiled::map;
use super::{fixture, fixture_text, imported, imported_with, legend};

const GROUND: &str = r#"<layer name="Ground"><data encoding="csv">1,1,1,1,1,1</data></layer>"#;

fn properties(pairs: &[(&str, &str)]) -> String {
    let each =
        pairs.iter().map(|(name, value)| format!(r#"<property name="{name}" value="{value}"/>"#));
    format!("<properties>{}</properties>", each.collect::<String>())
}

#[test]
fn a_layer_that_nothing_explains_is_named_with_what_it_became() {
    let level = fixture("holes.tmx");
    level.assert_says("Layer `ground` became 35 squares of floor.");
    level.assert_says("Layer `holes` became 3 squares of floor by default.");
    level.assert_says("Layer `walls` became 20 squares of rock.");
    level.assert_says("Layer `things` became 1 start.");
    imported_with(fixture_text("holes.tmx"), &legend(&["holes=pit"]))
        .assert_says("Layer `holes` became 3 pits.");
}

#[test]
fn images_groups_empty_layers_and_dropped_objects_are_named() {
    let level = imported(map(&format!(
        r#"<imagelayer name="Sky"/><group name="World">{GROUND}<objectgroup name="Later"/></group>
        <objectgroup name="Loot"><object type="chest" x="1"/><object type="chest" x="900"/><object x="1"/></objectgroup>
        <objectgroup name="Guides"><object x="1"/></objectgroup>"#
    )));
    level.assert_says("Layer `Loot` became 1 chest; dropped 2 objects.");
    level.assert_says("Dropped the layers `Sky` and `Guides`.");
    level.assert_says("Found nothing on the layer `Later`.");
    level.assert_says("Took the layers out of the group `World`.");
}

#[test]
fn every_owner_of_a_property_in_tiled_is_accounted_for() {
    let of = |name| properties(&[(name, "1")]);
    let level = imported(map(&format!(
        r#"{}<tileset firstgid="1">{}<tile id="0">{}</tile><tile id="1">{}</tile><tile id="2">{}</tile></tileset>
        <layer name="Ground">{}<data encoding="csv">1,1,1,1,1,2</data></layer>
        <objectgroup name="Things"><object type="chest" x="1">{}</object><object type="chest" x="900">{}</object>
        <object type="water" x="16" width="16" height="16">{}</object></objectgroup>"#,
        of("music"),
        of("artist"),
        of("friction"),
        of("collides"),
        of("unpainted"),
        of("depth"),
        of("gold"),
        of("gold"),
        of("current"),
    )));
    level.assert_says("Fields of the map: dropped `music`.");
    level.assert_says("Fields of the tilesets: dropped `artist`.");
    level.assert_says(
        "Fields of the tiles: read `collides` as what marks walls; dropped `friction`.",
    );
    level.assert_says("Fields of the layer `Ground`: dropped `depth`.");
    level.assert_says(
        "Fields of `chest`: kept `gold` (1 of 2) in `props`; dropped `gold` (1 of 2).",
    );
    level.assert_says("Fields of `water`: dropped `current`.");
    assert!(!level.report.contains("unpainted"));
}

#[test]
fn a_long_list_is_not_cut_short() {
    let names: Vec<_> = (0..100).map(|number| format!("n{number}")).collect();
    let layers: String =
        names.iter().map(|name| format!(r#"<imagelayer name="{name}"/>"#)).collect();
    let pairs: Vec<_> = names.iter().map(|name| (name.as_str(), "1")).collect();
    let level = imported(map(&format!("{}{GROUND}{layers}", properties(&pairs))));
    for name in names {
        assert_eq!(level.report.matches(&format!("`{name}`")).count(), 2, "{name}");
    }
}

#[test]
fn the_fields_of_an_entity_that_became_squares_and_those_of_a_level_are_named() {
    fixture("fields-dropped.ldtk").assert_says("Fields of `Guard_Path`: dropped `Stops`.");
    let field = r#"[{"__identifier":"music","__type":"String","__value":"a"},{"__identifier":"boss","__value":null}]"#;
    let mut project: serde_json::Value =
        serde_json::from_str(&fixture_text("fields-dropped.ldtk")).unwrap();
    project["levels"][0]["fieldInstances"] = serde_json::from_str(field).unwrap();
    imported(project)
        .assert_says("Fields of the levels: dropped `music`; found nothing in `boss`.");
}

#[test]
fn a_collision_layer_alone_says_what_is_a_wall() {
    let level = fixture("art-grid.ldtk");
    assert_eq!(level.map(1), "######## #......# ###.#### ###.#### #......# ########");
    level.assert_says("Dropped the layer `ArtGrid`.");
    assert_eq!(
        imported(fixture_text("art-grid.ldtk").replace("Wall", "Floor")).map(1),
        level.map(1)
    );

    let layers = r#"<layer name="Walls"><data encoding="csv">0,1,0,0,1,0</data></layer>
        <layer name="Collision"><data encoding="csv">0,1,0,0,0,0</data></layer>"#;
    let level = imported(map(layers));
    assert_eq!(level.map(1), ".#. ...");
    level.assert_says("Dropped the layer `Walls`.");
    assert_eq!(imported(map(&layers.replace("Collision", "TreeCollision"))).map(1), ".#. .#.");
}

#[test]
fn our_own_map_accounts_for_what_was_added_in_tiled() {
    let source = fixture_text("base.tmx").replace(
        "</objectgroup>",
        &format!(
            r#"<object id="6" type="water" x="32" y="32" width="32" height="32">{}</object>
            <object id="7" type="rest" x="70" y="140">{}</object></objectgroup><imagelayer name="Sketch"/>"#,
            properties(&[("current", "1")]),
            properties(&[("name", "Camp"), ("heals", "3")]),
        ),
    );
    let level = imported(source);
    level.assert_says("Dropped the layer `Sketch`.");
    level.assert_says("Fields of `water`: dropped `current`.");
    level.assert_says("Fields of `rest`: kept `name`; kept `heals` in `props`.");
    assert!(!fixture("base.tmx").report.to_lowercase().contains("dropped"));
}

#[test]
fn a_generators_unread_keys_are_named() {
    let tomb = imported(
        json!({ "version": "1", "rects": [{ "x": 0, "y": 0, "w": 1, "h": 1, "ending": true }] }),
    );
    tomb.assert_says("Fields of the dungeon: read `rects` as floor; dropped `version`.");
    tomb.assert_says("Fields of `rects`: dropped `ending`.");
    let cave = imported(
        json!({ "cell_bit": { "room": 2 }, "cells": [[2]], "wandering_monsters": { "1": "rats" } }),
    );
    cave.assert_says("dropped `wandering_monsters`.");
    imported("type octile\nauthor me\nheight 1\nwidth 1\nmap\n.\n")
        .assert_says("the header: dropped `author`.");
}

#[test]
fn a_walled_map_may_have_any_character_for_its_floor() {
    let digits = fixture("digits.txt");
    digits.assert_says("1 floor of 13x7");
    assert!(digits.map(1).starts_with("############# #...........# #.....#.....# "));
    assert_eq!(
        imported(fixture_text("digits.txt").replace('1', "#").replace('0', "_")).map(1),
        digits.map(1)
    );
}
