//! Godot's import of a sheet, against its import of that sheet's glTF.

use std::path::Path;
use std::process::Command;
use std::time::Duration;
use std::{env, fs};

use crate::checking::BINARY;
use crate::quantile;
use crate::scorecard::Scorecard;

const PLUGIN: &str =
    "[plugin]\nname=\"\"\ndescription=\"\"\nauthor=\"\"\nversion=\"\"\nscript=\"a.gd\"\n";

pub fn run(scorecard: &mut Scorecard) {
    let Some(godot) = env::var_os("GODOT") else {
        return scorecard.unmeasured("an import", "Godot 4, named by GODOT");
    };
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    let project = format!(
        "config_version=5\n[crawlspace]\nimport/program={BINARY:?}\n\
         [editor_plugins]\nenabled=PackedStringArray(\"res://addons/timer/plugin.cfg\")\n"
    );
    fs::write(folder.join("project.godot"), project).unwrap();
    fs::create_dir_all(folder.join("addons/timer")).unwrap();
    fs::write(folder.join("addons/timer/plugin.cfg"), PLUGIN).unwrap();
    fs::write(folder.join("addons/timer/a.gd"), include_str!("time_imports.gd")).unwrap();
    crawlspace(folder, "init --godot");

    let games = [
        ("one", "one floor with puzzles", "--floors 1 --puzzles"),
        ("plain", "13 floors", "--floors 13"),
        ("puzzles", "13 floors with puzzles", "--floors 13 --puzzles"),
        ("shared", "13 floors with shared keys", "--floors 13 --puzzles --shared-keys"),
    ];
    let mut files = Vec::new();
    for (name, _, flags) in games {
        crawlspace(folder, &format!("generate --seed 1 {flags} -o {name}.sheet.toml"));
        crawlspace(folder, &format!("export {name}.sheet.toml --to glb -o {name}.glb"));
        files.extend([format!("{name}.sheet.toml"), format!("{name}.glb")]);
    }
    let mut editor = Command::new(godot);
    editor.current_dir(folder).env("HOME", folder).args(["--headless", "--import", "--"]);
    let output = editor.args(&files).output().unwrap();
    let complaints = String::from_utf8_lossy(&output.stderr);
    assert!(!complaints.contains("ERROR"), "{complaints}");

    let printed = String::from_utf8_lossy(&output.stdout);
    let median = |file: String| {
        let heading = format!("TOOK {file} ");
        let times = printed.lines().filter_map(|line| line.split_once(&heading)?.1.parse().ok());
        quantile(&mut times.map(Duration::from_micros).collect::<Vec<_>>(), 0.5)
    };
    for (name, about, _) in games {
        let figures = (median(format!("{name}.sheet.toml")), median(format!("{name}.glb")));
        scorecard.ratio(&format!("the sheet against its glTF, {about}"), figures, "us", 3.0);
    }
}

fn crawlspace(folder: &Path, line: &str) {
    let output = Command::new(BINARY).current_dir(folder).args(line.split(' ')).output().unwrap();
    assert!(output.status.success(), "{line}: {output:?}");
}
