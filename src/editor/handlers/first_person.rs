//! Walking the level, or watching someone walk it, from inside.

use super::{chasing, stepping};
use crate::editor::command::{Hand, Tilt};
use crate::editor::state::{Vantage, facing_on, heading};
use crate::editor::{Editor, Mode, Outcome};
use crate::sheet::{Direction, Place};
use crate::travel::chase::Chase;

/// In degrees.
const TILT: i32 = 20;
const STEEPEST_TILT: i32 = 60;

pub(crate) fn toggle(editor: &mut Editor) -> Outcome {
    if editor.open.vantage.is_some() {
        return leave(editor);
    }
    if editor.viewer().is_none() {
        let plan = editor.plan();
        let cursor = editor.open.cursor;
        let stroll = Chase::stroll(plan, cursor).map_err(|stop| chasing::refusal(plan, stop))?;
        (editor.input.mode, editor.input.is_playing) = (Mode::Chase(Box::new(stroll)), false);
    }
    let (body, at, next) = editor.viewer().ok_or("there is nobody to look out of")?;
    let facing = next
        .and_then(|next| heading(at, next))
        .unwrap_or_else(|| facing_on(editor.plan(), at, editor.open.facing));
    let vantage = Vantage::new(editor.plan(), &body, at, facing);
    editor.open.jump(vantage.ahead());
    editor.open.vantage = Some(vantage);
    Ok(())
}

/// Goes back to the map. A chase, a replay or a monster's walk goes on there.
pub(crate) fn leave(editor: &mut Editor) -> Outcome {
    if let Some(vantage) = editor.open.vantage.take() {
        editor.open.jump(vantage.at);
        editor.open.view.wants_centring = true;
    }
    if matches!(&editor.input.mode, Mode::Chase(chase) if !chase.is_hunted) {
        (editor.input.mode, editor.input.is_playing) = (Mode::Draw, false);
    }
    Ok(())
}

fn vantage(editor: &mut Editor) -> Outcome<&mut Vantage> {
    editor.open.vantage.as_mut().ok_or_else(|| "that is only for the first-person view".to_owned())
}

fn toward(facing: Direction, side: Hand) -> Direction {
    if side == Hand::Right { facing.clockwise() } else { facing.clockwise().opposite() }
}

pub(crate) fn face(editor: &mut Editor, side: Hand) -> Outcome {
    let vantage = vantage(editor)?;
    vantage.facing = toward(vantage.facing, side);
    Ok(())
}

pub(crate) fn look(editor: &mut Editor, tilt: Tilt) -> Outcome {
    let vantage = vantage(editor)?;
    vantage.pitch = match tilt {
        Tilt::Up => (vantage.pitch + TILT).min(STEEPEST_TILT),
        Tilt::Down => (vantage.pitch - TILT).max(-STEEPEST_TILT),
        Tilt::Level => 0,
    };
    Ok(())
}

pub(crate) fn forward(editor: &mut Editor) -> Outcome {
    let facing = vantage(editor)?.facing;
    if matches!(editor.input.mode, Mode::Chase(_)) {
        chasing::flee(editor, facing)
    } else {
        stepping::step(editor)
    }
}

pub(crate) fn backward(editor: &mut Editor) -> Outcome {
    let behind = vantage(editor)?.facing.opposite();
    if matches!(editor.input.mode, Mode::Chase(_)) {
        chasing::flee(editor, behind)
    } else {
        stepping::step_back(editor)
    }
}

pub(crate) fn sidestep(editor: &mut Editor, side: Hand) -> Outcome {
    let way = toward(vantage(editor)?.facing, side);
    chasing::flee(editor, way)
}

/// Takes the party to where a command has sent the cursor. With `to_look`, or if it cannot stand
/// there, it stands a little way off and faces that square. The play begins again there.
pub(crate) fn go_to_cursor(editor: &mut Editor, to_look: bool) -> Outcome {
    let plan = editor.open.checked.plan();
    let target = editor.open.cursor;
    let (Mode::Chase(chase), Some(vantage)) = (&mut editor.input.mode, &mut editor.open.vantage)
    else {
        return Ok(());
    };
    let sides = [vantage.facing]
        .into_iter()
        .chain(Direction::ALL)
        .map(|way| (target.toward(way.opposite()), way));
    let mut spots: Vec<(Place, Direction)> = sides.collect();
    spots.insert(
        if to_look { spots.len() } else { 0 },
        (target, facing_on(plan, target, vantage.facing)),
    );
    let begin = if chase.is_hunted { Chase::begin } else { Chase::stroll };
    let found = spots
        .into_iter()
        .find_map(|(at, way)| Some((begin(plan, at).ok().filter(|it| it.party.at == at)?, way)));
    let (again, facing) =
        found.ok_or_else(|| format!("the party cannot stand at or beside {}", target.square))?;
    *vantage =
        Vantage::new(plan, &crate::travel::Body::party(plan.rules()), again.party.at, facing);
    **chase = again;
    Ok(())
}
