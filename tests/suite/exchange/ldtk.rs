use serde_json::{Value, json};

use super::{Outcome, fixture, fixture_text, imported, imported_from, imported_with, walls};
use crate::support::Folder;

/// An IntGrid from rows of digits with spaces between them.
fn int_grid(name: &str, grid_size: u32, rows: &str) -> Value {
    let cells: Vec<_> = rows.chars().filter_map(|digit| digit.to_digit(10)).collect();
    let height = rows.split(' ').count();
    json!({
        "__identifier": name, "__type": "IntGrid", "__gridSize": grid_size,
        "__cWid": cells.len() / height, "__cHei": height, "intGridCsv": cells,
    })
}

fn entities(all: &[Value]) -> Value {
    json!({ "__identifier": "Things", "__type": "Entities", "__gridSize": 8, "__cWid": 10, "__cHei": 6, "entityInstances": all })
}

fn entity(name: &str, px: [u32; 2], fields: &[(&str, Value)]) -> Value {
    let field = |(style, value): &(&str, Value)| json!({ "__identifier": "field", "__type": style, "__value": value });
    json!({
        "__identifier": name, "iid": name, "px": px, "__pivot": [0, 0], "width": 16, "height": 16,
        "fieldInstances": fields.iter().map(field).collect::<Vec<_>>(),
    })
}

/// Five squares by three, of 16 pixels.
fn level(world_x: u32, layers: &[Value]) -> Value {
    json!({ "identifier": "Level", "pxWid": 80, "pxHei": 48, "worldX": world_x, "worldY": 0, "layerInstances": layers })
}

fn hall() -> Value {
    int_grid("Grid", 16, "11111 00000 11111")
}

#[test]
fn layers_of_different_grid_sizes_meet_on_the_walls_grid() {
    let names =
        json!([{ "value": 1, "identifier": "water" }, { "value": 2, "identifier": "moss" }]);
    let project = json!({
        "defs": { "layers": [{ "identifier": "Wet", "intGridValues": names }] },
        "levels": [level(0, &[int_grid("Wet", 32, "012 000"), hall(), entities(&[entity("Player", [16, 16], &[])])])],
    });
    let guessed = imported(&project);
    assert_eq!(guessed.map(1), "##### ..~~. #####");
    assert_eq!(guessed.things(1), ["start 1,1"]);
    guessed.assert_says("Passed over the values `Wet:moss`");
    assert_eq!(imported_with(&project, &walls("Grid,moss")).map(1), "##### ..~~# #####");
}

#[test]
fn references_and_shared_keys_become_locks() {
    let key = || ("LocalEnum.Item", json!("KeyA"));
    let things = [
        entity("Player", [0, 16], &[("Int", json!(9))]),
        entity("Button", [16, 0], &[("Array<EntityRef>", json!([{ "entityIid": "Door" }]))]),
        entity("Item", [32, 16], &[key()]),
        entity("Door", [48, 16], &[key()]),
        entity("Barrel", [64, 16], &[]),
    ];
    let project = json!({ "levels": [level(0, &[entities(&things), hall()])] });
    let level = imported_with(project, &super::legend(&["field=opens"]));
    assert_eq!(level.things(1), ["start 0,1", "switch 1,1", "key 2,1", "door 3,1", "note 4,1"]);
    assert_eq!(level.thing(3)["opened_by"], json!([level.thing(2)["id"].as_str().unwrap()]));
    assert_eq!(level.thing(1)["opens"], json!([level.thing(3)["id"].as_str().unwrap()]));
    assert_eq!(level.thing(0)["props"], json!({ "field": 9 }));
    assert_eq!(level.thing(4)["name"], "Barrel");
    level.assert_says("Moved 1 thing");
}

#[test]
fn an_exit_that_the_party_cannot_walk_to_is_reported_and_is_no_error() {
    let things = entities(&[entity("Player", [0, 16], &[]), entity("Exit", [64, 16], &[])]);
    let parted = imported(
        json!({ "levels": [level(0, &[things, int_grid("Grid", 16, "11111 00100 11111")])] }),
    );
    parted.assert_says("Silenced no-way-out at 4,1");
}

#[test]
fn levels_in_worlds_and_in_their_own_files_are_floors_joined_where_they_touch() {
    let mut stub = level(80, &[]);
    (stub["layerInstances"], stub["externalRelPath"]) = (Value::Null, json!("game/east.ldtkl"));
    let worlds = json!([{ "worldLayout": "GridVania", "levels": [level(0, &[hall()]), stub] }]);
    let folder = Folder::new();
    let project = folder.write("game.ldtk", json!({ "levels": [], "worlds": worlds }).to_string());
    let import = || imported_from(&project);
    assert!(
        import()
            .unwrap_err()
            .to_string()
            .contains("its level `game/east.ldtkl`: there is no such file")
    );

    folder.write(
        "game/east.ldtkl",
        level(80, &[int_grid("Grid", 16, "11111 00011 11111")]).to_string(),
    );
    let game = Outcome::of(import().unwrap());
    assert_eq!(game.map(2), "##### ...## #####");
    assert_eq!([game.things(1), game.things(2)], [["stairs 4,1"], ["stairs 0,1"]]);
    assert_eq!(game.thing(0)["leads_to"], json!([0, 1, 2]));
}

#[test]
fn an_entity_that_is_terrain_covers_its_whole_size() {
    let level = fixture("entity-wall.ldtk");
    assert_eq!(level.map(1), "####### #..#~~# #..#~~# #..#..# #######");
    assert_eq!(level.things(1), ["start 1,1"]);
}

#[test]
fn an_enum_field_or_a_tag_says_what_an_entity_is() {
    assert_eq!(fixture("enum-kind.ldtk").things(1), ["start 1,1", "door 2,1", "exit 3,1"]);
    let mut slime = entity("Slime", [0, 16], &[]);
    slime["__tags"] = json!(["enemy"]);
    let things = [
        slime,
        entity("Spawn", [16, 16], &[("Array<ExternEnum.Who>", json!(["Ogre"]))]),
        entity("Item", [32, 16], &[("LocalEnum.Loot", json!("Water"))]),
        entity("Key", [48, 16], &[("LocalEnum.KeyColor", json!("Red"))]),
        entity(
            "Gadget",
            [64, 16],
            &[("LocalEnum.KeyColor", json!("Red")), ("LocalEnum.Sort", json!("Door"))],
        ),
    ];
    let level = imported(json!({ "levels": [level(0, &[entities(&things), hall()])] }));
    assert_eq!(level.things(1), ["pack 0,1", "pack 1,1", "note 2,1", "key 3,1", "door 4,1"]);
    assert_eq!(level.thing(1)["members"], json!(["ogre"]));
    assert_eq!(level.thing(4)["opened_by"], json!([level.thing(3)["id"].as_str().unwrap()]));
    level.assert_says("Made notes of `Item` (1)");
}

#[test]
fn a_tile_means_what_it_is_tagged_with() {
    assert_eq!(fixture("tile-tags.ldtk").map(1), "##### #...# #####");
    let project = fixture_text("tile-tags.ldtk");
    let by_rules =
        project.replace(r#""autoLayerTiles": [],"#, "").replace("gridTiles", "autoLayerTiles");
    assert_eq!(imported(by_rules).map(1), "##### #...# #####");
    let hedges = project.replace("Wall", "Hedge");
    imported(&hedges).assert_says("Passed over the values `House:Hedge`");
    assert_eq!(imported_with(&hedges, &walls("hedge")).map(1), "##### #...# #####");
}

#[test]
fn a_value_is_read_by_its_group_and_a_level_alone_by_its_project() {
    let value =
        |value, name, group| json!({ "value": value, "identifier": name, "groupUid": group });
    let values = [value(1, "moss", 0), value(2, "brick", 7), value(3, "gate", 0)];
    let groups = json!([{ "uid": 7, "identifier": "Walls" }]);
    let grid =
        json!({ "identifier": "Grid", "intGridValues": values, "intGridValuesGroups": groups });
    let level = level(0, &[int_grid("Grid", 16, "10001 23332 00000")]);
    let folder = Folder::new();
    folder
        .write("game.ldtk", json!({ "defs": { "layers": [grid] }, "levels": [level] }).to_string());
    let alone = folder.write("game/Level.ldtkl", level.to_string());
    let alone = Outcome::of(imported_from(&alone).unwrap());
    assert_eq!(alone.map(1), "..... #...# .....");
    assert_eq!(alone.things(1), ["door 1,1"]);
}

fn named(layer: &str, names: &[&str]) -> Value {
    let values: Vec<_> = (1..)
        .zip(names)
        .map(|(value, name)| json!({ "value": value, "identifier": name }))
        .collect();
    json!({ "identifier": layer, "intGridValues": values })
}

#[test]
fn the_top_layer_decides_between_land_and_water_and_a_thing_is_never_in_empty_rock() {
    let grids =
        [int_grid("Land", 16, "22222 11030 22222"), int_grid("Sea", 16, "00000 01100 00000")];
    let layers = [named("Land", &["floor", "wall", "chest"]), named("Sea", &["water"])];
    let project = json!({ "defs": { "layers": layers }, "levels": [level(0, &grids)] });
    let level = imported_with(project, &super::legend(&["empty=rock"]));
    assert_eq!(
        (level.map(1).as_str(), level.things(1)),
        ("##### ..~.# #####", vec!["chest 3,1".to_owned()])
    );
}

#[test]
fn a_value_that_denies_its_layers_name_is_no_wall() {
    let layers = [named("Collisions", &["stone", "no_collision"])];
    let levels = [level(0, &[int_grid("Collisions", 16, "11111 02220 11111")])];
    assert_eq!(
        imported(json!({ "defs": { "layers": layers }, "levels": levels })).map(1),
        "##### ..... #####"
    );
}

#[test]
fn what_an_entity_drops_or_is_made_of_is_not_what_it_is() {
    let mut slime = entity("Slime", [0, 16], &[("LocalEnum.Element", json!("Water"))]);
    slime["__tags"] = json!(["enemy"]);
    let mut barrel = entity("Barrel", [16, 16], &[("LocalEnum.Item", json!("Key"))]);
    barrel["fieldInstances"][0]["__identifier"] = json!("drops");
    let gadget = entity("Gadget", [32, 16], &[("LocalEnum.Sort", json!("Exit"))]);
    let fish = entity("Fish", [48, 16], &[("LocalEnum.Habitat", json!("Water"))]);
    let mut mimic = entity("ChestMimic", [64, 16], &[]);
    mimic["__tags"] = json!(["enemy"]);
    let level = imported(
        json!({ "levels": [level(0, &[entities(&[slime, barrel, gadget, fish, mimic]), hall()])] }),
    );
    assert_eq!(level.things(1), ["pack 0,1", "note 1,1", "exit 2,1", "note 3,1", "pack 4,1"]);
    level.assert_says("`Gadget` is exit");
}
