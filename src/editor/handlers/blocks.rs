//! Selections, the clipboard, and the history.

use std::sync::Arc;

use crate::edit::{Action, Clip, ClipSite, Clipboard, HISTORY_MIB, HistoryStep, RockLaid, Turn};
use crate::editor::command::{Count, SelectFrom};
use crate::editor::{Command, Editor, FloorSet, Gesture, Mode, Outcome, Selection};
use crate::sheet::{Axis, Direction, FloorKey, Name, Place, Rect, Size, Square, words};

pub(crate) fn select(
    editor: &mut Editor,
    first: Option<SelectFrom>,
    second: Option<Square>,
) -> Outcome {
    let floor = editor.floor();
    let here = editor.open.cursor.square;
    let area = match first {
        None => {
            let was_growing = editor.open.selection.is_some_and(|selection| selection.is_growing);
            editor.open.selection = (!was_growing).then_some(Selection::growing(here, here));
            return Ok(());
        }
        Some(SelectFrom::All) => floor.bounds(),
        Some(SelectFrom::Same) => floor
            .rooms_over(here)
            .last()
            .map_or_else(|| room_around(editor), |(_, room)| room.rect()),
        Some(SelectFrom::Corner(corner)) => {
            let area = Rect::between(corner, second.unwrap_or(here));
            editor.open.jump(area.first.on(editor.open.cursor.floor));
            area
        }
    };
    editor.open.selection = Some(Selection::fixed(area));
    Ok(())
}

/// The rectangle round the cursor, pushed out on each side until that side would be mostly wall.
fn room_around(editor: &Editor) -> Rect {
    let floor = editor.floor();
    let mut area = Rect::of(editor.open.cursor.square);
    let mut sides = Direction::ALL.to_vec();
    while !sides.is_empty() {
        sides.retain(|side| {
            let edge = area.side(*side).shifted(side.offset());
            let is_open = |square: &Square| {
                floor.is_open(*square) && !floor.edge(*square, side.opposite()).is_built()
            };
            let grows = 2 * edge.squares().filter(is_open).count() > edge.size().area();
            area = if grows { area.union(edge) } else { area };
            grows
        });
    }
    area
}

pub(crate) fn select_floors(editor: &mut Editor, number: Option<Count>) -> Outcome {
    let sheet = editor.sheet();
    let selection = editor.open.selection.ok_or("select a rectangle first")?;
    let floors = match number {
        Some(Count(number)) => selection.floors.with(sheet.floor_numbered(number)?.handle, sheet),
        None => sheet.floors.iter().map(|floor| floor.handle).collect(),
    };
    editor.open.selection = Some(Selection { floors: FloorSet::of(sheet, floors), ..selection });
    Ok(())
}

/// The selection as a clip that can be laid anywhere, and where that lies.
pub(crate) fn lift(editor: &Editor) -> Outcome<(Clip, ClipSite)> {
    let (mut clip, site) = lift_from(editor, editor.open.area(), editor.open.selected_floors())?;
    clip.take_in_attendants(editor.plan());
    Ok((clip, site))
}

fn lift_from(editor: &Editor, area: Rect, floors: Vec<FloorKey>) -> Outcome<(Clip, ClipSite)> {
    Ok((
        Clip::copy(floors.iter().map(|floor| editor.plan().floor(*floor)), area)?,
        ClipSite { floors, corner: area.first },
    ))
}

/// `5x4 squares on 2 floors and 3 things`.
pub(crate) fn describe(clip: &Clip) -> String {
    let floors = if clip.floor_count() > 1 {
        format!(" on {} floors", clip.floor_count())
    } else {
        String::new()
    };
    format!("{} squares{floors} and {}", clip.size(), words::count(clip.things().count(), "thing"))
}

fn keep(editor: &mut Editor, verb: &str, clip: Clip) {
    editor.say(format!("{verb} {}", describe(&clip)));
    editor.user.clipboard = Some(Clipboard::new(clip, editor.open.checked.document()));
    editor.open.stop_growing_selection();
    // A clip's first floor is pasted on the cursor's, so the cursor goes there, ready to paste on
    // the same floors.
    let floors = editor.open.selected_floors();
    editor.open.cursor.floor = floors[0];
    let floors = FloorSet::of(editor.sheet(), floors);
    editor.open.selection =
        editor.open.selection.map(|selection| Selection { floors, ..selection });
}

pub(crate) fn copy(editor: &mut Editor) -> Outcome {
    lift(editor).map(|(clip, _)| keep(editor, "copied", clip))
}

pub(crate) fn cut(editor: &mut Editor) -> Outcome {
    let (mut clip, site) = lift(editor)?;
    editor.edit(|draft, _| draft.clear(&clip, &site))?;
    clip.was_cut = true;
    let area = Rect::sized(site.corner, clip.size());
    keep(editor, "cut", clip);
    let naming = (site.floors.iter().flat_map(|floor| editor.sheet().things_on(*floor)))
        .find(|(_, thing)| thing.own_squares().any(|square| area.contains(square)));
    if let Some(thing) = naming.map(|(_, thing)| thing.kind_and_square()) {
        editor.say_also(format!(
            "the {thing} names squares there, which follow a move but not a paste"
        ));
    }
    Ok(())
}

pub(crate) fn paste(editor: &mut Editor) -> Outcome {
    let (clip, lost_wires) =
        editor.user.clipboard.as_ref().ok_or("nothing has been copied")?.to_paste();
    let site = lay(editor, &clip, RockLaid::All, &[], None)?;
    select_site(editor, &site, clip.size());
    if lost_wires > 0 {
        editor.say_also(format!(
            "left out {} to what has been deleted since",
            words::count(lost_wires, "wire")
        ));
    }
    if let Some(first) = clip.leading_out().next().filter(|_| !clip.was_cut) {
        let all_floors = editor.key_for(&Command::SelectFloors(None));
        let kind = first.kind_name();
        editor.say_also(format!(
            "the copied {kind} will lead to the same place as the original; {all_floors} selects \
             every floor, to copy both ends"
        ));
    }
    Ok(())
}

/// Pastes at the cursor, after the edits in `first` and with the rules that the clip needs. It says
/// `done`, and then what became of those rules.
pub(crate) fn lay(
    editor: &mut Editor,
    clip: &Clip,
    rock: RockLaid,
    first: &[Action],
    done: Option<String>,
) -> Outcome<ClipSite> {
    let corner = editor.open.area().first.on(editor.open.cursor.floor);
    let rules = Arc::clone(editor.plan().rules());
    let (brought, site) = editor.edit(|draft, rng| {
        draft.act_all(first)?;
        Ok((draft.bring_rules(clip, &rules)?, draft.paste(clip, corner, rock, rng)?))
    })?;
    if let Some(done) = done {
        editor.say(done);
    }
    let listed =
        |names: &[Name]| words::list(names.iter().map(|name| words::quoted(name.as_str())));
    if !brought.added.is_empty() {
        editor.say_also(format!("added {} to this sheet's rules", listed(&brought.added)));
    }
    if !brought.differing.is_empty() {
        editor.say_also(format!("kept this sheet's own rules for {}", listed(&brought.differing)));
    }
    Ok(site)
}

/// What was just laid is selected, ready to be turned or carried.
pub(crate) fn select_site(editor: &mut Editor, site: &ClipSite, size: Size) {
    let floors = FloorSet::of(editor.sheet(), site.floors.iter().copied());
    editor.open.selection =
        Some(Selection { floors, ..Selection::fixed(Rect::sized(site.corner, size)) });
}

pub(crate) fn flip(editor: &mut Editor, axis: Axis) -> Outcome {
    turn(editor, Turn::flip(axis))
}

pub(crate) fn rotate(editor: &mut Editor) -> Outcome {
    turn(editor, Turn::CLOCKWISE)
}

fn turn(editor: &mut Editor, turn: Turn) -> Outcome {
    if let Some(stamp) = editor
        .input
        .stamp
        .as_ref()
        .filter(|_| matches!(editor.input.mode, Mode::Point(Gesture::Stamp)))
    {
        editor.input.stamp = Some(Arc::new(stamp.turned(turn)?));
        return Ok(());
    }
    if matches!(editor.input.mode, Mode::Point(Gesture::Carry(..))) {
        return Err("put the block down first, and then turn it".to_owned());
    }
    if editor.open.selection.is_none() {
        let clipboard = editor.user.clipboard.as_mut().ok_or("select or copy something first")?;
        let held = describe(clipboard.turn(turn));
        editor.say(format!("the clipboard now holds {held}"));
        return Ok(());
    }
    let (clip, site) = lift_from(editor, editor.open.area(), editor.open.selected_floors())?;
    put_down(editor, &clip, &site, turn, &site)
}

/// Moves a block as far as the cursor has gone since it was picked up at `held`.
pub(crate) fn carry_block(
    editor: &mut Editor,
    area: Rect,
    held: Place,
    floors: FloorSet,
    to: Place,
) -> Outcome {
    let (clip, from) = lift_from(editor, area, floors.with(held.floor, editor.sheet()))?;
    let floors = match &from.floors[..] {
        [_] => vec![to.floor],
        several if several.contains(&to.floor) => several.to_vec(),
        _ => {
            return Err("a block of several floors stays on them; cut and paste it to change \
                        floors"
                .to_owned());
        }
    };
    put_down(
        editor,
        &clip,
        &from,
        Turn::NONE,
        &ClipSite { floors, corner: area.first + (to.square - held.square) },
    )
}

fn put_down(
    editor: &mut Editor,
    clip: &Clip,
    from: &ClipSite,
    turn: Turn,
    to: &ClipSite,
) -> Outcome {
    let moved = editor.edit(|draft, _| draft.move_block(clip, from, turn, to))?;
    if let Some(clipboard) = &mut editor.user.clipboard {
        clipboard.follow_squares(|place| moved.carry(place), editor.open.checked.document());
    }
    select_site(editor, &moved.to, moved.size());
    Ok(())
}

pub(crate) fn undo(editor: &mut Editor) -> Outcome {
    step_history(editor, HistoryStep::Undo)
}

pub(crate) fn redo(editor: &mut Editor) -> Outcome {
    step_history(editor, HistoryStep::Redo)
}

fn step_history(editor: &mut Editor, way: HistoryStep) -> Outcome {
    let cursor = editor.open.checked.step_history(way).ok_or_else(|| {
        match (way, editor.open.checked.document().dropped_steps()) {
            (HistoryStep::Redo, _) => "there is nothing to redo".to_owned(),
            (HistoryStep::Undo, 0) => "there is nothing to undo".to_owned(),
            (HistoryStep::Undo, dropped) => {
                let steps = words::count(dropped, "older step");
                format!(
                    "there is nothing more to undo: {steps} went to keep the history under \
                     {HISTORY_MIB} MiB"
                )
            }
        }
    })?;
    editor.follow_changes();
    if let Some(place) = cursor.filter(|place| editor.sheet().floor(place.floor).is_some()) {
        editor.open.jump(place);
    }
    Ok(())
}
