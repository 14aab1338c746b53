//! The editor's state, grouped by what it belongs to.

mod cursor;
mod input;
mod mode;
mod monster;
mod open;
mod pacing;
mod pen;
mod trigger_group;
mod user;
mod vantage;
mod view;

pub(crate) use cursor::{FloorSet, Selection};
pub use input::Button;
pub(crate) use input::{Drag, InputState, PendingKeys, StatusLine};
pub use mode::Mode;
pub(crate) use mode::{Gesture, Sought};
pub(crate) use monster::SimulatedMonster;
pub(crate) use open::{ChangeReport, DiskChange, OpenSheet, OrderReport};
pub(crate) use pacing::{FightReport, PaceReport, Pacing, RefugeReport};
pub(crate) use pen::{PenTip, WallPen};
pub(crate) use trigger_group::{GroupRule, TriggerGroup};
pub(crate) use user::{Messages, Panel, UserState};
pub(crate) use vantage::{Vantage, facing_on, heading};
pub(crate) use view::{View, Zoom};

use super::{Command, Context, Effect, Menu, MenuItem, Outcome, Overlay, Page, PageRow};
use crate::checks::{CheckedDocument, Fault, Subject};
use crate::edit::{Draft, HISTORY_MIB, SeededRng};
use crate::look::{Moment, PackVerdicts};
use crate::plan::{FloorPlan, Plan};
use crate::sheet::{Place, Sheet, Size, words};
use crate::travel::Reach;
use crate::travel::play::{Machine, Party};

pub struct Editor {
    /// Stays when another sheet is opened.
    pub user: UserState,
    pub open: OpenSheet,
    pub input: InputState,
    /// What the commands have asked for, until [`Editor::take_effects`].
    pub(super) effects: Vec<Effect>,
}

/// What depends on the size of the screen. The screen measures it before each frame.
#[derive(Debug, Clone, Copy)]
pub struct Viewport {
    /// The columns and rows that the map has.
    pub map: Size,
    /// Where the inspector is.
    pub inspector: Panel,
    /// How far the page in front can scroll.
    pub page_end: usize,
}

impl Editor {
    /// `seed` is for new ids. It should differ from run to run, or two branches would make the same
    /// ones.
    pub fn new(checked: CheckedDocument, title: String, seed: u64) -> Self {
        Self {
            user: UserState::new(seed),
            open: OpenSheet::new(checked, title),
            input: InputState::default(),
            effects: Vec::new(),
        }
    }

    /// Replaces the open sheet, and drops the input that was under way.
    pub fn open_sheet(&mut self, checked: CheckedDocument, title: String) {
        let serial = self.open.serial + 1;
        let room = self.open.view.room;
        self.open = OpenSheet { serial, ..OpenSheet::new(checked, title) };
        self.open.view.room = room;
        self.input = InputState::default();
        if let Some(clipboard) = &mut self.user.clipboard {
            clipboard.stop_following();
        }
    }

    pub fn sheet(&self) -> &Sheet {
        self.open.checked.sheet()
    }

    pub fn plan(&self) -> &Plan {
        self.open.checked.plan()
    }

    /// The floor that the cursor is on.
    pub fn floor(&self) -> FloorPlan<'_> {
        self.open.floor()
    }

    /// The monster, while the editor is in monster mode.
    pub fn monster(&self) -> Option<&SimulatedMonster> {
        self.open.monster.as_ref().filter(|_| matches!(self.input.mode, Mode::Monster))
    }

    /// The pen, while the editor is in wall mode.
    pub fn pen(&self) -> Option<WallPen> {
        self.input.pen.filter(|_| matches!(self.input.mode, Mode::Draw))
    }

    /// All that the monster can reach, while that is shown.
    pub fn reach(&self) -> Option<&Reach> {
        self.monster()?.reach.as_ref()
    }

    /// Where the party is safe from a pack, while that is shown. In monster mode the same shade
    /// means the monster's reach.
    pub(crate) fn refuge(&self) -> Option<&RefugeReport> {
        self.open.pacing.refuge.as_ref().filter(|_| self.monster().is_none())
    }

    /// Whether the map shades a square as in the monster's reach, or as safe from a pack.
    pub(crate) fn is_shaded(&self, place: Place) -> bool {
        self.reach().is_some_and(|reach| reach.contains(place))
            || self.refuge().is_some_and(|report| report.is_safe(place))
    }

    /// The moment that the map shows. `party` is from [`Mode::party`].
    pub(crate) fn moment<'a>(&'a self, party: &'a Option<(&Machine, Party)>) -> Moment<'a> {
        Moment {
            play: party.as_ref().map(|(machine, party)| (*machine, party)),
            are_packs_loose: self.input.mode.hunt().is_some(),
            verdicts: self.pack_verdicts(),
        }
    }

    pub(crate) fn pack_verdicts(&self) -> Option<PackVerdicts<'_>> {
        let report = self.open.pacing.fights.as_ref()?;
        let is_stale = report.revision != self.open.checked.play_revision();
        Some(PackVerdicts { fights: &report.fights, is_stale })
    }

    /// The key that runs a command just now, or else the command as it would be typed.
    pub(crate) fn key_for(&self, command: &Command) -> String {
        self.user.keymap.key_for(self.context(), command)
    }

    /// The table of keys that is in force.
    pub(crate) fn context(&self) -> Context {
        if self.open.vantage.is_some() {
            Context::FirstPerson
        } else if self.pen().is_some() {
            Context::Walls
        } else {
            self.input.mode.context()
        }
    }

    /// Scrolls the map and the page in front to suit the screen.
    pub fn set_viewport(&mut self, viewport: Viewport) {
        self.user.panels.inspector_placed = viewport.inspector;
        self.open.view.room = viewport.map;
        let watched = self.open.vantage.map_or(self.open.cursor, |vantage| vantage.at);
        let floor = self.open.checked.plan().floor(self.open.cursor.floor);
        self.open.view.follow(watched.square, &floor);
        if let Some(Overlay::Page(page)) = self.input.overlays.last_mut() {
            page.scroll = page.scroll.min(viewport.page_end);
        }
    }

    /// What the commands have asked for since this was last called.
    pub fn take_effects(&mut self) -> Vec<Effect> {
        std::mem::take(&mut self.effects)
    }

    pub(crate) fn say(&mut self, text: impl Into<String>) {
        self.input.status = Some(StatusLine { text: text.into(), is_error: false });
    }

    /// Adds to whatever the status line says.
    pub(crate) fn say_also(&mut self, more: String) {
        match &mut self.input.status {
            Some(status) => status.text += &format!("; {more}"),
            None => self.say(more),
        }
    }

    /// Shows a failure, if this is one.
    pub fn report(&mut self, outcome: Outcome) {
        if let Err(text) = outcome {
            self.input.status = Some(StatusLine { text, is_error: true });
        }
    }

    // The next five cannot fail. They return an outcome so that a handler can end with them.

    pub(super) fn request(&mut self, effect: Effect) -> Outcome {
        self.effects.push(effect);
        Ok(())
    }

    /// Puts an overlay in front.
    pub(super) fn show(&mut self, overlay: Overlay) -> Outcome {
        self.input.overlays.push(overlay);
        Ok(())
    }

    pub(super) fn show_menu(&mut self, title: impl Into<String>, items: Vec<MenuItem>) -> Outcome {
        self.show(Overlay::Menu(Menu::new(title, items)))
    }

    pub(super) fn show_page(&mut self, title: impl Into<String>, rows: Vec<PageRow>) -> Outcome {
        self.show(Overlay::Page(Page::new(title, rows)))
    }

    /// Has the user move the cursor to where the gesture ends.
    pub(super) fn start_gesture(&mut self, gesture: Gesture) -> Outcome {
        (self.input.mode, self.open.selection, self.input.is_playing) =
            (Mode::Point(gesture), None, false);
        Ok(())
    }

    /// Jumps to a fault, and to the thing that it is about.
    pub(super) fn show_fault(&mut self, fault: Fault) {
        let Some(current) = self.open.checked.look_up(&fault) else {
            return self.say("that fault is gone");
        };
        match current.fault.at {
            Some(place) => self.open.jump(place),
            None => self.say(current.message().text),
        }
        if let Subject::Thing(key) = fault.subject {
            self.open.chosen = Some(key);
        }
        self.open.focus = Some(fault);
    }

    /// Makes an edit. If a floor grows, the cursor and everything else on it shift too.
    pub(super) fn edit<T>(
        &mut self,
        edit: impl FnOnce(&mut Draft, &mut SeededRng) -> Outcome<T>,
    ) -> Outcome<T> {
        let outcome = self.open.checked.edit(|draft| edit(draft, &mut self.user.rng))?;
        let shifted = self.open.shifted_floors();
        let sheet = self.open.checked.sheet();
        let mut moved =
            shifted.iter().flat_map(|number| sheet.things_on(sheet.floors[number - 1].handle));
        let unknown = moved
            .find(|(_, thing)| thing.may_name_squares())
            .map(|(_, thing)| thing.kind_and_square());
        drop(moved);
        if let Some(thing) = unknown {
            self.say(format!(
                "any squares that the {thing} names have not shifted, since its kind is unknown"
            ));
        } else if shifted.len() > 1 && !self.input.is_unattended {
            self.say(format!(
                "floors {} shifted together, to stay one over the other",
                words::list(shifted)
            ));
        }
        self.open.stop_growing_selection();
        self.follow_changes();
        Ok(outcome)
    }

    /// Call it after the sheet may have changed.
    pub(super) fn follow_changes(&mut self) {
        let has_shifted = self.open.have_floors_moved();
        if self.open.follow_changes() {
            self.carry_play_over(has_shifted);
        }
        self.update_clipboard();
    }

    pub(super) fn update_clipboard(&mut self) {
        if let Some(clipboard) = &mut self.user.clipboard {
            clipboard.follow(self.open.checked.document());
        }
    }

    /// Says that the history has dropped steps, if it has since this last said so.
    pub(super) fn mention_dropped_steps(&mut self) {
        let dropped = self.open.checked.document().dropped_steps();
        if std::mem::replace(&mut self.open.dropped_steps_seen, dropped) < dropped {
            self.say_also(format!(
                "the undo history is full at {HISTORY_MIB} MiB, so its oldest steps were dropped"
            ));
        }
    }
}
