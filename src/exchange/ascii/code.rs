//! Takes rows out of the source code that holds them.

/// What opens and closes a string of several lines.
const LONG_QUOTES: [&str; 3] = ["\"\"\"", "'''", "`"];
const PUNCTUATION: [char; 7] = [',', ';', '+', ']', '}', ')', ' '];

/// Takes off the code that shares a line with the first or last row of a long string, or of an
/// array of arrays.
pub(crate) fn strip_ends(lines: &mut [&str]) {
    let mut open = None;
    for line in lines {
        let is_name = |name: &str| {
            name.contains(char::is_alphabetic) && !name.contains(['#', '|']) && !name.contains("..")
        };
        let value = line
            .split_once('=')
            .filter(|(name, _)| is_name(name))
            .map_or("", |(_, value)| value.trim_start());
        let row = if let Some(quote) = open {
            let Some((row, _)) = line.split_once(quote) else { continue };
            open = None;
            row
        } else if let Some(quote) = LONG_QUOTES.into_iter().find(|quote| value.starts_with(quote)) {
            let row = &value[quote.len()..];
            open = (!row.contains(quote)).then_some(quote);
            if open.is_none() { "" } else { row.trim_end_matches('\\') }
        } else if ["[[", "{{"].iter().any(|brackets| value.starts_with(brackets))
            && value.ends_with(',')
        {
            value
        } else {
            continue;
        };
        if !row.trim().is_empty() {
            *line = row.trim_end();
        }
    }
}

/// The code before the one string in a line such as `level = ["####",  # the top`, and the text of
/// that string.
pub(crate) fn quoted_row(line: &str) -> Option<(&str, &str)> {
    let (before, rest) = line.split_at(line.find(['"', '\''])?);
    let (quote, rest) = rest.split_at(1);
    let before = before.trim();
    let before = if before.starts_with("/*") && before.ends_with("*/") { "" } else { before };
    let ends_line = |after: &str| {
        let remark = after.trim_start_matches(PUNCTUATION);
        remark.is_empty()
            || (remark.len() < after.len()
                && ["# ", "//", "/*", "--"].iter().any(|it| remark.starts_with(it)))
    };
    let (end, _) = rest.match_indices(quote).take(64).find(|(at, _)| ends_line(&rest[at + 1..]))?;
    let row = rest[..end].strip_suffix("\\n").unwrap_or(&rest[..end]);
    let is_list = [",", ", "].iter().any(|comma| row.contains(&format!("{quote}{comma}{quote}")));
    (!is_list && (before.is_empty() || before.ends_with(['[', '(', '{', '='])))
        .then_some((before, row))
}

/// The items of a row such as `1,0,1` or `['#', '.', '#'],`.
pub(crate) fn cells(row: &str) -> impl Iterator<Item = &str> {
    row.split_terminator(',').map(|cell| {
        let cell = cell.trim_matches([' ', '[', ']', '{', '}', ';']);
        ['"', '\'']
            .into_iter()
            .find_map(|quote| cell.strip_prefix(quote)?.strip_suffix(quote))
            .unwrap_or(cell)
    })
}
