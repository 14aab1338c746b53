//! Takes the terminal over, and leaves it as it was found however the program ends.

use std::io::{self, BufWriter, Stdout};

use crossterm::event::{
    DisableBracketedPaste, DisableMouseCapture, EnableBracketedPaste, EnableMouseCapture,
};
use crossterm::terminal::{self, Clear, ClearType, EnterAlternateScreen, LeaveAlternateScreen};
use crossterm::{cursor, execute, style};

use super::backend::AnsiBackend;

pub(crate) struct Terminal {
    /// Never dropped, because ratatui's drop panics when it cannot report a dead terminal.
    pub inner: std::mem::ManuallyDrop<ratatui::Terminal<AnsiBackend<BufWriter<Stdout>>>>,
    mouse: bool,
}

impl Terminal {
    pub(crate) fn take(mouse: bool) -> io::Result<Self> {
        let earlier_hook = std::panic::take_hook();
        std::panic::set_hook(Box::new(move |panic| {
            restore();
            earlier_hook(panic);
        }));
        let backend = AnsiBackend::new(BufWriter::with_capacity(1 << 16, io::stdout()));
        let mut terminal =
            Self { inner: std::mem::ManuallyDrop::new(ratatui::Terminal::new(backend)?), mouse };
        terminal.enter()?;
        Ok(terminal)
    }

    /// Sets the terminal up, again if something else has had it, and makes the next frame a whole
    /// one.
    pub(crate) fn enter(&mut self) -> io::Result<()> {
        terminal::disable_raw_mode().and_then(|()| terminal::enable_raw_mode())?;
        execute!(io::stdout(), EnterAlternateScreen, Clear(ClearType::All))?;
        // Not every terminal has it, and pasting works without.
        _ = execute!(io::stdout(), EnableBracketedPaste);
        // Not `Terminal::clear`, which asks for the cursor's position and would race the input
        // thread for the answer.
        self.inner.swap_buffers();
        self.inner.swap_buffers();
        self.set_mouse(self.mouse)
    }

    pub(crate) fn set_mouse(&mut self, mouse: bool) -> io::Result<()> {
        self.mouse = mouse;
        if mouse {
            execute!(io::stdout(), EnableMouseCapture)
        } else {
            execute!(io::stdout(), DisableMouseCapture)
        }
    }

    /// Stops the job until the shell brings it back, and returns whether there is a shell that can.
    #[cfg(unix)]
    pub(crate) fn suspend(&mut self) -> io::Result<bool> {
        use rustix::process::{Signal, getpgrp, getsid, kill_current_process_group};

        // A shell with job control gives each job a process group of its own, apart from the
        // session leader's.
        if getsid(None)? == getpgrp() {
            return Ok(false);
        }
        restore();
        // The whole group, or a script that started the editor would keep the shell waiting.
        // SIGTSTP would not stop this process, which handles it.
        kill_current_process_group(Signal::STOP)?;
        self.enter().map(|()| true)
    }

    #[cfg(not(unix))]
    pub(crate) fn suspend(&mut self) -> io::Result<bool> {
        Ok(false)
    }
}

impl Drop for Terminal {
    fn drop(&mut self) {
        restore();
    }
}

/// The terminal may be gone, so nothing here is an error. Only the first call does anything.
fn restore() {
    if terminal::is_raw_mode_enabled().unwrap_or(true) {
        _ = execute!(io::stdout(), DisableBracketedPaste);
        _ = execute!(
            io::stdout(),
            DisableMouseCapture,
            style::ResetColor,
            LeaveAlternateScreen,
            cursor::Show
        );
        _ = terminal::disable_raw_mode();
    }
}
