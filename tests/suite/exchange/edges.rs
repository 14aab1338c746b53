//! Thin walls, things in edges and air in the plan, the script and the picture, and air in imports.

use crawlspace::unstable::exchange::{ExportFormat, ImportOptions};
use serde_json::{Value, json};

use super::mechanisms::text_of;
use super::{EDGES, Outcome, imported, imported_with, legend, plan_of};
use crate::support::{self, Folder};

fn level(sheet: &str) -> Outcome {
    Outcome { plan: plan_of(&mut support::read(sheet)), report: String::new() }
}

fn called<'a>(level: &'a Outcome, id: &str) -> &'a Value {
    let things = level.plan["floors"][0]["things"].as_array().unwrap();
    things.iter().find(|thing| thing["id"] == id).unwrap()
}

#[test]
fn the_plan_has_only_the_thin_walls_that_have_an_effect() {
    let wanted = "............. ............. ._.L_........ ............. ...........|. \
                  ...|......... .............";
    assert_eq!(level(EDGES).rows(1, "walls"), wanted);
}

#[test]
fn the_plan_lists_each_filled_edge_once_with_the_rule_that_holds_there() {
    let level = level(EDGES);
    let floor = &level.plan["floors"][0];
    let wanted = json!({
        "3,1,west": { "things": ["cell"], "rule": "low" },
        "2,2,south": { "things": ["glass@1:2,3"], "rule": null },
        "3,3,west": { "things": ["gate"], "rule": null },
        "11,3,south": { "things": ["low", "thin"], "rule": "low+thin" },
        "3,4,west": { "things": ["bars@1:3,4"], "rule": null },
        "11,5,west": { "things": ["closet"], "rule": null },
    });
    assert_eq!(floor["edges"], wanted);
    assert_eq!(floor["door_rules"], json!({}));
    assert_eq!(
        level.plan["rules"]["door_rule"]["low+thin"],
        json!({ "width": 1.2, "height": 2.0, "largest": "medium" })
    );
}

#[test]
fn a_door_in_an_edge_has_its_opening_on_the_edge_and_no_span() {
    let level = level(EDGES);
    let cell = called(&level, "cell");
    assert_eq!(cell["side"], "east");
    assert_eq!(cell["across"], Value::Null);
    assert_eq!(cell["span"], json!([]));
    assert_eq!(
        cell["opening"],
        json!({ "centre": [9.0, 0.0, 4.5], "offset": 0.5, "width": 2.0, "height": 2.0 })
    );
}

#[test]
fn an_opening_with_no_rule_is_the_space_that_both_squares_share() {
    let level = level(
        r#"format = 3
        [[floor]]
        map = ".."
        heights = ".1"
        thing = [{ kind = "door", at = [0, 0], side = "east" }]"#,
    );
    assert_eq!(
        level.thing(0)["opening"],
        json!({ "centre": [3.0, 1.0, 1.5], "offset": 0.0, "width": 3.0, "height": 3.0 })
    );
}

#[test]
fn the_plan_says_where_air_lands_and_where_it_is_a_chasm() {
    let level = level(
        r#"format = 3
        floor = [{ map = ".::::" }, { map = "..::#" }, { map = "...#." }]"#,
    );
    assert_eq!([1, 2, 3].map(|floor| level.rows(floor, "falls")), [".vvxx", "..vx.", "....."]);
    let below = [0, 1, 2].map(|index| level.plan["floors"][index]["floor_below"].clone());
    assert_eq!(below, [json!(2), json!(3), Value::Null]);
}

#[test]
fn a_field_called_side_stays_the_games() {
    let level = level(EDGES);
    let hatch = level.thing(11);
    assert_eq!(hatch["fields"], json!({ "side": "north" }));
    assert_eq!(hatch["side"], Value::Null);
    assert_eq!(hatch["span"], json!([[11, 2]]));
    assert_eq!(level.plan["rules"]["kind"]["torch"]["on_wall"], true);
    assert_eq!(level.plan["rules"]["kind"]["hatch"]["on_wall"], false);
}

#[test]
fn the_script_has_the_side_and_the_rule_of_a_door_in_an_edge() {
    let script = text_of(&mut support::read(EDGES), ExportFormat::GdScript);
    let mechanisms = super::gdscript::things_in(&script, "MECHANISMS");
    assert_eq!(mechanisms[0]["side"], "east");
    assert_eq!(mechanisms[0]["rule"], "low");
    assert!(
        script
            .contains(r#""low+thin": {"width": 1.2, "height": 2.0, "largest": SizeClass.MEDIUM}"#)
    );
}

#[test]
fn the_picture_draws_each_thing_where_it_stands() {
    let svg = text_of(&mut support::read(EDGES), ExportFormat::Svg);
    // A square is 28 pixels.
    for (what, drawing) in [
        ("the wall west of 3,2", "M84 56v28"),
        ("the wall south of 1,2", "M28 84h28"),
        ("the door east of 2,1", r#"<rect x="80" y="32" width="8" height="20""#),
        ("the glass north of 2,3", "M62 84h16"),
        ("the bars west of 3,4", r#"<circle cx="84" cy="126" r="1.75""#),
        ("the switch on the south wall of 4,2", r#"<circle cx="126" cy="76" r="6""#),
        ("the torch on the rock north of 4,1", r#"<circle cx="126" cy="36" r="6""#),
        ("the hatch across 11,2", r#"<rect x="308" y="66" width="28" height="8""#),
    ] {
        assert!(svg.contains(drawing), "{what}");
    }
    assert!(!svg.contains("M84 28v28"), "the wall that a door stands in is drawn");
    assert!(!svg.contains("M0 0v28"), "a wall in the rock is drawn");
    assert_eq!(svg.matches("M196 112v28").count(), 2, "a wall of floor 2 shows through the air");
}

#[test]
fn the_legend_explains_edges_and_air_only_where_there_are_some() {
    let svg = text_of(&mut support::read(EDGES), ExportFormat::Svg);
    let plain = text_of(&mut support::read(support::EVERY_KEY), ExportFormat::Svg);
    for entry in [
        "thin wall",
        "glass in an edge",
        "bars in an edge",
        "hangs on the wall",
        "air, over the floor below",
        "chasm",
    ] {
        let text = format!(">{entry}</text>");
        assert!(svg.contains(&text), "{entry}");
        assert!(!plain.contains(&text), "{entry}");
    }
    assert!(!svg.contains(">facing</text>"));
}

#[test]
fn a_colon_is_air_only_when_asked() {
    let map = "#####\n#.:.#\n#...#\n#####";
    let plain = imported(map);
    assert_eq!(plain.map(1), "##### #...# #...# #####");
    assert_eq!(plain.plan["format"], 1);

    let sheet = ImportOptions { preset: "sheet".parse().ok(), ..ImportOptions::default() };
    for options in [legend(&[":=air"]), sheet] {
        let level = imported_with(map, &options);
        assert_eq!(level.map(1), "##### #.:.# #...# #####");
        assert_eq!(level.plan["format"], 3);
    }
}

#[test]
fn a_kind_of_the_games_called_air_keeps_its_name_in_a_legend() {
    let folder = Folder::new();
    folder.write("map.txt", "#####\n#.A.#\n#####");
    let import = ["import", "map.txt", "--legend", "A=air"];
    folder.write("crawlspace.toml", "[kind.air]");
    assert!(folder.run(&import).out.contains("kind = \"air\""));
    folder.write("crawlspace.toml", "[kind.lair]");
    assert!(folder.run(&import).out.contains("#.:.#"));
}
