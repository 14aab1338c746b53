use crate::checks::check::{CheckContext, Finder, Findings, PlacedThing, Violation};
use crate::checks::{Check, Fix, Message, Safety};
use crate::edit::Action;
use crate::plan::Plan;
use crate::sheet::{Kind, KindTag, Name, OwnKind, Severity, SheetFormat, Thing, ThingKey, words};

pub(crate) static CHECK: Check = Check {
    code: "unknown-kind",
    severity: Severity::Error,
    doc: "\
A thing's kind is not built in, and the rules do not define it.

The thing is kept whole, and does nothing. Define the kind as `[kind.NAME]` in `crawlspace.toml`,
or in a sheet of format 2. If the name is a near miss for a known kind, the fix changes it to that
kind.",
    bad: r#"
        #######
        #.....#
        #######
        chset 3,1
    "#,
    good: r#"
        #######
        #.....#
        #######
        chest 3,1
    "#,
    finders: &[Finder::Thing(find)],
    has_fix: true,
};

struct UnknownKind(ThingKey);

fn find(PlacedThing { key, thing, .. }: PlacedThing, found: &mut Findings) {
    let is_unknown =
        thing.own.is_some() && thing.own_kind().is_none_or(|kind| kind.built_in() != thing.kind);
    found.add_if(is_unknown, UnknownKind(key));
}

fn names(plan: &Plan) -> impl Iterator<Item = &str> {
    plan.rules()
        .kinds
        .keys()
        .map(Name::as_str)
        .chain(Kind::ALL.into_iter().map(|kind| -> &str { kind.name() }))
}

/// The kind that was probably meant.
fn meant<'a>(plan: &'a Plan, thing: &Thing) -> Option<&'a str> {
    Kind::also_called(thing.kind_name())
        .map(Kind::name)
        .or_else(|| words::probably(thing.kind_name(), names(plan)))
}

/// The later format in which its kind would be known and would work, if there is one.
fn needed_format(plan: &Plan, thing: &Thing) -> Option<SheetFormat> {
    let sheet = plan.sheet();
    if let Some(kind) = thing.too_new_kind() {
        return Some(sheet.format.with_kind(kind));
    }
    let kinds = sheet.unknown.get(OwnKind::TABLE)?;
    if OwnKind::are_defined_by(kinds) && kinds.get(thing.kind_name()).is_some() {
        return Some(sheet.format.with_rules_table(OwnKind::TABLE));
    }
    None
}

impl Violation for UnknownKind {
    fn message(&self, context: CheckContext) -> Message {
        let PlacedThing { plan, thing, .. } = context.thing(self.0);
        let name = words::quoted(thing.kind_name());
        let at = thing.at;
        let help = match meant(plan, thing) {
            _ if let Some(format) = needed_format(plan, thing) => {
                format!("it {}", format.how_to_get())
            }
            Some(meant) => format!("did you mean `{meant}`?"),
            None => "define it under [kind] in crawlspace.toml".to_owned(),
        };
        Message::new(format!("unknown kind {name}"), format!("unknown kind {name} at {at}; {help}"))
    }

    fn fix(&self, context: CheckContext) -> Option<Fix> {
        let PlacedThing { plan, thing, key, .. } = context.thing(self.0);
        if let Some(format) = needed_format(plan, thing) {
            return Some(Fix {
                title: format!("raise the sheet to format {format}"),
                actions: vec![Action::AdoptFormat(format)],
                safety: Safety::Unsafe,
            });
        }
        let meant = meant(plan, thing)?;
        let other = match meant.parse() {
            Ok(kind) => Thing::new(kind, thing.place()),
            Err(_) => Thing {
                own: Some(Box::new(KindTag { name: Name::new(meant), definition: None })),
                ..Thing::new(Kind::Own, thing.place())
            },
        };
        let fixed = plan.sheet().recast(thing, other);
        Some(Fix {
            title: format!("make it {}", words::one(meant)),
            actions: vec![Action::Thing(key, Box::new(fixed))],
            safety: Safety::Unsafe,
        })
    }
}
