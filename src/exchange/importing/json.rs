//! Parses other programs' JSON, with error messages that a designer can follow.

use std::borrow::Cow;

use serde::de::DeserializeOwned;
use serde_ignored::Path;
use serde_json::Value;

use super::ImportError;
use crate::sheet::words;

/// One property is parsed whole, at some forty times its length.
const LONGEST_PROPERTY: usize = 1 << 20;

/// Takes `4.0` for `4`, as JSON does and as a map that has been through Godot or a data frame
/// needs.
pub(crate) fn parse<T: DeserializeOwned>(text: &str) -> Result<T, ImportError> {
    serde_json::from_str(&without_zero_fractions(text)).map_err(|error| explain(text, &error))
}

/// As [`parse`]. `unread` is given each key that `T` has no place for, as `rooms.shape`.
pub(crate) fn parse_noting_unread<T: DeserializeOwned>(
    text: &str,
    mut unread: impl FnMut(&str),
) -> Result<T, ImportError> {
    let plain = without_zero_fractions(text);
    let mut reader = serde_json::Deserializer::from_str(&plain);
    let parsed =
        serde_ignored::deserialize(&mut reader, |path| unread(&keys_along(&path).join(".")));
    parsed.and_then(|parsed| reader.end().map(|()| parsed)).map_err(|error| explain(text, &error))
}

fn keys_along<'a>(path: &'a Path) -> Vec<&'a str> {
    match path {
        Path::Root => Vec::new(),
        Path::Map { parent, key } => [keys_along(parent), vec![key.as_str()]].concat(),
        Path::Seq { parent, .. }
        | Path::Some { parent }
        | Path::NewtypeStruct { parent }
        | Path::NewtypeVariant { parent } => keys_along(parent),
    }
}

/// Each byte that is no part of a string, with its offset.
pub(crate) fn outside_strings(text: &str) -> impl Iterator<Item = (usize, u8)> {
    let mut is_inside = false;
    let mut is_escaped = false;
    text.bytes().enumerate().filter(move |&(_, byte)| {
        is_inside ^= byte == b'"' && !is_escaped;
        is_escaped = is_inside && byte == b'\\' && !is_escaped;
        !is_inside && byte != b'"'
    })
}

/// A game's own data as `props` holds it. TOML has no null, so those are left out.
pub(crate) fn to_toml(json: &str) -> Result<Option<toml::Value>, ImportError> {
    fn convert(value: Value) -> Option<toml::Value> {
        Some(match value {
            Value::Null => return None,
            Value::Bool(truth) => truth.into(),
            Value::Number(number) => {
                number.as_i64().map(Into::into).or(number.as_f64().map(Into::into))?
            }
            Value::String(text) => text.into(),
            Value::Array(items) => {
                toml::Value::Array(items.into_iter().filter_map(convert).collect())
            }
            Value::Object(pairs) => toml::Value::Table(
                pairs.into_iter().filter_map(|(key, value)| Some((key, convert(value)?))).collect(),
            ),
        })
    }
    if json.len() > LONGEST_PROPERTY {
        return Err("over the limit of 1 MiB a property".into());
    }
    parse(json).map(convert)
}

/// Rewrites `4.0` as `4  `. The spaces keep the lines and columns in error messages right.
///
/// serde has no setting for this: each integer field would need a deserializer of its own, and the
/// properties that are kept as raw JSON would still be missed.
fn without_zero_fractions(text: &str) -> Cow<'_, str> {
    let mut plain = String::new();
    let mut copied = 0;
    for (point, _) in outside_strings(text).filter(|(_, byte)| *byte == b'.') {
        let rest = text[point + 1..].trim_start_matches('0');
        let end = text.len() - rest.len();
        let is_whole =
            end > point + 1 && !rest.starts_with(|next: char| next.is_ascii_alphanumeric());
        if is_whole && text[..point].ends_with(|last: char| last.is_ascii_digit()) {
            plain += &text[copied..point];
            plain.extend(std::iter::repeat_n(' ', end - point));
            copied = end;
        }
    }
    if copied == 0 { text.into() } else { (plain + &text[copied..]).into() }
}

pub(crate) fn explain(text: &str, error: &serde_json::Error) -> ImportError {
    if error.is_eof() {
        return format!("the JSON is cut short at line {}", error.line()).into();
    }
    let line = text.lines().nth(error.line().saturating_sub(1)).unwrap_or_default();
    let rest = &line[line.floor_char_boundary(error.column().saturating_sub(1))..];
    let message = error.to_string();
    let cause = message.rsplit_once(" at line ").map_or(message.as_str(), |(cause, _)| cause);
    let cause = match cause.rsplit_once(", expected ") {
        _ if rest.starts_with("//") || rest.starts_with("/*") => {
            "a comment, which JSON does not allow".to_owned()
        }
        Some((found, "f32" | "f64")) => format!("{found}, expected a number"),
        Some((found, "i32" | "i64")) => format!("{found}, expected a whole number"),
        Some((found, "u32" | "u64" | "usize")) => {
            format!("{found}, expected a whole number from 0 up")
        }
        None if cause == "expected value" => {
            let found = rest.split_inclusive([',', ']', '}']).next().unwrap_or_default();
            format!("expected a value, found {}", words::quoted(found.trim_end_matches(',')))
        }
        _ => cause.to_owned(),
    };
    // The message may quote a value of any length.
    let cause = &cause[..cause.floor_char_boundary(200)];
    format!("line {}, column {} of the JSON: {cause}", error.line(), error.column()).into()
}
