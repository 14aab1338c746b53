//! The marks of whoever is moving: a monster, a replay, a chase, or a party that runs for a refuge.

use std::collections::BTreeMap;

use super::{Ink, Marks};
use crate::checks::Replay;
use crate::editor::SimulatedMonster;
use crate::look::{Glyph, Role, initials, with_number};
use crate::sheet::{Kind, Place};
use crate::travel::chase::Chase;
use crate::travel::{Body, Stop};

/// How many squares of a play's track are drawn behind the party. Twice as many are drawn ahead.
const PLAY_TRAIL: usize = 12;

impl Marks<'_> {
    pub(super) fn replay(&mut self, replay: &Replay, moves: usize) {
        // A play crosses its own track many times, so only the part near the party is drawn.
        let reach = if replay.play.is_some() { PLAY_TRAIL } else { replay.path.len() };
        let first = moves.saturating_sub(reach);
        let end = replay.path.len().min(moves + 2 * reach + 1);
        self.journey(&replay.body, &replay.path[first..end], moves - first, replay.stop);
    }

    /// The way from a pack to its refuge, and where each of its monsters is stopped.
    pub(super) fn refuge(&mut self) {
        let Some(report) = self.editor.refuge() else { return };
        let first = self.marks.len();
        self.dots(report.path(), Role::Route, Glyph::Route);
        for stop in report.pursuers.iter().filter_map(|pursuer| pursuer.stop) {
            self.add(stop.at, Role::Refused, Ink::Sign(self.theme.glyph(Glyph::Error)));
        }
        if let Some(refuge) = report.path().last() {
            self.add(*refuge, Role::Party, Ink::Sign(self.theme.glyph(Glyph::Goal)));
        }
        let is_stale = report.revision != self.editor.open.checked.play_revision();
        for mark in &mut self.marks[first..] {
            mark.style = mark.style.dimmed_if(is_stale);
        }
    }

    pub(super) fn monster(&mut self, monster: &SimulatedMonster) {
        if let Some(route) = monster.route.as_ref().filter(|_| monster.shows_route) {
            self.dots(&route.walk.path, Role::Route, Glyph::Route);
        }
        // Beyond the refused square, the line that it would have taken.
        if let Some((goal, stop)) =
            monster.goal.zip(monster.stop()).filter(|_| !monster.follows_route())
        {
            let beyond = monster
                .from
                .square
                .line_to(goal.square)
                .skip(monster.walk.path.len())
                .take(2 * crate::sheet::limits::SIDE as usize);
            for square in beyond {
                self.add(
                    square.on(stop.at.floor),
                    Role::Muted,
                    Ink::Dot(self.theme.glyph(Glyph::Ahead)),
                );
            }
        }
        if let Some(goal) = monster.goal {
            self.add(goal, Role::Ahead, Ink::Sign(self.theme.glyph(Glyph::Goal)));
        }
        let path = Some(monster.track().path.as_slice())
            .filter(|path| !path.is_empty())
            .unwrap_or(std::slice::from_ref(&monster.from));
        self.journey(&monster.body, path, monster.progress(), monster.stop());
    }

    /// Where monsters share a square, it shows the initial of the largest, and how many they are.
    pub(super) fn chasers(&mut self, chase: &Chase) {
        let mut crowds = BTreeMap::<Place, (&Body, usize)>::new();
        for member in chase.chasers().filter(|member| self.visible.contains(member.at.square)) {
            let (largest, count) = crowds.entry(member.at).or_insert((&member.body, 0));
            *count += 1;
            if (member.body.class, member.body.height) > (largest.class, largest.height) {
                *largest = &member.body;
            }
        }
        for (at, (largest, count)) in crowds {
            let letters = initials(&largest.name);
            let glyphs = if count == 1 { letters } else { with_number(letters[0], count) };
            self.add(at, Role::Monster, Ink::Figure(glyphs));
        }
    }

    fn journey(&mut self, body: &Body, path: &[Place], moves: usize, stop: Option<Stop>) {
        self.dots(&path[moves..], Role::Ahead, Glyph::Ahead);
        self.dots(&path[..moves], Role::Trail, Glyph::Trail);
        if let Some(stop) = stop {
            self.add(stop.at, Role::Refused, Ink::Sign(self.theme.glyph(Glyph::Error)));
        }
        self.body(body, path[moves]);
    }

    fn body(&mut self, body: &Body, at: Place) {
        match body.class {
            Some(_) => self.add(at, Role::Monster, Ink::Figure(initials(&body.name))),
            None => {
                self.add(at, Role::Party, Ink::Figure([self.theme.thing_glyph(Kind::Start), ' ']))
            }
        }
    }
}
