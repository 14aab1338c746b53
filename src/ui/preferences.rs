//! The user's config and theme, as last read. What cannot be read stays as it was.

use std::path::{Path, PathBuf};

use crate::editor::{Config, Editor, KnownNames, Outcome};
use crate::look::{Theme, ThemeError};
use crate::sheet::words;
use crate::store::{self, StoreError, user};
use crate::text::ReadError;

pub(crate) struct Preferences {
    pub config: Config,
    pub theme: Theme,
    /// The config file, and every theme file that was looked for.
    pub files: Vec<PathBuf>,
    /// From `--theme` or `:theme`. It overrides the config's.
    chosen_theme: Option<String>,
    /// What was wrong at the last reading.
    mistakes: Vec<String>,
}

impl Preferences {
    pub(crate) fn new() -> Self {
        let theme = Theme::built_in("dark", user::colour_depth());
        Self {
            config: Config::default(),
            theme,
            files: Vec::new(),
            chosen_theme: None,
            mistakes: Vec::new(),
        }
    }

    pub(crate) fn choose_theme(&mut self, name: String) -> Outcome {
        self.read_theme(&name, &user::theme_names()).map_err(|error| error.to_string())?;
        self.chosen_theme = Some(name);
        Ok(())
    }

    /// Reads both again, gives the editor its keys, and tells it what is newly wrong or has been
    /// mended.
    pub(crate) fn load(&mut self, editor: &mut Editor) {
        let path = user::config_path();
        let mut mistakes = Vec::new();
        self.files = path.iter().cloned().collect();
        editor.user.themes = user::theme_names();
        if let Some(path) = &path {
            let known = KnownNames { rules: editor.plan().rules(), themes: &editor.user.themes };
            mistakes = self.read_config(path, known).unwrap_or_else(|error| {
                vec![format!("{error} (until that is mended, none of the file is used)")]
            });
        }
        editor.user.keymap.clone_from(&self.config.keymap);
        let name = self.chosen_theme.as_ref().unwrap_or(&self.config.theme).clone();
        match (self.read_theme(&name, &editor.user.themes), self.config.theme_position, path) {
            (Ok(()), ..) => mistakes.extend(self.theme.warnings.iter().map(ThemeError::to_string)),
            (Err(ThemeError::Unknown(cause)), Some(position), Some(path))
                if self.chosen_theme.is_none() =>
            {
                mistakes
                    .push(StoreError::in_text(&path, ReadError { position, cause }).to_string());
            }
            (Err(error), ..) => mistakes.push(error.to_string()),
        }
        if mistakes == self.mistakes {
            return;
        }
        match mistakes.as_slice() {
            [] => editor.say("the config and the theme are in force again"),
            [only] => editor.report(Err(only.clone())),
            [first, rest @ ..] => editor
                .report(Err(format!("{first} (and {})", words::count(rest.len(), "more mistake")))),
        }
        self.mistakes = mistakes;
    }

    /// Returns the file's mistakes.
    fn read_config(&mut self, path: &Path, known: KnownNames) -> Result<Vec<String>, StoreError> {
        let bytes = store::read_if_there(path)?.unwrap_or_default();
        let (config, errors) =
            Config::read(bytes, known).map_err(|error| StoreError::in_text(path, error))?;
        self.config = config;
        Ok(errors.into_iter().map(|error| StoreError::in_text(path, error).to_string()).collect())
    }

    fn read_theme(&mut self, name: &str, names: &[String]) -> Result<(), ThemeError> {
        self.theme = user::theme(name, user::colour_depth(), names, &mut self.files)?;
        Ok(())
    }
}
