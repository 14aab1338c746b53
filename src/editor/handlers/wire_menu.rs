//! The menu of the wires and the puzzles that could join two things.

use super::puzzles;
use super::wires::{self, WireEnds};
use crate::editor::command::{GateArg, PlaceArg, WireChoice};
use crate::editor::{Command, Editor, MenuItem, Outcome};
use crate::plan::Plan;
use crate::sheet::{Kind, Thing, ThingKey, WireAction, WireKind};

/// Finishes pointing from `source` at the cursor's square, if a wire could join them. With several,
/// it asks which.
pub(crate) fn offer(editor: &mut Editor, source: ThingKey) -> Option<Outcome> {
    let plan = editor.plan();
    // From a pit or a teleporter, pointing says where it lands, even if a trigger lies there.
    if plan.thing(source).kind.is_hazard() {
        return None;
    }
    let mut here = wires::keys_here(editor);
    here.sort_by_key(|key| *key == source);
    let mut pairs = here.into_iter().flat_map(|other| WireEnds::either_way(source, other));
    let ends = pairs.find(|ends| !choices(plan, *ends).is_empty())?;
    let choices = choices(plan, ends);
    if let [only] = choices[..] {
        return Some(wires::toggle(editor, only, ends));
    }

    let trigger = plan.thing(ends.trigger);
    let target = plan.thing(ends.target);
    let mut items = Vec::new();
    for choice in choices {
        let (label, meaning) = describe(plan, choice, trigger, target);
        let is_wired = choice.is_between(trigger, target);
        let detail = if is_wired { "wired; Enter takes it out".to_owned() } else { meaning };
        let command = Command::Wire(choice, PlaceArg::Pointed(source));
        items.push(MenuItem {
            also_called: choice.word(),
            ..MenuItem::running(label, detail, command)
        });
        if matches!(
            choice,
            WireChoice::Unlocks | WireChoice::Wire(WireKind::Acts(WireAction::Toggles))
        ) {
            items.extend(puzzle_item(plan, choice, source, ends));
        }
    }
    let object = if ends.trigger == ends.target {
        "itself".to_owned()
    } else {
        format!("the {}", target.kind_name())
    };
    let title = format!("What the {} does to {object}", trigger.kind_name());
    editor.open.chosen = Some(if ends.trigger == source { ends.target } else { ends.trigger });
    Some(editor.show_menu(title, items))
}

/// The wires that could have an effect between two things, and any others that are there.
fn choices(plan: &Plan, ends: WireEnds) -> Vec<WireChoice> {
    let trigger = plan.thing(ends.trigger);
    let target = plan.thing(ends.target);
    let has_effect = |choice: WireChoice| match choice {
        WireChoice::Wire(WireKind::Acts(action)) if ends.trigger == ends.target => {
            matches!(action, WireAction::Resets | WireAction::Starts)
        }
        _ if ends.trigger == ends.target => false,
        WireChoice::Wire(WireKind::Releases(_)) => !trigger.once,
        WireChoice::Fills => !trigger.keep,
        _ => true,
    };
    let mut choices = WireChoice::all();
    choices.retain(|choice| {
        choice.suits(trigger, target) && (has_effect(*choice) || choice.is_between(trigger, target))
    });
    choices
}

/// A wire's label, and what it means.
fn describe(plan: &Plan, choice: WireChoice, trigger: &Thing, target: &Thing) -> (String, String) {
    let states = plan.state_words(trigger);
    let (label, meaning) = match choice {
        WireChoice::Wire(WireKind::Acts(action)) => {
            (action.verb(), format!("when the {} {}", trigger.kind_name(), states.acts))
        }
        WireChoice::Wire(WireKind::Releases(action)) => {
            let meaning = format!("when the {} {}", trigger.kind_name(), states.goes_off);
            return (format!("on release, {}", action.verb()), meaning);
        }
        WireChoice::Wire(WireKind::HeldBy) => {
            let label = if target.open == Some(true) { "holds shut" } else { "holds open" };
            (label, format!("while the {} {}", trigger.kind_name(), states.is_on))
        }
        WireChoice::Wire(WireKind::OpenedBy) => {
            ("is one of those it waits for", "all of them must act".to_owned())
        }
        WireChoice::Wire(WireKind::Order) => {
            let turn = target.wires.of(WireKind::Order).count() + 1;
            ("is next in its order", format!("as number {turn}"))
        }
        WireChoice::Unlocks if trigger.keep => ("unlocks", "and is kept".to_owned()),
        WireChoice::Unlocks => ("unlocks", "and is spent".to_owned()),
        WireChoice::Fills => ("fills", "and can be taken back".to_owned()),
        WireChoice::Gives => {
            ("gives its key", format!("when the {} {}", trigger.kind_name(), states.acts))
        }
    };
    (label.to_owned(), meaning)
}

/// The puzzle that the menu lists after a wire, if the two things suit it.
fn puzzle_item(
    plan: &Plan,
    after: WireChoice,
    source: ThingKey,
    ends: WireEnds,
) -> Option<MenuItem> {
    let trigger = plan.thing(ends.trigger);
    let verb = puzzles::first_move(plan, ends.target).verb();
    let other_end = GateArg(PlaceArg::Pointed(source));
    let is_for_socket = after == WireChoice::Unlocks || plan.thing(ends.target).kind != Kind::Door;
    if trigger.kind == Kind::Key && !trigger.keep && is_for_socket {
        let detail = "a new one, for this key";
        let command = Command::SocketDoor(other_end, None);
        return Some(MenuItem::running(format!("{verb} from a socket"), detail, command));
    }
    if after == WireChoice::Unlocks
        || !matches!(trigger.kind, Kind::Switch | Kind::Plate | Kind::Socket)
    {
        return None;
    }
    let detail = "with a timer; you say for how long";
    let command = Command::TimedDoor(other_end, None);
    let item = MenuItem::running(format!("{verb} for a time"), detail, command);
    Some(MenuItem { also_called: "timed door", ..item })
}
