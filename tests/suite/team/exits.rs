//! An exit's `to` in a merge and in a diff.

use super::diffs::diff;
use super::{HALL, edited, merged_edits};
use crate::support::{Folder, faults, read};

fn with_exit() -> String {
    edited(HALL, "goto 5,5 | place exit id=out")
}

#[test]
fn a_merge_takes_it_from_one_side_and_disputes_it_between_two() {
    let base = with_exit();
    let ours = "goto out | set to=crypt/in";
    let text = merged_edits(&base, ours, "goto out | move 6,6 | rename in porch");
    let checked = read(&text);
    let (_, exit) = checked.plan().named("out").unwrap();
    assert_eq!(exit.to.as_ref().unwrap().as_str(), "crypt/in");
    assert_eq!(exit.at.to_string(), "6,6");
    assert!(faults(&checked).is_empty(), "{text}");

    let text = merged_edits(&base, ours, "goto out | set to=tomb/in");
    assert_eq!(faults(&read(&text)), ["merge-conflict 5,5"]);
}

#[test]
fn a_diff_gives_the_new_destination() {
    let old = edited(&with_exit(), "goto out | set to=crypt/gate");
    let out = diff(&old, &edited(&old, "goto out | set to=tomb/gate"), &[]).out;
    let line = out.lines().find(|line| line.contains("the exit `out` at 5,5")).unwrap();
    assert!(line.contains("tomb/gate"), "{out}");
}

#[test]
fn a_diff_of_folders_finds_an_exit_that_another_sheets_change_has_broken() {
    let folder = Folder::new();
    let hall = edited(&with_exit(), "goto out | set to=crypt/in");
    folder.write("old/hall.sheet.toml", &hall);
    folder.write("new/hall.sheet.toml", &hall);
    folder.write("old/crypt.sheet.toml", HALL);
    folder.write("new/crypt.sheet.toml", edited(HALL, "rename in porch"));
    let out = folder.run_ok(&["diff", "old", "new"]);
    assert!(out.contains("no thing in crypt has that id"), "{out}");
}
