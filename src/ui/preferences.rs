//! The user's config and theme, as last read. What cannot be read stays as it was.

use std::path::{Path, PathBuf};

use crate::editor::{Config, Editor, Outcome};
use crate::look::{Theme, ThemeError};
use crate::store::{StoreError, user};

pub struct Preferences {
    pub config: Config,
    pub theme: Theme,
    /// The config file, and every theme file that was looked for.
    pub files: Vec<PathBuf>,
    /// From `--theme` or `:theme`. It overrides the config's.
    chosen_theme: Option<String>,
    is_broken: bool,
}

impl Preferences {
    pub fn new() -> Self {
        let theme = Theme::built_in("dark", user::colour_depth());
        Self { config: Config::default(), theme, files: Vec::new(), chosen_theme: None, is_broken: false }
    }

    pub fn choose_theme(&mut self, name: String) -> Outcome {
        self.read_theme(&name).map_err(|error| error.to_string())?;
        self.chosen_theme = Some(name);
        Ok(())
    }

    /// Reads both again, gives the editor its keys, and tells it what is wrong or has been mended.
    pub fn load(&mut self, editor: &mut Editor) {
        let path = user::config_path();
        self.files = path.iter().cloned().collect();
        let config = path.as_deref().map_or(Ok(()), |path| self.read_config(path));
        let config = config.map_err(|error| format!("{error} (until that is mended, none of the file is used)"));
        let name = self.chosen_theme.as_ref().unwrap_or(&self.config.theme).clone();
        let theme = self.read_theme(&name).map_err(|error| match (error, path, self.config.theme_position) {
            (ThemeError::Unknown(cause), Some(path), position @ Some(_)) if self.chosen_theme.is_none() => {
                StoreError { position, ..StoreError::new(&path, cause) }.to_string()
            }
            (error, ..) => error.to_string(),
        });
        editor.keymap.clone_from(&self.config.keymap);
        editor.catalogue.themes = user::theme_names();
        let outcome = config.and(theme);
        if std::mem::replace(&mut self.is_broken, outcome.is_err()) && outcome.is_ok() {
            editor.say("the config and the theme are in force again");
        }
        editor.report(outcome);
    }

    fn read_config(&mut self, path: &Path) -> Result<(), StoreError> {
        let config = user::read_settings(path)?.map(|settings| Config::read(&settings)).transpose();
        self.config = config.map_err(|error| StoreError::in_text(path, error))?.unwrap_or_default();
        Ok(())
    }

    fn read_theme(&mut self, name: &str) -> Result<(), ThemeError> {
        self.theme = user::theme(name, user::colour_depth(), &mut self.files)?;
        Ok(())
    }
}
