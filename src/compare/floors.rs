//! Says which floor is which in two versions of a sheet, where floors may have been added, deleted
//! and reordered.

use rustc_hash::FxHashMap;

use super::Pictures;
use super::align::{FloorView, align};
use crate::edit::tied_floors;
use crate::sheet::{FloorKey, Offset, Sheet};

/// Past this many pairs of changed floors, only those with one name or with numbers close together
/// are compared.
const MOST_COMPARED: usize = 1_024;

#[derive(Debug, Clone, Copy)]
pub struct FloorPair {
    pub old: FloorKey,
    pub new: FloorKey,
    /// What to add to a square of the old floor.
    pub shift: Offset,
    /// False if another shift explains the new floor as well as this one does, or if it may be
    /// another floor altogether.
    pub is_sure: bool,
}

/// Two floors that may be one. The least is taken first.
struct FloorCandidate {
    /// The edits between them, in thousandths of those that it takes to draw both; then how far
    /// apart their numbers are.
    rank: (usize, usize),
    indices: (usize, usize),
    pair: FloorPair,
}

/// In the order of the old sheet.
pub fn pair(
    old: &Sheet,
    new: &Sheet,
    [old_pictures, new_pictures]: &[Pictures; 2],
) -> Vec<FloorPair> {
    let (before, after) = (views(old, old_pictures), views(new, new_pictures));
    let mut paired: Vec<Option<FloorPair>> = vec![None; before.len()];

    for judge in [unchanged, alike, in_its_place] {
        let is_taken =
            |view: &FloorView| paired.iter().flatten().any(|pair| pair.new == view.floor.handle);
        let olds: Vec<_> = (0..before.len()).filter(|index| paired[*index].is_none()).collect();
        let news: Vec<_> = (0..after.len()).filter(|index| !is_taken(&after[*index])).collect();
        let is_compared = |(i, j): &(usize, usize)| {
            olds.len() * news.len() <= MOST_COMPARED
                || i.abs_diff(*j) <= 2
                || have_one_name(&before[*i], &after[*j])
        };
        let all = olds.iter().flat_map(|i| news.iter().map(|j| (*i, *j))).filter(is_compared);
        let mut candidates: Vec<_> =
            all.filter_map(|(i, j)| judge(&before[i], &after[j], (i, j))).collect();
        candidates.retain(|candidate| !is_copy(candidate, &before, &after));
        candidates.sort_by_key(|candidate| candidate.rank);
        for FloorCandidate { indices: (i, _), pair, .. } in candidates {
            if paired[i].is_none() && paired.iter().flatten().all(|taken| taken.new != pair.new) {
                paired[i] = Some(pair);
            }
        }
    }
    let mut pairs: Vec<_> = paired.into_iter().flatten().collect();
    follow_ties(&mut pairs, old, new);
    doubt_copies(&mut pairs, &before, &after);
    pairs
}

/// Whether the old floor's ids or its name show that it lives on elsewhere, so that the new one is
/// only a copy.
fn is_copy(candidate: &FloorCandidate, before: &[FloorView], after: &[FloorView]) -> bool {
    let (old, new) = (&before[candidate.indices.0], &after[candidate.indices.1]);
    let has_new_name = || !before.iter().any(|any| have_one_name(any, new));
    let is_still_there =
        || after.iter().any(|rival| have_one_name(old, rival) && may_have_become(old, rival));
    old.is_copied_by(new, candidate.pair.shift, after)
        || (has_new_name() && !old.shares_an_id_with(new) && is_still_there())
}

/// With no id and no name to go by, a floor that seems to have moved may be a copy, if one like it
/// is in its old place or another has its name.
fn doubt_copies(pairs: &mut [FloorPair], before: &[FloorView], after: &[FloorView]) {
    let taken: Vec<_> = pairs.iter().map(|pair| pair.new).collect();
    let index = |views: &[FloorView], key| views.iter().position(|view| view.floor.handle == key);
    for pair in pairs {
        let Some((i, j)) = index(before, pair.old).zip(index(after, pair.new)) else { continue };
        let (old, new) = (&before[i], &after[j]);
        let rival = after.get(i).filter(|rival| !taken.contains(&rival.floor.handle));
        let is_known = || old.shares_an_id_with(new) || have_one_name(old, new);
        let has_namesake =
            after.iter().any(|it| !taken.contains(&it.floor.handle) && have_one_name(old, it));
        pair.is_sure &=
            is_known() || !(has_namesake || rival.is_some_and(|rival| may_have_become(old, rival)));
    }
}

/// Whether `new` is close enough to `old` to be it after some edits.
fn may_have_become(old: &FloorView, new: &FloorView) -> bool {
    let found = align(old, new);
    new.picture.extent().is_some()
        && (4 * found.edits <= old.edits() || old.leaves_a_trace_on(new, found.shift))
}

fn views<'a>(sheet: &'a Sheet, pictures: &'a Pictures) -> Vec<FloorView<'a>> {
    let mut things: FxHashMap<FloorKey, Vec<_>> = FxHashMap::default();
    for thing in sheet.things.values() {
        things.entry(thing.floor).or_default().push(&**thing);
    }
    sheet
        .floors
        .iter()
        .map(|floor| {
            FloorView::new(
                floor,
                pictures.of(floor),
                things.remove(&floor.handle).unwrap_or_default(),
            )
        })
        .collect()
}

fn have_one_name(old: &FloorView, new: &FloorView) -> bool {
    old.floor.heading.name.is_some() && old.floor.heading.name == new.floor.heading.name
}

fn candidate(
    old: &FloorView,
    new: &FloorView,
    (i, j): (usize, usize),
    price: usize,
    shift: Offset,
    is_sure: bool,
) -> FloorCandidate {
    let pair = FloorPair { old: old.floor.handle, new: new.floor.handle, shift, is_sure };
    FloorCandidate { rank: (price, i.abs_diff(j)), indices: (i, j), pair }
}

fn unchanged(old: &FloorView, new: &FloorView, indices: (usize, usize)) -> Option<FloorCandidate> {
    let still = Offset::default();
    let is_same = old.floor.heading == new.floor.heading
        && old.has_same_squares(new)
        && old.strays(new, still) == 0;
    // A floor with nothing on it is like any new one, so it waits until the changed floors have
    // been looked at too.
    let is_telling =
        indices.0 == indices.1 || old.picture.extent().is_some() && !old.things.is_empty();
    (is_same && is_telling).then(|| candidate(old, new, indices, 0, still, true))
}

/// Changing one into the other is less work than drawing it afresh.
fn alike(old: &FloorView, new: &FloorView, indices: (usize, usize)) -> Option<FloorCandidate> {
    let (found, [drawn_before, drawn_after]) = (align(old, new), [old, new].map(FloorView::edits));
    let (before, after) = (&old.floor.heading, &new.floor.heading);
    let renamed =
        2 * (usize::from(before.name != after.name) + usize::from(before.storey != after.storey));
    let kept_name = 2 * usize::from(have_one_name(old, new));
    let price =
        1_000 * (found.edits + renamed) / (drawn_before + drawn_after + renamed + kept_name);
    let has_its_place =
        have_one_name(old, new) || (before.name == after.name && indices.0 == indices.1);
    (found.edits < drawn_before.max(drawn_after)
        && (has_its_place || old.leaves_a_trace_on(new, found.shift)))
    .then(|| candidate(old, new, indices, price, found.shift, found.is_sure))
}

/// Nothing in the drawing connects them, but they have one name, or one number and not two names.
fn in_its_place(
    old: &FloorView,
    new: &FloorView,
    indices: (usize, usize),
) -> Option<FloorCandidate> {
    let is_named = have_one_name(old, new);
    let lacks_a_name = old.floor.heading.name.is_none() || new.floor.heading.name.is_none();
    (is_named || (indices.0 == indices.1 && lacks_a_name)).then(|| {
        let found = align(old, new);
        let is_unmoved = old.floor.size() == new.floor.size() && found.shift == Offset::default();
        let is_sure =
            found.is_sure && is_unmoved && old.floor.heading.name == new.floor.heading.name;
        candidate(old, new, indices, usize::from(!is_named), found.shift, is_sure)
    })
}

/// Floors that are tied shift together, so one whose shift is known settles that of the others.
fn follow_ties(pairs: &mut [FloorPair], old: &Sheet, new: &Sheet) {
    for index in 0..pairs.len() {
        let pair = pairs[index];
        if !pair.is_sure {
            let (before, after) = (tied_floors(old, pair.old), tied_floors(new, pair.new));
            let known = pairs.iter().find(|other| {
                other.is_sure && before.contains(&other.old) && after.contains(&other.new)
            });
            if let Some(shift) = known.map(|known| known.shift) {
                pairs[index] = FloorPair { shift, is_sure: true, ..pair };
            }
        }
    }
}
