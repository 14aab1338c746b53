//! Lists a map's layers, properties and links in the ledger, before anything is made of them.

use super::TiledSource;
use super::layers::LeafLayer;
use super::model::{TiledLayer, TiledTile};
use super::objects::ResolvedObject;
use super::properties::Property;
use super::walls::WallRules;
use crate::exchange::importing::{
    Fate, FieldOwner, ImportError, Ledger, SheetBuilder, ThingSource,
};
use crate::sheet::words;

/// A tileset may describe many tiles that the map lacks, so those wait for [`list_tile`].
pub(crate) fn list_map(
    source: TiledSource,
    leaves: &[LeafLayer],
    builder: &mut SheetBuilder,
) -> Result<(), ImportError> {
    let ledger = &mut builder.report.ledger;
    for layer in TiledLayer::all(&source.map.layers) {
        match layer.type_name.as_str() {
            "group" => ledger.layers.list_group(&layer.name),
            "objectgroup" => ledger.layers.list(&layer.name, false, layer.objects.len()),
            _ => ledger.layers.list(&layer.name, true, layer.objects.len()),
        }
    }
    for property in source.map.properties.iter() {
        ledger.fields.list(&map_owner(), &property.name);
    }
    for (owner, property) in shared_properties(source) {
        ledger.fields.list(&owner, &property.name);
    }
    for leaf in leaves {
        for object in &leaf.layer.objects {
            let object = source.objects.resolve(object, leaf, builder)?;
            list_object(&object, leaf, &mut builder.report.ledger);
        }
    }
    Ok(())
}

/// Lists the properties of a tile that is painted on a layer.
pub(crate) fn list_tile(tile: &TiledTile, ledger: &mut Ledger) -> FieldOwner {
    let owner = FieldOwner::new("the tiles");
    for property in tile.properties.iter() {
        ledger.fields.list(&owner, &property.name);
    }
    owner
}

/// Lists the properties of a tile that became no thing, and [settles](settle_properties) them.
pub(crate) fn settle_tile(
    tile: &TiledTile,
    walls: &WallRules,
    ledger: &mut Ledger,
    fate: Fate,
    is_read: impl Fn(&Property) -> bool,
) {
    let owner = list_tile(tile, ledger);
    settle_properties(tile.properties.iter(), &owner, walls, ledger, fate, is_read);
}

/// Accounts for the properties of layers and tilesets that say which tiles are walls.
pub(crate) fn settle_wall_marks(source: TiledSource, walls: &WallRules, ledger: &mut Ledger) {
    for (owner, property) in shared_properties(source) {
        if walls.reads(property) {
            ledger.fields.settle(&owner, &property.name, Fate::WALLS);
        }
    }
}

/// Accounts for the properties of a tile or an object that became no thing. Those that mark walls
/// are read as that, and those that `is_read` picks have the given `fate`.
pub(crate) fn settle_properties<'a>(
    properties: impl IntoIterator<Item = &'a Property>,
    owner: &FieldOwner,
    walls: &WallRules,
    ledger: &mut Ledger,
    fate: Fate,
    is_read: impl Fn(&Property) -> bool,
) {
    for property in properties {
        if walls.reads(property) {
            ledger.fields.settle(owner, &property.name, Fate::WALLS);
        } else if is_read(property) {
            ledger.fields.settle(owner, &property.name, fate);
        }
    }
}

pub(crate) fn map_owner() -> FieldOwner {
    FieldOwner::new("the map")
}

pub(crate) fn layer_owner(layer: &TiledLayer) -> FieldOwner {
    FieldOwner::new(&format!("the layer {}", words::quoted(&layer.name)))
}

/// Objects are listed by class. Their names would give a line to each.
pub(crate) fn object_owner(object: &ResolvedObject, leaf: &LeafLayer) -> FieldOwner {
    if object.class.is_empty() {
        FieldOwner::new(&format!("the objects on {}", words::quoted(&leaf.layer.name)))
    } else {
        FieldOwner::called(object.class)
    }
}

pub(crate) fn source_of(
    object: &ResolvedObject,
    leaf: &LeafLayer,
    ledger: &mut Ledger,
) -> ThingSource {
    ThingSource::object(ledger.layers.named(&leaf.layer.name), object_owner(object, leaf))
}

fn list_object(object: &ResolvedObject, leaf: &LeafLayer, ledger: &mut Ledger) {
    let owner = object_owner(object, leaf);
    for property in &object.properties {
        if !property.is_only_links() {
            ledger.fields.list(&owner, &property.name);
        }
        for (name, target) in property.links() {
            ledger.links.list(&owner, &name);
            if target.is_none() {
                ledger.links.settle(&owner, &name, Fate::Unset);
            }
        }
    }
}

/// The properties of the layers, the groups and the tilesets.
fn shared_properties<'a>(source: TiledSource<'a>) -> Vec<(FieldOwner, &'a Property)> {
    let mut all = Vec::new();
    for layer in TiledLayer::all(&source.map.layers) {
        let owner = layer_owner(layer);
        all.extend(layer.properties.iter().map(|property| (owner.clone(), property)));
    }
    let owner = FieldOwner::new("the tilesets");
    all.extend(source.tilesets.shared_properties().map(|property| (owner.clone(), property)));
    all
}
