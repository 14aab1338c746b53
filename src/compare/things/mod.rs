//! Says which thing is which in two versions of a sheet.
//!
//! It works in **passes**. A pass looks at the things that are still unpaired, and computes some
//! **evidence** for each, such as its id or its square. An old thing and a new thing whose evidence
//! is equal are a **candidate**, which the pass then judges. The best evidence goes first: the id,
//! the square, the keys, the links, and the position in the file. [`evidence`] has the terms for
//! these.

mod evidence;
mod file_order;
mod matcher;

use rustc_hash::{FxHashMap, FxHashSet};

use self::evidence::Located;
use self::file_order::FileOrder;
use self::matcher::Judgement::{Rejected, Sure, Unsure};
use self::matcher::{ThingCandidate, ThingMatcher};
use super::OldAndNew;
use super::look_alikes::{Appearance, Rearrangement};
use crate::sheet::{Place, Sheet, Thing, ThingKey};

/// The new thing that an old thing has become.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Twin {
    pub key: ThingKey,
    /// False if the old thing may just as well have been deleted, and this one added.
    pub is_sure: bool,
}

/// The twin of each old thing that has one. `in_new_terms` says where an old place is now.
pub(crate) fn pair(
    old: &Sheet,
    new: &Sheet,
    in_new_terms: impl Fn(Place) -> Option<Place>,
) -> FxHashMap<ThingKey, Twin> {
    let things = OldAndNew { old: old.things_in_order(), new: new.things_in_order() };
    let unpaired =
        OldAndNew { old: locate(&things.old, in_new_terms), new: locate(&things.new, Some) };
    let mut matcher = ThingMatcher { unpaired, twins: FxHashMap::default() };

    matcher.pair_by_id_and_site();
    matcher.pair_rearranged_look_alikes();
    matcher.pair_unchanged_without_id();
    if matcher.is_done() {
        return matcher.twins;
    }

    matcher.pair_by_site_and_position(&FileOrder::of_both(&things, &matcher));
    if matcher.is_done() {
        return matcher.twins;
    }

    matcher.pair_by_identifying_contents();
    matcher.pair_by_id();
    matcher.pair_by_site();
    matcher.pair_by_links(old, new);
    matcher.pair_by_contents();

    let order = FileOrder::of_both(&things, &matcher);
    let next_anchors = OldAndNew { old: order.old.next_anchors(), new: order.new.next_anchors() };
    matcher.pair_by_next_anchor(&next_anchors);
    matcher.pair_by_kind(&next_anchors.old);
    matcher.twins
}

fn locate<'a>(
    things: &[(ThingKey, &'a Thing)],
    in_new_terms: impl Fn(Place) -> Option<Place>,
) -> Vec<Located<'a>> {
    things
        .iter()
        .map(|&(key, thing)| Located { key, thing, place: in_new_terms(thing.place()) })
        .collect()
}

/// The passes, in the order in which they run.
impl ThingMatcher<'_> {
    fn pair_by_id_and_site(&mut self) {
        self.pass(|thing| Some((thing.id()?, thing.site()?)), |_| Sure);
    }

    /// Look-alikes that stand in each other's old places are paired in file order. Such a pair is
    /// sure only if some key distinguishes the thing from the rest of its group.
    fn pair_rearranged_look_alikes(&mut self) {
        let mut pairs = Vec::new();
        for group in self.groups_of_look_alikes() {
            let rearrangement = Rearrangement::between(&places(&group.old), &places(&group.new));
            if rearrangement == Rearrangement::None {
                continue;
            }
            let mut counts: FxHashMap<String, usize> = FxHashMap::default();
            for old in &group.old {
                *counts.entry(old.contents()).or_default() += 1;
            }
            for (old, new) in group.old.into_iter().zip(group.new) {
                if old.place != new.place {
                    let is_sure = old.equals_but_for_place(new) && counts[&old.contents()] == 1;
                    pairs.push((old.key, Twin { key: new.key, is_sure }));
                }
            }
        }
        self.record(pairs);
    }

    fn groups_of_look_alikes(&self) -> impl Iterator<Item = OldAndNew<Vec<Located<'_>>>> {
        let mut groups: FxHashMap<Appearance, OldAndNew<Vec<Located>>> = FxHashMap::default();
        for &old in &self.unpaired.old {
            if old.id().is_none() && old.place.is_some() {
                groups.entry(Appearance::of(old.thing)).or_default().old.push(old);
            }
        }
        for &new in &self.unpaired.new {
            if new.id().is_none() {
                groups.entry(Appearance::of(new.thing)).or_default().new.push(new);
            }
        }
        groups.into_values()
    }

    fn pair_unchanged_without_id(&mut self) {
        self.pass(
            |thing| if thing.id().is_none() { thing.site() } else { None },
            |ThingCandidate { old, new, .. }| {
                if old.equals_but_for_place(new) { Sure } else { Rejected }
            },
        );
    }

    /// A thing that has kept both its site and its position in the file has been changed or
    /// renamed, even if its new id is the old id of another thing. But if it had no id, and its old
    /// contents are now those of a thing elsewhere, the two may have changed places.
    fn pair_by_site_and_position(&mut self, order: &OldAndNew<FileOrder>) {
        let old_positions = order.old.positions();
        let new_positions = order.new.positions();
        let new_contents: FxHashSet<String> =
            self.unpaired.new.iter().filter_map(|new| new.identifying_contents()).collect();
        self.pass_by_version(
            |old| Some((old.site()?, old_positions.get(&old.key)?)),
            |new| Some((new.site()?, new_positions.get(&new.key)?)),
            |ThingCandidate { old, new, .. }| {
                if !old.may_take_id_of(new) {
                    Rejected
                } else if let Some(contents) = old.identifying_contents()
                    && new_contents.contains(&contents)
                    && contents != new.contents()
                {
                    Unsure
                } else {
                    Sure
                }
            },
        );
    }

    /// Contents that only one thing has are better evidence than its site, since a neighbour may
    /// have moved onto its square.
    fn pair_by_identifying_contents(&mut self) {
        self.pass(
            Located::identifying_contents,
            |candidate| {
                if candidate.is_unique { Sure } else { Rejected }
            },
        );
    }

    /// A thing that has kept its id has moved, or has changed its kind. But a chosen id may have
    /// been taken from one thing and given to another. The first thing would then still be on its
    /// site, under some other chosen id. A thing that has only moved onto that site is no sign of
    /// this.
    fn pair_by_id(&mut self) {
        let only_moved = self.only_moved();
        let mut their_sites = FxHashSet::default();
        for new in &self.unpaired.new {
            if new.has_chosen_id() && !only_moved.contains(&new.key) {
                their_sites.extend(new.site());
            }
        }
        self.pass(Located::id, |ThingCandidate { old, new, .. }| {
            let may_have_stayed =
                old.has_chosen_id() && old.site().is_some_and(|site| their_sites.contains(&site));
            if old.kind() == new.kind() && !may_have_stayed { Sure } else { Unsure }
        });
    }

    /// The unpaired new things that have kept their id, all their keys and their turn in the file.
    /// Two things that swap squares stay in the same order, and two that swap ids do not.
    fn only_moved(&self) -> FxHashSet<ThingKey> {
        let old_ids: FxHashSet<_> = self.unpaired.old.iter().filter_map(|old| old.id()).collect();
        let new_ids: FxHashSet<_> = self.unpaired.new.iter().filter_map(|new| new.id()).collect();
        let is_in_both = |thing: &&Located| {
            thing.id().is_some_and(|id| old_ids.contains(id) && new_ids.contains(id))
        };
        let old_things = self.unpaired.old.iter().filter(is_in_both);
        let new_things = self.unpaired.new.iter().filter(is_in_both);

        let mut moved = FxHashSet::default();
        for (old, new) in old_things.zip(new_things) {
            if old.equals_but_for_place(*new) {
                moved.insert(new.key);
            }
        }
        moved
    }

    /// Pairs the things that are alone on their site, then those that share a site but can be
    /// distinguished by their contents, and then whatever else shares a site.
    fn pair_by_site(&mut self) {
        self.pass(Located::site, |ThingCandidate { old, new, is_unique }| {
            if !is_unique {
                Rejected
            } else if old.may_take_id_of(new) {
                Sure
            } else {
                Unsure
            }
        });
        self.pass(
            |thing| Some((thing.site()?, thing.contents())),
            |ThingCandidate { old, new, .. }| if old.may_take_id_of(new) { Sure } else { Unsure },
        );
        self.pass(Located::site, |_| Unsure);
    }

    /// Renaming a thing changes the links to it. So those links show what became of a thing that
    /// was both renamed and moved.
    fn pair_by_links(&mut self, old_sheet: &Sheet, new_sheet: &Sheet) {
        if self.is_done() {
            return;
        }
        let changed_links = self.changed_links(old_sheet, new_sheet);
        self.pass_by_version(
            |old| {
                let new_id = changed_links.get(old.id()?.as_str())?;
                Some((*new_id, old.kind()))
            },
            |new| Some((new.id()?.as_str(), new.kind())),
            |ThingCandidate { old, new, .. }| if old.may_take_id_of(new) { Sure } else { Rejected },
        );
    }

    /// For each id that a paired thing used to mention, the other id that it now mentions instead.
    fn changed_links<'s>(
        &self,
        old_sheet: &'s Sheet,
        new_sheet: &'s Sheet,
    ) -> FxHashMap<&'s str, &'s str> {
        let mut changed = FxHashMap::default();
        for (key, old) in old_sheet.things.iter() {
            let Some(twin) = self.twins.get(key) else { continue };
            let new = &new_sheet.things[&twin.key];
            if old.mentions().count() != new.mentions().count() {
                continue;
            }
            for (old_id, new_id) in old.mentions().zip(new.mentions()) {
                if old_id != new_id {
                    changed.insert(old_id, new_id);
                }
            }
        }
        changed
    }

    /// Pairs the things whose contents no other unpaired thing has. The contents of a bare thing
    /// are only its kind, which is not enough if its id has changed.
    fn pair_by_contents(&mut self) {
        self.pass(
            |thing| Some(thing.contents()),
            |ThingCandidate { old, new, is_unique }| {
                let is_enough = !old.is_bare() || old.id() == new.id();
                if is_unique && is_enough && old.may_take_id_of(new) { Sure } else { Rejected }
            },
        );
    }

    /// The editor writes an added thing at the end of its floor. So a thing that is above an anchor
    /// was not added, but is an old thing that has been changed.
    fn pair_by_next_anchor(&mut self, next_anchors: &OldAndNew<FxHashMap<ThingKey, ThingKey>>) {
        self.pass_by_version(
            |old| Some((next_anchors.old.get(&old.key)?, old.kind())),
            |new| Some((next_anchors.new.get(&new.key)?, new.kind())),
            |ThingCandidate { old, new, is_unique }| {
                if !old.may_take_id_of(new) {
                    Rejected
                } else if is_unique {
                    Sure
                } else {
                    Unsure
                }
            },
        );
    }

    /// An old thing with no id may have become any new thing of its kind.
    fn pair_by_kind(&mut self, old_next_anchors: &FxHashMap<ThingKey, ThingKey>) {
        self.pass(
            |thing| Some(thing.kind()),
            |ThingCandidate { old, new, .. }| {
                // Had the editor only changed the old thing, it would still be above its anchor.
                let was_added = new.has_made_up_id()
                    && old_next_anchors.contains_key(&old.key)
                    && old.is_on_floor_of(new);
                if old.id().is_none() && !was_added { Unsure } else { Rejected }
            },
        );
    }
}

fn places(things: &[Located]) -> Vec<Place> {
    things.iter().filter_map(|thing| thing.place).collect()
}
