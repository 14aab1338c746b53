//! Tiled's maps. TMX and JSON are read into one model. A map that we exported is read back exactly (`own`), and any
//! other by guessing from its names (`foreign`).

mod foreign;
mod model;
mod objects;
mod own;
mod pictures;
mod properties;
mod tiles;
mod tilesets;
mod tmx;
mod walls;
mod write;

pub use write::write;

use super::importing::{Loader, SheetBuilder};
use super::{ImportOptions, sniff};
use crate::sheet::words;
use model::{TiledLayer, TiledMap};
use tilesets::Tilesets;

/// The map property that marks a map as written by us. Its value is the sheet's format.
const EXPORT_PROPERTY: &str = "crawlspace";
/// A sheet of the most floors has 1,280.
const MOST_LAYERS: usize = 4096;

pub fn read(
    text: &str,
    loader: &mut Loader,
    options: &ImportOptions,
    builder: &mut SheetBuilder,
) -> Result<(), String> {
    let mut map: TiledMap = parse(loader, text, "map", tmx::map)?;
    if map.orientation != "orthogonal" {
        let name = words::quoted(&map.orientation);
        return Err(format!("its orientation is {name}, and only orthogonal maps have squares"));
    }
    if !(map.tilewidth >= 1.0 && map.tileheight >= 1.0) {
        return Err("its `tilewidth` and `tileheight` must be 1 or more".to_owned());
    }
    if TiledLayer::count(&map.layers) > MOST_LAYERS {
        return Err("over the limit of 4,096 layers a map".to_owned());
    }
    let tilesets =
        Tilesets::load(std::mem::take(&mut map.tilesets), loader, !options.walls.is_empty(), &mut builder.report)?;
    if map.properties.get(EXPORT_PROPERTY).is_some() && options.walls.is_empty() && options.legend.is_empty() {
        own::read(&map, &tilesets, loader, builder)
    } else {
        foreign::read(&map, &tilesets, loader, options, builder)
    }
}

/// A map, a tileset or a template, each of which may be XML or JSON.
fn parse<T: serde::de::DeserializeOwned>(
    loader: &mut Loader,
    text: &str,
    root_name: &str,
    from_xml: fn(super::xml::Element) -> Result<T, String>,
) -> Result<T, String> {
    if sniff::is_json(text) {
        return loader.json(text);
    }
    if !sniff::is_xml(text) {
        return Err(format!("it is neither XML nor JSON, so it is no Tiled {root_name}"));
    }
    let root = loader.xml(text)?;
    if root.name != root_name {
        return Err(format!("this XML holds a {}, not a Tiled {root_name}", words::quoted(&root.name)));
    }
    from_xml(root)
}
