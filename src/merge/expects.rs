//! Merges expectations.

use std::collections::BTreeMap;
use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::things::{MergedIds, Renames};
use super::{Merger, Sides, keys};
use crate::edit::Refusal;
use crate::sheet::{Conflict, ConflictScope, Expect, ExpectKey};
use crate::text::Owner;

impl Merger<'_> {
    /// Returns the conflicts, for which the sheet has our version.
    pub(super) fn merge_expects(&mut self, ids: &MergedIds) -> Result<Vec<Conflict>, Refusal> {
        let relinked =
            |expect: &Expect, renames: &Renames| expect.relinked(&|id| renames.get(id).cloned());
        let sheets = self.sheets();
        let Sides { ours: mut merged, theirs } =
            Sides::from_fn(|side| -> BTreeMap<ExpectKey, Expect> {
                sheets[side]
                    .expects
                    .iter()
                    .map(|(key, expect)| (*key, relinked(expect, &ids.sides[side])))
                    .collect()
            });
        let (mut conflicts, mut their_old) = (Vec::new(), FxHashSet::default());
        let mut conflict = |ours: Option<&Expect>, theirs: Option<&Expect>| {
            conflicts.push(Conflict::Expect {
                ours: ours.map(Expect::to_table),
                theirs: theirs.map(Expect::to_table),
            });
        };
        for (key, was) in self.base.expects.iter() {
            let (was, twins) = (
                relinked(was, &ids.base),
                self.pairings.as_ref().map(|it| it.expects.get(key).copied()),
            );
            their_old.extend(twins.theirs);
            let now = Sides {
                ours: twins.ours.map(|it| merged[&it].clone()),
                theirs: twins.theirs.map(|it| theirs[&it].clone()),
            };
            let result = match (now.clone().merged(&Some(was.clone())), &now) {
                _ if self.reopened.has_expect(&was) && now.ours != now.theirs => None,
                (Some(agreed), _) => Some(agreed),
                (None, Sides { ours: Some(ours), theirs: Some(theirs) }) => {
                    let sides = Sides { ours, theirs }.map(Expect::to_table);
                    let (table, clashes) =
                        keys::merge(&was.to_table(), sides, ConflictScope::Sheet);
                    let is_clean = clashes.is_empty()
                        && table.contains_key("class") != table.contains_key("monster");
                    is_clean.then(|| Expect::from_table(&table)).transpose()?.map(Some)
                }
                (None, _) => None,
            };
            if result.is_none() {
                conflict(now.ours.as_ref(), now.theirs.as_ref());
            }
            if let Some(ours) = twins.ours {
                self.owners.extend(
                    twins
                        .theirs
                        .into_iter()
                        .chain([*key])
                        .map(|it| (Owner::Expect(it), Owner::Expect(ours))),
                );
                match result {
                    Some(Some(expect)) => _ = merged.insert(ours, expect),
                    Some(None) => _ = merged.remove(&ours),
                    None => {}
                }
            }
        }
        let ours: Vec<_> = merged.clone().into_iter().collect();
        for (key, added) in &ours {
            let is_old = || self.pairings.ours.expects.values().any(|twin| twin == key);
            if self.reopened.has_expect(added)
                && !is_old()
                && !theirs.values().any(|it| it == added)
            {
                conflict(Some(added), None);
            }
        }
        for (key, added) in theirs.into_iter().filter(|(key, _)| !their_old.contains(key)) {
            let same = ours.iter().find(|(_, it)| {
                (&it.who, &it.from, &it.to) == (&added.who, &added.from, &added.to)
            });
            let own = same.map_or_else(ExpectKey::fresh, |(key, _)| *key);
            self.owners.insert(Owner::Expect(key), Owner::Expect(own));
            match same {
                Some((_, same)) if *same != added => conflict(Some(same), Some(&added)),
                None if self.reopened.has_expect(&added) => conflict(None, Some(&added)),
                _ => _ = merged.insert(own, added),
            }
        }
        self.merged.expects = Arc::new(merged);
        Ok(conflicts)
    }
}
