//! The words and the fix for a timer that is too short, which `cut-off` and `no-way-out` share.

use crate::checks::{Fix, Safety};
use crate::edit::Action;
use crate::plan::Plan;
use crate::sheet::{Kind, WireAction, words};
use crate::travel::play::ShortTimer;

/// `the door shuts after 3 moves, and the way to it takes 4`.
pub(super) fn explain(plan: &Plan, short: ShortTimer) -> String {
    let ShortTimer { timer, gate, needs } = short;
    let moves = words::count(plan.thing(timer).moves.unwrap_or(0).into(), "move");
    let moves_the_gate = plan.circuit().wires_from(timer).any(|wire| wire.target == gate);
    let follows_a_timer = plan.circuit().wires_into(timer).any(|wire| {
        wire.kind.action() == Some(WireAction::Starts)
            && plan.thing(wire.trigger).kind == Kind::Timer
    });
    let gate = plan.thing(gate);
    if !moves_the_gate || follows_a_timer {
        let timer = plan.seen_from(plan.thing(timer), gate.floor);
        return format!("{timer} runs out after {moves}, and the party needs it to last {needs}");
    }
    let kind = gate.kind_name();
    if gate.kind == Kind::Door {
        format!("the {kind} shuts after {moves}, and the way to it takes {needs}")
    } else {
        format!("the {kind} opens after {moves}, and the way onto it takes {needs}")
    }
}

pub(super) fn fix(plan: &Plan, short: ShortTimer) -> Fix {
    let timer = plan.thing(short.timer);
    Fix {
        title: format!("let the {} run for {} moves", timer.kind_and_square(), short.needs),
        actions: vec![Action::changing(short.timer, timer, |it| it.moves = Some(short.needs))],
        safety: Safety::Unsafe,
    }
}
