//! Moving the cursor.

use super::{Args, Command, Editor, Outcome};
use crate::editor::menu::{Choice, Item};
use crate::editor::{Aim, Mode};
use crate::plan::Plan;
use crate::sheet::{Direction, FloorKey, Thing, ThingKey};

pub const COMMANDS: &[Command] = &[
    Command::new("go DIRECTION [N]", "Move the cursor, which may go past the edge.", go),
    Command::new("goto PLACE", "Jump to X,Y or to the thing with that id, and drop the selection.", goto),
    Command::new("floor N|next|previous", "Go to another floor.", floor),
    Command::new("find", "Jump to a thing by its name, id, kind or note.", find),
    Command::new("confirm", "While pointing: do it here.", confirm),
    Command::new("back", "Drop the selection, or leave the mode.", back),
];

fn go(editor: &mut Editor, args: &Args) -> Outcome {
    let squares = if args.get(1).is_some() { args.count(1)? } else { 1 };
    let by = args.value::<Direction>(0)?.offset().times(squares.into());
    editor.slide((editor.cursor.square + by).on(editor.cursor.floor));
    Ok(())
}

fn goto(editor: &mut Editor, args: &Args) -> Outcome {
    editor.jump(editor.plan().place(args.word(0)?, editor.cursor.floor)?);
    editor.chosen = editor.plan().find(args.word(0)?).map(|(key, _)| key);
    Ok(())
}

fn floor(editor: &mut Editor, args: &Args) -> Outcome {
    let sheet = editor.checked.sheet();
    let here = sheet.floor_number(editor.cursor.floor);
    let number = match args.word(0)? {
        "next" if here == sheet.floors.len() => {
            let add = editor.key_for("floors");
            return Err(format!("this is the last floor; {add} adds another"));
        }
        "previous" if here == 1 => return Err("this is the first floor".to_owned()),
        "next" => here + 1,
        "previous" => here - 1,
        _ => args.count(0)?.into(),
    };
    editor.jump(editor.cursor.square.on(sheet.floor_numbered(number)?.handle));
    Ok(())
}

/// A thing as a line of a menu.
pub fn thing_item(plan: &Plan, key: ThingKey, thing: &Thing, from: FloorKey) -> Item {
    let id = thing.id.as_ref().map(ToString::to_string);
    let place = format!("{} at {}", thing.kind.name(), plan.sheet().describe(thing.place(), from));
    let members = Some(crate::sheet::words::list(&thing.members)).filter(|list| !list.is_empty());
    let more = [Some(place), id.clone().filter(|_| thing.name.is_some()), members, plan.note_text(thing)];
    Item {
        label: thing.name.clone().or(id).unwrap_or_else(|| thing.kind.name().to_owned()),
        detail: more.into_iter().flatten().collect::<Vec<_>>().join("; "),
        choice: Choice::Thing(key),
    }
}

fn find(editor: &mut Editor, _: &Args) -> Outcome {
    let things = editor.checked.sheet().things_in_order();
    let items = things.into_iter().map(|(key, thing)| thing_item(editor.plan(), key, thing, editor.cursor.floor));
    editor.offer("Find a thing", items.collect())
}

fn confirm(editor: &mut Editor, _: &Args) -> Outcome {
    let Mode::Point(aim) = editor.mode else { return Err("nothing is being pointed at".to_owned()) };
    let here = editor.cursor;
    editor.mode = Mode::Draw;
    let outcome = match aim {
        Aim::Move(key) => super::things::move_things(editor, &[key], editor.plan().thing(key).at, here),
        Aim::Carry(area, held) => super::blocks::carry_block(editor, area, held, here),
        Aim::Connect(key) => super::links::connect_to(editor, key, here),
        Aim::Room(from) | Aim::Line(from) | Aim::Dig(from) if from.floor != here.floor => {
            Err("both ends must be on one floor".to_owned())
        }
        Aim::Room(from) => super::draw::make_room(editor, crate::sheet::Rect::between(from.square, here.square)),
        Aim::Line(from) => super::draw::paint_line(editor, from.square, here.square),
        Aim::Dig(from) => super::draw::dig_between(editor, from.square, here.square),
    };
    // After a refusal the user is still pointing, and can try another square.
    outcome.inspect_err(|_| editor.mode = Mode::Point(aim))
}

fn back(editor: &mut Editor, _: &Args) -> Outcome {
    if editor.selection.take().is_none() || !matches!(editor.mode, Mode::Monster) {
        (editor.mode, editor.is_playing, editor.focus) = (Mode::Draw, false, None);
    }
    Ok(())
}
