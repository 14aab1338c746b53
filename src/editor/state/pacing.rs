//! What the editor knows of how the sheet plays: which fights are forced, the pace, and a refuge.
//!
//! A report stays on the screen while the next is pending, when its things may be gone. So each has
//! its words ready, and never looks anything up in the open sheet.

use std::sync::Arc;

use crate::checks::Revision;
use crate::plan::Plan;
use crate::sheet::{Name, Place, ThingKey, words};
use crate::travel::Stop;
use crate::travel::pace::{Aside, Beat, Pace, Shelter};
use crate::travel::play::{Fights, Necessity, UnlockOrder};

#[derive(Default)]
pub struct Pacing {
    /// It is found after each verdict, whatever is shown.
    pub fights: Option<FightReport>,
    pub shows_panel: bool,
    pub report: Option<PaceReport>,
    /// The row that was last gone to, by its index.
    pub chosen_row: Option<usize>,
    /// The pack from which the map shows where the party is safe.
    pub fled_pack: Option<ThingKey>,
    pub refuge: Option<RefugeReport>,
    /// How often the panel or a refuge has been put away. Showing it again takes a new job, even if
    /// no frame came between.
    pub(in crate::editor) dismissals: u64,
}

/// Which packs were forced at one play revision.
pub struct FightReport {
    pub revision: Revision,
    pub fights: Arc<Fights>,
    /// Each pack that has members, by the squares where the party meets it.
    packs: Vec<(Vec<Place>, Necessity)>,
}

/// The pace at one revision.
pub struct PaceReport {
    pub revision: Revision,
    pub pace: Pace,
    pub summary: String,
    /// The longest stretch with no rest.
    pub stretch: Option<String>,
    /// How many forced fights have no refuge.
    pub cornered: usize,
    /// One for each row of the pace.
    pub texts: Vec<RowText>,
}

pub struct RowText {
    pub title: String,
    /// For a fight, how far its refuge is. For a rest, why it does not count.
    pub note: Option<String>,
}

/// Where the party was safe from one pack, at one play revision.
pub struct RefugeReport {
    pub revision: Revision,
    pub pack: ThingKey,
    /// The nearest safe square and the steps to it, or that there is none.
    pub summary: String,
    /// One for each sort of monster in the pack, if there is a refuge.
    pub pursuers: Vec<Pursuer>,
    shelter: Shelter,
    /// The plan that `shelter` was found in.
    plan: Plan,
}

/// What keeps one sort of monster from a refuge.
pub struct Pursuer {
    pub name: Name,
    pub stop: Option<Stop>,
    /// `stopped at 4,1`, or `cannot follow` where there is no one square that stops it.
    pub fate: String,
    pub reason: String,
}

impl Pacing {
    /// The row of the thing at a place. Of several, it is the one that was last gone to.
    pub(crate) fn row_at(&self, place: Place) -> Option<usize> {
        let rows = &self.report.as_ref()?.pace.rows;
        let chosen =
            self.chosen_row.filter(|it| rows.get(*it).is_some_and(|row| row.place == place));
        chosen.or_else(|| rows.iter().position(|row| row.place == place))
    }

    pub(in crate::editor) fn shut_panel(&mut self) {
        if self.shows_panel {
            self.dismissals += 1;
        }
        self.shows_panel = false;
        self.report = None;
        self.chosen_row = None;
    }

    pub(in crate::editor) fn hide_refuge(&mut self) {
        if self.fled_pack.is_some() {
            self.dismissals += 1;
        }
        self.fled_pack = None;
        self.refuge = None;
    }
}

impl FightReport {
    pub(in crate::editor) fn new(plan: &Plan, revision: Revision, fights: Arc<Fights>) -> Self {
        let mut packs = Vec::new();
        for key in plan.packs() {
            let pack = plan.thing(key);
            if let Some(necessity) = fights.necessity(key)
                && !pack.members.is_empty()
            {
                packs.push((plan.meeting_places(key).collect(), necessity));
            }
        }
        Self { revision, fights, packs }
    }

    /// For each of so many stages, how many of the fights that can first be reached in it are
    /// forced, optional and not proven. Counts of none are left out.
    pub(crate) fn by_stage(
        &self,
        order: &UnlockOrder,
        stages: usize,
    ) -> Vec<Vec<(Necessity, usize)>> {
        let sorts = [Necessity::Forced, Necessity::Optional, Necessity::NotProven];
        let mut counts = vec![sorts.map(|sort| (sort, 0)).to_vec(); stages];
        for (places, necessity) in &self.packs {
            let stage =
                order.first_stage(places.iter().copied()).and_then(|stage| counts.get_mut(stage));
            for (sort, count) in stage.into_iter().flatten() {
                if sort == necessity {
                    *count += 1;
                }
            }
        }
        for stage in &mut counts {
            stage.retain(|(_, count)| *count > 0);
        }
        counts
    }
}

impl PaceReport {
    pub(in crate::editor) fn new(plan: &Plan, revision: Revision, pace: Pace) -> Self {
        let mut texts = Vec::new();
        for row in &pace.rows {
            let note = match row.beat {
                Beat::Fight { .. } => Some(pace.refuge_in_words(plan, row.thing)),
                _ => row.aside.and_then(Aside::drawback).map(str::to_owned),
            };
            texts.push(RowText { title: row.title(plan), note });
        }
        Self {
            revision,
            summary: pace.summary(plan),
            stretch: pace.stretch_in_words(plan),
            cornered: pace.cornered().count(),
            texts,
            pace,
        }
    }
}

impl RefugeReport {
    pub(in crate::editor) fn new(
        plan: Plan,
        revision: Revision,
        pack: ThingKey,
        shelter: Shelter,
    ) -> Self {
        let thing = plan.thing(pack);
        let describe = |place| plan.sheet().describe(place, thing.floor);
        let named = plan.seen_from(thing, thing.floor);
        let unknown = thing.members.iter().find(|name| !plan.rules().monsters.contains_key(*name));
        let summary = match (&shelter.refuge, unknown) {
            (Some(refuge), _) => {
                let steps = words::count(refuge.steps(), "step");
                format!("at {}: {steps} from {named}", describe(refuge.at()))
            }
            (None, Some(name)) => {
                format!("not known: the rules have no monster {}", words::quoted(name.as_str()))
            }
            (None, None) => format!("none: {named} can follow wherever the party can go"),
        };
        let mut pursuers = Vec::new();
        for (body, stop) in &shelter.stops {
            let (fate, reason) = match stop {
                Some(stop) => {
                    (format!("stopped at {}", describe(stop.at)), stop.reason.message(&plan, body))
                }
                None => (
                    "cannot follow".to_owned(),
                    "only a pit or a teleporter leads there".to_owned(),
                ),
            };
            pursuers.push(Pursuer { name: body.name.clone(), stop: *stop, fate, reason });
        }
        Self { revision, pack, summary, pursuers, shelter, plan }
    }

    /// The party's way from the pack to the refuge. It is empty if there is no refuge.
    pub(crate) fn path(&self) -> &[Place] {
        self.shelter.refuge.as_ref().map_or(&[], |refuge| &refuge.path)
    }

    pub(crate) fn is_safe(&self, place: Place) -> bool {
        self.plan.sheet().floor(place.floor).is_some() && self.shelter.is_safe(&self.plan, place)
    }
}
