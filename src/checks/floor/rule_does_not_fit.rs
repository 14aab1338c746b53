use crate::checks::check::{CheckContext, Finder, Findings, PlacedThing, Violation};
use crate::checks::{Check, Message};
use crate::sheet::{Kind, Rect, Severity, ThingKey, words};

pub(crate) static CHECK: Check = Check {
    code: "rule-does-not-fit",
    severity: Severity::Warning,
    doc: "\
A door's rule is taller than a square of its span, or wider than those squares are together. A door in an edge must fit both its squares.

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
    let edge =
        thing.edge().filter(|side| thing.kind == Kind::Door && floor.is_open_on_both_sides(*side));
    let span = match edge {
        Some(side) => Rect::between(side.square, side.beyond()),
        None => placed.door()?.span,
    };
    let name = plan.rule_of(thing)?;
    let rule = plan.rules().door_rules.get(name)?;
    let (ceiling, lowest) = span.squares().map(|square| (floor.ceiling(square), square)).min()?;
    let width = match edge {
        Some(side) => floor.width(side.square).min(floor.width(side.beyond())),
        // Every square of a span is as wide as the door's own.
        None => floor.width(thing.at).scaled(span.size().area() as i64, 1),
    };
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
