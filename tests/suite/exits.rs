//! Exits that lead to other sheets: the format, the checks and the editor.

use crawlspace::unstable::session::Session;
use crawlspace::unstable::sheet::Kind;

use crate::support::{
    Folder, editor, faults, frame, press, read, run, said, saved, sketched, thing,
};

/// A hall whose exit `out` leads to `to`.
fn hall(to: &str) -> String {
    format!("format 3\n.....\nstart 0,0 id = \"in\"\nexit 4,0 id = \"out\"; to = \"{to}\"")
}

/// No play comes to `cell`, and the party cannot stand on `buried` or `pane`.
const CRYPT: &str = "\
format 3
......#.
start 0,0 id = \"gate\"
note 2,0 id = \"altar\"
exit 4,0 id = \"back\"; to = \"hall/out\"
glass 5,0 id = \"pane\"
note 6,0 id = \"buried\"
note 7,0 id = \"cell\"";

fn hall_and_crypt(to: &str) -> Folder {
    let folder = Folder::new();
    folder.sketch("hall.sheet.toml", &hall(to));
    folder.sketch("crypt.sheet.toml", CRYPT);
    folder
}

fn check(folder: &Folder, path: &str) -> String {
    let ran = folder.run(&["check", path, "--format", "short"]);
    assert_eq!(ran.status, i32::from(ran.out.contains("error[")), "{}{}", ran.out, ran.err);
    ran.out + &ran.err
}

#[track_caller]
fn assert_has(text: &str, part: &str) {
    assert!(text.contains(part), "no {part:?} in:\n{text}");
}

fn open(folder: &Folder, name: &str) -> Session {
    Session::open_sheet(&folder.path(&format!("{name}.sheet.toml"))).unwrap()
}

/// Presses keys, and returns the screen.
fn keys(session: &mut Session, keys: &str) -> String {
    press(&mut session.editor, keys);
    session.perform_effects();
    session.editor.input.show_waiting_question();
    frame(&mut session.editor, 100, 24).join("\n")
}

fn whereabouts(session: &Session) -> String {
    format!("{} {}", session.editor.open.title, session.editor.open.cursor.square)
}

#[test]
fn an_older_sheet_keeps_the_key_without_effect_until_its_fix_raises_the_format() {
    let mut editor = editor(&hall("crypt/gate").replace("format 3", "format 2"));
    assert_eq!(faults(&editor.open.checked), ["unknown-key"]);
    assert_eq!(thing(&editor, "out").to, None);
    run(&mut editor, "next | fix");
    assert_eq!(thing(&editor, "out").to.as_ref().unwrap().as_str(), "crypt/gate");
    assert!(saved(&editor).starts_with("format = 3"));
}

#[test]
fn setting_it_raises_the_format_and_gives_no_other_exit_a_destination() {
    let mut editor = editor(".....\nstart 0,0\nexit 3,0 id = \"old\"; to = \"town\"\nexit 4,0");
    let before = saved(&editor);
    run(&mut editor, "goto 4,0 | set to=crypt/gate");
    assert!(saved(&editor).starts_with("format = 3"));
    assert_has(&saved(&editor), "to = \"crypt/gate\"");
    assert_eq!(thing(&editor, "old").to, None);
    assert_eq!(thing(&editor, "old").props["to"].as_str(), Some("town"));
    run(&mut editor, "undo");
    assert_eq!(saved(&editor), before);
}

#[test]
fn a_games_own_field_called_to_stays_its_own() {
    let rules =
        "[kind.portal]\nlike = \"exit\"\nfields.to = \"text\"\n[kind.arch]\nlike = \"exit\"";
    for format in [2, 3] {
        let folder = Folder::new();
        folder.write("crawlspace.toml", rules);
        let sketch = format!("format {format}\n...\nstart 0,0\nportal 2,0 to = \"far/town\"");
        folder.sketch("hall.sheet.toml", &sketch);
        folder.run_ok(&["check", "hall", "--strict"]);
        folder.run_ok(&["apply", "hall", "goto 2,0", "set to=moon"]);
        assert!(folder.read("hall.sheet.toml").starts_with(&format!("format = {format}")));
        let plan = folder.run(&["export", "hall", "--to", "json"]).json();
        let portal = &plan["floors"][0]["things"][1];
        assert_eq!(portal["fields"]["to"], "moon");
        assert!(portal["to"].is_null());

        folder.run_ok(&["apply", "hall", "goto 1,0", "place arch to=far/town"]);
        assert_has(&check(&folder, "hall"), "arch at 1,0 leads to `far/town`, but there is no");
    }
}

#[test]
fn check_says_what_is_wrong_with_a_destination() {
    let cases = [
        ("tomb/gate", "warning[missing-content]", "there is no tomb.sheet.toml in this folder"),
        ("torn/gate", "warning[missing-content]", "it cannot be read"),
        ("crypt/altra", "warning[missing-content]", "has that id; did you mean `altar`?"),
        ("hall/inn", "warning[missing-content]", "no thing in hall has that id"),
        ("crypt/buried", "error[bad-exit]", "where the party cannot stand"),
        ("crypt/pane", "error[bad-exit]", "glass"),
        ("in", "error[bad-exit]", "within one sheet, use stairs or a teleporter"),
        ("nothing", "error[bad-exit]", "not of the form `sheet/id`"),
        ("crypt/", "error[bad-exit]", "not of the form `sheet/id`"),
        ("/gate", "error[bad-exit]", "not of the form `sheet/id`"),
        ("below/crypt/gate", "error[bad-exit]", "in the same folder"),
        ("crypt/cell", "warning[unproven-arrival]", "no play from the start of crypt gets there"),
        ("draft/here", "warning[unproven-arrival]", "draft has no start"),
    ];
    for (to, fault, words) in cases {
        let folder = hall_and_crypt(to);
        folder.write("torn.sheet.toml", "[[floor");
        folder.sketch("draft.sheet.toml", "...\nnote 1,0 id = \"here\"");
        let out = check(&folder, "hall");
        assert_has(&out, fault);
        assert_has(&out, words);
        assert_eq!(out.matches("exit at 4,0").count(), 1, "{out}");
    }
}

#[test]
fn sheets_may_lead_to_each_other_and_to_themselves() {
    for to in ["crypt/gate", "crypt/altar", "crypt/back", "hall/in", "hall/out"] {
        assert_has(&hall_and_crypt(to).run_ok(&["check", "hall", "--strict"]), "no faults");
    }
}

#[test]
fn an_exit_does_not_wait_on_the_other_sheet() {
    let folder = Folder::new();
    let locked = "format 3\n.....\nstart 0,0\ndoor 2,0 opened_by = [\"crypt/lever\"]\n\
        exit 4,0 id = \"out\"; to = \"crypt/idle\"";
    folder.sketch("hall.sheet.toml", locked);
    let crypt = "format 3\n.....\nstart 0,0\nswitch 1,0 id = \"lever\"\nswitch 2,0 id = \"idle\"\n\
        exit 4,0 to = \"hall/out\"";
    folder.sketch("crypt.sheet.toml", crypt);
    let out = check(&folder, ".");
    assert!(!out.contains("deadlock") && !out.contains("not proven"), "{out}");
    assert_eq!(out.matches("[unwired]").count(), 1, "{out}");
    assert_has(&out, "switch at 2,0");
}

#[test]
fn it_changes_no_verdict_on_play() {
    let split =
        |to: &str| format!("format 3\n...###..\nstart 0,0\nexit 2,0 {to}\nrest 7,0 id = \"camp\"");
    let on_play = |sketch: &str| {
        let checked = sketched(sketch);
        let found = checked.faults().filter(|found| found.fault.check.is_on_play());
        found.map(|found| found.message().text.clone()).collect::<Vec<_>>()
    };
    let without = on_play(&split(""));
    assert!(!without.is_empty());
    assert_eq!(on_play(&split("to = \"crypt/gate\"")), without);
    assert_eq!(on_play(&split("to = \"camp\"")), without);
}

#[test]
fn following_opens_the_other_sheet_on_that_thing_and_comes_back() {
    let folder = hall_and_crypt("crypt/back");
    let mut session = open(&folder, "hall");
    keys(&mut session, ":goto out<Enter>s");
    assert_eq!(whereabouts(&session), "crypt.sheet.toml 4,0");
    keys(&mut session, "s");
    assert_eq!(whereabouts(&session), "hall.sheet.toml 4,0");
}

#[test]
fn following_asks_about_unsaved_work() {
    for (answer, now, is_saved) in [
        ("y", "crypt.sheet.toml 2,0", true),
        ("n", "crypt.sheet.toml 2,0", false),
        ("<Esc>", "hall.sheet.toml 4,0", false),
    ] {
        let folder = hall_and_crypt("crypt/gate");
        let mut session = open(&folder, "hall");
        let screen = keys(&mut session, ":goto out<Enter>:set to=crypt/altar<Enter>s");
        assert_has(&screen, "unsaved changes");
        keys(&mut session, answer);
        assert_eq!(whereabouts(&session), now);
        assert_eq!(folder.read("hall.sheet.toml").contains("altar"), is_saved);
    }
}

#[test]
fn following_says_why_it_cannot_arrive() {
    for (to, now, words) in [
        ("tomb/gate", "hall.sheet.toml 4,0", "there is no tomb.sheet.toml"),
        ("torn/gate", "hall.sheet.toml 4,0", "torn.sheet.toml"),
        ("in", "hall.sheet.toml 4,0", "not of the form"),
        ("crypt/altra", "crypt.sheet.toml 0,0", "did you mean `altar`?"),
    ] {
        let folder = hall_and_crypt(to);
        folder.write("torn.sheet.toml", "[[floor");
        let mut session = open(&folder, "hall");
        keys(&mut session, ":goto out<Enter>s");
        assert_eq!(whereabouts(&session), now);
        assert_has(said(&session.editor), words);
    }
}

#[test]
fn following_within_a_sheet_keeps_unsaved_work() {
    let folder = hall_and_crypt("crypt/gate");
    let mut session = open(&folder, "hall");
    keys(&mut session, ":goto out<Enter>:set to=hall/in<Enter>s");
    assert_eq!(whereabouts(&session), "hall.sheet.toml 0,0");
    assert_has(&saved(&session.editor), "hall/in");
}

#[test]
fn an_exit_with_other_links_offers_its_destination_first() {
    let folder = hall_and_crypt("crypt/altar");
    folder.sketch("hall.sheet.toml", &(hall("crypt/altar") + "\nnote 1,0 note = \"See {out}.\""));
    let mut session = open(&folder, "hall");
    assert_has(&keys(&mut session, ":goto out<Enter>s"), "where the exit leads");
    keys(&mut session, "<Enter>");
    assert_eq!(whereabouts(&session), "crypt.sheet.toml 2,0");
}

#[test]
fn the_form_offers_it_and_the_inspector_shows_it() {
    let mut editor = editor(".....\nstart 0,0\nexit 4,0 id = \"out\"");
    press(&mut editor, ":goto out<Enter>:edit<Enter>");
    assert_has(&frame(&mut editor, 80, 24).concat(), "sheet/id: where the party arrives");
    press(&mut editor, "<Esc>:set t<Tab>crypt/gate<Enter>");
    assert_eq!(thing(&editor, "out").to.as_ref().unwrap().as_str(), "crypt/gate");
    editor.input.status = None;
    assert_has(&frame(&mut editor, 120, 30).concat(), "crypt/gate");
}

#[test]
fn renaming_any_thing_offers_to_mend_the_exits_that_lead_to_it() {
    let folder = hall_and_crypt("crypt/altar");
    let before = folder.read("hall.sheet.toml");
    let mut session = open(&folder, "crypt");
    let screen = keys(&mut session, ":rename altar shrine<Enter>");
    assert_has(&screen, "`altar` is named in hall.sheet.toml");
    keys(&mut session, "y");
    assert_eq!(folder.read("hall.sheet.toml"), before.replace("altar", "shrine"));
    keys(&mut session, "u:w<Enter>");
    assert_eq!(folder.read("hall.sheet.toml"), before);

    let out = folder.run_ok(&["apply", "crypt", "goto altar", "set id=font"]);
    assert_has(&out, "`relink altar font`");
    folder.run_ok(&["apply", "crypt", "relink altar font"]);
    assert_eq!(folder.read("hall.sheet.toml"), before.replace("altar", "font"));
}

#[test]
fn an_exit_into_its_own_sheet_follows_a_rename_in_the_same_step() {
    let mut editor = editor(&hall("test/in"));
    let before = saved(&editor);
    press(&mut editor, ":rename in porch<Enter>");
    assert_has(&saved(&editor), "to = \"test/porch\"");
    press(&mut editor, "u");
    assert_eq!(saved(&editor), before);
}

#[test]
fn a_pasted_exit_leads_to_the_same_place_and_raises_the_format() {
    let folder = hall_and_crypt("crypt/gate");
    folder.sketch("old.sheet.toml", ".....\nstart 0,0");
    let mut session = open(&folder, "hall");
    keys(&mut session, ":select 3,0 4,0<Enter>y");
    keys(&mut session, &format!(":open {}<Enter>", folder.path("old.sheet.toml").display()));
    keys(&mut session, ":goto 2,0<Enter>p");
    assert!(!said(&session.editor).contains("both ends"));
    let text = saved(&session.editor);
    assert!(text.starts_with("format = 3"));
    let checked = read(&text);
    let exit = checked.sheet().things.values().find(|thing| thing.kind == Kind::Exit).unwrap();
    assert_eq!(exit.to.as_ref().unwrap().as_str(), "crypt/gate");
}

#[test]
fn a_stamp_keeps_where_its_exit_leads() {
    let folder = hall_and_crypt("crypt/gate");
    folder.write("crawlspace.toml", "");
    folder.sketch("old.sheet.toml", ".....\nstart 0,0");
    folder.run_ok(&["apply", "hall", "select 3,0 4,0", "keep-stamp porch"]);
    folder.run_ok(&["apply", "old", "goto 3,0", "stamp porch"]);
    assert_has(&folder.read("old.sheet.toml"), "to = \"crypt/gate\"");
    folder.run_ok(&["check", "old", "--strict"]);
}

#[test]
fn the_registry_lists_a_sheet_whose_exit_leads_to_one_that_is_not_drawn_yet() {
    let folder = Folder::new();
    folder.sketch("hall.sheet.toml", &(hall("tomb/gate") + "\nchest 2,0 id = \"loot\""));
    let entries = &folder.run(&["registry", ".", "--format", "json"]).json()["entries"];
    assert_eq!(entries.as_array().unwrap().len(), 1);
    assert_eq!(entries[0]["id"], "hall/loot");
}

#[cfg(unix)]
#[test]
fn the_fault_follows_the_other_file_and_this_sheets_own_edits() {
    let folder = hall_and_crypt("crypt/font");
    let mut terminal = crate::pty::Terminal::open(&folder, &["hall.sheet.toml"]);
    terminal.send(":goto out\r").wait_for_words("has that id");
    folder.sketch("crypt.sheet.toml", &CRYPT.replace("altar", "font"));
    terminal.wait_for("no faults");
    terminal.send(":set to=crypt/bac\t\r").wait_for("crypt/back");
    terminal.send(":goto 2,0\r:place note id=spot\r:goto out\r:set to=hall/spot\r");
    terminal.wait_for("hall/spot").wait_for("no faults");
    terminal.send(":goto spot\r:paint rock\r:goto out\r").wait_for_words("cannot stand");
}
