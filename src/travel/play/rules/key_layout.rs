//! Gives bits to the keys, and to whatever takes them.

use super::layout::{Controls, Layout};
use super::machine::{GateBits, KeyBits, Receipt};
use super::{Bit, KeyType};
use crate::sheet::{Kind, Name, ThingKey};

impl<'a> Layout<'a> {
    /// Chooses how the key that a door takes is counted as spent.
    pub(super) fn add_lock(&mut self, controls: &Controls<'a>, bits: &mut GateBits) {
        let Some(key_type) = controls.lock else { return };
        let Some(open) = bits.open else { return };
        let keys = self.key_bits(key_type);
        let only_keys_move_it = controls.actions.is_empty() && controls.awaited.is_empty();
        if only_keys_move_it && keys.kept.is_empty() {
            keys.spent.push(open.bit);
        } else if controls.only_opens() {
            let bit = self.new_bit();
            self.key_bits(key_type).spent.push(bit);
            bits.receipt = Receipt::OwnBit(bit);
        } else {
            self.tallied.insert(key_type);
            bits.receipt = Receipt::Tally;
        }
    }

    /// The bits of the keys of one type. They are made the first time they are asked for.
    fn key_bits(&mut self, key_type: &Name) -> &mut KeyBits {
        if !self.machine.key_types.contains_key(key_type) {
            let mut keys = KeyBits::new(KeyType(self.machine.key_types.len()));
            for &giver in self.plan.keys_of(key_type) {
                self.add_keys_from(giver, key_type, &mut keys);
            }
            self.machine.key_types.insert(key_type.clone(), keys);
        }
        self.machine.key_types.get_mut(key_type).expect("it is there by now")
    }

    /// A tally has a bit for each key that could be spent.
    pub(super) fn add_tallies(&mut self) {
        for key_type in std::mem::take(&mut self.tallied) {
            for _ in 0..self.key_bits(key_type).spendable.len() {
                let bit = self.new_bit();
                let keys = self.key_bits(key_type);
                keys.tally.push(bit);
                keys.spent.push(bit);
            }
        }
    }

    /// Counts a key as spent while it lies in a socket that starts empty.
    pub(super) fn add_sockets(&mut self) {
        for (&key, socket) in self.plan.sheet().things.iter() {
            let Some(key_type) = &socket.takes else { continue };
            let has_changed = self.bit_of_socket(key);
            let keys = self.key_bits(key_type);
            keys.can_come_back |= !socket.once;
            if socket.on {
                keys.can_go_back |= !socket.once;
            } else {
                keys.spent.push(has_changed);
            }
        }
    }

    /// Counts the weights as keys are counted. One is found by taking it from where it starts, and
    /// spent by leaving it anywhere else.
    pub(super) fn count_weights(&mut self) {
        let machine = &mut self.machine;
        let mut weights = KeyBits::new(KeyType(machine.key_types.len()));
        weights.can_come_back = true;
        for (place, pile) in &machine.piles {
            for lies in pile {
                if lies.value {
                    weights.spent.push(lies.bit);
                } else {
                    weights.spendable.push(lies.bit);
                    weights.can_go_back |= machine.weight_sites.contains(place);
                }
            }
        }
        weights.count_spares();
        machine.weight_keys = Some(weights);
    }

    /// The bit that is set while a socket is not as it starts.
    fn bit_of_socket(&self, socket: ThingKey) -> Bit {
        self.machine.register(socket).bits().next().expect("a socket has one bit")
    }

    /// Adds the keys of a type that the party can get from one thing.
    fn add_keys_from(&mut self, giver: ThingKey, key_type: &Name, keys: &mut KeyBits) {
        let thing = self.plan.thing(giver);
        if !thing.is_trigger() {
            return;
        }
        self.machine.live_triggers.insert(giver);
        match thing.kind {
            Kind::Key if thing.keep => keys.kept.push(self.fired_bit(giver)),
            Kind::Key => keys.spendable.push(self.fired_bit(giver)),
            Kind::Socket => keys.spendable.push(self.bit_of_socket(giver)),
            _ => {
                for _ in thing.gives.iter().filter(|gift| *gift == key_type) {
                    let found = self.new_bit();
                    self.machine.gifts.entry(giver).or_default().push(found);
                    keys.spendable.push(found);
                }
            }
        }
    }
}
