//! Putting one monster, door rule or type of key in the place of another.

use std::sync::Arc;

use super::{Draft, Refusal};
use crate::plan::Plan;
use crate::sheet::{ExpectKey, Name, Thing, ThingKey, Who};

/// What a name is the name of. One word may be of several sorts in one sheet.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum NameSort {
    Monster,
    Rule,
    Key,
}

/// Where a name stands.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum NameSite {
    Thing(ThingKey),
    Expect(ExpectKey),
}

/// One place where a name stands. A pack of two ogres has two.
#[derive(Debug, Clone)]
pub(crate) struct NameUse {
    pub sort: NameSort,
    pub name: Name,
    pub site: NameSite,
}

impl NameSort {
    /// As a command spells it.
    pub(crate) fn word(self) -> &'static str {
        ["monster", "rule", "key"][self as usize]
    }

    pub(crate) fn noun(self) -> &'static str {
        ["monster", "door rule", "type of key"][self as usize]
    }
}

/// Every use of such a name in a sheet. A door or stairs uses the rule that its storey gives it.
pub(crate) fn name_uses(plan: &Plan) -> Vec<NameUse> {
    let mut uses = Vec::new();
    for (key, thing) in plan.sheet().things.iter() {
        let site = NameSite::Thing(*key);
        let mut note = |sort, name: &Name| uses.push(NameUse { sort, name: name.clone(), site });
        for member in &thing.members {
            note(NameSort::Monster, member);
        }
        if let Some(rule) = thing.rule.as_ref().or_else(|| plan.rule_of(thing)) {
            note(NameSort::Rule, rule);
        }
        let key_type = thing.key_type();
        for item in key_type.iter().chain(&thing.lock).chain(&thing.takes).chain(&thing.gives) {
            note(NameSort::Key, item);
        }
    }
    for (key, expect) in plan.sheet().expects.iter() {
        if let Some(Who::Monster(name)) = expect.who() {
            let site = NameSite::Expect(*key);
            uses.push(NameUse { sort: NameSort::Monster, name: name.clone(), site });
        }
    }
    uses
}

impl Draft<'_> {
    /// Writes `new` where a name stands, and wherever else it stands in that thing.
    pub(crate) fn replace_name(&mut self, old: &NameUse, new: &Name) -> Result<(), Refusal> {
        match old.site {
            NameSite::Thing(key) => self.change_thing(key, |thing| replace_in(thing, old, new)),
            NameSite::Expect(key) => {
                let expects = Arc::clone(&self.sheet().expects);
                let expect = expects.get(&key).ok_or("that expectation is gone")?;
                self.put_expect(key, Some(expect.about(Who::Monster(new.clone()))));
                Ok(())
            }
        }
    }
}

fn replace_in(thing: &mut Thing, old: &NameUse, new: &Name) {
    let names: Vec<&mut Name> = match old.sort {
        NameSort::Monster => thing.members.iter_mut().collect(),
        NameSort::Rule => return thing.rule = Some(new.clone()),
        NameSort::Key => {
            if thing.key_type().as_ref() == Some(&old.name) {
                thing.type_name = Some(new.to_string());
            }
            thing.lock.iter_mut().chain(&mut thing.takes).chain(&mut thing.gives).collect()
        }
    };
    for name in names {
        if *name == old.name {
            *name = new.clone();
        }
    }
}
