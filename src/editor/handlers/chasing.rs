//! The chase: beginning one, and the party's moves in it.

use std::collections::BTreeSet;

use super::stepping::narrate;
use crate::editor::command::Count;
use crate::editor::{Command, Editor, MenuItem, Mode, Outcome, PageRow, roster};
use crate::plan::Plan;
use crate::sheet::{Direction, Kind, words};
use crate::travel::chase::{Balk, Chase, MOST_MEMBERS, TurnReport};
use crate::travel::{Body, Stop};

/// A page of more squares than this could not be read through, and would be slow to scroll.
const MOST_CROWDS: usize = 2_000;

pub(crate) fn refusal(plan: &Plan, stop: Stop) -> String {
    format!(
        "the party is refused at {}: {}",
        stop.at.square,
        stop.reason.message(plan, &Body::party(plan.rules()))
    )
}

pub(crate) fn chase(editor: &mut Editor) -> Outcome {
    let plan = editor.plan();
    let from_start = |stop| {
        plan.start()
            .and_then(|(_, start)| Chase::begin(plan, start.place()).ok())
            .ok_or_else(|| refusal(plan, stop))
    };
    let chase =
        Chase::begin(plan, editor.open.vantage.map_or(editor.open.cursor, |vantage| vantage.at))
            .or_else(from_start)?;
    editor.open.jump(chase.party.at);
    let fought = chase.members.len() - chase.chasers().count();
    if fought > 0 {
        editor.say(format!("the party begins with a fight; {}", stop_chasing(fought)));
    }
    if let Some(catchers) = roster::catchers(&chase) {
        editor.say_also(format!("the party is caught by {catchers}"));
    }
    if chase.left_out > 0 {
        editor.say_also(format!(
            "only the nearest {MOST_MEMBERS} monsters give chase; {} are left out",
            chase.left_out
        ));
    }
    (editor.input.mode, editor.input.is_playing) = (Mode::Chase(Box::new(chase)), false);
    Ok(())
}

fn stop_chasing(monsters: usize) -> String {
    let verb = if monsters == 1 { "stops" } else { "stop" };
    format!("{} {verb} chasing", words::count(monsters, "monster"))
}

/// Returns whether anyone moved, or anything else changed.
pub(super) fn take_turn(
    editor: &mut Editor,
    turn: impl FnOnce(&mut Chase, &Plan) -> Result<TurnReport, Balk>,
) -> Outcome<bool> {
    let (Mode::Chase(chase), plan) = (&mut editor.input.mode, editor.open.checked.plan()) else {
        return Err("no chase is under way".to_owned());
    };
    let had_every_turn = chase.dropped_turns() == 0;
    let chasers = chase.chasers().count();
    let old_catchers = roster::catchers(chase);
    let TurnReport { mut phrases, is_eventful, facing } =
        turn(chase, plan).map_err(|balk| match balk {
            Balk::Stopped(stop) => refusal(plan, stop),
            Balk::Pointless(why) => why,
        })?;
    let fought = chasers - chase.chasers().count();
    let catchers = roster::catchers(chase);
    if catchers != old_catchers {
        match catchers {
            Some(catchers) => phrases.push(format!("is caught by {catchers}")),
            None if fought == 0 => phrases.push("gets away".to_owned()),
            None => {}
        }
    }
    let at = chase.party.at;
    let has_every_turn = chase.dropped_turns() == 0;
    editor.open.jump(at);
    editor.turn_party(facing);
    narrate(editor, "the party", phrases);
    if fought > 0 {
        editor.say_also(stop_chasing(fought));
    }
    if had_every_turn && !has_every_turn {
        editor.say_also(
            "from here on the oldest turns are dropped, and cannot be taken back".to_owned(),
        );
    }
    Ok(is_eventful)
}

pub(crate) fn flee(editor: &mut Editor, direction: Direction) -> Outcome {
    take_turn(editor, |chase, plan| chase.go(plan, direction)).map(drop)
}

/// A thing is used from its own square. In first person, one that is just ahead is stepped up to
/// first.
fn step_up_to(editor: &mut Editor, kinds: &[Kind]) -> Outcome {
    let is_ahead = editor.open.things_here().iter().any(|(_, thing)| kinds.contains(&thing.kind));
    let is_at_hand = kinds.iter().any(|kind| editor.stands_on(*kind))
        || (kinds == [Kind::Weight] && editor.stands_on(Kind::Plate));
    if let Some(vantage) = editor.open.vantage.filter(|_| is_ahead && !is_at_hand) {
        flee(editor, vantage.facing)?;
    }
    Ok(())
}

fn use_thing(
    editor: &mut Editor,
    kind: Kind,
    turn: fn(&mut Chase, &Plan) -> Result<TurnReport, Balk>,
) -> Outcome {
    step_up_to(editor, &[kind])?;
    take_turn(editor, turn).map(drop)
}

pub(crate) fn climb(editor: &mut Editor) -> Outcome {
    use_thing(editor, Kind::Stairs, Chase::take_stairs)?;
    if editor.open.vantage.is_some() && editor.input.status.is_none() {
        let to = editor.open.cursor.square;
        let floor = editor.sheet().floor_number(editor.open.cursor.floor);
        editor.say(format!("the party takes the stairs to {to} on floor {floor}"));
    }
    Ok(())
}

/// With no number, it asks which of several switches and sockets is meant. A script gets the first.
pub(crate) fn pull(editor: &mut Editor, number: Option<Count>) -> Outcome {
    step_up_to(editor, &[Kind::Switch, Kind::Socket])?;
    let switches = switch_menu(editor);
    if number.is_none() && switches.len() > 1 && !editor.input.is_unattended {
        return editor.show_menu("Which switch or socket", switches);
    }
    let Count(number) = number.unwrap_or(Count(1));
    take_turn(editor, |chase, plan| chase.pull(plan, number - 1)).map(drop)
}

/// An item for each switch and socket on the party's square.
fn switch_menu(editor: &Editor) -> Vec<MenuItem> {
    let Mode::Chase(chase) = &editor.input.mode else { return Vec::new() };
    let plan = editor.plan();
    let here = chase.party.at;
    let mut items = Vec::new();
    for (number, (key, switch)) in (1..).zip(plan.floor(here.floor).switches_at(here.square)) {
        let linked =
            BTreeSet::from_iter(plan.linked_with(key)).into_iter().map(|other| plan.thing(other));
        let gates = linked.filter(|other| {
            other.kind.is_gate() || other.kind.is_barrier() || other.kind.is_logic()
        });
        let gates = words::list(gates.map(|gate| plan.seen_from(gate, here.floor)));
        let detail = if gates.is_empty() { gates } else { format!("works {gates}") };
        items.push(MenuItem::running(
            format!("{number} {}", switch.called()),
            detail,
            Command::Pull(Some(Count(number))),
        ));
    }
    items
}

pub(crate) fn take(editor: &mut Editor) -> Outcome {
    use_thing(editor, Kind::Weight, Chase::take)
}

pub(crate) fn put(editor: &mut Editor) -> Outcome {
    use_thing(editor, Kind::Plate, Chase::put)
}

/// Lists every monster of the chase, with the square on which its pack is fought.
pub(crate) fn monsters(editor: &mut Editor) -> Outcome {
    let chase = editor.input.mode.hunt().ok_or("no chase is under way")?;
    if chase.members.is_empty() {
        return Err("this sheet has no monsters".to_owned());
    }
    let plan = editor.plan();
    let describe = |place| plan.sheet().describe(place, chase.party.at.floor);
    let crowds = roster::crowds(plan, chase);
    let mut rows = Vec::new();
    for crowd in crowds.iter().take(MOST_CROWDS) {
        let names: Vec<_> = crowd.names().into_iter().map(|(name, _)| name).collect();
        let mut text = format!("{}: {}", crowd.state.words(), names.join(", "));
        let packs = BTreeSet::from_iter(crowd.members.iter().map(|it| plan.thing(it.pack).place()));
        if packs.iter().any(|pack| *pack != crowd.at) {
            text += &format!("; from {}", words::list(packs.into_iter().map(describe)));
        }
        rows.push(PageRow::Entry(describe(crowd.at), text));
    }
    let more: usize = crowds.iter().skip(MOST_CROWDS).map(|crowd| crowd.members.len()).sum();
    if more > 0 {
        let more = words::large_count(more, "more monster");
        rows.push(PageRow::Text(format!("and {more} further off, which are not listed")));
    }
    let title = words::large_count(chase.members.len(), "monster");
    editor.show_page(title, rows)
}
