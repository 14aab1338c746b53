//! Adding, naming, ordering, sizing and deleting floors.

use super::{Args, Command, Editor, Outcome};
use crate::editor::form::FormRow;
use crate::editor::menu::Item;
use crate::sheet::{Direction, Floor, Heading, limits, words};

pub const COMMANDS: &[Command] = &[
    Command::new("floors", "Offer the commands below, and every floor, in a menu.", menu),
    Command::edit(
        "add-floor [NAME]...",
        "Add a floor of rock after this one, as large as it and a storey higher.",
        add,
    ),
    Command::edit(
        "set-floor [name=TEXT] [storey=N] [ceiling=M]...",
        "Change the floor's name, storey or usual ceiling.",
        set,
    ),
    Command::edit("rename-floor NAME...", "Name the floor.", rename),
    Command::edit("move-floor N|earlier|later", "Give the floor another place in the sheet.", reorder),
    Command::edit("delete-floor", "Delete the floor with its things.", delete),
    Command::edit(
        "grow DIRECTION N",
        "Add rock on one side. North or west, all that is on the floor shifts, and so do the floors tied to it.",
        grow,
    ),
    Command::edit("crop", "Cut the rock round the floor down to one ring. It never drops a thing.", crop),
    Command::edit("name [NAME]...", "Name the sheet.", name),
];

fn menu(editor: &mut Editor, _: &Args) -> Outcome {
    let actions = [
        ("add a floor", "after this one", "add-floor"),
        ("edit this floor", "its name, storey and ceiling", "set-floor"),
        ("move it earlier", "", "move-floor earlier"),
        ("move it later", "", "move-floor later"),
        ("crop it", "to one ring of rock", "crop"),
        ("delete it", "with its things", "delete-floor"),
    ];
    let mut items: Vec<_> =
        actions.into_iter().map(|(label, detail, line)| Item::running(label, detail, line.to_owned())).collect();
    items.extend((1..).zip(&editor.checked.sheet().floors).map(|(number, floor)| {
        let label = format!("{number} {}", floor.heading.name.as_deref().unwrap_or_default());
        Item::running(label, floor.size().to_string(), format!("floor {number}"))
    }));
    editor.offer("Floors", items)
}

fn add(editor: &mut Editor, args: &Args) -> Outcome {
    let (here, number) = (editor.floor(), editor.checked.sheet().floor_number(editor.cursor.floor));
    let storey = here.heading.storey.map(|storey| limits::admit_coordinate(i64::from(storey) + 1)).transpose()?;
    let floor = Floor { heading: Heading { name: args.text(), storey, ceiling: None }, ..Floor::new(here.size()) };
    let key = editor.edit(|draft, _| draft.add_floor(number, floor))?;
    editor.jump(editor.cursor.square.on(key));
    editor.view.ghost = true;
    let ghost = editor.key_for("ghost");
    editor.say(format!("added floor {}; floor {number} shows faintly through it, until {ghost}", number + 1));
    Ok(())
}

fn set_heading(editor: &mut Editor, heading: Heading) -> Outcome {
    let key = editor.cursor.floor;
    editor.edit(|draft, _| draft.set_heading(key, heading))
}

fn set(editor: &mut Editor, args: &Args) -> Outcome {
    let mut heading = editor.floor().heading.clone();
    if args.is_empty() {
        let rows = vec![
            FormRow::new("name", heading.name.unwrap_or_default(), "", None),
            FormRow::new("storey", words::list(heading.storey), "not a building; 0 is the ground storey", None),
            FormRow::new("ceiling", heading.ceiling.map(|ceiling| ceiling.number()).unwrap_or_default(), "4.0", None),
        ];
        return editor.open_form(
            format!("Floor {}", editor.checked.sheet().floor_number(editor.cursor.floor)),
            "set-floor",
            rows,
            0,
        );
    }
    let storey = |text: &str| {
        Ok::<_, String>(limits::admit_coordinate(
            text.parse().map_err(|_| format!("{} is not a whole number", words::quoted(text)))?,
        )?)
    };
    for (key, value) in args.pairs(0)? {
        let value = Some(value.trim()).filter(|value| !value.is_empty());
        match words::choose("key", key, &["name", "storey", "ceiling"], |key| key)? {
            "name" => heading.name = value.map(str::to_owned),
            "storey" => heading.storey = value.map(storey).transpose()?,
            _ => heading.ceiling = value.map(str::parse).transpose()?,
        }
    }
    set_heading(editor, heading)
}

fn rename(editor: &mut Editor, args: &Args) -> Outcome {
    args.word(0)?;
    set_heading(editor, Heading { name: args.text(), ..editor.floor().heading.clone() })
}

fn reorder(editor: &mut Editor, args: &Args) -> Outcome {
    let key = editor.cursor.floor;
    let number = match (args.word(0)?, editor.checked.sheet().floor_number(key)) {
        ("earlier", here) => here - 1,
        ("later", here) => here + 1,
        _ => args.count(0)?.into(),
    };
    editor.checked.sheet().floor_numbered(number)?;
    editor.edit(|draft, _| {
        draft.move_floor(key, number - 1);
        Ok(())
    })
}

fn delete(editor: &mut Editor, _: &Args) -> Outcome {
    let (key, things) = (editor.cursor.floor, editor.floor().things().count());
    let number = editor.checked.sheet().floor_number(key);
    editor.edit(|draft, _| draft.remove_floor(key))?;
    editor.say(format!("deleted floor {number} with {}; undo brings it back", words::count(things, "thing")));
    Ok(())
}

fn grow(editor: &mut Editor, args: &Args) -> Outcome {
    let (key, side, squares): (_, Direction, _) = (editor.cursor.floor, args.value(0)?, args.count(1)?);
    editor.edit(|draft, _| draft.grow(key, side, squares.into())).map(drop)
}

fn crop(editor: &mut Editor, _: &Args) -> Outcome {
    let key = editor.cursor.floor;
    editor.edit(|draft, _| draft.crop(key))?;
    editor.say(format!("the floor is {}", editor.floor().size()));
    Ok(())
}

fn name(editor: &mut Editor, args: &Args) -> Outcome {
    editor.edit(|draft, _| {
        draft.set_name(args.text());
        Ok(())
    })
}
