//! Reads one expectation from its parsed table.

use super::ReadError;
use super::fragment::{Fragment, TableNode};
use crate::sheet::{Expect, ExpectSort, Link, Name, Who, value};

/// What an error calls the table.
const WHAT: &str = "an `[[expect]]`";

/// Reads all but its unknown keys.
pub(crate) fn read(fragment: &Fragment, table: &TableNode) -> Result<Expect, ReadError> {
    if Expect::is_of_order(|key| table.entries.contains_key(key)) {
        let first = read_link(fragment, table, "first")?;
        let then = read_link(fragment, table, "then")?;
        return Ok(Expect::new(ExpectSort::Order, [first, then]));
    }
    let who = read_who(fragment, table)?;
    let from = read_link(fragment, table, "from")?;
    let to = read_link(fragment, table, "to")?;
    let reaches = fragment.optional(table.entries, "reaches", value::truth)?.unwrap_or(true);
    Ok(Expect::new(ExpectSort::Route { who, reaches }, [from, to]))
}

fn read_who(fragment: &Fragment, table: &TableNode) -> Result<Who, ReadError> {
    let monster = fragment.optional(table.entries, "monster", value::string)?;
    let class = fragment.optional(table.entries, "class", |class| value::text(class)?.parse())?;
    match (monster, class) {
        (Some(name), None) => Ok(Who::Monster(Name::new(&name))),
        (None, Some(class)) => Ok(Who::Class(class)),
        (None, None) => Err(fragment.missing(WHAT, "monster", table)),
        (Some(_), Some(_)) => {
            let cause = format!("{WHAT} takes `monster` or `class`, not both");
            Err(fragment.error_at(table.span.clone(), cause))
        }
    }
}

fn read_link(fragment: &Fragment, table: &TableNode, key: &str) -> Result<Link, ReadError> {
    match fragment.optional(table.entries, key, value::string)? {
        Some(id) => Ok(Link::new(&id)),
        None => Err(fragment.missing(WHAT, key, table)),
    }
}
