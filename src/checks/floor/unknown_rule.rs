use crate::checks::check::{Finder, Found, Scene};
use crate::checks::{Check, FaultRef, Fix, Message};
use crate::edit::Action;
use crate::sheet::{Name, Rules, Severity, words};

pub static CHECK: Check = Check {
    code: "unknown-rule",
    severity: Severity::Error,
    doc: "\
The rule of a door or stairs is not in the rules table, and so lets nothing through.

Add it under `[door_rule]`, or write `rule = \"none\"`. The fix takes the nearest name.",
    bad: r#"
        #######
        #.....#
        #######
        door 3,1 rule = "uper"
    "#,
    good: r#"
        #######
        #.....#
        #######
        door 3,1 rule = "upper"
    "#,
    finders: &[Finder::Thing(find)],
    tell,
    fix: Some(fix),
};

fn unknown(Scene { plan, thing, .. }: Scene<'_>) -> Option<&str> {
    plan.rule_of(thing).filter(|rule| !plan.rules().door_rules.contains_key(*rule)).map(Name::as_str)
}

fn find(scene: Scene, found: &mut Found) {
    found.add_if(unknown(scene).is_some());
}

fn tell(case: FaultRef) -> Message {
    let rule = unknown(case.scene()).unwrap_or_default();
    let brief = format!("no rule {}", words::quoted(rule));
    let help = words::suggestion(rule, case.plan.rules().door_rule_names());
    let whose = if case.scene().thing.rule.is_none() { ", which [building] gives its storey" } else { "" };
    let message =
        format!("{}: there is {brief}{whose}, so nothing gets through{help}", case.scene().thing.kind_and_square());
    Message::new(brief, message)
}

fn fix(case: FaultRef) -> Option<Fix> {
    let scene = case.scene();
    let rule = unknown(scene)?;
    let nearest = words::nearest(rule, case.plan.rules().door_rule_names().chain([Rules::NO_RULE]))?;
    let action = Action::changing(scene.key, scene.thing, |thing| thing.rule = Some(Name::new(nearest)));
    Some(Fix { title: format!("change the rule {} to `{nearest}`", words::quoted(rule)), actions: vec![action] })
}
