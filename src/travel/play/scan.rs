//! Joins the squares that the party can stand on into regions, in one pass over each floor.
//!
//! A square is *plain* if it is flat, nothing is in the way on it and it fires nothing. Two plain
//! squares with equal cells are level and equally high, so whoever stands on one can cross to the
//! other. The scan therefore takes a whole run of them at a time, and asks the passage function
//! only where unlike squares meet.

use std::ops::Range;

use super::regions::{FloorOffsets, Label, LabelRun, LabelRuns, Region, Regions, SquareIndex};
use crate::plan::{FloorPlan, Plan};
use crate::sheet::{Cell, Direction, FloorKey, Length, Square};
use crate::travel::adjacency::Adjacency;
use crate::travel::{Body, Cancel, Cancelled, Gates, Move, Mover};

/// The features of a square where nothing happens.
pub const BARE: u32 = 0;

/// Says which squares a search must tell apart.
pub trait Classifier {
    /// The squares of a floor that may have features although nothing is in the way on them.
    fn special_squares(&self, floor: FloorKey) -> impl Iterator<Item = Square>;

    /// A number for what happens on a square. Only squares with the same number share a region.
    fn features(&mut self, floor: FloorPlan, square: Square) -> u32;
}

pub struct Scanned {
    pub regions: Regions,
    /// Each region's features.
    pub features: Vec<u32>,
    /// The pairs of regions that a move leads between.
    pub moves: Vec<(Region, Region)>,
}

/// `gates` must let the party onto every square that some play could.
pub fn regions(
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
    drops: Vec<[End; 2]>,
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
type End = (SquareIndex, Label);

/// Open squares side by side: a run of plain ones, or any other by itself.
struct RowSegment {
    columns: Range<i32>,
    plain: Option<Cell>,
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
        let mut special = floor.obstructed().clone();
        special.extend(
            self.classifier.special_squares(floor.handle).filter_map(|square| size.index(square)),
        );
        let mut special = special.ones().map(|index| size.square(index)).peekable();
        let (mut above, mut here) = (Vec::new(), Vec::new());
        for y in 0..size.height {
            cancel.check()?;
            let row = ScanRow { floor, y, first: first + (y * size.width) as SquareIndex };
            let mut north: &[RowSegment] = &above;
            for (Range { start: mut x, end }, cell) in floor.grid.runs(y) {
                if !cell.terrain.is_open() {
                    self.runs.0.push(LabelRun { start: row.square_index(x), label: Label::ROCK });
                    continue;
                }
                while x < end {
                    while special.next_if(|square| *square < Square::new(x, y)).is_some() {}
                    let stop = special
                        .peek()
                        .filter(|square| square.y == y)
                        .map_or(end, |square| square.x.min(end));
                    let plain = (stop > x && cell.terrain.uphill().is_none()).then_some(cell);
                    let columns = x..if plain.is_some() { stop } else { x + 1 };
                    north = &north
                        [north.iter().take_while(|stretch| stretch.columns.end <= x).count()..];
                    let touching = north
                        .iter()
                        .take_while(|stretch| stretch.columns.start < columns.end)
                        .count();
                    let west = here.last().filter(|west: &&RowSegment| west.columns.end == x);
                    x = columns.end;
                    let label = self.add(row, &columns, plain, west, &north[..touching]);
                    here.push(RowSegment { columns, plain, label });
                }
            }
            std::mem::swap(&mut above, &mut here);
            here.clear();
        }
        Ok(first + size.area() as SquareIndex)
    }

    /// Labels a stretch, and joins it to those that it touches on its west and its north.
    fn add(
        &mut self,
        row: ScanRow,
        columns: &Range<i32>,
        plain: Option<Cell>,
        west: Option<&RowSegment>,
        north: &[RowSegment],
    ) -> Label {
        let alike = north.iter().find(|other| plain.is_some() && other.plain == plain);
        let label = alike.map_or_else(
            || self.new_piece(row, columns.start, plain.is_some()),
            |other| other.label,
        );
        self.runs.0.push(LabelRun { start: row.square_index(columns.start), label });
        let is_other = |other: &&RowSegment| {
            other.label != label && other.label.is_stood_on() && label.is_stood_on()
        };
        if let Some(west) = west.filter(is_other) {
            self.join(row, columns.start..columns.start + 1, Direction::West, label, west.label);
        }
        for other in north.iter().filter(is_other) {
            let shared = columns.start.max(other.columns.start)..columns.end.min(other.columns.end);
            self.join(row, shared, Direction::North, label, other.label);
        }
        label
    }

    fn new_piece(&mut self, row: ScanRow, x: i32, is_plain: bool) -> Label {
        let square = Square::new(x, row.y);
        let height = row.floor.height(square);
        self.heights = Some(
            self.heights
                .map_or((height, height), |(low, high)| (low.min(height), high.max(height))),
        );
        if self.mover.stand(row.floor, square).is_err() {
            return Label::NOWHERE;
        }
        let features = if is_plain { BARE } else { self.classifier.features(row.floor, square) };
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
        let (near, far) = (self.root(here), self.root(there));
        let square = Square::new(columns.start, row.y);
        let Some(edge) = (near != far).then(|| row.floor.crossing(square, side)).flatten() else {
            return;
        };
        let alike = self.pieces[near.index()].features == self.pieces[far.index()].features;
        let back = if side == Direction::West { 1 } else { row.floor.size().width as SquareIndex };
        let moves =
            columns.map(|x| [(row.square_index(x), here), (row.square_index(x) - back, there)]);
        match (self.mover.cross(edge).is_ok(), self.mover.cross(edge.reversed()).is_ok()) {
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
                    .zip(end(far));
                self.drops.extend(ends.map(<[End; 2]>::from));
            }
        }
    }

    /// Each piece's region, and a piece of each region. Bare pieces that one-way moves link in a
    /// ring become one.
    fn number_regions(&self) -> (Vec<Region>, Vec<&Provisional>) {
        // A parent always has a lower label than its child, so one pass in order finds every root's
        // number.
        let (mut group, mut roots) = (Vec::with_capacity(self.pieces.len()), Vec::new());
        for (label, piece) in self.pieces.iter().enumerate() {
            let is_root = piece.parent.index() == label;
            group.push(if is_root {
                Region(roots.len() as u32)
            } else {
                group[piece.parent.index()]
            });
            roots.extend(is_root.then_some(piece));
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
            regions: Regions { layout: self.layout, runs: self.runs, samples, drops, relief },
            features,
            moves,
        }
    }
}

impl ScanRow<'_> {
    fn square_index(self, x: i32) -> SquareIndex {
        self.first + x as SquareIndex
    }
}
