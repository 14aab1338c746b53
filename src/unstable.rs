//! Not offered. This is how the binary, the tests, the benchmarks and the fuzz targets get in, and
//! it names only what they use. Anything here may change or go in any release.

pub use crate::cli::main;

pub mod sheet {
    pub use crate::sheet::{
        Axis, Direction, Floor, FloorKey, Ground, Id, Kind, Length, Link, Name, Offset, Place,
        Presser, Rect, RuleSource, Rules, Severity, Sheet, SheetFormat, Side, Size, Square,
        Terrain, Thing, ThingKey, WireAction, WireKind,
    };

    pub mod limits {
        pub use crate::sheet::limits::{FILE_BYTES, THINGS};
    }

    pub mod note {
        pub use crate::sheet::note::typed_squares;
    }

    pub mod words {
        pub use crate::sheet::words::{probably, wrap};
    }
}

pub mod text {
    pub use crate::text::{Settings, print, read};
}

pub mod plan {
    pub use crate::plan::{Condition, Edge, FloorPlan, Plan, door_site, edge_height};
}

pub mod travel {
    pub use crate::travel::{BlockRouter, Blocks, Body, Cancel, Gates, MoveKind, Mover, patches};

    pub mod chase {
        pub use crate::travel::chase::Member;
    }

    pub mod pace {
        pub use crate::travel::pace::{Beat, Pace, Shelter};
    }

    pub mod play {
        pub use crate::travel::play::{
            Fights, Method, Necessity, OtherTraps, PartyMove, PlayQuestion, Plays, Solution,
            UnlockOrder, exits, out_of_order, solve, solve_by, start, way_round,
        };
    }
}

pub mod edit {
    pub use crate::edit::{Draft, HistoryStep, Lines, Refusal, SeededRng};

    pub mod dig {
        pub use crate::edit::dig::{Corridor, Dug};
    }
}

pub mod checks {
    pub use crate::checks::{CheckedDocument, Fault, GROUPS, OpenQuestion, all};

    pub mod sketch {
        pub use crate::checks::sketch::sheet_text;
    }
}

pub mod merge {
    pub use crate::merge::{ProjectRules, merge};
}

pub mod generate {
    pub use crate::generate::{Dungeon, Options};
}

pub mod look {
    pub use crate::look::{BUILT_IN, Colour, Depth, Glyph, Role, Theme, ThemeFile};
}

pub mod sight {
    pub use crate::sight::{Camera, Eye, Frame, Scene};
}

pub mod store {
    pub use crate::store::{
        Project, StoreError, open, open_checked, paths_starting, run_in_parallel,
    };

    pub mod recovery {
        pub use crate::store::recovery::{Base, Header, RecoveryFile, StateFolder};
    }

    pub mod stamps {
        pub use crate::store::stamps::BUILT_IN;
    }
}

pub mod exchange {
    pub use crate::exchange::{
        ExportFormat, ExportOptions, ImportOptions, Imported, Preset, export, import, import_bytes,
        is_foreign, thing_schema,
    };
}

pub mod editor {
    pub use crate::editor::{
        Button, Code, Command, Config, Editor, Effect, Key, Keymap, KnownNames, Mode, Mouse,
        Overlay, SAMPLES, SheetSource, preview,
    };

    pub mod command {
        pub use crate::editor::command::{ALIASES, CommandInfo, GROUPS};
    }

    pub mod help {
        pub use crate::editor::help::keys_of;
    }
}

pub mod session {
    pub use crate::session::{Request, Session};
}

pub mod screen {
    pub use crate::ui::screen::{Area, Buffer, Targets, draw, viewport};
}
