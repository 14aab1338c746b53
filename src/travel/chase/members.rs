//! The monsters of a chase: how each moves, and when it has caught the party.

use std::collections::BTreeMap;
use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::scent::Scent;
use super::{Chase, Flight, flights};
use crate::plan::Plan;
use crate::sheet::{Kind, Name, Place, Rect, ThingKey};
use crate::travel::{Body, Gates, Mover, PitRule, Stop};

/// One monster of a pack.
#[derive(Debug, Clone)]
pub struct Member {
    pub body: Arc<Body>,
    pub pack: ThingKey,
    pub at: Place,
    /// What refused its last move.
    pub stop: Option<Stop>,
    /// Whether it is on the party's square, or one move would take it there.
    pub has_caught: bool,
}

impl Chase {
    /// Whether the party has fought a monster's pack, which takes the monster out of the chase.
    pub(crate) fn has_fought(&self, member: &Member) -> bool {
        self.party.has_fired(&self.machine, member.pack)
    }

    /// The monsters whose packs have not been fought.
    pub(crate) fn chasers(&self) -> impl Iterator<Item = &Member> {
        let packs = self.members.chunk_by(|one, next| one.pack == next.pack);
        packs.filter(|pack| !self.has_fought(&pack[0])).flatten()
    }

    /// The gates as the monsters find them.
    fn monster_gates(&self, plan: &Plan) -> Gates {
        let mut gates = self.party.gates(&self.machine, PitRule::AsTheyAre);
        // A cover that the party has unlocked is still a lid, which monsters cannot lift.
        gates.forced.retain(|gate, _| plan.thing(*gate).kind != Kind::Cover);
        gates
    }

    /// Notes which monsters have caught the party before anyone has moved.
    pub(super) fn note_first_catches(&mut self, plan: &Plan) {
        let gates = &self.monster_gates(plan);
        for member in &mut self.members {
            let mover = Mover { plan, body: &member.body, gates };
            member.has_caught = lunge(mover, member.at, self.party.at) == Some(Ok(()));
        }
    }

    /// A scent for each sort of monster, and one for the party's own size with every door open.
    fn scents(&self, plan: &Plan, gates: &Gates) -> (BTreeMap<Name, Scent>, Option<Scent>) {
        let mut sorts = BTreeMap::<_, (&Body, FxHashSet<_>)>::new();
        if !self.uses_routes {
            return (BTreeMap::new(), None);
        }
        for member in self.chasers() {
            sorts
                .entry(&member.body.name)
                .or_insert_with(|| (&member.body, FxHashSet::default()))
                .1
                .insert(member.at);
        }
        let spread =
            |body, gates, wanted| Scent::spread(Mover { plan, body, gates }, self.party.at, wanted);
        let party = Body::party(plan.rules());
        let everyone = sorts.values().flat_map(|(_, at)| at).copied().collect();
        let trail = Some(spread(&party, Gates::OPEN, everyone));
        (
            sorts
                .into_iter()
                .map(|(name, (body, at))| (name.clone(), spread(body, gates, at)))
                .collect(),
            trail,
        )
    }

    /// Returns each member that changed, as it was.
    pub(super) fn advance_members(&mut self, plan: &Plan) -> Vec<(usize, Member)> {
        if self.members.is_empty() {
            return Vec::new();
        }
        let gates = self.monster_gates(plan);
        let party = self.party.at;
        let (scents, trail) = self.scents(plan, &gates);
        let mut changed = Vec::new();
        for index in 0..self.members.len() {
            let member = &self.members[index];
            if self.has_fought(member) {
                continue;
            }
            let mover = Mover { plan, body: &member.body, gates: &gates };
            // With no route of its own, it goes the party's way as far as it can, which shows what
            // stops it.
            let mut ways = scents.get(&member.body.name).into_iter().chain(&trail);
            let next = match ways.find_map(|scent| scent.follow(mover, member.at)) {
                Some(next) => mover.stand_at(member.at).and(next),
                None => {
                    let stairs = self.left_by.get(&member.at.floor).copied();
                    advance(&mover, member.at, party, stairs)
                }
            };
            let at = match next {
                Ok(next) if next != party || next.floor != member.at.floor => next,
                _ => member.at,
            };
            let lunge = lunge(mover, at, party);
            let has_caught = lunge == Some(Ok(()));
            let stop = match lunge {
                Some(Ok(())) => None,
                Some(Err(stop)) if at == member.at => Some(next.err().unwrap_or(stop)),
                _ => next.err(),
            };
            if (at, stop, has_caught) != (member.at, member.stop, member.has_caught) {
                let now = Member { at, stop, has_caught, ..member.clone() };
                changed.push((index, std::mem::replace(&mut self.members[index], now)));
            }
        }
        changed.shrink_to_fit();
        changed
    }
}

/// Whether a monster could move onto the party's square. `None` if that is more than a move away.
fn lunge(mover: Mover, at: Place, party: Place) -> Option<Result<(), Stop>> {
    if at == party {
        return Some(Ok(()));
    }
    if at.floor != party.floor || !Rect::of(party.square).widened(1).contains(at.square) {
        return None;
    }
    let floor = mover.plan.floor(at.floor);
    Some(mover.stand_at(at).and_then(|()| mover.go(floor, at.square, party.square)))
}

/// Where a monster that charges in a straight line goes next. It stays put on a floor that the party
/// never left.
fn advance(mover: &Mover, at: Place, party: Place, stairs: Option<Flight>) -> Result<Place, Stop> {
    let floor = mover.plan.floor(at.floor);
    let target = match stairs {
        _ if at.floor == party.floor => party.square,
        Some((square, far)) if square == at.square => {
            let flight = flights(*mover, at).find(|flight| flight.to == far);
            return flight.map_or(Ok(at), |flight| flight.outcome.map(|()| far));
        }
        Some((square, _)) => square,
        None => at.square,
    };
    let Some(next) = at.square.line_to(target).next() else { return Ok(at) };
    mover.stand_at(at)?;
    mover.go(floor, at.square, next)?;
    Ok(next.on(at.floor))
}
