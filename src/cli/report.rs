//! One sheet's diagnostics in each of the four formats of `check`.

use std::io::{self, Write};
use std::path::Path;

use serde_json::{Value, json};

use super::output::{json_path, json_square};
use super::snippet;
use super::styler::Styler;
use crate::checks::{Fault, FaultRef, Fix, Location, Safety};
use crate::look::Role;
use crate::sheet::{Severity, words};
use crate::store::{self, Opened};
use crate::text::Position;
use crate::travel::play::Speller;

/// A fault with the file and the line that it is written on.
pub(crate) struct LocatedFault<'a> {
    pub found: FaultRef<'a>,
    pub file: &'a Path,
    pub position: Position,
    /// How many faults follow from it.
    followers: usize,
}

/// The wanted faults of a sheet in the order of its lines, then those of its rules file.
pub(crate) fn locate(opened: &Opened, is_wanted: impl Fn(&Fault) -> bool) -> Vec<LocatedFault<'_>> {
    let mut located = Vec::new();
    let mut in_rules = Vec::new();
    let followers = |found: FaultRef| opened.checked.diagnostics().followers(found.fault);
    for found in opened.checked.faults().filter(|found| is_wanted(found.fault)) {
        match found.line(opened.checked.document().baseline()) {
            Location::Sheet(position) => located.push(LocatedFault {
                found,
                file: &opened.path,
                position,
                followers: followers(found),
            }),
            Location::Project(path) => in_rules.push((found, path)),
        }
    }
    located.sort_by_key(|fault| fault.position);
    if let Some((file, settings)) = opened.project.file.as_ref().filter(|_| !in_rules.is_empty()) {
        let positions = settings.positions(in_rules.iter().map(|(_, path)| *path));
        located.extend(in_rules.iter().zip(positions).map(|((found, _), position)| LocatedFault {
            found: *found,
            file,
            position,
            followers: 0,
        }));
    }
    located
}

impl LocatedFault<'_> {
    fn place(&self) -> String {
        format!(
            "{}:{}:{}",
            words::printable(&self.file.to_string_lossy()),
            self.position.line,
            self.position.column
        )
    }

    fn heading(&self) -> String {
        format!("{}[{}]", self.found.fault.severity.name(), self.found.fault.check.code)
    }

    pub(crate) fn short(&self) -> String {
        format!("{}: {}: {}", self.place(), self.heading(), self.found.message().text)
    }

    pub(crate) fn write_text(&self, out: &mut dyn Write, styler: &Styler) -> io::Result<()> {
        let FaultRef { plan, fault, .. } = self.found;
        writeln!(
            out,
            "{}: {}",
            styler.role(Role::of(fault.severity), &self.heading()),
            self.found.message().text
        )?;
        let floor = fault
            .at
            .filter(|_| plan.sheet().floors.len() > 1)
            .map(|at| format!(", floor {}", plan.sheet().floor_number(at.floor)));
        writeln!(
            out,
            "  {} {}{}",
            styler.role(Role::Muted, "-->"),
            self.place(),
            floor.unwrap_or_default()
        )?;
        if let Some(at) = self.found.square() {
            write!(
                out,
                "{}",
                snippet::around(styler, plan.floor(at.floor), at.square, fault.severity)
            )?;
        }
        if let Some((cause, at)) =
            fault.cause.as_ref().and_then(|cause| Some((cause.check.code, cause.at?)))
        {
            let at = plan.sheet().describe(at, fault.at.unwrap_or(at).floor);
            writeln!(out, "  {} the {cause} at {at}", styler.role(Role::Muted, "follows from:"))?;
        }
        if self.followers > 0 {
            writeln!(
                out,
                "  {} {}",
                styler.role(Role::Muted, "causes:"),
                words::count(self.followers, "other fault")
            )?;
        }
        if let Some(fix) = self.found.fix() {
            writeln!(out, "  {}", fix_line(styler, &fix))?;
        }
        writeln!(out)
    }

    pub(crate) fn write_github(&self, out: &mut dyn Write) -> io::Result<()> {
        let level = if self.found.fault.severity == Severity::Info {
            "notice"
        } else {
            self.found.fault.severity.name()
        };
        write_annotation(
            out,
            level,
            self.file,
            Some(self.position),
            self.found.fault.check.code,
            &self.found.message().text,
        )
    }

    /// `caused_by` is the index of its cause among all the diagnostics.
    pub(crate) fn json(&self, caused_by: Option<usize>, speller: &mut Speller) -> Value {
        let FaultRef { plan, fault, .. } = self.found;
        let at = self.found.square();
        let message = self.found.message();
        let fix = self.found.fix();
        // `related` has no room for a floor, so it holds only the squares of the fault's own.
        let related =
            message.related.iter().filter(|place| at.is_none_or(|at| at.floor == place.floor));
        let mut object = json!({
            "file": self.file.to_string_lossy(),
            "line": self.position.line,
            "column": self.position.column,
            "floor": at.map(|at| plan.sheet().floor_number(at.floor)),
            "at": at.map(|at| json_square(at.square)),
            "related": related.map(|place| json_square(place.square)).collect::<Value>(),
            "code": fault.check.code,
            "severity": fault.severity.name(),
            "message": message.text,
            "fixable": fix.as_ref().is_some_and(Fix::is_safe),
            "fix": fix.map(|fix| fix.title),
            "caused_by": caused_by,
        });
        if self.found.has_replay() {
            object["play"] = json_path(plan.sheet(), &self.found.waypoints());
            if let Some(moves) = self.found.moves_by(speller) {
                object["moves"] = moves.into();
            }
        }
        object
    }
}

/// `fix: lower 5,1 to 0.0 m`, or `unsafe fix: dig through 6,2` for one that `--fix` leaves.
pub(crate) fn fix_line(styler: &Styler, fix: &Fix) -> String {
    let label = match fix.safety {
        Safety::Safe => styler.role(Role::Good, "fix:"),
        Safety::Unsafe => styler.role(Role::Accent, "unsafe fix:"),
    };
    format!("{label} {}", fix.title)
}

/// A GitHub Actions workflow command, escaped so that a sheet's text cannot end it or start
/// another.
///
/// GitHub shows only ten annotations of each severity. The rest are seen only in the log, which
/// shows the message alone, so the message names the place too.
pub(crate) fn write_annotation(
    out: &mut dyn Write,
    level: &str,
    file: &Path,
    position: Option<Position>,
    title: &str,
    message: &str,
) -> io::Result<()> {
    let data = |text: &str| words::printable(text).replace('%', "%25");
    let path = data(&store::path_in_repository(file));
    let file = path.replace(':', "%3A").replace(',', "%2C");
    let properties =
        position.map(|at| format!(",line={},col={}", at.line, at.column)).unwrap_or_default();
    let place = position.map(|at| format!(":{}:{}", at.line, at.column)).unwrap_or_default();
    writeln!(
        out,
        "::{level} file={file}{properties},title={title}::{path}{place}: {}",
        data(message)
    )
}
