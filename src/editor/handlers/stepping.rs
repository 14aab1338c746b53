//! Time passing: for the monster, for a replay, and in the chase.

use std::collections::BTreeSet;

use crate::checks::Replay;
use crate::editor::command::Count;
use crate::editor::{Command, Editor, MenuItem, Mode, Outcome};
use crate::plan::Plan;
use crate::sheet::{Direction, Kind, Place, words};
use crate::travel::chase::{Balk, Chase, MOST_MEMBERS, TurnReport, facing_after};
use crate::travel::play::{self, Playthrough};
use crate::travel::{Body, Stop};

pub(crate) fn step(editor: &mut Editor) -> Outcome {
    advance(editor).map(drop)
}

/// Keeps whoever is moving in view. On the same floor the cursor stays where the user put it, while
/// that shows.
fn watch(editor: &mut Editor, place: Place) {
    if place.floor != editor.open.cursor.floor || !editor.open.view.visible().contains(place.square)
    {
        editor.open.jump(place);
    }
}

/// Takes one step. Returns whether anything moved.
pub(crate) fn advance(editor: &mut Editor) -> Outcome<bool> {
    let aim = editor.key_for(&Command::Goal(None));
    match (&mut editor.input.mode, &mut editor.open.monster) {
        (Mode::Monster, Some(monster)) => {
            let goal = monster
                .goal
                .ok_or_else(|| format!("it has no goal; move the cursor there and press {aim}"))?;
            let before = monster.progress();
            monster.moves = before + 1;
            let at = monster.at();
            let moved = monster.progress() > before;
            let name = monster.body.name.clone();
            monster.moves = monster.progress();
            if let Some(stop) =
                monster.stop().filter(|_| monster.moves + 1 >= monster.track().path.len())
            {
                let reason = stop.reason.message(editor.open.checked.plan(), &monster.body);
                editor.say(format!("{name} stops short of {}: {reason}", stop.at.square));
            } else if at == goal {
                editor.say(format!("{name} has reached {}", goal.square));
            }
            watch(editor, at);
            Ok(moved)
        }
        (Mode::Replay(replay, moves), _) => {
            let moved = *moves + 1 < replay.path.len();
            *moves += usize::from(moved);
            let at = replay.path[*moves];
            let plan = editor.open.checked.plan();
            let mut events: Vec<_> =
                replay.play.iter().flat_map(|play| play.phrases_at(*moves)).collect();
            if *moves + 1 == replay.path.len() {
                events.push(ending(plan, replay));
            }
            let who = if replay.body.class.is_some() {
                replay.body.name.to_string()
            } else {
                "the party".to_owned()
            };
            let facing = replay
                .play
                .as_ref()
                .filter(|_| moved)
                .and_then(|play| facing_at(plan, play, *moves));
            editor.open.jump(at);
            editor.turn_party(facing);
            narrate(editor, &who, events);
            Ok(moved)
        }
        (Mode::Chase(_), _) => take_turn(editor, |chase, plan| Ok(chase.wait(plan))),
        (Mode::Solving, _) => Ok(true),
        _ => {
            Err("there is nothing to step: put a monster down, or start a chase or a replay"
                .to_owned())
        }
    }
}

/// The way that a teleporter turns the party in the move that makes this many.
fn facing_at(plan: &Plan, play: &Playthrough, moves: usize) -> Option<Direction> {
    let before = play.party_after(moves - 1);
    let (_, happenings) = before.after(&play.machine, plan, play.moves[moves - 1])?;
    facing_after(plan, &happenings)
}

/// How a replay ends, as a phrase that follows its body's name.
fn ending(plan: &Plan, replay: &Replay) -> String {
    let is_on_exit =
        replay.path.last().is_some_and(|end| play::exits(plan).any(|exit| exit == *end));
    match replay.stop {
        Some(stop) => format!(
            "stops short of {}: {}",
            stop.at.square,
            stop.reason.message(plan, &replay.body)
        ),
        None if replay.play.is_none() => "has got there".to_owned(),
        None if is_on_exit => "reaches the exit".to_owned(),
        None => "is trapped".to_owned(),
    }
}

pub(crate) fn step_back(editor: &mut Editor) -> Outcome {
    editor.input.is_playing = false;
    if super::trigger_groups::take_back(editor) {
        return Ok(());
    }
    match (&mut editor.input.mode, &mut editor.open.monster) {
        (Mode::Monster, Some(monster)) => {
            monster.moves = monster.progress().saturating_sub(1);
            let at = monster.at();
            watch(editor, at);
        }
        (Mode::Replay(replay, moves), _) => {
            *moves = moves.saturating_sub(1);
            let at = replay.path[*moves];
            editor.open.jump(at);
        }
        (Mode::Chase(chase), _) => {
            if !chase.take_back() && chase.dropped_turns() > 0 {
                return Err(format!(
                    "the turns before turn {} were dropped, to save memory",
                    chase.turn
                ));
            }
            let at = chase.party.at;
            editor.open.jump(at);
        }
        _ => return Err("there is nothing to step back".to_owned()),
    }
    Ok(())
}

pub(crate) fn step_last(editor: &mut Editor) -> Outcome {
    match (&mut editor.input.mode, &mut editor.open.monster) {
        (Mode::Monster, Some(monster)) => monster.moves = monster.track().path.len(),
        (Mode::Replay(replay, moves), _) => *moves = replay.path.len() - 1,
        _ => return Err("only a monster's way and a replay have an end".to_owned()),
    }
    editor.input.is_playing = false;
    step(editor)
}

pub(crate) fn play(editor: &mut Editor) -> Outcome {
    if std::mem::take(&mut editor.input.is_playing) {
        return Ok(());
    }
    if !advance(editor)? {
        // At the end, playing starts again from the beginning.
        match (&mut editor.input.mode, &mut editor.open.monster) {
            (Mode::Replay(_, moves), _) => *moves = 0,
            (Mode::Monster, Some(monster)) => monster.moves = 0,
            _ => {}
        }
    }
    editor.input.is_playing = true;
    Ok(())
}

pub(crate) fn refusal(plan: &Plan, stop: Stop) -> String {
    format!(
        "the party is refused at {}: {}",
        stop.at.square,
        stop.reason.message(plan, &Body::party(plan.rules()))
    )
}

pub(crate) fn chase(editor: &mut Editor) -> Outcome {
    let plan = editor.plan();
    let from_start = |stop| {
        plan.start()
            .and_then(|(_, start)| Chase::begin(plan, start.place()).ok())
            .ok_or_else(|| refusal(plan, stop))
    };
    let chase =
        Chase::begin(plan, editor.open.vantage.map_or(editor.open.cursor, |vantage| vantage.at))
            .or_else(from_start)?;
    editor.open.jump(chase.party.at);
    if chase.left_out > 0 {
        editor.say(format!(
            "only the nearest {MOST_MEMBERS} monsters give chase; {} are left out",
            chase.left_out
        ));
    }
    (editor.input.mode, editor.input.is_playing) = (Mode::Chase(Box::new(chase)), false);
    Ok(())
}

fn narrate(editor: &mut Editor, who: &str, events: Vec<String>) {
    if !events.is_empty() {
        editor.say(format!("{who} {}", events.join(", then ")));
    }
}

/// Returns whether anyone moved, or anything else changed.
fn take_turn(
    editor: &mut Editor,
    turn: impl FnOnce(&mut Chase, &Plan) -> Result<TurnReport, Balk>,
) -> Outcome<bool> {
    let (Mode::Chase(chase), plan) = (&mut editor.input.mode, editor.open.checked.plan()) else {
        return Err("no chase is under way".to_owned());
    };
    let had_every_turn = chase.dropped_turns() == 0;
    let TurnReport { phrases, is_eventful, facing } =
        turn(chase, plan).map_err(|balk| match balk {
            Balk::Stopped(stop) => refusal(plan, stop),
            Balk::Pointless(why) => why,
        })?;
    let at = chase.party.at;
    let has_every_turn = chase.dropped_turns() == 0;
    editor.open.jump(at);
    editor.turn_party(facing);
    narrate(editor, "the party", phrases);
    if had_every_turn && !has_every_turn {
        editor.say_also(
            "from here on the oldest turns are dropped, and cannot be taken back".to_owned(),
        );
    }
    Ok(is_eventful)
}

pub(crate) fn flee(editor: &mut Editor, direction: Direction) -> Outcome {
    take_turn(editor, |chase, plan| chase.go(plan, direction)).map(drop)
}

/// A thing is used from its own square. In first person, one that is just ahead is stepped up to
/// first.
fn step_up_to(editor: &mut Editor, kinds: &[Kind]) -> Outcome {
    let is_ahead = editor.open.things_here().iter().any(|(_, thing)| kinds.contains(&thing.kind));
    let is_at_hand = kinds.iter().any(|kind| editor.stands_on(*kind))
        || (kinds == [Kind::Weight] && editor.stands_on(Kind::Plate));
    if let Some(vantage) = editor.open.vantage.filter(|_| is_ahead && !is_at_hand) {
        flee(editor, vantage.facing)?;
    }
    Ok(())
}

fn use_thing(
    editor: &mut Editor,
    kind: Kind,
    turn: fn(&mut Chase, &Plan) -> Result<TurnReport, Balk>,
) -> Outcome {
    step_up_to(editor, &[kind])?;
    take_turn(editor, turn).map(drop)
}

pub(crate) fn climb(editor: &mut Editor) -> Outcome {
    use_thing(editor, Kind::Stairs, Chase::take_stairs)?;
    if editor.open.vantage.is_some() && editor.input.status.is_none() {
        let to = editor.open.cursor.square;
        let floor = editor.sheet().floor_number(editor.open.cursor.floor);
        editor.say(format!("the party takes the stairs to {to} on floor {floor}"));
    }
    Ok(())
}

/// With no number, it asks which of several switches and sockets is meant. A script gets the first.
pub(crate) fn pull(editor: &mut Editor, number: Option<Count>) -> Outcome {
    step_up_to(editor, &[Kind::Switch, Kind::Socket])?;
    let switches = switch_menu(editor);
    if number.is_none() && switches.len() > 1 && !editor.input.is_unattended {
        return editor.show_menu("Which switch or socket", switches);
    }
    let Count(number) = number.unwrap_or(Count(1));
    take_turn(editor, |chase, plan| chase.pull(plan, number - 1)).map(drop)
}

/// An item for each switch and socket on the party's square.
fn switch_menu(editor: &Editor) -> Vec<MenuItem> {
    let Mode::Chase(chase) = &editor.input.mode else { return Vec::new() };
    let plan = editor.plan();
    let here = chase.party.at;
    let mut items = Vec::new();
    for (number, (key, switch)) in (1..).zip(plan.floor(here.floor).switches_at(here.square)) {
        let linked =
            BTreeSet::from_iter(plan.linked_with(key)).into_iter().map(|other| plan.thing(other));
        let gates = linked.filter(|other| {
            other.kind.is_gate() || other.kind.is_barrier() || other.kind.is_logic()
        });
        let gates = words::list(gates.map(|gate| plan.seen_from(gate, here.floor)));
        let detail = if gates.is_empty() { gates } else { format!("works {gates}") };
        items.push(MenuItem::running(
            format!("{number} {}", switch.called()),
            detail,
            Command::Pull(Some(Count(number))),
        ));
    }
    items
}

pub(crate) fn take(editor: &mut Editor) -> Outcome {
    use_thing(editor, Kind::Weight, Chase::take)
}

pub(crate) fn put(editor: &mut Editor) -> Outcome {
    use_thing(editor, Kind::Plate, Chase::put)
}

/// Asks the worker for a solution, which [`Editor::show_solution`] then replays.
pub(crate) fn solve(editor: &mut Editor) -> Outcome {
    play::why_unplayable(editor.plan()).map_or(Ok(()), Err)?;
    (editor.input.mode, editor.input.is_playing) = (Mode::Solving, false);
    if editor.input.is_unattended {
        editor.run_job_now();
    }
    Ok(())
}

impl Editor {
    pub(in crate::editor) fn show_solution(&mut self, solution: Result<Playthrough, &str>) {
        self.input.mode = Mode::Draw;
        match solution {
            Ok(play) => {
                self.say(format!("a way out in {}", words::count(play.moves.len(), "move")));
                self.open.jump(play.path[0]);
                self.input.mode = Mode::Replay(Replay::of(self.plan(), play), 0);
            }
            Err(why) => self.say(why.to_owned()),
        }
        self.follow_viewer();
    }
}
