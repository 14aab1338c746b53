//! The first-person view: who it looks out of, which way, and how it glides from one place to the
//! next.

use super::{Editor, Mode};
use crate::plan::Plan;
use crate::sheet::{Direction, Kind, Place, Square};
use crate::sight::Eye;
use crate::travel::Body;
use crate::travel::chase::Chase;

/// A glide takes this many frames.
const GLIDE_FRAMES: u8 = 4;
/// For this many more, another move still counts as hurried.
const REST_FRAMES: u8 = 2;

/// While there is one, the cursor is on the square ahead, so that every command acts there.
#[derive(Debug, Clone, Copy)]
pub struct Vantage {
    pub at: Place,
    pub facing: Direction,
    /// In degrees above level.
    pub pitch: i32,
    /// Where the eye is once any glide is over.
    eye: Eye,
    /// The eye that it is gliding from, and how many frames of that have been drawn.
    glide: Option<(Eye, u8)>,
    /// Whether a teleporter has just set `facing`, which then holds whatever lies ahead.
    is_turned: bool,
}

impl Vantage {
    pub fn new(plan: &Plan, body: &Body, at: Place, facing: Direction) -> Self {
        Self {
            at,
            facing,
            pitch: 0,
            eye: Eye::of(plan, body, at, facing, 0),
            glide: None,
            is_turned: false,
        }
    }

    pub(crate) fn ahead(&self) -> Place {
        self.at.toward(self.facing)
    }

    /// Where the eye is in this frame.
    pub fn eye(&self) -> Eye {
        match self.glide {
            Some((from, frame)) if frame < GLIDE_FRAMES => {
                from.toward(self.eye, f64::from(frame) / f64::from(GLIDE_FRAMES))
            }
            _ => self.eye,
        }
    }

    pub fn is_gliding(&self) -> bool {
        self.glide.is_some()
    }

    /// Goes on to the next frame of the glide.
    pub fn glide_on(&mut self) {
        self.glide = self
            .glide
            .map(|(from, frame)| (from, frame + 1))
            .filter(|(_, frame)| *frame < GLIDE_FRAMES + REST_FRAMES);
    }

    /// Moves the eye to a body on a square. It glides there, unless it has far to go or has only
    /// just moved.
    fn move_to(&mut self, plan: &Plan, body: &Body, at: Place, is_paced: bool) {
        let from = self.eye;
        let eye = Eye::of(plan, body, at, self.facing, self.pitch);
        let is_near = at.floor == self.at.floor && at.square.distance(self.at.square) <= 1;
        if eye != from {
            self.glide = Some((
                from,
                if is_near && (self.glide.is_none() || is_paced) { 1 } else { GLIDE_FRAMES },
            ));
        }
        (self.at, self.eye) = (at, eye);
    }
}

impl Editor {
    /// Whose eyes the view would look out of, and where they are. In a replay or a walk, also where
    /// they go next.
    pub(crate) fn viewer(&self) -> Option<(Body, Place, Option<Place>)> {
        let party = || Body::party(self.plan().rules());
        match &self.input.mode {
            Mode::Chase(chase) => Some((party(), chase.party.at, None)),
            Mode::Solving(_) => Some((party(), self.open.vantage?.at, None)),
            Mode::Replay(replay, moves) => {
                let mut onward =
                    replay.path[*moves..].iter().copied().chain(replay.stop.map(|stop| stop.at));
                Some((
                    replay.body.clone(),
                    replay.path[*moves],
                    onward.find(|next| *next != replay.path[*moves]),
                ))
            }
            Mode::Monster => self.open.monster.as_ref().map(|monster| {
                let next = monster.track().path.get(monster.progress() + 1).copied();
                (monster.body.clone(), monster.at(), next.or(monster.stop().map(|stop| stop.at)))
            }),
            Mode::Draw | Mode::Point(_) => None,
        }
    }

    /// Whether the party stands on a thing of a kind, in first person.
    pub fn stands_on(&self, kind: Kind) -> bool {
        let at = self.open.vantage.map(|vantage| vantage.at);
        at.is_some_and(|at| {
            self.plan().floor(at.floor).things_at(at.square).any(|(_, thing)| thing.kind == kind)
        })
    }

    /// Has the party face the way that a teleporter has turned it, if one has.
    pub(in crate::editor) fn turn_party(&mut self, facing: Option<Direction>) {
        let Some(facing) = facing else { return };
        self.open.facing = facing;
        if let Some(vantage) = &mut self.open.vantage {
            vantage.facing = facing;
            vantage.is_turned = true;
        }
    }

    /// Brings the view up to date after a command, or leaves it if there is nobody left to look out
    /// of.
    pub(in crate::editor) fn follow_viewer(&mut self) {
        let Some(mut vantage) = self.open.vantage else { return };
        let Some((body, at, next)) = self.viewer() else { return self.open.vantage = None };
        let is_turned = std::mem::take(&mut vantage.is_turned);
        if at != vantage.at && !is_turned {
            let has_jumped =
                at.floor != vantage.at.floor || at.square.distance(vantage.at.square) > 1;
            let arriving = has_jumped.then(|| facing_on(self.plan(), at, vantage.facing));
            vantage.facing =
                next.and_then(|next| heading(at, next)).or(arriving).unwrap_or(vantage.facing);
        }
        vantage.move_to(self.plan(), &body, at, self.input.is_playing);
        self.open.jump(vantage.ahead());
        (self.open.vantage, self.open.facing, self.open.view.wants_centring) =
            (Some(vantage), vantage.facing, true);
    }

    /// Goes on with the play in first person after an edit, or else begins it again where the party
    /// stands.
    pub(in crate::editor) fn carry_play_over(&mut self, must_begin_again: bool) {
        let (Mode::Chase(chase), Some(vantage)) = (&mut self.input.mode, self.open.vantage) else {
            return self.input.leave_stale_mode();
        };
        let plan = self.open.checked.plan();
        if !must_begin_again && chase.follow_edit(plan) {
            return;
        }
        let had_begun = chase.turn > 0;
        let begin = if chase.is_hunted { Chase::begin } else { Chase::stroll };
        match begin(plan, vantage.at) {
            Ok(again) => **chase = again,
            Err(_) => return self.input.leave_stale_mode(),
        }
        if had_begun {
            self.say_also("the play begins again from here".to_owned());
        }
    }
}

/// The nearest of the four directions to the way from one square to another close by.
pub(crate) fn heading(from: Place, to: Place) -> Option<Direction> {
    let by = Some(to.square - from.square)
        .filter(|_| from.floor == to.floor && from.square.distance(to.square) == 1)?;
    let next = if by.x != 0 { Square::new(to.square.x, from.square.y) } else { to.square };
    from.square.direction_to(next)
}

/// Which way to face on being put down: as a thing there faces; or as before; or if that is a wall,
/// the longest way.
pub(crate) fn facing_on(plan: &Plan, at: Place, before: Direction) -> Direction {
    let floor = plan.floor(at.floor);
    let sight = |way: Direction| floor.free_run(at.square, way, 11);
    let stated = floor.things_at(at.square).find_map(|(_, thing)| thing.facing);
    let longest =
        || Direction::ALL.into_iter().rev().max_by_key(|way| sight(*way)).unwrap_or(before);
    stated.unwrap_or_else(|| if sight(before) > 0 { before } else { longest() })
}
