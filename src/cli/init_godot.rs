//! `crawlspace init --godot`.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, bail};

use super::output;
use crate::exchange::godot::{self, ADDON, ADDON_FOLDER, LOOK};
use crate::store::{self, Expected, ExportFiles, StoreError, TargetState, WorkingFolder};

const PROJECT_FILE: &str = "project.godot";
const FILES: ExportFiles = ExportFiles { format: "godot" };

/// Writes the add-on, or brings it up to date, and enables it.
pub(super) fn run(overwrites: bool) -> Result<()> {
    let project_file = find_project()?;
    let before = store::read(&project_file)?;
    let after = str::from_utf8(&before)
        .map_err(|_| "it is not UTF-8, so Godot cannot read it".to_owned())
        .and_then(godot::enable_addon)
        .map_err(|cause| anyhow!("{}: {cause}", project_file.display()))?;

    let folder = project_file.with_file_name(ADDON_FOLDER);
    let is_new = !folder.exists();
    let has_changed = write_addon(&folder, overwrites)?;
    let folder = folder.display();
    output::print_line(match (is_new, has_changed) {
        (true, _) => format!("wrote {folder}"),
        (false, true) => format!("updated {folder}"),
        (false, false) => format!("{folder} is up to date"),
    })?;

    let look = project_file.with_file_name(LOOK.0);
    if !look.exists() {
        store::create(&look, LOOK.1.as_bytes(), false)?;
        output::print_line(format_args!("wrote {}, for your own scenes and materials", LOOK.0))?;
    }
    let is_enabled_now = after.as_bytes() != before;
    if is_enabled_now {
        store::save(&project_file, after.as_bytes(), Expected::Bytes(&before))
            .map_err(StoreError::from)?;
        output::print_line(format_args!("enabled it in {}", project_file.display()))?;
    }
    if is_enabled_now || has_changed {
        output::print_line("if the project is open in Godot, reload it")?;
    }
    Ok(())
}

fn find_project() -> Result<PathBuf> {
    let here = store::absolute(Path::new(PROJECT_FILE));
    let mut candidates = here.ancestors().skip(1).map(|folder| folder.join(PROJECT_FILE));
    let Some(found) = candidates.find(|file| file.is_file()) else {
        bail!("there is no {PROJECT_FILE} in this folder or above; run this in a Godot project");
    };
    Ok(WorkingFolder::current().shorten(&found).to_owned())
}

/// Returns whether any file has changed. If the user has edited one, none is written.
fn write_addon(folder: &Path, overwrites: bool) -> Result<bool> {
    for (name, text) in ADDON {
        let file = folder.join(name);
        if !overwrites && matches!(FILES.state(&file, text.as_bytes())?, TargetState::Foreign(_)) {
            bail!("{}: has been edited; add --force to replace it", file.display());
        }
    }
    fs::create_dir_all(folder).with_context(|| format!("cannot make {}", folder.display()))?;
    let mut has_changed = false;
    let mut written = BTreeSet::new();
    for (name, text) in ADDON {
        let file = folder.join(name);
        has_changed |= FILES.write(&file, text.as_bytes(), overwrites)? != TargetState::Fresh;
        written.insert(file);
    }
    // An older add-on's scripts would no longer compile. Only those that nobody has edited go.
    for file in FILES.left_over(folder, &written)? {
        fs::remove_file(&file).with_context(|| format!("cannot delete {}", file.display()))?;
        has_changed = true;
    }
    FILES.forget_deleted(folder)?;
    Ok(has_changed)
}
