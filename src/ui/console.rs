//! Input from the Windows console, which reports a paste as key presses. They come all at once, as
//! no typing does.

use super::events::Event;
use crate::editor::{Code, Key};

/// Starts the thread that waits for the console's input.
#[cfg(not(unix))]
pub(crate) fn listen(events: &std::sync::mpsc::Sender<Event>) -> std::io::Result<()> {
    let sender = events.clone();
    std::thread::Builder::new().name("input".to_owned()).spawn(move || {
        while let Ok(burst) = read_burst() {
            _ = sender.send(Event::Several(join_paste(burst)));
        }
        _ = sender.send(Event::CutOff);
    })?;
    Ok(())
}

/// Waits for an event, and takes with it all that have already come.
#[cfg(not(unix))]
fn read_burst() -> std::io::Result<Vec<Event>> {
    use std::time::Duration;

    /// A long paste comes in pieces. This is longer than the gap between them, and shorter than a
    /// held key's.
    const PASTE_GAP: Duration = Duration::from_millis(15);

    let mut burst = Vec::new();
    while burst.is_empty()
        || crossterm::event::poll(if burst.len() > 1 { PASTE_GAP } else { Duration::ZERO })?
    {
        burst.extend(super::events::translate(crossterm::event::read()?));
        // A drag of the mouse must not be held back.
        if burst.last().is_some_and(|event| pasted_character(event).is_none()) {
            break;
        }
    }
    Ok(burst)
}

/// Turns the characters at the start of a burst into a paste, if there are several.
fn join_paste(mut burst: Vec<Event>) -> Vec<Event> {
    let text: String = burst.iter().map_while(pasted_character).collect();
    let count = text.chars().count();
    if count > 1 {
        burst.splice(..count, [Event::Paste(text)]);
    }
    burst
}

/// The character that a paste would hold to give this event.
fn pasted_character(event: &Event) -> Option<char> {
    match event {
        // The console reports a line feed as Ctrl-Enter.
        Event::Key(Key { code: Code::Enter, .. }) => Some('\n'),
        Event::Key(Key { code: Code::Tab, .. }) => Some('\t'),
        Event::Key(key) => key.typed(),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn joined(names: &str) -> Vec<String> {
        let burst = Key::sequence(names).unwrap().into_iter().map(Event::Key).collect();
        let describe = |event| match event {
            Event::Key(key) => key.to_string(),
            Event::Paste(text) => format!("paste {text}"),
            _ => unreachable!("only keys were sent"),
        };
        join_paste(burst).into_iter().map(describe).collect()
    }

    #[test]
    fn characters_that_come_at_once_are_a_paste() {
        assert_eq!(joined("# é Tab x Enter q"), ["paste #é\tx\nq"]);
        assert_eq!(joined("a b Left"), ["paste ab", "Left"]);
    }

    #[test]
    fn a_single_character_is_a_key() {
        assert_eq!(joined("#"), ["#"]);
        assert_eq!(joined("Enter"), ["Enter"]);
        assert_eq!(joined("# Ctrl-S"), ["#", "Ctrl-S"]);
    }
}
