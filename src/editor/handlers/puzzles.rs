//! The puzzles that join one trigger to a gate through a new thing: a timed door, and a socket.

use super::wires::{self, WireEnds};
use crate::edit::{Draft, SeededRng};
use crate::editor::command::{Count, GateArg, PlaceArg};
use crate::editor::kinds::part_of_puzzle;
use crate::editor::overlay::FormRow;
use crate::editor::{Command, Editor, Form, Outcome, Overlay, PageRow};
use crate::plan::{FloorPlan, Plan};
use crate::sheet::{
    Direction, Field, Kind, Name, Place, Square, Thing, ThingKey, WireAction, WireKind, words,
};
use crate::travel::steps::approach;

/// The type that a key is given when it is first meant for a socket.
const PLAIN_ITEM: &str = "gem";
/// A key that is further than this many moves from its door does not say which side is meant.
const FARTHEST_KEY: usize = 1_000;

/// Says the whole of the puzzle that the thing is part of.
pub(crate) fn describe(editor: &mut Editor) -> Outcome {
    let (key, thing) = editor.open.thing_here()?;
    let puzzle = editor.plan().puzzle(key);
    let puzzle = puzzle.ok_or_else(|| format!("nothing is wired to the {}", thing.title()))?;
    let rows = vec![PageRow::Text(puzzle.sentence(thing.floor))];
    editor.show_page(format!("The puzzle of the {}", thing.title()), rows)
}

pub(crate) fn timed_door(
    editor: &mut Editor,
    GateArg(place): GateArg,
    moves: Option<Count>,
) -> Outcome {
    let suits = |trigger: &Thing, gate: &Thing| trigger.is_trigger() && gate.kind.is_gate();
    let ends = wires::find_ends(editor, &place, suits)?
        .ok_or("a timed door joins a trigger and a door, a pit or a teleporter")?;
    let plan = editor.plan();
    let trigger = plan.thing(ends.trigger);
    let blank = part_of_puzzle(editor, Kind::Timer, &[Field::Moves])?;
    let steps = approach(plan, trigger.place(), ends.target, u8::MAX.into()).map(|way| way.moves);
    let gate_name = plan.thing(ends.target).kind_name();
    let hint = match steps {
        Some(steps) => format!("the way to the {gate_name} takes {steps}"),
        None => format!("no way leads to the {gate_name} in {}", u8::MAX),
    };
    // A second trigger for the same gate, such as one on its far side, shares the first one's timer.
    let shared = match plan.circuit().gate(ends.target).holders() {
        [only] if plan.thing(*only).kind == Kind::Timer => Some(*only),
        _ => None,
    };
    let Some(Count(moves)) = moves else {
        let proposed = shared.and_then(|timer| plan.thing(timer).moves).map(usize::from).or(steps);
        return ask_for_moves(editor, place, ends.target, proposed, hint);
    };
    let moves = u8::try_from(moves).map_err(|_| "`moves`: a timer runs for 1 to 255 moves")?;

    let near = trigger.place();
    let before = shared.and_then(|timer| plan.thing(timer).moves).filter(|before| *before != moves);
    let action = first_move(plan, ends.target);
    let timer = editor.edit(|draft, rng| {
        let timer = match shared {
            Some(timer) => timer,
            None => add_in_rock(draft, rng, blank, near)?,
        };
        draft.change_thing(timer, |timer| timer.moves = Some(moves))?;
        let starts = WireKind::Acts(WireAction::Starts);
        wires::add(draft, rng, starts, WireEnds { trigger: ends.trigger, target: timer })?;
        hold(draft, rng, WireEnds { trigger: timer, target: ends.target }, action)?;
        Ok(timer)
    })?;
    say_made(editor, timer, shared.is_none());
    if let Some(before) = before {
        editor.say_also(format!("it ran for {before} moves, and now runs for {moves}"));
    }
    editor.say_also(hint);
    Ok(())
}

fn ask_for_moves(
    editor: &mut Editor,
    place: PlaceArg,
    gate: ThingKey,
    proposed: Option<usize>,
    hint: String,
) -> Outcome {
    let state = if first_move(editor.plan(), gate) == WireAction::Opens { "open" } else { "shut" };
    let title = format!("How long the {} stays {state}", editor.plan().thing(gate).kind_name());
    let mut row = FormRow::always("moves", proposed.map(|it| it.to_string()).unwrap_or_default());
    row.hint.clone_from(&hint);
    row.remark = hint;
    let submit = move |rows: Vec<(String, String)>| {
        let moves = rows.first().and_then(|(_, text)| text.trim().parse::<u8>().ok());
        let moves = moves.filter(|moves| *moves > 0).ok_or("a timer runs for 1 to 255 moves")?;
        Ok(Command::TimedDoor(GateArg(place.clone()), Some(Count(moves.into()))))
    };
    editor.show(Overlay::Form(Form::new(title, vec![row], 0, submit)))
}

pub(crate) fn socket_door(
    editor: &mut Editor,
    GateArg(place): GateArg,
    square: Option<Square>,
) -> Outcome {
    let suits = |key: &Thing, gate: &Thing| key.kind == Kind::Key && gate.kind.is_gate();
    let ends = wires::find_ends(editor, &place, suits)?
        .ok_or("a socket joins a key and a door, a pit or a teleporter")?;
    let plan = editor.plan();
    let key = plan.thing(ends.trigger);
    if key.keep {
        return Err(format!("the {} has `keep`, so no socket would take it", key.title()));
    }
    let item = key.key_type().unwrap_or_else(|| unused_item(plan));
    let mut socket = part_of_puzzle(editor, Kind::Socket, &[Field::Takes])?;
    let site = match square {
        Some(square) => square.on(editor.open.cursor.floor),
        None => site_before(plan, ends)?,
    };
    let floor = plan.floor(site.floor);
    if !floor.is_open(site.square) {
        return Err(format!("{} is rock; give the square from which it is worked", site.square));
    }
    socket.floor = site.floor;
    socket.at = site.square;
    socket.takes = Some(item.clone());
    if socket.hangs_on_walls() {
        socket.facing = bare_wall(floor, site.square);
    }

    let action = first_move(plan, ends.target);
    let socket = editor.edit(|draft, rng| {
        draft.change_thing(ends.trigger, |key| key.type_name = Some(item.to_string()))?;
        // A lock for the same key would be a way round the socket.
        draft.change_thing(ends.target, |gate| _ = gate.lock.take_if(|lock| *lock == item))?;
        let socket = draft.add_thing(socket)?;
        hold(draft, rng, WireEnds { trigger: socket, target: ends.target }, action)?;
        Ok(socket)
    })?;
    say_made(editor, socket, true);
    Ok(())
}

/// A type that no key, lock or socket has yet.
pub(crate) fn unused_item(plan: &Plan) -> Name {
    let mut item = Name::new(PLAIN_ITEM);
    let mut number = 1;
    while !plan.keys_of(&item).is_empty() || !plan.locks_of(&item).is_empty() {
        number += 1;
        item = Name::new(&format!("{PLAIN_ITEM}-{number}"));
    }
    item
}

/// Where the socket goes: just before the gate on the way from the key, or beside that square if
/// only there is a wall to hang it on.
fn site_before(plan: &Plan, ends: WireEnds) -> Outcome<Place> {
    let gate = plan.thing(ends.target);
    let way = approach(plan, plan.thing(ends.trigger).place(), ends.target, FARTHEST_KEY);
    let way = way.ok_or_else(|| {
        format!(
            "no way leads from the key to the {}; say where the socket goes with \
             `socket-door GATE X,Y`",
            gate.title()
        )
    })?;
    let floor = plan.floor(way.from.floor);
    let is_good = |square: &Square| {
        let is_free =
            floor.things_at(*square).all(|(_, it)| it.kind == Kind::Room || it.side.is_some());
        is_free && floor.doors_over(*square).next().is_none() && bare_wall(floor, *square).is_some()
    };
    let before = way.from.square;
    let open_sides = Direction::ALL.into_iter().filter(|side| {
        let edge = floor.edge(before, *side);
        !edge.is_solid()
            && !edge.is_built()
            && floor.height(before.toward(*side)) == floor.height(before)
    });
    let mut squares = std::iter::once(before).chain(open_sides.map(|side| before.toward(side)));
    Ok(squares
        .find(|square| !floor.is_air(*square) && is_good(square))
        .unwrap_or(before)
        .on(floor.handle))
}

/// A wall of a square on which nothing hangs.
fn bare_wall(floor: FloorPlan, square: Square) -> Option<Direction> {
    Direction::ALL.into_iter().find(|side| {
        floor.edge(square, *side).is_solid()
            && floor.things_at(square).all(|(_, thing)| thing.facing != Some(*side))
    })
}

/// What a new puzzle does to a gate. It opens a door, and it shuts a pit that is in the way.
pub(crate) fn first_move(plan: &Plan, gate: ThingKey) -> WireAction {
    let thing = plan.thing(gate);
    let is_open = thing.open.unwrap_or(thing.kind == Kind::Pit && plan.starts_open(gate));
    if is_open { WireAction::Shuts } else { WireAction::Opens }
}

/// Has a trigger hold a gate open, or with `Shuts` hold it shut.
fn hold(draft: &mut Draft, rng: &mut SeededRng, ends: WireEnds, action: WireAction) -> Outcome {
    if action == WireAction::Shuts {
        draft.change_thing(ends.target, |gate| gate.open = Some(true))?;
    }
    wires::add(draft, rng, WireKind::HeldBy, ends)
}

/// Places a counter, a sequence or a timer out of the way.
pub(crate) fn add_in_rock(
    draft: &mut Draft,
    rng: &mut SeededRng,
    thing: Thing,
    near: Place,
) -> Outcome<ThingKey> {
    let place = draft.spare_rock(near)?;
    let key = draft.add_thing(Thing { floor: place.floor, at: place.square, ..thing })?;
    super::ids::linkable_id(draft, rng, key)?;
    Ok(key)
}

/// Says where a puzzle's new part is. A script has no inspector, so it is told the whole puzzle.
pub(crate) fn say_made(editor: &mut Editor, part: ThingKey, is_new: bool) {
    let plan = editor.plan();
    let floor = editor.open.cursor.floor;
    let thing = plan.thing(part);
    let place = plan.sheet().describe(thing.place(), floor);
    let mut said = if is_new {
        format!("placed {} at {place}", words::one(thing.kind_name()))
    } else {
        format!("it shares the {} at {place}", thing.kind_name())
    };
    if editor.input.is_unattended
        && let Some(puzzle) = plan.puzzle(part)
    {
        said += &format!(": {}", puzzle.clauses(floor).join("; "));
    }
    editor.say(said);
}
