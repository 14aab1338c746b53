//! What the commands act on: the cursor, the selection, and the thing or fault that is meant.

use super::OpenSheet;
use crate::checks::{FaultRef, Subject};
use crate::edit::{NameSite, NameSort, NameUse, name_uses};
use crate::editor::Outcome;
use crate::editor::command::PlaceArg;
use crate::sheet::{
    Clash, Direction, FloorKey, Place, Rect, Rules, Sheet, Size, Square, Thing, ThingKey, limits,
};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Selection {
    pub anchor: Square,
    pub head: Square,
    /// While it grows, its head follows the cursor. Once it has been acted on, the next move drops
    /// it.
    pub is_growing: bool,
    /// The floors that it takes in besides the cursor's.
    pub floors: FloorSet,
}

/// Some floors, by their places in the sheet.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct FloorSet([u64; limits::FLOORS / 64]);

impl FloorSet {
    pub fn of(sheet: &Sheet, floors: impl IntoIterator<Item = FloorKey>) -> Self {
        floors.into_iter().filter_map(|floor| sheet.floor_index(floor)).fold(
            Self::default(),
            |mut set, index| {
                set.0[index / 64] |= 1 << (index % 64);
                set
            },
        )
    }

    /// These floors and one more, in file order.
    pub(crate) fn with(self, floor: FloorKey, sheet: &Sheet) -> Vec<FloorKey> {
        let all = sheet.floors.iter().map(|floor| floor.handle).enumerate();
        all.filter(|(index, key)| *key == floor || self.0[index / 64] & 1 << (index % 64) != 0)
            .map(|(_, key)| key)
            .collect()
    }
}

impl Selection {
    pub(crate) fn fixed(area: Rect) -> Self {
        Self { anchor: area.first, head: area.last, is_growing: false, floors: FloorSet::default() }
    }

    pub(crate) fn growing(anchor: Square, head: Square) -> Self {
        Self { anchor, head, is_growing: true, floors: FloorSet::default() }
    }

    pub fn rect(self) -> Rect {
        Rect::between(self.anchor, self.head)
    }
}

impl OpenSheet {
    /// The place that an argument names, with the thing if it names one.
    pub(crate) fn resolve(&self, place: &PlaceArg) -> Outcome<(Place, Option<ThingKey>)> {
        match place {
            PlaceArg::Square(square) => Ok((square.on(self.cursor.floor), None)),
            PlaceArg::Pointed(key) => Ok((
                self.checked.sheet().thing(*key).ok_or("that thing is gone")?.place(),
                Some(*key),
            )),
            PlaceArg::Thing(id) => {
                self.checked.plan().named(id).map(|(key, thing)| (thing.place(), Some(key)))
            }
        }
    }

    pub(crate) fn stop_growing_selection(&mut self) {
        if let Some(selection) = &mut self.selection {
            selection.is_growing = false;
        }
    }

    /// Jumps to a thing, and makes it the one on its square that commands act on.
    pub fn jump_to_thing(&mut self, key: ThingKey) -> Outcome {
        self.jump(self.checked.sheet().thing(key).ok_or("that thing is gone")?.place());
        self.chosen = Some(key);
        Ok(())
    }

    /// The selection, or else the cursor's square.
    pub fn area(&self) -> Rect {
        self.selection.map_or(Rect::of(self.cursor.square), Selection::rect)
    }

    /// The floors of the selection, or else the cursor's, in file order.
    pub(crate) fn selected_floors(&self) -> Vec<FloorKey> {
        self.selection
            .map(|selection| selection.floors)
            .unwrap_or_default()
            .with(self.cursor.floor, self.checked.sheet())
    }

    /// [`OpenSheet::area`], if a floor could be that large.
    pub(crate) fn drawable_area(&self) -> Outcome<Rect> {
        limits::check_floor(self.area().size(), 0)?;
        Ok(self.area())
    }

    /// Jumps, and drops the selection.
    pub fn jump(&mut self, place: Place) {
        self.selection = None;
        self.move_cursor(place);
    }

    /// Moves, taking a growing selection along.
    pub(crate) fn move_cursor(&mut self, place: Place) {
        let world = Rect::of(Square::default()).widened(limits::COORDINATE);
        let place = world.clamp(place.square).on(place.floor);
        let same_floor = place.floor == self.cursor.floor;
        self.selection = self
            .selection
            .filter(|selection| selection.is_growing && same_floor)
            .map(|selection| Selection { head: place.square, ..selection });
        self.cursor = place;
        self.view.follows_cursor = true;
    }

    /// The things that stand on the cursor's square, span it or are in its edges. The one that
    /// commands mean comes first.
    pub fn things_here(&self) -> Vec<(ThingKey, &Thing)> {
        let floor = self.floor();
        let square = self.cursor.square;
        let mut here: Vec<_> = floor
            .things_at(square)
            .chain(floor.doors_over(square).filter(|(_, door)| door.at != square))
            .collect();
        for side in Direction::ALL {
            here.extend(floor.things_in_edge(square.side(side)).filter(|(_, it)| it.at != square));
        }
        here.sort_by_key(|(key, thing)| {
            (Some(*key) != self.chosen, thing.side.is_some(), thing.at != square, thing.kind)
        });
        // In first person, what hangs on the wall ahead is on the party's own square.
        if let Some(vantage) = self.vantage {
            let ahead = vantage.at.square.side(vantage.facing);
            let hung = floor
                .things_at(ahead.square)
                .filter(|(_, it)| it.at != square && floor.wall_under(it) == Some(ahead));
            here.splice(..0, hung);
        }
        here
    }

    /// The thing under the cursor.
    pub fn thing_here(&self) -> Outcome<(ThingKey, &Thing)> {
        self.things_here()
            .first()
            .copied()
            .ok_or_else(|| format!("there is no thing at {}", self.cursor.square))
    }

    /// The pack under the cursor, if it has members.
    pub(crate) fn pack_here(&self) -> Option<ThingKey> {
        let here = self.things_here();
        here.into_iter().find(|(_, thing)| !thing.members.is_empty()).map(|(key, _)| key)
    }

    /// The things in the selection, or else the one under the cursor.
    pub(crate) fn target_things(&self) -> Outcome<Vec<ThingKey>> {
        if self.area().size() == Size::new(1, 1) {
            return Ok(vec![self.thing_here()?.0]);
        }
        let keys: Vec<_> = self.floor().things_in(self.area()).map(|(key, _)| key).collect();
        if keys.is_empty() {
            Err("there is no thing in the selection".to_owned())
        } else {
            Ok(keys)
        }
    }

    /// The names of monsters, door rules and types of key: those in the selection or else in the
    /// whole sheet, and then the rest. An expectation is where its `from` is.
    pub(crate) fn names_in_use(&self) -> (Vec<NameUse>, Vec<NameUse>) {
        let plan = self.checked.plan();
        let mut uses = name_uses(plan);
        uses.retain(|it| it.sort != NameSort::Monster || it.name.as_str() != Rules::PARTY);
        let Some(selection) = self.selection else { return (uses, Vec::new()) };
        let floors = self.selected_floors();
        uses.into_iter().partition(|it| {
            let thing = match it.site {
                NameSite::Thing(key) => plan.sheet().thing(key),
                NameSite::Expect(key) => {
                    plan.find(plan.sheet().expects[&key].ends[0].as_str()).map(|(_, thing)| thing)
                }
            };
            thing.is_some_and(|it| floors.contains(&it.floor) && selection.rect().contains(it.at))
        })
    }

    /// The thing that holds the merge conflict on the cursor's square.
    pub(crate) fn conflict_here(&self) -> Option<ThingKey> {
        self.checked.plan().conflicted().next()?;
        self.faults_here().iter().find_map(|found| match found.fault.subject {
            Subject::Thing(key) if found.fault.check.is_merge_conflict() => Some(key),
            _ => None,
        })
    }

    /// The square of the note whose patch in conflict the cursor is on, with the two versions of
    /// the cursor's square.
    pub(crate) fn clash_here(&self) -> Option<(Place, Clash)> {
        self.checked
            .plan()
            .conflicted()
            .filter(|(_, note)| note.floor == self.cursor.floor)
            .find_map(|(_, note)| {
                let mut clashes =
                    note.conflicts.iter().flat_map(|conflict| conflict.clashes(note.at));
                clashes
                    .find(|clash| clash.square == self.cursor.square)
                    .map(|clash| (note.place(), clash))
            })
    }

    /// The faults on the cursor's square, or failing those, the ones close by that involve it. The
    /// one last jumped to comes first.
    pub(crate) fn faults_here(&self) -> Vec<FaultRef<'_>> {
        /// More than this on one square cannot be told apart on a screen anyway.
        const MOST: usize = 32;
        let checked = &self.checked;
        let cursor = self.cursor;
        let at = |place| {
            checked
                .diagnostics()
                .at(checked.sheet(), place)
                .filter(|fault| self.view.marks(fault))
                .take(MOST)
                .filter_map(|fault| checked.look_up(fault))
        };
        let mut founds: Vec<_> = at(cursor).collect();
        let patch = self.clash_here().map(|(note, _)| note).filter(|note| *note != cursor);
        founds.extend(
            patch.into_iter().flat_map(at).filter(|found| found.fault.check.is_merge_conflict()),
        );
        if founds.is_empty() {
            founds.extend(
                self.floor()
                    .doors_over(cursor.square)
                    .take(MOST)
                    .flat_map(|(_, door)| at(door.place())),
            );
            let beside =
                cursor.square.sides().into_iter().flat_map(|side| at(side.on(cursor.floor)));
            founds.extend(beside.filter(|found| found.message().related.contains(&cursor)));
        }
        // A fault that can be fixed is often the cause of the others on its square.
        founds.sort_by_key(|found| {
            (
                found.fault.severity,
                !found.fault.check.is_merge_conflict(),
                !found.fault.check.has_fix,
            )
        });
        let focused = self
            .focus
            .as_ref()
            .and_then(|fault| checked.look_up(fault))
            .filter(|found| found.fault.at.is_none_or(|at| at == cursor));
        if let Some(focused) = focused.filter(|found| found.fault.at.is_some() || founds.is_empty())
        {
            founds.retain(|found| found.fault != focused.fault);
            founds.insert(0, focused);
        }
        founds
    }
}
