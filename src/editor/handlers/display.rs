//! What the screen shows.

use crate::editor::command::{ThemeName, ZoomStep};
use crate::editor::{
    Command, Editor, Effect, MenuItem, Messages, Outcome, Overlay, PageRow, Panel, View, Zoom,
    complete, help,
};
use crate::sheet::words;

pub(crate) fn prompt(editor: &mut Editor) -> Outcome {
    editor.show(Overlay::Prompt(complete::prompt(editor, String::new())))
}

pub(crate) fn help(editor: &mut Editor) -> Outcome {
    editor
        .show_page("Help", help::page(editor.plan().rules(), &editor.user.keymap, editor.context()))
}

pub(crate) fn redraw(editor: &mut Editor) -> Outcome {
    editor.request(Effect::Redraw)
}

pub(crate) fn zoom(editor: &mut Editor, step: ZoomStep) -> Outcome {
    let floor = editor.floor().size();
    let view = &mut editor.open.view;
    let is_whole = |view: &View| {
        view.visible().size().width >= floor.width && view.visible().size().height >= floor.height
    };
    let further = |zoom| match zoom {
        Zoom::Close => Zoom::Usual,
        Zoom::Usual => Zoom::Far(1),
        Zoom::Far(each) => Zoom::Far((each * 2).min(crate::sheet::limits::SIDE)),
    };
    match (step, view.zoom) {
        (ZoomStep::In, Zoom::Far(each @ 2..)) => view.zoom = Zoom::Far((each + 1) / 2),
        (ZoomStep::In, Zoom::Far(_)) => view.zoom = Zoom::Usual,
        (ZoomStep::In, _) => view.zoom = Zoom::Close,
        (ZoomStep::Out, Zoom::Far(_)) if is_whole(view) => {}
        (ZoomStep::Out, zoom) => view.zoom = further(zoom),
        (ZoomStep::Fit, _) => {
            view.zoom = Zoom::Usual;
            for each in 1..=crate::sheet::limits::SIDE {
                if is_whole(view) {
                    break;
                }
                view.zoom = Zoom::Far(each);
            }
        }
    }
    centre(editor)
}

pub(crate) fn centre(editor: &mut Editor) -> Outcome {
    (editor.open.view.wants_centring, editor.open.view.follows_cursor) = (true, true);
    Ok(())
}

pub(crate) fn messages(editor: &mut Editor, wanted: Option<Messages>) -> Outcome {
    let (messages, said) = match (wanted, editor.user.panels.messages) {
        (Some(Messages::Cursor), _) | (None, Messages::All) => {
            (Messages::Cursor, "showing only the message under the cursor")
        }
        (Some(Messages::Marks), _) | (None, Messages::Cursor) => {
            (Messages::Marks, "showing only marks")
        }
        _ => (Messages::All, "showing every message that there is room for"),
    };
    editor.user.panels.messages = messages;
    editor.say(said);
    Ok(())
}

pub(crate) fn inspector(editor: &mut Editor, wanted: Option<Panel>) -> Outcome {
    editor.user.panels.inspector = wanted.unwrap_or(match editor.user.panels.inspector_placed {
        Panel::Below => Panel::Side,
        Panel::Side => Panel::Off,
        Panel::Auto | Panel::Off => Panel::Below,
    });
    editor.user.panels.inspector_placed = editor.user.panels.inspector;
    Ok(())
}

pub(crate) fn section(editor: &mut Editor) -> Outcome {
    if editor.user.panels.inspector_placed == Panel::Side {
        editor.user.panels.section = editor.user.panels.section.other();
    }
    (editor.user.panels.inspector, editor.user.panels.inspector_placed) =
        (Panel::Side, Panel::Side);
    Ok(())
}

pub(crate) fn ghost(editor: &mut Editor) -> Outcome {
    editor.user.panels.ghost ^= true;
    editor.say(if editor.user.panels.ghost {
        "the floor before this one shows faintly"
    } else {
        "showing this floor alone"
    });
    Ok(())
}

pub(crate) fn order(editor: &mut Editor) -> Outcome {
    let was_shown = editor.open.view.shows_order;
    editor.open.shut_lists();
    editor.open.view.shows_order = !was_shown;
    if !editor.input.is_unattended {
        return Ok(());
    }
    editor.run_pace_job_now();
    editor.open.view.shows_order = false;
    let mut rows = Vec::new();
    let lines = editor.open.order.iter().flat_map(|report| &report.lines);
    for (number, (line, fights)) in (1..).zip(lines.zip(editor.open.fights_by_stage())) {
        let mut text = format!("{number}. {line}");
        if !fights.is_empty() {
            let counts = fights.iter().map(|(sort, count)| format!("{count} {}", sort.name()));
            text += &format!("; fights: {}", words::list(counts));
        }
        rows.push(PageRow::Text(text));
    }
    editor.show_page("Order", rows)
}

pub(crate) fn theme(editor: &mut Editor, name: Option<ThemeName>) -> Outcome {
    let Some(ThemeName(name)) = name else {
        let item = |name: &String| {
            MenuItem::running(name, "", Command::Theme(Some(ThemeName(name.clone()))))
        };
        return editor.show_menu("Theme", editor.user.themes.iter().map(item).collect());
    };
    editor.request(Effect::Theme(name))
}
