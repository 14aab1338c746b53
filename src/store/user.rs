//! The user's own folders: `config.toml`, themes, and state.

use std::path::{Path, PathBuf};

use etcetera::BaseStrategy;
use termprofile::{DetectorSettings, TermProfile};

use super::{StoreError, expand_home, read_if_there};
use crate::look::{BUILT_IN, Depth, Theme, ThemeError, ThemeFile};
use crate::text::Settings;

/// `XDG_CONFIG_HOME/crawlspace`, or the platform's default.
fn config_folder() -> Option<PathBuf> {
    Some(etcetera::choose_base_strategy().ok()?.config_dir().join("crawlspace"))
}

/// `XDG_STATE_HOME/crawlspace`, or the platform's default.
pub(crate) fn state_folder() -> Option<PathBuf> {
    let folders = etcetera::choose_base_strategy().ok()?;
    Some(folders.state_dir().unwrap_or_else(|| folders.data_dir()).join("crawlspace"))
}

pub(crate) fn config_path() -> Option<PathBuf> {
    Some(config_folder()?.join("config.toml"))
}

fn read_settings(path: &Path) -> Result<Option<Settings>, StoreError> {
    read_if_there(path)?
        .map(|bytes| Settings::read(bytes).map_err(|error| StoreError::in_text(path, error)))
        .transpose()
}

/// The colours that the terminal has. `NO_COLOR` and `COLORTERM` are the user's own word, so they
/// come first: `termprofile` ignores some values of the one, and the other under tmux.
pub(crate) fn colour_depth() -> Depth {
    match TermProfile::detect(&std::io::stdout(), DetectorSettings::new().enable_tmux_info(false)) {
        TermProfile::NoTty | TermProfile::NoColor => Depth::None,
        _ if anstyle_query::no_color() => Depth::None,
        _ if anstyle_query::truecolor() => Depth::Full,
        TermProfile::Ansi16 => Depth::Sixteen,
        TermProfile::Ansi256 => Depth::Indexed,
        TermProfile::TrueColor => Depth::Full,
    }
}

/// Loads a theme by name or by path, given [`theme_names`]. Every file that was looked for is added
/// to `looked_for`, to be watched.
pub(crate) fn theme(
    name: &str,
    depth: Depth,
    names: &[String],
    looked_for: &mut Vec<PathBuf>,
) -> Result<Theme, ThemeError> {
    Theme::load(name, depth, names, &mut |name| {
        let Some(path) = theme_path(name, names) else { return Ok(None) };
        looked_for.push(path.clone());
        let settings =
            read_settings(&path).map_err(|error| ThemeError::Other(error.to_string()))?;
        Ok(settings.map(|settings| ThemeFile { label: path.display().to_string(), settings }))
    })
}

/// The path of a theme: `name` itself if that `.toml` file exists, or else one of the user's
/// themes. For those, letter case is ignored, and `themes/` and `.toml` may be left out.
fn theme_path(name: &str, names: &[String]) -> Option<PathBuf> {
    let bare = name.strip_suffix(".toml").unwrap_or(name);
    let path = expand_home(Path::new(name));
    if bare != name && path.exists() {
        return Some(path);
    }
    let bare = bare.strip_prefix("themes/").unwrap_or(bare);
    let spelled = names
        .iter()
        .filter(|known| known.eq_ignore_ascii_case(bare))
        .max_by_key(|known| *known == bare);
    Some(
        config_folder()?
            .join("themes")
            .join(format!("{}.toml", spelled.map_or(bare, String::as_str))),
    )
}

/// The built-in themes, then the user's.
pub(crate) fn theme_names() -> Vec<String> {
    let files = config_folder()
        .and_then(|folder| folder.join("themes").read_dir().ok())
        .into_iter()
        .flatten()
        .flatten();
    let own =
        files.filter_map(|file| Some(file.file_name().to_str()?.strip_suffix(".toml")?.to_owned()));
    let own: std::collections::BTreeSet<_> =
        own.filter(|name| BUILT_IN.iter().all(|(known, _)| known != name)).collect();
    BUILT_IN.iter().map(|(name, _)| (*name).to_owned()).chain(own).collect()
}
