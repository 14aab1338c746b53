//! Says what keeps the party from each square that no play reaches.
//!
//! The lost squares are divided into [zones](super::zones). Many obstacles may border them: the
//! step that was raised by mistake, but also a window, or a shortcut that opens from the far side.
//! Those that look meant wait until the last. Of the rest, the one to blame is the one whose
//! mending would give the most back, following each key found to its lock. It takes all that it
//! would give back, and the next is chosen from what is left.

mod haste;
mod parting;
mod repairs;
mod stranded;
mod suspects;

use std::collections::BinaryHeap;

use super::zones::{Obstacle, Zone, ZonePassage, Zones};
use super::{Plays, openers};
use crate::plan::Plan;
use crate::sheet::{Place, Side, Thing, ThingKey};
use crate::travel::{Cancel, Cancelled};
use haste::Haste;
pub(crate) use haste::ShortTimer;
use parting::{MendingTrial, Parting};
use repairs::Repairs;

/// How far along a ledge its other squares are still counted as part of it.
const LONGEST_EDGE: i32 = 8;

/// After this many blockages, a gate is blamed without asking whether a ledge is behind it.
const MOST_TRACED: usize = 64;

/// Where the party is stopped.
#[derive(Debug, Clone)]
pub(crate) struct Blockage {
    pub from: Place,
    pub to: Place,
    pub obstacle: Obstacle,
    /// Whether it looks like a slip of the hand, such as one raised square or glass in a corridor.
    pub looks_mistaken: bool,
    /// Whether the party has been to `to`, and what it cannot do is get back there with a trigger.
    pub is_way_back: bool,
    /// The gate that the party would get past, were it not parted from that gate's triggers here.
    pub parted_gate: Option<ThingKey>,
    /// The timer that moves the gate too soon, if that is all that stops the party.
    pub short_timer: Option<ShortTimer>,
    /// Whether `to` is a zone by itself.
    pub is_one_square: bool,
    /// The other squares that the same obstacle keeps the party from, close by.
    pub along: Vec<Place>,
    /// How many squares it cuts off.
    pub squares: usize,
}

#[derive(Debug)]
pub(crate) struct Blockages {
    zones: Zones,
    /// For each zone, the index of its blockage.
    owners: Vec<Option<u32>>,
    /// In the order that they were blamed.
    pub all: Vec<Blockage>,
}

impl Blockage {
    /// The edge that the party is stopped at, if things stand in it.
    pub(crate) fn filled_edge(&self, plan: &Plan) -> Option<Side> {
        filled_edge(plan, self.from, self.to)
    }
}

fn filled_edge(plan: &Plan, from: Place, to: Place) -> Option<Side> {
    let side = from.square.side(from.square.direction_to(to.square)?);
    if from.floor == to.floor && plan.floor(from.floor).is_filled(side) { Some(side) } else { None }
}

impl Blockages {
    /// `None` if the lost squares are too broken up to look through.
    pub(crate) fn find(
        plan: &Plan,
        plays: &Plays,
        trial: MendingTrial,
        cancel: &Cancel,
    ) -> Result<Option<Self>, Cancelled> {
        let Some(mut zones) =
            Zones::divide(plan, |floor| plays.unreached_on(plan, floor.handle), cancel)?
        else {
            return Ok(None);
        };
        suspects::add_missing_passages(plan, &mut zones);
        let mut repairs = Repairs::new(plan, plays, &zones);
        let mut blame =
            Blame { plan, plays, reached: None, dangling: dangling(plan, plays), all: Vec::new() };
        let mut parting = Parting::new(plan, plays, &zones, trial);
        let mut haste = Haste::new(plan, plays, cancel);
        let mut suspects = Vec::new();
        let mut queue = BinaryHeap::new();
        let mut sources = vec![None];
        let mut round = 0_usize;
        loop {
            for group in sources
                .drain(..)
                .flat_map(|source| zones.leaving(source).chunk_by(suspects::are_alike))
            {
                cancel.check()?;
                if repairs.owner(group[0].target).is_none() {
                    let passage = suspects::likeliest(plan, group);
                    queue.push((
                        suspects::score(&mut repairs, passage),
                        std::cmp::Reverse(suspects.len()),
                        round,
                    ));
                    suspects.push((passage, group));
                }
            }
            let Some((score, number, scored_in)) = queue.pop() else { break };
            cancel.check()?;
            let (passage, group) = suspects[number.0];
            if repairs.owner(passage.target).is_some() {
                continue;
            }
            if scored_in != round {
                queue.push((suspects::score(&mut repairs, passage), number, round));
                continue;
            }
            let earlier = passage.source.and_then(|source| repairs.owner(source));
            let mut taken = Vec::new();
            let owner = match earlier.filter(|_| !stands_alone(plan, passage)) {
                Some(owner) => owner,
                None if let Some(short) = haste.behind(passage)? => blame.index_of(Blockage {
                    short_timer: Some(short),
                    ..blockage(plan, &zones, passage, group)
                }),
                None if let Some((blemish, gate)) = parting.behind(passage)? => {
                    let found = blockage(plan, &zones, blemish, &[]);
                    let owner =
                        repairs.owner(blemish.target).unwrap_or_else(|| blame.index_of(found));
                    blame.all[owner as usize].parted_gate = Some(gate);
                    if repairs.owner(blemish.target).is_none() {
                        taken = repairs.mend(blemish.target, owner);
                    }
                    owner
                }
                None => blame.add(
                    blockage(plan, &zones, passage, group),
                    score.looks_meant(),
                    cancel,
                )?,
            };
            if repairs.owner(passage.target).is_none() {
                taken.extend(repairs.mend(passage.target, owner));
            }
            blame.all[owner as usize].squares += standing_room(&zones, &taken);
            sources.extend(taken.into_iter().map(Some));
            round += 1;
        }
        let owners = repairs.into_owners();
        Ok(Some(Self { zones, owners, all: blame.all }))
    }

    /// The index of the blockage that cuts a square off.
    pub(crate) fn of(&self, place: Place) -> Option<usize> {
        self.owners[self.zones.of(place)?.index()].map(|owner| owner as usize)
    }
}

/// The blockages so far, and what is needed to look behind each new one for its own cause.
struct Blame<'a> {
    plan: &'a Plan,
    plays: &'a Plays,
    /// The squares that some play gets to, divided when first needed.
    reached: Option<Option<Zones>>,
    dangling: Option<ThingKey>,
    all: Vec<Blockage>,
}

impl Blame<'_> {
    /// Returns the index of the blockage, or of what it comes down to.
    fn add(
        &mut self,
        mut blockage: Blockage,
        looks_meant: bool,
        cancel: &Cancel,
    ) -> Result<u32, Cancelled> {
        let Self { plan, plays, .. } = *self;
        if let Obstacle::Gate(gate) = blockage.obstacle
            && self.all.len() < MOST_TRACED
        {
            if self.reached.is_none() {
                self.reached = Some(Zones::divide(
                    plan,
                    |floor| plays.reached_on(plan, floor.handle),
                    cancel,
                )?);
            }
            if let Some(reached) = self.reached.as_ref().and_then(Option::as_ref)
                && let Some(ledge) = stranded::ledge(plan, reached, gate, blockage.from)
            {
                return Ok(self.index_of(Blockage {
                    is_way_back: true,
                    ..self::blockage(plan, reached, ledge, &[])
                }));
            }
        }
        // With only a back door or bare rock to blame, the way in was probably the one that now
        // leads nowhere.
        if let Some(key) = self.dangling.filter(|_| looks_meant) {
            let at = plan.thing(key).place();
            blockage = Blockage {
                from: at,
                to: at,
                obstacle: Obstacle::Dangling(key),
                along: Vec::new(),
                ..blockage
            };
            return Ok(self.index_of(blockage));
        }
        self.all.push(blockage);
        Ok(self.all.len() as u32 - 1)
    }

    /// Adds a blockage, unless it is there already.
    fn index_of(&mut self, blockage: Blockage) -> u32 {
        let known = self
            .all
            .iter()
            .position(|known| (known.from, known.to) == (blockage.from, blockage.to));
        if let Some(index) = known {
            return index as u32;
        }
        self.all.push(blockage);
        self.all.len() as u32 - 1
    }
}

/// The first stairs, pit or teleporter that the party comes to, whose far end is gone or lies in
/// rock.
fn dangling(plan: &Plan, plays: &Plays) -> Option<ThingKey> {
    let leads_nowhere = |thing: &Thing| {
        let far = plan.landing(thing).or_else(|| plan.far_end(thing));
        (thing.local_to().is_some() || thing.wants_landing())
            && far.is_none_or(|far| !plan.floor(far.floor).is_open(far.square))
    };
    let is_at_hand = |thing: &Thing| {
        plays.may_stand(thing.place())
            || thing.at.sides().iter().any(|side| plays.may_stand(side.on(thing.floor)))
    };
    let mut things = plan.floors().flat_map(|floor| floor.things());
    things.find(|(_, thing)| leads_nowhere(thing) && is_at_hand(thing)).map(|(key, _)| key)
}

/// The gate that stops the party in a passage, if some play comes to it and to enough of its triggers.
fn workable_gate(plan: &Plan, plays: &Plays, stopped: &ZonePassage) -> Option<ThingKey> {
    let Some(Obstacle::Gate(gate)) = stopped.obstacle else { return None };
    let is_reached = |trigger| plays.may_reach(plan, plan.thing(trigger));
    let can_work_it = stopped.source.is_none() && openers::can_move(plan, gate, is_reached);
    can_work_it.then_some(gate)
}

/// Whether an obstacle beyond another blockage is a blockage of its own. A ledge or glass is not,
/// since the party is stopped before it gets there.
fn stands_alone(plan: &Plan, passage: &ZonePassage) -> bool {
    match passage.obstacle {
        Some(Obstacle::Gate(gate)) => plan.circuit().gate(gate).has_opener(),
        Some(Obstacle::Refusal(_)) | None => false,
        Some(_) => true,
    }
}

fn blockage(plan: &Plan, zones: &Zones, passage: &ZonePassage, group: &[ZonePassage]) -> Blockage {
    let is_near = |other: &Place| {
        other.floor == passage.to.floor
            && (1..=LONGEST_EDGE).contains(&other.square.distance(passage.to.square))
    };
    Blockage {
        from: passage.from,
        to: passage.to,
        obstacle: passage.obstacle.unwrap_or(Obstacle::Sealed),
        looks_mistaken: suspects::looks(plan, passage) >= suspects::Looks::Mistaken,
        is_one_square: zones.facts[passage.target.index()].squares == 1,
        along: group.iter().map(|other| other.to).filter(is_near).collect(),
        is_way_back: false,
        parted_gate: None,
        short_timer: None,
        squares: 0,
    }
}

fn standing_room(zones: &Zones, taken: &[Zone]) -> usize {
    taken
        .iter()
        .map(|zone| zones.facts[zone.index()])
        .filter(|zone| zone.can_stand)
        .map(|zone| zone.squares)
        .sum()
}
