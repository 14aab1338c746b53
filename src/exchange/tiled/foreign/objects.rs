//! Reads a foreign map's objects, as squares or as things.

use rustc_hash::FxHashSet;

use super::ForeignMapReader;
use crate::exchange::importing::{
    Became, Fate, FloorCanvas, ImportError, Meaning, NamedMeaning, PendingThing, Reference,
    fills_its_area, names,
};
use crate::exchange::tiled::inventory;
use crate::exchange::tiled::layers::LeafLayer;
use crate::exchange::tiled::objects::ResolvedObject;
use crate::exchange::tiled::properties::{kind_names, scalars};
use crate::exchange::tiled::walls::solid_property;
use crate::sheet::{Kind, Terrain};

impl ForeignMapReader<'_> {
    /// `top_water` is the index of the highest layer that has tiles of water.
    pub(super) fn read_objects(
        &mut self,
        leaves: &[LeafLayer],
        top_water: Option<usize>,
    ) -> Result<(), ImportError> {
        let all = || {
            (0..leaves.len())
                .flat_map(|index| leaves[index].layer.objects.iter().map(move |it| (index, it)))
        };
        // A blank point matters if a teleporter leads to it.
        let properties = all().flat_map(|(_, object)| scalars(object.properties.iter()));
        let targets: FxHashSet<_> = properties.filter_map(|property| property.target()).collect();
        let mut inexact = 0;
        let mut boxed = 0;
        for (index, object) in all() {
            let leaf = &leaves[index];
            let object = self.source.objects.resolve(object, leaf, self.builder)?;
            let found =
                if object.text.is_some() { None } else { self.meaning_of_object(&object, leaf) };
            let meaning = found.map(|found| found.meaning);
            match meaning {
                Some(Meaning::Square(terrain)) => {
                    let suits = |square| self.canvas.get(square) != Some(Terrain::Floor);
                    let squares =
                        object.shape.squares(self.canvas.floor.bounds(), suits, self.builder)?;
                    self.builder
                        .report
                        .leave_out(usize::from(squares.is_empty()), "off-map object");
                    inexact += usize::from(!squares.is_empty() && !object.shape.is_box());
                    if !squares.is_empty() {
                        let label = found.map_or("", |found| found.label);
                        self.settle_shape(&object, leaf, label, terrain, squares.len());
                    }
                    // A line called `Path` is more often a route than a bridge.
                    let is_on_top = Some(index) > top_water && object.shape.is_box();
                    let paint = if is_on_top { FloorCanvas::cover } else { FloorCanvas::paint };
                    for square in squares {
                        paint(&mut self.canvas, square, terrain);
                    }
                }
                None if object.is_blank() && !targets.contains(&object.id) => {
                    self.builder.report.leave_out(1, "unnamed object");
                }
                _ => {
                    let kind = meaning.and_then(Meaning::kind);
                    boxed += usize::from(
                        matches!(kind, Some(Kind::Room | Kind::Door)) && !object.shape.is_box(),
                    );
                    self.add_object(&object, leaf, found)?;
                }
            }
        }
        let report = &mut self.builder.report;
        report.note_count(inexact, "shape", |shapes| {
            format!("Drew {shapes} with bends or curves on the nearest squares.")
        });
        report.note_count(boxed, "shape", |shapes| {
            format!("Made rectangles of {shapes} that stand for rooms or doors.")
        });
        Ok(())
    }

    /// Accounts for an object that became squares. `label` is the name that it was known by.
    fn settle_shape(
        &mut self,
        object: &ResolvedObject,
        leaf: &LeafLayer,
        label: &str,
        terrain: Terrain,
        squares: usize,
    ) {
        let ledger = &mut self.builder.report.ledger;
        let layer = ledger.layers.named(&leaf.layer.name);
        ledger.layers.add(layer, Became::Square(terrain), squares);
        ledger.layers.settle_object(layer);
        let owner = inventory::object_owner(object, leaf);
        let properties = object.properties.iter().copied();
        inventory::settle_properties(properties, &owner, &self.walls, ledger, Fate::KIND, |it| {
            it.gives(label)
        });
    }

    /// By its class, its name or a property such as `type`, and else by its layer.
    fn meaning_of_object<'o>(
        &mut self,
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
        if let Some((label, meaning)) = guesses.next() {
            self.builder.report.note_guess(label, meaning);
            return Some(NamedMeaning::guessed((label, meaning)));
        }
        let is_wall = is_area && (self.walls.has_layer(leaf) || self.walls.has_object(object));
        is_wall.then_some(NamedMeaning::given(("", Meaning::ROCK)))
    }

    /// With no meaning, it is a note.
    fn add_object(
        &mut self,
        object: &ResolvedObject,
        leaf: &LeafLayer,
        found: Option<NamedMeaning>,
    ) -> Result<(), ImportError> {
        let meaning = found.map(|found| found.meaning);
        let kind = meaning.and_then(Meaning::kind);
        let ResolvedObject { name, class, text, shape, .. } = object;
        // A picture of bars stands on one square, however tall it is drawn.
        let is_filled = kind.is_some_and(fills_its_area) && object.picture.is_none();
        let bounds = self.canvas.floor.bounds();
        let squares =
            if is_filled { shape.squares(bounds, |_| true, self.builder)? } else { Vec::new() };
        let at = squares
            .first()
            .copied()
            .filter(|_| !squares.contains(&shape.middle()))
            .unwrap_or(shape.middle());
        let mut pending = PendingThing {
            covers: shape.covers(),
            own: meaning.and_then(Meaning::own),
            foreign_id: Some(object.id.to_string()),
            source: inventory::source_of(object, leaf, &mut self.builder.report.ledger),
            guessed_from: NamedMeaning::guessed_from(found),
            unknown_name: object.unknown_name(leaf).filter(|_| kind.is_none()),
            ..PendingThing::labelled(kind, class, self.canvas.place(at))
                .with_note(text.unwrap_or(""))
        };
        let thing = &mut pending.thing;
        if !name.is_empty() && name != class {
            let displaced = thing.name.replace((*name).to_owned());
            thing.props.extend(displaced.map(|class| ("class".to_owned(), class.into())));
        }
        if kind == Some(Kind::Pack) && thing.members.is_empty() {
            let mut labels =
                [*name].into_iter().chain(kind_names(object.properties.iter().copied()));
            thing.members.extend(labels.find_map(names::monster_in));
        }
        for property in &object.properties {
            // A reference leaves its class or list, and becomes a link.
            let value = property.value(&mut |_| None)?;
            thing.props.extend(value.map(|value| (property.name.clone(), value)));
            for (field, target) in property.links() {
                if let Some(target) = target {
                    pending.references.push(Reference {
                        field,
                        target: target.to_string(),
                        meaning: None,
                    });
                }
            }
        }
        Ok(self.builder.add_covering(pending, squares)?)
    }
}
