use crate::checks::check::{CheckContext, Finder, Findings, PlacedThing, Violation};
use crate::checks::{Check, Message};
use crate::sheet::{Severity, ThingKey};
use crate::travel::{Body, Gates, Mover, Reason};

pub(crate) static CHECK: Check = Check {
    code: "pack-does-not-fit",
    severity: Severity::Warning,
    doc: "\
A member of a pack cannot stand on the pack's square, even with every door and cover open.",
    bad: r#"
        #######
        #..=..#
        #######
        pack 3,1 members = ["ogre"]
    "#,
    good: r#"
        #######
        #..=..#
        #######
        pack 3,1 members = ["goblin"]
    "#,
    finders: &[Finder::Thing(find)],
    has_fix: false,
};

struct PackDoesNotFit(ThingKey);

fn misfit(PlacedThing { plan, floor, thing, .. }: PlacedThing) -> Option<(Body, Reason)> {
    let members = thing.members.iter().filter(|_| floor.is_open(thing.at));
    members.filter_map(|name| Body::monster(plan.rules(), name)).find_map(|body| {
        let reason =
            Mover { plan, body: &body, gates: Gates::OPEN }.stand(floor, thing.at).err()?;
        Some((body, reason))
    })
}

fn find(placed: PlacedThing, found: &mut Findings) {
    found.add_if(misfit(placed).is_some(), PackDoesNotFit(placed.key));
}

impl Violation for PackDoesNotFit {
    fn message(&self, context: CheckContext) -> Message {
        let placed = context.thing(self.0);
        let (body, reason) = misfit(placed).expect("the fault is that one member does not fit");
        let brief = format!("{} cannot stand here", body.name);
        let message =
            format!("pack at {}: {brief}: {}", placed.thing.at, reason.message(placed.plan, &body));
        Message::new(brief, message)
    }
}
