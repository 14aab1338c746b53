//! Which tiles are walls. Tiled has no such notion, so each game marks them its own way.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::RangeInclusive;

use super::model::{LeafLayer, TiledTile};
use super::properties::{Properties, Property};
use super::tilesets::Tilesets;
use crate::exchange::importing::{Meaning, Report, words_of};
use crate::sheet::words;

/// Words in the name of a property that is true of walls, and of one that is false of them.
const SOLID: &str = "collides collide collision collidable solid wall blocked blocks blocking impassable obstacle";
const OPEN: &str = "walkable passable";

/// A tile is a wall if any of these says so.
pub struct Walls(Vec<WallRule>);

#[derive(Debug, Clone, PartialEq, Eq)]
enum WallRule {
    /// Of a tile or of its layer.
    Property(String),
    Class(String),
    /// A layer, or a group that it is in.
    Layer(String),
    Ids(RangeInclusive<u32>),
    /// The tile has collision shapes.
    Shapes,
}

impl Walls {
    /// What `--walls` says, or else a guess, which is reported.
    pub fn choose(
        given: &[String],
        leaves: &[LeafLayer],
        tilesets: &Tilesets,
        report: &mut Report,
    ) -> Result<Self, String> {
        let candidates = WallCandidates::by(leaves, tilesets);
        if !given.is_empty() {
            let marks = given.iter().map(|text| candidates.read(text.trim())).collect::<Result<Vec<_>, _>>()?;
            return Ok(Self(marks.concat()));
        }
        let marks = candidates.guess();
        report.note(if marks.is_empty() {
            "Found no tile property or layer that marks walls, so every tile is floor; --walls names them.".to_owned()
        } else {
            format!(
                "Guessed that the walls are {}; --walls overrides.",
                words::list(marks.iter().map(WallRule::describe))
            )
        });
        Ok(Self(marks))
    }

    pub fn has_layer(&self, leaf: &LeafLayer) -> bool {
        self.0.iter().any(|rule| match rule {
            WallRule::Layer(name) => leaf.names.iter().any(|own| own.eq_ignore_ascii_case(name)),
            WallRule::Property(name) => says_wall(&leaf.layer.properties, name),
            _ => false,
        })
    }

    pub fn has_tile(&self, id: u32, tile: Option<&TiledTile>) -> bool {
        self.0.iter().any(|rule| match (rule, tile) {
            (WallRule::Ids(ids), _) => ids.contains(&id),
            (WallRule::Property(name), Some(tile)) => says_wall(&tile.properties, name),
            (WallRule::Class(name), Some(tile)) => tile.class.eq_ignore_ascii_case(name),
            (WallRule::Shapes, Some(tile)) => tile.objectgroup.is_some(),
            _ => false,
        })
    }
}

impl WallRule {
    fn describe(&self) -> String {
        match self {
            Self::Property(name) => format!("the tiles marked by the property {}", words::quoted(name)),
            Self::Class(name) => format!("the tiles of the class {}", words::quoted(name)),
            Self::Layer(name) => format!("the layer {}", words::quoted(name)),
            Self::Ids(ids) => format!("the tiles {} to {}", ids.start(), ids.end()),
            Self::Shapes => "the tiles with collision shapes".to_owned(),
        }
    }
}

fn has_word(name: &str, list: &str) -> bool {
    words_of(name).iter().any(|word| list.split(' ').any(|known| known == word))
}

fn marks_wall(property: &Property) -> bool {
    // Early maps mark a tile by giving it the property, with any value or none.
    property.truth().unwrap_or(true) != has_word(&property.name, OPEN)
}

fn says_wall(properties: &Properties, name: &str) -> bool {
    properties.iter().any(|property| property.name.eq_ignore_ascii_case(name) && marks_wall(property))
}

/// The names in a map that could mark walls.
struct WallCandidates<'a> {
    /// Each with whether it marks anything at all.
    properties: BTreeMap<&'a str, bool>,
    classes: BTreeSet<&'a str>,
    layers: BTreeSet<&'a str>,
    has_shapes: bool,
}

impl<'a> WallCandidates<'a> {
    /// Every tile is tried against every mark.
    const MOST_GUESSES: usize = 32;

    fn by(leaves: &[LeafLayer<'a>], tilesets: &'a Tilesets) -> Self {
        let tiles = || tilesets.tiles.values();
        let lists = tiles().map(|tile| &tile.properties).chain(leaves.iter().map(|leaf| &leaf.layer.properties));
        let mut properties = BTreeMap::new();
        for property in lists.flat_map(Properties::iter) {
            *properties.entry(property.name.as_str()).or_default() |= marks_wall(property);
        }
        Self {
            properties,
            classes: tiles().map(|tile| tile.class.as_str()).filter(|class| !class.is_empty()).collect(),
            layers: leaves.iter().flat_map(|leaf| leaf.names.iter().copied()).collect(),
            has_shapes: tiles().any(|tile| tile.objectgroup.is_some()),
        }
    }

    /// A property is what the game itself reads, so it comes before a name, which may only say how a layer looks.
    fn guess(&self) -> Vec<WallRule> {
        let is_relevant = |name: &str| has_word(name, SOLID) || has_word(name, OPEN);
        let properties = self.properties.iter().filter(|(name, marks)| **marks && is_relevant(name));
        let walls_among = |names: &BTreeSet<&str>, rule: fn(String) -> WallRule| {
            let walls = names.iter().filter(|name| Meaning::guess(name) == Some(Meaning::ROCK));
            walls.map(|name| rule((*name).to_owned())).collect::<Vec<_>>()
        };
        let guesses = [
            properties.map(|(name, _)| WallRule::Property((*name).to_owned())).collect(),
            [walls_among(&self.layers, WallRule::Layer), walls_among(&self.classes, WallRule::Class)].concat(),
            self.has_shapes.then_some(WallRule::Shapes).into_iter().collect(),
        ];
        let best = guesses.into_iter().find(|marks| !marks.is_empty());
        best.into_iter().flatten().take(Self::MOST_GUESSES).collect()
    }

    /// A name, alone or after `layer:`, `property:` or `class:`; tile ids; `shapes`; `none`; or several with commas.
    fn read(&self, text: &str) -> Result<Vec<WallRule>, String> {
        let properties: BTreeSet<_> = self.properties.keys().copied().collect();
        let sorts = [
            ("layer", &self.layers, WallRule::Layer as fn(String) -> WallRule),
            ("property", &properties, WallRule::Property),
            ("class", &self.classes, WallRule::Class),
        ];
        let named = sorts.into_iter().filter_map(|(sort, names, rule)| {
            let name = text.strip_prefix(sort).and_then(|rest| rest.strip_prefix([':', '='])).unwrap_or(text);
            names.iter().any(|known| known.eq_ignore_ascii_case(name)).then(|| rule(name.to_owned()))
        });
        let named: Vec<_> = named.collect();
        let (first, last) = text.split_once('-').unwrap_or((text, text));
        match (text, first.parse(), last.parse()) {
            _ if !named.is_empty() => Ok(named),
            ("none", ..) => Ok(Vec::new()),
            ("shapes", ..) => Ok(vec![WallRule::Shapes]),
            (_, Ok(first), Ok(last)) if first <= last => Ok(vec![WallRule::Ids(first..=last)]),
            _ if text.contains(',') => {
                Ok(text.split(',').map(|part| self.read(part.trim())).collect::<Result<Vec<_>, _>>()?.concat())
            }
            _ => {
                let known = self.layers.iter().chain(&properties).chain(&self.classes).map(|name| words::quoted(name));
                Err(format!(
                    "--walls {} names no layer, property or class; there are {}",
                    words::quoted(text),
                    words::list(known)
                ))
            }
        }
    }
}
