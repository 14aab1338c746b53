//! The things that hang on walls.

use super::scene::{CaptionText, Easel};
use super::shade::{Finish, Material};
use crate::look::Role;
use crate::plan::Edge;
use crate::shape::{Stand, UP, along, half_a_wall};
use crate::sheet::{Kind, Thing, ThingKey};

/// The middle of a hanging thing is this far up its wall, if the wall is high enough.
const LEVEL: f64 = 1_500.0;
/// The side of one pixel of an icon.
const PIXEL: f64 = 110.0;

/// Whether a thing could hang on a wall. Stairs, a pit and the like stay on the floor, whatever their
/// kind asks for.
pub(super) fn is_small(thing: &Thing) -> bool {
    matches!(
        thing.kind,
        Kind::Switch | Kind::Socket | Kind::Key | Kind::Note | Kind::Rest | Kind::Own
    )
}

impl Easel<'_> {
    /// Draws a thing on the wall that `stand` faces.
    pub(super) fn draw_hanging(&mut self, key: ThingKey, stand: Stand, finish: Finish) {
        let scene = self.scene;
        let thing = scene.floor.plan.thing(key);
        let space = stand.space;
        let mut wall = space.width / 2.0;
        if scene.floor.edge(thing.at, stand.facing) == Edge::Wall {
            wall -= half_a_wall(scene.floor.plan.rules());
        }
        let middle = along(space.point(stand.facing, wall, 0.0), UP, LEVEL.min(space.height / 2.0));
        let glowing =
            Finish { material: Material::Glowing(scene.theme.sign_of(thing).0), ..finish };
        let wood = self.finish_of(Material::Plain('#'), Role::ViewWood, thing.at).darkened(0.6);
        // A box by its middle and its size on the wall, and how far it stands out.
        let mut block = |[aside, up]: [f64; 2], [wide, tall]: [f64; 2], out: [f64; 2], finish| {
            let corners = stand.block(
                [aside - wide / 2.0, aside + wide / 2.0],
                [up - tall / 2.0, up + tall / 2.0],
                [-out[0], -out[1]],
            );
            self.draw_box(middle, corners, finish);
        };
        if thing.is_lever() {
            // It points up, and down once it has been pulled.
            let rise = if scene.moment.is_pulled(scene.floor.plan, key) { -60.0 } else { 60.0 };
            block([0.0; 2], [340.0, 620.0], [0.0, 50.0], wood);
            for link in (0..5).map(f64::from) {
                let size = if link < 4.0 { 90.0 } else { 200.0 };
                block(
                    [0.0, link * rise],
                    [size; 2],
                    [50.0 + link * 60.0, 50.0 + link * 60.0 + size],
                    glowing,
                );
            }
        } else if thing.kind == Kind::Socket {
            // A dark niche in a frame, with a shelf.
            let frame = finish.darkened(0.6);
            block(
                [0.0; 2],
                [620.0, 720.0],
                [0.0, 20.0],
                Finish { material: Material::Plain(' '), ..wood.darkened(0.25) },
            );
            block([0.0, 400.0], [780.0, 80.0], [0.0, 120.0], frame);
            block([0.0, -400.0], [780.0, 80.0], [0.0, 400.0], frame);
            for aside in [-350.0, 350.0] {
                block([aside, 0.0], [80.0, 720.0], [0.0, 120.0], frame);
            }
            if scene.moment.is_on(scene.floor.plan, key) {
                let shelf = space.point(stand.facing, wall - 210.0, 0.0);
                self.draw_item([shelf[0], middle[1] - 360.0, shelf[2]], stand, finish);
            }
        } else {
            block([0.0; 2], [6.0 * PIXEL; 2], [0.0, 40.0], wood);
            for (y, row) in (-2..).zip(thing.kind.entry().icon.split(' ')) {
                for (x, _) in (-2..).zip(row.chars()).filter(|(_, pixel)| *pixel == '#') {
                    block(
                        [f64::from(x) * PIXEL, f64::from(-y) * PIXEL],
                        [PIXEL; 2],
                        [40.0, 100.0],
                        glowing,
                    );
                }
            }
        }
        self.captions.push((
            middle,
            along(middle, UP, 4.0 * PIXEL),
            CaptionText::Name(self.caption_of(key)),
        ));
    }
}
