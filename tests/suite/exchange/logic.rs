//! Sockets, counters, sequences and timers in the exports, and their names in imports.

use std::sync::Arc;

use crawlspace::unstable::checks::{CheckedDocument, sketch};
use crawlspace::unstable::exchange::{self, ExportFormat};
use crawlspace::unstable::sheet::Rules;
use serde_json::{Value, json};

use super::mechanisms::{from_tiled, text_of, texts, things_of};
use super::tiled::map;
use super::{LOGIC, exported, imported, legend, plan_of};
use crate::generate_seeds::rules;
use crate::support::{self, Folder};

const OWN_TIMER: &str = "[kind.timer]\nfields = { moves = 'text', delay = 'number' }";

#[track_caller]
fn assert_has(thing: &Value, keys: &Value) {
    for (key, value) in keys.as_object().unwrap() {
        assert_eq!(thing.get(key), Some(value), "{key} of {thing}");
    }
}

/// A thing of the first floor, after a map has been imported.
fn imported_thing(tmx: &str, index: usize) -> Value {
    plan_of(&mut from_tiled(tmx.to_owned()))["floors"][0]["things"][index].clone()
}

fn tmx_of(sketch: &str) -> String {
    text_of(&mut support::sketched(sketch), ExportFormat::Tiled)
}

fn with_object(tmx: &str, class: &str, properties: &str) -> String {
    let object = format!(
        r#"<object id="90" type="{class}" x="32" y="0" width="32" height="32">
        <properties>{properties}</properties></object></objectgroup>"#
    );
    tmx.replace("</objectgroup>", &object)
}

/// A map as it was exported before sheets had logic.
fn made_old(tmx: &str) -> String {
    tmx.lines().filter(|line| !line.contains("logic_kinds")).collect()
}

#[test]
fn the_plan_says_how_each_trigger_starts_and_is_worked() {
    let plan = plan_of(&mut support::read(LOGIC));
    let named = |id: &str| things_of(&plan).find(|(_, thing)| thing["id"] == id).unwrap().1;
    for (id, keys) in [
        ("casket", json!({ "gives": ["gem", "coin", "coin"], "starts": [] })),
        (
            "niche",
            json!({ "takes": "gem", "adds": ["tally", "tally"], "pulled": true, "fires_from": [[3, 1]], "starts_on": false }),
        ),
        ("font", json!({ "kind": "font", "like": "socket", "takes": "idol", "starts_on": true })),
        (
            "scale",
            json!({ "pressed_by": "weight", "fires_from": [], "starts_on": true, "takes_weight": true }),
        ),
        ("latch", json!({ "fires_from": [[13, 2]], "starts_on": false, "takes_weight": false })),
        ("tally", json!({ "needs": 3, "most": 9, "count": 1, "fires_from": [], "pulled": false })),
        ("riddle", json!({ "order": ["sun", "moon", "sun"], "repeats": true })),
        ("sand", json!({ "moves": 20, "on": false, "starts_on": false })),
        ("sun", json!({ "two_positions": false })),
        ("lever", json!({ "two_positions": true, "starts_on": true })),
        ("crank", json!({ "on": false, "fields": { "on": "rusty" } })),
        ("vault", json!({ "starts_open": false })),
    ] {
        assert_has(named(id), &keys);
    }
    assert_has(
        &named("niche")["release"],
        &json!({ "subtracts": ["tally", "tally"], "opens": [] }),
    );
    assert_eq!(named("sand").get("release"), None);

    let plan = plan_of(&mut support::sketched("format 3\n#.#\ncounter 0,0 needs = 4"));
    assert_has(&plan["floors"][0]["things"][0], &json!({ "most": 4, "count": 0 }));
}

#[test]
fn in_the_blockout_a_socket_is_on_its_wall_and_logic_has_no_shape() {
    let glb = exported(&mut support::read(LOGIC), ExportFormat::Glb);
    let length = u32::from_le_bytes(glb[12..16].try_into().unwrap()) as usize;
    let scene: Value = serde_json::from_slice(&glb[20..20 + length]).unwrap();
    let node =
        |id: &str| scene["nodes"].as_array().unwrap().iter().find(|it| it["name"] == id).unwrap();
    let half_a_square = Rules::built_in().measures.square.in_metres() / 2.0;
    for (id, axis) in [("niche", 2), ("font", 0)] {
        let mesh = &scene["meshes"][node(id)["mesh"].as_u64().unwrap() as usize];
        let positions = mesh["primitives"][0]["attributes"]["POSITION"].as_u64().unwrap() as usize;
        let bound = |end: &str| scene["accessors"][positions][end][axis].as_f64().unwrap();
        assert!((bound("min") + half_a_square).abs() < 0.001 && bound("max") < -1.0, "{id}");
    }
    for id in ["tally", "riddle", "sand"] {
        assert_eq!(node(id).get("mesh"), None);
    }
}

#[test]
fn the_picture_draws_and_explains_the_logic() {
    let shown = texts(&mut support::read(LOGIC));
    let wanted = "socket|font|counter|sequence|timer|adds to|on going off, subtracts from|starts|stops|\
        has a turn in|turn in a sequence|1,3|×2|1/3|20|gem|gem, coin, coin|idol|starts on|only a weight presses it";
    for text in wanted.split('|') {
        assert!(shown.iter().any(|shown| shown == text), "no `{text}` in {shown:?}");
    }

    let shown = texts(&mut support::sketched(
        "format 3\n#.#\ntimer 0,0 id = 't'; moves = 3; starts = 't'; adds = ['c', 'c']
         floor\n#.#\ncounter 0,0 id = 'c'; needs = 2",
    ));
    for text in
        ["3↻", "the timer `t` at 0,0 on floor 1 adds to the counter `c` at 0,0 on floor 2", "(×2)"]
    {
        assert!(shown.iter().any(|shown| shown == text), "no `{text}` in {shown:?}");
    }
}

#[test]
fn each_list_of_a_release_is_a_property_that_can_be_edited_in_tiled() {
    let tmx = text_of(&mut support::read(LOGIC), ExportFormat::Tiled);
    let edited = tmx.replace(
        r#""release.subtracts" value="tally, tally""#,
        r#""release.resets" value="tally""#,
    );
    assert_has(
        &imported_thing(&edited, 2)["release"],
        &json!({ "resets": ["tally"], "subtracts": [] }),
    );
}

#[test]
fn a_timer_added_in_tiled_raises_the_format_and_changes_no_other_meaning() {
    let tmx = tmx_of("format 2\n#...#\nswitch 2,0 props = { on = true, starts = 'x' }");
    let tmx = with_object(&tmx, "timer", r#"<property name="moves" value="5"/>"#);
    assert_has(
        &imported_thing(&tmx, 0),
        &json!({ "on": false, "props": { "on": true, "starts": "x" } }),
    );
    assert_has(&imported_thing(&tmx, 1), &json!({ "kind": "timer", "moves": 5 }));
}

#[test]
fn in_a_map_that_was_exported_before_logic_its_names_are_the_games() {
    for format in 1..=3 {
        let tmx = made_old(&tmx_of(&format!("format {format}\n#...#\ndoor 3,0")));
        let properties = r#"<property name="on" type="bool" value="true"/>
            <property name="release.shuts" value="x"/><property name="starts" type="object" value="1"/>"#;
        let switch = imported_thing(&with_object(&tmx, "switch", properties), 1);
        assert_has(&switch, &json!({ "on": false, "starts": [], "two_positions": false }));
        assert_eq!(switch["props"].as_object().unwrap().len(), 3);

        let count = r#"<property name="count" type="int" value="2"/>"#;
        let counter = imported_thing(&with_object(&tmx, "counter", count), 1);
        assert_has(
            &counter,
            &json!({ "kind": "note", "name": "counter", "props": { "count": 2 } }),
        );
    }
}

#[test]
fn a_games_own_timer_comes_back_from_tiled_whether_or_not_its_rules_are_known() {
    for format in 2..=3 {
        let sketch = format!("format {format}\n#.#\ntimer 1,0 moves = 'a few'; delay = 1.5");
        let under = |text: String, rules| CheckedDocument::read(text.into_bytes(), rules).unwrap();
        let own_rules = rules(OWN_TIMER);
        let mut before = under(sketch::sheet_text(&sketch), Arc::clone(&own_rules));
        let plan = plan_of(&mut before);
        let fields = json!({ "like": null, "fields": { "moves": "a few", "delay": 1.5 } });
        assert_has(&plan["floors"][0]["things"][0], &fields);

        let folder = Folder::new();
        let map = folder.write("a.tmx", exported(&mut before, ExportFormat::Tiled));
        for known in [Arc::clone(&own_rules), Rules::built_in()] {
            let text = exchange::import(&map, &legend(&[]), &known).unwrap().text;
            assert_eq!(plan_of(&mut under(text, Arc::clone(&own_rules))), plan);
        }
    }
}

fn foreign_map() -> String {
    map(r#"<layer name="Ground"><data encoding="csv">1,1,1,1,1,1</data></layer><objectgroup>
        <object id="1" type="Timer" x="8" y="8">
          <properties><property name="moves" value="3"/></properties></object>
        <object id="2" type="door_socket" x="24" y="8"/>
        <object id="3" type="switch" x="40" y="8"><properties>
          <property name="on" type="bool" value="true"/><property name="starts" type="object" value="1"/>
        </properties></object></objectgroup>"#)
}

#[test]
fn no_name_in_a_foreign_map_is_taken_for_logic() {
    let level = imported(foreign_map());
    assert_eq!(level.things(1), ["note 0,0", "door 1,0", "switch 2,0"]);
    assert_has(level.thing(0), &json!({ "name": "Timer", "props": { "moves": "3" } }));
    assert_has(level.thing(2), &json!({ "on": false, "starts": [] }));
    level.assert_says("kept `starts` in `props`, not wired");
}

#[test]
fn a_legend_means_the_games_own_timer_before_the_built_in_one() {
    let map = Folder::new();
    let path = map.write("a.tmx", foreign_map());
    let text = |entries, rules| exchange::import(&path, &legend(entries), &rules).unwrap().text;
    let own = text(&["Timer=timer"], rules(OWN_TIMER));
    assert!(own.contains("\nmoves = \"3\"") && !own.contains("format = 3"), "{own}");
    assert_eq!(text(&[], rules(OWN_TIMER)), own);

    let built_in = text(&["Timer=timer"], Rules::built_in());
    assert!(built_in.contains("format = 3") && built_in.contains("kind = \"timer\""), "{built_in}");
}
