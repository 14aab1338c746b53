//! Which keys differ between two tables. A key's **path** is the names of the tables that it is in,
//! followed by its own name.

use std::fmt;

use toml::{Table, Value};

use crate::text::emit;

/// One key that differs. It is displayed as `monster.ogre.height changed from 2.75 to 2.95`.
pub(crate) struct KeyChange {
    path: Vec<String>,
    /// What happened to the key, such as `set to 3`.
    phrase: String,
}

impl KeyChange {
    /// The key of the outermost table that the change is under.
    pub(crate) fn top_key(&self) -> &str {
        &self.path[0]
    }
}

impl fmt::Display for KeyChange {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{} {}", self.path.join("."), self.phrase)
    }
}

/// The changes in the order of the new table. The keys that were removed from a table come last.
pub(crate) fn changes(old: &Table, new: &Table) -> Vec<KeyChange> {
    let mut finder = KeyChangeFinder::default();
    finder.compare_tables(old, new);
    finder.found
}

#[derive(Default)]
struct KeyChangeFinder {
    /// The path of the key that is being compared.
    path: Vec<String>,
    found: Vec<KeyChange>,
}

impl KeyChangeFinder {
    fn compare_tables(&mut self, old: &Table, new: &Table) {
        let removed = old.keys().filter(|key| !new.contains_key(*key));
        for key in new.keys().chain(removed) {
            self.path.push(key.clone());
            self.compare_values(old.get(key), new.get(key));
            self.path.pop();
        }
    }

    fn compare_values(&mut self, old: Option<&Value>, new: Option<&Value>) {
        // An outermost table that is missing, such as `props`, counts as an empty one.
        let is_outermost = self.path.len() == 1;
        match (old, new) {
            (Some(Value::Table(old)), Some(Value::Table(new))) => self.compare_tables(old, new),
            (None, Some(Value::Table(new))) if is_outermost => {
                self.compare_tables(&Table::new(), new);
            }
            (Some(Value::Table(old)), None) if is_outermost => {
                self.compare_tables(old, &Table::new());
            }
            (Some(old), Some(new)) => {
                let old = emit::value(old);
                let new = emit::value(new);
                if old != new {
                    self.report(format!("changed from {old} to {new}"));
                }
            }
            (None, Some(new)) => self.report(format!("set to {}", emit::value(new))),
            (Some(old), None) => self.report(format!("removed (it was {})", emit::value(old))),
            (None, None) => {}
        }
    }

    fn report(&mut self, phrase: String) {
        self.found.push(KeyChange { path: self.path.clone(), phrase });
    }
}
