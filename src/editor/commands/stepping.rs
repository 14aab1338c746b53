//! Time passing: for the monster, for a replay, and in the chase.

use super::{Args, Command, Editor, Outcome};
use crate::editor::Mode;
use crate::plan::Plan;
use crate::sheet::{Direction, Place, words};
use crate::travel::chase::{Chase, MOST_MEMBERS, Turn};
use crate::travel::{Body, Stop};

pub const COMMANDS: &[Command] = &[
    Command::new("step", "Step the monster or the replay forward. In a chase, wait a turn.", |editor, _| {
        step(editor).map(drop)
    }),
    Command::new("step-back", "Take a step back.", step_back),
    Command::new("step-last", "Skip to where the monster or the replay ends.", step_last),
    Command::new("play", "Play or pause.", play),
    Command::new("chase", "Walk the party from the cursor's square, while every pack heads straight for it.", chase),
    Command::new("flee DIRECTION", "In a chase, move the party.", flee),
    Command::new("climb", "In a chase, take the stairs.", climb),
];

impl Editor {
    /// One beat of playing. It pauses by itself when there is no further to go.
    pub fn tick(&mut self) {
        self.is_playing = self.is_playing && step(self).unwrap_or(false);
    }
}

/// Keeps whoever is moving in view. On the same floor the cursor stays where the user put it, while that shows.
fn watch(editor: &mut Editor, place: Place) {
    if place.floor != editor.cursor.floor || !editor.view.visible().contains(place.square) {
        editor.jump(place);
    }
}

/// Answers whether anything moved.
fn step(editor: &mut Editor) -> Outcome<bool> {
    let aim = editor.key_for("goal");
    match (&mut editor.mode, &mut editor.probe) {
        (Mode::Monster, Some(probe)) => {
            let goal = probe.goal.ok_or_else(|| format!("it has no goal; move the cursor there and press {aim}"))?;
            let before = probe.progress();
            probe.moves = before + 1;
            let (at, moved, name) = (probe.at(), probe.progress() > before, probe.body.name.clone());
            probe.moves = probe.progress();
            if let Some(stop) = probe.stop().filter(|_| probe.moves + 1 >= probe.track().path.len()) {
                let reason = stop.reason.message(editor.checked.plan(), &probe.body);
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
            editor.jump(at);
            Ok(moved)
        }
        (Mode::Chase(_), _) => take_turn(editor, |chase, plan| Some(Ok(chase.wait(plan)))),
        _ => Err("there is nothing to step: put a monster down, or start a chase or a replay".to_owned()),
    }
}

fn step_back(editor: &mut Editor, _: &Args) -> Outcome {
    editor.is_playing = false;
    match (&mut editor.mode, &mut editor.probe) {
        (Mode::Monster, Some(probe)) => {
            probe.moves = probe.progress().saturating_sub(1);
            let at = probe.at();
            watch(editor, at);
        }
        (Mode::Replay(replay, moves), _) => {
            *moves = moves.saturating_sub(1);
            let at = replay.path[*moves];
            editor.jump(at);
        }
        (Mode::Chase(chase), _) => {
            if !chase.take_back() && chase.dropped_turns() > 0 {
                return Err(format!("the turns before turn {} were dropped, to save memory", chase.turn));
            }
            let at = chase.party;
            editor.jump(at);
        }
        _ => return Err("there is nothing to step back".to_owned()),
    }
    Ok(())
}

fn step_last(editor: &mut Editor, _: &Args) -> Outcome {
    match (&mut editor.mode, &mut editor.probe) {
        (Mode::Monster, Some(probe)) => probe.moves = probe.track().path.len(),
        (Mode::Replay(replay, moves), _) => *moves = replay.path.len() - 1,
        _ => return Err("only a monster's way and a replay have an end".to_owned()),
    }
    editor.is_playing = false;
    step(editor).map(drop)
}

fn play(editor: &mut Editor, _: &Args) -> Outcome {
    if std::mem::take(&mut editor.is_playing) {
        return Ok(());
    }
    if !step(editor)? {
        // At the end, playing starts again from the beginning.
        match (&mut editor.mode, &mut editor.probe) {
            (Mode::Replay(_, moves), _) => *moves = 0,
            (Mode::Monster, Some(probe)) => probe.moves = 0,
            _ => {}
        }
    }
    editor.is_playing = true;
    Ok(())
}

fn refusal(plan: &Plan, stop: Stop) -> String {
    format!("the party is refused at {}: {}", stop.at.square, stop.reason.message(plan, &Body::party(plan.rules())))
}

fn chase(editor: &mut Editor, _: &Args) -> Outcome {
    let plan = editor.plan();
    let from_start = |stop| {
        plan.start().and_then(|(_, start)| Chase::begin(plan, start.place()).ok()).ok_or_else(|| refusal(plan, stop))
    };
    let chase = Chase::begin(plan, editor.cursor).or_else(from_start)?;
    editor.jump(chase.party);
    if chase.left_out > 0 {
        editor.say(format!("only the nearest {MOST_MEMBERS} monsters give chase; {} are left out", chase.left_out));
    }
    (editor.mode, editor.is_playing) = (Mode::Chase(chase), false);
    Ok(())
}

/// Answers whether anyone moved. `turn` gives `None` when there are no stairs to take.
fn take_turn(
    editor: &mut Editor,
    turn: impl for<'a> FnOnce(&'a mut Chase, &Plan) -> Option<Result<&'a Turn, Stop>>,
) -> Outcome<bool> {
    let (Mode::Chase(chase), plan) = (&mut editor.mode, editor.checked.plan()) else {
        return Err("no chase is under way".to_owned());
    };
    let had_every_turn = chase.dropped_turns() == 0;
    let turn = turn(chase, plan).ok_or("there are no stairs here")?.map_err(|stop| refusal(plan, stop))?;
    let (moved, fired) = (turn.has_anyone_moved, words::list(turn.fired.iter().map(|key| plan.thing(*key).title())));
    let (at, has_every_turn) = (chase.party, chase.dropped_turns() == 0);
    editor.jump(at);
    if !fired.is_empty() {
        editor.say(format!("fired the {fired}"));
    }
    if had_every_turn && !has_every_turn {
        editor.say_also("from here on the oldest turns are dropped, and cannot be taken back".to_owned());
    }
    Ok(moved)
}

fn flee(editor: &mut Editor, args: &Args) -> Outcome {
    let direction: Direction = args.value(0)?;
    take_turn(editor, |chase, plan| Some(chase.go(plan, direction))).map(drop)
}

fn climb(editor: &mut Editor, _: &Args) -> Outcome {
    take_turn(editor, Chase::take_stairs).map(drop)
}
