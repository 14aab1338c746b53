//! Everything that can wake the event loop, and the threads that wait for the terminal and for signals.

use std::io;
use std::sync::mpsc::Sender;
use std::thread;

use crossterm::event::{self, KeyCode, KeyEvent, KeyEventKind, KeyModifiers, MouseButton, MouseEvent, MouseEventKind};

use super::screen::Targets;
use crate::checks::Siblings;
use crate::editor::{Answer, Button, Code, Key, Mouse, View};
use crate::sheet::Offset;

pub enum Event {
    Key(Key),
    Mouse(MouseEvent),
    Paste(String),
    Resized,
    Answer(Answer),
    Siblings(Siblings),
    DiskChanged,
    CannotKeep(String),
    Suspend,
    Resumed,
    /// The terminal has gone, or the process has been told to end.
    CutOff,
}

/// Input is read on a thread of its own: on a dead terminal crossterm's read spins, and would take the loop with it.
pub fn listen(events: &Sender<Event>) -> io::Result<()> {
    let sender = events.clone();
    thread::Builder::new().name("input".to_owned()).spawn(move || {
        while let Ok(event) = event::read() {
            translate(event).into_iter().for_each(|event| _ = sender.send(event));
        }
        _ = sender.send(Event::CutOff);
    })?;
    #[cfg(unix)]
    listen_for_the_end(events)?;
    Ok(())
}

#[cfg(unix)]
fn listen_for_the_end(events: &Sender<Event>) -> io::Result<()> {
    use rustix::event::{PollFd, PollFlags, poll};
    use signal_hook::consts::{SIGCONT, SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGTSTP};

    let mut signals = signal_hook::iterator::Signals::new([SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGTSTP, SIGCONT])?;
    let sender = events.clone();
    thread::Builder::new().name("signals".to_owned()).spawn(move || {
        for signal in &mut signals {
            _ = sender.send(match signal {
                SIGTSTP => Event::Suspend,
                SIGCONT => Event::Resumed,
                _ => Event::CutOff,
            });
        }
    })?;
    // A terminal can close without any SIGHUP reaching this process. Asking for no events waits for just that.
    let sender = events.clone();
    thread::Builder::new().name("hangup".to_owned()).spawn(move || {
        let output = io::stdout();
        let mut watched = [PollFd::new(&output, PollFlags::empty())];
        while poll(&mut watched, None) == Err(rustix::io::Errno::INTR) {}
        if watched[0].revents().contains(PollFlags::HUP) {
            _ = sender.send(Event::CutOff);
        }
    })?;
    Ok(())
}

fn translate(event: event::Event) -> Option<Event> {
    match event {
        event::Event::Key(key) => translate_key(key).map(Event::Key),
        // Mouse capture reports every motion, and a frame for each would keep an idle editor busy.
        event::Event::Mouse(mouse) => (mouse.kind != MouseEventKind::Moved).then_some(Event::Mouse(mouse)),
        event::Event::Paste(text) => Some(Event::Paste(text)),
        event::Event::Resize(..) => Some(Event::Resized),
        event::Event::FocusGained | event::Event::FocusLost => None,
    }
}

fn translate_key(key: KeyEvent) -> Option<Key> {
    let held = |modifier| key.modifiers.contains(modifier);
    let code = match key.code {
        _ if key.kind == KeyEventKind::Release => return None,
        KeyCode::Char('j') if held(KeyModifiers::CONTROL) => return Some(Key::plain(Code::Enter)),
        // Windows reports a character typed with AltGr as Ctrl and Alt.
        KeyCode::Char(character)
            if held(KeyModifiers::CONTROL) && held(KeyModifiers::ALT) && !character.is_ascii_alphanumeric() =>
        {
            return Some(Key::plain(Code::Char(character)));
        }
        KeyCode::Char(character) => Code::Char(character),
        KeyCode::F(number) => Code::Function(number),
        KeyCode::Left => Code::Left,
        KeyCode::Right => Code::Right,
        KeyCode::Up => Code::Up,
        KeyCode::Down => Code::Down,
        KeyCode::Enter => Code::Enter,
        KeyCode::Esc => Code::Esc,
        KeyCode::Tab | KeyCode::BackTab => Code::Tab,
        KeyCode::Backspace => Code::Backspace,
        KeyCode::Delete => Code::Delete,
        KeyCode::Home => Code::Home,
        KeyCode::End => Code::End,
        KeyCode::PageUp => Code::PageUp,
        KeyCode::PageDown => Code::PageDown,
        _ => return None,
    };
    let shift = key.code == KeyCode::BackTab || (held(KeyModifiers::SHIFT) && !matches!(code, Code::Char(_)));
    Some(Key { code, ctrl: held(KeyModifiers::CONTROL), alt: held(KeyModifiers::ALT), shift })
}

/// What a mouse event means, by what the last frame drew under it.
pub fn translate_mouse(mouse: MouseEvent, targets: &Targets, view: &View) -> Option<Mouse> {
    let is_held = !mouse.modifiers.is_empty();
    let wheel = |x, y| Mouse::Scroll(if is_held { Offset { x: y, y: x } } else { Offset { x, y } });
    Some(match mouse.kind {
        MouseEventKind::Down(button) => {
            let button = if button == MouseButton::Left && !is_held { Button::Paint } else { Button::Select };
            targets.press(mouse.column, mouse.row, button, view)?
        }
        MouseEventKind::Drag(_) => Mouse::Drag(targets.square(mouse.column, mouse.row, view)),
        MouseEventKind::Up(_) => Mouse::Release,
        MouseEventKind::ScrollDown => wheel(0, 2),
        MouseEventKind::ScrollUp => wheel(0, -2),
        MouseEventKind::ScrollLeft => wheel(-2, 0),
        MouseEventKind::ScrollRight => wheel(2, 0),
        MouseEventKind::Moved => return None,
    })
}
