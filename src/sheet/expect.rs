//! Claims about who reaches where, and about what comes before what.

use toml::{Table, Value};

use super::{Class, Id, Link, Name, value};

/// An `[[expect]]`: a claim about two things.
#[derive(Debug, Clone, PartialEq)]
pub struct Expect {
    pub sort: ExpectSort,
    /// `from` and `to`, or `first` and `then`.
    pub ends: [Link; 2],
    /// Keys of its table that the format does not know.
    pub unknown: Table,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum ExpectSort {
    /// That `who` has a route from one thing to the other, or has none.
    Route { who: Who, reaches: bool },
    /// That no play meets the second thing without having met the first.
    Order,
}

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub enum Who {
    /// A monster from the rules, or `party`.
    Monster(Name),
    /// Every monster of the class.
    Class(Class),
}

impl Expect {
    const ROUTE_KEYS: [&str; 5] = ["from", "to", "monster", "class", "reaches"];
    pub(crate) const ORDER_KEYS: [&str; 2] = ["first", "then"];

    pub(crate) fn new(sort: ExpectSort, ends: [Link; 2]) -> Self {
        Self { sort, ends, unknown: Table::new() }
    }

    /// Whether a table with these keys is about order. One that says who travels is about a route,
    /// whatever else it has.
    pub(crate) fn is_of_order(has_key: impl Fn(&str) -> bool) -> bool {
        Self::ORDER_KEYS.into_iter().any(&has_key) && !has_key("monster") && !has_key("class")
    }

    /// The keys that it knows. The first two name its ends.
    pub(crate) fn keys(&self) -> &'static [&'static str] {
        match self.sort {
            ExpectSort::Route { .. } => &Self::ROUTE_KEYS,
            ExpectSort::Order => &Self::ORDER_KEYS,
        }
    }

    /// Who travels, if it is about a route.
    pub(crate) fn who(&self) -> Option<&Who> {
        match &self.sort {
            ExpectSort::Route { who, .. } => Some(who),
            ExpectSort::Order => None,
        }
    }

    /// A copy in which someone else travels, if it is about a route.
    pub(crate) fn about(&self, traveller: Who) -> Self {
        let mut copy = self.clone();
        if let ExpectSort::Route { who, .. } = &mut copy.sort {
            *who = traveller;
        }
        copy
    }

    pub(crate) fn names(&self, id: &str) -> bool {
        self.ends.iter().any(|end| end.as_str() == id)
    }

    /// Whether two ask the same question, whatever answer each expects.
    pub(crate) fn asks_the_same_as(&self, other: &Self) -> bool {
        self.who() == other.who() && self.ends == other.ends
    }

    /// Its keys as a sheet holds them.
    pub fn to_table(&self) -> Table {
        let mut pairs: Vec<(&str, Value)> = Vec::new();
        match self.who() {
            Some(Who::Monster(name)) => pairs.push(("monster", name.as_str().into())),
            Some(Who::Class(class)) => pairs.push(("class", class.name().into())),
            None => {}
        }
        for (key, end) in self.keys().iter().zip(&self.ends) {
            pairs.push((key, end.as_str().into()));
        }
        if let ExpectSort::Route { reaches, .. } = self.sort {
            pairs.push(("reaches", reaches.into()));
        }
        let known = pairs.into_iter().map(|(key, value)| (key.to_owned(), value));
        known.chain(self.unknown.clone()).collect()
    }

    /// The inverse of [`Expect::to_table`].
    pub(crate) fn from_table(table: &Table) -> Result<Self, String> {
        let text = |key: &str| -> Result<&str, String> {
            let found = table.get(key).ok_or_else(|| format!("an expectation needs `{key}`"))?;
            Ok(value::text(found)?)
        };
        let mut expect = if Self::is_of_order(|key| table.contains_key(key)) {
            Self::new(ExpectSort::Order, [text("first")?, text("then")?].map(Link::new))
        } else {
            let who = match table.contains_key("class") {
                true => Who::Class(text("class")?.parse()?),
                false => Who::Monster(Name::new(text("monster")?)),
            };
            let reaches = table.get("reaches").map_or(Ok(true), value::truth)?;
            Self::new(
                ExpectSort::Route { who, reaches },
                [text("from")?, text("to")?].map(Link::new),
            )
        };
        let known = expect.keys();
        expect.unknown = table.clone();
        expect.unknown.retain(|key, _| !known.contains(&key));
        Ok(expect)
    }

    /// A copy in which each end for which `renamed` has a new id is rewritten.
    pub(crate) fn relinked(&self, renamed: &dyn Fn(&str) -> Option<Id>) -> Self {
        let relink = |end: &Link| renamed(end.as_str()).map_or(end.clone(), |id| id.link());
        Self { ends: self.ends.each_ref().map(relink), ..self.clone() }
    }
}
