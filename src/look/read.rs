//! Reads theme files, each of which changes only some of what it inherits.

use std::collections::{BTreeMap, BTreeSet};

use toml::Value;
use unicode_width::UnicodeWidthChar;

use super::theme::SHADES;
use super::{BUILT_IN, Colour, Depth, Glyph, Role, Style, Theme};
use crate::sheet::{Kind, Terrain, value, words};
use crate::text::{ReadError, Settings};

/// A theme's parsed text, and what to call it in an error.
pub struct ThemeFile {
    pub label: String,
    pub settings: Settings,
}

#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum ThemeError {
    #[error("{0}:{1}")]
    In(String, ReadError),
    /// The name that was asked for is no theme's.
    #[error("{0}")]
    Unknown(String),
    #[error("{0}")]
    Other(String),
}

type ThemeLookup<'a> = dyn FnMut(&str) -> Result<Option<ThemeFile>, ThemeError> + 'a;

const SECTIONS: [&str; 6] = ["inherits", "palette", "style", "glyph", "colourless", "heights"];

impl Theme {
    /// Loads a theme by name. `find_user_theme` finds the user's own themes, which take priority
    /// over the built-in ones. A theme that names no parent inherits from `dark`, and a user's
    /// `dark` inherits from the built-in `dark`. `names` are suggested, with the built-in names, if
    /// `name` is not found.
    pub fn load(
        name: &str,
        depth: Depth,
        names: &[String],
        find_user_theme: &mut ThemeLookup,
    ) -> Result<Self, ThemeError> {
        let files = inheritance_chain(name, names, find_user_theme)?;
        let mut palette = BTreeMap::new();
        for_each_entry(&files, "palette", |name, value| {
            palette.insert(name.to_owned(), palette_colour(value, depth)?);
            Ok(())
        })?;

        let names = |own: &'static str| {
            Kind::ALL.iter().map(|kind| kind.name()).chain(own.split(' ')).collect::<Vec<_>>()
        };
        let roles = names(Role::NAMES);
        let glyph_names = names(Glyph::NAMES);
        let mut styles = vec![Style::default(); roles.len()];
        let mut glyphs = vec![' '; glyph_names.len()];
        for_each_entry(&files, "style", |name, value| {
            style(value, &palette, &mut styles[index_of("style", name, &roles)?])
        })?;
        for (section, applies) in [("glyph", true), ("colourless", depth == Depth::None)] {
            for_each_entry(&files, section, |name, value| {
                let index = index_of("glyph", name, &glyph_names)?;
                let glyph = characters(value, 1)?[0];
                glyphs[index] = if applies { glyph } else { glyphs[index] };
                Ok(())
            })?;
        }
        let mut marks = [Vec::new(), Vec::new()];
        for_each_entry(&files, "heights", |name, value| {
            characters(value, 11).and_then(|all| {
                index_of("key", name, &["above", "below"]).map(|index| marks[index] = all)
            })
        })?;

        let [above, below] = marks;
        let mut theme = Self {
            depth,
            warnings: unused_colours(&files),
            styles,
            glyphs,
            palette,
            above,
            below,
            shades: Vec::new(),
        };
        let surfaces = Terrain::ALL.into_iter().map(Role::terrain).chain([Role::Sky]);
        theme.shades = surfaces.map(|role| theme.shades_of(role, depth)).collect();
        for style in &mut theme.styles {
            (style.fg, style.bg) =
                (style.fg.map(|colour| colour.at(depth)), style.bg.map(|colour| colour.at(depth)));
        }
        for role in Role::HIGHLIGHTS {
            let style = &mut theme.styles[Kind::ALL.len() + role as usize];
            if style.bg == Some(Colour::Default) {
                *style = Style { fg: Some(Colour::Default), reverse: true, ..*style };
            }
        }
        Ok(theme)
    }

    fn shades_of(&self, surface: Role, depth: Depth) -> Vec<Style> {
        let shade = |steps: i32| {
            let level = self.style(surface);
            let far = self.style(if steps < 0 { Role::Low } else { Role::High });
            // The first steps are the ones that matter most, so they get the most contrast. Water
            // keeps its own hue.
            let whole = (steps.abs() + 6)
                * 2
                * if matches!(surface, Role::Water | Role::Crawl | Role::Sky) { 3 } else { 1 };
            let mix = |from: Option<Colour>, to: Option<Colour>| {
                Some(from?.mixed(to.or(from)?, steps.abs() * 3, whole).at(depth))
            };
            Style {
                fg: mix(level.fg, far.fg.filter(|_| surface == Role::Floor)),
                bg: mix(level.bg, far.bg),
                ..level
            }
        };
        (-SHADES..=SHADES).map(shade).collect()
    }
}

/// A theme and its ancestors, the oldest first.
fn inheritance_chain(
    name: &str,
    names: &[String],
    find_user_theme: &mut ThemeLookup,
) -> Result<Vec<ThemeFile>, ThemeError> {
    let mut files = Vec::<ThemeFile>::new();
    let mut asked = Vec::new();
    let mut next = Some(name.to_owned());
    while let Some(name) = next {
        let is_repeat = asked.contains(&name);
        let own = if is_repeat { None } else { find_user_theme(&name)? };
        let is_last = own.is_none() && name.eq_ignore_ascii_case(BUILT_IN[0].0);
        let Some(file) = own.or_else(|| built_in(&name)) else {
            let help = words::suggestion(
                &name,
                names.iter().map(String::as_str).chain(BUILT_IN.map(|(name, _)| name)),
            );
            let name = words::quoted(&name);
            let cause = if is_repeat {
                format!("the theme {name} inherits from itself")
            } else {
                format!("there is no theme {name}{help}")
            };
            return Err(files.last().map_or(ThemeError::Unknown(cause.clone()), |child| {
                error_at(child, &["inherits"], cause)
            }));
        };
        for section in file.settings.table.keys() {
            index_of("key", section, &SECTIONS)
                .map_err(|cause| error_at(&file, &[section], cause))?;
        }
        let parent = file
            .settings
            .table
            .get("inherits")
            .map(value::text)
            .transpose()
            .map_err(|cause| error_at(&file, &["inherits"], cause))?;
        next = (!is_last).then(|| parent.unwrap_or(BUILT_IN[0].0).to_owned());
        files.push(file);
        asked.push(name);
    }
    files.reverse();
    Ok(files)
}

/// A built-in theme. The glyph and style in each kind's entry are added to `dark`, and its ASCII
/// glyph to `ascii`.
fn built_in(name: &str) -> Option<ThemeFile> {
    let (known, text) = BUILT_IN.iter().find(|(known, _)| known.eq_ignore_ascii_case(name))?;
    let mut settings = Settings::read(text.as_bytes().to_vec()).ok()?;
    let mut set = |section: &str, name: &str, value: Value| {
        settings.table.get_mut(section)?.as_table_mut()?.insert(name.to_owned(), value)
    };
    for kind in Kind::ALL.map(Kind::entry) {
        let (glyph, ascii) = kind.glyphs;
        if *known == "dark" {
            set("glyph", kind.name, glyph.to_string().into());
            set("style", kind.name, kind.style.parse().ok()?);
        } else if *known == "ascii" {
            set("glyph", kind.name, ascii.to_string().into());
        }
    }
    Some(ThemeFile { label: name.to_owned(), settings })
}

/// A warning for each file's first colour that no style uses. It changes nothing, so its name is
/// probably mistyped.
fn unused_colours(files: &[ThemeFile]) -> Vec<ThemeError> {
    let styles =
        files.iter().filter_map(|file| file.settings.table.get("style")?.as_table()).flatten();
    let used: BTreeSet<_> = styles
        .flat_map(|(_, style)| [style.get("fg"), style.get("bg")])
        .filter_map(|colour| colour?.as_str())
        .collect();
    let first_unused = |file: &ThemeFile| {
        let name = file
            .settings
            .table
            .get("palette")?
            .as_table()?
            .keys()
            .find(|name| !used.contains(name.as_str()))?;
        let help = words::suggestion(name, used.iter().copied());
        Some(error_at(
            file,
            &["palette", name],
            format!("no style uses the colour {}{help}", words::quoted(name)),
        ))
    };
    files.iter().filter_map(first_unused).collect()
}

fn error_at(file: &ThemeFile, path: &[&str], cause: impl Into<String>) -> ThemeError {
    let path: Vec<_> = path.iter().map(|key| (*key).to_owned()).collect();
    ThemeError::In(file.label.clone(), file.settings.error_at(&path, cause))
}

/// Calls `take` with each entry of a section, through all the files in order.
fn for_each_entry(
    files: &[ThemeFile],
    section: &str,
    mut take: impl FnMut(&str, &Value) -> Result<(), String>,
) -> Result<(), ThemeError> {
    for file in files {
        let entries = file
            .settings
            .table
            .get(section)
            .map(value::table)
            .transpose()
            .map_err(|cause| error_at(file, &[section], cause))?;
        for (name, value) in entries.into_iter().flatten() {
            take(name, value).map_err(|cause| error_at(file, &[section, name], cause))?;
        }
    }
    Ok(())
}

fn index_of(what: &str, name: &str, names: &[&str]) -> Result<usize, String> {
    let unknown = || {
        format!(
            "unknown {what} {}{}",
            words::quoted(name),
            words::suggestion(name, names.iter().copied())
        )
    };
    names.iter().position(|known| *known == name).ok_or_else(unknown)
}

/// Reads a palette entry: a colour, or a colour and its fallback for terminals of sixteen colours.
fn palette_colour(value: &Value, depth: Depth) -> Result<Colour, String> {
    let names = value::texts(value)
        .map_err(|_| "expected a colour in quotes, such as \"#ff8800\" or \"red\"")?;
    let colours = names.into_iter().map(Colour::parse).collect::<Result<Vec<_>, _>>()?;
    match (colours.as_slice(), depth) {
        ([_] | [_, _], Depth::None) => Ok(Colour::Default),
        ([_, fallback], Depth::Sixteen) => Ok(*fallback),
        ([colour] | [colour, _], _) => Ok(*colour),
        _ => Err("expected a colour, or a colour and the one of sixteen that stands in for it"
            .to_owned()),
    }
}

fn style(
    value: &Value,
    palette: &BTreeMap<String, Colour>,
    style: &mut Style,
) -> Result<(), String> {
    let colour = |value| {
        let name = value::text(value)?;
        let help =
            |cause| cause + words::suggestion(name, palette.keys().map(String::as_str)).as_str();
        palette.get(name).copied().map_or_else(|| Colour::parse(name).map_err(help), Ok).map(Some)
    };
    for (key, value) in value::table(value)? {
        match index_of("key", key, &["fg", "bg", "bold", "reverse"])? {
            0 => style.fg = colour(value)?,
            1 => style.bg = colour(value)?,
            2 => style.bold = value::truth(value)?,
            _ => style.reverse = value::truth(value)?,
        }
    }
    Ok(())
}

fn characters(value: &Value, count: usize) -> Result<Vec<char>, String> {
    let text = value::text(value)?;
    let all: Vec<_> = text.chars().collect();
    if all.len() == count
        && words::printable(text) == text
        && all.iter().all(|character| character.width() == Some(1))
    {
        return Ok(all);
    }
    Err(format!(
        "expected {}, each one column wide, found {}",
        words::count(count, "character"),
        words::quoted(text)
    ))
}
