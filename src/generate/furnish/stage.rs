//! Builds one puzzle: its gate, and what opens it.

use super::Furnisher;
use super::puzzle_floor::DugFloor;
use super::room::RoomPart;
use super::wiring::FittedThing;
use crate::edit::Refusal;
use crate::generate::layout::RoomNumber;
use crate::generate::puzzles::{Puzzle, Stage};
use crate::sheet::{Kind, Terrain, WireAction, WireKind};

impl Furnisher<'_, '_> {
    /// Its parts are named after `material`.
    pub(super) fn fit_stage(
        &mut self,
        floor: &mut DugFloor,
        above: Option<&mut DugFloor>,
        stage: Stage,
        material: &str,
    ) -> Result<(), Refusal> {
        match stage.puzzle {
            Puzzle::Key => {
                let door = self.gate_door(floor, stage.beyond, material)?;
                self.lock_and_key(&door, &mut floor.rooms[stage.sources[0].0], material)
            }
            Puzzle::Boss => self.fit_boss(floor, stage, material),
            Puzzle::Weight => self.fit_weight(floor, stage, material),
            Puzzle::Levers | Puzzle::Seesaw => self.fit_levers(floor, stage, material),
            Puzzle::Chute => self.fit_chute(floor, stage, material),
            Puzzle::TimedDoor => self.fit_timed_door(floor, stage, material),
            Puzzle::Socket => self.fit_socket(floor, stage, material),
            Puzzle::TwoOfThree => self.fit_two_of_three(floor, stage, material),
            Puzzle::InOrder => self.fit_in_order(floor, stage, material),
            Puzzle::Teleporter => {
                let places =
                    [stage.before, stage.beyond].map(|room| floor.rooms[room.0].take_aside());
                let lever = self.lever(&mut floor.rooms[stage.sources[0].0], material, false)?;
                self.teleporters(places, &format!("{material} ring"), &lever)
            }
            Puzzle::Errand => self.fit_errand(
                floor,
                above.ok_or("an errand needs a floor above")?,
                stage,
                material,
            ),
        }
    }

    /// Names the door into a room.
    pub(super) fn gate_door(
        &mut self,
        floor: &DugFloor,
        room: RoomNumber,
        material: &str,
    ) -> Result<FittedThing, Refusal> {
        let door = floor.door(room.tunnel())?;
        self.name(&door, &format!("{material} door")).map(|()| door)
    }

    /// The lair's boss also wakes a teleporter between the lair and the entrance.
    fn fit_boss(
        &mut self,
        floor: &mut DugFloor,
        stage: Stage,
        material: &str,
    ) -> Result<(), Refusal> {
        let room = stage
            .sources
            .into_iter()
            .find(|room| floor.rooms[room.0].pack.is_some())
            .unwrap_or(stage.sources[0]);
        let door = self.gate_door(floor, stage.beyond, material)?;
        let boss = self.boss_or_lever(&mut floor.rooms[room.0], material)?;
        self.wire(&boss, WireAction::Opens, &door)?;
        if room == floor.layout.lair {
            let places = [RoomNumber::ENTRANCE, room].map(|room| floor.rooms[room.0].take_aside());
            self.teleporters(places, "Waystone", &boss)?;
        }
        Ok(())
    }

    fn fit_weight(
        &mut self,
        floor: &mut DugFloor,
        stage: Stage,
        material: &str,
    ) -> Result<(), Refusal> {
        let door = self.gate_door(floor, stage.beyond, material)?;
        let [near, far] = [(stage.before, RoomPart::Middle), (stage.sources[0], RoomPart::Corner)]
            .map(|(room, part)| floor.rooms[room.0].take(part));
        let plate = self.place(Kind::Plate, near, &format!("{material} plate"))?;
        let weight = self.place(Kind::Weight, far, &format!("{material} idol"))?;
        let note = format!(
            "Holds the door at {{{}}} open under a weight, such as that at {{{}}}.",
            door.id, weight.id
        );
        self.add_note(&plate, &note)?;
        self.draft
            .change_thing(door.key, |door| door.wires.set(WireKind::HeldBy, [plate.id.link()]))
    }

    fn fit_levers(
        &mut self,
        floor: &mut DugFloor,
        stage: Stage,
        material: &str,
    ) -> Result<(), Refusal> {
        let is_seesaw = stage.puzzle == Puzzle::Seesaw;
        let door = self.gate_door(floor, stage.beyond, material)?;
        let trapdoor = self.trapdoor(
            floor,
            if is_seesaw { floor.layout.lair } else { stage.beyond },
            material,
        )?;
        let lever = self.lever(&mut floor.rooms[stage.sources[0].0], material, true)?;
        self.wire(&lever, WireAction::Toggles, &door)?;
        self.wire(&lever, WireAction::Toggles, &trapdoor)?;
        if !is_seesaw {
            let second = self.lever(&mut floor.rooms[stage.sources[1].0], material, true)?;
            self.wire(&second, WireAction::Toggles, &trapdoor)?;
        }
        Ok(())
    }

    /// A shut pit in the tunnel into a room, on its last flat square behind the door. Open, it bars
    /// the way.
    fn trapdoor(
        &mut self,
        floor: &DugFloor,
        room: RoomNumber,
        material: &str,
    ) -> Result<FittedThing, Refusal> {
        let line = &floor.layout.tunnels[room.tunnel()].line;
        let ground = self.draft.floor(floor.key);
        let behind_the_door = &line[2..line.len() - 1];
        let flat =
            behind_the_door.iter().rfind(|square| ground.terrain(**square) == Terrain::Floor);
        let square = *flat.unwrap_or(&line[line.len() - 2]);
        let pit = self.place(Kind::Pit, square.on(floor.key), &format!("{material} trapdoor"))?;
        self.draft.change_thing(pit.key, |pit| pit.open = Some(false)).map(|()| pit)
    }

    fn fit_chute(
        &mut self,
        floor: &mut DugFloor,
        stage: Stage,
        material: &str,
    ) -> Result<(), Refusal> {
        let pit = self.place(
            Kind::Pit,
            floor.rooms[stage.before.0].take_aside(),
            &format!("{material} chute"),
        )?;
        let straw = self.place(
            Kind::Note,
            floor.rooms[stage.beyond.0].take(RoomPart::Middle),
            "Heap of straw",
        )?;
        self.add_note(&straw, &format!("The chute at {{{}}} comes out here.", pit.id))?;
        self.draft.change_thing(pit.key, |pit| pit.to = Some(straw.id.link()))?;
        self.make_one_way(floor, stage.beyond.tunnel(), stage.before)?;

        let place = floor.rooms[stage.sources[0].0].take(RoomPart::Middle);
        let plate = self.place(Kind::Plate, place, &format!("{material} plate"))?;
        self.draft.change_thing(plate.key, |plate| plate.once = true)?;
        self.wire(&plate, WireAction::Opens, &pit)
    }

    fn fit_errand(
        &mut self,
        floor: &mut DugFloor,
        above: &mut DugFloor,
        stage: Stage,
        material: &str,
    ) -> Result<(), Refusal> {
        let annex = above.puzzles.annex.ok_or("an errand needs a room on the floor above")?;
        let door = self.gate_door(floor, stage.beyond, material)?;
        let annex_door = self.gate_door(above, annex, material)?;
        let here = self.lever(&mut floor.rooms[stage.sources[0].0], material, false)?;
        self.wire(&here, WireAction::Opens, &annex_door)?;
        let there = self.lever(&mut above.rooms[annex.0], material, false)?;
        self.wire(&there, WireAction::Opens, &door)?;
        if let Some(shaft) = self.shaft(floor, above, annex, stage.sources[0], material)? {
            self.wire(&there, WireAction::Opens, &shaft)?;
        }
        Ok(())
    }

    /// A pit on the floor above, as near to the annex as can be, that drops to where the party has
    /// been on its way to `reached`. `None` if no two such rooms lie over each other.
    fn shaft(
        &mut self,
        floor: &mut DugFloor,
        above: &mut DugFloor,
        annex: RoomNumber,
        reached: RoomNumber,
        material: &str,
    ) -> Result<Option<FittedThing>, Refusal> {
        // The way back up is by both entrances, so neither end may be cut off from its own.
        let stays_open =
            |on: &DugFloor, room| on.puzzles.stays_open(on.layout, RoomNumber::ENTRANCE, room);
        let is_known = |room| {
            floor.layout[room].allows_more_tunnels() && floor.layout.passes_zone_of(reached, room)
        };
        let feet: Vec<_> = floor
            .layout
            .numbers()
            .filter(|room| is_known(*room) && stays_open(floor, *room))
            .collect();
        let heads: Vec<_> =
            above.layout.path_to_entrance(annex).filter(|room| stays_open(above, *room)).collect();
        for (head, foot) in heads.iter().flat_map(|head| feet.iter().map(move |foot| (head, foot)))
        {
            let landing = &mut floor.rooms[foot.0];
            if let Some(place) =
                above.rooms[head.0].take_aside_where(|square| landing.is_free(square))
            {
                landing.keep_clear(place.square);
                let pit = self.place(Kind::Pit, place, &format!("{material} shaft"))?;
                return self
                    .draft
                    .change_thing(pit.key, |pit| pit.drops = true)
                    .map(|()| Some(pit));
            }
        }
        Ok(None)
    }
}
