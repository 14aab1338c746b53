//! Puts the questions on play to a graph of [layers](super::layers).

use std::cell::RefCell;
use std::collections::VecDeque;

use std::collections::BTreeMap;

use fixedbitset::FixedBitSet;
use rustc_hash::FxHashMap;

use super::escape::EscapeTest;
use super::flood::Limits;
use super::graph::{Features, Fired, Graph, Region as Node};
use super::layers::{LayeredSheet, TooMany};
use super::reachable::ReachQuery;
use super::search::PlaySearch;
use super::{WinQuery, budget, bypass, prune, traps};
use crate::travel::Cancelled;
use crate::travel::play::budget::{Stopped, within_budget};
use crate::travel::play::model::{PlayState, TransitionId};
use crate::travel::play::solve::Win;
use crate::travel::play::survey::PlaySurvey;
use crate::travel::play::traps::{Blunder, FoundTraps, TrapList};

/// The spots, with dead ends added that a play reaches just if a question's answer is yes.
struct ProbedGraph {
    /// Its first nodes are the sheet's regions. Each is a dead end off every spot in that region.
    graph: Graph,
    /// The node of each question that avoids no door.
    probes: Vec<(usize, Node)>,
}

impl LayeredSheet<'_> {
    /// Answers what it can of the survey, and lists the traps. Returns the steps that it took.
    pub(crate) fn search(
        &self,
        survey: &mut PlaySurvey,
        found: &mut FoundTraps,
    ) -> Result<usize, Cancelled> {
        let cancel = self.sheet.cancel;
        let Ok(probed) = self.probed(survey) else { return Ok(0) };
        let search = PlaySearch::new(&probed.graph, 3 * budget(&probed.graph), cancel);
        let Some(reached) = within_budget(self.answer(&search, &probed.probes, survey))? else {
            return Ok(search.budget.spent());
        };
        let graph = self.of_spots();
        let trap_search = PlaySearch::new(&graph, budget(&graph), cancel);
        let mut list = TrapList::new(self.sheet);
        let outcome = within_budget(self.list_traps(&trap_search, &reached, &mut list))?;
        found.keep_the_better(list.finish(outcome.is_some()));
        Ok(search.budget.spent() + trap_search.budget.spent())
    }

    /// `Some(None)` if no play wins, and `None` if that is not known.
    pub(crate) fn find_win(&self) -> Result<Option<Option<Win>>, Cancelled> {
        let graph = &self.of_spots();
        let search = PlaySearch::new(graph, budget(graph), self.sheet.cancel);
        let mut query = WinQuery { graph, won: None };
        let outcome =
            search.explore(graph.start, graph.no_triggers(), &Limits::default(), &mut query);
        let outcome = within_budget(outcome)?;
        let Some((goal, fired_in)) = query.won else { return Ok(outcome.map(|()| None)) };
        let region = self.spots[goal.index()].region;
        Ok(self.play_through(graph, &fired_in, goal).map(|play| Some((play, region))))
    }

    fn of_spots(&self) -> Graph {
        let mut goals = FixedBitSet::with_capacity(self.spots.len());
        for (node, spot) in self.spots.iter().enumerate() {
            goals.set(node, self.sheet.model.goals[spot.region.index()]);
        }
        let features = self.spots.iter().map(|spot| spot.features.clone()).collect();
        self.graph(features, self.edges.keys().copied().collect(), Node(0), goals)
    }

    fn probed(&self, survey: &PlaySurvey) -> Result<ProbedGraph, TooMany> {
        let regions = self.sheet.model.regions();
        let node_of_spot = |spot: usize| Node((regions + spot) as u32);
        let mut features = vec![Features::default(); regions];
        features.extend(self.spots.iter().map(|spot| spot.features.clone()));
        let mut add_node = |needs: Vec<usize>| {
            features.push(Features { needs, ..Features::default() });
            Node(features.len() as u32 - 1)
        };
        let mut edges = Vec::new();
        for (from, to) in self.edges.keys() {
            edges.push((node_of_spot(from.index()), node_of_spot(to.index())));
        }
        // A hub for each region on each layer, and one for being anywhere on a layer.
        let mut hubs = FxHashMap::<_, BTreeMap<_, _>>::default();
        for (index, spot) in self.spots.iter().enumerate() {
            edges.push((node_of_spot(index), spot.region));
            if self.sheet.regions.is_racing(spot.region) {
                edges.push((node_of_spot(index), self.sheet.regions.resting(spot.region)));
            }
            for region in [Some(spot.region), None] {
                let hub = *hubs
                    .entry(region)
                    .or_default()
                    .entry(spot.layer)
                    .or_insert_with(|| add_node(Vec::new()));
                edges.push((node_of_spot(index), hub));
            }
        }
        let mut probes = Vec::new();
        for (id, question) in survey.questions.iter().enumerate() {
            if question.answer.is_some() || !question.avoiding.is_empty() {
                continue;
            }
            let probe = add_node(Vec::new());
            probes.push((id, probe));
            for situation in &question.situations {
                for (&layer, &hub) in hubs.get(&situation.region).into_iter().flatten() {
                    for needs in self.outcome(&situation.ops, layer)?.needs {
                        let between = add_node(needs);
                        edges.extend([(hub, between), (between, probe)]);
                    }
                }
            }
        }
        let goals = FixedBitSet::with_capacity(features.len());
        Ok(ProbedGraph { graph: self.graph(features, edges, node_of_spot(0), goals), probes })
    }

    /// Returns the spots that some play comes to.
    fn answer(
        &self,
        search: &PlaySearch,
        probes: &[(usize, Node)],
        survey: &mut PlaySurvey,
    ) -> Result<FixedBitSet, Stopped> {
        let graph = search.graph;
        let reach = |wanted: FixedBitSet, limits: &Limits| {
            let mut query = ReachQuery::new(graph, wanted, Vec::new());
            search.explore(graph.start, graph.no_triggers(), limits, &mut query)?;
            Ok::<_, Stopped>(query.reached)
        };
        let bound = search.bound(graph.start, graph.no_triggers(), &[])?;
        let reached = reach(bound.stood.clone(), &Limits::default())?;
        for &(id, probe) in probes {
            survey.questions[id].answer = Some(reached[probe.index()]);
        }
        if let Some(question) = survey.question_on_secrets() {
            let mut limits = Limits::default();
            for door in &question.avoiding {
                limits.shut.grow_and_insert(self.doors[door]);
            }
            let goals = &self.sheet.model.goals;
            question.answer = Some(!reach(goals.clone(), &limits)?.is_disjoint(goals));
        }
        let mut bypassed = Vec::new();
        bypass::find(search, self.sheet.plan, self.sheet.regions, &bound, &mut bypassed)?;
        survey.answer_bypasses(&bypassed);

        let first = self.sheet.model.regions();
        let mut spots = FixedBitSet::with_capacity(self.spots.len());
        spots.extend((0..self.spots.len()).filter(|spot| reached[first + spot]));
        Ok(spots)
    }

    fn list_traps(
        &self,
        search: &PlaySearch,
        reached: &FixedBitSet,
        list: &mut TrapList,
    ) -> Result<(), Stopped> {
        let graph = search.graph;
        let model = self.sheet.model;
        let bound = search.bound(graph.start, graph.no_triggers(), &[])?;
        let mut confirmed = Vec::new();
        let outcome =
            traps::find(search, &bound, reached, traps::SMALL_SHEET_STATES, &mut confirmed);
        confirmed.sort_by_key(|trap| self.edges[&trap.ends]);
        let escape = RefCell::new(EscapeTest::new(search, reached));
        let can_win = |state: &PlayState| {
            let (node, fired) = self.node_of(state, reached)?;
            escape.borrow_mut().escapes(node, &fired, None).ok()
        };
        for trap in confirmed {
            let fatal = self.edges[&trap.ends].ok_or(Stopped::OverBudget)?;
            let fired_in = prune::needed(graph, reached, &trap).unwrap_or(trap.fired_in);
            let play =
                self.play_through(graph, &fired_in, trap.ends.0).ok_or(Stopped::OverBudget)?;
            let after = model.state_after(&play).after(model, fatal).ok_or(Stopped::OverBudget)?;
            if list.repeats_a_mistake(fatal, after)? {
                continue;
            }
            if list.is_full() {
                list.leave_out_the_rest();
                break;
            }
            list.add(Blunder { play: &play, fatal, short_at: None, can_win: &can_win })?;
        }
        outcome
    }

    /// A reached node that the party may be taken to stand on in a state, and what has fired.
    fn node_of(&self, state: &PlayState, reached: &FixedBitSet) -> Option<(Node, Fired)> {
        let fired = &state.settings.0 & &self.helpful;
        let others = &state.settings.0 ^ &fired;
        let layer =
            self.settings.iter().position(|it| (&it.0 ^ &(&it.0 & &self.helpful)) == others)?;
        let node = reached.ones().find(|node| {
            let spot = &self.spots[*node];
            let mut own = spot.features.needs.iter().chain(&spot.features.fires);
            spot.region == state.region && spot.layer == layer && own.all(|bit| fired[*bit])
        })?;
        Some((Node(node as u32), fired))
    }

    /// The transitions of a play that comes to each of some nodes in turn, and then to `end`. It
    /// fires nothing but what those nodes fire.
    fn play_through(&self, graph: &Graph, nodes: &[Node], end: Node) -> Option<Vec<TransitionId>> {
        let mut fired = graph.no_triggers();
        let mut at = graph.start;
        let mut play = Vec::new();
        for &next in nodes.iter().chain([&end]) {
            let needed = fired.clone();
            fired.extend(graph.features(next).fires.iter().copied());
            let can_enter = |node: Node| {
                let features = graph.features(node);
                features.needs.iter().all(|bit| needed[*bit])
                    && features.fires.iter().all(|bit| fired[*bit])
            };
            for edge in shortest_way(graph, at, next, can_enter)? {
                play.extend(self.edges[&edge]);
            }
            at = next;
        }
        Some(play)
    }
}

/// The edges of a shortest way between two nodes.
fn shortest_way(
    graph: &Graph,
    from: Node,
    to: Node,
    can_enter: impl Fn(Node) -> bool,
) -> Option<Vec<(Node, Node)>> {
    let mut came_from = FxHashMap::from_iter([(from, from)]);
    let mut waiting = VecDeque::from([from]);
    while !came_from.contains_key(&to) {
        let node = waiting.pop_front()?;
        for &next in graph.next.from(node) {
            if !came_from.contains_key(&next) && can_enter(next) {
                came_from.insert(next, node);
                waiting.push_back(next);
            }
        }
    }
    let mut way = Vec::new();
    let mut node = to;
    while node != from {
        way.push((came_from[&node], node));
        node = came_from[&node];
    }
    way.reverse();
    Some(way)
}
