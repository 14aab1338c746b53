use std::sync::Arc;

use crate::checks::check::{Finder, Found, Scene};
use crate::checks::fault::Detail;
use crate::checks::{Check, FaultRef, Message, Subject};
use crate::plan::Plan;
use crate::sheet::{Expect, Field, Floor, Origin, RuleSource, Rules, Severity, Sheet, words};

pub static CHECK: Check = Check {
    code: "unknown-key",
    severity: Severity::Warning,
    doc: "\
A key is not one that the format knows. It is kept, and has no effect.

The game's own data belongs under a thing's `props`.",
    bad: r#"
        #######
        #.....#
        #######
        door 3,1 rlue = "upper"
    "#,
    good: r#"
        #######
        #.....#
        #######
        door 3,1 rule = "upper"
    "#,
    finders: &[Finder::Thing(find_in_thing), Finder::Expect(find_in_expect), Finder::Sheet(find_elsewhere)],
    tell,
    fix: None,
};

fn stray(origin: Origin, known: impl IntoIterator<Item = &'static str>) -> Detail {
    Detail::Key(Arc::new((origin, known.into_iter().collect())))
}

fn in_sheet(key: &str) -> Origin {
    Origin { source: RuleSource::Sheet, path: vec![key.to_owned()] }
}

fn find_in_thing(Scene { thing, .. }: Scene, found: &mut Found) {
    for key in thing.unknown.keys() {
        found.add(stray(in_sheet(key), thing.kind.fields().map(Field::name)));
    }
}

fn find_in_expect(_: &Plan, expect: &Expect, found: &mut Found) {
    for key in &expect.unknown {
        found.add(stray(in_sheet(key), Expect::KEYS));
    }
}

fn find_elsewhere(plan: &Plan, found: &mut Found) {
    let top = Sheet::KEYS.iter().chain(Rules::TABLES).copied();
    for key in plan.sheet().unknown.iter() {
        found.add(stray(in_sheet(key), top.clone()));
    }
    for floor in &plan.sheet().floors {
        let strays = floor.unknown.iter().map(|key| stray(in_sheet(key), Floor::KEYS));
        found.details.extend(strays.map(|detail| (Some((Subject::Floor(floor.handle), None)), detail)));
    }
    for (origin, known) in &plan.rules().unknown {
        found.add(stray(origin.clone(), known.iter().copied()));
    }
    let codes = || crate::checks::all().map(|check| check.code);
    for (_, (_, origin)) in plan.rules().checks.iter().filter(|(code, _)| !codes().any(|known| known == code.as_str()))
    {
        found.add(stray(origin.clone(), codes()));
    }
}

fn tell(case: FaultRef) -> Message {
    let Detail::Key(stray) = &case.fault.detail else { unreachable!("every finder here names the key") };
    let (origin, known) = &**stray;
    let place = match (case.fault.subject, &origin.path[..origin.path.len() - 1]) {
        (Subject::Thing(_), _) => format!("on the {}", case.scene().thing.kind_and_square()),
        (Subject::Expect(_), _) => "in an expectation".to_owned(),
        (Subject::Floor(floor), _) => format!("on floor {}", case.plan.sheet().floor_number(floor)),
        (_, []) if origin.source == RuleSource::Project => "in the rules file".to_owned(),
        (_, []) => "at the top of the sheet".to_owned(),
        (_, table) => format!("in [{}]", table.join(".")),
    };
    let brief = format!("unknown key {}", words::quoted(origin.key()));
    let message = format!("{brief} {place}{}", words::suggestion(origin.key(), known.iter().copied()));
    Message::new(brief, message)
}
