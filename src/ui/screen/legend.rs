//! Every glyph of the map with its meaning.

use std::sync::Arc;

use crate::look::{Glyph, Role, Style, Theme};
use crate::plan::KeyTag;
use crate::sheet::{Direction, Kind, Length, OwnKind, Severity, Terrain};

/// Each entry is two glyphs, their style, and what they mean.
pub(crate) fn entries(theme: &Theme, own_kinds: &[Arc<OwnKind>]) -> Vec<(String, Style, String)> {
    let floor = theme.style(Role::Floor);
    let pair = |first: char, second: char, style: Style, text: &str| {
        (format!("{first}{second}"), floor.under(style), text.to_owned())
    };
    let ground = |terrain, text| {
        pair(
            theme.glyph(Glyph::terrain(terrain)),
            ' ',
            theme.ground_style(terrain, Length::ZERO),
            text,
        )
    };
    let key = theme.key_style(KeyTag { letter: 'a', number: 0 });
    let on = theme.style(Role::On);
    let signed = |kind, sign, text| {
        pair(theme.thing_glyph(kind), theme.glyph(sign), theme.thing_style(kind), text)
    };
    let mut entries = vec![
        ground(Terrain::Floor, "floor"),
        pair(
            theme.glyph(Glyph::Sky),
            ' ',
            theme.sky_style(Length::ZERO),
            "floor under the open sky",
        ),
        pair('2', 'm', theme.style(Role::Height), "the height of a level stretch"),
        pair(
            theme.height_mark(Length::metres(2)),
            theme.height_mark(Length::metres(-1)),
            theme.style(Role::Height),
            "a small area at 2 m, or at -1 m",
        ),
        ground(Terrain::Water, "water"),
        ground(Terrain::Air, "air, over the floor below"),
        pair(
            theme.glyph(Glyph::ThinWallCorner),
            theme.glyph(Glyph::ThinWallSouth),
            theme.style(Role::ThinWall),
            "thin walls, west and south",
        ),
        pair(
            theme.glyph(Glyph::DoorSouth),
            theme.glyph(Glyph::DoorSouth),
            Style { fg: theme.thing_style(Kind::Door).bg, ..Style::default() },
            "door in a south wall",
        ),
        signed(Kind::Switch, Glyph::OneWayNorth, "switch on the north wall"),
        ground(Terrain::Crawl, "crawl"),
        ground(Terrain::Narrow, "narrow passage"),
        ground(Terrain::Ramp(Direction::East), "ramp, pointing uphill"),
        pair(
            theme.glyph(Glyph::StepWest),
            theme.glyph(Glyph::StepSouth),
            theme.style(Role::Step),
            "a step that can be walked up",
        ),
        pair(
            theme.glyph(Glyph::LedgeWest),
            theme.glyph(Glyph::LedgeSouth),
            theme.style(Role::Ledge),
            "an edge too high to climb",
        ),
        pair(
            'U',
            theme.glyph(Glyph::AcrossX),
            theme.thing_style(Kind::Door),
            "door, by its rule's first letter",
        ),
        pair(
            theme.thing_glyph(Kind::Door),
            theme.glyph(Glyph::Locked),
            theme.style(Role::Locked),
            "shut door, with no rule",
        ),
        pair(theme.thing_glyph(Kind::Key), 'a', key, "a key"),
        pair(theme.glyph(Glyph::Locked), 'a', key, "the door that it opens"),
        pair(theme.thing_glyph(Kind::Socket), 'a', key, "a socket for that key"),
        pair('O', 'g', theme.thing_style(Kind::Pack), "a pack, by its largest member"),
        pair('O', 'G', theme.style(Role::Forced), "a forced fight"),
        pair('o', 'g', Style { bold: false, ..theme.thing_style(Kind::Pack) }, "an optional fight"),
        pair('O', '?', theme.thing_style(Kind::Pack), "a fight not proven to be either"),
        pair(
            theme.glyph(Glyph::Reach),
            ' ',
            theme.style(Role::Reach),
            "in reach, or safe from a pack",
        ),
        pair('O', '3', theme.style(Role::Monster), "3 chasing monsters on a square"),
        pair(
            theme.thing_glyph(Kind::Door),
            theme.glyph(Glyph::OneWayEast),
            theme.thing_style(Kind::Door),
            "one-way door",
        ),
        pair(
            theme.glyph(Glyph::Wall),
            theme.glyph(Glyph::Secret),
            theme.style(Role::Muted),
            "secret door",
        ),
        pair(theme.glyph(Glyph::SocketFull), ' ', on, "a full socket"),
        pair(theme.glyph(Glyph::SwitchOn), ' ', on, "a switch that is on"),
        pair(theme.thing_glyph(Kind::Timer), '4', on, "a timer with 4 moves left"),
        pair(
            theme.thing_glyph(Kind::Counter),
            '1',
            theme.thing_style(Kind::Counter),
            "a counter at 1",
        ),
        signed(Kind::Stairs, Glyph::Up, "stairs up"),
        signed(Kind::Stairs, Glyph::Down, "stairs down"),
        signed(Kind::Pit, Glyph::Down, "pit with a landing"),
        pair(
            theme.thing_glyph(Kind::Pit),
            theme.glyph(Glyph::Shut),
            theme.style(Role::Muted),
            "shut pit or teleporter",
        ),
    ];
    entries.extend(
        Kind::ALL
            .into_iter()
            .filter(|kind| *kind != Kind::Door)
            .map(|kind| pair(theme.thing_glyph(kind), ' ', theme.thing_style(kind), kind.name())),
    );
    entries.extend(own_kinds.iter().map(|kind| {
        let (glyph, style) = theme.own_sign(kind);
        pair(glyph, ' ', style, kind.name.as_str())
    }));
    entries.extend(Severity::ALL.map(|severity| {
        pair(
            theme.glyph(Glyph::of(severity)),
            ' ',
            theme.style(Role::of(severity)),
            severity.name(),
        )
    }));
    entries
}
