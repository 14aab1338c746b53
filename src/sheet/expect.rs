//! Claims about who reaches where.

use toml::Value;

use super::{Class, Id, Link, Name, value};

/// An `[[expect]]`: that `who` has a route from one thing to another, or has none.
#[derive(Debug, Clone, PartialEq)]
pub struct Expect {
    pub who: Who,
    pub from: Link,
    pub to: Link,
    pub reaches: bool,
    /// Keys of its table that the format does not know.
    pub unknown: toml::Table,
}

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub enum Who {
    /// A monster from the rules, or `party`.
    Monster(Name),
    /// Every monster of the class.
    Class(Class),
}

impl Expect {
    pub(crate) const KEYS: [&str; 5] = ["monster", "class", "from", "to", "reaches"];

    /// Its keys as a sheet holds them.
    pub fn to_table(&self) -> toml::Table {
        let who = match &self.who {
            Who::Monster(name) => ("monster", name.as_str().into()),
            Who::Class(class) => ("class", class.name().into()),
        };
        let pairs: [(&str, Value); 4] = [
            who,
            ("from", self.from.as_str().into()),
            ("to", self.to.as_str().into()),
            ("reaches", self.reaches.into()),
        ];
        pairs
            .into_iter()
            .map(|(key, value)| (key.to_owned(), value))
            .chain(self.unknown.clone())
            .collect()
    }

    /// The inverse of [`Expect::to_table`].
    pub(crate) fn from_table(table: &toml::Table) -> Result<Self, String> {
        let text = |key: &str| -> Result<&str, String> {
            let found = table.get(key).ok_or_else(|| format!("an expectation needs `{key}`"))?;
            Ok(value::text(found)?)
        };
        let who = match table.contains_key("class") {
            true => Who::Class(text("class")?.parse()?),
            false => Who::Monster(Name::new(text("monster")?)),
        };
        Ok(Self {
            who,
            from: Link::new(text("from")?),
            to: Link::new(text("to")?),
            reaches: table.get("reaches").map_or(Ok(true), value::truth)?,
            unknown: table
                .clone()
                .into_iter()
                .filter(|(key, _)| !Self::KEYS.contains(&key.as_str()))
                .collect(),
        })
    }

    /// A copy in which each end for which `renamed` has a new id is rewritten.
    pub(crate) fn relinked(&self, renamed: &dyn Fn(&str) -> Option<Id>) -> Self {
        let [from, to] = [&self.from, &self.to]
            .map(|end| renamed(end.as_str()).map_or(end.clone(), |id| id.link()));
        Self { from, to, ..self.clone() }
    }
}
