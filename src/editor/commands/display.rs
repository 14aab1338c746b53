//! What the screen shows.

use super::{Args, Command, Editor, Outcome};
use crate::editor::menu::Item;
use crate::editor::{Effect, Messages, Overlay, Panel, Prompt, Zoom, help};

pub const COMMANDS: &[Command] = &[
    Command::new("zoom in|out|fit", "Zoom in to the metres, or out until the floor shows whole.", zoom),
    Command::new("centre", "Centre the view.", centre),
    Command::new(
        "messages [all|cursor|marks]",
        "Show every fault's message, only the cursor's, or only marks.",
        messages,
    ),
    Command::new("inspector [side|below|off]", "Put the inspector at the side, below the map, or away.", inspector),
    Command::new("section", "Show the side section, or cut it the other way.", section),
    Command::new("ghost", "Let the floor before this one show faintly, to line up stairs.", ghost),
    Command::new("prompt", "Type a command. Tab completes, and Up recalls.", |editor, _| {
        editor.open(Overlay::Prompt(Prompt::new(editor, String::new())))
    }),
    Command::new("help", "Show the keys and the commands.", |editor, _| {
        editor.show_page("Help", help::page(&editor.keymap))
    }),
    Command::new("theme [THEME]", "Change the theme, by name or by file.", theme),
    Command::new("redraw", "Draw the whole screen again.", |editor, _| editor.request(Effect::Redraw)),
];

fn zoom(editor: &mut Editor, args: &Args) -> Outcome {
    let way = args.word(0).and_then(|_| args.choice(0))?;
    let floor = editor.floor().size();
    let view = &mut editor.view;
    let is_whole = |view: &crate::editor::View| {
        view.visible().size().width >= floor.width && view.visible().size().height >= floor.height
    };
    let further = |zoom| match zoom {
        Zoom::Close => Zoom::Usual,
        Zoom::Usual => Zoom::Far(1),
        Zoom::Far(each) => Zoom::Far((each * 2).min(crate::sheet::limits::SIDE)),
    };
    match (way, view.zoom) {
        (Some("in"), Zoom::Far(each @ 2..)) => view.zoom = Zoom::Far((each + 1) / 2),
        (Some("in"), Zoom::Far(_)) => view.zoom = Zoom::Usual,
        (Some("in"), _) => view.zoom = Zoom::Close,
        (Some("out"), Zoom::Far(_)) if is_whole(view) => {}
        (Some("out"), zoom) => view.zoom = further(zoom),
        _ => {
            view.zoom = Zoom::Usual;
            for each in 1..=crate::sheet::limits::SIDE {
                if is_whole(view) {
                    break;
                }
                view.zoom = Zoom::Far(each);
            }
        }
    }
    centre(editor, args)
}

fn centre(editor: &mut Editor, _: &Args) -> Outcome {
    (editor.view.wants_centring, editor.view.follows_cursor) = (true, true);
    Ok(())
}

fn messages(editor: &mut Editor, args: &Args) -> Outcome {
    let (messages, said) = match (args.choice(0)?, editor.view.messages) {
        (Some("cursor"), _) | (None, Messages::All) => (Messages::Cursor, "showing only the message under the cursor"),
        (Some("marks"), _) | (None, Messages::Cursor) => (Messages::Marks, "showing only marks"),
        _ => (Messages::All, "showing every message that there is room for"),
    };
    editor.view.messages = messages;
    editor.say(said);
    Ok(())
}

fn inspector(editor: &mut Editor, args: &Args) -> Outcome {
    editor.view.inspector = match (args.choice(0)?, editor.view.inspector_placed) {
        (Some("side"), _) | (None, Panel::Below) => Panel::Side,
        (Some("off"), _) | (None, Panel::Side) => Panel::Off,
        _ => Panel::Below,
    };
    editor.view.inspector_placed = editor.view.inspector;
    Ok(())
}

fn section(editor: &mut Editor, _: &Args) -> Outcome {
    if editor.view.inspector_placed == Panel::Side {
        editor.view.section = editor.view.section.other();
    }
    (editor.view.inspector, editor.view.inspector_placed) = (Panel::Side, Panel::Side);
    Ok(())
}

fn ghost(editor: &mut Editor, _: &Args) -> Outcome {
    editor.view.ghost ^= true;
    editor.say(if editor.view.ghost { "the floor before this one shows faintly" } else { "showing this floor alone" });
    Ok(())
}

fn theme(editor: &mut Editor, args: &Args) -> Outcome {
    let Some(name) = args.get(0) else {
        let item = |name: &String| Item::running(name, "", format!("theme {}", crate::editor::args::quote(name)));
        return editor.offer("Theme", editor.catalogue.themes.iter().map(item).collect());
    };
    editor.request(Effect::Theme(name.to_owned()))
}
