//! Enables the add-on in a `project.godot`, and leaves every other byte of that as it is.

const SECTION: &str = "[editor_plugins]";
const PLUGIN: &str = "\"res://addons/crawlspace/plugin.cfg\"";

/// The file's text with the add-on among its plugins.
pub(crate) fn enable_addon(text: &str) -> Result<String, String> {
    let line_end = if text.contains("\r\n") { "\r\n" } else { "\n" };
    let only_ours = format!("{line_end}enabled=PackedStringArray({PLUGIN}){line_end}");
    let mut section = "";
    let mut end_of_heading = None;
    let mut offset = 0;
    for line in text.split_inclusive('\n') {
        let (key, value) = line.split_once('=').unwrap_or((line, ""));
        let key = key.trim().trim_start_matches('\u{feff}');
        if key.starts_with('[') {
            section = key;
        }
        if key == SECTION {
            end_of_heading = Some(offset + line.trim_end().len());
        } else if key == "config_version" && value.trim().parse().is_ok_and(|it: u32| it < 5) {
            return Err("this is a Godot 3 project, and the add-on needs Godot 4".to_owned());
        } else if section == SECTION && key == "enabled" {
            let (before, rest) = text.split_at(offset);
            return Ok(before.to_owned() + &with_plugin(rest)?);
        }
        offset += line.len();
    }
    Ok(match end_of_heading {
        Some(end) => [&text[..end], line_end, only_ours.trim_end(), &text[end..]].concat(),
        None => [text, line_end, SECTION, line_end, &only_ours].concat(),
    })
}

/// Takes the rest of the file, from the line that lists the plugins.
fn with_plugin(rest: &str) -> Result<String, String> {
    let line = rest.lines().next().unwrap_or_default();
    if line.contains(PLUGIN) {
        return Ok(rest.to_owned());
    }
    let Some(bracket) = line.find(['(', '[']) else {
        return Err("its `enabled` under [editor_plugins] is not a list".to_owned());
    };
    let (opening, list) = rest.split_at(bracket + 1);
    let comma = if list.trim_start().starts_with([')', ']']) { "" } else { ", " };
    Ok([opening, PLUGIN, comma, list].concat())
}
