use std::collections::BTreeSet;

use crate::checks::check::{CheckContext, Finder, Findings, PlacedThing, Violation};
use crate::checks::{Check, Fix, Message};
use crate::edit::Action;
use crate::plan::Plan;
use crate::sheet::{Expect, ExpectKey, Name, Rules, Severity, ThingKey, Who, words};
use crate::travel::Body;

pub static CHECK: Check = Check {
    code: "unknown-monster",
    severity: Severity::Error,
    doc: "\
A pack or an expectation names a monster that is not in the rules.

Add it under `[monster]`. The fix takes the nearest name.",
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
    let who = &plan.sheet().expects[&key].who;
    let is_unknown = matches!(who, Who::Monster(name) if Body::named(plan.rules(), name.as_str()).is_err());
    found.add_if(is_unknown, UnknownMonster::InExpect(key));
}

impl UnknownMonster {
    fn names<'a>(&self, plan: &'a Plan) -> BTreeSet<&'a Name> {
        let named = match self {
            Self::InPack(key) => &plan.thing(*key).members,
            Self::InExpect(key) => match &plan.sheet().expects[key].who {
                Who::Monster(name) => std::slice::from_ref(name),
                Who::Class(_) => &[],
            },
        };
        named.iter().filter(|name| !plan.rules().monsters.contains_key(*name)).collect()
    }
}

impl Violation for UnknownMonster {
    fn message(&self, CheckContext { plan, .. }: CheckContext) -> Message {
        let names = self.names(plan);
        let brief = format!("no monster {}", words::list(names.iter().map(|name| words::quoted(name.as_str()))));
        let help = names.first().map(|name| words::suggestion(name.as_str(), plan.rules().monster_names()));
        let whose = match self {
            Self::InPack(key) => plan.thing(*key).kind_and_square(),
            Self::InExpect(_) => "an expectation".to_owned(),
        };
        let message = format!("{whose}: the rules have {brief}{}", help.unwrap_or_default());
        Message::new(brief, message)
    }

    fn fix(&self, CheckContext { plan, .. }: CheckContext) -> Option<Fix> {
        let party = matches!(self, Self::InExpect(_)).then_some(Rules::PARTY);
        let nearest = |name: &Name| {
            words::nearest(name.as_str(), plan.rules().monster_names().chain(party))
                .map_or_else(|| name.clone(), Name::new)
        };
        let names = self.names(plan);
        let action = match *self {
            Self::InExpect(key) => {
                let who = Who::Monster(nearest(names.first()?));
                Action::Expect(key, Expect { who, ..plan.sheet().expects[&key].clone() })
            }
            Self::InPack(key) => Action::changing(key, plan.thing(key), |pack| {
                for name in pack.members.iter_mut().filter(|name| names.contains(&**name)) {
                    *name = nearest(name);
                }
            }),
        };
        let changes = names.iter().map(|name| format!("{} to `{}`", words::quoted(name.as_str()), nearest(name)));
        Some(Fix { title: format!("change {}", words::list(changes)), actions: vec![action] })
    }
}
