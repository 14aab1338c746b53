//! A piece of a level that is kept to be placed again. On disk it is an ordinary sheet.
//!
//! A sheet cannot hold a thin wall on the north of its top row, or on the east of its last column.
//! A stamp that has such walls gets a line of rock there to hold them, which is never laid.

use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::{Clip, ClipSite, Draft, Refusal, RockLaid, Turn};
use crate::plan::{FloorPlan, Plan};

use crate::sheet::{
    Direction, Floor, Heading, Id, Link, Offset, Rect, Sheet, Size, Square, limits,
};

#[derive(Clone)]
pub struct Stamp {
    pub name: String,
    pub plan: Arc<Plan>,
    /// Where the clip lies on the plan's floors.
    pub area: Rect,
    pub clip: Clip,
}

impl std::fmt::Debug for Stamp {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&self.name)
    }
}

impl Stamp {
    /// All the floors of a sheet.
    pub fn new(name: String, plan: Plan) -> Result<Self, Refusal> {
        let mut area = plan
            .floors()
            .map(|floor| floor.bounds())
            .fold(Rect::of(Square::default()), Rect::union);
        if only_holds_walls(&plan, area, Direction::North) {
            area.first.y += 1;
        }
        if only_holds_walls(&plan, area, Direction::East) {
            area.last.x -= 1;
        }
        Ok(Self { name, clip: Clip::copy(plan.floors(), area)?, plan: Arc::new(plan), area })
    }

    pub(crate) fn turned(&self, turn: Turn) -> Result<Self, Refusal> {
        let clip = self.clip.turned(turn);
        let plan = Plan::new(clip.to_sheet(self.plan.sheet())?, Arc::clone(self.plan.rules()));
        Ok(Self { name: self.name.clone(), plan: Arc::new(plan), area: clip.area_in_sheet(), clip })
    }

    /// The one of its floors that goes on `target`.
    pub(crate) fn floor_for(&self, target: &Floor) -> FloorPlan<'_> {
        self.plan.floor(self.plan.sheet().floors[self.clip.floor_for(target)].handle)
    }
}

/// Whether the outermost line on one side is bare rock, with thin walls between it and the rest.
fn only_holds_walls(plan: &Plan, area: Rect, outward: Direction) -> bool {
    let line = area.side(outward);
    let mut has_walls = false;
    for floor in plan.floors() {
        if line.squares().any(|square| floor.is_open(square))
            || floor.things_in(line).next().is_some()
        {
            return false;
        }
        for side in line.squares().map(|square| square.side(outward.opposite())) {
            has_walls |= floor.has_wall(side) && floor.is_open(side.beyond());
        }
    }
    has_walls
}

impl Clip {
    /// Whether it has a thin wall on one side of its outline.
    fn is_walled(&self, outward: Direction) -> bool {
        let bounds = self.floors[0].squares.bounds();
        let mut walls = self.floors.iter().flat_map(|floor| &floor.walls);
        walls.any(|side| side.direction == outward && !bounds.contains(side.beyond()))
    }

    /// Where [`Clip::to_sheet`] lays it.
    fn area_in_sheet(&self) -> Rect {
        Rect::sized(Square::new(0, self.is_walled(Direction::North).into()), self.size())
    }

    /// A sheet with only the clip in it, under the rules tables of the sheet that it is `from`.
    pub(crate) fn to_sheet(&self, from: &Sheet) -> Result<Sheet, Refusal> {
        let area = self.area_in_sheet();
        let width = self.size().width + i32::from(self.is_walled(Direction::East));
        let size = Size::new(width, area.last.y + 1);
        limits::check_floor(size, 0)?;
        let floors = self.floors.iter().map(|own| {
            let heading = Heading { name: None, ..own.squares.heading.clone() };
            Arc::new(Floor { heading, ..Floor::new(size) })
        });
        let mut sheet = Sheet {
            floors: floors.collect(),
            overrides: Arc::clone(&from.overrides),
            format: from.format,
            ..Sheet::default()
        };
        let site = ClipSite {
            floors: sheet.floors.iter().map(|floor| floor.handle).collect(),
            corner: area.first,
        };
        for clipped in Draft::build(&mut sheet, |draft| {
            draft.lay(self, &site, Offset::default(), RockLaid::All)
        })? {
            sheet.push_thing(clipped.thing);
        }
        Ok(sheet)
    }

    /// Takes out the wires, links and fields that name things or squares outside it. Returns how
    /// many there were.
    pub(crate) fn drop_links_out(&mut self) -> usize {
        let ids: FxHashSet<Id> = self.things().filter_map(|thing| thing.id.clone()).collect();
        let before = self.link_count();
        let is_kept = |link: &Link| {
            link.elsewhere().is_some()
                || link.as_str().parse().is_ok_and(|id: Id| ids.contains(&id))
        };
        for clipped in self.floors.iter_mut().flat_map(|floor| &mut floor.things) {
            clipped.drop_squares_outside();
            clipped.thing.retain_links(is_kept);
        }
        before.saturating_sub(self.link_count())
    }

    fn link_count(&self) -> usize {
        self.things().map(|thing| thing.mentions().count() + thing.own_squares().count()).sum()
    }
}
