//! Fits a dug floor with its puzzles, its treasure rooms' doors and its shortcuts.

use super::Furnisher;
use super::room::{CarvedRoom, RoomPart};
use super::wiring::FittedThing;
use crate::edit::Refusal;
use crate::generate::layout::{FloorLayout, RoomNumber};
use crate::generate::names::WordPool;
use crate::generate::puzzles::{FloorPuzzles, Puzzle, Shortcut, ShortcutKind, Stage};
use crate::sheet::{FloorKey, Kind, Thing, WireAction};

/// With shared keys, the types of a floor's first lock, of its second, and of its lair's.
///
/// A party can leave a strongroom shut, and open a lock of a later floor too early with that key.
/// Strongrooms take only the first type, so it can skip only what comes before a floor's first
/// lock. It can always go back for that lock's own key, since no other lock is in the way.
const SHARED_TYPES: [&str; 3] = ["Iron", "Brass", "Silver"];

/// A floor whose rooms are carved and whose tunnels are dug.
pub(crate) struct DugFloor<'a> {
    pub key: FloorKey,
    pub layout: &'a FloorLayout<'a>,
    pub puzzles: &'a FloorPuzzles,
    pub rooms: Vec<CarvedRoom>,
    /// The door of each of the layout's tunnels.
    pub doors: Vec<Option<FittedThing>>,
}

impl DugFloor<'_> {
    pub(crate) fn door(&self, tunnel: usize) -> Result<FittedThing, Refusal> {
        self.doors[tunnel]
            .clone()
            .ok_or_else(|| "a tunnel that needs a door has no site for one".to_owned())
    }
}

impl Furnisher<'_, '_> {
    /// `above` is the floor that was fitted last.
    pub(crate) fn fit_puzzles(
        &mut self,
        floor: &mut DugFloor,
        mut above: Option<&mut DugFloor>,
    ) -> Result<(), Refusal> {
        let layout = floor.layout;
        let puzzles = floor.puzzles;
        let mut materials = WordPool::materials();
        let mut locks = Vec::<(Stage, String)>::new();
        for stage in puzzles.stages.iter().copied() {
            // A lock takes the same type of key as the last one, if it lies behind that. The lair's
            // has its own.
            let may_share = stage.puzzle == Puzzle::Key && stage.beyond != layout.lair;
            let shared = locks
                .last()
                .filter(|(last, _)| may_share && layout.lies_behind(stage.beyond, last.beyond));
            let material = match shared {
                Some((_, material)) => material.clone(),
                None if stage.puzzle == Puzzle::Key && self.shares_keys => {
                    let rank = if may_share { locks.len() } else { SHARED_TYPES.len() - 1 };
                    SHARED_TYPES[rank].to_owned()
                }
                None if stage.puzzle == Puzzle::Key => {
                    self.key_types.fresh(materials.pick(self.rng))
                }
                None => {
                    // A door that is named like a type of key would seem to take one.
                    let picks = std::iter::repeat_with(|| materials.pick(self.rng));
                    let mut fit =
                        picks.filter(|it| !self.shares_keys || !SHARED_TYPES.contains(it));
                    let word = fit.next().expect("the pool has other words");
                    // A gem is a type of key, and fits only its own socket.
                    if stage.puzzle == Puzzle::Socket {
                        self.key_types.fresh(word)
                    } else {
                        word.to_owned()
                    }
                }
            };
            self.fit_stage(floor, above.as_deref_mut(), stage, &material)?;
            if stage.puzzle == Puzzle::Key {
                locks.push((stage, material));
            }
        }

        // The strongroom shares a type with one other lock. Both keys lie in one zone, so either
        // may be spent first.
        let is_alone =
            |material: &str| locks.iter().filter(|(_, other)| other == material).count() == 1;
        let partner = if self.shares_keys {
            locks.first().map(|(stage, _)| (stage, SHARED_TYPES[0]))
        } else {
            let alone = locks.iter().find(|(_, material)| is_alone(material));
            alone.map(|(stage, material)| (stage, material.as_str()))
        };
        if let Some((stage, material)) = partner {
            let door = floor.door(puzzles.strongroom.tunnel())?;
            self.name(&door, &format!("{material} hatch"))?;
            self.lock_and_key(&door, &mut floor.rooms[stage.sources[1].0], material)?;
        }
        self.hide(floor, puzzles.secret)?;
        puzzles.shortcuts.iter().try_for_each(|shortcut| self.fit_shortcut(floor, *shortcut))
    }

    /// Makes a room's door secret, and leaves a hint outside.
    fn hide(&mut self, floor: &mut DugFloor, room: RoomNumber) -> Result<(), Refusal> {
        let door = floor.door(room.tunnel())?;
        self.draft.change_thing(door.key, |door| door.secret = true)?;
        let hint = self.rng.one_of([
            "A draught comes from",
            "Scratches on the floor lead to",
            "The mortar is new in",
        ]);
        let place = floor.rooms[floor.layout.parent_of(room).0].take(RoomPart::Middle);
        let note = Some(format!("{hint} the wall at {{{}}}.", door.id));
        self.draft.add_thing(Thing { note, ..Thing::new(Kind::Note, place) }).map(drop)
    }

    fn fit_shortcut(
        &mut self,
        floor: &mut DugFloor,
        Shortcut { kind, tunnel, far, near }: Shortcut,
    ) -> Result<(), Refusal> {
        let door = floor.door(tunnel)?;
        self.name(&door, "Back door")?;
        let back = &floor.rooms[near.0];
        self.add_note(
            &door,
            &format!("A shortcut back to the {} at {{{}}}.", back.name.to_lowercase(), back.id),
        )?;
        match kind {
            ShortcutKind::OneWay => self.make_one_way(floor, tunnel, near),
            ShortcutKind::Barred => {
                let lever = self.lever(&mut floor.rooms[far.0], "Back door", false)?;
                self.wire(&lever, WireAction::Opens, &door)
            }
        }
    }

    /// Lets a tunnel's door be passed only toward one of its two rooms.
    pub(super) fn make_one_way(
        &mut self,
        floor: &DugFloor,
        tunnel: usize,
        toward: RoomNumber,
    ) -> Result<(), Refusal> {
        let door = floor.door(tunnel)?;
        let tunnel = &floor.layout.tunnels[tunnel];
        self.draft.change_thing(door.key, |door| {
            let forward = tunnel
                .line
                .iter()
                .position(|at| *at == door.at)
                .and_then(|at| tunnel.line.heading(at));
            door.one_way =
                forward.map(|way| if toward == tunnel.to { way } else { way.opposite() });
        })
    }
}
