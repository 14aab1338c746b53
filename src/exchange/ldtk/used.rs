//! The values that an LDtk project's layers use, and the names that they go by.

use std::collections::BTreeMap;

use rustc_hash::{FxHashMap, FxHashSet};

use super::model::{LdtkDefinitions, LdtkLayer, LdtkTile};
use crate::exchange::importing::ImportError;

/// LDtk's own editor would be unusable long before these.
const MOST_VALUES: usize = 10_000;
const MOST_TAGS_A_TILE: usize = 64;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum LayerValue<'a> {
    /// Every tile of a layer of tiles.
    AnyTile,
    /// An IntGrid's value. 0 is an empty cell, and has no meaning.
    Number(u32),
    /// The tiles that their tileset marks with this enum value, or with this word as their custom
    /// data.
    Tag(&'a str),
}

/// A value that some level uses.
pub(crate) struct UsedValue<'a> {
    pub layer: &'a str,
    pub value: LayerValue<'a>,
    pub name: Option<&'a str>,
    /// The name of an IntGrid value's group.
    pub group: Option<&'a str>,
    /// Whether rules place its tiles.
    pub is_automatic: bool,
}

/// The tags of each tile, by its tileset's id and its own.
pub(crate) struct TileTags<'a>(FxHashMap<(i64, u32), Vec<&'a str>>);

impl<'a> TileTags<'a> {
    pub(crate) fn of(definitions: &'a LdtkDefinitions) -> Result<Self, ImportError> {
        let mut tags: FxHashMap<_, Vec<_>> = FxHashMap::default();
        for tileset in &definitions.tilesets {
            let tagged = tileset
                .enum_tags
                .iter()
                .flat_map(|tag| tag.tile_ids.iter().map(|id| (*id, tag.enum_value_id.as_str())));
            let words =
                tileset.custom_data.iter().map(|custom| (custom.tile_id, custom.data.trim()));
            let is_word = |(_, text): &(u32, &str)| {
                text.len() < 40 && text.chars().all(|c| c.is_alphabetic() || c == '_')
            };
            for (id, tag) in tagged.chain(words.filter(is_word)) {
                let list = tags.entry((tileset.uid, id)).or_default();
                list.push(tag);
                if list.len() > MOST_TAGS_A_TILE || tags.len() > 100 * MOST_VALUES {
                    return Err(
                        "over the limit of 64 tags a tile, or of 1,000,000 tiles with tags".into(),
                    );
                }
            }
        }
        Ok(Self(tags))
    }

    pub(crate) fn get(
        &self,
        layer: &LdtkLayer,
        tile: &LdtkTile,
    ) -> impl Iterator<Item = LayerValue<'a>> {
        let tags = layer.tileset.zip(tile.id).and_then(|key| self.0.get(&key));
        tags.into_iter().flatten().copied().map(LayerValue::Tag)
    }
}

pub(crate) fn used_values<'a>(
    definitions: &'a LdtkDefinitions,
    tags: &TileTags<'a>,
    layers: impl Iterator<Item = &'a LdtkLayer>,
) -> Result<Vec<UsedValue<'a>>, ImportError> {
    let mut used = BTreeMap::new();
    for layer in layers {
        let runs = layer.int_grid_csv.chunk_by(|left, right| left == right);
        let numbers = runs.map(|run| run[0]).filter(|number| *number != 0).map(LayerValue::Number);
        let mut seen = FxHashSet::default();
        let mut tagged = Vec::new();
        for tile in layer.tiles() {
            if seen.insert(tile.id) {
                tagged.extend(tags.get(layer, tile));
            }
        }
        let any_tile =
            (!layer.is_int_grid() && layer.tiles().next().is_some()).then_some(LayerValue::AnyTile);
        for value in numbers.chain(tagged).chain(any_tile) {
            let name = if let LayerValue::Tag(tag) = value { Some(tag) } else { None };
            let is_automatic = layer.grid_tiles.is_empty();
            used.insert(
                (layer.name.as_str(), value),
                UsedValue { layer: &layer.name, value, name, group: None, is_automatic },
            );
            if used.len() > MOST_VALUES {
                return Err("over the limit of 10,000 different IntGrid values and tags".into());
            }
        }
    }
    for layer in &definitions.layers {
        let groups: FxHashMap<_, _> =
            layer.int_grid_values_groups.iter().map(|group| (group.uid, group)).collect();
        // Early versions numbered the values by their order.
        for (order, definition) in (1..).zip(&layer.int_grid_values) {
            let key =
                (layer.identifier.as_str(), LayerValue::Number(definition.value.unwrap_or(order)));
            if let Some(value) = used.get_mut(&key) {
                value.name = definition.identifier.as_deref();
                value.group =
                    groups.get(&definition.group_uid).and_then(|group| group.identifier.as_deref());
            }
        }
    }
    Ok(used.into_values().collect())
}

impl UsedValue<'_> {
    pub(crate) fn is_number(&self) -> bool {
        matches!(self.value, LayerValue::Number(_))
    }

    /// `Collisions:walls`, or `Collisions:1` for a value with no name.
    pub(crate) fn title(&self) -> String {
        match (self.value, self.name) {
            (_, Some(name)) => format!("{}:{name}", self.layer),
            (LayerValue::Number(number), None) => format!("{}:{number}", self.layer),
            _ => self.layer.to_owned(),
        }
    }

    /// Every name by which a user may refer to it, the most exact first.
    pub(crate) fn names(&self) -> Vec<String> {
        let mut names: Vec<_> =
            std::iter::once(self.title()).chain(self.name.map(str::to_owned)).collect();
        if let LayerValue::Number(number) = self.value {
            names.extend([format!("{}:{number}", self.layer), number.to_string()]);
            names.extend(self.group.into_iter().chain([self.layer]).map(str::to_owned));
        }
        names
    }

    pub(crate) fn is_called(&self, name: &str) -> bool {
        self.names().iter().any(|own| own.eq_ignore_ascii_case(name))
    }
}
