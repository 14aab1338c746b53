//! How one square looks: two columns, so that it looks square.

use super::{Glyph, Moment, Role, Style, Theme};
use crate::plan::FloorPlan;
use crate::sheet::{Axis, Direction, Kind, Name, Square, Terrain, Thing, ThingKey};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Tile {
    pub glyphs: [char; 2],
    pub styles: [Style; 2],
}

impl Tile {
    pub fn plain(glyphs: [char; 2], style: Style) -> Self {
        Self { glyphs, styles: [style; 2] }
    }

    /// Lays a style over both columns.
    pub(crate) fn tint(&mut self, style: Style) {
        self.styles = self.styles.map(|own| own.under(style));
    }

    /// Draws a glyph over one column.
    pub(crate) fn stamp(&mut self, column: usize, glyph: char, style: Style) {
        self.glyphs[column] = glyph;
        self.styles[column] = self.styles[column].under(style);
    }
}

impl Theme {
    /// A square with its lips, and whatever stands on it or spans it.
    pub fn tile(&self, floor: FloorPlan, square: Square) -> Tile {
        self.with_things(
            self.ground_tile(floor, square, |near| floor.grid.get(near)),
            Moment::BEFORE_PLAY,
            floor,
            square,
        )
    }

    /// Whether a glyph is the mark of a ledge or a step.
    pub(super) fn is_lip(&self, glyph: char) -> bool {
        Direction::ALL.into_iter().any(|side| {
            [Glyph::ledge(side), Glyph::step(side)].map(|it| self.glyph(it)).contains(&glyph)
        })
    }

    /// Draws a square's things over its ground.
    pub(super) fn with_things(
        &self,
        mut tile: Tile,
        moment: Moment,
        floor: FloorPlan,
        square: Square,
    ) -> Tile {
        if floor.is_bare(square) {
            return tile;
        }
        // A room shows as its name, if it has one.
        let is_drawn = |thing: &Thing| {
            thing.kind != Kind::Room || (thing.name.is_none() && thing.type_name.is_none())
        };
        if !floor.is_open(square) && floor.things_at(square).any(|(_, thing)| is_drawn(thing)) {
            // A timer in a wall must not look like a doorway.
            let is_wall_whole = floor.is_open_or_wall(square)
                && floor.things_at(square).all(|(_, it)| it.kind.is_logic() || !is_drawn(it));
            let ground = if is_wall_whole { Role::Wall } else { Role::Rock };
            tile = Tile::plain([' '; 2], self.style(ground));
        }
        let standing = moment.things_at(floor, square).filter(|(_, thing)| match thing.edge() {
            // Beside rock there is no thin wall to draw it in.
            Some(side) => !floor.is_open_on_both_sides(side),
            None => thing.kind != Kind::Door && is_drawn(thing),
        });
        let (first, count) = standing.fold((None, 0), |(first, count), thing| {
            let first = first
                .filter(|(_, first): &(_, &Thing)| first.kind <= thing.1.kind)
                .unwrap_or(thing);
            (Some(first), count + usize::from(!thing.1.kind.is_label()))
        });
        let is_shut = |key| !moment.is_open(floor.plan, key);
        if let Some((key, door)) =
            floor.doors_over(square).max_by_key(|(key, door)| (is_shut(*key), door.at == square))
        {
            tile = self.door_tile(floor, key, door, is_shut(key));
            if let Some((_, thing)) = first.filter(|(_, thing)| thing.kind != Kind::Room) {
                tile.glyphs[1] = self.sign_of(thing).0;
            }
        } else if let Some((key, thing)) = first {
            if thing.kind.is_label()
                && floor.is_open(square)
                && floor.terrain(square) != Terrain::Floor
            {
                // A label must not hide water or a ramp.
                let (glyph, style) = self.sign_of(thing);
                tile.stamp(1, glyph, style);
            } else {
                self.stamp_thing(&mut tile, moment, floor, key, count > 1);
                if thing.kind.can_be_on() {
                    self.stamp_state(&mut tile, moment, floor, key);
                }
            }
        }
        if moment.has_weight_on_plate(floor, square) {
            tile.stamp(1, self.thing_glyph(Kind::Weight), self.thing_style(Kind::Weight));
        }
        tile
    }

    fn stamp_thing(
        &self,
        tile: &mut Tile,
        moment: Moment,
        floor: FloorPlan,
        key: ThingKey,
        has_company: bool,
    ) {
        let plan = floor.plan;
        let thing = plan.thing(key);
        let is_idle = thing.kind.is_gate() && !moment.is_open(plan, key);
        let tag = matches!(thing.kind, Kind::Key | Kind::Cover | Kind::Socket | Kind::Chest)
            .then(|| plan.key_tag(key))
            .flatten();
        let (glyph, own) = self.sign_of(thing);
        let own = if is_idle { self.style(Role::Muted) } else { own };
        let mut tagged = tag.map_or(own, |tag| self.key_style(tag));
        // In the colour of its key, an empty socket would look as if it were on.
        let mut style = if matches!(thing.kind, Kind::Socket | Kind::Chest) { own } else { tagged };
        let monsters =
            thing.members.iter().filter_map(|name| plan.rules().monsters.get_key_value(name));
        let largest = monsters
            .max_by_key(|(_, monster)| (monster.class, monster.height))
            .map(|(name, _)| initials(name));
        let mut glyphs = largest
            .filter(|_| thing.own.is_none())
            .unwrap_or([glyph, tag.map_or(' ', |tag| tag.letter)]);
        if let Some(verdicts) = moment.verdicts
            && let Some(necessity) = verdicts.fights.necessity(key)
        {
            (glyphs, style) = self.judged_pack(thing, necessity, glyphs, style);
            style = style.dimmed_if(verdicts.is_stale);
            tagged = style;
        }
        let [first, letter] = glyphs;
        tile.tint(Style { bg: style.bg, ..Style::default() });
        tile.stamp(0, first, style);
        let sign = if is_idle { Some(Glyph::Shut) } else { leads(floor, thing) };
        let wall = floor.wall_under(thing).filter(|_| tag.is_none()).or(thing.edge());
        let sign = sign.or(wall.map(|wall| Glyph::one_way(wall.direction)));
        let sign = sign.or(has_company.then_some(Glyph::Several)).map(|sign| self.glyph(sign));
        if let Some(second) = sign.or((letter != ' ').then_some(letter)) {
            tile.stamp(1, second, tagged);
        }
    }

    /// Shows that a trigger is on, and in a play its count or the moves that it has left.
    fn stamp_state(&self, tile: &mut Tile, moment: Moment, floor: FloorPlan, key: ThingKey) {
        let thing = floor.plan.thing(key);
        let is_on = moment.is_on(floor.plan, key);
        let mut columns = 1;
        if let Some(reading) = moment.reading(key)
            && thing.kind.is_logic()
            && (is_on || thing.kind != Kind::Timer)
        {
            tile.glyphs = with_number(tile.glyphs[0], reading.number);
            tile.styles[1] = tile.styles[0];
            columns = 2;
        }
        if !is_on {
            return;
        }
        match thing.kind {
            _ if thing.own.is_some() => {}
            Kind::Switch => tile.glyphs[0] = self.glyph(Glyph::SwitchOn),
            Kind::Socket => tile.glyphs[0] = self.glyph(Glyph::SocketFull),
            _ => {}
        }
        tile.styles[..columns].fill(self.style(Role::On));
    }

    /// The first glyph is its rule's initial, and the second says how it opens. Its colour says
    /// whether it is shut.
    pub(super) fn door_tile(
        &self,
        floor: FloorPlan,
        key: ThingKey,
        door: &Thing,
        is_shut: bool,
    ) -> Tile {
        let tag = is_shut.then(|| floor.plan.key_tag(key)).flatten();
        let locked = tag.map_or(self.style(Role::Locked), |tag| self.key_style(tag));
        let (glyph, own) = self.sign_of(door);
        let style = if is_shut { locked } else { own };
        if door.secret {
            let wall = self.style(Role::Wall);
            let mut tile = Tile::plain([self.glyph(Glyph::Wall); 2], wall);
            tile.glyphs[1] = self.glyph(if is_shut { Glyph::Locked } else { Glyph::Secret });
            tile.styles[1] = Style { bg: wall.bg, ..self.style(Role::Accent) };
            return tile;
        }
        let rule = floor.plan.rule_of(door);
        let initial =
            rule.and_then(|rule| rule.as_str().chars().next()).filter(char::is_ascii_alphanumeric);
        let first = initial
            .filter(|_| door.own.is_none())
            .map_or(glyph, |letter| letter.to_ascii_uppercase());
        // A lock for which the sheet has no key has no letter.
        let untagged = if door.lock.is_some() {
            self.thing_glyph(Kind::Key)
        } else {
            self.glyph(Glyph::Locked)
        };
        let shut = tag.map_or(untagged, |tag| tag.letter);
        let glyphs = match door.one_way.map(|way| self.glyph(Glyph::one_way(way))) {
            Some(arrow) => [if is_shut { shut } else { first }, arrow],
            None if tag.is_some() && door.own.is_none() => [self.glyph(Glyph::Locked), shut],
            None if is_shut => [first, shut],
            None if floor.door(key).is_some_and(|lie| lie.across == Axis::X) => {
                [first, self.glyph(Glyph::AcrossX)]
            }
            None => [first, self.glyph(Glyph::AcrossY)],
        };
        Tile::plain(glyphs, style)
    }
}

/// A glyph and a digit, or two digits. A larger number shows only as more than that.
pub(crate) fn with_number(glyph: char, number: usize) -> [char; 2] {
    let digit = |value: usize| char::from(b'0' + value as u8);
    match number {
        0..10 => [glyph, digit(number)],
        10..100 => [digit(number / 10), digit(number % 10)],
        100.. => [glyph, '+'],
    }
}

/// A monster goes by the first two letters of its name.
pub(crate) fn initials(monster: &Name) -> [char; 2] {
    let mut letters = monster.as_str().chars().filter(char::is_ascii_alphanumeric);
    [letters.next().unwrap_or('m').to_ascii_uppercase(), letters.next().unwrap_or(' ')]
}

/// Whether stairs or a pit lead up or down, if they do.
pub(crate) fn leads(floor: FloorPlan, thing: &Thing) -> Option<Glyph> {
    if thing.kind == Kind::Pit {
        return thing.wants_landing().then_some(Glyph::Down);
    }
    let plan = floor.plan;
    let far = plan.far_end(thing).filter(|_| thing.kind.leads_elsewhere())?;
    let far_floor = plan.floor(far.floor);
    let rise = match (far_floor.heading.storey, floor.heading.storey) {
        _ if far.floor == floor.handle => floor.height(far.square).cmp(&floor.height(thing.at)),
        (Some(there), Some(here)) if there != here => there.cmp(&here),
        // Without storeys, the next floor in the file is the one below.
        _ => plan.sheet().floor_number(floor.handle).cmp(&plan.sheet().floor_number(far.floor)),
    };
    rise.is_ne().then_some(if rise.is_gt() { Glyph::Up } else { Glyph::Down })
}
