//! A floor's squares, in chunks that snapshots share.

use std::sync::{Arc, LazyLock};

use super::{Layer, Mark, Rect, Size, Square, Terrain};

const CHUNK_SIDE: usize = 32;
type Chunk = [Cell; CHUNK_SIDE * CHUNK_SIDE];

/// The chunk that every stretch of untouched rock shares.
static ROCK: LazyLock<Arc<Chunk>> = LazyLock::new(|| Arc::new([Cell::default(); CHUNK_SIDE * CHUNK_SIDE]));

/// One square's character in each of the three layers. The default is plain rock.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Cell {
    pub terrain: Terrain,
    pub height: Mark,
    pub ceiling: Mark,
}

/// A rectangle of cells with rock all round it. Cloning costs one pointer a chunk.
#[derive(Debug, Clone)]
pub struct Grid {
    size: Size,
    chunks_across: usize,
    chunks: Vec<Arc<Chunk>>,
}

impl Cell {
    pub fn mark(self, layer: Layer) -> Mark {
        if layer == Layer::Heights { self.height } else { self.ceiling }
    }

    pub fn mark_mut(&mut self, layer: Layer) -> &mut Mark {
        if layer == Layer::Heights { &mut self.height } else { &mut self.ceiling }
    }
}

impl Grid {
    /// Solid rock.
    pub fn new(size: Size) -> Self {
        let chunks_across = (size.width as usize).div_ceil(CHUNK_SIDE);
        let count = chunks_across * (size.height as usize).div_ceil(CHUNK_SIDE);
        Self { size, chunks_across, chunks: vec![Arc::clone(&ROCK); count] }
    }

    #[inline]
    pub fn size(&self) -> Size {
        self.size
    }

    #[inline]
    pub fn get(&self, square: Square) -> Cell {
        self.locate(square).map_or_else(Cell::default, |(chunk, cell)| self.chunks[chunk][cell])
    }

    /// Does nothing beyond the edge.
    pub fn set(&mut self, square: Square, cell: Cell) {
        if let Some((chunk, index)) = self.locate(square)
            && self.chunks[chunk][index] != cell
        {
            Arc::make_mut(&mut self.chunks[chunk])[index] = cell;
        }
    }

    /// The cells of row `y`, west to east; none beyond the edge.
    #[inline]
    pub fn row(&self, y: i32) -> impl Iterator<Item = Cell> {
        let found = self.locate(Square::new(0, y));
        let ((first, cell), width) = (found.unwrap_or_default(), found.map_or(0, |_| self.size.width as usize));
        (0..width).map(move |x| self.chunks[first + x / CHUNK_SIDE][cell + x % CHUNK_SIDE])
    }

    /// Writes a row from its west end, a chunk at a time.
    pub fn set_row(&mut self, y: i32, cells: &[Cell]) {
        let Some((first, cell)) = self.locate(Square::new(0, y)) else { return };
        let cells = &cells[..cells.len().min(self.size.width as usize)];
        for (chunk, piece) in self.chunks[first..].iter_mut().zip(cells.chunks(CHUNK_SIDE)) {
            if chunk[cell..cell + piece.len()] != *piece {
                Arc::make_mut(chunk)[cell..cell + piece.len()].copy_from_slice(piece);
            }
        }
    }

    /// The open square nearest to `from` in a straight line; of several, the first in reading order.
    pub fn nearest_open(&self, from: Square) -> Option<Square> {
        let distance = |square: Square| i64::from(square.x - from.x).pow(2) + i64::from(square.y - from.y).pow(2);
        let side = CHUNK_SIDE as i32;
        let touched = self.chunks.iter().enumerate().filter(|(_, chunk)| !Arc::ptr_eq(chunk, &ROCK));
        let corner =
            |index| Square::new((index % self.chunks_across) as i32 * side, (index / self.chunks_across) as i32 * side);
        let mut areas: Vec<_> = touched.map(|(index, _)| Rect::sized(corner(index), Size::new(side, side))).collect();
        areas.sort_by_cached_key(|area| distance(area.clamp(from)));
        let mut best: Option<(i64, Square)> = None;
        for area in areas {
            if best.is_some_and(|(nearest, _)| nearest < distance(area.clamp(from))) {
                break;
            }
            let open = area.squares().filter(|square| self.get(*square).terrain.is_open());
            best = open.map(|square| (distance(square), square)).chain(best).min();
        }
        best.map(|(_, square)| square)
    }

    #[inline]
    fn locate(&self, square: Square) -> Option<(usize, usize)> {
        self.size.index(square)?;
        let (x, y) = (square.x as usize, square.y as usize);
        Some((y / CHUNK_SIDE * self.chunks_across + x / CHUNK_SIDE, y % CHUNK_SIDE * CHUNK_SIDE + x % CHUNK_SIDE))
    }
}
