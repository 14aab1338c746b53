//! The parts of LDtk's JSON that a sheet has a use for.

use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::value::RawValue;

use crate::exchange::importing::{ImportError, json};

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct LdtkProject {
    #[serde(default)]
    pub defs: LdtkDefinitions,
    /// `None` in a level's own file.
    pub levels: Option<Vec<LdtkLevel>>,
    pub worlds: Option<Vec<LdtkWorld>>,
    pub world_layout: Option<String>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct LdtkWorld {
    pub levels: Box<[LdtkLevel]>,
    pub world_layout: Option<String>,
}

#[derive(Default, Deserialize)]
pub(crate) struct LdtkDefinitions {
    #[serde(default)]
    pub layers: Vec<LdtkLayerDefinition>,
    #[serde(default)]
    pub tilesets: Vec<LdtkTileset>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(crate) struct LdtkTileset {
    pub uid: i64,
    pub enum_tags: Box<[LdtkTileTag]>,
    pub custom_data: Box<[LdtkTileData]>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct LdtkTileTag {
    pub enum_value_id: String,
    pub tile_ids: Box<[u32]>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct LdtkTileData {
    pub tile_id: u32,
    pub data: String,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct LdtkLayerDefinition {
    pub identifier: String,
    #[serde(default)]
    pub int_grid_values: Box<[LdtkValueDefinition]>,
    #[serde(default)]
    pub int_grid_values_groups: Box<[LdtkValueGroup]>,
}

#[derive(Deserialize)]
pub(crate) struct LdtkValueGroup {
    pub uid: i64,
    pub identifier: Option<String>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct LdtkValueDefinition {
    pub value: Option<u32>,
    #[serde(default)]
    pub group_uid: i64,
    pub identifier: Option<String>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct LdtkLevel {
    pub identifier: String,
    pub px_wid: u32,
    pub px_hei: u32,
    #[serde(default)]
    pub world_x: i32,
    #[serde(default)]
    pub world_y: i32,
    #[serde(default)]
    pub world_depth: i32,
    pub external_rel_path: Option<String>,
    /// `None` where the level is in a file of its own.
    pub layer_instances: Option<Box<[LdtkLayer]>>,
    #[serde(default)]
    pub field_instances: Box<[LdtkField]>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct LdtkLayer {
    #[serde(rename = "__identifier")]
    pub name: String,
    #[serde(rename = "__type")]
    pub type_name: String,
    #[serde(rename = "__cWid")]
    pub width: u32,
    #[serde(rename = "__cHei")]
    pub height: u32,
    #[serde(rename = "__gridSize")]
    pub grid_size: std::num::NonZeroU32,
    #[serde(rename = "__pxTotalOffsetX", default)]
    pub offset_x: i32,
    #[serde(rename = "__pxTotalOffsetY", default)]
    pub offset_y: i32,
    #[serde(default)]
    pub int_grid_csv: Box<[u32]>,
    /// What held the values before LDtk 0.8.
    pub int_grid: Option<IgnoredAny>,
    #[serde(rename = "__tilesetDefUid")]
    pub tileset: Option<i64>,
    pub visible: Option<bool>,
    #[serde(default)]
    pub grid_tiles: Box<[LdtkTile]>,
    #[serde(default)]
    pub auto_layer_tiles: Box<[LdtkTile]>,
    #[serde(default)]
    pub entity_instances: Box<[LdtkEntity]>,
}

#[derive(Deserialize)]
pub(crate) struct LdtkTile {
    pub px: [f64; 2],
    #[serde(rename = "t")]
    pub id: Option<u32>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct LdtkEntity {
    #[serde(rename = "__identifier")]
    pub name: String,
    pub iid: Option<String>,
    #[serde(rename = "__tags", default)]
    pub tags: Box<[String]>,
    /// Where its pivot is.
    pub px: [f64; 2],
    #[serde(rename = "__pivot", default)]
    pub pivot: [f64; 2],
    #[serde(rename = "__grid")]
    pub cell: Option<[f64; 2]>,
    #[serde(default)]
    pub width: f64,
    #[serde(default)]
    pub height: f64,
    #[serde(default)]
    pub field_instances: Box<[LdtkField]>,
}

#[derive(Deserialize)]
pub(crate) struct LdtkField {
    #[serde(rename = "__identifier")]
    pub name: String,
    #[serde(rename = "__type", default)]
    pub type_name: String,
    #[serde(rename = "__value")]
    pub value: Option<Box<RawValue>>,
}

impl LdtkLevel {
    pub(crate) fn layers(&self) -> &[LdtkLayer] {
        self.layer_instances.as_deref().unwrap_or_default()
    }
}

impl LdtkField {
    pub(crate) fn is_link(&self) -> bool {
        self.type_name.contains("EntityRef")
    }

    /// `None` if it is not set.
    pub(crate) fn to_toml(&self) -> Result<Option<toml::Value>, ImportError> {
        json::to_toml(self.value.as_ref().map_or("null", |raw| raw.get()))
    }

    /// The ids of the entities that a link refers to. An id that cannot be read is empty.
    pub(crate) fn targets(&self) -> Result<Vec<String>, ImportError> {
        let items = match self.to_toml()? {
            Some(toml::Value::Array(items)) => items,
            one => one.into_iter().collect(),
        };
        let id = |item: &toml::Value| {
            item.get("entityIid").and_then(toml::Value::as_str).unwrap_or_default().to_owned()
        };
        Ok(items.iter().map(id).collect())
    }
}

impl LdtkLayer {
    pub(crate) fn has_drawing(&self) -> bool {
        self.int_grid_csv.iter().any(|value| *value != 0) || self.tiles().next().is_some()
    }

    /// Those placed by hand, and those placed by rules.
    pub(crate) fn tiles(&self) -> impl Iterator<Item = &LdtkTile> {
        self.grid_tiles.iter().chain(&self.auto_layer_tiles)
    }

    pub(crate) fn is_int_grid(&self) -> bool {
        self.type_name == "IntGrid"
    }

    /// A point of this layer, in squares of `square` pixels.
    pub(crate) fn in_squares(&self, [x, y]: [f64; 2], square: u32) -> [f64; 2] {
        [x + f64::from(self.offset_x), y + f64::from(self.offset_y)]
            .map(|pixels| pixels / f64::from(square))
    }
}
