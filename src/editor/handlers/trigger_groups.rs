//! The puzzles that join several triggers to a gate: "any 2 of these" and "these, in this order".

use super::puzzles::{add_in_rock, first_move, say_made};
use super::wires::{self, WireEnds};
use crate::editor::command::{Count, GateArg, PlaceArg, TriggerArg};
use crate::editor::kinds::part_of_puzzle;
use crate::editor::state::{GroupRule, TriggerGroup};
use crate::editor::{Command, Editor, Gesture, MenuItem, Mode, Outcome};
use crate::plan::Plan;
use crate::sheet::{Field, Kind, Presser, Thing, ThingKey, WireAction, WireKind, words};

/// The most that a counter can need.
const MOST_MEMBERS: usize = 99;

/// The switches, plates and sockets in the selection. If it has fewer than two, its keys, chests and
/// packs count as well.
pub(crate) fn selected(editor: &Editor) -> Vec<ThingKey> {
    let plan = editor.plan();
    let mut triggers = Vec::new();
    for floor in editor.open.selected_floors() {
        for (key, thing) in plan.floor(floor).things_in(editor.open.area()) {
            if thing.is_trigger() && !thing.kind.is_logic() {
                triggers.push(key);
            }
        }
    }
    triggers.sort_unstable();
    let can_be_on = |key: &ThingKey| plan.thing(*key).kind.can_be_on();
    if triggers.iter().filter(|key| can_be_on(key)).count() > 1 {
        triggers.retain(can_be_on);
    }
    triggers
}

/// Asks what the selected triggers must do.
pub(crate) fn offer(editor: &mut Editor, members: &[ThingKey]) -> Outcome {
    let all = members.len();
    let any = |needs: usize| {
        let label = if needs == all {
            format!("all {all} of these")
        } else {
            format!("any {needs} of these")
        };
        let command = Command::AnyOf(Count(needs), None, Vec::new());
        MenuItem::running(label, "then point at the door", command)
    };
    let detail = "point at each in turn, then at the door";
    let in_order =
        MenuItem::running("these, in this order", detail, Command::InOrder(None, Vec::new()));
    let mut items = vec![any(2), in_order];
    items.extend((3..=all.min(MOST_MEMBERS)).chain([1]).map(any));
    editor.show_menu(format!("A puzzle of {}", counted(editor.plan(), members)), items)
}

/// `3 switches`, or `3 triggers` if they are of several kinds.
fn counted(plan: &Plan, members: &[ThingKey]) -> String {
    let kind = plan.thing(members[0]).kind_name();
    let are_alike = members.iter().all(|key| plan.thing(*key).kind_name() == kind);
    words::count(members.len(), if are_alike { kind } else { "trigger" })
}

pub(crate) fn any_of(
    editor: &mut Editor,
    Count(needs): Count,
    gate: Option<GateArg>,
    triggers: Vec<TriggerArg>,
) -> Outcome {
    let mut members =
        if triggers.is_empty() { selected(editor) } else { named(editor, &triggers)? };
    members.sort_unstable();
    members.dedup();
    if members.len() < 2 {
        return Err("select two triggers or more, or name them after the gate".to_owned());
    }
    if members.len() > MOST_MEMBERS {
        return Err(format!("a counter takes at most {MOST_MEMBERS} triggers"));
    }
    if needs > members.len() {
        return Err(format!("there are only {}", counted(editor.plan(), &members)));
    }
    let needs = needs as u8;
    match gate {
        Some(GateArg(place)) => {
            let gate = gate_at(editor, &place)?;
            make_counter(editor, &members, needs, gate)
        }
        None => point(editor, TriggerGroup { members, rule: GroupRule::AnyOf(needs) }),
    }
}

pub(crate) fn in_order(
    editor: &mut Editor,
    gate: Option<GateArg>,
    triggers: Vec<TriggerArg>,
) -> Outcome {
    let Some(GateArg(place)) = gate else {
        let members = selected(editor);
        return point(editor, TriggerGroup { members, rule: GroupRule::InOrder(Vec::new()) });
    };
    let gate = gate_at(editor, &place)?;
    if triggers.len() < 2 {
        return Err("name two triggers or more after the gate, in their order".to_owned());
    }
    make_sequence(editor, &named(editor, &triggers)?, gate)
}

fn point(editor: &mut Editor, group: TriggerGroup) -> Outcome {
    editor.input.group = Some(group);
    editor.start_gesture(Gesture::Group)
}

/// Takes what is under the cursor as the next in the order, or as the gate.
pub(crate) fn confirm(editor: &mut Editor) -> Outcome {
    let TriggerGroup { members, rule } =
        editor.input.group.clone().ok_or("no puzzle has been begun")?;
    let here = editor.open.things_here();
    let gate = here.iter().find(|(_, thing)| thing.kind.is_gate()).map(|(key, _)| *key);
    let mut order = match rule {
        GroupRule::InOrder(order) => order,
        GroupRule::AnyOf(needs) => {
            let gate = gate.ok_or("point at a door, a pit or a teleporter")?;
            return make_counter(editor, &members, needs, gate);
        }
    };
    let triggers = here.iter().filter(|(_, thing)| thing.is_trigger()).map(|(key, _)| *key);
    let trigger = triggers.min_by_key(|key| (order.contains(key), !members.contains(key)));
    // Where a trigger and a gate share a square, the trigger is meant until it has had a turn.
    match (trigger, gate) {
        (Some(trigger), _) if gate.is_none() || !order.contains(&trigger) => {
            order.push(trigger);
            point(editor, TriggerGroup { members, rule: GroupRule::InOrder(order) })
        }
        (_, Some(_)) if order.len() < 2 => {
            Err("first point at two triggers or more, in turn".to_owned())
        }
        (_, Some(gate)) => {
            make_sequence(editor, &order, gate)?;
            let left_out = members.iter().filter(|key| !order.contains(key)).count();
            if left_out > 0 {
                editor.say_also(format!("left out {}", words::count(left_out, "selected trigger")));
            }
            Ok(())
        }
        _ => Err("point at a trigger, or at the door".to_owned()),
    }
}

/// Takes the last trigger out of the order that is being pointed out. Returns whether there is such
/// an order.
pub(crate) fn take_back(editor: &mut Editor) -> bool {
    if matches!(editor.input.mode, Mode::Point(Gesture::Group))
        && let Some(TriggerGroup { rule: GroupRule::InOrder(order), .. }) = &mut editor.input.group
    {
        order.pop();
        return true;
    }
    false
}

fn gate_at(editor: &Editor, place: &PlaceArg) -> Outcome<ThingKey> {
    let mut there = wires::keys_at(editor, place)?.into_iter();
    let gate = there.find(|key| editor.plan().thing(*key).kind.is_gate());
    gate.ok_or_else(|| "the first place must be a door, a pit or a teleporter".to_owned())
}

fn named(editor: &Editor, triggers: &[TriggerArg]) -> Outcome<Vec<ThingKey>> {
    let mut keys = Vec::new();
    for TriggerArg(place) in triggers {
        let mut there = wires::keys_at(editor, place)?;
        there.retain(|key| editor.plan().thing(*key).is_trigger());
        let square = editor.open.resolve(place)?.0.square;
        match there[..] {
            [only] => keys.push(only),
            [] => return Err(format!("there is no such trigger at {square}")),
            _ => return Err(format!("there are several triggers at {square}; give an id")),
        }
    }
    Ok(keys)
}

/// The counter follows how many of the members are on, and moves the gate when that is `needs`.
fn make_counter(editor: &mut Editor, members: &[ThingKey], needs: u8, gate: ThingKey) -> Outcome {
    let plan = editor.plan();
    let on_at_first = members.iter().filter(|key| is_on_at_first(plan, **key)).count() as u8;
    if on_at_first >= needs {
        return Err(format!("{on_at_first} of these would be on from the start"));
    }
    let mut counter =
        part_of_puzzle(editor, Kind::Counter, &[Field::Needs, Field::Most, Field::Count])?;
    counter.needs = Some(needs);
    if members.len() > needs.into() {
        counter.most = Some(members.len() as u8);
    }
    if on_at_first > 0 {
        counter.count = Some(on_at_first);
    }
    let mut joins = Vec::new();
    for &member in members {
        joins.push((member, WireKind::Acts(WireAction::Adds)));
        // Otherwise one trigger could be counted twice.
        if plan.thing(member).acts_again() {
            joins.push((member, WireKind::Releases(WireAction::Subtracts)));
        }
    }
    make(editor, counter, &joins, gate)
}

fn is_on_at_first(plan: &Plan, key: ThingKey) -> bool {
    let thing = plan.thing(key);
    let mut on_its_square = plan.floor(thing.floor).things_at(thing.at);
    let is_weighed_down = thing.is_pressed_by(Presser::Weight)
        && on_its_square.any(|(_, other)| other.kind == Kind::Weight);
    thing.on || is_weighed_down
}

fn make_sequence(editor: &mut Editor, order: &[ThingKey], gate: ThingKey) -> Outcome {
    let sequence = part_of_puzzle(editor, Kind::Sequence, &[Field::Wire(WireKind::Order)])?;
    let joins: Vec<_> = order.iter().map(|member| (*member, WireKind::Order)).collect();
    make(editor, sequence, &joins, gate)
}

/// Places `part` near the gate, and wires the triggers to it and it to the gate.
fn make(
    editor: &mut Editor,
    part: Thing,
    joins: &[(ThingKey, WireKind)],
    gate: ThingKey,
) -> Outcome {
    let near = editor.plan().thing(gate).place();
    let action = first_move(editor.plan(), gate);
    let part = editor.edit(|draft, rng| {
        let part = add_in_rock(draft, rng, part, near)?;
        for &(trigger, kind) in joins {
            wires::push(draft, rng, kind, WireEnds { trigger, target: part })?;
        }
        wires::push(draft, rng, WireKind::Acts(action), WireEnds { trigger: part, target: gate })?;
        Ok(part)
    })?;
    say_made(editor, part, true);
    Ok(())
}
