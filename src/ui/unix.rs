//! The threads that wait for the terminal's bytes and for signals.

use std::io;
use std::sync::mpsc::Sender;
use std::thread;
use std::time::Duration;

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::io::Errno;
use rustix::termios::{SpecialCodeIndex, tcgetattr};
use signal_hook::consts::{SIGCONT, SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGTSTP, SIGWINCH};

use super::decode::Decoder;
use super::events::{Event, translate};
use crate::editor::{Code, Key};

/// Keys that were typed while the program started are sent before this returns.
pub(crate) fn listen(events: &Sender<Event>) -> io::Result<()> {
    let mut signals = signal_hook::iterator::Signals::new([
        SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGTSTP, SIGCONT, SIGWINCH,
    ])?;
    let sender = events.clone();
    thread::Builder::new().name("signals".to_owned()).spawn(move || {
        for signal in &mut signals {
            _ = sender.send(match signal {
                SIGTSTP => Event::Suspend,
                SIGCONT => Event::Resumed,
                SIGWINCH => Event::Resized,
                _ => Event::CutOff,
            });
        }
    })?;

    let erase = tcgetattr(io::stdin())?.special_codes[SpecialCodeIndex::VERASE];
    let mut input = Input {
        decoder: Decoder::default(),
        erases_with_ctrl_h: erase == 0x08,
        events: events.clone(),
    };
    if is_readable(Some(Duration::ZERO))? {
        input.read()?;
    }
    thread::Builder::new().name("input".to_owned()).spawn(move || {
        // A terminal can close without any SIGHUP reaching this process, and then reading fails.
        while input.wait_and_read().is_ok() {}
        _ = input.events.send(Event::CutOff);
    })?;
    Ok(())
}

struct Input {
    decoder: Decoder,
    /// Whether this terminal's Backspace key sends Ctrl-H.
    erases_with_ctrl_h: bool,
    events: Sender<Event>,
}

impl Input {
    fn wait_and_read(&mut self) -> io::Result<()> {
        if is_readable(self.decoder.patience())? {
            return self.read();
        }
        let events = self.decoder.flush();
        self.send(events);
        Ok(())
    }

    fn read(&mut self) -> io::Result<()> {
        let mut bytes = [0; 4096];
        let events = match rustix::io::read(io::stdin(), &mut bytes) {
            Ok(0) => return Err(io::ErrorKind::UnexpectedEof.into()),
            Err(Errno::INTR | Errno::AGAIN) => return Ok(()),
            count => self.decoder.feed(&bytes[..count?]),
        };
        self.send(events);
        Ok(())
    }

    fn send(&self, events: Vec<terminput::Event>) {
        let events = events
            .into_iter()
            .filter_map(|event| translate(terminput_crossterm::to_crossterm(event).ok()?));
        let events = events.map(|event| match event {
            Event::Key(key @ Key { code: Code::Char('h'), ctrl: true, .. })
                if self.erases_with_ctrl_h =>
            {
                Event::Key(Key { code: Code::Backspace, ctrl: false, ..key })
            }
            other => other,
        });
        // As one event, so that no frame comes between keys that were typed together.
        let events: Vec<_> = events.collect();
        if !events.is_empty() {
            _ = self.events.send(Event::Several(events));
        }
    }
}

/// Waits for bytes from the terminal, for ever or for a time.
fn is_readable(patience: Option<Duration>) -> io::Result<bool> {
    let input = io::stdin();
    let timeout = patience.and_then(|patience| Timespec::try_from(patience).ok());
    Ok(rustix::io::retry_on_intr(|| {
        poll(&mut [PollFd::new(&input, PollFlags::IN)], timeout.as_ref())
    })? > 0)
}
