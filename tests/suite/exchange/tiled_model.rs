//! The parts of Tiled's model that change what a map means: shapes, offsets, nested properties and
//! classes.

use serde_json::json;

use super::{Outcome, fixture, imported, imported_from, imported_with, walls};
use crate::support::Folder;

/// Five squares by five, of 10 pixels.
pub fn map(inside: &str) -> String {
    format!(
        r#"<map orientation="orthogonal" width="5" height="5" tilewidth="10" tileheight="10">{inside}</map>"#
    )
}

/// A layer from rows of digits.
pub fn layer(attributes: &str, rows: &str) -> String {
    let ids: Vec<_> = rows.matches(char::is_numeric).collect();
    format!(r#"<layer {attributes}><data encoding="csv">{}</data></layer>"#, ids.join(","))
}

pub fn objects(name: &str, objects: &str) -> String {
    format!(r#"<objectgroup name="{name}">{objects}</objectgroup>"#)
}

pub fn ground() -> String {
    layer(r#"name="Ground""#, &"1".repeat(25))
}

#[test]
fn lines_and_polygons_are_doors_and_rooms() {
    let level = fixture("poly.tmx");
    assert_eq!(level.thing(1)["span"], json!([[3, 3], [4, 3], [5, 3]]));
    assert_eq!((&level.thing(2)["at"], &level.thing(2)["size"]), (&json!([1, 4]), &json!([7, 2])));
    assert!(level.map(1).contains(" ###...### "));
}

#[test]
fn every_shape_is_a_wall_on_the_squares_that_it_covers() {
    for (shape, squares) in [
        (r#"><polygon points="0,0 42,0 0,42"/>"#, "####. ###.. ##... #.... ....."),
        (r#"x="5" y="15"><polyline points="0,0 30,0 30,20"/>"#, "..... ####. ...#. ...#. ....."),
        (r#"name="rock" y="50"><polyline points="0,0 50,0"/>"#, "..... ..... ..... ..... #####"),
        (r#"><polyline points="0,0 30,30"/>"#, "#.... .#... ..#.. ..... ....."),
        (r#"width="50" height="50"><ellipse/>"#, ".###. ##### ##### ##### .###."),
        (r#"width="50" height="50"><capsule/>"#, ".###. ##### ##### ##### .###."),
        (r#"x="20" width="30" height="10" rotation="90">"#, ".#... .#... .#... ..... ....."),
    ] {
        assert_eq!(
            imported(
                map(&(ground() + &objects("Collision", &format!("<object {shape}</object>"))))
            )
            .map(1),
            squares,
            "{shape}"
        );
    }
}

#[test]
fn an_object_is_a_wall_by_its_property_or_class_and_a_pit_fills_its_area() {
    let source = map(&(ground()
        + &objects(
            "Objects",
            r#"<object type="Crate" width="20" height="10">
               <properties><property name="solid" value="true"/></properties></object>
               <object type="Hedge" y="10" width="10" height="10"/><object type="pit" y="30" width="20" height="10"/>"#,
        )));
    assert!(imported(&source).map(1).starts_with("##... ..... "));
    assert_eq!(imported(&source).things(1), ["note 0,1", "pit 1,3", "pit 0,3"]);
    assert!(!imported(&source).report.contains("no tile is one"));
    assert!(imported_with(&source, &walls("class:hedge")).map(1).starts_with("..... #.... "));
}

#[test]
fn a_group_gives_its_layers_its_offset_its_class_and_its_properties() {
    let inside = layer(r#"offsety="10""#, "10000 00000 00000 00000 00000");
    let marks = [
        r#"class="Wall">"#,
        r#"><properties><property name="collides" type="bool" value="true"/></properties>"#,
    ];
    for mark in marks {
        let level = imported(map(&format!(
            r#"{}<group offsetx="21" visible="0" {mark}{inside}</group>"#,
            ground()
        )));
        assert_eq!(level.map(1), "..... ..#.. ..... ..... .....");
        level.assert_says("Rounded the offset");
        level.assert_says("which Tiled hides");
    }
}

#[test]
fn a_tile_object_has_its_tilesets_size_and_offset() {
    let tileset = r#"<tileset firstgid="1" tilewidth="30" tileheight="30"><tileoffset x="10" y="0"/></tileset>"#;
    let level = imported(map(&format!(
        "{tileset}{}{}",
        ground(),
        objects("Chests", r#"<object gid="1" y="30"/>"#)
    )));
    assert_eq!(level.things(1), ["chest 2,1"]);
    level.assert_says("25 tiles drawn over other squares");
}

#[test]
fn lists_and_empty_shapes_read_alike_from_xml_and_json() {
    for extension in ["tmx", "tmj"] {
        let level = fixture(&format!("list.{extension}"));
        level.assert_says("Guessed that a link called `triggers` opens its door");
        assert_eq!(level.thing(2)["opened_by"], json!([level.thing(1)["id"].as_str().unwrap()]));
        assert_eq!(level.thing(2)["props"], json!({ "loot": [10, "gem"] }));
        assert_eq!(fixture(&format!("emptyshapes.{extension}")).map(1), "#### #..# ####");
    }
}

#[test]
fn a_tile_has_the_defaults_of_its_class() {
    let level = fixture("class-default.tmx");
    assert_eq!(level.map(1), "####### #..#..# #..#..# #.....# #######");
    level.assert_says("from `class-default.tiled-project`");
}

#[test]
fn the_project_above_a_map_says_what_the_members_of_a_class_are() {
    let member = |name, sort, value| json!({ "name": name, "type": sort, "value": value });
    let door = json!({
        "id": 2, "type": "Door", "x": 20,
        "properties": [{ "name": "wire", "type": "class", "propertytype": "Wire", "value": { "opener": 1 } }],
    });
    let source = json!({
        "orientation": "orthogonal", "width": 5, "height": 1, "tilewidth": 10, "tileheight": 10,
        "layers": [{ "type": "objectgroup", "objects": [{ "id": 1, "type": "lever" }, door] }],
    });
    let folder = Folder::new();
    let path = folder.write("maps/a.tmj", source.to_string());
    let import = || Outcome::of(imported_from(&path).unwrap());
    import().assert_says("Found no .tiled-project");

    let wire = json!({ "name": "Wire", "members": [member("opener", "object", 0), member("delay", "int", 3)] });
    folder.write(
        "types.xml",
        r#"<objecttypes><objecttype name="Door">
           <property name="hp" type="int" default="9"/></objecttype></objecttypes>"#,
    );
    folder.write(
        "game.tiled-project",
        json!({ "propertyTypes": [wire], "objectTypesFile": "types.xml" }).to_string(),
    );
    let level = import();
    assert_eq!(level.thing(1)["opened_by"], json!([level.thing(0)["id"].as_str().unwrap()]));
    assert_eq!(level.thing(1)["props"], json!({ "hp": 9, "wire": { "delay": 3 } }));

    let next = json!({ "name": "next", "type": "class", "propertyType": "Wire", "value": {} });
    let endless = json!({ "name": "Wire", "members": [next] });
    folder.write("game.tiled-project", json!({ "propertyTypes": [endless] }).to_string());
    import().assert_says("the class `Wire` holds itself");
}

#[test]
fn only_what_is_painted_is_guessed_to_be_the_walls() {
    let unused = r#"<tileset firstgid="1"><tile id="8">
        <properties><property name="solid" value="1"/></properties></tile></tileset>"#;
    let level = imported(map(&format!(
        "{unused}{}",
        layer(r#"name="Walls""#, "11111 00000 00000 00000 00000")
    )));
    assert!(level.map(1).starts_with("##### ..... "));
    level.assert_says("the walls are the layer `Walls`");
}

#[test]
fn a_gate_drawn_in_tiles_is_one_door() {
    let level = fixture("gate-picture.tmx");
    assert_eq!(level.things(1), ["door 2,3"]);
    assert_eq!(level.thing(0)["span"], json!([[2, 3], [3, 3], [4, 3]]));
    assert!(level.map(1).ends_with(" ##...## ##...##"));

    let thick = layer(r#"name="Walls""#, "00000 11111 11111 00000 00000");
    let through =
        imported(map(&(thick + &layer(r#"name="Doors""#, "00000 00110 00110 00000 00000"))));
    assert_eq!(through.map(1), "..... ##..# ##..# ..... .....");
    assert_eq!((through.things(1).len(), &through.thing(0)["span"]), (1, &json!([[2, 1], [3, 1]])));
}

#[test]
fn a_word_anywhere_names_the_start_and_the_report_names_the_notes() {
    assert_eq!(fixture("spawn-note.tmx").things(1), ["start 1,1", "exit 5,3"]);
    let named = |names: &[&str]| {
        let each = (0..)
            .zip(names)
            .map(|(x, name)| format!(r#"<object type="Marker" name="{name}" x="{x}5"/>"#));
        imported(map(&(ground() + &objects("Objects", &each.collect::<String>()))))
    };
    assert_eq!(
        named(&["spawn_2", "Player", "exit_floor_2"]).things(1),
        ["note 0,0", "start 1,0", "exit 2,0"]
    );
    let startless = named(&["wall_torch"]);
    startless.assert_says("Made notes of `Marker` (1)");
    startless
        .assert_says("There is no start, so the checks on play are skipped; --legend NAME=start");
    assert!(!named(&["Hero"]).report.contains("no start"));
}

#[test]
fn a_loop_of_rock_keeps_the_room_inside_it_and_a_thin_one_keeps_its_length() {
    for (shape, wanted) in [
        (r#"<polyline points="0,0 24,0 24,16 0,16 0,0"/>"#, ".###.\n#...#\n#...#\n.###.\n"),
        (r#"<polygon points="0,0 24,0 24,2 2,2 2,16 0,16"/>"#, ".....\n.###.\n.#...\n.....\n"),
    ] {
        let folder = Folder::new();
        let map =
            r#"<map orientation="orthogonal" width="5" height="4" tilewidth="8" tileheight="8">"#;
        folder.write(
            "map.tmx",
            format!(
                r#"{map}<objectgroup name="Walls"><object id="1" type="rock" x="8" y="8">{shape}</object></objectgroup></map>"#
            ),
        );
        let sheet = folder.run(&["import", "map.tmx"]).out;
        assert!(sheet.contains(wanted), "{sheet}");
    }
}

#[test]
fn land_covers_the_water_under_it_and_other_tiles_do_not() {
    let row =
        |name: &str, first: &str| layer(&format!(r#"name="{name}""#), &format!("{first:0<25}"));
    let source = map(&[
        layer(r#"name="Water""#, &"1".repeat(25)),
        row("Bridge", "11"),
        row("Sand", "001"),
        objects("Objects", r#"<object type="Bridge" x="40" width="10" height="10"/>"#),
    ]
    .concat());
    assert!(imported(&source).map(1).starts_with("..~~. ~"));
    imported(&source).assert_says("Layer `Sand` has 1 tile over water");
    assert!(imported_with(&source, &super::legend(&["Sand=floor"])).map(1).starts_with("...~. ~"));
    assert!(imported(map(&(ground() + &row("Water", "01")))).map(1).starts_with(".~... ."));
}

#[test]
fn a_true_property_says_what_a_tile_is_and_an_unmarked_wall_is_reported() {
    let tile = |id, name| {
        format!(
            r#"<tile id="{id}"><properties><property name="{name}" type="bool" value="true"/></properties></tile>"#
        )
    };
    let tiles = [
        tile(1, "solid"),
        tile(2, "door"),
        tile(3, "isWater"),
        tile(4, "canSpawn"),
        tile(0, "noCollision"),
    ]
    .concat();
    let layers = layer(r#"name="Ground""#, &format!("{:1<25}", "23245"))
        + &layer(r#"name="Walls""#, &format!("{:0>25}", "11"));
    let level = imported(map(&format!(r#"<tileset firstgid="1">{tiles}</tileset>{layers}"#)));
    assert!(level.map(1).starts_with("#.#~. ."));
    assert_eq!(level.things(1), ["door 1,0"]);
    level.assert_says("Layer `Walls` has 2 tiles that nothing marks as a wall");
}

#[test]
fn what_only_blocks_sight_is_no_wall() {
    let grass = r#"<tileset firstgid="1"><tile id="0"><properties>
        <property name="blocksSight" type="bool" value="true"/></properties></tile></tileset>"#;
    for extra in [grass.to_owned(), layer(r#"name="VisionBlockers""#, &"1".repeat(25))] {
        assert_eq!(imported(map(&(extra + &ground()))).map(1), "..... ..... ..... ..... .....");
    }
}

#[test]
fn the_start_is_the_one_that_is_named_or_else_the_players() {
    let things = r#"<object type="Spawn" name="Slime" x="5"/><object type="EnemyStart" x="15"/>
        <object type="PlayerStart" name="Ann" x="25"/><object name="Bob" x="35"/><object type="Item" name="key" x="45"/>"#;
    let source = map(&(ground() + &objects("Objects", things)));
    assert_eq!(
        imported(&source).things(1),
        ["note 0,0", "pack 1,0", "start 2,0", "note 3,0", "key 4,0"]
    );
    assert_eq!(
        imported_with(&source, &super::legend(&["Bob=start"])).things(1)[2..4],
        ["note 2,0", "start 3,0"]
    );
    for (first, second) in [("slime_spawn", "SpawnPoint"), ("Player2", "Player1")] {
        let things = objects(
            "Objects",
            &format!(r#"<object name="{first}" x="5"/><object name="{second}" x="15"/>"#),
        );
        assert_eq!(imported(map(&(ground() + &things))).things(1), ["note 0,0", "start 1,0"]);
    }
    assert_eq!(
        imported(map(&objects("Enemies", r#"<object name="spawn1" x="5"/>"#))).things(1),
        ["pack 0,0"]
    );
}

#[test]
fn an_enum_that_is_saved_as_a_number_is_read_by_its_name() {
    let numbered = |name, values, flags| json!({ "type": "enum", "name": name, "storageType": "int", "values": values, "valuesAsFlags": flags });
    let enums =
        [numbered("Sort", ["Crate", "Chest"], false), numbered("Traits", ["Heavy", "Old"], true)];
    let object = r#"<object x="5" y="5"><properties><property name="kind" type="int" propertytype="Sort" value="1"/>
        <property name="traits" type="int" propertytype="Traits" value="3"/></properties></object>"#;
    let folder = Folder::new();
    folder.write("game.tiled-project", json!({ "propertyTypes": enums }).to_string());
    let path = folder.write("a.tmx", map(&(ground() + &objects("Objects", object))));
    let level = Outcome::of(imported_from(&path).unwrap());
    assert_eq!(level.things(1), ["chest 0,0"]);
    assert_eq!(level.thing(0)["props"]["traits"], "Heavy,Old");
}
