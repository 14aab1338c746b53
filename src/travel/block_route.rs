//! Routes from block to block. Whether there is one is exact; the route itself is short, but not
//! always the shortest.

use std::cmp::Reverse;
use std::collections::{BTreeSet, BinaryHeap};
use std::rc::Rc;

use fixedbitset::FixedBitSet;

use super::adjacency::{Adjacency, Node};
use super::flight::Sky;
use super::{Blocks, Goal, Mover, Walk};
use crate::sheet::{Offset, Place};

/// What a refused move costs: more than any detour.
const REFUSED: u64 = 1 << 32;

/// Returns many questions about one body. It asks the passage function about each edge between
/// blocks at most once.
pub struct BlockRouter<'a> {
    mover: Mover<'a>,
    blocks: &'a Blocks,
    /// For each edge, whether the body may take it.
    allowed: Vec<Option<bool>>,
    /// Each [home](Self::home) that has been asked about, with its reach.
    reaches: Vec<(FixedBitSet, Rc<FixedBitSet>)>,
}

/// The best way known into a block.
#[derive(Clone, Copy)]
struct BestWay {
    cost: u64,
    at: Place,
    from: Node,
}

impl<'a> BlockRouter<'a> {
    pub fn new(mover: Mover<'a>, blocks: &'a Blocks) -> Self {
        Self {
            mover,
            blocks,
            allowed: vec![None; blocks.adjacency.edge_count()],
            reaches: Vec::new(),
        }
    }

    pub fn has_route(&mut self, from: Place, goal: Goal) -> bool {
        let Some(first) = self.footing_at(from) else { return false };
        let blocks = self.blocks;
        let is_goal = |block: Node| {
            let own = blocks.areas[block.index()];
            own.floor == goal.floor && own.area.overlaps(goal.area)
        };
        self.flood(first, is_goal).is_none()
    }

    /// The blocks that it has a route to.
    pub(super) fn reach(&mut self, from: Place) -> Rc<FixedBitSet> {
        let Some(first) = self.footing_at(from) else { return Rc::default() };
        if let Some((_, reach)) = self.reaches.iter().find(|(home, _)| home[first.index()]) {
            return Rc::clone(reach);
        }
        let reach = Rc::new(self.flood(first, |_| false).expect("it has no goal to stop at"));
        let home = self.home(first);
        self.reaches.push((home, Rc::clone(&reach)));
        reach
    }

    /// The block of a square, if the body can stand there.
    fn footing_at(&self, place: Place) -> Option<Node> {
        self.mover.stand_at(place).ok()?;
        self.blocks.at(self.mover.plan, place)
    }

    /// Every block that it can get to, or `None` as soon as it comes to a goal.
    fn flood(&mut self, first: Node, is_goal: impl Fn(Node) -> bool) -> Option<FixedBitSet> {
        let blocks = self.blocks;
        let mut seen = FixedBitSet::with_capacity(blocks.areas.len());
        seen.insert(first.index());
        let mut waiting = vec![first];
        let mut skies = BTreeSet::new();
        while let Some(block) = waiting.pop() {
            if is_goal(block) {
                return None;
            }
            for (edge, next) in blocks.adjacency.edges_from(block).zip(blocks.adjacency.from(block))
            {
                if !seen[next.index()] && self.can_go_on(edge, block, *next) {
                    seen.insert(next.index());
                    waiting.push(*next);
                }
            }
            for (next, is_allowed) in self.flights(block, &mut skies) {
                if is_allowed && !seen.put(next.index()) {
                    waiting.push(next);
                }
            }
        }
        Some(seen)
    }

    /// The blocks that it can get to by moves that it can take back. All have the same reach.
    fn home(&mut self, first: Node) -> FixedBitSet {
        let adjacency = &self.blocks.adjacency;
        let mut home = FixedBitSet::with_capacity(self.blocks.areas.len());
        home.insert(first.index());
        let mut waiting = vec![first];
        while let Some(block) = waiting.pop() {
            for (edge, &next) in adjacency.edges_from(block).zip(adjacency.from(block)) {
                if !home[next.index()]
                    && self.can_go_on(edge, block, next)
                    && adjacency
                        .edge(next, block)
                        .is_some_and(|back| self.can_go_on(back, next, block))
                {
                    home.insert(next.index());
                    waiting.push(next);
                }
            }
        }
        home
    }

    /// Says of any place whether it has a route to `goal`. One search answers for them all.
    pub fn routes_to(mut self, goal: Place) -> impl Fn(Place) -> bool + 'a {
        let blocks = self.blocks;
        let mover = self.mover;
        let mut backward = Vec::new();
        for block in (0..blocks.areas.len() as u32).map(Node) {
            for (edge, next) in blocks.adjacency.edges_from(block).zip(blocks.adjacency.from(block))
            {
                if self.allows(edge, block, *next) {
                    backward.push((*next, block));
                }
            }
        }
        let backward = Adjacency::new(blocks.areas.len(), backward);
        let mut seen = FixedBitSet::with_capacity(blocks.areas.len());
        let mut waiting = Vec::from_iter(blocks.at(mover.plan, goal));
        let mut skies = BTreeSet::new();
        while let Some(block) = waiting.pop() {
            if seen.put(block.index()) {
                continue;
            }
            waiting.extend(backward.from(block));
            // Between two squares that a flyer can stand on, every flight can be made both ways.
            if mover.body.flies && mover.stand_at(self.corner(block)).is_ok() {
                let flights = self.flights(block, &mut skies).into_iter();
                waiting.extend(flights.filter(|(_, is_allowed)| *is_allowed).map(|(next, _)| next));
            }
        }
        move |from| {
            mover.stand_at(from).is_ok()
                && blocks.at(mover.plan, from).is_some_and(|block| seen[block.index()])
        }
    }

    /// A route, or else the way with fewest obstacles up to the first of them. With only rock
    /// between, it is empty.
    pub fn way(&mut self, from: Place, goal: Goal) -> Walk {
        let first = self.footing_at(from);
        let Some(chain) = first.and_then(|first| self.search(first, from, goal)) else {
            return Walk { path: Vec::new(), stop: self.mover.stand_at(from).err() };
        };
        let mut path = vec![from];
        let mut here = from;
        for pair in chain.windows(2) {
            let [near, far] = self.doorway(pair[0], pair[1], here);
            cross_block(&mut path, here, near);
            if let Err(stop) = self.mover.move_between(near, far) {
                return Walk { path, stop: Some(stop) };
            }
            path.push(far);
            here = far;
        }
        if let Some(end) = chain.last().and_then(|last| self.end_in(*last, goal)) {
            cross_block(&mut path, here, end.area.clamp(here.square).on(end.floor));
        }
        Walk { path, stop: None }
    }

    /// Dijkstra's algorithm over the blocks, taking refused moves too. Returns the blocks passed
    /// through.
    fn search(&mut self, first: Node, from: Place, goal: Goal) -> Option<Vec<Node>> {
        let blocks = self.blocks;
        let mut best = vec![BestWay { cost: u64::MAX, at: from, from: first }; blocks.areas.len()];
        best[first.index()].cost = 0;
        let mut queue = BinaryHeap::from([Reverse((0, first))]);
        let mut skies = BTreeSet::new();
        let mut ways = Vec::new();
        while let Some(Reverse((cost, block))) = queue.pop() {
            let here = best[block.index()];
            if here.cost < cost {
                continue;
            }
            if self.end_in(block, goal).is_some() {
                let back = |block: &Node| (*block != first).then(|| best[block.index()].from);
                let mut chain: Vec<_> = std::iter::successors(Some(block), back).collect();
                chain.reverse();
                return Some(chain);
            }
            for (edge, &next) in
                blocks.adjacency.edges_from(block).zip(blocks.adjacency.from(block))
            {
                if best[next.index()].cost > cost {
                    ways.push((next, self.allows(edge, block, next)));
                }
            }
            ways.extend(self.flights(block, &mut skies));
            for (next, is_allowed) in ways.drain(..) {
                let [near, far] = self.doorway(block, next, here.at);
                let price = if is_allowed { 1 } else { REFUSED };
                let cost = cost + here.at.square.distance(near.square) as u64 + price;
                if cost < best[next.index()].cost {
                    best[next.index()] = BestWay { cost, at: far, from: block };
                    queue.push(Reverse((cost, next)));
                }
            }
        }
        None
    }

    /// The blocks that a flyer could try to fly to from one, each with whether it may. A search
    /// needs to cross each sky only once, so those in `crossed` are left out.
    fn flights(&self, block: Node, crossed: &mut BTreeSet<Sky>) -> Vec<(Node, bool)> {
        let mut flights = Vec::new();
        if !self.blocks.has_flights[block.index()] {
            return flights;
        }
        let mover = self.mover;
        let here = self.corner(block);
        for flight in mover.pit_flights(here) {
            flights.extend(
                self.blocks.at(mover.plan, flight.to).map(|next| (next, flight.outcome.is_ok())),
            );
        }
        if let Some(sky) = mover.sky_over(here)
            && crossed.insert(sky)
        {
            for next in (0..self.blocks.areas.len() as u32).map(Node) {
                if mover.sky_over(self.corner(next)) == Some(sky) {
                    flights.push((next, mover.stand_at(self.corner(next)).is_ok()));
                }
            }
        }
        flights
    }

    /// A block's first square, which stands for all of it.
    fn corner(&self, block: Node) -> Place {
        let own = self.blocks.areas[block.index()];
        own.area.first.on(own.floor)
    }

    /// The part of the goal that lies in a block.
    fn end_in(&self, block: Node, goal: Goal) -> Option<Goal> {
        let own = self.blocks.areas[block.index()];
        Some(Goal {
            area: own.area.intersection(goal.area).filter(|_| own.floor == goal.floor)?,
            ..goal
        })
    }

    /// The two ends of the move from one block to the next that is nearest to `here`.
    fn doorway(&self, block: Node, next: Node, here: Place) -> [Place; 2] {
        let own = self.blocks.areas[block.index()];
        let other = self.blocks.areas[next.index()];
        let far = other.area.clamp(here.square).on(other.floor);
        let near = own.area.clamp(far.square).on(own.floor);
        if !self.blocks.has_stairs[block.index()] {
            return [near, far];
        }
        // Stairs are a block by themselves, and may come out anywhere in the other.
        let ends = self
            .mover
            .moves(near)
            .filter(|way| way.to.floor == other.floor && other.area.contains(way.to.square));
        [near, ends.min_by_key(|way| way.outcome.is_err()).map_or(far, |way| way.to)]
    }

    /// The same as [`Self::allows`], for a body that is known to stand in `block`.
    fn can_go_on(&mut self, edge: usize, block: Node, next: Node) -> bool {
        self.blocks.is_free[edge] || self.allows(edge, block, next)
    }

    /// Every move over the edge between two blocks gets the same answer.
    fn allows(&mut self, edge: usize, block: Node, next: Node) -> bool {
        if self.allowed[edge].is_none() {
            let [near, far] = self.doorway(block, next, self.corner(block));
            self.allowed[edge] = Some(self.mover.move_between(near, far).is_ok());
        }
        self.allowed[edge] == Some(true)
    }
}

/// Adds the squares after `from` on the way to `to`, diagonally while that helps.
fn cross_block(path: &mut Vec<Place>, mut from: Place, to: Place) {
    while from != to {
        let left = to.square - from.square;
        from.square = from.square + Offset { x: left.x.signum(), y: left.y.signum() };
        path.push(from);
    }
}
