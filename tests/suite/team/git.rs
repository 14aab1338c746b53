//! Real git, through the driver that `init --git` sets up.

use std::process::Command;

use crawlspace::unstable::session::Session;

use super::conflicts::messages;
use super::{HALL, edited, meaning, merged};
use crate::support::{BINARY, Folder, frame, press};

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
    (
        output.status.success(),
        String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned(),
    )
}

fn git(folder: &Folder, line: &str) -> String {
    let (is_done, said) = try_git(folder, line);
    assert!(is_done, "git {line}: {said}");
    said
}

/// A repository on the branch `main`, set up for sheets, with one commit of these files.
fn repository(files: &[(&str, &str)]) -> Folder {
    let folder = Folder::new();
    git(&folder, "init -q -b main");
    assert_eq!(folder.run(&["init", "--git"]).status, 0);
    commit(&folder, files);
    folder
}

fn commit(folder: &Folder, files: &[(&str, &str)]) {
    for (name, text) in files {
        folder.write(name, text);
    }
    git(folder, "add .");
    git(folder, "commit -qm edits");
}

/// Commits some files on a new branch, `topic`, and others on `main`.
fn diverge(folder: &Folder, main: &[(&str, &str)], topic: &[(&str, &str)]) {
    git(folder, "checkout -qb topic");
    commit(folder, topic);
    git(folder, "checkout -q main");
    commit(folder, main);
}

/// A repository on the branch `main`, with a branch `topic`. Each has run its commands on the
/// sheet.
fn branches(main: &str, topic: &str) -> Folder {
    let folder = repository(&[(SHEET, HALL)]);
    diverge(&folder, &[(SHEET, &edited(HALL, main))], &[(SHEET, &edited(HALL, topic))]);
    folder
}

#[test]
fn git_merge_and_git_rebase_put_the_chest_on_its_square() {
    for lines in [&["merge topic -m merged"][..], &["checkout -q topic", "rebase main"]] {
        let folder = branches("grow west 2", "goto 5,3 | place chest id=c");
        for line in lines {
            git(&folder, line);
        }
        assert_eq!(
            meaning(&folder.read(SHEET)),
            meaning(&edited(HALL, "grow west 2 | goto 7,3 | place chest id=c"))
        );
        assert_eq!(git(&folder, "status --porcelain"), "");
    }
}

#[test]
fn a_conflict_stops_git_and_leaves_a_sheet_that_opens() {
    let folder = branches("goto 2,2 | paint water", "goto 2,2 | paint narrow");
    let (is_done, said) = try_git(&folder, "merge topic -m merged");
    assert!(
        !is_done && said.contains("my levels/hall.sheet.toml:") && said.contains("with 1 conflict"),
        "{said}"
    );
    assert_eq!(folder.run(&["check", SHEET]).status, 1);
    assert_eq!(folder.run(&["apply", SHEET, "resolve theirs all"]).status, 0);
    git(&folder, "commit -qam merged");
    assert_eq!(meaning(&folder.read(SHEET)), meaning(&edited(HALL, "goto 2,2 | paint narrow")));
}

#[test]
fn init_keeps_other_attributes_replaces_its_old_line_and_can_be_run_twice() {
    let folder = Folder::new();
    assert_eq!(folder.run(&["init", "--git"]).status, 2);
    git(&folder, "init -q");
    git(&folder, "config diff.crawlspace.command gone");
    folder.write(".gitattributes", "*.sheet.toml merge=crawlspace diff=crawlspace\n*.png binary");
    let state = || {
        assert_eq!(folder.run(&["init", "--git"]).status, 0);
        [".gitattributes", ".git/config", ".git/info/attributes"].map(|name| folder.read(name))
    };
    let first = state();
    let shared: Vec<_> = first[0].lines().filter(|line| !line.starts_with('#')).collect();
    assert_eq!(shared, ["*.png binary", "*.sheet.toml merge=binary"]);
    assert!(!first[1].contains("gone"));
    assert_eq!(state(), first);
}

#[test]
fn a_clone_that_is_not_set_up_stops_and_can_be_set_up_then() {
    let folder = branches("grow west 2", "goto 5,3 | place chest id=c");
    git(&folder, "config --remove-section merge.crawlspace");
    folder.write(".git/info/attributes", "");
    assert!(!try_git(&folder, "merge topic -m merged").0);
    assert_eq!(folder.run(&["init", "--git"]).status, 0);
    git(&folder, "checkout -m -- .");
    assert_eq!(
        meaning(&folder.read(SHEET)),
        meaning(&edited(HALL, "grow west 2 | goto 7,3 | place chest id=c"))
    );
}

#[test]
fn branches_that_each_kept_their_own_square_still_clash() {
    let folder = branches("goto 2,2 | paint water", "goto 2,2 | paint narrow");
    git(&folder, "branch before");
    for (branch, other) in [("main", "topic"), ("topic", "before")] {
        git(&folder, &format!("checkout -q {branch}"));
        assert!(!try_git(&folder, &format!("merge {other}")).0);
        commit(&folder, &[(SHEET, &edited(&folder.read(SHEET), "resolve ours all"))]);
    }
    assert!(!try_git(&folder, "merge main -m merged").0);
    let said = messages(&folder.read(SHEET));
    assert!(
        matches!(&said[..], [only] if only.contains("ours is narrow") && only.contains("theirs is water")),
        "{said:?}"
    );
}

#[test]
fn a_merge_that_was_not_made_cannot_be_taken_for_one() {
    let ours = edited(HALL, "grow west 2");
    let unreadable = repository(&[(SHEET, HALL)]);
    diverge(&unreadable, &[(SHEET, &ours)], &[(SHEET, &format!("{HALL}name = \"Theirs\n"))]);
    let moved = branches("grow west 2", "name Theirs");
    moved.write(".git/config", moved.read(".git/config").replace("' merge", "-has-moved' merge"));
    for folder in [unreadable, moved] {
        assert!(!try_git(&folder, "merge topic -m merged").0);
        assert!(folder.read(SHEET).contains(&ours) && folder.read(SHEET).contains("Theirs"));
        let checked = folder.run(&["check", SHEET]);
        assert!(checked.status == 2 && checked.err.contains("not resolved"), "{}", checked.err);
    }
}

#[test]
fn odd_names_of_the_sheet_and_of_the_program_are_no_obstacle() {
    let name = "-x.sheet.toml";
    let folder = repository(&[(name, HALL)]);
    diverge(
        &folder,
        &[(name, &edited(HALL, "grow west 2"))],
        &[(name, &edited(HALL, "name Hall"))],
    );
    let elsewhere = Folder::new();
    let program = elsewhere.path("it's 100%A.exe");
    std::fs::hard_link(BINARY, &program)
        .or_else(|_| std::fs::copy(BINARY, &program).map(drop))
        .unwrap();
    assert!(
        Command::new(program)
            .args(["init", "--git"])
            .current_dir(folder.root())
            .output()
            .unwrap()
            .status
            .success()
    );
    git(&folder, "merge topic -m merged");
    assert_eq!(meaning(&folder.read(name)), meaning(&edited(HALL, "grow west 2 | name Hall")));
}

const GUARD: &str = "\n[[floor.thing]]\nid = \"g\"\nkind = \"guard\"\nat = [2, 2]\npost = [5, 3]\n";
const GUARD_RULES: &str = "[kind.guard]\nfields.post = \"square\"\n";

#[test]
fn a_field_that_comes_with_the_same_merge_follows_growth() {
    // The guard comes with its rules, or else it was there before them.
    for (base, guarded) in [
        (HALL.to_owned(), format!("{HALL}{GUARD}")),
        (format!("{HALL}{GUARD}"), format!("{HALL}{GUARD}# Ours.\n")),
    ] {
        for lines in [
            &["merge topic -m merged"][..],
            &["cherry-pick topic"],
            &["rebase topic"],
            &["checkout -q topic", "rebase main"],
        ] {
            let folder = repository(&[(SHEET, &base)]);
            diverge(
                &folder,
                &[(SHEET, &edited(&base, "grow west 3"))],
                &[(SHEET, &guarded), ("crawlspace.toml", GUARD_RULES)],
            );
            for line in lines {
                git(&folder, line);
            }
            assert!(
                folder.read(SHEET).contains("at = [5, 2]\npost = [8, 3]\n"),
                "{lines:?}\n{}",
                folder.read(SHEET)
            );
        }
    }
}

#[test]
fn what_may_be_a_square_in_rules_that_cannot_be_found_is_a_conflict() {
    let result = merged(HALL, &edited(HALL, "grow west 3"), &format!("{HALL}{GUARD}"));
    assert!(messages(&result)[0].contains("ours is [8, 3]; theirs is [5, 3]"), "{result}");
}

#[test]
fn the_merged_sheet_is_checked_under_the_merged_rules() {
    let base = edited(HALL, "goto 5,5 | place rest id=bed");
    let folder = repository(&[(SHEET, &base)]);
    let expecting = format!("{base}\n[[expect]]\nmonster = \"rat\"\nfrom = \"in\"\nto = \"bed\"\n");
    let giant = ("crawlspace.toml", "[monster.rat]\nwidth = 9\n");
    diverge(&folder, &[(SHEET, &expecting)], &[(SHEET, &edited(&base, "name Hall")), giant]);
    let (is_done, said) = try_git(&folder, "merge topic -m merged");
    assert!(!is_done && said.contains("1 error that neither side had"), "{said}");
}

#[test]
fn a_saved_patch_has_the_sheets() {
    let folder = repository(&[(SHEET, HALL)]);
    let wider = edited(HALL, "grow west 2");
    folder.write(SHEET, &wider);
    folder.write("saved.patch", git(&folder, "diff"));
    git(&folder, "checkout .");
    git(&folder, "apply saved.patch");
    assert_eq!(folder.read(SHEET), wider);
}

#[cfg(unix)]
#[test]
fn a_clean_tree_has_no_changes_however_it_is_laid_out() {
    let guarded = format!("{HALL}{GUARD}");
    let files = [
        ("levels/a.sheet.toml", &guarded[..]),
        ("far/b.sheet.toml", HALL),
        ("rules/game.toml", GUARD_RULES),
    ];
    let folder = repository(&files);
    let assert_clean = |shell: &str, path: &str| {
        let ran = folder.run_after(shell, &["diff", "--since", "HEAD", path]);
        assert_eq!((ran.out.as_str(), ran.err.as_str()), ("no changes\n", ""), "{shell}: {path}");
    };
    let outside = repository(&[("c.sheet.toml", HALL), ("game.toml", "[measures]\nstep = 0.7\n")]);
    std::os::unix::fs::symlink("../rules/game.toml", folder.path("levels/crawlspace.toml"))
        .unwrap();
    std::os::unix::fs::symlink(outside.path("game.toml"), folder.path("far/crawlspace.toml"))
        .unwrap();
    git(
        &folder,
        &format!(
            "-c protocol.file.allow=always submodule -q add {} module",
            outside.root().display()
        ),
    );
    commit(&folder, &[(".gitignore", "scratch*\n"), ("scratch.sheet.toml", HALL)]);
    assert_clean(":", ".");
    git(&folder, "worktree add -q scratch-tree");
    assert_clean("export GIT_DIR=$PWD/.git/worktrees/scratch-tree; cd scratch-tree", "levels");
    git(&folder, "worktree remove --force scratch-tree");
    git(&folder, "sparse-checkout set levels rules");
    assert!(!folder.path("far").exists());
    assert_clean(":", ".");
    folder.write("module/c.sheet.toml", edited(HALL, "grow west 2"));
    folder.write("rules/game.toml", "[kind.guard]\nfields.post = \"text\"\n");
    let out = folder.run(&["diff", "--since", "HEAD", "."]).out;
    assert!(
        out.contains("floor 1 grew 2 west") && out.contains("changed from \"square\" to \"text\""),
        "{out}"
    );
}

#[test]
fn the_difftool_and_diff_since_speak_of_squares_and_rules() {
    let folder = branches("grow west 2", "name Other");
    assert!(git(&folder, "difftool -y -t crawlspace HEAD~1").contains("floor 1 grew 2 west"));
    folder.write("crawlspace.toml", "[measures]\nstep = 0.7\n");
    for path in [".", "my levels", SHEET, "crawlspace.toml"] {
        let out = folder.run(&["diff", "--since", "HEAD~1", path]).out;
        assert!(
            out.contains("floor 1 grew 2 west") && out.contains("measures.step changed from"),
            "{path}: {out}"
        );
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
