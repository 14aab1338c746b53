//! Races, crashes and folders that vanish, through the real binary. None may lose work in silence.

use std::fs::{self, File};
use std::io::Write;
use std::process::Command;

use crawlspace::unstable::checks::sketch::sheet_text;

use crate::pty::{HALL, Terminal, eventually, hall, kept_work};
use crate::support::{Folder, Ran};

fn add_a_chest(folder: &Folder) {
    assert_eq!(folder.run(&["apply", "a.sheet.toml", "goto 9,1", "place chest"]).status, 0);
}

fn kill(mut terminal: Terminal) {
    terminal.signal("KILL");
    terminal.end();
}

/// Runs a command, and saves another sheet over its file once it has read that. The rules file is
/// read next, and is a pipe that holds the command there.
fn race(folder: &Folder, arguments: &[&str]) -> Ran {
    let pipe = folder.path("crawlspace.toml");
    assert!(Command::new("mkfifo").arg(&pipe).status().unwrap().success());
    std::thread::scope(|scope| {
        let command = scope.spawn(|| folder.run(arguments));
        let mut rules = File::options().write(true).open(&pipe).unwrap();
        folder.sketch("a.sheet.toml", "#~~#");
        fs::remove_file(&pipe).unwrap();
        rules.write_all(b"\n").unwrap();
        drop(rules);
        command.join().unwrap()
    })
}

#[test]
fn no_writer_overwrites_a_save_made_while_it_ran() {
    for arguments in
        [&["check", "--fix", "a.sheet.toml"][..], &["apply", "a.sheet.toml", "fix-all"]]
    {
        let folder = Folder::new();
        folder.sketch("a.sheet.toml", "#===# ..1");
        let ran = race(&folder, arguments);
        assert!(
            ran.status == 2 && ran.err.contains("a.sheet.toml: has changed on disk"),
            "{}",
            ran.err
        );
        assert!(!ran.out.contains("fixed") && folder.read("a.sheet.toml").contains("#~~#"));
    }
}

#[test]
fn of_many_writers_at_once_each_is_either_kept_or_refused() {
    let folder = Folder::new();
    folder.sketch("a.sheet.toml", HALL);
    let apply = || folder.run(&["apply", "a.sheet.toml", "place chest"]).status;
    let statuses = std::thread::scope(|scope| {
        [(); 16].map(|()| scope.spawn(apply)).map(|run| run.join().unwrap())
    });
    let kept = folder.read("a.sheet.toml").matches("\"chest\"").count();
    assert!(
        kept > 0 && statuses.iter().filter(|status| **status == 0).count() == kept,
        "{kept} {statuses:?}"
    );
}

#[test]
fn recovered_work_asks_before_it_overwrites_what_it_never_saw() {
    let (folder, mut terminal) = hall();
    terminal.send("l=").wait_for("[+]");
    add_a_chest(&folder);
    terminal.wait_for("has changed on disk").send("L");
    assert!(eventually(|| kept_work(&folder).contains("#.==")));
    kill(terminal);
    // Being cut off a second time must not make the work look any newer.
    let mut second = Terminal::open(&folder, &["a.sheet.toml"]);
    second.wait_for_words("The file has changed since then").send("y:goto 4,1\r=");
    assert!(eventually(|| kept_work(&folder).contains("#.===")
        && kept_work(&folder).matches("[[floor]]").count() == 1));
    kill(second);

    let mut third = Terminal::open(&folder, &["a.sheet.toml"]);
    third.wait_for("Recover it?").send("y\x13").wait_for("Overwrite it?");
    assert!(folder.read("a.sheet.toml").contains("chest"));
    third.send("y").wait_for("what it overwrote");
    let copy = fs::read_dir(folder.path(".state/crawlspace/overwritten"))
        .unwrap()
        .next()
        .unwrap()
        .unwrap();
    assert!(
        fs::read_to_string(copy.path()).unwrap().contains("chest")
            && folder.read("a.sheet.toml").contains("===")
    );
}

#[test]
fn work_in_format_1_is_offered_and_saved_only_after_a_question() {
    let folder = Folder::new();
    let path = dunce::canonicalize(folder.sketch("a.sheet.toml", HALL)).unwrap();
    let work = sheet_text(&HALL.replace("#...", "#.=="));
    folder.write(
        ".state/crawlspace/recovery/work-1.recovery",
        format!("crawlspace recovery 1\n{path:?}\n{work}"),
    );
    let mut terminal = Terminal::open(&folder, &["a.sheet.toml"]);
    terminal
        .wait_for("Recover it?")
        .send("y\x13")
        .wait_for("Overwrite it?")
        .send("y")
        .wait_for("saved");
    assert_eq!(
        (terminal.send("q").end(), folder.read("a.sheet.toml"), kept_work(&folder)),
        (0, work, String::new())
    );
}

#[test]
fn work_is_offered_whether_the_sheet_is_opened_by_its_name_or_through_a_symlink() {
    for [first, second] in
        [["a.sheet.toml", "links/b.sheet.toml"], ["links/b.sheet.toml", "a.sheet.toml"]]
    {
        let folder = Folder::new();
        folder.sketch("a.sheet.toml", HALL);
        fs::create_dir(folder.path("links")).unwrap();
        std::os::unix::fs::symlink("../a.sheet.toml", folder.path("links/b.sheet.toml")).unwrap();
        let mut terminal = Terminal::open(&folder, &[first]);
        terminal.send("l=L");
        assert!(eventually(|| kept_work(&folder).contains("#.==")));
        kill(terminal);
        assert_eq!(
            Terminal::open(&folder, &[second]).wait_for("Recover it?").send("y:wq\r").end(),
            0
        );
        assert!(folder.read("a.sheet.toml").contains("#.=="));
    }
}

#[test]
fn what_is_typed_in_a_form_is_kept_when_the_terminal_closes() {
    let folder = Folder::new();
    folder.sketch("a.sheet.toml", &format!("{HALL}\nnote 2,1"));
    let mut terminal = Terminal::open(&folder, &["a.sheet.toml"]);
    // The second row that is typed in is `props`, and it is not finished.
    terminal
        .send("l\r")
        .wait_for("The note")
        .send("the key is here\x1b[B\x1b[Bweight =")
        .wait_for("weight =")
        .pty = None;
    terminal.end();
    assert_eq!(
        Terminal::open(&folder, &["a.sheet.toml"]).wait_for("Recover it?").send("y:wq\r").end(),
        0
    );
    assert!(folder.read("a.sheet.toml").contains("note = \"the key is here\""));
}

#[test]
fn undoing_a_recovery_keeps_it_and_undoing_a_reload_asks_before_saving() {
    let (folder, mut terminal) = hall();
    terminal.send("l=L");
    assert!(eventually(|| kept_work(&folder).contains("#.==")));
    kill(terminal);
    let mut next = Terminal::open(&folder, &["a.sheet.toml"]);
    next.wait_for("Recover it?").send("yL");
    assert!(eventually(
        || kept_work(&folder).matches("#.").count() == 1 && !kept_work(&folder).contains("#.==")
    ));
    next.send("uu").wait_to_lose("[+]");
    add_a_chest(&folder);
    next.wait_for("loaded").send("u\x13").wait_for("Overwrite it?");
    assert!(kept_work(&folder).contains("#.=="));
}

#[test]
fn a_change_on_disk_takes_no_keys_from_a_form_or_the_map() {
    let (folder, mut terminal) = hall();
    terminal.send("l=Ltnote\rthe ").wait_for("The note");
    add_a_chest(&folder);
    terminal
        .wait_for("has changed on disk")
        .send("key is here\ry")
        .wait_for("copied")
        .wait_for("has changed on disk");
    assert!(eventually(|| kept_work(&folder).contains("note = \"the key is here\"")));
}

#[test]
fn with_nothing_unsaved_a_change_on_disk_waits_for_the_gesture_to_end() {
    let (folder, mut terminal) = hall();
    terminal.send("C").wait_for("CHASE");
    folder.sketch("a.sheet.toml", &HALL.replace("#...", "#.~~"));
    // Space waits a turn in a chase, and paints outside one.
    terminal
        .wait_for("when you finish")
        .send(" ")
        .wait_for("turn 1")
        .send("C")
        .wait_for("loaded")
        .wait_for("~ ~");
}

#[test]
fn keys_typed_before_a_question_shows_do_not_answer_it() {
    let (folder, mut terminal) = hall();
    terminal.send("l=").wait_for("[+]");
    add_a_chest(&folder);
    terminal.send("\x13y").wait_for("Overwrite it?").wait_for("copied");
    assert!(folder.read("a.sheet.toml").contains("chest"));
}

#[test]
fn work_that_a_reload_replaces_can_be_recovered_now_or_after_quitting() {
    let (folder, mut terminal) = hall();
    terminal.send("l=L").wait_for("= =");
    add_a_chest(&folder);
    terminal
        .wait_for("F5 loads it")
        .send("\x1b[15~")
        .wait_to_lose("= =")
        .send(":recover\r")
        .wait_for("= =");
    assert_eq!(terminal.send(":reload\rq").end(), 0);
    Terminal::open(&folder, &["a.sheet.toml"]).wait_for("that a reload").send("y").wait_for("= =");
}

#[test]
fn a_working_folder_that_a_checkout_replaces_still_saves_and_recovers() {
    let folder = Folder::new();
    let check_out = || folder.sketch("levels/a.sheet.toml", HALL);
    let leave = || fs::remove_dir_all(folder.path("levels")).unwrap();
    check_out();
    let mut terminal = Terminal::open_after(&folder, "cd levels", &["a.sheet.toml"]);
    terminal.send("l=").wait_for("[+]");
    leave();
    terminal.wait_for("the file is gone");
    check_out();
    terminal.wait_to_lose("the file is gone").send("\x13").wait_for("saved a.sheet.toml");
    terminal.send(":export svg b.svg\r").wait_for("exported b.svg");
    assert!(
        folder.read("levels/a.sheet.toml").contains("#.=.") && folder.path("levels/b.svg").exists()
    );

    leave();
    terminal.wait_for("the file is gone").send("L");
    assert!(eventually(|| kept_work(&folder).contains("#.==")));
    kill(terminal);
    check_out();
    // The shell is left in the deleted folder too.
    let stale = "cd levels; cp -r ../levels ../new; rm -r ../levels; mv \"$OLDPWD/new\" \"$PWD\"";
    let mut next = Terminal::open_after(&folder, stale, &["a.sheet.toml"]);
    next.wait_for("Recover it?").send("y").wait_for("= =");
}

#[test]
fn a_state_folder_that_fails_is_warned_of_until_it_works_again() {
    let (folder, mut terminal) = hall();
    // Root may write anywhere, but nobody can make a folder inside a file.
    folder.write(".state", "");
    terminal.send("l=").wait_for("save often").send("Lll").wait_for("5,1").wait_for("save often");
    fs::remove_file(folder.path(".state")).unwrap();
    terminal.wait_to_lose("save often");
    assert!(kept_work(&folder).contains("#.=="));
    fs::remove_dir_all(folder.path(".state")).unwrap();
    assert!(
        eventually(|| kept_work(&folder).contains("#.==")),
        "a deleted folder is made again, with no key pressed"
    );
}

#[test]
fn an_editor_that_is_ended_says_where_the_work_really_is() {
    let (folder, mut terminal) = hall();
    folder.write(".state", "");
    terminal.send("l=L").wait_for("= =").signal("TERM");
    assert_eq!(terminal.end(), 2);
    let names = fs::read_dir(folder.root())
        .unwrap()
        .map(|entry| entry.unwrap().file_name().into_string().unwrap());
    let copy = names.into_iter().find(|name| name.starts_with("a-unsaved-")).unwrap();
    let said = terminal.rows().concat();
    assert!(
        said.contains(&copy)
            && !said.contains("will be offered")
            && folder.read(&copy).contains("#.=="),
        "{said}"
    );
}

#[test]
fn saving_keeps_a_hard_link() {
    let folder = Folder::new();
    fs::hard_link(folder.sketch("a.sheet.toml", HALL), folder.path("b.sheet.toml")).unwrap();
    for command in ["place chest id=c", "goto c|delete"] {
        let arguments: Vec<_> =
            ["apply", "a.sheet.toml"].into_iter().chain(command.split('|')).collect();
        assert_eq!(folder.run(&arguments).status, 0);
        assert_eq!(folder.read("b.sheet.toml"), folder.read("a.sheet.toml"));
        assert_eq!(folder.read("b.sheet.toml").contains("chest"), command.contains("chest"));
    }
    assert_eq!(
        (folder.read("b.sheet.toml"), fs::read_dir(folder.root()).unwrap().count()),
        (sheet_text(HALL), 2)
    );
}

#[test]
fn comments_inside_a_list_outlive_every_edit_of_it() {
    let text = "[[floor]]\nmap = \"####\\n#..#\"\n[[floor.thing]]\nid = \"p\"\nkind = \"pack\"\n\
        at = [ 1 # column\n     , 1 # row\n     ]\nmembers = [ # all\n  # first\n  'rat' # small\n  , 'bat', # flies\n]\n";
    let after = |command| {
        let folder = Folder::new();
        folder.write("a.sheet.toml", text);
        assert_eq!(folder.run(&["apply", "a.sheet.toml", "goto p", command]).status, 0);
        folder.read("a.sheet.toml")
    };
    assert_eq!(after("move 2,1"), text.replace("[ 1 #", "[ 2 #"));
    for command in [
        "set members=rat",
        "set members=bat",
        "set members=",
        "set members=ogre,bat,rat",
        "grow west 1",
    ] {
        let saved = after(command);
        for comment in ["# column", "# row", "# all", "# first", "# small", "# flies"] {
            assert_eq!(saved.matches(comment).count(), 1, "{command}: {comment}\n{saved}");
        }
    }
}
