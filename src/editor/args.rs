//! The words of a command line.

use std::str::FromStr;

use super::Outcome;
use crate::sheet::words;

/// A command's arguments.
#[derive(Debug)]
pub struct Args {
    words: Vec<String>,
    usage: &'static str,
}

/// Splits at spaces. A quote opens only at the start of a word or after `=`, so `name=Bob's` needs none.
/// Between double quotes, `\n`, `\"` and `\\` are escapes. A word that ends in a comma runs on, as in `3, 2`.
pub fn split(line: &str) -> Outcome<Vec<String>> {
    let mut words: Vec<String> = Vec::new();
    let (mut word, mut characters) = (None::<String>, line.chars());
    let mut was_quoted = false;
    while let Some(character) = characters.next() {
        let opens = matches!(character, '"' | '\'') && word.as_ref().is_none_or(|word| word.ends_with(['=', ',']));
        if opens {
            read_quoted(&mut characters, character, word.get_or_insert_default())?;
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

fn read_quoted(characters: &mut std::str::Chars, quote: char, word: &mut String) -> Outcome {
    loop {
        match characters.next().ok_or_else(|| format!("a {quote} is opened and never closed"))? {
            closing if closing == quote => return Ok(()),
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
pub fn quote(text: &str) -> String {
    format!("\"{}\"", text.replace('\\', "\\\\").replace('"', "\\\"").replace('\n', "\\n"))
}

impl Args {
    /// Refuses more words than the usage shows.
    pub fn new(words: Vec<String>, usage: &'static str) -> Outcome<Self> {
        match words.get(usage.split(' ').count() - 1).filter(|_| !usage.contains("...")) {
            Some(extra) => Err(format!("{} is one word too many for: {usage}", words::quoted(extra))),
            None => Ok(Self { words, usage }),
        }
    }

    pub fn is_empty(&self) -> bool {
        self.words.is_empty()
    }

    pub fn get(&self, index: usize) -> Option<&str> {
        self.words.get(index).map(String::as_str)
    }

    pub fn word(&self, index: usize) -> Outcome<&str> {
        self.get(index).ok_or_else(|| format!("usage: {}", self.usage))
    }

    pub fn value<T: FromStr<Err = String>>(&self, index: usize) -> Outcome<T> {
        self.word(index)?.parse()
    }

    pub fn optional<T: FromStr<Err = String>>(&self, index: usize) -> Outcome<Option<T>> {
        self.get(index).map(str::parse).transpose()
    }

    /// A whole number from 1 up.
    pub fn count(&self, index: usize) -> Outcome<u16> {
        let word = self.word(index)?;
        word.parse()
            .ok()
            .filter(|count| *count > 0)
            .ok_or_else(|| format!("{} is not a count from 1 to 65535", words::quoted(word)))
    }

    /// One of the words that the usage lists at this place, as in `in|out`.
    pub fn choice(&self, index: usize) -> Outcome<Option<&'static str>> {
        let listed: Vec<_> =
            self.usage.split(' ').nth(index + 1).unwrap_or_default().trim_matches(['[', ']']).split('|').collect();
        self.get(index).map(|word| words::choose("word", word, &listed, |word| word)).transpose()
    }

    /// All the words as one text.
    pub fn text(&self) -> Option<String> {
        (!self.is_empty()).then(|| self.words.join(" "))
    }

    /// Options from `first` on, as `key=value` or as the command line's `--key value`.
    pub fn options(&self, first: usize) -> Outcome<Vec<(&str, String)>> {
        let mut words = self.words.iter().skip(first);
        let mut options = Vec::new();
        while let Some(word) = words.next() {
            let flagged =
                |words: &mut dyn Iterator<Item = &'_ String>| Some((word.strip_prefix("--")?, words.next()?.clone()));
            let paired = word.trim_start_matches('-').split_once('=').map(|(key, value)| (key, value.to_owned()));
            options.push(paired.or_else(|| flagged(&mut words)).ok_or_else(|| self.not_a_pair(word))?);
        }
        Ok(options)
    }

    fn not_a_pair(&self, word: &str) -> String {
        format!("{} is not key=value; usage: {}", words::quoted(word), self.usage)
    }

    /// The `key=value` words from `first` on. A word with no `=` goes on the value before it.
    pub fn pairs(&self, first: usize) -> Outcome<Vec<(&str, String)>> {
        let mut pairs: Vec<(&str, String)> = Vec::new();
        for word in self.words.iter().skip(first) {
            match (word.split_once('='), pairs.last_mut()) {
                (Some((key, value)), _) => pairs.push((key, value.to_owned())),
                (None, Some((_, value))) => value.extend([" ", word]),
                (None, None) => return Err(self.not_a_pair(word)),
            }
        }
        Ok(pairs)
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
