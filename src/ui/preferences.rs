//! The user's config and theme, as last read. What cannot be read stays as it was.

use std::path::{Path, PathBuf};

use crate::editor::{Config, Editor, Outcome};
use crate::look::{Theme, ThemeError};
use crate::store::{StoreError, user};
use crate::text::Settings;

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
        self.read_theme(&name, &user::theme_names()).map_err(|error| error.to_string())?;
        self.chosen_theme = Some(name);
        Ok(())
    }

    /// Reads both again, gives the editor its keys, and tells it what is wrong or has been mended.
    pub fn load(&mut self, editor: &mut Editor) {
        let path = user::config_path();
        self.files = path.iter().cloned().collect();
        let settings = path.as_deref().map_or(Ok(None), |path| self.read_config(path));
        let name = self.chosen_theme.as_ref().unwrap_or(&self.config.theme).clone();
        editor.user.themes = user::theme_names();
        let outcome = match (self.read_theme(&name, &editor.user.themes), settings, path) {
            (_, Err(error), _) => Err(format!("{error} (until that is mended, none of the file is used)")),
            (Err(ThemeError::Unknown(cause)), Ok(Some(settings)), Some(path)) if self.chosen_theme.is_none() => {
                Err(StoreError::in_text(&path, settings.error_at(&["theme".to_owned()], cause)).to_string())
            }
            (theme, ..) => theme.map_err(|error| error.to_string()),
        };
        editor.user.keymap.clone_from(&self.config.keymap);
        if std::mem::replace(&mut self.is_broken, outcome.is_err()) && outcome.is_ok() {
            editor.say("the config and the theme are in force again");
        }
        editor.report(outcome);
    }

    fn read_config(&mut self, path: &Path) -> Result<Option<Settings>, StoreError> {
        let settings = user::read_settings(path)?;
        let config = settings.as_ref().map(Config::read).transpose();
        self.config = config.map_err(|error| StoreError::in_text(path, error))?.unwrap_or_default();
        Ok(settings)
    }

    fn read_theme(&mut self, name: &str, names: &[String]) -> Result<(), ThemeError> {
        self.theme = user::theme(name, user::colour_depth(), names, &mut self.files)?;
        Ok(())
    }
}
