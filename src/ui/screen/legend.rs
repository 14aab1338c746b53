//! Every glyph of the map with its meaning.

use crate::look::{Glyph, Role, Style, Theme};
use crate::sheet::{Direction, Kind, Length, Severity, Terrain};

/// Each entry is two glyphs, their style, and what they mean.
pub fn entries(theme: &Theme) -> Vec<(String, Style, String)> {
    let floor = theme.style(Role::Floor);
    let pair = |first: char, second: char, style: Style, text: &str| {
        (format!("{first}{second}"), floor.under(style), text.to_owned())
    };
    let ground = |terrain, metres, text| {
        let height = Length::metres(metres);
        pair(theme.glyph(Glyph::terrain(terrain)), theme.height_mark(height), theme.ground_style(terrain, height), text)
    };
    let signed = |kind, sign, text| pair(theme.thing_glyph(kind), theme.glyph(sign), theme.thing_style(kind), text);
    let mut entries = vec![
        ground(Terrain::Floor, 2, "floor, 2 m up"),
        ground(Terrain::Floor, -1, "floor, 1 m down"),
        ground(Terrain::Water, 0, "water"),
        ground(Terrain::Crawl, 0, "crawl"),
        ground(Terrain::Narrow, 0, "narrow passage"),
        ground(Terrain::Ramp(Direction::East), 0, "ramp, pointing uphill"),
        pair(
            theme.glyph(Glyph::LedgeWest),
            theme.glyph(Glyph::LedgeSouth),
            theme.style(Role::Ledge),
            "an edge too high to climb",
        ),
        pair('U', theme.glyph(Glyph::AcrossX), theme.thing_style(Kind::Door), "door, by its rule's first letter"),
        pair(
            theme.thing_glyph(Kind::Door),
            theme.glyph(Glyph::Locked),
            theme.style(Role::Locked),
            "shut door, with no rule",
        ),
        pair(
            theme.thing_glyph(Kind::Door),
            theme.thing_glyph(Kind::Key),
            theme.style(Role::Locked),
            "door with a lock",
        ),
        pair(
            theme.thing_glyph(Kind::Door),
            theme.glyph(Glyph::OneWayEast),
            theme.thing_style(Kind::Door),
            "one-way door",
        ),
        pair(theme.glyph(Glyph::Wall), theme.glyph(Glyph::Secret), theme.style(Role::Muted), "secret door"),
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
    entries.extend(
        Severity::ALL.map(|severity| {
            pair(theme.glyph(Glyph::of(severity)), ' ', theme.style(Role::of(severity)), severity.name())
        }),
    );
    entries
}
