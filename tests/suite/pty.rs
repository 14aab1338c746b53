//! Runs the real binary in a pseudo-terminal, for the tests that press its keys.

use std::fs::{self, File};
use std::io::{Read, Write};
use std::os::fd::BorrowedFd;
use std::process::Command;
use std::time::{Duration, Instant};

use portable_pty::{Child, CommandBuilder, MasterPty, PtySize, native_pty_system};
use rustix::event::{PollFd, PollFlags, Timespec, poll};

use crate::support::{BINARY, Folder};

/// Only how long a test waits before it fails: nothing here measures time.
const PATIENCE: Duration = Duration::from_secs(30);
pub const HALL: &str = "############\n#..........#\n############\nstart 1,1";

pub struct Terminal {
    /// `None` once the terminal has been closed.
    pub pty: Option<(Box<dyn MasterPty>, File)>,
    child: Box<dyn Child>,
    pub parser: vt100::Parser,
    /// All that the program has sent.
    pub received: Vec<u8>,
}

pub fn cells(count: u16) -> std::num::NonZeroU16 {
    count.try_into().unwrap()
}

pub fn eventually(mut is_so: impl FnMut() -> bool) -> bool {
    let due = Instant::now() + PATIENCE;
    while !is_so() {
        if Instant::now() > due {
            return false;
        }
        std::thread::sleep(Duration::from_millis(10));
    }
    true
}

impl Terminal {
    pub fn open(folder: &Folder, arguments: &[&str]) -> Self {
        Self::open_after(folder, ":", arguments)
    }

    /// Opens it after a line of shell, such as a `cd` or a `ulimit`.
    pub fn open_after(folder: &Folder, shell: &str, arguments: &[&str]) -> Self {
        let mut terminal = Self::start(folder, shell, arguments);
        terminal.wait_for("DRAW");
        terminal
    }

    /// Like [`Terminal::open_after`], without waiting for the first frame.
    pub fn start(folder: &Folder, shell: &str, arguments: &[&str]) -> Self {
        let pair = native_pty_system()
            .openpty(PtySize { rows: 24, cols: 80, ..PtySize::default() })
            .unwrap();
        let mut command = CommandBuilder::new("sh");
        command.args(["-c", &format!("{shell}; exec \"$@\""), "sh", BINARY]);
        command.args(arguments);
        command.cwd(folder.root());
        // Many variables have a say in the depth of colour, such as `CI` and `TMUX`.
        command.env_clear();
        command.env("PATH", std::env::var_os("PATH").unwrap());
        command.env("TERM", "xterm-256color");
        for (name, value) in folder.environment() {
            command.env(name, value);
        }
        let child = pair.slave.spawn_command(command).unwrap();
        // Not the crate's own writer, which types an end of file when it is dropped.
        // SAFETY: `pair.master` owns the descriptor, and outlives this borrow.
        let file = unsafe { BorrowedFd::borrow_raw(pair.master.as_raw_fd().unwrap()) }
            .try_clone_to_owned()
            .unwrap()
            .into();
        Self {
            pty: Some((pair.master, file)),
            child,
            parser: vt100::Parser::new(cells(24), cells(80), 0),
            received: Vec::new(),
        }
    }

    pub fn send(&mut self, keys: &str) -> &mut Self {
        self.pty.as_mut().unwrap().1.write_all(keys.as_bytes()).unwrap();
        self
    }

    pub fn rows(&mut self) -> Vec<String> {
        let mut bytes = [0; 8192];
        while let Some((_, file)) = &mut self.pty
            && poll(&mut [PollFd::new(file, PollFlags::IN)], Some(&Timespec::default())) == Ok(1)
            && let Ok(count @ 1..) = file.read(&mut bytes)
        {
            self.parser.process(&bytes[..count]);
            self.received.extend(&bytes[..count]);
        }
        self.parser.screen().rows(0, u16::MAX).collect()
    }

    pub fn wait_until(&mut self, what: &str, is_so: impl Fn(&[String]) -> bool) -> &mut Self {
        assert!(
            eventually(|| is_so(&self.rows())),
            "waiting for {what}:\n{}",
            self.rows().join("\n")
        );
        self
    }

    pub fn wait_for(&mut self, text: &str) -> &mut Self {
        self.wait_until(text, |rows| rows.iter().any(|row| row.contains(text)))
    }

    /// Waits for a text that may run over several rows.
    pub fn wait_for_words(&mut self, text: &str) -> &mut Self {
        self.wait_until(text, |rows| {
            rows.concat().replace([' ', '│'], "").contains(&text.replace(' ', ""))
        })
    }

    pub fn wait_to_lose(&mut self, text: &str) -> &mut Self {
        self.wait_until(&format!("the end of {text}"), |rows| {
            rows.iter().all(|row| !row.contains(text))
        })
    }

    pub fn signal(&self, name: &str) {
        assert!(
            Command::new("sh")
                .args(["-c", &format!("kill -{name} {}", self.child.process_id().unwrap())])
                .status()
                .unwrap()
                .success()
        );
    }

    pub fn end(&mut self) -> u32 {
        assert!(
            eventually(|| self.rows().len() > 1 && self.child.try_wait().unwrap().is_some()),
            "it never ended"
        );
        self.rows();
        self.child.wait().unwrap().exit_code()
    }

    pub fn is_restored(&mut self) -> bool {
        self.rows();
        let screen = self.parser.screen();
        let is_cooked =
            format!("{:?}", self.pty.as_ref().unwrap().0.get_termios().unwrap().local_flags)
                .contains("ICANON");
        is_cooked
            && !screen.alternate_screen()
            && !screen.hide_cursor()
            && !screen.bracketed_paste()
            && screen.mouse_protocol_mode() == vt100::MouseProtocolMode::None
    }
}

impl Drop for Terminal {
    fn drop(&mut self) {
        self.pty = None;
        _ = self.child.kill();
    }
}

pub fn hall() -> (Folder, Terminal) {
    let folder = Folder::new();
    folder.sketch("a.sheet.toml", HALL);
    let terminal = Terminal::open(&folder, &["a.sheet.toml"]);
    (folder, terminal)
}

pub fn kept_work(folder: &Folder) -> String {
    let files = fs::read_dir(folder.path(".state/crawlspace/recovery"))
        .into_iter()
        .flatten()
        .flatten()
        .map(|entry| entry.path());
    files
        .filter(|path| path.extension().is_some_and(|extension| extension == "recovery"))
        .filter_map(|path| fs::read_to_string(path).ok())
        .collect()
}
