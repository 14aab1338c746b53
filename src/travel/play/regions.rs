//! Joins the squares that the party can stand on into regions, in one pass over each floor.

use fixedbitset::FixedBitSet;
use rustc_hash::FxHashMap;

use super::graph::{Arrows, Furnishing, Graph, Lock, Region};
use crate::plan::{FloorPlan, Plan};
use crate::sheet::{Cell, Direction, FloorKey, Kind, Place, Size, Square, ThingKey};
use crate::travel::{Body, Cancel, Cancelled, Gates, Mover};

/// The labels of the squares that the party cannot stand on: open ones, and rock. Every region's is lower.
const NOWHERE: u32 = u32::MAX - 1;
const ROCK: u32 = u32::MAX;

/// A square by its place among all the squares of the sheet, in file order and then reading order.
pub type Spot = u32;

#[derive(Debug)]
pub struct Regions {
    pub graph: Graph,
    layout: Layout,
    /// Each square's region.
    labels: Vec<u32>,
    /// A square of each region.
    samples: Vec<Spot>,
    /// The moves from one region to another that cannot simply be taken back, in order of the square that they leave.
    pub drops: Vec<(Spot, Spot)>,
}

/// Each floor's key, size and first spot.
#[derive(Debug)]
struct Layout(Vec<(FloorKey, Size, usize)>);

impl Regions {
    pub fn find(plan: &Plan, start: Place, cancel: &Cancel) -> Result<Self, Cancelled> {
        let body = Body::party(plan.rules());
        let mut scan = Scan::new(Mover { plan, body: &body, gates: Gates::OPEN });
        for floor in plan.floors() {
            scan.floor(floor, cancel)?;
        }
        for (_, stairs) in plan.sheet().things.iter().filter(|(_, thing)| thing.kind == Kind::Stairs) {
            for (far, way) in scan.mover.stairs(plan.floor(stairs.floor), stairs.at) {
                let ends = scan.layout.spot(stairs.place()).zip(scan.layout.spot(far));
                scan.drops.extend(ends.filter(|(near, _)| way.is_ok() && scan.labels[*near as usize] < NOWHERE));
            }
        }
        Ok(scan.finish(start))
    }

    pub fn of(&self, place: Place) -> Option<Region> {
        self.at(self.layout.spot(place)?)
    }

    pub fn at(&self, spot: Spot) -> Option<Region> {
        Some(self.labels[spot as usize]).filter(|label| *label < NOWHERE).map(Region)
    }

    /// The open squares of a floor that are in none of these regions, as indices in reading order.
    pub fn open_squares_outside(&self, floor: FloorKey, regions: &FixedBitSet) -> FixedBitSet {
        let found = self.layout.0.iter().find(|(key, ..)| *key == floor);
        let labels = found.map_or(&[][..], |(_, size, first)| &self.labels[*first..first + size.area()]);
        let mut outside = FixedBitSet::with_capacity(labels.len());
        for (index, label) in labels.iter().enumerate() {
            if *label != ROCK && !regions.contains(*label as usize) {
                outside.insert(index);
            }
        }
        outside
    }

    pub fn place(&self, spot: Spot) -> Place {
        let (key, size, first) =
            self.layout.0[self.layout.0.partition_point(|(.., first)| *first <= spot as usize) - 1];
        size.square(spot as usize - first).on(key)
    }

    pub fn sample(&self, region: Region) -> Place {
        self.place(self.samples[region.index()])
    }
}

impl Layout {
    fn spot(&self, place: Place) -> Option<Spot> {
        let (_, size, first) = self.0.iter().find(|(key, ..)| *key == place.floor)?;
        Some((first + size.index(place.square)?) as Spot)
    }
}

/// A provisional region: a union-find entry.
struct Piece {
    parent: u32,
    furnishing: u32,
    sample: Spot,
}

struct Scan<'a> {
    mover: Mover<'a>,
    layout: Layout,
    labels: Vec<u32>,
    pieces: Vec<Piece>,
    two_way: Vec<(Spot, Spot)>,
    drops: Vec<(Spot, Spot)>,
    locks: Vec<Lock>,
    lock_of: FxHashMap<ThingKey, usize>,
    triggers: Vec<ThingKey>,
    fires: FxHashMap<Place, Vec<usize>>,
    furnishings: FxHashMap<Furnishing, u32>,
}

impl<'a> Scan<'a> {
    fn new(mover: Mover<'a>) -> Self {
        let plan = mover.plan;
        let (mut triggers, mut number_of) = (Vec::new(), FxHashMap::default());
        let mut fires: FxHashMap<Place, Vec<usize>> = FxHashMap::default();
        let mut number = |key: ThingKey| {
            *number_of.entry(key).or_insert_with(|| {
                let trigger = plan.thing(key);
                trigger
                    .firing_squares()
                    .for_each(|square| fires.entry(square.on(trigger.floor)).or_default().push(triggers.len()));
                triggers.push(key);
                triggers.len() - 1
            })
        };
        let gates = plan.sheet().things.iter().filter(|(_, gate)| gate.is_locked());
        let locks: Vec<_> = gates
            .map(|(key, gate)| Lock {
                thing: *key,
                needs: gate.opened_by.iter().filter_map(|link| plan.trigger(link)).map(&mut number).collect(),
            })
            .collect();
        Self {
            mover,
            layout: Layout(Vec::new()),
            labels: Vec::with_capacity(plan.sheet().area()),
            pieces: Vec::new(),
            two_way: Vec::new(),
            drops: Vec::new(),
            lock_of: locks.iter().enumerate().map(|(number, lock)| (lock.thing, number)).collect(),
            locks,
            triggers,
            fires,
            furnishings: FxHashMap::from_iter([(Furnishing::default(), 0)]),
        }
    }

    fn floor(&mut self, floor: FloorPlan, cancel: &Cancel) -> Result<(), Cancelled> {
        let (size, width) = (floor.size(), floor.size().width as usize);
        self.layout.0.push((floor.handle, size, self.labels.len()));
        let mut firing = FixedBitSet::with_capacity(size.area());
        firing.extend(
            self.fires.keys().filter(|place| place.floor == floor.handle).filter_map(|place| size.index(place.square)),
        );
        // The cell of each flat square with nothing in the way on it. Two such that are equal are level and equally high, so
        // whoever stands on one can cross to the other, and the passage function need not be asked again.
        let mut plain: Vec<Option<Cell>> = vec![None; width];
        for y in 0..size.height {
            cancel.check()?;
            for (x, cell) in floor.grid.row(y).enumerate() {
                let (square, spot) = (Square::new(x as i32, y), self.labels.len());
                if !cell.terrain.is_open() {
                    plain[x] = None;
                    self.labels.push(ROCK);
                    continue;
                }
                let is_plain =
                    cell.terrain.uphill().is_none() && floor.is_clear(square) && !firing[y as usize * width + x];
                let own = is_plain.then_some(cell);
                let (like_west, like_north) = (is_plain && x > 0 && plain[x - 1] == own, is_plain && plain[x] == own);
                plain[x] = own;
                let label = match (like_west, like_north) {
                    (true, _) => self.labels[spot - 1],
                    (_, true) => self.labels[spot - width],
                    _ => self.new_piece(floor, square, is_plain),
                };
                self.labels.push(label);
                let is_other = |other: u32| other != label && other < NOWHERE && label < NOWHERE;
                if x > 0 && is_other(self.labels[spot - 1]) {
                    self.join(floor, square, Direction::West, spot as Spot, (spot - 1) as Spot);
                }
                if y > 0 && is_other(self.labels[spot - width]) {
                    self.join(floor, square, Direction::North, spot as Spot, (spot - width) as Spot);
                }
            }
        }
        Ok(())
    }

    fn new_piece(&mut self, floor: FloorPlan, square: Square, is_plain: bool) -> u32 {
        if self.mover.stand(floor, square).is_err() {
            return NOWHERE;
        }
        let furnishing = if is_plain { 0 } else { self.furnishing(floor, square) };
        let label = self.pieces.len() as u32;
        self.pieces.push(Piece { parent: label, furnishing, sample: self.labels.len() as Spot });
        label
    }

    fn furnishing(&mut self, floor: FloorPlan, square: Square) -> u32 {
        let locks: Vec<_> = floor.gates_at(square).filter_map(|(key, _)| self.lock_of.get(&key).copied()).collect();
        let furnishing = Furnishing {
            needs: locks.iter().flat_map(|lock| &self.locks[*lock].needs).copied().collect(),
            locks,
            fires: self.fires.get(&square.on(floor.handle)).cloned().unwrap_or_default(),
        };
        let next = self.furnishings.len() as u32;
        *self.furnishings.entry(furnishing).or_insert(next)
    }

    fn join(&mut self, floor: FloorPlan, square: Square, side: Direction, here: Spot, there: Spot) {
        let (near, far) = (self.root(self.labels[here as usize]), self.root(self.labels[there as usize]));
        let Some(edge) = (near != far).then(|| floor.crossing(square, side)).flatten() else { return };
        let alike = self.pieces[near as usize].furnishing == self.pieces[far as usize].furnishing;
        match (self.mover.cross(edge).is_ok(), self.mover.cross(edge.reversed()).is_ok()) {
            (true, true) if alike => self.pieces[near.max(far) as usize].parent = near.min(far),
            (true, true) => self.two_way.push((here, there)),
            (true, false) => self.drops.push((here, there)),
            (false, true) => self.drops.push((there, here)),
            (false, false) => {}
        }
    }

    fn root(&mut self, mut label: u32) -> u32 {
        while self.pieces[label as usize].parent != label {
            let grandparent = self.pieces[self.pieces[label as usize].parent as usize].parent;
            self.pieces[label as usize].parent = grandparent;
            label = grandparent;
        }
        label
    }

    /// Joins bare pieces that one-way moves link in a ring, then numbers the regions that are left.
    fn finish(mut self, start: Place) -> Regions {
        // A parent always has a lower label than its child, so one pass in order finds every root's number.
        let (mut group, mut roots) = (Vec::with_capacity(self.pieces.len()), Vec::new());
        for (label, piece) in self.pieces.iter().enumerate() {
            group.push(if piece.parent as usize == label {
                Region(roots.len() as u32)
            } else {
                group[piece.parent as usize]
            });
            roots.extend((piece.parent as usize == label).then_some(piece));
        }
        let group_at = |spot: Spot| group[self.labels[spot as usize] as usize];
        let bare = |(near, far): &(Region, Region)| {
            near != far && [near, far].iter().all(|end| roots[end.index()].furnishing == 0)
        };
        let bare_drops = self.drops.iter().map(|(near, far)| (group_at(*near), group_at(*far))).filter(bare);
        let (component, count) = Arrows::new(roots.len(), bare_drops.collect()).components();

        let (mut furnishing, mut samples) = (vec![0; count], vec![0; count]);
        for (root, region) in roots.iter().zip(&component) {
            (furnishing[region.index()], samples[region.index()]) = (root.furnishing, root.sample);
        }
        for label in self.labels.iter_mut().filter(|label| **label < NOWHERE) {
            *label = component[group[*label as usize].index()].0;
        }
        let region = |spot: Spot| Region(self.labels[spot as usize]);
        self.drops.retain(|(near, far)| region(*near) != region(*far));
        self.drops.sort_unstable();
        let moves = self.two_way.iter().flat_map(|&(a, b)| [(a, b), (b, a)]).chain(self.drops.iter().copied());
        let next = Arrows::new(count, moves.map(|(near, far)| (region(near), region(far))).collect());

        let things = self.mover.plan.sheet().things.values();
        let mut goals: Vec<_> = things.filter(|thing| thing.kind == Kind::Exit).map(|exit| exit.place()).collect();
        goals.extend(goals.is_empty().then_some(start));
        let standing = |place| self.layout.spot(place).map(region).filter(|region| region.0 < NOWHERE);
        let mut goal_regions = FixedBitSet::with_capacity(count);
        goal_regions.extend(goals.into_iter().filter_map(standing).map(Region::index));
        let mut furnishings: Vec<_> = self.furnishings.into_iter().collect();
        furnishings.sort_unstable_by_key(|(_, number)| *number);
        let graph = Graph {
            prior: next.reversed(),
            next,
            furnishing,
            furnishings: furnishings.into_iter().map(|(furnishing, _)| furnishing).collect(),
            locks: self.locks,
            triggers: self.triggers,
            start: standing(start).expect("the party can stand on its start"),
            goals: goal_regions,
        };
        Regions { graph, layout: self.layout, labels: self.labels, samples, drops: self.drops }
    }
}
