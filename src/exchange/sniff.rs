//! Detects a file's format from its contents, and checks that against its extension.

use std::path::Path;

use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::value::RawValue;

use super::importing::{self, ImportError, READABLE, is_json, is_xml, json};
use super::{ImportFormat, donjon, movingai};
use crate::sheet::words;

/// Whether a file is for [`super::import`] rather than for the sheet's reader. A broken foreign
/// file counts, so that the error comes from the reader that understands it.
pub fn is_foreign(path: &Path, bytes: &[u8]) -> bool {
    match extension(path).as_str() {
        "toml" => false,
        extension if !formats_for(extension).is_empty() => true,
        _ => importing::decode(bytes.to_vec()).is_ok_and(|text| !may_be_sheet(&text)),
    }
}

/// The format to read `text` as. A file that is not what its name or `--from` says is refused.
pub(crate) fn format(
    text: &str,
    path: &Path,
    given: Option<ImportFormat>,
) -> Result<ImportFormat, ImportError> {
    // A game's own JSON may hold rows in quotes.
    let found = match signature(text) {
        Err(_) if given == Some(ImportFormat::Ascii) && is_json(text) => None,
        found => found?,
    };
    let extension = extension(path);
    let expected = formats_for(&extension);
    let guess = found.unwrap_or(ImportFormat::Ascii);
    match (given, found) {
        (Some(given), Some(found)) if given != found => Err(format!(
            "this is {}, not {}; try --from {}",
            found.title(),
            given.title(),
            found.name()
        )
        .into()),
        (Some(given), _) => Ok(given),
        _ if expected.is_empty() || expected.contains(&guess) => Ok(guess),
        (None, Some(found)) => Err(format!(
            "it is named .{extension} but holds {}; read it with --from {}",
            found.title(),
            found.name()
        )
        .into()),
        (None, None) if text.trim_start().starts_with("```") => {
            Err("it begins with a Markdown code fence, which is not part of the map".into())
        }
        (None, None) if text.trim_start().starts_with('/') => {
            Err(format!("it begins with a comment, which a .{extension} map does not allow").into())
        }
        (None, None) => {
            let start = words::quoted(text.trim_start().lines().next().unwrap_or_default());
            Err(format!(
                "it begins with {start}, as no .{extension} map does; {READABLE}, the last with \
                 --from ascii"
            )
            .into())
        }
    }
}

fn is_sheet(text: &str) -> bool {
    let has_table = text.lines().any(|line| line.trim_start().starts_with("[[floor"));
    has_table || top_level_pairs(text).any(|(key, value)| key == "floor" && value.starts_with('['))
}

/// Whether it is a sheet, or what is left of one.
fn may_be_sheet(text: &str) -> bool {
    let has_key = || top_level_pairs(text).any(|(key, _)| matches!(key, "format" | "floor"));
    !is_json(text) && !is_xml(text) && (is_sheet(text) || has_key())
}

/// Each `key = value` before the first `[table]`.
fn top_level_pairs(text: &str) -> impl Iterator<Item = (&str, &str)> {
    let lines = text.lines().take_while(|line| !line.trim_start().starts_with('['));
    lines.filter_map(|line| line.split_once('=')).map(|(key, value)| (key.trim(), value.trim()))
}

fn extension(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

/// The formats that a file with this extension may hold. It is empty if the extension says nothing
/// about the format.
fn formats_for(extension: &str) -> &'static [ImportFormat] {
    match extension {
        "tmx" | "tmj" => &[ImportFormat::Tiled],
        "ldtk" | "ldtkl" => &[ImportFormat::Ldtk],
        "tsv" => &[ImportFormat::Donjon],
        "json" => {
            &[ImportFormat::Tiled, ImportFormat::Ldtk, ImportFormat::Watabou, ImportFormat::Donjon]
        }
        _ => &[],
    }
}

/// An ASCII map has no signature, so it is `None`.
fn signature(text: &str) -> Result<Option<ImportFormat>, ImportError> {
    if is_json(text) {
        json_signature(text).map(Some)
    } else if is_xml(text) {
        Ok(Some(ImportFormat::Tiled))
    } else if movingai::is_map(text) {
        Ok(Some(ImportFormat::MovingAi))
    } else if movingai::is_scenario(text) {
        Err("this is a Moving AI scenario list; import the .map beside it".into())
    } else if is_sheet(text) {
        Err("this is a sheet already; open it as it is".into())
    } else {
        Ok(donjon::is_table(text).then_some(ImportFormat::Donjon))
    }
}

fn json_signature(text: &str) -> Result<ImportFormat, ImportError> {
    #[derive(Deserialize)]
    #[serde(rename_all = "camelCase")]
    struct TopLevelKeys {
        layers: Option<IgnoredAny>,
        tilewidth: Option<IgnoredAny>,
        defs: Option<IgnoredAny>,
        levels: Option<IgnoredAny>,
        layer_instances: Option<IgnoredAny>,
        rects: Option<IgnoredAny>,
        cells: Option<IgnoredAny>,
        folders: Option<IgnoredAny>,
        #[serde(rename = "type")]
        type_name: Option<Box<RawValue>>,
    }
    // Many programs have `layers`, `levels` or `cells`, so a key that only the one format has must
    // be there too.
    let has_any = |keys: &[&str]| keys.iter().any(|key| text.contains(&format!("\"{key}\"")));
    let instead =
        |what: &str| Err(format!("this is a Tiled {what}; import a map that uses it").into());
    match serde_json::from_str(text).map_err(|error| json::explain(text, &error))? {
        TopLevelKeys { layers: Some(_), .. } if has_any(&["tilewidth", "tilesets"]) => {
            Ok(ImportFormat::Tiled)
        }
        TopLevelKeys { defs: Some(_), .. }
        | TopLevelKeys { levels: Some(_), .. }
        | TopLevelKeys { layer_instances: Some(_), .. }
            if has_any(&["pxWid", "jsonVersion", "layerInstances"]) =>
        {
            Ok(ImportFormat::Ldtk)
        }
        TopLevelKeys { rects: Some(_), .. } => Ok(ImportFormat::Watabou),
        TopLevelKeys { cells: Some(_), .. } if has_any(&["cell_bit", "settings"]) => {
            Ok(ImportFormat::Donjon)
        }
        TopLevelKeys { type_name: Some(name), .. } if name.get() == "\"world\"" => {
            Err("this is a Tiled world; import the maps that it lists, one at a time".into())
        }
        TopLevelKeys { type_name: Some(name), .. } if name.get() == "\"template\"" => {
            instead("template")
        }
        TopLevelKeys { tilewidth: Some(_), .. } if has_any(&["tilecount", "tiles", "image"]) => {
            instead("tileset")
        }
        TopLevelKeys { folders: Some(_), .. } if has_any(&["propertyTypes", "extensionsPath"]) => {
            instead("project")
        }
        _ => {
            importing::check_nesting(text)?;
            Err(format!(
                "this JSON is no map from Tiled, LDtk, One Page Dungeon or donjon; {READABLE}"
            )
            .into())
        }
    }
}
