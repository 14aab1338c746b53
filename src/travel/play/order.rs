//! The order in which a dungeon unlocks.

use super::openers::{can_move, openers};
use super::zones::{Obstacle, Zone, Zones, foot_of_air};
use super::{Plays, exits, start};
use crate::plan::{FloorPlan, Plan};
use crate::sheet::{Place, ThingKey, words};
use crate::travel::{Cancel, Cancelled};

/// The squares that some play reaches, in stages. Each stage is what opens once everything in those
/// before it has been fetched and pulled. It is the earliest that a square can be reached: a party
/// that is short of keys may be later.
#[derive(Debug)]
pub struct UnlockOrder {
    zones: Zones,
    stage_of: Vec<Option<usize>>,
    stages: Vec<UnlockStage>,
    area_of: Vec<Option<usize>>,
    areas: Vec<UnlockArea>,
}

/// The ground that one gate opens, or that is open from the start. The areas are the nodes of a
/// graph, and each comes after all that it depends on.
#[derive(Debug, Default)]
pub(crate) struct UnlockArea {
    pub stage: usize,
    /// The gate that leads into it, and the area that the party comes to that gate from.
    pub way_in: Option<(ThingKey, usize)>,
    /// What the party works or fetches to move that gate, each with the area that it lies in.
    pub needs: Vec<(ThingKey, usize)>,
    pub squares: usize,
}

/// A gate that the party has come to, and has not yet got through.
struct MetGate {
    gate: ThingKey,
    from_area: usize,
    beyond: Zone,
}

#[derive(Debug)]
struct UnlockStage {
    /// The gates that lead into it, each with the last of its triggers to be reached.
    gates: Vec<(ThingKey, Option<ThingKey>)>,
    squares: usize,
    has_exit: bool,
}

impl UnlockOrder {
    /// The order, or why there is none. If the plan's `plays` are not at hand, it searches for
    /// them.
    pub fn find(
        plan: &Plan,
        mut plays: Option<Plays>,
        cancel: &Cancel,
    ) -> Result<Result<Self, &'static str>, Cancelled> {
        if plays.is_none() {
            plays = Plays::search(plan, cancel)?;
        }
        let Some((plays, start)) = plays.zip(start(plan).ok()) else {
            return Ok(Err("there is no start that the party can stand on"));
        };
        let reached = |floor: FloorPlan| plays.reached_on(plan, floor.handle);
        let Some(zones) = Zones::divide(plan, reached, cancel)? else {
            return Ok(Err("the floors are too broken up to put in order"));
        };
        let mut order = Self {
            stage_of: vec![None; zones.facts.len()],
            area_of: vec![None; zones.facts.len()],
            zones,
            stages: Vec::new(),
            areas: vec![UnlockArea::default()],
        };
        let mut waiting = Vec::new();
        order.stages.push(UnlockStage { gates: Vec::new(), squares: 0, has_exit: false });
        if let Some(first) = order.zones.of(foot_of_air(plan, start)) {
            order.flood(first, 0, &mut waiting);
        }
        while order.open_next(plan, &mut waiting) {
            cancel.check()?;
        }
        for stage in exits(plan).filter_map(|exit| order.stage(exit)).collect::<Vec<_>>() {
            order.stages[stage].has_exit = true;
        }
        Ok(Ok(order))
    }

    /// From 0 for what is open at the start. `None` where no play gets.
    pub(crate) fn stage(&self, place: Place) -> Option<usize> {
        self.stage_of[self.zones.of(place)?.index()]
    }

    /// The earliest stage of any of some squares.
    pub(crate) fn first_stage(&self, places: impl Iterator<Item = Place>) -> Option<usize> {
        places.filter_map(|place| self.stage(place)).min()
    }

    /// Each stage in words: `40 squares and the exit: the key at 3,3 opens the door at 5,5`.
    pub fn lines(&self, plan: &Plan) -> Vec<String> {
        let line = |stage: &UnlockStage| {
            let exit = if stage.has_exit { " and the exit" } else { "" };
            format!(
                "{}{exit}: {}",
                words::large_count(stage.squares, "square"),
                stage.how_it_opens(plan)
            )
        };
        self.stages.iter().map(line).collect()
    }

    pub(crate) fn areas(&self) -> &[UnlockArea] {
        &self.areas
    }

    /// An index into the [areas](Self::areas). `None` where no play gets.
    pub(crate) fn area(&self, place: Place) -> Option<usize> {
        self.area_of[self.zones.of(place)?.index()]
    }

    /// Opens the gates that can be opened by now, and returns whether there were any.
    fn open_next(&mut self, plan: &Plan, waiting: &mut Vec<MetGate>) -> bool {
        waiting.retain(|met| self.stage_of[met.beyond.index()].is_none());
        let stage_of = |trigger: ThingKey| {
            self.zones
                .holding(plan, plan.thing(trigger))
                .filter_map(|zone| self.stage_of[zone.index()])
                .min()
        };
        let is_ready =
            |met: &mut MetGate| can_move(plan, met.gate, |trigger| stage_of(trigger).is_some());
        let last_trigger = |gate| {
            openers(plan, gate).filter(|it| stage_of(*it).is_some()).max_by_key(|it| stage_of(*it))
        };
        let mut shortcuts = Vec::new();
        let mut onward = Vec::new();
        for met in waiting.extract_if(.., is_ready) {
            if self.is_shortcut(plan, &met) {
                shortcuts.push(met);
            } else {
                let trigger = last_trigger(met.gate);
                onward.push((self.area_behind(plan, &met, trigger), met, trigger));
            }
        }
        let were_any = !shortcuts.is_empty() || !onward.is_empty();

        for met in shortcuts {
            self.flood(met.beyond, met.from_area, waiting);
        }
        if !onward.is_empty() {
            self.stages.push(UnlockStage { gates: Vec::new(), squares: 0, has_exit: false });
        }
        for (area, met, trigger) in onward {
            if self.stage_of[met.beyond.index()].is_none() {
                self.areas.push(area);
                self.flood(met.beyond, self.areas.len() - 1, waiting);
                self.stages.last_mut().expect("one was just added").gates.push((met.gate, trigger));
            }
        }
        were_any
    }

    /// A shortcut opens no new ground, and makes no stage.
    fn is_shortcut(&self, plan: &Plan, met: &MetGate) -> bool {
        let gate = plan.thing(met.gate);
        let is_new = |target: Zone| self.stage_of[target.index()].is_none();
        gate.side.is_none()
            && self.zones.of(gate.place()) == Some(met.beyond)
            && !self.zones.leaving(Some(met.beyond)).iter().any(|passage| is_new(passage.target))
    }

    /// The area of the next stage that a gate leads into, with no squares yet.
    fn area_behind(
        &self,
        plan: &Plan,
        met: &MetGate,
        last_trigger: Option<ThingKey>,
    ) -> UnlockArea {
        // Any one key of its type opens a lock.
        let has_lock = plan.circuit().gate(met.gate).lock().is_some();
        let mut needs = Vec::new();
        for opener in openers(plan, met.gate).filter(|it| !has_lock || Some(*it) == last_trigger) {
            let zones = self.zones.holding(plan, plan.thing(opener));
            if let Some(area) = zones.filter_map(|zone| self.area_of[zone.index()]).min() {
                needs.push((opener, area));
            }
        }
        let way_in = Some((met.gate, met.from_area));
        UnlockArea { stage: self.stages.len(), way_in, needs, squares: 0 }
    }

    /// Puts a zone in an area and in the last stage, with all that it leads to freely. The gates met
    /// are added to `waiting`.
    fn flood(&mut self, first: Zone, area: usize, waiting: &mut Vec<MetGate>) {
        let stage = self.stages.len() - 1;
        let mut open = vec![first];
        while let Some(zone) = open.pop() {
            if self.stage_of[zone.index()].is_some() {
                continue;
            }
            let squares = self.zones.facts[zone.index()].squares;
            self.stage_of[zone.index()] = Some(stage);
            self.stages[stage].squares += squares;
            self.area_of[zone.index()] = Some(area);
            self.areas[area].squares += squares;
            for passage in self.zones.leaving(Some(zone)) {
                match passage.obstacle {
                    None => open.push(passage.target),
                    Some(Obstacle::Gate(gate)) => {
                        waiting.push(MetGate { gate, from_area: area, beyond: passage.target })
                    }
                    Some(_) => {}
                }
            }
        }
    }
}

impl UnlockStage {
    /// `the key at 3,3 opens the door at 5,5`, for each of its gates.
    fn how_it_opens(&self, plan: &Plan) -> String {
        let phrase = |(gate, trigger): &(ThingKey, Option<ThingKey>)| {
            let verb = if plan.starts_open(*gate) { "shuts" } else { "opens" };
            let floor = plan.thing(*gate).floor;
            let gate = plan.located(plan.thing(*gate));
            trigger.map_or(format!("{gate} {verb}"), |it| {
                format!("{} {verb} {gate}", plan.seen_from(plan.thing(it), floor))
            })
        };
        if self.gates.is_empty() {
            "open from the start".to_owned()
        } else {
            words::list(self.gates.iter().map(phrase))
        }
    }
}
