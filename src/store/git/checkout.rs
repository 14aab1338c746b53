//! Lays out the sheets and rules files of an old commit, as they would stand beside those of the
//! working tree.

use std::fs;
use std::path::{Path, PathBuf};

use tempfile::TempDir;

use super::{Git, GitError, Repository};
use crate::store::{EXTENSION, Project, absolute, read_if_there};

const SYMLINK: &str = "120000";
const SUBMODULE: &str = "160000";

/// The sheets and rules files of one commit, in a folder that goes when this does.
pub(crate) struct Checkout {
    folder: TempDir,
    root: PathBuf,
}

/// A line of `git ls-files --stage`.
struct StagedFile<'a> {
    mode: &'a str,
    object: &'a str,
    path: &'a str,
}

impl Repository {
    pub(crate) fn check_out(&self, revision: &str) -> Result<Checkout, GitError> {
        let checkout =
            Checkout { folder: tempfile::tempdir().map_err(failed)?, root: self.root.clone() };
        lay_out(&self.root, revision, &checkout.path_of(&self.root))?;
        // Rules from above the repository hold for the old sheets too, and any above the temporary
        // folder must not.
        let outside = Project::candidates(&self.root)
            .into_iter()
            .find_map(|file| read_if_there(&file).ok()?);
        fs::write(checkout.folder.path().join(Project::FILE_NAME), outside.unwrap_or_default())
            .map_err(failed)?;
        Ok(checkout)
    }
}

impl Checkout {
    /// Where the commit's version of a file or a folder of the repository is, if the commit has it.
    pub(crate) fn path_of(&self, path: &Path) -> PathBuf {
        let whole = if path.is_dir() {
            dunce::canonicalize(path).unwrap_or_else(|_| absolute(path))
        } else {
            absolute(path)
        };
        self.folder
            .path()
            .join("tree")
            .join(whole.strip_prefix(&self.root).unwrap_or(Path::new("")))
    }
}

fn failed(error: std::io::Error) -> GitError {
    GitError::TemporaryFolder(error.kind())
}

/// Writes the files that `revision` has in the working tree at `root` to the folder `tree`.
fn lay_out(root: &Path, revision: &str, tree: &Path) -> Result<(), GitError> {
    let scratch = tempfile::tempdir().map_err(failed)?;
    let index = scratch.path().join("index");
    let git = Git::at(root);
    let old = git.with_index(&index);
    old.run(&["read-tree", "--no-sparse-checkout", "--end-of-options", revision])?;
    let patterns = [format!("*{EXTENSION}"), format!("*{}", Project::FILE_NAME)];
    let list = |options: &[&str]| {
        git.run(&[&["ls-files", "-z"], options, &["--", &patterns[0], &patterns[1]]].concat())
    };
    // A sparse checkout leaves files out of the working tree, which has not deleted them.
    let tagged = list(&["-t"])?;
    let is_left_out = |path: &&str| !root.join(path).exists();
    let left_out: Vec<_> = tagged
        .split_terminator('\0')
        .filter_map(|line| line.strip_prefix("S "))
        .filter(is_left_out)
        .collect();
    // What git does not track has no old version, so it is taken to be unchanged.
    let ignored = list(&["--others", "--ignored", "--exclude-standard"])?;
    let mut untracked: Vec<_> = ignored.split_terminator('\0').collect();
    let mut wanted = String::new();
    let staged = old.run(&["ls-files", "-z", "--stage"])?;
    for StagedFile { mode, object, path } in
        staged.split_terminator('\0').filter_map(StagedFile::read)
    {
        if mode == SUBMODULE && root.join(path).join(".git").exists() {
            lay_out(&root.join(path), object, &tree.join(path)).map_err(|cause| {
                GitError::InSubmodule { path: path.to_owned(), cause: Box::new(cause) }
            })?;
        }
        if !(path.ends_with(EXTENSION) || path.ends_with(Project::FILE_NAME))
            || left_out.contains(&path)
        {
            continue;
        }
        if mode == SYMLINK {
            // A link would lead nowhere from the temporary folder, so it becomes the file that it
            // led to.
            let Some(target) = git.object(&format!("{revision}:{path}"))? else {
                untracked.push(path);
                continue;
            };
            old.run(&["update-index", "--cacheinfo", &format!("100644,{target},{path}")])?;
        }
        wanted.extend([path, "\0"]);
    }
    for path in untracked {
        if let Ok(bytes) = fs::read(root.join(path)) {
            let copy = tree.join(path);
            fs::create_dir_all(copy.parent().unwrap_or(tree))
                .and_then(|()| fs::write(copy, bytes))
                .map_err(failed)?;
        }
    }
    let prefix = format!("--prefix={}/", tree.display());
    old.run_with(&["checkout-index", "--force", "-z", "--stdin", &prefix], wanted.as_bytes())
        .map(drop)
}

impl<'a> StagedFile<'a> {
    fn read(line: &'a str) -> Option<Self> {
        let (facts, path) = line.split_once('\t')?;
        let mut facts = facts.split(' ');
        Some(Self { mode: facts.next()?, object: facts.next()?, path })
    }
}
