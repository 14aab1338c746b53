//! Wiring triggers to what they work.

use super::ids::linkable_id;
use super::puzzles::unused_item;
use crate::edit::{Draft, SeededRng};
use crate::editor::command::{PlaceArg, WireChoice};
use crate::editor::{Editor, Outcome};
use crate::sheet::{Direction, Field, Kind, Name, Thing, ThingKey, WireAction, WireKind, words};

/// The type that a key is given when it is first wired to a door, unless either has one.
const PLAIN_KEY: &str = "iron";

/// The two ends of a wire.
#[derive(Clone, Copy)]
pub(crate) struct WireEnds {
    pub trigger: ThingKey,
    pub target: ThingKey,
}

impl WireEnds {
    /// With `first` as the trigger, and then the other way round.
    pub(crate) fn either_way(first: ThingKey, second: ThingKey) -> [Self; 2] {
        [Self { trigger: first, target: second }, Self { trigger: second, target: first }]
    }
}

impl WireChoice {
    pub(super) fn suits(self, trigger: &Thing, target: &Thing) -> bool {
        let has = |thing: &Thing, field: Field| thing.field(field.name()).is_some();
        match self {
            Self::Wire(kind) => {
                kind.can_join(trigger, target)
                    && can_hold(kind.owner_and_named(trigger, target).0, kind)
            }
            Self::Unlocks => trigger.kind == Kind::Key && target.kind == Kind::Door,
            Self::Fills => trigger.kind == Kind::Key && has(target, Field::Takes),
            Self::Gives => {
                trigger.is_trigger()
                    && has(trigger, Field::Gives)
                    && (target.kind == Kind::Door || has(target, Field::Takes))
            }
        }
    }

    pub(super) fn is_between(self, trigger: &Thing, target: &Thing) -> bool {
        let Self::Wire(kind) = self else {
            return trigger.items().any(|item| target.wanted_item() == Some(&item));
        };
        let (owner, named) = kind.owner_and_named(trigger, target);
        named.id.as_ref().is_some_and(|id| owner.wires.contains(kind, &id.link()))
    }

    /// The things that it can join.
    pub(crate) fn needs(self) -> String {
        let targets = |action: WireAction| {
            let mut kinds: Vec<_> =
                action.targets().iter().map(|it| words::one(it.name())).collect();
            let last = kinds.pop().unwrap_or_default();
            if kinds.is_empty() { last } else { format!("{} or {last}", kinds.join(", ")) }
        };
        match self {
            Self::Wire(WireKind::Acts(action)) => format!("a trigger and {}", targets(action)),
            Self::Wire(WireKind::Releases(action)) => {
                format!("a trigger that can go off and {}", targets(action))
            }
            Self::Wire(WireKind::HeldBy) => {
                format!("a trigger that can be on and {}", targets(WireAction::Opens))
            }
            Self::Wire(WireKind::OpenedBy) => "a trigger and a door or a cover".to_owned(),
            Self::Wire(WireKind::Order) => "a trigger and a sequence".to_owned(),
            Self::Unlocks => "a key and a door".to_owned(),
            Self::Fills => "a key and a socket".to_owned(),
            Self::Gives => "a chest or a pack and a door or a socket".to_owned(),
        }
    }
}

/// False if a field of the game's own hides the key for this kind of wire.
fn can_hold(owner: &Thing, kind: WireKind) -> bool {
    owner.field(key_for(kind)).is_some()
}

fn key_for(kind: WireKind) -> &'static str {
    if matches!(kind, WireKind::Releases(_)) { Field::Release.name() } else { kind.name() }
}

pub(crate) fn keys_here(editor: &Editor) -> Vec<ThingKey> {
    editor.open.things_here().into_iter().map(|(key, _)| key).collect()
}

/// The thing that a place names, or else the things on its square and in its edges.
pub(crate) fn keys_at(editor: &Editor, place: &PlaceArg) -> Outcome<Vec<ThingKey>> {
    let (place, named) = editor.open.resolve(place)?;
    if let Some(key) = named {
        return Ok(vec![key]);
    }
    let floor = editor.plan().floor(place.floor);
    let in_edges = Direction::ALL.map(|side| floor.things_in_edge(place.square.side(side)));
    let things = floor.things_at(place.square).chain(floor.doors_over(place.square));
    Ok(things.chain(in_edges.into_iter().flatten()).map(|(key, _)| key).collect())
}

/// The first pair that `suits` takes, of a thing under the cursor and one at a place. If either
/// could be the trigger, it is the one that the user began with.
pub(crate) fn find_ends(
    editor: &Editor,
    place: &PlaceArg,
    suits: impl Fn(&Thing, &Thing) -> bool,
) -> Outcome<Option<WireEnds>> {
    editor.open.thing_here()?;
    let plan = editor.plan();
    let mut pairs = Vec::new();
    for there in keys_at(editor, place)? {
        for here in keys_here(editor) {
            pairs.extend(match place {
                PlaceArg::Pointed(_) => WireEnds::either_way(there, here),
                _ => WireEnds::either_way(here, there),
            });
        }
    }
    Ok(pairs.into_iter().find(|ends| suits(plan.thing(ends.trigger), plan.thing(ends.target))))
}

pub(crate) fn wire(editor: &mut Editor, choice: WireChoice, place: PlaceArg) -> Outcome {
    let ends = find_ends(editor, &place, |trigger, target| choice.suits(trigger, target))?;
    toggle(editor, choice, ends.ok_or_else(|| format!("that wire joins {}", choice.needs()))?)
}

/// Puts the wire in, or takes it out if it is there.
pub(crate) fn toggle(editor: &mut Editor, choice: WireChoice, ends: WireEnds) -> Outcome {
    let plan = editor.plan();
    let is_wanted = !choice.is_between(plan.thing(ends.trigger), plan.thing(ends.target));
    let format = editor.sheet().format;
    match choice {
        WireChoice::Wire(kind) => set_wire(editor, kind, ends, is_wanted)?,
        _ => set_item(editor, ends, is_wanted)?,
    }
    if editor.sheet().format != format {
        editor.say_also(format!("the sheet is now format {}", editor.sheet().format));
    }
    Ok(())
}

fn set_wire(editor: &mut Editor, kind: WireKind, ends: WireEnds, is_wanted: bool) -> Outcome {
    let (owner, named) = kind.owner_and_named(ends.trigger, ends.target);
    let link = editor.edit(|draft, rng| {
        let link = linkable_id(draft, rng, named)?.link();
        if is_wanted {
            push(draft, rng, kind, ends)?;
        } else {
            draft.change_thing(owner, |thing| thing.wires.remove(kind, &link))?;
        }
        Ok(link)
    })?;

    let plan = editor.plan();
    let now = if is_wanted { "now" } else { "no longer" };
    let trigger = format!("the {}", plan.thing(ends.trigger).kind_and_square());
    let mut target = format!("the {}", plan.thing(ends.target).kind_and_square());
    if ends.trigger == ends.target {
        "itself".clone_into(&mut target);
    }
    editor.say(match kind {
        WireKind::Acts(action) => format!("{trigger} {now} {} {target}", action.verb()),
        WireKind::Releases(action) => {
            let goes_off = plan.state_words(plan.thing(ends.trigger)).goes_off;
            format!("{trigger} {now} {} {target} when it {goes_off}", action.verb())
        }
        WireKind::HeldBy => format!("{trigger} {now} holds {target}"),
        WireKind::OpenedBy => format!("{target} {now} waits on `{link}`"),
        WireKind::Order if is_wanted => {
            let turn = plan.thing(owner).wires.of(kind).count();
            format!("{trigger} is now number {turn} in {target}")
        }
        WireKind::Order => format!("{trigger} is no longer in {target}"),
    });
    Ok(())
}

/// Puts a wire at the end of its list, even if it is there already.
pub(crate) fn push(
    draft: &mut Draft,
    rng: &mut SeededRng,
    kind: WireKind,
    ends: WireEnds,
) -> Outcome {
    let (owner, named) = kind.owner_and_named(ends.trigger, ends.target);
    if let Some(owner) = draft.sheet().thing(owner).filter(|owner| !can_hold(owner, kind)) {
        return Err(format!(
            "the {} has a field `{}` of the game's own, which hides that wire",
            owner.title(),
            key_for(kind)
        ));
    }
    let link = linkable_id(draft, rng, named)?.link();
    draft.change_thing(owner, |thing| thing.wires.push(kind, link))
}

/// Puts a wire in, unless it is there.
pub(crate) fn add(
    draft: &mut Draft,
    rng: &mut SeededRng,
    kind: WireKind,
    ends: WireEnds,
) -> Outcome {
    let things = &draft.sheet().things;
    if WireChoice::Wire(kind).is_between(&things[&ends.trigger], &things[&ends.target]) {
        return Ok(());
    }
    push(draft, rng, kind, ends)
}

/// Makes the trigger's item the one that a door or a socket takes, or parts the two. A key's type
/// holds over that of a lock or a socket.
fn set_item(editor: &mut Editor, ends: WireEnds, is_wanted: bool) -> Outcome {
    let plan = editor.plan();
    let mut giver = plan.thing(ends.trigger).clone();
    let mut taker = plan.thing(ends.target).clone();
    let is_socket = taker.kind == Kind::Socket;
    let item = giver.key_type().or(taker.wanted_item().cloned()).or(giver.items().next());
    let item =
        item.unwrap_or_else(|| if is_socket { unused_item(plan) } else { Name::new(PLAIN_KEY) });

    let now = if is_wanted { "now" } else { "no longer" };
    let said = if giver.kind == Kind::Key {
        giver.type_name.get_or_insert_with(|| item.to_string());
        format!("the {} {now} takes a key of type {item}", taker.kind_and_square())
    } else {
        giver.gives.retain(|given| *given != item);
        if is_wanted {
            giver.gives.push(item.clone());
        }
        format!("the {} {now} gives a key of type {item}", giver.kind_and_square())
    };
    let taken = if is_wanted || giver.kind != Kind::Key { Some(item) } else { None };
    if is_socket {
        taker.takes = taken;
    } else {
        taker.lock = taken;
    }
    editor.edit(|draft, _| {
        draft.put_thing(ends.trigger, giver)?;
        draft.put_thing(ends.target, taker)
    })?;
    editor.say(said);
    Ok(())
}
