//! Gets a sheet from wherever it comes from.

use std::path::{Path, PathBuf};

use crate::editor::{SAMPLES, SheetSource};
use crate::exchange::{self, ImportOptions};
use crate::generate::generate;
use crate::store::{self, EXTENSION, Opened, Project, StoreError, with_extension};

/// A sheet that is ready to be opened in the editor.
pub(crate) struct Fetched {
    pub opened: Opened,
    /// The file's bytes, if it is a file yet.
    pub known: Option<Vec<u8>>,
    /// The file that it was imported from, and what the import has to say.
    pub imported: Option<(PathBuf, Vec<String>)>,
}

impl Fetched {
    pub(crate) fn file(path: &Path, bytes: Vec<u8>) -> Result<Self, StoreError> {
        Ok(Self {
            opened: Opened::from_bytes(path, bytes.clone())?,
            known: Some(bytes),
            imported: None,
        })
    }
}

/// A sheet that has no file yet is given a name in `folder` that nothing else has.
pub(crate) fn fetch(source: &SheetSource, folder: &Path) -> Result<Fetched, StoreError> {
    match source {
        SheetSource::File(path) => {
            let path = with_extension(path);
            match store::read_if_there(&path)? {
                Some(bytes) if exchange::is_foreign(&path, &bytes) => {
                    fetch(&SheetSource::Import(path, ImportOptions::default()), folder)
                }
                Some(bytes) => Fetched::file(&path, bytes),
                None => fileless(&path, store::new_sheet(&path, None)),
            }
        }
        SheetSource::Sample(name) => {
            let sample = SAMPLES.iter().find(|sample| sample.name == name).unwrap_or(&SAMPLES[0]);
            fileless(&unused_path(folder, sample.name), sample.text.to_owned())
        }
        SheetSource::New => fetch(&SheetSource::File(unused_path(folder, "untitled")), folder),
        SheetSource::Import(path, options) => {
            let sheet = unused_path(folder, &store::sheet_name(path));
            let imported = exchange::import(path, options, &Project::of(&sheet)?.rules)?;
            unsaved(&sheet, imported.text).map(|fetched| Fetched {
                imported: Some((path.clone(), imported.report)),
                ..fetched
            })
        }
        SheetSource::Generated(options) => {
            let path = unused_path(folder, &format!("dungeon-{}", options.seed));
            let text = generate(options, &Project::of(&path)?.rules)
                .map_err(|cause| StoreError::new(&path, cause))?;
            unsaved(&path, text)
        }
    }
}

/// A sheet that can be made again at any time, so leaving it untouched loses nothing.
fn fileless(path: &Path, text: String) -> Result<Fetched, StoreError> {
    Ok(Fetched {
        opened: Opened::from_bytes(path, text.into_bytes())?,
        known: None,
        imported: None,
    })
}

/// A sheet that counts as unsaved work from the start.
fn unsaved(path: &Path, text: String) -> Result<Fetched, StoreError> {
    let mut fetched = fileless(path, text)?;
    fetched.opened.checked.set_saved(false);
    Ok(fetched)
}

fn unused_path(folder: &Path, name: &str) -> PathBuf {
    let numbered = (2..).map(|number| format!("{name}-{number}"));
    let mut paths =
        std::iter::once(name.to_owned()).chain(numbered).map(|name| folder.join(name + EXTENSION));
    paths.find(|path| !path.exists()).unwrap_or_default()
}
