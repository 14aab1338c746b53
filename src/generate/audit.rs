//! Counts rooms and packs by kind over many dungeons, to show what a table of room kinds comes to.

use std::collections::BTreeMap;
use std::fmt;

use unicode_width::UnicodeWidthStr;

use super::Dungeon;
use crate::sheet::room_kind::Fraction;
use crate::sheet::{Kind, Name, Rules, words};

/// It displays as a table, and then a line for each kind that has a share but drew no pack.
#[derive(Debug)]
pub(crate) struct Audit {
    dungeons: usize,
    kinds: BTreeMap<Name, KindCounts>,
}

#[derive(Debug, Default)]
struct KindCounts {
    share: Fraction,
    rooms: usize,
    packs: usize,
}

impl Audit {
    pub(crate) fn new(rules: &Rules) -> Self {
        let counts = |share| KindCounts { share, ..KindCounts::default() };
        let kinds =
            rules.room_kinds.iter().map(|(name, kind)| (name.clone(), counts(kind.monster_share)));
        Self { dungeons: 0, kinds: kinds.collect() }
    }

    /// Counts what is in the finished sheet, and not what the generator meant to put there.
    pub(crate) fn count(&mut self, dungeon: &Dungeon) {
        self.dungeons += 1;
        for floor in dungeon.checked.plan().floors() {
            for (_, room) in floor.things().filter(|(_, thing)| thing.kind == Kind::Room) {
                let Some(counts) =
                    room.type_name.as_deref().and_then(|kind| self.kinds.get_mut(kind))
                else {
                    continue;
                };
                counts.rooms += 1;
                counts.packs += floor
                    .things_in(room.rect())
                    .filter(|(_, thing)| thing.kind == Kind::Pack)
                    .count();
            }
        }
    }
}

impl fmt::Display for Audit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let kinds: Vec<_> = self
            .kinds
            .iter()
            .map(|(name, counts)| (words::printable(name.as_str()), counts))
            .collect();
        let widest = kinds.iter().map(|(name, _)| name.width()).fold("kind".len(), usize::max);
        let padded = |name: &str| name.to_owned() + &" ".repeat(widest - name.width());
        writeln!(f, "{}  {:>7}  {:>7}  {:>5}", padded("kind"), "rooms", "packs", "share")?;
        for (name, KindCounts { share, rooms, packs }) in &kinds {
            writeln!(f, "{}  {rooms:>7}  {packs:>7}  {share:>5}", padded(name))?;
        }
        let sum = |of: fn(&KindCounts) -> usize, noun| {
            words::count(self.kinds.values().map(of).sum(), noun)
        };
        let rooms = sum(|counts| counts.rooms, "room");
        let packs = sum(|counts| counts.packs, "pack");
        writeln!(f, "\n{rooms} and {packs} in {}", words::count(self.dungeons, "dungeon"))?;
        for (name, counts) in
            kinds.iter().filter(|(_, counts)| counts.share.thousandths > 0 && counts.packs == 0)
        {
            let rooms = words::count(counts.rooms, "room");
            writeln!(
                f,
                "{name} has a monster share of {} but drew no pack in {rooms}",
                counts.share
            )?;
        }
        Ok(())
    }
}
