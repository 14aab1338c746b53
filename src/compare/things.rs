//! Says which thing is which in two versions of a sheet. Each pass pairs what it can of the things
//! that are left, and the best evidence goes first: the id, the square, the keys, the links, and
//! the place in the file.

use std::hash::Hash;

use rustc_hash::{FxHashMap, FxHashSet};

use super::Twin;
use super::look_alikes::{Rearrangement, looks, rearrangement};
use crate::sheet::{Id, Place, Sheet, Thing, ThingKey};
use crate::text::emit;

/// A thing, with its place on the new sheet. An old thing has none if its floor is gone.
#[derive(Clone, Copy)]
struct Located<'a> {
    key: ThingKey,
    thing: &'a Thing,
    place: Option<Place>,
}

/// How well a pass's evidence fits one pair.
#[derive(Clone, Copy, PartialEq)]
enum Likeness {
    /// They are the only two with that evidence.
    Only,
    /// Each version has several, and they are paired in file order.
    InOrder,
}

struct ThingMatcher<'a> {
    old: Vec<Located<'a>>,
    new: Vec<Located<'a>>,
    twins: FxHashMap<ThingKey, Twin>,
}

/// The twin of each old thing that has one. `carry` gives the place on the new sheet of a place on
/// the old.
pub fn pair(
    old: &Sheet,
    new: &Sheet,
    carry: impl Fn(Place) -> Option<Place>,
) -> FxHashMap<ThingKey, Twin> {
    let (before, after) = (old.things_in_order(), new.things_in_order());
    let mut matcher = ThingMatcher {
        old: before
            .iter()
            .map(|&(key, thing)| Located { key, thing, place: carry(thing.place()) })
            .collect(),
        new: after
            .iter()
            .map(|&(key, thing)| Located { key, thing, place: Some(thing.place()) })
            .collect(),
        twins: FxHashMap::default(),
    };
    matcher.pass(
        |it| Some((it.thing.id.as_ref()?, it.thing.kind_name(), it.place)),
        |_, _, _| Some(true),
    );
    matcher.pair_rearranged();
    matcher.pass(
        |it| in_place(it).filter(|_| it.thing.id.is_none()),
        |old, new, _| is_same(old, new).then_some(true),
    );
    if matcher.is_done() {
        return matcher.twins;
    }
    // A thing that has kept both its square and its place in the file has been changed or renamed,
    // even to the old id of another. But if it has no id, and its keys are now those of a thing
    // elsewhere, the two may have changed places.
    let [old_ranks, new_ranks] = matcher.ranks(&before, &after);
    let new_contents: FxHashSet<_> =
        matcher.new.iter().copied().filter_map(telling_contents).collect();
    let is_elsewhere = |old: Located, new: Located| {
        telling_contents(old)
            .is_some_and(|keys| new_contents.contains(&keys) && keys != contents(new.thing))
    };
    matcher.pass_by(
        |old| Some((in_place(old)?, old_ranks.get(&old.key)?)),
        |new| Some((in_place(new)?, new_ranks.get(&new.key)?)),
        |old, new, _| may_be_renamed(old, new).then(|| !is_elsewhere(old, new)),
    );
    if matcher.is_done() {
        return matcher.twins;
    }
    // Keys that only one thing has say more than its square, onto which a neighbour may have moved.
    matcher.pass(telling_contents, |_, _, likeness| (likeness == Likeness::Only).then_some(true));
    // A chosen id may have been given up and then given to another thing. The first would then
    // still stand where it did.
    let chosen = matcher.new.iter().filter(|it| it.thing.id.is_some() && !has_made_up_id(it.thing));
    let standing: FxHashSet<_> = chosen.map(|it| (it.place, it.thing.kind_name())).collect();
    matcher.pass(
        |it| it.thing.id.as_ref(),
        |old, new, _| {
            Some(
                old.thing.kind_name() == new.thing.kind_name()
                    && (has_made_up_id(old.thing)
                        || !standing.contains(&(old.place, old.thing.kind_name()))),
            )
        },
    );

    matcher.pass(in_place, |old, new, likeness| {
        (likeness == Likeness::Only).then(|| may_be_renamed(old, new))
    });
    matcher.pass(
        |it| Some((in_place(it)?, contents(it.thing))),
        |old, new, _| Some(may_be_renamed(old, new)),
    );
    matcher.pass(in_place, |_, _, _| Some(false));

    let relinked = matcher.relinked(old, new);
    matcher.pass_by(
        |old| Some((*relinked.get(old.thing.id.as_ref()?.as_str())?, old.thing.kind_name())),
        |new| Some((new.thing.id.as_ref()?.as_str(), new.thing.kind_name())),
        |old, new, _| may_be_renamed(old, new).then_some(true),
    );
    matcher.pass(
        |it| Some(contents(it.thing)),
        |old, new, likeness| {
            let is_telling = !is_bare(old.thing) || old.thing.id == new.thing.id;
            (likeness == Likeness::Only && is_telling && may_be_renamed(old, new)).then_some(true)
        },
    );
    // A new thing is written at the end of its floor, so one that stands before an old thing has
    // been changed in place.
    let taken: FxHashSet<_> = matcher.twins.values().map(|twin| twin.key).collect();
    let next_old = next_paired(&before, |key| Some(matcher.twins.get(&key)?.key));
    let next_new = next_paired(&after, |key| taken.contains(&key).then_some(key));
    matcher.pass_by(
        |old| Some((next_old.get(&old.key)?, old.thing.kind_name())),
        |new| Some((next_new.get(&new.key)?, new.thing.kind_name())),
        |old, new, likeness| may_be_renamed(old, new).then_some(likeness == Likeness::Only),
    );
    matcher.pass(
        |it| Some(it.thing.kind_name()),
        |old, new, _| {
            // The editor would have left it before the thing that followed it, had it only changed
            // it.
            let is_new = has_made_up_id(new.thing)
                && next_old.contains_key(&old.key)
                && old.place.map(|it| it.floor) == new.place.map(|it| it.floor);
            (old.thing.id.is_none() && !is_new).then_some(false)
        },
    );
    matcher.twins
}

fn in_place(it: Located<'_>) -> Option<(Place, &str)> {
    Some((it.place?, it.thing.kind_name()))
}

/// Whether two things differ in nothing but where they stand.
fn is_same(old: Located, new: Located) -> bool {
    *new.thing == Thing { floor: new.thing.floor, at: new.thing.at, ..old.thing.clone() }
}

fn is_bare(thing: &Thing) -> bool {
    thing.to_table().keys().all(|key| ["id", "kind", "at"].contains(&key.as_str()))
}

/// The keys of a thing that has no id, unless it has none to know it by.
fn telling_contents(it: Located) -> Option<String> {
    if it.thing.id.is_some() || is_bare(it.thing) { None } else { Some(contents(it.thing)) }
}

fn has_made_up_id(thing: &Thing) -> bool {
    thing.id.as_ref().is_some_and(|id| Id::is_made_up(id.as_str()))
}

/// Nobody renames a thing to an id such as `door-k3f9`. The editor gives those to new things, and
/// to those that have none.
fn may_be_renamed(old: Located, new: Located) -> bool {
    old.thing.id.is_none() || !has_made_up_id(new.thing)
}

/// All of a thing's keys but its id and its square.
fn contents(thing: &Thing) -> String {
    let mut table = thing.to_table();
    table.retain(|key, _| key != "id" && key != "at");
    emit::inline_table(&table)
}

/// For each thing that `paired` has no answer for, its answer for the next on that floor that it
/// has one for.
fn next_paired(
    things: &[(ThingKey, &Thing)],
    paired: impl Fn(ThingKey) -> Option<ThingKey>,
) -> FxHashMap<ThingKey, ThingKey> {
    let mut found = FxHashMap::default();
    for floor in things.chunk_by(|(_, one), (_, other)| one.floor == other.floor) {
        let mut next = None;
        for (key, _) in floor.iter().rev() {
            match paired(*key) {
                Some(paired) => next = Some(paired),
                None => found.extend(next.map(|next| (*key, next))),
            }
        }
    }
    found
}

impl<'a> ThingMatcher<'a> {
    fn is_done(&self) -> bool {
        self.old.is_empty() || self.new.is_empty()
    }

    /// Pairs things that have equal evidence. `judge` says whether a pair is sure, or with `None`
    /// that it is no pair.
    fn pass<E: Hash + Eq>(
        &mut self,
        evidence: impl Fn(Located<'a>) -> Option<E>,
        judge: impl Fn(Located, Located, Likeness) -> Option<bool>,
    ) {
        self.pass_by(&evidence, &evidence, judge);
    }

    fn pass_by<E: Hash + Eq>(
        &mut self,
        of_old: impl Fn(Located<'a>) -> Option<E>,
        of_new: impl Fn(Located<'a>) -> Option<E>,
        judge: impl Fn(Located, Located, Likeness) -> Option<bool>,
    ) {
        let mut groups: FxHashMap<E, (Vec<Located>, Vec<Located>)> = FxHashMap::default();
        for (evidence, old) in self.old.iter().filter_map(|old| Some((of_old(*old)?, *old))) {
            groups.entry(evidence).or_default().0.push(old);
        }
        for new in self.new.iter().filter(|_| !self.old.is_empty()) {
            if let Some((_, news)) = of_new(*new).and_then(|evidence| groups.get_mut(&evidence)) {
                news.push(*new);
            }
        }
        let mut pairs = Vec::new();
        for (olds, news) in groups.into_values() {
            let likeness =
                if olds.len() == 1 && news.len() == 1 { Likeness::Only } else { Likeness::InOrder };
            for (old, new) in olds.into_iter().zip(news) {
                if let Some(is_sure) = judge(old, new, likeness) {
                    pairs.push((old.key, Twin { key: new.key, is_sure }));
                }
            }
        }
        self.take(pairs);
    }

    /// Pairs in file order the look-alikes that stand in each other's old places. Only other keys
    /// make a pair sure.
    fn pair_rearranged(&mut self) {
        let mut groups: FxHashMap<u64, [Vec<Located>; 2]> = FxHashMap::default();
        for (version, things) in [&self.old, &self.new].into_iter().enumerate() {
            for it in things.iter().filter(|it| it.thing.id.is_none() && it.place.is_some()) {
                groups.entry(looks(it.thing)).or_default()[version].push(*it);
            }
        }
        let mut pairs = Vec::new();
        for [olds, news] in groups.into_values() {
            let places =
                |things: &[Located]| things.iter().filter_map(|it| it.place).collect::<Vec<_>>();
            if rearrangement(&places(&olds), &places(&news)) == Rearrangement::None {
                continue;
            }
            let mut counts: FxHashMap<String, usize> = FxHashMap::default();
            for old in &olds {
                *counts.entry(contents(old.thing)).or_default() += 1;
            }
            for (old, new) in olds.into_iter().zip(news).filter(|(old, new)| old.place != new.place)
            {
                let is_sure = is_same(old, new) && counts[&contents(old.thing)] == 1;
                pairs.push((old.key, Twin { key: new.key, is_sure }));
            }
        }
        self.take(pairs);
    }

    fn take(&mut self, pairs: Vec<(ThingKey, Twin)>) {
        let taken: FxHashSet<_> = pairs.iter().map(|(_, twin)| twin.key).collect();
        self.twins.extend(pairs);
        self.old.retain(|old| !self.twins.contains_key(&old.key));
        self.new.retain(|new| !taken.contains(&new.key));
    }

    /// For each old thing and each new one that is left: the last paired thing above it in the
    /// file, and how many things stand between.
    fn ranks(
        &self,
        before: &[(ThingKey, &Thing)],
        after: &[(ThingKey, &Thing)],
    ) -> [FxHashMap<ThingKey, (Option<ThingKey>, usize)>; 2] {
        let left: FxHashSet<_> = self.new.iter().map(|new| new.key).collect();
        [before, after].map(|things| {
            let (mut ranks, mut rank) = (FxHashMap::default(), (None, 0));
            for (key, _) in things {
                let is_paired_new = std::ptr::eq(things, after) && !left.contains(key);
                match self.twins.get(key).map(|twin| twin.key).or(is_paired_new.then_some(*key)) {
                    Some(paired) => rank = (Some(paired), 0),
                    None => {
                        ranks.insert(*key, rank);
                        rank.1 += 1;
                    }
                }
            }
            ranks
        })
    }

    /// For each id that a paired thing used to mention, the id that it now mentions in that place.
    fn relinked(&self, old: &'a Sheet, new: &'a Sheet) -> FxHashMap<&'a str, &'a str> {
        let pairs = old.things.iter().filter(|_| !self.old.is_empty());
        let pairs =
            pairs.filter_map(|(key, thing)| Some((thing, new.thing(self.twins.get(key)?.key)?)));
        let alike =
            pairs.filter(|(before, after)| before.mentions().count() == after.mentions().count());
        alike
            .flat_map(|(before, after)| before.mentions().zip(after.mentions()))
            .filter(|(was, now)| was != now)
            .collect()
    }
}
