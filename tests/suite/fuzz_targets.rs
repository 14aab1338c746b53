//! What the fuzzer feeds its bytes to. None of these may panic, whatever the bytes. Each returns
//! what became of them, which the fuzzer ignores and the tests assert.

use crawlspace::unstable::checks::{CheckedDocument, sketch};
use crawlspace::unstable::editor::{Command, Config, Editor, KnownNames};
use crawlspace::unstable::exchange::{ImportOptions, import_bytes};
use crawlspace::unstable::look::{Depth, Theme, ThemeFile};
use crawlspace::unstable::sheet::{RuleSource, Rules};
use crawlspace::unstable::text::{self, Settings};

const HALL: &str = "########\n#.==.>.# .....12\n#..~...#\n########\n\
                    start 1,1 id = \"a\"\ndoor 4,2 id = \"b\"\npack 6,2 members = \"ogre\"";

/// What a run of commands came to.
#[derive(Debug)]
pub struct Edited {
    /// Each command that was refused, with the reason.
    pub refusals: Vec<String>,
    /// What saving would write after the last command.
    pub saved: String,
}

/// Whether the same bytes were accepted as each kind of settings file, or else why not.
#[derive(Debug)]
pub struct Readings {
    pub config: Result<(), String>,
    pub rules: Result<(), String>,
    pub theme: Result<(), String>,
}

/// Puts every fault into words, and holds that what saving would write can be read. Returns that.
fn exercise(editor: &mut Editor) -> String {
    editor.run_job_now();
    for found in editor.open.checked.faults().take(50) {
        _ = (found.message(), found.fix(), found.replay());
    }
    let bytes = editor.open.checked.document().snapshot().bytes();
    let saved = String::from_utf8_lossy(&bytes).into_owned();
    text::read(bytes).unwrap();
    saved
}

/// A sheet that reads is checked, comes back byte for byte, and survives edits to each part of its
/// text.
pub fn sheet(bytes: &[u8]) -> Result<Edited, String> {
    let checked = CheckedDocument::read(bytes.to_vec(), Rules::built_in())
        .map_err(|error| error.to_string())?;
    for found in checked.faults() {
        _ = found.line(checked.document().baseline());
    }
    assert_eq!(checked.document().snapshot().bytes(), bytes);
    let mut editor = Editor::new(checked, String::new(), 0);
    let mut refusals = Vec::new();
    for line in [
        "set note=x props.a=1",
        "paint water",
        "height 0.123",
        "place pit",
        "name n",
        "grow west 1",
        "add-floor",
        "move-floor 1",
        "fix-all",
    ] {
        if let Err(reason) = editor.run(&line.parse().unwrap()) {
            refusals.push(format!("{line}: {reason}"));
        }
    }
    Ok(Edited { refusals, saved: exercise(&mut editor) })
}

/// The same bytes as a config file, a rules file and a theme.
pub fn settings(bytes: &[u8]) -> Readings {
    Readings { config: read_config(bytes), rules: read_rules(bytes), theme: read_theme(bytes) }
}

fn read_config(bytes: &[u8]) -> Result<(), String> {
    let known = KnownNames { rules: &Rules::built_in(), themes: &[] };
    let (_, mistakes) = Config::read(bytes.to_vec(), known).map_err(|error| error.to_string())?;
    match mistakes.first() {
        Some(mistake) => Err(mistake.to_string()),
        None => Ok(()),
    }
}

fn read_rules(bytes: &[u8]) -> Result<(), String> {
    let settings = Settings::read(bytes.to_vec()).map_err(|error| error.to_string())?;
    let rules = Rules::built_in()
        .overridden(&settings.table, RuleSource::Project)
        .map_err(|error| format!("{error:?}"))?;
    let hall = CheckedDocument::read(sketch::sheet_text(HALL).into_bytes(), rules.into()).unwrap();
    exercise(&mut Editor::new(hall, String::new(), 0));
    Ok(())
}

fn read_theme(bytes: &[u8]) -> Result<(), String> {
    let settings = Settings::read(bytes.to_vec()).map_err(|error| error.to_string())?;
    let mut file = Some(ThemeFile { label: String::new(), settings });
    Theme::load("mine", Depth::Full, &[], &mut |_| Ok(file.take()))
        .map_err(|error| error.to_string())?;
    Ok(())
}

/// Whatever is imported can be read as a sheet. Returns that sheet's text.
pub fn import(bytes: &[u8]) -> Result<String, String> {
    let imported = import_bytes(bytes.to_vec(), &ImportOptions::default())?;
    text::read(imported.text.clone().into_bytes()).unwrap();
    Ok(imported.text)
}

/// One command a line, all of which can be undone. The effects are never performed, so nothing
/// reaches the disk.
pub fn commands(bytes: &[u8]) -> Edited {
    let first = sketch::sheet_text(HALL).into_bytes();
    let hall = CheckedDocument::read(first.clone(), Rules::built_in()).unwrap();
    let mut editor = Editor::new(hall, String::new(), 0);
    let mut refusals = Vec::new();
    for line in String::from_utf8_lossy(bytes).lines().take(24) {
        if let Err(reason) = run_line(&mut editor, line) {
            refusals.push(format!("{line}: {reason}"));
        }
        editor.take_effects();
        // Huge floors are slow, and find nothing that small ones do not.
        if editor.sheet().area() > 20_000 {
            break;
        }
    }
    let saved = exercise(&mut editor);
    while editor.run(&Command::Undo).is_ok() {}
    assert_eq!(editor.open.checked.document().snapshot().bytes(), first);
    Edited { refusals, saved }
}

fn run_line(editor: &mut Editor, line: &str) -> Result<Vec<String>, String> {
    editor.run_unattended(&line.parse()?)
}
