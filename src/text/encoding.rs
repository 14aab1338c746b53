//! UTF-8 and UTF-16, with the byte-order mark remembered so that saving gives it back.

use encoding_rs::{DecoderResult, UTF_8, UTF_16BE, UTF_16LE};

use super::{Position, ReadError};
use crate::sheet::limits::{self, Limit};

const BYTE_ORDER_MARK: &str = "\u{feff}";

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(crate) enum Encoding {
    #[default]
    Utf8,
    Utf8WithMark,
    Utf16Little,
    Utf16Big,
}

/// The text in `bytes`, without its byte-order mark. A file with no mark is UTF-8.
pub(crate) fn decode(bytes: Vec<u8>) -> Result<(String, Encoding), ReadError> {
    if bytes.len() > limits::FILE_BYTES {
        return Err(ReadError { position: Position::START, cause: Limit::FileBytes.into() });
    }
    let encoding = Encoding::of(&bytes);
    // The decoder would copy the text, which for a large sheet is a tenth of the time that `check`
    // takes.
    if encoding == Encoding::Utf8 && str::from_utf8(&bytes).is_ok() {
        let text = String::from_utf8(bytes).expect("it is valid UTF-8");
        return Ok((text, encoding));
    }
    let text = encoding.decode_body(&bytes[encoding.mark().len()..])?;
    Ok((text, encoding))
}

impl Encoding {
    fn of(bytes: &[u8]) -> Self {
        let marked = [Self::Utf8WithMark, Self::Utf16Little, Self::Utf16Big];
        let found = marked.into_iter().find(|encoding| bytes.starts_with(encoding.mark()));
        found.unwrap_or(Self::Utf8)
    }

    /// The bytes that a file in this encoding starts with.
    fn mark(self) -> &'static [u8] {
        match self {
            Self::Utf8 => b"",
            Self::Utf8WithMark => BYTE_ORDER_MARK.as_bytes(),
            Self::Utf16Little => b"\xff\xfe",
            Self::Utf16Big => b"\xfe\xff",
        }
    }

    /// Decodes the bytes that follow the mark.
    fn decode_body(self, body: &[u8]) -> Result<String, ReadError> {
        let charset = match self {
            Self::Utf8 | Self::Utf8WithMark => UTF_8,
            Self::Utf16Little => UTF_16LE,
            Self::Utf16Big => UTF_16BE,
        };
        let mut decoder = charset.new_decoder_without_bom_handling();
        let capacity = decoder.max_utf8_buffer_length_without_replacement(body.len());
        let mut text = String::with_capacity(capacity.expect("the file is within the size limit"));
        let (result, read) = decoder.decode_to_string_without_replacement(body, &mut text, true);
        let DecoderResult::Malformed(bad_length, read_after) = result else { return Ok(text) };

        let first_bad = read - usize::from(bad_length + read_after);
        let cause = match body[first_bad..] {
            [byte, ..] if charset == UTF_8 => {
                format!("the byte 0x{byte:02X} is not UTF-8; save the file as UTF-8")
            }
            [_] => "the UTF-16 text is cut short".to_owned(),
            _ => "half of a UTF-16 character".to_owned(),
        };
        Err(ReadError::at(&text, text.len(), cause))
    }

    /// The bytes of `text`, with the byte-order mark.
    pub(crate) fn encode(self, text: String) -> Vec<u8> {
        match self {
            Self::Utf8 => text.into_bytes(),
            Self::Utf8WithMark => [self.mark(), text.as_bytes()].concat(),
            Self::Utf16Little => utf_16_units(&text).flat_map(u16::to_le_bytes).collect(),
            Self::Utf16Big => utf_16_units(&text).flat_map(u16::to_be_bytes).collect(),
        }
    }
}

/// The code units of the byte-order mark and of `text`. `encoding_rs` has no encoder for UTF-16.
fn utf_16_units(text: &str) -> impl Iterator<Item = u16> {
    BYTE_ORDER_MARK.encode_utf16().chain(text.encode_utf16())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_encoding_saves_as_it_came() {
        for encoding in
            [Encoding::Utf8, Encoding::Utf8WithMark, Encoding::Utf16Little, Encoding::Utf16Big]
        {
            for text in ["", "a", "é日\r\n🗝\u{feff}"] {
                let bytes = encoding.encode(text.to_owned());
                assert_eq!(decode(bytes), Ok((text.to_owned(), encoding)));
            }
        }
    }

    #[test]
    fn an_error_names_the_first_bad_byte_and_its_position() {
        let error = |bytes: &[u8]| decode(bytes.to_vec()).unwrap_err().to_string();
        assert!(error(b"\xef\xbb\xbfa\nb\xe6\x97").starts_with("2:2: the byte 0xE6"));
        assert!(error(b"\xf0\x9f\x97a\xff").starts_with("1:1: the byte 0xF0"));
        assert_eq!(error(b"\xff\xfea\0b"), "1:2: the UTF-16 text is cut short");
        for bytes in [
            &b"\xff\xfea\0\0\xd8b\0"[..],
            b"\xff\xfea\0\0\xd8",
            b"\xfe\xff\0a\xdc\0",
            b"\xfe\xff\0a\xd8\0\xd8\0",
        ] {
            assert_eq!(error(bytes), "1:2: half of a UTF-16 character");
        }
    }
}
