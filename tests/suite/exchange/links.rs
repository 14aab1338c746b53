//! What a link from another tool becomes.

use serde_json::{Value, json};

use super::{Outcome, fixture, fixture_text, imported, imported_with, legend};

/// An object's class, and its links by name and target. Objects count from 1, and stand in a row.
type Linked<'a> = (&'a str, &'a [(&'a str, usize)]);

fn in_tiled(objects: &[Linked]) -> String {
    let object = |(id, (class, links)): (usize, &Linked)| {
        let properties: Vec<_> = links
            .iter()
            .map(|(name, to)| json!({ "name": name, "type": "object", "value": to }))
            .collect();
        json!({ "id": id, "type": class, "x": 16 * id + 8, "y": 8, "properties": properties })
    };
    let objects: Vec<_> = (1..).zip(objects).map(object).collect();
    let layers = [json!({ "type": "objectgroup", "objects": objects })];
    json!({ "orientation": "orthogonal", "width": 8, "height": 1, "tilewidth": 16, "tileheight": 16, "layers": layers })
        .to_string()
}

fn in_ldtk(objects: &[Linked]) -> String {
    let entity = |(id, (class, links)): (usize, &Linked)| {
        let field = |(name, to): &(&str, usize)| {
            let value = json!({ "entityIid": to.to_string() });
            json!({ "__identifier": name, "__type": "EntityRef", "__value": value })
        };
        let fields: Vec<_> = links.iter().map(field).collect();
        json!({ "__identifier": class, "iid": id.to_string(), "px": [16 * id + 8, 8], "fieldInstances": fields })
    };
    let entities: Vec<_> = (1..).zip(objects).map(entity).collect();
    let layer = json!({
        "__identifier": "Things", "__type": "Entities", "__gridSize": 16, "__cWid": 8, "__cHei": 1,
        "entityInstances": entities,
    });
    json!({ "levels": [{ "identifier": "Level", "pxWid": 128, "pxHei": 16, "layerInstances": [layer] }] }).to_string()
}

fn in_both(objects: &[Linked]) -> [String; 2] {
    [in_tiled(objects), in_ldtk(objects)]
}

/// Each wire and landing, as `1 shuts 2`.
fn wires(level: &Outcome) -> Vec<String> {
    let things = level.plan["floors"][0]["things"].as_array().unwrap();
    let number = |id: &Value| 1 + things.iter().position(|thing| thing["id"] == *id).unwrap();
    let mut wires = Vec::new();
    for (from, thing) in (1..).zip(things) {
        for key in ["opened_by", "opens", "shuts", "toggles", "to"] {
            let ids = thing[key].as_array().cloned().unwrap_or(vec![thing[key].clone()]);
            wires.extend(
                ids.iter()
                    .filter(|id| id.is_string())
                    .map(|id| format!("{from} {key} {}", number(id))),
            );
        }
    }
    wires
}

#[test]
fn a_plate_that_closes_a_door_shuts_it() {
    let level = fixture("closing-link.ldtk");
    assert_eq!(wires(&level), ["2 shuts 3"]);
    assert_eq!(level.thing(2)["starts_open"], true);
    level.assert_says("Links of `Door`: wired `closed_by` as `shuts`.");
}

#[test]
fn a_link_does_what_its_name_says_whichever_end_holds_it() {
    for (wire, names) in [
        ("1 shuts 2", "closes closed_by ShutsDoor doorToClose close_on_plate CLOSE_TARGETS"),
        ("1 toggles 2", "toggles toggled_by ToggleTarget"),
        ("2 opened_by 1", "opens openedBy unlocks door_to_open"),
    ] {
        for name in names.split(' ') {
            let on_trigger = in_both(&[("Plate", &[(name, 2)]), ("Door", &[])]);
            let on_gate = in_both(&[("Plate", &[]), ("Door", &[(name, 1)])]);
            for source in on_trigger.into_iter().chain(on_gate) {
                assert_eq!(wires(&imported(&source)), [wire], "{source}");
            }
        }
    }
}

#[test]
fn a_link_that_is_not_understood_is_kept_and_reported_until_the_legend_explains_it() {
    for name in
        ["slams", "locks", "open_until", "closed_until", "never_opens", "on_open", "open_close"]
    {
        for source in in_both(&[("Lever", &[(name, 2)]), ("Door", &[])]) {
            let level = imported(&source);
            assert_eq!(wires(&level), [""; 0], "{name}");
            assert_eq!(
                level.thing(0)["props"][name],
                json!([level.thing(1)["id"].as_str().unwrap()])
            );
            level.assert_says(&format!("Links of `Lever`: kept `{name}` in `props`, not wired."));
            level.assert_says("--legend NAME=opens");
            assert_eq!(
                wires(&imported_with(&source, &legend(&[&format!("{name}=toggles")]))),
                ["1 toggles 2"]
            );
        }
    }
    imported_with(in_tiled(&[("Lever", &[])]), &legend(&["tragets=opens"]))
        .assert_says("is called `tragets`");
}

#[test]
fn triggers_that_each_open_a_gate_need_not_wait_for_each_other_and_can_open_it_again() {
    for source in in_both(&[("Lever", &[("opens", 3)]), ("Lever", &[("opens", 3)]), ("Door", &[])])
    {
        assert_eq!(wires(&imported(source)), ["1 opens 3", "2 opens 3"]);
    }
    for source in
        in_both(&[("Lever", &[]), ("Plate", &[]), ("Door", &[("opened_by", 1), ("closed_by", 2)])])
    {
        assert_eq!(wires(&imported(source)), ["1 opens 3", "2 shuts 3"]);
    }
    for source in in_both(&[
        ("Lever", &[("opens", 3)]),
        ("Key", &[]),
        ("Door", &[("opened_by", 1), ("key", 2)]),
    ]) {
        assert_eq!(wires(&imported(source)), ["3 opened_by 1", "3 opened_by 2"]);
    }
}

#[test]
fn a_teleporter_lands_where_it_leads_and_not_on_what_works_it() {
    let links = [("closed_by", 2), ("powered_by", 2), ("glow", 3), ("destination", 4)];
    for source in in_both(&[
        ("Portal", &links),
        ("Plate", &[]),
        ("Torch", &[]),
        ("Marker", &[]),
        ("Weight", &[]),
    ]) {
        let level = imported(source);
        assert_eq!(
            level.things(1),
            ["teleporter 1,0", "plate 2,0", "note 3,0", "note 4,0", "weight 5,0"]
        );
        assert_eq!(wires(&level), ["1 to 4", "2 shuts 1"]);
        level.assert_says("kept `glow` and `powered_by` in `props`, not wired");
    }
}

#[test]
fn a_wire_reaches_every_square_of_a_wide_pit() {
    let source = in_tiled(&[("Lever", &[("closes", 2)]), ("Pit", &[])]);
    let wide = source.replace(r#""x":40,"y":8"#, r#""x":32,"y":0,"width":32,"height":16"#);
    assert_eq!(wires(&imported(wide)), ["1 shuts 2", "1 shuts 3"]);
}

#[test]
fn a_link_that_cannot_be_kept_is_named() {
    for source in
        in_both(&[("Lever", &[("opens", 9)]), ("Plate", &[("closes", 3)]), ("Cover", &[])])
    {
        let level = imported(source);
        assert_eq!(wires(&level), [""; 0]);
        level.assert_says(
            "Links of `Lever`: dropped `opens`, for lack of a thing at the other end.",
        );
        level.assert_says("Links of `Plate`: kept `closes` in `props`, not wired.");
    }
}

#[test]
fn a_link_that_is_picked_in_our_own_map_of_format_1_takes_effect() {
    let lever = r#"<object id="6" type="plate" x="70" y="140"><properties>
        <property name="shuts" type="object" value="3"/></properties></object></objectgroup>"#;
    let level = imported(fixture_text("base.tmx").replace("</objectgroup>", lever));
    assert_eq!((&level.plan["format"], wires(&level)), (&json!(2), vec!["6 shuts 3".to_owned()]));
}
