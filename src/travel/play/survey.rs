//! The questions about what some play does, each put so that any search can answer it.

use std::collections::{BTreeMap, BTreeSet};

use fixedbitset::FixedBitSet;

use super::model::{Prepared, Transition};
use super::regions::Region;
use super::rules::{Happening, Op, Party};
use super::{PlayQuestion, exits};
use crate::sheet::{Place, ThingKey};
use crate::travel::falls::Carrier;

/// Whether some play comes to any of these situations.
pub(crate) struct ReachQuestion {
    pub situations: Vec<Situation>,
    /// The doors that the play must not have stepped onto.
    pub avoiding: Vec<ThingKey>,
    /// `None` until a search has settled it.
    pub answer: Option<bool>,
}

/// The party is in a region, and these ops would not refuse it.
pub(crate) struct Situation {
    /// `None` stands for any region.
    pub region: Option<Region>,
    pub ops: Vec<Op>,
}

/// A question by its place in [`PlaySurvey::questions`].
type QuestionId = usize;

/// A door that waits for triggers, and two squares on either side of it.
struct Bypass {
    door: ThingKey,
    sides: [Place; 2],
    /// Whether each is reached without the door.
    questions: [QuestionId; 2],
}

#[derive(Default)]
pub(crate) struct PlaySurvey {
    /// The first asks whether a goal is reached.
    pub questions: Vec<ReachQuestion>,
    regions: Vec<(Region, QuestionId)>,
    /// The squares of the pits and teleporters, and whether they carry the party.
    passed: Vec<(Place, QuestionId)>,
    /// The doors and covers that are meant to open, and whether they do.
    opening: Vec<(ThingKey, QuestionId)>,
    bypasses: Vec<Bypass>,
    /// Whether an exit is reached without a secret door.
    without_secrets: Option<QuestionId>,
    /// Whether it is reached without each one. No verdict waits for these.
    without_each_secret: Vec<(ThingKey, QuestionId)>,
}

impl Situation {
    fn in_region(region: Region) -> Self {
        Self { region: Some(region), ops: Vec::new() }
    }

    /// Being on any square of a region, racing or not.
    fn all_in(sheet: &Prepared, region: Region) -> Vec<Self> {
        sheet.regions.with_racing(region).map(Self::in_region).collect()
    }

    fn before(transition: &Transition) -> Self {
        Self { region: Some(transition.from), ops: transition.ops.clone() }
    }
}

impl PlaySurvey {
    /// Asks only whether a goal is reached.
    pub(crate) fn of_goal(sheet: &Prepared) -> Self {
        let mut survey = Self::default();
        survey.ask(sheet, sheet.model.goals().map(Situation::in_region).collect(), Vec::new());
        survey
    }

    /// Asks all that the checks need, and answers no to whatever the bound rules out.
    pub(crate) fn of(sheet: &Prepared) -> Self {
        let mut survey = Self::of_goal(sheet);
        let bound = sheet.bound.regions.ones().map(|index| Region(index as u32));
        for region in BTreeSet::from_iter(bound.map(|it| sheet.regions.resting(it))) {
            let question = survey.ask(sheet, Situation::all_in(sheet, region), Vec::new());
            survey.regions.push((region, question));
        }
        survey.ask_what_carries(sheet);
        survey.ask_what_opens(sheet);
        survey.ask_about_secrets(sheet);
        survey.ask_about_bypasses(sheet);
        survey
    }

    fn ask(
        &mut self,
        sheet: &Prepared,
        mut situations: Vec<Situation>,
        avoiding: Vec<ThingKey>,
    ) -> QuestionId {
        situations.retain(|it| it.region.is_none_or(|region| sheet.bound.regions[region.index()]));
        let answer = if situations.is_empty() { Some(false) } else { None };
        self.questions.push(ReachQuestion { situations, avoiding, answer });
        self.questions.len() - 1
    }

    fn ask_what_carries(&mut self, sheet: &Prepared) {
        let mut carrying = BTreeMap::<Place, Vec<Situation>>::new();
        let mut add = |carrier: Carrier, situation| {
            // There may be a great deal of air, and it matters only where it fires a trigger.
            let floor = sheet.plan.floor(carrier.from.floor);
            if carrier.gate.is_some() || !floor.triggers_fired_from(carrier.from.square).is_empty()
            {
                carrying.entry(carrier.from).or_default().push(situation);
            }
        };
        for happening in Party::begin(sheet.machine, sheet.plan, sheet.start).1 {
            if let Happening::Carried(carrier) = happening {
                add(carrier, Situation::in_region(sheet.model.start.region));
            }
        }
        for (_, transition) in sheet.bound.made(sheet.model) {
            for &carrier in &transition.carriers {
                add(carrier, Situation::before(transition));
            }
        }
        for (place, situations) in carrying {
            let question = self.ask(sheet, situations, Vec::new());
            self.passed.push((place, question));
        }
    }

    fn ask_what_opens(&mut self, sheet: &Prepared) {
        let plan = sheet.plan;
        let mut opening = BTreeMap::new();
        for gate in sheet.machine.moving_gates() {
            let is_shut_barrier = plan.thing(gate).kind.is_barrier() && !plan.starts_open(gate);
            if is_shut_barrier && plan.circuit().gate(gate).has_opener() {
                opening.insert(gate, situations_of_being_open(sheet, gate));
            }
        }
        // A door that the party steps onto is open, even if that step shuts it again.
        for (_, transition) in sheet.bound.made(sheet.model) {
            for barrier in &transition.barriers {
                if let Some(situations) = opening.get_mut(barrier) {
                    situations.push(Situation::before(transition));
                }
            }
        }
        // A free bit keeps its first value in the search, so the moves that would set it are asked for.
        let mut setting = BTreeMap::<_, Vec<_>>::new();
        for (_, transition) in sheet.bound.made(sheet.model) {
            for bit in transition.free_bits_left_set() {
                setting.entry(bit).or_default().push(transition);
            }
        }
        for (gate, mut situations) in opening {
            let moves = sheet.machine.bit_of_gate(gate).and_then(|bit| setting.get(&bit));
            situations.extend(moves.into_iter().flatten().map(|it| Situation::before(it)));
            let question = self.ask(sheet, situations, Vec::new());
            self.opening.push((gate, question));
        }
    }

    fn ask_about_secrets(&mut self, sheet: &Prepared) {
        let things = sheet.plan.sheet().things.iter();
        let secrets: Vec<_> = things.filter(|(_, it)| it.secret).map(|(key, _)| *key).collect();
        if !secrets.is_empty() && exits(sheet.plan).next().is_some() {
            let situations = sheet.model.goals().map(Situation::in_region).collect();
            self.without_secrets = Some(self.ask(sheet, situations, secrets));
        }
    }

    /// Once it is known that an exit needs some secret door, asks which.
    pub(crate) fn ask_which_secrets(&mut self, sheet: &Prepared) {
        let Some(all) = self.without_secrets.filter(|_| self.needs_secret()) else { return };
        self.without_each_secret.clear();
        for door in self.questions[all].avoiding.clone() {
            let situations = sheet.model.goals().map(Situation::in_region).collect();
            let question = self.ask(sheet, situations, vec![door]);
            self.without_each_secret.push((door, question));
        }
    }

    fn ask_about_bypasses(&mut self, sheet: &Prepared) {
        let plan = sheet.plan;
        let is_in_bound =
            |it: &Region| sheet.regions.with_racing(*it).any(|it| sheet.bound.regions[it.index()]);
        let may_reach = |it| sheet.regions.of(it).filter(is_in_bound);
        for (door, gate) in plan.circuit().gates() {
            let thing = plan.thing(door);
            let floor = plan.floor(thing.floor);
            if !gate.waits_for_triggers() || !floor.is_open(thing.at) {
                continue;
            }
            let mut asked = Vec::new();
            for sides in floor.sides_of_door(door) {
                let sides = sides.map(|side| side.on(thing.floor));
                if let [Some(near), Some(far)] = sides.map(may_reach)
                    && !asked.contains(&[near, far])
                {
                    asked.push([near, far]);
                    let questions = [near, far]
                        .map(|side| self.ask(sheet, Situation::all_in(sheet, side), vec![door]));
                    self.bypasses.push(Bypass { door, sides, questions });
                }
            }
        }
    }

    /// The doors that some question avoids.
    pub(crate) fn watched_doors(&self) -> BTreeSet<ThingKey> {
        self.questions.iter().flat_map(|question| &question.avoiding).copied().collect()
    }

    pub(crate) fn reaches_a_goal(&self) -> Option<bool> {
        self.questions[0].answer
    }

    /// Settles the goal, and what follows from it, without a search of all plays.
    pub(crate) fn answer_goal(&mut self, is_reached: bool, model_goals: &FixedBitSet) {
        self.questions[0].answer = Some(is_reached);
        for &(region, question) in &self.regions {
            if !is_reached && model_goals[region.index()] {
                self.questions[question].answer = Some(false);
            }
        }
    }

    pub(crate) fn question_on_secrets(&mut self) -> Option<&mut ReachQuestion> {
        Some(&mut self.questions[self.without_secrets?])
    }

    /// Settles the bypasses, from a list of all the doors that have one.
    pub(crate) fn answer_bypasses(&mut self, found: &[(ThingKey, [Place; 2])]) {
        let found = BTreeSet::from_iter(found);
        for bypass in &self.bypasses {
            let is_found = found.contains(&(bypass.door, bypass.sides));
            for question in bypass.questions {
                self.questions[question].answer = Some(is_found);
            }
        }
    }

    fn answer(&self, question: QuestionId) -> Option<bool> {
        self.questions[question].answer
    }

    /// Those of the subjects that have not been ruled out.
    fn possible<T: Copy>(&self, subjects: &[(T, QuestionId)]) -> impl Iterator<Item = T> {
        let possible = subjects.iter().filter(|(_, it)| self.answer(*it) != Some(false));
        possible.map(|(subject, _)| *subject)
    }

    pub(crate) fn regions_maybe_reached(&self, count: usize) -> FixedBitSet {
        let mut regions = FixedBitSet::with_capacity(count);
        regions.extend(self.possible(&self.regions).map(Region::index));
        regions
    }

    pub(crate) fn squares_maybe_passed(&self) -> BTreeSet<Place> {
        self.possible(&self.passed).collect()
    }

    pub(crate) fn never_opening(&self) -> Vec<ThingKey> {
        self.ruled_out(&self.opening)
    }

    fn ruled_out(&self, things: &[(ThingKey, QuestionId)]) -> Vec<ThingKey> {
        let ruled_out = things.iter().filter(|(_, it)| self.answer(*it) == Some(false));
        ruled_out.map(|(thing, _)| *thing).collect()
    }

    pub(crate) fn needs_secret(&self) -> bool {
        self.reaches_a_goal() == Some(true)
            && self.without_secrets.is_some_and(|it| self.answer(it) == Some(false))
    }

    pub(crate) fn needed_secrets(&self) -> Vec<ThingKey> {
        self.ruled_out(&self.without_each_secret)
    }

    pub(crate) fn bypassed(&self) -> Vec<(ThingKey, [Place; 2])> {
        let found = self.bypasses.iter().filter(|it| self.is_bypass(it) == Some(true));
        let mut doors: Vec<_> = found.map(|it| (it.door, it.sides)).collect();
        doors.dedup_by_key(|(door, _)| *door);
        doors
    }

    fn is_bypass(&self, bypass: &Bypass) -> Option<bool> {
        match bypass.questions.map(|question| self.answer(question)) {
            [Some(false), _] | [_, Some(false)] => Some(false),
            [Some(true), Some(true)] => Some(true),
            _ => None,
        }
    }

    /// What has not been settled, leaving the traps aside.
    pub(crate) fn unproven(&self) -> Vec<PlayQuestion> {
        let is_open = |question: QuestionId| self.answer(question).is_none();
        let mut unproven = Vec::new();
        if self.reaches_a_goal().is_none() {
            unproven.push(PlayQuestion::WayOut);
        }
        let mut plain = self.questions[1..].iter().filter(|it| it.avoiding.is_empty());
        if plain.any(|question| question.answer.is_none()) {
            unproven.push(PlayQuestion::Reach);
        }
        if let Some(question) = self.without_secrets
            && self.reaches_a_goal() != Some(false)
            && self.answer(question) != Some(true)
            && (is_open(question) || self.reaches_a_goal().is_none())
        {
            unproven.push(PlayQuestion::Secret);
        }
        if self.bypasses.iter().any(|bypass| self.is_bypass(bypass).is_none()) {
            unproven.push(PlayQuestion::Bypass);
        }
        unproven
    }
}

/// With the party off the gate's plates, and then on each of them.
fn situations_of_being_open(sheet: &Prepared, gate: ThingKey) -> Vec<Situation> {
    let mut ways = vec![(None, sheet.machine.is_open(gate, None))];
    for &holder in sheet.plan.circuit().gate(gate).holders() {
        let holder = sheet.plan.thing(holder);
        let place = holder.place();
        if let Some(region) = sheet.regions.of(place).filter(|_| holder.is_plate()) {
            for region in sheet.regions.with_racing(region) {
                ways.push((Some(region), sheet.machine.is_open(gate, place)));
            }
        }
    }
    ways.retain(|(_, cond)| sheet.bound.may_hold(cond));
    ways.into_iter()
        .map(|(region, cond)| Situation { region, ops: vec![Op::Require(cond)] })
        .collect()
}
