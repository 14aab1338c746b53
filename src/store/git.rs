//! Asks git for old versions of files, and sets a repository up.

use std::ffi::OsStr;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use tempfile::TempDir;

use super::{EXTENSION, Expected, Project, StoreError, absolute, read_if_there, save};

/// The name that the repository knows the merge driver and the diff driver by.
const DRIVER: &str = "crawlspace";

pub struct Repository {
    pub root: PathBuf,
}

/// The sheets and rules files of one commit, in a folder that goes when this does.
pub struct Checkout {
    folder: TempDir,
    root: PathBuf,
}

/// Runs git in a folder, and returns what it prints. An error is git's own first line.
fn git(folder: &Path, arguments: &[&dyn AsRef<OsStr>], index: Option<&Path>, input: &[u8]) -> Result<Vec<u8>, String> {
    let mut command = Command::new("git");
    command.arg("-C").arg(folder).args(arguments).envs(index.map(|index| ("GIT_INDEX_FILE", index)));
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut child = command.spawn().map_err(|error| format!("cannot run git: {}", error.kind()))?;
    // If git has stopped reading, its status says why.
    _ = child.stdin.take().map(|mut stdin| stdin.write_all(input));
    let output = child.wait_with_output().map_err(|error| format!("cannot run git: {}", error.kind()))?;
    let said = String::from_utf8_lossy(&output.stderr);
    let cause = said.lines().next().unwrap_or("git failed").trim_start_matches("fatal: ");
    if output.status.success() { Ok(output.stdout) } else { Err(cause.to_owned()) }
}

/// The nearest folder that is there, at a path or above it.
fn folder_at(path: &Path) -> PathBuf {
    absolute(path).ancestors().find(|folder| folder.is_dir()).unwrap_or(Path::new(".")).to_owned()
}

/// A file as the last commit has it.
pub fn last_committed(path: &Path) -> Result<Vec<u8>, StoreError> {
    Repository::around(path)?;
    let name = format!("HEAD:./{}", path.file_name().unwrap_or_default().to_string_lossy());
    git(&folder_at(path), &[&"cat-file", &"--filters", &name], None, b"")
        .map_err(|_| StoreError::new(path, "is not in the last commit"))
}

impl Repository {
    /// The repository that a file or a folder is in.
    pub fn around(path: &Path) -> Result<Self, StoreError> {
        let folder = folder_at(path);
        let up =
            git(&folder, &[&"rev-parse", &"--show-cdup"], None, b"").map_err(|cause| StoreError::new(path, cause))?;
        let levels = String::from_utf8_lossy(&up).matches("..").count();
        let folder = dunce::canonicalize(&folder).unwrap_or(folder);
        Ok(Self { root: folder.ancestors().nth(levels).unwrap_or(&folder).to_owned() })
    }

    pub fn check_out(&self, revision: &str) -> Result<Checkout, String> {
        let failed = |error: std::io::Error| format!("cannot make a temporary folder: {}", error.kind());
        let checkout = Checkout { folder: tempfile::tempdir().map_err(failed)?, root: self.root.clone() };
        let (index, tree) = (checkout.folder.path().join("index"), checkout.path_of(&self.root));
        let run = |arguments: &[&dyn AsRef<OsStr>], input: &[u8]| git(&self.root, arguments, Some(&index), input);
        run(&[&"read-tree", &"--end-of-options", &revision], b"")?;
        let [sheets, rules] = [EXTENSION, Project::FILE_NAME].map(|ending| format!("*{ending}"));
        let files = run(&[&"ls-files", &"-z", &"--", &sheets, &rules], b"")?;
        run(&[&"checkout-index", &"-z", &"--stdin", &format!("--prefix={}/", tree.display())], &files)?;
        // Rules from above the repository hold for the old sheets too, and any above the temporary folder must not.
        let outside = Project::candidates(&self.root).into_iter().find_map(|file| read_if_there(&file).ok()?);
        std::fs::write(checkout.folder.path().join(Project::FILE_NAME), outside.unwrap_or_default()).map_err(failed)?;
        Ok(checkout)
    }

    /// Has git merge and compare sheets with `program`. Returns whether `.gitattributes` had to be changed.
    pub fn set_up_drivers(&self, program: &Path) -> Result<bool, StoreError> {
        // Git runs these with `sh` on every system.
        let program = format!("'{}'", program.to_string_lossy().replace('\'', r"'\''"));
        let settings = [
            (format!("merge.{DRIVER}.name"), "Crawlspace sheets".to_owned()),
            (format!("merge.{DRIVER}.driver"), format!("{program} merge %O %A %B --path %P")),
            (format!("diff.{DRIVER}.command"), format!("{program} git-diff --")),
        ];
        for (key, value) in settings {
            git(&self.root, &[&"config", &"--local", &"--replace-all", &key, &value], None, b"")
                .map_err(|cause| StoreError::new(&self.root, cause))?;
        }
        let (path, line) = (self.root.join(".gitattributes"), format!("*{EXTENSION} merge={DRIVER} diff={DRIVER}"));
        let old = read_if_there(&path)?;
        let text = String::from_utf8_lossy(old.as_deref().unwrap_or_default());
        if text.lines().any(|old| old.split_whitespace().eq(line.split(' '))) {
            return Ok(false);
        }
        let line_end = if text.contains("\r\n") { "\r\n" } else { "\n" };
        let gap = if text.is_empty() || text.ends_with('\n') { "" } else { line_end };
        let new = [old.as_deref().unwrap_or_default(), format!("{gap}{line}{line_end}").as_bytes()].concat();
        save(&path, &new, old.as_deref().map_or(Expected::NoFile, Expected::Bytes))?;
        Ok(true)
    }
}

impl Checkout {
    /// Where the commit's version of a file or a folder of the repository is, if the commit has it.
    pub fn path_of(&self, path: &Path) -> PathBuf {
        let whole =
            if path.is_dir() { dunce::canonicalize(path).unwrap_or_else(|_| absolute(path)) } else { absolute(path) };
        self.folder.path().join("tree").join(whole.strip_prefix(&self.root).unwrap_or(Path::new("")))
    }
}
