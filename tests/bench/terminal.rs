//! The real binary in a pseudo-terminal of 160 by 45, timed from a key's bytes to those of its
//! frame.

use std::fs::{self, File};
use std::io::{Read, Write};
use std::os::fd::BorrowedFd;
use std::path::Path;
use std::time::{Duration, Instant};

use portable_pty::{Child, CommandBuilder, MasterPty, PtySize, native_pty_system};
use rustix::event::{PollFd, PollFlags, Timespec, poll};

use crate::checking::BINARY;

const COLUMNS: u16 = 160;
const ROWS: u16 = 45;
/// Every frame ends by hiding the terminal's cursor.
const END_OF_FRAME: &[u8] = b"\x1b[?25l";

pub struct Terminal {
    /// The size of the last frame that was timed.
    pub frame_bytes: usize,
    file: File,
    child: Box<dyn Child>,
    parser: vt100::Parser,
    _master: Box<dyn MasterPty>,
}

impl Terminal {
    pub fn open(folder: &Path, sheet: &str) -> Self {
        let pair = native_pty_system()
            .openpty(PtySize { rows: ROWS, cols: COLUMNS, ..PtySize::default() })
            .unwrap();
        let mut command = CommandBuilder::new(BINARY);
        command.arg(sheet);
        command.cwd(folder);
        command.env("COLORTERM", "truecolor");
        command.env("XDG_CONFIG_HOME", folder.join(".config"));
        command.env("APPDATA", folder.join(".config"));
        command.env("XDG_STATE_HOME", folder.join(".state"));
        command.env_remove("NO_COLOR");
        let child = pair.slave.spawn_command(command).unwrap();
        // SAFETY: `pair.master` owns the descriptor, and outlives this borrow.
        let file = unsafe { BorrowedFd::borrow_raw(pair.master.as_raw_fd().unwrap()) }
            .try_clone_to_owned()
            .unwrap();
        let parser = vt100::Parser::new(ROWS.try_into().unwrap(), COLUMNS.try_into().unwrap(), 0);
        let mut terminal =
            Self { frame_bytes: 0, file: file.into(), child, parser, _master: pair.master };
        terminal.time("", |screen| screen.contains("DRAW"));
        terminal.settle();
        terminal
    }

    /// From sending the keys to the last byte of the first frame that `shows` their effect.
    pub fn time(&mut self, keys: &str, shows: impl Fn(&str) -> bool) -> Duration {
        self.pause(Duration::ZERO);
        let start = Instant::now();
        self.file.write_all(keys.as_bytes()).unwrap();
        loop {
            let mut bytes = Vec::new();
            while !bytes.ends_with(END_OF_FRAME) {
                assert!(
                    self.read(&mut bytes, Duration::from_secs(30)),
                    "no frame for {keys:?}:\n{}",
                    self.screen()
                );
            }
            let took = start.elapsed();
            self.frame_bytes = bytes.len();
            self.parser.process(&bytes);
            if shows(&self.screen()) {
                return took;
            }
        }
    }

    pub fn screen(&self) -> String {
        self.parser.screen().contents()
    }

    /// Takes whatever is drawn, until nothing has been for this long.
    pub fn pause(&mut self, quiet: Duration) {
        let mut bytes = Vec::new();
        while self.read(&mut bytes, quiet) {}
        self.parser.process(&bytes);
    }

    /// Types keys that are not timed, and waits until the editor and its worker are idle.
    pub fn send(&mut self, keys: &str) {
        self.file.write_all(keys.as_bytes()).unwrap();
        self.settle();
    }

    pub fn settle(&mut self) {
        let mut before = None;
        while before.replace(self.cpu())
            != Some({
                self.pause(Duration::from_millis(12));
                self.cpu()
            })
        {}
    }

    /// The CPU time of all its threads but the one that writes the recovery file. Only Linux tells
    /// it.
    pub fn cpu(&self) -> Duration {
        let threads =
            fs::read_dir(format!("/proc/{}/task", self.child.process_id().unwrap())).unwrap();
        let of_thread = |thread: &Path| {
            fs::read_to_string(thread.join("comm"))
                .ok()
                .filter(|name| name.trim() != "recovery")?;
            fs::read_to_string(thread.join("schedstat"))
                .ok()?
                .split(' ')
                .next()?
                .parse::<u64>()
                .ok()
        };
        Duration::from_nanos(threads.flatten().filter_map(|thread| of_thread(&thread.path())).sum())
    }

    fn read(&mut self, bytes: &mut Vec<u8>, patience: Duration) -> bool {
        let timeout = Timespec::try_from(patience).unwrap();
        let is_ready = poll(&mut [PollFd::new(&self.file, PollFlags::IN)], Some(&timeout)) == Ok(1);
        if is_ready {
            let mut buffer = [0; 1 << 14];
            let count = self.file.read(&mut buffer).unwrap();
            bytes.extend(&buffer[..count]);
        }
        is_ready
    }
}

impl Drop for Terminal {
    fn drop(&mut self) {
        _ = self.child.kill();
    }
}
