//! Moving the cursor.

use crate::editor::command::{Count, FloorStep, PlaceArg};
use crate::editor::state::{PenTip, WallPen};
use crate::editor::{Command, Editor, FloorSet, MenuItem, Mode, Outcome, Selection};
use crate::sheet::Direction;

pub(crate) fn go(editor: &mut Editor, direction: Direction, squares: Option<Count>) -> Outcome {
    editor.open.facing = direction;
    let by = direction.offset().times(squares.map_or(1, |count| count.0 as i32));
    editor.open.move_cursor((editor.open.cursor.square + by).on(editor.open.cursor.floor));
    Ok(())
}

pub(crate) fn goto(editor: &mut Editor, place: PlaceArg) -> Outcome {
    let (place, thing) = editor.open.resolve(&place)?;
    editor.open.jump(place);
    editor.open.chosen = thing;
    Ok(())
}

pub(crate) fn floor(editor: &mut Editor, floor: FloorStep) -> Outcome {
    let sheet = editor.sheet();
    let here = sheet.floor_number(editor.open.cursor.floor);
    let number = match floor {
        FloorStep::Next if here == sheet.floors.len() => {
            return Err(format!(
                "this is the last floor; {} adds another",
                editor.key_for(&Command::Floors)
            ));
        }
        FloorStep::Previous if here == 1 => return Err("this is the first floor".to_owned()),
        FloorStep::Next => here + 1,
        FloorStep::Previous => here - 1,
        FloorStep::Number(Count(number)) => number,
    };
    let from = editor.open.cursor.floor;
    let to = sheet.floor_numbered(number)?.handle;
    // A selection that is growing takes the new floor in, or gives the old one up if the cursor has
    // come back.
    let selection =
        editor.open.selection.filter(|selection| selection.is_growing).map(|selection| {
            let floors = editor.open.selected_floors();
            let kept =
                floors.iter().copied().filter(|floor| *floor != from || !floors.contains(&to));
            Selection { floors: FloorSet::of(sheet, kept), ..selection }
        });
    editor.open.jump(editor.open.cursor.square.on(to));
    editor.open.selection = selection;
    Ok(())
}

pub(crate) fn find(editor: &mut Editor) -> Outcome {
    let things = editor.sheet().things_in_order();
    let items = things
        .into_iter()
        .map(|(key, _)| MenuItem::thing(editor.plan(), key, editor.open.cursor.floor));
    editor.show_menu("Find a thing", items.collect())
}

pub(crate) fn back(editor: &mut Editor) -> Outcome {
    if editor.open.vantage.is_some() {
        return super::first_person::leave(editor);
    }
    if let Some(pen) = editor.pen().filter(|_| editor.open.selection.is_none()) {
        let lifted = WallPen { tip: PenTip::Up, ..pen };
        editor.input.pen = if pen == lifted { None } else { Some(lifted) };
        return Ok(());
    }
    if editor.open.selection.is_none() && matches!(editor.input.mode, Mode::Draw) {
        if editor.open.pacing.fled_pack.is_none() {
            editor.open.view.shows_order = false;
        }
        editor.open.pacing.hide_refuge();
    }
    if editor.open.selection.take().is_none() || !matches!(editor.input.mode, Mode::Monster) {
        (editor.input.mode, editor.input.is_playing, editor.open.focus) = (Mode::Draw, false, None);
    }
    Ok(())
}
