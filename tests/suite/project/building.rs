//! Exporting a folder, and what a game gets in each export.

use std::fs;
use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};

use serde_json::{Value, json};

use super::project;
use crate::support::{BINARY, Folder, sample};

const ROOM: &str = "#####\n#...#\n#####\nstart 1,1";
const BUILD: [&str; 6] = ["export", "levels", "--to", "json", "-o", "game"];

fn levels() -> Folder {
    let folder = Folder::new();
    folder.sketch("levels/a.sheet.toml", ROOM);
    folder.sketch("levels/deep/b.v2.sheet.toml", ROOM);
    folder
}

/// The exit status and the lines printed, with forward slashes.
fn build(folder: &Folder, flags: &[&str]) -> (i32, String) {
    let ran = folder.run(&[&BUILD[..], flags].concat());
    (ran.status, (ran.out + &ran.err).replace('\\', "/"))
}

#[test]
fn a_folder_is_mirrored_and_only_what_changed_is_written() {
    let folder = levels();
    assert_eq!(
        build(&folder, &["--check"]),
        (1, "stale: game/a.json\nstale: game/deep/b.v2.json\n2 stale\n".to_owned())
    );
    assert!(!folder.path("game").exists());
    assert_eq!(build(&folder, &[]).0, 0);
    assert_eq!(folder.read("game/a.json"), folder.run(&["export", "levels/a", "--to", "json"]).out);
    assert_eq!(build(&folder, &["--check"]), (0, "2 up to date\n".to_owned()));
    folder.run_ok(&["apply", "levels/a", "goto 2,1", "paint water"]);
    assert_eq!(
        build(&folder, &[]),
        (0, "wrote game/a.json\n1 written and 1 up to date\n".to_owned())
    );
    folder.write("levels/deep/crawlspace.toml", "[measures]\nstep = 0.7");
    assert_eq!(
        build(&folder, &["--check"]),
        (1, "stale: game/deep/b.v2.json\n1 stale and 1 up to date\n".to_owned())
    );
}

#[test]
fn a_sheet_with_errors_is_named_and_does_not_stop_the_rest() {
    let folder = levels();
    folder.sketch("levels/0.sheet.toml", &format!("{ROOM}\nchest 0,0"));
    let (status, said) = build(&folder, &[]);
    assert!(
        status == 1
            && said.contains("levels/0.sheet.toml: the sheet has 1 error")
            && said.contains("2 written"),
        "{said}"
    );
    folder.write("levels/1.sheet.toml", "map =");
    let (status, said) = build(&folder, &[]);
    assert!(
        status == 2 && said.contains("levels/1.sheet.toml:1:") && said.contains("2 up to date"),
        "{said}"
    );
}

#[test]
fn the_export_of_a_deleted_sheet_is_stale_in_every_format_and_other_files_are_left_alone() {
    for (format, extension) in [
        ("json", "json"),
        ("gdscript", "gd"),
        ("glb", "glb"),
        ("svg", "svg"),
        ("html", "html"),
        ("tiled", "tmx"),
    ] {
        let folder = levels();
        let export = |flags: &[&str]| {
            folder.run(&[&["export", "levels", "--to", format, "-o", "game"], flags].concat())
        };
        folder.write(&format!("game/mine.{extension}"), "{}");
        assert_eq!((export(&[]).status, export(&["--check"]).status), (0, 0), "{format}");
        fs::remove_file(folder.path("levels/a.sheet.toml")).unwrap();
        let ran = export(&["--check"]);
        assert!(
            ran.status == 1
                && ran.out.contains(&format!("a.{extension} has no sheet"))
                && !ran.out.contains("mine"),
            "{}",
            ran.out
        );
    }
}

#[test]
fn a_file_that_something_else_made_or_saved_is_not_written_over() {
    let folder = levels();
    let saved_by_tiled = folder
        .run(&["export", "levels/a", "--to", "tiled"])
        .out
        .replace("<map ", "<map tiledversion=\"1.8\" ");
    for (format, file, text) in [
        ("json", "game/a.json", "{}"),
        ("svg", "game/a.svg", "<svg/>"),
        ("tiled", "game/a.tmx", &saved_by_tiled),
    ] {
        folder.write(file, text);
        let export = ["export", "levels", "--to", format, "-o", "game", "--overwrite"];
        assert_eq!((folder.run(&export[..6]).status, folder.read(file)), (2, text.to_owned()));
        assert!(folder.run(&export).status == 0 && folder.read(file) != text);
    }
}

#[test]
fn sheets_of_one_name_have_addresses_of_their_own() {
    let folder = Folder::new();
    for file in ["levels/a.sheet.toml", "levels/deep/a.sheet.toml"] {
        folder.sketch(file, "...\nchest 1,0 id = \"c\"");
    }
    let entries = folder.run(&["registry", "levels", "--format", "json"]).json()["entries"].take();
    assert_eq!([&entries[0]["address"], &entries[1]["address"]], ["a/c", "deep/a/c"]);
}

#[test]
fn watching_keeps_it_fresh() {
    let folder = levels();
    let mut command = Command::new(BINARY);
    command
        .args(BUILD)
        .arg("--watch")
        .current_dir(folder.root())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped());
    let mut child = command.spawn().unwrap();
    let (out, mut err) = (
        BufReader::new(child.stdout.take().unwrap()),
        BufReader::new(child.stderr.take().unwrap()),
    );
    err.read_line(&mut String::new()).unwrap();
    folder.sketch("levels/new/c.sheet.toml", ROOM);
    let is_written = out.lines().map_while(Result::ok).any(|line| line.ends_with("c.json"));
    child.kill().and_then(|()| child.wait()).unwrap();
    assert!(is_written && folder.read("game/new/c.json").contains("#...#"));
}

#[test]
fn the_constants_need_no_sheet() {
    let folder = Folder::new();
    assert!(
        folder.run(&["export", "--to", "gdscript"]).err.contains("these are the built-in rules")
    );
    folder.write("crawlspace.toml", "[monster.imp]\nclass = \"tiny\"\nwidth = 0.2\nheight = 0.3");
    let script = folder.run(&["export", "--to", "gdscript"]).out;
    for part in [
        "const UPPER_WIDTH := 1.48\n",
        "enum SizeClass { TINY, SMALL, MEDIUM, LARGE, HUGE }\n",
        "\t\"imp\": {\"size_class\": SizeClass.TINY, \"width\": 0.2, \"height\": 0.3, \"flies\": false},\n",
        "\t\"upper\": {\"width\": 1.48, \"height\": 2.6, \"largest\": SizeClass.MEDIUM},\n",
        "static func lets_through(",
    ] {
        assert!(script.contains(part), "{part}\n{script}");
    }
    assert_eq!(
        [".", "crawlspace.toml"].map(|path| folder.run(&["export", path, "--to", "gdscript"]).out),
        [script.as_str(); 2]
    );
    assert_eq!(folder.run(&["export", "--to", "json"]).status, 2);
}

fn blockout(folder: &Folder, flags: &[&str]) -> Value {
    let ran = folder
        .run(&[&["export", "hall", "--to", "glb", "-o", "hall.glb", "--force"], flags].concat());
    assert_eq!(ran.status, 0, "{}", ran.err);
    let bytes = fs::read(folder.path("hall.glb")).unwrap();
    serde_json::from_slice(
        &bytes[20..20 + u32::from_le_bytes(bytes[12..16].try_into().unwrap()) as usize],
    )
    .unwrap()
}

fn node<'a>(gltf: &'a Value, name: &str) -> &'a Value {
    gltf["nodes"]
        .as_array()
        .unwrap()
        .iter()
        .find(|node| node["name"] == name)
        .unwrap_or_else(|| panic!("no node {name}"))
}

#[test]
fn the_plan_has_elevations_openings_plates_and_addresses() {
    let folder = project(
        "#####\n#...#\n#...#\n#...#\n#####\ndoor 2,1 rule = \"upper\"; across = \"y\"\nplate 1,1\nchest 3,1\nchest 3,1\nchest 3,2 id = \"c\"",
    );
    let plan = folder.run(&["export", "hall", "--to", "json"]).json();
    let (floor, side) = (&plan["floors"][0], plan["rules"]["measures"]["square"].as_f64().unwrap());
    let opening = &floor["things"][0]["opening"];
    assert_eq!(
        (&opening["centre"], &opening["width"], &opening["height"]),
        (&json!([2.5 * side, 0.0, 2.5 * side]), &json!(1.48), &json!(2.6))
    );
    assert!((opening["offset"].as_f64().unwrap() - (3.0 * side - 1.48) / 2.0).abs() < 1e-9);
    assert_eq!(floor["stock"]["plates"], json!([[1, 1]]));
    let addresses = |list: &Value| {
        list.as_array()
            .unwrap()
            .iter()
            .map(|it| it["address"].as_str().unwrap().to_owned())
            .collect::<Vec<_>>()
    };
    let registry = addresses(&folder.run(&["registry", ".", "--format", "json"]).json()["entries"]);
    assert_eq!(registry, ["hall/door@1:2,1", "hall/chest@1:3,1", "hall/chest@1:3,1#2", "hall/c"]);
    assert!(
        registry.iter().all(|it| addresses(&floor["things"]).contains(&it.replace("hall/", "")))
    );

    folder.write("hall.sheet.toml", sample("house"));
    let upstairs =
        &folder.run(&["export", "hall", "--to", "json"]).json()["floors"][1]["elevation"];
    assert!(
        upstairs.as_f64().unwrap() > 3.0
            && *upstairs == node(&blockout(&folder, &[]), "floor-2")["translation"][1]
    );
}

#[test]
fn the_blockout_has_shapes_for_stairs_pits_bars_and_glass() {
    let folder = project(
        "format 2\n#########\n#.......#\n#########\nstairs 1,1 id = \"down\"; to = \"up\"\npit 3,1 id = \"pit\"; open = false\n\
         bars 5,1 id = \"bars\"\nglass 7,1 id = \"glass\"\nfloor\n###\n#.#\nstairs 1,1 id = \"up\"; to = \"down\"",
    );
    let gltf = blockout(&folder, &[]);
    let heights = |name| {
        let mesh = &gltf["meshes"][node(&gltf, name)["mesh"].as_u64().unwrap() as usize];
        let points = &gltf["accessors"]
            [mesh["primitives"][0]["attributes"]["POSITION"].as_u64().unwrap() as usize];
        ["min", "max"].map(|bound| (points[bound][1].as_f64().unwrap() * 100.0).round() / 100.0)
    };
    assert_eq!(
        ["up", "down", "pit", "pit-lid", "bars", "glass"].map(heights),
        [[0.0, 2.1], [-0.5, 0.8], [-2.3, 0.0], [-0.05, 0.0], [0.0, 4.0], [0.0, 4.0]]
    );
    let solid = blockout(&folder, &["--collision"]);
    let mut meshes =
        solid["nodes"].as_array().unwrap().iter().filter(|node| node.get("mesh").is_some());
    assert!(
        meshes.all(|node| node["name"].as_str().unwrap().ends_with("-col"))
            && node(&solid, "floors-col").is_object()
    );
}

#[test]
fn godot_takes_no_hint_from_an_id_and_no_raw_mark_from_a_name() {
    let folder = project(
        ".....\nchest 0,0 id = \"valve-wheel\"\nchest 1,0 id = \"Stone_COL_2\"\nchest 2,0 id = \"wheel\"\nchest 3,0 id = \"protocol\"",
    );
    let gltf = blockout(&folder, &[]);
    for (name, id) in [
        ("valve-wheel-", "valve-wheel"),
        ("Stone_COL_2-", "Stone_COL_2"),
        ("wheel", "wheel"),
        ("protocol", "protocol"),
    ] {
        assert_eq!(node(&gltf, name)["extras"]["id"], id);
    }
    folder.run_ok(&["apply", "hall", "name a\u{200f}b\u{200e}"]);
    assert!(
        folder.run(&["export", "hall", "--to", "gdscript"]).out.contains(r#""a\u200fb\u200e""#)
    );
}

#[test]
fn a_stamp_is_no_level_unless_it_is_named() {
    let sketch = "format 2\n#######\n#.....#\n#######\nstart 1,1 id = \"in\"\nexit 2,1\nteleporter 5,1 to = \"in\"";
    let without_rules = Folder::new();
    without_rules.sketch("hall.sheet.toml", sketch);
    for folder in [project(sketch), without_rules] {
        assert_eq!(folder.run(&["apply", "hall", "select 3,0 6,2", "keep-stamp trap"]).status, 0);
        for line in ["check . --strict", "export . --to json -o game", "registry .", "fit ."] {
            let ran = folder.run(&line.split(' ').collect::<Vec<_>>());
            let said = ran.out + &ran.err;
            assert!(
                ran.status == 0 && said.contains("passed over 1 stamp in stamps"),
                "{line}: {said}"
            );
        }
        assert!(folder.path("game/hall.json").exists() && !folder.path("game/stamps").exists());
        for paths in [&["stamps"][..], &["stamps/trap"], &[".", "stamps"]] {
            let ran = folder.run(&[&["check"], paths].concat());
            assert!(
                ran.out.contains("bad-landing") && ran.err.is_empty(),
                "{}{}",
                ran.out,
                ran.err
            );
        }
    }
}

#[test]
fn any_other_folder_called_stamps_holds_levels() {
    let folder = project(ROOM);
    folder.sketch("post-office/stamps/counter.sheet.toml", ROOM);
    assert!(folder.run(&["check", "."]).out.contains("2 sheets"));

    let folder = Folder::new();
    folder.sketch("stamps/counter.sheet.toml", ROOM);
    assert!(folder.run(&["check", "."]).err.contains("holds no *.sheet.toml but stamps"));
    folder.write("stamps/crawlspace.toml", "");
    assert!(folder.run(&["check", "."]).out.contains("1 sheet"));
}

#[test]
fn a_sheet_with_a_conflict_does_not_go_to_tiled() {
    let folder = Folder::new();
    folder.sketch("base.sheet.toml", &format!("{ROOM}\nchest 3,1 id = \"box\""));
    for side in ["ours", "theirs"] {
        folder.sketch(
            &format!("{side}.sheet.toml"),
            &format!("{ROOM}\nchest 3,1 id = \"box\"; name = \"{side}\""),
        );
    }
    let merge = folder.run(&[
        "merge",
        "base.sheet.toml",
        "ours.sheet.toml",
        "theirs.sheet.toml",
        "-o",
        "merged.sheet.toml",
    ]);
    assert_eq!(merge.status, 1, "{}", merge.err);
    for flags in [&[][..], &["--force"]] {
        let ran =
            folder.run(&[&["export", "merged", "--to", "tiled", "-o", "a.tmx"], flags].concat());
        assert!(ran.status == 2 && ran.err.contains("1 merge conflict"), "{}", ran.err);
        assert!(!folder.path("a.tmx").exists());
    }
    folder.run_ok(&["apply", "merged", "resolve theirs all"]);
    assert_eq!(folder.run(&["export", "merged", "--to", "tiled", "-o", "a.tmx"]).status, 0);
}

#[test]
fn the_squares_in_a_field_come_back_from_tiled_and_follow_their_object() {
    let folder = Folder::new();
    let fields = r#"path = ["square"], stops = ["square"], post = "square", aim = { type = "square", default = [3, 0] }"#;
    let guard = "guard 0,0 path = [[1, 0], [1, 0], [2, 0]]; stops = [[4, 0]]; post = [2, 0]";
    folder.sketch(
        "a.sheet.toml",
        &format!("format 2\n.....\n{guard}\n[kind.guard] fields = {{ {fields} }}"),
    );
    let map = folder.run(&["export", "a", "--to", "tiled"]).out;
    folder.write("a.tmx", &map);
    let back = folder.run(&["import", "a.tmx"]);
    assert!(
        back.out.ends_with("path = [[1, 0], [1, 0], [2, 0]]\nstops = [[4, 0]]\npost = [2, 0]\n"),
        "{}",
        back.out
    );
    assert!(!back.err.contains("resized") && !back.err.contains("ropped"), "{}", back.err);

    folder.write("a.tmx", map.replace("name=\"things\"", "name=\"things\" offsetx=\"32\""));
    let moved = folder.run(&["import", "a.tmx"]).out;
    for line in [
        "at = [1, 0]",
        "path = [[2, 0], [2, 0], [3, 0]]",
        "stops = [[5, 0]]",
        "post = [3, 0]",
        "aim = [4, 0]",
    ] {
        assert!(moved.contains(line), "{line} in {moved}");
    }
}
