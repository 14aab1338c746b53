//! Finds the rules of the branch that is being merged in. Git gives a merge driver three versions
//! of one file and no more, and the working tree still has our rules.

use std::path::Path;

use super::Git;
use crate::store::Project;

/// The rules file that a sheet had, in two commits. A commit that had none has no bytes.
pub(crate) struct OtherRules {
    pub base: Vec<u8>,
    pub theirs: Vec<u8>,
}

/// `sheet` is from the top of the repository, which is where git runs a driver. `None` if no commit
/// that we lack has `their_version` there.
pub(crate) fn rules_of_other_side(sheet: &Path, their_version: &[u8]) -> Option<OtherRules> {
    let git = Git::at(Path::new("."));
    let theirs = commit_with(git, sheet, their_version)?;
    let base = git.run(&["merge-base", "HEAD", &theirs]).ok();
    let base = base.map(|base| rules_in(git, base.trim_end(), sheet)).unwrap_or_default();
    Some(OtherRules { base, theirs: rules_in(git, &theirs, sheet) })
}

/// `git merge` names its commit in the environment. A rebase, a cherry-pick and a stash name none,
/// so after that comes every commit that we lack, newest first.
fn commit_with(git: Git, sheet: &Path, version: &[u8]) -> Option<String> {
    let named = std::env::vars_os()
        .filter_map(|(name, _)| Some(name.to_str()?.strip_prefix("GITHEAD_")?.to_owned()));
    let mut commits: Vec<String> = named.collect();
    let unmerged = git.run(&["rev-list", "--all", "--reflog", "--not", "HEAD"]).ok()?;
    commits.extend(unmerged.lines().map(str::to_owned));
    let wanted = git.text_with(&["hash-object", "--no-filters", "--stdin"], version).ok()?;
    let asked: String =
        commits.iter().map(|commit| format!("{commit}:{}\n", sheet.display())).collect();
    let found =
        git.text_with(&["cat-file", "--batch-check=%(objectname)"], asked.as_bytes()).ok()?;
    commits
        .into_iter()
        .zip(found.lines())
        .find(|(_, object)| *object == wanted.trim_end())
        .map(|(commit, _)| commit)
}

/// The nearest rules file at or above a sheet in one commit.
fn rules_in(git: Git, commit: &str, sheet: &Path) -> Vec<u8> {
    for folder in sheet.ancestors().skip(1) {
        let file = folder
            .join(Project::FILE_NAME)
            .to_string_lossy()
            .replace(std::path::MAIN_SEPARATOR, "/");
        if let Ok(Some(object)) = git.object(&format!("{commit}:{file}")) {
            return git.run_with(&["cat-file", "blob", &object], b"").unwrap_or_default();
        }
    }
    Vec::new()
}
