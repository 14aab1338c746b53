//! Prints each figure against its target, and keeps the targets that were missed.

use std::process::ExitCode;

#[derive(Default)]
pub struct Scorecard {
    missed: Vec<String>,
}

impl Scorecard {
    /// A ratio with its two figures, whose target is to be at most `most`.
    pub fn ratio(&mut self, what: &str, (over, under): (f64, f64), unit: &str, most: f64) {
        let ratio = over / under;
        let figures = format!("{over:>9.0} / {under:>9.0} {unit:<3} = {ratio:>5.2}");
        self.target(format!("{what:<58} {figures}, at most {most:.2}"), ratio <= most);
    }

    /// Any target, with its figures in `line`.
    pub fn target(&mut self, line: String, is_met: bool) {
        if is_met {
            println!("  {line}: met");
        } else {
            println!("  {line}: MISSED");
            self.missed.push(line);
        }
    }

    /// A target that could not be measured has not been met.
    pub fn unmeasured(&mut self, what: &str, missing_tool: &str) {
        self.target(format!("{what} cannot be measured without {missing_tool}"), false);
    }

    /// Lists what was missed, and fails if anything was.
    pub fn finish(self) -> ExitCode {
        if self.missed.is_empty() {
            println!("\nevery target was met");
            return ExitCode::SUCCESS;
        }
        eprintln!("\nthese targets were missed:");
        for line in &self.missed {
            eprintln!("  {line}");
        }
        ExitCode::FAILURE
    }
}
