//! Merges a Tiled object with its template and its tile, and converts its position to squares.

use std::path::Path;

use rustc_hash::FxHashMap;

use super::model::{LeafLayer, TiledMap, TiledObject, TiledTemplate};
use super::properties::Property;
use super::tiles::WITHOUT_FLIPS;
use super::tilesets::Tilesets;
use super::{parse, tmx};
use crate::exchange::importing::{Loader, square_at, squares_under};
use crate::sheet::{Offset, Rect, Square};

/// A map's templates, each read once.
pub struct ObjectResolver<'a> {
    map: &'a TiledMap,
    tilesets: &'a Tilesets,
    /// By path. A template numbers its tiles by a tileset of its own.
    templates: FxHashMap<&'a str, (TiledObject, Tilesets)>,
    shift: Offset,
}

pub struct ResolvedObject<'a> {
    pub name: &'a str,
    pub class: &'a str,
    pub text: Option<&'a str>,
    /// The tile's, the template's and then its own, so that a later one of the same name wins.
    pub properties: Vec<&'a Property>,
    pub is_tile: bool,
    /// Whether `covers` is its exact shape, and not only its bounding box.
    pub is_box: bool,
    pub covers: Rect,
    /// The square under its middle.
    pub at: Square,
}

impl<'a> ObjectResolver<'a> {
    pub fn load(
        map: &'a TiledMap,
        leaves: &[LeafLayer<'a>],
        tilesets: &'a Tilesets,
        shift: Offset,
        loader: &mut Loader,
    ) -> Result<Self, String> {
        let mut templates = FxHashMap::default();
        for name in leaves.iter().flat_map(|leaf| &leaf.layer.objects).filter_map(|object| object.template.as_deref()) {
            if templates.contains_key(name) {
                continue;
            }
            let path = Path::new(name);
            let TiledTemplate { object, tileset } =
                loader.open("template", path, |loader, text| parse(loader, text, "template", tmx::template))?;
            let mut own = Tilesets::default();
            if let Some(entry) = tileset {
                own.add(entry.firstgid, Tilesets::resolve(entry, path.parent().unwrap_or(path), loader)?);
            }
            templates.insert(name, (object, own));
        }
        Ok(Self { map, tilesets, templates, shift })
    }

    pub fn resolve(&'a self, object: &'a TiledObject, leaf: &LeafLayer) -> ResolvedObject<'a> {
        let template = object.template.as_deref().and_then(|name| self.templates.get(name));
        let both = || std::iter::once(object).chain(template.map(|(base, _)| base));
        let picture =
            object.gid.map(|id| (id, self.tilesets)).or(template.and_then(|(base, own)| Some((base.gid?, own))));
        let picture = picture.map(|(id, tilesets)| (id & WITHOUT_FLIPS, tilesets));
        let tile = picture.and_then(|(id, tilesets)| tilesets.tiles.get(&id));

        let side = [self.map.tilewidth, self.map.tileheight];
        let default_size = if picture.is_some() { side } else { [0.0; 2] };
        let size = [both().find_map(|each| each.width), both().find_map(|each| each.height)];
        let size = [0, 1].map(|axis| size[axis].unwrap_or(default_size[axis]));
        let anchor = picture.map_or([0.0; 2], |(id, tilesets)| tilesets.anchor(id));
        let rotation = both().find_map(|each| each.rotation).unwrap_or(0.0);
        let (sine, cosine) = rotation.to_radians().sin_cos();
        // An object turns clockwise about its own position.
        let point = |share: f64| {
            let [x, y] = [0, 1].map(|axis| (share - anchor[axis]) * size[axis]);
            let pixels = [object.x + x * cosine - y * sine, object.y + x * sine + y * cosine];
            [0, 1].map(|axis| (pixels[axis] + leaf.offset[axis]) / side[axis])
        };
        let [x, y] = point(0.5);

        let classes =
            both().flat_map(|each| [&each.type_name, &each.class]).flatten().chain(tile.map(|tile| &tile.class));
        let lists = tile.map(|tile| &tile.properties).into_iter().chain(both().rev().map(|each| &each.properties));
        let is_shaped = both().any(|each| each.ellipse || each.polygon.is_some() || each.polyline.is_some());
        ResolvedObject {
            name: both().find_map(|each| each.name.as_deref()).unwrap_or_default(),
            class: classes.map(String::as_str).find(|class| !class.is_empty()).unwrap_or_default(),
            text: both().find_map(|each| each.text.as_ref()).map(|text| text.text.as_str()),
            properties: lists.flat_map(|list| list.iter()).collect(),
            is_tile: picture.is_some(),
            is_box: !is_shaped && rotation % 90.0 == 0.0 && size[0] > 0.0 && size[1] > 0.0,
            covers: squares_under(point(0.0), point(1.0)).shifted(self.shift),
            at: square_at(x, y) + self.shift,
        }
    }
}
