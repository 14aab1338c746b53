//! The map of each floor, as the picture and the page both draw it.

use std::fmt::Write;

use rustc_hash::FxHashMap;

use super::link::{PageLink, ThingNumber};
use super::rooms::{FloorRooms, MapRoom};
use super::space::MapSpace;
use super::wires::{self, WireArrow};
use super::writer::{SQUARE, SvgWriter};
use super::{ground, heights, labels, tags, things};
use crate::checks::{CheckedDocument, FaultRef};
use crate::look::Role;
use crate::plan::{FloorPlan, Plan};
use crate::sheet::{FloorKey, Place, Rect, Square, ThingKey};
use crate::travel::play::{Fights, Necessity};

/// Only this many faults get a number on the map.
pub(crate) const MOST_PINS: usize = 99;

/// All that is worked out once for the floors that are drawn.
pub(crate) struct MapDrawing<'a> {
    pub plan: &'a Plan,
    pub floors: &'a [FloorPlan<'a>],
    pub wires: Vec<WireArrow>,
    /// Those that are on the drawn floors or on none, and are not folded under a cause.
    pub faults: Vec<FaultRef<'a>>,
    fights: &'a Fights,
    rooms: FxHashMap<FloorKey, FloorRooms>,
    numbers: FxHashMap<ThingKey, ThingNumber>,
}

impl<'a> MapDrawing<'a> {
    pub(crate) fn new(
        checked: &'a CheckedDocument,
        floors: &'a [FloorPlan<'a>],
        fights: &'a Fights,
    ) -> Self {
        let plan = checked.plan();
        let rooms: FxHashMap<_, _> =
            floors.iter().map(|floor| (floor.handle, FloorRooms::of(*floor))).collect();
        let is_shown = |found: &FaultRef| {
            !found.fault.is_folded()
                && found.fault.at.is_none_or(|at| rooms.contains_key(&at.floor))
        };
        let keys = plan.sheet().things_in_order().into_iter().map(|(key, _)| key);
        Self {
            plan,
            floors,
            wires: wires::of(plan),
            faults: checked.faults().filter(is_shown).collect(),
            numbers: keys.zip((1..).map(ThingNumber)).collect(),
            fights,
            rooms,
        }
    }

    /// Whether a square is on one of the maps.
    pub(crate) fn shows(&self, place: Place) -> bool {
        self.rooms.contains_key(&place.floor) && self.plan.floor(place.floor).contains(place.square)
    }

    /// # Panics
    /// If the floor is not drawn.
    pub(crate) fn rooms_on(&self, floor: FloorKey) -> &FloorRooms {
        &self.rooms[&floor]
    }

    pub(crate) fn room_at(&self, place: Place) -> Option<&MapRoom> {
        self.rooms.get(&place.floor)?.at(place.square)
    }

    /// `None` for anything but a pack that has members.
    pub(crate) fn necessity(&self, thing: ThingKey) -> Option<Necessity> {
        self.fights.necessity(thing).filter(|_| self.plan.thing(thing).is_trigger())
    }

    pub(crate) fn number_of(&self, thing: ThingKey) -> ThingNumber {
        self.numbers[&thing]
    }

    pub(crate) fn link_to_room(&self, room: &MapRoom) -> PageLink {
        PageLink::Room { floor: self.plan.sheet().floor_number(room.floor), number: room.number }
    }

    /// Draws a floor with square 0,0 at the origin, and rulers along `ruled`.
    pub(crate) fn draw(
        &self,
        svg: &mut SvgWriter,
        floor: FloorPlan,
        ruled: Rect,
    ) -> Result<(), String> {
        svg.space = MapSpace::default();
        ground::draw(svg, floor)?;
        draw_rulers(svg, ruled);
        if svg.is_for_the_page() {
            let rooms = self.rooms_on(floor.handle);
            for room in &rooms.rooms {
                let link = self.link_to_room(room);
                let path = path_over(rooms.squares(floor, room));
                svg.element(format_args!(r#"<path class="shape" data-room="{link}" d="{path}"/>"#));
                ground::check_size(svg, [])?;
            }
        }
        wires::draw(svg, self, floor)?;
        things::draw(svg, self, floor);
        heights::draw(svg, floor);
        tags::draw(svg, floor, &self.wires)?;
        labels::draw(svg, self, floor)?;
        self.draw_faults(svg, floor);
        Ok(())
    }

    /// A frame round each fault's square, with its number. Faults that share a square have their
    /// numbers in a row.
    fn draw_faults(&self, svg: &mut SvgWriter, floor: FloorPlan) {
        let mut marked = Vec::new();
        for (number, found) in (1..).zip(self.faults.iter().take(MOST_PINS)) {
            let Some(at) = found.square().filter(|at| at.floor == floor.handle && self.shows(*at))
            else {
                continue;
            };
            let x = at.square.x * SQUARE;
            let y = at.square.y * SQUARE;
            let severity = found.fault.severity;
            let earlier = marked.iter().filter(|square| **square == at.square).count() as i32;
            svg.element(format_args!(r#"<g class="fault" data-fault="{number}">"#));
            if earlier == 0 {
                svg.strokes(&path_over([at.square]), &svg.foreground(Role::of(severity)), 2.5);
            }
            svg.pin([x + SQUARE + 15 * earlier, y], severity, number);
            svg.end_group();
            marked.push(at.square);
        }
    }
}

/// A path that covers some squares, which come in reading order.
pub(crate) fn path_over(squares: impl IntoIterator<Item = Square>) -> String {
    let squares = Vec::from_iter(squares);
    let mut path = String::new();
    for run in squares.chunk_by(|left, right| left.y == right.y && left.x + 1 == right.x) {
        let width = run.len() as i32 * SQUARE;
        _ = write!(path, "M{} {}h{width}v{SQUARE}h-{width}z", run[0].x * SQUARE, run[0].y * SQUARE);
    }
    path
}

fn draw_rulers(svg: &mut SvgWriter, area: Rect) {
    let muted = svg.foreground(Role::Muted);
    let middle = |at: i32| at * SQUARE + SQUARE / 2;
    for x in (area.first.x..=area.last.x).filter(|x| x % 2 == 0) {
        svg.text("ruler", [middle(x), area.first.y * SQUARE - 5], &muted, &x.to_string());
    }
    for y in (area.first.y..=area.last.y).filter(|y| y % 2 == 0) {
        svg.text("ruler", [area.first.x * SQUARE - 14, middle(y) + 3], &muted, &y.to_string());
    }
}
