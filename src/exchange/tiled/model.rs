//! The parts of a Tiled map that an import uses, with the field names of Tiled's JSON.

use std::collections::BTreeMap;
use std::fmt;
use std::marker::PhantomData;

use serde::de::value::{MapAccessDeserializer, SeqAccessDeserializer, StrDeserializer};
use serde::de::{self, IgnoredAny};
use serde::{Deserialize, Deserializer};

use super::properties::Properties;

#[derive(Deserialize)]
pub struct TiledMap {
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
pub struct TiledLayer {
    /// `tilelayer`, `objectgroup`, `imagelayer` or `group`.
    #[serde(rename = "type")]
    pub type_name: String,
    pub name: String,
    pub width: Option<u32>,
    pub height: Option<u32>,
    pub offsetx: f64,
    pub offsety: f64,
    pub encoding: String,
    pub compression: String,
    pub data: Option<TileData>,
    pub chunks: Box<[TiledChunk]>,
    pub objects: Box<[TiledObject]>,
    pub layers: Box<[TiledLayer]>,
    pub properties: Properties,
}

/// Tile ids, or their text in the layer's encoding.
pub type TileData = ListOr<Box<[u32]>, String>;

#[derive(Deserialize)]
pub struct TiledChunk {
    pub x: i32,
    pub y: i32,
    pub width: u32,
    pub height: u32,
    pub data: TileData,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct TiledObject {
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
    pub ellipse: bool,
    pub polygon: Option<IgnoredAny>,
    pub polyline: Option<IgnoredAny>,
    pub properties: Properties,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct TiledText {
    pub text: String,
}

#[derive(Deserialize)]
pub struct TiledTemplate {
    pub object: TiledObject,
    pub tileset: Option<TiledTileset>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct TiledTileset {
    pub firstgid: u32,
    pub source: Option<String>,
    pub tilecount: Option<u32>,
    pub objectalignment: String,
    /// Before Tiled 1.2, these two were tables by tile id.
    pub tiles: Option<TiledTiles>,
    pub tileproperties: BTreeMap<u32, Properties>,
}

type TiledTiles = ListOr<Box<[TiledTile]>, BTreeMap<u32, Box<TiledTile>>>;

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct TiledTile {
    pub id: u32,
    #[serde(rename = "type", alias = "class")]
    pub class: String,
    pub properties: Properties,
    /// Its collision shapes.
    pub objectgroup: Option<IgnoredAny>,
}

/// A layer that is not a group, with the names and offsets that it inherits from its groups.
#[derive(Clone)]
pub struct LeafLayer<'a> {
    pub layer: &'a TiledLayer,
    /// Its own name, then its groups' from the inside out.
    pub names: Vec<&'a str>,
    /// In pixels.
    pub offset: [f64; 2],
}

impl TiledLayer {
    /// The layers that are not groups, at any depth, from the bottom up.
    pub fn leaves<'a>(layers: impl IntoIterator<Item = &'a Self>) -> Vec<LeafLayer<'a>> {
        let mut leaves = Vec::new();
        for layer in layers {
            let own = vec![LeafLayer { layer, names: Vec::new(), offset: [0.0; 2] }];
            leaves.extend(if layer.is_group() { Self::leaves(&layer.layers) } else { own }.into_iter().map(
                |mut leaf| {
                    leaf.names.push(&layer.name);
                    LeafLayer { offset: [leaf.offset[0] + layer.offsetx, leaf.offset[1] + layer.offsety], ..leaf }
                },
            ));
        }
        leaves
    }

    /// With those inside groups.
    pub fn count(layers: &[Self]) -> usize {
        layers.iter().map(|layer| 1 + Self::count(&layer.layers)).sum()
    }

    pub fn is_group(&self) -> bool {
        self.type_name == "group"
    }

    pub fn has_tiles(&self) -> bool {
        self.type_name == "tilelayer"
    }
}

/// A list, or something else in its place. Unlike serde's `untagged`, this makes no copy of a large list to try.
pub enum ListOr<List, Other> {
    List(List),
    Other(Other),
}

impl<'de, List: Deserialize<'de>, Other: Deserialize<'de>> Deserialize<'de> for ListOr<List, Other> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct Visitor<T>(PhantomData<T>);

        impl<'de, List: Deserialize<'de>, Other: Deserialize<'de>> de::Visitor<'de> for Visitor<ListOr<List, Other>> {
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
