//! Which puzzles each floor gets.

use crate::edit::SeededRng;

/// How a gate is opened.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Puzzle {
    /// A key is spent on the door.
    Key,
    /// Killing a pack opens the door.
    Boss,
    /// A plate holds the door, and a weight must be brought to it.
    Weight,
    /// One lever toggles the door and a trapdoor behind it. Another toggles only the trapdoor.
    Levers,
    /// One lever toggles the door and a trapdoor before the lair, so it must be pulled back
    /// afterwards.
    Seesaw,
    /// The way in is a pit that a plate opens, and the way out is a one-way door.
    Chute,
    /// There is no tunnel, only a teleporter that a lever wakes.
    Teleporter,
    /// A lever opens a room on the floor above, and a lever in that room opens the door.
    Errand,
    /// A button holds the door open for a few moves, and a plate behind it opens it for good.
    TimedDoor,
    /// A chest gives a gem, and a socket that keeps the gem opens the door.
    Socket,
    /// Any two of three levers open the door.
    TwoOfThree,
    /// Three levers must be pulled in the order that a note gives.
    InOrder,
}

/// The puzzles of one dungeon, dealt a floor at a time.
pub(crate) struct Deck {
    floors: usize,
    dealt: usize,
    /// Each has the index of its floor. A dungeon of one floor has no room for the last few.
    promised: Vec<(usize, Puzzle)>,
}

impl Deck {
    /// How many gates a floor has before its lair.
    const FEWEST: usize = 4;
    const MOST: usize = 6;
    /// However small a floor is, it has the rooms for this many promised puzzles.
    const MOST_PROMISED: usize = 5;
    /// A timed door costs the checks more than any other puzzle, so it comes only this often.
    const FLOORS_A_TIMER: usize = 4;

    pub(crate) fn new(floors: usize, rng: &mut SeededRng) -> Self {
        let mut promised = [Puzzle::Weight, Puzzle::Levers, Puzzle::Chute, Puzzle::Teleporter];
        rng.shuffle(&mut promised);
        let mut logic = [Puzzle::TimedDoor, Puzzle::Socket, Puzzle::TwoOfThree, Puzzle::InOrder];
        rng.shuffle(&mut logic);
        // Each floor gets some of both sorts, if there are enough.
        let mut promised: Vec<_> = (0..floors).cycle().zip(promised).collect();
        promised.extend((0..floors).cycle().zip(logic));
        let first_timed = logic.iter().take_while(|puzzle| **puzzle != Puzzle::TimedDoor).count();
        for floor in (first_timed..floors).step_by(Self::FLOORS_A_TIMER).skip(1) {
            promised.push((floor, Puzzle::TimedDoor));
        }
        Self { floors, dealt: 0, promised }
    }

    pub(crate) fn has_floors_left(&self) -> bool {
        self.dealt < self.floors
    }

    /// The puzzles before the lair of the next floor down, which has this many common rooms.
    pub(super) fn deal(&mut self, rooms: usize, rng: &mut SeededRng) -> Vec<Puzzle> {
        let promised = self
            .promised
            .iter()
            .filter(|(floor, _)| *floor == self.dealt)
            .map(|(_, puzzle)| *puzzle);
        let mut hand: Vec<_> = promised.chain((self.dealt > 0).then_some(Puzzle::Errand)).collect();
        let fewest = hand.len().clamp(Self::FEWEST, Self::MOST_PROMISED);
        // No second weight is dealt, since the first could be carried to its plate and its zones
        // skipped.
        let mut spare = vec![
            Puzzle::Key,
            Puzzle::Key,
            Puzzle::Boss,
            Puzzle::Levers,
            Puzzle::Chute,
            Puzzle::Teleporter,
            Puzzle::Socket,
            Puzzle::TwoOfThree,
            Puzzle::InOrder,
        ];
        spare.retain(|puzzle| !hand.contains(puzzle));
        rng.shuffle(&mut spare);
        hand.extend(spare);
        hand.truncate((rooms * 2 / 3).clamp(fewest, Self::MOST));
        rng.shuffle(&mut hand);
        self.dealt += 1;
        hand
    }
}
