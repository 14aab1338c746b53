//! Merges a Tiled object with its template and its tile, and converts its position to squares.

use std::path::Path;

use rustc_hash::FxHashMap;

use super::classes::Classes;
use super::layers::LeafLayer;
use super::model::{TiledMap, TiledObject, TiledTemplate, TiledTile};
use super::properties::Property;
use super::shapes::ObjectShape;
use super::tiles::PlacedTile;
use super::tilesets::Tilesets;
use super::{parse, tmx};
use crate::exchange::importing::{ImportError, Loader, SheetBuilder};
use crate::sheet::Direction;

/// A map's templates, each read once.
pub(crate) struct ObjectResolver<'a> {
    map: &'a TiledMap,
    tilesets: &'a Tilesets,
    /// By path. A template numbers its tiles by a tileset of its own.
    templates: FxHashMap<&'a str, (TiledObject, Tilesets)>,
    classes: &'a Classes,
}

pub(crate) struct ResolvedObject<'a> {
    pub id: u32,
    pub name: &'a str,
    /// Its own, or else its template's or its tile's.
    pub class: &'a str,
    pub text: Option<&'a str>,
    /// One of each name. Its own override its template's, those its tile's, and those its class's.
    pub properties: Vec<&'a Property>,
    /// The tile that it shows, if it is a tile object.
    pub picture: Option<PlacedTile>,
    /// What the tileset says about that tile.
    pub tile: Option<&'a TiledTile>,
    /// Clockwise, in degrees.
    pub rotation: f64,
    pub shape: ObjectShape,
}

impl<'a> ObjectResolver<'a> {
    pub(crate) fn load(
        map: &'a TiledMap,
        leaves: &[LeafLayer<'a>],
        tilesets: &'a Tilesets,
        classes: &'a Classes,
        loader: &mut Loader,
    ) -> Result<Self, ImportError> {
        let mut templates = FxHashMap::default();
        for name in leaves
            .iter()
            .flat_map(|leaf| &leaf.layer.objects)
            .filter_map(|object| object.template.as_deref())
        {
            if templates.contains_key(name) {
                continue;
            }
            let path = Path::new(name);
            let TiledTemplate { mut object, tileset } =
                loader.open("template", path, |loader, text| {
                    parse(loader, text, "template", tmx::template)
                })?;
            let mut own = Tilesets::default();
            if let Some(entry) = tileset {
                let first = entry.firstgid;
                let tileset = Tilesets::resolve(entry, path.parent().unwrap_or(path), loader)?;
                own.add(first, tileset, classes, loader)?;
            }
            classes.complete("", &mut object.properties, loader)?;
            templates.insert(name, (object, own));
        }
        Ok(Self { map, tilesets, templates, classes })
    }

    /// Counts the work against the builder's limit, since many objects may share one large
    /// template.
    pub(crate) fn resolve(
        &'a self,
        object: &'a TiledObject,
        leaf: &LeafLayer,
        builder: &mut SheetBuilder,
    ) -> Result<ResolvedObject<'a>, ImportError> {
        let template = object.template.as_deref().and_then(|name| self.templates.get(name));
        let both = || std::iter::once(object).chain(template.map(|(base, _)| base));
        let picture = object
            .gid
            .map(|id| (id, self.tilesets))
            .or(template.and_then(|(base, own)| Some((base.gid?, own))));
        let picture = picture
            .map(|(id, tilesets)| (PlacedTile(id), tilesets))
            .filter(|(tile, _)| tile.id() != 0);
        let tile = picture.and_then(|(tile, tilesets)| tilesets.tiles.get(&tile.id()));

        let side = self.map.side();
        let given = [both().find_map(|each| each.width), both().find_map(|each| each.height)];
        let mut size = given.map(Option::unwrap_or_default);
        let mut corner = [0.0; 2];
        if let Some((tile, tilesets)) = picture {
            let drawn = tilesets.drawn_size(tile.id(), side);
            let offset = tilesets.drawn_offset(tile.id());
            let anchor = tilesets.anchor(tile.id());
            size = [0, 1].map(|axis| if size[axis] > 0.0 { size[axis] } else { drawn[axis] });
            corner = [0, 1]
                .map(|axis| (offset[axis] / drawn[axis].max(1.0) - anchor[axis]) * size[axis]);
        }
        let rotation = both().find_map(|each| each.rotation).unwrap_or(0.0);
        let (sine, cosine) = rotation.to_radians().sin_cos();
        // An object turns clockwise about its own position.
        let shape = ObjectShape::of(both(), size).mapped(|[x, y]| {
            let [x, y] = [x + corner[0], y + corner[1]];
            let pixels = [object.x + x * cosine - y * sine, object.y + x * sine + y * cosine];
            [0, 1].map(|axis| pixels[axis] / side[axis] + leaf.offset[axis])
        });

        let classes = both()
            .flat_map(|each| [&each.type_name, &each.class])
            .flatten()
            .chain(tile.map(|tile| &tile.class));
        let class = classes.map(String::as_str).find(|class| !class.is_empty()).unwrap_or_default();
        let lists = tile
            .map(|tile| &tile.properties)
            .into_iter()
            .chain(both().rev().map(|each| &each.properties));
        let mut properties = Vec::new();
        let mut places = FxHashMap::default();
        let mut work = shape.corners();
        let defaults = self.classes.defaults(class);
        for property in defaults.into_iter().chain(lists.flat_map(|list| list.iter())) {
            work += property.size() / size_of::<Property>();
            match *places.entry(&property.name).or_insert(properties.len()) {
                place if place < properties.len() => properties[place] = property,
                _ => properties.push(property),
            }
        }
        builder.count_squares_read(work)?;
        Ok(ResolvedObject {
            id: object.id,
            name: both().find_map(|each| each.name.as_deref()).unwrap_or_default(),
            class,
            text: both().find_map(|each| each.text.as_ref()).map(|text| text.text.as_str()),
            properties,
            picture: picture.map(|(tile, _)| tile),
            tile,
            rotation,
            shape,
        })
    }
}

impl ResolvedObject<'_> {
    /// What the report calls it, and what `--legend` knows it by. It is empty if it has neither a
    /// class nor a name.
    pub(crate) fn label(&self) -> &str {
        if self.class.is_empty() { self.name } else { self.class }
    }

    /// Where Tiled shows one side of its tile's picture, once that is flipped and turned.
    pub(crate) fn shown_side(&self, side: Direction) -> Direction {
        let flipped = self.picture.map_or(side, |tile| tile.flip(side));
        let quarters = (self.rotation / 90.0).round().rem_euclid(4.0) as usize;
        (0..quarters).fold(flipped, |turned, _| turned.clockwise())
    }

    /// Whether it is only a shape or a picture, with nothing that a note could keep.
    pub(crate) fn is_blank(&self) -> bool {
        self.label().is_empty() && self.text.is_none() && self.properties.is_empty()
    }

    /// The name to report if it becomes a note: one that `--legend` takes. A text is meant to be a
    /// note, so it has none.
    pub(crate) fn unknown_name(&self, leaf: &LeafLayer) -> Option<String> {
        let name = if self.label().is_empty() { &leaf.layer.name } else { self.label() };
        self.text.is_none().then(|| name.to_owned())
    }
}
