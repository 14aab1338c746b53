//! Which parts of an old version of a sheet have become which parts of a new one.
//!
//! Floors are paired first, since their shifts say where each old thing should now be. Things are
//! next, and show which ids were renamed. Expectations are last, since they name things by id.
//!
//! If a floor has been cut, a pairing can say which thing is which and where a place has gone. To
//! compare its squares, or the keys of its things, pair the [relined](Pairing::relined_old) sheet.

use rustc_hash::{FxHashMap, FxHashSet};

use super::overlay::changed_runs;
use super::walls::{changed_walls, mean_the_same};
use super::{CutFloors, Cuts, FloorPair, OldAndNew, Pictures, Twin, expects, floors, things};
use crate::edit::Refusal;
use crate::sheet::{
    Expect, ExpectKey, Floor, FloorKey, Id, Offset, Place, Rect, Sheet, Side, Thing, ThingKey,
};

pub(crate) struct Pairing<'a> {
    pub old: &'a Sheet,
    pub new: &'a Sheet,
    /// The floors that both versions have, in the order of the old sheet.
    pub floors: Vec<FloorPair>,
    pub cuts: Vec<CutFloors>,
    pub pictures: OldAndNew<Pictures>,
    /// The twin of each old thing that has one.
    things: FxHashMap<ThingKey, Twin>,
    /// The new key of each old expectation that is still there.
    pub expects: FxHashMap<ExpectKey, ExpectKey>,
    /// The new id of each thing that has been renamed, by its old id.
    renames: FxHashMap<&'a str, &'a Id>,
}

/// The two versions of a floor.
#[derive(Clone, Copy)]
pub(crate) struct PairedFloor<'a> {
    pub old: &'a Floor,
    pub new: &'a Floor,
    /// What to add to a square of the old floor.
    pub shift: Offset,
}

impl<'a> Pairing<'a> {
    pub(crate) fn between(old: &'a Sheet, new: &'a Sheet) -> Self {
        let pictures = OldAndNew { old: Pictures::new(old), new: Pictures::new(new) };
        let (floors, cuts) = floors::pair(old, new, &pictures);
        Self::with_pictures(old, new, floors, cuts, pictures)
    }

    /// Pairs two sheets for a caller that already knows which floor is which.
    pub(crate) fn on_floors(old: &'a Sheet, new: &'a Sheet, floors: Vec<FloorPair>) -> Self {
        Self::on_cut_floors(old, new, floors, Vec::new())
    }

    /// The same, for a caller that also knows the cuts.
    pub(crate) fn on_cut_floors(
        old: &'a Sheet,
        new: &'a Sheet,
        floors: Vec<FloorPair>,
        cuts: Vec<CutFloors>,
    ) -> Self {
        let pictures = OldAndNew { old: Pictures::new(old), new: Pictures::new(new) };
        Self::with_pictures(old, new, floors, cuts, pictures)
    }

    fn with_pictures(
        old: &'a Sheet,
        new: &'a Sheet,
        floors: Vec<FloorPair>,
        cuts: Vec<CutFloors>,
        pictures: OldAndNew<Pictures>,
    ) -> Self {
        let mut pairing = Self {
            old,
            new,
            floors,
            cuts,
            pictures,
            things: FxHashMap::default(),
            expects: FxHashMap::default(),
            renames: FxHashMap::default(),
        };
        pairing.things = things::pair(old, new, |place| pairing.place_in_new_terms(place));
        pairing.renames = pairing.find_renames();
        pairing.expects = pairing.pair_expects();
        pairing
    }

    fn find_renames(&self) -> FxHashMap<&'a str, &'a Id> {
        let mut renames = FxHashMap::default();
        let mut seen = FxHashSet::default();
        for (key, thing) in self.old.things_in_order() {
            let Some(old_id) = &thing.id else { continue };
            // If several things have one id, a link to that id means the first of them.
            let is_first = seen.insert(old_id);
            if is_first
                && let Some(twin) = self.sure_twin(key)
                && let Some(new_id) = &self.new.things[&twin].id
                && new_id != old_id
            {
                renames.insert(old_id.as_str(), new_id);
            }
        }
        renames
    }

    fn pair_expects(&self) -> FxHashMap<ExpectKey, ExpectKey> {
        let old =
            self.old.expects.iter().map(|(key, expect)| (*key, self.expect_in_new_terms(expect)));
        expects::pair(&old.collect(), &self.new.expects)
    }

    /// The pair that an old floor is in, or `None` if the floor was deleted.
    pub(crate) fn pair_of_old(&self, old: FloorKey) -> Option<FloorPair> {
        self.floors.iter().find(|pair| pair.old == old).copied()
    }

    /// The pair that a new floor is in, or `None` if the floor was added.
    pub(crate) fn pair_of_new(&self, new: FloorKey) -> Option<FloorPair> {
        self.floors.iter().find(|pair| pair.new == new).copied()
    }

    /// The group that an old floor was cut with, or may have been.
    pub(crate) fn cut_floors(&self, old: FloorKey) -> Option<&CutFloors> {
        self.cuts.iter().find(|group| group.floors.contains(&old))
    }

    fn cuts_in(&self, old: FloorKey) -> Option<&Cuts> {
        Some(&self.cut_floors(old)?.best.cuts)
    }

    /// The old sheet with its cuts made. Its floors and things have the keys that they had.
    pub(crate) fn relined_old(&self) -> Result<Sheet, Refusal> {
        let mut sheet = self.old.clone();
        for group in &self.cuts {
            sheet = group.best.cuts.made_in(&sheet, &group.floors)?;
        }
        Ok(sheet)
    }

    /// An old floor together with what it has become, or `None` if it was deleted.
    pub(crate) fn paired_floor(&self, old: FloorKey) -> Option<PairedFloor<'a>> {
        let pair = self.pair_of_old(old)?;
        Some(PairedFloor {
            old: self.old.floor(pair.old)?,
            new: self.new.floor(pair.new)?,
            shift: pair.shift,
        })
    }

    /// The runs of an old floor whose squares have changed, in the old floor's coordinates.
    pub(crate) fn redrawn(&self, old: FloorKey) -> impl Iterator<Item = Rect> {
        self.paired_floor(old).into_iter().flat_map(|floor| self.redrawn_runs(floor))
    }

    fn redrawn_runs(&self, floor: PairedFloor) -> impl Iterator<Item = Rect> {
        let old = self.pictures.old.of(floor.old).unshifted();
        let new = self.pictures.new.of(floor.new).shifted(-floor.shift);
        changed_runs(old, new).map(|run| run.rect())
    }

    /// The edges of an old floor that have gained or lost a thin wall, in the old floor's
    /// coordinates.
    pub(crate) fn redrawn_walls(&self, old: FloorKey) -> impl Iterator<Item = Side> {
        self.paired_floor(old).into_iter().flat_map(|PairedFloor { old, new, shift }| {
            changed_walls(self.pictures.old.of(old), self.pictures.new.of(new), shift)
        })
    }

    pub(crate) fn twin(&self, old: ThingKey) -> Option<Twin> {
        self.things.get(&old).copied()
    }

    pub(crate) fn sure_twin(&self, old: ThingKey) -> Option<ThingKey> {
        let twin = self.twin(old)?;
        if twin.is_sure { Some(twin.key) } else { None }
    }

    /// The new thing that is an old thing's twin, whether or not that is sure.
    pub(crate) fn twin_thing(&self, old: ThingKey) -> Option<&'a Thing> {
        self.new.thing(self.twin(old)?.key)
    }

    /// Where an old place is now, or `None` if its floor or its line was deleted.
    pub(crate) fn place_in_new_terms(&self, old: Place) -> Option<Place> {
        let pair = self.pair_of_old(old.floor)?;
        let square = self.cuts_in(pair.old).map_or(Some(old.square), |it| it.carry(old.square))?;
        Some((square + pair.shift).on(pair.new))
    }

    /// Where a new place used to be, or `None` if its floor or its line was added.
    pub(super) fn place_in_old_terms(&self, new: Place) -> Option<Place> {
        let pair = self.pair_of_new(new.floor)?;
        let square = new.square + -pair.shift;
        let square = self.cuts_in(pair.old).map_or(Some(square), |it| it.carry_back(square))?;
        Some(square.on(pair.old))
    }

    /// An old thing as it would be now, had nothing been done to the thing itself. It has shifted
    /// with its floor, and its links follow the things that were renamed.
    pub(crate) fn thing_in_new_terms(&self, old: &Thing) -> Thing {
        let mut thing = old.clone();
        if let Some(pair) = self.pair_of_old(old.floor) {
            thing.floor = pair.new;
            thing.shift(pair.shift);
        }
        if !self.renames.is_empty() {
            thing.relink(&|id| self.renamed(id));
        }
        thing
    }

    pub(crate) fn expect_in_new_terms(&self, old: &Expect) -> Expect {
        old.relinked(&|id| self.renamed(id))
    }

    fn renamed(&self, old_id: &str) -> Option<Id> {
        self.renames.get(old_id).copied().cloned()
    }

    /// Whether nothing has happened to a floor or to its things, except for growing and cropping.
    pub(crate) fn is_untouched(&self, pair: FloorPair) -> bool {
        let Some(old) = self.old.floor(pair.old) else { return false };
        let Some(new) = self.new.floor(pair.new) else { return false };
        old.to_table() == new.to_table()
            && self.redrawn(pair.old).next().is_none()
            && self.redrawn_walls(pair.old).next().is_none()
            && self.old.things_on(pair.old).count() == self.new.things_on(pair.new).count()
            && self.old.things_on(pair.old).all(|(key, thing)| self.is_unchanged(key, thing))
    }

    fn is_unchanged(&self, key: ThingKey, old: &Thing) -> bool {
        self.twin_thing(key).is_some_and(|twin| mean_the_same(twin, &self.thing_in_new_terms(old)))
    }

    /// From now on, an old floor and its things count as deleted, and whatever they had become
    /// counts as added.
    pub(crate) fn unpair_floor(&mut self, old: FloorKey) {
        self.floors.retain(|pair| pair.old != old);
        for (key, _) in self.old.things_on(old) {
            self.things.remove(&key);
        }
    }
}

impl PairedFloor<'_> {
    /// How much wider and taller the floor has become.
    pub(super) fn growth(&self) -> Offset {
        self.new.bounds().last - self.old.bounds().last
    }
}
