//! How dangerous a monster is.

use std::fmt;
use std::iter::Sum;
use std::ops::AddAssign;

use toml::Value;

use super::value;

/// It has no unit: it only compares one fight with another. It is kept in hundredths, so that sums
/// are exact.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Threat(u64);

impl Threat {
    pub(crate) const KEY: &str = "threat";
    /// What the rules may give one monster, in words.
    pub(crate) const RANGE: &str = "a number from 0 to 1,000,000";

    /// `None` if it is not in that range.
    pub(crate) fn read(written: &Value) -> Option<Self> {
        let number = value::number(written).ok()?;
        if (0.0..=1e6).contains(&number) {
            Some(Self((number * 100.0).round() as u64))
        } else {
            None
        }
    }

    pub fn number(self) -> f64 {
        self.0 as f64 / 100.0
    }
}

impl AddAssign for Threat {
    fn add_assign(&mut self, other: Self) {
        self.0 += other.0;
    }
}

impl Sum for Threat {
    fn sum<I: Iterator<Item = Self>>(parts: I) -> Self {
        Self(parts.map(|part| part.0).sum())
    }
}

impl fmt::Display for Threat {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.number().fmt(f)
    }
}
