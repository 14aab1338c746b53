//! Cuts a layout into the rock: its floors, grown to hold it, and its tunnels.

use super::constraints::Constraints;
use super::layout::{FloorLayout, Tunnel, TunnelKind};
use crate::edit::dig::{Corridor, Polyline};
use crate::edit::{Draft, Refusal};
use crate::sheet::{Direction, Floor, FloorKey, Offset, Rules, Size, Terrain};

/// Adds a floor of rock for each layout, grown from `size` to hold it, and returns how far that
/// shifted them.
///
/// All floors grow alike to the west and north, so that stairs stay over each other.
pub(crate) fn add_floors(
    draft: &mut Draft,
    constraints: &Constraints,
    size: Size,
    layouts: &mut [FloorLayout],
) -> Result<(Vec<FloorKey>, Offset), Refusal> {
    let walls: Vec<_> = layouts.iter().map(|layout| layout.extent().widened(1)).collect();
    let west = walls.iter().map(|wall| -wall.first.x).fold(0, i32::max);
    let north = walls.iter().map(|wall| -wall.first.y).fold(0, i32::max);
    let mut floors = Vec::new();
    for (layout, wall) in layouts.iter_mut().zip(walls) {
        let mut floor = Floor::new(size);
        floor.heading.ceiling =
            Some(constraints.ceiling).filter(|ceiling| *ceiling != Floor::USUAL_CEILING);
        let floor = draft.add_floor(floors.len(), floor)?;
        let past_the_edge =
            [north, wall.last.x + 1 - size.width, wall.last.y + 1 - size.height, west];
        for (side, squares) in
            Direction::ALL.into_iter().zip(past_the_edge).filter(|(_, squares)| *squares > 0)
        {
            layout.shift(draft.grow(floor, side, squares)?);
        }
        floors.push(floor);
    }
    Ok((floors, Offset { x: west, y: north }))
}

/// The corridor for a tunnel whose two rooms have been cut.
pub(crate) fn corridor(floor: &Floor, rules: &Rules, tunnel: &Tunnel) -> Result<Corridor, Refusal> {
    /// The dry squares that a door needs before water: its own and the next.
    const DRY: usize = 2;
    let along = |line: &Polyline, terrain| Corridor::along(floor, rules, line, |_, _| terrain);
    match tunnel.kind {
        TunnelKind::Plain | TunnelKind::Locked(_) | TunnelKind::Undug => {
            along(&tunnel.line, Terrain::Floor)
        }
        TunnelKind::Narrow => along(&tunnel.line, Terrain::Narrow),
        // Stopping short of the far room, it has no height to meet there, so it stays level.
        TunnelKind::Duct => along(&tunnel.line.stopped_short(), Terrain::Crawl),
        TunnelKind::Flooded => Corridor::along(floor, rules, &tunnel.line, |index, length| {
            if index < DRY && length > 2 * DRY { Terrain::Floor } else { Terrain::Water }
        }),
    }
}
