//! Small helpers for messages: suggestions, counts, and text that is safe to show.

use std::borrow::Cow;
use std::fmt::Display;
use std::hash::Hash;

use indexmap::IndexMap;

use super::ValueError;

/// Longer words are cut in messages and get no suggestion, so that a hostile file costs neither
/// screen nor time.
const LONGEST_WORD: usize = 60;

/// A word of up to this many letters is a near miss with one slip in it. A longer one may have two.
const SHORT_WORD: usize = 6;

/// The candidate that `word` is a near miss for, if there is one. Ties go to the first in the
/// alphabet.
///
/// A slip is one letter added, dropped or changed, or two that have changed places.
pub fn probably<'a>(word: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    if word.len() > LONGEST_WORD {
        return None;
    }
    let lower = word.to_lowercase();
    let letters = lower.chars().count();
    let most_slips = if letters <= SHORT_WORD { 1 } else { 2 };
    let alike = candidates
        .into_iter()
        .filter(|candidate| candidate.chars().count().abs_diff(letters) <= most_slips);
    let scored =
        alike.map(|candidate| (strsim::osa_distance(&lower, &candidate.to_lowercase()), candidate));
    let (slips, best) = scored.min()?;
    (slips <= most_slips && slips < best.chars().count() && best != word).then_some(best)
}

/// ``; did you mean `x`?`` or nothing, to end a message with.
pub(crate) fn suggestion<'a>(word: &str, candidates: impl IntoIterator<Item = &'a str>) -> String {
    probably(word, candidates)
        .map(|meant| format!("; did you mean {}?", quoted(meant)))
        .unwrap_or_default()
}

/// ``a thing needs `at` ``, naming the key among those `found` that may be a slip for it.
pub(crate) fn needs<'a>(what: &str, key: &str, found: impl IntoIterator<Item = &'a str>) -> String {
    let slip = found.into_iter().filter(|found| probably(found, [key]).is_some()).min();
    format!(
        "{what} needs `{key}`{}",
        slip.map(|slip| format!("; is {} meant to be that?", quoted(slip))).unwrap_or_default()
    )
}

/// The option with this name in any letter case, or a complaint that suggests one or lists them
/// all.
pub(crate) fn choose<T: Copy>(
    what: &str,
    word: &str,
    options: &[T],
    name: fn(T) -> &'static str,
) -> Result<T, ValueError> {
    for &option in options {
        if name(option).eq_ignore_ascii_case(word.trim()) {
            return Ok(option);
        }
    }
    let names: Vec<_> = options.iter().copied().map(name).collect();
    let help = match probably(word, names.iter().copied()) {
        Some(meant) => format!("did you mean {}?", quoted(meant)),
        None => format!("it is one of {}", names.join(", ")),
    };
    Err(ValueError::UnknownName { what: what.to_owned(), word: word.to_owned(), help })
}

/// A user's word in backticks, printable and of bounded length.
pub(crate) fn quoted(word: &str) -> String {
    match word.char_indices().nth(LONGEST_WORD) {
        Some((cut, _)) => format!("`{}...`", printable(&word[..cut])),
        None => format!("`{}`", printable(word)),
    }
}

/// Text on one line, with nothing in it that a terminal would obey.
pub(crate) fn printable(text: &str) -> Cow<'_, str> {
    let obeyed =
        |c: char| c.is_control() || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    if !text.contains(obeyed) {
        return Cow::Borrowed(text);
    }
    let stand_in = |c: char| if c.is_whitespace() { ' ' } else { '?' };
    text.chars().map(|c| if obeyed(c) { stand_in(c) } else { c }).collect()
}

/// `1 door`, `2 doors`, `2 fixes`.
pub(crate) fn count(number: usize, noun: &str) -> String {
    if number == 1 { format!("1 {noun}") } else { format!("{number} {}", plural(noun)) }
}

/// `doors`, `fixes`.
pub(crate) fn plural(noun: &str) -> String {
    let ending = if noun.ends_with(['x', 's']) || noun.ends_with("ch") { "es" } else { "s" };
    format!("{noun}{ending}")
}

/// `a door`, `an exit`.
pub(crate) fn one(noun: &str) -> String {
    let is_said_with_a_vowel = noun.starts_with(['a', 'e', 'i', 'o', 'u'])
        && !["uni", "use", "one-", "eu"].iter().any(|start| noun.starts_with(start));
    format!("{} {noun}", if is_said_with_a_vowel { "an" } else { "a" })
}

/// Like [`count`], with commas between the thousands: `1,240 squares`.
pub(crate) fn large_count(number: usize, noun: &str) -> String {
    let mut text = count(number, noun);
    let digits = number.to_string().len();
    for at in (1..digits).rev().filter(|at| (digits - at).is_multiple_of(3)) {
        text.insert(at, ',');
    }
    text
}

/// Each item once, in the order in which they first come, with how often it does.
pub(crate) fn tally<T: Hash + Eq>(items: impl IntoIterator<Item = T>) -> IndexMap<T, usize> {
    let mut counts = IndexMap::new();
    for item in items {
        *counts.entry(item).or_default() += 1;
    }
    counts
}

/// `rat`, or `2 rats`.
pub(crate) fn bare_or_count(number: usize, noun: &str) -> String {
    if number == 1 { noun.to_owned() } else { count(number, noun) }
}

/// `2 gems and an iron key`, from a noun for each of them.
pub(crate) fn inventory(nouns: impl IntoIterator<Item = String>) -> String {
    let some = |(noun, number): (String, usize)| match number {
        1 => one(&noun),
        _ => count(number, &noun),
    };
    list(tally(nouns).into_iter().map(some))
}

/// `a`, `a and b`, `a, b and c`; past six, the rest are counted.
pub(crate) fn list(items: impl IntoIterator<Item = impl Display>) -> String {
    let mut items = items.into_iter();
    let mut shown: Vec<String> = items.by_ref().take(6).map(|item| item.to_string()).collect();
    match items.count() {
        0 => {}
        more => shown.push(format!("{more} more")),
    }
    list_in_full(&shown)
}

/// `a, b and c`, however many there are.
pub(crate) fn list_in_full(items: &[String]) -> String {
    match items {
        [] => String::new(),
        [only] => only.clone(),
        [others @ .., last] => format!("{} and {last}", others.join(", ")),
    }
}

/// Printable lines of at most `columns`. A line never ends between a figure and its `m`, or inside
/// `crawl-step`.
pub fn wrap(text: &str, columns: usize) -> Vec<String> {
    const GLUE: char = '\u{a0}';
    let mut glued = String::new();
    for (index, word) in printable(text).split(' ').enumerate() {
        let is_unit = word.trim_end_matches([',', ';', '.', ')']) == "m"
            && glued.ends_with(|last: char| last.is_ascii_digit());
        if index > 0 {
            glued.push(if is_unit { GLUE } else { ' ' });
        }
        glued += word;
    }
    let options =
        textwrap::Options::new(columns.max(1)).word_splitter(textwrap::WordSplitter::NoHyphenation);
    textwrap::wrap(&glued, options).into_iter().map(|line| line.replace(GLUE, " ")).collect()
}
