//! Resolves the conflicts that a merge has left.

use std::collections::BTreeSet;
use std::sync::Arc;

use toml::{Table, Value};

use super::change::Change;
use super::{Draft, Lines, Refusal, tied_floors};
use crate::sheet::{
    Clash, Conflict, ConflictScope, Expect, ExpectKey, FloorKey, MergeSide, Rect, RuleSource,
    Rules, Thing, ThingKey, value,
};

impl Draft<'_> {
    /// Takes one side of each conflict that a thing holds. Of a patch it takes only the squares
    /// `within` a rectangle, if one is given. `project` is the rules that the sheet's own must fit
    /// over.
    pub(crate) fn resolve(
        &mut self,
        holder: ThingKey,
        side: MergeSide,
        within: Option<Rect>,
        project: &Rules,
    ) -> Result<(), Refusal> {
        while let Some(thing) = self.sheet().thing(holder).cloned()
            && let Some(conflict) = self.take_conflict(holder)?
        {
            match conflict {
                Conflict::Squares { .. } => {
                    return self.resolve_squares(holder, &thing, &conflict, side, within);
                }
                Conflict::Walls { .. } => {
                    return self.resolve_walls(holder, &thing, &conflict, side, within);
                }
                Conflict::Lines { deleted_by, .. } if deleted_by == side => {
                    self.delete_disputed_lines(&thing, &conflict)?;
                }
                Conflict::Key { of, path, ours, theirs } => {
                    let new = side.pick(ours, theirs);
                    match of {
                        ConflictScope::Thing => self.set_thing_key(holder, &path, new.as_ref())?,
                        ConflictScope::Floor => {
                            self.set_floor_key(thing.floor, &path, new.as_ref())?
                        }
                        ConflictScope::Sheet => self.set_sheet_key(&path, new.as_ref(), project)?,
                    }
                }
                Conflict::Version { of, side: own, pair } => {
                    let rival = self.take_rival(pair)?;
                    if let Some((key, floor)) =
                        if own == side { rival } else { Some((holder, thing.floor)) }
                    {
                        self.drop_version(of, key, floor)?;
                    }
                }
                Conflict::FloorOrder { theirs } if side == MergeSide::Theirs => {
                    self.order_floors(&theirs)?
                }
                Conflict::LeftBehind { side: own, shift, turned, .. } if own != side => {
                    let at = Conflict::carried_square(thing.at, shift);
                    self.change_thing(holder, |thing| thing.at = at)?;
                    for (key, value) in &turned {
                        self.set_thing_key(holder, std::slice::from_ref(key), Some(value))?;
                    }
                }
                Conflict::FloorOrder { .. }
                | Conflict::Lines { .. }
                | Conflict::LeftBehind { .. }
                | Conflict::FloorLeftBehind { .. } => {}
                Conflict::Expect { ours, theirs } => self.resolve_expect(ours, theirs, side)?,
            }
        }
        Ok(())
    }

    /// Removes a thing or its floor, with the wires to whatever is then gone.
    fn drop_version(
        &mut self,
        of: ConflictScope,
        key: ThingKey,
        floor: FloorKey,
    ) -> Result<(), Refusal> {
        let is_dropped = |own: ThingKey, thing: &Thing| {
            if of == ConflictScope::Floor { thing.floor == floor } else { own == key }
        };
        let things = || {
            self.sheet()
                .things
                .iter()
                .filter_map(|(own, it)| Some((is_dropped(*own, it), it.id.as_ref()?)))
        };
        let mut gone: BTreeSet<_> =
            things().filter(|(is_dropped, _)| *is_dropped).map(|(_, id)| id.clone()).collect();
        for (_, id) in things().filter(|(is_dropped, _)| !is_dropped) {
            gone.remove(id);
        }
        if of == ConflictScope::Floor {
            self.remove_floor(floor)?;
        } else {
            self.remove_thing(key);
        }
        self.unwire(&Vec::from_iter(gone)).map(drop)
    }

    /// Keeps both sides' versions of a thing or a floor.
    pub(crate) fn keep_both(&mut self, holder: ThingKey) -> Result<(), Refusal> {
        // Its rival may have been dealt with first, and taken this conflict along.
        if self.sheet().thing(holder).is_none() {
            return Ok(());
        }
        match self.take_conflict(holder)? {
            Some(Conflict::Version { pair, .. }) => self.take_rival(pair).map(drop),
            Some(Conflict::LeftBehind { .. } | Conflict::FloorLeftBehind { .. }) | None => Ok(()),
            Some(_) => Err("only one side of this conflict can be kept".to_owned()),
        }
    }

    /// Takes a thing's last conflict off it. A note that was there only to hold that goes too.
    fn take_conflict(&mut self, holder: ThingKey) -> Result<Option<Conflict>, Refusal> {
        let mut taken = None;
        self.change_thing(holder, |thing| taken = thing.conflicts.pop())?;
        let is_empty = self
            .sheet()
            .thing(holder)
            .is_some_and(|thing| *thing == Thing::new(thing.kind, thing.place()));
        if is_empty && taken.as_ref().is_some_and(|conflict| !conflict.is_about_its_thing()) {
            self.remove_thing(holder);
        }
        Ok(taken)
    }

    /// Takes the conflict off the other version of a pair, and returns the thing that held it with
    /// its floor.
    fn take_rival(&mut self, pair: u32) -> Result<Option<(ThingKey, FloorKey)>, Refusal> {
        let is_rival = |conflict: &Conflict| matches!(conflict, Conflict::Version { pair: other, .. } if *other == pair);
        let found =
            self.sheet().things.iter().find(|(_, thing)| thing.conflicts.iter().any(is_rival));
        let Some((key, floor)) = found.map(|(key, thing)| (*key, thing.floor)) else {
            return Ok(None);
        };
        self.change_thing(key, |thing| thing.conflicts.sort_by_key(is_rival))?;
        self.take_conflict(key)?;
        Ok(Some((key, floor)))
    }

    fn resolve_squares(
        &mut self,
        holder: ThingKey,
        note: &Thing,
        conflict: &Conflict,
        side: MergeSide,
        within: Option<Rect>,
    ) -> Result<(), Refusal> {
        let is_wanted = |clash: &Clash| within.is_none_or(|area| area.contains(clash.square));
        if let Some((square, rest)) =
            Conflict::of_squares(conflict.clashes(note.at).filter(|clash| !is_wanted(clash)))
        {
            self.leave_unresolved(holder, rest.on_note(square.on(note.floor)))?;
        }
        let taken = || {
            conflict
                .clashes(note.at)
                .filter(is_wanted)
                .map(|it| (it.square, side.pick(it.ours, it.theirs)))
        };
        let open = taken().filter(|(_, ground)| ground.terrain.is_open());
        let shift = self.grow_to_hold(note.floor, open.map(|(square, _)| square))?;
        for (square, ground) in taken() {
            self.set_ground((square + shift).on(note.floor), ground)?;
        }
        Ok(())
    }

    fn resolve_walls(
        &mut self,
        holder: ThingKey,
        note: &Thing,
        conflict: &Conflict,
        side: MergeSide,
        within: Option<Rect>,
    ) -> Result<(), Refusal> {
        let mut rest = Vec::new();
        for clash in conflict.wall_clashes(note.at) {
            let squares = clash.edge.squares();
            if within.is_none_or(|area| squares.iter().any(|square| area.contains(*square))) {
                self.set_wall(note.floor, clash.edge, clash.wall_in == side)?;
            } else {
                rest.push(clash);
            }
        }
        match Conflict::of_walls(&rest) {
            Some((square, rest)) => {
                self.leave_unresolved(holder, rest.on_note(square.on(note.floor)))
            }
            None => Ok(()),
        }
    }

    /// A thing that stands on one of the lines is moved to the nearest line that is left.
    fn delete_disputed_lines(&mut self, note: &Thing, conflict: &Conflict) -> Result<(), Refusal> {
        let lines = Lines::disputed_by(conflict, note.at);
        let Some(lines) = lines.filter(|_| self.floor(note.floor).contains(note.at)) else {
            return Err("the note for this conflict is off the map; take the other side".to_owned());
        };
        for floor in tied_floors(self.sheet(), note.floor) {
            self.force_lines(floor, lines)?;
        }
        Ok(())
    }

    /// Adds the note for what is left of a patch. It takes the old note's key, if that is free.
    fn leave_unresolved(&mut self, holder: ThingKey, note: Thing) -> Result<(), Refusal> {
        match self.sheet().thing(holder) {
            Some(_) => self.add_thing(note).map(drop),
            None => self.put_thing(holder, note),
        }
    }

    fn set_thing_key(
        &mut self,
        key: ThingKey,
        path: &[String],
        new: Option<&Value>,
    ) -> Result<(), Refusal> {
        let (Some(old), Some(name)) = (self.sheet().thing(key).cloned(), path.first()) else {
            return Ok(());
        };
        let mut thing = old.clone();
        let mut table = old.to_table();
        value::set_at(&mut table, path, new);
        self.sheet().set_key(&mut thing, name, table.get(name))?;
        let renamed = old.id.zip(thing.id.clone()).filter(|(old, new)| old != new);
        self.put_thing(key, thing)?;
        renamed.map_or(Ok(()), |(old, new)| self.relink(old.as_str(), &new))
    }

    fn set_floor_key(
        &mut self,
        key: FloorKey,
        path: &[String],
        new: Option<&Value>,
    ) -> Result<(), Refusal> {
        let mut sheet = self.sheet().clone();
        for floor in sheet.floors.iter_mut().filter(|floor| floor.handle == key) {
            let mut table = floor.to_table();
            value::set_at(&mut table, path, new);
            Arc::make_mut(floor).set_table(table)?;
        }
        self.apply(Change::Sheet(Box::new(sheet)));
        Ok(())
    }

    /// Sets the sheet's name, one of its rules or an unknown key. `project` is the rules that its
    /// own must fit over.
    pub(crate) fn set_sheet_key(
        &mut self,
        path: &[String],
        new: Option<&Value>,
        project: &Rules,
    ) -> Result<(), Refusal> {
        let mut sheet = self.sheet().clone();
        let mut table = self.sheet().to_table();
        value::set_at(&mut table, path, new);
        sheet.set_table(table)?;
        project
            .overridden(&sheet.overrides, RuleSource::Sheet)
            .map_err(|error| error.to_string())?;
        self.apply(Change::Sheet(Box::new(sheet)));
        Ok(())
    }

    fn order_floors(&mut self, numbers: &[usize]) -> Result<(), Refusal> {
        if numbers.len() != self.sheet().floors.len() {
            return Err("floors have been added or deleted since the merge; take ours, and then \
                        move them"
                .to_owned());
        }
        let floors = numbers.iter().map(|number| Ok(self.sheet().floor_numbered(*number)?.handle));
        for (index, floor) in floors.collect::<Result<Vec<_>, Refusal>>()?.into_iter().enumerate() {
            self.move_floor(floor, index);
        }
        Ok(())
    }

    fn resolve_expect(
        &mut self,
        ours: Option<Table>,
        theirs: Option<Table>,
        side: MergeSide,
    ) -> Result<(), Refusal> {
        let [ours, theirs] =
            [ours, theirs].map(|table| table.as_ref().map(Expect::from_table).transpose());
        let ours = ours?;
        let theirs = theirs?;
        let held = self.sheet().expects.iter().find(|(_, expect)| Some(*expect) == ours.as_ref());
        self.put_expect(
            held.map_or_else(ExpectKey::fresh, |(key, _)| *key),
            side.pick(ours, theirs),
        );
        Ok(())
    }
}
