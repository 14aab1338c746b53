//! Mechanisms in every export and back from Tiled, whatever the format of the sheet.

use crawlspace::unstable::checks::CheckedDocument;
use crawlspace::unstable::exchange::{self, ExportFormat, ImportOptions};
use crawlspace::unstable::sheet::{Kind, SheetFormat};
use crawlspace::unstable::text;
use serde_json::{Value, json};

use super::tiled::map;
use super::{LOGIC, exported, imported, plan_of};
use crate::stored_formats::EVERY_MECHANISM;
use crate::support::{self, EVERY_KEY};

/// The texts that format 2 adds, each such as would break a careless export.
const HOSTILE_WIRES: &str = r#"format 2
    #.....#
    key 1,0 type = "<b>\"a\" & \\\n"; opens = ["x, y", "</text>"]; name = "]\nconst X := 1"
    door 3,0 lock = "<B>\"a\" & \\\n"; held_by = ["\u0007"]; props = { lock = "mine", facing = 1 }"#;

/// The same for format 3, with props that look like the properties of its keys.
const HOSTILE_LOGIC: &str = r#"format 3
    #.....#
    socket 1,0 takes = "<b>, \"a\"\n"; release = { opens = ["x, y"], adds = ["n", "n"] }
    chest 2,0 gives = ["a, b", "</text>"]; props = { count = 3 }
    switch 3,0 props = { "release.shuts" = "mine" }
    plate 4,0 props = { pressed_by = "mice", release = "never" }
    sequence 0,0 order = ["b", "x, y", "b"]; props = { moves = 2 }"#;

/// A format 1 sheet whose props and unknown keys have the names of format 2's keys.
const LOOKALIKES: &str = r#"#.....#
    switch 1,0 props = { opens = "gate", facing = "up" }
    door 3,0 id = "gate"; lock = "iron"; props = { secret = true }"#;

pub fn text_of(checked: &mut CheckedDocument, format: ExportFormat) -> String {
    String::from_utf8(exported(checked, format)).unwrap()
}

pub fn things_of(plan: &Value) -> impl Iterator<Item = (&Value, &Value)> {
    let floors = plan["floors"].as_array().unwrap().iter();
    floors.flat_map(|floor| {
        floor["things"].as_array().unwrap().iter().map(|thing| (&floor["number"], thing))
    })
}

pub fn from_tiled(tmx: String) -> CheckedDocument {
    support::read(
        &exchange::import_bytes(tmx.into_bytes(), &ImportOptions::default()).unwrap().text,
    )
}

#[test]
fn the_plan_says_how_each_gate_starts_where_it_lands_and_how_each_trigger_fires() {
    let plan = plan_of(&mut support::read(EVERY_MECHANISM));
    assert_eq!(plan["format"], 2);
    for (id, keys) in [
        (
            "east-door",
            json!({ "open": null, "starts_open": false, "secret": false, "lock": null, "held_by": [] }),
        ),
        ("south-door", json!({ "open": true, "starts_open": true })),
        ("iron-door", json!({ "lock": "iron", "starts_open": false })),
        ("iron-key", json!({ "type": "iron", "keep": false, "pulled": false, "repeats": false })),
        ("back-door", json!({ "one_way": "west", "starts_open": true })),
        ("panel", json!({ "secret": true, "facing": "north" })),
        (
            "lever",
            json!({ "toggles": ["east-door", "south-door"], "pulled": true, "repeats": true }),
        ),
        (
            "latch",
            json!({ "once": true, "pulled": true, "repeats": false, "fires_from": [[11, 7]] }),
        ),
        (
            "keeper",
            json!({ "opens": ["gate-home"], "fires_from": [[9, 5], [10, 5], [9, 6], [8, 5]] }),
        ),
        ("shaft", json!({ "drops": true, "landing": [14, 6, 2], "starts_open": false })),
        ("snare", json!({ "landing": null, "held_by": ["scale"] })),
        ("gate-home", json!({ "to": "porch", "landing": [1, 2, 1] })),
    ] {
        let (_, thing) = things_of(&plan).find(|(_, thing)| thing["id"] == id).unwrap();
        for (key, value) in keys.as_object().unwrap() {
            assert_eq!(thing.get(key), Some(value), "{key} of {thing}");
        }
    }
    let in_rock = plan_of(&mut support::sketched(
        "format 2\n#.#\nteleporter 1,0 to = \"x\"\nnote 0,0 id = \"x\"",
    ));
    assert_eq!(in_rock["floors"][0]["things"][0].get("landing"), Some(&Value::Null));
}

#[test]
fn the_schema_requires_just_the_keys_that_a_plan_has() {
    let schema = exchange::thing_schema();
    for sheet in [EVERY_KEY, EVERY_MECHANISM, LOGIC] {
        let mut checked = support::read(sheet);
        let plan = plan_of(&mut checked);
        assert_eq!(things_of(&plan).count(), checked.sheet().things.len());
        for (_, thing) in things_of(&plan) {
            let of_kind = schema["allOf"].as_array().unwrap().iter();
            let kind = thing.get("like").unwrap_or(&thing["kind"]);
            let of_kind = of_kind
                .filter(|rule| rule["if"]["anyOf"][0]["properties"]["kind"]["const"] == *kind);
            let parts: Vec<_> = of_kind.map(|rule| &rule["then"]).chain([&schema]).collect();
            for key in thing.as_object().unwrap().keys() {
                let is_described = parts.iter().any(|part| part["properties"].get(key).is_some());
                assert!(is_described, "{key} of {thing}");
                let mut required =
                    parts.iter().flat_map(|part| part["required"].as_array().unwrap());
                let is_own = key == "like" || key == "fields";
                assert!(is_own || required.any(|name| name == key), "{key} of {thing}");
            }
            for key in parts.iter().flat_map(|part| part["required"].as_array().unwrap()) {
                assert!(thing.get(key.as_str().unwrap()).is_some(), "{key} of {thing}");
            }
        }
    }
}

#[test]
fn the_constants_and_the_blockout_carry_what_the_plan_does() {
    let sketches = [HOSTILE_WIRES, HOSTILE_LOGIC].map(support::sketched);
    for mut checked in [EVERY_MECHANISM, LOGIC].map(support::read).into_iter().chain(sketches) {
        let (plan, script) = (plan_of(&mut checked), text_of(&mut checked, ExportFormat::GdScript));
        let parts = things_of(&plan)
            .filter(|(_, thing)| thing["kind"] != "start" && thing["kind"] != "exit");
        let wanted = parts.map(|(floor, thing)| {
            let mut keys = thing.as_object().unwrap().clone();
            keys.retain(|key, _| key != "note" && key != "props");
            keys.insert("floor".to_owned(), floor.clone());
            Value::from(keys)
        });
        assert_eq!(super::gdscript::things_in(&script, "MECHANISMS"), wanted.collect::<Value>());

        let glb = exported(&mut checked, ExportFormat::Glb);
        let length = u32::from_le_bytes(glb[12..16].try_into().unwrap()) as usize;
        let scene: Value = serde_json::from_slice(&glb[20..20 + length]).unwrap();
        let extras = scene["nodes"].as_array().unwrap().iter().map(|node| &node["extras"]);
        assert!(
            extras
                .filter(|extras| extras.get("kind").is_some())
                .eq(things_of(&plan).map(|(_, thing)| thing))
        );
    }
}

/// The texts in a sheet's picture.
pub fn texts(checked: &mut CheckedDocument) -> Vec<String> {
    let svg = text_of(checked, ExportFormat::Svg);
    let picture = roxmltree::Document::parse(&svg).unwrap();
    assert!(!picture.descendants().any(|node| node.has_tag_name("b")) && !svg.contains("NaN"));
    let texts = picture.descendants().filter(|node| node.has_tag_name("text"));
    texts.filter_map(|it| it.text()).map(Into::into).collect()
}

#[test]
fn the_picture_draws_and_explains_the_mechanisms() {
    let shown = texts(&mut support::read(EVERY_MECHANISM));
    let legend = "teleporter|weight|secret door|one-way door|pit to fall through|starts shut|door that starts shut|\
        facing|opens|shuts|toggles|holds|is waited for by|lands on";
    for text in legend.split('|').chain(["S", "iron", "gold ∞"]) {
        assert!(shown.iter().any(|shown| shown == text), "no `{text}` in {shown:?}");
    }
    let shown = texts(&mut support::sketched(HOSTILE_WIRES));
    assert_eq!(shown.iter().filter(|text| *text == "<b>\"a\" & \\").count(), 2, "{shown:?}");
    assert!(!shown.iter().any(|text| text == "toggles"), "the legend has only what is drawn");
    assert!(texts(&mut support::sketched(HOSTILE_LOGIC)).contains(&"a, b, </text>".to_owned()));
}

#[test]
fn tiled_brings_back_every_key_and_the_format() {
    let sketches =
        [HOSTILE_WIRES, HOSTILE_LOGIC, LOOKALIKES, "format 2\n#.#"].map(support::sketched);
    for mut before in
        [EVERY_MECHANISM, EVERY_KEY, LOGIC].map(support::read).into_iter().chain(sketches)
    {
        let after = from_tiled(text_of(&mut before, ExportFormat::Tiled));
        // The letters of a floor's `key` may differ, so only the things are compared as text.
        let things = |checked: &CheckedDocument| -> Vec<String> {
            let printed = text::print(checked.sheet(), "");
            printed
                .split("\n\n")
                .filter(|block| block.starts_with("[[floor.thing]]"))
                .map(Into::into)
                .collect()
        };
        assert_eq!(things(&before).len(), before.sheet().things.len());
        assert_eq!(
            (after.sheet().format, things(&after)),
            (before.sheet().format, things(&before))
        );
    }
}

#[test]
fn the_exports_of_a_sheet_differ_between_formats_only_in_the_number() {
    let mut old = support::read(EVERY_KEY);
    let mut raised = support::read(&EVERY_KEY.replacen("format = 1", "format = 2", 1));
    assert_eq!(old.sheet().format, SheetFormat::One);
    assert_eq!(raised.sheet().format, SheetFormat::Two);
    for format in ExportFormat::ALL {
        let old = String::from_utf8_lossy(&exported(&mut old, format)).into_owned();
        let renumbered = String::from_utf8_lossy(&exported(&mut raised, format))
            .replacen(r#""format": 2"#, r#""format": 1"#, 1)
            .replacen(
                r#""crawlspace" type="int" value="2""#,
                r#""crawlspace" type="int" value="1""#,
                1,
            );
        assert_eq!(old, renumbered, "{format:?}");
    }
    let plan = plan_of(&mut support::sketched("#.#\ncover 1,0"));
    assert_eq!(
        (&plan["format"], &plan["floors"][0]["things"][0]["open"]),
        (&json!(1), &json!(false))
    );
}

#[test]
fn a_key_that_the_format_lacks_is_not_set_in_the_plan() {
    let plan = plan_of(&mut support::sketched(LOOKALIKES));
    let door = &plan["floors"][0]["things"][1];
    assert_eq!(door.get("lock"), Some(&Value::Null));
    assert_eq!(door["secret"], false);
    assert_eq!(door["starts_open"], true);
}

#[test]
fn a_teleporter_added_in_tiled_raises_the_format_and_changes_no_other_meaning() {
    let added = r#"<object id="9" type="teleporter" x="160" y="0" width="32" height="32">
        <properties><property name="to" value="gate"/></properties></object></objectgroup>"#;
    let tmx = text_of(&mut support::sketched(LOOKALIKES), ExportFormat::Tiled);
    let mut raised = from_tiled(tmx.replace("</objectgroup>", added));
    let plan = plan_of(&mut raised);
    let things = &plan["floors"][0]["things"];
    assert_eq!(
        (raised.sheet().format, &things[2]["landing"]),
        (SheetFormat::Two, &json!([3, 0, 1]))
    );
    assert_eq!((&things[0]["opens"], &things[1]["lock"]), (&json!([]), &Value::Null));
    assert_eq!(things[1]["props"], json!({ "secret": true, "lock": "iron" }));

    let newer = tmx
        .replace(r#""crawlspace" type="int" value="1""#, r#""crawlspace" type="int" value="99""#);
    assert!(
        exchange::import_bytes(newer.into_bytes(), &ImportOptions::default())
            .unwrap_err()
            .contains("newer")
    );
}

#[test]
fn a_foreign_map_gets_the_kinds_of_format_2() {
    let source = map(
        r#"<layer name="Ground"><data encoding="csv">1,1,1,1,1,1</data></layer><objectgroup>
        <object id="1" type="teleporter" x="8" y="8">
          <properties><property name="target" type="object" value="2"/></properties></object>
        <object id="2" type="weight" x="24" y="8"/><object id="3" type="teleporter" x="40" y="8"/></objectgroup>"#,
    );
    let level = imported(&source);
    assert_eq!(
        (&level.plan["format"], &level.thing(1)["kind"]),
        (&json!(2), &json!(Kind::Weight.name()))
    );
    assert_eq!(level.thing(0)["landing"], json!([1, 0, 1]));
    level.assert_says("Silenced bad-landing at 2,0");
}
