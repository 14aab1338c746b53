//! What a merge could not decide. A conflict is written on a thing, so that it follows growth,
//! moves and undo as the thing does. One that is about squares, a floor or the sheet stands on a
//! note of its own.
//!
//! The sheet itself holds our version, and the conflict holds theirs.

use serde::{Deserialize, Serialize};
use toml::{Table, Value};

use super::{Axis, Direction, Ground, Kind, Length, Offset, Place, Side, Square, Thing, limits};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(tag = "about", rename_all = "kebab-case", deny_unknown_fields)]
pub enum Conflict {
    /// A patch of squares that the two sides drew differently.
    Squares {
        runs: Vec<ClashingRun>,
    },
    /// Some edges near each other, on each of which only one side has a thin wall.
    Walls {
        edges: Vec<ClashingEdge>,
    },
    /// A side deleted rows or columns on which the other side has drawn. They are still there, and
    /// the note is on the first of them.
    Lines {
        deleted_by: MergeSide,
        of: LineSort,
        count: u16,
    },
    /// A key that the two sides gave different values. `None` is a key that is left out.
    Key {
        of: ConflictScope,
        path: Vec<String>,
        ours: Option<Value>,
        theirs: Option<Value>,
    },
    /// This thing or floor is whole as one side has it. The other side's version has the same
    /// `pair`, unless that side deleted it.
    Version {
        of: ConflictScope,
        side: MergeSide,
        pair: u32,
    },
    /// A side placed or pointed this thing where the other side may have moved the squares.
    /// The thing is as that side left it. Had it gone with them, it would be `shift` further on,
    /// and have the `turned` keys.
    LeftBehind {
        side: MergeSide,
        #[serde(default, skip_serializing_if = "Upheaval::is_block")]
        by: Upheaval,
        #[serde(default)]
        shift: [i32; 2],
        #[serde(default, skip_serializing_if = "Table::is_empty")]
        turned: Table,
    },
    /// A side added this floor, and tied it to one on which the other side has moved squares.
    FloorLeftBehind {
        side: MergeSide,
        #[serde(default, skip_serializing_if = "Upheaval::is_block")]
        by: Upheaval,
    },
    /// The floors by their numbers in the merged sheet, in the order that their side has them.
    FloorOrder {
        theirs: Vec<usize>,
    },
    Expect {
        ours: Option<Table>,
        theirs: Option<Table>,
    },
}

/// What a conflict is in: the thing that holds it, that thing's floor, or the whole sheet.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum ConflictScope {
    Thing,
    Floor,
    Sheet,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum MergeSide {
    Ours,
    Theirs,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum LineSort {
    Rows,
    Columns,
}

/// How a side has moved some of a floor's squares.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Upheaval {
    /// It shifted, flipped or turned a block.
    #[default]
    Block,
    /// It inserted or deleted rows or columns.
    Lines,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ClashingEdge {
    /// From the note's square to the one that holds the edge.
    offset: [i16; 2],
    side: HeldSide,
    /// The side of the merge that has the wall.
    wall_in: MergeSide,
}

/// One of the two edges that a square holds.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
enum HeldSide {
    West,
    South,
}

/// An edge, and the only side of the merge that has a thin wall there.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct WallClash {
    pub edge: Side,
    pub wall_in: MergeSide,
}

/// Some squares of one row that clash in the same way.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ClashingRun {
    /// From the note's square to the first of them.
    pub offset: [i16; 2],
    pub length: u16,
    pub ours: Ground,
    pub theirs: Ground,
}

/// One square of a patch, with the two versions of it.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Clash {
    pub square: Square,
    pub ours: Ground,
    pub theirs: Ground,
}

/// A [`Ground`] as a conflict writes it.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct WrittenGround {
    square: String,
    height: f64,
    ceiling: f64,
}

impl Conflict {
    /// The key of a thing that lists its conflicts.
    pub(crate) const KEY: &str = "merge_conflict";

    pub(crate) fn read_list(value: &Value) -> Option<Vec<Self>> {
        value.clone().try_into().ok().filter(|list: &Vec<Self>| !list.is_empty())
    }

    pub(crate) fn write_list(list: &[Self]) -> Option<Value> {
        (!list.is_empty())
            .then(|| Value::try_from(list).expect("a conflict is made of TOML's own types"))
    }

    /// The conflict for some squares in reading order, and the square for its note. `None` if there
    /// are no squares.
    pub(crate) fn of_squares(clashes: impl IntoIterator<Item = Clash>) -> Option<(Square, Self)> {
        let mut clashes = clashes.into_iter().peekable();
        let first = clashes.peek()?.square;
        Some((first, Self::squares_from(first, clashes)))
    }

    /// The same, for a note that is at `first`.
    pub(crate) fn squares_from(first: Square, clashes: impl Iterator<Item = Clash>) -> Self {
        let mut runs = Vec::<ClashingRun>::new();
        for Clash { square, ours, theirs } in clashes {
            let offset = [square.x - first.x, square.y - first.y].map(|by| by as i16);
            match runs.last_mut() {
                Some(run)
                    if run.end() == offset.map(i32::from)
                        && (run.ours, run.theirs) == (ours, theirs) =>
                {
                    run.length += 1
                }
                _ => runs.push(ClashingRun { offset, length: 1, ours, theirs }),
            }
        }
        Self::Squares { runs }
    }

    /// The squares of a patch whose note is at `note`. Other conflicts have none.
    pub(crate) fn clashes(&self, note: Square) -> impl Iterator<Item = Clash> {
        let runs = if let Self::Squares { runs } = self { runs.as_slice() } else { &[] };
        let squares =
            runs.iter().flat_map(move |&ClashingRun { offset: [x, y], length, ours, theirs }| {
                let first = note + Offset { x: x.into(), y: y.into() };
                (0..length.into()).map(move |x| Clash {
                    square: first + Offset { x, y: 0 },
                    ours,
                    theirs,
                })
            });
        squares.take(limits::SIDE.pow(2) as usize)
    }

    /// The conflict for some edges, and the square for its note. `None` if there are no edges.
    pub(crate) fn of_walls(clashes: &[WallClash]) -> Option<(Square, Self)> {
        let first = clashes.first()?.edge.as_stored().square;
        Some((first, Self::walls_from(first, clashes.iter().copied())))
    }

    /// The same, for a note that is at `first`.
    pub(crate) fn walls_from(first: Square, clashes: impl Iterator<Item = WallClash>) -> Self {
        let mut edges = Vec::new();
        for WallClash { edge, wall_in } in clashes {
            let Side { square, direction } = edge.as_stored();
            let offset = [square.x - first.x, square.y - first.y].map(|by| by as i16);
            let side = if direction == Direction::West { HeldSide::West } else { HeldSide::South };
            edges.push(ClashingEdge { offset, side, wall_in });
        }
        Self::Walls { edges }
    }

    /// The edges of a conflict about walls whose note is at `note`. Other conflicts have none.
    pub(crate) fn wall_clashes(&self, note: Square) -> impl Iterator<Item = WallClash> {
        let edges = if let Self::Walls { edges } = self { edges.as_slice() } else { &[] };
        edges.iter().map(move |&ClashingEdge { offset: [x, y], side, wall_in }| {
            let square = note + Offset { x: x.into(), y: y.into() };
            let direction = if side == HeldSide::West { Direction::West } else { Direction::South };
            WallClash { edge: square.side(direction), wall_in }
        })
    }

    /// Where a thing that was left behind on `square` would be, had it gone with the block.
    pub(crate) fn carried_square(square: Square, [x, y]: [i32; 2]) -> Square {
        Square::new(square.x.saturating_add(x), square.y.saturating_add(y))
    }

    /// Whether it is about the thing that holds it. Otherwise that thing is there only to hold it.
    pub(crate) fn is_about_its_thing(&self) -> bool {
        matches!(
            self,
            Self::LeftBehind { .. }
                | Self::Key { of: ConflictScope::Thing, .. }
                | Self::Version { of: ConflictScope::Thing, .. }
        )
    }

    /// A note that holds it.
    pub(crate) fn on_note(self, place: Place) -> Thing {
        Thing { conflicts: vec![self], ..Thing::new(Kind::Note, place) }
    }
}

impl LineSort {
    pub(crate) fn along(axis: Axis) -> Self {
        if axis == Axis::Y { Self::Rows } else { Self::Columns }
    }

    pub(crate) fn axis(self) -> Axis {
        if self == Self::Rows { Axis::Y } else { Axis::X }
    }
}

impl Upheaval {
    #[expect(clippy::trivially_copy_pass_by_ref, reason = "serde calls it with a reference")]
    fn is_block(&self) -> bool {
        *self == Self::Block
    }
}

impl ClashingRun {
    /// The offset of the square after its last.
    fn end(self) -> [i32; 2] {
        [i32::from(self.offset[0]) + i32::from(self.length), self.offset[1].into()]
    }
}

impl MergeSide {
    pub(crate) const BOTH: [Self; 2] = [Self::Ours, Self::Theirs];

    pub fn name(self) -> &'static str {
        self.pick("ours", "theirs")
    }

    pub fn other(self) -> Self {
        self.pick(Self::Theirs, Self::Ours)
    }

    pub fn pick<T>(self, ours: T, theirs: T) -> T {
        if self == Self::Ours { ours } else { theirs }
    }
}

impl From<Ground> for WrittenGround {
    fn from(Ground { terrain, height, ceiling }: Ground) -> Self {
        Self {
            square: terrain.name().to_owned(),
            height: height.in_metres(),
            ceiling: ceiling.in_metres(),
        }
    }
}

impl TryFrom<WrittenGround> for Ground {
    type Error = String;

    fn try_from(WrittenGround { square, height, ceiling }: WrittenGround) -> Result<Self, String> {
        Ok(Self {
            terrain: square.parse()?,
            height: Length::from_metres(height)?,
            ceiling: Length::from_metres(ceiling)?,
        })
    }
}
