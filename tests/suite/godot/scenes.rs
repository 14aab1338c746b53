//! The add-on as a game uses it: importing, the user's own scenes, several sheets, and shipping.

use std::fs;

use serde_json::{Value, json};

use super::project::{Project, answers_in, complaints, godot};
use crate::support::{self, Folder};

/// What Godot's editor saves when the manual's steps are followed.
const DOOR_SCENE: &str = r#"[gd_scene format=3]
[ext_resource type="Script" path="res://door.gd" id="1"]
[node name="Door" type="Node3D"]
script = ExtResource("1")
[node name="Hinge" type="Node3D" parent="."]
[node name="Panel" type="CSGBox3D" parent="Hinge"]
"#;
const TORCH_SCENE: &str = r#"[gd_scene format=3]
[sub_resource type="GDScript" id="1"]
script/source = "extends Node3D
var radius: int
var lines: Array[String]
var props: Dictionary
var at: Vector2i
var path: Array[Vector3i]
"
[node name="Torch" type="Node3D"]
script = SubResource("1")
"#;
const INHERITED_SCENE: &str = r#"[gd_scene format=3]
[ext_resource type="PackedScene" path="res://upper.sheet.toml" id="1"]
[node name="MyUpper" instance=ExtResource("1")]
"#;
const LOOK: &str = r#"[gd_resource type="Resource" script_class="CrawlspaceLook" format=3]
[ext_resource type="Script" path="res://addons/crawlspace/look.gd" id="1"]
[ext_resource type="Script" path="res://addons/crawlspace/room_look.gd" id="2"]
[ext_resource type="PackedScene" path="res://door.tscn" id="3"]
[ext_resource type="PackedScene" path="res://torch.tscn" id="4"]
[sub_resource type="StandardMaterial3D" id="bone"]
[sub_resource type="Resource" id="crypt"]
script = ExtResource("2")
walls = SubResource("bone")
[resource]
script = ExtResource("1")
scenes = Dictionary[String, PackedScene]({"door": ExtResource("3"), "torch": ExtResource("4")})
rooms = Dictionary[String, ExtResource("2")]({"crypt": SubResource("crypt")})
"#;
const TORCH_KIND: &str = "[kind.torch]\non_wall = true
fields.radius = { type = 'number', default = 4 }\nfields.lines = ['text']
fields.path = ['square']\n";
const EXPORT_PRESET: &str = r#"[preset.0]
name="game"
platform="Linux"
runnable=true
export_filter="all_resources"
include_filter=""
exclude_filter=""
[preset.0.options]
binary_format/embed_pck=false
"#;

/// The manual's blocks of one language, in order.
fn from_the_manual(language: &str) -> Vec<String> {
    let page = fs::read_to_string(support::root().join("docs/godot.md")).unwrap();
    let blocks = page.split("```").skip(1).step_by(2);
    blocks.filter_map(|block| block.strip_prefix(language)).map(textwrap::dedent).collect()
}

/// The project at the end of the manual's steps, with a torch and a crypt besides.
fn first_game() -> Project {
    let project = Project::new();
    project.folder.write("vault.sheet.toml", &from_the_manual("toml")[0]);
    project.folder.write("door.gd", &from_the_manual("gdscript")[0]);
    project.folder.write("door.tscn", DOOR_SCENE);
    project.folder.write("torch.tscn", TORCH_SCENE);
    project.folder.write("crawlspace_look.tres", LOOK);
    project
}

fn own_door_opening() -> Value {
    json!({ "before": [3, 0], "after": [5, 90], "shows_ours": false, "heard": ["exit"] })
}

impl Project {
    fn see(&self, what: &str) -> Value {
        self.ask("scenes.gd", &[json!({ "ask": what })]).remove(0)
    }
}

#[test]
#[ignore = "needs Godot"]
fn the_manuals_door_opens_and_the_users_scenes_outlast_a_reimport_and_an_update() {
    let project = first_game();
    project.folder.write("crawlspace.toml", TORCH_KIND);
    let hall = |x: i32| {
        let torch = "id = 'lamp'; facing = 'north'; path = [[3, 0]]; lines = ['a \"b\"']; props = { oil = 2, lit = 0.5 }";
        format!("format 3\n#....#\nroom 3,0 size = [2, 1]; type = 'crypt'\ntorch {x},0 {torch}")
    };
    project.sketch("hall", &hall(1));
    project.import();
    assert_eq!(project.see("own_door"), own_door_opening());

    project.sketch("hall", &hall(2));
    project.folder.run_ok(&["init", "--godot"]);
    project.import();
    let wanted = json!({
        "fields": r#"[4, Array[String](["a \"b\""]), {"lit": 0.5,"oil": 2}, Vector2i(2, 0), Array[Vector3i]([Vector3i(3, 0, 1)])]"#,
        "position": "(7.5, 0.0, 0.0)",
        "painted": ["crypt-walls"],
    });
    assert_eq!(project.see("own_kind_and_room"), wanted);
}

#[test]
#[ignore = "needs Godot"]
fn a_sheet_is_imported_again_when_its_rules_come_change_or_go() {
    let project = Project::new();
    project.sketch("deep/vault", "#..#\nstart 1,0");
    project.import();
    for (rules, width) in
        [(Some("party.width = 0.7"), 0.7), (Some("party.width = 0.8"), 0.8), (None, 0.6)]
    {
        match rules {
            Some(rules) => _ = project.folder.write("crawlspace.toml", rules),
            None => fs::remove_file(project.folder.path("crawlspace.toml")).unwrap(),
        }
        project.import();
        assert_eq!(project.see("party_width"), width);
    }
    assert!(!project.import().contains("vault.sheet.toml"), "it is imported for no reason");

    let project = Project { has_program_on_path: false, ..project };
    assert!(project.godot(&["--import"]).contains("each sheet stays as it was last imported"));
    assert_eq!(project.see("party_width"), 0.6);
}

#[test]
#[ignore = "needs Godot"]
fn an_import_tells_of_faults_of_a_missing_program_and_of_a_sheet_that_cannot_be_read() {
    let mut project = Project::new();
    project.sketch("deep/vault", "#..#\nstart 1,0\nchest 0,0");
    project.has_program_on_path = false;
    let printed = project.godot(&["--import"]);
    assert!(printed.contains("the program `crawlspace` is not on Godot's PATH"), "{printed}");

    let setting = format!("\n[crawlspace]\nimport/program=\"{}\"\n", support::BINARY);
    project.folder.write("project.godot", project.folder.read("project.godot") + &setting);
    let printed = project.import();
    assert!(printed.contains("error[thing-in-rock]: chest at 0,0 is in rock"), "{printed}");
    assert_eq!(project.see("party_width"), 0.6);

    project.folder.write("-$(torn) 'é'.sheet.toml", "[[floor]\n");
    let printed = project.godot(&["--import"]);
    assert!(printed.contains("-$(torn) 'é'.sheet.toml:1:9: "), "{printed}");
}

#[test]
#[ignore = "needs Godot"]
fn a_game_hears_signals_follows_exits_moves_freely_and_is_charged() {
    let project = Project::new();
    project.folder.write("player.gd", &from_the_manual("gdscript")[1]);
    project.sketch(
        "signals",
        "format 3\n#......#..#\nstart 1,0\nswitch 2,0 id = 's'; release.opens = ['t']
         key 3,0 id = 'k'; type = 'iron'\ndoor 4,0 id = 'd'; lock = 'iron'
         teleporter 6,0 id = 't'; to = 'e'\nexit 8,0 id = 'e'; to = 'upper/hatch'",
    );
    project.sketch(
        "upper",
        "format 3\n#.....#\nexit 1,0 to = 'cellar/foot'\nstart 2,0 id = 'hatch'
         key 3,0 type = 'gem'\ndoor 4,0 id = 'gate'; opened_by = ['cellar/lever']\nexit 5,0",
    );
    project.sketch(
        "cellar",
        "format 3\n#....#\nstart 1,0\nnote 2,0 id = 'foot'\nswitch 3,0 id = 'lever'
         exit 4,0 to = 'upper/hatch'",
    );
    project.sketch(
        "free",
        "format 3\n#.......#..#\nstart 1,0\npack 2,0 id = 'boss'; members = ['ogre']; gives = ['iron']
         door 4,0 opened_by = ['boss']\ndoor 5,0 id = 'locked'; side = 'east'; lock = 'iron'
         teleporter 7,0 to = 'far'\nnote 9,0 id = 'far'\nstairs 10,0 id = 'stairs'; to = 'foot'
         floor\n#...#\nnote 1,0 id = 'foot'",
    );
    project.sketch(
        "corner",
        "format 2\n#..\n#..\nstart 1,0\nplate 2,0 id = 'p'\npit 2,1\nkey 1,1 id = 'key'; type = 'a'",
    );
    project.folder.write("upper.tscn", INHERITED_SCENE);
    project.sketch("lair", "#.==....#\nstart 1,0\npack 7,0 members = ['ogre', 'rat']");
    project.import();

    let signals = json!([
        "moved (0, 0, 0) (1, 0, 1)",
        "refused N rock",
        "moved (1, 0, 1) (2, 0, 1)",
        "fired s",
        "went_off s",
        "gate_changed t",
        "fired k",
        "moved (2, 0, 1) (3, 0, 1)",
        "unlocked d",
        "gate_changed d",
        "moved (3, 0, 1) (4, 0, 1)",
        "moved (4, 0, 1) (5, 0, 1)",
        "carried t (6, 0, 1) (8, 0, 1)",
        "moved (5, 0, 1) (8, 0, 1)",
        "exited e upper/hatch",
    ]);
    assert_eq!(project.see("signals"), signals);
    let two_sheets = json!({
        "open_at_first": false,
        "arrival": ["cellar", 2],
        "loads": true,
        "back": ["upper", 2],
        "open_at_last": true,
        "levels_made": ["cellar", "MyUpper"],
        "keys": { "gem": 1 },
        "loads_another_sheets_state": false,
    });
    assert_eq!(project.see("two_sheets"), two_sheets);
    assert_eq!(project.see("free_movement"), json!([3, false, true, false, 5, true, 10, true, 3]));
    let corners = json!([false, "(1, 0, 1)", ["fired p", "fired key", "fired p"], 3, { "a": 1 }]);
    assert_eq!(project.see("corners_and_plates"), corners);
    assert_eq!(project.see("load_during_a_step"), json!([1, 1, []]));
    assert_eq!(project.see("damaged_saves"), json!([false, true]));
    let charge =
        json!({ "waiting": [[4, 0, 1], [2, 0, 1]], "caught_by": ["rat", "ogre"], "left": 0 });
    assert_eq!(project.see("charge"), charge);
}

#[test]
#[ignore = "needs Godot"]
fn an_exported_game_runs_without_the_program_or_the_project() {
    let project = first_game();
    project.folder.write("export_presets.cfg", EXPORT_PRESET);
    project.folder.write("questions.json", json!([{ "ask": "own_door" }]).to_string());
    project.import();
    let player = Project { folder: Folder::new(), has_program_on_path: false };
    let pack = player.folder.path("game.pck");
    let printed = project.godot(&["--export-pack", "game", pack.to_str().unwrap()]);
    assert!(complaints(&printed).is_empty(), "{printed}");
    drop(project);
    let printed = player.godot(&[
        "--main-pack",
        "game.pck",
        "--fixed-fps",
        "60",
        "--script",
        "res://scenes.gd",
    ]);
    assert_eq!(answers_in(&printed), [own_door_opening()]);
}

#[test]
#[ignore = "needs Godot"]
fn play_runs_a_sheet_with_no_project_and_follows_its_exit() {
    let folder = Folder::new();
    folder.sketch("a.sheet.toml", "format 3\n#...#\nstart 1,0\nexit 3,0 to = 'b/in'");
    folder.sketch("b.sheet.toml", "#...#\nstart 2,0 id = 'in'");
    folder.write(
        "drive.gd",
        "extends SceneTree
func _initialize() -> void:
\tchange_scene_to_file('res://main.tscn')
\tawait scene_changed
\tcurrent_scene.level.get_node('Party').perform('E')
\tawait create_timer(2.0).timeout
\tprint('ANSWERS ', JSON.stringify([current_scene.level.sheet, current_scene.level.party_place().x]))
\tquit()
",
    );
    fs::create_dir(folder.path("tmp")).unwrap();
    let script = folder.path("drive.gd");
    let options = ["--headless", "--fixed-fps", "60", "--script", script.to_str().unwrap()];
    let shell = format!("export GODOT='{}' TMPDIR=$PWD/tmp", godot());
    let ran = folder.run_after(
        &shell,
        &[&["play", "a.sheet.toml", "--from", "2,0", "--"], &options[..]].concat(),
    );
    assert_eq!(answers_in(&(ran.err + &ran.out)), [json!("b"), json!(2)]);
    assert_eq!(ran.status, 0);
    assert_eq!(fs::read_dir(folder.path("tmp")).unwrap().count(), 0);
}
