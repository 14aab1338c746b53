use crate::checks::check::{CheckContext, Finder, Findings, PlacedThing, Violation};
use crate::checks::{Check, Fix, Message, Safety};
use crate::edit::Action;
use crate::sheet::{Severity, ThingKey, WireAction};

pub(crate) static CHECK: Check = Check {
    code: "short-count",
    severity: Severity::Warning,
    doc: "\
A counter can never get to the count that it `needs`.

Its `most` is lower, or too little adds to it, or it starts above that count and nothing subtracts. A
trigger that acts once adds once, and so does one whose `release` subtracts again. The fix raises
`most`, or makes the counter need the highest count that it can get to.",
    bad: r#"
        format 3
        #######
        #.....#
        #######
        chest 1,1 adds = ["loot"]
        chest 2,1 adds = ["loot"]
        counter 3,0 id = "loot"; needs = 3
        door 4,1 held_by = ["loot"]
    "#,
    good: r#"
        format 3
        #######
        #.....#
        #######
        chest 1,1 adds = ["loot"]
        chest 2,1 adds = ["loot"]
        counter 3,0 id = "loot"; needs = 2
        door 4,1 held_by = ["loot"]
    "#,
    finders: &[Finder::Thing(find)],
    has_fix: true,
};

struct ShortCount {
    counter: ThingKey,
    needs: u8,
    limit: CountLimit,
}

enum CountLimit {
    /// Its `most`.
    Most(u8),
    /// The highest count that its triggers can bring it to.
    Triggers(u8),
    /// The count that it starts at, and never goes below.
    Start(u8),
}

fn find(PlacedThing { plan, key, thing, .. }: PlacedThing, found: &mut Findings) {
    let Some(needs) = thing.needs else { return };
    let highest = plan.highest_count(key, |_| true);
    let can_fall =
        plan.circuit().wires_into(key).any(|it| it.kind.action() == Some(WireAction::Subtracts));
    let limit = if thing.greatest_count() < needs {
        CountLimit::Most(thing.greatest_count())
    } else if highest < needs {
        CountLimit::Triggers(highest)
    } else if thing.first_count() > needs && !can_fall {
        CountLimit::Start(thing.first_count())
    } else {
        return;
    };
    found.add(ShortCount { counter: key, needs, limit });
}

impl Violation for ShortCount {
    fn message(&self, context: CheckContext) -> Message {
        let plan = context.plan;
        let sources =
            plan.circuit().wires_into(self.counter).map(|it| plan.thing(it.trigger).place());
        let sources: Vec<_> = sources.collect();
        let cause = match self.limit {
            CountLimit::Most(most) => format!("its `most` is {most}"),
            CountLimit::Triggers(_) if sources.is_empty() => "nothing adds to it".to_owned(),
            CountLimit::Triggers(highest) => format!("its triggers bring it only to {highest}"),
            CountLimit::Start(first) => {
                format!("it starts at {first}, and nothing subtracts from it")
            }
        };
        let named = plan.thing(self.counter).kind_and_square();
        let needs = self.needs;
        Message::new(
            format!("never gets to {needs}"),
            format!("{named} needs {needs}, but {cause}"),
        )
        .relating(sources)
    }

    fn fix(&self, context: CheckContext) -> Option<Fix> {
        let mut counter = context.plan.thing(self.counter).clone();
        let title = match self.limit {
            CountLimit::Most(_) => {
                counter.most = None;
                format!("let it count to {}", self.needs)
            }
            CountLimit::Triggers(highest) if highest > counter.first_count() => {
                counter.needs = Some(highest);
                format!("make it need {highest}")
            }
            CountLimit::Triggers(_) | CountLimit::Start(_) => return None,
        };
        let actions = vec![Action::Thing(self.counter, Box::new(counter))];
        Some(Fix { title, actions, safety: Safety::Unsafe })
    }
}
