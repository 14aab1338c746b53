//! Chooses the types of key that the diagram does not count.
//!
//! To know whether the party has a key, a diagram must carry the count through every level between
//! the first key of that type and its last lock. Types that overlap multiply, so a few that are
//! used all through a game are too much. Those are *shared*, and are dealt with apart.

use rustc_hash::FxHashMap;

use super::Sharing;
use super::levels::{LevelFact, Levels};

use crate::travel::play::budget::Stopped;
use crate::travel::play::diagram::{Forest, Set};
use crate::travel::play::model::{Model, PlayState, Prepared, Transition};
use crate::travel::play::rules::{Bit, Cond, KeyBits, KeyType, SpareKey};

/// How many combinations of counts a level may have to tell apart: at the most, and on average.
const MOST_COMBINATIONS: usize = 64;
const MEAN_COMBINATIONS: usize = 6;
/// A type is cheap to count if its counts, added up over the levels that it spans, are this few.
const CHEAP: usize = 100;

#[derive(Default)]
pub(super) struct SharedKeys {
    pub types: Vec<SharedType>,
    /// The receipt of each lock, and the place of its type in `types`.
    locks: FxHashMap<Bit, usize>,
    keys: FxHashMap<Bit, usize>,
}

pub(super) struct SharedType {
    key_type: KeyType,
    /// Whether the party can take one back from a lock, as from a plate or a socket.
    pub is_lent: bool,
    pub keys: Vec<Bit>,
    /// A lock is known by its receipt, the bit that says that a key was spent on it.
    pub locks: Vec<Bit>,
    /// By level, 1 for a key and -1 for a lock.
    pub balance: Vec<i64>,
    /// What the party carries besides the sum of a row: keys that lie on the start have no level.
    from_the_start: i64,
}

impl SharedKeys {
    pub(super) fn choose(sheet: &Prepared, levels: &Levels, sharing: Sharing) -> Self {
        let mut combinations = vec![1_usize; levels.height() + 1];
        let mut shared = Self::default();
        for keys in plain_types(sheet, sharing) {
            let counts = counts_by_level(levels, keys);
            for &(level, count) in &counts {
                combinations[level] = (combinations[level] * count).min(MOST_COMBINATIONS + 1);
            }
            let cost: usize = counts.iter().map(|(_, count)| count).sum();

            if cost > CHEAP || matches!(sharing, Sharing::All | Sharing::AllLending) {
                shared.add(keys, levels, &sheet.model.start);
            }
        }
        let is_too_wide = combinations.iter().any(|count| *count > MOST_COMBINATIONS)
            || combinations.iter().sum::<usize>() > MEAN_COMBINATIONS * combinations.len();
        match sharing {
            Sharing::All | Sharing::AllLending | Sharing::Weights => shared,
            Sharing::AsNeeded | Sharing::Briefly | Sharing::Lending if is_too_wide => shared,
            _ => Self::default(),
        }
    }

    fn add(&mut self, keys: &KeyBits, levels: &Levels, start: &PlayState) {
        let is_unseen =
            |key: &&Bit| start.settings.get(**key) && levels.of(LevelFact::Set(**key)).is_none();
        let index = self.types.len();
        self.keys.extend(keys.spendable.iter().map(|key| (*key, index)));
        self.locks.extend(keys.spent.iter().map(|lock| (*lock, index)));
        let is_ours = |bits: &FxHashMap<Bit, usize>, bit| i64::from(bits.get(&bit) == Some(&index));
        self.types.push(SharedType {
            key_type: keys.key_type,
            is_lent: keys.can_come_back,
            keys: keys.spendable.clone(),
            locks: keys.spent.clone(),
            from_the_start: keys.spendable.iter().filter(is_unseen).count() as i64,
            balance: levels.worth(|bit| is_ours(&self.keys, bit) - is_ours(&self.locks, bit)),
        });
    }

    pub(super) fn is_empty(&self) -> bool {
        self.types.is_empty()
    }

    pub(super) fn has_lent_types(&self) -> bool {
        self.types.iter().any(|keys| keys.is_lent)
    }

    pub(super) fn is_key(&self, bit: Bit) -> bool {
        self.keys.contains_key(&bit)
    }

    pub(super) fn is_lock(&self, bit: Bit) -> bool {
        self.locks.contains_key(&bit)
    }

    /// Every shared lock, type by type.
    pub(super) fn locks(&self) -> impl Iterator<Item = Bit> {
        self.types.iter().flat_map(|keys| &keys.locks).copied()
    }

    /// The place in `types` of a lock's type.
    pub(super) fn index_of(&self, lock: Bit) -> usize {
        self.locks[&lock]
    }

    pub(super) fn type_of(&self, lock: Bit) -> &SharedType {
        &self.types[self.index_of(lock)]
    }

    pub(super) fn has_type_of(&self, spare: &SpareKey) -> bool {
        self.types.iter().any(|keys| keys.key_type == spare.key_type)
    }

    /// The lock on which a transition may spend a shared key.
    pub(super) fn lock_of(&self, transition: &Transition) -> Option<Bit> {
        transition.changes().map(|change| change.bit()).find(|bit| self.is_lock(*bit))
    }

    /// The same model, in which `opens` says when each shared lock opens.
    pub(super) fn with_locks_opening(&self, model: &Model, opens: &impl Fn(Bit) -> Cond) -> Model {
        model.with_keys(|transition, spare| self.has_key(transition, spare, opens))
    }

    /// What stands for having a key, in a transition. `opens` says when each shared lock opens.
    pub(super) fn has_key(
        &self,
        transition: &Transition,
        spare: &SpareKey,
        opens: &impl Fn(Bit) -> Cond,
    ) -> Cond {
        match self.lock_of(transition) {
            Some(lock) if self.type_of(lock).key_type == spare.key_type => opens(lock),
            _ => Cond::Carries(spare.clone()),
        }
    }
}

impl SharedType {
    /// Those of the states in which the party has at least so many of its keys.
    pub(super) fn carrying(
        &self,
        forest: &mut Forest,
        set: Set,
        least: i64,
    ) -> Result<Set, Stopped> {
        forest.at_least(set, &self.balance, least - self.from_the_start)
    }

    /// How many of its keys the party has. It is negative in a state that is not real.
    pub(super) fn carried(&self, state: &PlayState) -> i64 {
        let count = |bits: &[Bit]| bits.iter().filter(|bit| state.settings.get(**bit)).count();
        count(&self.keys) as i64 - count(&self.locks) as i64
    }
}

/// The types that can be shared. They have several locks, none of which shuts again, stands on the
/// same square as another lock, or sends the party elsewhere. No key goes back where it was found.
fn plain_types<'a>(sheet: &Prepared<'a>, sharing: Sharing) -> Vec<&'a KeyBits> {
    let may_lend = matches!(sharing, Sharing::Lending | Sharing::Weights | Sharing::AllLending);
    let mut types: Vec<_> = sheet.machine.counted_items().collect();
    types.retain(|keys| keys.tally.is_empty() && keys.spent.len() > 1 && !keys.can_go_back);
    types.retain(|keys| may_lend || !keys.can_come_back);
    if sharing == Sharing::Weights {
        types.retain(|keys| sheet.machine.are_weights(keys));
    }
    for (_, transition) in sheet.bound.made(sheet.model) {
        let spent = transition.key_types();
        if spent.len() + transition.carriers.len() > 1 {
            types.retain(|keys| !spent.contains(&keys.key_type));
        }
    }
    types
}

/// For each level that a type's bits lie on both sides of, how many counts it may have there.
fn counts_by_level(levels: &Levels, keys: &KeyBits) -> Vec<(usize, usize)> {
    let bits = keys.spendable.iter().chain(&keys.spent);
    let mut own: Vec<_> = bits.filter_map(|bit| levels.of(LevelFact::Set(*bit))).collect();
    own.sort_unstable();
    let mut counts = Vec::new();
    for below in 1..own.len() {
        let count = 1 + below.min(own.len() - below);
        counts.extend((own[below - 1].index()..own[below].index()).map(|level| (level, count)));
    }
    counts
}
