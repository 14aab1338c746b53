//! Edits `[a, b]` and `{ a = 1 }` item by item, keeping their spacing and comments.

use std::ops::Range;

use toml_parser::lexer::TokenKind;

use super::outline;

/// The source of an array or an inline table.
pub(crate) struct Inline<'a> {
    opening: &'a str,
    pub items: Vec<InlineItem<'a>>,
    has_trailing_comma: bool,
    /// What stands between the last item and the closing bracket.
    tail: &'a str,
    closing: &'a str,
}

/// A value of an array, or a pair of an inline table.
#[derive(Clone)]
pub(crate) struct InlineItem<'a> {
    /// The spaces, line ends and comments before it.
    lead: &'a str,
    /// The item as it was read. It is empty for a new item.
    pub source: &'a str,
    /// The item as it will be written.
    pub text: String,
    /// The spaces, line ends and comments between it and its comma.
    trail: &'a str,
    /// The comment that follows its comma on the same line.
    comment: &'a str,
}

/// Where an item and its comma lie between the brackets.
struct ItemSpan {
    range: Range<usize>,
    comma: Option<usize>,
}

impl<'a> Inline<'a> {
    /// `source` is valid TOML that starts with `[` or `{`.
    pub(crate) fn split(source: &'a str) -> Self {
        let (opening, rest) = source.split_at(1);
        let (inside, closing) = rest.split_at(rest.len() - 1);
        let spans = item_spans(inside);
        let mut items = Vec::new();
        let mut read_to = 0;
        for (index, span) in spans.iter().enumerate() {
            let mut trail = "";
            let mut end = span.range.end;
            if let Some(comma) = span.comma {
                trail = &inside[end..comma];
                end = comma + 1;
            }
            let next_start = spans.get(index + 1).map_or(inside.len(), |next| next.range.start);
            let comment = comment_on_first_line(&inside[end..next_start]);
            let lead = &inside[read_to..span.range.start];
            let source = &inside[span.range.clone()];
            items.push(InlineItem { lead, source, text: source.to_owned(), trail, comment });
            read_to = end + comment.len();
        }
        let has_trailing_comma = spans.last().is_some_and(|last| last.comma.is_some());
        Self { opening, items, has_trailing_comma, tail: &inside[read_to..], closing }
    }

    /// A new item. If the last one has a line of its own, so does this, with the same indent.
    pub(crate) fn new_item(&self, text: String) -> InlineItem<'a> {
        let mut lead = " ";
        if let Some(last) = self.items.last()
            && let Some(newline) = last.lead.rfind('\n')
        {
            let has_carriage_return = last.lead[..newline].ends_with('\r');
            let line_end = if has_carriage_return { newline - 1 } else { newline };
            lead = &last.lead[line_end..];
        }
        InlineItem { lead, source: "", text, trail: "", comment: "" }
    }

    /// The source again, with `items` in place of its own.
    pub(crate) fn join(&self, items: &[InlineItem], line_end: &str) -> String {
        let mut text = self.opening.to_owned();
        let mut ends_in_comment = false;
        for (index, item) in items.iter().enumerate() {
            let lead = self.lead_at(index, item);
            if ends_in_comment && !starts_new_line(lead) {
                text += line_end;
            }
            text += lead;
            text += &item.text;
            text += item.trail;
            if index + 1 < items.len() || self.has_trailing_comma {
                text.push(',');
            }
            text += item.comment;
            ends_in_comment = !item.comment.is_empty();
        }
        let was_empty = self.items.is_empty() && self.tail.is_empty();
        let tail = if was_empty { self.padding() } else { self.tail };
        if ends_in_comment && !starts_new_line(tail) {
            text += line_end;
        }
        text + tail + self.closing
    }

    /// What to write before an item that now stands at `index`. The first item is often spaced
    /// unlike the rest, so an item that becomes the first, or stops being it, changes its spacing.
    fn lead_at<'s>(&'s self, index: usize, item: &InlineItem<'s>) -> &'s str {
        if index == 0 {
            let first_lead = self.items.first().map_or(self.padding(), |first| first.lead);
            if item.lead == " " && first_lead.is_empty() {
                return "";
            }
        } else {
            let has_space_after_commas =
                self.items.get(1).is_none_or(|second| !second.lead.is_empty());
            if item.lead.is_empty() && has_space_after_commas {
                return " ";
            }
        }
        item.lead
    }

    /// What stands just inside the brackets, where the source does not show that.
    fn padding(&self) -> &'static str {
        if self.opening == "{" { " " } else { "" }
    }
}

/// Finds the items in what stands between the brackets.
fn item_spans(inside: &str) -> Vec<ItemSpan> {
    let mut spans: Vec<ItemSpan> = Vec::new();
    let mut depth = 0;
    for token in outline::tokens(inside) {
        if outline::is_layout(token.kind()) {
            continue;
        }
        depth = outline::depth_after(token.kind(), depth);
        let is_separator = token.kind() == TokenKind::Comma && depth == 0;
        let range = outline::range(token);
        match spans.last_mut() {
            Some(item) if is_separator => item.comma = Some(range.start),
            Some(item) if item.comma.is_none() => item.range.end = range.end,
            _ => spans.push(ItemSpan { range, comma: None }),
        }
    }
    spans
}

/// The first line of the gap after an item if that has a comment, and otherwise nothing.
fn comment_on_first_line(gap: &str) -> &str {
    match gap.lines().next() {
        Some(line) if line.contains('#') => line,
        _ => "",
    }
}

fn starts_new_line(gap: &str) -> bool {
    gap.trim_start_matches([' ', '\r']).starts_with('\n')
}
