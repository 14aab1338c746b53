//! Keeping and dropping expectations.

use super::ids::linkable_id;
use crate::editor::command::{Claim, Count};
use crate::editor::{Command, Editor, MenuItem, Outcome};
use crate::sheet::{Expect, ExpectSort, Kind, Link, Place, Thing, Who};
use crate::travel::{Cancel, Gates, Mover};

pub(crate) fn expect(editor: &mut Editor, claim: Option<Claim>) -> Outcome {
    let aimed = editor.open.monster.as_ref().and_then(|monster| Some((monster, monster.goal?)));
    let (monster, goal) = aimed.ok_or("put a monster down and aim it first")?;
    let plan = editor.plan();
    let mover = |gates| Mover { plan, body: &monster.body, gates };
    let has_route =
        Cancel::never(|cancel| mover(Gates::OPEN).route(monster.from, goal.into(), cancel))
            .is_some();
    let reaches = claim.map_or(has_route, |claim| claim == Claim::Can);
    let shown =
        || Cancel::never(|cancel| mover(&monster.gates).way(monster.from, goal.into(), cancel));
    let remark = match has_route.then(shown).and_then(|way| way.walk.stop) {
        Some(stop) if reaches => {
            let at = plan.sheet().describe(stop.at, editor.open.cursor.floor);
            let why = stop.reason.message(plan, &monster.body);
            format!(
                ". The map shows no route because of {at} ({why}), but an expectation takes every \
                 door as open"
            )
        }
        None if has_route && reaches && monster.stop().is_some() => {
            ", with every door open. Its straight charge is stopped, but it has a route".to_owned()
        }
        _ if has_route != reaches => {
            ", with every door open. That is not so yet, and is a fault until it is".to_owned()
        }
        _ => ", with every door open".to_owned(),
    };
    let anchor = |place: Place| {
        let things = plan
            .floor(place.floor)
            .things_at(place.square)
            .filter(|(_, thing)| thing.kind != Kind::Room);
        (things.min_by_key(|(_, thing)| thing.id.is_none()).map(|(key, _)| key), place)
    };
    let who = Who::Monster(monster.body.name.clone());
    let ends = [anchor(monster.from), anchor(goal)];
    let key = editor.edit(|draft, rng| {
        let [from, to] = ends.map(|(key, place)| {
            let key = key.map_or_else(|| draft.add_thing(Thing::expectation_marker(place)), Ok)?;
            linkable_id(draft, rng, key).map(|id| id.link())
        });
        draft.add_expect(Expect::new(ExpectSort::Route { who, reaches }, [from?, to?]))
    })?;
    editor.say(format!(
        "now expecting that {}{remark}",
        editor.plan().claim(&editor.sheet().expects[&key])
    ));
    Ok(())
}

pub(crate) fn unexpect(editor: &mut Editor, number: Option<Count>) -> Outcome {
    let plan = editor.plan();
    let expects = &editor.sheet().expects;
    let Some(Count(number)) = number else {
        let items = (1..).zip(expects.values()).map(|(number, expect)| {
            MenuItem::running(
                number.to_string(),
                plan.claim(expect),
                Command::Unexpect(Some(Count(number))),
            )
        });
        return editor.show_menu("Remove an expectation", items.collect());
    };
    let (&key, gone) =
        expects.iter().nth(number - 1).ok_or("there is no expectation with that number")?;
    let is_needed =
        |end: &Link| expects.iter().any(|(other, it)| *other != key && it.ends.contains(end));
    let ends =
        gone.ends.iter().filter(|end| !is_needed(end)).filter_map(|end| plan.find(end.as_str()));
    let markers = ends.filter(|(key, thing)| {
        thing.is_expectation_marker() && plan.links_to(*key).next().is_none()
    });
    let markers: Vec<_> = markers.map(|(key, _)| key).collect();
    editor.edit(|draft, _| {
        draft.put_expect(key, None);
        for marker in markers {
            draft.remove_thing(marker);
        }
        Ok(())
    })
}
