//! What all importers share. Each one fills a [`SheetBuilder`], which enforces the limits and
//! collects the report.

mod allow;
mod canvas;
mod error;
mod fit;
mod folder;
pub(crate) mod json;
mod ledger;
pub(crate) mod link_names;
mod links;
mod loader;
mod meaning;
pub(crate) mod names;
mod own_kinds;
mod pending;
mod pictures;
mod report;
mod syntax;

use std::sync::Arc;

pub(crate) use canvas::FloorCanvas;
pub(crate) use error::{ImportError, MapPart};
pub(crate) use folder::MapFolder;
pub(crate) use ledger::{Became, Fate, FieldOwner, LayerRef, Ledger, ThingSource};
pub(crate) use loader::{Loader, check_nesting, decode};
pub(crate) use meaning::{Legend, LegendEntry, LinkLegend, Meaning, NamedMeaning};
pub(crate) use own_kinds::{KindRef, KnownKinds, as_field};
pub(crate) use pending::{
    DrawnAs, PendingThing, Reference, fills_its_area, square_at, squares_under,
};
pub(crate) use report::{Counts, Report};
pub(crate) use syntax::{is_json, is_xml};

use super::{ImportFormat, Imported};
use crate::sheet::limits::{self, Limit};
use crate::sheet::{Direction, Floor, Name, Rect, Rules, Sheet, Side, Size, Square, Thing};
use crate::text;

/// Ends the refusal of a file that is in none of the formats.
pub(crate) const READABLE: &str = "import reads Tiled's TMX and JSON, LDtk projects, One Page Dungeon's \
                            JSON, donjon's JSON and TSV, Moving AI maps and ASCII maps";

/// Enough for eight full layers of the largest sheet.
const MOST_SQUARES_READ: usize = 8 * limits::SQUARES;

#[derive(Default)]
pub(crate) struct SheetBuilder {
    pub sheet: Sheet,
    /// Text that the sheet has no key for, kept as a comment at its top.
    comment: String,
    pub report: Report,
    pub kinds: KnownKinds,
    pub link_legend: LinkLegend,
    pending_things: Vec<PendingThing>,
    squares_read: usize,
    /// Roughly how much memory the things added so far take.
    thing_bytes: usize,
}

impl SheetBuilder {
    /// A blank floor to paint, if the sheet has room for it.
    pub(crate) fn canvas(&self, width: i64, height: i64) -> Result<FloorCanvas, ImportError> {
        let size = map_size(width, height)?;
        self.check_floor_limits(size)?;
        Ok(FloorCanvas::new(size))
    }

    pub(crate) fn check_floor_limits(&self, size: Size) -> Result<(), Limit> {
        if self.sheet.floors.len() == limits::FLOORS {
            return Err(Limit::Floors);
        }
        limits::check_floor(size, self.sheet.area())
    }

    /// Keeps the start of a dungeon's story as the sheet's opening comment.
    pub(crate) fn set_story(&mut self, story: &str) {
        const LONGEST: usize = 10_000;
        self.report.leave_out(story.len().saturating_sub(LONGEST), "story byte");
        self.comment = textwrap::fill(&story[..story.floor_char_boundary(LONGEST)], 110);
    }

    pub(crate) fn add_floor(&mut self, floor: Floor) {
        self.sheet.format = self.sheet.format.with_squares_of(&floor);
        self.sheet.floors.push(Arc::new(floor));
    }

    /// Counts squares about to be read, since a small file can describe the same large area again
    /// and again.
    pub(crate) fn count_squares_read(&mut self, squares: usize) -> Result<(), ImportError> {
        self.squares_read = self.squares_read.saturating_add(squares);
        if self.squares_read > MOST_SQUARES_READ {
            return Err(
                "over the limit of 134,217,728 squares in all layers and shapes together".into()
            );
        }
        Ok(())
    }

    pub(crate) fn add_thing(&mut self, pending: PendingThing) -> Result<(), Limit> {
        self.check_thing_limits(&pending.thing, pending.references.len())?;
        self.pending_things.push(pending);
        Ok(())
    }

    /// Adds an object that covers `squares`. A pit, glass or bars is repeated on each of them.
    pub(crate) fn add_covering(
        &mut self,
        pending: PendingThing,
        squares: impl IntoIterator<Item = Square>,
    ) -> Result<(), Limit> {
        if !fills_its_area(pending.thing.kind) {
            return self.add_thing(pending);
        }
        let at = pending.thing.at;
        let others = squares.into_iter().filter(|square| *square != at);
        self.add_with_copies(pending, others.map(|square| (square, None)))
    }

    /// Adds a door, glass or bars in each of some edges.
    pub(crate) fn add_in_edges(
        &mut self,
        mut pending: PendingThing,
        edges: &[Side],
    ) -> Result<(), Limit> {
        let Some((first, others)) = edges.split_first() else { return Ok(()) };
        pending.thing.at = first.square;
        pending.thing.side = Some(first.direction);
        pending.covers = Rect::of(first.square);
        self.add_with_copies(pending, others.iter().map(|edge| (edge.square, Some(edge.direction))))
    }

    /// Each copy has its square and its `side`.
    fn add_with_copies(
        &mut self,
        pending: PendingThing,
        copies: impl Iterator<Item = (Square, Option<Direction>)>,
    ) -> Result<(), Limit> {
        let model = pending.thing.clone();
        let foreign_id = pending.foreign_id.clone();
        let own = pending.own;
        let layer = pending.source.layer;
        self.add_thing(pending)?;
        for (at, side) in copies {
            self.add_thing(PendingThing {
                thing: Thing { at, side, ..model.clone() },
                own,
                foreign_id: foreign_id.clone(),
                source: ThingSource::on_layer(layer),
                ..PendingThing::new(model.kind, at.on(model.floor))
            })?;
        }
        Ok(())
    }

    /// Adds a thing that came from a sheet, and so needs no fitting.
    pub(crate) fn add_exact_thing(&mut self, thing: Thing) -> Result<(), Limit> {
        self.check_thing_limits(&thing, 0)?;
        self.sheet.push_thing(thing);
        Ok(())
    }

    /// Checks the limits on the number of things and on their total size. Size matters because one
    /// template can give a long text to every object.
    fn check_thing_limits(&mut self, thing: &Thing, references: usize) -> Result<(), Limit> {
        let texts =
            [&thing.name, &thing.note, &thing.type_name, &thing.formation].into_iter().flatten();
        let names = thing.members.len() + thing.allow.len() + references;
        let wires = thing
            .wires
            .iter()
            .map(|(_, link)| link.as_str())
            .chain(thing.wanted_item().into_iter().chain(&thing.gives).map(Name::as_str));
        self.thing_bytes += wires.map(|name| name.len() + VALUE_SIZE).sum::<usize>();
        self.thing_bytes += texts.map(String::len).sum::<usize>() + names * VALUE_SIZE;
        self.thing_bytes += table_size(&thing.props) + table_size(&thing.unknown);
        if self.pending_things.len() + self.sheet.things.len() == limits::THINGS {
            Err(Limit::Things)
        } else if self.thing_bytes > limits::FILE_BYTES {
            Err(Limit::FileBytes)
        } else {
            Ok(())
        }
    }

    pub(crate) fn finish(
        mut self,
        format: ImportFormat,
        rules: &Arc<Rules>,
    ) -> Result<Imported, ImportError> {
        if self.sheet.floors.is_empty() {
            return Err("it holds no level".into());
        }
        let would_not_open =
            |error: text::ReadError| format!("its sheet would not open: {}", error.cause);
        if !self.pending_things.is_empty() {
            fit::fit_to_floors(&mut self.sheet, &mut self.pending_things, &mut self.report);
            self.settle_props();
            links::resolve_references(
                &mut self.pending_things,
                &self.kinds,
                &self.link_legend,
                &mut self.report,
            );
            for mut pending in self.pending_things {
                if let Some(own) = pending.final_own_kind() {
                    self.kinds.give(own, &mut pending.thing);
                }
                self.report.ledger.settle_thing(&pending.source, &pending.thing);
                self.sheet.push_thing(pending.thing);
            }
            allow::allow_play_errors(&mut self.sheet, rules, &mut self.report)
                .map_err(would_not_open)?;
        }
        self.link_legend.report_unused(&mut self.report);
        // The comment leaves the file's name out, so that one map gives one sheet however it was
        // saved.
        let comment = format!("Imported from {}.\n{}", format.title(), self.comment);
        let imported = Imported {
            text: text::print(&self.sheet, &comment),
            report: self.report.lines(&self.sheet, format)?,
        };
        drop(self.sheet);
        // Read the text back, so that an import never writes a sheet that will not open.
        text::read(imported.text.clone().into_bytes()).map_err(would_not_open)?;
        Ok(imported)
    }

    /// Accounts for the fields that the things still hold once they are fitted to their floors.
    fn settle_props(&mut self) {
        for pending in &self.pending_things {
            for name in pending.thing.props.keys() {
                let fate =
                    if pending.has_own_field(name, &self.kinds) { Fate::Kept } else { Fate::Props };
                self.report.ledger.settle_field(&pending.source, name, fate);
            }
        }
    }
}

pub(crate) fn map_size(width: i64, height: i64) -> Result<Size, ImportError> {
    Size::within_limits(width, height).map_err(|cause| MapPart::Size { width, height }.error(cause))
}

/// A value takes more memory than text, so it counts for this many bytes.
const VALUE_SIZE: usize = 48;

fn table_size(table: &toml::Table) -> usize {
    fn size(value: &toml::Value) -> usize {
        VALUE_SIZE
            + match value {
                toml::Value::String(text) => text.len(),
                toml::Value::Array(items) => items.iter().map(size).sum(),
                toml::Value::Table(table) => table_size(table),
                _ => 0,
            }
    }
    table.iter().map(|(key, value)| key.len() + size(value)).sum()
}
