use crate::checks::check::{CheckContext, Finder, Findings, PlacedThing, Violation};
use crate::checks::{Check, Message};
use crate::plan::Plan;
use crate::sheet::{
    ExpectKey, FieldType, Id, LinkSite, OwnField, Severity, ThingKey, WireKind, note, words,
};

pub(crate) static CHECK: Check = Check {
    code: "broken-link",
    severity: Severity::Error,
    doc: "\
A link names no thing. The link may be in a note or a field, in a thing's `to`, `opens`, `shuts`,
`toggles` or `held_by`, or in an expectation's `from` or `to`.

In a note, `{id}` is a link. Write `{{` and `}}` for plain braces.",
    bad: r#"
        #######
        #.....#
        #######
        door 4,1 id = "gate"
        note 1,1 note = "Mind {gaet}."
    "#,
    good: r#"
        #######
        #.....#
        #######
        door 4,1 id = "gate"
        note 1,1 note = "Mind {gate}."
    "#,
    finders: &[Finder::Thing(find_in_thing), Finder::Expect(find_in_expect)],
    has_fix: false,
};

struct BrokenLink {
    owner: LinkOwner,
    id: String,
}

/// Where a link is written.
#[derive(Clone, Copy)]
enum LinkOwner {
    Thing(ThingKey),
    Expect(ExpectKey),
}

fn find_among<'a>(
    plan: &Plan,
    owner: LinkOwner,
    links: impl IntoIterator<Item = &'a str>,
    found: &mut Findings,
) {
    for id in links.into_iter().filter(|id| plan.find(id).is_none()) {
        found.add(BrokenLink { owner, id: id.to_owned() });
    }
}

fn find_in_thing(PlacedThing { plan, key, thing, .. }: PlacedThing, found: &mut Findings) {
    // The triggers that a door waits for are left to `unknown-trigger`.
    let is_awaited = |site| matches!(site, LinkSite::Wire(kind) if kind == WireKind::OpenedBy);
    let links = thing.links().filter(|(site, _)| !is_awaited(*site));
    find_among(plan, LinkOwner::Thing(key), links.map(|(_, id)| id), found);
}

fn find_in_expect(plan: &Plan, key: ExpectKey, found: &mut Findings) {
    let ends = &plan.sheet().expects[&key].ends;
    find_among(plan, LinkOwner::Expect(key), ends.iter().map(|end| end.as_str()), found);
}

impl Violation for BrokenLink {
    fn message(&self, context: CheckContext) -> Message {
        let whose = match self.owner {
            LinkOwner::Thing(key) => {
                let thing = context.plan.thing(key);
                let has_it = |field: &&OwnField| {
                    field.holds == FieldType::Link
                        && thing
                            .items_or_default(field)
                            .iter()
                            .any(|item| item.as_str() == Some(&self.id))
                };
                let field =
                    thing.own_fields().iter().find(has_it).map(|OwnField { name, .. }| {
                        format!(
                            ", in {}`{name}`",
                            if thing.unknown.contains_key(name) { "" } else { "the default of " }
                        )
                    });
                thing.kind_and_square() + &field.unwrap_or_default()
            }
            LinkOwner::Expect(key) => {
                format!(
                    "the expectation that {}",
                    context.plan.claim(&context.plan.sheet().expects[&key])
                )
            }
        };
        let id = &self.id;
        if let Some(gone) = Id::what_is_gone(id) {
            let in_note = |key| {
                context
                    .plan
                    .thing(key)
                    .note
                    .iter()
                    .flat_map(|text| note::links(text))
                    .any(|it| it == id)
            };
            let text = match self.owner {
                LinkOwner::Thing(key) if in_note(key) => {
                    format!("{whose}: its note still links to {gone}")
                }
                LinkOwner::Thing(_) => format!("{whose}: it still links to {gone}"),
                LinkOwner::Expect(_) => format!("{whose} has lost one of its ends"),
            };
            return Message::new(format!("links to {gone}"), text);
        }
        let message = format!(
            "{whose}: no thing has the id {}{}",
            words::quoted(id),
            context.plan.suggest_id(id)
        );
        Message::new(format!("no thing {}", words::quoted(id)), message)
    }
}
