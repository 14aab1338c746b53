//! Adding, naming, ordering, sizing and deleting floors.

use crate::editor::command::{Count, FloorChange, FloorOrder, FloorStep, Pairs, Rest, Title};
use crate::editor::overlay::FormRow;
use crate::editor::{Command, Editor, Form, MenuItem, Outcome, Overlay};
use crate::sheet::{Direction, Floor, Heading, limits, words};

pub(crate) fn menu(editor: &mut Editor) -> Outcome {
    let actions = [
        ("add a floor", "after this one", Command::AddFloor(None)),
        ("edit this floor", "its name, storey and ceiling", Command::SetFloor(Pairs(None))),
        ("move it earlier", "", Command::MoveFloor(FloorOrder::Earlier)),
        ("move it later", "", Command::MoveFloor(FloorOrder::Later)),
        ("insert a row", "above the cursor", Command::InsertRows(None)),
        ("insert a column", "west of the cursor", Command::InsertColumns(None)),
        ("delete a row", "the cursor's", Command::DeleteRows(None)),
        ("delete a column", "the cursor's", Command::DeleteColumns(None)),
        ("crop it", "to one ring of rock", Command::Crop),
        ("delete it", "with its things", Command::DeleteFloor),
    ];
    let mut items = Vec::from(
        actions.map(|(label, detail, command)| MenuItem::running(label, detail, command)),
    );
    items.extend((1..).zip(&editor.sheet().floors).map(|(number, floor)| {
        let label = format!("{number} {}", floor.heading.name.as_deref().unwrap_or_default());
        MenuItem::running(
            label,
            floor.size().to_string(),
            Command::Floor(FloorStep::Number(Count(number))),
        )
    }));
    editor.show_menu("Floors", items)
}

pub(crate) fn add(editor: &mut Editor, name: Option<Rest<Title>>) -> Outcome {
    let name = name.map(|Rest(Title(name))| name);
    let here = editor.floor();
    let number = editor.sheet().floor_number(editor.open.cursor.floor);
    let storey = here
        .heading
        .storey
        .map(|storey| limits::check_coordinate(i64::from(storey) + 1))
        .transpose()?;
    let floor =
        Floor { heading: Heading { name, storey, ceiling: None }, ..Floor::new(here.size()) };
    let key = editor.edit(|draft, _| draft.add_floor(number, floor))?;
    editor.open.jump(editor.open.cursor.square.on(key));
    editor.user.panels.ghost = true;
    let ghost = editor.key_for(&Command::Ghost);
    editor.say(format!(
        "added floor {}; floor {number} shows faintly through it, until {ghost}",
        number + 1
    ));
    Ok(())
}

fn set_heading(editor: &mut Editor, heading: Heading) -> Outcome {
    let key = editor.open.cursor.floor;
    editor.edit(|draft, _| draft.set_heading(key, heading))
}

pub(crate) fn set(editor: &mut Editor, Pairs(change): Pairs<FloorChange>) -> Outcome {
    let heading = editor.floor().heading.clone();
    let Some(change) = change else {
        let rows = vec![
            FormRow::new("name", heading.name.unwrap_or_default(), "", None),
            FormRow::new(
                "storey",
                words::list(heading.storey),
                "not a building; 0 is the ground storey",
                None,
            ),
            FormRow::new(
                "ceiling",
                heading.ceiling.map(|ceiling| ceiling.number()).unwrap_or_default(),
                "4.0",
                None,
            ),
        ];
        let title = format!("Floor {}", editor.sheet().floor_number(editor.open.cursor.floor));
        return editor.show(Overlay::Form(Form::new(title, rows, 0, |rows| {
            Pairs::of(rows).map(Command::SetFloor)
        })));
    };
    let changed = Heading {
        name: change.name.unwrap_or(heading.name),
        storey: change.storey.unwrap_or(heading.storey),
        ceiling: change.ceiling.unwrap_or(heading.ceiling),
    };
    set_heading(editor, changed)
}

pub(crate) fn rename(editor: &mut Editor, Rest(Title(name)): Rest<Title>) -> Outcome {
    set_heading(editor, Heading { name: Some(name), ..editor.floor().heading.clone() })
}

pub(crate) fn reorder(editor: &mut Editor, to: FloorOrder) -> Outcome {
    let key = editor.open.cursor.floor;
    let number = match to {
        FloorOrder::Earlier => editor.sheet().floor_number(key) - 1,
        FloorOrder::Later => editor.sheet().floor_number(key) + 1,
        FloorOrder::Number(Count(number)) => number,
    };
    editor.sheet().floor_numbered(number)?;
    editor.edit(|draft, _| {
        draft.move_floor(key, number - 1);
        Ok(())
    })
}

pub(crate) fn delete(editor: &mut Editor) -> Outcome {
    let key = editor.open.cursor.floor;
    let things = editor.floor().things().count();
    let number = editor.sheet().floor_number(key);
    editor.edit(|draft, _| draft.remove_floor(key))?;
    editor.say(format!(
        "deleted floor {number} with {}; undo brings it back",
        words::count(things, "thing")
    ));
    Ok(())
}

pub(crate) fn grow(editor: &mut Editor, side: Direction, Count(squares): Count) -> Outcome {
    let key = editor.open.cursor.floor;
    editor.edit(|draft, _| draft.grow(key, side, squares as i32)).map(drop)
}

pub(crate) fn crop(editor: &mut Editor) -> Outcome {
    let key = editor.open.cursor.floor;
    editor.edit(|draft, _| draft.crop(key))?;
    editor.say(format!("the floor is {}", editor.floor().size()));
    Ok(())
}

pub(crate) fn name(editor: &mut Editor, name: Option<Rest<Title>>) -> Outcome {
    editor.edit(|draft, _| {
        draft.set_name(name.map(|Rest(Title(name))| name));
        Ok(())
    })
}
