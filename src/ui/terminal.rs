//! Takes the terminal over, and leaves it as it was found however the program ends.

use std::io::{self, BufWriter, Stdout};

use crossterm::event::{DisableBracketedPaste, DisableMouseCapture, EnableBracketedPaste, EnableMouseCapture};
use crossterm::terminal::{self, Clear, ClearType, EnterAlternateScreen, LeaveAlternateScreen};
use crossterm::{cursor, execute, style};
use ratatui::backend::CrosstermBackend;

pub struct Terminal {
    /// Never dropped, because ratatui's drop panics when it cannot report a dead terminal.
    pub inner: std::mem::ManuallyDrop<ratatui::Terminal<CrosstermBackend<BufWriter<Stdout>>>>,
    mouse: bool,
}

impl Terminal {
    pub fn take(mouse: bool) -> io::Result<Self> {
        let earlier_hook = std::panic::take_hook();
        std::panic::set_hook(Box::new(move |panic| {
            restore();
            earlier_hook(panic);
        }));
        // The theme has already decided about colour. Left to `NO_COLOR`, crossterm would reset reverse video too.
        style::force_color_output(true);
        let backend = CrosstermBackend::new(BufWriter::with_capacity(1 << 16, io::stdout()));
        let mut terminal = Self { inner: std::mem::ManuallyDrop::new(ratatui::Terminal::new(backend)?), mouse };
        terminal.enter()?;
        Ok(terminal)
    }

    /// Sets the terminal up, again if something else has had it, and makes the next frame a whole one.
    pub fn enter(&mut self) -> io::Result<()> {
        terminal::disable_raw_mode().and_then(|()| terminal::enable_raw_mode())?;
        execute!(io::stdout(), EnterAlternateScreen, Clear(ClearType::All))?;
        // Not every terminal has it, and pasting works without.
        _ = execute!(io::stdout(), EnableBracketedPaste);
        // Not `Terminal::clear`, which asks for the cursor's position and would race the input thread for the answer.
        self.inner.swap_buffers();
        self.inner.swap_buffers();
        self.set_mouse(self.mouse)
    }

    pub fn set_mouse(&mut self, mouse: bool) -> io::Result<()> {
        self.mouse = mouse;
        if mouse { execute!(io::stdout(), EnableMouseCapture) } else { execute!(io::stdout(), DisableMouseCapture) }
    }

    /// Stops the process until the shell brings it back.
    pub fn suspend(&mut self) -> io::Result<()> {
        restore();
        #[cfg(unix)]
        signal_hook::low_level::emulate_default_handler(signal_hook::consts::SIGTSTP)?;
        self.enter()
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
        _ = execute!(io::stdout(), DisableMouseCapture, style::ResetColor, LeaveAlternateScreen, cursor::Show);
        _ = terminal::disable_raw_mode();
    }
}
