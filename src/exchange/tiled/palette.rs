//! The tileset of an export.
//!
//! Users copy tiles between exports, so a tile keeps its id from one release to the next. A new
//! sort of tile goes at the end.

use std::collections::{BTreeMap, BTreeSet};
use std::io;

use base64::Engine;
use base64::engine::general_purpose::STANDARD as BASE64;
use rustc_hash::FxHashMap;
use toml::{Table, Value};

use super::pictures::{SIDE, TilePicture};
use super::properties;
use crate::look::{Depth, Style, Theme};
use crate::plan::FloorPlan;
use crate::sheet::{
    Direction, Field, Kind, Layer, Length, Rules, SheetFormat, Terrain, Thing, Walls,
};

/// The property by which a tile gives a square its terrain.
pub(crate) const TERRAIN_PROPERTY: &str = "terrain";
/// The property that lists the sides of its square on which a tile puts thin walls.
pub(crate) const WALLS_PROPERTY: &str = "thin_walls";

/// The property by which a tile gives a square its value in a layer.
pub(crate) fn measure(layer: Layer) -> &'static str {
    if layer == Layer::Heights { "height" } else { "ceiling" }
}

/// The tiles, and the id that a layer holds for each. Those ids count from 1.
#[derive(Default)]
pub(crate) struct Palette {
    tiles: Vec<PaletteTile>,
    terrains: [u32; Terrain::ALL.len()],
    /// For heights and for ceilings.
    lengths: [BTreeMap<Length, u32>; 2],
    walls: FxHashMap<Walls, u32>,
    /// By the name of the kind, and the side that the tile shows it on.
    things: FxHashMap<(String, Option<Direction>), u32>,
}

struct PaletteTile {
    class: Option<String>,
    keys: Table,
    picture: TilePicture,
}

/// A built-in kind, or one of the game's own.
struct PaletteKind<'a> {
    name: &'a str,
    like: Kind,
    style: Style,
    has_side: bool,
}

impl Palette {
    /// `logic` has the kinds of logic that get a tile.
    pub(crate) fn new(rules: &Rules, floors: &[FloorPlan], logic: &[Kind]) -> Self {
        let theme = &Theme::built_in("light", Depth::Full);
        let side = Field::Side.name();
        let built_in = Kind::ALL.map(|kind| PaletteKind {
            name: kind.name(),
            like: kind,
            style: theme.thing_style(kind),
            has_side: kind.field(side).is_some(),
        });
        let mut own = Vec::new();
        for kind in rules.kinds.values() {
            let hides_side = kind.fields.iter().any(|field| field.name == side);
            own.push(PaletteKind {
                name: kind.name.as_str(),
                like: kind.built_in(),
                style: theme.own_sign(kind).1,
                has_side: kind.built_in().field(side).is_some() && !hides_side,
            });
        }

        let mut palette = Self::default();
        for terrain in Terrain::ALL.into_iter().filter(|terrain| *terrain != Terrain::Air) {
            palette.add_terrain(theme, terrain);
        }
        for kind in built_in.iter().filter(|kind| !SheetFormat::lets_own_kind_hide(kind.like)) {
            palette.add_kind(theme, kind);
        }
        for layer in Layer::ALL {
            palette.add_lengths(theme, layer, floors);
        }
        for kind in &own {
            palette.add_kind(theme, kind);
        }
        palette.add_terrain(theme, Terrain::Air);
        palette.add_walls(theme);
        for kind in built_in.iter().chain(&own).filter(|kind| kind.has_side) {
            palette.add_kind_in_edges(kind);
        }
        for kind in built_in.iter().filter(|kind| logic.contains(&kind.like)) {
            palette.add_kind(theme, kind);
        }
        palette
    }

    pub(crate) fn of_terrain(&self, terrain: Terrain) -> u32 {
        self.terrains[terrain.index()]
    }

    pub(crate) fn of_length(&self, layer: Layer, length: Length) -> u32 {
        self.lengths[layer as usize][&length]
    }

    /// 0, which is no tile, for a square with no walls.
    pub(crate) fn of_walls(&self, walls: Walls) -> u32 {
        self.walls.get(&walls).copied().unwrap_or(0)
    }

    /// A kind that the rules lack has none.
    pub(crate) fn of_thing(&self, thing: &Thing) -> Option<u32> {
        self.things.get(&(thing.kind_name().to_owned(), thing.side)).copied()
    }

    pub(crate) fn write(&self, out: &mut String) -> io::Result<()> {
        *out += &format!(
            " <tileset firstgid=\"1\" name=\"crawlspace\" tilewidth=\"{SIDE}\" \
             tileheight=\"{SIDE}\" tilecount=\"{}\" columns=\"0\" \
             objectalignment=\"topleft\">\n",
            self.tiles.len()
        );
        for (id, tile) in self.tiles.iter().enumerate() {
            let class = tile.class.as_ref().map(|class| format!(" type=\"{class}\""));
            *out += &format!("  <tile id=\"{id}\"{}>\n", class.unwrap_or_default());
            properties::write(out, "   ", tile.keys.clone(), Table::new());
            *out += &format!(
                "   <image format=\"png\" width=\"{SIDE}\" height=\"{SIDE}\"><data \
                 encoding=\"base64\">{}</data></image>\n  </tile>\n",
                BASE64.encode(tile.picture.png()?)
            );
        }
        *out += " </tileset>\n";
        Ok(())
    }

    fn add(&mut self, class: Option<&str>, keys: Table, picture: TilePicture) -> u32 {
        self.tiles.push(PaletteTile { class: class.map(str::to_owned), keys, picture });
        self.tiles.len() as u32
    }

    fn add_terrain(&mut self, theme: &Theme, terrain: Terrain) {
        let keys = one_key(TERRAIN_PROPERTY, terrain.name());
        self.terrains[terrain.index()] =
            self.add(None, keys, TilePicture::of_terrain(theme, terrain));
    }

    fn add_kind(&mut self, theme: &Theme, kind: &PaletteKind) {
        let picture = TilePicture::of_kind(theme, kind.like, kind.style);
        let id = self.add(Some(kind.name), Table::new(), picture);
        self.things.insert((kind.name.to_owned(), None), id);
    }

    fn add_kind_in_edges(&mut self, kind: &PaletteKind) {
        for side in Direction::ALL {
            let picture = TilePicture::of_kind_in_edge(kind.like, kind.style, side);
            let id = self.add(Some(kind.name), one_key(Field::Side.name(), side.name()), picture);
            self.things.insert((kind.name.to_owned(), Some(side)), id);
        }
    }

    /// A tile for every value that a layer could hold, so that there are some to paint with.
    fn add_lengths(&mut self, theme: &Theme, layer: Layer, floors: &[FloorPlan]) {
        let letters = floors.iter().flat_map(|floor| &floor.key.letters).map(|letter| letter.value);
        let mut lengths: BTreeSet<_> = (0..10).map(Length::metres).chain(letters).collect();
        if layer == Layer::Ceilings {
            lengths.insert(Length::SKY);
        }
        for length in lengths {
            let keys = one_key(measure(layer), length.in_metres());
            let id = self.add(None, keys, TilePicture::of_length(theme, layer, length));
            self.lengths[layer as usize].insert(length, id);
        }
    }

    fn add_walls(&mut self, theme: &Theme) {
        for (walls, sides) in [
            (Walls { west: true, south: false }, &[Direction::West][..]),
            (Walls { west: false, south: true }, &[Direction::South]),
            (Walls { west: true, south: true }, &[Direction::West, Direction::South]),
        ] {
            let names: Vec<_> = sides.iter().map(|side| side.name()).collect();
            let keys = one_key(WALLS_PROPERTY, names.join(", "));
            let id = self.add(None, keys, TilePicture::of_walls(theme, sides));
            self.walls.insert(walls, id);
        }
    }
}

fn one_key(key: &str, value: impl Into<Value>) -> Table {
    Table::from_iter([(key.to_owned(), value.into())])
}
