//! Sheets from a seed or from another tool, and files for a game.

use std::path::PathBuf;

use super::files::replace;
use super::{Args, Command, Editor, Outcome};
use crate::editor::args::quote;
use crate::editor::form::FormRow;
use crate::editor::menu::Item;
use crate::editor::{Effect, Source};
use crate::exchange::{ExportFormat, ImportOptions};
use crate::generate::Options;
use crate::sheet::words;

pub const COMMANDS: &[Command] = &[
    Command::new(
        "generate [seed=N] [floors=N] [size=WxH]...",
        "Open a new dungeon, made from a seed. Its floors start at that size, and grow as they must.",
        generate,
    ),
    Command::new(
        "import FILE [from=FORMAT] [walls=NAME] [legend=CHAR=KIND] [preset=NAME]...",
        "Open another tool's map as a new sheet.",
        import,
    ),
    Command::new(
        "export [json|gdscript|glb|svg|tiled] [FILE]",
        "Write the sheet for a game or another tool, beside it unless told where.",
        |editor, args| export(editor, args, false),
    ),
    Command::new(
        "export! json|gdscript|glb|svg|tiled [FILE]",
        "The same, over a file that is there, and even with errors.",
        |editor, args| export(editor, args, true),
    ),
];

/// The options as they would be typed again, after the user has been asked about unsaved work.
fn spelled(options: &[(&str, String)]) -> String {
    options.iter().map(|(key, value)| format!(" {key}={}", quote(value))).collect()
}

fn generate(editor: &mut Editor, args: &Args) -> Outcome {
    let mut options = Options::new(1 + editor.rng.below(9_999) as u64);
    if args.is_empty() {
        let values = [
            ("seed", options.seed.to_string()),
            ("floors", options.floors.to_string()),
            ("size", options.size.to_string()),
        ];
        return editor.open_form(
            "Generate a dungeon".to_owned(),
            "generate",
            values.map(|(name, value)| FormRow::always(name, value)).into(),
            0,
        );
    }
    let given = args.options(0)?;
    for (key, value) in &given {
        let not_whole = |_| format!("`{key}`: {} is not a whole number from 0", words::quoted(value));
        match words::choose("option", key, &["seed", "floors", "size"], |key| key)? {
            "seed" => options.seed = value.parse().map_err(not_whole)?,
            "floors" => options.floors = value.parse().map_err(not_whole)?,
            _ => options.size = value.parse()?,
        }
    }
    replace(editor, format!("generate{}", spelled(&given)), Source::Generated(options))
}

fn import(editor: &mut Editor, args: &Args) -> Outcome {
    let (path, given) = (args.word(0)?, args.options(1)?);
    let mut options = ImportOptions::default();
    for (key, value) in &given {
        match words::choose("option", key, &["from", "walls", "legend", "preset"], |key| key)? {
            "from" => options.from = Some(value.parse()?),
            "walls" => options.walls.push(value.clone()),
            "legend" => options.legend.push(value.parse()?),
            _ => options.preset = Some(value.parse()?),
        }
    }
    replace(editor, format!("import {}{}", quote(path), spelled(&given)), Source::Import(path.into(), options))
}

fn export(editor: &mut Editor, args: &Args, force: bool) -> Outcome {
    let Some(format) = args.optional::<ExportFormat>(0)? else {
        let item = |format: ExportFormat| {
            Item::running(
                format.name(),
                format!("a .{} file beside the sheet", format.extension()),
                format!("export {}", format.name()),
            )
        };
        return editor.offer("Export", ExportFormat::ALL.map(item).into());
    };
    editor.request(Effect::Export { format, path: args.get(1).map(PathBuf::from), force })
}
