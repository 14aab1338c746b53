//! `crawlspace generate`, through the real binary.

use std::fs;
use std::io::Read;

use portable_pty::{CommandBuilder, PtySize, native_pty_system};

use crate::support::{BINARY, Folder, root};

#[test]
fn each_fixture_is_remade_by_the_command_at_its_top() {
    let fixtures = fs::read_dir(root().join("tests/fixtures/generated")).unwrap();
    let fixtures: Vec<_> = fixtures.map(|entry| entry.unwrap().path()).collect();
    assert!(!fixtures.is_empty());
    for path in fixtures {
        let text = fs::read_to_string(&path).unwrap();
        let command =
            text.lines().next().and_then(|line| line.strip_prefix("# crawlspace ")).unwrap();
        let ran = Folder::new().run(&command.split(' ').collect::<Vec<_>>());
        assert_eq!((ran.status, ran.err.as_str()), (0, ""));
        assert!(
            ran.out == text,
            "if the change is meant, run: crawlspace {command} --force -o {}",
            path.display()
        );
    }
}

#[test]
fn a_file_is_overwritten_only_by_force() {
    let folder = Folder::new();
    assert_eq!(folder.run(&["generate", "--seed", "1", "-o", "a.sheet.toml"]).status, 0);
    let first = folder.read("a.sheet.toml");
    assert_eq!(first, folder.run(&["generate", "--seed", "1"]).out);
    assert_eq!(folder.run(&["check", "--strict", "a.sheet.toml"]).status, 0);

    assert_eq!(folder.run(&["generate", "--seed", "2", "-o", "a.sheet.toml"]).status, 2);
    assert_eq!(folder.read("a.sheet.toml"), first);
    assert_eq!(folder.run(&["generate", "--seed", "2", "-o", "a.sheet.toml", "--force"]).status, 0);
    assert_ne!(folder.read("a.sheet.toml"), first);
}

#[test]
fn impossible_options_are_refused_by_name() {
    for (options, cause) in [
        ("--floors 0", "at least 1 floor"),
        ("--floors 257", "256 floors"),
        ("--size 4x40", "the least is 5x5"),
        ("--size 0x0", "at least 1x1"),
        ("--size 3000x10", "2,048 squares a side"),
        ("--size 2048x2048", "50,000 things"),
        ("--size large", "write WxH"),
        ("--audit 0", "--audit"),
    ] {
        let arguments: Vec<_> =
            ["generate", "--seed", "1"].into_iter().chain(options.split(' ')).collect();
        let ran = Folder::new().run(&arguments);
        assert_eq!((ran.status, ran.out.as_str()), (2, ""), "{options}");
        assert!(ran.err.contains(cause), "{options}: {}", ran.err);
    }
}

#[test]
fn impossible_rules_are_refused_by_name() {
    for (rules, cause) in [
        ("party.width = 3", "a square is only 3.0 m wide"),
        ("room_kind.hall.dwellers = 'gobin'", "did you mean `goblin`?"),
        ("room_kind.hall.shapes = 'rond'", "crawlspace.toml:1:"),
        ("room_kind.hall.sides = [2, 5]", "between 3 and 24"),
        ("room_kind.hall.sides = [9, 5]", "shortest side comes first"),
        ("room_kind.hall.monster_share = 40", "between 0 and 1"),
        ("room_kind.hall.weight = -1", "between 0 and 1000"),
    ] {
        let folder = Folder::new();
        folder.write("crawlspace.toml", rules);
        let ran = folder.run(&["generate", "--seed", "1"]);
        assert_eq!((ran.status, ran.out.as_str()), (2, ""), "{rules}");
        assert!(ran.err.contains(cause), "{rules}: {}", ran.err);
    }
}

#[test]
fn the_rules_are_those_of_the_folder_written_to() {
    let folder = Folder::new();
    folder.write(
        "levels/crawlspace.toml",
        "monster.hound = { class = 'small', width = 0.5, height = 0.8 }\n\
         room_kind.kennel = { weight = 100, monster_share = 1, dwellers = 'hound' }",
    );
    assert!(!folder.run(&["generate", "--seed", "1"]).out.contains("kennel"));
    assert_eq!(folder.run(&["generate", "--seed", "1", "-o", "levels/a.sheet.toml"]).status, 0);
    let text = folder.read("levels/a.sheet.toml");
    assert!(
        text.contains("type = \"kennel\"") && text.contains("members = [\"hound\", \"hound\""),
        "{text}"
    );
    assert_eq!(folder.run(&["check", "--strict", "levels"]).status, 0);
}

#[test]
fn an_audit_counts_what_the_sheets_hold_and_reports_a_share_that_drew_nothing() {
    let folder = Folder::new();
    folder.write(
        "crawlspace.toml",
        "room_kind.den = { weight = 9, monster_share = 0.5, ceiling = 2, dwellers = 'huge' }",
    );
    let sheets = ["4", "5", "6"].map(|seed| folder.run(&["generate", "--seed", seed]).out).concat();
    let [rooms, packs, dens] = ["kind = \"room\"", "kind = \"pack\"", "type = \"den\""]
        .map(|it| sheets.matches(it).count());

    let ran = folder.run(&["generate", "--seed", "4", "--audit", "3"]);
    assert_eq!((ran.status, ran.err.as_str()), (0, ""), "a pipe gets no progress bar");
    let row = |kind| {
        ran.out
            .lines()
            .find(|line| line.starts_with(kind))
            .unwrap()
            .split_whitespace()
            .collect::<Vec<_>>()
    };
    assert_eq!(row("lair"), ["lair", "3", "3", "1.00"]);
    assert!(
        ran.out.contains(&format!("{rooms} rooms and {packs} packs in 3 dungeons")),
        "{}",
        ran.out
    );
    assert!(
        ran.out
            .contains(&format!("den has a monster share of 0.50 but drew no pack in {dens} rooms")),
        "{}",
        ran.out
    );
    assert!(!ran.out.contains("gatehouse has"), "a kind with no share is not reported");
}

#[test]
fn an_audit_shows_its_progress_on_a_terminal() {
    let (folder, terminal) =
        (Folder::new(), native_pty_system().openpty(PtySize::default()).unwrap());
    let mut command = CommandBuilder::new(BINARY);
    command.args(["generate", "--audit", "2"]);
    command.env("TERM", "xterm");
    command.cwd(folder.root());
    let mut child = terminal.slave.spawn_command(command).unwrap();
    drop(terminal.slave);
    let mut shown = String::new();
    terminal.master.try_clone_reader().unwrap().read_to_string(&mut shown).unwrap();
    assert!(child.wait().unwrap().success());
    assert!(shown.contains("[###############               ] 1/2"), "{shown}");

    let mut screen = vt100::Parser::default();
    screen.process(shown.as_bytes());
    assert!(!screen.screen().contents().contains("1/2"), "the bar is wiped before the report");
}
