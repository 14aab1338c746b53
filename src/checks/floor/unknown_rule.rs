use crate::checks::check::{CheckContext, Finder, Findings, PlacedThing, Violation};
use crate::checks::{Check, Fix, Message, Safety};
use crate::edit::Action;
use crate::sheet::{Name, Rules, Severity, ThingKey, words};

pub(crate) static CHECK: Check = Check {
    code: "unknown-rule",
    severity: Severity::Error,
    doc: "\
The rule of a door or stairs is not in the rules table, and so lets nothing through.

Add the rule under `[door_rule]`, or write `rule = \"none\"`. If the name is a near miss for a
known rule, the fix changes it to that rule.",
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
    has_fix: true,
};

struct UnknownRule(ThingKey);

fn unknown(PlacedThing { plan, thing, .. }: PlacedThing<'_>) -> Option<&str> {
    plan.rule_of(thing)
        .filter(|rule| !plan.rules().door_rules.contains_key(*rule))
        .map(Name::as_str)
}

fn names(rules: &Rules) -> impl Iterator<Item = &str> {
    rules.door_rule_names().chain([Rules::NO_RULE])
}

fn find(placed: PlacedThing, found: &mut Findings) {
    found.add_if(unknown(placed).is_some(), UnknownRule(placed.key));
}

impl Violation for UnknownRule {
    fn message(&self, context: CheckContext) -> Message {
        let placed = context.thing(self.0);
        let rule = unknown(placed).unwrap_or_default();
        let brief = format!("no rule {}", words::quoted(rule));
        let help = words::suggestion(rule, names(placed.plan.rules()));
        let whose =
            if placed.thing.rule.is_none() { ", which [building] gives its storey" } else { "" };
        let message = format!(
            "{}: there is {brief}{whose}, so nothing gets through{help}",
            placed.thing.kind_and_square()
        );
        Message::new(brief, message)
    }

    fn fix(&self, context: CheckContext) -> Option<Fix> {
        let placed = context.thing(self.0);
        let rule = unknown(placed)?;
        let meant = words::probably(rule, names(placed.plan.rules()))?;
        let action =
            Action::changing(placed.key, placed.thing, |thing| thing.rule = Some(Name::new(meant)));
        Some(Fix {
            title: format!("change the rule {} to `{meant}`", words::quoted(rule)),
            actions: vec![action],
            safety: Safety::Unsafe,
        })
    }
}
