//! Nothing is lost: failed saves, files that change underneath, and branches that merge.

use std::fs;

use crawlspace::unstable::editor::{Overlay, SheetSource};
use crawlspace::unstable::session::{Request, Session};

use crawlspace::unstable::store::recovery::StateFolder;

use crate::support::{Folder, faults, map, press, read};

const HALL: &str = "#....#\nstart 1,0";

fn session(folder: &Folder) -> Session {
    Session::open(
        &SheetSource::File(folder.sketch("a.sheet.toml", HALL)),
        StateFolder::at(folder.path(".state")),
    )
    .unwrap()
}

fn keys(session: &mut Session, keys: &str) -> Vec<Request> {
    press(&mut session.editor, keys);
    let requests = session.perform_effects();
    session.editor.input.show_waiting_question();
    requests
}

fn question(session: &Session) -> &str {
    if let Some(Overlay::Question(question)) = session.editor.input.overlays.last() {
        &question.text
    } else {
        ""
    }
}

#[test]
fn a_save_that_fails_says_so_and_keeps_the_work() {
    let folder = Folder::new();
    let mut session = session(&folder);
    let mut permissions = fs::metadata(&session.file.path).unwrap().permissions();
    permissions.set_readonly(true);
    fs::set_permissions(&session.file.path, permissions).unwrap();
    assert_eq!(keys(&mut session, "~:wq<Enter>"), []);
    let status = session.editor.input.status.take().unwrap();
    assert!(
        status.is_error
            && status.text.starts_with("NOT SAVED")
            && status.text.contains("read-only")
    );
    keys(&mut session, &format!(":w '{}'<Enter>", folder.path("gone/b.sheet.toml").display()));
    assert!(session.editor.input.status.take().unwrap().text.starts_with("NOT SAVED"));
    assert!(
        session.editor.open.has_unsaved_work() && folder.read("a.sheet.toml").contains("#....#")
    );
}

/// A limit on the size of files makes a write fail half way, as a full disk does, or kills the
/// writer there.
#[cfg(target_os = "linux")]
#[test]
fn a_full_disk_or_a_crash_in_mid_save_leaves_the_old_file_whole() {
    let folder = Folder::new();
    folder.write("a.sheet.toml", crate::support::sample("coil-works"));
    let full =
        folder.run_after("trap '' XFSZ; ulimit -f 1", &["apply", "a.sheet.toml", "paint water"]);
    assert_eq!(
        (full.status, full.err.trim()),
        (2, "error: a.sheet.toml: cannot save: file too large")
    );
    assert_eq!(fs::read_dir(folder.root()).unwrap().count(), 1);
    let killed =
        folder.run_after("ulimit -c 0; ulimit -f 1", &["apply", "a.sheet.toml", "paint water"]);
    assert_eq!(killed.status, -1);
    assert_eq!(folder.read("a.sheet.toml"), crate::support::sample("coil-works"));
}

/// Root may write anywhere, but nobody can make a file in `/proc`.
#[cfg(target_os = "linux")]
#[test]
fn a_folder_that_takes_no_files_is_said_to() {
    let mut session = session(&Folder::new());
    keys(&mut session, "~:w /proc/a.sheet.toml<Enter>");
    assert!(
        session
            .editor
            .input
            .status
            .take()
            .unwrap()
            .text
            .starts_with("NOT SAVED. /proc/a.sheet.toml: cannot save")
    );
}

#[cfg(unix)]
#[test]
fn saving_follows_a_link_and_keeps_the_permissions() {
    use std::os::unix::fs::{PermissionsExt, symlink};
    let folder = Folder::new();
    let real = folder.sketch("real/a.sheet.toml", HALL);
    fs::set_permissions(&real, fs::Permissions::from_mode(0o664)).unwrap();
    symlink("real/a.sheet.toml", folder.path("link.sheet.toml")).unwrap();
    assert_eq!(folder.run(&["apply", "link.sheet.toml", "paint water"]).status, 0);
    assert!(
        folder.path("link.sheet.toml").is_symlink()
            && folder.read("real/a.sheet.toml").contains("#~...#")
    );
    assert_eq!(fs::metadata(real).unwrap().permissions().mode() & 0o777, 0o664);
}

#[test]
fn a_change_on_disk_is_loaded_as_one_step_and_the_cursor_stays() {
    let folder = Folder::new();
    let mut session = session(&folder);
    keys(&mut session, "ll");
    folder.sketch("a.sheet.toml", "#~~~~#");
    session.look_at_disk();
    assert_eq!(
        (
            map(&session.editor).as_str(),
            session.editor.open.cursor.square.x,
            session.editor.open.has_unsaved_work()
        ),
        ("#~~~~#", 3, false)
    );
    keys(&mut session, "u");
    assert_eq!(
        (map(&session.editor).as_str(), session.editor.open.has_unsaved_work()),
        ("#....#", true)
    );
}

#[test]
fn a_file_changed_by_another_is_never_overwritten_unasked() {
    let folder = Folder::new();
    let mut session = session(&folder);
    keys(&mut session, "=");
    folder.sketch("a.sheet.toml", "#~~~~#");
    // No watcher has told the desk, so the save itself must notice.
    assert_eq!(keys(&mut session, ":wq<Enter>"), []);
    assert!(question(&session).contains("has changed on disk"));
    keys(&mut session, "n");
    session.look_at_disk();
    keys(&mut session, "n<Ctrl-S>");
    assert!(
        question(&session).contains("Overwrite") && folder.read("a.sheet.toml").contains("#~~~~#")
    );
    keys(&mut session, "y");
    assert!(
        folder.read("a.sheet.toml").contains("#=...#") && !session.editor.open.has_unsaved_work()
    );
}

#[test]
fn a_broken_or_missing_file_leaves_the_last_good_sheet_with_the_cause() {
    let folder = Folder::new();
    let mut session = session(&folder);
    folder.sketch("a.sheet.toml", "#.?.#");
    session.look_at_disk();
    assert!(
        session.editor.open.file_error.as_ref().unwrap().contains("a.sheet.toml:5:3: `?` in `map`")
    );
    fs::remove_file(&session.file.path).unwrap();
    session.look_at_disk();
    assert!(session.editor.open.file_error.as_ref().unwrap().contains("the file is gone"));
    assert_eq!((keys(&mut session, "q"), map(&session.editor)), (vec![], "#....#".to_owned()));
    assert_eq!(keys(&mut session, "y"), [Request::Quit]);
    assert!(
        folder.read("a.sheet.toml").contains("#....#") && session.editor.open.file_error.is_none()
    );
}

#[test]
fn new_rules_apply_at_once_and_broken_ones_do_not() {
    let folder = Folder::new();
    let mut session = session(&folder);
    keys(&mut session, ":place pack members=imp<Enter>");
    folder
        .write("crawlspace.toml", "[monster]\nimp = { class = 'tiny', width = 0.3, height = 0.5 }");
    session.look_at_disk();
    assert!(faults(&session.editor.open.checked).is_empty());
    folder.write("crawlspace.toml", "[monster");
    session.look_at_disk();
    assert!(
        faults(&session.editor.open.checked).is_empty()
            && session.editor.open.file_error.as_ref().unwrap().contains("crawlspace.toml:1:")
    );
}

#[test]
fn save_as_and_open_ask_before_losing_anything() {
    let folder = Folder::new();
    let mut session = session(&folder);
    let other = folder.sketch("b.sheet.toml", "#==#");
    keys(&mut session, &format!("~:w '{}'<Enter>", other.display()));
    assert!(question(&session).contains("is there already"));
    keys(&mut session, &format!("<Esc>:w '{}'<Enter>", folder.path("c").display()));
    assert!(
        folder.read("c.sheet.toml").contains("#~...#")
            && folder.read("a.sheet.toml").contains("#....#")
    );
    keys(&mut session, &format!("l~:open '{}'<Enter>", other.display()));
    assert!(question(&session).contains("unsaved changes"));
    keys(&mut session, "y");
    assert!(folder.read("c.sheet.toml").contains("#~~..#") && map(&session.editor) == "#==#");
}

#[test]
fn two_branches_that_each_add_a_thing_do_not_clash() {
    let folder = Folder::new();
    let branch = |name: &str, goto: &str| {
        let base = fs::read_to_string(folder.sketch(name, HALL)).unwrap();
        folder.run_ok(&["apply", name, goto, "place chest"]);
        folder.read(name).strip_prefix(&base).unwrap().to_owned()
    };
    let merged = [
        crawlspace::unstable::checks::sketch::sheet_text(HALL),
        branch("ours.sheet.toml", "goto 3,0"),
        branch("theirs.sheet.toml", "goto 4,0"),
    ]
    .concat();
    assert_eq!((merged.matches("id = \"chest-").count(), faults(&read(&merged)).len()), (2, 0));
}

#[test]
fn the_public_api_opens_checks_applies_and_saves() {
    let folder = Folder::new();
    let mut sheet = crawlspace::Sheet::open(folder.sketch("a.sheet.toml", HALL)).unwrap();
    sheet.apply("place pack").unwrap();
    assert_eq!(sheet.check().iter().map(|fault| fault.code).collect::<Vec<_>>(), ["empty-pack"]);
    assert!(sheet.apply("paint lava").is_err() && sheet.apply("write").is_err());
    sheet.save().unwrap();
    assert_eq!(folder.read("a.sheet.toml").into_bytes(), sheet.to_bytes());
    folder.sketch("a.sheet.toml", "#~#");
    assert!(sheet.save().unwrap_err().to_string().contains("has changed on disk"));
}

#[test]
fn an_imported_map_opens_unsaved_and_its_source_is_never_written_to() {
    let folder = Folder::new();
    let mut session = session(&folder);
    keys(&mut session, ":export tiled<Enter>");
    fs::rename(folder.path("a.tmx"), folder.path("b.tmx")).unwrap();
    let source = folder.read("b.tmx");
    keys(&mut session, &format!(":import '{}'<Enter>", folder.path("b.tmx").display()));
    assert!(session.editor.open.has_unsaved_work() && map(&session.editor) == "#....#");
    keys(&mut session, "<Esc>~:export tiled<Enter>");
    for command in ["export! tiled", "write!"] {
        keys(&mut session, &format!(":{command} '{}'<Enter>", folder.path("b.tmx").display()));
        assert!(session.editor.input.status.take().unwrap().text.contains("imported from"));
    }
    assert!(folder.path("b-export.tmx").exists() && folder.read("b.tmx") == source);
}

#[test]
fn generating_in_the_editor_gives_the_command_lines_dungeon() {
    let folder = Folder::new();
    let mut session = session(&folder);
    keys(&mut session, "~:generate --seed 7 floors=2<Enter>n");
    keys(&mut session, "<Ctrl-S>");
    assert_eq!(
        folder.read("dungeon-7.sheet.toml"),
        folder.run(&["generate", "--seed", "7", "--floors", "2"]).out
    );
}

#[test]
fn tab_completes_paths() {
    let folder = Folder::new();
    let mut session = session(&folder);
    folder.sketch("levels/crypt.sheet.toml", "#==#");
    keys(&mut session, &format!(":open {}<Tab><Tab><Enter>", folder.path("lev").display()));
    assert_eq!(map(&session.editor), "#==#");
}

fn add_a_chest_on_disk(folder: &Folder) {
    assert_eq!(folder.run(&["apply", "a.sheet.toml", "goto 4,0", "place chest"]).status, 0);
}

#[test]
fn a_reload_waits_for_the_line_that_is_being_typed_and_drops_the_selection() {
    let folder = Folder::new();
    let mut session = session(&folder);
    keys(&mut session, "vl:dele");
    add_a_chest_on_disk(&folder);
    session.look_at_disk();
    assert_eq!(session.editor.sheet().things.len(), 1);
    keys(&mut session, "<Esc>");
    session.load_deferred_change();
    assert_eq!((session.editor.sheet().things.len(), session.editor.open.selection), (2, None));
}

#[test]
fn ctrl_s_in_a_form_saves_the_file() {
    let folder = Folder::new();
    keys(&mut session(&folder), "<Enter>hello<Ctrl-S>");
    assert!(folder.read("a.sheet.toml").contains("hello"));
}

#[test]
fn undoing_a_reload_of_an_unchanged_file_is_no_conflict() {
    let folder = Folder::new();
    let mut session = session(&folder);
    for typed in ["l~", "<F5>", "u", "<Ctrl-S>"] {
        keys(&mut session, typed);
    }
    assert!(question(&session).is_empty() && folder.read("a.sheet.toml").contains("#.~..#"));
}

#[test]
fn save_and_quit_still_quits_after_asking_to_overwrite() {
    let folder = Folder::new();
    let mut session = session(&folder);
    keys(&mut session, "l~");
    add_a_chest_on_disk(&folder);
    assert_eq!(keys(&mut session, ":wq<Enter>"), []);
    assert_eq!(keys(&mut session, "y"), [Request::Quit]);
}

#[test]
fn work_that_a_reload_replaces_goes_beside_the_sheet_when_the_state_folder_fails() {
    let folder = Folder::new();
    folder.write(".state", "a file, and no folder");
    let mut session = session(&folder);
    keys(&mut session, "l~<F5>");
    let names = fs::read_dir(folder.root())
        .unwrap()
        .map(|entry| entry.unwrap().file_name().into_string().unwrap());
    let copies: Vec<_> = names.filter(|name| name.starts_with("a-unsaved-")).collect();
    assert!(folder.read(&copies[0]).contains("#.~..#"));
    assert!(session.editor.input.status.unwrap().text.contains(&copies[0]));
}
