//! The plan, the constants and the picture.

use crawlspace::unstable::exchange::ExportFormat;
use serde_json::json;

use super::{HOSTILE, exported, plan_of};
use crate::support::{self, Folder};

fn hostile(format: ExportFormat) -> String {
    String::from_utf8(exported(&mut support::read(HOSTILE), format)).unwrap()
}

#[test]
fn the_plan_has_everything_worked_out() {
    let plan = plan_of(&mut support::sketched(
        r#"floor storey = 1
        #######
        #..>.=#  ....11.  .*.....
        #..####
        #######
        door 2,1 id = "gate"; across = "y"
        pack 1,2 members = ["rat"]; note = "Guards {gate}""#,
    ));
    let floor = &plan["floors"][0];
    assert_eq!(floor["size"], json!([7, 4]));
    assert_eq!(floor["heights"][1], json!([0.0, 0.0, 0.0, 0.0, 1.0, 1.0, 0.0]));
    assert_eq!(floor["ceilings"][1], json!([4.0, 1000.0, 4.0, 4.0, 4.0, 1.2, 4.0]));
    assert_eq!(floor["ramps"], json!([{ "at": [3, 1], "from": 0.0, "to": 1.0, "uphill": "east" }]));
    assert_eq!(floor["door_rules"], json!({ "2,1": "upper", "2,2": "upper" }));
    assert_eq!(floor["things"][0]["span"], json!([[2, 1], [2, 2]]));
    assert_eq!(floor["things"][1]["note"], "Guards 2,1");
    assert_eq!(
        floor["stock"],
        json!({ "packs": [[1, 2]], "pits": [], "plates": [], "rests": [], "switches": [] })
    );
    assert_eq!(
        plan["rules"]["door_rule"]["upper"],
        json!({ "width": 1.48, "height": 2.6, "largest": "medium" })
    );
}

#[test]
fn where_two_doors_cross_the_plan_has_a_rule_as_strict_as_both() {
    let rule_at_the_crossing = |first: &str, second: &str| {
        let door = |at: &str, across: &str, rule: &str| {
            format!(
                "[[floor.thing]]\nkind = 'door'\nat = [{at}]\nacross = '{across}'\nrule = '{rule}'\n"
            )
        };
        let rules = "[door_rule]\nlow = { width = 3, height = 1 }\nthin = { width = 1, height = 3, largest = 'small' }\n\
                     wide = { width = 3, height = 3 }\n";
        let floor = "[[floor]]\nmap = '''\n...\n...\n...\n'''\n";
        let text = [rules, floor, &door("0, 1", "x", first), &door("1, 0", "y", second)].concat();
        let plan = plan_of(&mut support::read(&text));
        let name = plan["floors"][0]["door_rules"]["1,1"].as_str().unwrap();
        (name.to_owned(), plan["rules"]["door_rule"][name].clone())
    };
    assert_eq!(rule_at_the_crossing("wide", "thin").0, "thin");
    let both = json!({ "width": 1.0, "height": 1.0, "largest": "small" });
    assert_eq!(rule_at_the_crossing("low", "thin"), ("low+thin".to_owned(), both));
}

#[test]
fn a_game_gets_no_sheet_with_errors_unless_it_is_forced() {
    let folder = Folder::new();
    // Only the checks on play can tell that this exit is out of reach.
    folder.sketch("a.sheet.toml", "#.#.#\nstart 1,0\nexit 3,0");
    for format in ExportFormat::ALL {
        let arguments = ["export", "a.sheet.toml", "--to", format.name(), "-o", format.name()];
        let is_refused = matches!(format, ExportFormat::Json | ExportFormat::Glb);
        assert_eq!(folder.run(&arguments).status, i32::from(is_refused), "{format:?}");
        assert_eq!(folder.path(format.name()).exists(), !is_refused);
        assert_eq!(folder.run(&[&arguments[..], &["--force"]].concat()).status, 0);
    }
    assert_eq!(folder.run(&["export", "a.sheet.toml", "--to", "svg", "-o", "svg"]).status, 2);
    assert_eq!(folder.run(&["export", "a.sheet.toml", "--to", "glb", "--force"]).status, 2);
}

#[test]
fn overwrite_replaces_an_export_but_not_with_a_sheet_that_has_errors() {
    let folder = Folder::new();
    folder.write("a.json", "old");
    let export = || {
        folder
            .run(&["export", "a.sheet.toml", "--to", "json", "-o", "a.json", "--overwrite"])
            .status
    };
    folder.sketch("a.sheet.toml", "#.#.#\nstart 1,0\nexit 3,0");
    assert_eq!((export(), folder.read("a.json").as_str()), (1, "old"));
    folder.sketch("a.sheet.toml", "#...#\nstart 1,0\nexit 3,0");
    assert!(export() == 0 && folder.read("a.json").contains("#...#"));
}

#[test]
fn a_floor_of_noise_is_too_much_for_a_picture_or_a_blockout() {
    let rows = |pair: &str, other: &str| {
        format!("{}\n{}\n", pair.repeat(700), other.repeat(700)).repeat(700)
    };
    let folder = Folder::new();
    folder.write(
        "a.sheet.toml",
        format!(
            "[[floor]]\nmap = '''\n{}'''\nheights = '''\n{}'''",
            rows(".~", "~."),
            rows("19", "91")
        ),
    );
    for (format, limit) in
        [("svg", "96 MiB a picture"), ("html", "96 MiB a picture"), ("glb", "2,000,000 faces")]
    {
        let ran = folder.run_after(
            "ulimit -v 1048576",
            &["export", "a.sheet.toml", "--to", format, "-o", "out"],
        );
        assert!(
            ran.status == 2 && ran.err.contains(limit) && !folder.path("out").exists(),
            "{}",
            ran.err
        );
    }
}

#[test]
fn one_floor_can_be_asked_for() {
    let folder = Folder::new();
    folder.write("a.sheet.toml", HOSTILE);
    let floor = |number| folder.run(&["export", "a.sheet.toml", "--to", "json", "--floor", number]);
    let floors = floor("2").json()["floors"].take();
    assert_eq!((floors.as_array().unwrap().len(), &floors[0]["number"]), (1, &json!(2)));
    assert!(floor("3").status == 2 && floor("3").err.contains("no floor 3"));
}

#[test]
fn the_constants_are_plain_lines_with_names_of_their_own() {
    let script = hostile(ExportFormat::GdScript);
    let lines = script
        .lines()
        .skip_while(|line| !line.starts_with("const "))
        .take_while(|line| !line.starts_with("const MECHANISMS"))
        .filter(|line| !line.is_empty() && !line.starts_with('#'));
    let constants: Vec<_> = lines
        .map(|line| line.strip_prefix("const ").unwrap().split_once(" := ").unwrap())
        .collect();
    let by_name: std::collections::BTreeMap<_, _> = constants.iter().copied().collect();
    assert_eq!(by_name.len(), constants.len());
    let values = ["UPPER_WIDTH", "CRAWL_WIDTH", "CRAWL_2_WIDTH", "A_B_C_D_WIDTH", "RULE_9_HEIGHT"]
        .map(|name| by_name[name]);
    assert_eq!(values, ["1.48", "1.2", "1.0", "1.1", "2.3"]);
    assert_eq!(
        serde_json::from_str(by_name["SHEET_NAME"]).ok(),
        support::read(HOSTILE).sheet().name
    );
}

#[test]
fn names_stay_text_in_the_plan_the_picture_and_the_tiled_map() {
    let name = support::read(HOSTILE).sheet().name.clone().unwrap();
    assert_eq!(plan_of(&mut support::read(HOSTILE))["name"], name);

    let (svg, tmx) = (hostile(ExportFormat::Svg), hostile(ExportFormat::Tiled));
    let picture = roxmltree::Document::parse(&svg).unwrap();
    assert!(
        picture
            .descendants()
            .any(|node| node.has_tag_name("text") && node.text() == Some(&name.replace('\n', " ")))
    );
    assert!(
        !picture
            .descendants()
            .any(|node| ["script", "image", "b"].contains(&node.tag_name().name()))
    );
    assert!(
        roxmltree::Document::parse(&tmx)
            .unwrap()
            .descendants()
            .any(|node| node.attribute("value") == Some(&name))
    );
}

#[test]
fn the_picture_shows_heights_doors_things_a_legend_and_faults() {
    let mut checked = support::sketched("#.....#  ....22.\ndoor 2,0 rule = \"upper\"\nchest 6,0");
    let svg = String::from_utf8(exported(&mut checked, ExportFormat::Svg)).unwrap();
    for text in
        [">+2<", ">U<", ">$<", "upper: 1.48 by 2.6 m", "ledge over 0.5 m", "error[thing-in-rock]"]
    {
        assert!(svg.contains(text), "no `{text}` in\n{svg}");
    }
}
