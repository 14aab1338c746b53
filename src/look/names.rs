//! The parts of a theme, by name.

use crate::sheet::{Direction, Severity, Terrain};

/// What a style is for. Each kind of thing has one too, under its own name.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Role {
    Text,
    Panel,
    Bar,
    Muted,
    Faint,
    Accent,
    Good,
    Badge,
    Chosen,
    Error,
    Warning,
    Info,
    ErrorCallout,
    WarningCallout,
    InfoCallout,
    MonsterCallout,
    Void,
    Rock,
    Wall,
    Floor,
    Water,
    Crawl,
    Narrow,
    Ramp,
    Ledge,
    Low,
    High,
    Locked,
    Cursor,
    Selection,
    Related,
    Ghost,
    Monster,
    Party,
    Trail,
    Ahead,
    Route,
    Reach,
    Refused,
    Sky,
    Step,
    Height,
    RoomName,
    Wire,
    Lit,
    Hue1,
    Hue2,
    Hue3,
    Hue4,
    Hue5,
    Hue6,
    ViewWall,
    ViewFloor,
    ViewCeiling,
    ViewWater,
    ViewRamp,
    ViewDuct,
    ViewWood,
    ViewSky,
    Air,
    ThinWall,
    On,
    Forced,
}

/// What a character is for. Each kind of thing has one too, under its own name.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Glyph {
    Void,
    Rock,
    Wall,
    Floor,
    Water,
    Crawl,
    Narrow,
    RampNorth,
    RampEast,
    RampSouth,
    RampWest,
    LedgeNorth,
    LedgeEast,
    LedgeSouth,
    LedgeWest,
    AcrossX,
    AcrossY,
    Locked,
    Several,
    Error,
    Warning,
    Info,
    Good,
    Trail,
    Ahead,
    Route,
    Reach,
    Goal,
    Ghost,
    LineAcross,
    LineDown,
    CornerNorthWest,
    CornerNorthEast,
    CornerSouthWest,
    CornerSouthEast,
    HalfUpper,
    HalfLower,
    Ellipsis,
    Separator,
    Up,
    Down,
    OneWayNorth,
    OneWayEast,
    OneWaySouth,
    OneWayWest,
    Secret,
    Shut,
    Sky,
    StepNorth,
    StepEast,
    StepSouth,
    StepWest,
    Junction,
    Changed,
    Air,
    ThinWallWest,
    ThinWallSouth,
    ThinWallCorner,
    ThinWallPost,
    DoorSouth,
    SwitchOn,
    SocketFull,
}

impl Role {
    /// The names that a theme file uses, in the order of the variants.
    pub(super) const NAMES: &str = "text panel bar muted faint accent good badge chosen error warning info error-callout \
         warning-callout info-callout monster-callout void rock wall floor water crawl narrow \
         ramp ledge low high locked cursor selection related ghost monster party trail ahead \
         route reach refused sky step height room-name wire lit hue-1 hue-2 hue-3 hue-4 hue-5 \
         hue-6 view-wall view-floor view-ceiling view-water view-ramp view-duct view-wood \
         view-sky air thin-wall on forced";

    /// One of the colours that tell keys, or stages, apart. They repeat.
    pub(crate) fn hue(number: usize) -> Self {
        [Self::Hue1, Self::Hue2, Self::Hue3, Self::Hue4, Self::Hue5, Self::Hue6][number % 6]
    }

    pub fn of(severity: Severity) -> Self {
        [Self::Error, Self::Warning, Self::Info][severity as usize]
    }

    pub(crate) fn callout(severity: Severity) -> Self {
        [Self::ErrorCallout, Self::WarningCallout, Self::InfoCallout][severity as usize]
    }

    pub fn terrain(terrain: Terrain) -> Self {
        match terrain {
            Terrain::Rock => Self::Wall,
            Terrain::Floor => Self::Floor,
            Terrain::Water => Self::Water,
            Terrain::Crawl => Self::Crawl,
            Terrain::Narrow => Self::Narrow,
            Terrain::Ramp(_) => Self::Ramp,
            Terrain::Air => Self::Air,
        }
    }

    /// The roles that stand out by their background alone, and so are drawn in reverse where there
    /// is no colour.
    pub(super) const HIGHLIGHTS: [Self; 14] = [
        Self::Forced,
        Self::On,
        Self::Lit,
        Self::ErrorCallout,
        Self::WarningCallout,
        Self::InfoCallout,
        Self::MonsterCallout,
        Self::Badge,
        Self::Chosen,
        Self::Cursor,
        Self::Selection,
        Self::Monster,
        Self::Party,
        Self::Refused,
    ];
}

impl Glyph {
    /// The names that a theme file uses, in the order of the variants.
    pub(super) const NAMES: &str = "void rock wall floor water crawl narrow ramp-north ramp-east ramp-south ramp-west \
         ledge-north ledge-east ledge-south ledge-west across-x across-y locked several error \
         warning info good trail ahead route reach goal ghost line-across line-down \
         corner-north-west corner-north-east corner-south-west corner-south-east half-upper \
         half-lower ellipsis separator up down one-way-north one-way-east one-way-south \
         one-way-west secret shut sky step-north step-east step-south step-west junction \
         changed air thin-wall-west thin-wall-south thin-wall-corner thin-wall-post door-south \
         switch-on socket-full";

    pub fn of(severity: Severity) -> Self {
        [Self::Error, Self::Warning, Self::Info][severity as usize]
    }

    pub fn terrain(terrain: Terrain) -> Self {
        let ramps = [Self::RampNorth, Self::RampEast, Self::RampSouth, Self::RampWest];
        match terrain {
            Terrain::Rock => Self::Wall,
            Terrain::Floor => Self::Floor,
            Terrain::Water => Self::Water,
            Terrain::Crawl => Self::Crawl,
            Terrain::Narrow => Self::Narrow,
            Terrain::Ramp(uphill) => ramps[uphill as usize],
            Terrain::Air => Self::Air,
        }
    }

    pub fn one_way(way: Direction) -> Self {
        [Self::OneWayNorth, Self::OneWayEast, Self::OneWaySouth, Self::OneWayWest][way as usize]
    }

    pub fn step(side: Direction) -> Self {
        [Self::StepNorth, Self::StepEast, Self::StepSouth, Self::StepWest][side as usize]
    }

    pub(crate) fn ledge(side: Direction) -> Self {
        [Self::LedgeNorth, Self::LedgeEast, Self::LedgeSouth, Self::LedgeWest][side as usize]
    }
}
