//! Keeping a selection as a stamp, and placing stamps.

use std::sync::Arc;

use super::blocks;
use crate::edit::{Action, ClipSite, RockLaid, Stamp};
use crate::editor::command::{Rest, Title};
use crate::editor::overlay::FormRow;
use crate::editor::{
    Choice, Command, Editor, Effect, Form, Gesture, MenuItem, Mode, Outcome, Overlay,
};
use crate::sheet::{Id, words};
use crate::text;

pub(crate) fn stamp(editor: &mut Editor, name: Option<Rest<Title>>) -> Outcome {
    editor.request(Effect::ReadStamps(name.map(|Rest(Title(name))| name)))
}

pub(crate) fn keep(editor: &mut Editor, name: Option<Rest<Title>>) -> Outcome {
    editor.open.selection.ok_or("select what to keep first")?;
    let Some(Rest(Title(title))) = name else {
        let submit = |mut rows: Vec<(String, String)>| {
            Ok(Command::KeepStamp(rows.pop().map(|(_, name)| Rest(Title(name)))))
        };
        let rows = vec![FormRow::always("name", String::new())];
        return editor.show(Overlay::Form(Form::new(
            "Keep as a stamp".to_owned(),
            rows,
            0,
            submit,
        )));
    };
    let name = file_name(&title);
    if name.parse::<Id>().is_err() {
        return Err("a stamp's name is made of letters, digits, spaces, `-` and `_`".to_owned());
    }
    let (mut clip, _) = blocks::lift(editor)?;
    let dropped = clip.drop_links_out();
    let mut sheet = clip.to_sheet(editor.sheet())?;
    sheet.name = Some(title.trim().to_owned());
    let dropped = if dropped == 0 {
        String::new()
    } else {
        format!(", without {} to what is outside it", words::count(dropped, "link"))
    };
    editor.open.stop_growing_selection();
    let about = blocks::describe(&clip) + &dropped;
    editor.request(Effect::KeepStamp { name, text: text::print(&sheet, ""), about, force: false })
}

fn file_name(title: &str) -> String {
    title.split_whitespace().collect::<Vec<_>>().join("-").to_lowercase()
}

/// Places the stamp with this name, or with none offers them all.
pub(crate) fn receive(editor: &mut Editor, stamps: Vec<Stamp>, name: Option<String>) -> Outcome {
    let Some(name) = name else {
        let item = |stamp: Stamp| {
            let title =
                stamp.plan.sheet().name.clone().filter(|title| file_name(title) != stamp.name);
            let detail = title.unwrap_or_else(|| blocks::describe(&stamp.clip));
            MenuItem {
                label: stamp.name.clone(),
                detail,
                also_called: "",
                choice: Choice::Stamp(Arc::new(stamp)),
            }
        };
        return editor.show_menu("Place a stamp", stamps.into_iter().map(item).collect());
    };
    let names = || stamps.iter().map(|stamp| stamp.name.as_str());
    let found = stamps.iter().find(|stamp| file_name(&stamp.name) == file_name(&name));
    let stamp = found.ok_or_else(|| {
        format!("there is no stamp {}; there are {}", words::quoted(&name), words::list(names()))
    })?;
    let site = place(editor, stamp)?;
    blocks::select_site(editor, &site, stamp.clip.size());
    editor.open.end_step();
    Ok(())
}

pub(crate) fn point_with(editor: &mut Editor, stamp: Arc<Stamp>) -> Outcome {
    editor.input.stamp = Some(stamp);
    editor.start_gesture(Gesture::Stamp)
}

/// The user goes on pointing afterwards, to place another.
pub(crate) fn place_pointed(editor: &mut Editor) -> Outcome {
    let stamp = editor.input.stamp.clone().ok_or("no stamp has been chosen")?;
    place(editor, &stamp)?;
    editor.input.mode = Mode::Point(Gesture::Stamp);
    Ok(())
}

fn place(editor: &mut Editor, stamp: &Stamp) -> Outcome<ClipSite> {
    let floors = editor.sheet().floors.len();
    let storey = editor.floor().heading.storey;
    let mut clip = stamp.clip.clone();
    // A stamp may have a start so that it can be checked by itself.
    let mut first = Vec::new();
    if let Some((key, start)) = editor.plan().start() {
        let id = editor.plan().id_for_link(key);
        if clip.replace_start(&id) {
            first.push(Action::changing(key, start, |start| start.id = Some(id)));
        }
    }
    let site = blocks::lay(
        editor,
        &clip,
        RockLaid::Walls,
        &first,
        Some(format!("placed {}", stamp.name)),
    )?;
    if !first.is_empty() {
        editor.say_also("its links to its own start now lead to this sheet's".to_owned());
    }
    if let Some(storey) = editor.floor().heading.storey.filter(|_| storey.is_none()) {
        editor.say_also(format!("this floor is now storey {storey}"));
    }
    if editor.sheet().floors.len() > floors {
        editor.say_also(format!(
            "added {} for it",
            words::count(editor.sheet().floors.len() - floors, "floor")
        ));
    }
    Ok(site)
}
