//! Finds how far a floor's squares have shifted between two versions, as growing or cropping on the
//! north or the west shifts them.
//!
//! A few shifts are worth trying: those that line up an edge, the open squares, a thing, or a
//! rectangle that is drawn only once. Each is priced at about the number of edits that it leaves to
//! explain: one for each side of the floor that moved, one for each rectangle that was painted, and
//! a few for the things that are not where it would put them.
//!
//! For example, a room with a start in it has become two squares wider, and so has its floor.
//! Digging west and digging east both cost one side and one rectangle. If the start is now two
//! squares further east, digging east must also pay for moving it, so the shift is 2. With nothing
//! in the room the two cost the same, and the shift is not known.

use std::cmp::Reverse;
use std::hash::Hash;

use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::picture::{Picture, overlay};
use crate::sheet::{Floor, Id, Kind, Offset, Square, Thing};

/// How many of the shifts that things vote for are tried, and how many of those that rectangles do.
const MOST_VOTED: usize = 3;
/// This many things and rectangles that have shifted differently from the rest are no coincidence.
const LEAST_FOR_A_PART: usize = 4;
/// The extra price of a shift that leaves the size as it was, which takes growing and cropping by
/// just as much.
const SAME_SIZE_PRICE: usize = 4;
/// The same where the open squares end just where they did too. It is far likelier that a block has
/// moved among them.
const SAME_OUTLINE_PRICE: usize = 16;

/// A floor with all that is known of where things are on it.
pub struct FloorView<'a> {
    pub floor: &'a Floor,
    pub picture: &'a Picture,
    pub things: Vec<&'a Thing>,
    by_id: FxHashMap<&'a Id, Square>,
    standing: FxHashSet<(Square, Kind)>,
}

pub struct Alignment {
    /// What to add to a square of the old floor.
    pub shift: Offset,
    /// The edits that it leaves to explain, but for moving the floor's sides.
    pub edits: usize,
    /// Whether every other shift costs more.
    pub is_sure: bool,
}

impl<'a> FloorView<'a> {
    pub fn new(floor: &'a Floor, picture: &'a Picture, things: Vec<&'a Thing>) -> Self {
        let by_id =
            things.iter().rev().filter_map(|thing| Some((thing.id.as_ref()?, thing.at))).collect();
        let standing = things.iter().map(|thing| (thing.at, thing.kind)).collect();
        Self { floor, picture, things, by_id, standing }
    }

    /// About how many edits it takes to draw.
    pub fn edits(&self) -> usize {
        1 + self.picture.tops().count() + edits_for_things(self.things.len())
    }

    pub fn has_same_squares(&self, other: &Self) -> bool {
        self.floor.size() == other.floor.size() && self.picture == other.picture
    }

    pub fn has_id(&self, id: &Id) -> bool {
        self.by_id.contains_key(id)
    }

    /// Whether `new` has mostly look-alikes of its things, while the things themselves are on
    /// others of `floors`.
    pub fn is_copied_by(&self, new: &Self, shift: Offset, floors: &[Self]) -> bool {
        let named = || self.things.iter().filter_map(|thing| Some((thing, thing.id.as_ref()?)));
        let copied = named().filter(|(thing, id)| {
            !new.has_id(id)
                && new.standing.contains(&(thing.at + shift, thing.kind))
                && floors.iter().any(|floor| floor.has_id(id))
        });
        2 * copied.count() > named().count()
    }

    /// Whether `new` has any of its things, or half of the rectangles that it is drawn with.
    pub fn leaves_a_trace_on(&self, new: &Self, shift: Offset) -> bool {
        let has_drawing = || {
            let tops: FxHashSet<_> =
                new.picture.tops().map(|top| (top.y, top.columns, top.value)).collect();
            let kept = self.picture.tops().filter(|top| {
                tops.contains(&(
                    top.y + shift.y,
                    top.columns.start + shift.x..top.columns.end + shift.x,
                    top.value,
                ))
            });
            2 * kept.count() >= self.picture.tops().count()
        };
        self.shares_an_id_with(new) || self.strays(new, shift) < self.things.len() || has_drawing()
    }

    pub fn shares_an_id_with(&self, other: &Self) -> bool {
        self.by_id.keys().any(|id| other.has_id(id))
    }

    /// How many of its things are not where `shift` would put them on `new`.
    pub fn strays(&self, new: &Self, shift: Offset) -> usize {
        self.strays_up_to(new, shift, usize::MAX)
    }

    fn strays_up_to(&self, new: &Self, shift: Offset, most: usize) -> usize {
        let stays = |thing: &Thing| match thing.id.as_ref().and_then(|id| new.by_id.get(id)) {
            Some(at) => *at == thing.at + shift,
            None => new.standing.contains(&(thing.at + shift, thing.kind)),
        };
        self.things.iter().filter(|thing| !stays(thing)).take(most).count()
    }
}

/// One edit may move many things, so each further one counts for less.
fn edits_for_things(count: usize) -> usize {
    (usize::BITS - count.leading_zeros()) as usize
}

pub fn align(old: &FloorView, new: &FloorView) -> Alignment {
    let still = Offset::default();
    if old.has_same_squares(new) {
        return Alignment {
            shift: still,
            edits: edits_for_things(old.strays(new, still)),
            is_sure: true,
        };
    }
    let growth = new.floor.bounds().last - old.floor.bounds().last;
    let mut best = Alignment { shift: still, edits: 0, is_sure: false };
    let mut lowest = (usize::MAX, usize::MAX);
    let by_things = votes(old, new, |view| {
        view.things.iter().map(|it| ((it.kind, &it.id, &it.name), it.at)).collect()
    });
    let tops = |view: &FloorView| {
        view.picture.tops().map(|top| ((top.value, top.columns.len()), top.rect().first)).collect()
    };
    let voted = [by_things.clone(), votes(old, new, tops)].concat();
    let odd_price = if old.picture.extent() == new.picture.extent() {
        SAME_OUTLINE_PRICE
    } else {
        SAME_SIZE_PRICE
    };
    for shift in candidates(old, new, growth, &voted) {
        let sides = [shift.x, shift.y, growth.x - shift.x, growth.y - shift.y]
            .into_iter()
            .filter(|by| *by != 0)
            .count();
        // This many alone cost more than the best shift so far.
        let strays = old.strays_up_to(new, shift, 1 << lowest.0.min(31));
        let fixed = sides + edits_for_things(strays);
        if fixed > lowest.0 {
            continue;
        }
        let painted = rectangles_painted(old, new, shift, lowest.0.saturating_sub(fixed));
        let edits = painted + edits_for_things(strays);
        let is_odd =
            edits > 0 && ((growth.x == 0 && shift.x != 0) || (growth.y == 0 && shift.y != 0));
        let price = (fixed + painted + if is_odd { odd_price } else { 0 }, strays);
        if price < lowest {
            (lowest, best) = (price, Alignment { shift, edits, is_sure: true });
        } else if price == lowest {
            best.is_sure = false;
        }
    }
    let is_split = |voted: &[(Offset, usize)], least: usize| {
        let other_part =
            voted.iter().filter(|(shift, _)| is_other_part(*shift, best.shift, growth));
        other_part.map(|(_, votes)| votes).sum::<usize>() >= least
    };
    let support: usize =
        voted.iter().filter(|(shift, _)| *shift == best.shift).map(|(_, votes)| votes).sum();
    let is_split =
        is_split(&by_things, 2) || is_split(&voted, LEAST_FOR_A_PART.min(2 + support / 4));
    Alignment { is_sure: best.is_sure && (best.edits == 0 || !is_split), ..best }
}

/// Rows or columns that are put into the middle of the text, or taken out, shift one part and not
/// the other.
fn is_other_part(shift: Offset, main: Offset, growth: Offset) -> bool {
    let either =
        |own: i32, growth: i32| [own, if own == 0 || own == growth { growth - own } else { own }];
    shift != main
        && either(main.x, growth.x).contains(&shift.x)
        && either(main.y, growth.y).contains(&shift.y)
}

/// How many rectangles must be painted to make the old floor into the new. It stops counting once
/// past `most`.
fn rectangles_painted(old: &FloorView, new: &FloorView, shift: Offset, most: usize) -> usize {
    let mut runs = overlay([(old.picture, shift), (new.picture, Offset::default())]).peekable();
    let (mut count, mut above, mut row, mut y) =
        (0, FxHashSet::default(), FxHashSet::default(), i32::MIN);
    while let Some(mut run) = runs.next().filter(|_| count <= most) {
        while let Some(next) = runs.next_if(|it| {
            (it.y, it.columns.start, it.value[1]) == (run.y, run.columns.end, run.value[1])
        }) {
            run.columns.end = next.columns.end;
        }
        if run.y != y {
            above = std::mem::take(&mut row);
            above.retain(|_| run.y == y + 1);
            y = run.y;
        }
        count += usize::from(!above.contains(&(run.columns.clone(), run.value[1])));
        row.insert((run.columns, run.value[1]));
    }
    count
}

/// The likeliest come first, so that the rest can be given up early.
fn candidates(
    old: &FloorView,
    new: &FloorView,
    growth: Offset,
    voted: &[(Offset, usize)],
) -> Vec<Offset> {
    let mut seeds: Vec<_> = voted.iter().map(|(shift, _)| *shift).collect();
    seeds.extend([Offset::default(), growth]);
    if let Some((before, after)) = old.picture.extent().zip(new.picture.extent()) {
        seeds.extend([after.first - before.first, after.last - before.last]);
    }
    let crossed =
        seeds.iter().flat_map(|one| seeds.iter().map(|other| Offset { x: one.x, y: other.y }));
    let mut seen = FxHashSet::default();
    seeds.iter().copied().chain(crossed).filter(|shift| seen.insert(*shift)).collect()
}

/// Where a feature is, unless it is in too many places to tell anything.
#[derive(Default)]
struct FewSquares {
    squares: [Square; 2],
    count: usize,
}

impl FewSquares {
    fn add(&mut self, square: Square) {
        if let Some(slot) = self.squares.get_mut(self.count) {
            *slot = square;
        }
        self.count += 1;
    }

    fn get(&self) -> Option<&[Square]> {
        self.squares.get(..self.count)
    }
}

/// The shifts that line up most of the features which each floor has only once or twice, each with
/// how many.
fn votes<'a, 'b, F: Hash + Eq>(
    old: &'a FloorView<'b>,
    new: &'a FloorView<'b>,
    features: impl Fn(&'a FloorView<'b>) -> Vec<(F, Square)>,
) -> Vec<(Offset, usize)> {
    let found = [old, new].map(features);
    let mut places =
        FxHashMap::<F, [FewSquares; 2]>::with_capacity_and_hasher(found[0].len(), FxBuildHasher);
    for (version, found) in found.into_iter().enumerate() {
        for (feature, square) in found {
            places.entry(feature).or_default()[version].add(square);
        }
    }
    let mut votes: FxHashMap<Offset, usize> = FxHashMap::default();
    for (before, after) in
        places.values().filter_map(|[before, after]| before.get().zip(after.get()))
    {
        for shift in before.iter().flat_map(|before| after.iter().map(|after| *after - *before)) {
            *votes.entry(shift).or_default() += 1;
        }
    }
    let mut shifts: Vec<_> = votes.into_iter().collect();
    shifts.sort_unstable_by_key(|(shift, votes)| {
        (Reverse(*votes), shift.x.abs() + shift.y.abs(), shift.x, shift.y)
    });
    shifts.truncate(MOST_VOTED);
    shifts
}
