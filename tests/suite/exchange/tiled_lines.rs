//! Lines along the grid in another game's Tiled map: thin walls, and the things that stand in them.

use serde_json::json;

use super::tiled_model::{ground, layer, map, objects};
use super::{imported, imported_with, legend};
use crate::support::Folder;

const OPEN: &str = "..... ..... ..... ..... .....";
/// From the north border to the south one, west of the third column.
const WALL: &str = r#"<object type="wall" x="20"><polyline points="0,0 0,50"/></object>"#;

fn with_objects(layer: &str, inside: &str) -> String {
    map(&(ground() + &objects(layer, inside)))
}

#[test]
fn a_wall_along_the_grid_lines_is_thin() {
    let room = ".__.. .|.|. .L_|. ..... .....";
    for (shape, wanted) in [
        (r#"x="10" y="10"><polyline points="0,0 20,0 20,20 0,20 0,0"/>"#, room),
        (r#"name="outline" x="10" y="10"><polygon points="0,0 20,0 20,20 0,20"/>"#, room),
        (r#"type="ThinWall" x="10" y="10" width="20" height="20">"#, room),
        (r#"x="11" y="19"><polyline points="0,0 28,2"/>"#, "..... .___. ..... ..... ....."),
        (r#"x="10" y="19" width="30" height="2">"#, "..... .___. ..... ..... ....."),
        (r#"x="20" rotation="90"><polyline points="0,0 20,0"/>"#, "..|.. ..|.. ..... ..... ....."),
        (r#"x="-1e9" y="10"><polyline points="0,0 2e9,0"/>"#, "_____ ..... ..... ..... ....."),
    ] {
        let level = imported(with_objects("Collision", &format!("<object {shape}</object>")));
        assert_eq!(level.rows(1, "walls"), wanted, "{shape}");
        assert_eq!(level.map(1), OPEN, "{shape}");
        assert_eq!(level.plan["format"], 3);
    }
    let level = imported(with_objects("Objects", WALL));
    level.assert_says("Layer `Objects` became 5 thin walls.");
    level.assert_says("a line of `wall` is a thin wall");
}

#[test]
fn a_solid_shape_and_a_line_that_leaves_the_grid_are_rock() {
    for (shape, wanted) in [
        (
            r#"x="10" y="10"><polygon points="0,0 20,0 20,20 0,20"/>"#,
            "..... .##.. .##.. ..... .....",
        ),
        (r#"y="10"><polyline points="0,0 20,0 40,20"/>"#, "..... ###.. ...#. ..... ....."),
    ] {
        let level = imported(with_objects("Collision", &format!("<object {shape}</object>")));
        assert_eq!(level.map(1), wanted, "{shape}");
        assert_eq!(level.plan["format"], 1);
    }
}

#[test]
fn a_line_that_nothing_explains_is_reported_and_the_legend_decides() {
    let source = with_objects("Lines", &WALL.replace(r#"type="wall" "#, ""));
    let level = imported(&source);
    assert_eq!(level.rows(1, "walls"), OPEN);
    level.assert_says("lines along the grid on `Lines` are; --legend LAYER=wall");
    let thin = imported_with(&source, &legend(&["Lines=wall"]));
    assert_eq!(thin.rows(1, "walls"), ["..|.."; 5].join(" "));
    let solid = imported_with(&source, &legend(&["Lines=rock"]));
    assert_eq!(solid.map(1), ["..#.."; 5].join(" "));
}

#[test]
fn a_line_that_traces_the_rock_adds_nothing() {
    let floor = layer(r#"name="Ground""#, &"11000".repeat(5));
    let level = imported(map(&(floor + &objects("Objects", WALL))));
    assert_eq!(level.map(1), ["..###"; 5].join(" "));
    assert_eq!(level.plan["format"], 1);
    level.assert_says("Left out 5 thin walls along rock");
}

#[test]
fn a_door_on_a_wall_stands_in_its_edge() {
    for shape in [
        r#"x="20" y="20"><polyline points="0,0 0,10"/>"#,
        r#"x="19" y="20" width="2" height="10">"#,
        r#"x="15" y="20" width="10" height="10">"#,
        r#"x="20" y="25"><point/>"#,
    ] {
        let door = format!(r#"<object type="door" {shape}</object>"#);
        let level = imported(with_objects("Objects", &(door + WALL)));
        assert_eq!(level.things(1), ["door 2,2 west"], "{shape}");
        assert_eq!(level.rows(1, "walls"), "..|.. ..|.. ..... ..|.. ..|..", "{shape}");
    }
}

#[test]
fn a_point_is_in_an_edge_only_where_a_wall_says_which() {
    let short_wall = WALL.replace("0,50", "0,20");
    for (y, wanted) in [(25, "door 2,2 west"), (45, "door 2,4"), (10, "door 2,1")] {
        let door = format!(r#"<object type="door" x="20" y="{y}"><point/></object>"#);
        assert_eq!(imported(with_objects("Objects", &(door + &short_wall))).things(1), [wanted]);
    }
}

#[test]
fn a_door_on_the_square_beside_a_wall_is_reported() {
    let door = r#"<object type="door" x="20" y="20" width="10" height="10"/>"#;
    let level = imported(with_objects("Objects", &format!("{WALL}{door}")));
    assert_eq!(level.things(1), ["door 2,2"]);
    level.assert_says("Left the thin wall whole beside 1 door, at 2,2.");
}

#[test]
fn a_long_door_is_one_in_each_edge_and_a_link_works_them_all() {
    let level = imported(with_objects(
        "Objects",
        r#"<object id="1" type="door" x="10" y="20"><polyline points="0,0 20,0"/></object>
           <object id="2" type="lever" x="5" y="5">
             <properties><property name="toggles" type="object" value="1"/></properties></object>
           <object id="3" type="bars" x="40" y="30"><polyline points="0,0 0,10"/></object>"#,
    ));
    assert_eq!(
        level.things(1),
        ["door 1,1 south", "door 2,1 south", "switch 0,0", "bars 4,3 west"]
    );
    assert_eq!(level.thing(2)["toggles"], json!([level.thing(0)["id"], level.thing(1)["id"]]));
}

#[test]
fn a_kind_with_its_own_field_called_side_stands_on_its_square() {
    let folder = Folder::new();
    folder.write("crawlspace.toml", "kind.hatch = { like = 'door', fields.side = 'text' }");
    let hatch = r#"<object type="hatch" x="20" y="20"><polyline points="0,0 0,10"/>
        <properties><property name="side" value="port"/></properties></object>"#;
    folder.write("map.tmx", with_objects("Objects", hatch));
    let sheet = folder.run(&["import", "map.tmx"]).out;
    assert!(sheet.contains("side = \"port\"") && !sheet.contains("west"), "{sheet}");
}

#[test]
fn a_layer_called_air_is_air_only_when_asked() {
    let source = map(&(ground() + &layer(r#"name="Air""#, &"00100".repeat(5))));
    assert_eq!(imported(&source).map(1), OPEN);
    assert_eq!(imported_with(&source, &legend(&["Air=air"])).map(1), ["..:.."; 5].join(" "));
}
