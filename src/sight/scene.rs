//! What is in view: the squares, their doors and things, the monsters, and the faults.

use std::collections::BTreeSet;

use super::shade::{Finish, Material, Rgb, rgb};
use super::visible::{self, SeenFloor};
use super::{Camera, Frame};
use crate::checks::Fault;
use crate::look::{Glyph, Moment, Role, Theme};
use crate::plan::FloorPlan;
use crate::shape::{self, OpenSpace, Point, Stack, Storey, Surface, Sweep, along, millimetres};
use crate::sheet::{Direction, Kind, Severity, Square, limits};
use crate::travel::Body;

/// Nothing further off than this many squares gets a caption.
const CAPTIONED: f64 = 6.5;

/// Where the eye is, on a floor that it is not on.
const NOWHERE: Square = Square::new(-2 * limits::COORDINATE, 0);

pub struct Scene<'a> {
    pub floor: FloorPlan<'a>,
    pub theme: &'a Theme,
    pub moment: Moment<'a>,
    pub monsters: Monsters<'a>,
    /// Those on this floor, worst first.
    pub faults: Vec<&'a Fault>,
    /// How many squares the view reaches.
    pub range: i32,
    /// Without things, it is just the faces of the blockout.
    pub has_things: bool,
}

pub enum Monsters<'a> {
    /// Each pack stands where it was drawn.
    InTheirPacks,
    At(Vec<(&'a Body, Square)>),
}

/// Words that belong at a pixel.
#[derive(Debug, Clone)]
pub struct Caption {
    pub x: i32,
    pub y: i32,
    pub depth: f64,
    pub text: CaptionText,
}

#[derive(Debug, Clone)]
pub enum CaptionText {
    Name(String),
    /// An index into the scene's faults.
    Fault(usize),
}

/// A frame while it is being drawn.
pub(super) struct Easel<'a> {
    pub scene: &'a Scene<'a>,
    /// The scene's floor.
    pub storey: Storey<'a>,
    pub frame: Frame,
    /// The square that the eye is over. What stands tall on it is left out, or the eye would be
    /// inside it.
    pub here: Square,
    pub panes: Vec<(Sweep, Rgb)>,
    /// Each with the point that must show, and the point that it goes above.
    pub captions: Vec<(Point, Point, CaptionText)>,
}

impl<'a> Scene<'a> {
    /// How many squares the view usually reaches.
    pub(crate) const RANGE: i32 = 20;

    /// The floor as it is before any play, with no faults marked.
    pub fn new(floor: FloorPlan<'a>, theme: &'a Theme) -> Self {
        let moment = Moment::BEFORE_PLAY;
        let monsters = Monsters::InTheirPacks;
        Self {
            floor,
            theme,
            moment,
            monsters,
            faults: Vec::new(),
            range: Self::RANGE,
            has_things: true,
        }
    }

    pub fn render(&self, camera: Camera) -> Frame {
        let side = millimetres(self.floor.plan.rules().measures.square);
        let here = Square::new(
            (camera.origin[0] / side).floor() as i32,
            (camera.origin[2] / side).floor() as i32,
        );
        let mut frame = Frame::new(camera, side * f64::from(self.range), side);
        let stack = Stack::of(self.floor.plan);
        let own = stack.storey(self.floor.handle);
        let mut seen_floors = visible::floors(own, &camera, self.range).into_iter();
        let nearest = seen_floors.next().map(|it| it.squares).unwrap_or_default();
        let mut easel = Easel::new(self, own, frame, here);
        easel.draw(&nearest);
        for SeenFloor { storey, squares, .. } in seen_floors {
            // Another floor is drawn in its own heights, with the eye moved to match.
            let lift = storey.height_over(own);
            let monsters = match self.monsters {
                Monsters::InTheirPacks => Monsters::InTheirPacks,
                Monsters::At(_) => Monsters::At(Vec::new()),
            };
            let scene = Scene { floor: storey.floor, monsters, faults: Vec::new(), ..*self };
            frame = easel.frame;
            frame.camera.origin[1] -= lift;
            let mut other = Easel::new(&scene, storey, frame, NOWHERE);
            other.draw(&squares);
            easel.frame = other.frame;
            easel.frame.camera = camera;
            for (pane, colour) in other.panes {
                let [from, to] =
                    [pane.from, pane.to].map(|edge| edge.map(|it| along(it, shape::UP, lift)));
                easel.panes.push((Sweep { from, to, ..pane }, colour));
            }
        }
        easel.finish()
    }

    fn fault_at(&self, square: Square) -> Option<(usize, Severity)> {
        let index =
            self.faults.iter().position(|fault| fault.at.is_some_and(|at| at.square == square))?;
        Some((index, self.faults[index].severity))
    }
}

impl<'a> Easel<'a> {
    fn new(scene: &'a Scene<'a>, storey: Storey<'a>, frame: Frame, here: Square) -> Self {
        Self { scene, storey, frame, here, panes: Vec::new(), captions: Vec::new() }
    }

    fn draw(&mut self, squares: &[Square]) {
        let floor = self.scene.floor;
        let mut doors = Vec::new();
        let mut screens = Vec::new();
        for &square in squares {
            self.draw_square(square);
            if floor.is_clear(square) {
                continue;
            }
            doors.extend(
                floor.doors_over(square).chain(floor.doors_round(square)).map(|(key, _)| key),
            );
            let in_edges =
                Direction::ALL.into_iter().flat_map(|it| floor.things_in_edge(square.side(it)));
            screens.extend(in_edges.filter(|(_, it)| it.kind != Kind::Door).map(|(key, _)| key));
        }
        for door in BTreeSet::from_iter(doors) {
            self.draw_door(door);
        }
        if !self.scene.has_things {
            return;
        }
        for screen in BTreeSet::from_iter(screens) {
            self.draw_screen_in_edge(screen);
        }
        for &square in squares.iter().filter(|square| floor.is_open(**square)) {
            self.draw_things(square);
            self.draw_monsters(square);
            self.draw_fault(square);
        }
    }

    pub(crate) fn finish_of(&self, material: Material, role: Role, square: Square) -> Finish {
        let is_outdoors = self.storey.is_outdoors(square);
        Finish { is_outdoors, ..Finish::new(material, self.scene.theme.style(role).fg) }
    }

    pub(crate) fn draw_box(
        &mut self,
        origin: Point,
        (least, most): (Point, Point),
        finish: Finish,
    ) {
        for side in shape::sides_of_box(along(origin, least, 1.0), along(origin, most, 1.0)) {
            self.frame.draw(side, finish);
        }
    }

    fn draw_square(&mut self, square: Square) {
        let scene = self.scene;
        let wall = self.finish_of(Material::Masonry, Role::ViewWall, square);
        self.frame.has_sky |= wall.is_outdoors;
        let marked = scene.fault_at(square).map(|(_, severity)| Role::of(severity));
        let border = marked.map(|role| rgb(scene.theme.style(role).fg));
        let hole = self.hole_in(square);
        let is_chasm = scene.floor.is_air(square) && self.storey.depth_of_chasm(square) > 0.0;
        shape::faces_of(self.storey, square, |surface, face| {
            let (material, role) = match surface {
                Surface::Floors => (Material::Flagstones, Role::ViewFloor),
                Surface::Water => (Material::Water, Role::ViewWater),
                Surface::Ramps => (Material::Ramp, Role::ViewRamp),
                Surface::Ceilings => (Material::Ceiling, Role::ViewCeiling),
                Surface::Ducts => (Material::Duct, Role::ViewDuct),
                Surface::Roofs => (Material::Ramp, Role::ViewWood),
                Surface::Pits => {
                    return self
                        .frame
                        .draw(face, Finish { is_outdoors: false, ..wall.darkened(0.03) });
                }
                _ if is_chasm => return self.draw_chasm_wall(face, wall),
                _ => return self.frame.draw(face, wall),
            };
            let is_ground = face.facing == shape::UP;
            let finish = Finish {
                is_outdoors: wall.is_outdoors,
                border: border.filter(|_| is_ground),
                ..Finish::new(material, scene.theme.style(role).fg)
            };
            match hole.filter(|_| is_ground) {
                Some((centre, hole)) => self.frame.draw_cut_out(face, &[finish], |point| {
                    let is_cut = hole.contains(point[0] - centre[0], point[2] - centre[2]);
                    if is_cut { None } else { Some(0) }
                }),
                None => self.frame.draw(face, finish),
            }
        });
    }

    /// It grows darker with each course of stone.
    fn draw_chasm_wall(&mut self, face: Sweep, wall: Finish) {
        const COURSE: f64 = 500.0;
        let finishes: [Finish; 16] =
            std::array::from_fn(|course| wall.darkened(0.82_f32.powi(course as i32)));
        let brink = self.storey.bottom() + COURSE;
        self.frame.draw_cut_out(face, &finishes, |point| {
            Some((((brink - point[1]) / COURSE) as usize).min(finishes.len() - 1))
        });
    }

    /// A sign that hangs in the air over the square.
    fn draw_fault(&mut self, square: Square) {
        let Some((index, severity)) = self.scene.fault_at(square).filter(|_| square != self.here)
        else {
            return;
        };
        let space = OpenSpace::of(self.scene.floor, square);
        let material = Material::Glowing(self.scene.theme.glyph(Glyph::of(severity)));
        let finish = self.finish_of(material, Role::of(severity), square);
        let size = (space.height / 4.0).min(550.0);
        // It hangs a little toward the eye, so that a door on the square does not hide it.
        let toward_eye = [-self.frame.camera.right[2], 0.0, self.frame.camera.right[0]];
        let foot = along(
            along(space.centre, toward_eye, 0.15 * space.width),
            shape::UP,
            (0.6 * space.height).min(2100.0),
        );
        self.draw_figure(foot, [size; 2], &["..#..", ".###.", "#####", ".###.", "..#.."], finish);
        self.captions.push((
            along(foot, shape::UP, size / 2.0),
            along(foot, shape::UP, size),
            CaptionText::Fault(index),
        ));
    }

    fn finish(mut self) -> Frame {
        for (pane, colour) in self.panes {
            self.frame.draw_pane(pane, colour);
        }
        let camera = self.frame.camera;
        for (middle, top, text) in self.captions {
            let middle = camera.relative(middle);
            let top = camera.relative(top);
            let [x, y] = camera.project(middle);
            let is_in_frame =
                (0.0..camera.width as f64).contains(&x) && (0.0..camera.height as f64).contains(&y);
            let is_near =
                middle[2] > 0.0 && top[2] > 0.0 && middle[2] < CAPTIONED * self.frame.side;
            let is_hidden = || {
                self.frame
                    .depth(x as usize, y as usize)
                    .is_some_and(|it| it < middle[2] - 0.45 * self.frame.side)
            };
            if is_in_frame && is_near && !is_hidden() {
                let [x, y] = camera.project(top).map(|part| part.floor() as i32);
                self.frame.captions.push(Caption { x, y, depth: middle[2], text });
            }
        }
        self.frame.captions.sort_by(|one, other| one.depth.total_cmp(&other.depth));
        self.frame
    }
}
