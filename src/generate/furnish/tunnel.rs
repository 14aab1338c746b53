//! Digs one tunnel, and gives it its door, its lock or its cover.

use super::room::{Cut, Spot};
use super::{Furnisher, identified};
use crate::edit::Refusal;
use crate::generate::carve;
use crate::generate::layout::{Layout, RoomNumber, Tunnel, Way};
use crate::sheet::{Class, FloorKey, Id, Kind, Length, Thing, ThingKey, words};

impl Furnisher<'_, '_> {
    /// Answers the largest class that the tunnel's door admits.
    pub(super) fn dig(
        &mut self,
        floor: FloorKey,
        layout: &Layout,
        tunnel: &Tunnel,
        cuts: &mut [Cut],
    ) -> Result<Class, Refusal> {
        let corridor = carve::corridor(self.draft.floor(floor), self.kit.rules, tunnel)?;
        let id = self.id(Kind::Door);
        let Some(door) = self.draft.dig(&corridor, id.clone())?.door else {
            if tunnel.way == Way::Duct {
                let drop = layout[tunnel.from].height - layout[tunnel.to].height;
                self.cover(floor, tunnel, drop, &cuts[tunnel.to.0])?;
            }
            return Ok(Class::Huge);
        };

        let rules = &self.kit.door_rules;
        // The goal's door is the smallest, so that whatever lives there can be fled from.
        let rule = if tunnel.to == layout.goal {
            rules.iter().min_by_key(|(_, rule)| rule.largest)
        } else {
            self.rng.weighted(rules, |(_, rule)| 1 + rule.largest as usize)
        };
        self.draft.change_thing(door, |door| door.rule = rule.map(|(name, _)| (*name).clone()))?;
        if let Way::Locked(rooms) = &tunnel.way {
            self.lock(door, &id, rooms, cuts)?;
        }
        Ok(rule.map_or(Class::Huge, |(_, rule)| rule.largest))
    }

    /// Locks a door, with a trigger in each of `rooms`. All of a lock's triggers are of one kind.
    fn lock(&mut self, door: ThingKey, door_id: &Id, rooms: &[RoomNumber], cuts: &mut [Cut]) -> Result<(), Refusal> {
        let material = self.materials.deal(self.rng);
        let all_have_packs = rooms.iter().all(|room| cuts[room.0].pack.is_some());
        let kinds = [Kind::Key, Kind::Switch, Kind::Plate, Kind::Pack];
        let kind = kinds[self.rng.below(kinds.len() - usize::from(!all_have_packs))];
        let verb = if rooms.len() > 1 { "Helps to open" } else { "Opens" };
        let note = format!("{verb} the {} door at {{{door_id}}}.", material.to_lowercase());

        let mut triggers = Vec::new();
        for room in rooms {
            let cut = &mut cuts[room.0];
            triggers.push(match &cut.pack {
                Some(housed) if kind == Kind::Pack => {
                    // One pack may open two doors.
                    let told =
                        |earlier: Option<String>| earlier.map_or(note.clone(), |earlier| format!("{earlier} {note}"));
                    self.draft.change_thing(housed.key, |pack| pack.note = Some(told(pack.note.take())))?;
                    housed.id.clone()
                }
                _ => {
                    let place = cut.take(if kind == Kind::Plate { Spot::Middle } else { Spot::Corner });
                    let (id, name) = (self.id(kind), Some(format!("{material} {}", kind.name())));
                    self.draft.add_thing(Thing { name, note: Some(note.clone()), ..identified(kind, place, &id) })?;
                    id
                }
            });
        }
        let wanted = words::list(triggers.iter().map(|id| format!("the {} at {{{id}}}", kind.name())));
        self.draft.change_thing(door, |door| {
            door.name = Some(format!("{material} door"));
            door.note = Some(format!("Opened by {}{wanted}.", if kind == Kind::Pack { "killing " } else { "" }));
            door.opened_by = triggers.iter().map(Id::link).collect();
        })
    }

    /// Covers the near end of a duct, which keeps vermin out of it and is somewhere to say where it leads.
    fn cover(&mut self, floor: FloorKey, tunnel: &Tunnel, drop: Length, far: &Cut) -> Result<(), Refusal> {
        let room = format!("the {} at {{{}}}", far.name.to_lowercase(), far.id);
        let note = if drop > Length::ZERO {
            format!("One way: drops {drop} into {room}.")
        } else {
            format!("Leads to {room}.")
        };
        let cover = identified(Kind::Cover, tunnel.line[1].on(floor), &self.id(Kind::Cover));
        self.draft.add_thing(Thing { note: Some(note), ..cover }).map(|_| ())
    }
}
