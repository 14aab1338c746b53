//! Brings the kinds, door rules and monsters that a clip's things name into a sheet that lacks
//! them.

use std::collections::BTreeSet;
use std::sync::Arc;

use toml::{Table, Value};

use super::{Clip, Draft, Refusal};
use crate::sheet::{Kind, Length, Name, OwnKind, Rules, Thing, value};

/// The names of the rules that a clip needed.
#[derive(Default)]
pub(crate) struct BroughtRules {
    pub added: Vec<Name>,
    /// Those that the sheet defines in another way. The sheet's definition holds.
    pub differing: Vec<Name>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum RuleTable {
    Kind,
    DoorRule,
    Monster,
}

impl Draft<'_> {
    /// `rules` are those in force for this sheet.
    pub(crate) fn bring_rules(
        &mut self,
        clip: &Clip,
        rules: &Rules,
    ) -> Result<BroughtRules, Refusal> {
        self.refuse_hidden_kinds(clip, rules)?;
        let mut brought = BroughtRules::default();
        for (table, name) in clip.things().flat_map(rules_named_by).collect::<BTreeSet<_>>() {
            let Some(wanted) = table.definition(&clip.rules, name) else { continue };
            match table.definition(rules, name) {
                Some(own) => {
                    if own != wanted {
                        brought.differing.push(name.clone());
                    }
                }
                None => {
                    self.make_room_for_rules(table.key())?;
                    self.set_sheet_key(
                        &[table.key().to_owned(), name.to_string()],
                        Some(&wanted.into()),
                        rules,
                    )?;
                    brought.added.push(name.clone());
                }
            }
        }
        Ok(brought)
    }

    /// A game's own kind hides the built-in one of its name, so a sheet cannot have things of both.
    fn refuse_hidden_kinds(&self, clip: &Clip, rules: &Rules) -> Result<(), Refusal> {
        for thing in clip.things() {
            let Ok(built_in) = thing.kind_name().parse::<Kind>() else { continue };
            let name = built_in.name();
            let own_here = rules.kinds.get(&Name::new(name));
            if thing.own.is_none() && own_here.is_some_and(|own| own.like != Some(built_in)) {
                return Err(format!(
                    "this game has its own kind `{name}`, which hides the built-in one that was \
                     copied"
                ));
            }
            let is_built_in = |other: &Arc<Thing>| other.own.is_none() && other.kind == built_in;
            if thing.own_kind().is_some_and(|own| own.like != Some(built_in))
                && self.sheet().things.values().any(is_built_in)
            {
                return Err(format!(
                    "the copied `{name}` is a game's own kind, which would hide the built-in one \
                     that this sheet uses"
                ));
            }
        }
        Ok(())
    }
}

fn rules_named_by(thing: &Thing) -> impl Iterator<Item = (RuleTable, &Name)> {
    let kind = thing.own.iter().map(|tag| (RuleTable::Kind, &tag.name));
    let door_rule = thing.rule.iter().map(|name| (RuleTable::DoorRule, name));
    kind.chain(door_rule).chain(thing.members.iter().map(|name| (RuleTable::Monster, name)))
}

impl RuleTable {
    fn key(self) -> &'static str {
        match self {
            Self::Kind => OwnKind::TABLE,
            Self::DoorRule => "door_rule",
            Self::Monster => "monster",
        }
    }

    /// As a rules file would have it.
    fn definition(self, rules: &Rules, name: &Name) -> Option<Table> {
        let metres = |length: Length| Some(Value::from(length.in_metres()));
        match self {
            Self::Kind => rules.kinds.get(name).map(|kind| kind.table.clone()),
            Self::DoorRule => rules.door_rules.get(name).map(|rule| {
                let largest = Some(rule.largest.name().into());
                value::table_of([
                    ("width", metres(rule.width)),
                    ("height", metres(rule.height)),
                    ("largest", largest),
                ])
            }),
            Self::Monster => rules.monsters.get(name).map(|monster| {
                value::table_of([
                    ("class", Some(monster.class.name().into())),
                    ("width", metres(monster.width)),
                    ("height", metres(monster.height)),
                    ("flies", monster.flies.then_some(true.into())),
                    ("threat", monster.threat.map(|threat| threat.number().into())),
                ])
            }),
        }
    }
}
