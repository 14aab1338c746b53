//! A field of one of the game's own kinds. Its values stay as they were written, and are checked
//! against it.

use std::slice;

use toml::Value;

use super::overrides::RuleEntry;
use super::own_kind::UnknownRules;
use super::{Id, RulesError, ValueError, value, words};

#[derive(Debug, Clone, PartialEq)]
pub struct OwnField {
    pub name: String,
    pub holds: FieldType,
    pub is_list: bool,
    /// What a `choice` may be.
    pub choices: Vec<String>,
    /// The least and the most that a `number` may be.
    pub range: [Option<f64>; 2],
    /// Whether a `square` must be one that is not rock.
    pub must_be_open: bool,
    pub default: Option<Value>,
    pub is_required: bool,
    pub help: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum FieldType {
    Text,
    Number,
    Bool,
    Choice,
    /// The id of a thing in the same sheet.
    Link,
    /// A square of the thing's own floor.
    Square,
}

impl FieldType {
    const ALL: [Self; 6] =
        [Self::Text, Self::Number, Self::Bool, Self::Choice, Self::Link, Self::Square];

    pub fn name(self) -> &'static str {
        ["text", "number", "bool", "choice", "link", "square"][self as usize]
    }

    /// `"link"`, or `["link"]` for a list of them.
    fn read(value: &Value) -> Result<(Self, bool), ValueError> {
        let Ok(names) = value::texts(value) else {
            let rule = "expected a type, as in \"number\", or a table that has a `type`";
            return Err(ValueError::Invalid(rule));
        };
        let [name] = names[..] else {
            return Err(ValueError::Invalid("a list holds one type, as in [\"link\"]"));
        };
        Ok((words::choose("type", name, &Self::ALL, Self::name)?, value.is_array()))
    }
}

impl OwnField {
    const KEYS: &[&str] =
        &["type", "list", "choices", "range", "min", "max", "open", "default", "required", "help"];

    /// Reads a table, or a type that stands for a table with only that.
    pub(super) fn read(entry: &RuleEntry, unknown: &mut UnknownRules) -> Result<Self, RulesError> {
        if entry.key().parse::<Id>().is_err() {
            return Err(
                entry.refuse("a field's name is made of letters, digits, `-` and `_`".to_owned())
            );
        }
        let mut field = Self {
            name: entry.key().to_owned(),
            holds: FieldType::Text,
            is_list: false,
            choices: Vec::new(),
            range: [None; 2],
            must_be_open: false,
            default: None,
            is_required: false,
            help: String::new(),
        };
        let keys = entry.entries().ok();
        match keys {
            Some(_) => entry.needs("field", &["type"])?,
            None => (field.holds, field.is_list) = entry.read(FieldType::read)?,
        }
        for key in keys.into_iter().flatten() {
            match key.key() {
                "type" => {
                    let (holds, is_list) = key.read(FieldType::read)?;
                    (field.holds, field.is_list) = (holds, is_list || field.is_list);
                }
                "list" => field.is_list |= key.read(value::truth)?,
                "choices" => {
                    field.choices = key.read(value::texts)?.into_iter().map(str::to_owned).collect()
                }
                "range" => {
                    field.range =
                        <[_; 2]>::from(key.read(|it| value::pair(it, "[least, most]", finite))?)
                            .map(Some)
                }
                "min" => field.range[0] = Some(key.read(finite)?),
                "max" => field.range[1] = Some(key.read(finite)?),
                "default" => field.default = Some(key.read(|it| Ok(it.clone()))?),
                "open" => field.must_be_open = key.read(value::truth)?,
                "required" => field.is_required = key.read(value::truth)?,
                "help" => key.read(value::text)?.clone_into(&mut field.help),
                _ => unknown.push((key.origin, Self::KEYS)),
            }
        }
        field.contradiction().map_or(Ok(field), |cause| Err(entry.refuse(cause)))
    }

    fn contradiction(&self) -> Option<String> {
        let cause = match self.range {
            _ if self.holds == FieldType::Choice && self.choices.is_empty() => {
                "a choice needs `choices`"
            }
            _ if self.holds != FieldType::Choice && !self.choices.is_empty() => {
                "only a choice has `choices`"
            }
            [Some(_), _] | [_, Some(_)] if self.holds != FieldType::Number => {
                "only a number has a range"
            }
            _ if self.must_be_open && self.holds != FieldType::Square => {
                "only a square can be `open`"
            }
            [Some(least), Some(most)] if least > most => "the least value of a range comes first",
            _ if self.is_required && self.default.is_some() => {
                "a field with a default cannot be required"
            }
            _ => {
                return Some(format!("its default: {}", self.check(self.default.as_ref()?).err()?));
            }
        };
        Some(cause.to_owned())
    }

    /// Whether a value is a list's brackets. A lone item stands for a list of one, and a square has
    /// brackets of its own.
    fn is_whole_list(&self, value: &Value) -> bool {
        let is_square = |items: &Vec<Value>| {
            self.holds == FieldType::Square
                && items.first().is_some_and(|it| value::number(it).is_ok())
        };
        self.is_list && value.as_array().is_some_and(|items| !is_square(items))
    }

    pub fn items<'a>(&self, value: &'a Value) -> &'a [Value] {
        value
            .as_array()
            .filter(|_| self.is_whole_list(value))
            .map_or(slice::from_ref(value), Vec::as_slice)
    }

    pub(crate) fn items_mut<'a>(&self, value: &'a mut Value) -> &'a mut [Value] {
        match (self.is_whole_list(value), value) {
            (true, Value::Array(items)) => items,
            (_, one) => slice::from_mut(one),
        }
    }

    /// The value in its one spelling: a list in brackets, a square as `[x, y]`, and a choice as the
    /// rules have it.
    pub fn check(&self, value: &Value) -> Result<Value, ValueError> {
        let mut items = self
            .items(value)
            .iter()
            .map(|item| self.check_item(item))
            .collect::<Result<Vec<_>, _>>()?;
        Ok(if self.is_list { items.into() } else { items.remove(0) })
    }

    fn check_item(&self, item: &Value) -> Result<Value, ValueError> {
        match self.holds {
            FieldType::Text => value::text(item).map(Value::from),
            FieldType::Link => value::text(item).map(|id| id.trim().into()),
            FieldType::Bool => value::truth(item).map(Value::from),
            FieldType::Square => value::square(item).map(|square| vec![square.x, square.y].into()),
            FieldType::Number => {
                let number = finite(item)?;
                let [least, most] = self.range;
                let is_within = least.is_none_or(|least| number >= least)
                    && most.is_none_or(|most| number <= most);
                if is_within {
                    Ok(item.clone())
                } else {
                    Err(ValueError::mismatch(self.expected(), number))
                }
            }
            FieldType::Choice => {
                let text = value::text(item)?;
                let found = self
                    .choices
                    .iter()
                    .find(|it| *it == text)
                    .or_else(|| self.choices.iter().find(|it| it.eq_ignore_ascii_case(text)));
                found
                    .map(|choice| choice.as_str().into())
                    .ok_or_else(|| ValueError::mismatch(self.expected(), words::quoted(text)))
            }
        }
    }

    /// What one item may be: `a number from 0 to 10`.
    pub(crate) fn expected(&self) -> String {
        match (self.holds, self.range) {
            (FieldType::Text, _) => "text".to_owned(),
            (FieldType::Bool, _) => "true or false".to_owned(),
            (FieldType::Link, _) => "the id of a thing".to_owned(),
            (FieldType::Square, _) if self.must_be_open => "an open square, as in 3,2".to_owned(),
            (FieldType::Square, _) => "a square, as in 3,2".to_owned(),
            (FieldType::Choice, _) => format!("one of {}", self.choices.join(", ")),
            (FieldType::Number, [None, None]) => "a number".to_owned(),
            (FieldType::Number, [Some(least), None]) => format!("a number from {least} up"),
            (FieldType::Number, [None, Some(most)]) => format!("a number up to {most}"),
            (FieldType::Number, [Some(least), Some(most)]) => {
                format!("a number from {least} to {most}")
            }
        }
    }

    /// Reads what a user types. A list has commas between its items, and quotes round a text that
    /// has a comma in it. It may have brackets round it, as in a sheet.
    pub fn parse(&self, text: &str) -> Result<Value, ValueError> {
        let item = |text: &str| match self.holds {
            FieldType::Number | FieldType::Bool => {
                text.trim().to_lowercase().replace(',', ".").parse().unwrap_or_else(|_| text.into())
            }
            FieldType::Text => text.into(),
            _ => Value::from(text.trim()),
        };
        let bare =
            text.trim().strip_prefix('[').and_then(|rest| rest.strip_suffix(']')).unwrap_or(text);
        let words: Vec<_> =
            text.split([',', ' ', ';', '[', ']', '"']).filter(|word| !word.is_empty()).collect();
        self.check(&match self.holds {
            _ if !self.is_list => item(text),
            FieldType::Text | FieldType::Choice => texts_in(bare).into(),
            FieldType::Square => {
                words.chunks(2).map(|pair| item(&pair.join(","))).collect::<Vec<_>>().into()
            }
            _ => words.into_iter().map(item).collect::<Vec<_>>().into(),
        })
    }

    /// What a wrong text was probably meant to be, such as `true` for `"true"`, or a choice for its
    /// misspelling.
    pub(crate) fn meant(&self, wrong: &Value) -> Option<Value> {
        let text = wrong.as_str()?;
        self.parse(words::probably(text, self.choices.iter().map(String::as_str)).unwrap_or(text))
            .ok()
    }

    /// A value as [`OwnField::parse`] reads it back.
    pub fn text(&self, value: &Value) -> String {
        let item = |item: &Value| match (value::square(item), item) {
            (Ok(square), _) if self.holds == FieldType::Square => square.to_string(),
            (_, Value::String(text))
                if !self.is_list
                    || texts_in(text) == slice::from_ref(item)
                        && !text.starts_with(['"', '\'', '[']) =>
            {
                text.clone()
            }
            (_, other) => other.to_string(),
        };
        self.items(value)
            .iter()
            .map(item)
            .collect::<Vec<_>>()
            .join(if self.holds == FieldType::Square { " " } else { ", " })
    }
}

const QUOTES: [char; 2] = ['"', '\''];

/// The items of `one, "two, three"`.
fn texts_in(mut rest: &str) -> Vec<Value> {
    let mut items = Vec::new();
    loop {
        rest = rest.trim_start_matches(|it: char| it == ',' || it.is_whitespace());
        if rest.is_empty() {
            return items;
        }
        let ends = || rest.match_indices(',').map(|(end, _)| end).chain([rest.len()]);
        let as_string = |end: usize| Some((rest[..end].trim_end().parse().ok()?, end));
        let plain_end = ends().next().unwrap_or_default();
        let quoted = rest.starts_with(QUOTES).then(|| ends().find_map(as_string)).flatten();
        let (item, end) =
            quoted.unwrap_or_else(|| (rest[..plain_end].trim_end().into(), plain_end));
        items.push(item);
        rest = &rest[end..];
    }
}

fn finite(value: &Value) -> Result<f64, ValueError> {
    let number = value::number(value)?;
    if number.is_finite() {
        Ok(number)
    } else {
        Err(ValueError::Invalid("expected a finite number"))
    }
}
