//! One Page Dungeon, donjon and Moving AI: files that programs write.

use serde_json::json;

use super::{fixture_text, imported};
use crate::support::Folder;

#[test]
fn a_one_page_dungeon_moves_onto_the_floor() {
    let rect = |x, y, w, h| json!({ "x": x, "y": y, "w": w, "h": h });
    let door = |x, y, style| json!({ "x": x, "y": y, "dir": { "x": 1, "y": 0 }, "type": style });
    let tomb = imported(json!({
        "title": "Tomb",
        "rects": [rect(-1, -2, 2, 2), rect(0, 0, 1, 1), rect(1, -2, 4, 1)],
        "doors": [door(0, 0, 3), door(1, -2, 6), door(2, -2, 2), door(3, -2, 0), door(4, -2, 8)],
        "notes": [{ "text": "A {sealed} urn", "ref": "1", "pos": { "x": -0.5, "y": -1.5 } }],
        "water": [{ "x": -1, "y": -1 }, { "x": -2, "y": -1 }],
        "columns": [{ "x": 0, "y": -1 }],
    }));
    assert_eq!(tomb.map(1), "######## #......# #~.##### ##.##### ########");
    assert_eq!(tomb.things(1), ["start 2,3", "door 3,1", "stairs 6,1", "note 1,1"]);
    assert_eq!(tomb.thing(1)["props"]["type"], "secret");
    assert_eq!(tomb.thing(3)["note"], "A {sealed} urn");
    tomb.assert_says("0,0 is 2,3 here");
    tomb.assert_says("1 corner column, 1 off-floor water square, 1 open arch");
}

#[test]
fn donjons_table_counts_its_trailing_tabs() {
    let table = "\t\t\t\t\t\n\tF\tDSL\tSU\tSUU\t\n\tDPT\t\t\t\t\n\tF\tDR\tSDD\tSD\t\n\t\t\t\t\t\n";
    let cave = imported(table);
    assert_eq!(cave.map(1), "###### #....# #.#### #....# ######");
    assert_eq!(cave.things(1), ["door 2,1", "stairs 3,1", "door 1,2", "door 2,3", "stairs 4,3"]);
    assert_eq!(
        [&cave.thing(0)["props"]["type"], &cave.thing(2)["props"]["type"]],
        ["secret", "portcullis"]
    );
    for saved in [
        table.replace('\t', ";"),
        table.replace('F', "\"f\""),
        format!("My dungeon\n\t\t\nLevel\t1\n\n{table}```\n"),
        table.replace('\n', "\n \n"),
    ] {
        assert_eq!(imported(saved).plan, cave.plan);
    }
}

#[test]
fn donjons_masks_mean_what_the_file_says_and_its_lists_lack_the_bleed() {
    let cave = imported(json!({
        "cell_bit": { "corridor": 1, "room": 2, "locked": 4, "stair_down": 8, "perimeter": 16 },
        "cells": [[0, 0, 16, 0, 0], [0, 2, 5, 9, 9], [0, 1, 16, 0, 0]],
        "settings": { "bleed": 1, "name": "Cave" },
        "egress": [{ "col": 0, "row": 1 }],
        "rooms": [null, {
            "id": "1", "north": 0, "south": 0, "west": 0, "east": 0,
            "doors": { "east": [{ "col": 1, "row": 0, "desc": "Iron door" }] },
        }],
    }));
    assert_eq!(cave.map(1), "##### #.... #.###");
    assert_eq!(cave.things(1), ["door 2,1", "stairs 3,1", "start 1,2", "room 1,1"]);
    assert_eq!(cave.thing(0)["note"], "Iron door");
}

#[test]
fn a_whole_number_may_have_a_point_and_a_text_keeps_its_own() {
    let cave = imported(
        r#"{"cell_bit": {"room": 2.0}, "cells": [[0.0, 2.00, 2]], "settings": {"name": "\\ 1.0 \"2.0\" 3.0"}}"#,
    );
    assert_eq!((cave.map(1).as_str(), &cave.plan["name"]), ("#..", &json!("\\ 1.0 \"2.0\" 3.0")));
}

#[test]
fn a_route_on_a_moving_ai_map_cuts_no_corner() {
    let map = "type octile\nheight 3\nwidth 4\nmap\n.G.@\nST.W\n@O..\n";
    assert_eq!(imported(map).map(1), "...# .#.~ ##..");
    let folder = Folder::new();
    folder.write("wood.map", map);
    assert_eq!(folder.run(&["import", "wood.map", "-o", "wood.sheet.toml"]).status, 0);
    let route = [
        "route",
        "wood.sheet.toml",
        "--monster",
        "party",
        "--from",
        "0,1",
        "--to",
        "3,2",
        "--format",
        "json",
    ];
    let length = folder.run(&route).json()["length"].as_f64().unwrap();
    // Water has a corner too, for those on land.
    assert!((length - 6.0).abs() < 1e-6, "{length}");
}

#[test]
fn moving_ais_water_is_crossed_only_from_within() {
    let folder = Folder::new();
    folder.write("water.map", fixture_text("water.map"));
    assert_eq!(folder.run(&["import", "water.map", "-o", "a.sheet.toml"]).status, 0);
    let length = |from, to| {
        let route = [
            "route",
            "a.sheet.toml",
            "--monster",
            "party",
            "--from",
            from,
            "--to",
            to,
            "--format",
            "json",
        ];
        format!("{:.2}", folder.run(&route).json()["length"].as_f64().unwrap())
    };
    assert_eq!([length("0,0", "4,0"), length("2,0", "2,1")], ["6.83", "1.00"]);
}
