//! Which region each square of a sheet is in.

use std::collections::BTreeMap;

use fixedbitset::FixedBitSet;

use crate::plan::Plan;
use crate::sheet::{FloorKey, Length, Place, Size};

/// A set of squares within which the party can get from any one to any other, opening and firing
/// nothing new.
pub(crate) use crate::travel::adjacency::Node as Region;

/// A square by its place among all the squares of the sheet, in file order and then reading order.
pub(crate) type SquareIndex = u32;

#[derive(Debug)]
pub(crate) struct Regions {
    pub(super) layout: FloorOffsets,
    /// Every square of the sheet, in order. A label is the number of a region.
    pub(super) runs: LabelRuns,
    /// A square of each region.
    pub(super) samples: Vec<SquareIndex>,
    /// The moves from one region to another that cannot simply be taken back, in order of the
    /// square that they leave.
    pub drops: Vec<(SquareIndex, SquareIndex)>,
    /// The highest open square of the sheet less the lowest.
    pub relief: Length,
    /// A region with no squares, which stands for the end of a play that has done what a search
    /// was looking for.
    pub finish: Option<Region>,
    /// The squares where the party may be racing a timer. While it is, each is a region by itself.
    /// Those regions come after all the others.
    pub(super) racing: BTreeMap<Place, Region>,
    /// For a region, the racing ones of its squares.
    pub(super) racing_in: BTreeMap<Region, Vec<Region>>,
}

/// Each floor's key, size and first square.
#[derive(Debug, Default)]
pub(super) struct FloorOffsets(pub Vec<(FloorKey, Size, SquareIndex)>);

#[derive(Debug, Default)]
pub(super) struct LabelRuns(pub Vec<LabelRun>);

/// Squares of one row that share a label. They end where the next run starts.
#[derive(Debug, Clone, Copy)]
pub(super) struct LabelRun {
    pub start: SquareIndex,
    pub label: Label,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Label(pub u32);

impl Label {
    /// Open squares that the party cannot stand on.
    pub(crate) const NOWHERE: Self = Self(u32::MAX - 1);
    pub(crate) const ROCK: Self = Self(u32::MAX);

    pub(crate) fn is_stood_on(self) -> bool {
        self < Self::NOWHERE
    }

    pub(crate) fn index(self) -> usize {
        self.0 as usize
    }
}

impl Regions {
    pub(crate) fn count(&self) -> usize {
        self.samples.len()
    }

    /// Adds the [finish](Self::finish). It borrows the sample of another region.
    pub(crate) fn add_finish(&mut self) {
        self.finish = Some(Region(self.samples.len() as u32));
        self.samples.push(self.samples.first().copied().unwrap_or_default());
    }

    /// Adds a region for a party that is racing a timer on a square.
    pub(crate) fn add_racing(&mut self, place: Place) {
        let Some((resting, index)) = self.of(place).zip(self.layout.square_index(place)) else {
            return;
        };
        let racing = Region(self.samples.len() as u32);
        self.samples.push(index);
        self.racing.insert(place, racing);
        self.racing_in.entry(resting).or_default().push(racing);
    }

    pub(crate) fn racing_on(&self, place: Place) -> Option<Region> {
        self.racing.get(&place).copied()
    }

    pub(crate) fn is_racing(&self, region: Region) -> bool {
        region.index() >= self.count() - self.racing.len()
    }

    /// The region of the same squares for a party that is not racing.
    pub(crate) fn resting(&self, region: Region) -> Region {
        if self.is_racing(region) { self.of(self.sample(region)).unwrap_or(region) } else { region }
    }

    /// A region, and the racing ones of its squares.
    pub(crate) fn with_racing(&self, region: Region) -> impl Iterator<Item = Region> {
        std::iter::once(region).chain(self.racing_in.get(&region).into_iter().flatten().copied())
    }

    /// The regions of the exits, or if the sheet has none, of the start.
    pub(crate) fn goals(&self, plan: &Plan, start: Place) -> FixedBitSet {
        let mut places: Vec<_> = super::exits(plan).collect();
        if places.is_empty() {
            places.push(start);
        }
        self.holding(places)
    }

    /// The regions that have any of these squares.
    pub(crate) fn holding(&self, places: impl IntoIterator<Item = Place>) -> FixedBitSet {
        let mut found = FixedBitSet::with_capacity(self.count());
        for place in places {
            found
                .extend(self.of(place).into_iter().chain(self.racing_on(place)).map(Region::index));
        }
        found
    }

    /// The region of a square, for a party that is not racing.
    pub(crate) fn of(&self, place: Place) -> Option<Region> {
        self.at(self.layout.square_index(place)?)
    }

    pub(crate) fn at(&self, square_index: SquareIndex) -> Option<Region> {
        Some(self.runs.label(square_index))
            .filter(|label| label.is_stood_on())
            .map(|label| Region(label.0))
    }

    /// The open squares of a floor that are in none of these regions, as indices in reading order.
    pub(crate) fn open_squares_outside(
        &self,
        floor: FloorKey,
        regions: &FixedBitSet,
    ) -> FixedBitSet {
        let Some((size, first)) = self.layout.floor(floor) else { return FixedBitSet::new() };
        let last = first + size.area() as SquareIndex;
        let runs = &self.runs.0[self.runs.number(first)..=self.runs.number(last - 1)];
        let ends = runs[1..].iter().map(|next| next.start).chain([last]);
        let mut outside = FixedBitSet::with_capacity(size.area());
        for (run, end) in runs.iter().zip(ends) {
            if run.label != Label::ROCK && !regions.contains(run.label.index()) {
                outside.insert_range((run.start - first) as usize..(end - first) as usize);
            }
        }
        outside
    }

    pub(crate) fn place(&self, square_index: SquareIndex) -> Place {
        let (key, size, first) =
            self.layout.0[self.layout.0.partition_point(|(.., first)| *first <= square_index) - 1];
        size.square((square_index - first) as usize).on(key)
    }

    pub(crate) fn sample(&self, region: Region) -> Place {
        self.place(self.samples[region.index()])
    }
}

impl FloorOffsets {
    pub(crate) fn square_index(&self, place: Place) -> Option<SquareIndex> {
        let (size, first) = self.floor(place.floor)?;
        Some(first + size.index(place.square)? as SquareIndex)
    }

    fn floor(&self, floor: FloorKey) -> Option<(Size, SquareIndex)> {
        self.0.iter().find(|(key, ..)| *key == floor).map(|(_, size, first)| (*size, *first))
    }
}

impl LabelRuns {
    pub(crate) fn label(&self, square_index: SquareIndex) -> Label {
        self.0[self.number(square_index)].label
    }

    fn number(&self, square_index: SquareIndex) -> usize {
        self.0.partition_point(|run| run.start <= square_index) - 1
    }
}
