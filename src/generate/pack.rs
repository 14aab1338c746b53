//! Chooses who lives in a room.

use crate::edit::SeededRng;
use crate::sheet::room_kind::RoomKind;
use crate::sheet::{Class, Length, Name, Rules};

pub(crate) struct Pack {
    /// The leader comes first.
    pub members: Vec<Name>,
    pub leader_class: Class,
    pub formation: Option<&'static str>,
}

impl Pack {
    /// A random pack of those of `kind`'s dwellers that can stand upright under `ceiling`. `None`
    /// if there are none.
    ///
    /// `danger` is how many locks the party has passed by then, on all floors. More danger makes a
    /// larger leader more likely.
    pub(crate) fn random(
        rules: &Rules,
        kind: &RoomKind,
        ceiling: Length,
        danger: usize,
        rng: &mut SeededRng,
    ) -> Option<Self> {
        let measures = rules.measures;
        let mut dwellers = rules.monsters_by_size();
        dwellers.retain(|(name, monster)| {
            let is_meant =
                |dweller: &Name| dweller == *name || dweller.as_str() == monster.class.name();
            (kind.dwellers.is_empty() || kind.dwellers.iter().any(is_meant))
                && monster.width + measures.margin <= measures.square
                && monster.height + measures.margin <= ceiling
        });
        let [a, b] = [(); 2].map(|()| rng.below(dwellers.len()));
        let rank = if rng.chance(danger, 4) { a.max(b) } else { a.min(b) };
        let (name, leader) = *dwellers.get(rank)?;

        let mut members = vec![name.clone()];
        let escort = rng.pick(&dwellers[..rank]).filter(|(_, escort)| escort.class < leader.class);
        let (follower, followers) = match escort {
            Some((name, escort)) if rng.chance(1, 2) => (*name, head_count(escort.class, rng)),
            _ => (name, head_count(leader.class, rng) - 1),
        };
        members.extend(std::iter::repeat_n(follower.clone(), followers));
        let formation = match members.len() {
            1 => None,
            2 => Some("pair"),
            _ if leader.flies || leader.class == Class::Tiny => Some("swarm"),
            _ => Some(rng.one_of(["wedge", "line", "ring"])),
        };
        Some(Self { members, leader_class: leader.class, formation })
    }
}

/// The smaller they are, the more of them go together.
fn head_count(class: Class, rng: &mut SeededRng) -> usize {
    rng.within(match class {
        Class::Tiny => 3..=6,
        Class::Small => 2..=4,
        Class::Medium => 1..=3,
        Class::Large => 1..=2,
        Class::Huge => 1..=1,
    }) as usize
}
