//! Text on its way into XML.

use std::borrow::Cow;

/// Whether XML 1.0 can hold a character at all, even escaped.
pub(crate) fn can_hold(character: char) -> bool {
    matches!(character, '\t' | '\n' | '\r' | ' '..='\u{fffd}' | '\u{10000}'..)
}

/// Escapes text for use between tags or in an attribute. A character that XML cannot hold becomes
/// `?`.
pub(crate) fn escape(text: &str) -> Cow<'_, str> {
    let is_plain =
        |character: char| character >= ' ' && can_hold(character) && !"<>&\"'".contains(character);
    if text.chars().all(is_plain) {
        return text.into();
    }
    let mut escaped = String::with_capacity(text.len());
    for character in text.chars() {
        match character {
            '<' => escaped += "&lt;",
            '>' => escaped += "&gt;",
            '&' => escaped += "&amp;",
            '"' => escaped += "&quot;",
            _ if is_plain(character) => escaped.push(character),
            _ if can_hold(character) => escaped += &format!("&#{};", u32::from(character)),
            _ => escaped.push('?'),
        }
    }
    escaped.into()
}
