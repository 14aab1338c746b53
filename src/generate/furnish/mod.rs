//! Builds each floor in turn from its layout: cuts its rooms, digs its tunnels, and stands things in them.

mod room;
mod tunnel;

use std::collections::BTreeSet;

use super::kit::Kit;
use super::layout::{Layout, RoomNumber};
use super::names::Deck;
use crate::edit::{Draft, Refusal, SeededRng};
use crate::sheet::{Class, Expect, ExpectKey, FloorKey, Heading, Id, Kind, Place, Thing, Who};
use room::{Cut, Housed, Spot};

pub struct Furnisher<'a, 'sheet> {
    draft: &'a mut Draft<'sheet>,
    kit: &'a Kit<'a>,
    rng: &'a mut SeededRng,
    ids: BTreeSet<Id>,
    moods: Deck,
    materials: Deck,
    floor_names: Deck,
    floors_left: usize,
    /// The locks on the way to the goal that the floors above hold.
    locks_above: usize,
    /// The last floor's stairs down, and the id that they lead to.
    flight: Option<(Id, Id)>,
}

impl<'a, 'sheet> Furnisher<'a, 'sheet> {
    pub fn new(draft: &'a mut Draft<'sheet>, kit: &'a Kit<'a>, rng: &'a mut SeededRng, floors: usize) -> Self {
        Self {
            draft,
            kit,
            rng,
            ids: BTreeSet::new(),
            moods: Deck::moods(),
            materials: Deck::materials(),
            floor_names: Deck::floors(),
            floors_left: floors,
            locks_above: 0,
            flight: None,
        }
    }

    /// Builds the next floor down.
    pub fn build(&mut self, floor: FloorKey, layout: &Layout) -> Result<(), Refusal> {
        let name = Some(self.floor_names.deal(self.rng).to_owned());
        self.draft.set_heading(floor, Heading { name, ..self.draft.floor(floor).heading.clone() })?;
        let mut cuts = layout.rooms.iter().map(|room| self.cut(floor, room)).collect::<Result<Vec<_>, _>>()?;
        for tunnel in &layout.tunnels {
            cuts[tunnel.from.0].keep_clear(tunnel.line.start());
            cuts[tunnel.to.0].keep_clear(tunnel.line.end());
        }

        let arrival = self.join_floors(&mut cuts, layout.goal)?;
        for (cut, room) in cuts.iter_mut().zip(&layout.rooms) {
            self.stock(cut, room)?;
        }
        self.offer_rest(&mut cuts, layout)?;
        for tunnel in &layout.tunnels {
            let largest = self.dig(floor, layout, tunnel, &mut cuts)?;
            if tunnel.to == layout.goal {
                self.expect_penned(&cuts[layout.goal.0], largest, &arrival);
            }
        }
        self.locks_above += layout[layout.goal].zone;
        Ok(())
    }

    /// Stands the way in and the way on at the hearts of the entrance and the goal. Answers the id of the way in.
    fn join_floors(&mut self, cuts: &mut [Cut], goal: RoomNumber) -> Result<Id, Refusal> {
        self.floors_left -= 1;
        let (entrance, far) = (cuts[RoomNumber::ENTRANCE.0].take_heart(), cuts[goal.0].take_heart());
        let (kind, arrival, above) = match self.flight.take() {
            Some((above, foot)) => (Kind::Stairs, foot, Some(above.link())),
            None => (Kind::Start, self.id(Kind::Start), None),
        };
        let (onward_kind, called) =
            if self.floors_left > 0 { (Kind::Stairs, "way down") } else { (Kind::Exit, "way out") };
        let onward = self.id(onward_kind);
        self.flight = (self.floors_left > 0).then(|| (onward.clone(), self.id(Kind::Stairs)));
        let below = self.flight.as_ref().map(|(_, foot)| foot.link());
        self.draft.add_thing(Thing { to: above, ..identified(kind, entrance, &arrival) })?;
        self.draft.add_thing(Thing { to: below, ..identified(onward_kind, far, &onward) })?;

        let note = Some(format!("The {called} is at {{{onward}}}, in the {}.", cuts[goal.0].name.to_lowercase()));
        let wall = cuts[RoomNumber::ENTRANCE.0].take(Spot::Corner);
        self.draft.add_thing(Thing { note, ..Thing::new(Kind::Note, wall) })?;
        Ok(arrival)
    }

    /// Gives a floor that drew no rest spot one, in the last quiet room before the goal.
    fn offer_rest(&mut self, cuts: &mut [Cut], layout: &Layout) -> Result<(), Refusal> {
        let has_rest = layout.rooms.iter().any(|room| room.kind.1.holds.contains(&Kind::Rest));
        let quiet = layout.numbers().filter(|room| layout[*room].is_thoroughfare() && cuts[room.0].pack.is_none());
        if let Some(room) = quiet.max_by_key(|room| layout[*room].zone).filter(|_| !has_rest) {
            self.draft.add_thing(Thing::new(Kind::Rest, cuts[room.0].take(Spot::Corner)))?;
        }
        Ok(())
    }

    /// Where the goal's door is too small for the leader of its pack, says so, so that an edit which frees it is caught.
    fn expect_penned(&mut self, goal: &Cut, largest: Class, arrival: &Id) {
        if let Some(Housed { id, pack, .. }) = &goal.pack
            && pack.leader_class > largest
        {
            let who = Who::Monster(pack.members[0].clone());
            let expect = Expect { who, from: id.link(), to: arrival.link(), reaches: false, unknown: Vec::new() };
            self.draft.put_expect(ExpectKey::fresh(), Some(expect));
        }
    }

    fn id(&mut self, kind: Kind) -> Id {
        let id = self.rng.id(kind, |id| self.ids.contains(id));
        self.ids.insert(id.clone());
        id
    }
}

fn identified(kind: Kind, place: Place, id: &Id) -> Thing {
    Thing { id: Some(id.clone()), ..Thing::new(kind, place) }
}
