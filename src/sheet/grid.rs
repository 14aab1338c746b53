//! A floor's squares, in chunks that snapshots share.

use std::ops::Range;
use std::sync::{Arc, LazyLock, OnceLock};

use super::{Layer, Mark, Rect, Size, Square, Terrain, Walls};

const CHUNK_SIDE: usize = 32;
type Cells = [Packed; CHUNK_SIDE * CHUNK_SIDE];

#[derive(Debug, Clone)]
struct Chunk {
    cells: Cells,
    /// Each cell that it has, once. It is worked out when it is first asked for.
    kinds: OnceLock<Vec<Packed>>,
}

/// The chunk that every stretch of untouched rock shares.
static ROCK: LazyLock<Arc<Chunk>> = LazyLock::new(|| Chunk::new([Packed::default(); _]));

/// One square's character in the map and in each layer. The default is plain rock.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Cell {
    pub terrain: Terrain,
    pub height: Mark,
    pub ceiling: Mark,
    pub walls: Walls,
}

/// A [`Cell`] in one word, which takes half the memory and compares in one instruction.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
struct Packed(u32);

/// A rectangle of cells with rock all round it. Cloning costs one pointer a chunk.
#[derive(Debug, Clone)]
pub struct Grid {
    size: Size,
    chunks_across: usize,
    chunks: Vec<Arc<Chunk>>,
    /// Whether any cell has ever been air, and whether any has had a wall. Most floors have
    /// neither, and need not be looked through for them.
    has_had_air: bool,
    has_had_walls: bool,
}

impl From<Terrain> for Cell {
    /// With the default height and ceiling.
    fn from(terrain: Terrain) -> Self {
        Self { terrain, ..Self::default() }
    }
}

impl Cell {
    pub(crate) fn mark(self, layer: Layer) -> Mark {
        if layer == Layer::Heights { self.height } else { self.ceiling }
    }

    pub(crate) fn mark_mut(&mut self, layer: Layer) -> &mut Mark {
        if layer == Layer::Heights { &mut self.height } else { &mut self.ceiling }
    }
}

impl Packed {
    const TERRAIN: u32 = 0xf;
    const MARK: u32 = 0xfff;
    const WEST_WALL: u32 = 1 << 28;
    const SOUTH_WALL: u32 = 1 << 29;

    const fn shift(layer: Layer) -> u32 {
        4 + 12 * layer as u32
    }
}

impl From<Cell> for Packed {
    #[inline]
    fn from(cell: Cell) -> Self {
        let [height, ceiling] =
            Layer::ALL.map(|layer| u32::from(cell.mark(layer).0) << Self::shift(layer));
        let west = Self::WEST_WALL * u32::from(cell.walls.west);
        let south = Self::SOUTH_WALL * u32::from(cell.walls.south);
        Self(cell.terrain.index() as u32 | height | ceiling | west | south)
    }
}

impl From<Packed> for Cell {
    #[inline]
    fn from(Packed(word): Packed) -> Self {
        let terrain =
            Terrain::ALL.get((word & Packed::TERRAIN) as usize).copied().unwrap_or_default();
        let mark = |layer| Mark((word >> Packed::shift(layer) & Packed::MARK) as u16);
        let walls =
            Walls { west: word & Packed::WEST_WALL != 0, south: word & Packed::SOUTH_WALL != 0 };
        Self { terrain, height: mark(Layer::Heights), ceiling: mark(Layer::Ceilings), walls }
    }
}

impl Chunk {
    fn new(cells: Cells) -> Arc<Self> {
        Arc::new(Self { cells, kinds: OnceLock::new() })
    }

    fn cells_mut(chunk: &mut Arc<Self>) -> &mut Cells {
        let chunk = Arc::make_mut(chunk);
        chunk.kinds.take();
        &mut chunk.cells
    }

    fn kinds(&self) -> &[Packed] {
        self.kinds.get_or_init(|| {
            let mut kinds: Vec<_> = self.cells.chunk_by(PartialEq::eq).map(|run| run[0]).collect();
            kinds.sort_unstable_by_key(|packed| packed.0);
            kinds.dedup();
            kinds.shrink_to_fit();
            kinds
        })
    }
}

impl Grid {
    /// Solid rock.
    pub fn new(size: Size) -> Self {
        let chunks_across = (size.width as usize).div_ceil(CHUNK_SIDE);
        let count = chunks_across * (size.height as usize).div_ceil(CHUNK_SIDE);
        let chunks = vec![Arc::clone(&ROCK); count];
        Self { size, chunks_across, chunks, has_had_air: false, has_had_walls: false }
    }

    /// Asks `cell_at` for every square.
    pub(crate) fn from_fn(size: Size, cell_at: impl Fn(Square) -> Cell) -> Self {
        let mut grid = Self::new(size);
        for index in 0..grid.chunks.len() {
            let area = grid.area_of_chunk(index);
            let mut chunk = ROCK.cells;
            for (y, row) in (area.first.y..size.height).zip(chunk.chunks_mut(CHUNK_SIDE)) {
                for (x, packed) in (area.first.x..size.width).zip(row) {
                    let cell = cell_at(Square::new(x, y));
                    grid.note(cell);
                    *packed = cell.into();
                }
            }
            if chunk != ROCK.cells {
                grid.chunks[index] = Chunk::new(chunk);
            }
        }
        grid
    }

    fn note(&mut self, cell: Cell) {
        self.has_had_air |= cell.terrain == Terrain::Air;
        self.has_had_walls |= cell.walls != Walls::NONE;
    }

    /// False only if no square is air.
    #[inline]
    pub(crate) fn may_have_air(&self) -> bool {
        self.has_had_air
    }

    /// False only if no square holds a thin wall.
    #[inline]
    pub(crate) fn may_have_walls(&self) -> bool {
        self.has_had_walls
    }

    /// The bytes that it takes, if it shares nothing.
    pub(crate) fn footprint(&self) -> usize {
        let touched = self.chunks.iter().filter(|chunk| !Arc::ptr_eq(chunk, &ROCK));
        size_of_val(&*self.chunks) + touched.count() * size_of::<Chunk>()
    }

    #[inline]
    pub fn size(&self) -> Size {
        self.size
    }

    #[inline]
    pub fn get(&self, square: Square) -> Cell {
        self.locate(square)
            .map_or_else(Cell::default, |(chunk, cell)| self.chunks[chunk].cells[cell].into())
    }

    /// Does nothing beyond the edge.
    pub fn set(&mut self, square: Square, cell: Cell) {
        self.note(cell);
        if let Some((chunk, index)) = self.locate(square)
            && self.chunks[chunk].cells[index] != cell.into()
        {
            Chunk::cells_mut(&mut self.chunks[chunk])[index] = cell.into();
        }
    }

    /// Each cell that it has, perhaps more than once. This does not visit every square.
    pub(crate) fn kinds_of_cell(&self) -> impl Iterator<Item = Cell> {
        self.chunks.iter().flat_map(|chunk| chunk.kinds()).map(|packed| Cell::from(*packed))
    }

    /// The cells of row `y`, west to east; none beyond the edge.
    pub fn row(&self, y: i32) -> impl Iterator<Item = Cell> {
        self.pieces_of_row(y).flatten().map(|packed| Cell::from(*packed))
    }

    /// Row `y` as its stretches of equal cells, each with its columns. Most floors have far fewer
    /// of these than squares.
    pub fn runs(&self, y: i32) -> impl Iterator<Item = (Range<i32>, Cell)> {
        let mut pieces = self.pieces_of_row(y);
        let mut x = 0;
        let mut rest = pieces.next().unwrap_or_default();
        std::iter::from_fn(move || {
            let start = x;
            let like = *rest.first()?;
            while rest.first() == Some(&like) {
                let length = rest.iter().position(|other| *other != like).unwrap_or(rest.len());
                x += length as i32;
                rest = if length < rest.len() {
                    &rest[length..]
                } else {
                    pieces.next().unwrap_or_default()
                };
            }
            Some((start..x, like.into()))
        })
    }

    /// The column after the stretch of equal cells that starts at `first`, looking no further east
    /// than `end`.
    pub(crate) fn end_of_run(&self, first: Square, end: i32) -> i32 {
        let packed = |x| {
            self.locate(Square::new(x, first.y)).map(|(chunk, cell)| self.chunks[chunk].cells[cell])
        };
        let like = packed(first.x);
        (first.x + 1..end).find(|x| packed(*x) != like).unwrap_or(end)
    }

    /// Gives some columns of row `y` one cell. Whatever lies beyond the edge is passed over.
    pub(crate) fn fill(&mut self, y: i32, columns: Range<i32>, cell: Cell) {
        self.note(cell);
        self.write(y, columns, Packed::from(cell), u32::MAX);
    }

    /// Like [`Grid::fill`], for one layer alone.
    pub(crate) fn fill_layer(&mut self, y: i32, columns: Range<i32>, layer: Layer, mark: Mark) {
        let shift = Packed::shift(layer);
        self.write(y, columns, Packed(u32::from(mark.0) << shift), Packed::MARK << shift);
    }

    /// Like [`Grid::fill`], for the thin walls alone.
    pub(crate) fn fill_walls(&mut self, y: i32, columns: Range<i32>, walls: Walls) {
        let cell = Cell { walls, ..Cell::default() };
        self.note(cell);
        self.write(y, columns, cell.into(), Packed::WEST_WALL | Packed::SOUTH_WALL);
    }

    /// The square with a floor that is nearest to `from` in a straight line; of several, the first
    /// in reading order.
    pub(crate) fn nearest_open(&self, from: Square) -> Option<Square> {
        let distance = |square: Square| {
            i64::from(square.x - from.x).pow(2) + i64::from(square.y - from.y).pow(2)
        };
        let touched =
            self.chunks.iter().enumerate().filter(|(_, chunk)| !Arc::ptr_eq(chunk, &ROCK));
        let mut areas: Vec<_> = touched.map(|(index, _)| self.area_of_chunk(index)).collect();
        areas.sort_by_cached_key(|area| distance(area.clamp(from)));
        let mut best: Option<(i64, Square)> = None;
        for area in areas {
            if best.is_some_and(|(nearest, _)| nearest < distance(area.clamp(from))) {
                break;
            }
            let open = area.squares().filter(|square| {
                !matches!(self.get(*square).terrain, Terrain::Rock | Terrain::Air)
            });
            best = open.map(|square| (distance(square), square)).chain(best).min();
        }
        best.map(|(_, square)| square)
    }

    fn area_of_chunk(&self, index: usize) -> Rect {
        let [x, y] = [index % self.chunks_across, index / self.chunks_across]
            .map(|at| (at * CHUNK_SIDE) as i32);
        Rect::sized(Square::new(x, y), Size::new(CHUNK_SIDE as i32, CHUNK_SIDE as i32))
    }

    /// Writes the bits of `mask`, a chunk at a time.
    fn write(&mut self, y: i32, columns: Range<i32>, Packed(bits): Packed, mask: u32) {
        let mut x = columns.start.max(0);
        let end = columns.end.min(self.size.width);
        while let Some((chunk, first)) = self.locate(Square::new(x, y)).filter(|_| x < end) {
            let cells = first..first + (CHUNK_SIDE - first % CHUNK_SIDE).min((end - x) as usize);
            x += cells.len() as i32;
            // A chunk that would stay as it is stays shared.
            let chunk = &mut self.chunks[chunk];
            if chunk.cells[cells.clone()].iter().any(|old| old.0 & mask != bits) {
                for old in &mut Chunk::cells_mut(chunk)[cells] {
                    old.0 = old.0 & !mask | bits;
                }
            }
        }
    }

    /// Row `y`, a chunk at a time.
    fn pieces_of_row(&self, y: i32) -> impl Iterator<Item = &[Packed]> {
        let width = self.size.width as usize;
        let found = self.locate(Square::new(0, y));
        let (chunks, cell) =
            found.map_or((&[][..], 0), |(first, cell)| (&self.chunks[first..], cell));
        let starts = (0..width).step_by(CHUNK_SIDE);
        starts
            .zip(chunks)
            .map(move |(x, chunk)| &chunk.cells[cell..cell + CHUNK_SIDE.min(width - x)])
    }

    #[inline]
    fn locate(&self, square: Square) -> Option<(usize, usize)> {
        self.size.index(square)?;
        let x = square.x as usize;
        let y = square.y as usize;
        Some((
            y / CHUNK_SIDE * self.chunks_across + x / CHUNK_SIDE,
            y % CHUNK_SIDE * CHUNK_SIDE + x % CHUNK_SIDE,
        ))
    }
}
