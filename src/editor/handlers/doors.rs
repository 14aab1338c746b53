//! What the keys for doors do.

use crate::editor::command::Guided;
use crate::editor::inspect::describe_rule;
use crate::editor::{Editor, Outcome};
use crate::plan::Door;
use crate::sheet::{Kind, Name, Rules, Thing};

pub fn place_or_cycle(editor: &mut Editor) -> Outcome {
    let Some((key, door)) = editor.open.things_here().into_iter().find(|(_, thing)| thing.kind == Kind::Door) else {
        return super::things::place(editor, Some(Kind::Door), Guided(false), None);
    };
    let has_storey = editor.floor().heading.storey.is_some_and(|storey| storey >= 0);
    let names = editor.plan().rules().door_rule_names().chain(has_storey.then_some(Rules::NO_RULE));
    let ring: Vec<_> = std::iter::once(None).chain(names.map(|name| Some(Name::new(name)))).collect();
    let next = ring.iter().skip_while(|rule| **rule != door.rule).nth(1).cloned().flatten();
    editor.edit(|draft, _| draft.change_thing(key, |door| door.rule = next))?;
    let rule = describe_rule(editor.plan(), editor.plan().thing(key));
    editor.say(rule.map_or("the door has no rule".to_owned(), |rule| format!("rule {rule}")));
    Ok(())
}

pub fn turn(editor: &mut Editor) -> Outcome {
    let (key, door) = editor
        .open
        .things_here()
        .into_iter()
        .find(|(_, thing)| thing.kind == Kind::Door)
        .ok_or("there is no door here")?;
    let lay = |across| Door::lay(&editor.floor(), &Thing { across, ..door.clone() }).across;
    let across = Some(lay(door.across).other()).filter(|turned| *turned != lay(None));
    editor.edit(|draft, _| draft.change_thing(key, |door| door.across = across))
}
