//! UTF-8 and UTF-16, with the byte-order mark remembered so that saving gives it back.

use super::{Position, ReadError};
use crate::sheet::limits::{self, Limit};

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Encoding {
    #[default]
    Utf8,
    Utf8WithMark,
    Utf16Little,
    Utf16Big,
}

/// The text in `bytes`, without its byte-order mark.
pub fn decode(mut bytes: Vec<u8>) -> Result<(String, Encoding), ReadError> {
    if bytes.len() > limits::FILE_BYTES {
        return Err(ReadError { position: Position::START, cause: Limit::FileBytes.into() });
    }
    match bytes.as_slice() {
        [0xff, 0xfe, rest @ ..] => Ok((utf16(rest, u16::from_le_bytes)?, Encoding::Utf16Little)),
        [0xfe, 0xff, rest @ ..] => Ok((utf16(rest, u16::from_be_bytes)?, Encoding::Utf16Big)),
        [0xef, 0xbb, 0xbf, ..] => Ok((utf8(bytes.split_off(3))?, Encoding::Utf8WithMark)),
        [1..=127, 0, _, 0, ..] | [0, 1..=127, 0, ..] => {
            Err(ReadError::at("", 0, "this looks like UTF-16 without its byte-order mark; save it as UTF-8"))
        }
        _ => Ok((utf8(bytes)?, Encoding::Utf8)),
    }
}

fn utf8(bytes: Vec<u8>) -> Result<String, ReadError> {
    String::from_utf8(bytes).map_err(|error| {
        let (good, bad) = error.as_bytes().split_at(error.utf8_error().valid_up_to());
        let cause = format!("the byte 0x{:02X} is not UTF-8; save the file as UTF-8", bad[0]);
        ReadError::at(&String::from_utf8_lossy(good), good.len(), cause)
    })
}

fn utf16(bytes: &[u8], unit: fn([u8; 2]) -> u16) -> Result<String, ReadError> {
    let (pairs, odd) = bytes.as_chunks();
    let mut text = String::with_capacity(pairs.len());
    for character in char::decode_utf16(pairs.iter().copied().map(unit)) {
        text.push(character.map_err(|_| ReadError::at(&text, text.len(), "half of a UTF-16 character"))?);
    }
    if odd.is_empty() { Ok(text) } else { Err(ReadError::at(&text, text.len(), "the UTF-16 text is cut short")) }
}

impl Encoding {
    pub fn encode(self, text: String) -> Vec<u8> {
        let units = || std::iter::once(0xfeff).chain(text.encode_utf16());
        match self {
            Self::Utf8 => text.into_bytes(),
            Self::Utf8WithMark => format!("\u{feff}{text}").into_bytes(),
            Self::Utf16Little => units().flat_map(u16::to_le_bytes).collect(),
            Self::Utf16Big => units().flat_map(u16::to_be_bytes).collect(),
        }
    }
}
