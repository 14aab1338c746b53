//! Putting a monster down and aiming it.

use crate::checks::Replay;
use crate::editor::command::{MonsterName, Neighbour, PlaceArg, ThingId};
use crate::editor::{Editor, Mode, Outcome, SimulatedMonster};
use crate::sheet::Thing;
use crate::travel::{Body, Cancel, Mover};

fn adjust(editor: &mut Editor, change: impl FnOnce(&mut SimulatedMonster)) -> Outcome {
    if editor.open.monster.is_none() {
        monster(editor, None)?;
    }
    if let Some(monster) = &mut editor.open.monster {
        change(monster);
        monster.update(editor.open.checked.plan());
    }
    editor.input.mode = Mode::Monster;
    Ok(())
}

pub(crate) fn route(editor: &mut Editor) -> Outcome {
    if let Mode::Chase(chase) = &mut editor.input.mode {
        chase.uses_routes ^= true;
        let said = if chase.uses_routes {
            "monsters now find their way"
        } else {
            "monsters now charge straight"
        };
        editor.say(said);
        return Ok(());
    }
    adjust(editor, |monster| monster.shows_route ^= true)
}

pub(crate) fn reach(editor: &mut Editor) -> Outcome {
    adjust(editor, |monster| monster.shows_reach ^= true)
}

pub(crate) fn monster(editor: &mut Editor, name: Option<MonsterName>) -> Outcome {
    let rules = editor.plan().rules();
    let here = editor.open.cursor;
    let of_pack = editor
        .open
        .things_here()
        .into_iter()
        .flat_map(|(_, thing)| &thing.members)
        .find_map(|name| Body::monster(rules, name));
    let body = match (name, &editor.open.monster) {
        (Some(MonsterName(name)), _) => Body::named(rules, &name)?,
        (None, Some(monster)) => of_pack
            .filter(|_| !matches!(editor.input.mode, Mode::Monster))
            .unwrap_or_else(|| monster.body.clone()),
        (None, None) => of_pack.map_or_else(|| Body::named(rules, "goblin"), Ok)?,
    };
    let plan = editor.open.checked.plan();
    editor.open.monster.get_or_insert_with(|| SimulatedMonster::new(plan, body.clone(), here));
    editor.input.is_playing = false;
    adjust(editor, |monster| (monster.body, monster.from, monster.moves) = (body, here, 0))
}

pub(crate) fn change(editor: &mut Editor, to: Option<Neighbour>) -> Outcome {
    if editor.open.vantage.is_some() && editor.monster().is_none() {
        return Err("put a monster down on the map first".to_owned());
    }
    let mut bodies = Body::monsters(editor.plan().rules());
    bodies.push(Body::party(editor.plan().rules()));
    let by = if to == Some(Neighbour::Previous) { bodies.len() - 1 } else { 1 };
    adjust(editor, |monster| {
        let now = bodies.iter().position(|body| body.name == monster.body.name).unwrap_or(0);
        monster.body = bodies.swap_remove((now + by) % bodies.len());
    })
}

pub(crate) fn goal(editor: &mut Editor, place: Option<PlaceArg>) -> Outcome {
    let goal = match place {
        Some(place) => editor.open.resolve(&place)?.0,
        None => editor.open.cursor,
    };
    adjust(editor, |monster| (monster.goal, monster.moves) = (Some(goal), 0))
}

pub(crate) fn gate(editor: &mut Editor, id: Option<ThingId>) -> Outcome {
    let can_open = |(_, thing): &(_, &Thing)| thing.kind.is_barrier() || thing.kind.is_gate();
    let named = id.map(|ThingId(id)| editor.plan().named(&id)).transpose()?;
    // With the cursor elsewhere, it means the one that has stopped the monster.
    let refused = editor.open.monster.as_ref().and_then(SimulatedMonster::stop).and_then(|stop| {
        let floor = editor.plan().floor(stop.at.floor);
        floor.barriers_at(stop.at.square).chain(floor.things_at(stop.at.square)).find(can_open)
    });
    let meant = named
        .or_else(|| editor.open.things_here().into_iter().find(can_open))
        .or(refused)
        .filter(can_open);
    let (key, gate) = meant
        .map(|(key, gate)| (key, gate.clone()))
        .ok_or("there is no door, cover, pit or teleporter here")?;
    adjust(editor, |_| {})?;
    let is_shut = editor
        .monster()
        .is_some_and(|monster| !monster.gates.is_open(editor.plan(), key, &monster.body));
    adjust(editor, |monster| {
        monster.gates.forced.insert(key, is_shut);
    })?;
    editor.say(format!(
        "the {} is {}",
        gate.kind_and_square(),
        if is_shut { "open" } else { "shut" }
    ));
    Ok(())
}

/// The monster's route, or the way to what stops it.
pub(crate) fn route_replay(editor: &Editor) -> Option<Replay> {
    let monster = editor.monster()?;
    let mover = Mover { plan: editor.plan(), body: &monster.body, gates: &monster.gates };
    let goal = monster.goal?;
    let walk = Cancel::never(|cancel| mover.way(monster.from, goal.into(), cancel)).walk;
    (!walk.path.is_empty()).then(|| Replay {
        body: monster.body.clone(),
        path: walk.path,
        stop: walk.stop,
        play: None,
        skipped: 0,
        ending: None,
    })
}
