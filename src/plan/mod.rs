//! What follows from a sheet: edges, door spans and sites, the rule on each square, links and
//! the circuit.
//!
//! The checks, the simulator and the exports all read one [`Plan`]. It owns its sheet, so it cannot
//! fall behind it.

mod circuit;
mod door;
mod edge;
mod floor_plan;
mod gate;
mod heights;
mod key_tags;
mod landings;
mod lines;
mod links;
mod mechanism;
mod naming;
mod puzzle;
mod puzzle_words;
mod revise;
mod stretches;
mod timers;
mod triggers;

use std::sync::Arc;

use rustc_hash::FxHashMap;

pub(crate) use circuit::Circuit;
pub use door::door_site;
pub(crate) use door::{Door, door_site_among};
pub use edge::Edge;
pub(crate) use edge::Footing;
pub use floor_plan::FloorPlan;
pub use gate::Condition;
pub(crate) use gate::Gate;
pub use heights::edge_height;
pub(crate) use heights::{Crossing, ceiling, crossing};
pub(crate) use key_tags::KeyTag;
pub(crate) use puzzle::PuzzleGraph;
pub(crate) use revise::{Dirty, Touched};
pub(crate) use stretches::{RowCutter, Stretch};

use crate::sheet::{
    FloorKey, Id, Kind, Link, Name, Place, Rules, Sheet, Side, Square, Terrain, Thing, ThingKey,
    note, words,
};
use floor_plan::FloorIndex;
use links::Links;

/// A sheet with its rules and everything that is looked up in it.
#[derive(Debug)]
pub struct Plan {
    sheet: Sheet,
    rules: Arc<Rules>,
    floors: FxHashMap<FloorKey, FloorIndex>,
    links: Links,
    circuit: Circuit,
}

impl Plan {
    pub fn new(sheet: Sheet, rules: Arc<Rules>) -> Self {
        let mut plan = Self {
            sheet,
            rules,
            floors: FxHashMap::default(),
            links: Links::default(),
            circuit: Circuit::default(),
        };
        plan.rebuild();
        plan
    }

    pub fn sheet(&self) -> &Sheet {
        &self.sheet
    }

    pub fn rules(&self) -> &Arc<Rules> {
        &self.rules
    }

    /// # Panics
    /// If the floor is not in the sheet. Keys that outlive an edit are tested with [`Sheet::floor`]
    /// first.
    pub fn floor(&self, key: FloorKey) -> FloorPlan<'_> {
        let floor = self.sheet.floor(key).expect("the floor is in the sheet");
        FloorPlan { plan: self, floor, index: &self.floors[&key] }
    }

    pub fn floors(&self) -> impl Iterator<Item = FloorPlan<'_>> {
        self.sheet.floors.iter().map(|floor| FloorPlan {
            plan: self,
            floor,
            index: &self.floors[&floor.handle],
        })
    }

    /// # Panics
    /// If the thing is not in the sheet. Keys that outlive an edit are tested with [`Sheet::thing`]
    /// first.
    pub fn thing(&self, key: ThingKey) -> &Thing {
        &self.sheet.things[&key]
    }

    /// The thing that a link means: the first with that id.
    pub fn find(&self, id: &str) -> Option<(ThingKey, &Thing)> {
        self.links.holders(id).next().map(|key| (key, self.thing(key)))
    }

    /// Every id in use, in no order.
    pub fn ids(&self) -> impl ExactSizeIterator<Item = &str> {
        self.links.ids()
    }

    /// A thing's id, unless an earlier thing has it too, so that links to it mean that one.
    pub(crate) fn own_id(&self, key: ThingKey) -> Option<&Id> {
        self.thing(key).id.as_ref().filter(|id| self.links.holders(id.as_str()).next() == Some(key))
    }

    /// The id by which to link to a thing: its own, or else a free one made from its kind and its
    /// place.
    pub(crate) fn id_for_link(&self, key: ThingKey) -> Id {
        let thing = self.thing(key);
        let stem = format!(
            "{}-{}-{}-{}",
            thing.kind.name(),
            self.sheet.floor_number(thing.floor),
            thing.at.x,
            thing.at.y
        );
        let spellings = std::iter::successors(Some(stem), |taken| Some(format!("{taken}b")));
        let free = || spellings.filter(|id| self.find(id).is_none()).find_map(|id| id.parse().ok());
        self.own_id(key).cloned().or_else(free).expect("a sheet has only so many ids")
    }

    /// What tells a thing from every other in its sheet: its id, or else its kind, floor and
    /// square, as in `door@1:3,4`. A second one there is `door@1:3,4#2`.
    pub(crate) fn address(&self, key: ThingKey) -> String {
        let thing = self.thing(key);
        self.own_id(key).map_or_else(
            || {
                let is_earlier = |(other, it): &(ThingKey, &Thing)| {
                    *other < key
                        && it.kind_name() == thing.kind_name()
                        && self.own_id(*other).is_none()
                };
                let earlier =
                    self.floor(thing.floor).things_at(thing.at).filter(is_earlier).count();
                let number = if earlier == 0 { String::new() } else { format!("#{}", earlier + 1) };
                format!(
                    "{}@{}:{}{number}",
                    thing.kind_name(),
                    self.sheet.floor_number(thing.floor),
                    thing.at
                )
            },
            Id::to_string,
        )
    }

    /// The things that mention this one.
    pub(crate) fn links_to(&self, key: ThingKey) -> impl Iterator<Item = ThingKey> {
        self.own_id(key).into_iter().flat_map(|id| self.links.mentioning(id.as_str()))
    }

    /// The things that this one mentions, those that mention it, and its keys or its locks.
    pub(crate) fn linked_with(&self, key: ThingKey) -> impl Iterator<Item = ThingKey> {
        let thing = self.thing(key);
        let keys = thing.wanted_item().into_iter().flat_map(|lock| self.keys_of(lock));
        let locks = thing.items().flat_map(|key_type| self.locks_of(&key_type));
        let mentioned = thing.mentions().filter_map(|id| self.links.holders(id).next());
        mentioned
            .chain(self.links_to(key))
            .chain(keys.chain(locks).copied().filter(move |other| *other != key))
    }

    /// The `start` that the party comes in on.
    pub fn start(&self) -> Option<(ThingKey, &Thing)> {
        self.links.starts().next().map(|key| (key, self.thing(key)))
    }

    /// The things that hold a merge conflict.
    pub(crate) fn conflicted(&self) -> impl Iterator<Item = (ThingKey, &Thing)> {
        self.links.conflicted.iter().map(|key| (*key, self.thing(*key)))
    }

    /// The trigger of this sheet that a link names.
    pub fn trigger(&self, link: &Link) -> Option<ThingKey> {
        self.find(link.as_str()).filter(|(_, thing)| thing.is_trigger()).map(|(key, _)| key)
    }

    /// Whether a gate or a cover is open to the party before anything has fired.
    pub fn starts_open(&self, gate: ThingKey) -> bool {
        self.circuit.gate(gate).starts_open
    }

    /// The square of the thing that `to` names. An exit has none.
    pub fn far_end(&self, stairs: &Thing) -> Option<Place> {
        self.find(stairs.local_to()?.as_str()).map(|(_, far)| far.place())
    }

    /// The door rule in force for a door or stairs: its own, or the one that the building lays.
    pub fn rule_of<'a>(&'a self, thing: &'a Thing) -> Option<&'a Name> {
        if let Some(named) = &thing.rule {
            return Some(named).filter(|name| name.as_str() != Rules::NO_RULE);
        }
        let storey = match thing.kind {
            Kind::Door => self.sheet.floor(thing.floor)?.heading.storey?,
            Kind::Stairs => {
                let far = self.far_end(thing).filter(|far| far.floor != thing.floor)?;
                self.sheet.floor(far.floor)?.heading.storey.filter(|storey| *storey > 0)?
            }
            _ => return None,
        };
        let laid = match storey {
            ..0 => None,
            0 => self.rules.ground_storey.as_ref(),
            1.. => self.rules.upper_storeys.as_ref(),
        }?;
        let floor = self.sheet.floor(thing.floor)?;
        let takes_rule = |square: Square| match floor.terrain(square) {
            Terrain::Narrow => self
                .rules
                .door_rules
                .get(laid)
                .is_some_and(|rule| rule.width <= self.rules.measures.narrow_width),
            terrain => terrain.is_wide(),
        };
        let beyond = thing.edge().map(Side::beyond).filter(|beyond| floor.is_open(*beyond));
        let is_laid =
            thing.kind == Kind::Stairs || (takes_rule(thing.at) && beyond.is_none_or(takes_rule));
        is_laid.then_some(laid)
    }

    /// A thing's note as it is read, each link made into a square.
    pub fn note_text(&self, thing: &Thing) -> Option<String> {
        let square_of = |id: &str| {
            self.find(id).map(|(_, linked)| self.sheet.describe(linked.place(), thing.floor))
        };
        thing.note.as_deref().map(|text| note::render(text, square_of))
    }

    /// What a user means by a PLACE: `X,Y` on `floor`, or a thing's id.
    pub fn place(&self, text: &str, floor: FloorKey) -> Result<Place, String> {
        if text.contains(',') {
            return Ok(text.parse::<Square>()?.on(floor));
        }
        self.named(text).map(|(_, thing)| thing.place())
    }

    /// The thing with an id that a user typed, or a complaint.
    pub fn named(&self, id: &str) -> Result<(ThingKey, &Thing), String> {
        self.find(id).ok_or_else(|| {
            format!("no thing has the id {}{}", words::quoted(id), self.suggest_id(id))
        })
    }
}
