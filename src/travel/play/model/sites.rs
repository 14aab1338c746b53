//! Finds the squares where something can happen, and the moves that are made there.

use std::collections::BTreeSet;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::plan::{FloorPlan, Plan};
use crate::sheet::{Direction, FloorKey, Kind, Place, Square, ThingKey};
use crate::travel::play::clocks::Clocks;
use crate::travel::play::regions::{Region, Regions};
use crate::travel::play::rules::{Machine, PartyMove};
use crate::travel::play::scan::{self, BARE, Classifier};
use crate::travel::{Cancel, Cancelled, Gates, PitRule};

/// The squares where something can happen.
pub(crate) struct Sites<'a> {
    pub machine: &'a Machine,
    pub clocks: &'a Clocks,
    /// The things whose squares are each a region of their own, and the doors in edges that part
    /// two regions.
    apart: FxHashSet<ThingKey>,
    /// The squares of those, the squares from which a trigger that matters fires on arrival, and
    /// those where a clockwork may not have settled.
    special: BTreeSet<Place>,
    /// The packs that a search must see the party meet, by the squares that fire them.
    packs: FxHashMap<Place, Vec<ThingKey>>,
    /// The squares that were given features.
    pub(super) found: Vec<Place>,
    /// Those of them where nothing happens but a fight that works nothing.
    idle: FxHashSet<Place>,
    /// The number that squares share if all they do is fire these triggers, once.
    shared: FxHashMap<Vec<ThingKey>, u32>,
    pub door_steps: Vec<(Place, Direction)>,
}

impl Classifier for Sites<'_> {
    fn special_squares(&self, floor: FloorKey) -> impl Iterator<Item = Square> {
        self.special.iter().filter(move |place| place.floor == floor).map(|place| place.square)
    }

    fn features(&mut self, floor: FloorPlan, square: Square) -> u32 {
        let place = square.on(floor.handle);
        let packs = self.packs.get(&place).map_or(&[][..], Vec::as_slice);
        let triggers = [self.machine.live_triggers_at(place), packs].concat();
        let mut things = floor.things_at(square).chain(floor.doors_over(square));
        let stands_alone = self.clocks.is_unsettled(place)
            || things.any(|(key, thing)| thing.side.is_none() && self.apart.contains(&key));
        if !stands_alone && triggers.is_empty() {
            return BARE;
        }
        self.found.push(place);
        let fresh = self.found.len() as u32;
        if stands_alone {
            return fresh;
        }
        if triggers == packs {
            self.idle.insert(place);
        }
        *self.shared.entry(triggers).or_insert(fresh)
    }

    fn minds(&self, door: ThingKey) -> bool {
        self.apart.contains(&door)
    }
}

impl<'a> Sites<'a> {
    pub(crate) fn scan(
        plan: &Plan,
        machine: &'a Machine,
        clocks: &'a Clocks,
        packs: &[ThingKey],
        cancel: &Cancel,
    ) -> Result<(Regions, Self), Cancelled> {
        let apart = FxHashSet::from_iter(plan.things_set_apart());
        let mut special = BTreeSet::from_iter(apart.iter().map(|key| plan.thing(*key).place()));
        special.extend(machine.squares_that_may_disturb());
        special.extend(clocks.unsettled_squares());
        let packs = plan.by_meeting_place(packs);
        special.extend(packs.keys());
        let mut sites = Self {
            machine,
            clocks,
            apart,
            special,
            packs,
            found: Vec::new(),
            idle: FxHashSet::default(),
            shared: FxHashMap::default(),
            door_steps: Vec::new(),
        };
        let scanned =
            scan::regions(plan, &Gates::open_with(PitRule::AllAreFloor), &mut sites, cancel)?;
        sites.door_steps = scanned.door_steps;
        Ok((scanned.regions, sites))
    }

    /// Every move from a square where the party may be racing.
    pub(super) fn racing_moves(&self, plan: &Plan) -> Vec<(Place, PartyMove)> {
        let mut moves = Vec::new();
        for place in self.clocks.course() {
            let mut own = vec![PartyMove::Wait];
            own.extend(Direction::ALL.map(PartyMove::Step));
            own.extend(PartyMove::flights(plan, place));
            own.extend(
                (0..plan.floor(place.floor).switches_at(place.square).count()).map(PartyMove::Pull),
            );
            if self.machine.weights_are_live() {
                own.extend([PartyMove::Take, PartyMove::Put]);
            }
            moves.extend(own.into_iter().map(|party_move| (place, party_move)));
        }
        moves
    }

    /// Every move that may leave a region or change something.
    pub(crate) fn moves(&self, plan: &Plan, regions: &Regions) -> Vec<(Place, PartyMove)> {
        // Waiting comes first, so that a play waits where pacing about would do as well.
        let mut moves: Vec<_> =
            self.clocks.clockwork_squares().map(|it| (it, PartyMove::Wait)).collect();
        let mut joined = FxHashSet::default();
        for &place in &self.found {
            for side in Direction::ALL {
                for (from, way) in [(place, side), (place.toward(side), side.opposite())] {
                    if !self.idle.contains(&place)
                        || self.joins_anew(plan, regions, from, way, &mut joined)
                    {
                        moves.push((from, PartyMove::Step(way)));
                    }
                }
            }
        }
        for &(from, direction) in &self.door_steps {
            moves.push((from, PartyMove::Step(direction)));
        }
        for (air, _) in plan.open_air() {
            let floor = plan.floor(air.floor);
            for side in
                Direction::ALL.into_iter().filter(|it| !floor.is_air(air.square.toward(*it)))
            {
                moves.push((air.toward(side), PartyMove::Step(side.opposite())));
            }
        }
        let mut joined = FxHashSet::default();
        for &(from, to) in regions.drops.iter() {
            let ends = (regions.at(from), regions.at(to));
            let (from, to) = (regions.place(from), regions.place(to));
            let side = from.square.direction_to(to.square).filter(|_| from.floor == to.floor);
            let step = side.map(PartyMove::Step).filter(|step| step.target(plan, from).is_some());
            moves.extend(step.filter(|_| joined.insert(ends)).map(|step| (from, step)));
        }
        let has_timers = !self.machine.timers().is_empty();
        let mut landings: FxHashSet<_> = plan.open_air().map(|(_, landing)| landing).collect();
        landings.extend(self.apart.iter().filter_map(|gate| plan.landing(plan.thing(*gate))));
        for (key, thing) in plan.sheet().things.iter() {
            // A pit opens under a waiting party only by a timer, or if the party has landed on it.
            if thing.kind == Kind::Pit && (has_timers || landings.contains(&thing.place())) {
                moves.push((thing.place(), PartyMove::Wait));
            }
            if thing.is_worked_by_hand() {
                moves.push((thing.place(), PartyMove::pulling(plan, *key)));
            }
            if thing.kind.leads_elsewhere() {
                moves.extend(
                    PartyMove::flights(plan, thing.place()).map(|flight| (thing.place(), flight)),
                );
            }
        }

        if self.machine.weights_are_live() {
            moves.extend(
                self.machine
                    .piles()
                    .flat_map(|place| [(place, PartyMove::Take), (place, PartyMove::Put)]),
            );
        }
        moves
    }

    /// Whether a step is the first that leads from its region to another with no door between. Where
    /// nothing happens, one such step stands for them all.
    fn joins_anew(
        &self,
        plan: &Plan,
        regions: &Regions,
        from: Place,
        way: Direction,
        joined: &mut FxHashSet<[Region; 2]>,
    ) -> bool {
        let [Some(near), Some(far)] = [from, from.toward(way)].map(|it| regions.of(it)) else {
            return false;
        };
        if near == far || joined.contains(&[near, far]) {
            return false;
        }
        let mut doors = plan.floor(from.floor).doors_in_edge(from.square.side(way));
        !doors.any(|(door, _)| self.minds(door))
            && PartyMove::Step(way).target(plan, from).is_some()
            && joined.insert([near, far])
    }
}
