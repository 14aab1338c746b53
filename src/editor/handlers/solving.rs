//! Asking for a winning play, and replaying the one that is found.

use super::ids::thing_meant;
use crate::checks::Replay;
use crate::editor::command::PlaceArg;
use crate::editor::{Command, Context, Editor, Mode, Outcome, Sought};
use crate::plan::Plan;
use crate::sheet::{Place, ThingKey, words};
use crate::travel::play::{self, Necessity, Playthrough};

/// A way round is first shown this many moves before it comes nearest to its thing.
const RUN_UP: usize = 8;

pub(crate) fn solve(editor: &mut Editor) -> Outcome {
    seek(editor, Sought::WayOut)
}

pub(crate) fn way_round(editor: &mut Editor, place: Option<PlaceArg>) -> Outcome {
    let key = thing_meant(editor, place)?;
    let necessity = editor.open.current_fights().and_then(|fights| fights.necessity(key));
    if necessity == Some(Necessity::Forced) {
        let pack = editor.plan().thing(key).called();
        return Err(format!("{pack} is forced: every play that reaches an exit has met it"));
    }
    if necessity == Some(Necessity::NoWayOut) {
        let why = play::why_unplayable(editor.plan());
        return Err(why.unwrap_or_else(|| "no play reaches an exit at all".to_owned()));
    }
    seek(editor, Sought::WayRound(key))
}

/// Asks the worker for a play, which [`Editor::show_solution`] then replays.
fn seek(editor: &mut Editor, sought: Sought) -> Outcome {
    play::why_unplayable(editor.plan()).map_or(Ok(()), Err)?;
    editor.input.mode = Mode::Solving(sought);
    editor.input.is_playing = false;
    if editor.input.is_unattended {
        editor.run_job_now();
    }
    Ok(())
}

impl Editor {
    pub(in crate::editor) fn show_solution(
        &mut self,
        sought: Sought,
        solution: Result<Playthrough, String>,
    ) {
        self.input.mode = Mode::Draw;
        match (solution, sought) {
            (Ok(play), Sought::WayOut) => {
                self.say(format!("a way out in {}", words::count(play.moves.len(), "move")));
                self.begin_replay(Replay::of(self.plan(), play));
            }
            (Ok(play), Sought::WayRound(thing)) => self.show_way_round(thing, play),
            (Err(why), _) => self.say(why),
        }
        self.follow_viewer();
    }

    fn show_way_round(&mut self, key: ThingKey, play: Playthrough) {
        let plan = self.plan();
        let named = plan.thing(key).called();
        let skipped = nearest_move(plan, &play.path, key).unwrap_or(0).saturating_sub(RUN_UP);
        let mut said = format!("a way round {named} in {}", words::count(play.moves.len(), "move"));
        if skipped > 0 {
            let back = self.user.keymap.key_for(Context::Replay, &Command::StepBack);
            said += &format!("; skipped {skipped} to where it comes nearest ({back} steps back)");
        }
        let ending = Some(format!("reaches the exit without having met {named}"));
        self.begin_replay(Replay { skipped, ending, ..Replay::of(plan, play) });
        self.say(said);
    }

    pub(super) fn begin_replay(&mut self, replay: Replay) {
        let skipped = replay.skipped;
        self.open.jump(replay.path[skipped]);
        self.input.mode = Mode::Replay(replay, skipped);
        self.input.is_playing = false;
    }
}

/// How many moves a path has made when it first comes nearest to a thing, on the thing's floor.
fn nearest_move(plan: &Plan, path: &[Place], key: ThingKey) -> Option<usize> {
    let thing = plan.thing(key);
    let on_its_floor = (0..path.len()).filter(|moves| path[*moves].floor == thing.floor);
    on_its_floor.min_by_key(|moves| path[*moves].square.distance(thing.at))
}
