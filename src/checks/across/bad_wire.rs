use crate::checks::check::{CheckContext, Finder, Findings, PlacedThing, Violation};
use crate::checks::{Check, Fix, Message, Safety};
use crate::edit::Action;
use crate::plan::Plan;
use crate::sheet::{Link, Severity, SheetFormat, Thing, ThingKey, WireAction, WireKind, words};

pub(crate) static CHECK: Check = Check {
    code: "bad-wire",
    severity: Severity::Error,
    doc: "\
A wire names the wrong kind of thing. It does nothing in a play, and the fix removes it.

`opens`, `shuts` and `toggles` name gates: doors, pits and teleporters. `adds` and `subtracts` name
counters, `resets` counters and sequences, and `starts` and `stops` timers. The same holds in a
`release`. `order` names triggers. `held_by` names plates, switches, sockets, counters, sequences and
timers, but before format 3 only plates.",
    bad: r#"
        format 2
        #######
        #.....#
        #######
        switch 1,1 opens = ["gate", "hoard"]
        door 3,1 id = "gate"
        chest 5,1 id = "hoard"
    "#,
    good: r#"
        format 2
        #######
        #.....#
        #######
        switch 1,1 opens = ["gate"]
        door 3,1 id = "gate"
        chest 5,1 id = "hoard"
    "#,
    finders: &[Finder::Thing(find)],
    has_fix: true,
};

struct BadWire {
    owner: ThingKey,
    kind: WireKind,
    link: Link,
}

fn find(PlacedThing { plan, key, thing, .. }: PlacedThing, found: &mut Findings) {
    for (kind, link) in thing.wires.iter() {
        // A link to nothing is left to `broken-link`, and what a door waits for to
        // `unknown-trigger`.
        let Some((_, named)) = plan.find(link.as_str()) else { continue };
        // Its `unknown-kind` says that it needs a later format.
        if named.too_new_kind().is_some() {
            continue;
        }
        let (trigger, target) = kind.owner_and_named(thing, named);
        if kind != WireKind::OpenedBy && !plan.wire_works(kind, trigger, target) {
            found.add(BadWire { owner: key, kind, link: link.clone() });
        }
    }
}

impl BadWire {
    /// The later format in which the wire would work.
    fn needed_format(&self, plan: &Plan) -> Option<SheetFormat> {
        let (_, named) = plan.find(self.link.as_str())?;
        self.kind.can_name(named).then(|| plan.sheet().format.with_holder(named))
    }
}

impl Violation for BadWire {
    fn message(&self, context: CheckContext) -> Message {
        let owner = context.thing(self.owner);
        let name = words::quoted(self.link.as_str());
        let named = context.plan.find(self.link.as_str()).map_or(owner.thing, |(_, thing)| thing);
        let verb = self.kind.entry().verb;
        if let Some(format) = self.needed_format(context.plan) {
            let text = format!(
                "{} {verb} {name}, which {}",
                owner.thing.kind_and_square(),
                format.how_to_get()
            );
            return Message::new(format!("{name} is no plate"), text).relating([named.place()]);
        }
        let (role, wanted) = match self.kind.action() {
            Some(action) if WireAction::ON_GATES.contains(&action) => {
                ("is no gate".to_owned(), "no door, pit or teleporter".to_owned())
            }
            Some(action) => {
                let kinds: Vec<_> = action.targets().iter().map(|kind| kind.name()).collect();
                (format!("is no {}", kinds[0]), format!("no {}", kinds.join(" or ")))
            }
            None if self.kind == WireKind::HeldBy => (
                "holds nothing".to_owned(),
                "is never on or off, as a plate or a switch is".to_owned(),
            ),
            None => ("is no trigger".to_owned(), "no trigger".to_owned()),
        };
        let kind = named.kind_name();
        let at = owner.describe(named.place());
        let text = format!(
            "{} {verb} {name}, which is the {kind} at {at} and {wanted}",
            owner.thing.kind_and_square()
        );
        Message::new(format!("{name} {role}"), text).relating([named.place()])
    }

    fn fix(&self, context: CheckContext) -> Option<Fix> {
        if let Some(format) = self.needed_format(context.plan) {
            return Some(Fix {
                title: format!("raise the sheet to format {format}"),
                actions: vec![Action::AdoptFormat(format)],
                safety: Safety::Unsafe,
            });
        }
        let unwire = |thing: &mut Thing| thing.wires.remove(self.kind, &self.link);
        let key = self.kind.name();
        Some(Fix {
            title: format!("take {} out of `{key}`", words::quoted(self.link.as_str())),
            actions: vec![Action::changing(self.owner, context.plan.thing(self.owner), unwire)],
            safety: Safety::Unsafe,
        })
    }
}
