//! The help page, made from the command table and the keymap in force.

use super::command::{
    CommandInfo, FloorStep, GROUPS, Guided, Hand, Pairs, PenTip, StrokeTo, Tilt, WallSpread,
    ZoomStep,
};
use super::keymap::Binding;
use super::{Command, Context, Keymap, PageRow};
use crate::sheet::{Direction, Terrain};

/// In the order of their keys.
pub(super) const SIDES: [Direction; 4] =
    [Direction::West, Direction::South, Direction::North, Direction::East];

/// The first screen of the help: the commands that a newcomer needs, and what they are for.
fn first_steps() -> [(Vec<Command>, &'static str); 17] {
    use Command as C;
    let terrains = [
        Terrain::Floor,
        Terrain::Rock,
        Terrain::Water,
        Terrain::Crawl,
        Terrain::Narrow,
        Terrain::Air,
    ];
    let heights = vec![
        C::Raise(None),
        C::Lower(None),
        C::RaiseCeiling(None),
        C::LowerCeiling(None),
        C::Levels(Pairs(None)),
    ];
    [
        (SIDES.map(|side| C::Go(side, None)).into(), "move; the arrows do too"),
        (terrains.map(C::Paint).into(), "paint floor, rock, water, crawl, narrow passage, air"),
        (
            SIDES.map(|side| C::Stroke(StrokeTo::Side(side))).into(),
            "move and paint; so do Shift and the arrows",
        ),
        (
            vec![C::Room, C::Dig(None), C::Fill(None), C::Select(None, None)],
            "room, dig a corridor, flood fill, select",
        ),
        (vec![C::WallMode, C::SecretDoor], "draw thin walls; place a secret door"),
        (heights, "raise or lower the floor, or the ceiling; type a height"),
        (
            vec![C::Door, C::Place(None, Guided(false), None), C::Edit, C::Delete],
            "place a door; place any thing; edit or delete a thing",
        ),
        (
            vec![C::Grab, C::Connect(None)],
            "move a thing; wire it, make a puzzle, or say where it leads",
        ),
        (vec![C::Next, C::Fix, C::Allow(None)], "go to the next fault, fix it, allow it"),
        (
            vec![C::Monster(None), C::Chase, C::Solve],
            "step a monster; play, and be chased; see the solution",
        ),
        (
            vec![C::Floor(FloorStep::Previous), C::Floor(FloorStep::Next), C::Floors],
            "other floors; add, name and order them",
        ),
        (
            vec![C::Zoom(ZoomStep::In), C::Zoom(ZoomStep::Out), C::Find],
            "zoom in, zoom out, find a thing",
        ),
        (vec![C::FirstPerson, C::Order], "walk in first person; see the order of unlocking"),
        (vec![C::Pace, C::Refuge(None)], "see the fights and rests; see a pack's refuge"),
        (vec![C::Undo, C::Redo], "undo, redo"),
        (vec![C::Write(None), C::Quit], "save, quit"),
        (vec![C::Prompt], "type any command below; a number before a key repeats it"),
    ]
}

/// The keys that run a command in any mode, with the four arrows as one.
pub fn keys_of(keymap: &Keymap, info: &CommandInfo) -> Vec<String> {
    let runs_it = |binding: &&Binding| {
        binding.command.as_ref().is_ok_and(|command| command.name() == info.name)
    };
    let mut keys: Vec<String> = Vec::new();
    for binding in keymap.bindings.iter().filter(runs_it) {
        let paints_ramp = matches!(binding.command, Ok(Command::Paint(Terrain::Ramp(_))));
        let spelled = binding.spelled();
        let arrow = ["Left", "Down", "Up", "Right"]
            .iter()
            .find_map(|arrow| spelled.strip_suffix(arrow))
            .filter(|held| *held != "Page");
        let key = match binding.keys.as_slice() {
            [first, _, ..] if arrow.is_some() || paints_ramp => format!("{first}+direction"),
            _ => arrow.map_or(spelled.clone(), |held| format!("{held}arrows")),
        };
        if !keys.contains(&key) {
            keys.push(key);
        }
    }
    keys
}

/// The same, for wall mode.
fn wall_steps() -> Vec<(Vec<Command>, &'static str)> {
    use Command as C;
    vec![
        (SIDES.map(C::Trace).into(), "move; the arrows do too"),
        (
            SIDES.map(|side| C::Wall(side, None)).into(),
            "draw or rub out the wall on that side, and put the pen there",
        ),
        (
            vec![C::Pen(PenTip::Draw), C::Pen(PenTip::Rub)],
            "as you move, draw the wall on the pen's side; rub it out",
        ),
        (
            vec![C::TurnPen(None), C::TurnPen(Some(Direction::North))],
            "turn the pen to the next side; to the north, and so on",
        ),
        (vec![C::Pen(PenTip::Tunnel)], "as you move, break through the walls in your way"),
        (vec![C::Door, C::SecretDoor], "put a door in the pen's edge; a secret door"),
        (
            vec![C::Place(None, Guided(false), None)],
            "put glass or bars in that edge, or hang a switch on it",
        ),
        (
            vec![
                C::Select(None, None),
                C::Pen(PenTip::Draw),
                C::Walls(WallSpread::All),
                C::Pen(PenTip::Rub),
            ],
            "select, and then wall it round, wall every edge, or rub all out",
        ),
        (vec![C::Back], "lift the pen, or leave wall mode"),
        (vec![C::Prompt], "type any command below; a click draws or rubs out a wall too"),
    ]
}

/// The same, for first person.
fn walking_steps() -> Vec<(Vec<Command>, &'static str)> {
    use Command as C;
    let heights =
        vec![C::Raise(None), C::Lower(None), C::RaiseCeiling(None), C::LowerCeiling(None)];
    vec![
        (
            vec![C::Forward, C::Backward, C::Face(Hand::Left), C::Face(Hand::Right)],
            "step forward, backward; turn",
        ),
        (vec![C::Sidestep(Hand::Left), C::Sidestep(Hand::Right)], "sidestep"),
        (
            vec![C::Look(Tilt::Up), C::Look(Tilt::Down), C::Look(Tilt::Level)],
            "look up, down, level",
        ),
        (
            vec![C::Climb, C::Pull(None), C::Take, C::Put],
            "stairs; work a switch or socket; take, put down a weight",
        ),
        (vec![C::Step, C::StepBack], "wait for a move; take a move back"),
        (heights, "the square ahead: floor up, down; ceiling up, down"),
        (vec![C::Door, C::Delete, C::Undo], "door and its rule, delete a thing, undo"),
        (vec![C::Next, C::Fix], "go and look at the next fault, fix it"),
        (
            vec![C::Chase, C::Solve, C::Replay, C::Play],
            "be chased; watch the solution, or a soft-lock; play or pause",
        ),
        (vec![C::Back], "back to the map"),
        (vec![C::Prompt], "type any command below; it acts on the square ahead"),
    ]
}

/// It begins with the keys of first person or wall mode if that is the `context`, and otherwise
/// with those for drawing.
pub(crate) fn page(rules: &crate::sheet::Rules, keymap: &Keymap, context: Context) -> Vec<PageRow> {
    let (context, heading, steps) = match context {
        Context::FirstPerson => (context, "In first person", walking_steps()),
        Context::Walls => (context, "In wall mode", wall_steps()),
        _ => (Context::Draw, "First steps", first_steps().into()),
    };
    let keys = |commands: &[Command]| {
        commands
            .iter()
            .map(|command| keymap.key_for(context, command))
            .collect::<Vec<_>>()
            .join(" ")
    };
    let mut rows = vec![PageRow::Heading(heading.to_owned())];
    rows.extend(
        steps
            .into_iter()
            .map(|(commands, purpose)| PageRow::Entry(keys(&commands), purpose.to_owned())),
    );
    rows.extend([
        PageRow::Heading("The map".to_owned()),
        PageRow::Legend(rules.kinds.values().cloned().collect()),
    ]);
    for (heading, commands) in GROUPS {
        rows.push(PageRow::Heading((*heading).to_owned()));
        let (bound, typed): (Vec<_>, Vec<_>) =
            commands.iter().partition(|command| !keys_of(keymap, command).is_empty());
        rows.extend(bound.into_iter().chain(typed).map(|command| {
            PageRow::Entry(
                keys_of(keymap, command).join(" "),
                format!("{}  :{}", command.doc(), command.usage()),
            )
        }));
    }
    rows
}
