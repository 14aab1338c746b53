//! Folds each fault on play under the one mistake that it follows from.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use super::play::cut_off::{self, Beyond, CutOff, Unexplained};
use super::play::no_way_out::NoWayOut;
use super::run::Runner;
use super::{Fault, Subject};
use crate::plan::Plan;
use crate::sheet::{Kind, Place, Severity, Thing};
use crate::travel::play::{self, Blockage, Blockages, Obstacle, Plays};
use crate::travel::{Cancel, Cancelled, Reason};

/// Gives a cause to each of `faults` that has one, and adds a `cut-off` where no other fault marks
/// the place.
pub(super) fn fold(
    runner: &Runner,
    plays: &Plays,
    faults: &mut Vec<Fault>,
    cancel: &Cancel,
) -> Result<(), Cancelled> {
    let plan = runner.plan;
    let losses: Vec<_> = faults.iter().map(|fault| fault.violation.lost_squares(plan)).collect();
    if losses.iter().all(Vec::is_empty) {
        return Ok(());
    }
    let trial = |blockage: &Blockage, beyond| {
        cut_off::is_passed_once_mended(plan, blockage, beyond, cancel)
    };
    let Some(blockages) = Blockages::find(plan, plays, &trial, cancel)? else {
        faults.extend(runner.fault(&cut_off::CHECK, None, 0, Severity::Info, Unexplained));
        return Ok(());
    };
    let mut followers = BTreeMap::<_, Vec<_>>::new();
    for (index, lost) in losses.iter().enumerate() {
        let buried = lost.iter().find(|place| !plan.floor(place.floor).is_open(place.square));
        let in_rock = buried
            .and_then(|place| runner.faults_at(*place).find(|it| it.check.code == "thing-in-rock"));
        faults[index].cause =
            in_rock.filter(|cause| cause.severity <= faults[index].severity).map(Arc::new);
        if let Some(blockage) = lost.iter().find_map(|place| blockages.of(*place)) {
            followers.entry(blockage).or_default().push(index);
        }
    }
    for fault in faults.iter_mut().filter(|fault| fault.check.code == "bad-landing") {
        let Subject::Thing(key) = fault.subject else { continue };
        let gate = plan.thing(key);
        let far = plan.landing(gate);
        let is_cause = |it: &Fault| match far {
            Some(_) => it.check.code == "thing-in-rock" && gate.to.is_some(),
            None => it.check.code == "broken-link" && it.subject == Subject::Thing(key),
        };
        let cause = runner.faults_at(far.unwrap_or(gate.place())).find(is_cause);
        fault.cause = cause.filter(|cause| cause.severity <= fault.severity).map(Arc::new);
    }
    let on_play = faults
        .iter()
        .enumerate()
        .filter_map(|(index, fault)| Some(((fault.at?, fault.check.code), index)));
    let mut finder = CauseFinder {
        runner,
        on_play: on_play.collect(),
        causes: BTreeSet::new(),
        keyless: BTreeMap::new(),
    };
    let mut beyond = count_beyond(plan, plays, &blockages);
    let mut silenced = BTreeSet::<usize>::new();
    for (number, mut followers) in followers {
        let blockage = &blockages.all[number];
        for &index in &followers {
            let fault = &mut faults[index];
            if let (Subject::Thing(exit), "no-way-out") = (fault.subject, fault.check.code) {
                fault.violation = Arc::new(NoWayOut { exit, short_timer: blockage.short_timer });
            }
        }
        let worst =
            followers.iter().map(|index| faults[*index].severity).min().unwrap_or(Severity::Info);
        let cause = match finder.marking(blockage, faults, worst) {
            Some(cause) => cause,
            // That a room is not joined to anything says no more than its one fault does.
            None if followers.len() == 1 && CutOff::is_only_rock(blockage) => continue,
            None => {
                let gates = followers
                    .iter()
                    .filter(|index| faults[**index].check.code == "never-opens")
                    .count();
                let beyond = Beyond { gates, ..beyond.remove(&number).unwrap_or_default() };
                let cut_off = CutOff { blockage: blockage.clone(), beyond };
                let at = cut_off.place(plan);
                if cut_off::CHECK.is_allowed(plan, at) {
                    silenced.extend(
                        followers
                            .iter()
                            .filter(|index| faults[**index].severity != Severity::Error),
                    );
                }
                let Some(cause) = runner.fault(&cut_off::CHECK, Some(at), number, worst, cut_off)
                else {
                    continue;
                };
                faults.push(cause.clone());
                Arc::new(cause)
            }
        };
        followers.retain(|index| {
            !finder.causes.contains(index) && cause.severity <= faults[*index].severity
        });
        for index in followers {
            faults[index].cause.get_or_insert_with(|| Arc::clone(&cause));
        }
    }
    let mut numbers = 0_usize..;
    faults.retain(|_| numbers.next().is_some_and(|index| !silenced.contains(&index)));
    Ok(())
}

/// Finds the faults that stand at blockages already.
struct CauseFinder<'a> {
    runner: &'a Runner<'a>,
    /// The index of each fault on play, by its place and code.
    on_play: BTreeMap<(Place, &'static str), usize>,
    /// Those that have been made causes, and so cannot be folded.
    causes: BTreeSet<usize>,
    /// For each type of key that the sheet lacks, the fault of its first lock.
    keyless: BTreeMap<String, Arc<Fault>>,
}

impl CauseFinder<'_> {
    /// The fault that says what is wrong at a blockage, if there is one that is at least as severe
    /// as `worst`.
    fn marking(
        &mut self,
        blockage: &Blockage,
        faults: &[Fault],
        worst: Severity,
    ) -> Option<Arc<Fault>> {
        let plan = self.runner.plan;
        let ends = [blockage.from, blockage.to];
        let local = |places: &[Place], codes: &[&str]| {
            let is_about_it = |fault: &Fault| match (blockage.obstacle, fault.subject) {
                (Obstacle::LoneStairs(_), Subject::Thing(key)) => {
                    plan.thing(key).kind.leads_elsewhere()
                }
                _ => true,
            };
            let mut found = places.iter().flat_map(|place| self.runner.faults_at(*place));
            found
                .find(|it| {
                    codes.contains(&it.check.code) && it.severity <= worst && is_about_it(it)
                })
                .map(Arc::new)
        };
        let gate = match blockage.obstacle {
            Obstacle::Refusal(Reason::UnknownRule(key)) => {
                return local(&[plan.thing(key).place()], &["unknown-rule"]);
            }
            Obstacle::Refusal(Reason::CrawlStep(_)) => return local(&ends, &["crawl-step"]),
            Obstacle::LoneStairs(_) => return local(&ends, &["broken-link", "stairs-to-nowhere"]),
            Obstacle::Dangling(key) if plan.thing(key).kind.leads_elsewhere() => {
                let far = plan.far_end(plan.thing(key));
                return far.map_or_else(
                    || local(&ends, &["broken-link"]),
                    |far| local(&[far], &["thing-in-rock"]),
                );
            }
            Obstacle::Gate(gate) | Obstacle::Dangling(gate) => plan.thing(gate),
            _ => return None,
        };
        if let Obstacle::Gate(key) = blockage.obstacle {
            let parts = play::causes(plan, key).into_iter().map(|part| plan.thing(part));
            let lacking = parts.filter(|part| part.missing_fields().next().is_some());
            if let Some(cause) = local(&Vec::from_iter(lacking.map(Thing::place)), &["bad-field"]) {
                return Some(cause);
            }
        }
        let keyless = gate.lock.as_ref().filter(|lock| plan.keys_of(lock).is_empty());
        if let Some(first) = keyless.and_then(|lock| self.keyless.get(lock.as_str())) {
            return Some(Arc::clone(first));
        }
        let index = ["bad-landing", "never-opens"]
            .into_iter()
            .find_map(|code| self.on_play.get(&(gate.place(), code)));
        let index = index.copied().filter(|index| faults[*index].severity <= worst)?;
        self.causes.insert(index);
        let cause = faults[index].cause.clone().unwrap_or_else(|| Arc::new(faults[index].clone()));
        self.keyless.extend(keyless.map(|lock| (lock.to_string(), Arc::clone(&cause))));
        Some(cause)
    }
}

/// The exits and triggers that each blockage cuts off.
fn count_beyond(plan: &Plan, plays: &Plays, blockages: &Blockages) -> BTreeMap<usize, Beyond> {
    let mut counts = BTreeMap::<_, Beyond>::new();
    for thing in plan
        .sheet()
        .things
        .values()
        .filter(|thing| thing.is_fired_by_the_party() || thing.kind == Kind::Exit)
    {
        let mut squares = plan.floor(thing.floor).firing_squares(thing);
        let blockage = squares.find_map(|square| blockages.of(square.on(thing.floor)));
        if let Some(blockage) = blockage.filter(|_| !plays.may_reach(plan, thing)) {
            let beyond = counts.entry(blockage).or_default();
            *if thing.is_trigger() { &mut beyond.triggers } else { &mut beyond.exits } += 1;
        }
    }
    counts
}
