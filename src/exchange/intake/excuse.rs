//! Silences the errors on play of an imported sheet.

use std::sync::Arc;

use super::Report;
use crate::checks::CheckedDocument;
use crate::sheet::{Kind, Name, Rules, Severity, Sheet, Thing, words};
use crate::text::{self, ReadError};

/// The source's game may jump, dig or teleport, so a way that our party cannot find is no error of the source's.
/// Each such error is allowed on its thing and reported.
pub fn excuse_plays(sheet: &mut Sheet, report: &mut Report) -> Result<(), ReadError> {
    let can_fail = |thing: &Arc<Thing>| thing.kind == Kind::Exit || thing.is_locked() || thing.to.is_some();
    if !sheet.things.values().any(can_fail) {
        return Ok(());
    }
    let mut checked = CheckedDocument::read(text::print(sheet, "").into_bytes(), Rules::built_in())?;
    checked.finish();
    *sheet = checked.sheet().clone();
    let mut excused = Vec::new();
    for fault in checked.diagnostics().iter().filter(|fault| fault.severity == Severity::Error) {
        let Some(place) = fault.at else { continue };
        let Some((key, _)) = checked.plan().floor(place.floor).things_at(place.square).next() else { continue };
        let code = fault.check.code;
        excused.push(format!("{code} at {} on floor {}", place.square, sheet.floor_number(place.floor)));
        Arc::make_mut(&mut Arc::make_mut(&mut sheet.things)[&key]).allow.push(Name::new(code));
    }
    if !excused.is_empty() {
        let faults = words::list(excused);
        report.say(format!("Silenced {faults} with `allow`, as the source's game may have ways that a sheet has not."));
    }
    Ok(())
}
