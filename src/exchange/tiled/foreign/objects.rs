//! Decides what each object of a foreign map is, and paints those that are squares.

use std::collections::BTreeSet;

use rustc_hash::FxHashSet;

use super::ForeignMapReader;
use crate::exchange::importing::{
    Became, Fate, FloorCanvas, ImportError, LayerRef, Ledger, Meaning, NamedMeaning, names,
};
use crate::exchange::tiled::grid_lines::edges_of_wall;
use crate::exchange::tiled::inventory;
use crate::exchange::tiled::layers::LeafLayer;
use crate::exchange::tiled::model::TiledObject;
use crate::exchange::tiled::objects::ResolvedObject;
use crate::exchange::tiled::properties::{kind_names, scalars};
use crate::exchange::tiled::walls::{WallRules, solid_property};
use crate::sheet::{Kind, Terrain};

/// The objects that are read once the floor has all its squares.
#[derive(Default)]
pub(super) struct WaitingObjects<'a> {
    pub thin_walls: Vec<WaitingObject<'a>>,
    pub things: Vec<WaitingObject<'a>>,
}

pub(super) struct WaitingObject<'a> {
    pub object: &'a TiledObject,
    pub leaf: &'a LeafLayer<'a>,
    pub found: Option<NamedMeaning<'a>>,
}

impl<'a> ForeignMapReader<'a> {
    /// Paints the objects that are squares, and returns the rest. `top_water` is the index of the
    /// highest layer that has tiles of water.
    pub(super) fn read_objects(
        &mut self,
        leaves: &'a [LeafLayer<'a>],
        top_water: Option<usize>,
    ) -> Result<WaitingObjects<'a>, ImportError> {
        let all = || {
            (0..leaves.len())
                .flat_map(|index| leaves[index].layer.objects.iter().map(move |it| (index, it)))
        };
        // A blank point matters if a teleporter leads to it.
        let properties = all().flat_map(|(_, object)| scalars(object.properties.iter()));
        let targets: FxHashSet<_> = properties.filter_map(|property| property.target()).collect();
        let mut waiting = WaitingObjects::default();
        let mut inexact = 0;
        let mut with_unnamed_lines = BTreeSet::new();
        for (index, written) in all() {
            let leaf = &leaves[index];
            let object = self.source.objects.resolve(written, leaf, self.builder)?;
            let found =
                if object.text.is_some() { None } else { self.meaning_of_object(&object, leaf) };
            let meaning = found.map(|found| found.meaning);
            let guess = found.filter(|found| found.is_guess);
            if meaning == Some(Meaning::ROCK) && self.could_be_thin_wall(&object, leaf)? {
                if let Some(guess) = guess {
                    self.builder.report.note_guess_of_thin_wall(guess.label);
                }
                waiting.thin_walls.push(WaitingObject { object: written, leaf, found });
                continue;
            }
            if let Some(guess) = guess {
                self.builder.report.note_guess(guess.label, guess.meaning);
            }
            match meaning {
                Some(Meaning::Square(terrain)) => {
                    // A line called `Path` is more often a route than a bridge.
                    let is_on_top = Some(index) > top_water && object.shape.is_box();
                    let squares = self.paint_shape(&object, terrain, is_on_top)?;
                    if squares == 0 {
                        self.builder.report.leave_out(1, "off-map object");
                        continue;
                    }
                    inexact += usize::from(!object.shape.is_box());
                    let ledger = &mut self.builder.report.ledger;
                    let layer = settle_shape(&object, leaf, found, &self.walls, ledger);
                    ledger.layers.add(layer, Became::Square(terrain), squares);
                }
                None if object.is_blank() && !targets.contains(&object.id) => {
                    self.builder.report.leave_out(1, "unnamed object");
                    if self.could_be_thin_wall(&object, leaf)? {
                        with_unnamed_lines.insert(leaf.layer.name.as_str());
                    }
                }
                _ => waiting.things.push(WaitingObject { object: written, leaf, found }),
            }
        }
        let report = &mut self.builder.report;
        report.note_count(inexact, "shape", |shapes| {
            format!("Drew {shapes} with bends or curves on the nearest squares.")
        });
        report.note_names(with_unnamed_lines, |layers| {
            format!(
                "Nothing says what the lines along the grid on {layers} are; --legend LAYER=wall \
                 makes them thin walls."
            )
        });
        Ok(waiting)
    }

    fn could_be_thin_wall(
        &mut self,
        object: &ResolvedObject,
        leaf: &LeafLayer,
    ) -> Result<bool, ImportError> {
        let size = self.canvas.floor.size();
        Ok(!edges_of_wall(object, leaf, &self.legend, size, self.builder)?.is_empty())
    }

    /// Returns how many squares the object covers.
    fn paint_shape(
        &mut self,
        object: &ResolvedObject,
        terrain: Terrain,
        is_on_top: bool,
    ) -> Result<usize, ImportError> {
        let suits = |square| self.canvas.get(square) != Some(Terrain::Floor);
        let squares = object.shape.squares(self.canvas.floor.bounds(), suits, self.builder)?;
        let paint = if is_on_top { FloorCanvas::cover } else { FloorCanvas::paint };
        for square in &squares {
            paint(&mut self.canvas, *square, terrain);
        }
        Ok(squares.len())
    }

    /// By its class, its name or a property such as `type`, and else by its layer.
    fn meaning_of_object<'o>(
        &self,
        object: &ResolvedObject<'o>,
        leaf: &LeafLayer<'o>,
    ) -> Option<NamedMeaning<'o>> {
        let own: Vec<_> = [object.class, object.name]
            .into_iter()
            .chain(kind_names(object.properties.iter().copied()))
            .collect();
        if let Some(given) =
            self.legend.first(own.iter().copied()).or_else(|| self.legend.first(leaf.names()))
        {
            return Some(NamedMeaning::given(given));
        }
        if let Some(given) = own
            .iter()
            .find_map(|label| Some((*label, Meaning::Own(self.builder.kinds.named(label)?))))
            .filter(|_| {
                names::guess(object.class).is_none()
                    || self.builder.kinds.named(object.class).is_some()
            })
        {
            return Some(NamedMeaning::given(given));
        }
        let is_area = !object.shape.is_point();
        let guess = |label| {
            Some((label, if is_area { names::guess(label) } else { names::guess_thing(label) }?))
        };
        // An NPC called `Gate keeper` is no door, though an item called `key` is one.
        let is_reliable = |(label, meaning): &(&str, Meaning)| {
            let is_item = names::has_word(object.class, "item loot pickup");
            *label == object.class
                || !names::is_scenery(object.class)
                || (is_item && matches!(meaning.kind(), Some(Kind::Key | Kind::Chest)))
        };
        // `Spawn` says less than a `type` of `enemy`.
        let by_name = own.iter().copied().filter_map(guess).filter(is_reliable);
        let by_name = by_name.min_by_key(|(label, _)| names::is_bare_spawn(label));
        // A layer called `Floor 2` says where a torch is, not that it is floor. A group called
        // `Boss Room` says even less, so only an object with no name of its own asks its groups.
        let layer_names =
            || leaf.names().take(if object.label().is_empty() { usize::MAX } else { 1 });
        let by_layer = layer_names().find_map(|name| Some((name, names::guess(name)?))).filter(
            |(name, meaning)| match meaning {
                Meaning::Thing(_) | Meaning::Own(_) => {
                    object.label().is_empty() || !names::is_bare_spawn(name)
                }
                Meaning::Square(Terrain::Rock) => {
                    is_area && (object.picture.is_none() || object.label().is_empty())
                }
                Meaning::Square(_) => is_area && object.label().is_empty(),
            },
        );
        let is_layer_better =
            by_layer.is_some_and(|(_, meaning)| meaning.kind() == Some(Kind::Pack));
        let by_name =
            by_name.filter(|(label, _)| !(is_layer_better && names::is_bare_spawn(label)));
        let by_property =
            solid_property(object).filter(|_| is_area).map(|name| (name, Meaning::ROCK));
        let guesses = [by_name, by_layer, by_property].into_iter().flatten();
        let mut guesses =
            guesses.filter(|(_, meaning)| *meaning != Meaning::ROCK || !self.walls_are_given);
        if let Some(guess) = guesses.next() {
            return Some(NamedMeaning::guessed(guess));
        }
        let is_wall = is_area && (self.walls.has_layer(leaf) || self.walls.has_object(object));
        is_wall.then_some(NamedMeaning::given(("", Meaning::ROCK)))
    }
}

/// Accounts for an object that became squares or thin walls, and returns the account of its layer.
pub(super) fn settle_shape(
    object: &ResolvedObject,
    leaf: &LeafLayer,
    found: Option<NamedMeaning>,
    walls: &WallRules,
    ledger: &mut Ledger,
) -> LayerRef {
    let layer = ledger.layers.named(&leaf.layer.name);
    ledger.layers.settle_object(layer);
    let label = found.map_or("", |found| found.label);
    let owner = inventory::object_owner(object, leaf);
    let properties = object.properties.iter().copied();
    inventory::settle_properties(properties, &owner, walls, ledger, Fate::KIND, |it| {
        it.gives(label)
    });
    layer
}
