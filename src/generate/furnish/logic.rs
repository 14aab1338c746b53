//! Builds the puzzles that have a socket, a counter, a sequence or a timer. Each opens its door for
//! good.

use super::Furnisher;
use super::puzzle_floor::DugFloor;
use super::room::RoomPart;
use super::wiring::FittedThing;
use crate::edit::Refusal;
use crate::generate::puzzles::Stage;
use crate::sheet::{Kind, Name, Place, Square, Thing, WireAction, WireKind};

/// The most steps from a timed door's button to the way out of its room. The search over plays goes
/// square by square wherever a timer runs, so a long run would make the dungeon slow to check.
const LONGEST_RUN: usize = 2;
/// How many moves the party may waste on its way to a timed door.
const SPARE_MOVES: usize = 1;
const EMBLEMS: [&str; 6] = ["Sun", "Moon", "Star", "Crown", "Wheel", "Eye"];

impl Furnisher<'_, '_> {
    pub(super) fn fit_timed_door(
        &mut self,
        floor: &mut DugFloor,
        stage: Stage,
        material: &str,
    ) -> Result<(), Refusal> {
        let door = self.gate_door(floor, stage.beyond, material)?;
        let line = &floor.layout.tunnels[stage.beyond.tunnel()].line;
        let door_square = self.place_of(&door).square;
        let steps_in_tunnel = line.iter().take_while(|square| **square != door_square).count();
        let has_wall = |square: Square| self.rock_beside(square.on(floor.key)).next().is_some();
        let (place, steps) =
            floor.rooms[stage.before.0].take_run(line.start(), LONGEST_RUN, has_wall);
        let moves = u8::try_from(steps + steps_in_tunnel + SPARE_MOVES).ok();

        let timer = self.beside_door(Kind::Timer, &door, &format!("{material} hourglass"))?;
        self.draft.change_thing(timer.key, |timer| timer.moves = moves)?;
        self.add_note(&timer, &format!("Holds the door at {{{}}} open while it runs.", door.id))?;
        self.draft
            .change_thing(door.key, |door| door.wires.push(WireKind::HeldBy, timer.id.link()))?;
        let button = self.hang(Kind::Switch, place, &format!("{material} button"))?;
        self.wire(&button, WireAction::Starts, &timer)?;

        let latch =
            self.place(Kind::Plate, line.end().on(floor.key), &format!("{material} latch"))?;
        self.draft.change_thing(latch.key, |latch| latch.once = true)?;
        self.wire(&latch, WireAction::Opens, &door)
    }

    pub(super) fn fit_socket(
        &mut self,
        floor: &mut DugFloor,
        stage: Stage,
        material: &str,
    ) -> Result<(), Refusal> {
        let door = self.gate_door(floor, stage.beyond, material)?;
        let gem = Name::new(&format!("{material} gem"));
        let place = floor.rooms[stage.sources[0].0].take(RoomPart::Corner);
        let casket = self.place(Kind::Chest, place, &format!("{material} casket"))?;
        self.draft.change_thing(casket.key, |casket| casket.gives.push(gem.clone()))?;

        let place = floor.rooms[stage.before.0].take(RoomPart::Corner);
        let socket = self.hang(Kind::Socket, place, &format!("{material} socket"))?;
        self.add_note(&socket, &format!("Takes the {gem} from the casket at {{{}}}.", casket.id))?;
        self.draft.change_thing(socket.key, |socket| {
            socket.takes = Some(gem);
            socket.once = true;
        })?;
        self.wire(&socket, WireAction::Opens, &door)
    }

    pub(super) fn fit_two_of_three(
        &mut self,
        floor: &mut DugFloor,
        stage: Stage,
        material: &str,
    ) -> Result<(), Refusal> {
        let door = self.gate_door(floor, stage.beyond, material)?;
        let counter = self.beside_door(Kind::Counter, &door, &format!("{material} tally"))?;
        self.draft.change_thing(counter.key, |counter| counter.needs = Some(2))?;
        self.add_note(&counter, "Any two of its three levers will do.")?;
        self.wire(&counter, WireAction::Opens, &door)?;
        for room in [stage.sources[0], stage.sources[1], stage.before] {
            let lever = self.lever(&mut floor.rooms[room.0], material, false)?;
            self.wire(&lever, WireAction::Adds, &counter)?;
        }
        Ok(())
    }

    /// The levers are all in one room, and the note is in another if the zone has two.
    pub(super) fn fit_in_order(
        &mut self,
        floor: &mut DugFloor,
        stage: Stage,
        material: &str,
    ) -> Result<(), Refusal> {
        let door = self.gate_door(floor, stage.beyond, material)?;
        let mut emblems = EMBLEMS;
        self.rng.shuffle(&mut emblems);
        let mut levers = Vec::new();
        for emblem in &emblems[..3] {
            levers.push((emblem, self.lever(&mut floor.rooms[stage.sources[0].0], emblem, true)?));
        }
        self.rng.shuffle(&mut levers);

        let sequence = self.beside_door(Kind::Sequence, &door, &format!("{material} riddle"))?;
        let order = levers.iter().map(|(_, lever)| lever.id.link());
        self.draft.change_thing(sequence.key, |it| it.wires.set(WireKind::Order, order))?;
        self.wire(&sequence, WireAction::Opens, &door)?;

        let mut turns = Vec::new();
        for (emblem, lever) in &levers {
            turns.push(format!("the {} at {{{}}}", emblem.to_lowercase(), lever.id));
        }
        let note = format!("For the door at {{{}}}, pull {}.", door.id, turns.join(", then "));
        let place = floor.rooms[stage.sources[1].0].take(RoomPart::Middle);
        self.draft.add_thing(Thing { note: Some(note), ..Thing::new(Kind::Note, place) })?;
        Ok(())
    }

    /// Places a counter, a sequence or a timer in the rock that a door is set in.
    fn beside_door(
        &mut self,
        kind: Kind,
        door: &FittedThing,
        name: &str,
    ) -> Result<FittedThing, Refusal> {
        let door = self.place_of(door);
        let wall = self.rock_beside(door).next().ok_or("a door has no rock beside it")?;
        self.place(kind, door.square.toward(wall).on(door.floor), name)
    }

    fn place_of(&self, thing: &FittedThing) -> Place {
        self.draft.sheet().things[&thing.key].place()
    }
}
