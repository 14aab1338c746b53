//! Reads a sheet. It accepts any spelling whose meaning is clear, and gives an error where it would
//! have to guess.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;

use toml::de::{DeTable, DeValue};

use super::baseline::{Block, Owner};
use super::cut::{Part, cut};
use super::fragment::Fragment;
use super::git_markers;
use super::{Baseline, ReadError, decode, fast_path, read_floor};
use crate::sheet::limits::{self, Limit};
use crate::sheet::{
    Expect, ExpectKey, Floor, FloorKey, Kind, KindTag, Link, Name, Rules, Sheet, SheetFormat,
    Square, Thing, ThingKey, Who, value,
};

/// Reads the bytes of a sheet file.
pub fn read(bytes: Vec<u8>) -> Result<Baseline, ReadError> {
    let (text, encoding) = decode(bytes)?;
    git_markers::refuse(&text)?;
    let mut reader =
        SheetReader { baseline: Baseline { encoding, ..Baseline::default() }, things: Vec::new() };
    let cuts = cut(&text)?;
    reader.read(&text, &cuts)?;
    reader.baseline.sheet.things = Arc::new(reader.things.into_iter().collect());
    Ok(Baseline { text, ..reader.baseline })
}

/// A thing's floor, and its blocks.
type ThingText = (usize, Vec<Range<usize>>);

/// Groups things so that small ones share a parse, and a large one has the memory to itself.
fn batches(mut things: &[ThingText]) -> impl Iterator<Item = &[ThingText]> {
    const BYTES: usize = 4_096;
    std::iter::from_fn(move || {
        let sizes = things.iter().scan(0, |total, (_, ranges)| {
            *total += ranges.iter().map(ExactSizeIterator::len).sum::<usize>();
            Some(*total)
        });
        things.split_off(..sizes.take_while(|total| *total <= BYTES).count().max(1))
    })
}

struct SheetReader {
    baseline: Baseline,
    things: Vec<(ThingKey, Arc<Thing>)>,
}

impl SheetReader {
    fn read(&mut self, text: &str, cuts: &[(Range<usize>, Part)]) -> Result<(), ReadError> {
        let mut non_things = Vec::new();
        let mut things: Vec<ThingText> = Vec::new();
        for (range, part) in cuts {
            match *part {
                Part::Thing { number, .. } if number < things.len() => {
                    things[number].1.push(range.clone())
                }
                Part::Thing { floor, .. } => things.push((floor, vec![range.clone()])),
                _ => non_things.push(range.clone()),
            }
        }
        let non_things = Fragment::new(text, non_things);
        let root = non_things.parse()?;
        self.read_root(&non_things, &root)?;
        let floors = self.read_floors(&non_things, &root)?;
        let expects = self.read_expects(&non_things, &root)?;

        let mut thing_keys = Vec::with_capacity(things.len());
        for batch in things.chunk_by(|(first, _), (second, _)| first == second).flat_map(batches) {
            let floor =
                floors.get(batch[0].0).filter(|(_, is_inline)| !is_inline).map(|(key, _)| *key);
            self.read_batch(text, batch, floor, &mut thing_keys)?;
        }
        let owner = |part| match part {
            Part::Root => None,
            Part::Floor(number) => floors.get(number).map(|(key, _)| Owner::Floor(*key)),
            Part::Thing { number, .. } => thing_keys.get(number).copied().map(Owner::Thing),
            Part::Expect(number) => expects.get(number).copied().map(Owner::Expect),
        };
        let blocks = cuts.iter().map(|(range, part)| Block {
            range: range.clone(),
            owner: owner(*part).unwrap_or(Owner::Root),
        });
        self.baseline.blocks = blocks.collect();
        Ok(())
    }

    /// `floor` is `None` if the floor lists its things inline, which makes a `[[floor.thing]]`
    /// under it an error.
    fn read_batch(
        &mut self,
        text: &str,
        batch: &[ThingText],
        floor: Option<FloorKey>,
        keys: &mut Vec<ThingKey>,
    ) -> Result<(), ReadError> {
        let mut batch = batch.iter().map(|(_, blocks)| blocks.as_slice()).peekable();
        while let (Some([block]), Some(floor)) = (batch.peek().copied(), floor)
            && let Some((thing, header)) =
                fast_path::thing(&text[block.clone()], floor, self.baseline.sheet.format)
        {
            keys.push(self.add_thing(
                text,
                thing,
                block.start + header.start..block.start + header.end,
            )?);
            batch.next();
        }
        let fragment = Fragment::new(text, batch.flatten().cloned());
        let root = fragment.parse()?;
        let list = root.get("floor").and_then(|floor| floor.get_ref().get("thing"));
        for (table, span) in fragment.tables("floor.thing", list)? {
            let floor = floor.ok_or_else(|| {
                fragment.error_at(span.clone(), "this floor already lists its things under `thing`")
            })?;
            keys.push(self.read_thing(&fragment, table, span, floor)?);
        }
        Ok(())
    }

    /// `table` is the range of the thing's header in the file, or of its whole inline table.
    fn add_thing(
        &mut self,
        file: &str,
        thing: Thing,
        table: Range<usize>,
    ) -> Result<ThingKey, ReadError> {
        if self.things.len() == limits::THINGS {
            return Err(ReadError::at(file, table.start, Limit::Things));
        }
        let key = ThingKey::fresh();
        self.baseline.tables.insert(Owner::Thing(key), table);
        self.things.push((key, Arc::new(thing)));
        Ok(key)
    }

    fn read_root(&mut self, fragment: &Fragment, root: &DeTable) -> Result<(), ReadError> {
        let format = fragment
            .optional(root, "format", |format| SheetFormat::numbered(value::whole(format)?))?;
        self.baseline.sheet.format = format.unwrap_or_default();
        let mut overrides = toml::Table::new();
        for (key, node) in
            root.iter().filter(|(key, _)| Rules::TABLES.contains(&key.get_ref().as_ref()))
        {
            let value = fragment.value(node)?;
            if self.baseline.sheet.holds_rules(key.get_ref(), &value) {
                overrides.insert(key.get_ref().to_string(), value);
                self.remember_keys(
                    fragment,
                    vec![key.get_ref().to_string()],
                    key.span(),
                    node.get_ref(),
                );
            }
        }
        let known = |key: &str| overrides.contains_key(key) || Sheet::KEYS.contains(&key);
        self.baseline.sheet.unknown = self.unknown_keys(fragment, root, Owner::Root, known).into();
        self.baseline.sheet.name =
            fragment.optional(root, "name", |name| value::text(name).map(str::to_owned))?;
        self.baseline.sheet.overrides = Arc::new(overrides);
        Ok(())
    }

    /// Rules go five keys deep at most: `kind.torch.fields.radius.type`.
    fn remember_keys(
        &mut self,
        fragment: &Fragment,
        path: Vec<String>,
        span: Range<usize>,
        value: &DeValue,
    ) {
        for (key, node) in value.as_table().filter(|_| path.len() < 5).into_iter().flatten() {
            let path = path.iter().cloned().chain([key.get_ref().to_string()]).collect();
            self.remember_keys(fragment, path, key.span(), node.get_ref());
        }
        self.baseline.keys.insert((Owner::Root, path), fragment.in_file(span).start);
    }

    fn unknown_keys(
        &mut self,
        fragment: &Fragment,
        table: &DeTable,
        owner: Owner,
        known: impl Fn(&str) -> bool,
    ) -> toml::Table {
        let unknown = table.iter().filter(|(key, _)| !known(key.get_ref())).map(|(key, node)| {
            let name = key.get_ref().to_string();
            self.baseline
                .keys
                .insert((owner, vec![name.clone()]), fragment.in_file(key.span()).start);
            // Nothing depends on an unknown key's value, so a number too large to hold is no reason
            // to refuse the sheet.
            (
                name,
                fragment
                    .value(node)
                    .unwrap_or_else(|_| fragment.file()[fragment.in_file(node.span())].into()),
            )
        });
        unknown.collect()
    }

    /// Each floor's key, and whether it lists its things inline.
    fn read_floors(
        &mut self,
        fragment: &Fragment,
        root: &DeTable,
    ) -> Result<Vec<(FloorKey, bool)>, ReadError> {
        let tables = fragment.tables("floor", root.get("floor"))?;
        if tables.is_empty() {
            return Err(fragment.missing("a sheet", "floor", root, 0..0));
        }
        let mut floors = Vec::new();
        for (table, span) in tables {
            if floors.len() == limits::FLOORS {
                return Err(fragment.error_at(span, Limit::Floors));
            }
            let mut floor =
                read_floor::read(fragment, table, span.clone(), self.baseline.sheet.area())?;
            let key = floor.handle;
            floor.unknown = self
                .unknown_keys(fragment, table, Owner::Floor(key), |key| Floor::KEYS.contains(&key));
            let layers = ["map", "heights", "ceilings"]
                .map(|layer| table.get(layer).map(|node| fragment.in_file(node.span())));
            self.baseline.layers.insert(key, layers);
            self.baseline.tables.insert(Owner::Floor(key), fragment.in_file(span));
            self.baseline.sheet.floors.push(Arc::new(floor));
            for (thing, span) in fragment.tables("floor.thing", table.get("thing"))? {
                self.read_thing(fragment, thing, span, key)?;
            }
            floors.push((key, table.contains_key("thing")));
        }
        Ok(floors)
    }

    fn read_thing(
        &mut self,
        fragment: &Fragment,
        table: &DeTable,
        span: Range<usize>,
        floor: FloorKey,
    ) -> Result<ThingKey, ReadError> {
        let missing = |key| fragment.missing("a thing", key, table, span.clone());
        let format = self.baseline.sheet.format;
        let read_kind = |name: &toml::Value| match value::text(name)?.parse::<Kind>() {
            Ok(kind) if kind.entry().since > format => Err(format!(
                "a {} needs `format = {}` at the top of the sheet",
                kind.name(),
                kind.entry().since
            )),
            Ok(kind) => Ok((kind, None)),
            Err(_) => Ok((
                Kind::Own,
                Some(Box::new(KindTag { name: Name::new(value::text(name)?), definition: None })),
            )),
        };
        let (kind, own) =
            fragment.optional(table, "kind", read_kind)?.ok_or_else(|| missing("kind"))?;
        if !table.contains_key("at") {
            return Err(missing("at"));
        }
        let mut thing = Thing { own, ..Thing::new(kind, Square::default().on(floor)) };
        for (name, node) in table {
            let text: &str = name.get_ref();
            if text != "kind" {
                fragment.read(text, node, |value| thing.set_key(text, Some(value), format))?;
            }
        }
        let key = self.add_thing(fragment.file(), thing, fragment.in_file(span))?;
        self.unknown_keys(fragment, table, Owner::Thing(key), |name| {
            name == "kind" || kind.field_in(format, name).is_some()
        });
        Ok(key)
    }

    fn read_expects(
        &mut self,
        fragment: &Fragment,
        root: &DeTable,
    ) -> Result<Vec<ExpectKey>, ReadError> {
        let mut expects = BTreeMap::new();
        for (table, span) in fragment.tables("expect", root.get("expect"))? {
            let missing = |key| fragment.missing("an `[[expect]]`", key, table, span.clone());
            let link = |key| {
                fragment
                    .optional(table, key, |id| value::text(id).map(Link::new))?
                    .ok_or_else(|| missing(key))
            };
            let monster =
                fragment.optional(table, "monster", |name| value::text(name).map(Name::new))?;
            let who = match (
                monster,
                fragment.optional(table, "class", |class| value::text(class)?.parse())?,
            ) {
                (Some(name), None) => Who::Monster(name),
                (None, Some(class)) => Who::Class(class),
                (None, None) => return Err(missing("monster")),
                _ => {
                    return Err(fragment
                        .error_at(span, "an `[[expect]]` takes `monster` or `class`, not both"));
                }
            };
            let key = ExpectKey::fresh();
            let expect = Expect {
                who,
                from: link("from")?,
                to: link("to")?,
                reaches: fragment.optional(table, "reaches", value::truth)?.unwrap_or(true),
                unknown: self.unknown_keys(fragment, table, Owner::Expect(key), |key| {
                    Expect::KEYS.contains(&key)
                }),
            };
            self.baseline.tables.insert(Owner::Expect(key), fragment.in_file(span));
            expects.insert(key, expect);
        }
        let keys = expects.keys().copied().collect();
        self.baseline.sheet.expects = Arc::new(expects);
        Ok(keys)
    }
}
