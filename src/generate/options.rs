//! The generator's options.

use crate::edit::Refusal;
use crate::sheet::limits::{self, Limit};
use crate::sheet::room_kind::RoomKind;
use crate::sheet::{Size, words};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Options {
    pub seed: u64,
    pub floors: usize,
    /// Where each floor starts. It grows wherever a tunnel is dug past its edge.
    pub size: Size,
    /// Whether it uses mechanisms and logic.
    pub puzzles: bool,
    /// Whether the locks of its puzzles take the same three types of key on every floor.
    pub shared_keys: bool,
}

impl Options {
    pub(crate) const USUAL_FLOORS: usize = 1;
    pub const USUAL_SIZE: Size = Size::new(48, 32);

    /// The smallest room, with its walls.
    const SHORTEST_SIDE: i32 = *RoomKind::SIDES.start() + 2;
    /// About how many squares a floor has for each thing, under the built-in rules.
    const SQUARES_A_THING: usize = 36;

    /// The usual floors and size, without puzzles.
    pub fn new(seed: u64) -> Self {
        Self {
            seed,
            floors: Self::USUAL_FLOORS,
            size: Self::USUAL_SIZE,
            puzzles: false,
            shared_keys: false,
        }
    }

    /// The command that makes this dungeon. It spells out every option, so that it outlives a
    /// change of defaults.
    pub fn command(&self) -> String {
        let puzzles = if self.puzzles { " --puzzles" } else { "" };
        let shared_keys = if self.shared_keys { " --shared-keys" } else { "" };
        format!(
            "crawlspace generate --seed {} --floors {} --size {}{puzzles}{shared_keys}",
            self.seed, self.floors, self.size
        )
    }

    /// Rejects options that no seed could satisfy, before any work is done.
    pub(super) fn validate(&self) -> Result<(), Refusal> {
        let Self { floors, size, .. } = *self;
        let least = Self::SHORTEST_SIDE;
        if self.shared_keys && !self.puzzles {
            return Err("only a dungeon with puzzles has types of key to share".to_owned());
        }
        if floors == 0 {
            return Err("a dungeon needs at least 1 floor".to_owned());
        }
        if floors > limits::FLOORS {
            return Err(format!("{floors} floors are {}", Limit::Floors));
        }
        if size.width.min(size.height) < least {
            return Err(format!(
                "a floor of {size} is too small for a room and its walls: the least is \
                 {least}x{least}"
            ));
        }
        limits::check_floor(size, 0).map_err(|limit| format!("a floor of {size} is {limit}"))?;
        let things = floors * size.area() / Self::SQUARES_A_THING;
        if things > limits::THINGS {
            let asked = words::count(floors, "floor");
            return Err(format!(
                "{asked} of {size} would hold about {things} things, which is {}",
                Limit::Things
            ));
        }
        Ok(())
    }
}
