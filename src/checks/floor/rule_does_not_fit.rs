use crate::checks::check::{CheckContext, Finder, Findings, PlacedThing, Violation};
use crate::checks::{Check, Message};
use crate::sheet::{Severity, ThingKey, words};

pub(crate) static CHECK: Check = Check {
    code: "rule-does-not-fit",
    severity: Severity::Warning,
    doc: "\
A door's rule is taller than a square of its span, or wider than those squares are together.

The game could not build that door there. This check adds no margin to the size of the rule. Raise
the ceiling, widen the way or choose another rule.",
    bad: r#"
        #######
        #..=..#
        #######
        door 3,1 rule = "upper"
    "#,
    good: r#"
        #######
        #..|..#
        #######
        door 3,1 rule = "upper"
    "#,
    finders: &[Finder::Thing(find)],
    has_fix: false,
};

struct RuleDoesNotFit(ThingKey);

/// What is wrong, with its figures.
fn misfit(placed: PlacedThing) -> Option<String> {
    let PlacedThing { plan, floor, thing, .. } = placed;
    let span = placed.door()?.span;
    let name = plan.rule_of(thing)?;
    let rule = plan.rules().door_rules.get(name)?;
    let (ceiling, lowest) = span.squares().map(|square| (floor.ceiling(square), square)).min()?;
    // Every square of a span is as wide as the door's own.
    let width = floor.width(thing.at).scaled(span.size().area() as i64, 1);
    let tall = (rule.height > ceiling)
        .then(|| format!("{} high under a ceiling of {ceiling} at {lowest}", rule.height));
    let wide =
        (rule.width > width).then(|| format!("{} wide in an opening of {width}", rule.width));
    (tall.is_some() || wide.is_some())
        .then(|| format!("the {name} door is {}", words::list(tall.into_iter().chain(wide))))
}

fn find(placed: PlacedThing, found: &mut Findings) {
    found.add_if(misfit(placed).is_some(), RuleDoesNotFit(placed.key));
}

impl Violation for RuleDoesNotFit {
    fn message(&self, context: CheckContext) -> Message {
        let placed = context.thing(self.0);
        Message::new(
            "its rule does not fit",
            format!("door at {}: {}", placed.thing.at, misfit(placed).unwrap_or_default()),
        )
    }
}
