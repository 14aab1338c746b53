use crate::checks::check::{CheckContext, Finder, Findings, PlacedThing, Violation};
use crate::checks::{Check, Fix, Message, Safety};
use crate::edit::Action;
use crate::sheet::{Field, Kind, Severity, Thing, ThingKey, WireKind, words};

pub(crate) static CHECK: Check = Check {
    code: "doubled-door",
    severity: Severity::Warning,
    doc: "\
Two doors stand across one passage, where one is enough.

A door on floor, water or a ramp spans the whole hall by itself. A door is doubled if it shares its square or its edge with an earlier door. It is also doubled if both doors are built across the same axis,
and one of them stands in the span of the other.

The fix removes the later door. Its links move to the earlier door. So do its rule, name, note,
props and mechanisms, where the earlier door has none. It is safe only if the later door has no
data of its own, not even an id or a comment, and the earlier door covers the same squares under
the same rule.",
    bad: "
        #######
        #.....#
        #.....#
        #.....#
        #######
        door 3,1
        door 3,2
    ",
    good: "
        #######
        #.....#
        #.....#
        #.....#
        #######
        door 3,1
    ",
    finders: &[Finder::Thing(find)],
    has_fix: true,
};

struct DoubledDoor(ThingKey);

fn earlier(placed: PlacedThing) -> Option<ThingKey> {
    let PlacedThing { floor, key, thing, .. } = placed;
    if let Some(side) = thing.edge().filter(|_| thing.kind == Kind::Door) {
        return floor.doors_in_edge(side).map(|(other, _)| other).find(|other| *other < key);
    }
    let door = placed.door()?;
    let is_twin = |(other, twin): &(ThingKey, &Thing)| {
        *other < key
            && floor
                .door(*other)
                .is_some_and(|lie| twin.at == thing.at || lie.across == door.across)
    };
    floor
        .doors_over(thing.at)
        .find(is_twin)
        .or_else(|| floor.things_in(door.span).find(is_twin))
        .map(|(other, _)| other)
}

/// Whether the level is just the same without this door, since `other` does all that it does.
fn adds_nothing(PlacedThing { plan, floor, key, thing, .. }: PlacedThing, other: ThingKey) -> bool {
    let is_bare = *thing == Thing { side: thing.side, ..Thing::new(Kind::Door, thing.place()) };
    let lies_alike =
        floor.door(key).map(|door| door.span) == floor.door(other).map(|door| door.span);
    // A door with no rule of its own has that of its storey.
    let rule = plan.rule_of(thing);
    is_bare && lies_alike && (rule.is_none() || rule == plan.rule_of(plan.thing(other)))
}

fn find(placed: PlacedThing, found: &mut Findings) {
    found.add_if(earlier(placed).is_some(), DoubledDoor(placed.key));
}

impl Violation for DoubledDoor {
    fn message(&self, context: CheckContext) -> Message {
        let placed = context.thing(self.0);
        let at = placed.thing.place();
        let other =
            earlier(placed).map_or(placed.thing.place(), |other| placed.plan.thing(other).place());
        let message = match placed.thing.edge() {
            Some(side) => format!("two doors in {side}: one is enough"),
            None => format!(
                "door at {} beside the door at {} across one passage: one is enough",
                at.square, other.square
            ),
        };
        Message::new("one door is enough", message).relating([other])
    }

    fn fix(&self, context: CheckContext) -> Option<Fix> {
        let placed = context.thing(self.0);
        let PlacedThing { plan, key, thing, .. } = placed;
        let other = earlier(placed)?;
        let mut kept = plan.thing(other).clone();
        let mut lost: Vec<_> = thing.unknown.keys().map(String::as_str).collect();
        // The rule comes first. The kept door has its own shape, and the triggers are joined below.
        let is_inherited = |field: &Field| {
            !matches!(
                field,
                Field::Rule
                    | Field::Wire(WireKind::OpenedBy)
                    | Field::Across
                    | Field::Span
                    | Field::Side
            )
        };
        let of_kind = thing.kind.entry().fields.iter().copied().filter(is_inherited);
        let first = [Field::Rule, Field::Name, Field::Note, Field::Props];
        for field in first.into_iter().chain(of_kind).chain([Field::Facing]) {
            match (field.get(thing), field.get(&kept)) {
                (Some(value), None) => field.set(&mut kept, Some(&value)).ok()?,
                (Some(value), Some(own)) if value != own => lost.push(field.name()),
                _ => {}
            }
        }
        for field in
            [Field::Span, Field::Allow].into_iter().filter(|field| field.get(thing).is_some())
        {
            lost.push(field.name());
        }
        for link in thing.wires.of(WireKind::OpenedBy) {
            if !plan.thing(other).wires.contains(WireKind::OpenedBy, link) {
                kept.wires.push(WireKind::OpenedBy, link.clone());
            }
        }
        let relink = plan
            .own_id(key)
            .cloned()
            .map(|old| (kept.id.get_or_insert_with(|| old.clone()).clone(), old));
        let mut title =
            format!("remove the door at {}; its links go to the door at {}", thing.at, kept.at);
        if !lost.is_empty() {
            title += &format!(" (this drops its {})", words::list(lost));
        }
        let mut actions = vec![Action::Remove(key), Action::Thing(other, Box::new(kept))];
        actions.extend(relink.map(|(new, old)| Action::Relink(old, new)));
        let safety = if adds_nothing(placed, other) { Safety::Safe } else { Safety::Unsafe };
        Some(Fix { title, actions, safety })
    }
}
