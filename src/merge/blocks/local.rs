//! A block is found in the base's floors and squares. A **local** block is the same block in the
//! floors and squares of one version, which may have grown or been cropped.

use crate::compare::{FloorPair, MovedBlock};
use crate::edit::Motion;
use crate::plan::Door;
use crate::sheet::{FloorKey, Offset, Rect, Sheet, Square, Thing};

#[derive(Clone, Copy)]
pub(crate) struct LocalBlock<'a> {
    pub in_base: &'a MovedBlock,
    pub from: FloorKey,
    pub to: FloorKey,
    pub motion: Motion,
    /// What to add to a square of the base's floor that the block came from.
    shift: Offset,
}

impl<'a> LocalBlock<'a> {
    /// `floors` pairs the base's floors with those of the version. The result is `None` if the
    /// version lacks the floor that the block came from. If it lacks the floor that the block went
    /// to, the block is taken to have stayed on its own floor.
    pub(crate) fn of(block: &'a MovedBlock, floors: &[FloorPair]) -> Option<Self> {
        let from = floors.iter().find(|pair| pair.old == block.from)?;
        let to = floors.iter().find(|pair| Some(pair.old) == block.to).unwrap_or(from);
        let motion = block.motion.between_shifted(from.shift, to.shift);
        Some(Self { in_base: block, from: from.new, to: to.new, motion, shift: from.shift })
    }

    pub(crate) fn is_sure(&self) -> bool {
        self.in_base.is_sure
    }

    pub(crate) fn area(&self) -> Rect {
        self.in_base.area.shifted(self.shift)
    }

    pub(crate) fn landing(&self) -> Rect {
        self.motion.rect(self.area())
    }

    /// The base's square for a square of the floor that the block came from.
    pub(crate) fn square_in_base(&self, square: Square) -> Square {
        square + -self.shift
    }

    pub(crate) fn holds(&self, square: Square) -> bool {
        self.area().contains(square)
    }

    /// Whether a square is in the block's area or in its reach.
    pub(crate) fn may_hold(&self, square: Square) -> bool {
        self.in_base.may_have_held(self.square_in_base(square))
    }
}

/// A thing of `sheet` as the editor would leave it after moving some blocks. For a square of the
/// thing's floor, `block_at` gives the block that holds it.
pub(crate) fn carried_thing<'a>(
    sheet: &Sheet,
    thing: &Thing,
    block_at: impl Fn(Square) -> Option<LocalBlock<'a>>,
) -> Thing {
    let mut carried = thing.clone();
    if let Some(block) = block_at(thing.at) {
        let span = sheet.floor(thing.floor).and_then(|floor| Door::given_span(floor, thing));
        block.motion.carry(&mut carried, span);
        carried.floor = block.to;
    }
    // A field can name only squares of the thing's own floor, so it cannot follow a block that went
    // to another.
    let floor = carried.floor;
    carried.move_own_squares(|square| match block_at(square) {
        Some(block) if block.to == floor => block.motion.square(square),
        _ => square,
    });
    carried
}
