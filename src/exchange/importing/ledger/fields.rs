//! What became of each field, or of each link. Those of one name on one sort of owner share an
//! account.

use std::collections::BTreeMap;
use std::rc::Rc;

use crate::exchange::importing::ImportError;
use crate::sheet::words;

/// One template can give many fields to many classes, and each pair takes memory.
const MOST_ACCOUNTS: usize = 100_000;

#[derive(Default)]
pub(crate) struct FieldAccounts {
    /// By owner, and then by the field's name in quotes.
    accounts: BTreeMap<FieldOwner, BTreeMap<String, FieldAccount>>,
    count: usize,
}

/// The words that follow "Fields of", such as `the map`.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct FieldOwner(Rc<str>);

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Fate {
    /// It is a key of the sheet, or a field of one of the game's own kinds.
    Kept,
    /// It says something about the level, in these words.
    ReadAs(&'static str),
    /// A link that became this key.
    Wired(&'static str),
    Props,
    /// A link that is kept in `props`, where it does nothing.
    NotWired,
    /// A link to an object that is missing, or that did not become a thing.
    Dangling,
    Dropped,
    /// It has no value.
    Unset,
}

#[derive(Default)]
struct FieldAccount {
    listed: usize,
    fates: BTreeMap<Fate, usize>,
}

impl FieldOwner {
    pub(crate) fn new(words: &str) -> Self {
        Self(words.into())
    }

    /// The objects that the file calls by this name.
    pub(crate) fn called(name: &str) -> Self {
        Self::new(&words::quoted(name))
    }
}

impl Fate {
    pub(crate) const KIND: Self = Self::ReadAs("the kind");
    pub(crate) const WALLS: Self = Self::ReadAs("what marks walls");

    fn clause(self, names: &str) -> String {
        match self {
            Self::Kept => format!("kept {names}"),
            Self::ReadAs(what) => format!("read {names} as {what}"),
            Self::Wired(key) => format!("wired {names} as `{key}`"),
            Self::Props => format!("kept {names} in `props`"),
            Self::NotWired => format!("kept {names} in `props`, not wired"),
            Self::Dangling => format!("dropped {names}, for lack of a thing at the other end"),
            Self::Dropped => format!("dropped {names}"),
            Self::Unset => format!("found nothing in {names}"),
        }
    }
}

impl FieldAccounts {
    pub(crate) fn list(&mut self, owner: &FieldOwner, name: &str) {
        if self.count > MOST_ACCOUNTS {
            return;
        }
        let account =
            self.accounts.entry(owner.clone()).or_default().entry(words::quoted(name)).or_default();
        if account.listed == 0 {
            self.count += 1;
        }
        account.listed += 1;
    }

    /// Records what became of one field of this name. One that was never listed is not the file's,
    /// and is ignored.
    pub(crate) fn settle(&mut self, owner: &FieldOwner, name: &str, fate: Fate) {
        let account =
            self.accounts.get_mut(owner).and_then(|fields| fields.get_mut(&words::quoted(name)));
        if let Some(account) = account {
            *account.fates.entry(fate).or_default() += 1;
        }
    }

    pub(crate) fn list_and_settle(&mut self, owner: &FieldOwner, name: &str, fate: Fate) {
        self.list(owner, name);
        self.settle(owner, name, fate);
    }

    /// A line for each owner.
    pub(super) fn lines(&self, heading: &str) -> Result<Vec<String>, ImportError> {
        if self.count > MOST_ACCOUNTS {
            return Err("over the limit of 100,000 different fields or links".into());
        }
        let mut lines = Vec::new();
        for (FieldOwner(owner), fields) in &self.accounts {
            let mut names_by_fate: BTreeMap<Fate, Vec<String>> = BTreeMap::new();
            for (name, account) in fields {
                let fates = account.all_fates();
                let total: usize = fates.values().sum();
                for (fate, count) in fates {
                    let share = if count == total {
                        String::new()
                    } else {
                        format!(" ({count} of {total})")
                    };
                    names_by_fate.entry(fate).or_default().push(format!("{name}{share}"));
                }
            }
            let clauses: Vec<_> = names_by_fate
                .iter()
                .map(|(fate, names)| fate.clause(&words::list_in_full(names)))
                .collect();
            lines.push(format!("{heading} of {owner}: {}.", clauses.join("; ")));
        }
        Ok(lines)
    }
}

impl FieldAccount {
    /// Those that nothing has spoken for are dropped. Those with no value are worth a word only if
    /// none has one.
    fn all_fates(&self) -> BTreeMap<Fate, usize> {
        let mut fates = self.fates.clone();
        let settled: usize = fates.values().sum();
        if self.listed > settled {
            *fates.entry(Fate::Dropped).or_default() += self.listed - settled;
        }
        if fates.len() > 1 {
            fates.remove(&Fate::Unset);
        }
        fates
    }
}
