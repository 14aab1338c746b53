//! Lays one set of rules tables over another, key by key.

use std::sync::Arc;

use toml::{Table, Value};

use super::room_kind::RoomKind;
use super::rules::{Measures, Monster, PartySize};
use super::value::{above_zero, share, zero_or_more};
use super::{
    Class, DoorRule, Length, Name, OwnKind, Rules, Severity, Threat, ValueError, value, words,
};

/// Which of the three places a rule came from.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum RuleSource {
    #[default]
    BuiltIn,
    Project,
    Sheet,
}

/// A key of the rules, by the path that finds its line again.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Origin {
    pub source: RuleSource,
    pub path: Vec<String>,
}

/// A rule that cannot be read.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("`{}`: {cause}", words::printable(&origin.path.join(".")))]
pub struct RulesError {
    pub origin: Origin,
    pub cause: String,
}

type RuleResult = Result<(), RulesError>;

impl Rules {
    /// The top-level tables that hold rules.
    pub(crate) const TABLES: &[&str] = &[
        "measures",
        "party",
        "class",
        "door_rule",
        "building",
        "monster",
        "room_kind",
        "checks",
        OwnKind::TABLE,
    ];

    /// These rules with `tables` laid over them.
    pub fn overridden(&self, tables: &Table, source: RuleSource) -> Result<Self, RulesError> {
        let mut rules = self.clone();
        let root = Origin { source, path: Vec::new() };
        for (name, value) in tables {
            let table = RuleEntry { origin: root.child(name), value };
            match name.as_str() {
                "measures" => rules.override_measures(&table)?,
                "party" => rules.override_party(&table)?,
                "class" => {
                    for class in &table.entries()? {
                        rules.override_class(class)?;
                    }
                }
                "door_rule" => {
                    for rule in &table.entries()? {
                        rules.override_door_rule(rule)?;
                    }
                }
                "building" => rules.override_building(&table)?,
                "monster" => {
                    for monster in &table.entries()? {
                        rules.override_monster(monster)?;
                    }
                }
                "room_kind" => {
                    for kind in &table.entries()? {
                        rules.override_room_kind(kind)?;
                    }
                }
                OwnKind::TABLE if OwnKind::are_defined_by(value) => {
                    for kind in &table.entries()? {
                        rules.override_kind(kind)?;
                    }
                }
                "checks" => {
                    for check in &table.entries()? {
                        rules.override_check(check)?;
                    }
                }
                _ => rules.unknown.push((table.origin, Self::TABLES)),
            }
        }
        Ok(rules)
    }

    fn override_measures(&mut self, table: &RuleEntry) -> RuleResult {
        for entry in table.entries()? {
            let measures = &mut self.measures;
            match entry.key() {
                "square" => measures.square = entry.read(above_zero)?,
                "margin" => measures.margin = entry.read(zero_or_more)?,
                "step" => measures.step = entry.read(zero_or_more)?,
                "crawl_height" => measures.crawl_height = entry.read(above_zero)?,
                "crawl_width" => measures.crawl_width = entry.read(above_zero)?,
                "narrow_width" => measures.narrow_width = entry.read(above_zero)?,
                "bar_gap" => measures.bar_gap = entry.read(zero_or_more)?,
                "steepest_ramp" => measures.steepest_ramp = entry.read(zero_or_more)?,
                "longest_fall" => measures.longest_fall = entry.read(zero_or_more)?,
                "widest_door" => measures.widest_door = entry.read(value::squares)?,
                _ => self.unknown.push((entry.origin, &Measures::KEYS)),
            }
        }
        Ok(())
    }

    fn override_party(&mut self, table: &RuleEntry) -> RuleResult {
        for entry in table.entries()? {
            match entry.key() {
                "width" => self.party.width = entry.read(above_zero)?,
                "height" => self.party.height = entry.read(above_zero)?,
                "crouched" => self.party.crouched = entry.read(above_zero)?,
                _ => self.unknown.push((entry.origin, &PartySize::KEYS)),
            }
        }
        Ok(())
    }

    fn override_class(&mut self, table: &RuleEntry) -> RuleResult {
        let Ok(class) = table.key().parse::<Class>() else {
            self.unknown.push((table.origin.clone(), &Class::NAMES));
            return Ok(());
        };
        for entry in table.entries()? {
            let rule = &mut self.classes[class as usize];
            match entry.key() {
                "heights" => {
                    (rule.shortest, rule.tallest) = entry.read(height_range)?;
                    rule.origin = entry.origin;
                }
                "crouch" => rule.crouch = Some(entry.read(share)?),
                "threat" if let Some(threat) = Threat::read(entry.value) => rule.threat = threat,
                _ => self.unknown.push((entry.origin, &["heights", "crouch", "threat"])),
            }
        }
        Ok(())
    }

    fn override_door_rule(&mut self, table: &RuleEntry) -> RuleResult {
        let name = table.name_other_than(Self::NO_RULE)?;
        let mut rule = match self.door_rules.get(&name) {
            Some(known) => *known,
            None => table.needs("door rule", &["width", "height"]).map(|()| DoorRule::default())?,
        };
        for entry in table.entries()? {
            match entry.key() {
                "width" => rule.width = entry.read(above_zero)?,
                "height" => rule.height = entry.read(above_zero)?,
                "largest" => rule.largest = entry.read(class)?,
                _ => self.unknown.push((entry.origin, &["width", "height", "largest"])),
            }
        }
        self.door_rules.insert(name, rule);
        Ok(())
    }

    fn override_building(&mut self, table: &RuleEntry) -> RuleResult {
        let rule = |value: &Value| {
            Ok(Some(Name::new(value::text(value)?)).filter(|name| name.as_str() != Self::NO_RULE))
        };
        for entry in table.entries()? {
            match entry.key() {
                "ground" => self.ground_storey = entry.read(rule)?,
                "upper" => self.upper_storeys = entry.read(rule)?,
                _ => self.unknown.push((entry.origin, &["ground", "upper"])),
            }
        }
        Ok(())
    }

    fn override_monster(&mut self, table: &RuleEntry) -> RuleResult {
        let name = table.name_other_than(Self::PARTY)?;
        let mut monster = match self.monsters.get(&name) {
            Some(known) => known.clone(),
            None => table
                .needs("monster", &["class", "width", "height"])
                .map(|()| Monster::default())?,
        };
        monster.origin = table.origin.clone();
        for entry in table.entries()? {
            match entry.key() {
                "class" => monster.class = entry.read(class)?,
                "width" => monster.width = entry.read(above_zero)?,
                "height" => monster.height = entry.read(above_zero)?,
                "flies" => monster.flies = entry.read(value::truth)?,
                // Any other value stays an unknown key, so a file in which it was one still opens.
                "threat" if let Some(threat) = Threat::read(entry.value) => {
                    monster.threat = Some(threat)
                }
                _ => self.unknown.push((entry.origin, &Monster::KEYS)),
            }
        }
        self.monsters.insert(name, monster);
        Ok(())
    }

    fn override_room_kind(&mut self, table: &RuleEntry) -> RuleResult {
        let kind = self.room_kinds.entry(Name::new(table.key())).or_default();
        for entry in table.entries()? {
            if RoomKind::KEYS.contains(&entry.key()) {
                entry.read(|value| kind.set(entry.key(), value))?;
            } else {
                self.unknown.push((entry.origin, RoomKind::KEYS));
            }
        }
        Ok(())
    }

    fn override_kind(&mut self, entry: &RuleEntry) -> RuleResult {
        let mut table = self
            .kinds
            .get(&Name::new(entry.key()))
            .map(|known| known.table.clone())
            .unwrap_or_default();
        value::lay_over(&mut table, entry.read(value::table)?);
        let mut unknown = Vec::new();
        let kind = OwnKind::read(
            &RuleEntry { origin: entry.origin.clone(), value: &table.into() },
            &mut unknown,
        )?;
        // The keys that are from the rules underneath have been reported already.
        unknown
            .retain(|(origin, _)| self.unknown.iter().all(|(known, _)| known.path != origin.path));
        self.unknown.extend(unknown);
        self.kinds.insert(kind.name.clone(), Arc::new(kind));
        Ok(())
    }

    fn override_check(&mut self, entry: &RuleEntry) -> RuleResult {
        let levels = [None, Some(Severity::Info), Some(Severity::Warning), Some(Severity::Error)];
        let name = |level: Option<Severity>| level.map_or("off", Severity::name);
        let level =
            entry.read(|value| words::choose("level", value::text(value)?, &levels, name))?;
        self.checks.insert(Name::new(entry.key()), (level, entry.origin.clone()));
        Ok(())
    }
}

impl Origin {
    fn child(&self, key: &str) -> Self {
        Self {
            source: self.source,
            path: self.path.iter().cloned().chain([key.to_owned()]).collect(),
        }
    }

    /// The last key of the path.
    pub fn key(&self) -> &str {
        self.path.last().map_or("", String::as_str)
    }
}

/// A value that knows its path, so that a complaint can name it.
pub(super) struct RuleEntry<'a> {
    pub origin: Origin,
    value: &'a Value,
}

impl<'a> RuleEntry<'a> {
    pub(crate) fn key(&self) -> &str {
        self.origin.key()
    }

    pub(crate) fn refuse(&self, cause: String) -> RulesError {
        RulesError { origin: self.origin.clone(), cause }
    }

    pub(crate) fn read<T>(
        &self,
        read: impl FnOnce(&'a Value) -> Result<T, ValueError>,
    ) -> Result<T, RulesError> {
        read(self.value).map_err(|cause| self.refuse(cause.to_string()))
    }

    pub(crate) fn entries(&self) -> Result<Vec<Self>, RulesError> {
        Ok(self
            .read(value::table)?
            .iter()
            .map(|(key, value)| Self { origin: self.origin.child(key), value })
            .collect())
    }

    fn name_other_than(&self, reserved: &str) -> Result<Name, RulesError> {
        let name = Name::new(self.key());
        if name.as_str() == reserved {
            return Err(
                self.refuse(format!("`{reserved}` has a meaning of its own; choose another name"))
            );
        }
        Ok(name)
    }

    pub(crate) fn needs(&self, what: &str, keys: &[&str]) -> RuleResult {
        let table = self.read(value::table)?;
        let Some(missing) = keys.iter().find(|key| !table.contains_key(**key)) else {
            return Ok(());
        };
        Err(self.refuse(words::needs(
            &format!("a new {what}"),
            missing,
            table.keys().map(String::as_str),
        )))
    }
}

fn class(value: &Value) -> Result<Class, ValueError> {
    value::text(value)?.parse()
}

fn height_range(value: &Value) -> Result<(Length, Length), ValueError> {
    let (shortest, tallest) = value::pair(value, "[shortest, tallest]", zero_or_more)?;
    if shortest <= tallest {
        Ok((shortest, tallest))
    } else {
        Err(ValueError::Invalid("the shortest height comes first"))
    }
}
