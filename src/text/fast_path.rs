//! A fast parser for things that are written exactly as the editor writes them. On a large sheet,
//! nearly all are.
//!
//! When it returns a thing, the `toml` crate would give the same one. For any other spelling, and
//! for any mistake, it returns `None`, and the caller uses the `toml` crate.

use std::ops::Range;

use toml::Value;

use crate::sheet::{Field, FloorKey, Kind, SheetFormat, Square, Thing};

const HEADER: &str = "[[floor.thing]]";

/// Parses a block of blank lines, one header and `key = value` lines. Returns the thing and the
/// range of its header.
pub fn thing(block: &str, floor: FloorKey, format: SheetFormat) -> Option<(Thing, Range<usize>)> {
    let start = block.bytes().position(|byte| byte == b'[')?;
    let header = start..start + HEADER.len();
    let mut lines = block[start..].strip_prefix(HEADER)?.lines();
    (block[..start].lines().all(str::is_empty) && lines.next()?.is_empty()).then_some(())?;
    let mut pairs =
        lines.map(|line| line.split_at_checked(line.bytes().position(|byte| byte == b' ')?));
    // The kind says which keys there may be, and only the id is ever written above it.
    let first = pairs.next()??;
    let (id, (key, kind)) =
        if first.0 == "id" { (Some(first), pairs.next()??) } else { (None, first) };
    let kind: Kind = text(kind.strip_prefix(" = ").filter(|_| key == "kind")?)?.parse().ok()?;
    (kind.entry().since <= format).then_some(())?;
    let (mut thing, mut seen) =
        (Thing::new(kind, Square::default().on(floor)), Vec::with_capacity(8));
    for pair in id.map(Some).into_iter().chain(pairs) {
        let (key, rest) = pair?;
        let field = kind.field_in(format, key).filter(|field| !seen.contains(field))?;
        seen.push(field);
        field.set(&mut thing, Some(&value(rest.strip_prefix(" = ")?)?)).ok()?;
    }
    seen.contains(&Field::At).then_some((thing, header))
}

fn value(source: &str) -> Option<Value> {
    match source.strip_prefix('[').and_then(|inside| inside.strip_suffix(']')) {
        Some(items) => items
            .split(',')
            .map(|item| scalar(item.trim_start_matches(' ')))
            .collect::<Option<_>>()
            .map(Value::Array),
        None => scalar(source),
    }
}

fn scalar(source: &str) -> Option<Value> {
    match source.as_bytes() {
        [b'"', ..] => text(source).map(Value::from),
        b"0" | [b'1'..=b'9', ..] => source.parse().ok().map(Value::Integer),
        _ => source.parse().ok().map(Value::Boolean),
    }
}

/// What stands between double quotes, if it has no escapes.
fn text(source: &str) -> Option<&str> {
    let inside = source.strip_prefix('"')?.strip_suffix('"')?;
    inside
        .bytes()
        .all(|byte| !byte.is_ascii_control() && byte != b'"' && byte != b'\\')
        .then_some(inside)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::text::read;

    /// Reads the block as the only thing of a sheet. The comment above it turns the fast path off.
    fn read_with_toml_crate(block: &str, floor: FloorKey) -> Option<(Thing, usize)> {
        let baseline = read(format!("[[floor]]\nmap = '.'\n# slow\n{block}").into_bytes()).ok()?;
        let (key, thing) = baseline.sheet().things.get_min()?;
        Some((Thing { floor, ..Thing::clone(thing) }, baseline.thing_position(*key, None).line - 4))
    }

    #[test]
    fn it_reads_what_the_editor_writes_and_never_disagrees_with_the_crate() {
        let blocks = [
            "\n[[floor.thing]]\nid = \"gate\"\nkind = \"door\"\nat = [10, 0]\nopened_by = [\"a\", \
             \"é\"]\nspan = 2\n",
            "\r\n[[floor.thing]]\r\nkind = \"cover\"\r\nat = [3, 2]\r\nopen = true\r\nnote = \
             \"See {a}, b.\"",
        ];
        let typos = [
            "", " ", "\t", "\r", "\n", "\"", "\\", "#", ",", "0", "_", "-", "+", ".", "[", "]",
            "\u{7f}",
        ];
        let typos =
            [&typos[..], &["\nat = [1, 1]", "\nkind = \"pit\"", "99999999999999999999"]].concat();
        let (floor, mut agreed) = (FloorKey::fresh(), 0);
        for block in blocks {
            assert!(thing(block, floor, SheetFormat::One).is_some(), "{block}");
            let places =
                block.char_indices().flat_map(|(at, old)| [at..at, at..at + old.len_utf8()]);
            for place in places.chain(std::iter::once(block.len()..block.len())) {
                for typo in &typos {
                    let block = [&block[..place.start], typo, &block[place.end..]].concat();
                    let Some((fast, header)) = thing(&block, floor, SheetFormat::One) else {
                        continue;
                    };
                    let line = block[..header.start].matches('\n').count();
                    assert_eq!(
                        Some((fast, line)),
                        read_with_toml_crate(&block, floor),
                        "{block:?}"
                    );
                    agreed += 1;
                }
            }
        }
        assert!(agreed > 300, "{agreed}");
    }
}
