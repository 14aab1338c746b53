//! The monsters of a chase in words: who is where, who has caught the party, and who is stopped.

use std::collections::BTreeMap;

use crate::plan::Plan;
use crate::sheet::{Place, words};
use crate::travel::chase::{Chase, Member};

/// The monsters that are on one square and in one state.
pub(crate) struct Crowd<'a> {
    pub at: Place,
    pub state: CrowdState,
    pub members: Vec<&'a Member>,
}

/// In the order in which crowds are listed.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum CrowdState {
    HasCaught,
    Chasing,
    /// With the code of the reason.
    Stopped(&'static str),
    /// Its crowd is listed on its pack's square.
    Fought,
}

impl CrowdState {
    pub(crate) fn words(self) -> String {
        match self {
            Self::HasCaught => "caught you".to_owned(),
            Self::Chasing => "chasing".to_owned(),
            Self::Stopped(code) => format!("stopped ({code})"),
            Self::Fought => "fought".to_owned(),
        }
    }
}

impl Crowd<'_> {
    /// Each sort of monster in it, as `rat` or `2 goblins`, with how many that is.
    pub(crate) fn names(&self) -> Vec<(String, usize)> {
        let sorts = words::tally(self.members.iter().map(|member| member.body.name.as_str()));
        sorts.into_iter().map(|(name, count)| (words::bare_or_count(count, name), count)).collect()
    }
}

/// Every monster of a chase. Those that have caught the party come first, then the others on its
/// floor from the nearest, then those on other floors, and last those that it has fought.
pub(crate) fn crowds<'a>(plan: &Plan, chase: &'a Chase) -> Vec<Crowd<'a>> {
    let mut groups = BTreeMap::<_, Vec<_>>::new();
    for member in &chase.members {
        let group = match member.stop {
            _ if chase.has_fought(member) => (plan.thing(member.pack).place(), CrowdState::Fought),
            _ if member.has_caught => (member.at, CrowdState::HasCaught),
            Some(stop) => (member.at, CrowdState::Stopped(stop.reason.code())),
            None => (member.at, CrowdState::Chasing),
        };
        groups.entry(group).or_default().push(member);
    }
    let party = chase.party.at;
    let mut crowds: Vec<_> =
        groups.into_iter().map(|((at, state), members)| Crowd { at, state, members }).collect();
    crowds.sort_by_key(|crowd| {
        (
            crowd.state == CrowdState::Fought,
            crowd.state != CrowdState::HasCaught,
            crowd.at.floor != party.floor,
            crowd.at.square.distance(party.square),
        )
    });
    crowds
}

/// `the ogre and 2 goblins`, if anyone has caught the party. Of many sorts, it names the largest.
pub(crate) fn catchers(chase: &Chase) -> Option<String> {
    const MOST_SORTS: usize = 3;
    let catchers: Vec<_> = chase.chasers().filter(|member| member.has_caught).collect();
    let largest = catchers.iter().max_by_key(|member| (member.body.class, member.body.height))?;
    let sorts = words::tally(catchers.iter().map(|member| &member.body.name));
    if sorts.len() > MOST_SORTS {
        let others = words::large_count(catchers.len() - 1, "other");
        return Some(format!("the {} and {others}", largest.body.name));
    }
    Some(words::list(sorts.into_iter().map(|(name, count)| match count {
        1 => format!("the {name}"),
        _ => words::count(count, name.as_str()),
    })))
}
