//! Finds where TOML's headers and pairs lie, from tokens alone and in constant memory.

use std::borrow::Cow;
use std::ops::Range;

use rustc_hash::FxHashMap;
use toml_parser::Source;
use toml_parser::lexer::{Lexer, Token, TokenKind};

/// One header or `key = value`, however many lines it takes.
#[derive(Debug, Clone, Default)]
pub struct Statement {
    /// Its whole lines, with the last line end.
    pub lines: Range<usize>,
    /// A header with its brackets, or a pair's key.
    pub key: Range<usize>,
    /// `None` for a header.
    pub value: Option<Range<usize>>,
    /// Its parse cost: a rough measure of the memory that parsing it takes.
    pub parse_cost: usize,
}

pub fn tokens(text: &str) -> Lexer<'_> {
    Source::new(text).lex()
}

pub fn range(token: Token) -> Range<usize> {
    token.span().start()..token.span().end()
}

/// A table costs the parser about ten times what a token does, and any dot may open one.
fn parse_cost(token: Token) -> usize {
    match token.kind() {
        TokenKind::LeftCurlyBracket | TokenKind::Dot => 9,
        TokenKind::LeftSquareBracket => 3,
        _ => 1,
    }
}

/// The statements of `text` in order. Text that is not TOML still yields something, for the parser
/// to refuse.
pub fn statements(text: &str) -> impl Iterator<Item = Statement> {
    let mut tokens = tokens(text);
    let mut line_start = 0;
    std::iter::from_fn(move || {
        let mut found = Statement::default();
        let (mut begun, mut depth) = (false, 0_usize);
        for token in tokens.by_ref() {
            let at = range(token);
            found.parse_cost += parse_cost(token);
            match token.kind() {
                TokenKind::Newline | TokenKind::Eof if depth == 0 => {
                    found.lines = std::mem::replace(&mut line_start, at.end)..at.end;
                    if begun {
                        return Some(found);
                    }
                    continue;
                }
                TokenKind::Whitespace
                | TokenKind::Comment
                | TokenKind::Newline
                | TokenKind::Eof => continue,
                TokenKind::Equals if begun && depth == 0 && found.value.is_none() => {
                    found.value = Some(at.end..at.end);
                    continue;
                }
                TokenKind::LeftSquareBracket | TokenKind::LeftCurlyBracket => depth += 1,
                TokenKind::RightSquareBracket | TokenKind::RightCurlyBracket => {
                    depth = depth.saturating_sub(1)
                }
                _ => {}
            }
            match &mut found.value {
                Some(value) if value.start == value.end => *value = at,
                Some(value) => value.end = at.end,
                None if begun => found.key.end = at.end,
                None => found.key = at,
            }
            begun = true;
        }
        begun.then_some(Statement { lines: line_start..text.len(), ..found })
    })
}

/// A statement with the keys that lead to it.
pub struct KeyedStatement {
    /// From the table that the block belongs to, down to this header or pair.
    pub path: Vec<String>,
    /// How many keys of the path its header gives.
    pub from_header: usize,
    pub statement: Statement,
}

/// The statements of one block of a table whose own header is `depth` keys long.
pub fn keyed_statements(block: &str, depth: usize) -> impl Iterator<Item = KeyedStatement> {
    let mut header = Vec::new();
    statements(block).map(move |statement| {
        let keys = path(&block[statement.key.clone()]).map(String::from);
        let path = if statement.value.is_some() {
            header.iter().cloned().chain(keys).collect()
        } else {
            header = keys.skip(depth).collect();
            header.clone()
        };
        KeyedStatement { path, from_header: header.len(), statement }
    })
}

/// Where each comment is, without its line end.
pub fn comments(text: &str) -> impl Iterator<Item = Range<usize>> {
    tokens(text).filter(|token| token.kind() == TokenKind::Comment).map(range)
}

/// The comments of `old` that `new` does not have.
pub fn lost_comments<'a>(old: &'a str, new: &str) -> Vec<&'a str> {
    let mut kept: FxHashMap<&str, usize> = FxHashMap::default();
    for comment in comments(new).map(|at| &new[at]) {
        *kept.entry(comment).or_default() += 1;
    }
    let mut lost = Vec::new();
    for comment in comments(old).map(|at| &old[at]) {
        match kept.get_mut(comment) {
            Some(count @ 1..) => *count -= 1,
            _ => lost.push(comment),
        }
    }
    lost
}

/// The parse cost of all of `text`.
pub fn total_parse_cost(text: &str) -> usize {
    tokens(text).map(parse_cost).sum()
}

/// The keys of a header or of a dotted key, unquoted.
pub fn path(key: &str) -> impl Iterator<Item = Cow<'_, str>> {
    let is_key = |token: &Token| {
        matches!(token.kind(), TokenKind::Atom | TokenKind::BasicString | TokenKind::LiteralString)
    };
    tokens(key).filter(is_key).filter_map(move |token| {
        let mut decoded = Cow::Borrowed("");
        Source::new(key).get(token)?.decode_key(&mut decoded, &mut ());
        Some(decoded)
    })
}
