//! Plans a floor's puzzles on its tree of rooms.
//!
//! Gates cut the tree into zones, which open in a fixed order: what opens a gate lies in the zone
//! opened just before. So every puzzle can be solved, and none can be skipped. No play traps the
//! party, for these reasons:
//!
//! - A gate that can shut again is worked from its near side, by a move that can be taken back.
//! - A timed door is opened for good by a plate that the party must cross to get on.
//! - Two locks share a type of key only if one lies behind the other, or if both keys can be had
//!   before either lock.
//! - A move that leads one way has a way back with no gate on it that can shut.

mod deck;
mod shortcuts;
mod zones;

pub(crate) use deck::{Deck, Puzzle};
pub(crate) use shortcuts::{Shortcut, ShortcutKind};

use super::constraints::Constraints;
use super::layout::{FloorLayout, RoomNumber, TunnelKind};
use crate::edit::SeededRng;
use crate::sheet::room_kind::RoomRole;

pub(crate) struct FloorPuzzles {
    /// In the order that they are solved. The last two are the lair's lock and its boss.
    pub stages: Vec<Stage>,
    pub shortcuts: Vec<Shortcut>,
    /// The treasure rooms: one behind a secret door, one behind a lock, and one that the floor
    /// below opens.
    pub secret: RoomNumber,
    pub strongroom: RoomNumber,
    pub annex: Option<RoomNumber>,
}

/// One gate, and what opens it.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Stage {
    pub puzzle: Puzzle,
    /// The room just behind the gate, and the one just before it.
    pub beyond: RoomNumber,
    pub before: RoomNumber,
    /// The best two rooms for what opens it. They are the same if the zone has only one.
    pub sources: [RoomNumber; 2],
}

/// Plans the next floor down, and adds the tunnels of its shortcuts.
pub(crate) fn plan(
    layout: &mut FloorLayout,
    deck: &mut Deck,
    constraints: &Constraints,
    rng: &mut SeededRng,
) -> FloorPuzzles {
    let commons = layout.numbers().filter(|room| layout[*room].role == RoomRole::Common).count();
    let mut hand = deck.deal(commons, rng);
    let gated = zones::divide(layout, hand.len(), rng);
    arrange(&mut hand, layout, &gated);
    hand.extend([Puzzle::Key, Puzzle::Boss]);

    let mut stages = Vec::new();
    for (zone, (puzzle, beyond)) in hand.into_iter().zip(gated).enumerate() {
        let is_side_way = !layout.lies_behind(layout.lair, beyond);
        let puzzle = if puzzle == Puzzle::Levers && is_side_way { Puzzle::Seesaw } else { puzzle };
        let before = layout.parent_of(beyond);
        stages.push(Stage {
            puzzle,
            beyond,
            before,
            sources: zones::sources(layout, zone, before, rng),
        });
        layout.tunnels[beyond.tunnel()].kind =
            if puzzle == Puzzle::Teleporter { TunnelKind::Undug } else { TunnelKind::Plain };
    }

    let is_vault =
        |room: &RoomNumber| layout[*room].role == RoomRole::Treasure && *room != layout.goal;
    let vaults: Vec<_> = layout.numbers().filter(is_vault).collect();
    let secret = vaults[0];
    let strongroom = vaults[1];
    let annex = deck.has_floors_left().then(|| vaults[2]);
    for vault in [secret, strongroom].into_iter().chain(annex) {
        layout.tunnels[vault.tunnel()].kind = TunnelKind::Plain;
    }
    let mut puzzles = FloorPuzzles { stages, shortcuts: Vec::new(), secret, strongroom, annex };
    puzzles.shortcuts = shortcuts::add(layout, &puzzles, constraints, rng);
    puzzles
}

/// Moves the puzzles that do not suit every gate. `gated` has the room behind each gate.
fn arrange(hand: &mut [Puzzle], layout: &FloorLayout, gated: &[RoomNumber]) {
    // A timed door's button is in the room before it, so that room must be in the zone that was
    // opened last. That holds for the first gate at least.
    if let Some(timed) = hand.iter().position(|puzzle| *puzzle == Puzzle::TimedDoor) {
        let suits = |stage: &usize| layout[layout.parent_of(gated[*stage])].zone == *stage;
        hand.swap(timed, (0..=timed).rfind(suits).unwrap_or(0));
    }
    // A chute goes where the way drops most.
    if let Some(chute) = hand.iter().position(|puzzle| *puzzle == Puzzle::Chute) {
        let stages = (0..hand.len()).filter(|stage| hand[*stage] != Puzzle::TimedDoor);
        let lowest = stages.max_by_key(|stage| zones::descent(layout, gated[*stage]));
        hand.swap(chute, lowest.unwrap_or(chute));
    }
}

impl FloorPuzzles {
    /// Whether the way between two rooms, once it has been opened, can never shut again.
    pub(crate) fn stays_open(
        &self,
        layout: &FloorLayout,
        from: RoomNumber,
        to: RoomNumber,
    ) -> bool {
        let can_shut = self.stages.iter().flat_map(|stage| match stage.puzzle {
            Puzzle::Weight | Puzzle::Levers => [Some(stage.beyond), None],
            Puzzle::Seesaw => [Some(stage.beyond), Some(layout.lair)],
            _ => [None; 2],
        });
        can_shut
            .flatten()
            .all(|gate| layout.lies_behind(from, gate) == layout.lies_behind(to, gate))
    }
}
