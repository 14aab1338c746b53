//! Explains a TOML syntax error by the mistake that probably caused it.

use super::git_markers;
use crate::sheet::words;

/// The error message for a line, given the parser's own message.
pub(crate) fn cause(line: &str, parser_message: &str) -> String {
    if git_markers::starts_with_marker(line) {
        return git_markers::UNRESOLVED.to_owned();
    }
    if line.starts_with("```") {
        return "a Markdown code fence, which is not part of the file".to_owned();
    }
    let explanation = explain(line, &words::printable(parser_message));
    format!("bad TOML: {explanation}")
}

fn explain(line: &str, parser_message: &str) -> String {
    if line.contains('\0') {
        return "this line has a zero byte, as UTF-16 without its byte-order mark does; save it as \
                UTF-8"
            .to_owned();
    }
    if line.contains('\u{a0}') {
        return format!(
            "{parser_message}; this line has a no-break space, as text from a web page may"
        );
    }
    if line.contains(['“', '”', '‘', '’']) {
        return format!("{parser_message}; are the curly quotes meant to be straight ones?");
    }
    if let Some(number) = malformed_number(line) {
        let number = words::quoted(number);
        return format!(
            "{number} is no value; write a number as 0.5, with no unit, and a square as [3, 4]"
        );
    }
    parser_message.to_owned()
}

/// The line's value, if that is one such as `0,5`, `.5` or `0.5 m`.
fn malformed_number(line: &str) -> Option<&str> {
    let without_comment = line.split('#').next()?;
    let (_, value) = without_comment.split_once('=')?;
    let value = value.trim();
    let without_unit = value.trim_end_matches(['m', 'c', ' ']);
    let has_digit = without_unit.chars().any(|character| character.is_ascii_digit());
    let looks_numeric = without_unit.chars().all(|character| "0123456789-,. ".contains(character));
    if has_digit && looks_numeric && value.parse::<toml::Value>().is_err() {
        return Some(value);
    }
    None
}
