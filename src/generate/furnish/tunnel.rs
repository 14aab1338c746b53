//! Digs one tunnel, and gives it its door, its lock or its cover.

use super::room::{CarvedRoom, RoomPart};
use super::wiring::FittedThing;
use super::{Furnisher, thing_with_id};
use crate::edit::Refusal;
use crate::generate::carve;
use crate::generate::layout::{FloorLayout, RoomNumber, Tunnel, TunnelKind};
use crate::sheet::{Class, FloorKey, Id, Kind, Length, Thing, ThingKey, WireKind, words};

impl Furnisher<'_, '_> {
    /// Returns the tunnel's door, and the largest class that can pass it.
    pub(super) fn dig(
        &mut self,
        floor: FloorKey,
        layout: &FloorLayout,
        tunnel: &Tunnel,
        carved_rooms: &mut [CarvedRoom],
    ) -> Result<(Option<FittedThing>, Class), Refusal> {
        let corridor = carve::corridor(self.draft.floor(floor), self.constraints.rules, tunnel)?;
        let id = self.id(Kind::Door);
        let Some(door) = self.draft.dig(&corridor, id.clone())?.door else {
            if tunnel.kind == TunnelKind::Duct {
                let drop = layout[tunnel.from].height - layout[tunnel.to].height;
                self.cover(floor, tunnel, drop, &carved_rooms[tunnel.to.0])?;
            }
            return Ok((None, Class::Huge));
        };

        let rules = &self.constraints.door_rules;
        // The lair gets the smallest door, so that the party can flee from a large monster there.
        let rule = if tunnel.to == layout.lair {
            rules.iter().min_by_key(|(_, rule)| rule.largest)
        } else {
            self.rng.weighted(rules, |(_, rule)| 1 + rule.largest as usize)
        };
        self.draft.change_thing(door, |door| door.rule = rule.map(|(name, _)| (*name).clone()))?;
        if let TunnelKind::Locked(rooms) = &tunnel.kind {
            self.lock(door, &id, rooms, carved_rooms)?;
        }
        Ok((
            Some(FittedThing { key: door, id }),
            rule.map_or(Class::Huge, |(_, rule)| rule.largest),
        ))
    }

    /// Locks a door, with a trigger in each of `rooms`. All of a lock's triggers are of one kind.
    fn lock(
        &mut self,
        door: ThingKey,
        door_id: &Id,
        rooms: &[RoomNumber],
        carved_rooms: &mut [CarvedRoom],
    ) -> Result<(), Refusal> {
        let material = self.materials.pick(self.rng);
        let all_have_packs = rooms.iter().all(|room| carved_rooms[room.0].pack.is_some());
        let kinds = [Kind::Key, Kind::Switch, Kind::Plate, Kind::Pack];
        let kind = kinds[self.rng.below(kinds.len() - usize::from(!all_have_packs))];
        let verb = if rooms.len() > 1 { "Helps to open" } else { "Opens" };
        let note = format!("{verb} the {} door at {{{door_id}}}.", material.to_lowercase());

        let mut triggers = Vec::new();
        for room in rooms {
            let carved = &mut carved_rooms[room.0];
            triggers.push(match &carved.pack {
                Some(placed) if kind == Kind::Pack => {
                    // One pack may open two doors.
                    let appended = |earlier: Option<String>| {
                        earlier.map_or(note.clone(), |earlier| format!("{earlier} {note}"))
                    };
                    self.draft.change_thing(placed.key, |pack| {
                        pack.note = Some(appended(pack.note.take()))
                    })?;
                    placed.id.clone()
                }
                _ => {
                    let place = carved.take(if kind == Kind::Plate {
                        RoomPart::Middle
                    } else {
                        RoomPart::Corner
                    });
                    let id = self.id(kind);
                    let name = Some(format!("{material} {}", kind.name()));
                    self.draft.add_thing(Thing {
                        name,
                        note: Some(note.clone()),
                        ..thing_with_id(kind, place, &id)
                    })?;
                    id
                }
            });
        }
        let wanted =
            words::list(triggers.iter().map(|id| format!("the {} at {{{id}}}", kind.name())));
        self.draft.change_thing(door, |door| {
            door.name = Some(format!("{material} door"));
            door.note = Some(format!(
                "Opened by {}{wanted}.",
                if kind == Kind::Pack { "killing " } else { "" }
            ));
            door.wires.set(WireKind::OpenedBy, triggers.iter().map(Id::link));
        })
    }

    /// Puts a cover on the near end of a duct. It keeps small monsters out, and its note says where
    /// the duct leads.
    fn cover(
        &mut self,
        floor: FloorKey,
        tunnel: &Tunnel,
        drop: Length,
        far: &CarvedRoom,
    ) -> Result<(), Refusal> {
        let room = format!("the {} at {{{}}}", far.name.to_lowercase(), far.id);
        let note = if drop > Length::ZERO {
            format!("One way: drops {drop} into {room}.")
        } else {
            format!("Leads to {room}.")
        };
        let cover = thing_with_id(Kind::Cover, tunnel.line[1].on(floor), &self.id(Kind::Cover));
        self.draft.add_thing(Thing { note: Some(note), ..cover }).map(|_| ())
    }
}
