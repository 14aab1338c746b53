//! Tiled's maps. TMX and JSON are read into one model. A map that we exported is read back exactly
//! (`own`), and any other by guessing from its names (`foreign`).

mod classes;
mod field_squares;
mod foreign;
mod grid_lines;
mod inventory;
mod keys;
mod layers;
mod model;
mod objects;
mod own;
mod palette;
mod pictures;
mod properties;
mod shapes;
mod tiles;
mod tilesets;
mod tmx;
mod walls;
mod write;

pub(crate) use write::write;

use super::ImportOptions;
use super::importing::{ImportError, Loader, READABLE, SheetBuilder, is_json, is_xml};
use crate::sheet::words;
use classes::Classes;
use layers::LeafLayer;
use model::{TiledLayer, TiledMap};
use objects::ObjectResolver;
use tilesets::Tilesets;
use walls::{WallCandidates, WallRules};

/// The map property that marks a map as written by us. Its value is the sheet's format.
const EXPORT_PROPERTY: &str = "crawlspace";
/// The map property that lists the kinds of the exported objects, in the order of their ids. It
/// tells whether an object's type or its tile was changed since.
const KINDS_PROPERTY: &str = "exported_kinds";
/// The map property that lists the kinds of logic whose names the game has not taken for its own. A
/// map without it was exported before sheets had logic, so none of its names stand for that.
const LOGIC_PROPERTY: &str = "logic_kinds";
/// A sheet of the most floors has 1,536.
const MOST_LAYERS: usize = 4096;

pub(crate) fn read(
    text: &str,
    loader: &mut Loader,
    options: &ImportOptions,
    builder: &mut SheetBuilder,
) -> Result<(), ImportError> {
    let mut map: TiledMap = parse(loader, text, "map", tmx::map)?;
    if map.orientation != "orthogonal" {
        let name = words::quoted(&map.orientation);
        return Err(
            format!("its orientation is {name}, and only orthogonal maps have squares").into()
        );
    }
    if !(map.tilewidth >= 1.0 && map.tileheight >= 1.0) {
        return Err("its `tilewidth` and `tileheight` must be 1 or more".into());
    }
    if TiledLayer::all(&map.layers).len() > MOST_LAYERS {
        return Err("over the limit of 4,096 layers a map".into());
    }
    let classes = Classes::load(loader, &mut builder.report);
    classes.complete_layers(&mut map.layers, loader)?;
    let listed = std::mem::take(&mut map.tilesets);
    let tilesets =
        Tilesets::load(listed, &classes, loader, !options.walls.is_empty(), &mut builder.report)?;
    let leaves = LeafLayer::all(&map);
    tiles::check_size(&map, &leaves, builder)?;
    let objects = ObjectResolver::load(&map, &leaves, &tilesets, &classes, loader)?;
    let source = TiledSource { map: &map, tilesets: &tilesets, objects: &objects };
    inventory::list_map(source, &leaves, builder)?;
    if map.properties.get(EXPORT_PROPERTY).is_some() {
        own::read(source, &leaves, options, builder)?;
    } else {
        foreign::read(source, &leaves, options, builder)?;
    }
    layers::report_unread(&leaves, &mut builder.report);
    classes.report_use(&mut builder.report);
    Ok(())
}

/// A map with the files that it names.
#[derive(Clone, Copy)]
struct TiledSource<'a> {
    map: &'a TiledMap,
    tilesets: &'a Tilesets,
    objects: &'a ObjectResolver<'a>,
}

impl<'a> TiledSource<'a> {
    /// The walls that `--walls` names, among the map's layers, tiles and objects.
    fn given_walls(
        self,
        given: &[String],
        leaves: &[LeafLayer<'a>],
        builder: &mut SheetBuilder,
    ) -> Result<WallRules, ImportError> {
        let mut candidates = WallCandidates::default();
        for leaf in leaves.iter().filter(|_| !given.is_empty()) {
            for object in &leaf.layer.objects {
                candidates.add_object(&self.objects.resolve(object, leaf, builder)?);
            }
        }
        WallRules::given(given, leaves, self.tilesets, candidates)
    }
}

/// A map, a tileset or a template, each of which may be XML or JSON.
fn parse<T: serde::de::DeserializeOwned>(
    loader: &mut Loader,
    text: &str,
    root_name: &str,
    from_xml: fn(super::xml::Element) -> Result<T, ImportError>,
) -> Result<T, ImportError> {
    if is_json(text) {
        return loader.json(text);
    }
    if !is_xml(text) {
        return Err(format!("it is neither XML nor JSON, so it is no Tiled {root_name}").into());
    }
    let root = loader.xml(text)?;
    if root.name != root_name {
        let help = if root_name == "map" { format!("; {READABLE}") } else { String::new() };
        return Err(format!(
            "this XML holds a {}, not a Tiled {root_name}{help}",
            words::quoted(&root.name)
        )
        .into());
    }
    from_xml(root)
}
