//! The two versions of each floor, laid over each other. All squares are counted as the old version
//! counts them.

use std::hash::BuildHasher;

use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use crate::compare::look_alikes::{Rearrangement, looks, rearrangement};
use crate::compare::{Layers, Pairing, Picture, overlay};
use crate::edit::{Motion, Turn};
use crate::plan::Door;
use crate::sheet::{
    Axis, Direction, Floor, Id, Offset, Place, Rect, Sheet, Square, Thing, ThingKey,
};

pub struct FloorVersions<'a> {
    /// `None` for a floor that was added.
    pub old: Option<&'a Floor>,
    pub new: &'a Floor,
    shift: Offset,
    /// The stretches of rows that differ.
    pub redrawn: Vec<Rect>,
    /// In reading order.
    pub old_things: Vec<Landmark>,
    pub new_things: FxHashMap<(Identity, Rect), Bearing>,
}

/// What a thing is known by, wherever it stands and whichever way it faces.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Identity(u64);

/// A thing, as far as it shows where a block went.
pub struct Landmark {
    pub identity: Identity,
    pub at: Square,
    /// The squares that it covers, if it is a room or a door with a `span`. Otherwise its square.
    pub footprint: Rect,
    pub bearing: Bearing,
}

/// The keys of a thing that turn with it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Bearing {
    one_way: Option<Direction>,
    facing: Option<Direction>,
    across: Option<Axis>,
}

impl Bearing {
    pub fn turned(self, turn: Turn) -> Self {
        Self {
            one_way: self.one_way.map(|way| turn.direction(way)),
            facing: self.facing.map(|way| turn.direction(way)),
            across: self.across.map(|axis| turn.axis(axis)),
        }
    }
}

impl<'a> FloorVersions<'a> {
    /// One for each floor of the new sheet.
    pub fn all(pairing: &Pairing<'a>) -> Vec<Self> {
        let [old_identities, new_identities] = identities(pairing);
        let mut floors = Vec::new();
        for new in &pairing.new.floors {
            let pair = pairing.floors.iter().find(|pair| pair.new == new.handle);
            let old = pair.and_then(|pair| pairing.old.floor(pair.old));
            let shift = pair.map_or(Offset::default(), |pair| pair.shift);
            let rock = Picture::default();
            let before = old.map_or(&rock, |old| pairing.old_pictures.of(old));
            let after = pairing.new_pictures.of(new);
            let redrawn = overlay([(before, Offset::default()), (after, -shift)])
                .map(|run| run.rect())
                .collect();
            let mut old_things =
                old.map_or(Vec::new(), |old| landmarks(pairing.old, old, &old_identities));
            old_things.sort_by_key(|thing| thing.at);
            let mut new_things = FxHashMap::default();
            for thing in landmarks(pairing.new, new, &new_identities) {
                new_things.insert((thing.identity, thing.footprint.shifted(-shift)), thing.bearing);
            }
            floors.push(Self { old, new, shift, redrawn, old_things, new_things });
        }
        floors
    }

    #[inline]
    pub fn was(&self, square: Square) -> Option<Layers> {
        Layers::at(self.old?, square)
    }

    #[inline]
    pub fn now(&self, square: Square) -> Option<Layers> {
        Layers::at(self.new, square + self.shift)
    }

    pub fn old_things_in(&self, area: Rect) -> impl Iterator<Item = &Landmark> {
        (area.first.y..=area.last.y).flat_map(move |y| {
            let start =
                self.old_things.partition_point(|thing| thing.at < Square::new(area.first.x, y));
            self.old_things[start..]
                .iter()
                .take_while(move |thing| thing.at <= Square::new(area.last.x, y))
        })
    }

    /// The bearing of the new thing that stands where `motion` would put an old one, if it is that
    /// thing.
    pub fn find(&self, thing: &Landmark, motion: Motion) -> Option<Bearing> {
        self.new_things.get(&(thing.identity, motion.rect(thing.footprint))).copied()
    }

    pub fn has_kept(&self, thing: &Landmark) -> bool {
        self.find(thing, Motion::default()).is_some()
    }
}

type Identities = FxHashMap<ThingKey, Identity>;

fn landmarks(sheet: &Sheet, floor: &Floor, identities: &Identities) -> Vec<Landmark> {
    let landmark = |(key, thing): (ThingKey, &Thing)| Landmark {
        identity: identities[&key],
        at: thing.at,
        footprint: Door::given_span(floor, thing).unwrap_or(thing.rect()),
        bearing: Bearing { one_way: thing.one_way, facing: thing.facing, across: thing.across },
    };
    // One that is off the map could be a million squares away, and so could the rectangles that it
    // suggested.
    sheet
        .things_on(floor.handle)
        .filter(|(_, thing)| floor.contains(thing.at))
        .map(landmark)
        .collect()
}

/// For the old sheet and the new. A thing is known by an id that both have, or else by its looks.
fn identities(pairing: &Pairing) -> [Identities; 2] {
    let sheets = [pairing.old, pairing.new];
    let ids = sheets.map(|sheet| {
        sheet.things.values().filter_map(|it| it.id.as_ref()).collect::<FxHashSet<&Id>>()
    });
    let mut identities = [Identities::default(), Identities::default()];
    let mut look_alikes: FxHashMap<Identity, [Vec<(ThingKey, Place)>; 2]> = FxHashMap::default();
    for (version, sheet) in sheets.into_iter().enumerate() {
        for (key, thing) in sheet.things.iter() {
            let identity = match &thing.id {
                Some(id) if ids[1 - version].contains(id) => Identity(FxBuildHasher.hash_one(id)),
                _ => {
                    let identity = Identity(looks(thing));
                    let place = if version == 0 {
                        pairing.carry(thing.place())
                    } else {
                        Some(thing.place())
                    };
                    look_alikes.entry(identity).or_default()[version]
                        .extend(place.map(|place| (*key, place)));
                    identity
                }
            };
            identities[version].insert(*key, identity);
        }
    }
    for (identity, versions) in look_alikes {
        let [old, new] = versions
            .each_ref()
            .map(|things| things.iter().map(|(_, place)| *place).collect::<Vec<_>>());
        if rearrangement(&old, &new) != Rearrangement::Shuffled {
            continue;
        }
        for (version, things) in versions.iter().enumerate() {
            for (rank, (key, _)) in things.iter().enumerate() {
                identities[version]
                    .insert(*key, Identity(FxBuildHasher.hash_one((identity, rank))));
            }
        }
    }
    identities
}
