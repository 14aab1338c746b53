use crate::checks::check::{Finder, Found, Scene};
use crate::checks::fault::Detail;
use crate::checks::{Check, FaultRef, Message};
use crate::plan::Plan;
use crate::sheet::{Expect, Severity, Thing, words};

pub static CHECK: Check = Check {
    code: "broken-link",
    severity: Severity::Error,
    doc: "\
A link in a note, the `to` of stairs, or an expectation's `from` or `to` names no thing.

In a note, `{id}` is a link; write `{{` and `}}` for braces.",
    bad: r#"
        #######
        #.....#
        #######
        door 4,1 id = "gate"
        note 1,1 note = "Mind {gaet}."
    "#,
    good: r#"
        #######
        #.....#
        #######
        door 4,1 id = "gate"
        note 1,1 note = "Mind {gate}."
    "#,
    finders: &[Finder::Thing(find_in_thing), Finder::Expect(find_in_expect)],
    tell,
    fix: None,
};

fn links_of_thing(thing: &Thing) -> impl Iterator<Item = &str> {
    thing.mentions().skip(thing.opened_by.len())
}

fn links_of_expect(expect: &Expect) -> [&str; 2] {
    [expect.from.as_str(), expect.to.as_str()]
}

fn find_among<'a>(plan: &Plan, links: impl IntoIterator<Item = &'a str>, found: &mut Found) {
    for (index, _) in links.into_iter().enumerate().filter(|(_, id)| plan.find(id).is_none()) {
        found.add(Detail::Number(index));
    }
}

fn find_in_thing(scene: Scene, found: &mut Found) {
    find_among(scene.plan, links_of_thing(scene.thing), found);
}

fn find_in_expect(plan: &Plan, expect: &Expect, found: &mut Found) {
    find_among(plan, links_of_expect(expect), found);
}

fn tell(case: FaultRef) -> Message {
    let (whose, id) = match case.expect() {
        Some((_, expect)) => {
            (format!("the expectation that {}", expect.claim()), links_of_expect(expect)[case.number()])
        }
        None => (
            case.scene().thing.kind_and_square(),
            links_of_thing(case.scene().thing).nth(case.number()).unwrap_or_default(),
        ),
    };
    let message = format!("{whose}: no thing has the id {}{}", words::quoted(id), case.plan.suggest_id(id));
    Message::new(format!("no thing {}", words::quoted(id)), message)
}
