//! Turns keys and pasted text into commands.

use super::keymap::Lookup;
use super::{Code, Editor, Key, Overlay};

/// The largest count. It is the longest side of a floor, and keeps a slip of the finger from running for minutes.
const MOST_TIMES: usize = crate::sheet::limits::SIDE as usize;

/// A count and the first keys of a binding, before the key that completes them.
#[derive(Debug, Default)]
pub struct Typing {
    count: Option<usize>,
    keys: Vec<Key>,
}

impl Editor {
    pub fn key(&mut self, key: Key) {
        self.status = None;
        let outcome = match self.overlays.pop() {
            Some(overlay) => overlay.key(self, key),
            None => self.map_key(key),
        };
        self.report(outcome);
    }

    /// Text that the terminal pasted. Outside a line of input it is dropped: as keys, it would draw at random.
    pub fn paste_text(&mut self, text: &str) {
        if !self.overlays.last().is_some_and(Overlay::takes_text) {
            return self.report(Err("pasted text goes on the : line or in a form".to_owned()));
        }
        let one_line = text.trim_end_matches(['\r', '\n']).replace("\r\n", " ");
        for character in crate::sheet::words::printable(&one_line).chars().take(10_000) {
            self.key(Key::plain(Code::Char(character)));
        }
    }

    /// The count and keys that are waiting for another, for the status line.
    pub fn pending_keys(&self) -> String {
        self.typing.count.iter().map(usize::to_string).chain(self.typing.keys.iter().map(Key::to_string)).collect()
    }

    fn map_key(&mut self, key: Key) -> super::Outcome {
        let Typing { count, mut keys } = std::mem::take(&mut self.typing);
        if key.is_cancel() && (count.is_some() || !keys.is_empty()) {
            return Ok(());
        }
        keys.push(key);
        let digit = key.typed().and_then(|character| character.to_digit(10)).filter(|_| keys.len() == 1);
        match (self.keymap.look_up(self.mode.context(), &keys), digit) {
            (Lookup::Run(line), _) => return self.run_times(&String::from(line), count.unwrap_or(1)),
            (Lookup::More, _) => self.typing = Typing { count, keys },
            (Lookup::Unbound, Some(digit)) => {
                self.typing.count =
                    Some((count.unwrap_or(0) * 10 + digit as usize).min(MOST_TIMES)).filter(|count| *count > 0);
            }
            (Lookup::Unbound, None) => {
                let help = self.key_for("help");
                self.say(format!("{key} does nothing here; {help} lists the keys"));
            }
        }
        Ok(())
    }
}
