//! A watch goes on working past the system's limits. Each test sets those in a user namespace of
//! its own.

use std::fs::{self, File};
use std::process::{Child, Command};

use crate::pty::{HALL, Terminal, eventually};
use crate::support::{BINARY, Folder, report_skip};

const CRAWL_STEP: &str = ".==. ...1\nstart 0,0";

/// A line of shell that runs its arguments under a limit. `None` where the system gives out no user
/// namespaces.
fn limited(limit: &str, most: usize) -> Option<String> {
    let line = format!(
        "exec unshare -Ur sh -c 'echo {most} > /proc/sys/user/{limit} && exec \"$@\"' sh \"$@\""
    );
    let is_possible =
        Command::new("sh").args(["-c", &line, "sh", "true"]).output().unwrap().status.success();
    if !is_possible {
        report_skip("user namespaces");
        return None;
    }
    Some(line)
}

/// A command whose output goes to the file `log`. It is ended when this is dropped.
struct Running(Child);

impl Running {
    fn start(folder: &Folder, shell: &str, arguments: &[&str]) -> Self {
        let log = File::create(folder.path("log")).unwrap();
        let mut command = Command::new("sh");
        command.args(["-c", shell, "sh", BINARY]).args(arguments).current_dir(folder.root());
        let running = Self(command.stdout(log.try_clone().unwrap()).stderr(log).spawn().unwrap());
        wait_for(folder, "watching for changes");
        running
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        self.0.kill().unwrap();
        self.0.wait().unwrap();
    }
}

fn wait_for(folder: &Folder, text: &str) {
    assert!(eventually(|| folder.read("log").contains(text)), "{text}\n{}", folder.read("log"));
}

fn replace(folder: &Folder, name: &str, sketch: &str) {
    fs::rename(folder.sketch("new.tmp", sketch), folder.path(name)).unwrap();
}

#[test]
fn check_polls_when_there_are_no_watches_or_no_instances_left() {
    for limit in ["max_inotify_watches", "max_inotify_instances"] {
        let Some(shell) = limited(limit, 0) else { return };
        let folder = Folder::new();
        folder.sketch("levels/a.sheet.toml", HALL);
        let _running = Running::start(&folder, &shell, &["check", "levels", "--watch"]);
        assert!(folder.read("log").contains("polled"));
        replace(&folder, "levels/a.sheet.toml", CRAWL_STEP);
        wait_for(&folder, "crawl-step");
    }
}

#[test]
fn check_begins_to_poll_when_new_folders_take_it_past_the_limit() {
    let Some(shell) = limited("max_inotify_watches", 12) else { return };
    let folder = Folder::new();
    folder.sketch("levels/a.sheet.toml", HALL);
    let _running = Running::start(&folder, &shell, &["check", "levels", "--watch"]);
    assert!(!folder.read("log").contains("polled"));
    let deep = format!("levels{}", "/deeper".repeat(20));
    fs::create_dir_all(folder.path(&deep)).unwrap();
    wait_for(&folder, "polled");
    replace(&folder, &format!("{deep}/b.sheet.toml"), CRAWL_STEP);
    wait_for(&folder, "crawl-step");
}

#[test]
fn export_polls_too() {
    let Some(shell) = limited("max_inotify_watches", 0) else { return };
    let folder = Folder::new();
    folder.sketch("levels/a.sheet.toml", HALL);
    let _running = Running::start(
        &folder,
        &shell,
        &["export", "levels", "--to", "json", "-o", "out", "--watch"],
    );
    replace(&folder, "levels/a.sheet.toml", &HALL.replace("#...", "#.~~"));
    assert!(eventually(|| folder.read("out/a.json").contains("#.~~")));
}

#[test]
fn the_editor_polls_too() {
    for limit in ["max_inotify_watches", "max_inotify_instances"] {
        let Some(shell) = limited(limit, 0) else { return };
        let folder = Folder::new();
        folder.sketch("a.sheet.toml", HALL);
        let mut terminal = Terminal::open_after(&folder, &shell, &["a.sheet.toml"]);
        replace(&folder, "a.sheet.toml", &HALL.replace("#...", "#.~~"));
        terminal.wait_for("~ ~");
    }
}
