use std::collections::BTreeSet;

use crate::checks::check::{Finder, Found, Scene};
use crate::checks::{Check, FaultRef, Fix, Message};
use crate::edit::Action;
use crate::plan::Plan;
use crate::sheet::{Expect, Name, Rules, Severity, Who, words};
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
    tell,
    fix: Some(fix),
};

fn find_in_pack(Scene { plan, thing, .. }: Scene, found: &mut Found) {
    found.add_if(thing.members.iter().any(|name| !plan.rules().monsters.contains_key(name)));
}

fn find_in_expect(plan: &Plan, expect: &Expect, found: &mut Found) {
    found.add_if(matches!(&expect.who, Who::Monster(name) if Body::named(plan.rules(), name.as_str()).is_err()));
}

fn unknown(case: FaultRef<'_>) -> BTreeSet<&Name> {
    let named = match case.expect() {
        Some((_, Expect { who: Who::Monster(name), .. })) => std::slice::from_ref(name),
        Some(_) => &[],
        None => &case.scene().thing.members,
    };
    named.iter().filter(|name| !case.plan.rules().monsters.contains_key(*name)).collect()
}

fn tell(case: FaultRef) -> Message {
    let names = unknown(case);
    let brief = format!("no monster {}", words::list(names.iter().map(|name| words::quoted(name.as_str()))));
    let help = names.first().map(|name| words::suggestion(name.as_str(), case.plan.rules().monster_names()));
    let whose = case.expect().map_or_else(|| case.scene().thing.kind_and_square(), |_| "an expectation".to_owned());
    let message = format!("{whose}: the rules have {brief}{}", help.unwrap_or_default());
    Message::new(brief, message)
}

fn fix(case: FaultRef) -> Option<Fix> {
    let party = case.expect().map(|_| Rules::PARTY);
    let nearest = |name: &Name| {
        words::nearest(name.as_str(), case.plan.rules().monster_names().chain(party))
            .map_or_else(|| name.clone(), Name::new)
    };
    let names = unknown(case);
    let action = match case.expect() {
        Some((key, expect)) => {
            Action::Expect(key, Expect { who: Who::Monster(nearest(names.first()?)), ..expect.clone() })
        }
        None => Action::changing(case.scene().key, case.scene().thing, |pack| {
            for name in pack.members.iter_mut().filter(|name| names.contains(&**name)) {
                *name = nearest(name);
            }
        }),
    };
    let changes = names.iter().map(|name| format!("{} to `{}`", words::quoted(name.as_str()), nearest(name)));
    Some(Fix { title: format!("change {}", words::list(changes)), actions: vec![action] })
}
