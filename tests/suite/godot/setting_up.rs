//! `init --godot`, `play` and the editor's key, as far as they go without Godot.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use crawlspace::unstable::editor::Effect;

use crate::support::{self, Folder, Lines};

const OURS: &str = "\"res://addons/crawlspace/plugin.cfg\"";

fn project() -> Folder {
    let folder = Folder::new();
    folder.write("project.godot", "config_version=5\n");
    folder
}

fn names_in(folder: &Path) -> BTreeSet<String> {
    let files = fs::read_dir(folder).unwrap().map(|file| file.unwrap().file_name());
    files.map(|name| name.into_string().unwrap()).filter(|name| !name.starts_with('.')).collect()
}

#[test]
fn init_writes_every_file_of_the_add_on_from_any_folder_of_the_project() {
    let folder = project();
    folder.write("levels/.keep", "");
    let ran = folder.run_after("cd levels", &["init", "--godot"]);
    assert_eq!(ran.status, 0, "{}", ran.err);
    let source = support::root().join("src/exchange/godot/addon");
    assert_eq!(names_in(&folder.path("addons/crawlspace")), names_in(&source));
    assert_eq!(folder.run_ok(&["init", "--godot"]), "addons/crawlspace is up to date\n");
}

#[test]
fn init_enables_the_add_on_and_keeps_the_rest_of_the_project_file() {
    let list = |items: &str| format!("[editor_plugins]\n\nenabled=PackedStringArray({items})\n");
    let cases = [
        ("config_version=5\n".to_owned(), format!("config_version=5\n\n{}", list(OURS))),
        (list(""), list(OURS)),
        (list("\"res://a(1)/plugin.cfg\""), list(&format!("{OURS}, \"res://a(1)/plugin.cfg\""))),
        (list(OURS), list(OURS)),
        (
            "[editor_plugins]\n[xr]\nenabled=true\n".to_owned(),
            format!("{}[xr]\nenabled=true\n", list(OURS)),
        ),
    ];
    for (before, after) in cases {
        for line_end in ["\n", "\r\n"] {
            let folder = Folder::new();
            folder.write("project.godot", before.replace('\n', line_end));
            folder.run_ok(&["init", "--godot"]);
            assert_eq!(folder.read("project.godot"), after.replace('\n', line_end));
        }
    }
}

#[test]
fn init_refuses_a_folder_that_is_no_godot_4_project_and_writes_nothing() {
    let folder = Folder::new();
    assert!(folder.run(&["init", "--godot"]).err.contains("there is no project.godot"));
    folder.write("project.godot", "config_version=4\n");
    let ran = folder.run(&["init", "--godot"]);
    assert!(ran.status == 2 && ran.err.contains("a Godot 3 project"), "{}", ran.err);
    assert_eq!(names_in(folder.root()).len(), 1);
}

#[test]
fn an_update_keeps_the_users_look_and_their_edits_to_the_add_on() {
    let folder = project();
    folder.run_ok(&["init", "--godot"]);
    let level = folder.read("addons/crawlspace/level.gd");
    folder.write("crawlspace_look.tres", "mine");
    folder.write("addons/crawlspace/level.gd", "edited");
    folder.write("addons/crawlspace/extra.gd", "mine too");
    let ran = folder.run(&["init", "--godot"]);
    assert!(ran.status == 2 && ran.err.contains("level.gd: has been edited"), "{}", ran.err);
    assert_eq!(folder.read("addons/crawlspace/level.gd"), "edited");

    assert!(folder.run_ok(&["init", "--godot", "--force"]).starts_with("updated"));
    assert_eq!(folder.read("addons/crawlspace/level.gd"), level);
    assert_eq!(folder.read("crawlspace_look.tres"), "mine");
    assert_eq!(folder.read("addons/crawlspace/extra.gd"), "mine too");
}

#[test]
fn the_program_compiles_for_its_own_add_on_and_for_no_other() {
    let folder = project();
    folder.run_ok(&["init", "--godot"]);
    folder.sketch("a.sheet.toml", "#..#\nchest 0,0");
    let script = folder.read("addons/crawlspace/compiler.gd");
    let format = script.lines().find_map(|line| line.strip_prefix("const LEVEL_FORMAT: int = "));
    let compile = |format: &str| folder.run(&["godot-level", "--add-on", format, "a.sheet.toml"]);
    assert!(compile(format.unwrap()).out.lines().next().unwrap().contains("error[thing-in-rock]"));
    assert!(compile("0").err.contains("run `crawlspace init --godot`"));
    assert!(compile("999").err.contains("the add-on is newer"));
}

#[test]
fn play_says_what_it_lacks() {
    let folder = Folder::new();
    folder.sketch("a.sheet.toml", "#..#");
    folder.write("godot", "#!/bin/sh\necho 3.6.stable");
    let why = |shell: &str, from: &[&str]| {
        let ran = folder.run_after(shell, &[&["play", "a.sheet.toml"], from].concat());
        assert_eq!(ran.status, 2);
        ran.err
    };
    assert!(why("true", &[]).contains("say where to begin with --from"));
    assert!(why("true", &["--from=0,0"]).contains("cannot stand at 0,0: rock"));
    let from = &["--from=1,0"];
    assert!(why("unset GODOT; PATH=/none", from).contains("cannot find Godot; put Godot 4.6"));
    assert!(why("export GODOT=/none", from).contains("GODOT is `/none`, which does not run"));
    assert!(why("chmod +x godot; unset GODOT; PATH=.", from).contains("`godot` is Godot 3.6;"));
}

#[test]
fn the_editor_plays_from_the_start_or_else_from_the_cursor() {
    let mut editor = support::editor("#...#");
    support::press(&mut editor, "l<Ctrl-G>");
    let cursor = editor.open.cursor;
    assert!(matches!(editor.take_effects()[..], [Effect::Play(Some(from))] if from == cursor));
    support::run(&mut editor, "place start");
    support::press(&mut editor, "<Ctrl-G>");
    assert!(matches!(editor.take_effects()[..], [Effect::Play(None)]));
    assert!(editor.apply_line("godot").unwrap_err().contains("run `crawlspace play FILE`"));
}
