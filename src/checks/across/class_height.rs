use crate::checks::check::{CheckContext, Finder, Findings, Violation};
use crate::checks::{Check, Message};
use crate::plan::Plan;
use crate::sheet::{Name, Origin, RuleSource, Rules, Severity};

pub(crate) static CHECK: Check = Check {
    code: "class-height",
    severity: Severity::Warning,
    doc: "\
A monster's height is outside the range of its class.

Door rules go by a monster's class, so a monster in the wrong class goes through the wrong doors.",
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
    has_fix: false,
};

struct ClassHeight {
    monster: Name,
    /// The key to blame: its own height, or the range that moved.
    origin: Origin,
}

fn outliers(rules: &Rules) -> impl Iterator<Item = (&Name, &Origin)> {
    rules.monsters.iter().filter_map(|(name, monster)| {
        let class = rules.class(monster.class);
        let origin = if monster.origin.source == RuleSource::BuiltIn {
            &class.origin
        } else {
            &monster.origin
        };
        (!(class.shortest..=class.tallest).contains(&monster.height)).then_some((name, origin))
    })
}

fn find(plan: &Plan, found: &mut Findings) {
    for (monster, origin) in outliers(plan.rules()) {
        found.add(ClassHeight { monster: monster.clone(), origin: origin.clone() });
    }
}

impl Violation for ClassHeight {
    fn key(&self) -> Option<&Origin> {
        Some(&self.origin)
    }

    fn message(&self, context: CheckContext) -> Message {
        let rules = context.plan.rules();
        let name = &self.monster;
        let monster = &rules.monsters[name];
        let class = rules.class(monster.class);
        let range = format!(
            "{} monsters are {} to {}",
            monster.class.name(),
            class.shortest,
            class.tallest
        );
        Message::new(
            format!("{name} is outside its class"),
            format!("{name} is {} tall, but {range}", monster.height),
        )
    }
}
