//! Which part of the floor is on the screen.

use crate::checks::Fault;
use crate::sheet::{Direction, Floor, FloorKey, Offset, Rect, Severity, Size, Square, limits};

#[derive(Debug, Clone)]
pub struct View {
    /// The square at the top left.
    pub corner: Square,
    /// The room that the map has, in the terminal's columns and rows.
    pub room: Size,
    pub zoom: Zoom,
    /// False after the wheel has scrolled away, until the cursor next moves.
    pub follows_cursor: bool,
    pub wants_centring: bool,
    /// The floor that it last followed the cursor on, with its size then.
    pub(in crate::editor) followed: Option<(FloorKey, Size)>,

    /// What a fault's code or severity must hold to be listed.
    pub filter: Option<String>,
    /// Whether the faults that follow from others show too.
    pub is_unfolded: bool,
    /// Whether the map is shaded by the order in which it unlocks.
    pub shows_order: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Zoom {
    /// Six columns and three rows a square, with its metres.
    Close,
    /// Two columns a square.
    Usual,
    /// One column and half a row for this many squares each way.
    Far(i32),
}

impl Default for View {
    fn default() -> Self {
        Self {
            corner: Square::default(),
            room: Size::new(76, 18),
            zoom: Zoom::Usual,
            follows_cursor: true,
            wants_centring: true,
            followed: None,

            filter: None,
            is_unfolded: false,
            shows_order: false,
        }
    }
}

impl View {
    /// The squares that show.
    pub fn visible(&self) -> Rect {
        let far = self.zoom.squares(Offset { x: self.room.width, y: self.room.height });
        Rect::sized(self.corner, Size::new(far.x.max(1), far.y.max(1)))
    }

    /// Scrolls as little as brings the cursor into view with a margin, or centres on it after a far
    /// jump, or when the floor has grown or shrunk.
    pub(crate) fn follow(&mut self, cursor: Square, floor: &Floor) {
        if self.follows_cursor {
            let before = self.followed.replace((floor.handle, floor.size()));
            self.wants_centring |=
                before.is_some_and(|(key, size)| key == floor.handle && size != floor.size());
        }
        let floor = floor.bounds();
        let visible = self.visible();
        let Size { width, height } = visible.size();
        let is_lost = self.follows_cursor && !visible.widened(height / 2).contains(cursor);
        if std::mem::take(&mut self.wants_centring) || is_lost {
            // A floor that fits is centred whole; a larger one shows no more beyond its edge than
            // it must.
            let centred = |at: i32, room: i32, side: i32| {
                if side <= room { (side - room) / 2 } else { (at - room / 2).clamp(0, side - room) }
            };
            let side = floor.size();
            self.corner = Square::new(
                centred(cursor.x, width, side.width),
                centred(cursor.y, height, side.height),
            );
        }
        if self.follows_cursor {
            let keep = |corner: i32, at: i32, room: i32, last: i32| {
                let margin = (room / 5).min(3);
                // The margin is for seeing what lies ahead, and past the edge nothing does.
                let low = (at - margin).max(at.min(0));
                let high = (at + margin).min(at.max(last));
                corner.max(high - room + 1).min(low)
            };
            self.corner = Square::new(
                keep(self.corner.x, cursor.x, width, floor.last.x),
                keep(self.corner.y, cursor.y, height, floor.last.y),
            );
        }
    }

    pub(crate) fn scroll(&mut self, by: Offset) {
        let scale = if let Zoom::Far(squares) = self.zoom { 2 * squares } else { 1 };
        self.corner = Rect::of(Square::default())
            .widened(limits::COORDINATE)
            .clamp(self.corner + by.times(scale));
        self.follows_cursor = false;
    }

    /// Whether a fault is marked on the map. A filter that names a check unfolds that check's
    /// faults.
    pub(crate) fn marks(&self, fault: &Fault) -> bool {
        !fault.is_folded() || self.is_unfolded || self.filter.as_deref() == Some(fault.check.code)
    }

    /// Whether the list shows a fault, and `next` stops at it.
    pub(crate) fn lists(&self, fault: &Fault) -> bool {
        let names = [fault.check.code, Severity::name(fault.severity)];
        self.marks(fault)
            && self
                .filter
                .as_ref()
                .is_none_or(|wanted| names.iter().any(|name| name.contains(wanted.as_str())))
    }
}

impl Zoom {
    /// How many columns and rows lie between the corner and a square this far from it.
    pub(crate) fn cells(self, squares: Offset) -> Offset {
        match self {
            Self::Close => Offset { x: squares.x * 6, y: squares.y * 3 },
            Self::Usual => Offset { x: squares.x * 2, y: squares.y },
            Self::Far(each) => {
                Offset { x: squares.x.div_euclid(each), y: squares.y.div_euclid(2 * each) }
            }
        }
    }

    /// The side of its square that a cell shows, or is nearest to. `None` if it is too far out.
    pub(crate) fn side_at(self, cells: Offset) -> Option<Direction> {
        match self {
            Self::Usual if cells.x % 2 == 0 => Some(Direction::West),
            Self::Usual => Some(Direction::South),
            Self::Close => Some(match (cells.x % 6, cells.y % 3) {
                (0, _) | (..3, 1) => Direction::West,
                (5, _) | (_, 1) => Direction::East,
                (_, 0) => Direction::North,
                _ => Direction::South,
            }),
            Self::Far(_) => None,
        }
    }

    /// The inverse of [`Zoom::cells`].
    pub fn squares(self, cells: Offset) -> Offset {
        match self {
            Self::Close => Offset { x: cells.x.div_euclid(6), y: cells.y.div_euclid(3) },
            Self::Usual => Offset { x: cells.x.div_euclid(2), y: cells.y },
            Self::Far(each) => Offset { x: cells.x * each, y: cells.y * 2 * each },
        }
    }
}
