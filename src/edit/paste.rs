//! Lays a clip on a sheet, and takes one off.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::clip::{ClipFloor, Clipped};
use super::{Clip, Draft, Motion, Refusal, SeededRng, Turn};
use crate::sheet::{
    Direction, Floor, FloorKey, FloorPositions, Ground, Heading, Id, Kind, Offset, Place, Rect,
    Size, Square, Terrain, Thing, ThingKey, limits,
};

/// Where a clip lies: a floor for each of its own, and its top left square on them all.
#[derive(Debug, Clone)]
pub(crate) struct ClipSite {
    pub floors: Vec<FloorKey>,
    pub corner: Square,
}

/// A block that has been moved or turned. Its squares are counted as the floors lie afterwards.
pub(crate) struct BlockMove {
    from: Vec<FloorKey>,
    area: Rect,
    motion: Motion,
    pub to: ClipSite,
}

impl BlockMove {
    /// The square that a field which named `place` should name now. A field cannot follow a block
    /// to another floor.
    pub(crate) fn carry(&self, place: Place) -> Square {
        let is_in_block = self.from.contains(&place.floor) && self.area.contains(place.square);
        if is_in_block && self.from == self.to.floors {
            self.motion.square(place.square)
        } else {
            place.square
        }
    }

    pub(crate) fn size(&self) -> Size {
        self.motion.rect(self.area).size()
    }
}

/// Which of a clip's rock is laid.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum RockLaid {
    All,
    /// Only what touches an open square, so that a round tower does not bring its corners along.
    Walls,
}

impl Draft<'_> {
    /// Turns the rectangle that `clip` was copied from into plain rock with no things.
    pub(crate) fn clear(&mut self, clip: &Clip, from: &ClipSite) -> Result<(), Refusal> {
        self.lift(clip, from, |floor, _| floor.plain(Terrain::Rock))
    }

    /// Pastes with the top left at `corner`. Copies get new ids, and links among them follow.
    pub(crate) fn paste(
        &mut self,
        clip: &Clip,
        corner: Place,
        rock: RockLaid,
        rng: &mut SeededRng,
    ) -> Result<ClipSite, Refusal> {
        let mut taken: FxHashSet<Id> =
            self.sheet().things.values().filter_map(|thing| thing.id.clone()).collect();
        let mut renamed = FxHashMap::<&str, Id>::default();
        let mut ids = Vec::new();
        for thing in clip.things() {
            ids.push(thing.id.as_ref().map(|old| {
                let keeps = clip.was_cut && !taken.contains(old);
                let new =
                    if keeps { old.clone() } else { rng.id_like(thing, |id| taken.contains(id)) };
                taken.insert(new.clone());
                renamed.entry(old.as_str()).or_insert_with(|| new.clone());
                new
            }));
        }
        let wanted =
            ClipSite { floors: self.floors_for(clip, corner.floor)?, corner: corner.square };
        let site = self.make_room(clip, &wanted)?;
        let things = self.lay(clip, &site, site.corner - wanted.corner, rock)?;
        let is_home = clip.was_cut
            && clip.floors.iter().all(|own| self.sheet().floor(own.squares.handle).is_some());
        // A stamp with no rock had nowhere but the open floor to keep its attendants.
        let is_bare_stamp = rock == RockLaid::Walls && !clip.has_rock();
        let mut attendants = Vec::new();
        for (Clipped { key, mut thing, is_attendant, .. }, id) in things.into_iter().zip(ids) {
            thing.relink(&|id| renamed.get(id).or(clip.redirects.get(id)).cloned());
            // A cut thing that comes back to its sheet is the same thing, with its comments and its
            // place in the file.
            let is_back = is_home && self.sheet().thing(key).is_none();
            let key = if is_back { key } else { ThingKey::fresh() };
            if is_attendant || (is_bare_stamp && thing.kind.is_logic()) {
                attendants.push(key);
            }
            self.add_thing_as(key, Thing { id, ..thing })?;
        }
        self.make_room_for_holders_in(clip)?;
        for key in attendants {
            self.tuck_away(key)?;
        }
        Ok(site)
    }

    /// Lifts `clip` from where it was copied, turns it, and lays it at `to` as the very things that
    /// it was copied from: they keep their ids and their place in the file.
    pub(crate) fn move_block(
        &mut self,
        clip: &Clip,
        from: &ClipSite,
        turn: Turn,
        to: &ClipSite,
    ) -> Result<BlockMove, Refusal> {
        let laid = clip.turned(turn);
        // Growing comes first, while any stairs in the block still tie their floors together.
        let before = FloorPositions::of(self.sheet());
        let site = self.make_room(&laid, to)?;
        let corner = before.carry(from.corner.on(from.floors[0]), self.sheet()).square;
        self.lift(clip, &ClipSite { corner, ..from.clone() }, ground_around)?;
        let area = Rect::sized(corner, clip.size());
        let motion = Motion::laying(area, turn, site.corner);
        let moved = BlockMove { from: from.floors.clone(), area, motion, to: site };
        // The fields of the things that stay behind go on naming the same spots of the block.
        for (key, thing) in Arc::clone(&self.sheet().things).iter() {
            let carry = |square: Square| moved.carry(square.on(thing.floor));
            if thing.own_squares().any(|square| carry(square) != square) {
                self.change_thing(*key, |thing| thing.move_own_squares(carry))?;
            }
        }
        for Clipped { key, thing, .. } in
            self.lay(&laid, &moved.to, moved.to.corner - to.corner, RockLaid::All)?
        {
            self.put_thing(key, thing)?;
        }
        Ok(moved)
    }

    fn lift(
        &mut self,
        clip: &Clip,
        from: &ClipSite,
        left_behind: fn(&Floor, Rect) -> Ground,
    ) -> Result<(), Refusal> {
        let area @ Rect { first, last } = Rect::sized(from.corner, clip.size());
        for (own, floor) in clip.floors.iter().zip(&from.floors) {
            for clipped in &own.things {
                self.remove_thing(clipped.key);
            }
            self.remove_walls(*floor, area)?;
            let ground = left_behind(self.floor(*floor), area);
            for y in first.y..=last.y {
                self.change_row(*floor, y, first.x..last.x + 1, |_| Ok(ground))?;
            }
        }
        Ok(())
    }

    /// The floor for each of a clip's, when it is pasted on `target`. A building's go by storey,
    /// and any others go in file order. Those that the sheet lacks are added.
    fn floors_for(&mut self, clip: &Clip, target: FloorKey) -> Result<Vec<FloorKey>, Refusal> {
        let storeys: Option<Vec<_>> =
            clip.floors.iter().map(|floor| floor.squares.heading.storey).collect();
        let is_building = |storeys: &Vec<i32>| {
            storeys.len() > 1 && FxHashSet::from_iter(storeys).len() == storeys.len()
        };
        let storeys = storeys.filter(is_building);
        let own = clip.floor_for(self.floor(target));
        if let Some(storeys) =
            storeys.as_ref().filter(|_| self.floor(target).heading.storey.is_none())
        {
            self.set_heading(
                target,
                Heading { storey: Some(storeys[own]), ..self.floor(target).heading.clone() },
            )?;
        }
        let here = self.floor(target).heading.storey.unwrap_or(0);
        let first = self.sheet().floor_number(target) - 1;
        let mut floors = Vec::new();
        for index in 0..clip.floors.len() {
            let storey = storeys
                .as_ref()
                .map(|it| limits::check_coordinate((here + it[index] - it[own]).into()))
                .transpose()?;
            let found = match storey {
                Some(_) if index == own => Some(target),
                Some(_) => self
                    .sheet()
                    .floors
                    .iter()
                    .find(|floor| floor.heading.storey == storey)
                    .map(|floor| floor.handle),
                None => self.sheet().floors.get(first + index).map(|floor| floor.handle),
            };
            let new = || Floor {
                heading: Heading { storey, ..Heading::default() },
                ..Floor::new(self.floor(target).size())
            };
            floors.push(match found {
                Some(floor) => floor,
                None => self.add_floor(usize::MAX, new())?,
            });
        }
        Ok(floors)
    }

    /// Grows the floors to hold the clip's open squares and things. They all shift alike, so that
    /// it stays in one piece.
    fn make_room(&mut self, clip: &Clip, wanted: &ClipSite) -> Result<ClipSite, Refusal> {
        let before = FloorPositions::of(self.sheet());
        let corner_on = |draft: &Self, floor: FloorKey| {
            before.carry(wanted.corner.on(floor), draft.sheet()).square
        };
        for (own, floor) in clip.floors.iter().zip(&wanted.floors) {
            let things = own.things.iter().filter(|clipped| clipped.thing.kind != Kind::Room);
            let squares =
                own.squares.ends_of_open_runs().chain(things.map(|clipped| clipped.thing.at));
            let by = corner_on(self, *floor) - Square::default();
            self.grow_to_hold(*floor, squares.map(|square| square + by))?;
        }
        let corner = Rect::around(wanted.floors.iter().map(|floor| corner_on(self, *floor)))
            .map_or(wanted.corner, |it| it.last);
        for floor in &wanted.floors {
            let short = corner - corner_on(self, *floor);
            self.grow(*floor, Direction::West, short.x)?;
            self.grow(*floor, Direction::North, short.y)?;
        }
        Ok(ClipSite { corner, ..wanted.clone() })
    }

    /// Lays the squares, and returns the things as they should stand. `growth` is how far making
    /// room shifted the floors.
    pub(super) fn lay(
        &mut self,
        clip: &Clip,
        site: &ClipSite,
        growth: Offset,
        rock: RockLaid,
    ) -> Result<Vec<Clipped>, Refusal> {
        let by = site.corner - Square::default();
        let mut things = Vec::new();
        for (own, floor) in clip.floors.iter().zip(&site.floors) {
            self.lay_squares(own, *floor, by, rock)?;
            self.lay_walls(own, *floor, by, rock)?;
            for mut clipped in own.things.iter().cloned() {
                (clipped.thing.floor, clipped.thing.at) = (*floor, clipped.thing.at + by);
                clipped.move_own_squares(|square| square + by, |square| square + growth);
                things.push(clipped);
            }
        }
        Ok(things)
    }

    /// Inside the clip, its thin walls replace those that were there. On its border they are added.
    fn lay_walls(
        &mut self,
        own: &ClipFloor,
        floor: FloorKey,
        by: Offset,
        laid: RockLaid,
    ) -> Result<(), Refusal> {
        let is_laid = |square: Square| {
            let square = square + -by;
            own.squares.contains(square)
                && (laid == RockLaid::All || own.squares.is_open_or_wall(square))
        };
        for side in self.floor(floor).walls_in(own.squares.bounds().shifted(by)) {
            if side.squares().into_iter().all(is_laid) {
                self.set_wall(floor, side, false)?;
            }
        }
        for side in &own.walls {
            self.set_wall(floor, side.shifted(by), true)?;
        }
        Ok(())
    }

    fn lay_squares(
        &mut self,
        ClipFloor { squares, .. }: &ClipFloor,
        floor: FloorKey,
        by: Offset,
        laid: RockLaid,
    ) -> Result<(), Refusal> {
        // Rock brings no values along: they mean nothing, and would only clutter the layers.
        let rock = self.floor(floor).plain(Terrain::Rock);
        for y in 0..squares.size().height {
            for (columns, cell) in squares.grid.runs(y) {
                if cell.terrain.is_open() || laid == RockLaid::All {
                    let ground =
                        if cell.terrain.is_open() { squares.ground_of(cell) } else { rock };
                    self.change_row(
                        floor,
                        y + by.y,
                        columns.start + by.x..columns.end + by.x,
                        |_| Ok(ground),
                    )?;
                    continue;
                }
                for wall in columns
                    .map(|x| Square::new(x, y))
                    .filter(|square| squares.is_open_or_wall(*square))
                {
                    self.set_ground((wall + by).on(floor), rock)?;
                }
            }
        }
        Ok(())
    }
}

/// What a block leaves behind: the street, if that is a third of what is round it or runs along its
/// whole front, as it does before a terraced house. Otherwise rock.
fn ground_around(floor: &Floor, area: Rect) -> Ground {
    const SHORTEST_FRONT: usize = 3;
    let sides = Direction::ALL.map(|side| area.side(side).shifted(side.offset()));
    let is_level = |ground: Ground| matches!(ground.terrain, Terrain::Floor | Terrain::Water);
    let is_front = |side: &Rect| {
        side.size().area() >= SHORTEST_FRONT && side.squares().all(|it| is_level(floor.ground(it)))
    };
    let ring = sides.into_iter().flat_map(Rect::squares);
    let mut counts = Vec::<(Ground, usize)>::new();
    let mut all = 0;
    for ground in ring.filter(|square| floor.contains(*square)).map(|square| floor.ground(square)) {
        all += 1;
        match counts.iter_mut().find(|(known, _)| *known == ground) {
            Some((_, count)) => *count += 1,
            None => {
                if is_level(ground) {
                    counts.push((ground, 1));
                }
            }
        }
    }
    let is_in_the_open = 3 * counts.iter().map(|(_, count)| count).sum::<usize>() >= all
        || sides.iter().any(is_front);
    let commonest = counts.into_iter().max_by_key(|(_, count)| *count).filter(|_| is_in_the_open);
    commonest.map_or(floor.plain(Terrain::Rock), |(ground, _)| ground)
}
