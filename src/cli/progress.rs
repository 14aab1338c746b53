//! A progress bar, for whoever is watching.

use std::io::{self, IsTerminal, Write};

/// One line of standard error, which it wipes when dropped, so that a complaint starts on a clean one.
pub struct ProgressBar {
    total: u32,
}

impl ProgressBar {
    const COLUMNS: usize = 30;

    pub fn on_a_terminal(total: u32) -> Option<Self> {
        io::stderr().is_terminal().then(|| Self { total })
    }

    pub fn show(&self, done: u32) {
        _ = write!(io::stderr(), "\r{}", self.line(done));
    }

    fn line(&self, done: u32) -> String {
        let filled = u64::from(done) * Self::COLUMNS as u64 / u64::from(self.total);
        format!("[{:<width$}] {done}/{}", "#".repeat(filled as usize), self.total, width = Self::COLUMNS)
    }
}

impl Drop for ProgressBar {
    fn drop(&mut self) {
        _ = write!(io::stderr(), "\r{}\r", " ".repeat(self.line(self.total).len()));
    }
}
