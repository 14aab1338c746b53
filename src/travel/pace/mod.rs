//! How a dungeon plays: the fights, rests and loot along a short winning play. `docs/pace.md` says
//! what each figure means.

mod asides;
mod chart;
mod on_the_way;
mod refuge;
mod spells;
mod stretch;
mod walks;
mod words;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use asides::AsideFinder;
pub(crate) use chart::Column;
pub(crate) use refuge::Refuge;
pub use refuge::Shelter;
pub(crate) use stretch::StretchWithoutRest;
use walks::Walks;

use super::play::{Fights, Necessity, Playthrough, UnlockOrder};
use super::{Body, Cancel, Cancelled};
use crate::plan::Plan;
use crate::sheet::{Kind, Place, Thing, ThingKey, Threat};

#[derive(Debug)]
pub struct Pace {
    pub fights: Fights,
    /// The play that it follows, or why there is none.
    pub play: Result<Arc<Playthrough>, String>,
    /// In the order of the play. There are none without one.
    pub rows: Vec<PaceRow>,
    /// The longest stretch with no rest.
    pub longest_stretch: Option<StretchWithoutRest>,
    refuges: BTreeMap<ThingKey, Refuge>,
    /// The packs that no play gets to, and that so have no row.
    out_of_reach: BTreeSet<ThingKey>,
}

/// Something that the play comes to, or could turn aside for.
#[derive(Debug, Clone, PartialEq)]
pub struct PaceRow {
    /// How many moves the play has made by then.
    pub steps: usize,
    pub thing: ThingKey,
    pub place: Place,
    pub beat: Beat,
    /// `None` if the play itself comes to it.
    pub aside: Option<Aside>,
    /// The stage of the [order of unlocking](UnlockOrder) in which it can first be reached, from 0.
    pub stage: Option<usize>,
    /// The loot so far, with its own.
    pub loot: Loot,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Beat {
    Start,
    Fight {
        threat: Threat,
        necessity: Necessity,
    },
    Rest,
    /// A chest, or an item that nothing takes.
    Loot,
    /// A gate that a timer is about to move, and how many moves later the party could have come.
    TimedGate {
        spare: usize,
    },
    Exit,
}

/// How something lies off the play.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Aside {
    /// The party can walk to it in so many steps.
    Walk(usize),
    /// A rest that it cannot walk to without a fight.
    Guarded(usize),
    /// A rest that it cannot come back from the same way.
    OneWay(usize),
    /// It takes more than a walk, such as a lever that the play has not pulled.
    Beyond,
}

/// A number of items. A chest that lists none counts as one.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Loot {
    /// What the play has picked up.
    pub taken: usize,
    /// That, and what it has passed by.
    pub offered: usize,
}

impl Pace {
    /// Without an `order`, only what the play itself comes to has a row.
    pub fn of(
        plan: &Plan,
        fights: Fights,
        order: Option<&UnlockOrder>,
        cancel: &Cancel,
    ) -> Result<Self, Cancelled> {
        let party = Body::party(plan.rules());
        let walks = &mut Walks::new(plan, &party);
        let refuges = Refuge::of_every_pack(plan, walks, cancel)?;
        Self { refuges, ..Self::without_rows(plan, fights) }.with_rows(plan, order, walks, cancel)
    }

    /// Runs every search that it needs.
    pub fn find(plan: &Plan, cancel: &Cancel) -> Result<Self, Cancelled> {
        Self::find_in_halves(plan, cancel, |one, other| {
            one();
            other();
        })
    }

    /// The same, where `both` may do the two halves of the work at once.
    pub(crate) fn find_in_halves(
        plan: &Plan,
        cancel: &Cancel,
        both: impl FnOnce(&mut dyn FnMut(), &mut (dyn FnMut() + Send)),
    ) -> Result<Self, Cancelled> {
        let party = Body::party(plan.rules());
        let walks = &mut Walks::new(plan, &party);
        let mut pace = Err(Cancelled);
        let mut order = Err(Cancelled);
        let mut refuges = Err(Cancelled);
        both(
            &mut || {
                pace = Fights::find(plan, cancel).map(|fights| Self::without_rows(plan, fights))
            },
            &mut || {
                order = UnlockOrder::find(plan, None, cancel);
                refuges = Refuge::of_every_pack(plan, walks, cancel);
            },
        );
        Self { refuges: refuges?, ..pace? }.with_rows(plan, order?.as_ref().ok(), walks, cancel)
    }

    fn without_rows(plan: &Plan, fights: Fights) -> Self {
        let play = fights.play(plan).map(Arc::new);
        Self {
            fights,
            play,
            rows: Vec::new(),
            longest_stretch: None,
            refuges: BTreeMap::new(),
            out_of_reach: BTreeSet::new(),
        }
    }

    fn with_rows(
        mut self,
        plan: &Plan,
        order: Option<&UnlockOrder>,
        walks: &mut Walks,
        cancel: &Cancel,
    ) -> Result<Self, Cancelled> {
        let Ok(play) = &self.play else { return Ok(self) };
        self.rows = on_the_way::rows(plan, &self.fights, play);
        if let Some(order) = order {
            let finder = AsideFinder { plan, fights: &self.fights, play, order, cancel };
            finder.add_to(&mut self.rows, walks)?;
            let is_lost = |pack: &ThingKey| order.first_stage(plan.meeting_places(*pack)).is_none();
            self.out_of_reach = plan.packs().into_iter().filter(is_lost).collect();
        }
        count_loot(plan, &mut self.rows);
        self.longest_stretch = StretchWithoutRest::longest(&self.rows);
        Ok(self)
    }

    pub fn refuge(&self, pack: ThingKey) -> Option<&Refuge> {
        self.refuges.get(&pack)
    }

    /// The forced fights that have no refuge, in the order of the play.
    pub fn cornered(&self) -> impl Iterator<Item = ThingKey> {
        let is_forced = |pack: &ThingKey| self.fights.necessity(*pack) == Some(Necessity::Forced);
        let fights = self.rows.iter().filter(|row| matches!(row.beat, Beat::Fight { .. }));
        fights.map(|row| row.thing).filter(is_forced).filter(|pack| self.refuge(*pack).is_none())
    }
}

impl Aside {
    /// From the play to it.
    pub fn steps(self) -> Option<usize> {
        match self {
            Self::Walk(steps) | Self::Guarded(steps) | Self::OneWay(steps) => Some(steps),
            Self::Beyond => None,
        }
    }
}

impl PaceRow {
    fn new(plan: &Plan, steps: usize, thing: ThingKey, beat: Beat) -> Self {
        let place = plan.thing(thing).place();
        Self { steps, thing, place, beat, aside: None, stage: None, loot: Loot::default() }
    }
}

impl Beat {
    /// What meeting a thing is to the pace, if it is anything.
    fn of_meeting(plan: &Plan, fights: &Fights, key: ThingKey) -> Option<Self> {
        let thing = plan.thing(key);
        match fights.necessity(key) {
            Some(_) if thing.members.is_empty() => None,
            Some(necessity) => Some(Self::Fight { threat: threat(plan, thing), necessity }),
            None if thing.kind == Kind::Rest => Some(Self::Rest),
            None if loot_in(plan, thing) > 0 => Some(Self::Loot),
            None => None,
        }
    }
}

/// That of all a pack's members together.
pub(crate) fn threat(plan: &Plan, pack: &Thing) -> Threat {
    pack.members.iter().map(|member| plan.rules().threat_of(member)).sum()
}

fn loot_in(plan: &Plan, thing: &Thing) -> usize {
    match thing.kind {
        Kind::Chest => thing.gives.len().max(1),
        Kind::Key => usize::from(thing.key_type().is_some_and(|it| plan.locks_of(&it).is_empty())),
        _ => thing.gives.len(),
    }
}

fn count_loot(plan: &Plan, rows: &mut [PaceRow]) {
    let mut loot = Loot::default();
    for row in rows {
        let found = loot_in(plan, plan.thing(row.thing));
        loot.offered += found;
        if row.aside.is_none() {
            loot.taken += found;
        }
        row.loot = loot;
    }
}
