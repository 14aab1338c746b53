//! Wall mode, and the commands that draw thin walls.

use crate::editor::command::{WallSpread, WallState};
use crate::editor::state::{PenTip, WallPen};
use crate::editor::{Editor, Mode, Outcome};
use crate::plan::Edge;
use crate::sheet::{Axis, Direction, Side, Size, words};

pub(crate) fn mode(editor: &mut Editor) -> Outcome {
    if editor.open.area().size() != Size::new(1, 1) {
        return in_selection(editor, WallSpread::Round);
    }
    editor.input.mode = Mode::Draw;
    editor.input.pen = match editor.input.pen {
        Some(_) => None,
        None => Some(WallPen::FIRST),
    };
    Ok(())
}

/// Sets the wall on one side of the cursor's square, or of each square of the selection's border.
pub(crate) fn wall(editor: &mut Editor, direction: Direction, state: Option<WallState>) -> Outcome {
    let border = editor.open.drawable_area()?.side(direction);
    let sides: Vec<_> = border.squares().map(|square| square.side(direction)).collect();
    let mut tip = PenTip::Up;
    if let Some(pen) = &mut editor.input.pen {
        pen.side = direction;
        tip = pen.tip;
    }
    let floor = editor.floor();
    let is_there = match (state, tip) {
        (Some(state), _) => state == WallState::On,
        (None, PenTip::Draw) => true,
        (None, PenTip::Rub) => false,
        (None, _) => sides.iter().any(|it| floor.edge(it.square, direction).is_open()),
    };
    if let [side] = sides[..] {
        check_edge(editor, side)?;
    }
    set_walls(editor, &sides, is_there).map(drop)
}

/// Says why an edge cannot take a thin wall.
fn check_edge(editor: &Editor, side: Side) -> Outcome {
    let floor = editor.floor();
    if let Some((_, thing)) = floor.things_in_edge(side).next() {
        return Err(format!("{} stands in that edge", thing.called()));
    }
    if !floor.is_open_on_both_sides(side) {
        return Err(format!("there is rock at {side}; a thin wall parts two open squares"));
    }
    Ok(())
}

/// Draws or rubs out walls, passing over rock and things in edges. Returns how many changed.
fn set_walls(editor: &mut Editor, sides: &[Side], is_there: bool) -> Outcome<usize> {
    let floor = editor.floor();
    let must_change = |side: &&Side| match floor.edge(side.square, side.direction) {
        Edge::Open(_) => is_there,
        Edge::Wall => !is_there,
        Edge::Rock | Edge::Filled(_) => false,
    };
    let sides: Vec<Side> = sides.iter().filter(must_change).copied().collect();
    let key = floor.handle;
    editor.edit(|draft, _| sides.iter().try_for_each(|it| draft.set_wall(key, *it, is_there)))?;
    Ok(sides.len())
}

pub(crate) fn in_selection(editor: &mut Editor, spread: WallSpread) -> Outcome {
    let area = editor.open.drawable_area()?;
    let mut sides: Vec<_> = area.outline().collect();
    if spread != WallSpread::Round {
        for square in area.squares() {
            let inner = [square.side(Direction::West), square.side(Direction::South)];
            sides.extend(inner.into_iter().filter(|side| area.contains(side.beyond())));
        }
    }
    let is_there = spread != WallSpread::None;
    let count = set_walls(editor, &sides, is_there)?;
    let verb = if is_there { "drew" } else { "rubbed out" };
    editor.say(format!("{verb} {}", words::count(count, "thin wall")));
    Ok(())
}

/// Puts the pen down, or lifts it if it is down already. With a selection, it acts on all of that.
pub(crate) fn pen(editor: &mut Editor, tip: PenTip) -> Outcome {
    let side = editor.input.pen.unwrap_or(WallPen::FIRST).side;
    if editor.open.area().size() != Size::new(1, 1) {
        match tip {
            PenTip::Draw => return in_selection(editor, WallSpread::Round),
            PenTip::Rub => return in_selection(editor, WallSpread::None),
            PenTip::Up | PenTip::Tunnel => editor.open.selection = None,
        }
    }
    let is_down = editor.input.pen.is_some_and(|pen| pen.tip == tip);
    editor.input.pen = Some(WallPen { side, tip: if is_down { PenTip::Up } else { tip } });
    mark(editor)
}

pub(crate) fn turn_pen(editor: &mut Editor, side: Option<Direction>) -> Outcome {
    let pen = editor.input.pen.get_or_insert(WallPen::FIRST);
    pen.side = side.unwrap_or(pen.side.clockwise());
    mark(editor)
}

/// Lets the pen act on its side of the cursor's square.
fn mark(editor: &mut Editor) -> Outcome {
    match editor.input.pen {
        Some(WallPen { side, tip: tip @ (PenTip::Draw | PenTip::Rub) }) => {
            let side = editor.open.cursor.square.side(side);
            set_walls(editor, &[side], tip == PenTip::Draw).map(drop)
        }
        _ => Ok(()),
    }
}

pub(crate) fn trace(editor: &mut Editor, direction: Direction) -> Outcome {
    let crossed = editor.open.cursor.square.side(direction);
    super::moving::go(editor, direction, None)?;
    let Some(pen) = editor.input.pen.filter(|_| editor.open.selection.is_none()) else {
        return Ok(());
    };
    if pen.tip == PenTip::Tunnel {
        set_walls(editor, &[crossed], false)?;
    } else if pen.runs_along(direction.axis()) {
        mark(editor)?;
    }
    Ok(())
}

/// Puts the pen down on an edge that has been clicked, to draw there if it has no wall.
pub(in crate::editor) fn press(editor: &mut Editor, side: Side) -> Outcome {
    editor.open.jump(side.square.on(editor.open.cursor.floor));
    editor.input.pen = Some(pen_to_toggle(editor, side.direction));
    editor.open.end_step();
    // A drag from here is part of the same undo step.
    editor.input.is_stroking = true;
    mark(editor)
}

/// If the pen does not run along an axis, takes back what it did when it was pressed, and presses it
/// on the edge that does.
pub(in crate::editor) fn turn_stroke(editor: &mut Editor, along: Axis) -> Outcome {
    let Some(pen) = editor.pen().filter(|pen| !pen.runs_along(along)) else { return Ok(()) };
    set_walls(editor, &[editor.open.cursor.square.side(pen.side)], pen.tip == PenTip::Rub)?;
    let side = if along == Axis::X { Direction::South } else { Direction::West };
    editor.input.pen = Some(pen_to_toggle(editor, side));
    mark(editor)
}

fn pen_to_toggle(editor: &Editor, side: Direction) -> WallPen {
    let has_wall = editor.floor().edge(editor.open.cursor.square, side) == Edge::Wall;
    WallPen { side, tip: if has_wall { PenTip::Rub } else { PenTip::Draw } }
}
