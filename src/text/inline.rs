//! Edits `[a, b]` and `{ a = 1 }` item by item, keeping their spacing and comments.

use toml_parser::lexer::TokenKind;

use super::outline;

/// The source of an array or an inline table.
pub struct Inline<'a> {
    brackets: (&'a str, &'a str),
    pub items: Vec<InlineItem<'a>>,
    trailing_comma: bool,
    /// What stands between the last item and the closing bracket.
    tail: &'a str,
}

#[derive(Clone, Default)]
pub struct InlineItem<'a> {
    /// Spaces, line ends and comments before it.
    lead: &'a str,
    /// As it was read; empty for a new item.
    pub source: &'a str,
    pub body: String,
    /// Spaces, line ends and comments between it and its comma.
    trail: &'a str,
    /// A comment on its own line, after the comma.
    comment: &'a str,
}

impl<'a> Inline<'a> {
    /// `raw` is valid TOML that starts with `[` or `{`.
    pub fn split(raw: &'a str) -> Self {
        let inside = &raw[1..raw.len() - 1];
        let mut bodies: Vec<std::ops::Range<usize>> = Vec::new();
        let (mut depth, mut comma) = (0, Some(0));
        let mut commas = Vec::new();
        for token in outline::tokens(inside) {
            let at = outline::range(token);
            match token.kind() {
                TokenKind::Whitespace
                | TokenKind::Comment
                | TokenKind::Newline
                | TokenKind::Eof => continue,
                TokenKind::Comma if depth == 0 => {
                    comma = Some(at.end);
                    commas.push(at.end);
                    continue;
                }
                TokenKind::LeftSquareBracket | TokenKind::LeftCurlyBracket => depth += 1,
                TokenKind::RightSquareBracket | TokenKind::RightCurlyBracket => depth -= 1,
                _ => {}
            }
            match bodies.last_mut() {
                Some(body) if comma.is_none() => body.end = at.end,
                _ => bodies.push(at),
            }
            comma = None;
        }
        let mut items = Vec::new();
        let mut read_to = 0;
        for (index, body) in bodies.iter().enumerate() {
            let after = commas.get(index).copied().unwrap_or(body.end);
            let gap = &inside[after..bodies.get(index + 1).map_or(inside.len(), |next| next.start)];
            let comment = gap.lines().next().filter(|line| line.contains('#')).unwrap_or_default();
            let source = &inside[body.clone()];
            let trail =
                commas.get(index).map_or("", |after_comma| &inside[body.end..after_comma - 1]);
            items.push(InlineItem {
                lead: &inside[read_to..body.start],
                source,
                body: source.to_owned(),
                trail,
                comment,
            });
            read_to = after + comment.len();
        }
        let trailing_comma = !items.is_empty() && commas.len() == items.len();
        Self {
            brackets: (&raw[..1], &raw[raw.len() - 1..]),
            items,
            trailing_comma,
            tail: &inside[read_to..],
        }
    }

    /// A new item, indented like the last one.
    pub fn item(&self, body: String) -> InlineItem<'a> {
        let own_line = self.items.last().and_then(|last| {
            let newline = last.lead.rfind('\n')?;
            Some(&last.lead[newline - usize::from(last.lead[..newline].ends_with('\r'))..])
        });
        InlineItem { lead: own_line.unwrap_or(" "), source: "", body, trail: "", comment: "" }
    }

    /// The source again, with these items.
    pub fn join(&self, items: &[InlineItem], line_end: &str) -> String {
        let mut text = self.brackets.0.to_owned();
        let mut in_comment = false;
        let mut push = |text: &mut String, part: &str, comment: &str| {
            if std::mem::replace(&mut in_comment, !comment.is_empty())
                && !part.trim_start_matches([' ', '\r']).starts_with('\n')
            {
                text.push_str(line_end);
            }
            text.extend([part, comment]);
        };
        let padding = if self.brackets.0 == "{" { " " } else { "" };
        let first_lead = self.items.first().map_or(padding, |first| first.lead);
        for (index, item) in items.iter().enumerate() {
            let lead = match (index, item.lead) {
                (0, " ") if matches!(first_lead, "" | " ") => first_lead,
                (1.., "") if self.items.get(1).is_none_or(|second| !second.lead.is_empty()) => " ",
                (_, lead) => lead,
            };
            let comma = if index + 1 < items.len() || self.trailing_comma { "," } else { "" };
            push(&mut text, &format!("{lead}{}{}{comma}", item.body, item.trail), item.comment);
        }
        let tail = if self.items.is_empty() && self.tail.is_empty() { padding } else { self.tail };
        push(&mut text, &format!("{tail}{}", self.brackets.1), "");
        text
    }
}
