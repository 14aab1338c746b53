//! The differences as text, with small maps.

use std::path::Path;

use super::{Printer, SheetReport};
use crate::checks::FaultRef;
use crate::cli::snippet;
use crate::cli::styler::Styler;
use crate::compare::{Consequences, Difference, Passing};
use crate::look::Role;
use crate::plan::Plan;
use crate::sheet::{Offset, Rect, Severity, words};

/// A longer list of changes or of faults is cut short, unless all is asked for.
const MOST_LINES: usize = 12;
const MOST_MAPS: usize = 3;
/// The most squares that one map shows, so that it fits a terminal of 80 columns.
const MAP_REACH: Offset = Offset { x: 33, y: 11 };

pub(crate) struct TextPrinter {
    styler: Styler,
    shows_all: bool,
    rules: Vec<String>,
    renames: String,
    edited: Vec<String>,
    /// A few lines for each sheet that has not been edited, but is affected by the rules or by
    /// another sheet.
    affected: Vec<String>,
}

impl TextPrinter {
    pub(crate) fn new(shows_all: bool) -> Self {
        Self {
            styler: Styler::for_stdout(),
            shows_all,
            rules: Vec::new(),
            renames: String::new(),
            edited: Vec::new(),
            affected: Vec::new(),
        }
    }

    fn heading(&self, file: &Path, more: &str) -> String {
        format!(
            "{}{more}\n",
            self.styler.role(Role::Accent, &words::printable(&file.to_string_lossy()))
        )
    }

    fn indented(&self, lines: Vec<String>) -> String {
        let shown =
            if self.shows_all || lines.len() <= MOST_LINES + 1 { lines.len() } else { MOST_LINES };
        let more = (shown < lines.len())
            .then(|| format!("and {} more, which --all shows", lines.len() - shown));
        lines.into_iter().take(shown).chain(more).map(|line| format!("  {line}\n")).collect()
    }

    fn faults(&self, faults: &[FaultRef], what: &str) -> String {
        // Those that follow from another are counted with it.
        let is_explained = |it: &&FaultRef| {
            !self.shows_all
                && it.fault.cause.as_ref().is_some_and(|cause| {
                    faults.binary_search_by(|other| other.fault.cmp(cause)).is_ok()
                })
        };
        let line = |found: &FaultRef| {
            let role = if what == "gone" { Role::Good } else { Role::of(found.fault.severity) };
            let heading =
                format!("{what}: {}[{}]", found.fault.severity.name(), found.fault.check.code);
            format!("{}: {}", self.styler.role(role, &heading), found.message().text)
        };
        let mut lines: Vec<_> = faults.iter().filter(|it| !is_explained(it)).map(line).collect();
        let folded = faults.len() - lines.len();
        if folded > 0 {
            lines.push(format!("{what}: {} that those cause", words::count(folded, "more fault")));
        }
        self.indented(lines)
    }

    /// One line for each set of monsters, which `sentence` makes from them and from the places.
    fn passings(
        &self,
        plan: &Plan,
        passings: &[Passing],
        sentence: fn(&str, &str, bool) -> String,
    ) -> String {
        let mut groups: Vec<(&Passing, Vec<String>)> = Vec::new();
        for passing in passings {
            let place = format!(
                "{} at {}",
                passing.what,
                plan.sheet().describe(passing.at, plan.sheet().floors[0].handle)
            );
            match groups.iter_mut().find(|(it, _)| {
                (&it.monsters, it.gets_through) == (&passing.monsters, passing.gets_through)
            }) {
                Some((_, places)) => places.push(place),
                None => groups.push((passing, vec![place])),
            }
        }
        let line = |(passing, places): (&Passing, Vec<String>)| {
            let places = if self.shows_all { places.join("; ") } else { words::list(places) };
            words::printable(&sentence(
                &words::list(&passing.monsters),
                &places,
                passing.gets_through,
            ))
            .into_owned()
        };
        self.indented(groups.into_iter().map(line).collect())
    }

    fn consequences(&self, plan: &Plan, found: &Consequences) -> String {
        let at_opening = |who: &str, places: &str, passes| {
            format!("{who} can {} pass {places}", if passes { "now" } else { "no longer" })
        };
        let of_pack = |who: &str, packs: &str, reaches| {
            format!(
                "{who} can {} reach the start from {packs}",
                if reaches { "now" } else { "no longer" }
            )
        };
        self.faults(&found.new_faults, "new")
            + &self.faults(&found.gone_faults, "gone")
            + &self.passings(plan, &found.openings, at_opening)
            + &self.passings(plan, &found.packs, of_pack)
            + &self.indented(found.fights.iter().map(|fight| fight.in_words(plan)).collect())
    }

    /// Maps of the changed squares: as few as will hold them.
    fn maps(&self, plan: &Plan, differences: &[Difference]) -> String {
        let mut maps = Vec::new();
        for floor in plan.floors() {
            let on_floor = differences.iter().filter(|it| it.floor == Some(floor.handle));
            let changed: Vec<Rect> = on_floor.flat_map(|it| it.areas.iter().copied()).collect();
            let mut windows: Vec<Rect> = Vec::new();
            for area in changed.iter().map(|area| Rect {
                last: Rect::between(area.first, area.first + MAP_REACH).clamp(area.last),
                ..*area
            }) {
                let fits = |it: Rect| {
                    it.size().width <= MAP_REACH.x + 1 && it.size().height <= MAP_REACH.y + 1
                };
                match windows.iter().position(|window| fits(window.union(area))) {
                    Some(index) => windows[index] = windows[index].union(area),
                    None => {
                        if maps.len() + windows.len() < MOST_MAPS {
                            windows.push(area);
                        }
                    }
                }
            }
            for window in windows {
                let shown = window
                    .widened(1)
                    .intersection(floor.bounds())
                    .map_or(window, |near| near.union(window));
                let title = (plan.sheet().floors.len() > 1)
                    .then(|| format!("  floor {}\n", plan.sheet().floor_number(floor.handle)));
                maps.push(format!(
                    "\n{}{}",
                    title.unwrap_or_default(),
                    snippet::changed(&self.styler, floor, shown, &changed)
                ));
            }
        }
        maps.concat()
    }
}

impl Printer for TextPrinter {
    fn rules(&mut self, file: &Path, differences: &[Difference]) {
        let lines = differences.iter().map(|it| words::printable(&it.text).into_owned()).collect();
        if !differences.is_empty() {
            self.rules.push(self.heading(file, "") + &self.indented(lines));
        }
    }

    fn rename(&mut self, old: &Path, new: &Path) {
        self.renames += &self
            .heading(old, &format!(" renamed to {}", words::printable(&new.to_string_lossy())));
    }

    fn sheet(&mut self, file: &Path, report: &SheetReport) {
        match report {
            SheetReport::Deleted => self.edited.push(self.heading(file, " deleted")),
            SheetReport::Added(new, faults) => {
                let sheet = new.checked.sheet();
                let mut faults = faults.to_vec();
                faults.retain(|found| found.fault.severity != Severity::Info);
                let floors = words::count(sheet.floors.len(), "floor");
                let things = words::count(sheet.things.len(), "thing");
                self.edited.push(
                    self.heading(file, &format!(" added: {floors}, with {things}"))
                        + &self.faults(&faults, "new"),
                );
            }
            SheetReport::Compared { new, is_edited: false, consequences, .. } => {
                self.affected.push(
                    self.heading(file, "") + &self.consequences(new.checked.plan(), consequences),
                );
            }
            SheetReport::Compared { new, differences, consequences, .. } => {
                let plan = new.checked.plan();
                let mut lines: Vec<_> = differences.iter().map(|it| it.line(plan)).collect();
                if lines.is_empty() {
                    lines.push("only its comments or its layout changed".to_owned());
                }
                let follows = if consequences.is_empty() {
                    String::new()
                } else {
                    format!("\n{}", self.consequences(plan, consequences))
                };
                self.edited.push(
                    self.heading(file, "")
                        + &self.indented(lines)
                        + &self.maps(plan, differences)
                        + &follows,
                );
            }
        }
    }

    fn finish(&self) -> String {
        let affected = self.affected.concat();
        let parts = self.rules.iter().chain([&self.renames]).chain(&self.edited).chain([&affected]);
        parts.map(String::as_str).filter(|part| !part.is_empty()).collect::<Vec<_>>().join("\n")
    }
}
