//! Finds every path that a Rust file names, for the test of the architecture.
//!
//! It reads tokens and not a syntax tree, so that it also sees inside macros and attributes.

use proc_macro2::{Delimiter, Group, Literal, Spacing, TokenStream, TokenTree};

pub struct Mention {
    /// Its segments, with `self` and `super` resolved. A glob is the path before its `*`, and a
    /// macro that is called by its bare name is taken to be in `std`.
    pub path: Vec<String>,
    /// Whether it is in a `use` or an `extern crate`.
    pub is_import: bool,
}

/// The paths in the source of `module`, whose own path starts with `crate`.
pub fn mentions(source: &str, module: &[String]) -> Vec<Mention> {
    let mut scanner = Scanner { module: module.to_vec(), mentions: Vec::new() };
    scanner.scan(&tokens_of(source));
    scanner.mentions
}

pub fn tokens_of(source: &str) -> Vec<TokenTree> {
    source.parse::<TokenStream>().unwrap().into_iter().collect()
}

struct Scanner {
    /// The module that the tokens in hand belong to.
    module: Vec<String>,
    mentions: Vec<Mention>,
}

impl Scanner {
    fn scan(&mut self, mut tokens: &[TokenTree]) {
        use TokenTree::{Group, Ident, Literal};
        loop {
            tokens = match tokens {
                [] => return,
                [Ident(word), Ident(name), Group(body), rest @ ..] if word == "mod" => {
                    self.module.push(name.to_string());
                    self.scan(&inside(body));
                    self.module.pop();
                    rest
                }
                [Ident(word), rest @ ..] if word == "use" => self.import(&[], rest),
                [Ident(first), Ident(second), rest @ ..]
                    if first == "extern" && second == "crate" =>
                {
                    self.import(&[], rest)
                }
                [Ident(_), ..] => self.path_in_code(tokens),
                [Group(group), rest @ ..] => {
                    self.scan(&inside(group));
                    rest
                }
                [Literal(literal), rest @ ..] => {
                    self.path_in_string(literal);
                    rest
                }
                [_, rest @ ..] => rest,
            };
        }
    }

    /// Reads one tree of a `use`, such as `a::{b, c::*}`, and returns the tokens after it.
    fn import<'a>(&mut self, prefix: &[String], tokens: &'a [TokenTree]) -> &'a [TokenTree] {
        let mut path = prefix.to_vec();
        let rest = read_segments(tokens, &mut path);
        if let [TokenTree::Group(group), after @ ..] = rest
            && group.delimiter() == Delimiter::Brace
        {
            for branch in inside(group).split(is_comma) {
                // A trailing comma leaves an empty branch.
                if !branch.is_empty() {
                    self.import(&path, branch);
                }
            }
            return after;
        }
        self.record(path, true);
        rest
    }

    /// Reads the path of a type, a value or a macro, and returns the tokens after it.
    fn path_in_code<'a>(&mut self, tokens: &'a [TokenTree]) -> &'a [TokenTree] {
        let mut path = Vec::new();
        let rest = read_segments(tokens, &mut path);
        if path.len() == 1 && starts_macro_call(rest) {
            path.insert(0, "std".to_owned());
        }
        self.record(path, false);
        rest
    }

    /// An attribute may give a path as a string, as `#[serde(with = "a::b")]` does.
    fn path_in_string(&mut self, literal: &Literal) {
        let text = literal.to_string();
        let path: Vec<String> = text.trim_matches('"').split("::").map(str::to_owned).collect();
        if path.len() > 1 && path.iter().all(|segment| is_identifier(segment)) {
            self.record(path, false);
        }
    }

    fn record(&mut self, written: Vec<String>, is_import: bool) {
        let mut path = Vec::new();
        if written.first().is_some_and(|first| first == "self" || first == "super") {
            path.clone_from(&self.module);
        }
        for segment in written {
            if segment == "super" {
                path.pop();
            } else if segment != "self" {
                path.push(segment);
            }
        }
        self.mentions.push(Mention { path, is_import });
    }
}

/// Adds the segments of `a::b::c` to `path`, and returns the tokens after them. It also takes a
/// `::` at either end.
fn read_segments<'a>(tokens: &'a [TokenTree], path: &mut Vec<String>) -> &'a [TokenTree] {
    let mut rest = after_separator(tokens).unwrap_or(tokens);
    while let [TokenTree::Ident(segment), after @ ..] = rest {
        path.push(segment.to_string().trim_start_matches("r#").to_owned());
        match after_separator(after) {
            Some(next) => rest = next,
            None => return after,
        }
    }
    rest
}

/// The tokens after a leading `::`, if there is one.
fn after_separator(tokens: &[TokenTree]) -> Option<&[TokenTree]> {
    match tokens {
        [TokenTree::Punct(first), TokenTree::Punct(second), rest @ ..]
            if first.as_char() == ':'
                && first.spacing() == Spacing::Joint
                && second.as_char() == ':' =>
        {
            Some(rest)
        }
        _ => None,
    }
}

fn starts_macro_call(tokens: &[TokenTree]) -> bool {
    matches!(tokens, [TokenTree::Punct(mark), TokenTree::Group(_), ..] if mark.as_char() == '!')
}

fn is_comma(token: &TokenTree) -> bool {
    matches!(token, TokenTree::Punct(mark) if mark.as_char() == ',')
}

fn is_identifier(text: &str) -> bool {
    !text.is_empty() && text.chars().all(|letter| letter.is_alphanumeric() || letter == '_')
}

fn inside(group: &Group) -> Vec<TokenTree> {
    group.stream().into_iter().collect()
}
