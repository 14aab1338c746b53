//! Finds where TOML's headers and pairs lie, from its tokens alone and without parsing any value.

use std::borrow::Cow;
use std::ops::Range;

use toml_parser::Source;
use toml_parser::lexer::{Lexer, Token, TokenKind};

use super::multiset::Multiset;

/// One header or `key = value`, however many lines it takes.
#[derive(Debug, Clone, Default)]
pub(crate) struct Statement {
    /// Its whole lines, with the last line end.
    pub lines: Range<usize>,
    /// A header with its brackets, or a pair's key.
    pub key: Range<usize>,
    /// `None` for a header.
    pub value: Option<Range<usize>>,
    /// A rough measure of the memory that parsing it takes.
    pub parse_cost: usize,
}

impl Statement {
    pub(crate) fn is_pair(&self) -> bool {
        self.value.is_some()
    }

    /// Where its last token ends. Only spaces, a comment and the line end can follow.
    pub(crate) fn end(&self) -> usize {
        self.value.as_ref().unwrap_or(&self.key).end
    }

    /// Adds a token to the value if the `=` has been read, and otherwise to the key.
    fn push_token(&mut self, token: Range<usize>, is_first: bool) {
        match &mut self.value {
            Some(value) if value.start == value.end => *value = token,
            Some(value) => value.end = token.end,
            None if is_first => self.key = token,
            None => self.key.end = token.end,
        }
    }
}

pub(crate) fn tokens(text: &str) -> Lexer<'_> {
    Source::new(text).lex()
}

pub(crate) fn range(token: Token) -> Range<usize> {
    token.span().start()..token.span().end()
}

/// Whether a token only lays the text out, and is no part of a key or a value.
pub(crate) fn is_layout(kind: TokenKind) -> bool {
    matches!(kind, TokenKind::Whitespace | TokenKind::Comment | TokenKind::Newline | TokenKind::Eof)
}

/// How many brackets are open after a token, if `depth` were open before it.
pub(crate) fn depth_after(kind: TokenKind, depth: usize) -> usize {
    match kind {
        TokenKind::LeftSquareBracket | TokenKind::LeftCurlyBracket => depth + 1,
        TokenKind::RightSquareBracket | TokenKind::RightCurlyBracket => depth.saturating_sub(1),
        _ => depth,
    }
}

/// A table costs the parser about ten times what a token does, and any dot may open one.
fn parse_cost(token: Token) -> usize {
    match token.kind() {
        TokenKind::LeftCurlyBracket | TokenKind::Dot => 9,
        TokenKind::LeftSquareBracket => 3,
        _ => 1,
    }
}

/// The parse cost of all of `text`.
pub(crate) fn total_parse_cost(text: &str) -> usize {
    tokens(text).map(parse_cost).sum()
}

/// The statements of `text` in order, found in constant memory. Text that is not TOML still yields
/// something, for the parser to refuse.
pub(crate) fn statements(text: &str) -> impl Iterator<Item = Statement> {
    Statements { tokens: tokens(text), line_start: 0, text_length: text.len() }
}

struct Statements<'a> {
    tokens: Lexer<'a>,
    line_start: usize,
    text_length: usize,
}

impl Iterator for Statements<'_> {
    type Item = Statement;

    fn next(&mut self) -> Option<Statement> {
        let mut statement = Statement::default();
        let mut has_begun = false;
        let mut depth = 0;
        for token in &mut self.tokens {
            let span = range(token);
            statement.parse_cost += parse_cost(token);
            match token.kind() {
                TokenKind::Newline | TokenKind::Eof if depth == 0 => {
                    statement.lines = self.line_start..span.end;
                    self.line_start = span.end;
                    if has_begun {
                        return Some(statement);
                    }
                }
                TokenKind::Equals if has_begun && depth == 0 && statement.value.is_none() => {
                    statement.value = Some(span.end..span.end);
                }
                kind if is_layout(kind) => {}
                kind => {
                    depth = depth_after(kind, depth);
                    statement.push_token(span, !has_begun);
                    has_begun = true;
                }
            }
        }
        if !has_begun {
            return None;
        }
        // A bracket was never closed, so the statement takes the rest of the text.
        statement.lines = self.line_start..self.text_length;
        Some(statement)
    }
}

/// A statement in one of a table's blocks, with the keys that lead to it.
pub(crate) struct KeyedStatement {
    /// The index of its block.
    pub block: usize,
    /// The keys from the table that owns the block down to this header or pair.
    pub path: Vec<String>,
    /// How many keys of the path its header gives.
    pub header_keys: usize,
    pub statement: Statement,
}

/// The statements in the blocks of a table whose own header is `depth` keys long.
pub(crate) fn keyed_statements(blocks: &[impl AsRef<str>], depth: usize) -> Vec<KeyedStatement> {
    let mut found = Vec::new();
    for (block, text) in blocks.iter().enumerate() {
        let text = text.as_ref();
        let mut header = Vec::new();
        for statement in statements(text) {
            let keys = path(&text[statement.key.clone()]).map(String::from);
            let mut path;
            if statement.is_pair() {
                path = header.clone();
                path.extend(keys);
            } else {
                path = keys.skip(depth).collect();
                header.clone_from(&path);
            }
            found.push(KeyedStatement { block, path, header_keys: header.len(), statement });
        }
    }
    found
}

/// The keys of a header or of a dotted key, unquoted.
pub(crate) fn path(source: &str) -> impl Iterator<Item = Cow<'_, str>> {
    tokens(source).filter_map(move |token| decode_key(source, token))
}

/// The key that a token spells, or `None` if the token is punctuation.
fn decode_key(source: &str, token: Token) -> Option<Cow<'_, str>> {
    let is_key =
        matches!(token.kind(), TokenKind::Atom | TokenKind::BasicString | TokenKind::LiteralString);
    if !is_key {
        return None;
    }
    let mut key = Cow::Borrowed("");
    Source::new(source).get(token)?.decode_key(&mut key, &mut ());
    Some(key)
}

/// Where each comment is, without its line end.
pub(crate) fn comments(text: &str) -> impl Iterator<Item = Range<usize>> {
    tokens(text).filter(|token| token.kind() == TokenKind::Comment).map(range)
}

/// The comments of `old` that `new` does not have.
pub(crate) fn lost_comments<'a>(old: &'a str, new: &str) -> Vec<&'a str> {
    let mut kept: Multiset<&str> = comments(new).map(|range| &new[range]).collect();
    let mut lost = Vec::new();
    for range in comments(old) {
        let comment = &old[range];
        let is_kept = kept.remove(&comment);
        if !is_kept {
            lost.push(comment);
        }
    }
    lost
}
