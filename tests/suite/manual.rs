//! The pages that are made from the code's own tables, and the README's picture.
//!
//! `UPDATE_DOCS=1 cargo test manual` writes them afresh.

use std::fmt::Write;
use std::fs;

use crawlspace::unstable::checks;
use crawlspace::unstable::editor::{Keymap, command, help};
use crawlspace::unstable::look::{Depth, Theme};
use crawlspace::unstable::screen::{Area, Buffer};
use ratatui::style::{Color, Modifier};

use crate::support::{editor_on, press, root, run, sample};

fn assert_current(name: &str, text: &str) {
    let path = root().join("docs").join(name);
    if std::env::var_os("UPDATE_DOCS").is_some() {
        fs::write(&path, text).unwrap();
    }
    assert!(
        fs::read_to_string(path).unwrap().replace("\r\n", "\n") == text,
        "docs/{name} is stale: run UPDATE_DOCS=1 cargo test manual"
    );
}

const MADE: &str = "<!-- Made from the code's tables by `UPDATE_DOCS=1 cargo test manual`. -->";

#[test]
fn the_page_on_keys_is_current() {
    let aliases: Vec<_> =
        command::ALIASES.iter().map(|(alias, name)| format!("`{alias}` for `{name}`")).collect();
    let mut page = format!(
        "# Keys and commands\n\n\
         {MADE}\n\n\
         Every key runs a command. You can also type a command after `:`, give it to\n\
         `crawlspace apply`, or bind it to another key (see [settings](settings.md)). A number\n\
         before a key repeats that key. A command acts on the selection if there is one, and\n\
         otherwise on the cursor's square. A `PLACE` is `X,Y` or a thing's id.\n\n\
         Some keys are listed for two commands. Such a key runs the second command only in\n\
         monster mode, a chase, a replay or first person, or while you are pointing.\n\n\
         With the mouse, a click moves the cursor, a drag paints with the brush, a drag with\n\
         the right button selects, and the wheel scrolls. You can also click floor tabs, faults\n\
         in the list, rows of the pace and rows of menus.\n\n\
         Some commands have short names: {}.\n",
        aliases.join(", ")
    );
    let code = |text: &str| format!("`{}`", text.replace('|', "\\|"));
    for (heading, commands) in command::GROUPS {
        write!(page, "\n## {heading}\n\n| Keys | Command | Does |\n| --- | --- | --- |\n").unwrap();
        for command in *commands {
            let keys: Vec<_> =
                help::keys_of(&Keymap::default(), command).iter().map(|key| code(key)).collect();
            writeln!(
                page,
                "| {} | {} | {} |",
                keys.join(" "),
                code(&format!(":{}", command.usage())),
                command.doc()
            )
            .unwrap();
        }
    }
    assert_current("keys.md", &page);
}

#[test]
fn the_page_on_checks_is_current() {
    let mut page = format!(
        "# Checks\n\n\
         {MADE}\n\n\
         `crawlspace explain CODE` shows any of these checks with a bad and a good map. To\n\
         silence a check on one square, give a thing there `allow = [\"CODE\"]`. To change its\n\
         severity for a sheet or a project, set `CODE` to `\"off\"`, `\"info\"`, `\"warning\"`\n\
         or `\"error\"` under `[checks]`.\n\n\
         A fix is an ordinary edit, which you can undo. It says beforehand what it will do. A\n\
         fix is **safe** only if it cannot change what you meant, and `fix-all` and `check\n\
         --fix` apply only safe fixes. A fix is safe only where this page says so, and never if\n\
         it touches a merge conflict. Every other fix is **unsafe**. To apply one, go to its\n\
         fault in the editor, read what it will do, and press `f`.\n\n\
         A check suggests another name only for a near miss. That means one typing mistake in a\n\
         word of up to six letters, or two mistakes in a longer word. A kind is also suggested\n\
         for a common word that means the same, such as `switch` for `lever`.\n"
    );
    for (heading, checks) in checks::GROUPS {
        write!(page, "\n## {heading}\n").unwrap();
        for check in checks {
            write!(
                page,
                "\n### `{}` ({}{})\n\n{}\n",
                check.code,
                check.severity.name(),
                if check.has_fix { ", has a fix" } else { "" },
                check.doc
            )
            .unwrap();
        }
    }
    assert_current("checks.md", &page);
}

#[test]
fn the_picture_is_of_todays_screen() {
    let mut editor = editor_on(sample("coil-works"));
    editor.open.title = "coil-works.sheet.toml".to_owned();
    run(
        &mut editor,
        "select 6,12 7,12 | ceiling 2.5 | goto 30,7 | monster tusker | goal 30,13 | goto 5,12",
    );
    press(&mut editor, "  ");
    editor.run_pace_job_now();
    editor.input.status = None;
    let mut buffer = Buffer::empty(Area::new(0, 0, 124, 30));
    crate::support::draw(&mut editor, &Theme::built_in("dark", Depth::Full), &mut buffer);

    let hex = |colour| {
        if let Color::Rgb(red, green, blue) = colour {
            format!("#{red:02x}{green:02x}{blue:02x}")
        } else {
            "none".to_owned()
        }
    };
    let (mut paper, mut ink) = (String::new(), String::new());
    for (row, y) in buffer.content.chunks(124).zip((0..).step_by(18)) {
        let cells: Vec<_> = row.iter().zip((0..).step_by(9)).collect();
        for run in cells.chunk_by(|(a, _), (b, _)| a.bg == b.bg) {
            writeln!(
                paper,
                r#"<rect x="{}" y="{y}" width="{}" height="18" fill="{}"/>"#,
                run[0].1,
                run.len() * 9,
                hex(run[0].0.bg)
            )
            .unwrap();
        }
        // Blocks are drawn as shapes, since no two fonts agree on how tall they are.
        let (blocks, letters): (Vec<_>, Vec<_>) = cells
            .into_iter()
            .filter(|(cell, _)| cell.fg != cell.bg && !" ░".contains(cell.symbol()))
            .partition(|(cell, _)| "▀▄".contains(cell.symbol()));
        for (cell, x) in blocks {
            writeln!(
                paper,
                r#"<rect x="{x}" y="{}" width="9" height="9" fill="{}"/>"#,
                y + if cell.symbol() == "▄" { 9 } else { 0 },
                hex(cell.fg)
            )
            .unwrap();
        }
        for run in letters.chunk_by(|(a, _), (b, _)| (a.fg, a.modifier) == (b.fg, b.modifier)) {
            let spans: String = run
                .iter()
                .map(|(cell, x)| {
                    format!(
                        r#"<tspan x="{x}">{}</tspan>"#,
                        cell.symbol().replace('&', "&amp;").replace('<', "&lt;")
                    )
                })
                .collect();
            let weight = if run[0].0.modifier.contains(Modifier::BOLD) {
                r#" font-weight="bold""#
            } else {
                ""
            };
            writeln!(
                ink,
                r#"<text y="{}" fill="{}"{weight}>{spans}</text>"#,
                y + 14,
                hex(run[0].0.fg)
            )
            .unwrap();
        }
    }
    let opening = r#"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 1116 540" font-family="'DejaVu Sans Mono', Menlo, Consolas, monospace" font-size="15">"#;
    assert_current(
        "screen.svg",
        &format!("{opening}\n<g shape-rendering=\"crispEdges\">\n{paper}</g>\n{ink}</svg>\n"),
    );
}

#[test]
fn the_schema_describes_every_kind() {
    let old =
        fs::read_to_string(root().join("docs/plan.schema.json")).unwrap().replace("\r\n", "\n");
    let (before, _) = old.split_once("    \"thing\": {").unwrap();
    // One line for each key and each kind, so that a diff can be read.
    let thing = crawlspace::unstable::exchange::thing_schema();
    let lines = thing.as_object().unwrap().iter().map(|(key, value)| match value.as_array() {
        Some(kinds) if key == "allOf" => {
            let kinds: Vec<_> = kinds.iter().map(|kind| format!("        {kind}")).collect();
            format!("      \"allOf\": [\n{}\n      ]", kinds.join(",\n"))
        }
        _ => format!("      \"{key}\": {value}"),
    });
    let lines = lines.collect::<Vec<_>>().join(",\n");
    assert_current(
        "plan.schema.json",
        &format!("{before}    \"thing\": {{\n{lines}\n    }}\n  }}\n}}\n"),
    );
}
