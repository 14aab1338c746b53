//! A Tiled object with all that it has from its template and its tile, placed in squares.

use std::path::Path;

use rustc_hash::FxHashMap;

use super::model::{Leaf, Map, Object, Template};
use super::properties::Property;
use super::tiles::WITHOUT_FLIPS;
use super::tilesets::Tilesets;
use super::{parse, tmx};
use crate::exchange::intake::{Source, square_at, squares_under};
use crate::sheet::{Offset, Rect, Square};

/// A map's templates, each read once.
pub struct Objects<'a> {
    map: &'a Map,
    tilesets: &'a Tilesets,
    /// By path. A template numbers its tiles by a tileset of its own.
    templates: FxHashMap<&'a str, (Object, Tilesets)>,
    shift: Offset,
}

pub struct Resolved<'a> {
    pub name: &'a str,
    pub class: &'a str,
    pub text: Option<&'a str>,
    /// The tile's, the template's and then its own, so that a later one of the same name wins.
    pub properties: Vec<&'a Property>,
    pub is_tile: bool,
    /// Whether `covers` is its very shape, and not only a box round it.
    pub is_box: bool,
    pub covers: Rect,
    /// The square under its middle.
    pub at: Square,
}

impl<'a> Objects<'a> {
    pub fn load(
        map: &'a Map,
        leaves: &[Leaf<'a>],
        tilesets: &'a Tilesets,
        shift: Offset,
        source: &mut Source,
    ) -> Result<Self, String> {
        let mut templates = FxHashMap::default();
        for name in leaves.iter().flat_map(|leaf| &leaf.layer.objects).filter_map(|object| object.template.as_deref()) {
            if templates.contains_key(name) {
                continue;
            }
            let path = Path::new(name);
            let Template { object, tileset } =
                source.open("template", path, |source, text| parse(source, text, "template", tmx::template))?;
            let mut own = Tilesets::default();
            if let Some(entry) = tileset {
                own.add(entry.firstgid, Tilesets::resolve(entry, path.parent().unwrap_or(path), source)?);
            }
            templates.insert(name, (object, own));
        }
        Ok(Self { map, tilesets, templates, shift })
    }

    pub fn resolve(&'a self, object: &'a Object, leaf: &Leaf) -> Resolved<'a> {
        let template = object.template.as_deref().and_then(|name| self.templates.get(name));
        let both = || std::iter::once(object).chain(template.map(|(base, _)| base));
        let picture =
            object.gid.map(|id| (id, self.tilesets)).or(template.and_then(|(base, own)| Some((base.gid?, own))));
        let picture = picture.map(|(id, tilesets)| (id & WITHOUT_FLIPS, tilesets));
        let tile = picture.and_then(|(id, tilesets)| tilesets.tiles.get(&id));

        let side = [self.map.tilewidth, self.map.tileheight];
        let unsaid = if picture.is_some() { side } else { [0.0; 2] };
        let size = [both().find_map(|each| each.width), both().find_map(|each| each.height)];
        let size = [0, 1].map(|axis| size[axis].unwrap_or(unsaid[axis]));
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

        let classes = both().flat_map(|each| [&each.style, &each.class]).flatten().chain(tile.map(|tile| &tile.class));
        let lists = tile.map(|tile| &tile.properties).into_iter().chain(both().rev().map(|each| &each.properties));
        let is_shaped = both().any(|each| each.ellipse || each.polygon.is_some() || each.polyline.is_some());
        Resolved {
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
