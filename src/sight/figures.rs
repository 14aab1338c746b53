//! Flat figures that stand upright and face the eye: monsters, and things that have no shape of
//! their own.

use super::scene::{CaptionText, Easel, Monsters};
use super::shade::{Finish, Material};
use crate::look::{Role, initials};
use crate::shape::{OpenSpace, Point, Sweep, UP, along, dot, millimetres};
use crate::sheet::{Square, words};
use crate::travel::Body;

/// More than this on one square would only hide each other.
const MOST_ON_A_SQUARE: usize = 8;
/// Between two monsters side by side, in millimetres.
const ELBOW_ROOM: f64 = 120.0;

// Each figure touches all four sides of its frame, so that it is exactly as wide and as tall as the
// body. `#` is its colour, `o` is in shadow, and `*` gleams.
const WALKER: &[&str] = &[
    "...#....#...",
    "....####....",
    "...#*##*#...",
    "...######...",
    "....#oo#....",
    ".##########.",
    "############",
    "##o######o##",
    "##o######o##",
    "##.######.##",
    "##.oooooo.##",
    "oo.######.oo",
    "...##..##...",
    "...##..##...",
    "...##..##...",
    "..ooo..ooo..",
];
const BEAST: &[&str] = &[
    "..#......#..",
    "..########..",
    ".##*####*##.",
    "############",
    "###o#oo#o###",
    ".##########.",
    ".##o....o##.",
    ".ooo....ooo.",
];
const FLYER: &[&str] = &[
    "#...#..#...#",
    "##..####..##",
    "###.*##*.###",
    "#o########o#",
    "#oo######oo#",
    "#o.o####o.o#",
    "#...####...#",
    "....o##o....",
    ".....##.....",
    ".....oo.....",
];

impl Easel<'_> {
    /// Draws rows of characters as a figure of a width and a height, with the middle of its base at
    /// `foot`.
    pub(super) fn draw_figure(
        &mut self,
        foot: Point,
        [width, height]: [f64; 2],
        rows: &[&str],
        finish: Finish,
    ) {
        let right = self.frame.camera.right;
        let post =
            |aside: f64| [along(foot, right, aside), along(along(foot, right, aside), UP, height)];
        let sweep = Sweep {
            from: post(-width / 2.0),
            to: post(width / 2.0),
            facing: [-right[2], 0.0, right[0]],
        };
        let gleam = Finish::new(Material::Glowing('o'), self.scene.theme.style(Role::Accent).fg);
        self.frame.draw_cut_out(sweep, &[finish, finish.darkened(0.6), gleam], |point| {
            let from_foot = along(point, foot, -1.0);
            let part = |share: f64, count: usize| ((share * count as f64) as usize).min(count - 1);
            let row = rows[part(1.0 - from_foot[1] / height, rows.len())].as_bytes();
            let mark = row[part(0.5 + dot(from_foot, right) / width, row.len())];
            b"#o*".iter().position(|known| *known == mark)
        });
    }

    /// The monsters of a square stand in ranks, the smallest in front.
    pub(super) fn draw_monsters(&mut self, square: Square) {
        let scene = self.scene;
        let rules = scene.floor.plan.rules();
        let mut bodies: Vec<Body> = match &scene.monsters {
            _ if square == self.here => return,
            Monsters::InTheirPacks => {
                let names = scene.floor.things_at(square).flat_map(|(_, pack)| &pack.members);
                names.filter_map(|name| Body::monster(rules, name)).take(MOST_ON_A_SQUARE).collect()
            }
            Monsters::At(all) => all
                .iter()
                .filter(|(_, at)| *at == square)
                .map(|(body, _)| (*body).clone())
                .take(MOST_ON_A_SQUARE)
                .collect(),
        };
        if bodies.is_empty() {
            return;
        }
        bodies.sort_by_key(|body| body.height);
        let space = OpenSpace::of(scene.floor, square);
        let right = self.frame.camera.right;
        let ranks = ranks(&bodies, space.width);
        let mut tallest: f64 = 0.0;
        for (number, rank) in ranks.iter().enumerate() {
            let back = (number as f64 - (ranks.len() - 1) as f64 / 2.0) * space.width
                / 2.0
                / ranks.len() as f64;
            let middle = along(space.centre, [right[2], 0.0, -right[0]], back);
            let mut aside = -breadth(rank) / 2.0;
            for body in *rank {
                let width = millimetres(body.width);
                let mut foot = along(middle, right, aside + width / 2.0);
                foot[1] = space.level_under(foot);
                tallest = tallest.max(self.draw_monster(body, foot, square));
                aside += width + ELBOW_ROOM;
            }
        }
        let mut names: Vec<_> = bodies.iter().rev().map(|body| body.name.as_str()).collect();
        names.dedup();
        let above = |height: f64| along(space.centre, UP, height);
        self.captions.push((
            above(tallest / 2.0),
            above(tallest),
            CaptionText::Name(words::list(names)),
        ));
    }

    /// Returns how high its top is.
    fn draw_monster(&mut self, body: &Body, foot: Point, square: Square) -> f64 {
        let floor = self.scene.floor;
        let width = millimetres(body.width);
        let crouches = super::Eye::crouches(floor.plan, body, square.on(floor.handle));
        let height = millimetres(if crouches { body.lowest } else { body.height });
        let lift = if body.flies {
            ((OpenSpace::of(floor, square).height - height) / 2.0).clamp(0.0, 900.0)
        } else {
            0.0
        };
        let rows = match () {
            () if body.flies => FLYER,
            () if width > 0.7 * millimetres(body.height) => BEAST,
            () => WALKER,
        };
        let role = Role::hue(body.class.map_or(0, |class| [4, 0, 5, 2, 3][class as usize]));
        let finish =
            self.finish_of(Material::Plain(initials(&body.name)[0]), role, square).darkened(0.85);
        self.draw_figure(along(foot, UP, lift), [width, height], rows, finish);
        lift + height
    }
}

fn breadth(rank: &[Body]) -> f64 {
    rank.iter().map(|body| millimetres(body.width) + ELBOW_ROOM).sum::<f64>() - ELBOW_ROOM
}

/// As many in each rank as fit the width of the way.
fn ranks(mut bodies: &[Body], width: f64) -> Vec<&[Body]> {
    let mut ranks = Vec::new();
    while !bodies.is_empty() {
        let count = (2..=bodies.len())
            .take_while(|count| breadth(&bodies[..*count]) <= width)
            .last()
            .unwrap_or(1);
        let (rank, rest) = bodies.split_at(count);
        ranks.push(rank);
        bodies = rest;
    }
    ranks
}
