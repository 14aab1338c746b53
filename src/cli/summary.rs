//! The last line of `check`.

use std::fmt;

use crate::checks::{Fix, Safety};
use crate::sheet::{Severity, words};

#[derive(Default)]
pub(crate) struct CheckSummary {
    /// The faults that have been shown, by severity.
    pub counts: [usize; 3],
    /// Whether some check found more faults than are kept.
    pub has_overflowed: bool,
    pub folded: usize,
    safe_fixes: usize,
    unsafe_fixes: usize,
    pub sheets: usize,
    /// The sheets with an open question that no diagnostic tells of.
    pub unproven: usize,
    pub unreadable: usize,
}

impl CheckSummary {
    pub(crate) fn count_fix(&mut self, fix: &Fix) {
        match fix.safety {
            Safety::Safe => self.safe_fixes += 1,
            Safety::Unsafe => self.unsafe_fixes += 1,
        }
    }

    fn faults(&self) -> String {
        let mut counted = Vec::new();
        for (severity, count) in Severity::ALL.into_iter().zip(self.counts) {
            if count > 0 {
                counted.push(words::count(
                    count,
                    if severity == Severity::Info { "note" } else { severity.name() },
                ));
            }
        }
        if self.has_overflowed {
            format!("at least {}", words::list(counted))
        } else if !counted.is_empty() {
            words::list(counted)
        } else if self.unproven + self.unreadable > 0 {
            "nothing found".to_owned()
        } else {
            "no faults".to_owned()
        }
    }
}

impl fmt::Display for CheckSummary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} in {}", self.faults(), words::count(self.sheets, "sheet"))?;
        if self.unproven > 0 {
            write!(f, "; {} not proven", words::count(self.unproven, "sheet"))?;
        }
        if self.unreadable > 0 {
            write!(f, "; {} more could not be checked", self.unreadable)?;
        }
        if self.safe_fixes > 0 {
            write!(f, "; --fix has a fix for {}", self.safe_fixes)?;
        }
        if self.unsafe_fixes > 0 {
            write!(
                f,
                "; {} left for you to choose in the editor",
                words::count(self.unsafe_fixes, "unsafe fix")
            )?;
        }
        if self.folded > 0 {
            write!(f, "; --unfold shows {} more", self.folded)?;
        }
        Ok(())
    }
}
