//! A floor while layers are being painted on it.

use crate::sheet::{Floor, Place, Rect, Size, Square, Terrain};

pub(crate) struct FloorCanvas {
    pub floor: Floor,
    /// `None` where nothing has been painted.
    squares: Vec<Option<Terrain>>,
    /// The squares that have a thing painted on them, and so are no empty rock.
    under_things: Vec<Square>,
}

impl FloorCanvas {
    pub(super) fn new(size: Size) -> Self {
        Self { floor: Floor::new(size), squares: vec![None; size.area()], under_things: Vec::new() }
    }

    pub(crate) fn place(&self, square: Square) -> Place {
        square.on(self.floor.handle)
    }

    pub(crate) fn get(&self, square: Square) -> Option<Terrain> {
        self.squares[self.floor.size().index(square)?]
    }

    /// Rock wins over water and water over floor, in whatever order the layers come. Beyond the
    /// edge, nothing happens.
    #[inline]
    pub(crate) fn paint(&mut self, square: Square, terrain: Terrain) {
        let Some(index) = self.floor.size().index(square) else { return };
        if terrain == Terrain::Rock || matches!(self.squares[index], None | Some(Terrain::Floor)) {
            self.squares[index] = Some(terrain);
        }
    }

    /// As [`FloorCanvas::paint`], for what is known to lie on top: a bridge covers the water under
    /// it.
    #[inline]
    pub(crate) fn cover(&mut self, square: Square, terrain: Terrain) {
        if let Some(index) =
            self.floor.size().index(square).filter(|it| self.squares[*it] != Some(Terrain::Rock))
        {
            self.squares[index] = Some(terrain);
        }
    }

    /// Keeps a square from being empty rock, without counting it as painted floor in the guess
    /// about those.
    pub(crate) fn keep_open(&mut self, square: Square) {
        self.under_things.push(square);
    }

    /// The number of squares that [`FloorCanvas::fill`] would visit.
    pub(crate) fn area_within(&self, area: Rect) -> usize {
        area.intersection(self.floor.bounds()).map_or(0, |inside| inside.size().area())
    }

    pub(crate) fn squares_within(&self, area: Rect) -> impl Iterator<Item = Square> + use<> {
        area.intersection(self.floor.bounds()).into_iter().flat_map(Rect::squares)
    }

    pub(crate) fn fill(&mut self, area: Rect, terrain: Terrain) {
        for square in self.squares_within(area) {
            self.paint(square, terrain);
        }
    }

    pub(crate) fn has_rock(&self) -> bool {
        self.squares.contains(&Some(Terrain::Rock))
    }

    /// What the unpainted squares probably are, if there are any. Where floor is painted up to the
    /// walls they are the rock outside; where there is no floor, or only a scatter of it, they are
    /// the floor itself.
    pub(crate) fn guess_empty(&self) -> Option<Terrain> {
        let count = |wanted| self.squares.iter().filter(|square| **square == wanted).count();
        if !self.squares.contains(&None) {
            return None;
        }
        let floor = count(Some(Terrain::Floor));
        let rock = count(Some(Terrain::Rock));
        let floor_beside = |wanted| {
            let painted = self
                .floor
                .bounds()
                .squares()
                .filter(|square| self.get(*square) == Some(Terrain::Floor));
            painted
                .flat_map(Square::sides)
                .filter(|side| self.floor.contains(*side) && self.get(*side) == wanted)
                .count()
        };
        let is_scatter = floor < rock && floor_beside(None) > floor_beside(Some(Terrain::Rock));
        Some(if floor == 0 || is_scatter { Terrain::Floor } else { Terrain::Rock })
    }

    pub(crate) fn into_floor(mut self, empty: Terrain) -> Floor {
        for square in
            std::mem::take(&mut self.under_things).into_iter().filter(|_| empty == Terrain::Rock)
        {
            self.paint(square, Terrain::Floor);
        }
        for (y, row) in (0..).zip(self.squares.chunks(self.floor.size().width as usize)) {
            let mut x = 0;
            for run in row.chunk_by(|left, right| left == right) {
                let start = x;
                x += run.len() as i32;
                self.floor.grid.fill(y, start..x, run[0].unwrap_or(empty).into());
            }
        }
        self.floor
    }
}
