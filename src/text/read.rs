//! Reads a sheet, leniently where people differ and strictly where a guess could misread it.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;

use toml::de::{DeTable, DeValue};

use super::baseline::{Block, Owner};
use super::piece::{HEAVIEST, Piece, TOO_HEAVY};
use super::{Baseline, ReadError, decode, outline, read_floor};
use crate::sheet::limits::{self, Limit};
use crate::sheet::{
    Expect, ExpectKey, FORMAT, Floor, FloorKey, Kind, Link, Name, Rules, Square, Thing, ThingKey, Who, value,
};

/// Things are parsed a few at a time, but their `props` stay in memory, so the whole file is bounded too.
const HEAVIEST_FILE: usize = 9_000_000;

/// Reads the bytes of a sheet file.
pub fn read(bytes: Vec<u8>) -> Result<Baseline, ReadError> {
    let (text, encoding) = decode(bytes)?;
    let mut reader = Reader { baseline: Baseline { encoding, ..Baseline::default() }, things: BTreeMap::new() };
    let cuts = cut(&text)?;
    reader.read(&text, &cuts)?;
    reader.baseline.sheet.things = Arc::new(reader.things);
    Ok(Baseline { text, ..reader.baseline })
}

/// Whose a block is, by position in the file, before anything has a key.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Part {
    Root,
    Floor(usize),
    Thing { floor: usize, number: usize },
    Expect(usize),
}

/// Cuts the text before each header, and refuses at once what is over a limit.
fn cut(text: &str) -> Result<Vec<(Range<usize>, Part)>, ReadError> {
    let mut cuts = Vec::new();
    let (mut start, mut end, mut part) = (0, 0, Part::Root);
    let (mut floors, mut things, mut expects, mut thing) = (0, 0, 0, None);
    let (mut weight, mut thing_weight, mut frame_weight) = (0, 0, 0);
    for statement in outline::statements(text) {
        let refuse = |cause: String| Err(ReadError::at(text, statement.key.start, cause));
        let header = &text[statement.key.clone()];
        if statement.value.is_none() && header.starts_with('[') {
            if end == 0 {
                // Comments that open the file are about the sheet, not about its first floor.
                let comments = text[..statement.lines.start].trim_end().len();
                end = text[comments..statement.lines.start].find('\n').map_or(0, |newline| comments + newline + 1);
            }
            cuts.push((start..end, part));
            start = end;
            let path: Vec<_> = outline::path(header).take(3).collect();
            let path: Vec<&str> = path.iter().map(AsRef::as_ref).collect();
            part = match (path.as_slice(), header.starts_with("[[")) {
                (["floor"], true) => {
                    (floors, thing) = (floors + 1, None);
                    Part::Floor(floors - 1)
                }
                (["floor", "thing"], true) if floors == 0 => {
                    return refuse("a thing needs a `[[floor]]` above it".into());
                }
                (["floor"], false) => return refuse("write this as `[[floor]]`, with double brackets".into()),
                (["floor", "thing"], true) => {
                    (things, thing_weight) = (things + 1, 0);
                    *thing.insert(Part::Thing { floor: floors - 1, number: things - 1 })
                }
                (["floor", "thing", _], _) if let Some(thing) = thing => thing,
                (["floor", ..], _) if floors > 0 => Part::Floor(floors - 1),
                (["expect"], true) => {
                    expects += 1;
                    Part::Expect(expects - 1)
                }
                (["expect", ..], _) if expects > 0 => Part::Expect(expects - 1),
                _ => Part::Root,
            };
        }
        end = statement.lines.end;
        weight += statement.weight;
        *if matches!(part, Part::Thing { .. }) { &mut thing_weight } else { &mut frame_weight } += statement.weight;
        if floors > limits::FLOORS || things > limits::THINGS {
            return refuse(if things > limits::THINGS { Limit::Things } else { Limit::Floors }.into());
        }
        if weight > HEAVIEST_FILE || thing_weight + frame_weight > HEAVIEST {
            return refuse(TOO_HEAVY.into());
        }
    }
    if frame_weight + outline::total_weight(&text[end..]) > HEAVIEST {
        return Err(ReadError::at(text, end, TOO_HEAVY));
    }
    cuts.extend([(start..end, part), (end..text.len(), Part::Root)]);
    Ok(cuts)
}

/// A thing's floor, and its blocks.
type ThingText = (usize, Vec<Range<usize>>);

/// Groups things so that small ones share a parse, and a large one has the memory to itself.
fn batches(mut things: &[ThingText]) -> impl Iterator<Item = &[ThingText]> {
    const BYTES: usize = 4_096;
    std::iter::from_fn(move || {
        let sizes = things.iter().scan(0, |total, (_, stretches)| {
            *total += stretches.iter().map(ExactSizeIterator::len).sum::<usize>();
            Some(*total)
        });
        things.split_off(..sizes.take_while(|total| *total <= BYTES).count().max(1))
    })
}

struct Reader {
    baseline: Baseline,
    things: BTreeMap<ThingKey, Arc<Thing>>,
}

impl Reader {
    fn read(&mut self, text: &str, cuts: &[(Range<usize>, Part)]) -> Result<(), ReadError> {
        let mut frame = Vec::new();
        let mut things: Vec<ThingText> = Vec::new();
        for (range, part) in cuts {
            match *part {
                Part::Thing { number, .. } if number < things.len() => things[number].1.push(range.clone()),
                Part::Thing { floor, .. } => things.push((floor, vec![range.clone()])),
                _ => frame.push(range.clone()),
            }
        }
        let frame = Piece::new(text, frame);
        let root = frame.parse()?;
        self.read_root(&frame, &root)?;
        let floors = self.read_floors(&frame, &root)?;
        let expects = self.read_expects(&frame, &root)?;

        let mut thing_keys = Vec::with_capacity(things.len());
        for batch in things.chunk_by(|(first, _), (second, _)| first == second).flat_map(batches) {
            let piece = Piece::new(text, batch.iter().flat_map(|(_, stretches)| stretches.iter().cloned()));
            let root = piece.parse()?;
            let list = root.get("floor").and_then(|floor| floor.get_ref().get("thing"));
            for (table, span) in piece.tables("floor.thing", list)? {
                match floors.get(batch[0].0) {
                    Some((key, false)) => thing_keys.push(self.read_thing(&piece, table, span, *key)?),
                    _ => return Err(piece.refuse(span, "this floor already lists its things under `thing`")),
                }
            }
        }
        let owner = |part| match part {
            Part::Root => None,
            Part::Floor(number) => floors.get(number).map(|(key, _)| Owner::Floor(*key)),
            Part::Thing { number, .. } => thing_keys.get(number).copied().map(Owner::Thing),
            Part::Expect(number) => expects.get(number).copied().map(Owner::Expect),
        };
        let blocks =
            cuts.iter().map(|(range, part)| Block { range: range.clone(), owner: owner(*part).unwrap_or(Owner::Root) });
        self.baseline.blocks = blocks.collect();
        Ok(())
    }

    fn read_root(&mut self, piece: &Piece, root: &DeTable) -> Result<(), ReadError> {
        piece.optional(root, "format", |format| match value::whole(format)? {
            1..=FORMAT => Ok(()),
            ..1 => Err("formats count from 1".to_owned()),
            newer => Err(format!(
                "this sheet is format {newer} and needs a newer crawlspace; this one reads format {FORMAT}"
            )),
        })?;
        let mut overrides = toml::Table::new();
        for (key, node) in root.iter().filter(|(key, _)| Rules::TABLES.contains(&key.get_ref().as_ref())) {
            overrides.insert(key.get_ref().to_string(), piece.value(node)?);
            self.remember_keys(piece, vec![key.get_ref().to_string()], key.span(), node.get_ref());
        }
        let known = |key: &str| Rules::TABLES.contains(&key) || ["format", "name", "floor", "expect"].contains(&key);
        self.baseline.sheet.unknown = self.unknown_keys(piece, root, Owner::Root, known).into();
        self.baseline.sheet.name = piece.optional(root, "name", |name| value::text(name).map(str::to_owned))?;
        self.baseline.sheet.overrides = Arc::new(overrides);
        Ok(())
    }

    /// Rules go three keys deep: `monster.ogre.height`.
    fn remember_keys(&mut self, piece: &Piece, path: Vec<String>, span: Range<usize>, value: &DeValue) {
        for (key, node) in value.as_table().filter(|_| path.len() < 3).into_iter().flatten() {
            let path = path.iter().cloned().chain([key.get_ref().to_string()]).collect();
            self.remember_keys(piece, path, key.span(), node.get_ref());
        }
        self.baseline.keys.insert((Owner::Root, path), piece.in_file(span).start);
    }

    fn unknown_keys(
        &mut self,
        piece: &Piece,
        table: &DeTable,
        owner: Owner,
        known: impl Fn(&str) -> bool,
    ) -> Vec<String> {
        let unknown = table.keys().filter(|key| !known(key.get_ref())).map(|key| {
            let name = key.get_ref().to_string();
            self.baseline.keys.insert((owner, vec![name.clone()]), piece.in_file(key.span()).start);
            name
        });
        unknown.collect()
    }

    /// Each floor's key, and whether it lists its things inline.
    fn read_floors(&mut self, piece: &Piece, root: &DeTable) -> Result<Vec<(FloorKey, bool)>, ReadError> {
        let tables = piece.tables("floor", root.get("floor"))?;
        if tables.is_empty() {
            return Err(piece.missing("a sheet", "floor", root, 0..0));
        }
        let mut floors = Vec::new();
        for (table, span) in tables {
            if floors.len() == limits::FLOORS {
                return Err(piece.refuse(span, Limit::Floors));
            }
            let mut floor = read_floor::read(piece, table, span.clone(), self.baseline.sheet.area())?;
            let key = floor.handle;
            floor.unknown = self.unknown_keys(piece, table, Owner::Floor(key), |key| Floor::KEYS.contains(&key));
            let layers =
                ["map", "heights", "ceilings"].map(|layer| table.get(layer).map(|node| piece.in_file(node.span())));
            self.baseline.layers.insert(key, layers);
            self.baseline.tables.insert(Owner::Floor(key), piece.in_file(span));
            self.baseline.sheet.floors.push(Arc::new(floor));
            for (thing, span) in piece.tables("floor.thing", table.get("thing"))? {
                self.read_thing(piece, thing, span, key)?;
            }
            floors.push((key, table.contains_key("thing")));
        }
        Ok(floors)
    }

    fn read_thing(
        &mut self,
        piece: &Piece,
        table: &DeTable,
        span: Range<usize>,
        floor: FloorKey,
    ) -> Result<ThingKey, ReadError> {
        if self.things.len() == limits::THINGS {
            return Err(piece.refuse(span, Limit::Things));
        }
        let missing = |key| piece.missing("a thing", key, table, span.clone());
        let kind: Kind =
            piece.optional(table, "kind", |kind| value::text(kind)?.parse())?.ok_or_else(|| missing("kind"))?;
        if !table.contains_key("at") {
            return Err(missing("at"));
        }
        let (key, mut thing) = (ThingKey::fresh(), Thing::new(kind, Square::default().on(floor)));
        for (name, node) in table {
            let text: &str = name.get_ref();
            if let Some(field) = kind.field(text) {
                piece.read(text, node, |value| field.set(&mut thing, Some(value)))?;
            } else if text != "kind" {
                thing.unknown.insert(text.to_owned(), piece.value(node)?);
                self.baseline.keys.insert((Owner::Thing(key), vec![text.to_owned()]), piece.in_file(name.span()).start);
            }
        }
        self.baseline.tables.insert(Owner::Thing(key), piece.in_file(span));
        self.things.insert(key, Arc::new(thing));
        Ok(key)
    }

    fn read_expects(&mut self, piece: &Piece, root: &DeTable) -> Result<Vec<ExpectKey>, ReadError> {
        let mut expects = BTreeMap::new();
        for (table, span) in piece.tables("expect", root.get("expect"))? {
            let missing = |key| piece.missing("an `[[expect]]`", key, table, span.clone());
            let link =
                |key| piece.optional(table, key, |id| value::text(id).map(Link::new))?.ok_or_else(|| missing(key));
            let monster = piece.optional(table, "monster", |name| value::text(name).map(Name::new))?;
            let who = match (monster, piece.optional(table, "class", |class| value::text(class)?.parse())?) {
                (Some(name), None) => Who::Monster(name),
                (None, Some(class)) => Who::Class(class),
                (None, None) => return Err(missing("monster")),
                _ => return Err(piece.refuse(span, "an `[[expect]]` takes `monster` or `class`, not both")),
            };
            let key = ExpectKey::fresh();
            let expect = Expect {
                who,
                from: link("from")?,
                to: link("to")?,
                reaches: piece.optional(table, "reaches", value::truth)?.unwrap_or(true),
                unknown: self.unknown_keys(piece, table, Owner::Expect(key), |key| Expect::KEYS.contains(&key)),
            };
            self.baseline.tables.insert(Owner::Expect(key), piece.in_file(span));
            expects.insert(key, expect);
        }
        let keys = expects.keys().copied().collect();
        self.baseline.sheet.expects = Arc::new(expects);
        Ok(keys)
    }
}
