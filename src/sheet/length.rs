//! Lengths, held as whole millimetres so that no comparison needs an epsilon.

use std::fmt;
use std::ops::{Add, Neg, Sub};
use std::str::FromStr;

use super::ValueError;
use super::limits::Limit;

/// A height, width or difference of them. It displays as `1.2 m`.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Length(i32);

impl Length {
    pub const ZERO: Self = Self(0);
    /// Open sky, and the longest length there is.
    pub const SKY: Self = Self::metres(1000);

    pub const fn millimetres(count: i32) -> Self {
        Self(count)
    }

    pub const fn metres(count: i32) -> Self {
        Self(count * 1000)
    }

    /// The nearest millimetre, halves away from zero.
    pub(crate) fn from_metres(metres: f64) -> Result<Self, ValueError> {
        if !metres.is_finite() {
            return Err(ValueError::out_of_range("a length must be finite", metres));
        }
        // Rounding the decimal digits gets 1.0005 right, which multiplying the float does not.
        let digits = metres.abs().to_string();
        let (whole, fraction) = digits.split_once('.').unwrap_or((&digits, ""));
        let whole: u16 = whole.parse().map_err(|_| Limit::Length)?;
        let fraction = fraction
            .bytes()
            .chain([b'0'; 4])
            .take(4)
            .fold(0, |sum, digit| sum * 10 + i32::from(digit - b'0'));
        let size = i32::from(whole) * 1000 + (fraction + 5) / 10;
        Ok(Self(if metres < 0.0 { -size } else { size }).within_limits()?)
    }

    /// This length, if a sheet may hold it.
    pub(crate) fn within_limits(self) -> Result<Self, Limit> {
        if self.abs() <= Self::SKY { Ok(self) } else { Err(Limit::Length) }
    }

    pub const fn in_millimetres(self) -> i32 {
        self.0
    }

    pub fn in_metres(self) -> f64 {
        f64::from(self.0) / 1000.0
    }

    pub fn abs(self) -> Self {
        Self(self.0.abs())
    }

    /// `self × numerator ÷ denominator`, rounded down.
    pub(crate) fn scaled(self, numerator: i64, denominator: i64) -> Self {
        let scaled = (i64::from(self.0) * numerator).div_euclid(denominator);
        Self(scaled.clamp(i32::MIN.into(), i32::MAX.into()) as i32)
    }

    /// The metres without their unit, as TOML writes a float: `2.0`, `1.48`.
    pub fn number(self) -> String {
        format!("{:?}", self.in_metres())
    }
}

impl fmt::Display for Length {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} m", self.number())
    }
}

impl FromStr for Length {
    type Err = ValueError;

    /// Reads `2.5`, `2,5` and `2.5m` alike.
    fn from_str(text: &str) -> Result<Self, ValueError> {
        let number =
            text.trim().trim_end_matches(['m', 'M']).trim_end().replace(',', ".").replace('−', "-");
        let Ok(metres) = number.parse() else {
            return Err(ValueError::malformed(text, "is not a length; write metres, as in 2.5"));
        };
        Self::from_metres(metres)
    }
}

impl Add for Length {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self(self.0 + other.0)
    }
}

impl Sub for Length {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self(self.0 - other.0)
    }
}

impl Neg for Length {
    type Output = Self;

    fn neg(self) -> Self {
        Self(-self.0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn halves_round_away_from_zero() {
        for (metres, millimetres) in
            [(1.0005, 1001), (-1.0005, -1001), (0.0004, 0), (1.48, 1480), (1e-9, 0)]
        {
            assert_eq!(Length::from_metres(metres), Ok(Length(millimetres)), "{metres}");
        }
    }

    #[test]
    fn typed_lengths_read_alike() {
        for text in ["2.5", "2,5", "2.5m", " 2.5 m "] {
            assert_eq!(text.parse(), Ok(Length(2500)));
        }
        for text in ["", "tall", "inf", "nan", "1000.001", "1e300"] {
            assert!(text.parse::<Length>().is_err(), "{text}");
        }
    }
}
