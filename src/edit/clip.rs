//! A rectangle of squares and things on one floor or several, lifted off a sheet to be turned or
//! pasted.

use std::collections::BTreeSet;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::attendants::attendants;
use super::spare::nearest_rock;
use super::{Motion, Refusal, Turn};
use crate::plan::{FloorPlan, Plan};
use crate::sheet::{
    Cell, FieldType, Floor, Grid, Id, Kind, Rect, Rules, Side, Size, Square, Thing, ThingKey,
    Walls, limits, value,
};

#[derive(Debug, Clone)]
pub struct Clip {
    /// In file order. There is at least one.
    pub(super) floors: Vec<ClipFloor>,
    /// Cut things keep their ids when pasted, so that links to them from outside hold again.
    pub was_cut: bool,
    /// Those of the sheet that it was copied from.
    pub(super) rules: Arc<Rules>,
    /// The id that each of these links to things outside it takes when it is pasted.
    pub(super) redirects: FxHashMap<String, Id>,
}

#[derive(Debug, Clone)]
pub(super) struct ClipFloor {
    /// A floor of its own, with the key that its marks need, so that a clip reads the same on any
    /// floor of any sheet.
    pub squares: Floor,
    /// The thin walls in and round it. Those of its north and east borders do not fit in `squares`,
    /// so none is kept there.
    pub walls: Vec<Side>,
    /// In file order, with squares counted from the clip's top left.
    pub things: Vec<Clipped>,
}

#[derive(Debug, Clone)]
pub(super) struct Clipped {
    pub key: ThingKey,
    pub thing: Thing,
    /// How a door with a `span` lay, since a span counts east or south whichever way the clip is
    /// turned.
    span: Option<Rect>,
    /// For each square that its fields name, whether that is in the clip. One that is not stays
    /// where it is, as a link to a thing outside does.
    is_inside: Vec<bool>,
    /// Whether it lay outside the clip, as an [attendant](super::attendants).
    pub is_attendant: bool,
}

impl Clip {
    pub fn copy<'a>(
        floors: impl IntoIterator<Item = FloorPlan<'a>>,
        area: Rect,
    ) -> Result<Self, Refusal> {
        let mut clip = Self {
            floors: Vec::new(),
            was_cut: false,
            rules: Rules::built_in(),
            redirects: FxHashMap::default(),
        };
        for floor in floors {
            limits::check_floor(area.size(), clip.floors.len() * area.size().area())?;
            clip.floors.push(ClipFloor::copy(floor, area)?);
            clip.rules = Arc::clone(floor.plan.rules());
        }
        Ok(clip)
    }

    /// Takes in the counters, sequences and timers outside it that work only with its things.
    /// `plan` is the one that it was copied from.
    pub(crate) fn take_in_attendants(&mut self, plan: &Plan) {
        let things = self.floors.iter().flat_map(|floor| &floor.things);
        let block: BTreeSet<_> = things.map(|clipped| clipped.key).collect();
        let mut taken: FxHashSet<_> = self.things().map(|thing| thing.at).collect();
        for key in attendants(plan, &block) {
            let thing = plan.thing(key);
            if !thing.conflicts.is_empty() {
                continue;
            }
            let own = self.floors.iter().position(|floor| floor.squares.handle == thing.floor);
            let ClipFloor { squares, things, .. } = &mut self.floors[own.unwrap_or(0)];
            let corner = Square::default();
            let free = || squares.bounds().squares().find(|square| !taken.contains(square));
            let at = nearest_rock(squares, corner, &taken).or_else(free).unwrap_or(corner);
            taken.insert(at);
            let is_inside = thing.own_squares().map(|_| false).collect();
            let thing = Thing { at, ..thing.clone() };
            things.push(Clipped { key, thing, span: None, is_inside, is_attendant: true });
        }
        // Timers run down, and sequences move, in the order of the file.
        for floor in &mut self.floors {
            floor.things.sort_by_key(|clipped| clipped.key);
        }
    }

    pub fn size(&self) -> Size {
        self.floors[0].squares.size()
    }

    pub(super) fn has_rock(&self) -> bool {
        let has_rock = |floor: &Floor| floor.bounds().squares().any(|it| !floor.is_open(it));
        self.floors.iter().any(|floor| has_rock(&floor.squares))
    }

    pub(crate) fn floor_count(&self) -> usize {
        self.floors.len()
    }

    pub fn things(&self) -> impl Iterator<Item = &Thing> {
        self.floors.iter().flat_map(|floor| &floor.things).map(|clipped| &clipped.thing)
    }

    /// The things that lead to something which is not in the clip.
    pub(crate) fn leading_out(&self) -> impl Iterator<Item = &Thing> {
        let is_inside =
            |id: &str| self.things().any(|it| it.id.as_ref().is_some_and(|own| own.as_str() == id));
        self.things()
            .filter(move |thing| thing.local_to().is_some_and(|to| !is_inside(to.as_str())))
    }

    /// Which of its floors goes on `target`: the one of the same storey, or else its first.
    pub(crate) fn floor_for(&self, target: &Floor) -> usize {
        let storey = target.heading.storey;
        self.floors
            .iter()
            .position(|floor| storey.is_some() && floor.squares.heading.storey == storey)
            .unwrap_or(0)
    }

    /// The clip turned, with its ramps, doors, rooms and facings turned too.
    pub(crate) fn turned(&self, turn: Turn) -> Self {
        let floors = self.floors.iter().map(|floor| floor.turned(turn)).collect();
        Self {
            floors,
            was_cut: self.was_cut,
            rules: Arc::clone(&self.rules),
            redirects: self.redirects.clone(),
        }
    }

    /// Has the links to `old`, which is not in the clip, name `new` once it is pasted.
    pub(crate) fn redirect(&mut self, old: &Id, new: Id) {
        self.redirects.insert(old.to_string(), new);
    }

    /// Takes out its start, and has the links to that name `other`. Returns whether there are any
    /// such links.
    pub(crate) fn replace_start(&mut self, other: &Id) -> bool {
        let starts = self.things().filter(|thing| thing.kind == Kind::Start);
        let ids: Vec<Id> = starts.filter_map(|start| start.id.clone()).collect();
        for floor in &mut self.floors {
            floor.things.retain(|clipped| clipped.thing.kind != Kind::Start);
        }
        for id in &ids {
            self.redirect(id, other.clone());
        }
        self.things()
            .flat_map(Thing::mentions)
            .any(|mention| ids.iter().any(|id| id.as_str() == mention))
    }
}

impl ClipFloor {
    fn copy(floor: FloorPlan, area: Rect) -> Result<Self, Refusal> {
        let to_corner = Square::default() - area.first;
        let mut things = Vec::new();
        for (key, thing) in things_of_block(floor, area) {
            if !thing.conflicts.is_empty() {
                return Err(format!("resolve the merge conflict at {} first", thing.at));
            }
            let span = floor
                .door(key)
                .filter(|_| thing.span.is_some())
                .map(|door| door.span.shifted(to_corner));
            let is_inside = thing.own_squares().map(|square| area.contains(square)).collect();
            let mut clipped = Clipped {
                key,
                thing: Thing { at: thing.at + to_corner, ..thing },
                span,
                is_inside,
                is_attendant: false,
            };
            clipped.move_own_squares(|square| square + to_corner, |square| square);
            things.push(clipped);
        }
        things.sort_by_key(|clipped| clipped.key);
        let grid = Grid::from_fn(area.size(), |square| Cell {
            walls: Walls::NONE,
            ..floor.grid.get(square + -to_corner)
        });
        let mut walls = floor.walls_in(area);
        walls.retain(|side| {
            floor.is_open(side.square)
                && (floor.is_open(side.beyond()) || !area.contains(side.beyond()))
        });
        for side in &mut walls {
            *side = side.shifted(to_corner);
        }
        Ok(Self { squares: Floor { grid, ..floor.floor.clone() }, walls, things })
    }

    fn turned(&self, turn: Turn) -> Self {
        let motion = Motion::laying(self.squares.bounds(), turn, Square::default());
        let back = motion.inverse();
        let grid = Grid::from_fn(motion.rect(self.squares.bounds()).size(), |square| {
            let cell = self.squares.grid.get(back.square(square));
            Cell { terrain: turn.terrain(cell.terrain), ..cell }
        });
        let mut things = self.things.clone();
        for clipped in &mut things {
            clipped.move_own_squares(|square| motion.square(square), |square| square);
            motion.carry(&mut clipped.thing, clipped.span);
            clipped.span = clipped.span.map(|span| motion.rect(span));
        }
        let walls = self.walls.iter().map(|side| motion.side(*side)).collect();
        Self { squares: Floor { grid, ..self.squares.clone() }, walls, things }
    }
}

/// The things on a block's squares, and in the edges round it. One that is written on the square
/// outside such an edge comes back written on the square inside.
fn things_of_block(floor: FloorPlan, area: Rect) -> Vec<(ThingKey, Thing)> {
    let mut things = Vec::new();
    for (key, thing) in floor.things_in(area.widened(1)) {
        if area.contains(thing.at) {
            things.push((key, thing.clone()));
        } else if let Some(side) = thing.edge().map(Side::reversed)
            && area.contains(side.square)
            && floor.is_open(side.square)
        {
            things.push((
                key,
                Thing { at: side.square, side: Some(side.direction), ..thing.clone() },
            ));
        }
    }
    things
}

impl Clipped {
    /// The squares that its fields name which are not in the clip.
    pub(crate) fn squares_outside(&self) -> impl Iterator<Item = Square> {
        self.thing
            .own_squares()
            .zip(&self.is_inside)
            .filter(|(_, is_inside)| !**is_inside)
            .map(|(square, _)| square)
    }

    /// Takes out of its fields the squares that are not in the clip.
    pub(crate) fn drop_squares_outside(&mut self) {
        let mut is_inside = self.is_inside.iter();
        self.thing.retain_own_items(FieldType::Square, |it| {
            value::square(it).is_err() || is_inside.next() == Some(&true)
        });
        self.is_inside.retain(|is_inside| *is_inside);
    }

    /// Changes the squares that its fields name: those in the clip one way, and the others another.
    pub(crate) fn move_own_squares(
        &mut self,
        inside: impl Fn(Square) -> Square,
        outside: impl Fn(Square) -> Square,
    ) {
        let mut is_inside = self.is_inside.iter();
        self.thing.move_own_squares(|square| {
            if is_inside.next() == Some(&true) { inside(square) } else { outside(square) }
        });
    }
}
