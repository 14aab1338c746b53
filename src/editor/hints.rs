//! The keys that the status line offers.

use super::{Aim, Editor, Mode};
use crate::sheet::Kind;

/// The most useful keys just now, each with a word or two, most useful first. Help is always last.
pub fn hints(editor: &Editor) -> Vec<(String, &'static str)> {
    // A new sheet opens on its start, and there the keys for drawing are the ones wanted.
    let on_thing = editor.things_here().iter().any(|(_, thing)| thing.kind != Kind::Start);
    let wanted: &[(&str, &str)] = match &editor.mode {
        Mode::Draw if editor.selection.is_some() => &[
            ("rect", "fill"),
            ("room", "room"),
            ("raise", "raise"),
            ("copy", "copy"),
            ("cut", "cut"),
            ("grab", "move"),
            ("rotate", "rotate"),
            ("back", "drop"),
        ],
        Mode::Draw if on_thing => &[
            ("edit", "edit"),
            ("grab", "move"),
            ("connect", "connect"),
            ("delete", "delete"),
            ("next", "next fault"),
            ("monster", "monster"),
            ("follow", "follow link"),
            ("door", "door rule"),
            ("write", "save"),
        ],
        Mode::Draw => &[
            ("paint floor", "floor"),
            ("paint crawl", "crawl"),
            ("raise", "raise"),
            ("door", "door"),
            ("place", "thing"),
            ("monster", "monster"),
            ("next", "next fault"),
            ("paint rock", "rock"),
            ("room", "room"),
            ("dig", "dig"),
            ("select", "select"),
            ("undo", "undo"),
            ("write", "save"),
        ],
        Mode::Monster => &[
            ("goal", "aim"),
            ("step", "step"),
            ("change-monster next", "change"),
            ("back", "leave"),
            ("monster", "put"),
            ("play", "play"),
            ("route", "route"),
            ("reach", "reach"),
            ("gate", "open"),
            ("expect", "expect"),
            ("step-back", "back"),
        ],
        Mode::Chase(_) => &[("back", "leave"), ("climb", "stairs"), ("step", "wait"), ("step-back", "back")],
        Mode::Replay(..) => {
            &[("step", "step"), ("play", "play"), ("back", "leave"), ("step-last", "end"), ("step-back", "back")]
        }
        Mode::Point(Aim::Connect(_) | Aim::Move(_) | Aim::Carry(..)) => {
            &[("confirm", "here"), ("floor next", "floor"), ("find", "find"), ("back", "cancel")]
        }
        Mode::Point(_) => &[("confirm", "make it"), ("back", "cancel")],
    };

    wanted.iter().chain(&[("help", "help")]).map(|(line, label)| (editor.key_for(line), *label)).collect()
}
