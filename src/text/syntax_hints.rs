//! Explains a TOML syntax error by the mistake that probably caused it.

use crate::sheet::words;

/// The error message for a line, given the parser's own message.
pub fn cause(line: &str, parser_message: &str) -> String {
    let parser_message = words::printable(parser_message);
    if ["<<<<<<<", "|||||||", "=======", ">>>>>>>"].iter().any(|marker| line.starts_with(marker)) {
        super::git_markers::UNRESOLVED.to_owned()
    } else if line.starts_with("```") {
        "a Markdown code fence, which is not part of the file".to_owned()
    } else if line.contains('\0') {
        "bad TOML: this line has a zero byte, as UTF-16 without its byte-order mark does; save it \
         as UTF-8"
            .to_owned()
    } else if line.contains('\u{a0}') {
        format!(
            "bad TOML: {parser_message}; this line has a no-break space, as text from a web page \
             may"
        )
    } else if line.contains(['“', '”', '‘', '’']) {
        format!("bad TOML: {parser_message}; are the curly quotes meant to be straight ones?")
    } else if let Some(number) = malformed_number(line) {
        format!(
            "bad TOML: {} is no value; write a number as 0.5, with no unit, and a square as [3, 4]",
            words::quoted(number)
        )
    } else {
        format!("bad TOML: {parser_message}")
    }
}

/// A value such as `0,5`, `.5` or `0.5 m`.
fn malformed_number(line: &str) -> Option<&str> {
    let value = line.split('#').next()?.split_once('=')?.1.trim();
    let digits = value.trim_end_matches(['m', 'c', ' ']);
    let is_number = digits.contains(|c: char| c.is_ascii_digit())
        && digits.chars().all(|c| "0123456789-,. ".contains(c));
    (is_number && value.parse::<toml::Value>().is_err()).then_some(value)
}
