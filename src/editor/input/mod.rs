//! Turns keys, pasted text and the mouse into commands. The overlay in front gets them first, and
//! otherwise the map.

mod keys;
mod mouse;
mod overlays;

pub use mouse::Mouse;

use super::command::CommandKind;
use super::{Code, Editor, Key, Overlay};
use crate::sheet::words;

/// The most characters that are taken from one paste.
const LONGEST_PASTE: usize = 10_000;

impl Editor {
    pub fn key(&mut self, key: Key) {
        self.input.status = None;
        let outcome = match self.input.overlays.pop() {
            Some(overlay) => overlays::key(self, overlay, key),
            None => keys::key(self, key),
        };
        self.report(outcome);
    }

    pub fn mouse(&mut self, mouse: Mouse) {
        let outcome = match self.input.overlays.pop() {
            Some(overlay) => overlays::mouse(self, overlay, &mouse),
            None => mouse::on_map(self, mouse),
        };
        self.report(outcome);
    }

    /// Puts what has been typed in an open form into the sheet. Call it when the editor is cut off,
    /// so that the text is kept with the rest of the unsaved work.
    pub(crate) fn keep_open_form(&mut self) {
        let Some(Overlay::Form(form)) = self.input.overlays.pop() else { return };
        for command in form.commands_by_row() {
            if command.info().kind == CommandKind::Edit {
                // A row that the sheet refuses is left out, since nobody is there to mend it.
                _ = self.run(&command);
            }
        }
    }

    /// Text that the terminal pasted. Outside a line of input it is dropped: as keys, it would draw
    /// at random.
    pub fn paste_text(&mut self, text: &str) {
        if !self.input.overlays.last().is_some_and(Overlay::takes_text) {
            return self.report(Err("pasted text goes on the : line or in a form".to_owned()));
        }
        let one_line = text.trim_end_matches(['\r', '\n']).replace("\r\n", " ");
        for character in words::printable(&one_line).chars().take(LONGEST_PASTE) {
            self.key(Key::plain(Code::Char(character)));
        }
    }
}
