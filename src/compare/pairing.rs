//! Which parts of an old version of a sheet have become which parts of a new one.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{FloorPair, Pictures, floors, overlay, things};
use crate::sheet::{
    Expect, ExpectKey, Floor, FloorKey, Id, Offset, Place, Rect, Sheet, Thing, ThingKey,
};

pub struct Pairing<'a> {
    pub old: &'a Sheet,
    pub new: &'a Sheet,
    /// In the order of the old sheet.
    pub floors: Vec<FloorPair>,
    pub old_pictures: Pictures,
    pub new_pictures: Pictures,
    things: FxHashMap<ThingKey, Twin>,
    pub expects: FxHashMap<ExpectKey, ExpectKey>,
    /// The new id of each thing that has been renamed, by its old one.
    renamed: FxHashMap<&'a str, &'a Id>,
}

/// What an old thing has become.
#[derive(Debug, Clone, Copy)]
pub struct Twin {
    pub key: ThingKey,
    /// False if the old thing may just as well have been deleted, and this one added.
    pub is_sure: bool,
}

impl<'a> Pairing<'a> {
    pub fn between(old: &'a Sheet, new: &'a Sheet) -> Self {
        let pictures = [old, new].map(Pictures::new);
        Self::with_pictures(old, new, floors::pair(old, new, &pictures), pictures)
    }

    /// For when it is known which floor is which.
    pub fn on_floors(old: &'a Sheet, new: &'a Sheet, floors: Vec<FloorPair>) -> Self {
        Self::with_pictures(old, new, floors, [old, new].map(Pictures::new))
    }

    fn with_pictures(
        old: &'a Sheet,
        new: &'a Sheet,
        floors: Vec<FloorPair>,
        pictures: [Pictures; 2],
    ) -> Self {
        let [old_pictures, new_pictures] = pictures;
        let mut pairing = Self {
            old,
            new,
            floors,
            old_pictures,
            new_pictures,
            things: FxHashMap::default(),
            expects: FxHashMap::default(),
            renamed: FxHashMap::default(),
        };
        pairing.things = things::pair(old, new, |place| pairing.carry(place));
        let mut seen = FxHashSet::default();
        for (key, thing) in old.things_in_order() {
            // Links mean the first thing that has an id.
            let id = thing.id.as_ref().filter(|id| seen.insert(*id));
            let now = pairing.sure_twin(key).and_then(|twin| new.thing(twin)?.id.as_ref());
            pairing.renamed.extend(
                id.zip(now).filter(|(id, now)| id != now).map(|(id, now)| (id.as_str(), now)),
            );
        }
        pairing.pair_expects();
        pairing
    }

    pub fn floor(&self, old: FloorKey) -> Option<FloorPair> {
        self.floors.iter().find(|pair| pair.old == old).copied()
    }

    /// An old floor, what it has become, and what to add to its squares.
    pub fn versions_of(&self, old: FloorKey) -> Option<(&'a Floor, &'a Floor, Offset)> {
        let pair = self.floor(old)?;
        Some((self.old.floor(old)?, self.new.floor(pair.new)?, pair.shift))
    }

    /// The stretches of an old floor's rows that have changed, in its own squares.
    pub fn redrawn(&self, old: FloorKey) -> impl Iterator<Item = Rect> {
        self.versions_of(old).into_iter().flat_map(|(old, new, shift)| {
            let pictures = [
                (self.old_pictures.of(old), Offset::default()),
                (self.new_pictures.of(new), -shift),
            ];
            overlay(pictures).map(|run| run.rect())
        })
    }

    pub fn twin(&self, old: ThingKey) -> Option<Twin> {
        self.things.get(&old).copied()
    }

    pub fn sure_twin(&self, old: ThingKey) -> Option<ThingKey> {
        self.twin(old).filter(|twin| twin.is_sure).map(|twin| twin.key)
    }

    /// Where an old place is now, unless its floor is gone.
    pub fn carry(&self, place: Place) -> Option<Place> {
        self.floor(place.floor).map(|pair| (place.square + pair.shift).on(pair.new))
    }

    /// An old thing as it would be now, had nothing been done to the thing itself. Its links follow
    /// what was renamed.
    pub fn carry_thing(&self, old: &Thing) -> Thing {
        let mut thing = old.clone();
        if let Some(pair) = self.floor(old.floor) {
            thing.floor = pair.new;
            thing.shift(pair.shift);
        }
        if !self.renamed.is_empty() {
            thing.relink(&|id| self.renamed.get(id).copied().cloned());
        }
        thing
    }

    pub fn carry_expect(&self, old: &Expect) -> Expect {
        old.relinked(&|id| self.renamed.get(id).copied().cloned())
    }

    /// Whether nothing has happened to an old floor or to what is on it, but for growing and
    /// cropping.
    pub fn is_untouched(&self, pair: FloorPair) -> bool {
        let Some((old, new)) = self.old.floor(pair.old).zip(self.new.floor(pair.new)) else {
            return false;
        };
        let is_same = |(key, thing): (ThingKey, &Thing)| {
            self.twin(key).and_then(|twin| self.new.thing(twin.key))
                == Some(&self.carry_thing(thing))
        };
        old.to_table() == new.to_table()
            && self.redrawn(pair.old).next().is_none()
            && self.old.things_on(pair.old).count() == self.new.things_on(pair.new).count()
            && self.old.things_on(pair.old).all(is_same)
    }

    /// Takes an old floor and its things as deleted, and whatever they have become as added.
    pub fn unpair_floor(&mut self, old: FloorKey) {
        self.floors.retain(|pair| pair.old != old);
        for (key, _) in self.old.things_on(old) {
            self.things.remove(&key);
        }
    }

    /// Pairs those with the same body and the same ends, and then those that differ in only one of
    /// the three.
    fn pair_expects(&mut self) {
        let identity = |expect: &Expect| {
            [format!("{:?}", expect.who), expect.from.to_string(), expect.to.to_string()]
        };
        let mut olds: Vec<_> = self
            .old
            .expects
            .iter()
            .map(|(key, it)| (*key, identity(&self.carry_expect(it))))
            .collect();
        let mut news: Vec<_> =
            self.new.expects.iter().map(|(key, it)| (*key, identity(it))).collect();
        for ignored in [None, Some(0), Some(1), Some(2)] {
            let without = |identity: &[String; 3]| {
                [0, 1, 2].map(|part| (ignored != Some(part)).then(|| identity[part].clone()))
            };
            let mut waiting: FxHashMap<_, Vec<ExpectKey>> = FxHashMap::default();
            for (key, identity) in news.iter().rev() {
                waiting.entry(without(identity)).or_default().push(*key);
            }
            let mut taken = FxHashSet::default();
            olds.retain(|(key, identity)| {
                let twin = waiting.get_mut(&without(identity)).and_then(Vec::pop);
                self.expects.extend(twin.map(|twin| (*key, twin)));
                taken.extend(twin);
                twin.is_none()
            });
            news.retain(|(key, _)| !taken.contains(key));
        }
    }
}
