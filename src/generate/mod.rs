//! Seeded dungeons, made with `edit` and verified by `checks`.
//!
//! Each floor is first a [`FloorLayout`] of rooms and tunnels that touch only at their doorways, so
//! its tunnels are the only ways between rooms. Locks or puzzles, and loops, are planned on that
//! graph, and only then is any rock cut. There are no retries: the checks run once at the end, and
//! a fault there is an error.

mod audit;
mod carve;
mod constraints;
mod furnish;
mod interior;
mod layout;
mod locks;
mod loops;
mod names;
mod occupancy;
mod options;
mod outline;
mod pack;
mod puzzles;
mod tree;

use std::sync::Arc;

pub(crate) use audit::Audit;
pub use options::Options;

use crate::checks::{CheckedDocument, FaultRef, Location, OpenQuestion};
use crate::edit::{Draft, Refusal, SeededRng};
use crate::plan::Plan;
use crate::sheet::{Offset, Rules, Severity, Sheet, Who};
use crate::text;
use crate::travel::{Body, Cancel, Gates, Mover};
use constraints::Constraints;
use furnish::{DugFloor, Furnisher};
use layout::FloorLayout;
use loops::Crossings;
use puzzles::Deck;
use tree::FloorStyle;

/// The text of a sheet that passes every check under `rules`. The same options and rules give the
/// same bytes.
pub(crate) fn generate(options: &Options, rules: &Arc<Rules>) -> Result<String, Refusal> {
    Dungeon::new(options, rules).map(|dungeon| dungeon.text)
}

/// A generated sheet, with what is known about it.
#[derive(Debug)]
pub struct Dungeon {
    pub text: String,
    /// The text, read back and checked as any drawn sheet is.
    pub checked: CheckedDocument,
    /// How far its floors grew to the west and to the north.
    pub growth: Offset,
}

impl Dungeon {
    pub fn new(options: &Options, rules: &Arc<Rules>) -> Result<Self, Refusal> {
        options.validate()?;
        let constraints = Constraints::new(rules)?;
        let mut rng = SeededRng::new(options.seed);
        let mut layouts: Vec<FloorLayout> = Vec::new();
        let mut deck = options.puzzles.then(|| Deck::new(options.floors, &mut rng));
        let mut planned = Vec::new();
        for floors_below in (0..options.floors).rev() {
            let stairs = layouts.last().map(|above| above[above.goal].centre());
            let style = if options.puzzles {
                FloorStyle::Puzzles { has_annex: floors_below > 0 }
            } else {
                FloorStyle::Plain
            };
            let mut layout = tree::lay_out(&constraints, options.size, stairs, style, &mut rng)?;
            if let Some(deck) = &mut deck {
                planned.push(puzzles::plan(&mut layout, deck, &constraints, &mut rng));
                loops::add_loops(&mut layout, &constraints, Crossings::Never, &mut rng);
            } else {
                locks::lock(&mut layout, &mut rng);
                loops::add_loops(&mut layout, &constraints, Crossings::DropsBack, &mut rng);
            }
            layouts.push(layout);
        }

        let mut sheet = Sheet::default();
        let growth = Draft::build(&mut sheet, |draft| {
            draft.set_name(Some(names::dungeon(&mut rng)));
            let (floors, growth) =
                carve::add_floors(draft, &constraints, options.size, &mut layouts)?;
            let mut furnisher = Furnisher::new(draft, &constraints, &mut rng, options);
            let mut planned = planned.iter();
            let mut above = None;
            for (key, layout) in floors.into_iter().zip(&layouts) {
                let (rooms, doors) = furnisher.build(key, layout)?;
                if let Some(puzzles) = planned.next() {
                    let mut floor = DugFloor { key, layout, puzzles, rooms, doors };
                    furnisher.fit_puzzles(&mut floor, above.as_mut())?;
                    above = Some(floor);
                }
            }
            Ok(growth)
        })?;

        let sheet = without_false_expectations(sheet, rules);
        let text = text::print(&sheet, &options.command());
        let checked = verify(&text, rules)
            .map_err(|cause| format!("seed {} gives no sound dungeon: {cause}", options.seed))?;
        Ok(Self { text, checked, growth })
    }

    /// Whether the checks settled every question on play within their budget.
    pub(crate) fn is_proven(&self) -> bool {
        self.checked.open_question() != Some(OpenQuestion::OutOfBudget)
    }
}

/// Drops each `[[expect]]` that a flyer is shut in its lair, if an open sky or a pit lets it out.
fn without_false_expectations(sheet: Sheet, rules: &Arc<Rules>) -> Sheet {
    let mut flyers = Vec::new();
    for (key, expect) in sheet.expects.iter() {
        if let Some(Who::Monster(name)) = expect.who()
            && let Some(body) = Body::monster(rules, name)
            && body.flies
        {
            flyers.push((*key, body));
        }
    }
    if flyers.is_empty() {
        return sheet;
    }
    let plan = Plan::new(sheet.clone(), Arc::clone(rules));
    let mut sheet = sheet;
    for (key, body) in flyers {
        let expect = &plan.sheet().expects[&key];
        let Some(ends) = plan.ends_of(expect) else { continue };
        let [lair, outside] = ends.map(|end| plan.thing(end));
        let mover = Mover { plan: &plan, body: &body, gates: Gates::OPEN };
        if Cancel::never(|cancel| mover.route(lair.place(), outside.into(), cancel)).is_some() {
            Arc::make_mut(&mut sheet.expects).remove(&key);
        }
    }
    sheet
}

fn verify(text: &str, rules: &Arc<Rules>) -> Result<CheckedDocument, Refusal> {
    let mut checked =
        CheckedDocument::read(text.into(), Arc::clone(rules)).map_err(|error| error.cause)?;
    checked.finish();
    // A fault in `crawlspace.toml` shows in every sheet, and is no fault of this one.
    let is_ours =
        |found: &FaultRef| matches!(found.line(checked.document().baseline()), Location::Sheet(_));
    // A dungeon that is too large to prove is still given, and `is_proven` says so.
    let refuses = |found: &FaultRef| match found.fault.severity {
        Severity::Error => true,
        Severity::Warning => found.fault.check.code != "not-proven",
        Severity::Info => false,
    };
    let fault = checked.faults().filter(refuses).find(is_ours);
    match fault.map(|found| format!("{} ({})", found.message().text, found.fault.check.code)) {
        Some(message) => Err(message),
        None => Ok(checked),
    }
}
