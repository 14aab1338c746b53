use std::sync::Arc;

use crate::checks::check::{Finder, Found};
use crate::checks::fault::Detail;
use crate::checks::{Check, FaultRef, Message};
use crate::plan::Plan;
use crate::sheet::{Name, Origin, RuleSource, Rules, Severity};

pub static CHECK: Check = Check {
    code: "class-height",
    severity: Severity::Warning,
    doc: "\
A monster's height is outside the range of its class.

Door rules trust the class, so a monster in the wrong one goes through the wrong doors.",
    bad: r#"
        #######
        #.....#
        #######
        [monster.imp] class = "tiny"; width = 0.4; height = 1.1
    "#,
    good: r#"
        #######
        #.....#
        #######
        [monster.imp] class = "small"; width = 0.4; height = 1.1
    "#,
    finders: &[Finder::Sheet(find)],
    tell,
    fix: None,
};

/// Each such monster's name, and the line to blame: its own, or that of the range which moved.
fn outliers(rules: &Rules) -> impl Iterator<Item = (&Name, &Origin)> {
    rules.monsters.iter().filter_map(|(name, monster)| {
        let class = rules.class(monster.class);
        let origin = if monster.origin.source == RuleSource::BuiltIn { &class.origin } else { &monster.origin };
        (!(class.shortest..=class.tallest).contains(&monster.height)).then_some((name, origin))
    })
}

fn find(plan: &Plan, found: &mut Found) {
    for (_, origin) in outliers(plan.rules()) {
        found.add(Detail::Key(Arc::new((origin.clone(), Vec::new()))));
    }
}

fn tell(case: FaultRef) -> Message {
    let rules = case.plan.rules();
    let (name, _) =
        outliers(rules).nth(case.fault.serial as usize).expect("the rules have not changed since the check");
    let monster = &rules.monsters[name];
    let class = rules.class(monster.class);
    let range = format!("{} monsters are {} to {}", monster.class.name(), class.shortest, class.tallest);
    Message::new(format!("{name} is outside its class"), format!("{name} is {} tall, but {range}", monster.height))
}
