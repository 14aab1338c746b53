//! Cuts the terminal's bytes into whole sequences before any is parsed, so that one which means
//! nothing is dropped whole. crossterm's own reader gives up half way through such a sequence, and
//! passes the rest on as typed keys.

use std::time::Duration;

use terminput::{Event, KeyCode, KeyModifiers};

const ESC: u8 = 0x1b;
const PASTE_START: &[u8] = b"\x1b[200~";
const PASTE_END: &[u8] = b"\x1b[201~";
/// Of a longer sequence, which is a paste, only this much of the start is kept.
const LONGEST: usize = 1 << 16;

#[derive(Default)]
pub(crate) struct Decoder {
    /// The start of a sequence whose end has not come.
    pending: Vec<u8>,
    /// Whether the last thing decoded was an Esc that nothing followed in time.
    was_lone_esc: bool,
}

impl Decoder {
    /// Takes the bytes of one read.
    pub(crate) fn feed(&mut self, bytes: &[u8]) -> Vec<Event> {
        // A terminal sends Alt with its key in one write, so a key that comes after a lone Esc is a
        // key of its own.
        let is_after_esc = self.pending == [ESC] && !matches!(bytes.first(), Some(b'[' | b'O'));
        let mut events = if is_after_esc { self.flush() } else { Vec::new() };
        // A slow link can hold back the rest of an arrow. Nobody types `[A` within one read, and as
        // keys it would edit.
        let is_late_tail =
            matches!(bytes, [b'[' | b'O', _, ..]) && !parse(&[&[ESC], bytes].concat()).is_empty();
        if std::mem::take(&mut self.was_lone_esc) && is_late_tail {
            self.pending.push(ESC);
        }
        self.pending.extend(bytes);
        let mut rest = self.pending.as_slice();
        while let Some(sequence) = length(rest).and_then(|length| rest.split_off(..length)) {
            events.extend(parse(sequence));
        }
        self.pending = rest.to_vec();
        if self.pending.len() > LONGEST + PASTE_END.len() {
            self.pending.drain(LONGEST..self.pending.len() - PASTE_END.len());
        }
        events
    }

    /// How long to wait for the rest of a sequence before calling [`Decoder::flush`], if one has
    /// begun.
    pub(crate) fn patience(&self) -> Option<Duration> {
        match self.pending.as_slice() {
            [] => None,
            // These are whole keys too, such as Esc and Alt-[, so the wait must not be felt.
            [ESC] | [ESC, _] => Some(Duration::from_millis(30)),
            bytes if bytes.starts_with(PASTE_START) => Some(Duration::from_secs(5)),
            _ => Some(Duration::from_millis(500)),
        }
    }

    /// Stops waiting for the rest of a sequence.
    pub(crate) fn flush(&mut self) -> Vec<Event> {
        self.was_lone_esc = self.pending == [ESC];
        match std::mem::take(&mut self.pending).as_slice() {
            escapes @ ([ESC] | [ESC, ESC]) => vec![Event::Key(KeyCode::Esc.into()); escapes.len()],
            [ESC, key] => with_alt(parse(&[*key])),
            _ => Vec::new(),
        }
    }
}

/// The length of the first key or sequence, by the grammar of ECMA-48. `None` if its end is still
/// to come.
fn length(bytes: &[u8]) -> Option<usize> {
    match bytes {
        [] | [ESC] | [ESC, ESC] => None,
        // Option with an arrow on a Mac is Esc before the arrow's own sequence.
        [ESC, ESC, b'[' | b'O', ..] => Some(1 + length(&bytes[1..])?),
        [ESC, ESC, ..] => Some(1),
        _ if bytes.starts_with(PASTE_START) => {
            Some(memchr::memmem::find(bytes, PASTE_END)? + PASTE_END.len())
        }
        // The oldest mouse report, and the Linux console's function keys.
        [ESC, b'[', b'M', ..] => Some(6),
        [ESC, b'[', b'[', ..] => Some(4),
        [ESC, b'[' | b'O', rest @ ..] => {
            let parameters = rest.iter().position(|byte| !matches!(byte, 0x20..=0x3f))?;
            Some(2 + parameters + usize::from(matches!(rest[parameters], 0x40..=0x7e)))
        }
        // A terminal's reply in words, which ends at a bell or at the next Esc. That is usually
        // `ESC \`.
        [ESC, b']' | b'P' | b'X' | b'^' | b'_', rest @ ..] => {
            let end = rest.iter().position(|byte| matches!(*byte, 0x07 | ESC))?;
            let terminator =
                if rest[end] == ESC { 2 * usize::from(*rest.get(end + 1)? == b'\\') } else { 1 };
            Some(2 + end + terminator)
        }
        [ESC, rest @ ..] => Some(1 + length(rest)?),
        [first, rest @ ..] => {
            let following = (first.leading_ones() as usize).clamp(1, 4) - 1;
            let broken = rest.iter().take(following).position(|byte| byte.leading_ones() != 1);
            Some(1 + broken.unwrap_or(following))
        }
    }
}

fn parse(sequence: &[u8]) -> Vec<Event> {
    match sequence {
        [ESC, rest @ ..] if rest.starts_with(&[ESC]) => with_alt(parse(rest)),
        _ => Event::parse_from(sequence).ok().flatten().into_iter().collect(),
    }
}

fn with_alt(mut events: Vec<Event>) -> Vec<Event> {
    match events.as_mut_slice() {
        [] => {}
        [Event::Key(key)] => key.modifiers |= KeyModifiers::ALT,
        // Alt is never sent that way with the mouse or a paste, so that was the Esc key.
        _ => events.insert(0, Event::Key(KeyCode::Esc.into())),
    }
    events
}

#[cfg(test)]
mod tests {
    use terminput::KeyEvent;

    use super::*;

    fn decode<'a>(reads: impl IntoIterator<Item = &'a [u8]>) -> Vec<Event> {
        let mut decoder = Decoder::default();
        let mut events: Vec<_> = reads.into_iter().flat_map(|bytes| decoder.feed(bytes)).collect();
        events.extend(decoder.flush());
        events
    }

    fn key(code: KeyCode, modifiers: KeyModifiers) -> Event {
        Event::Key(KeyEvent::new(code).modifiers(modifiers))
    }

    #[test]
    fn a_sequence_is_the_same_however_its_bytes_arrive() {
        let bytes = "\x1b[1;3D日\x1b[200~a\x1b[Ab\x1b[201~\x1bOA".as_bytes();
        let wanted = [
            key(KeyCode::Left, KeyModifiers::ALT),
            key(KeyCode::Char('日'), KeyModifiers::NONE),
            Event::Paste("a\x1b[Ab".to_owned()),
            key(KeyCode::Up, KeyModifiers::NONE),
        ];
        for size in 1..bytes.len() {
            assert_eq!(decode(bytes.chunks(size)), wanted, "{size}");
        }
    }

    #[test]
    fn the_late_end_of_an_arrow_is_not_typed() {
        let mut decoder = Decoder::default();
        assert_eq!((decoder.feed(b"\x1b").len(), decoder.flush().len()), (0, 1));
        assert_eq!(decoder.feed(b"[A"), [key(KeyCode::Up, KeyModifiers::NONE)]);
    }

    #[test]
    fn esc_is_told_from_alt() {
        let [esc, x] = [KeyCode::Esc, KeyCode::Char('x')].map(|code| key(code, KeyModifiers::NONE));
        assert_eq!(decode([&b"\x1b"[..], b"x"]), [esc.clone(), x]);
        assert_eq!(decode([&b"\x1b\x1b"[..]]), [esc.clone(), esc]);
        assert_eq!(decode([&b"\x1bx"[..]]), [key(KeyCode::Char('x'), KeyModifiers::ALT)]);
        assert_eq!(decode([&b"\x1b["[..]]), [key(KeyCode::Char('['), KeyModifiers::ALT)]);
        assert_eq!(decode([&b"\x1b\x1b[A"[..]]), [key(KeyCode::Up, KeyModifiers::ALT)]);
    }
}
