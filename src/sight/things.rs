//! Doors and the other things, as boxes. A kind that has no shape here stands as its icon.

use super::hanging::is_small;
use super::scene::{CaptionText, Easel};
use super::shade::{Finish, Material};
use crate::look::{Glyph, Role, leads};
use crate::shape::{
    Doorway, Hole, OpenSpace, Point, SHAFT_DEPTH, ScreenPart, Staircase, Stand, Sweep, UP, along,
    screen, sides_of_box,
};
use crate::sheet::{Direction, Kind, Square, Thing, ThingKey, words};

/// Of what a socket holds, in millimetres.
const ITEM_HEIGHT: f64 = 450.0;

impl Easel<'_> {
    /// The middle of a square, and the hole that an open pit or stairs down make in its floor.
    pub(super) fn hole_in(&self, square: Square) -> Option<(Point, Hole)> {
        let scene = self.scene;
        let floor = scene.floor;
        if !scene.has_things || floor.is_bare(square) || self.has_own_hole(square) {
            return None;
        }
        let space = OpenSpace::of(floor, square);
        let mut hole = None;
        for (key, thing) in floor.things_at(square) {
            if thing.kind == Kind::Pit && scene.moment.is_open(floor.plan, key) {
                return Some((space.centre, Hole::in_the_middle(space.width)));
            }
            if thing.kind == Kind::Stairs && leads(floor, thing) == Some(Glyph::Down) {
                hole = Some((space.centre, Staircase::of(floor, thing).hole()));
            }
        }
        hole
    }

    /// Whether a square is open downward whatever stands on it.
    fn has_own_hole(&self, square: Square) -> bool {
        self.scene.floor.is_air(square) || self.storey.shaft(square).is_some()
    }

    pub(super) fn draw_door(&mut self, key: ThingKey) {
        let scene = self.scene;
        let plan = scene.floor.plan;
        let thing = plan.thing(key);
        let doorways = Doorway::all_of(self.storey, key);
        let Some(&middle_one) = doorways.get(doorways.len() / 2) else { return };
        let origin = OpenSpace::of(scene.floor, thing.at).centre;
        let wall = self.finish_of(Material::Masonry, Role::ViewWall, thing.at);
        let is_in_it = scene.floor.door(key).is_some_and(|door| door.span.contains(self.here));
        let is_hidden = scene.has_things && thing.secret && !is_in_it;
        for doorway in &doorways {
            if is_hidden {
                self.draw_box(origin, doorway.disguise(thing, plan.rules()), wall);
                continue;
            }
            for block in doorway.frame() {
                self.draw_box(origin, block, wall);
            }
        }
        if !scene.has_things {
            return;
        }
        let wood = self.finish_of(Material::Planks, Role::ViewWood, thing.at);
        let is_shut = !scene.moment.is_open(plan, key);
        let shows_leaves = is_shut && !is_in_it && !is_hidden;
        if shows_leaves {
            for leaf in Doorway::leaves(self.storey, key) {
                self.draw_box(origin, leaf, wood.darkened(0.8));
            }
        }
        for doorway in doorways {
            if !thing.secret {
                self.draw_posts(origin, doorway, wood);
            }
            if shows_leaves {
                self.draw_lock(key, origin, doorway);
            }
        }
        let rule = plan.rule_of(thing).map(ToString::to_string);
        let one_way = thing.one_way.map(|way| format!("one-way {}", way.name()));
        let words = [
            is_shut.then(|| "shut".to_owned()),
            thing.secret.then(|| "secret".to_owned()),
            one_way,
            rule,
        ];
        let name = words
            .into_iter()
            .flatten()
            .chain([thing.kind_name().to_owned()])
            .collect::<Vec<_>>()
            .join(" ");
        if !is_in_it && (name != "door" || thing.name.is_some()) {
            let middle = along(origin, middle_one.middle(), 1.0);
            let height = middle_one.lintel - middle_one.bottom;
            let text = CaptionText::Name(thing.name.clone().unwrap_or(name));
            self.captions.push((along(middle, UP, height / 2.0), along(middle, UP, height), text));
        }
    }

    /// Posts and a beam, outside the opening so that it keeps its size.
    fn draw_posts(&mut self, origin: Point, doorway: Doorway, wood: Finish) {
        const POST: f64 = 130.0;
        let Doorway { opening: [left, right], bottom, lintel, .. } = doorway;
        let pieces = [
            ([left - POST, left], [bottom, lintel]),
            ([right, right + POST], [bottom, lintel]),
            ([left - POST, right + POST], [lintel, lintel + POST]),
        ];
        let finish = Finish { material: Material::Plain('#'), ..wood };
        for (ends, levels) in pieces {
            self.draw_box(origin, doorway.slab(ends, levels, 360.0), finish);
        }
    }

    fn draw_lock(&mut self, door: ThingKey, origin: Point, doorway: Doorway) {
        let theme = self.scene.theme;
        let tag = self.scene.floor.plan.key_tag(door);
        let lock = tag.map_or(theme.style(Role::Locked), |tag| theme.key_style(tag));
        let middle = doorway.opening[0].midpoint(doorway.opening[1]);
        let level = doorway.bottom + (doorway.lintel - doorway.bottom).min(2_600.0) / 2.0;
        let plate =
            doorway.slab([middle - 220.0, middle + 220.0], [level - 220.0, level + 220.0], 200.0);
        let finish = Finish::new(Material::Glowing(theme.glyph(Glyph::Locked)), lock.bg);
        self.draw_box(origin, plate, finish);
    }

    pub(super) fn draw_things(&mut self, square: Square) {
        let scene = self.scene;
        let floor = scene.floor;
        let is_drawn = |thing: &Thing| {
            !matches!(thing.kind, Kind::Door | Kind::Pack | Kind::Room | Kind::Start)
                && !thing.kind.is_logic()
                && thing.side.is_none()
        };
        for (key, thing) in
            scene.moment.things_at(floor, square).filter(|(_, thing)| is_drawn(thing)).take(8)
        {
            let stand = Stand::of(floor, thing);
            let (glyph, style) = scene.theme.sign_of(thing);
            let tag = floor.plan.key_tag(key).filter(|_| thing.kind != Kind::Chest);
            let colour = tag.map_or(style.fg, |it| scene.theme.key_style(it).bg);
            let finish = Finish {
                is_outdoors: stand.space.is_sky,
                ..Finish::new(Material::Plain(glyph), colour)
            };
            if floor.wall_under(thing).is_some() && is_small(thing) {
                self.draw_hanging(key, stand, finish);
                continue;
            }
            let height = self.draw_thing(key, stand, finish);
            if square != self.here && !(thing.kind.is_label() && square.distance(self.here) > 2) {
                let above = |height: f64| along(stand.space.centre, UP, height);
                self.captions.push((
                    above(height / 2.0),
                    above(height),
                    CaptionText::Name(self.caption_of(key)),
                ));
            }
        }
        if scene.moment.has_weight_on_plate(floor, square)
            && floor.things_at(square).all(|(_, it)| it.kind != Kind::Weight)
        {
            let stand = Stand { space: OpenSpace::of(floor, square), facing: Direction::North };
            let colour = scene.theme.thing_style(Kind::Weight).fg;
            let finish =
                Finish::new(Material::Plain(scene.theme.thing_glyph(Kind::Weight)), colour);
            self.draw_box(stand.space.centre, stand.slab(280.0, [0.0, 500.0]), finish);
        }
    }

    /// Returns how tall it is.
    fn draw_thing(&mut self, key: ThingKey, stand: Stand, finish: Finish) -> f64 {
        let scene = self.scene;
        let space = stand.space;
        let thing = scene.floor.plan.thing(key);
        let half = space.width / 2.0;
        let tall = space.height;
        let is_here = thing.at == self.here;
        let is_open = !(thing.kind.is_gate() || thing.kind.is_barrier())
            || scene.moment.is_open(scene.floor.plan, key);
        let stone = self.finish_of(Material::Flagstones, Role::ViewWall, thing.at);
        let wood = self.finish_of(Material::Planks, Role::ViewWood, thing.at);
        let glowing =
            Finish { material: Material::Glowing(scene.theme.sign_of(thing).0), ..finish };
        let has_own_hole = self.has_own_hole(thing.at);
        let mut block = |corners, finish| self.draw_box(space.centre, corners, finish);
        match thing.kind {
            Kind::Plate => block(stand.slab(0.55 * half, [0.0, 70.0]), finish),
            Kind::Weight => block(stand.slab(280.0, [0.0, 500.0]), finish),
            Kind::Chest => {
                block(
                    stand.block([-500.0, 500.0], [0.0, 600.0], [-320.0, 320.0]),
                    Finish { material: finish.material, ..wood },
                );
                block(stand.block([-520.0, 520.0], [380.0, 470.0], [-340.0, 340.0]), finish);
                block(stand.block([-90.0, 90.0], [250.0, 620.0], [-350.0, 350.0]), finish);
            }
            Kind::Switch => {
                // A lever on a post.
                let is_pulled = scene.moment.is_pulled(scene.floor.plan, key);
                let foot = (0.35 * tall).min(750.0);
                let lean = if is_pulled { -1.0 } else { 1.0 };
                let right = self.frame.camera.right;
                let base = self.foot_of_post(thing, space);
                self.draw_box(
                    base,
                    stand.slab(220.0, [0.0, foot]),
                    Finish { material: Material::Plain('#'), ..stone },
                );
                for link in (0..6).map(f64::from) {
                    let size = if link < 5.0 { 55.0 } else { 115.0 };
                    let middle = along(base, right, lean * link * 55.0);
                    let level = foot + (link + 0.5) * foot / 8.0;
                    self.draw_box(middle, stand.slab(size, [level - size, level + size]), glowing);
                }
                return 1.9 * foot;
            }
            Kind::Socket => {
                // A bowl on a post.
                let base = self.foot_of_post(thing, space);
                let rim = (0.4 * tall).min(900.0);
                let stone = Finish { material: Material::Plain('#'), ..stone };
                self.draw_box(base, stand.slab(170.0, [0.0, rim - 140.0]), stone);
                self.draw_box(base, stand.slab(320.0, [rim - 140.0, rim]), finish.darkened(0.6));
                if scene.moment.is_on(scene.floor.plan, key) {
                    self.draw_item(along(base, UP, rim), stand, finish);
                }
                return rim + ITEM_HEIGHT;
            }
            Kind::Pit if is_open && has_own_hole => {}
            Kind::Pit if is_open => self.draw_shaft(space, Hole::in_the_middle(space.width), stone),
            Kind::Pit => {
                block(stand.slab(half, [0.0, 25.0]), Finish { material: Material::Duct, ..wood })
            }
            Kind::Stairs => {
                return self.draw_stairs(
                    thing,
                    stand,
                    Finish { material: Material::Plain('='), ..stone },
                );
            }
            // A pad, under a column of light.
            Kind::Teleporter | Kind::Exit => {
                block(
                    stand.slab(0.6 * half, [0.0, 90.0]),
                    if is_open { glowing } else { finish.darkened(0.45) },
                );
                let (least, most) = stand.slab(0.5 * half, [90.0, tall.min(2_600.0)]);
                let sides =
                    sides_of_box(along(space.centre, least, 1.0), along(space.centre, most, 1.0));
                self.panes.extend(
                    sides.filter(|_| is_open && !is_here).map(|side| (side, finish.colour)),
                );
                return if is_open { tall.min(2_600.0) } else { 200.0 };
            }

            Kind::Glass | Kind::Bars | Kind::Cover => {
                self.draw_screen(
                    thing,
                    stand,
                    if thing.kind == Kind::Cover { wood } else { finish },
                    is_open,
                );
                return tall.min(2_200.0);
            }
            _ if is_here => {}
            _ => {
                let size = (0.45 * tall).min(if thing.kind.is_label() { 450.0 } else { 700.0 });
                let foot = if thing.kind.is_label() { 0.0 } else { size };
                block(
                    stand.slab(0.3 * size, [0.0, foot]),
                    Finish { material: Material::Plain('#'), ..stone },
                );
                let rows: Vec<_> = thing.kind.entry().icon.split(' ').collect();
                self.draw_figure(along(space.centre, UP, foot), [size; 2], &rows, glowing);
                return foot + size;
            }
        }
        if thing.kind == Kind::Chest || thing.kind == Kind::Weight { 650.0 } else { 150.0 }
    }

    /// On the eye's own square a post stands to one side, where what is on it can be seen to change.
    fn foot_of_post(&self, thing: &Thing, space: OpenSpace) -> Point {
        if thing.at != self.here {
            return space.centre;
        }
        let right = self.frame.camera.right;
        let half = space.width / 2.0;
        along(along(space.centre, right, 0.55 * half), [right[2], 0.0, -right[0]], 0.6 * half)
    }

    /// What a socket holds: a gem in the socket's colour, with its point on `foot`.
    pub(super) fn draw_item(&mut self, foot: Point, stand: Stand, socket: Finish) {
        const HALF_WIDTHS: [f64; 5] = [50.0, 110.0, 170.0, 110.0, 50.0];
        let glyph = self.scene.theme.glyph(Glyph::Locked);
        let glowing = Finish { material: Material::Glowing(glyph), ..socket };
        let layer = ITEM_HEIGHT / HALF_WIDTHS.len() as f64;
        for (index, half) in (0..).map(f64::from).zip(HALF_WIDTHS) {
            self.draw_box(foot, stand.slab(half, [index * layer, (index + 1.0) * layer]), glowing);
        }
    }

    /// The walls of a hole, darker the deeper they go.
    fn draw_shaft(&mut self, space: OpenSpace, hole: Hole, stone: Finish) {
        for (top, bottom, light) in
            [(0.0, 500.0, 0.75), (500.0, 1_500.0, 0.45), (1_500.0, SHAFT_DEPTH, 0.2)]
        {
            let (least, most) = hole.between([-bottom, -top]);
            let sides =
                sides_of_box(along(space.centre, least, 1.0), along(space.centre, most, 1.0));
            for side in sides.filter(|side| {
                side.facing[1] == 0.0 || (side.facing[1] < 0.0 && bottom == SHAFT_DEPTH)
            }) {
                let finish = Finish {
                    is_outdoors: false,
                    ..stone.darkened(if side.facing[1] < 0.0 { 0.05 } else { light })
                };
                self.frame.draw(Sweep { facing: side.facing.map(|part| -part), ..side }, finish);
            }
        }
    }

    fn draw_stairs(&mut self, stairs: &Thing, stand: Stand, stone: Finish) -> f64 {
        let goes_down = leads(self.scene.floor, stairs) == Some(Glyph::Down);
        let flight = Staircase::of(self.scene.floor, stairs);
        if goes_down {
            let wall = self.finish_of(Material::Masonry, Role::ViewWall, stairs.at);
            self.draw_shaft(stand.space, flight.hole(), wall);
            for corners in flight.parapet() {
                self.draw_box(stand.space.centre, corners, stone);
            }
        }
        let treads = flight.treads(goes_down.then_some(SHAFT_DEPTH));
        for (step, tread) in (0_u8..).zip(treads) {
            let light = if goes_down {
                1.0 - f32::from(step) / 8.0
            } else {
                1.0 - 0.18 * f32::from(step % 2)
            };
            self.draw_box(stand.space.centre, tread, stone.darkened(light));
        }
        if goes_down { flight.parapet()[0].1[1] } else { treads[treads.len() - 1].1[1] }
    }

    pub(super) fn draw_screen_in_edge(&mut self, key: ThingKey) {
        let thing = self.scene.floor.plan.thing(key);
        let (glyph, style) = self.scene.theme.sign_of(thing);
        let stand = Stand::of(self.scene.floor, thing);
        let finish = Finish {
            is_outdoors: stand.space.is_sky,
            ..Finish::new(Material::Plain(glyph), style.fg)
        };
        self.draw_screen(thing, stand, finish, true);
    }

    /// Glass, bars or a cover.
    fn draw_screen(&mut self, thing: &Thing, stand: Stand, finish: Finish, is_open: bool) {
        if thing.at == self.here && thing.side.is_none() {
            return;
        }
        let centre = stand.space.centre;
        let is_lifted = thing.open == Some(true) && is_open;
        for (part, (least, most)) in screen(self.storey, thing) {
            match part {
                ScreenPart::Pane => {
                    let sides = sides_of_box(along(centre, least, 1.0), along(centre, most, 1.0));
                    self.panes.extend(sides.map(|side| (side, finish.colour)));
                }
                ScreenPart::Bar if is_lifted => {}
                ScreenPart::Bar | ScreenPart::Rail => {
                    self.draw_box(centre, (least, most), finish.darkened(0.7))
                }
            }
        }
    }

    pub(super) fn caption_of(&self, key: ThingKey) -> String {
        let floor = self.scene.floor;
        let thing = floor.plan.thing(key);
        let kind = thing.kind_name();
        let plain = match leads(floor, thing).filter(|_| thing.kind == Kind::Stairs) {
            _ if thing.kind.is_gate() && !self.scene.moment.is_open(floor.plan, key) => {
                format!("shut {kind}")
            }
            Some(way) => format!("{kind} {}", if way == Glyph::Up { "up" } else { "down" }),
            None => thing.key_type().map_or(kind.to_owned(), |item| floor.plan.item_name(&item)),
        };
        let name = thing.name.clone().unwrap_or(plain);
        let is_on = self.scene.moment.is_on(floor.plan, key);
        match &thing.takes {
            Some(item) if is_on => {
                format!("{name}: holds {}", words::one(&floor.plan.item_name(item)))
            }
            Some(item) => format!("{name}: takes {}", words::one(&floor.plan.item_name(item))),
            None if floor.plan.has_two_positions(key) => {
                format!("{name}: {}", if is_on { "on" } else { "off" })
            }
            None => name,
        }
    }
}
