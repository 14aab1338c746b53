//! The measurements of whoever is moving.

use crate::sheet::{Class, Length, Monster, Name, Rules, words};

/// A monster, or the party.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Body {
    pub name: Name,
    /// The party alone has none, and passes every rule's class test.
    pub class: Option<Class>,
    pub width: Length,
    pub height: Length,
    /// Its height when it crouches as far as it can.
    pub lowest: Length,
    pub flies: bool,
}

impl Body {
    pub fn party(rules: &Rules) -> Self {
        let party = rules.party;
        let name = Name::new(Rules::PARTY);
        Self {
            name,
            class: None,
            width: party.width,
            height: party.height,
            lowest: party.crouched,
            flies: false,
        }
    }

    /// The monster of that name in the rules.
    pub fn monster(rules: &Rules, name: &Name) -> Option<Self> {
        rules.monsters.get(name).map(|monster| Self::sized(rules, name, monster))
    }

    /// A monster that need not be in the rules. It crouches as its class does.
    pub fn sized(rules: &Rules, name: &Name, monster: &Monster) -> Self {
        const MILLION: i64 = 1_000_000;
        let crouch = rules.class(monster.class).crouch.filter(|_| !monster.flies);
        Self {
            name: name.clone(),
            class: Some(monster.class),
            width: monster.width,
            height: monster.height,
            // In whole millionths, so that 0.6 of 1.4 m is 0.84 m and not a hair under.
            lowest: crouch.map_or(monster.height, |share| {
                monster.height.scaled((share * MILLION as f64).round() as i64, MILLION)
            }),
            flies: monster.flies,
        }
    }

    /// What a user means by a MONSTER: a name from the rules, or `party`.
    pub fn named(rules: &Rules, name: &str) -> Result<Self, String> {
        let known = Name::new(name);
        if known.as_str() == Rules::PARTY {
            return Ok(Self::party(rules));
        }
        Self::monster(rules, &known).ok_or_else(|| {
            let names = rules.monster_names().chain([Rules::PARTY]);
            format!("unknown monster {}{}", words::quoted(name), words::suggestion(name, names))
        })
    }

    /// Every monster, from the smallest up.
    pub fn monsters(rules: &Rules) -> Vec<Self> {
        rules
            .monsters_by_size()
            .into_iter()
            .filter_map(|(name, _)| Self::monster(rules, name))
            .collect()
    }

    /// `large, 1.3 m wide, 2.75 m tall`.
    pub(crate) fn measurements(&self) -> String {
        let class = self.class.map(|class| format!("{}, ", class.name())).unwrap_or_default();
        format!(
            "{class}{} wide, {} tall{}",
            self.width,
            self.height,
            if self.flies { ", flies" } else { "" }
        )
    }
}
