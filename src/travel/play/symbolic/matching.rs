//! Sets a key aside for each shared lock on the way to some state.
//!
//! A party that opens a lock only once it has that lock's own key never runs short. So whatever it
//! does is a real play, and no key has to be counted.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use fixedbitset::FixedBitSet;
use rustc_hash::FxHashSet;

use super::Search;
use super::levels::LevelFact;
use super::moves::never;
use crate::sheet::ThingKey;
use crate::travel::play::budget::Stopped;
use crate::travel::play::diagram::{Level, Set};
use crate::travel::play::model::{Bound, Model, PlayState, TransitionId};
use crate::travel::play::rules::{Bit, Cond};

/// How many choices of a lock may be taken back before the search for a matching gives up.
const MOST_RETREATS: usize = 200;

/// The key for each lock.
#[derive(Default, Clone)]
pub(super) struct Matching(pub BTreeMap<Bit, Bit>);

/// What a search for a matching came to.
pub(super) struct Attempt {
    /// The one with most locks.
    pub matching: Matching,
    /// Whether that has every lock that was asked for.
    pub is_whole: bool,
    /// Whether every order of the locks was tried.
    pub is_exhaustive: bool,
    /// The regions that any order came to.
    pub explored: FixedBitSet,
}

/// Opens the locks one at a time, and follows the bound after each. It takes a choice back if that
/// leaves no key for any of the locks that are left.
struct Matcher<'a> {
    search: &'a Search<'a>,
    aim: &'a PlayState,
    model: Model,
    /// The same transitions, for a party that has no shared key.
    keyless: Model,
    /// The transitions that open the aim's locks, from the start of the dungeon on.
    unlocking: Vec<(TransitionId, Bit)>,
    locks: usize,
    /// The locks that have been seen to lead to no key and no other lock. They are tried last.
    leading_nowhere: FxHashSet<Bit>,
    dead_ends: FxHashSet<Vec<Bit>>,
    longest: Matching,
    explored: FixedBitSet,
}

impl Matching {
    /// When a lock opens.
    pub(super) fn opens(&self, lock: Bit) -> Cond {
        self.0.get(&lock).map_or(Cond::Always(false), |key| key.is_set())
    }
}

impl Search<'_> {
    /// Matches the locks that are open in a state with the keys that have been found in it, for a
    /// play that avoids some doors.
    pub(super) fn matching(
        &self,
        aim: &PlayState,
        avoiding: &[ThingKey],
    ) -> Result<Attempt, Stopped> {
        self.matching_from(&self.sheet.model.start, aim, avoiding)
    }

    /// The same, for a play that goes on from a real state.
    pub(super) fn matching_from(
        &self,
        from: &PlayState,
        aim: &PlayState,
        avoiding: &[ThingKey],
    ) -> Result<Attempt, Stopped> {
        if self.shared.is_empty() {
            let explored = FixedBitSet::new();
            return Ok(Attempt {
                matching: Matching::default(),
                is_whole: true,
                is_exhaustive: true,
                explored,
            });
        }
        let goes_too_far = |bit: Bit| self.lasting[bit.index()] && !aim.settings.get(bit);
        let model = self.sheet.model.keeping_shut(avoiding);
        let mut model = model.without(|transition| transition.sets().any(goes_too_far));
        model.start = from.clone();
        let mut matching = Matching::default();
        for keys in &self.shared.types {
            let is_set = |bit: &Bit| from.settings.get(*bit);
            let open = keys.locks.iter().copied().filter(is_set);
            matching.0.extend(open.zip(keys.keys.iter().copied().filter(is_set)));
        }

        let keyless = self.shared.with_locks_opening(&model, &never);
        let mut unlocking = Vec::new();
        for (id, transition) in model.transitions.iter().enumerate() {
            if let Some(lock) = self.shared.lock_of(transition)
                && aim.settings.get(lock)
                && !model.start.settings.get(lock)
            {
                unlocking.push((id, lock));
            }
        }
        unlocking.sort_by_key(|(_, lock)| self.space.levels.of(LevelFact::Set(*lock)));
        let shut = BTreeSet::from_iter(unlocking.iter().map(|(_, lock)| *lock));
        let locks = matching.0.len() + shut.len();
        let bound = Bound::from(&keyless, &keyless.start, self.walking)?;
        let mut matcher = Matcher {
            search: self,
            aim,
            model,
            keyless,
            unlocking,
            locks,
            leading_nowhere: FxHashSet::default(),
            dead_ends: FxHashSet::default(),
            longest: Matching::default(),
            explored: FixedBitSet::new(),
        };
        matcher.extend(&bound, &mut matching)?;
        Ok(Attempt {
            is_whole: matcher.longest.0.len() == locks,
            is_exhaustive: matcher.dead_ends.len() <= MOST_RETREATS,
            matching: matcher.longest,
            explored: matcher.explored,
        })
    }

    /// Gives the keys that are left over to the locks that have none, the nearest pairs first.
    pub(super) fn match_the_rest(&self, matching: &mut Matching) -> Result<(), Stopped> {
        let mut taken = FxHashSet::from_iter(matching.0.values().copied());
        let mut pairs = Vec::new();
        for keys in &self.shared.types {
            for &lock in keys.locks.iter().filter(|lock| !matching.0.contains_key(lock)) {
                self.walking.spend(16 * keys.keys.len())?;
                for &key in keys.keys.iter().filter(|key| !taken.contains(key)) {
                    pairs.extend(self.distance(key, lock).map(|distance| (distance, lock, key)));
                }
            }
        }
        pairs.sort_unstable();
        for (_, lock, key) in pairs {
            if !matching.0.contains_key(&lock) && taken.insert(key) {
                matching.0.insert(lock, key);
            }
        }
        Ok(())
    }

    /// A matching is made by the bound, which may count on a key that lies behind the lock itself.
    /// This gives each lock of the aim that `real` comes to and cannot open a key that has been
    /// found, and that the aim has had no use for yet. Returns whether there was any.
    pub(super) fn mend(
        &mut self,
        matching: &mut Matching,
        real: Set,
        aim: &PlayState,
    ) -> Result<bool, Stopped> {
        let paired = self.space.forest.paired(real, self.space.forest.all_rows())?;
        let mut at_hand = BTreeSet::new();
        for &(id, relation) in &self.relations {
            if let Some(lock) = self.shared.lock_of(&self.sheet.model.transitions[id])
                && aim.settings.get(lock)
                && self.space.forest.leads_across(&paired, relation)?
            {
                at_hand.insert(lock);
            }
        }
        let mut found = BTreeSet::new();
        for &key in self.shared.types.iter().flat_map(|keys| &keys.keys) {
            let is_found = self.space.test(&key.is_set())?;
            if self.space.forest.leads_across(&paired, is_found)? {
                found.insert(key);
            }
        }
        let mut idle = found.clone();
        for key in at_hand.iter().filter_map(|lock| matching.0.get(lock)) {
            idle.remove(key);
        }

        let mut has_changed = false;
        for lock in at_hand {
            let own = matching.0.get(&lock).copied();
            let others = self.shared.type_of(lock).keys.iter().filter(|key| idle.contains(key));
            let nearest = others.min_by_key(|key| self.distance(**key, lock)).copied();
            let Some(key) = nearest.filter(|_| own.is_none_or(|own| !found.contains(&own))) else {
                continue;
            };
            idle.remove(&key);
            let loser = matching.0.extract_if(.., |_, other| *other == key).next();
            matching.0.extend(loser.map(|(other, _)| other).zip(own));
            matching.0.insert(lock, key);
            has_changed = true;
        }
        Ok(has_changed)
    }

    /// A near key keeps the diagram small. One that lies further into the dungeon than the lock
    /// counts as much further off, since there may be no way back from it.
    fn distance(&self, key: Bit, lock: Bit) -> Option<u32> {
        let is_on_the_start = self.sheet.model.start.settings.get(key);
        let key =
            if is_on_the_start { Level(0) } else { self.space.levels.of(LevelFact::Set(key))? };
        let lock = self.space.levels.of(LevelFact::Set(lock))?;
        Some(if key > lock { 2 * (key.0 - lock.0) } else { lock.0 - key.0 })
    }
}

impl Matcher<'_> {
    /// Returns whether the search is over.
    fn extend(&mut self, bound: &Bound, matching: &mut Matching) -> Result<bool, Stopped> {
        let budget = self.search.walking;
        budget.spend(self.unlocking.len() + self.model.transitions.len() / 4)?;
        self.explored.union_with(&bound.regions);
        let opened: Vec<_> = matching.0.keys().copied().collect();
        if opened.len() == self.locks || self.dead_ends.len() > MOST_RETREATS {
            self.keep_if_longest(matching);
            return Ok(true);
        }
        if self.dead_ends.contains(&opened) {
            return Ok(false);
        }
        let mut choices = self.unlocking.clone();
        choices.retain(|(id, lock)| self.is_at_hand(*id, bound) && !matching.0.contains_key(lock));
        choices.sort_by_key(|(_, lock)| self.leading_nowhere.contains(lock));
        let mut choices = VecDeque::from(choices);
        while let Some((id, lock)) = choices.pop_front() {
            let Some(key) = self.nearest_key(lock, bound, matching) else { continue };
            let mut next = bound.clone();
            next.try_transition(&self.model, id);
            if !next.may_hold(&lock.is_set()) {
                continue;
            }
            next.grow(&self.keyless, budget)?;
            // Each depth keeps a bound, and this is most of its memory.
            next.ways_in = Vec::new();
            if !self.leads_on(lock, bound, &next) && self.leading_nowhere.insert(lock) {
                choices.push_back((id, lock));
                continue;
            }
            matching.0.insert(lock, key);
            if self.extend(&next, matching)? {
                return Ok(true);
            }
            matching.0.remove(&lock);
        }
        self.keep_if_longest(matching);
        self.dead_ends.insert(opened);
        Ok(false)
    }

    fn is_at_hand(&self, id: TransitionId, bound: &Bound) -> bool {
        bound.regions[self.model.transitions[id].from.index()]
    }

    /// Whether opening a lock has brought another lock, or a key, within the bound.
    fn leads_on(&self, opened: Bit, before: &Bound, after: &Bound) -> bool {
        let is_new = |id| self.is_at_hand(id, after) && !self.is_at_hand(id, before);
        let mut keys = self.search.shared.types.iter().flat_map(|it| &it.keys);
        self.unlocking.iter().any(|(id, lock)| *lock != opened && is_new(*id))
            || keys.any(|key| after.may_hold(&key.is_set()) && !before.may_hold(&key.is_set()))
    }

    fn keep_if_longest(&mut self, matching: &Matching) {
        if matching.0.len() > self.longest.0.len() {
            self.longest = matching.clone();
        }
    }

    fn nearest_key(&self, lock: Bit, bound: &Bound, matching: &Matching) -> Option<Bit> {
        let taken = FxHashSet::from_iter(matching.0.values());
        let is_free = |key: &Bit| {
            self.aim.settings.get(*key) && bound.may_hold(&key.is_set()) && !taken.contains(key)
        };
        let keys = self.search.shared.type_of(lock).keys.iter().copied().filter(is_free);
        keys.min_by_key(|key| self.search.distance(*key, lock).unwrap_or(u32::MAX))
    }
}
