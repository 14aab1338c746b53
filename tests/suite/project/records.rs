//! An export replaces only the very bytes that an export wrote.

use std::fs;
use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};

use crawlspace::unstable::session::Session;

use crate::support::{BINARY, Folder, Ran, frame, press};

const FORMATS: [(&str, &str); 5] =
    [("json", "json"), ("gdscript", "gd"), ("glb", "glb"), ("svg", "svg"), ("tiled", "tmx")];
const RECORD: &str = "game/.crawlspace-json.sha256";

fn levels() -> Folder {
    let folder = Folder::new();
    for name in ["a", "b"] {
        folder.sketch(
            &format!("levels/{name}.sheet.toml"),
            "format 2\n#####\n#...#\n#####\nstart 1,1",
        );
    }
    folder
}

fn build(folder: &Folder, format: &str, flags: &[&str]) -> Ran {
    folder.run(&[&["export", "levels", "--to", format, "-o", "game"], flags].concat())
}

/// Changes what every format writes.
fn edit(folder: &Folder, sheet: &str) {
    assert_eq!(
        folder.run(&["apply", &format!("levels/{sheet}"), "goto 2,1", "place chest"]).status,
        0
    );
}

#[test]
fn an_edited_export_is_kept_and_the_others_are_replaced_in_every_format_of_one_folder() {
    let folder = levels();
    for (format, _) in FORMATS {
        assert_eq!(build(&folder, format, &[]).status, 0);
    }
    edit(&folder, "a");
    edit(&folder, "b");
    for (format, extension) in FORMATS {
        let file = folder.path(&format!("game/a.{extension}"));
        let edited = [fs::read(&file).unwrap(), b" ".to_vec()].concat();
        fs::write(&file, &edited).unwrap();
        let ran = build(&folder, format, &[]);
        assert!(
            ran.status == 2 && ran.err.contains("has been changed since it was exported"),
            "{}",
            ran.err
        );
        assert!(
            ran.out.contains("1 written and 1 failed") && fs::read(&file).unwrap() == edited,
            "{}",
            ran.out
        );
        assert_eq!(build(&folder, format, &["--check"]).status, 1);
        assert_eq!(build(&folder, format, &["--overwrite"]).status, 0);
        assert_eq!(build(&folder, format, &["--check"]).status, 0);
    }
}

#[test]
fn a_file_that_only_looks_like_an_export_is_neither_replaced_nor_called_left_over() {
    let folder = levels();
    for (format, extension, text) in [
        ("gdscript", "gd", "const SHEET_NAME := \"mine\"\n"),
        ("svg", "svg", "<svg><style>.glyphicon{}</style></svg>"),
    ] {
        folder.write(&format!("game/a.{extension}"), text);
        folder.write(&format!("game/mine.{extension}"), text);
        let ran = build(&folder, format, &[]);
        assert!(ran.status == 2 && !ran.out.contains("mine"), "{}", ran.out);
        assert_eq!(folder.read(&format!("game/a.{extension}")), text);
    }
}

#[test]
fn an_export_with_no_record_is_adopted_only_if_it_is_up_to_date() {
    let folder = levels();
    assert_eq!(build(&folder, "json", &[]).status, 0);
    let record = folder.read(RECORD);
    fs::remove_file(folder.path(RECORD)).unwrap();
    assert!(build(&folder, "json", &["--check"]).status == 0 && !folder.path(RECORD).exists());
    assert_eq!(
        (build(&folder, "json", &[]).out.as_str(), folder.read(RECORD)),
        ("2 up to date\n", record)
    );
    fs::remove_file(folder.path(RECORD)).unwrap();
    edit(&folder, "a");
    assert!(
        build(&folder, "json", &[])
            .err
            .contains("no export is recorded as having written it; add --overwrite")
    );
}

#[test]
fn a_checkout_with_windows_line_ends_is_still_ours() {
    let folder = levels();
    assert_eq!(build(&folder, "json", &[]).status, 0);
    for file in [RECORD, "game/a.json", "game/b.json"] {
        folder.write(file, folder.read(file).replace('\n', "\r\n"));
    }
    assert_eq!(build(&folder, "json", &["--check"]).status, 0);
    edit(&folder, "a");
    assert!(build(&folder, "json", &[]).out.ends_with("1 written and 1 up to date\n"));
}

#[test]
fn a_record_with_two_versions_of_a_file_is_settled() {
    let folder = levels();
    assert_eq!(build(&folder, "json", &[]).status, 0);
    let (old_record, old_export) = (folder.read(RECORD), folder.read("game/a.json"));
    edit(&folder, "a");
    assert_eq!(build(&folder, "json", &[]).status, 0);
    let new_record = folder.read(RECORD);
    let killed_half_way = format!("{old_record}{new_record}");
    let in_conflict = format!("<<<<<<< HEAD\n{old_record}=======\n{new_record}>>>>>>> theirs\n");
    for record in [killed_half_way, in_conflict] {
        folder.write(RECORD, record);
        folder.write("game/a.json", &old_export);
        assert_eq!(
            (build(&folder, "json", &[]).status, folder.read(RECORD)),
            (0, new_record.clone())
        );
    }
    folder.write(RECORD, format!("<<<<<<< HEAD\n{new_record}=======\n>>>>>>> theirs\n"));
    assert_eq!((build(&folder, "json", &[]).status, folder.read(RECORD)), (0, new_record));
    folder.write(RECORD, "my notes\n");
    let ran = build(&folder, "json", &[]);
    assert!(
        ran.status == 2
            && ran.err.contains("line 1 is not a hash")
            && folder.read(RECORD) == "my notes\n"
    );
}

#[test]
fn a_deleted_export_leaves_the_record() {
    let folder = levels();
    assert_eq!(build(&folder, "json", &[]).status, 0);
    fs::remove_file(folder.path("levels/a.sheet.toml")).unwrap();
    fs::remove_file(folder.path("game/a.json")).unwrap();
    assert_eq!(build(&folder, "json", &[]).status, 0);
    assert!(!folder.read(RECORD).contains("a.json") && folder.read(RECORD).contains("b.json"));
}

#[test]
fn runs_at_the_same_time_lose_no_entry() {
    let folder = levels();
    for number in 0..8 {
        folder.write(&format!("levels/{number}.sheet.toml"), folder.read("levels/a.sheet.toml"));
    }
    for _ in 0..2 {
        std::thread::scope(|scope| {
            for _ in 0..3 {
                scope.spawn(|| assert_eq!(build(&folder, "json", &[]).err, ""));
            }
        });
        assert_eq!(folder.read(RECORD).matches(".json\n").count(), 10);
        folder.write("levels/crawlspace.toml", "[measures]\nstep = 0.7");
    }
}

#[test]
fn the_script_of_the_rules_is_guarded_too_and_is_not_left_over() {
    let folder = levels();
    let rules =
        || folder.run(&["export", "levels", "--to", "gdscript", "-o", "game/rules.gd"]).status;
    assert_eq!(rules(), 0);
    folder.write("levels/crawlspace.toml", "[measures]\nstep = 0.7");
    assert_eq!((rules(), build(&folder, "gdscript", &[]).out.contains("rules.gd")), (0, false));
    let edited = folder.read("game/rules.gd") + "const MINE := 1\n";
    folder.write("game/rules.gd", &edited);
    assert_eq!((rules(), folder.read("game/rules.gd")), (2, edited));
}

#[test]
fn watching_one_sheet_replaces_an_earlier_export_and_nothing_else() {
    let folder = levels();
    let export = ["export", "levels/a", "--to", "svg", "-o", "map.svg"];
    let first_complaint = || {
        let mut command = Command::new(BINARY);
        command
            .args(export)
            .arg("--watch")
            .current_dir(folder.root())
            .stdout(Stdio::null())
            .stderr(Stdio::piped());
        let mut child = command.spawn().unwrap();
        let line = BufReader::new(child.stderr.take().unwrap()).lines().next().unwrap().unwrap();
        child.kill().and_then(|()| child.wait()).unwrap();
        line
    };
    assert_eq!((folder.run(&export).status, folder.run(&export).status), (0, 2));
    edit(&folder, "a");
    assert!(first_complaint().starts_with("watching"));
    assert_eq!(folder.read("map.svg"), folder.run(&export[..4]).out);
    folder.write("map.svg", "<svg class=\".glyph\"/>");
    assert!(first_complaint().contains("--overwrite"));
    assert_eq!(folder.read("map.svg"), "<svg class=\".glyph\"/>");
}

#[test]
fn the_editor_asks_only_about_a_file_that_it_did_not_write() {
    let folder = levels();
    let mut session = Session::open_sheet(&folder.path("levels/a.sheet.toml")).unwrap();
    let mut keys = |keys: &str| {
        press(&mut session.editor, keys);
        session.perform_effects();
        session.editor.input.show_waiting_question();
        frame(&mut session.editor, 100, 30).join("\n")
    };
    keys(":export json<Enter>");
    assert!(!keys(":2,1<Enter>~:export json<Enter>").contains("Overwrite"));
    assert!(folder.read("levels/a.json").contains("#.~.#"));
    folder.write("levels/a.json", "{}");
    assert!(keys(":export json<Enter>").contains("a.json has been changed since"));
    assert_eq!(folder.read("levels/a.json"), "{}");
    keys("y");
    assert!(folder.read("levels/a.json").contains("#.~.#"));
}
