//! Decides what each object of our own map is, and where.

use super::OwnMapReader;
use super::squares::TileEffect;
use super::things::OwnThing;
use crate::exchange::importing::{
    Became, Fate, ImportError, KindRef, LayerRef, Meaning, ThingSource, fills_its_area, names,
};
use crate::exchange::tiled::field_squares::{DEFAULT_PROPERTY, DrawnSquares};
use crate::exchange::tiled::grid_lines::add_wall;
use crate::exchange::tiled::inventory;
use crate::exchange::tiled::layers::LeafLayer;
use crate::exchange::tiled::objects::ResolvedObject;
use crate::plan::Door;
use crate::sheet::limits::{self, Limit};
use crate::sheet::{Axis, Direction, Field, Floor, Kind, Place, Square, Thing, note, words};

impl<'a> OwnMapReader<'a> {
    pub(super) fn read_object(
        &mut self,
        object: ResolvedObject<'a>,
        leaf: &LeafLayer,
        floor: &mut Floor,
    ) -> Result<(), ImportError> {
        let source = inventory::source_of(&object, leaf, &mut self.builder.report.ledger);
        if let Some(drawn) = DrawnSquares::of(&object) {
            if self.targets.contains(&object.id) {
                self.drawn_squares.insert(object.id, drawn);
                self.settle_shape(&object, &source, Became::FieldOfSquares, 1, |name| {
                    name == DEFAULT_PROPERTY
                });
            }
            return Ok(());
        }
        let thin_walls = self.thin_walls_of(&object, leaf, floor)?;
        if !thin_walls.is_empty() {
            for side in &thin_walls {
                add_wall(floor, *side);
            }
            self.settle_shape(&object, &source, Became::ThinWall, thin_walls.len(), |_| false);
            return Ok(());
        }
        let (kind, own) = match self.effect_of_object(&object, leaf, floor)? {
            Some(TileEffect::Thing(kind, own)) => (kind, own),
            Some(effect) => {
                let squares = object.shape.squares(
                    floor.bounds(),
                    |square| !floor.is_open(square),
                    self.builder,
                )?;
                for square in &squares {
                    effect.paint(floor, *square);
                }
                if let Some((became, count)) = effect.became()
                    && !squares.is_empty()
                {
                    self.settle_shape(&object, &source, became, count * squares.len(), |name| {
                        effect.comes_from(name)
                    });
                }
                return Ok(());
            }
            None if object.is_blank() && !self.targets.contains(&object.id) => {
                self.builder.report.leave_out(1, "untyped object");
                return Ok(());
            }
            None => {
                if let Some(name) = object.unknown_name(leaf) {
                    self.builder.report.note_unknown(&name);
                }
                (Kind::Note, None)
            }
        };
        let mut thing = self.new_thing(kind, own, object.shape.middle().on(floor.handle));
        thing.note = object.text.map(note::escape);
        match object.name.parse() {
            Ok(id) => thing.id = Some(id),
            Err(_) => thing.name = Some(object.name.to_owned()).filter(|name| !name.is_empty()),
        }
        if (kind, own) == (Kind::Note, None)
            && thing.name.is_none()
            && !object.class.is_empty()
            && self.builder.kinds.built_in(object.class).is_none()
        {
            thing.name = Some(object.class.to_owned());
        }

        let covers = object.shape.covers();
        let size = covers.size();
        let is_stretched = covers.first != covers.last;
        let edges = self.edges_of(&object, kind, own, floor)?;
        if let Some((first, others)) = edges.split_first() {
            thing.at = first.square;
            for edge in others {
                self.add_copy(&thing, edge.square, Some(edge.direction), &object, &source)?;
            }
        } else if kind == Kind::Room
            && (is_stretched || (object.picture.is_none() && !object.shape.is_point()))
        {
            (thing.at, thing.size) = (covers.first, Some(size));
            self.builder.report.leave_out(usize::from(!object.shape.is_box()), "room outline");
        } else if kind == Kind::Own
            && thing.own_kind().is_none()
            && is_stretched
            && object.picture.is_none()
        {
            // Where its kind is known, it is like a room.
            thing.at = covers.first;
            thing
                .unknown
                .insert(Field::Size.name().to_owned(), vec![size.width, size.height].into());
        } else if kind == Kind::Door && size.width != size.height {
            let Square { x, y } = thing.at;
            let is_wide = size.width > size.height;
            thing.at = if is_wide {
                Square::new(covers.first.x, y)
            } else {
                Square::new(x, covers.first.y)
            };
            thing.across = Some(if is_wide { Axis::X } else { Axis::Y });
            thing.span = Some(size.width.max(size.height));
            self.stretched_doors.push((object.id, thing.clone()));
        } else if fills_its_area(kind) && is_stretched {
            let mut squares =
                object.shape.squares(floor.bounds(), |_| true, self.builder)?.into_iter();
            thing.at = squares.next().unwrap_or(thing.at);
            for at in squares {
                self.add_copy(&thing, at, None, &object, &source)?;
            }
        }
        self.add(OwnThing {
            thing,
            side: edges.first().map(|edge| edge.direction),
            object: Some(object.id),
            source,
            properties: object.properties,
        })
    }

    /// Repeats a thing on another of the squares that its object was stretched over.
    fn add_copy(
        &mut self,
        thing: &Thing,
        at: Square,
        side: Option<Direction>,
        object: &ResolvedObject<'a>,
        source: &ThingSource,
    ) -> Result<(), ImportError> {
        self.add(OwnThing {
            thing: Thing { at, id: None, ..thing.clone() },
            side,
            object: None,
            source: ThingSource::on_layer(source.layer),
            properties: object.properties.clone(),
        })
    }

    /// Accounts for an object that became no thing. `is_read` picks the properties that were of
    /// use.
    fn settle_shape(
        &mut self,
        object: &ResolvedObject,
        source: &ThingSource,
        became: Became,
        count: usize,
        is_read: impl Fn(&str) -> bool,
    ) {
        let ledger = &mut self.builder.report.ledger;
        if let Some(layer) = source.layer {
            ledger.layers.add(layer, became, count);
            ledger.layers.settle_object(layer);
        }
        if let Some(owner) = &source.owner {
            let properties = object.properties.iter().copied();
            inventory::settle_properties(
                properties,
                owner,
                &self.walls,
                ledger,
                Fate::Kept,
                |it| is_read(&it.name),
            );
        }
    }

    /// Once its floor is painted, names each door that was stretched over squares that it cannot
    /// cover.
    pub(super) fn report_shortened_doors(&mut self, floor: &Floor) {
        for (id, door) in self.stretched_doors.drain(..) {
            let wanted = door.span.unwrap_or(1) as usize;
            let width = Door::lay(floor, &door).width();
            if width < wanted {
                self.builder.report.note(format!(
                    "The door at {} (object {id}) covers {width} of the {wanted} squares that it \
                     was stretched over, since a door ends at a wall or a passage.",
                    door.at
                ));
            }
        }
    }

    pub(super) fn new_thing(&self, kind: Kind, own: Option<KindRef>, place: Place) -> Thing {
        let mut thing = Thing::new(kind, place);
        if let Some(own) = own {
            self.builder.kinds.give(own, &mut thing);
        }
        thing
    }

    pub(super) fn add_stamp(
        &mut self,
        thing: Thing,
        side: Option<Direction>,
        layer: LayerRef,
    ) -> Result<(), ImportError> {
        self.add(OwnThing {
            thing,
            side,
            object: None,
            source: ThingSource::on_layer(Some(layer)),
            properties: Vec::new(),
        })
    }

    fn add(&mut self, thing: OwnThing<'a>) -> Result<(), ImportError> {
        let texts = [&thing.thing.name, &thing.thing.note]
            .into_iter()
            .flatten()
            .map(String::len)
            .sum::<usize>();
        let id = thing.thing.id.as_ref().map_or(0, |id| id.as_str().len());
        self.builder.count_squares_read(texts + id + size_of_val(&thing.properties[..]))?;
        if self.things.len() == limits::THINGS {
            return Err(Limit::Things.into());
        }
        self.things.push(thing);
        Ok(())
    }

    fn effect_of_object(
        &mut self,
        object: &ResolvedObject,
        leaf: &LeafLayer,
        floor: &mut Floor,
    ) -> Result<Option<TileEffect>, ImportError> {
        if let Some((_, given)) = self
            .legend
            .first([object.class, object.name])
            .or_else(|| self.legend.first(leaf.names()))
        {
            return Ok(Some(given.into()));
        }
        if !object.shape.is_point() && (self.walls.has_layer(leaf) || self.walls.has_object(object))
        {
            return Ok(Some(Meaning::ROCK.into()));
        }
        let shown = object
            .tile
            .map_or(Ok(None), |tile| TileEffect::of(tile, &mut floor.key, &self.builder.kinds))?;
        let shown = shown.map(|effect| effect.turned(|side| object.shown_side(side)));
        let exact = super::squares::kind_named(object.class, &self.builder.kinds).or(object
            .class
            .parse()
            .map(Meaning::Square)
            .ok());
        // A name is an id here, and says what an object is only if nothing else does.
        let label =
            if shown.is_some() || object.text.is_some() { object.class } else { object.label() };
        let typed = exact.or_else(|| {
            if object.shape.is_point() { names::guess_thing(label) } else { names::guess(label) }
        });
        let exported =
            (object.id as usize).checked_sub(1).and_then(|index| self.exported_kinds.get(index));
        let was_retyped = exported.is_some_and(|kind| *kind != object.class);
        let report = &mut self.builder.report;
        Ok(match (typed, shown) {
            (Some(typed), Some(TileEffect::Thing(kind, own)))
                if typed.kind().is_some_and(|it| (it, typed.own()) != (kind, own))
                    && !was_retyped =>
            {
                let id = object.id;
                let class = words::quoted(object.class);
                let name = object.tile.map_or("", |tile| &tile.class);
                report.note(format!(
                    "Read object {id} as the {name} that its tile shows, though its type is \
                     {class}."
                ));
                shown
            }
            (Some(own @ Meaning::Own(_)), _) => Some(own.into()),
            (Some(typed), _) => {
                report.note_guess(label, typed);
                Some(typed.into())
            }
            (None, Some(TileEffect::Thing(..))) if was_retyped => None,
            (None, shown) => shown,
        })
    }
}
