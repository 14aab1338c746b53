//! Paths as GitHub and completion need them.

use std::path::MAIN_SEPARATOR;

use crawlspace::unstable::store::paths_starting;

use crate::support::{BINARY, Folder};

#[test]
fn annotations_name_files_from_the_root_of_the_repository() {
    for (marker, workspace) in [("repo/.git/HEAD", "."), ("repo/README", "repo")] {
        let folder = Folder::new();
        folder.write(marker, "");
        folder.sketch("repo/game/levels/a,b.sheet.toml", "#.#");
        folder.write("repo/other/bad.sheet.toml", "floor =");
        let mut command = assert_cmd::Command::new(BINARY);
        command
            .current_dir(folder.path("repo/game"))
            .env("GITHUB_WORKSPACE", folder.path(workspace));
        let output =
            command.args(["check", "--format", "github", "levels", "../other"]).output().unwrap();
        let out = String::from_utf8(output.stdout).unwrap();
        for wanted in [
            " file=game/levels/a%2Cb.sheet.toml,line=",
            "title=no-start::game/levels/a,b.sheet.toml:",
            "::error file=other/bad.sheet.toml,line=1,col=8,title=unreadable::other/bad.sheet.toml:1:8: ",
        ] {
            assert!(out.contains(wanted), "{wanted}\n{out}");
        }
    }
}

#[test]
fn completion_splits_at_the_systems_own_separator() {
    let folder = Folder::new();
    folder.write("levels/a.sheet.toml", "");
    let typed = format!("{}{MAIN_SEPARATOR}lev", folder.root().display());
    assert_eq!(paths_starting(&typed), [format!("{typed}els{MAIN_SEPARATOR}")]);
}
