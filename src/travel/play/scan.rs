//! Joins the squares that the party can stand on into regions, in one pass over each floor.
//!
//! Whoever stands on one square of a [`Stretch`] can walk to all the others. The scan therefore
//! takes a whole stretch at a time, and asks the passage function only where two squares do not
//! [join freely](Footing::joins_freely).

use std::collections::BTreeMap;
use std::ops::Range;

use super::regions::{FloorOffsets, Label, LabelRun, LabelRuns, Region, Regions, SquareIndex};
use crate::plan::{FloorPlan, Footing, Plan, RowCutter, Stretch};
use crate::sheet::{Direction, FloorKey, Length, Place, Side, Square, ThingKey};
use crate::travel::adjacency::Adjacency;
use crate::travel::{Body, Cancel, Cancelled, Gates, Move, Mover};

/// The features of a square where nothing happens.
pub(crate) const BARE: u32 = 0;

/// Says which squares a search must tell apart.
pub(crate) trait Classifier {
    /// The squares of a floor that may have features although nothing is in the way on them.
    fn special_squares(&self, floor: FloorKey) -> impl Iterator<Item = Square>;

    /// A number for what happens on a square. Only squares with the same number share a region.
    fn features(&mut self, floor: FloorPlan, square: Square) -> u32;

    /// Whether a search must follow each step through a door that stands in an edge.
    fn minds(&self, door: ThingKey) -> bool;
}

pub(crate) struct Scanned {
    pub regions: Regions,
    /// Each region's features.
    pub features: Vec<u32>,
    /// The pairs of regions that a move leads between.
    pub moves: Vec<(Region, Region)>,
    /// The steps through the edges whose doors the search minds. They are not among `moves`.
    pub door_steps: Vec<(Place, Direction)>,
}

/// `gates` must let the party onto every square that some play could.
pub(crate) fn regions(
    plan: &Plan,
    gates: &Gates,
    classifier: &mut impl Classifier,
    cancel: &Cancel,
) -> Result<Scanned, Cancelled> {
    let body = Body::party(plan.rules());
    let mut scan = Scan {
        mover: Mover { plan, body: &body, gates },
        classifier,
        layout: FloorOffsets::default(),
        runs: LabelRuns::default(),
        pieces: Vec::new(),
        two_way: Vec::new(),
        drops: Vec::new(),
        door_steps: Vec::new(),
        heights: None,
    };
    plan.floors().try_fold(0, |first, floor| scan.floor(floor, first, cancel))?;
    scan.stairs();
    Ok(scan.finish())
}

struct Scan<'a, C> {
    mover: Mover<'a>,
    classifier: &'a mut C,
    layout: FloorOffsets,
    /// Until the scan is finished, a label is the number of a piece.
    runs: LabelRuns,
    pieces: Vec<Provisional>,
    two_way: Vec<(Label, Label)>,
    /// One-way moves, square by square.
    drops: Vec<[MoveEnd; 2]>,
    door_steps: Vec<(Place, Direction)>,
    /// Of the lowest and the highest open square so far.
    heights: Option<(Length, Length)>,
}

/// A provisional region: a union-find entry.
struct Provisional {
    parent: Label,
    features: u32,
    sample: SquareIndex,
}

/// One end of a move.
type MoveEnd = (SquareIndex, Label);

/// An open stretch, with its label.
struct Labelled {
    columns: Range<i32>,
    footing: Footing,
    label: Label,
}

/// The row being scanned.
#[derive(Clone, Copy)]
struct ScanRow<'a> {
    floor: FloorPlan<'a>,
    y: i32,
    first: SquareIndex,
}

impl<C: Classifier> Scan<'_, C> {
    /// Takes the index of the floor's first square, and returns the next floor's.
    fn floor(
        &mut self,
        floor: FloorPlan,
        first: SquareIndex,
        cancel: &Cancel,
    ) -> Result<SquareIndex, Cancelled> {
        let size = floor.size();
        self.layout.0.push((floor.handle, size, first));
        let mut cutter = RowCutter::new(floor, self.classifier.special_squares(floor.handle));
        let mut stretches = Vec::new();
        let mut above = Vec::new();
        for y in 0..size.height {
            cancel.check()?;
            cutter.cut(y, &mut stretches);
            let row = ScanRow { floor, y, first: first + (y * size.width) as SquareIndex };
            above = self.add_row(row, &stretches, &above);
        }
        Ok(first + size.area() as SquareIndex)
    }

    /// Labels the stretches of a row, and returns the open ones.
    fn add_row(
        &mut self,
        row: ScanRow,
        stretches: &[Stretch],
        mut above: &[Labelled],
    ) -> Vec<Labelled> {
        let mut labelled: Vec<Labelled> = Vec::with_capacity(stretches.len());
        for stretch in stretches {
            let columns = stretch.columns.clone();
            if !stretch.is_open {
                self.runs
                    .0
                    .push(LabelRun { start: row.square_index(columns.start), label: Label::ROCK });
                continue;
            }
            let passed =
                above.iter().take_while(|north| north.columns.end <= columns.start).count();
            above = &above[passed..];
            let touching =
                above.iter().take_while(|north| north.columns.start < columns.end).count();
            let label = self.add(row, stretch, labelled.last(), &above[..touching]);
            labelled.push(Labelled { columns, footing: stretch.footing, label });
        }
        labelled
    }

    /// Labels a stretch, and joins it to those that it touches on its west and its north.
    fn add(
        &mut self,
        row: ScanRow,
        stretch: &Stretch,
        previous: Option<&Labelled>,
        north: &[Labelled],
    ) -> Label {
        let Range { start, end } = stretch.columns;
        let label = match north
            .iter()
            .find(|other| other.footing.joins_freely(Direction::South, stretch.footing))
        {
            Some(alike) => alike.label,
            None => self.new_piece(row, start, stretch.footing),
        };
        self.runs.0.push(LabelRun { start: row.square_index(start), label });
        if !label.is_stood_on() {
            return label;
        }
        let is_another_piece = |other: &Labelled| other.label != label && other.label.is_stood_on();
        if let Some(west) = previous
            && west.columns.end == start
            && !stretch.footing.walls().west
            && is_another_piece(west)
        {
            self.join(row, start..start + 1, Direction::West, label, west.label);
        }
        for other in north {
            if is_another_piece(other) && !other.footing.walls().south {
                let shared = start.max(other.columns.start)..end.min(other.columns.end);
                self.join(row, shared, Direction::North, label, other.label);
            }
        }
        label
    }

    fn new_piece(&mut self, row: ScanRow, x: i32, footing: Footing) -> Label {
        let square = Square::new(x, row.y);
        let height = row.floor.height(square);
        self.heights = Some(
            self.heights
                .map_or((height, height), |(low, high)| (low.min(height), high.max(height))),
        );
        // The party may step into air, but never ends a move there.
        if row.floor.is_air(square) || self.mover.stand(row.floor, square).is_err() {
            return Label::NOWHERE;
        }
        let features = match footing {
            Footing::Plain(_) => BARE,
            Footing::NotPlain => self.classifier.features(row.floor, square),
        };
        let label = Label(self.pieces.len() as u32);
        self.pieces.push(Provisional { parent: label, features, sample: row.square_index(x) });
        label
    }

    /// Joins two stretches along the squares of `columns`, at all of which the edge between them is
    /// the same.
    fn join(
        &mut self,
        row: ScanRow,
        columns: Range<i32>,
        side: Direction,
        here: Label,
        there: Label,
    ) {
        let floor = row.floor;
        let edge = Square::new(columns.start, row.y).side(side);
        let mover = self.mover;
        let can_cross = |step: Side| mover.cross(floor, step).is_ok();
        if floor.doors_in_edge(edge).any(|(door, _)| self.classifier.minds(door)) {
            for step in [edge, edge.reversed()].into_iter().filter(|step| can_cross(*step)) {
                self.door_steps.push((step.square.on(floor.handle), step.direction));
            }
            return;
        }
        let near = self.root(here);
        let far = self.root(there);
        if near == far {
            return;
        }
        let alike = self.pieces[near.index()].features == self.pieces[far.index()].features;
        let back = if side == Direction::West { 1 } else { row.floor.size().width as SquareIndex };
        let moves =
            columns.map(|x| [(row.square_index(x), here), (row.square_index(x) - back, there)]);
        match (can_cross(edge), can_cross(edge.reversed())) {
            (true, true) if alike => self.pieces[near.max(far).index()].parent = near.min(far),
            (true, true) => self.two_way.push((here, there)),
            (true, false) => self.drops.extend(moves),
            (false, true) => self.drops.extend(moves.map(|[here, there]| [there, here])),
            (false, false) => {}
        }
    }

    fn root(&mut self, mut label: Label) -> Label {
        while self.pieces[label.index()].parent != label {
            let grandparent = self.pieces[self.pieces[label.index()].parent.index()].parent;
            self.pieces[label.index()].parent = grandparent;
            label = grandparent;
        }
        label
    }

    fn stairs(&mut self) {
        let plan = self.mover.plan;
        let end = |place| {
            self.layout
                .square_index(place)
                .map(|square_index| (square_index, self.runs.label(square_index)))
        };
        for stairs in plan.sheet().things.values().filter(|thing| thing.kind.leads_elsewhere()) {
            for Move { to: far, outcome: way, .. } in
                self.mover.jumps(plan.floor(stairs.floor), stairs.at)
            {
                let ends = end(stairs.place())
                    .filter(|(_, label)| way.is_ok() && label.is_stood_on())
                    .zip(end(far).filter(|(_, label)| label.is_stood_on()));
                self.drops.extend(ends.map(<[MoveEnd; 2]>::from));
            }
        }
    }

    /// Each piece's region, and a piece of each region. Bare pieces that one-way moves link in a
    /// ring become one.
    fn number_regions(&self) -> (Vec<Region>, Vec<&Provisional>) {
        // A parent always has a lower label than its child, so one pass in order finds every root's
        // number.
        let mut group = Vec::with_capacity(self.pieces.len());
        let mut roots = Vec::new();
        for (label, piece) in self.pieces.iter().enumerate() {
            let is_root = piece.parent.index() == label;
            group.push(if is_root {
                Region(roots.len() as u32)
            } else {
                group[piece.parent.index()]
            });
            if is_root {
                roots.push(piece);
            }
        }
        let is_bare = |group: Region| roots[group.index()].features == BARE;
        let drops =
            self.drops.iter().map(|ends| ends.map(|(_, label)| group[label.index()]).into());
        let bare_drops = drops.filter(|&(near, far)| near != far && is_bare(near) && is_bare(far));
        let (component, count) = Adjacency::new(roots.len(), bare_drops.collect()).components();
        let mut pieces = vec![&self.pieces[0]; count];
        for (root, region) in roots.into_iter().zip(&component) {
            pieces[region.index()] = root;
        }
        (group.into_iter().map(|group| component[group.index()]).collect(), pieces)
    }

    fn finish(mut self) -> Scanned {
        let (regions, pieces) = self.number_regions();
        let (features, samples): (Vec<_>, Vec<_>) =
            pieces.iter().map(|piece| (piece.features, piece.sample)).unzip();
        let region = |label: Label| regions[label.index()];

        self.drops.retain(|[(_, near), (_, far)]| region(*near) != region(*far));
        self.drops.sort_unstable();
        let two_way = self.two_way.iter().flat_map(|&(a, b)| [(a, b), (b, a)]);
        let moves = two_way.chain(self.drops.iter().map(|[(_, near), (_, far)]| (*near, *far)));
        let moves = moves.map(|(near, far)| (region(near), region(far))).collect();

        for run in self.runs.0.iter_mut().filter(|run| run.label.is_stood_on()) {
            run.label = Label(region(run.label).0);
        }
        let drops = self.drops.into_iter().map(|[(near, _), (far, _)]| (near, far)).collect();
        let relief = self.heights.map_or(Length::ZERO, |(lowest, highest)| highest - lowest);
        Scanned {
            regions: Regions {
                layout: self.layout,
                runs: self.runs,
                samples,
                drops,
                relief,
                finish: None,
                racing: BTreeMap::new(),
                racing_in: BTreeMap::new(),
            },
            features,
            moves,
            door_steps: self.door_steps,
        }
    }
}

impl ScanRow<'_> {
    fn square_index(self, x: i32) -> SquareIndex {
        self.first + x as SquareIndex
    }
}
