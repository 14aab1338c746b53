//! Claims about who reaches where.

use toml::Value;

use super::{Class, Link, Name};

/// An `[[expect]]`: that `who` has a route from one thing to another, or has none.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Expect {
    pub who: Who,
    pub from: Link,
    pub to: Link,
    pub reaches: bool,
    /// Keys of its table that the format does not know.
    pub unknown: Vec<String>,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Who {
    /// A monster from the rules, or `party`.
    Monster(Name),
    /// Every monster of the class.
    Class(Class),
}

impl Expect {
    pub const KEYS: [&str; 5] = ["monster", "class", "from", "to", "reaches"];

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
        pairs.into_iter().map(|(key, value)| (key.to_owned(), value)).collect()
    }
}
