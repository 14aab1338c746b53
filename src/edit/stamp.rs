//! A piece of a level that is kept to be placed again. On disk it is an ordinary sheet.

use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::{Clip, ClipSite, Draft, Refusal, RockLaid, Turn};
use crate::plan::{FloorPlan, Plan};

use crate::sheet::{Floor, Heading, Id, Link, Offset, Rect, Sheet, Square};

#[derive(Clone)]
pub struct Stamp {
    pub name: String,
    pub plan: Arc<Plan>,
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
        let area = plan
            .floors()
            .map(|floor| floor.bounds())
            .fold(Rect::of(Square::default()), Rect::union);
        Ok(Self { name, clip: Clip::copy(plan.floors(), area)?, plan: Arc::new(plan) })
    }

    pub(crate) fn turned(&self, turn: Turn) -> Result<Self, Refusal> {
        let clip = self.clip.turned(turn);
        let plan = Plan::new(clip.to_sheet(self.plan.sheet())?, Arc::clone(self.plan.rules()));
        Ok(Self { name: self.name.clone(), plan: Arc::new(plan), clip })
    }

    /// The one of its floors that goes on `target`.
    pub(crate) fn floor_for(&self, target: &Floor) -> FloorPlan<'_> {
        self.plan.floor(self.plan.sheet().floors[self.clip.floor_for(target)].handle)
    }
}

impl Clip {
    /// A sheet with only the clip in it, under the rules tables of the sheet that it is `from`.
    pub(crate) fn to_sheet(&self, from: &Sheet) -> Result<Sheet, Refusal> {
        let floors = self.floors.iter().map(|own| {
            let heading = Heading { name: None, ..own.squares.heading.clone() };
            Arc::new(Floor { heading, ..Floor::new(self.size()) })
        });
        let mut sheet = Sheet {
            floors: floors.collect(),
            overrides: Arc::clone(&from.overrides),
            format: from.format,
            ..Sheet::default()
        };
        let site = ClipSite {
            floors: sheet.floors.iter().map(|floor| floor.handle).collect(),
            corner: Square::default(),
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
