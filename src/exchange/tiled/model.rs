//! The parts of a Tiled map that an import uses, with the field names of Tiled's JSON.

use std::collections::BTreeMap;
use std::fmt;
use std::marker::PhantomData;

use serde::de::value::{MapAccessDeserializer, SeqAccessDeserializer, StrDeserializer};
use serde::de::{self, IgnoredAny};
use serde::{Deserialize, Deserializer};

use super::properties::Properties;

#[derive(Deserialize)]
pub(crate) struct TiledMap {
    pub orientation: String,
    pub width: i64,
    pub height: i64,
    pub tilewidth: f64,
    pub tileheight: f64,
    #[serde(default)]
    pub infinite: bool,
    pub layers: Box<[TiledLayer]>,
    #[serde(default)]
    pub tilesets: Vec<TiledTileset>,
    #[serde(default)]
    pub properties: Properties,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(crate) struct TiledLayer {
    /// `tilelayer`, `objectgroup`, `imagelayer` or `group`.
    #[serde(rename = "type")]
    pub type_name: String,
    pub name: String,
    pub class: String,
    pub visible: Option<bool>,
    /// In tiles. Only early versions of Tiled could set these two.
    pub x: f64,
    pub y: f64,
    pub width: Option<u32>,
    pub height: Option<u32>,
    pub offsetx: f64,
    pub offsety: f64,
    pub parallaxx: Option<f64>,
    pub parallaxy: Option<f64>,
    pub encoding: String,
    pub compression: String,
    pub data: Option<TileData>,
    pub chunks: Box<[TiledChunk]>,
    pub objects: Box<[TiledObject]>,
    pub layers: Box<[TiledLayer]>,
    pub properties: Properties,
}

/// Tile ids, or their text in the layer's encoding.
pub(crate) type TileData = ListOr<Box<[u32]>, String>;

#[derive(Deserialize)]
pub(crate) struct TiledChunk {
    pub x: i32,
    pub y: i32,
    pub width: u32,
    pub height: u32,
    pub data: TileData,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(crate) struct TiledObject {
    pub id: u32,
    pub name: Option<String>,
    /// Tiled 1.9 alone calls it `class`.
    #[serde(rename = "type")]
    pub type_name: Option<String>,
    pub class: Option<String>,
    pub x: f64,
    pub y: f64,
    pub width: Option<f64>,
    pub height: Option<f64>,
    pub rotation: Option<f64>,
    pub gid: Option<u32>,
    pub template: Option<String>,
    pub text: Option<TiledText>,
    pub visible: Option<bool>,
    pub ellipse: bool,
    pub capsule: bool,
    pub point: bool,
    pub polygon: Option<Box<[TiledPoint]>>,
    pub polyline: Option<Box<[TiledPoint]>>,
    pub properties: Properties,
}

/// In pixels.
#[derive(Clone, Copy, Default, Deserialize)]
#[serde(default)]
pub(crate) struct TiledPoint {
    pub x: f64,
    pub y: f64,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(crate) struct TiledText {
    pub text: String,
}

#[derive(Deserialize)]
pub(crate) struct TiledTemplate {
    pub object: TiledObject,
    pub tileset: Option<TiledTileset>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(crate) struct TiledTileset {
    pub firstgid: u32,
    pub source: Option<String>,
    pub tilecount: Option<u32>,
    pub tilewidth: Option<f64>,
    pub tileheight: Option<f64>,
    /// `grid` if its tiles are drawn at the size of the map's.
    pub tilerendersize: String,
    pub tileoffset: TiledPoint,
    pub objectalignment: String,
    pub class: String,
    pub properties: Properties,
    /// Its terrain brushes, which were `terrains` before Tiled 1.5.
    pub wangsets: Vec<IgnoredAny>,
    pub terrains: Vec<IgnoredAny>,
    /// Before Tiled 1.2, these two were tables by tile id.
    pub tiles: Option<TiledTiles>,
    pub tileproperties: BTreeMap<u32, Properties>,
}

type TiledTiles = ListOr<Box<[TiledTile]>, BTreeMap<u32, Box<TiledTile>>>;

#[derive(Default, Deserialize)]
#[serde(default)]
pub(crate) struct TiledTile {
    pub id: u32,
    #[serde(rename = "type", alias = "class")]
    pub class: String,
    pub properties: Properties,
    /// In a collection of pictures, each tile has its own size.
    pub imagewidth: Option<f64>,
    pub imageheight: Option<f64>,
    /// The part of its picture that it shows, if not the whole.
    pub width: Option<f64>,
    pub height: Option<f64>,
    pub objectgroup: CollisionShapes,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(crate) struct CollisionShapes {
    pub objects: Vec<IgnoredAny>,
}

impl TiledMap {
    /// The width and height of a square, in pixels.
    pub(crate) fn side(&self) -> [f64; 2] {
        [self.tilewidth, self.tileheight]
    }
}

impl TiledTile {
    /// Tiled keeps the empty group when a tile's last shape is deleted.
    pub(crate) fn has_shapes(&self) -> bool {
        !self.objectgroup.objects.is_empty()
    }
}

impl TiledLayer {
    /// These layers and groups, with those inside the groups.
    pub(crate) fn all(layers: &[Self]) -> Vec<&Self> {
        let mut all = Vec::new();
        for layer in layers {
            all.push(layer);
            all.extend(Self::all(&layer.layers));
        }
        all
    }

    pub(crate) fn has_tiles(&self) -> bool {
        self.type_name == "tilelayer"
    }
}

/// A list, or something else in its place. Unlike serde's `untagged`, this makes no copy of a large
/// list to try.
pub(crate) enum ListOr<List, Other> {
    List(List),
    Other(Other),
}

impl<'de, List: Deserialize<'de>, Other: Deserialize<'de>> Deserialize<'de>
    for ListOr<List, Other>
{
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct Visitor<T>(PhantomData<T>);

        impl<'de, List: Deserialize<'de>, Other: Deserialize<'de>> de::Visitor<'de>
            for Visitor<ListOr<List, Other>>
        {
            type Value = ListOr<List, Other>;

            fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
                f.write_str("a list")
            }

            fn visit_seq<A: de::SeqAccess<'de>>(self, items: A) -> Result<Self::Value, A::Error> {
                List::deserialize(SeqAccessDeserializer::new(items)).map(ListOr::List)
            }

            fn visit_map<A: de::MapAccess<'de>>(self, pairs: A) -> Result<Self::Value, A::Error> {
                Other::deserialize(MapAccessDeserializer::new(pairs)).map(ListOr::Other)
            }

            fn visit_str<E: de::Error>(self, text: &str) -> Result<Self::Value, E> {
                Other::deserialize(StrDeserializer::new(text)).map(ListOr::Other)
            }
        }

        deserializer.deserialize_any(Visitor::<Self>(PhantomData))
    }
}
