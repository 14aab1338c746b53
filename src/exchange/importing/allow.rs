//! Adds `allow` for the errors that the checks on play find in an imported sheet.

use std::sync::Arc;

use super::Report;
use crate::checks::CheckedDocument;
use crate::sheet::{Kind, Name, Rules, Severity, Sheet, Thing, words};
use crate::text::{self, ReadError};

/// The original game may let the player jump, dig or teleport, so a place that our party cannot
/// reach need not be a mistake. Each such error is added to the `allow` list of its thing, and
/// reported.
pub(crate) fn allow_play_errors(
    sheet: &mut Sheet,
    rules: &Arc<Rules>,
    report: &mut Report,
) -> Result<(), ReadError> {
    let can_fail = |thing: &Arc<Thing>| {
        let is_wired = !thing.wires.is_empty();
        thing.kind == Kind::Exit || is_wired || thing.to.is_some() || thing.wants_landing()
    };
    if !sheet.things.values().any(can_fail) {
        return Ok(());
    }
    let mut checked =
        CheckedDocument::read(text::print(sheet, "").into_bytes(), Arc::clone(rules))?;
    checked.finish();
    *sheet = checked.sheet().clone();
    let mut allowed = Vec::new();
    for fault in checked.diagnostics().iter().filter(|fault| fault.severity == Severity::Error) {
        // A `cut-off` is only as severe as the faults that it explains, and a `bad-field` is a
        // mistake in any game.
        if matches!(fault.check.code, "cut-off" | "bad-field") {
            continue;
        }
        let Some(place) = fault.at else { continue };
        let Some((key, _)) = checked.plan().floor(place.floor).things_at(place.square).next()
        else {
            continue;
        };
        let code = fault.check.code;
        allowed.push(format!(
            "{code} at {} on floor {}",
            place.square,
            sheet.floor_number(place.floor)
        ));
        Arc::make_mut(&mut Arc::make_mut(&mut sheet.things)[&key]).allow.push(Name::new(code));
    }
    if !allowed.is_empty() {
        let faults = words::list(allowed);
        report.note(format!(
            "Silenced {faults} with `allow`, as the source's game may have ways that a sheet has \
             not."
        ));
    }
    Ok(())
}
