//! Real git, through the drivers that `init --git` sets up.

use std::process::Command;

use crawlspace::unstable::session::Session;

use super::{HALL, edited, meaning};
use crate::support::{Folder, frame, press};

const SHEET: &str = "my levels/hall.sheet.toml";

/// Whether git succeeded, and all that it printed.
fn try_git(folder: &Folder, line: &str) -> (bool, String) {
    let mut git = Command::new("git");
    git.current_dir(folder.root())
        .envs(folder.environment())
        .env("GIT_CONFIG_NOSYSTEM", "1")
        .env("GIT_CONFIG_GLOBAL", folder.path(".none"));
    let output = git
        .args(["-c", "user.name=Test", "-c", "user.email=test@example.com"])
        .args(line.split(' '))
        .output()
        .expect("git is installed");
    (output.status.success(), String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned())
}

fn git(folder: &Folder, line: &str) -> String {
    let (is_done, said) = try_git(folder, line);
    assert!(is_done, "git {line}: {said}");
    said
}

/// A repository on the branch `main`, with a branch `topic`. Each has run its commands on the sheet.
fn branches(main: &str, topic: &str) -> Folder {
    let folder = Folder::new();
    git(&folder, "init -q -b main");
    folder.write(SHEET, HALL);
    assert_eq!(folder.run(&["init", "--git"]).status, 0);
    git(&folder, "add .");
    git(&folder, "commit -qm base");
    git(&folder, "checkout -qb topic");
    folder.write(SHEET, edited(HALL, topic));
    git(&folder, "commit -qam topic");
    git(&folder, "checkout -q main");
    folder.write(SHEET, edited(HALL, main));
    git(&folder, "commit -qam main");
    folder
}

#[test]
fn git_merge_and_git_rebase_put_the_chest_on_its_square() {
    for lines in [&["merge topic -m merged"][..], &["checkout -q topic", "rebase main"]] {
        let folder = branches("grow west 2", "goto 5,3 | place chest id=c");
        for line in lines {
            git(&folder, line);
        }
        assert_eq!(meaning(&folder.read(SHEET)), meaning(&edited(HALL, "grow west 2 | goto 7,3 | place chest id=c")));
        assert_eq!(git(&folder, "status --porcelain"), "");
    }
}

#[test]
fn a_conflict_stops_git_and_leaves_a_sheet_that_opens() {
    let folder = branches("goto 2,2 | paint water", "goto 2,2 | paint narrow");
    let (is_done, said) = try_git(&folder, "merge topic -m merged");
    assert!(!is_done && said.contains("my levels/hall.sheet.toml:") && said.contains("with 1 conflict"), "{said}");
    assert_eq!(folder.run(&["check", SHEET]).status, 1);
    assert_eq!(folder.run(&["apply", SHEET, "resolve theirs all"]).status, 0);
    git(&folder, "commit -qam merged");
    assert_eq!(meaning(&folder.read(SHEET)), meaning(&edited(HALL, "goto 2,2 | paint narrow")));
}

#[test]
fn init_keeps_other_attributes_and_can_be_run_twice() {
    let folder = Folder::new();
    assert_eq!(folder.run(&["init", "--git"]).status, 2);
    git(&folder, "init -q");
    folder.write(".gitattributes", "*.png binary");
    let state = || {
        assert_eq!(folder.run(&["init", "--git"]).status, 0);
        (folder.read(".gitattributes"), folder.read(".git/config"))
    };
    let first = state();
    assert_eq!(first.0, "*.png binary\n*.sheet.toml merge=crawlspace diff=crawlspace\n");
    assert_eq!(state(), first);
}

#[test]
fn git_diff_and_diff_since_speak_of_squares_and_rules() {
    let folder = branches("grow west 2", "name Other");
    assert!(git(&folder, "diff HEAD~1").contains("floor 1 grew 2 west"));
    folder.write("crawlspace.toml", "[measures]\nstep = 0.7\n");
    for path in [".", "my levels", SHEET, "crawlspace.toml"] {
        let out = folder.run(&["diff", "--since", "HEAD~1", path]).out;
        assert!(out.contains("floor 1 grew 2 west") && out.contains("measures.step changed from"), "{path}: {out}");
    }
    let unknown = folder.run(&["diff", "--since", "nowhere", "."]);
    assert!(unknown.status == 2 && unknown.err.contains("nowhere"), "{}", unknown.err);
    assert_eq!(git(&folder, "status --porcelain"), "?? crawlspace.toml\n");
}

#[test]
fn one_key_marks_what_differs_from_the_last_commit() {
    let folder = branches("grow west 2", "name Other");
    let mut session = Session::open_sheet(&folder.path(SHEET)).unwrap();
    let mut screen = |keys: &str| {
        press(&mut session.editor, keys);
        session.perform_effects();
        session.editor.run_job_now();
        frame(&mut session.editor, 80, 24).join("\n")
    };
    assert!(screen("B").contains("nothing differs from the last commit"));
    let marked = screen("lj~l");
    assert!(marked.contains("4,2 became water") && marked.matches('*').count() == 2, "{marked}");
    assert!(!screen("B").contains('*'));
}
