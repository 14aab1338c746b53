//! What the user drew: lengths, squares, floors, things, notes and the rules table.
//!
//! This layer knows nothing of bytes, and nothing that follows from a drawing.

mod conflict;
mod direction;
mod expect;
mod field;
mod floor;
mod floor_positions;
mod footprint;
mod format;
mod grid;
mod handle;
mod kind;
mod layer;
mod length;
pub(crate) mod limits;
mod links;
mod names;
pub(crate) mod note;
mod overrides;
mod own_field;
mod own_kind;
mod own_thing;
mod rect;
pub(crate) mod room_kind;
mod rules;
mod size;
mod square;
mod terrain;
mod thing;
mod thing_keys;
mod threat;
pub(crate) mod value;
mod value_error;
mod walls;
mod wire;
pub(crate) mod words;

use std::collections::BTreeMap;
use std::sync::Arc;

pub(crate) use conflict::{
    Clash, Conflict, ConflictScope, LineSort, MergeSide, Upheaval, WallClash,
};
pub use direction::{Axis, Direction};
pub(crate) use expect::{Expect, ExpectSort, Who};
pub(crate) use field::Field;
pub(crate) use floor::Heading;
pub use floor::{Floor, Ground};
pub(crate) use floor_positions::FloorPositions;
pub use format::SheetFormat;
pub(crate) use format::UnknownFormat;
pub(crate) use grid::{Cell, Grid};
pub(crate) use handle::ExpectKey;
pub use handle::{FloorKey, ThingKey};
pub use kind::Kind;
pub(crate) use kind::{KindEntry, Trigger};
pub(crate) use layer::{Layer, LayerKey, Letter, Mark};
pub use length::Length;
pub(crate) use links::LinkSite;
pub use names::{Id, Link, Name};
pub use overrides::RuleSource;
pub(crate) use overrides::{Origin, RulesError};
pub(crate) use own_field::{FieldType, OwnField};
pub(crate) use own_kind::{KindTag, OwnColour, OwnKind};
pub use rect::Rect;
pub(crate) use rules::{Class, DoorRule, Monster};
pub use rules::{Rules, Severity};
pub use size::Size;
pub use square::{Offset, Place, Square};
pub use terrain::Terrain;
pub use thing::{Presser, Thing};
pub(crate) use threat::Threat;
pub(crate) use value_error::{KeyError, ValueError};
pub use walls::Side;
pub(crate) use walls::Walls;
pub use wire::{WireAction, WireKind};
pub(crate) use wire::{WireEnd, Wires};

/// A persistent map, so that changing one thing while a worker holds the rest does not copy them
/// all.
pub(crate) type Things = imbl::OrdMap<ThingKey, Arc<Thing>>;

/// One dungeon or building with all its floors.
///
/// A clone shares everything with the original, so it is the snapshot that a worker takes.
#[derive(Debug, Clone, Default)]
pub struct Sheet {
    /// The format that it is saved in.
    pub format: SheetFormat,
    pub name: Option<String>,
    pub floors: Vec<Arc<Floor>>,
    /// Keys grow with age, so on one floor this map's order is the file's.
    pub things: Arc<Things>,
    pub expects: Arc<BTreeMap<ExpectKey, Expect>>,
    /// The sheet's own rules tables, as written.
    pub overrides: Arc<toml::Table>,
    /// Top-level keys that the format does not know.
    pub unknown: Arc<toml::Table>,
}

impl Sheet {
    /// Its top-level keys, but for the tables of rules.
    pub(crate) const KEYS: [&str; 4] = ["format", "name", "floor", "expect"];

    /// Its name, its rules and its unknown keys, as a sheet holds them.
    pub fn to_table(&self) -> toml::Table {
        let mut table = value::table_of([("name", self.name.as_deref().map(Into::into))]);
        table.extend(
            self.overrides
                .iter()
                .chain(self.unknown.iter())
                .map(|(key, value)| (key.clone(), value.clone())),
        );
        table
    }

    /// Whether a top-level key is a table of rules in a sheet of this format.
    pub(crate) fn holds_rules(&self, key: &str, value: &toml::Value) -> bool {
        if key == OwnKind::TABLE && !OwnKind::are_defined_by(value) {
            return false;
        }
        Rules::TABLES.contains(&key) && self.format.has_rules_table(key)
    }

    /// The inverse of [`Sheet::to_table`].
    pub(crate) fn set_table(&mut self, mut table: toml::Table) -> Result<(), String> {
        self.name =
            table.remove("name").map(|name| value::text(&name).map(str::to_owned)).transpose()?;
        let others = table.into_iter().filter(|(key, _)| !Self::KEYS.contains(&key.as_str()));
        let (overrides, unknown) = others.partition(|(key, value)| self.holds_rules(key, value));
        (self.overrides, self.unknown) = (Arc::new(overrides), Arc::new(unknown));
        Ok(())
    }

    /// The floor with this key, unless it has been deleted.
    pub fn floor(&self, key: FloorKey) -> Option<&Floor> {
        self.floor_index(key).map(|index| &*self.floors[index])
    }

    /// Where a floor stands in the file, from 0.
    pub(crate) fn floor_index(&self, key: FloorKey) -> Option<usize> {
        self.floors.iter().position(|floor| floor.handle == key)
    }

    /// The number that users know a floor by, from 1; 0 for one that is gone.
    pub fn floor_number(&self, key: FloorKey) -> usize {
        self.floor_index(key).map_or(0, |index| index + 1)
    }

    /// `floor 2 "Loft"`.
    pub(crate) fn floor_title(&self, floor: &Floor) -> String {
        let name = floor.heading.name.as_ref().map(|name| format!(" \"{name}\""));
        format!("floor {}{}", self.floor_number(floor.handle), name.unwrap_or_default())
    }

    pub(crate) fn floor_numbered(&self, number: usize) -> Result<&Floor, String> {
        let found = number.checked_sub(1).and_then(|index| self.floors.get(index));
        found.map(|floor| &**floor).ok_or_else(|| {
            format!(
                "there is no floor {number}: the sheet has {}",
                words::count(self.floors.len(), "floor")
            )
        })
    }

    /// The floor that air and pits drop to: the one a storey down, or else the next in the file,
    /// unless that is a storey as high as this one or higher.
    pub fn floor_below(&self, key: FloorKey) -> Option<FloorKey> {
        let index = self.floor_index(key)?;
        let next = self.floors.get(index + 1);
        let Some(storey) = self.floors[index].heading.storey else {
            return next.map(|floor| floor.handle);
        };
        let storey_down = self.floors.iter().find(|it| it.heading.storey == Some(storey - 1));
        let next = next.filter(|it| it.heading.storey.is_none_or(|other| other < storey));
        storey_down.or(next).map(|floor| floor.handle)
    }

    pub fn thing(&self, key: ThingKey) -> Option<&Thing> {
        self.things.get(&key).map(|thing| &**thing)
    }

    /// Every thing, in file order.
    pub fn things_in_order(&self) -> Vec<(ThingKey, &Thing)> {
        let mut all: Vec<_> = self.things.iter().map(|(key, thing)| (*key, &**thing)).collect();
        all.sort_by_cached_key(|(_, thing)| self.floor_index(thing.floor));
        all
    }

    /// The things of one floor, in file order.
    pub fn things_on(&self, floor: FloorKey) -> impl Iterator<Item = (ThingKey, &Thing)> {
        self.things
            .iter()
            .filter(move |(_, thing)| thing.floor == floor)
            .map(|(key, thing)| (*key, &**thing))
    }

    /// Adds a thing to a sheet that is still being built. An open sheet changes through `edit`
    /// alone.
    pub(crate) fn push_thing(&mut self, thing: Thing) -> ThingKey {
        let key = ThingKey::fresh();
        self.format = self.format.with_thing(&thing);
        Arc::make_mut(&mut self.things).insert(key, Arc::new(thing));
        key
    }

    /// A place as it reads from the floor `from`: `19,6`, or `19,6 on floor 2`.
    pub fn describe(&self, place: Place, from: FloorKey) -> String {
        if place.floor == from {
            place.square.to_string()
        } else {
            format!("{} on floor {}", place.square, self.floor_number(place.floor))
        }
    }

    /// The squares of all floors together.
    pub fn area(&self) -> usize {
        self.floors.iter().map(|floor| floor.size().area()).sum()
    }
}
