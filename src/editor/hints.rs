//! The keys that the status line offers.

use super::command::{
    Claim, FloorStep, Guided, Hand, Neighbour, PenTip, Resolution, ResolveScope, Tilt, WallSpread,
};

use super::help::SIDES;
use super::{Command as C, Editor, Gesture, GroupRule, Mode};
use crate::sheet::{Axis, Direction, Kind, Terrain, ThingKey};
use crate::travel::chase::Chase;
use crate::travel::play::Necessity;

/// The most useful keys just now, each with a word or two, most useful first. Help is always last.
pub(crate) fn hints(editor: &Editor) -> Vec<(String, &'static str)> {
    // A new sheet opens on its start, and there the keys for drawing are the ones wanted.
    let on_thing = editor.open.things_here().iter().any(|(_, thing)| thing.kind != Kind::Start);
    let wanted: &[(C, &str)] = match &editor.input.mode {
        Mode::Chase(_) if editor.open.vantage.is_some() => &walking(editor),
        _ if editor.open.vantage.is_some() => &[
            (C::Step, "step"),
            (C::Play, "play"),
            (C::Back, "map"),
            (C::StepLast, "end"),
            (C::StepBack, "back"),
        ],
        Mode::Draw if editor.pen().is_some() && editor.open.selection.is_some() => &[
            (C::Pen(PenTip::Draw), "wall round"),
            (C::Walls(WallSpread::All), "all edges"),
            (C::Pen(PenTip::Rub), "rub out"),
            (C::Back, "drop"),
        ],
        Mode::Draw if editor.pen().is_some() => &[
            (C::Wall(Direction::West, None), "wall"),
            (C::Pen(PenTip::Draw), "draw"),
            (C::TurnPen(None), "turn"),
            (C::Door, "door"),
            (C::Pen(PenTip::Rub), "rub"),
            (C::Back, "leave"),
            (C::Pen(PenTip::Tunnel), "tunnel"),
            (C::SecretDoor, "secret door"),
            (C::Place(None, Guided(false), None), "thing"),
            (C::Select(None, None), "select"),
        ],
        Mode::Draw if editor.open.conflict_here().is_some() => &[
            (C::Resolve(Resolution::Ours, None), "take ours"),
            (C::Resolve(Resolution::Theirs, None), "take theirs"),
            (C::Next, "next"),
            (C::Resolve(Resolution::Theirs, Some(ResolveScope::Square)), "their square"),
            (C::Resolve(Resolution::Ours, Some(ResolveScope::Square)), "our square"),
            (C::Undo, "undo"),
        ],
        Mode::Draw
            if editor.open.selection.is_some() && editor.open.selected_floors().len() > 1 =>
        {
            &[
                (C::Copy, "copy"),
                (C::Grab, "move"),
                (C::Rotate, "rotate"),
                (C::KeepStamp(None), "keep as stamp"),
                (C::Cut, "cut"),
                (C::Back, "drop"),
            ]
        }
        Mode::Draw if editor.open.selection.is_some() && has_triggers(editor) => &[
            (C::Connect(None), "puzzle"),
            (C::Copy, "copy"),
            (C::Cut, "cut"),
            (C::Grab, "move"),
            (C::Rect, "fill"),
            (C::Rotate, "rotate"),
            (C::Raise(None), "raise"),
            (C::SelectFloors(None), "all floors"),
            (C::KeepStamp(None), "keep as stamp"),
            (C::Back, "drop"),
        ],
        Mode::Draw if editor.open.selection.is_some() => &[
            (C::Rect, "fill"),
            (C::Room, "room"),
            (C::WallMode, "wall round"),
            (C::Raise(None), "raise"),
            (C::Copy, "copy"),
            (C::Cut, "cut"),
            (C::Grab, "move"),
            (C::Rotate, "rotate"),
            (C::SelectFloors(None), "all floors"),
            (C::KeepStamp(None), "keep as stamp"),
            (C::Back, "drop"),
        ],
        Mode::Draw if let Some(pack) = editor.open.pack_here() => &on_a_pack(editor, pack),
        Mode::Draw if on_thing => &[
            (C::Edit, "edit"),
            (C::Grab, "move"),
            (C::Connect(None), "connect"),
            (C::Delete, "delete"),
            (C::Next, "next fault"),
            (C::Monster(None), "monster"),
            (C::Follow, "follow link"),
            (C::Door, "door rule"),
            (C::ExpectOrder(None, None), "expect"),
            (C::Write(None), "save"),
        ],
        Mode::Draw => &[
            (C::Paint(Terrain::Floor), "floor"),
            (C::Paint(Terrain::Crawl), "crawl"),
            (C::Raise(None), "raise"),
            (C::Door, "door"),
            (C::Place(None, Guided(false), None), "thing"),
            (C::Monster(None), "monster"),
            (C::Next, "next fault"),
            (C::Paint(Terrain::Rock), "rock"),
            (C::WallMode, "walls"),
            (C::FirstPerson, "walk"),
            (C::Stamp(None), "stamp"),
            (C::Order, "order"),
            (C::Pace, "pace"),
            (C::Room, "room"),
            (C::Dig(None), "dig"),
            (C::Select(None, None), "select"),
            (C::Undo, "undo"),
            (C::Write(None), "save"),
        ],
        Mode::Monster => &[
            (C::Goal(None), "aim"),
            (C::Step, "step"),
            (C::ChangeMonster(Some(Neighbour::Next)), "change"),
            (C::Back, "leave"),
            (C::Monster(None), "put"),
            (C::Play, "play"),
            (C::Route, "route"),
            (C::Reach, "reach"),
            (C::Gate(None), "open"),
            (C::Expect(None), "expect"),
            (C::Expect(Some(Claim::Cannot)), "must not reach"),
            (C::StepBack, "back"),
        ],
        Mode::Chase(chase) => &chasing(editor, chase),
        Mode::Solving(_) => &[(C::Back, "cancel")],
        Mode::Replay(..) => &[
            (C::Step, "step"),
            (C::Play, "play"),
            (C::Back, "leave"),
            (C::StepLast, "end"),
            (C::StepBack, "back"),
        ],
        Mode::Point(Gesture::Group) if is_ordering(editor) => &[
            (C::Confirm, "this one"),
            (C::Back, "cancel"),
            (C::StepBack, "take back"),
            (C::Floor(FloorStep::Next), "floor"),
            (C::Find, "find"),
        ],
        Mode::Point(
            Gesture::Connect(_)
            | Gesture::Precede(_)
            | Gesture::Group
            | Gesture::Move(_)
            | Gesture::Carry(..),
        ) => &[
            (C::Confirm, "here"),
            (C::Floor(FloorStep::Next), "floor"),
            (C::Find, "find"),
            (C::Back, "cancel"),
        ],
        Mode::Point(Gesture::Stamp) => &[
            (C::Confirm, "place"),
            (C::Rotate, "rotate"),
            (C::Back, "done"),
            (C::Flip(Axis::X), "flip"),
        ],
        Mode::Point(_) => &[(C::Confirm, "make it"), (C::Back, "cancel")],
    };
    let mut hints = Vec::new();
    for (command, label) in wanted.iter().chain(&[(C::Help, "help")]) {
        let key = match command {
            C::Wall(..) => SIDES.map(|side| editor.key_for(&C::Wall(side, None))).concat(),
            _ => editor.key_for(command),
        };
        hints.push((key, *label));
    }
    hints
}

/// Whether the selection holds enough switches, plates and sockets for a puzzle.
fn has_triggers(editor: &Editor) -> bool {
    let things = editor.floor().things_in(editor.open.area());
    things.filter(|(_, thing)| thing.kind.can_be_on() && !thing.kind.is_logic()).nth(1).is_some()
}

fn on_a_pack(editor: &Editor, pack: ThingKey) -> Vec<(C, &'static str)> {
    let mut hints = vec![(C::Edit, "edit"), (C::Refuge(None), "refuge")];
    let necessity = editor.pack_verdicts().and_then(|it| it.fights.necessity(pack));
    if necessity == Some(Necessity::Optional) {
        hints.push((C::Replay, "way round"));
    }
    hints.extend([
        (C::ExpectOrder(None, None), "expect"),
        (C::Grab, "move"),
        (C::Connect(None), "connect"),
        (C::Delete, "delete"),
        (C::Pace, "pace"),
        (C::Next, "next fault"),
        (C::Monster(None), "monster"),
        (C::Write(None), "save"),
    ]);
    hints
}

fn is_ordering(editor: &Editor) -> bool {
    editor.input.group.as_ref().is_some_and(|group| matches!(group.rule, GroupRule::InOrder(_)))
}

fn chasing(editor: &Editor, chase: &Chase) -> Vec<(C, &'static str)> {
    let mut underfoot = editor.floor().things_at(chase.party.at.square);
    let is_at_socket = underfoot.any(|(_, thing)| thing.kind == Kind::Socket);
    let has_timers = !chase.machine.timers().is_empty();
    let mut hints =
        vec![(C::Back, "leave"), (C::Pull(None), if is_at_socket { "socket" } else { "pull" })];
    if has_timers {
        hints.push((C::Step, "wait"));
    }
    if chase.machine.has_weights() {
        hints.extend([(C::Take, "take"), (C::Put, "put down")]);
    }
    hints.extend([(C::Route, "routes"), (C::Climb, "stairs"), (C::StepBack, "back")]);
    if !has_timers {
        hints.push((C::Step, "wait"));
    }
    if !chase.members.is_empty() {
        hints.push((C::Monsters, "monsters"));
    }
    hints
}

/// In first person, what can be done with a thing underfoot or just ahead comes first.
fn walking(editor: &Editor) -> Vec<(C, &'static str)> {
    let uses = [
        (Kind::Switch, C::Pull(None), "pull"),
        (Kind::Socket, C::Pull(None), "socket"),
        (Kind::Stairs, C::Climb, "stairs"),
        (Kind::Weight, C::Take, "take"),
        (Kind::Plate, C::Put, "put down"),
    ];
    let is_near = |kind| {
        editor.stands_on(kind)
            || editor.open.things_here().iter().any(|(_, thing)| thing.kind == kind)
    };
    let always = [
        (C::Back, "map"),
        (C::Forward, "step"),
        (C::Face(Hand::Left), "turn"),
        (C::Sidestep(Hand::Left), "sidestep"),
        (C::Look(Tilt::Down), "look down"),
        (C::StepBack, "take back"),
        (C::Raise(None), "raise"),
        (C::Door, "door"),
    ];
    let uses = uses.into_iter().filter(|(kind, ..)| is_near(*kind));
    let mut hints: Vec<_> = uses.map(|(_, command, label)| (command, label)).collect();
    if matches!(&editor.input.mode, Mode::Chase(chase) if !chase.machine.timers().is_empty()) {
        hints.push((C::Step, "wait"));
    }
    hints.extend(always);
    hints
}
