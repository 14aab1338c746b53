//! A fast parser for things that are written exactly as the editor writes them. On a large sheet,
//! nearly all are.
//!
//! When it returns a thing, the `toml` crate would give the same one. For any other spelling, and
//! for any mistake, it returns `None`, and the caller uses the `toml` crate.

use std::ops::Range;

use toml::Value;

use crate::sheet::{Field, FloorKey, Kind, SheetFormat, Square, Thing};

const HEADER: &str = "[[floor.thing]]";

pub(crate) struct ParsedThing {
    pub thing: Thing,
    /// Where its header is in its block.
    pub header: Range<usize>,
}

/// Parses a block of blank lines, one header and `key = value` lines.
pub(crate) fn parse(block: &str, floor: FloorKey, format: SheetFormat) -> Option<ParsedThing> {
    let header_start = block.bytes().position(|byte| byte == b'[')?;
    let only_blank_lines_above = block[..header_start].lines().all(str::is_empty);
    let mut lines = block[header_start..].lines();
    let header = lines.next()?;
    if !only_blank_lines_above || header != HEADER {
        return None;
    }

    // The kind says which keys there may be, and only the id is ever written above it.
    let mut line = lines.next()?;
    let mut id_line = None;
    if line.starts_with("id ") {
        id_line = Some(line);
        line = lines.next()?;
    }
    let kind: Kind = string(line.strip_prefix("kind = ")?)?.parse().ok()?;
    if !format.has_kind(kind) || SheetFormat::lets_own_kind_hide(kind) {
        return None;
    }

    let mut thing = Thing::new(kind, Square::default().on(floor));
    let mut seen = FieldSet { kind, bits: 0 };
    for line in id_line.into_iter().chain(lines) {
        let (key, source) = split_pair(line)?;
        let field = format.field(kind, key)?;
        if seen.contains(field) {
            return None;
        }
        seen.insert(field);
        field.set(&mut thing, Some(&value(source)?)).ok()?;
    }
    if !seen.contains(Field::At) {
        return None;
    }
    Some(ParsedThing { thing, header: header_start..header_start + HEADER.len() })
}

/// Some of the fields of one kind, with a bit for each, so that it needs no allocation.
struct FieldSet {
    kind: Kind,
    bits: u64,
}

impl FieldSet {
    fn bit(&self, field: Field) -> u64 {
        let index = self.kind.fields().take_while(|other| *other != field).count();
        1 << index
    }

    fn contains(&self, field: Field) -> bool {
        self.bits & self.bit(field) != 0
    }

    fn insert(&mut self, field: Field) {
        self.bits |= self.bit(field);
    }
}

/// The key of a `key = value` line, and the source of its value.
fn split_pair(line: &str) -> Option<(&str, &str)> {
    let key_end = line.bytes().position(|byte| byte == b' ')?;
    let source = line[key_end..].strip_prefix(" = ")?;
    Some((&line[..key_end], source))
}

/// A scalar, or a list of scalars.
fn value(source: &str) -> Option<Value> {
    let Some(after_bracket) = source.strip_prefix('[') else { return scalar(source) };
    let mut items = Vec::new();
    for item in after_bracket.strip_suffix(']')?.split(',') {
        items.push(scalar(item.trim_start_matches(' '))?);
    }
    Some(Value::Array(items))
}

/// A string, a whole number with no sign, `true` or `false`.
fn scalar(source: &str) -> Option<Value> {
    match source.as_bytes() {
        [b'"', ..] => string(source).map(Value::from),
        b"0" | [b'1'..=b'9', ..] => source.parse().ok().map(Value::Integer),
        _ => source.parse().ok().map(Value::Boolean),
    }
}

/// What stands between double quotes, if it has no escapes.
fn string(source: &str) -> Option<&str> {
    let inside = source.strip_prefix('"')?.strip_suffix('"')?;
    if inside.bytes().any(needs_escape) { None } else { Some(inside) }
}

fn needs_escape(byte: u8) -> bool {
    byte.is_ascii_control() || byte == b'"' || byte == b'\\'
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::text::read;

    /// Every character that means something to either parser, and some longer slips.
    const TYPOS: [&str; 20] = [
        "",
        " ",
        "\t",
        "\r",
        "\n",
        "\"",
        "\\",
        "#",
        ",",
        "0",
        "_",
        "-",
        "+",
        ".",
        "[",
        "]",
        "\u{7f}",
        "\nat = [1, 1]",
        "\nkind = \"pit\"",
        "99999999999999999999",
    ];

    /// A valid value for a field, as the editor writes it.
    fn sample(field: Field) -> &'static str {
        match field {
            Field::Id | Field::To => r#""gate""#,
            Field::At | Field::Size => "[10, 2]",
            Field::Rule | Field::Formation | Field::Type | Field::Lock | Field::Takes => {
                r#""Iron""#
            }
            Field::Name | Field::Note => r#""See {a}, b.""#,
            Field::Across => r#""x""#,
            Field::Span | Field::Needs | Field::Most | Field::Count | Field::Moves => "2",
            Field::PressedBy => r#""party""#,
            Field::Release => r#"{ shuts = ["a"] }"#,
            Field::OneWay | Field::Facing | Field::Side => r#""north""#,
            Field::Open => "false",
            Field::Once | Field::Keep | Field::Secret | Field::Drops | Field::On => "true",
            Field::Wire(_) | Field::Members | Field::Allow | Field::Gives => r#"["a", "é"]"#,
            Field::Props => "{ gold = 3 }",
        }
    }

    /// Every field that any kind has.
    fn all_fields() -> Vec<Field> {
        let mut fields = Vec::new();
        for field in Kind::ALL.into_iter().flat_map(Kind::fields) {
            if !fields.contains(&field) {
                fields.push(field);
            }
        }
        fields
    }

    /// The block of a thing that has `at` and one other field, which comes last.
    fn block_with(kind: Kind, field: Field, source: &str) -> String {
        let mut block = format!("\n{HEADER}\nkind = \"{}\"\n", kind.name());
        if field != Field::At {
            block += "at = [3, 0]\n";
        }
        block + &format!("{} = {source}\n", field.name())
    }

    /// Panics if the fast path takes the block and the `toml` crate reads it otherwise, or refuses
    /// it. Returns whether the fast path took it.
    fn assert_parsers_agree(block: &str, format: SheetFormat) -> bool {
        let floor = FloorKey::fresh();
        let Some(fast) = parse(block, floor, format) else { return false };

        // The comment turns the fast path off.
        let commented = format!("# slow\n{block}");
        assert!(parse(&commented, floor, format).is_none());
        let file = format!("format = {format}\n[[floor]]\nmap = '.'\n{commented}");
        let header_offset = file.len() - block.len() + fast.header.start;
        let header_line = file[..header_offset].matches('\n').count() + 1;

        let baseline = read(file.clone().into_bytes());
        let baseline = baseline.unwrap_or_else(|error| panic!("{error} in {file:?}"));
        assert_eq!(baseline.sheet().things.len(), 1, "{file:?}");
        let (key, slow) = baseline.sheet().things.get_min().unwrap();
        assert_eq!(fast.thing, Thing { floor, ..Thing::clone(slow) }, "{file:?}");
        assert_eq!(header_line, baseline.thing_position(*key, None).line, "{file:?}");
        true
    }

    /// Tries each typo before each character from `start` on, in its place, and at the end. Returns
    /// how many of those blocks the fast path took.
    fn assert_parsers_agree_on_typos(block: &str, start: usize, format: SheetFormat) -> usize {
        let mut ranges = vec![block.len()..block.len(); 1];
        for (offset, character) in block[start..].char_indices() {
            let offset = start + offset;
            ranges.push(offset..offset);
            ranges.push(offset..offset + character.len_utf8());
        }
        let mut taken = 0;
        for range in ranges {
            for typo in TYPOS {
                let mut mistyped = block.to_owned();
                mistyped.replace_range(range.clone(), typo);
                if assert_parsers_agree(&mistyped, format) {
                    taken += 1;
                }
            }
        }
        taken
    }

    #[test]
    fn it_takes_just_the_fields_that_each_kind_has_in_each_format() {
        for format in SheetFormat::all() {
            for kind in Kind::ALL {
                for field in all_fields() {
                    let block = block_with(kind, field, sample(field));
                    let is_known =
                        format.has_kind(kind) && format.field(kind, field.name()).is_some();
                    // It leaves tables to the `toml` crate, and the kinds that rules may hide.
                    let is_table = matches!(field, Field::Props | Field::Release);
                    let should_take =
                        is_known && !is_table && !SheetFormat::lets_own_kind_hide(kind);
                    let is_taken = assert_parsers_agree(&block, format);
                    assert_eq!(is_taken, should_take, "format {format}: {block}");
                }
            }
        }
    }

    #[test]
    fn it_agrees_with_the_toml_crate_on_any_value_in_any_field() {
        for format in SheetFormat::all() {
            for kind in Kind::ALL {
                for field in kind.fields() {
                    for source in all_fields().into_iter().map(sample) {
                        assert_parsers_agree(&block_with(kind, field, source), format);
                    }
                }
            }
        }
    }

    #[test]
    fn it_agrees_with_the_toml_crate_on_a_typo_in_any_field() {
        for format in SheetFormat::all() {
            for field in all_fields() {
                let mut blocks =
                    Kind::ALL.map(|kind| block_with(kind, field, sample(field))).to_vec();
                blocks.retain(|block| parse(block, FloorKey::fresh(), format).is_some());
                let Some(block) = blocks.first() else { continue };
                let last_line = block.trim_end().rfind('\n').unwrap();
                assert!(assert_parsers_agree_on_typos(block, last_line, format) > 0, "{block}");
            }
        }
    }

    #[test]
    fn it_agrees_with_the_toml_crate_on_a_typo_anywhere_in_a_block() {
        let blocks = [
            "\n[[floor.thing]]\nid = \"gate\"\nkind = \"door\"\nat = [10, 0]\nopened_by = [\"a\", \
             \"é\"]\nspan = 2\n",
            "\r\n[[floor.thing]]\r\nkind = \"cover\"\r\nat = [3, 2]\r\nopen = true\r\nnote = \
             \"See {a}, b.\"",
        ];
        for format in SheetFormat::all() {
            let mut taken = 0;
            for block in blocks {
                assert!(assert_parsers_agree(block, format), "{block}");
                taken += assert_parsers_agree_on_typos(block, 0, format);
            }
            assert!(taken > 300, "{taken}");
        }
    }
}
