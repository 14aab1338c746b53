//! Sheets from a seed or from another tool, and files for a game.

use std::path::PathBuf;

use super::files::leave;
use crate::editor::command::{GenerateOptions, Pairs};
use crate::editor::overlay::FormRow;
use crate::editor::{Command, Editor, Effect, Form, MenuItem, Outcome, Overlay, SheetSource};
use crate::exchange::{ExportFormat, ImportOptions};
use crate::generate::Options;
use crate::sheet::Place;

pub(crate) fn generate(editor: &mut Editor, given: Pairs<GenerateOptions>) -> Outcome {
    let usual = Options::new(1 + editor.user.rng.below(9_999) as u64);
    let Some(GenerateOptions { seed, floors, size, puzzles, shared_keys }) = given.0 else {
        let rows = vec![
            FormRow::always("seed", usual.seed.to_string()),
            FormRow::always("floors", usual.floors.to_string()),
            FormRow::always("size", usual.size.to_string()),
            FormRow::always("puzzles", "no".to_owned()),
            FormRow::always("shared-keys", "no".to_owned()),
        ];
        let form = Form::new("Generate a dungeon".to_owned(), rows, 0, |rows| {
            Pairs::of(rows).map(Command::Generate)
        });
        return editor.show(Overlay::Form(form));
    };
    let options = Options {
        seed: seed.unwrap_or(usual.seed),
        floors: floors.unwrap_or(usual.floors),
        size: size.unwrap_or(usual.size),
        puzzles,
        shared_keys,
    };
    leave(editor, Command::Generate(given), Effect::Open(SheetSource::Generated(options)))
}

pub(crate) fn import(editor: &mut Editor, path: PathBuf, options: Pairs<ImportOptions>) -> Outcome {
    let source = SheetSource::Import(path.clone(), options.0.clone().unwrap_or_default());
    leave(editor, Command::Import(path, options), Effect::Open(source))
}

pub(crate) fn export(
    editor: &mut Editor,
    format: Option<ExportFormat>,
    path: Option<PathBuf>,
) -> Outcome {
    if let Some(format) = format {
        return editor.request(Effect::Export { format, path, force: false });
    }
    let item = |format: ExportFormat| {
        let detail = format!("a .{} file beside the sheet", format.extension());
        MenuItem::running(format.name(), detail, Command::Export(Some(format), None))
    };
    editor.show_menu("Export", ExportFormat::ALL.map(item).into())
}

pub(crate) fn force_export(
    editor: &mut Editor,
    format: Option<ExportFormat>,
    path: Option<PathBuf>,
) -> Outcome {
    match format {
        Some(format) => editor.request(Effect::Export { format, path, force: true }),
        None => export(editor, None, None),
    }
}

/// A sheet that has no start yet is played from the cursor.
pub(crate) fn play_in_godot(editor: &mut Editor) -> Outcome {
    if editor.plan().start().is_none() {
        return play_in_godot_from_here(editor);
    }
    play_from(editor, None)
}

pub(crate) fn play_in_godot_from_here(editor: &mut Editor) -> Outcome {
    play_from(editor, Some(editor.open.cursor))
}

fn play_from(editor: &mut Editor, from: Option<Place>) -> Outcome {
    if editor.input.is_unattended {
        return Err("a script cannot play; run `crawlspace play FILE`".into());
    }
    editor.say("starting Godot, in a window of its own");
    editor.request(Effect::Play(from))
}
