use crate::checks::check::{CheckContext, Finder, Findings, PlacedThing, Violation};
use crate::checks::{Check, Destination, Message, Sibling};
use crate::sheet::{Link, Severity, ThingKey, words};

pub(crate) static CHECK: Check = Check {
    code: "missing-content",
    severity: Severity::Warning,
    doc: "\
A lock waits on `other-sheet/id`, but that sheet is missing, has errors, or has no such trigger. Or
an exit leads to `other-sheet/id`, but that sheet is missing, cannot be read, or has no such id.

The other sheet is `other-sheet.sheet.toml` in the same folder. It only has to be drawn, and does
not need to be built in the game. When this check looks for errors in the other sheet, it ignores
`missing-content` there, so two sheets may wait on each other.",
    bad: r#"
        #######
        #.....#
        #######
        door 3,1 opened_by = ["crypt/wardens"]
    "#,
    good: r#"
        #######
        #.....#
        #######
        pack 1,1 id = "wardens"; members = ["wraith"]
        door 3,1 opened_by = ["wardens"]
    "#,
    finders: &[Finder::Thing(find), Finder::Thing(find_in_exit)],
    has_fix: false,
};

struct MissingContent {
    gate: ThingKey,
    link: Link,
}

fn cause(placed: PlacedThing, link: &Link) -> Option<String> {
    let (sheet, id) = link.elsewhere()?;
    Some(match placed.siblings.named.get(sheet)? {
        Sibling::Unreadable(cause) => cause.clone(),
        Sibling::HasErrors(errors) => format!("{sheet} has {}", words::count(*errors, "error")),
        Sibling::Sound { triggers, .. } if triggers.contains(id) => return None,
        Sibling::Sound { triggers, .. } => {
            format!(
                "{sheet} has no such trigger{}",
                words::suggestion(id, triggers.iter().map(String::as_str))
            )
        }
    })
}

fn find(placed: PlacedThing, found: &mut Findings) {
    for link in placed.thing.wires.awaited().filter(|link| cause(placed, link).is_some()) {
        found.add(MissingContent { gate: placed.key, link: link.clone() });
    }
}

struct MissingDestination(ThingKey);

fn cause_in_exit(placed: PlacedThing) -> Option<String> {
    let (sheet, id) = placed.thing.exit_target()?;
    match placed.siblings.destinations.get(sheet)? {
        Destination::Unreadable(cause) => Some(cause.clone()),
        Destination::Read(squares) if squares.contains_key(id) => None,
        Destination::Read(squares) => {
            let suggestion = words::suggestion(id, squares.keys().map(String::as_str));
            Some(format!("no thing in {sheet} has that id{suggestion}"))
        }
    }
}

fn find_in_exit(placed: PlacedThing, found: &mut Findings) {
    found.add_if(cause_in_exit(placed).is_some(), MissingDestination(placed.key));
}

impl Violation for MissingDestination {
    fn message(&self, context: CheckContext) -> Message {
        let placed = context.thing(self.0);
        let exit = placed.thing.kind_and_square();
        let to = words::quoted(placed.thing.exit_to().map_or("", Link::as_str));
        let cause = cause_in_exit(placed).unwrap_or_default();
        Message::new(format!("{to} is missing"), format!("{exit} leads to {to}, but {cause}"))
    }
}

impl Violation for MissingContent {
    fn message(&self, context: CheckContext) -> Message {
        let placed = context.thing(self.gate);
        let link = &self.link;
        let name = words::quoted(link.as_str());
        let message = format!(
            "{} waits on {name}, but {}",
            placed.thing.kind_and_square(),
            cause(placed, link).unwrap_or_default()
        );
        Message::new(format!("{name} is missing"), message)
    }
}
