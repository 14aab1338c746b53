//! An exit's `to` in the exports and the imports.

use crawlspace::unstable::checks::CheckedDocument;
use crawlspace::unstable::exchange::ExportFormat;
use serde_json::{Value, json};

use super::{exported, imported, plan_of};
use crate::support::sketched;

fn hall(format: u8, keys: &str) -> CheckedDocument {
    sketched(&format!("format {format}\n......\nstart 0,0 id = \"in\"\nexit 5,0 {keys}"))
}

fn text_of(mut checked: CheckedDocument, format: ExportFormat) -> String {
    String::from_utf8(exported(&mut checked, format)).unwrap()
}

const TO: &str = "to = \"crypt/gate\"";

#[test]
fn the_plan_has_it_for_every_exit() {
    for (format, keys, to) in [(3, TO, json!("crypt/gate")), (1, "", Value::Null)] {
        let plan = plan_of(&mut hall(format, keys));
        let exit = &plan["floors"][0]["things"][1];
        assert_eq!(exit.get("to"), Some(&to));
        assert_eq!(exit.get("leads_to"), None);
    }
}

#[test]
fn the_map_and_the_page_say_where_it_leads() {
    assert!(text_of(hall(3, TO), ExportFormat::Svg).contains(">to crypt<"));
    assert!(text_of(hall(3, TO), ExportFormat::Html).contains("“gate” in the sheet crypt"));
}

#[test]
fn it_comes_back_from_tiled_and_a_prop_of_that_name_stays_a_prop() {
    let prop = "props = { to = \"town\" }";
    for (format, keys) in [(3, TO), (3, prop), (2, prop), (2, TO)] {
        let level = imported(text_of(hall(format, keys), ExportFormat::Tiled));
        let plan = plan_of(&mut hall(format, keys));
        assert_eq!(level.thing(1), &plan["floors"][0]["things"][1], "{format} {keys}");
    }
}

#[test]
fn an_object_that_is_picked_in_tiled_is_no_destination() {
    let tmx = text_of(hall(3, TO), ExportFormat::Tiled);
    let picked = tmx.replace("value=\"crypt/gate\"", "type=\"object\" value=\"1\"");
    let level = imported(picked);
    assert!(level.thing(1)["to"].is_null());
    assert_eq!(level.thing(1)["props"]["to"], "in");
}

#[test]
fn a_foreign_property_called_to_stays_in_props() {
    for (sort, value) in [("string", json!("crypt/gate")), ("object", json!(1))] {
        let properties = [json!({ "name": "to", "type": sort, "value": value })];
        let objects = [
            json!({ "id": 1, "type": "start", "x": 8, "y": 8 }),
            json!({ "id": 2, "type": "exit", "x": 40, "y": 8, "properties": properties }),
        ];
        let level = imported(json!({
            "orientation": "orthogonal", "width": 4, "height": 1, "tilewidth": 16, "tileheight": 16,
            "layers": [{ "type": "objectgroup", "objects": objects }],
        }));
        assert!(level.thing(1)["to"].is_null());
        assert!(level.thing(1)["props"].get("to").is_some());
    }
}
