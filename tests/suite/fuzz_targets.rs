//! What the fuzzer feeds its bytes to. None of these may panic, whatever the bytes.

use crawlspace::unstable::checks::{CheckedDocument, sketch};
use crawlspace::unstable::editor::{Command, Config, Editor, KnownNames};
use crawlspace::unstable::exchange::{ImportOptions, import_bytes};
use crawlspace::unstable::look::{Depth, Theme, ThemeFile};
use crawlspace::unstable::sheet::{RuleSource, Rules};
use crawlspace::unstable::text::{self, Settings};

const HALL: &str = "########\n#.==.>.# .....12\n#..~...#\n########\nstart 1,1 id = \"a\"\ndoor 4,2 id = \"b\"\npack 6,2 members = \"ogre\"";

/// Puts every fault into words, and holds that what saving would write can be read.
fn exercise(editor: &mut Editor) {
    editor.run_job_now();
    for found in editor.open.checked.faults().take(50) {
        _ = (found.message(), found.fix(), found.replay());
    }
    text::read(editor.open.checked.document().snapshot().bytes()).unwrap();
}

/// A sheet that reads is checked, comes back byte for byte, and survives edits to each part of its
/// text.
pub fn sheet(bytes: &[u8]) {
    let Ok(checked) = CheckedDocument::read(bytes.to_vec(), Rules::built_in()) else { return };
    for found in checked.faults() {
        _ = found.line(checked.document().baseline());
    }
    assert_eq!(checked.document().snapshot().bytes(), bytes);
    let mut editor = Editor::new(checked, String::new(), 0);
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
        _ = line.parse().map(|command| editor.run(&command));
    }
    exercise(&mut editor);
}

/// The same bytes as a rules file, a config file and a theme.
pub fn settings(bytes: &[u8]) {
    _ = Config::read(bytes.to_vec(), KnownNames { rules: &Rules::built_in(), themes: &[] });
    let Ok(settings) = Settings::read(bytes.to_vec()) else { return };
    if let Ok(rules) = Rules::built_in().overridden(&settings.table, RuleSource::Project) {
        exercise(&mut Editor::new(
            CheckedDocument::read(sketch::sheet_text(HALL).into_bytes(), rules.into()).unwrap(),
            String::new(),
            0,
        ));
    }
    let mut file = Some(ThemeFile { label: String::new(), settings });
    _ = Theme::load("mine", Depth::Full, &[], &mut |_| Ok(file.take()));
}

pub fn import(bytes: &[u8]) {
    if let Ok(imported) = import_bytes(bytes.to_vec(), &ImportOptions::default()) {
        text::read(imported.text.into_bytes()).unwrap();
    }
}

/// One command a line. The effects are never performed, so nothing reaches the disk.
pub fn commands(bytes: &[u8]) {
    let first = sketch::sheet_text(HALL).into_bytes();
    let mut editor = Editor::new(
        CheckedDocument::read(first.clone(), Rules::built_in()).unwrap(),
        String::new(),
        0,
    );
    for line in String::from_utf8_lossy(bytes).lines().take(24) {
        _ = line.parse().map(|command| editor.run_unattended(&command));
        editor.take_effects();
        // Huge floors are slow without being any more telling.
        if editor.sheet().area() > 20_000 {
            break;
        }
    }
    exercise(&mut editor);
    while editor.run(&Command::Undo).is_ok() {}
    assert_eq!(editor.open.checked.document().snapshot().bytes(), first);
}
