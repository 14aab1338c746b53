use std::collections::{BTreeMap, BTreeSet};

use crate::checks::check::{CheckContext, Finder, Findings, PlacedThing, Violation};
use crate::checks::{Check, Fix, Message, Safety};
use crate::edit::Action;
use crate::plan::Plan;
use crate::sheet::{ExpectKey, Name, Rules, Severity, ThingKey, Who, words};
use crate::travel::Body;

pub(crate) static CHECK: Check = Check {
    code: "unknown-monster",
    severity: Severity::Error,
    doc: "\
A pack or an expectation names a monster that is not in the rules.

Add the monster under `[monster]`. If each unknown name is a near miss for a known monster, the
fix changes it to that monster.",
    bad: r#"
        #######
        #.....#
        #######
        pack 3,1 members = ["gobiln"]
    "#,
    good: r#"
        #######
        #.....#
        #######
        pack 3,1 members = ["goblin"]
    "#,
    finders: &[Finder::Thing(find_in_pack), Finder::Expect(find_in_expect)],
    has_fix: true,
};

enum UnknownMonster {
    InPack(ThingKey),
    InExpect(ExpectKey),
}

fn find_in_pack(PlacedThing { plan, key, thing, .. }: PlacedThing, found: &mut Findings) {
    found.add_if(
        thing.members.iter().any(|name| !plan.rules().monsters.contains_key(name)),
        UnknownMonster::InPack(key),
    );
}

fn find_in_expect(plan: &Plan, key: ExpectKey, found: &mut Findings) {
    let who = plan.sheet().expects[&key].who();
    let is_unknown = matches!(who, Some(Who::Monster(name)) if Body::named(plan.rules(), name.as_str()).is_err());
    found.add_if(is_unknown, UnknownMonster::InExpect(key));
}

impl UnknownMonster {
    fn names<'a>(&self, plan: &'a Plan) -> BTreeSet<&'a Name> {
        let named = match self {
            Self::InPack(key) => &plan.thing(*key).members,
            Self::InExpect(key) => match plan.sheet().expects[key].who() {
                Some(Who::Monster(name)) => std::slice::from_ref(name),
                Some(Who::Class(_)) | None => &[],
            },
        };
        named.iter().filter(|name| !plan.rules().monsters.contains_key(*name)).collect()
    }

    /// The name that an unknown one is a near miss for.
    fn meant(&self, rules: &Rules, name: &Name) -> Option<Name> {
        let party = matches!(self, Self::InExpect(_)).then_some(Rules::PARTY);
        words::probably(name.as_str(), rules.monster_names().chain(party)).map(Name::new)
    }
}

impl Violation for UnknownMonster {
    fn message(&self, CheckContext { plan, .. }: CheckContext) -> Message {
        let names = self.names(plan);
        let brief = format!(
            "no monster {}",
            words::list(names.iter().map(|name| words::quoted(name.as_str())))
        );
        let meant = names.iter().find_map(|name| self.meant(plan.rules(), name));
        let help = meant.map(|meant| format!("; did you mean {}?", words::quoted(meant.as_str())));
        let whose = match self {
            Self::InPack(key) => plan.thing(*key).kind_and_square(),
            Self::InExpect(_) => "an expectation".to_owned(),
        };
        let message = format!("{whose}: the rules have {brief}{}", help.unwrap_or_default());
        Message::new(brief, message)
    }

    fn fix(&self, CheckContext { plan, .. }: CheckContext) -> Option<Fix> {
        let mut meant = BTreeMap::new();
        for name in self.names(plan) {
            meant.insert(name, self.meant(plan.rules(), name)?);
        }
        let action = match *self {
            Self::InExpect(key) => {
                let who = Who::Monster(meant.values().next()?.clone());
                Action::Expect(key, plan.sheet().expects[&key].about(who))
            }
            Self::InPack(key) => Action::changing(key, plan.thing(key), |pack| {
                for member in &mut pack.members {
                    if let Some(name) = meant.get(&*member) {
                        member.clone_from(name);
                    }
                }
            }),
        };
        let changes =
            meant.iter().map(|(old, new)| format!("{} to `{new}`", words::quoted(old.as_str())));
        Some(Fix {
            title: format!("change {}", words::list(changes)),
            actions: vec![action],
            safety: Safety::Unsafe,
        })
    }
}
