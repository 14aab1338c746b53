//! Builds each floor in turn from its layout: carves its rooms, digs its tunnels, and places things
//! in them.

mod logic;
mod puzzle_floor;
mod room;
mod stage;
mod tunnel;
mod wiring;

use std::collections::BTreeSet;

pub(crate) use puzzle_floor::DugFloor;

use super::Options;
use super::constraints::Constraints;
use super::layout::{FloorLayout, RoomNumber, TunnelKind};
use super::names::{KeyTypes, WordPool};
use crate::edit::{Draft, Refusal, SeededRng};
use crate::sheet::{
    Class, Expect, ExpectKey, ExpectSort, FloorKey, Heading, Id, Kind, Place, Thing, Who,
};
use room::{CarvedRoom, PlacedPack, RoomPart};
use wiring::FittedThing;

pub(crate) struct Furnisher<'a, 'sheet> {
    draft: &'a mut Draft<'sheet>,
    constraints: &'a Constraints<'a>,
    rng: &'a mut SeededRng,
    ids: BTreeSet<Id>,
    moods: WordPool,
    materials: WordPool,
    key_types: KeyTypes,
    shares_keys: bool,
    floor_names: WordPool,
    floors_left: usize,
    /// The locks on the way to the goal that the floors above hold.
    locks_above: usize,
    /// The last floor's stairs down, and the id that they lead to.
    stairs_down: Option<(Id, Id)>,
}

impl<'a, 'sheet> Furnisher<'a, 'sheet> {
    pub(crate) fn new(
        draft: &'a mut Draft<'sheet>,
        constraints: &'a Constraints<'a>,
        rng: &'a mut SeededRng,
        options: &Options,
    ) -> Self {
        Self {
            draft,
            constraints,
            rng,
            ids: BTreeSet::new(),
            moods: WordPool::moods(),
            materials: WordPool::materials(),
            key_types: KeyTypes::default(),
            floor_names: WordPool::floors(),
            floors_left: options.floors,
            shares_keys: options.shared_keys,
            locks_above: 0,
            stairs_down: None,
        }
    }

    /// Builds the next floor down. Returns its rooms, and the door of each of its tunnels.
    pub(crate) fn build(
        &mut self,
        floor: FloorKey,
        layout: &FloorLayout,
    ) -> Result<(Vec<CarvedRoom>, Vec<Option<FittedThing>>), Refusal> {
        let name = Some(self.floor_names.pick(self.rng).to_owned());
        self.draft
            .set_heading(floor, Heading { name, ..self.draft.floor(floor).heading.clone() })?;
        let mut carved_rooms = layout
            .rooms
            .iter()
            .map(|room| self.carve_room(floor, room))
            .collect::<Result<Vec<_>, _>>()?;
        for tunnel in &layout.tunnels {
            carved_rooms[tunnel.from.0].keep_clear(tunnel.line.start());
            carved_rooms[tunnel.to.0].keep_clear(tunnel.line.end());
        }

        let arrival = self.join_floors(&mut carved_rooms, layout.goal)?;
        for (carved, room) in carved_rooms.iter_mut().zip(&layout.rooms) {
            self.populate(carved, room)?;
        }
        self.ensure_rest(&mut carved_rooms, layout)?;
        let mut doors = Vec::new();
        for tunnel in &layout.tunnels {
            if tunnel.kind == TunnelKind::Undug {
                doors.push(None);
                continue;
            }
            let (door, largest) = self.dig(floor, layout, tunnel, &mut carved_rooms)?;
            if tunnel.to == layout.lair {
                self.expect_leader_shut_in(&carved_rooms[layout.lair.0], largest, &arrival);
            }
            doors.push(door);
        }
        self.locks_above += layout[layout.goal].zone;
        Ok((carved_rooms, doors))
    }

    /// Places the way in (start or stairs) at the centre of the entrance, and the way on (stairs or
    /// exit) at the centre of the goal. Returns the id of the way in.
    fn join_floors(
        &mut self,
        carved_rooms: &mut [CarvedRoom],
        goal: RoomNumber,
    ) -> Result<Id, Refusal> {
        self.floors_left -= 1;
        let entrance = carved_rooms[RoomNumber::ENTRANCE.0].take_centre();
        let far = carved_rooms[goal.0].take_centre();
        let (kind, arrival, above) = match self.stairs_down.take() {
            Some((above, foot)) => (Kind::Stairs, foot, Some(above.link())),
            None => (Kind::Start, self.id(Kind::Start), None),
        };
        let (onward_kind, called) =
            if self.floors_left > 0 { (Kind::Stairs, "way down") } else { (Kind::Exit, "way out") };
        let onward = self.id(onward_kind);
        self.stairs_down = (self.floors_left > 0).then(|| (onward.clone(), self.id(Kind::Stairs)));
        let below = self.stairs_down.as_ref().map(|(_, foot)| foot.link());
        self.draft.add_thing(Thing { to: above, ..thing_with_id(kind, entrance, &arrival) })?;
        self.draft.add_thing(Thing { to: below, ..thing_with_id(onward_kind, far, &onward) })?;

        let note = Some(format!(
            "The {called} is at {{{onward}}}, in the {}.",
            carved_rooms[goal.0].name.to_lowercase()
        ));
        let wall = carved_rooms[RoomNumber::ENTRANCE.0].take(RoomPart::Corner);
        self.draft.add_thing(Thing { note, ..Thing::new(Kind::Note, wall) })?;
        Ok(arrival)
    }

    /// If a floor has no rest spot, adds one to a room with no pack, in the zone nearest to the
    /// goal.
    fn ensure_rest(
        &mut self,
        carved_rooms: &mut [CarvedRoom],
        layout: &FloorLayout,
    ) -> Result<(), Refusal> {
        let has_rest = layout.rooms.iter().any(|room| room.kind.1.holds.contains(&Kind::Rest));
        let quiet = layout.numbers().filter(|room| {
            layout[*room].allows_more_tunnels() && carved_rooms[room.0].pack.is_none()
        });
        if let Some(room) = quiet.max_by_key(|room| layout[*room].zone).filter(|_| !has_rest) {
            self.draft
                .add_thing(Thing::new(Kind::Rest, carved_rooms[room.0].take(RoomPart::Corner)))?;
        }
        Ok(())
    }

    /// If the lair's door is too small for the leader of its pack, adds an `[[expect]]` that says
    /// so. A later edit that lets the leader out is then reported.
    fn expect_leader_shut_in(&mut self, lair: &CarvedRoom, largest: Class, arrival: &Id) {
        if let Some(PlacedPack { id, pack, .. }) = &lair.pack
            && pack.leader_class > largest
        {
            let who = Who::Monster(pack.members[0].clone());
            let shut_in = ExpectSort::Route { who, reaches: false };
            let expect = Expect::new(shut_in, [id.link(), arrival.link()]);
            self.draft.put_expect(ExpectKey::fresh(), Some(expect));
        }
    }

    fn id(&mut self, kind: Kind) -> Id {
        let id = self.rng.id(kind, |id| self.ids.contains(id));
        self.ids.insert(id.clone());
        id
    }
}

fn thing_with_id(kind: Kind, place: Place, id: &Id) -> Thing {
    Thing { id: Some(id.clone()), ..Thing::new(kind, place) }
}
