//! Time passing: for the monster, for a replay, and in the chase.

use super::chasing;
use crate::checks::Replay;
use crate::editor::{Command, Editor, Mode, Outcome};
use crate::plan::Plan;
use crate::sheet::{Direction, Place};
use crate::travel::chase::facing_after;
use crate::travel::play::{self, Playthrough};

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
        (Mode::Chase(_), _) => chasing::take_turn(editor, |chase, plan| Ok(chase.wait(plan))),
        (Mode::Solving(_), _) => Ok(true),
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
        None if let Some(ending) = &replay.ending => ending.clone(),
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

pub(super) fn narrate(editor: &mut Editor, who: &str, events: Vec<String>) {
    if !events.is_empty() {
        editor.say(format!("{who} {}", events.join(", then ")));
    }
}
