//! Which way a door is built, what it covers, and where a door belongs.

use crate::sheet::{Axis, Floor, Rect, Side, Square, Terrain, Thing};

/// Says whether something stands in the edge between two open squares.
type IsParted<'a> = &'a dyn Fn(Side) -> bool;

/// How a door lies on its floor.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Door {
    pub across: Axis,
    /// The squares that its rule and its lock hold on.
    pub span: Rect,
    /// Its run along x and along y. Only squares on or next to these can change it.
    pub(super) runs: [Rect; 2],
}

impl Door {
    /// Lays a door thing on a floor, leaving aside any things that stand in edges.
    pub(crate) fn lay(floor: &Floor, door: &Thing) -> Self {
        Self::lay_between(floor, door, &|side| floor.has_wall(side))
    }

    pub(super) fn lay_between(floor: &Floor, door: &Thing, is_parted: IsParted) -> Self {
        let runs = Axis::ALL.map(|axis| run(floor, door.at, axis, is_parted));
        let rank = |axis: &Axis| {
            (is_walled_in(floor, door.at, *axis, is_parted), runs[*axis as usize].size().area())
        };
        let across =
            door.across.unwrap_or(if rank(&Axis::Y) < rank(&Axis::X) { Axis::Y } else { Axis::X });
        let run = runs[across as usize];
        let span = door.span.map_or(run, |squares| {
            let reach = across.forward().offset().times(squares - 1);
            let last = run.clamp(door.at + reach);
            Rect::between(run.clamp(last + -reach), last)
        });
        Self { across, span, runs }
    }

    /// The squares that a door covers, if the sheet gives it a `span`.
    pub(crate) fn given_span(floor: &Floor, door: &Thing) -> Option<Rect> {
        door.span.filter(|_| door.side.is_none()).map(|_| Self::lay(floor, door).span)
    }

    /// The squares from wall to wall that it would have to cover to seal the hall.
    pub fn run(&self) -> Rect {
        self.runs[self.across as usize]
    }

    /// The number of squares in its span.
    pub fn width(&self) -> usize {
        self.span.size().area()
    }
}

/// Whether a door across `axis` here would have a wall both before and behind it.
fn is_walled_in(floor: &Floor, square: Square, axis: Axis, is_parted: IsParted) -> bool {
    let ahead = axis.other().forward();
    [square.side(ahead), square.side(ahead.opposite())]
        .into_iter()
        .all(|side| !floor.is_open(side.beyond()) || is_parted(side))
}

fn run(floor: &Floor, at: Square, axis: Axis, is_parted: IsParted) -> Rect {
    if !floor.terrain(at).is_wide() {
        return Rect::of(at);
    }
    let end = |direction| {
        let mut last = at.side(direction);
        while floor.terrain(last.beyond()).is_wide()
            && !is_parted(last)
            && !is_walled_in(floor, last.beyond(), axis, is_parted)
        {
            last.square = last.beyond();
        }
        last.square
    };
    Rect::between(end(axis.forward().opposite()), end(axis.forward()))
}

/// The axis that a door would be built across, if this is a door site: plain floor between two
/// walls, with open squares before and behind and no water on its four sides.
pub fn door_site(floor: &Floor, square: Square) -> Option<Axis> {
    door_site_among(|square| floor.terrain(square), square)
}

/// [`door_site`] for squares that are not on a floor yet.
pub(crate) fn door_site_among(terrain: impl Fn(Square) -> Terrain, square: Square) -> Option<Axis> {
    if terrain(square) != Terrain::Floor
        || square.sides().iter().any(|side| terrain(*side) == Terrain::Water)
    {
        return None;
    }
    let open = |axis: Axis| axis.either_side(square).map(|side| terrain(side).is_open());
    Axis::ALL
        .into_iter()
        .find(|across| open(*across) == [false; 2] && open(across.other()) == [true; 2])
}
