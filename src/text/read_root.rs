//! Reads the top-level keys of a sheet: its format, its name and its own rules.

use std::sync::Arc;

use toml::de::{DeString, DeTable};
use toml::{Spanned, Table, Value};

use super::ReadError;
use super::fragment::{Fragment, ValueNode};
use crate::sheet::{Rules, Sheet, SheetFormat, ValueError, value};

/// Rules go five keys deep at most, as in `kind.torch.fields.radius.type`.
const MAX_RULES_DEPTH: usize = 5;

/// Returns a sheet that has no floors yet, and none of its unknown keys.
pub(crate) fn read(fragment: &Fragment, root: &DeTable) -> Result<Sheet, ReadError> {
    let format = fragment.optional(root, "format", read_format)?.unwrap_or_default();
    let mut sheet = Sheet { format, ..Sheet::default() };
    let mut overrides = Table::new();
    for (key, node) in root {
        let key: &str = key.get_ref();
        if !Rules::TABLES.contains(&key) {
            continue;
        }
        let value = fragment.value(node)?;
        if sheet.holds_rules(key, &value) {
            overrides.insert(key.to_owned(), value);
        }
    }
    sheet.overrides = Arc::new(overrides);
    sheet.name = fragment.optional(root, "name", value::string)?;
    Ok(sheet)
}

fn read_format(number: &Value) -> Result<SheetFormat, ValueError> {
    let number = value::whole(number)?;
    Ok(SheetFormat::numbered(number)?)
}

/// A key in a sheet's rules tables.
pub(crate) struct RulesKey {
    pub path: Vec<String>,
    /// Where it is written in the file.
    pub offset: usize,
}

/// Every key of the rules tables of `sheet`, which was read from `root`.
pub(crate) fn rules_keys(fragment: &Fragment, root: &DeTable, sheet: &Sheet) -> Vec<RulesKey> {
    let mut found = Vec::new();
    for (key, node) in root {
        if sheet.overrides.contains_key(key.get_ref().as_ref()) {
            collect_keys(fragment, &[], key, node, &mut found);
        }
    }
    found
}

/// Adds one key of the table at `parent`, and the keys inside its value.
fn collect_keys(
    fragment: &Fragment,
    parent: &[String],
    key: &Spanned<DeString>,
    node: &ValueNode,
    found: &mut Vec<RulesKey>,
) {
    let mut path = parent.to_vec();
    path.push(key.get_ref().to_string());
    if path.len() < MAX_RULES_DEPTH
        && let Some(table) = node.get_ref().as_table()
    {
        for (inner_key, inner_node) in table {
            collect_keys(fragment, &path, inner_key, inner_node, found);
        }
    }
    found.push(RulesKey { path, offset: fragment.in_file(key.span()).start });
}
