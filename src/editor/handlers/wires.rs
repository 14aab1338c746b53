//! Wiring triggers to gates.

use super::ids::linkable_id;
use crate::edit::{Draft, SeededRng};
use crate::editor::command::{PlaceArg, WireChoice};
use crate::editor::{Command, Editor, MenuItem, Outcome};
use crate::plan::Plan;
use crate::sheet::{Kind, Link, Name, Thing, ThingKey, WireAction, WireKind};

/// The type that a key is given when it is first wired to a door, unless either has one.
const PLAIN_KEY: &str = "iron";

/// The two ends of a wire.
#[derive(Clone, Copy)]
pub(crate) struct WireEnds {
    pub trigger: ThingKey,
    pub gate: ThingKey,
}

impl WireChoice {
    /// In the order of the menu.
    const ALL: [Self; 6] =
        [Self::Unlocks, Self::Opens, Self::Shuts, Self::Toggles, Self::Holds, Self::Waits];

    /// The key that holds it. A key and its lock are joined by their type, and not by a list.
    fn kind(self) -> Option<WireKind> {
        match self {
            Self::Opens => Some(WireKind::Acts(WireAction::Opens)),
            Self::Shuts => Some(WireKind::Acts(WireAction::Shuts)),
            Self::Toggles => Some(WireKind::Acts(WireAction::Toggles)),
            Self::Holds => Some(WireKind::HeldBy),
            Self::Waits => Some(WireKind::OpenedBy),
            Self::Unlocks => None,
        }
    }

    /// Its word, and what it means.
    fn words(self) -> (&'static str, &'static str) {
        match self {
            Self::Opens => ("opens", "when it acts"),
            Self::Shuts => ("shuts", "when it acts"),
            Self::Toggles => ("toggles", "opens and shuts it by turns"),
            Self::Holds => ("holds", "while it is weighed down"),
            Self::Waits => ("is one of those it waits for", "all must fire"),
            Self::Unlocks => ("unlocks", "and is spent"),
        }
    }

    fn suits(self, trigger: &Thing, gate: &Thing) -> bool {
        match self.kind() {
            Some(kind) => kind.can_join(trigger, gate),
            None => trigger.kind == Kind::Key && gate.kind == Kind::Door,
        }
    }

    fn is_between(self, trigger: &Thing, gate: &Thing) -> bool {
        let Some(kind) = self.kind() else {
            return gate.lock.is_some() && gate.lock == trigger.key_type();
        };
        let (owner, named) = kind.owner_and_named(trigger, gate);
        named.id.as_ref().is_some_and(|id| owner.wires.contains(kind, &id.link()))
    }

    /// The first of `others` that this wire can join to a thing, either way round.
    fn ends(self, plan: &Plan, one: ThingKey, others: &[ThingKey]) -> Option<WireEnds> {
        let pairs = others
            .iter()
            .filter(|other| **other != one)
            .flat_map(|other| [(one, *other), (*other, one)]);
        let mut ends = pairs.map(|(trigger, gate)| WireEnds { trigger, gate });
        ends.find(|ends| self.suits(plan.thing(ends.trigger), plan.thing(ends.gate)))
    }
}

fn keys_here(editor: &Editor) -> Vec<ThingKey> {
    editor.open.things_here().into_iter().map(|(key, _)| key).collect()
}

/// Finishes pointing from `source` at the cursor's square, if a wire could join them. With several,
/// it asks which.
pub(crate) fn offer(editor: &mut Editor, source: ThingKey) -> Option<Outcome> {
    let plan = editor.plan();
    let here = keys_here(editor);
    // From a pit or a teleporter, pointing says where it lands, even if a trigger lies there.
    let is_wirable = !plan.thing(source).kind.is_hazard();
    let wires: Vec<_> = WireChoice::ALL
        .into_iter()
        .filter_map(|wire| Some((wire, wire.ends(plan, source, &here)?)))
        .collect();
    let &(first, ends) = wires.first().filter(|_| is_wirable)?;
    if wires.len() == 1 || (first == WireChoice::Unlocks && ends.trigger == source) {
        return Some(toggle(editor, first, ends));
    }
    let items = wires.into_iter().map(|(wire, ends)| {
        let (label, meaning) = wire.words();
        let is_wired = wire.is_between(plan.thing(ends.trigger), plan.thing(ends.gate));
        let detail = if is_wired { "wired; Enter takes it out" } else { meaning };
        MenuItem::running(label, detail, Command::Wire(wire, PlaceArg::Pointed(source)))
    });
    let trigger = plan.thing(ends.trigger);
    let gate = plan.thing(ends.gate);
    let title = format!("What the {} does to the {}", trigger.kind_name(), gate.kind_name());
    let items = items.collect();
    Some(editor.show_menu(&title, items))
}

pub(crate) fn wire(editor: &mut Editor, wire: WireChoice, place: PlaceArg) -> Outcome {
    editor.open.thing_here()?;
    let plan = editor.plan();
    let here = keys_here(editor);
    let (place, named) = editor.open.resolve(&place)?;
    let floor = plan.floor(place.floor);
    let there = named
        .into_iter()
        .chain(floor.things_at(place.square).chain(floor.doors_over(place.square)).map(|it| it.0));
    let ends = there
        .take(if named.is_some() { 1 } else { usize::MAX })
        .find_map(|other| wire.ends(plan, other, &here));
    let needs = match wire {
        WireChoice::Opens | WireChoice::Shuts | WireChoice::Toggles => {
            "a trigger and a door, a pit or a teleporter"
        }
        WireChoice::Holds => "a plate and a door, a pit or a teleporter",
        WireChoice::Waits => "a trigger and a door or a cover",
        WireChoice::Unlocks => "a key and a door",
    };
    toggle(editor, wire, ends.ok_or_else(|| format!("that wire joins {needs}"))?)
}

/// Puts the wire in, or takes it out if it is there.
pub(crate) fn toggle(editor: &mut Editor, wire: WireChoice, ends: WireEnds) -> Outcome {
    let trigger = editor.plan().thing(ends.trigger).clone();
    let gate = editor.plan().thing(ends.gate).clone();
    let is_wanted = !wire.is_between(&trigger, &gate);
    let format = editor.sheet().format;
    let now = if is_wanted { "now" } else { "no longer" };
    let said = editor.edit(|draft, rng| {
        let trigger_at = trigger.kind_and_square();
        let gate_at = gate.kind_and_square();
        let Some(kind) = wire.kind() else {
            let lock =
                trigger.key_type().or(gate.lock.clone()).unwrap_or_else(|| Name::new(PLAIN_KEY));
            set_lock(draft, &lock, ends, is_wanted)?;
            return Ok(format!("the {gate_at} {now} takes a key of type {lock}"));
        };
        let link = set_wire(draft, rng, kind, ends, is_wanted)?;
        Ok(match kind {
            WireKind::Order => format!("the {gate_at} {now} follows the {trigger_at}"),
            WireKind::Acts(action) | WireKind::Releases(action) => {
                format!("the {trigger_at} {now} {} the {gate_at}", action.name())
            }
            WireKind::HeldBy => format!("the {trigger_at} {now} holds the {gate_at}"),
            WireKind::OpenedBy => format!("the {gate_at} {now} waits on `{link}`"),
        })
    })?;
    editor.say(said);
    if editor.sheet().format != format {
        editor.say_also(format!("the sheet is now format {}", editor.sheet().format));
    }
    Ok(())
}

/// Puts a wire in, or takes it out. Returns the link that it is written with.
fn set_wire(
    draft: &mut Draft,
    rng: &mut SeededRng,
    kind: WireKind,
    ends: WireEnds,
    is_wanted: bool,
) -> Outcome<Link> {
    let (owner, named) = kind.owner_and_named(ends.trigger, ends.gate);
    let link = linkable_id(draft, rng, named)?.link();
    draft.change_thing(owner, |thing| {
        thing.wires.remove(kind, &link);
        if is_wanted {
            thing.wires.push(kind, link.clone());
        }
    })?;
    Ok(link)
}

/// Gives the key this type if it has none, and gives the door the lock or takes it away.
fn set_lock(draft: &mut Draft, lock: &Name, ends: WireEnds, is_wanted: bool) -> Outcome {
    draft.change_thing(ends.trigger, |key| {
        key.type_name.get_or_insert_with(|| lock.to_string());
    })?;
    draft.change_thing(ends.gate, |door| {
        door.lock = if is_wanted { Some(lock.clone()) } else { None }
    })
}
