//! An imported thing, and the conversion of its position to squares.

use super::link_names::LinkMeaning;
use super::{KindRef, KnownKinds, ThingSource, names};
use crate::sheet::{Kind, Place, Rect, Square, Thing, limits, note};

/// An imported thing, before it is fitted to the floor and its references are resolved.
pub(crate) struct PendingThing {
    pub thing: Thing,
    /// The squares that a door or a room covers.
    pub covers: Rect,
    /// The id by which other objects in the imported file refer to it.
    pub foreign_id: Option<String>,
    pub references: Vec<Reference>,
    pub source: ThingSource,
    pub drawn_as: DrawnAs,
    /// The game's own kind that it is to be. Until then it is the built-in kind that this is like.
    pub own: Option<KindRef>,
    /// For a note that stands for an object of no known kind, the name that `--legend` would take.
    pub unknown_name: Option<String>,
    /// The name that its kind was guessed from. It is empty if the kind is certain.
    pub guessed_from: String,
}

/// A field that refers to another object.
pub(crate) struct Reference {
    pub field: String,
    /// That object's `foreign_id`.
    pub target: String,
    /// Set if the format says what it does. Otherwise that is read from the field's name.
    pub meaning: Option<LinkMeaning>,
}

/// How the source has a thing, which decides whether it joins those of its kind that it touches.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum DrawnAs {
    /// Whole, so it joins none.
    Object,
    /// One tile of what may be a larger picture.
    Tile,
    /// One square of a door in an ASCII map.
    Character,
}

impl PendingThing {
    pub(crate) fn new(kind: Kind, place: Place) -> Self {
        Self {
            thing: Thing::new(kind, place),
            covers: Rect::of(place.square),
            foreign_id: None,
            references: Vec::new(),
            source: ThingSource::default(),
            drawn_as: DrawnAs::Object,
            own: None,
            unknown_name: None,
            guessed_from: String::new(),
        }
    }

    /// A thing that is painted on a layer. Doors and stairs may take several tiles, but each chest
    /// is one.
    pub(crate) fn tile(kind: Kind, label: &str, place: Place) -> Self {
        let is_picture = matches!(kind, Kind::Door | Kind::Stairs | Kind::Teleporter | Kind::Exit);
        Self {
            drawn_as: if is_picture { DrawnAs::Tile } else { DrawnAs::Object },
            ..Self::labelled(Some(kind), label, place)
        }
    }

    /// An object named `label` in the imported file. If `kind` is `None`, it becomes a note with
    /// that name.
    pub(crate) fn labelled(kind: Option<Kind>, label: &str, place: Place) -> Self {
        let mut pending =
            Self { guessed_from: label.to_owned(), ..Self::new(kind.unwrap_or(Kind::Note), place) };
        if !label.is_empty() && !label.eq_ignore_ascii_case(pending.thing.kind.name()) {
            pending.thing.name = Some(label.to_owned());
        }
        if kind == Some(Kind::Pack) {
            pending.thing.members.extend(names::monster_in(label));
        }
        pending
    }

    /// The game's own kind that it is, unless it had no place on the floor and has been made a
    /// note.
    pub(crate) fn final_own_kind(&self) -> Option<KindRef> {
        self.own.filter(|own| own.like == self.thing.kind)
    }

    pub(crate) fn has_own_field(&self, name: &str, kinds: &KnownKinds) -> bool {
        self.final_own_kind().is_some_and(|own| kinds.has_field(own, name))
    }

    /// Sets the note, escaped so that it shows exactly `text`.
    pub(crate) fn with_note(mut self, text: &str) -> Self {
        self.thing.note = Some(note::escape(text.trim())).filter(|note| !note.is_empty());
        self
    }

    pub(crate) fn with_prop(mut self, key: &str, value: impl Into<toml::Value>) -> Self {
        self.thing.props.insert(key.to_owned(), value.into());
        self
    }
}

/// Whether an object of this kind that covers several squares is one thing on each, since it blocks
/// them all.
pub(crate) fn fills_its_area(kind: Kind) -> bool {
    kind.is_obstacle() && !kind.is_barrier()
}

/// The square that holds a point given in squares. One that is absurdly far off stays off every
/// floor.
pub(crate) fn square_at(x: f64, y: f64) -> Square {
    let whole = |value: f64| (value.floor() as i32).clamp(-limits::COORDINATE, limits::COORDINATE);
    Square::new(whole(x), whole(y))
}

/// The squares whose centres lie in a box given in squares; along a side too thin to hold one, the
/// middle square.
pub(crate) fn squares_under(corner: [f64; 2], opposite: [f64; 2]) -> Rect {
    let [x, y] = [0, 1].map(|axis| {
        let low = corner[axis].min(opposite[axis]);
        let high = corner[axis].max(opposite[axis]);
        if low.round() < high.round() {
            [low.round(), high.round() - 1.0]
        } else {
            [low.midpoint(high); 2]
        }
    });
    Rect::between(square_at(x[0], y[0]), square_at(x[1], y[1]))
}
