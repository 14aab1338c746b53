//! Reads TOML values the way people type them, for the file reader and the `set` command alike.

use std::ops::RangeInclusive;

use toml::Value;

use super::{Length, Size, Square, ValueError, limits};

fn mismatch(wanted: &str, value: &Value) -> ValueError {
    let found = match value {
        Value::String(text) => format!("the text {}", super::words::quoted(text)),
        Value::Integer(number) => format!("the number {number}"),
        Value::Float(number) => format!("the number {number:?}"),
        Value::Boolean(truth) => truth.to_string(),
        Value::Datetime(_) => "a date".to_owned(),
        Value::Array(items) => format!("a list of {}", items.len()),
        Value::Table(_) => "a table".to_owned(),
    };
    ValueError::mismatch(wanted, found)
}

pub(crate) fn text(value: &Value) -> Result<&str, ValueError> {
    value.as_str().ok_or_else(|| mismatch("text in quotes", value))
}

/// Like [`text`], as a copy.
pub(crate) fn string(value: &Value) -> Result<String, ValueError> {
    text(value).map(str::to_owned)
}

/// A list of texts, or one text standing for a list of one.
pub(crate) fn texts(value: &Value) -> Result<Vec<&str>, ValueError> {
    match value {
        Value::Array(items) => items.iter().map(text).collect(),
        Value::String(one) => Ok(vec![one]),
        _ => Err(mismatch("a list of names in quotes", value)),
    }
}

/// A table of those keys that have a value.
pub(crate) fn table_of<'a>(
    pairs: impl IntoIterator<Item = (&'a str, Option<Value>)>,
) -> toml::Table {
    pairs.into_iter().filter_map(|(key, value)| Some((key.to_owned(), value?))).collect()
}

/// A list of texts, or `None` for no texts, since an empty list is left out.
pub(crate) fn list_if_any(texts: Vec<&str>) -> Option<Value> {
    if texts.is_empty() { None } else { Some(texts.into()) }
}

pub(crate) fn truth(value: &Value) -> Result<bool, ValueError> {
    value.as_bool().ok_or_else(|| mismatch("true or false", value))
}

pub(crate) fn table(value: &Value) -> Result<&toml::Table, ValueError> {
    value.as_table().ok_or_else(|| mismatch("a table", value))
}

/// A whole number, with or without `.0`.
pub(crate) fn whole(value: &Value) -> Result<i64, ValueError> {
    match value {
        Value::Integer(number) => Ok(*number),
        Value::Float(number) if number.fract() == 0.0 => Ok(*number as i64),
        _ => Err(mismatch("a whole number", value)),
    }
}

/// A whole number in a small range.
pub(crate) fn small(value: &Value, range: RangeInclusive<u8>) -> Result<u8, ValueError> {
    let number = whole(value).ok().and_then(|number| u8::try_from(number).ok());
    number.filter(|number| range.contains(number)).ok_or_else(|| {
        mismatch(&format!("a whole number from {} to {}", range.start(), range.end()), value)
    })
}

/// A number of squares: 1 or more.
pub(crate) fn squares(value: &Value) -> Result<i32, ValueError> {
    match whole(value)? {
        ..1 => Err(mismatch("1 square or more", value)),
        count => Ok(limits::check_coordinate(count)?),
    }
}

pub(crate) fn number(value: &Value) -> Result<f64, ValueError> {
    match value {
        Value::Integer(number) => Ok(*number as f64),
        Value::Float(number) => Ok(*number),
        _ => Err(mismatch("a number", value)),
    }
}

pub(crate) fn length(value: &Value) -> Result<Length, ValueError> {
    Length::from_metres(number(value)?)
}

pub(crate) fn above_zero(value: &Value) -> Result<Length, ValueError> {
    let length = length(value)?;
    if length > Length::ZERO {
        Ok(length)
    } else {
        Err(ValueError::out_of_range("must be above 0", length))
    }
}

pub(crate) fn zero_or_more(value: &Value) -> Result<Length, ValueError> {
    let length = length(value)?;
    if length >= Length::ZERO {
        Ok(length)
    } else {
        Err(ValueError::out_of_range("must be 0 or more", length))
    }
}

pub(crate) fn share(value: &Value) -> Result<f64, ValueError> {
    let share = number(value)?;
    if (0.0..=1.0).contains(&share) {
        Ok(share)
    } else {
        Err(ValueError::out_of_range("a share lies between 0 and 1", share))
    }
}

pub(crate) fn ceiling(value: &Value) -> Result<Length, ValueError> {
    let ceiling = length(value)?;
    if ceiling > Length::ZERO { Ok(ceiling) } else { Err(limits::Limit::Ceiling.into()) }
}

pub(crate) fn storey(value: &Value) -> Result<i32, ValueError> {
    Ok(limits::check_coordinate(whole(value)?)?)
}

/// Both halves of `[a, b]`, each read by `read`.
pub(crate) fn pair<T>(
    value: &Value,
    shape: &str,
    read: fn(&Value) -> Result<T, ValueError>,
) -> Result<(T, T), ValueError> {
    match value.as_array().map(Vec::as_slice) {
        Some([first, second]) => Ok((read(first)?, read(second)?)),
        _ => Err(mismatch(shape, value)),
    }
}

/// `[3, 2]` or `"3,2"`.
pub(crate) fn square(value: &Value) -> Result<Square, ValueError> {
    if let Value::String(text) = value {
        return text.parse();
    }
    let (x, y) = pair(value, "[x, y]", whole)?;
    Ok(Square::new(limits::check_coordinate(x)?, limits::check_coordinate(y)?))
}

/// `[6, 4]` or `"6x4"`.
pub(crate) fn size(value: &Value) -> Result<Size, ValueError> {
    if let Value::String(text) = value {
        return text.parse();
    }
    let (width, height) = pair(value, "[width, height]", whole)?;
    Size::within_limits(width, height)
}

/// Lays one table over another, key by key at every depth.
pub(crate) fn lay_over(under: &mut toml::Table, over: &toml::Table) {
    for (key, value) in over {
        match (under.get_mut(key), value) {
            (Some(Value::Table(under)), Value::Table(over)) => lay_over(under, over),
            _ => _ = under.insert(key.clone(), value.clone()),
        }
    }
}

/// Sets the key at the end of a path of keys, or with `None` removes it. Tables on the way are made
/// as needed.
pub(crate) fn set_at(table: &mut toml::Table, path: &[String], new: Option<&Value>) {
    match (path, new) {
        ([], _) => {}
        ([key], Some(new)) => _ = table.insert(key.clone(), new.clone()),
        ([key], None) => _ = table.remove(key),
        ([key, rest @ ..], _) => {
            if new.is_some() && !table.get(key).is_some_and(Value::is_table) {
                table.insert(key.clone(), toml::Table::new().into());
            }
            if let Some(inner) = table.get_mut(key).and_then(Value::as_table_mut) {
                set_at(inner, rest, new);
            }
        }
    }
}
