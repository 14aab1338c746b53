//! One floor of a sheet.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::conflict::WrittenGround;
use super::{
    Cell, FloorKey, Grid, Layer, LayerKey, Length, Letter, Mark, Offset, Rect, SheetFormat, Size,
    Square, Terrain, Walls, value,
};

#[derive(Debug, Clone)]
pub struct Floor {
    pub handle: FloorKey,
    pub heading: Heading,
    pub key: LayerKey,
    pub grid: Grid,
    /// How far growing and cropping have moved the squares since they were read, so that saving
    /// finds their old rows.
    pub shift_since_read: Offset,
    /// Keys of its table that the format does not know.
    pub unknown: toml::Table,
}

/// What a floor says about itself, apart from its squares.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Heading {
    pub name: Option<String>,
    /// 0 is a building's ground storey.
    pub storey: Option<i32>,
    pub ceiling: Option<Length>,
}

/// A square with its layers looked up.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(into = "WrittenGround", try_from = "WrittenGround")]
pub struct Ground {
    pub terrain: Terrain,
    pub height: Length,
    /// As the layer has it. A crawl ignores it; `FloorPlan::ceiling` is the one that bodies meet.
    pub ceiling: Length,
}

impl fmt::Display for Ground {
    /// `water at -0.5 m, ceiling 4.0 m`.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { terrain, height, ceiling } = *self;
        match terrain {
            Terrain::Rock => f.write_str(terrain.name()),
            _ if !terrain.has_ceiling() => write!(f, "{} at {height}", terrain.name()),
            _ if ceiling == Length::SKY => write!(f, "{} at {height}, open sky", terrain.name()),
            _ => write!(f, "{} at {height}, ceiling {ceiling}", terrain.name()),
        }
    }
}

impl Heading {
    /// Its keys as a sheet holds them.
    pub fn to_table(&self) -> toml::Table {
        value::table_of([
            ("name", self.name.as_deref().map(Into::into)),
            ("storey", self.storey.map(Into::into)),
            ("ceiling", self.ceiling.map(|ceiling| ceiling.in_metres().into())),
        ])
    }
}

impl Floor {
    /// Its keys in the newest format.
    pub(crate) const KEYS: [&str; 9] =
        ["name", "storey", "ceiling", "key", "map", "heights", "ceilings", Walls::KEY, "thing"];
    pub(crate) const USUAL_CEILING: Length = Length::metres(4);

    /// A floor of solid rock.
    pub fn new(size: Size) -> Self {
        Self {
            handle: FloorKey::fresh(),
            heading: Heading::default(),
            key: LayerKey::default(),
            grid: Grid::new(size),
            shift_since_read: Offset::default(),
            unknown: toml::Table::new(),
        }
    }

    /// Its heading and its unknown keys, as a sheet holds them.
    pub fn to_table(&self) -> toml::Table {
        self.heading.to_table().into_iter().chain(self.unknown.clone()).collect()
    }

    /// The inverse of [`Floor::to_table`].
    pub(crate) fn set_table(&mut self, mut table: toml::Table) -> Result<(), String> {
        self.heading = Heading {
            name: table.get("name").map(value::text).transpose()?.map(str::to_owned),
            storey: table.get("storey").map(value::storey).transpose()?,
            ceiling: table.get("ceiling").map(value::ceiling).transpose()?,
        };
        // A key that only a later format has is one of the unknown keys.
        table.retain(|key, _| !SheetFormat::default().has_floor_key(key));
        self.unknown = table;
        Ok(())
    }

    /// One room with a ring of rock round it, as a new floor starts.
    pub fn room(size: Size) -> Self {
        let mut floor = Self::new(size);
        for y in 1..size.height - 1 {
            floor.grid.fill(y, 1..size.width - 1, Terrain::Floor.into());
        }
        floor
    }

    #[inline]
    pub fn size(&self) -> Size {
        self.grid.size()
    }

    pub fn bounds(&self) -> Rect {
        Rect::sized(Square::default(), self.size())
    }

    pub fn contains(&self, square: Square) -> bool {
        self.size().index(square).is_some()
    }

    #[inline]
    pub fn terrain(&self, square: Square) -> Terrain {
        self.grid.get(square).terrain
    }

    #[inline]
    pub fn is_open(&self, square: Square) -> bool {
        self.terrain(square).is_open()
    }

    #[inline]
    pub fn height(&self, square: Square) -> Length {
        self.value(Layer::Heights, self.grid.get(square).height)
    }

    #[inline]
    pub fn ground(&self, square: Square) -> Ground {
        self.ground_of(self.grid.get(square))
    }

    #[inline]
    pub fn ground_of(&self, cell: Cell) -> Ground {
        Ground {
            terrain: cell.terrain,
            height: self.value(Layer::Heights, cell.height),
            ceiling: self.value(Layer::Ceilings, cell.ceiling),
        }
    }

    #[inline]
    pub fn is_air(&self, square: Square) -> bool {
        self.grid.may_have_air() && self.terrain(square) == Terrain::Air
    }

    /// Its squares of air, in reading order.
    pub fn air(&self) -> impl Iterator<Item = Square> {
        let rows = if self.grid.may_have_air() { self.size().height } else { 0 };
        (0..rows).flat_map(move |y| {
            let runs = self.grid.runs(y).filter(|(_, cell)| cell.terrain == Terrain::Air);
            runs.flat_map(move |(columns, _)| columns.map(move |x| Square::new(x, y)))
        })
    }

    /// Whether a square is open, or is rock that touches an open one at a side or a corner.
    pub(crate) fn is_open_or_wall(&self, square: Square) -> bool {
        Rect::of(square).widened(1).squares().any(|near| self.is_open(near))
    }

    /// The first and last square of every stretch of open squares. Any rectangle that holds these
    /// holds them all.
    pub(crate) fn ends_of_open_runs(&self) -> impl Iterator<Item = Square> {
        (0..self.size().height).flat_map(move |y| {
            let open = self.grid.runs(y).filter(|(_, cell)| cell.terrain.is_open());
            open.flat_map(move |(columns, _)| {
                [columns.start, columns.end - 1].map(|x| Square::new(x, y))
            })
        })
    }

    /// What a mark means in one of this floor's layers.
    #[inline]
    pub fn value(&self, layer: Layer, mark: Mark) -> Length {
        self.key.value(mark).unwrap_or_else(|| match layer {
            Layer::Heights => Length::ZERO,
            Layer::Ceilings => self.heading.ceiling.unwrap_or(Self::USUAL_CEILING),
        })
    }

    /// A small floor of its own that copies `area`, but with one square changed: somewhere to try a
    /// change out.
    pub(crate) fn excerpt(&self, area: Rect, changed: Square, ground: Ground) -> Self {
        let mut excerpt =
            Self { heading: self.heading.clone(), key: self.key.clone(), ..Self::new(area.size()) };
        let [height, ceiling] = [ground.height, ground.ceiling].map(|value| {
            excerpt.key.letters.push(Letter { character: '?', value });
            Mark::letter(excerpt.key.letters.len() - 1)
        });
        for (square, local) in area.squares().zip(excerpt.bounds().squares()) {
            let cell = if square == changed {
                Cell { terrain: ground.terrain, height, ceiling, ..self.grid.get(square) }
            } else {
                self.grid.get(square)
            };
            excerpt.grid.set(local, cell);
        }
        excerpt
    }

    /// `terrain` with the default height and ceiling.
    pub fn plain(&self, terrain: Terrain) -> Ground {
        Ground {
            terrain,
            height: Length::ZERO,
            ceiling: self.value(Layer::Ceilings, Mark::DEFAULT),
        }
    }
}
