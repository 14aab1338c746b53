//! Why a map cannot be imported, and in which part of it.

use crate::exchange::xml::XmlError;
use crate::sheet::limits::Limit;
use crate::sheet::words::quoted;
use crate::sheet::{KeyError, Square, ValueError};

#[derive(Debug, thiserror::Error)]
pub(crate) enum ImportError {
    /// A fault that its importer has put into words.
    #[error("{0}")]
    Refused(String),
    #[error(transparent)]
    Limit(#[from] Limit),
    #[error(transparent)]
    Value(#[from] ValueError),
    #[error(transparent)]
    Key(#[from] KeyError),
    #[error(transparent)]
    Xml(#[from] XmlError),
    /// A fault in one part of the map. Parts nest, as a layer does in a level.
    #[error("{part}: {cause}")]
    Within { part: MapPart, cause: Box<ImportError> },
    /// A tileset cannot be read, and nothing else says which tiles are walls.
    #[error("{0}; with --walls, the map is read without it")]
    NeedsTileset(Box<ImportError>),
}

/// A part of what is being imported, as an error names it.
#[derive(Debug, thiserror::Error)]
pub(crate) enum MapPart {
    /// A file that the map names. `role` is what the file is to the map, such as `tileset`.
    #[error("its {role} {}", quoted(path))]
    File { role: String, path: String },
    #[error("its project")]
    Project,
    #[error("--legend")]
    Legend,
    #[error("a map of {width}x{height}")]
    Size { width: i64, height: i64 },
    #[error("line {0}")]
    Line(usize),
    #[error("level {}", quoted(.0))]
    Level(String),
    #[error("layer {}", quoted(.0))]
    Layer(String),
    #[error("tile {0}")]
    Tile(u32),
    #[error("object {0}")]
    Object(u32),
    /// A thing that is painted as a tile, and so is no object.
    #[error("{kind} at {at}")]
    Thing { kind: String, at: Square },
    #[error("the room at {0}")]
    Room(Square),
}

impl MapPart {
    /// The error for a fault in this part.
    pub(crate) fn error(self, cause: impl Into<ImportError>) -> ImportError {
        ImportError::Within { part: self, cause: Box::new(cause.into()) }
    }
}

impl From<String> for ImportError {
    fn from(cause: String) -> Self {
        Self::Refused(cause)
    }
}

impl From<&str> for ImportError {
    fn from(cause: &str) -> Self {
        Self::Refused(cause.to_owned())
    }
}
