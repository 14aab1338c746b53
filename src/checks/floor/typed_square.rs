use crate::checks::check::{CheckContext, Finder, Findings, PlacedThing, Violation};
use crate::checks::{Check, Fix, Message, Safety};
use crate::edit::{Action, SeededRng};
use crate::plan::Plan;
use crate::sheet::{Id, Severity, Square, Thing, ThingKey, note, words};

pub(crate) static CHECK: Check = Check {
    code: "typed-square",
    severity: Severity::Warning,
    doc: "\
A note spells out a square as `X,Y`, which goes wrong when things move or the floor grows.

Write `{id}` instead, and the note shows the square of the thing with that id, wherever the thing
is. The fix makes that change if a thing stands on each square that the note names. It gives the
thing an id if it has none.",
    bad: r#"
        #######
        #.....#
        #######
        door 4,1 id = "gate"
        note 1,1 note = "The door at 4,1 sticks."
    "#,
    good: r#"
        #######
        #.....#
        #######
        door 4,1 id = "gate"
        note 1,1 note = "The door at {gate} sticks."
    "#,
    finders: &[Finder::Thing(find)],
    has_fix: true,
};

struct TypedSquare(ThingKey);

fn typed(
    PlacedThing { floor, thing, .. }: PlacedThing<'_>,
) -> impl Iterator<Item = (std::ops::Range<usize>, Square)> {
    thing
        .note
        .iter()
        .flat_map(|text| note::typed_squares(text))
        .filter(move |(_, square)| floor.contains(*square))
}

fn find(placed: PlacedThing, found: &mut Findings) {
    found.add_if(typed(placed).next().is_some(), TypedSquare(placed.key));
}

impl Violation for TypedSquare {
    fn message(&self, context: CheckContext) -> Message {
        let placed = context.thing(self.0);
        let at = placed.thing.place();
        let brief = format!("spells out {}", words::list(typed(placed).map(|(_, square)| square)));
        let message = format!(
            "the note of the {} {brief}; a link such as {{id}} stays true when things move",
            placed.thing.kind_and_square()
        );
        Message::new(brief, message).relating(typed(placed).map(|(_, square)| square.on(at.floor)))
    }

    fn fix(&self, context: CheckContext) -> Option<Fix> {
        let placed = context.thing(self.0);
        let PlacedThing { plan, floor, key, thing, .. } = placed;
        let mut noted = thing.clone();
        let mut actions = Vec::new();
        let mut links = Vec::new();
        for (range, square) in typed(placed).collect::<Vec<_>>().into_iter().rev() {
            let is_linkable = |(key, thing): &(ThingKey, &Thing)| {
                thing.id.is_none() || plan.own_id(*key).is_some()
            };
            let (target, linked) =
                floor.things_at(square).filter(is_linkable).min_by_key(|(_, thing)| thing.kind)?;
            let id = linked.id.clone().unwrap_or_else(|| new_id(plan, linked));
            if target == key {
                noted.id = Some(id.clone());
            } else if linked.id.is_none() {
                actions.push(Action::changing(target, linked, |thing| thing.id = Some(id.clone())));
            }
            let text = noted.note.as_mut()?;
            // Next to a brace, the link's own braces would read as an escaped pair.
            let before = &text[..range.start];
            if before.ends_with('{') && !before.ends_with("{{") {
                return None;
            }
            text.replace_range(range, &format!("{{{id}}}"));
            links.push(format!("{{{id}}} for {square}"));
        }
        actions.push(Action::Thing(key, Box::new(noted)));
        Some(Fix {
            title: format!("write {} in the note at {}", words::list(links.iter().rev()), thing.at),
            actions,
            safety: Safety::Unsafe,
        })
    }
}

/// Seeded by the thing's place, so that the fix is the same each time it is asked for.
fn new_id(plan: &Plan, thing: &Thing) -> Id {
    let seed = (plan.sheet().floor_number(thing.floor) as u64) << 32
        | (thing.at.y as u64) << 16
        | thing.at.x as u64;
    SeededRng::new(seed).id_for(plan, thing.kind)
}
