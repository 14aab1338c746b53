//! Putting a monster down and aiming it.

use super::links::linkable_id;
use super::{Args, Command, Editor, Outcome};
use crate::checks::Replay;
use crate::editor::menu::Item;
use crate::editor::{Mode, Probe};
use crate::sheet::{Expect, ExpectKey, Kind, Place, Thing, Who};
use crate::travel::{Body, Cancel, Gates, Mover};

pub const COMMANDS: &[Command] = &[
    Command::new("monster [MONSTER]", "Enter monster mode, and put the monster on the cursor's square.", monster),
    Command::new("change-monster next|previous", "Take the next larger or smaller monster.", change),
    Command::new("goal [PLACE]", "Aim it at the cursor's square, or at a place.", goal),
    Command::new("gate [ID]", "Open or shut the door or cover, for the monster only.", gate),
    Command::new("route", "Show its shortest route beside its straight line.", |editor, _| {
        adjust(editor, |probe| probe.shows_route ^= true)
    }),
    Command::new("reach", "Shade all that it can reach.", |editor, _| {
        adjust(editor, |probe| probe.shows_reach ^= true)
    }),
    Command::edit("expect", "Keep what it can or cannot reach now as an expectation, checked from then on.", expect),
    Command::edit("unexpect [N]", "Remove an expectation.", unexpect),
];

fn adjust(editor: &mut Editor, change: impl FnOnce(&mut Probe)) -> Outcome {
    if editor.probe.is_none() {
        editor.run_within("monster", 1)?;
    }
    if let Some(probe) = &mut editor.probe {
        change(probe);
        probe.rework(editor.checked.plan());
    }
    editor.mode = Mode::Monster;
    Ok(())
}

fn monster(editor: &mut Editor, args: &Args) -> Outcome {
    let (rules, here) = (editor.plan().rules(), editor.cursor);
    let of_pack = editor
        .things_here()
        .into_iter()
        .flat_map(|(_, thing)| &thing.members)
        .find_map(|name| Body::monster(rules, name));
    let body = match (args.get(0), &editor.probe) {
        (Some(name), _) => Body::named(rules, name)?,
        (None, Some(probe)) => {
            of_pack.filter(|_| !matches!(editor.mode, Mode::Monster)).unwrap_or_else(|| probe.body.clone())
        }
        (None, None) => of_pack.map_or_else(|| Body::named(rules, "goblin"), Ok)?,
    };
    let plan = editor.checked.plan();
    editor.probe.get_or_insert_with(|| Probe::new(plan, body.clone(), here));
    editor.is_playing = false;
    adjust(editor, |probe| (probe.body, probe.from, probe.moves) = (body, here, 0))
}

fn change(editor: &mut Editor, args: &Args) -> Outcome {
    let mut bodies = Body::monsters(editor.plan().rules());
    bodies.push(Body::party(editor.plan().rules()));
    let by = if args.choice(0)? == Some("previous") { bodies.len() - 1 } else { 1 };
    adjust(editor, |probe| {
        let now = bodies.iter().position(|body| body.name == probe.body.name).unwrap_or(0);
        probe.body = bodies.swap_remove((now + by) % bodies.len());
    })
}

fn goal(editor: &mut Editor, args: &Args) -> Outcome {
    let goal = args.get(0).map_or(Ok(editor.cursor), |place| editor.plan().place(place, editor.cursor.floor))?;
    adjust(editor, |probe| (probe.goal, probe.moves) = (Some(goal), 0))
}

fn gate(editor: &mut Editor, args: &Args) -> Outcome {
    let is_gate = |(_, thing): &(_, &Thing)| thing.kind.is_gate();
    let named = args.get(0).map(|id| editor.plan().named(id)).transpose()?;
    // With the cursor elsewhere, it means the one that has stopped the monster.
    let refused = editor
        .probe
        .as_ref()
        .and_then(Probe::stop)
        .and_then(|stop| editor.plan().floor(stop.at.floor).gates_at(stop.at.square).next());
    let meant = named.or_else(|| editor.things_here().into_iter().find(is_gate)).or(refused).filter(is_gate);
    let (key, gate) = meant.map(|(key, gate)| (key, gate.clone())).ok_or("there is no door or cover here")?;
    let mut opens = false;
    adjust(editor, |probe| {
        opens = probe.gates.is_shut(key, &gate, &probe.body);
        probe.gates.held.insert(key, opens);
    })?;
    editor.say(format!("the {} is {}", gate.kind_and_square(), if opens { "open" } else { "shut" }));
    Ok(())
}

/// The monster's route, or the way to what stops it.
pub fn route_replay(editor: &Editor) -> Option<Replay> {
    let probe = editor.monster()?;
    let (mover, goal) = (Mover { plan: editor.plan(), body: &probe.body, gates: &probe.gates }, probe.goal?);
    let walk = Cancel::never(|cancel| mover.way(probe.from, goal.into(), cancel)).walk;
    (!walk.path.is_empty()).then(|| Replay { body: probe.body.clone(), path: walk.path, stop: walk.stop })
}

fn expect(editor: &mut Editor, _: &Args) -> Outcome {
    let aimed = editor.probe.as_ref().and_then(|probe| Some((probe, probe.goal?)));
    let (probe, goal) = aimed.ok_or("put a monster down and aim it first")?;
    let plan = editor.plan();
    let mover = Mover { plan, body: &probe.body, gates: Gates::OPEN };
    let reaches = Cancel::never(|cancel| mover.route(probe.from, goal.into(), cancel)).is_some();
    let anchor = |place: Place| {
        let things = plan.floor(place.floor).things_at(place.square).filter(|(_, thing)| thing.kind != Kind::Room);
        (things.min_by_key(|(_, thing)| thing.id.is_none()).map(|(key, _)| key), place)
    };
    let (who, ends) = (Who::Monster(probe.body.name.clone()), [anchor(probe.from), anchor(goal)]);
    let claim = editor.edit(|draft, rng| {
        // An expectation names things, so that it stays true when the floor grows. A bare square gets a note.
        let [from, to] = ends.map(|(key, place)| {
            let key = key.map_or_else(|| draft.add_thing(Thing::new(Kind::Note, place)), Ok)?;
            linkable_id(draft, rng, key).map(|id| id.link())
        });
        let expect = Expect { who, from: from?, to: to?, reaches, unknown: Vec::new() };
        let same = draft
            .sheet()
            .expects
            .iter()
            .find(|(_, old)| (&old.who, &old.from, &old.to) == (&expect.who, &expect.from, &expect.to));
        let (key, unknown) =
            same.map_or_else(|| (ExpectKey::fresh(), Vec::new()), |(key, old)| (*key, old.unknown.clone()));
        let claim = expect.claim();
        draft.put_expect(key, Some(Expect { unknown, ..expect }));
        Ok(claim)
    })?;
    editor.say(format!("now expecting that {claim}, with every door open"));
    Ok(())
}

fn unexpect(editor: &mut Editor, args: &Args) -> Outcome {
    let expects = &editor.checked.sheet().expects;
    if args.is_empty() {
        let items = (1..)
            .zip(expects.values())
            .map(|(number, expect)| Item::running(number.to_string(), expect.claim(), format!("unexpect {number}")));
        return editor.offer("Remove an expectation", items.collect());
    }
    let key = *expects.keys().nth(usize::from(args.count(0)?) - 1).ok_or("there is no expectation with that number")?;
    editor.edit(|draft, _| {
        draft.put_expect(key, None);
        Ok(())
    })
}
