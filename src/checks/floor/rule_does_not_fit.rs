use crate::checks::check::{Finder, Found, Scene};
use crate::checks::{Check, FaultRef, Message};
use crate::sheet::{Severity, words};

pub static CHECK: Check = Check {
    code: "rule-does-not-fit",
    severity: Severity::Warning,
    doc: "\
A door's rule is taller than a square of its span, or wider than those squares are together.

The game could not build that door there. No margin is added. Raise the ceiling, widen the way or choose
another rule.",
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
    tell,
    fix: None,
};

/// What is wrong, with its figures.
fn misfit(scene: Scene) -> Option<String> {
    let Scene { plan, floor, thing, .. } = scene;
    let (span, name) = (scene.door()?.span, plan.rule_of(thing)?);
    let rule = plan.rules().door_rules.get(name)?;
    let (ceiling, lowest) = span.squares().map(|square| (floor.ceiling(square), square)).min()?;
    // Every square of a span is as wide as the door's own.
    let width = floor.width(thing.at).scaled(span.size().area() as i64, 1);
    let tall = (rule.height > ceiling).then(|| format!("{} high under a {ceiling} ceiling at {lowest}", rule.height));
    let wide = (rule.width > width).then(|| format!("{} wide in a {width} opening", rule.width));
    (tall.is_some() || wide.is_some())
        .then(|| format!("the {name} door is {}", words::list(tall.into_iter().chain(wide))))
}

fn find(scene: Scene, found: &mut Found) {
    found.add_if(misfit(scene).is_some());
}

fn tell(case: FaultRef) -> Message {
    Message::new(
        "its rule does not fit",
        format!("door at {}: {}", case.place().square, misfit(case.scene()).unwrap_or_default()),
    )
}
