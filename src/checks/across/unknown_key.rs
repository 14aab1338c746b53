use crate::checks::check::{CheckContext, Finder, Findings, PlacedThing, Violation};
use crate::checks::{Check, Fix, Message, Safety, Subject};
use crate::edit::Action;
use crate::plan::Plan;
use crate::sheet::{
    ExpectKey, Field, Floor, Origin, OwnKind, RuleSource, Rules, Severity, Sheet, SheetFormat,
    Thing, Threat, Walls, words,
};

pub(crate) static CHECK: Check = Check {
    code: "unknown-key",
    severity: Severity::Warning,
    doc: "\
A key is not one that the format knows. It is kept, and has no effect.

Put your game's own data under a thing's `props`. If the key belongs to a later format, the fix
raises the sheet to that format.",
    bad: r#"
        #######
        #.....#
        #######
        door 3,1 secret = true
    "#,
    good: r#"
        format 2
        #######
        #.....#
        #######
        door 3,1 secret = true
    "#,
    finders: &[
        Finder::Thing(find_in_thing),
        Finder::Expect(find_in_expect),
        Finder::Sheet(find_elsewhere),
    ],
    has_fix: true,
};

struct UnknownKey {
    subject: Subject,
    origin: Origin,
    /// The keys that could have stood there.
    known: Vec<&'static str>,
}

fn unknown(
    subject: Subject,
    origin: Origin,
    known: impl IntoIterator<Item = &'static str>,
) -> UnknownKey {
    UnknownKey { subject, origin, known: known.into_iter().collect() }
}

fn in_sheet(key: &str) -> Origin {
    Origin { source: RuleSource::Sheet, path: vec![key.to_owned()] }
}

fn find_in_thing(placed: PlacedThing, found: &mut Findings) {
    let Thing { own, kind, .. } = placed.thing;
    let format = placed.plan.sheet().format;
    for key in placed.thing.unknown.keys() {
        let needs_later_format =
            placed.thing.field(key).is_some() && format.field(*kind, key).is_none();
        // A wrong value is left to `bad-field`, and so is any other key of the game's own kinds.
        if (own.is_none() && format.field(*kind, key).is_none()) || needs_later_format {
            let known = kind.fields().filter(|field| format.has_field(*kind, *field));
            found.add(unknown(Subject::Thing(placed.key), in_sheet(key), known.map(Field::name)));
        }
    }
    for field in [Field::Across, Field::Span] {
        if placed.thing.side.is_some() && field.get(placed.thing).is_some() {
            found.add(unknown(Subject::Thing(placed.key), in_sheet(field.name()), []));
        }
    }
}

fn find_in_expect(plan: &Plan, key: ExpectKey, found: &mut Findings) {
    let expect = &plan.sheet().expects[&key];
    let subject = Subject::Expect(key);
    if !plan.sheet().format.has_expect(expect) {
        found.add(unknown(subject, in_sheet(expect.keys()[0]), []));
    }
    for name in expect.unknown.keys() {
        found.add(unknown(subject, in_sheet(name), expect.keys().iter().copied()));
    }
}

fn find_elsewhere(plan: &Plan, found: &mut Findings) {
    let top = Sheet::KEYS.iter().chain(Rules::TABLES).copied();
    for key in plan.sheet().unknown.keys() {
        found.add(unknown(Subject::Sheet, in_sheet(key), top.clone()));
    }
    for floor in &plan.sheet().floors {
        let subject = Subject::Floor(floor.handle);
        for key in floor.unknown.keys() {
            found.add_at(subject, None, unknown(subject, in_sheet(key), Floor::KEYS));
        }
    }
    for (origin, known) in &plan.rules().unknown {
        found.add(unknown(Subject::Sheet, origin.clone(), known.iter().copied()));
    }
    let codes = || crate::checks::all().map(|check| check.code);
    for (_, (_, origin)) in
        plan.rules().checks.iter().filter(|(code, _)| !codes().any(|known| known == code.as_str()))
    {
        found.add(unknown(Subject::Sheet, origin.clone(), codes()));
    }
}

impl UnknownKey {
    /// The later format that gives the key a meaning, and whether its value would be valid there.
    fn later_format(&self, plan: &Plan) -> Option<(SheetFormat, bool)> {
        let sheet = plan.sheet();
        let key = self.origin.key();
        match self.subject {
            Subject::Thing(thing) => {
                let thing = plan.thing(thing);
                let field = thing.field(key)?;
                let is_valid = field.set(&mut thing.clone(), Some(thing.unknown.get(key)?)).is_ok();
                Some((sheet.format.with_field(thing.kind, field), is_valid))
            }
            Subject::Floor(floor) if key == Walls::KEY => {
                let floor = sheet.floor(floor)?;
                let is_valid = floor.with_walls(floor.unknown.get(key)?).is_some();
                Some((sheet.format.with_floor_key(key), is_valid))
            }
            Subject::Expect(expect) if sheet.expects[&expect].keys().contains(&key) => {
                Some((sheet.format.with_expect(&sheet.expects[&expect]), true))
            }
            _ => None,
        }
    }
}

impl Violation for UnknownKey {
    fn fix(&self, context: CheckContext) -> Option<Fix> {
        let (format, _) = self.later_format(context.plan).filter(|(_, is_valid)| *is_valid)?;
        let title = format!(
            "raise the sheet to format {format}, where `{}` and its like take effect",
            self.origin.key()
        );
        Some(Fix { title, actions: vec![Action::AdoptFormat(format)], safety: Safety::Unsafe })
    }

    fn key(&self) -> Option<&Origin> {
        Some(&self.origin)
    }

    fn message(&self, context: CheckContext) -> Message {
        let Self { subject, origin, known } = self;
        let place = match (*subject, &origin.path[..origin.path.len() - 1]) {
            (Subject::Thing(key), _) => {
                format!("on the {}", context.plan.thing(key).kind_and_square())
            }
            (Subject::Expect(_), _) => "in an expectation".to_owned(),
            (Subject::Floor(floor), _) => {
                format!("on floor {}", context.plan.sheet().floor_number(floor))
            }
            (_, []) if origin.source == RuleSource::Project => "in the rules file".to_owned(),
            (_, []) => "at the top of the sheet".to_owned(),
            (_, table) => format!("in [{}]", table.join(".")),
        };
        if origin.key() == Threat::KEY && known.contains(&Threat::KEY) {
            let text = format!("`threat` {place} has no effect: it takes {}", Threat::RANGE);
            return Message::new("bad `threat`", text);
        }
        let brief = format!("unknown key {}", words::quoted(origin.key()));
        let help = match self.later_format(context.plan) {
            Some((format, _)) => format!("; it {}", format.how_to_get()),
            None if known.is_empty() => "; a door with a `side` fills its edge".to_owned(),
            None if matches!(subject, Subject::Thing(_)) && origin.key() == Field::Side.name() => {
                "; only a door, glass or bars stands in an edge, and `facing` names the wall that \
                 a thing hangs on"
                    .to_owned()
            }
            None if *subject == Subject::Sheet && origin.path == [OwnKind::TABLE] => {
                let format = SheetFormat::default().with_rules_table(OwnKind::TABLE);
                format!(
                    "; kinds are tables, as in [kind.torch], and in a sheet they need \
                     `format = {format}`"
                )
            }
            None => words::suggestion(origin.key(), known.iter().copied()),
        };
        let message = format!("{brief} {place}{help}");
        Message::new(brief, message)
    }
}
