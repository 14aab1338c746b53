//! Lets the monotone search take a sheet that has a few mechanisms.
//!
//! A bit is *helpful* if nothing clears it and it only ever lets moves be made. Such a bit is a
//! trigger to the monotone search. The other bits are few, so the regions are simply copied: there
//! is one *layer* for each of their settings, and a move that changes them goes to another layer.

use fixedbitset::FixedBitSet;
use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::graph::{Barrier, Features, Graph, Region as Node};
use crate::sheet::ThingKey;
use crate::travel::adjacency::Adjacency;
use crate::travel::play::Method;
use crate::travel::play::model::{Prepared, TransitionId};
use crate::travel::play::regions::Region;
use crate::travel::play::rules::{Bit, BitSettings, Cond, Op};

/// With fewer helpful bits than this, saturation is as quick, whatever their wires.
const FEWEST_HELPFUL: usize = 12;
/// The most other bits, and the most layers that their settings may come to.
const MOST_OTHERS: usize = 12;
const MOST_LAYERS: usize = 16;
/// A timer has a layer for each move that it has left, but each holds only the squares of its race.
/// So they count as one, up to this many layers in all.
const MOST_TIMED_LAYERS: usize = 4_096;
/// The most edges in all the layers, which bounds their memory.
const MOST_EDGES: usize = 1_000_000;
/// The most sets of helpful bits, any one of which lets a move be made.
const MOST_ALTERNATIVES: usize = 64;

/// A layer by its place in [`LayeredSheet::settings`].
type LayerId = usize;

/// A node of the graph: where the party is, and what it took to get there.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Spot {
    pub region: Region,
    pub layer: LayerId,
    pub features: Features,
    /// Whether the party has just done a deed without leaving its region. Like a switch of the
    /// plain graph, that is a dead end with one way back.
    pub is_aside: bool,
}

pub(crate) struct LayeredSheet<'a> {
    pub(super) sheet: &'a Prepared<'a>,
    pub(super) helpful: FixedBitSet,
    /// The settings of each layer, with every helpful bit as it starts.
    pub(super) settings: IndexSet<BitSettings, FxBuildHasher>,
    /// The bits of the timers.
    timer_bits: FixedBitSet,
    /// The settings of the layers with those bits clear.
    untimed: FxHashSet<FixedBitSet>,
    /// The first is where the party starts.
    pub(super) spots: Vec<Spot>,
    /// The transition that each edge makes. The way back from an aside makes none.
    pub(super) edges: FxHashMap<(Node, Node), Option<TransitionId>>,
    /// The doors that wait for triggers or are secret, each with its number as a barrier.
    pub(super) doors: FxHashMap<ThingKey, usize>,
    nodes: FxHashMap<Spot, Node>,
}

/// What some ops come to on a layer.
pub(super) struct OpsOnALayer {
    /// Any one of these sets of helpful bits lets them be done.
    pub needs: Vec<Vec<usize>>,
    fires: Vec<usize>,
    settings: BitSettings,
}

/// Too many layers, edges or alternatives.
pub(super) struct TooMany;

impl<'a> LayeredSheet<'a> {
    /// `None` if another search suits the sheet better.
    pub(crate) fn for_method(sheet: &'a Prepared<'a>, method: Method) -> Option<Self> {
        let helpful = helpful_bits(sheet);
        let registers = sheet.machine.timers().iter().map(|timer| sheet.machine.register(*timer));
        let timer_bits: FixedBitSet = registers.flat_map(|it| it.bits()).map(Bit::index).collect();
        let changing =
            (0..sheet.model.bits() as u32).map(Bit).filter(|it| !timer_bits.contains(it.index()));
        let changing: Vec<_> = changing.filter(|it| sheet.bound.may_change(*it)).collect();
        let count = changing.iter().filter(|bit| helpful[bit.index()]).count();
        let suits = match method {
            Method::Best => count >= FEWEST_HELPFUL && changing.len() - count <= MOST_OTHERS,
            Method::Layers => true,
            Method::Saturation | Method::SharedKeys => false,
        };
        if !suits {
            return None;
        }
        let mut doors = FxHashMap::default();
        for (&key, thing) in sheet.plan.sheet().things.iter() {
            if thing.secret || sheet.plan.circuit().gate(key).waits_for_triggers() {
                doors.insert(key, doors.len());
            }
        }
        let mut layers = Self {
            sheet,
            helpful,
            settings: IndexSet::default(),
            timer_bits,
            untimed: FxHashSet::default(),
            spots: Vec::new(),
            edges: FxHashMap::default(),
            doors,
            nodes: FxHashMap::default(),
        };
        layers.add_spots().ok()?;
        Some(layers)
    }

    fn add_spots(&mut self) -> Result<(), TooMany> {
        let model = self.sheet.model;
        let first = self.layer(model.start.settings.clone())?;
        self.node(Spot::bare(model.start.region, first));
        let mut next = 0;
        while let Some(spot) = self.spots.get(next).cloned() {
            // The search that comes next sees that it has been cancelled.
            if self.edges.len() > MOST_EDGES || self.sheet.cancel.check().is_err() {
                return Err(TooMany);
            }
            let from = Node(next as u32);
            next += 1;
            if spot.is_aside {
                let back = self.node(Spot::bare(spot.region, spot.layer));
                self.edges.insert((from, back), None);
                continue;
            }
            for (id, _) in model.leaving(spot.region) {
                if self.sheet.bound.transitions[id] {
                    self.add_edges(from, spot.layer, id)?;
                }
            }
        }
        Ok(())
    }

    fn add_edges(&mut self, from: Node, layer: LayerId, id: TransitionId) -> Result<(), TooMany> {
        let transition = &self.sheet.model.transitions[id];
        let OpsOnALayer { needs, fires, settings } = self.outcome(&transition.ops, layer)?;
        if needs.is_empty() {
            return Ok(());
        }
        let layer = self.layer(settings)?;
        let barriers = transition.barriers.iter().filter_map(|door| self.doors.get(door));
        let barriers: Vec<_> = barriers.copied().collect();
        for needs in needs {
            let features = Features { barriers: barriers.clone(), needs, fires: fires.clone() };
            let is_aside = transition.from == transition.to && !fires.is_empty();
            let to = self.node(Spot { region: transition.to, layer, features, is_aside });
            if to != from {
                self.edges.entry((from, to)).or_insert(Some(id));
            }
        }
        Ok(())
    }

    pub(super) fn outcome(&self, ops: &[Op], layer: LayerId) -> Result<OpsOnALayer, TooMany> {
        let mut settings = self.settings[layer].clone();
        let mut required = Vec::new();
        let mut fires = Vec::new();
        for op in ops {
            let Op::Require(cond) = op else {
                self.carry_out(op, &mut settings, &mut fires);
                continue;
            };
            let known = |bit: Bit| match settings.get(bit) {
                false if self.helpful[bit.index()] && !fires.contains(&bit.index()) => None,
                value => Some(value || self.helpful[bit.index()]),
            };
            let counted = cond.with_keys(&|spare| Cond::clone(&spare.counted));
            required.push(counted.given(&known));
        }
        Ok(OpsOnALayer { needs: alternatives(&Cond::all(required))?, fires, settings })
    }

    /// Makes the changes of an op. The helpful bits that it sets go into `fires`.
    fn carry_out(&self, op: &Op, settings: &mut BitSettings, fires: &mut Vec<usize>) {
        match (op, settings.holds(op.cond())) {
            (Op::Choose(_, fork), holds) => {
                for op in fork.ops(holds) {
                    self.carry_out(op, settings, fires);
                }
            }
            (Op::When(_, changes), true) => {
                for &change in changes {
                    if !self.helpful[change.bit().index()] {
                        settings.change(change);
                    } else if !settings.get(change.bit()) {
                        fires.push(change.bit().index());
                    }
                }
            }
            _ => {}
        }
    }

    fn layer(&mut self, settings: BitSettings) -> Result<LayerId, TooMany> {
        if let Some(layer) = self.settings.get_index_of(&settings) {
            return Ok(layer);
        }
        let mut untimed = settings.0.clone();
        untimed.difference_with(&self.timer_bits);
        self.untimed.insert(untimed);
        if self.untimed.len() > MOST_LAYERS || self.settings.len() == MOST_TIMED_LAYERS {
            return Err(TooMany);
        }
        Ok(self.settings.insert_full(settings).0)
    }

    fn node(&mut self, spot: Spot) -> Node {
        *self.nodes.entry(spot).or_insert_with_key(|spot| {
            self.spots.push(spot.clone());
            Node(self.spots.len() as u32 - 1)
        })
    }

    /// The graph of some nodes. A trigger's number is that of its bit.
    pub(super) fn graph(
        &self,
        feature_table: Vec<Features>,
        edges: Vec<(Node, Node)>,
        start: Node,
        goals: FixedBitSet,
    ) -> Graph {
        // The table's first entry is for bare nodes.
        let number =
            |(index, it): (u32, &Features)| if *it == Features::default() { 0 } else { index + 1 };
        let next = Adjacency::new(feature_table.len(), edges);
        let mut doors: Vec<_> = self.doors.iter().collect();
        doors.sort_by_key(|(_, number)| **number);
        let barrier = |(door, _): (&ThingKey, _)| Barrier { thing: *door, needs: Vec::new() };
        Graph {
            prior: next.reversed(),
            next,
            features: (0..).zip(&feature_table).map(number).collect(),
            feature_table: [vec![Features::default()], feature_table].concat(),
            barriers: doors.into_iter().map(barrier).collect(),
            triggers: self.sheet.model.bits(),
            start,
            goals,
        }
    }
}

impl Spot {
    fn bare(region: Region, layer: LayerId) -> Self {
        Self { region, layer, features: Features::default(), is_aside: false }
    }
}

fn helpful_bits(sheet: &Prepared) -> FixedBitSet {
    let mut helpful = sheet.model.lasting_bits();
    for op in sheet.model.transitions.iter().flat_map(|transition| &transition.ops) {
        let is_requirement = matches!(op, Op::Require(_));
        op.for_each_cond(&mut |cond| {
            cond.for_each_bit(&mut |bit, value| {
                if !is_requirement || !value {
                    helpful.remove(bit.index());
                }
            });
        });
    }
    helpful
}

/// The sets of bits that make a condition hold. It must ask only for bits to be set.
fn alternatives(cond: &Cond) -> Result<Vec<Vec<usize>>, TooMany> {
    let (count, parts) = match cond {
        Cond::Always(false) => return Ok(Vec::new()),
        Cond::Always(true) => return Ok(vec![Vec::new()]),
        Cond::Is(bit, true) => return Ok(vec![vec![bit.index()]]),
        Cond::Is(_, false) | Cond::Carries(_) => return Err(TooMany),
        Cond::AtLeast(count, parts) => (*count, parts),
    };
    // For each number, the sets that make so many of the parts so far hold.
    let mut holding = vec![Vec::new(); count + 1];
    holding[0].push(Vec::new());
    for (done, part) in parts.iter().enumerate() {
        let own = alternatives(part)?;
        let least_of_use = count.saturating_sub(parts.len() - done - 1).max(1);
        for number in (least_of_use..=count).rev() {
            for earlier in holding[number - 1].clone() {
                holding[number].extend(own.iter().map(|bits| [&earlier[..], bits].concat()));
            }
            if holding[number].len() > MOST_ALTERNATIVES {
                return Err(TooMany);
            }
        }
    }
    Ok(holding.swap_remove(count))
}
