//! A Godot project with the add-on in it, and the real Godot that `GODOT` names.

use std::fs;
use std::path::Path;
use std::time::Duration;

use crawlspace::unstable::editor::SAMPLES;
use serde_json::Value;

use crate::support::{self, BINARY, Folder};

/// Godot's own warnings about a script, for the add-on too, and every declaration typed.
const PROJECT: &str = "config_version=5

[debug]

gdscript/warnings/directory_rules={\"res://addons\": 1}
gdscript/warnings/untyped_declaration=2
";

pub struct Project {
    pub folder: Folder,
    /// Whether Godot can find the program.
    pub has_program_on_path: bool,
}

impl Project {
    pub fn new() -> Self {
        let folder = Folder::new();
        folder.write("project.godot", PROJECT);
        folder.run_ok(&["init", "--godot"]);
        for script in fs::read_dir(support::root().join("tests/judges/godot")).unwrap() {
            let script = script.unwrap();
            fs::copy(script.path(), folder.root().join(script.file_name())).unwrap();
        }
        Self { folder, has_program_on_path: true }
    }

    /// Returns their names.
    pub fn add_samples(&self) -> Vec<String> {
        for sample in &SAMPLES {
            self.folder.write(&format!("{}.sheet.toml", sample.name), sample.text);
        }
        SAMPLES.iter().map(|sample| sample.name.to_owned()).collect()
    }

    pub fn sketch(&self, name: &str, sketch: &str) {
        self.folder.sketch(&format!("{name}.sheet.toml"), sketch);
    }

    /// The JSON answer of a command about one sheet.
    pub fn crawlspace(&self, command: &str, sheet: &str, more: &[&str]) -> Option<Value> {
        let file = format!("{sheet}.sheet.toml");
        let ran = self.folder.run(&[&[command, &file, "--format", "json"], more].concat());
        if ran.status == 2 { None } else { Some(ran.json()) }
    }

    /// The moves of a winning play, one by one. There are none if there is no such play.
    pub fn solution(&self, sheet: &str) -> Vec<String> {
        let solved = self.crawlspace("solve", sheet, &[]).unwrap_or_default();
        let mut moves = Vec::<String>::new();
        for letter in solved["moves"].as_str().unwrap_or_default().chars() {
            match moves.last_mut() {
                Some(last) if letter.is_ascii_digit() => last.push(letter),
                _ => moves.push(letter.into()),
            }
        }
        moves
    }

    /// Runs Godot with no screen, and returns all that it printed.
    pub fn godot(&self, arguments: &[&str]) -> String {
        let mut path = "/usr/bin:/bin".to_owned();
        if self.has_program_on_path {
            path = format!("{}:{path}", Path::new(BINARY).parent().unwrap().display());
        }
        let output = assert_cmd::Command::new(godot())
            .current_dir(self.folder.root())
            .envs(self.folder.environment())
            .env("PATH", path)
            .arg("--headless")
            .args(arguments)
            .timeout(Duration::from_secs(900))
            .output()
            .unwrap();
        let printed =
            String::from_utf8_lossy(&[output.stderr, output.stdout].concat()).into_owned();
        assert!(output.status.success(), "{printed}");
        printed
    }

    /// Godot exits with 0 whatever fails. Here it may complain only of the faults of sheets.
    pub fn import(&self) -> String {
        let printed = self.godot(&["--import"]);
        let mut complaints = complaints(&printed);
        complaints.retain(|line| !line.contains(": error[") && !line.contains(": warning["));
        assert!(complaints.is_empty(), "{complaints:#?}\n{printed:.4000}");
        printed
    }

    /// Has one of the judges' scripts answer some questions.
    pub fn ask(&self, script: &str, questions: &[Value]) -> Vec<Value> {
        self.folder.write("questions.json", Value::from(questions).to_string());
        let printed = self.godot(&[
            "--debug",
            "--ignore-error-breaks",
            "--fixed-fps",
            "60",
            "--script",
            script,
        ]);
        let answers = answers_in(&printed);
        assert_eq!(answers.len(), questions.len());
        answers
    }
}

pub fn godot() -> String {
    std::env::var("GODOT").expect("GODOT names Godot 4, as it does in .ci/judges")
}

pub fn complaints(printed: &str) -> Vec<&str> {
    let mut lines: Vec<_> = printed.lines().collect();
    lines.retain(|line| line.contains("ERROR") || line.contains("WARNING"));
    // Jolt says this, and waits, when ticks come as fast as they can on a busy machine.
    lines.retain(|line| !line.contains("exceeded the maximum number of jobs"));
    lines
}

pub fn answers_in(printed: &str) -> Vec<Value> {
    assert!(complaints(printed).is_empty(), "{printed:.4000}");
    let answers = printed.lines().find_map(|line| line.strip_prefix("ANSWERS "));
    serde_json::from_str(answers.unwrap_or_else(|| panic!("{printed}"))).unwrap()
}
