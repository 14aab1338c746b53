//! Draws the squares that a field of the game's own names, such as a patrol, as an object that the
//! field refers to.
//!
//! Tiled moves objects when a map is resized, and would not move numbers in a property.

use toml::Value;

use super::objects::ResolvedObject;
use super::pictures::SIDE;
use super::properties;
use crate::exchange::xml;
use crate::sheet::value::{self, table_of};
use crate::sheet::{FieldType, OwnField, Square, Thing};

/// The types of such an object. No kind has a name with a colon.
const ONE_SQUARE: &str = "crawlspace:square";
const LIST_OF_SQUARES: &str = "crawlspace:squares";
/// Holds the squares as they were exported, if they were only the field's default.
pub(crate) const DEFAULT_PROPERTY: &str = "default";

/// One field of one thing.
pub(crate) struct FieldSquares<'a> {
    pub field: &'a OwnField,
    squares: Vec<Square>,
    is_default: bool,
}

/// What such an object says when it comes back.
#[derive(Clone)]
pub(crate) enum DrawnSquares {
    StillTheDefault,
    Value(Value),
}

impl<'a> FieldSquares<'a> {
    /// A field that is empty, or that holds anything but squares, is left to be written as it is.
    pub(crate) fn of(thing: &'a Thing) -> Vec<Self> {
        let mut all = Vec::new();
        for field in thing.own_fields().iter().filter(|field| field.holds == FieldType::Square) {
            let read: Result<Vec<_>, _> =
                thing.items_or_default(field).iter().map(value::square).collect();
            if let Ok(squares) = read
                && !squares.is_empty()
            {
                all.push(Self {
                    field,
                    squares,
                    is_default: !thing.unknown.contains_key(&field.name),
                });
            }
        }
        all
    }

    /// A point, or a line through the middles of the squares.
    pub(crate) fn write(&self, id: usize, out: &mut String) {
        let side = SIDE as i64;
        let first = self.squares[0];
        let [x, y] = [first.x, first.y].map(|squares| i64::from(squares) * side + side / 2);
        let class = if self.field.is_list { LIST_OF_SQUARES } else { ONE_SQUARE };
        let name = xml::escape(&self.field.name);
        *out += &format!(
            "  <object id=\"{id}\" name=\"{name}\" type=\"{class}\" x=\"{x}\" y=\"{y}\">\n"
        );
        if self.is_default {
            let keys = table_of([(DEFAULT_PROPERTY, Some(as_text(&self.squares).into()))]);
            properties::write(out, "   ", keys, toml::Table::new());
        }
        if self.squares.len() == 1 {
            *out += "   <point/>\n";
        } else {
            let point = |square: &Square| {
                format!(
                    "{},{}",
                    i64::from(square.x - first.x) * side,
                    i64::from(square.y - first.y) * side
                )
            };
            let points: Vec<_> = self.squares.iter().map(point).collect();
            *out += &format!("   <polyline points=\"{}\"/>\n", points.join(" "));
        }
        *out += "  </object>\n";
    }
}

impl DrawnSquares {
    /// `None` for any other object.
    pub(crate) fn of(object: &ResolvedObject) -> Option<Self> {
        if ![ONE_SQUARE, LIST_OF_SQUARES].contains(&object.class) {
            return None;
        }
        let squares = object.shape.waypoints();
        let default = object.properties.iter().find(|property| property.name == DEFAULT_PROPERTY);
        if default.is_some_and(|default| default.text == as_text(&squares)) {
            return Some(Self::StillTheDefault);
        }
        let mut items: Vec<Value> =
            squares.iter().map(|square| vec![square.x, square.y].into()).collect();
        let is_one = object.class == ONE_SQUARE && items.len() == 1;
        Some(Self::Value(if is_one { items.remove(0) } else { items.into() }))
    }
}

fn as_text(squares: &[Square]) -> String {
    squares.iter().map(Square::to_string).collect::<Vec<_>>().join(" ")
}
