//! Not offered. This is how the binary, the tests, the benchmarks and the fuzz targets get in.
//! Anything here may change or go in any release.

pub use crate::cli::main;

pub mod sheet {
    pub use crate::sheet::*;
}
pub mod text {
    pub use crate::text::*;
}
pub mod plan {
    pub use crate::plan::*;
}
pub mod travel {
    pub use crate::travel::*;
}
pub mod edit {
    pub use crate::edit::*;
}
pub mod checks {
    pub use crate::checks::*;
}
pub mod compare {
    pub use crate::compare::*;
}
pub mod merge {
    pub use crate::merge::*;
}
pub mod generate {
    pub use crate::generate::*;
}
pub mod look {
    pub use crate::look::*;
}
pub mod sight {
    pub use crate::sight::*;
}
pub mod store {
    pub use crate::store::*;
}
pub mod exchange {
    pub use crate::exchange::*;
}
pub mod editor {
    pub use crate::editor::*;
}
pub mod session {
    pub use crate::session::*;
}
pub mod screen {
    pub use crate::ui::screen::*;
}
