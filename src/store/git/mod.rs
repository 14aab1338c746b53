//! Asks git for old versions of files, and sets a repository up.

mod checkout;
mod other_side;
mod setup;

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::thread;

pub(crate) use other_side::{OtherRules, rules_of_other_side};

use super::{StoreError, absolute};

pub(crate) struct Repository {
    pub root: PathBuf,
}

/// Why git cannot give what was asked for.
#[derive(Debug, thiserror::Error)]
pub(crate) enum GitError {
    #[error("cannot run git: {0}")]
    CannotRun(io::ErrorKind),
    /// Git has failed, with this as its first line.
    #[error("{0}")]
    Failed(String),
    #[error("cannot write to a temporary folder: {0}")]
    TemporaryFolder(io::ErrorKind),
    #[error("in {path}: {cause}")]
    InSubmodule { path: String, cause: Box<GitError> },
}

/// Runs git in one folder.
#[derive(Clone, Copy)]
struct Git<'a> {
    folder: &'a Path,
    /// A file to use in place of the repository's index.
    index: Option<&'a Path>,
}

impl<'a> Git<'a> {
    fn at(folder: &'a Path) -> Self {
        Self { folder, index: None }
    }

    fn with_index(self, index: &'a Path) -> Self {
        Self { index: Some(index), ..self }
    }

    /// What git prints.
    fn run_with(self, arguments: &[&str], input: &[u8]) -> Result<Vec<u8>, GitError> {
        let mut command = Command::new("git");
        command.arg("-C").arg(self.folder).args(arguments);
        // Git sets these for a hook, and they would make it take any folder for the top of the
        // working tree.
        for name in ["GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE"] {
            command.env_remove(name);
        }
        command.envs(self.index.map(|index| ("GIT_INDEX_FILE", index)));
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let cannot_run = |error: io::Error| GitError::CannotRun(error.kind());
        let mut child = command.spawn().map_err(cannot_run)?;
        let stdin = child.stdin.take();
        let output = thread::scope(|scope| {
            // Git answers as it reads. If it has stopped reading, its status says why.
            scope.spawn(|| stdin.map(|mut stdin| stdin.write_all(input)));
            child.wait_with_output().map_err(cannot_run)
        })?;
        let said = String::from_utf8_lossy(&output.stderr);
        let cause = said.lines().next().unwrap_or("git failed").trim_start_matches("fatal: ");
        if output.status.success() {
            Ok(output.stdout)
        } else {
            Err(GitError::Failed(cause.to_owned()))
        }
    }

    fn text_with(self, arguments: &[&str], input: &[u8]) -> Result<String, GitError> {
        Ok(String::from_utf8_lossy(&self.run_with(arguments, input)?).into_owned())
    }

    fn run(self, arguments: &[&str]) -> Result<String, GitError> {
        self.text_with(arguments, b"")
    }

    /// The object that holds the file `COMMIT:PATH`, through any symlinks. `None` if the commit has
    /// no such file.
    fn object(self, name: &str) -> Result<Option<String>, GitError> {
        let asked = format!("{name}\n");
        let found = self.text_with(
            &["cat-file", "--batch-check=%(objecttype) %(objectname)", "--follow-symlinks"],
            asked.as_bytes(),
        )?;
        Ok(found.trim_end().strip_prefix("blob ").map(str::to_owned))
    }
}

/// The nearest folder that is there, at a path or above it.
fn folder_at(path: &Path) -> PathBuf {
    absolute(path).ancestors().find(|folder| folder.is_dir()).unwrap_or(Path::new(".")).to_owned()
}

/// A file as the last commit has it.
pub(crate) fn last_committed(path: &Path) -> Result<Vec<u8>, StoreError> {
    Repository::around(path)?;
    let real = dunce::canonicalize(path).unwrap_or_else(|_| path.to_owned());
    let name = format!("HEAD:./{}", real.file_name().unwrap_or_default().to_string_lossy());
    let committed = Git::at(&folder_at(&real)).run_with(&["cat-file", "--filters", &name], b"");
    committed.map_err(|_| StoreError::new(path, "is not in the last commit"))
}

impl Repository {
    /// The repository that a file or a folder is in.
    pub(crate) fn around(path: &Path) -> Result<Self, StoreError> {
        let folder = folder_at(path);
        let up = Git::at(&folder)
            .run(&["rev-parse", "--show-cdup"])
            .map_err(|cause| StoreError::new(path, cause.to_string()))?;
        let levels = up.matches("..").count();
        let folder = dunce::canonicalize(&folder).unwrap_or(folder);
        Ok(Self { root: folder.ancestors().nth(levels).unwrap_or(&folder).to_owned() })
    }
}
