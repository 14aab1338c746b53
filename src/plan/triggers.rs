//! What each trigger of a sheet works, and which keys fit which locks.

use rustc_hash::FxHashMap;

use super::Plan;
use super::circuit::Wire;
use crate::sheet::{Kind, Name, Place, Presser, Rect, ThingKey, WireAction, WireEnd, WireKind};

impl Plan {
    /// The doors and sockets that take a type of key.
    pub fn locks_of(&self, key_type: &Name) -> &[ThingKey] {
        self.links.locks(key_type)
    }

    /// The keys of a type, and the chests, packs and full sockets that give one.
    pub fn keys_of(&self, key_type: &Name) -> &[ThingKey] {
        self.links.keys(key_type)
    }

    /// How many keys of a type the sheet has, wherever they are.
    pub(crate) fn key_count(&self, key_type: &Name) -> usize {
        let items = self.keys_of(key_type).iter().flat_map(|giver| self.thing(*giver).items());
        items.filter(|item| item == key_type).count()
    }

    /// The types that the sheet's keys have, in no order.
    pub(crate) fn key_types(&self) -> impl Iterator<Item = &str> {
        self.links.key_types()
    }

    /// Whether the designer has wired a trigger to anything in this sheet. A wire counts even if it
    /// does not work, since it then has a fault of its own.
    pub(crate) fn is_wired(&self, key: ThingKey) -> bool {
        let trigger = self.thing(key);
        let is_own = |(kind, _): (WireKind, _)| kind.written_on() == WireEnd::Trigger;
        if trigger.wires.iter().any(is_own) {
            return true;
        }
        if trigger.items().any(|item| self.locks_of(&item).iter().any(|taker| *taker != key)) {
            return true;
        }
        for other in self.links_to(key) {
            for (kind, link) in self.thing(other).wires.iter() {
                if kind.written_on() == WireEnd::Target && self.trigger(link) == Some(key) {
                    return true;
                }
            }
        }
        false
    }

    /// Whether a trigger has actions or a `release`, even by a wire that does not work.
    pub(crate) fn has_actions(&self, key: ThingKey) -> bool {
        self.thing(key).wires.iter().any(|(kind, _)| kind.action().is_some())
    }

    /// The sequences that name a trigger, in file order.
    pub(crate) fn sequences_naming(&self, trigger: ThingKey) -> Vec<ThingKey> {
        let turns = self.circuit.wires_from(trigger).filter(|wire| wire.kind == WireKind::Order);
        let mut sequences: Vec<_> = turns.map(|wire| wire.target).collect();
        sequences.sort_by_key(|sequence| self.file_order(*sequence));
        sequences.dedup();
        sequences
    }

    /// What to sort things by, to have them as the file does.
    pub(crate) fn file_order(&self, key: ThingKey) -> (Option<usize>, ThingKey) {
        (self.sheet.floor_index(self.thing(key).floor), key)
    }

    /// Whether a trigger has actions or moves a sequence, every time and not only the first.
    pub(crate) fn repeats_actions(&self, key: ThingKey) -> bool {
        let is_turn = |wire: Wire| wire.kind == WireKind::Order;
        self.thing(key).acts_again()
            && (self.has_actions(key) || self.circuit.wires_from(key).any(is_turn))
    }

    /// Whether a `held_by` names a trigger.
    pub(crate) fn holds_a_gate(&self, key: ThingKey) -> bool {
        self.circuit.wires_from(key).any(|wire| wire.kind == WireKind::HeldBy)
    }

    /// Whether a thing is a switch that stays pulled over, and is no button.
    pub fn has_two_positions(&self, key: ThingKey) -> bool {
        let switch = self.thing(key);
        switch.is_lever() && (switch.wires.has_release() || self.holds_a_gate(key))
    }

    /// A count that a counter never goes above, if only the triggers that `works` picks act.
    pub(crate) fn highest_count(&self, counter: ThingKey, works: impl Fn(ThingKey) -> bool) -> u8 {
        let thing = self.thing(counter);
        let mut count = thing.first_count();
        for wire in self.circuit.wires_into(counter).filter(|wire| works(wire.trigger)) {
            let source = self.thing(wire.trigger);
            let wires_of = |kind| {
                let wires = self.circuit.wires_on(wire.trigger).iter();
                wires.filter(|it| it.kind == kind && it.target == counter).count()
            };
            let adds = WireKind::Acts(WireAction::Adds);
            // A counter that is in the middle of acting may go off without its `release`.
            let gives_it_back = !source.kind.is_logic()
                && wires_of(WireKind::Releases(WireAction::Adds)) == 0
                && wires_of(WireKind::Releases(WireAction::Subtracts)) >= wires_of(adds);
            if wire.kind == adds && (gives_it_back || !source.acts_again()) {
                count = count.saturating_add(1);
            } else if wire.kind.action() == Some(WireAction::Adds) && !source.once {
                return thing.greatest_count();
            }
        }
        count.min(thing.greatest_count())
    }

    /// Whether a thing is a plate on which a weight may be left.
    pub(crate) fn takes_a_weight(&self, key: ThingKey) -> bool {
        let plate = self.thing(key);
        match plate.pressed_by {
            _ if !plate.is_plate() => false,
            Some(presser) => presser == Presser::Weight,
            None => self.holds_a_gate(key) || (self.has_actions(key) && !plate.once),
        }
    }

    /// Whether a thing is a plate that works something, and starts under a weight.
    pub(crate) fn starts_weighed_down(&self, key: ThingKey) -> bool {
        self.starts_under_a_weight(key) && self.is_wired(key)
    }

    /// The same, whether or not it works anything.
    pub(crate) fn starts_under_a_weight(&self, key: ThingKey) -> bool {
        let plate = self.thing(key);
        if !plate.is_pressed_by(Presser::Weight) {
            return false;
        }
        let mut things_on_it = self.floor(plate.floor).things_at(plate.at);
        things_on_it.any(|(_, thing)| thing.kind == Kind::Weight)
    }

    /// A door's span, a room's rectangle, or the square of anything else.
    pub(crate) fn extent(&self, key: ThingKey) -> Rect {
        let thing = self.thing(key);
        self.floor(thing.floor).door(key).map_or(thing.rect(), |door| door.span)
    }

    /// Whether a place is within a thing's [extent](Self::extent).
    pub(crate) fn covers(&self, key: ThingKey, place: Place) -> bool {
        self.thing(key).floor == place.floor && self.extent(key).contains(place.square)
    }

    /// Every pack, in file order.
    pub fn packs(&self) -> Vec<ThingKey> {
        let things = self.sheet.things.iter().filter(|(_, thing)| thing.kind == Kind::Pack);
        let mut packs: Vec<_> = things.map(|(key, _)| *key).collect();
        packs.sort_by_cached_key(|pack| self.file_order(*pack));
        packs
    }

    /// The squares from which the party meets a thing on arriving. Only a pack with members is met
    /// from beside.
    pub(crate) fn meeting_places(&self, key: ThingKey) -> impl Iterator<Item = Place> {
        let thing = self.thing(key);
        let squares = self.floor(thing.floor).firing_squares(thing);
        let squares = squares.filter(|square| thing.is_trigger() || *square == thing.at);
        squares.map(|square| square.on(thing.floor))
    }

    /// Some things, by each of their [meeting places](Self::meeting_places).
    pub(crate) fn by_meeting_place(&self, things: &[ThingKey]) -> FxHashMap<Place, Vec<ThingKey>> {
        let mut found = FxHashMap::<_, Vec<_>>::default();
        for &key in things {
            for place in self.meeting_places(key) {
                found.entry(place).or_default().push(key);
            }
        }
        found
    }
}
