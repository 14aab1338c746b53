//! The pace in words, as the command line, the editor and the page all say it.

use super::{Aside, Beat, Pace, PaceRow, StretchWithoutRest};
use crate::plan::Plan;
use crate::sheet::{Thing, ThingKey, words};
use crate::travel::play::Necessity;

impl Beat {
    /// One word for it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Start => "start",
            Self::Fight { .. } => "fight",
            Self::Rest => "rest",
            Self::Loot => "loot",
            Self::TimedGate { .. } => "timed",
            Self::Exit => "exit",
        }
    }
}

impl Aside {
    /// Why a rest does not end a stretch, although the party can walk to it.
    pub fn drawback(self) -> Option<&'static str> {
        match self {
            Self::Guarded(_) => Some("behind a fight"),
            Self::OneWay(_) => Some("one way"),
            Self::Walk(_) | Self::Beyond => None,
        }
    }
}

impl PaceRow {
    /// Its thing, and what that holds: `the pack "Watch": 2 goblins and an ogre`.
    pub fn title(&self, plan: &Plan) -> String {
        let thing = plan.thing(self.thing);
        match contents(plan, thing) {
            contents if contents.is_empty() => thing.called(),
            contents => format!("{}: {contents}", thing.called()),
        }
    }

    /// What else there is to say: `optional, 12 steps aside`, or `2 moves to spare`.
    pub fn remark(&self) -> String {
        let mut parts = Vec::new();
        match self.beat {
            Beat::Fight { necessity, .. } => parts.push(necessity.name().to_owned()),
            Beat::TimedGate { spare } => {
                parts.push(format!("{} to spare", words::count(spare, "move")))
            }
            Beat::Start | Beat::Rest | Beat::Loot | Beat::Exit => {}
        }
        if let Some(aside) = self.aside {
            parts.push(match aside.steps() {
                Some(steps) => format!("{} aside", words::count(steps, "step")),
                None => "aside".to_owned(),
            });
            parts.extend(aside.drawback().map(str::to_owned));
        }
        parts.join(", ")
    }
}

impl Pace {
    /// `195 steps, with 3 forced fights and 2 optional`, or why there is no play.
    pub fn summary(&self, plan: &Plan) -> String {
        let play = match &self.play {
            Ok(play) => play,
            Err(why) => return why.clone(),
        };
        let mut packs = plan.packs();
        packs.retain(|pack| plan.thing(*pack).is_trigger());
        let (lost, packs): (Vec<_>, Vec<_>) = packs.into_iter().partition(|it| {
            self.out_of_reach.contains(it)
                && self.fights.necessity(*it) == Some(Necessity::Optional)
        });
        let count = |necessity| {
            packs.iter().filter(|pack| self.fights.necessity(**pack) == Some(necessity)).count()
        };
        let mut fights = vec![match count(Necessity::Forced) {
            _ if packs.is_empty() && lost.is_empty() => "no fights".to_owned(),
            0 => "no forced fights".to_owned(),
            forced => words::count(forced, "forced fight"),
        }];
        for necessity in [Necessity::Optional, Necessity::NotProven] {
            if count(necessity) > 0 {
                fights.push(format!("{} {}", count(necessity), necessity.name()));
            }
        }
        if !lost.is_empty() {
            fights.push(format!("{} out of reach", lost.len()));
        }
        format!("{}, with {}", words::large_count(play.moves.len(), "step"), words::list(fights))
    }

    /// `refuge in 3 steps`, or why a pack has none.
    pub fn refuge_in_words(&self, plan: &Plan, pack: ThingKey) -> String {
        let mut members = plan.thing(pack).members.iter();
        match (self.refuge(pack), members.find(|it| !plan.rules().monsters.contains_key(*it))) {
            (Some(refuge), _) => format!("refuge in {}", words::count(refuge.steps(), "step")),
            (None, Some(name)) => format!("the rules have no {}", words::quoted(name.as_str())),
            (None, None) => "no refuge".to_owned(),
        }
    }

    /// `40 steps from the start to the rest at 3,3, with 2 fights of threat 9`.
    pub fn stretch_in_words(&self, plan: &Plan) -> Option<String> {
        let StretchWithoutRest { from, to, steps, fights, threat } = self.longest_stretch?;
        let [from, to] = [from, to].map(|index| match self.rows[index].beat {
            Beat::Start => "the start".to_owned(),
            Beat::Exit => "the exit".to_owned(),
            _ => plan.located(plan.thing(self.rows[index].thing)),
        });
        let fights = match fights {
            0 => "no fight".to_owned(),
            1 => format!("1 fight of threat {threat}"),
            _ => format!("{fights} fights of threat {threat} in all"),
        };
        Some(format!("{} from {from} to {to}, with {fights}", words::large_count(steps, "step")))
    }
}

/// A pack's members, and what it or a chest gives.
fn contents(plan: &Plan, thing: &Thing) -> String {
    let members = words::inventory(thing.members.iter().map(ToString::to_string));
    let gifts = words::inventory(thing.gives.iter().map(|gift| plan.item_name(gift)));
    if members.is_empty() || gifts.is_empty() {
        return members + &gifts;
    }
    format!("{members}, with {gifts}")
}
