//! Puts back the lines that one side has deleted and the other has drawn on.
//!
//! They go back into the mover's sheet as the base has them, with a note that holds the conflict.
//! The rest of the merge then sees only that note. Taking the mover's side deletes them again.

use super::outcome::RelinedFloor;
use super::worker::WorkingSide;
use crate::compare::{CutFloors, Cuts, FloorPair, Layers, Pairing, Relining};
use crate::edit::{Draft, Lines, Refusal, is_obstacle, tied_floors};
use crate::merge::Sides;
use crate::sheet::{
    Conflict, Floor, FloorKey, LineSort, MergeSide, Place, Rect, Sheet, Thing, ThingKey,
};

/// A deletion that would destroy some drawing.
struct Dispute {
    lines: Lines,
    /// Where in the base some of that drawing is.
    drawn: Place,
}

/// Puts back one deletion in the mover's sheet.
struct Restorer<'a> {
    mover: &'a Pairing<'a>,
    /// The base with the cuts that the mover has so far.
    without: Sheet,
    /// The same, but for this deletion.
    with: Sheet,
    /// The insertion that takes it back, as the mover numbers its lines.
    insertion: Lines,
}

/// The sides' sheets with such lines put back, or `None` if there are none.
pub(crate) fn with_lines_restored(
    pairings: &Sides<Pairing>,
) -> Result<Option<Sides<Sheet>>, Refusal> {
    let mut restored = None;
    for mover in MergeSide::BOTH {
        let groups = &pairings[mover].cuts;
        if groups.iter().all(|group| group.best.cuts.iter().all(|lines| lines.count > 0)) {
            continue;
        }
        let own_base = pairings[mover.other()].relined_old()?;
        let worker = WorkingSide::new(mover.other(), &pairings[mover.other()], &own_base);
        for group in groups {
            if !worker.can_place(group) || worker.harmless_explanation(group)?.is_some() {
                continue;
            }
            let mut cuts = group.best.cuts.clone();
            for dispute in disputes(group, &worker)? {
                let sheets =
                    restored.get_or_insert_with(|| pairings.as_ref().map(|it| it.new.clone()));
                Draft::build(&mut sheets[mover], |draft| {
                    let at = restore(draft, &pairings[mover], group, &mut cuts, &dispute)?;
                    let of = LineSort::along(dispute.lines.axis);
                    let count = dispute.lines.count.unsigned_abs() as u16;
                    draft.add_thing(Conflict::Lines { deleted_by: mover, of, count }.on_note(at))
                })?;
            }
        }
    }
    Ok(restored)
}

fn disputes(group: &CutFloors, worker: &WorkingSide) -> Result<Vec<Dispute>, Refusal> {
    let floors = worker.floors(group);
    let mut found = Vec::new();
    for lines in group.best.cuts.iter().filter(|lines| lines.count < 0) {
        let alone = Relining { cuts: Cuts::from_iter([lines]), shift: group.best.shift };
        for floor in &floors {
            if let Some(square) = RelinedFloor::of(worker, floor, &alone)?.first_loss() {
                let square = square + -floor.shift;
                let own = worker.with_base.cut_floors(floor.guide);
                let in_base = own.and_then(|own| own.best.cuts.carry_back(square));
                found.push(Dispute { lines, drawn: in_base.unwrap_or(square).on(floor.guide) });
                break;
            }
        }
    }
    Ok(found)
}

/// Puts the lines back on all of a group's floors, and takes their deletion out of `cuts`. Returns
/// the place for the note.
fn restore(
    draft: &mut Draft,
    mover: &Pairing,
    group: &CutFloors,
    cuts: &mut Cuts,
    &Dispute { lines, drawn }: &Dispute,
) -> Result<Place, Refusal> {
    let without = cuts.made_in(mover.old, &group.floors)?;
    *cuts = cuts.iter().filter(|other| *other != lines).collect();
    let with = cuts.made_in(mover.old, &group.floors)?;
    let start = cuts.carry_or_nearest(lines.on_line(drawn.square, lines.first)) + group.best.shift;
    let insertion = Lines { first: lines.line_of(start), ..lines.reversed() };
    let restorer = Restorer { mover, without, with, insertion };

    let noted = mover.pair_of_old(drawn.floor).expect("a cut floor is paired").new;
    for floor in tied_floors(mover.new, noted) {
        match mover.pair_of_new(floor).filter(|pair| group.floors.contains(&pair.old)) {
            Some(pair) => restorer.restore_floor(draft, pair)?,
            None if mover.pair_of_new(floor).is_none() => {
                _ = draft.force_lines(floor, insertion)?
            }
            None => {}
        }
    }
    let near = draft.floor(noted).bounds().clamp(start);
    Ok(insertion.on_line(near, insertion.first).on(noted))
}

impl Restorer<'_> {
    fn restore_floor(&self, draft: &mut Draft, pair: FloorPair) -> Result<(), Refusal> {
        let before = draft.sheet().clone();
        draft.force_lines(pair.new, self.insertion)?;
        let source = self.with.floor(pair.old).expect("relining deletes no floor");
        if let Some(area) = self.lines_of(source.bounds().shifted(pair.shift)) {
            // The lines may have been the floor's last.
            let bounds = draft.floor(pair.new).bounds();
            let length = self.insertion.line_of(bounds.last).max(self.insertion.line_of(area.last));
            let last = self.insertion.on_line(bounds.last, length);
            draft.reframe_alone(pair.new, Rect { last, ..bounds })?;
            for square in area.squares() {
                let layers = Layers::at(source, square + -pair.shift);
                let ground = Layers::ground_or_rock(layers, draft.floor(pair.new));
                draft.set_ground(square.on(pair.new), ground)?;
            }
            self.restore_walls(draft, pair, source, area)?;
        }
        self.restore_things(draft, pair, &before)
    }

    /// The part of an area that is on the lines.
    fn lines_of(&self, area: Rect) -> Option<Rect> {
        let Lines { first, count, .. } = self.insertion;
        let last = self.insertion.on_line(area.last, first + count - 1);
        Rect { first: self.insertion.on_line(area.first, first), last }.intersection(area)
    }

    /// The deletion has gathered the walls along the lines on one edge, which is now after them. If
    /// the mover has changed that edge since, it stays so.
    fn restore_walls(
        &self,
        draft: &mut Draft,
        pair: FloorPair,
        source: &Floor,
        area: Rect,
    ) -> Result<(), Refusal> {
        let forward = self.insertion.axis.forward();
        let closed_up = self.without.floor(pair.old).expect("relining deletes no floor");
        let mut changed = Vec::new();
        for side in area.side(forward).squares().map(|square| square.side(forward)) {
            let gathered =
                self.insertion.on_line(side.square, self.insertion.first - 1).side(forward);
            let has_wall = draft.floor(pair.new).has_wall(side);
            if has_wall != closed_up.has_wall(gathered.shifted(-pair.shift)) {
                changed.push((side, has_wall));
            }
        }
        draft.remove_walls(pair.new, area)?;
        for side in source.walls_in(area.shifted(-pair.shift)) {
            draft.set_wall(pair.new, side.shifted(pair.shift), true)?;
        }
        for (side, has_wall) in changed {
            draft.set_wall(pair.new, side, has_wall)?;
        }
        Ok(())
    }

    /// Undoes what the deletion did to rooms, spans, things in edges and rows of obstacles.
    /// `before` is the mover's sheet without the lines.
    fn restore_things(
        &self,
        draft: &mut Draft,
        pair: FloorPair,
        before: &Sheet,
    ) -> Result<(), Refusal> {
        for copy in new_things(draft.sheet(), before, pair.new) {
            draft.remove_thing(copy);
        }
        for (key, whole) in self.with.things_on(pair.old) {
            let at = whole.at + pair.shift;
            let is_on_the_lines = self.insertion.reversed().carry(at).is_none();
            let Some(cut) = self.without.thing(key) else {
                if is_obstacle(whole) && is_on_the_lines {
                    draft.add_thing(Thing { floor: pair.new, at, ..whole.clone() })?;
                }
                continue;
            };
            let Some(twin) = self.mover.sure_twin(key) else { continue };
            let is_as_cut = before.thing(twin).is_some_and(|thing| {
                thing.place() == (cut.at + pair.shift).on(pair.new)
                    && thing.size == cut.size
                    && thing.span == cut.span
            });
            // Any other thing on the lines was moved off them by hand.
            let was_carried = whole.size.is_some()
                || whole.span.is_some()
                || whole.side.is_some()
                || whole.hangs_on_walls();
            if is_as_cut && was_carried {
                draft.change_thing(twin, |thing| {
                    thing.at = at;
                    thing.size = whole.size;
                    thing.span = whole.span;
                })?;
            }
        }
        Ok(())
    }
}

/// The things on a floor that an earlier version of the sheet did not have.
fn new_things(sheet: &Sheet, earlier: &Sheet, floor: FloorKey) -> Vec<ThingKey> {
    let keys = sheet.things_on(floor).map(|(key, _)| key);
    keys.filter(|key| earlier.thing(*key).is_none()).collect()
}
