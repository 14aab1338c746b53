//! Which tiles are walls. Tiled has no such notion, so each game marks them its own way.

use std::collections::BTreeSet;
use std::ops::RangeInclusive;

use super::layers::LeafLayer;
use super::objects::ResolvedObject;
use super::properties::{Property, scalars};
use super::tilesets::Tilesets;
use crate::exchange::importing::names::{self, has_word};
use crate::exchange::importing::{ImportError, Meaning};
use crate::sheet::words;

/// Words in the name of a property that is true of walls, and of one that is false of them.
const SOLID: &str =
    "collides collide collision collidable solid wall blocked blocks blocking impassable obstacle";
const OPEN: &str = "walkable passable";

/// A tile is a wall if any of these says so.
pub(crate) struct WallRules(Vec<WallRule>);

#[derive(Debug, Clone, PartialEq, Eq)]
enum WallRule {
    /// Of a tile, its tileset, an object, a layer or a group.
    Property(String),
    Class(String),
    /// A layer, or a group that it is in.
    Layer(String),
    Ids(RangeInclusive<u32>),
    /// The tile has collision shapes.
    Shapes,
}

impl WallRules {
    /// What `--walls` says. It may name anything in the map or its tilesets, used or not.
    pub(crate) fn given<'a>(
        given: &[String],
        leaves: &[LeafLayer<'a>],
        tilesets: &'a Tilesets,
        mut candidates: WallCandidates<'a>,
    ) -> Result<Self, ImportError> {
        candidates.layers.extend(leaves.iter().flat_map(LeafLayer::names));
        candidates.classes.extend(tilesets.tiles.values().map(|tile| tile.class.as_str()));
        candidates.classes.remove("");
        let of_layers = leaves.iter().flat_map(LeafLayer::lineage).map(|layer| &layer.properties);
        let properties =
            tilesets.all_properties().chain(of_layers).flat_map(|list| scalars(list.iter()));
        candidates.properties.extend(properties.map(|property| property.name.as_str()));
        let rules =
            given.iter().map(|text| candidates.read(text.trim())).collect::<Result<Vec<_>, _>>()?;
        Ok(Self(rules.concat()))
    }

    /// `None` if there are no rules.
    pub(crate) fn describe(&self) -> Option<String> {
        (!self.0.is_empty()).then(|| words::list(self.0.iter().map(WallRule::describe)))
    }

    /// Whether this property, or a member of it, is one that marks walls.
    pub(crate) fn reads(&self, property: &Property) -> bool {
        let values = scalars([property]);
        self.0.iter().any(|rule| match rule {
            WallRule::Property(name) => {
                values.iter().any(|value| value.name.eq_ignore_ascii_case(name))
            }
            _ => false,
        })
    }

    /// Whether they are the game's collision layer, and nothing else.
    pub(crate) fn are_collision(&self) -> bool {
        let is_collision =
            |rule: &WallRule| matches!(rule, WallRule::Layer(name) if names::is_collision(name));
        !self.0.is_empty() && self.0.iter().all(is_collision)
    }

    pub(crate) fn has_layer(&self, leaf: &LeafLayer) -> bool {
        self.0.iter().any(|rule| match rule {
            WallRule::Layer(name) => leaf.names().any(|own| own.eq_ignore_ascii_case(name)),
            WallRule::Property(name) => {
                says_wall(leaf.lineage().rev().flat_map(|layer| layer.properties.iter()), name)
            }
            _ => false,
        })
    }

    pub(crate) fn has_tile(&self, id: u32, tilesets: &Tilesets) -> bool {
        self.0.iter().any(|rule| match (rule, tilesets.tiles.get(&id)) {
            (WallRule::Ids(ids), _) => ids.contains(&id),
            (WallRule::Property(name), _) => {
                says_wall(tilesets.properties_of(id).flat_map(|list| list.iter()), name)
            }
            (WallRule::Class(name), Some(tile)) => tile.class.eq_ignore_ascii_case(name),
            (WallRule::Shapes, Some(tile)) => tile.has_shapes(),
            _ => false,
        })
    }

    pub(crate) fn has_object(&self, object: &ResolvedObject) -> bool {
        self.0.iter().any(|rule| match rule {
            WallRule::Property(name) => says_wall(object.properties.iter().copied(), name),
            WallRule::Class(name) => object.class.eq_ignore_ascii_case(name),
            _ => false,
        })
    }
}

impl WallRule {
    fn describe(&self) -> String {
        match self {
            Self::Property(name) => {
                format!("the tiles marked by the property {}", words::quoted(name))
            }
            Self::Class(name) => format!("the tiles of the class {}", words::quoted(name)),
            Self::Layer(name) => format!("the layer {}", words::quoted(name)),
            Self::Ids(ids) => format!("the tiles {} to {}", ids.start(), ids.end()),
            Self::Shapes => "the tiles with collision shapes".to_owned(),
        }
    }
}

/// The name of a property such as `solid` by which an object says that it is a wall.
pub(crate) fn solid_property<'a>(object: &ResolvedObject<'a>) -> Option<&'a str> {
    let properties = scalars(object.properties.iter().copied()).into_iter();
    let mut flags =
        properties.filter(|property| property.truth().is_some() && is_about_walls(&property.name));
    flags.find(|property| marks_wall(property)).map(|property| property.name.as_str())
}

fn is_about_walls(name: &str) -> bool {
    // `noCollision` is left off far more tiles than walls, and `blocksLight` stops nobody.
    (has_word(name, SOLID) && !names::is_negated(name) && !has_word(name, names::SENSES))
        || has_word(name, OPEN)
}

fn marks_wall(property: &Property) -> bool {
    // Early maps mark a tile by giving it the property, with any value or none.
    let says_open = has_word(&property.name, OPEN) != names::is_negated(&property.name);
    property.type_name != "object" && property.truth().unwrap_or(true) != says_open
}

/// The last property of this name decides.
fn says_wall<'a>(properties: impl Iterator<Item = &'a Property>, name: &str) -> bool {
    scalars(properties)
        .into_iter()
        .rfind(|property| property.name.eq_ignore_ascii_case(name))
        .is_some_and(marks_wall)
}

/// The names in a map that could mark walls.
#[derive(Default)]
pub(crate) struct WallCandidates<'a> {
    properties: BTreeSet<&'a str>,
    classes: BTreeSet<&'a str>,
    layers: BTreeSet<&'a str>,
    /// The names of the tile layers that are the game's collision.
    collision_layers: BTreeSet<&'a str>,
    has_shapes: bool,
}

impl<'a> WallCandidates<'a> {
    /// Every tile is tried against every mark.
    const MOST_GUESSES: usize = 32;

    /// Adds a layer that has something on it.
    pub(crate) fn add_layer(&mut self, leaf: &LeafLayer<'a>) {
        self.layers.extend(leaf.names());
        if leaf.layer.has_tiles() {
            self.collision_layers.extend(leaf.names().filter(|name| names::is_collision(name)));
        }
        self.add_marks(leaf.lineage().flat_map(|layer| layer.properties.iter()));
    }

    /// Adds a tile that is painted somewhere.
    pub(crate) fn add_tile(&mut self, id: u32, tilesets: &'a Tilesets) {
        self.add_marks(tilesets.properties_of(id).flat_map(|list| list.iter()));
        if let Some(tile) = tilesets.tiles.get(&id) {
            self.classes.insert(&tile.class);
            self.has_shapes |= tile.has_shapes();
        }
    }

    pub(crate) fn add_object(&mut self, object: &ResolvedObject<'a>) {
        self.classes.insert(object.class);
        self.add_marks(object.properties.iter().copied());
    }

    fn add_marks(&mut self, properties: impl Iterator<Item = &'a Property>) {
        let marks = scalars(properties).into_iter().filter(|property| marks_wall(property));
        self.properties.extend(marks.map(|property| property.name.as_str()));
    }

    /// A property is what the game itself reads, and so is a collision layer. They come before any
    /// other name, which may only say how a layer looks.
    pub(crate) fn guess(&self) -> WallRules {
        let properties = self.properties.iter().filter(|name| is_about_walls(name));
        let walls_among = |names: &BTreeSet<&str>, rule: fn(String) -> WallRule| {
            let walls = names.iter().filter(|name| names::guess(name) == Some(Meaning::ROCK));
            walls.map(|name| rule((*name).to_owned())).collect::<Vec<_>>()
        };
        let guesses = [
            properties.map(|name| WallRule::Property((*name).to_owned())).collect(),
            walls_among(&self.collision_layers, WallRule::Layer),
            [
                walls_among(&self.layers, WallRule::Layer),
                walls_among(&self.classes, WallRule::Class),
            ]
            .concat(),
            self.has_shapes.then_some(WallRule::Shapes).into_iter().collect(),
        ];
        let best = guesses.into_iter().find(|marks| !marks.is_empty());
        WallRules(best.into_iter().flatten().take(Self::MOST_GUESSES).collect())
    }

    /// A name, alone or after `layer:`, `property:` or `class:`; tile ids; `shapes`; `none`; or
    /// several with commas.
    fn read(&self, text: &str) -> Result<Vec<WallRule>, ImportError> {
        let sorts = [
            ("layer", &self.layers, WallRule::Layer as fn(String) -> WallRule),
            ("property", &self.properties, WallRule::Property),
            ("class", &self.classes, WallRule::Class),
        ];
        let named = sorts.into_iter().filter_map(|(sort, names, rule)| {
            let name = text
                .strip_prefix(sort)
                .and_then(|rest| rest.strip_prefix([':', '=']))
                .unwrap_or(text);
            names
                .iter()
                .any(|known| known.eq_ignore_ascii_case(name))
                .then(|| rule(name.to_owned()))
        });
        let named: Vec<_> = named.collect();
        let (first, last) = text.split_once('-').unwrap_or((text, text));
        match (text, first.parse(), last.parse()) {
            _ if !named.is_empty() => Ok(named),
            ("none", ..) => Ok(Vec::new()),
            ("shapes", ..) => Ok(vec![WallRule::Shapes]),
            (_, Ok(first), Ok(last)) if first <= last => Ok(vec![WallRule::Ids(first..=last)]),
            _ if text.contains(',') => Ok(text
                .split(',')
                .map(|part| self.read(part.trim()))
                .collect::<Result<Vec<_>, _>>()?
                .concat()),
            _ => {
                let known = self
                    .layers
                    .iter()
                    .chain(&self.properties)
                    .chain(&self.classes)
                    .map(|name| words::quoted(name));
                Err(format!(
                    "--walls {} names no layer, property or class; there are {}",
                    words::quoted(text),
                    words::list(known)
                )
                .into())
            }
        }
    }
}
