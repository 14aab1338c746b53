//! Everything that can wake the event loop, in the editor's terms.

use crossterm::event::{
    self, KeyCode, KeyEvent, KeyEventKind, KeyModifiers, MouseButton, MouseEvent, MouseEventKind,
};

use super::screen::Targets;
use super::worker::SiblingsRequest;
use crate::checks::Siblings;
use crate::editor::{Button, Code, JobResult, Key, Mouse, PaceResult, View};
use crate::sheet::Offset;
use crate::store::StoreError;

pub(crate) enum Event {
    Key(Key),
    Mouse(MouseEvent),
    Paste(String),
    /// Keys and the like that came in one read.
    Several(Vec<Event>),
    Resized,
    JobResult(JobResult),
    PaceResult(PaceResult),
    Siblings(SiblingsRequest, Siblings),
    DiskChanged,
    /// Why the recovery file cannot be written, or that it can again.
    NotKept(Option<StoreError>),
    /// Why the sheet could not be played in Godot.
    CannotPlay(String),
    #[cfg(unix)]
    Suspend,
    #[cfg(unix)]
    Resumed,
    /// The terminal has gone, or the process has been told to end.
    CutOff,
}

#[cfg(not(unix))]
pub(crate) use super::console::listen;
#[cfg(unix)]
pub(crate) use super::unix::listen;

pub(crate) fn translate(event: event::Event) -> Option<Event> {
    match event {
        event::Event::Key(key) => translate_key(key).map(Event::Key),
        // Mouse capture reports every motion, and a frame for each would keep an idle editor busy.
        event::Event::Mouse(mouse) => {
            (mouse.kind != MouseEventKind::Moved).then_some(Event::Mouse(mouse))
        }
        event::Event::Paste(text) => Some(Event::Paste(text)),
        event::Event::Resize(..) => Some(Event::Resized),
        event::Event::FocusGained | event::Event::FocusLost => None,
    }
}

fn translate_key(key: KeyEvent) -> Option<Key> {
    let held = |modifier| key.modifiers.contains(modifier);
    let alt = key.modifiers.intersects(
        KeyModifiers::ALT | KeyModifiers::META | KeyModifiers::SUPER | KeyModifiers::HYPER,
    );
    let code = match key.code {
        _ if key.kind == KeyEventKind::Release => return None,
        KeyCode::Char('j') if held(KeyModifiers::CONTROL) => {
            return Some(Key { alt, ..Key::plain(Code::Enter) });
        }
        // Windows reports a character typed with AltGr as Ctrl and Alt.
        KeyCode::Char(character)
            if cfg!(windows)
                && held(KeyModifiers::CONTROL)
                && alt
                && !character.is_ascii_alphanumeric() =>
        {
            return Some(Key::plain(Code::Char(character)));
        }
        KeyCode::Char(character) if held(KeyModifiers::CONTROL) => Code::with_ctrl(character),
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
    // Shift is part of a character, except of a letter with Ctrl.
    let shift = match code {
        Code::Char(character) => {
            held(KeyModifiers::SHIFT | KeyModifiers::CONTROL) && character.is_alphabetic()
        }
        _ => held(KeyModifiers::SHIFT) || key.code == KeyCode::BackTab,
    };
    Some(Key { code, ctrl: held(KeyModifiers::CONTROL), alt, shift })
}

/// What a mouse event means, by what the last frame drew under it.
pub(crate) fn translate_mouse(mouse: MouseEvent, targets: &Targets, view: &View) -> Option<Mouse> {
    let is_held = !mouse.modifiers.is_empty();
    let wheel = |x, y| Mouse::Scroll(if is_held { Offset { x: y, y: x } } else { Offset { x, y } });
    Some(match mouse.kind {
        MouseEventKind::Down(button) => {
            let button = if button == MouseButton::Left && !is_held {
                Button::Paint
            } else {
                Button::Select
            };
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
