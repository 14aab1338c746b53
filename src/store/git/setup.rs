//! Sets a clone up to merge sheets with this program.

use std::path::Path;

use super::{Git, Repository};
use crate::store::{EXTENSION, Expected, StoreError, read_if_there, save};

/// What git runs when the program has not merged at all: a version cannot be read, or the program
/// has moved. Git would leave our version as it is, and that looks merged. So this puts both
/// versions between markers, which no command takes.
const MARK_AS_UNMERGED: &str = "{ echo '<<<<<<< ours'; cat %A; echo; echo '======='; cat %B; \
                                echo; echo '>>>>>>> theirs'; } > %O; cat %O > %A; exit 1";

const ADVICE: &str = "# Sheets must not be merged by lines. Run `crawlspace init --git` in your \
                      clone, and git can merge them.";

impl Repository {
    /// Has git merge sheets with `program`, and offers it as a difftool. Returns whether
    /// `.gitattributes` had to be changed.
    ///
    /// `.gitattributes` is shared, and only forbids merging by lines, so that a clone which has not
    /// been set up stops. The clone's own attributes override that, and name the driver.
    pub(crate) fn set_up(&self, program: &Path) -> Result<bool, StoreError> {
        let git = Git::at(&self.root);
        let run = |arguments: &[&str]| {
            git.run(arguments).map_err(|cause| StoreError::new(&self.root, cause.to_string()))
        };
        // Git runs these with `sh` on every system, and in a driver it fills in whatever follows a
        // `%`.
        let program = format!("'{}'", program.to_string_lossy().replace('\'', r"'\''"));
        let merge = format!("{} merge --path=%P %O %A %B", program.replace('%', "%%"));
        let driver = format!(
            "{merge}; status=$?; if [ $status -le 1 ]; then exit $status; fi; {MARK_AS_UNMERGED}"
        );
        let difftool = format!("{program} git-diff -- \"$MERGED\" \"$LOCAL\" \"$REMOTE\"");
        for (key, value) in [
            ("merge.crawlspace.name", "Crawlspace sheets"),
            ("merge.crawlspace.driver", &driver),
            ("difftool.crawlspace.cmd", &difftool),
        ] {
            run(&["config", "--local", "--replace-all", key, value])?;
        }
        // A diff driver would leave the sheets out of every patch. This fails if there is none.
        _ = run(&["config", "--local", "--remove-section", "diff.crawlspace"]);
        let own = self.root.join(run(&["rev-parse", "--git-path", "info/attributes"])?.trim_end());
        if let Some(folder) = own.parent() {
            std::fs::create_dir_all(folder)
                .map_err(|error| StoreError::io(folder, "cannot make", &error))?;
        }
        add_attributes(&own, &[&format!("*{EXTENSION} merge=crawlspace")])?;
        add_attributes(
            &self.root.join(".gitattributes"),
            &[ADVICE, &format!("*{EXTENSION} merge=binary")],
        )
    }
}

/// Adds some lines to a file of attributes, unless it has the last of them. A line that names this
/// program's diff driver is taken out. Returns whether the file changed.
fn add_attributes(path: &Path, lines: &[&str]) -> Result<bool, StoreError> {
    let old = read_if_there(path)?;
    let says = |line: &[u8], wanted: &str| {
        String::from_utf8_lossy(line).split_whitespace().eq(wanted.split(' '))
    };
    let outdated = format!("*{EXTENSION} merge=crawlspace diff=crawlspace");
    let mut kept: Vec<&[u8]> =
        old.iter().flat_map(|old| old.split_inclusive(|byte| *byte == b'\n')).collect();
    let line_end = if kept.iter().any(|line| line.ends_with(b"\r\n")) { "\r\n" } else { "\n" };
    kept.retain(|line| !says(line, &outdated));
    let mut new = kept.concat();
    if !kept.iter().any(|line| lines.last().is_some_and(|last| says(line, last))) {
        if !new.is_empty() && !new.ends_with(b"\n") {
            new.extend(line_end.bytes());
        }
        for line in lines {
            new.extend(line.bytes().chain(line_end.bytes()));
        }
    }
    if old.as_ref() == Some(&new) {
        return Ok(false);
    }
    save(path, &new, old.as_deref().map_or(Expected::NoFile, Expected::Bytes))?;
    Ok(true)
}
