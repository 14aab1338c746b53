//! The words of a command line.

use crate::editor::Outcome;
use crate::sheet::words;

/// The arguments that have not been read yet.
#[derive(Debug)]
pub struct Words<'a> {
    rest: &'a [String],
    usage: &'a str,
}

/// Splits at spaces. A quote opens only at the start of a word or after `=`, so `name=Bob's` needs
/// none. Between double quotes, `\n`, `\"` and `\\` are escapes. A word that ends in a comma runs
/// on, as in `3, 2`.
pub(crate) fn split(line: &str) -> Outcome<Vec<String>> {
    let mut words: Vec<String> = Vec::new();
    let mut word = None::<String>;
    let mut characters = line.chars();
    let mut was_quoted = false;
    while let Some(character) = characters.next() {
        let opens = matches!(character, '"' | '\'')
            && word.as_ref().is_none_or(|word| word.ends_with(['=', ',']));
        if opens {
            let word = word.get_or_insert_default();
            let text = read_quoted(&mut characters, character)?;
            // An item of a list keeps the quotes that tell its own commas from the list's.
            let is_item = word.ends_with(',') || characters.as_str().starts_with(',');
            *word += &if is_item && text.contains(',') { quote(&text) } else { text };
        } else if !character.is_whitespace() {
            word.get_or_insert_default().push(character);
        } else if let Some(list) = word.as_mut().filter(|word| word.ends_with(',') && !was_quoted) {
            list.push(' ');
        } else {
            words.extend(word.take());
        }
        was_quoted = opens;
    }
    words.extend(word);
    Ok(words)
}

fn read_quoted(characters: &mut std::str::Chars, quote: char) -> Outcome<String> {
    let mut word = String::new();
    loop {
        match characters.next().ok_or_else(|| format!("a {quote} is opened and never closed"))? {
            closing if closing == quote => return Ok(word),
            '\\' if quote == '"' => match characters.next() {
                Some('n') => word.push('\n'),
                Some(escaped @ ('"' | '\\')) => word.push(escaped),
                other => word.extend(std::iter::once('\\').chain(other)),
            },
            character => word.push(character),
        }
    }
}

/// Text as one word of a command line.
pub(crate) fn quote(text: &str) -> String {
    format!("\"{}\"", text.replace('\\', "\\\\").replace('"', "\\\"").replace('\n', "\\n"))
}

impl<'a> Words<'a> {
    pub fn new(rest: &'a [String], usage: &'a str) -> Self {
        Self { rest, usage }
    }

    pub fn peek(&self) -> Option<&'a str> {
        self.rest.first().map(String::as_str)
    }

    /// The next word. If there is none, the error shows the usage.
    pub fn take(&mut self) -> Outcome<&'a str> {
        self.rest
            .split_off_first()
            .map(String::as_str)
            .ok_or_else(|| format!("usage: {}", self.usage))
    }

    /// All that is left, joined with spaces. There must be a word.
    pub(crate) fn take_text(&mut self) -> Outcome<String> {
        let mut text = self.take()?.to_owned();
        while let Ok(word) = self.take() {
            text.extend([" ", word]);
        }
        Ok(text)
    }

    /// All that is left, as `key=value` or as the shell's `--key value`.
    pub(crate) fn take_flags(&mut self) -> Outcome<Vec<(String, String)>> {
        let mut pairs = Vec::new();
        while let Ok(word) = self.take() {
            let pair = word.trim_start_matches('-').split_once('=');
            let pair = pair.or_else(|| Some((word.strip_prefix("--")?, self.take().ok()?)));
            let (key, value) = pair.ok_or_else(|| self.not_a_pair(word))?;
            pairs.push((key.to_owned(), value.to_owned()));
        }
        Ok(pairs)
    }

    /// All that is left, as `key=value`. A word with no `=` continues the value before it.
    pub(crate) fn take_pairs(&mut self) -> Outcome<Vec<(String, String)>> {
        let mut pairs: Vec<(String, String)> = Vec::new();
        while let Ok(word) = self.take() {
            match (word.split_once('='), pairs.last_mut()) {
                (Some((key, value)), _) => pairs.push((key.to_owned(), value.to_owned())),
                (None, Some((_, value))) => value.extend([" ", word]),
                (None, None) => return Err(self.not_a_pair(word)),
            }
        }
        Ok(pairs)
    }

    /// All that is left as a key and its value, if it is several words and has no `=`.
    pub(crate) fn take_spaced_pair(&mut self) -> Option<(String, String)> {
        if self.rest.len() < 2 || self.rest.iter().any(|word| word.contains('=')) {
            return None;
        }
        Some((self.take().ok()?.to_owned(), self.take_text().ok()?))
    }

    fn not_a_pair(&self, word: &str) -> String {
        format!("{} is not key=value; usage: {}", words::quoted(word), self.usage)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn words_split_as_people_type_them() {
        assert_eq!(split("goto 3, 2").unwrap(), ["goto", "3, 2"]);
        assert_eq!(
            split(r#"set name=Bob's note="a \"b\"," x='c d'"#).unwrap(),
            ["set", "name=Bob's", r#"note=a "b","#, "x=c d"]
        );
        assert!(split("set note=\"open").is_err());
    }

    #[test]
    fn any_text_survives_quoting() {
        for text in ["", "a b", "\\n", "\"'\n\\", "ends,"] {
            assert_eq!(split(&format!("x {} y", quote(text))).unwrap(), ["x", text, "y"]);
        }
    }
}
