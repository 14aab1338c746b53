//! The objects of our own map that lie on edges: lines that are thin walls, and things in them.

use super::OwnMapReader;
use super::squares::{kind_named, side_of};
use crate::exchange::importing::{ImportError, KindRef, Meaning, names};
use crate::exchange::tiled::grid_lines::{edges_of_thing, edges_of_wall};
use crate::exchange::tiled::layers::LeafLayer;
use crate::exchange::tiled::objects::ResolvedObject;
use crate::sheet::{Direction, Field, Floor, Kind, Side};

impl OwnMapReader<'_> {
    /// The edges on which an object is a thin wall. A line along the grid needs no name to be one.
    pub(super) fn thin_walls_of(
        &mut self,
        object: &ResolvedObject,
        leaf: &LeafLayer,
        floor: &Floor,
    ) -> Result<Vec<Side>, ImportError> {
        let labels = [object.class, object.name].into_iter().chain(leaf.names());
        let is_wall = if let Some((_, given)) = self.legend.first(labels) {
            given == Meaning::ROCK
        } else if self.walls.has_layer(leaf) || self.walls.has_object(object) {
            true
        } else if object.is_blank() {
            !self.targets.contains(&object.id)
        } else {
            kind_named(object.class, &self.builder.kinds).is_none()
                && names::guess(object.label()) == Some(Meaning::ROCK)
        };
        if !is_wall {
            return Ok(Vec::new());
        }
        edges_of_wall(object, leaf, &self.legend, floor.size(), self.builder)
    }

    /// The edges in which an object stands. There are none if it stands on squares.
    ///
    /// A `side` that was typed on the object says which. Failing that its tile does, and then where
    /// it is drawn.
    pub(super) fn edges_of(
        &mut self,
        object: &ResolvedObject,
        kind: Kind,
        own: Option<KindRef>,
        floor: &Floor,
    ) -> Result<Vec<Side>, ImportError> {
        let has_side = self.builder.kinds.has_side(kind, own);
        let name = Field::Side.name();
        let Some(property) = object.properties.iter().find(|property| property.name == name) else {
            return Ok(if has_side { edges_of_thing(&object.shape, floor) } else { Vec::new() });
        };
        let Ok(side) = property.text.parse::<Direction>() else { return Ok(Vec::new()) };
        let of_tile = object.tile.and_then(side_of);
        // Where the rules do not define its kind, only the tile can show that it has a side.
        let is_meant = match of_tile {
            Some(_) => has_side || kind == Kind::Own,
            None => has_side && self.format.has_field(kind, Field::Side),
        };
        if !is_meant {
            return Ok(Vec::new());
        }

        let side = if of_tile == Some(side) { object.shown_side(side) } else { side };
        let covers = object.shape.covers();
        if covers.first == covers.last {
            return Ok(vec![object.shape.middle().side(side)]);
        }
        let row = covers.side(side).intersection(floor.bounds());
        Ok(row.into_iter().flat_map(|row| row.squares()).map(|square| square.side(side)).collect())
    }
}
