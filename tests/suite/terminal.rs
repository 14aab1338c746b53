//! The real binary in a pseudo-terminal.

use std::fs;

use crawlspace::unstable::look::Depth;
use portable_pty::PtySize;

use crate::pty::{HALL, Terminal, cells, eventually, hall, kept_work};
use crate::support::Folder;

/// Whether `text` stands within two rows of the row that holds `square`.
fn is_beside(rows: &[String], square: &str, text: &str) -> bool {
    let row = rows.iter().position(|row| row.contains(square));
    row.is_some_and(|row| {
        rows[row.saturating_sub(2)..=row + 2].iter().any(|near| near.contains(text))
    })
}

#[test]
fn draw_a_duct_break_it_mend_it_save_and_step_a_monster() {
    const MOUTH: &str = "a crouched party has under 1 m at its mouth";
    let (folder, mut terminal) = hall();
    terminal.send("l=LL").wait_for("= = =");
    terminal
        .send("h+")
        .wait_until("the message beside the square", |rows| is_beside(rows, "=✖", MOUTH));
    terminal.send("u").wait_until("the message to go", |rows| {
        !rows.concat().contains(MOUTH) && !rows.concat().contains('✖')
    });
    terminal.send("6lddd\x13").wait_for("saved a.sheet.toml");
    assert!(
        folder.read("a.sheet.toml").contains("#.===......#")
            && folder.read("a.sheet.toml").contains("rule = \"upper\"")
    );
    terminal.send("4hm:monster tusker\r5lg      ");
    terminal.wait_until("the monster at the door", |rows| {
        is_beside(rows, "TuU✖", "large; the upper door admits up to medium")
    });
    assert_eq!(terminal.send("q").end(), 0);
    assert!(terminal.is_restored() && kept_work(&folder).is_empty());
}

#[test]
fn with_no_file_it_offers_the_samples_and_a_new_name_starts_a_sheet() {
    let folder = Folder::new();
    Terminal::open(&folder, &[])
        .wait_for("tallow-locker")
        .send("house\r")
        .wait_for("Ground Floor")
        .send("?")
        .wait_for("First steps");
    assert_eq!(Terminal::open(&folder, &["crypt.sheet.toml"]).send("l~:wq\r").end(), 0);
    assert!(folder.read("crypt.sheet.toml").contains("#.~..."));
}

#[test]
fn a_file_saved_by_rename_is_reloaded_again_and_again() {
    let (folder, mut terminal) = hall();
    for (row, shown) in [("#.~~.......#", "~ ~"), ("#.==.......#", "= =")] {
        fs::rename(
            folder.sketch("new.tmp", &HALL.replace("#..........#", row)),
            folder.path("a.sheet.toml"),
        )
        .unwrap();
        terminal.wait_for(shown);
    }
    terminal.send("u").wait_for("~ ~").wait_for("[+]");
}

#[test]
fn the_rules_another_sheet_and_the_theme_are_watched_too() {
    let (folder, mut terminal) = hall();
    terminal
        .send("3l:place door rule=hatch opened_by=b/lever\r")
        .wait_for("unknown-rule")
        .wait_for("missing-content");
    folder.write("crawlspace.toml", "door_rule.hatch = { width = 1, height = 2 }");
    folder.sketch("b.sheet.toml", "#.#\nswitch 1,0 id = \"lever\"");
    terminal.wait_for("no faults");
    folder.write(".config/crawlspace/themes/dark.toml", "[glyph]\nstart = 'Ω'");
    terminal.wait_for("Ω");
}

#[test]
fn a_mistake_in_the_config_is_placed_and_its_mending_is_told() {
    let (folder, mut terminal) = hall();
    let config = |text| folder.write(".config/crawlspace/config.toml", text);
    folder.write(".config/crawlspace/themes/mine.toml", "[glyph]\nstart = 'Ω'");
    config("\ntheme = 'mien'");
    let shows = |wanted: &'static str| {
        move |rows: &[String]| rows.concat().replace(' ', "").contains(&wanted.replace(' ', ""))
    };
    terminal.wait_until(
        "the place",
        shows("config.toml:2:1: there is no theme `mien`; did you mean `mine`?"),
    );
    config("theme = 'Mine.toml'");
    terminal.wait_for("Ω").wait_for("are in force");
    config("mouse = 'no'\ntheme = 'dark'\n[keys.draw]\nw = 'paint watr'\n'Ctrl-]' = 'paint water'");
    terminal
        .wait_for_words("config.toml:1:1")
        .wait_for_words("(and 1 more mistake)")
        .wait_to_lose("Ω");
    terminal.send("l\x1dh").wait_for("@ ~");
    config("mouse = no\ntheme = 'mine'");
    terminal.wait_for("Ω").wait_for_words("config.toml:1:9");
    config("<<<<<<< HEAD\nmouse = true\n=======\n>>>>>>> theirs");
    terminal.wait_until("what that costs", shows("none of the file is used"));
}

#[test]
fn with_unsaved_edits_the_user_chooses() {
    let (folder, mut terminal) = hall();
    terminal.send("l=L").wait_for("= =");
    folder.sketch("a.sheet.toml", &HALL.replace("#..........#", "#.~~.......#"));
    terminal
        .wait_for("has changed on disk")
        .send("n\x13")
        .wait_for("Overwrite it?")
        .send("n:reload\r")
        .wait_for("~ ~")
        .send("u")
        .wait_for("= =");
    assert!(folder.read("a.sheet.toml").contains("~~"));
}

#[test]
fn work_survives_kill_9_and_is_offered_only_once_its_editor_is_gone() {
    let (folder, mut terminal) = hall();
    terminal.send("l=LL").wait_for("= = =");
    assert!(eventually(|| kept_work(&folder).contains("#.===")));
    assert_eq!(
        Terminal::open(&folder, &["a.sheet.toml"]).send("q").end(),
        0,
        "a second editor asks nothing"
    );
    terminal.signal("KILL");
    terminal.end();
    assert!(!folder.read("a.sheet.toml").contains("==="));
    assert_eq!(
        Terminal::open(&folder, &["a.sheet.toml"]).wait_for("Recover it?").send("nq").end(),
        0
    );
    let mut next = Terminal::open(&folder, &["a.sheet.toml"]);
    assert_eq!(next.wait_for("Recover it?").send("y").wait_for("= = =").send(":wq\r").end(), 0);
    assert!(folder.read("a.sheet.toml").contains("#.===") && kept_work(&folder).is_empty());
}

#[test]
fn a_closed_terminal_ends_the_editor_and_keeps_the_work() {
    let (folder, mut terminal) = hall();
    terminal.send("l=L").wait_for("= =").pty = None;
    terminal.end();
    assert!(kept_work(&folder).contains("#.=="));
}

#[test]
fn signals_leave_the_terminal_as_it_was() {
    for signal in ["TERM", "HUP"] {
        let (folder, mut terminal) = hall();
        terminal.send("l=L").wait_for("= =").signal(signal);
        terminal.end();
        assert!(terminal.is_restored() && kept_work(&folder).contains("#.=="), "{signal}");
    }
}

#[test]
fn ctrl_z_returns_to_the_shell_even_from_a_script() {
    for job in [r#""$@""#, r#"sh -c '"$@"; exit $?' script "$@""#] {
        let folder = Folder::new();
        folder.sketch("a.sheet.toml", HALL);
        let shell = format!("set -m; {job}; echo back in the shell; read line; fg; exit $?");
        let mut terminal = Terminal::open_after(&folder, &shell, &["a.sheet.toml"]);
        assert!(
            terminal
                .send("l=L")
                .wait_for("= =")
                .send("\x1a")
                .wait_for("back in the shell")
                .is_restored()
        );
        assert_eq!(terminal.send("\r").wait_for("= =").send(":wq\r").end(), 0);
        assert!(folder.read("a.sheet.toml").contains("#.=="));
    }
}

#[test]
fn ctrl_z_is_refused_where_no_shell_could_resume_the_editor() {
    let (_folder, mut terminal) = hall();
    assert_eq!(terminal.send("\x1a").wait_for("cannot suspend").send("q").end(), 0);
}

#[test]
fn control_keys_fire_under_each_of_their_names() {
    let names = [
        ("\\", 0x1c),
        ("]", 0x1d),
        ("5", 0x1d),
        ("^", 0x1e),
        ("_", 0x1f),
        ("/", 0x1f),
        ("@", 0),
        ("Space", 0),
    ];
    let sequences = names.map(|(name, byte)| (name, char::from(byte).to_string()));
    for (name, sent) in sequences.into_iter().chain([("Shift-P", "\x1b[112;6u".to_owned())]) {
        let folder = Folder::new();
        folder.sketch("a.sheet.toml", HALL);
        folder.write(
            ".config/crawlspace/config.toml",
            format!("keys.draw.'Ctrl-{name}' = 'paint water'"),
        );
        Terminal::start(&folder, ":", &["a.sheet.toml"])
            .wait_for("no faults")
            .send(&format!("l{sent}:wq\r"))
            .end();
        assert!(folder.read("a.sheet.toml").contains("#.~."), "{name}");
    }
}

#[test]
fn a_tilde_is_the_home_folder_wherever_a_file_is_named() {
    let folder = Folder::new();
    folder.sketch("work/a.sheet.toml", HALL);
    folder.sketch("levels/pool.sheet.toml", "#.~~#");
    folder.write("map.txt", "######\n#@...#\n######\n");
    folder.write("mine.toml", "[glyph]\nstart = 'Ω'\n[palette]\nlmap = 'red'");
    let mut terminal = Terminal::open_after(&folder, "cd work", &["a.sheet.toml"]);
    terminal
        .send(":theme ~/mine.toml\r")
        .wait_for("Ω")
        .wait_for_words("no style uses the colour `lmap`");
    terminal.send(":export svg ~/a.svg\r:w ~/copy\r:e ~/lev\t").wait_for("~/levels/");
    terminal.send("p\t\r").wait_for("~ ~");
    assert_eq!(
        terminal
            .send(":import ~/map.txt\r")
            .wait_for("map.sheet.toml")
            .send("\x1b")
            .wait_for("Ω")
            .send(":q!\r")
            .end(),
        0
    );
    assert!(
        folder.read("a.svg").contains("<svg")
            && folder.read("copy.sheet.toml").contains("#..........#")
    );
    assert!(!folder.path("work/~").exists());
}

#[test]
fn each_terminal_is_sent_only_the_colours_that_it_has() {
    for (variables, wanted) in [
        ("TERM=xterm", Depth::Sixteen),
        ("TERM=linux", Depth::Sixteen),
        ("TERM=xterm-256color", Depth::Indexed),
        ("TERM=tmux-256color", Depth::Indexed),
        ("TERM=tmux-256color COLORTERM=truecolor", Depth::Full),
        ("TERM=xterm-kitty", Depth::Full),
        ("TERM=alacritty", Depth::Full),
        ("TERM=alacritty NO_COLOR=please", Depth::None),
        ("TERM=dumb", Depth::None),
    ] {
        let folder = Folder::new();
        let mut terminal = Terminal::open_after(&folder, &format!("export {variables}"), &[]);
        terminal.wait_for("tallow-locker");
        let sent = String::from_utf8_lossy(&terminal.received);
        let sequences = sent.split("\x1b[").filter_map(|rest| rest.split_once('m'));
        let depths = sequences.map(|(codes, _)| match codes.split(';').collect::<Vec<_>>()[..] {
            ["38" | "48", "2", ..] => Depth::Full,
            ["38" | "48", "5", ..] => Depth::Indexed,
            [code] if matches!(code.parse(), Ok(30..=37 | 40..=47 | 90..=97 | 100..=107)) => {
                Depth::Sixteen
            }
            _ => Depth::None,
        });
        assert_eq!(depths.max(), Some(wanted), "{variables}");
    }
}

#[test]
fn the_mouse_paints_and_the_screen_follows_a_resize() {
    let (_folder, mut terminal) = hall();
    let rows = terminal.send("bwater\r").wait_for("brush ~").rows();
    let (row, column) = rows
        .iter()
        .enumerate()
        .find_map(|(row, text)| Some((row + 1, text.chars().position(|c| c == '@')? + 1)))
        .unwrap();
    terminal
        .send(&format!(
            "\x1b[<0;{};{row}M\x1b[<32;{1};{row}M\x1b[<0;{1};{row}m",
            column + 2,
            column + 6
        ))
        .wait_for("@ ~ ~ ~ ·");
    terminal.parser.screen_mut().set_size(cells(40), cells(140));
    terminal
        .pty
        .as_ref()
        .unwrap()
        .0
        .resize(PtySize { rows: 40, cols: 140, ..PtySize::default() })
        .unwrap();
    terminal.wait_for("west to east");
}
