//! Draws air: the floor below shows faintly through it, and a chasm is dark.

use std::collections::BTreeMap;
use std::fmt::Write;

use super::edges::line_along;
use super::ground::{centre, check_size};
use super::writer::{SQUARE, SvgWriter, hex};
use crate::look::Role;
use crate::plan::{Edge, FloorPlan};
use crate::sheet::{Direction, Length, Square, Terrain};
use crate::travel::landing_of_air;

/// How strongly the colour of what lies below shows in the colour of air.
const OPACITY: f64 = 0.5;
/// The size of the dots that mark air.
const DOT: f64 = 1.75;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum AirKind {
    WithLanding,
    Chasm,
}

impl AirKind {
    /// The kind of a square of air.
    pub(crate) fn of(floor: FloorPlan, square: Square) -> Self {
        match landing_of_air(floor.plan, square.on(floor.handle)) {
            Some(_) => Self::WithLanding,
            None => Self::Chasm,
        }
    }

    pub(crate) fn meaning(self) -> &'static str {
        match self {
            Self::WithLanding => "air, over the floor below",
            Self::Chasm => "chasm",
        }
    }

    pub(crate) fn draw_example(self, svg: &mut SvgWriter, [x, y]: [i32; 2]) {
        let square = format!("M{} {}h18v18h-18z", x - 9, y - 9);
        let air = svg.paint(|theme| hex(theme.ground_style(Terrain::Air, Length::ZERO).bg));
        svg.element(format_args!(r#"<path fill="{air}" d="{square}"/>"#));
        let colour = match self {
            Self::WithLanding => svg.background(Role::Floor),
            Self::Chasm => colour_of_a_chasm(svg),
        };
        tint(svg, &square, &colour);
        svg.strokes(&colon([x, y]), &svg.foreground(Role::Muted), DOT);
        draw_brinks(svg, &square);
    }
}

/// Draws over squares that have the colour of air already.
pub(crate) fn draw(svg: &mut SvgWriter, floor: FloorPlan) -> Result<(), String> {
    let mut tints = BTreeMap::<_, String>::new();
    let mut walls_below = String::new();
    let mut colons = String::new();
    let mut brinks = String::new();
    for square in floor.air() {
        check_size(svg, tints.values().chain([&walls_below, &colons, &brinks]))?;
        let landing = landing_of_air(floor.plan, square.on(floor.handle));
        let below = landing.map(|landing| floor.plan.floor(landing.floor));
        let colour = match below {
            Some(below) => svg.paint(|theme| {
                hex(theme.ground_style(below.terrain(square), below.height(square)).bg)
            }),
            None => colour_of_a_chasm(svg),
        };
        let [left, top] = [square.x, square.y].map(|at| at * SQUARE);
        _ = write!(tints.entry(colour).or_default(), "M{left} {top}h{SQUARE}v{SQUARE}h-{SQUARE}z");
        colons += &colon(centre(square));

        for side in Direction::ALL.map(|direction| square.side(direction)) {
            if floor.is_air(side.beyond()) {
                let has_wall_below = |below: FloorPlan| {
                    matches!(below.edge(square, side.direction), Edge::Wall | Edge::Filled(_))
                };
                if side == side.as_stored() && below.is_some_and(has_wall_below) {
                    walls_below += &line_along(side);
                }
            } else if floor.edge(square, side.direction).is_open() {
                brinks += &line_along(side);
            }
        }
    }
    for (colour, path) in tints {
        tint(svg, &path, &colour);
    }
    svg.strokes(&walls_below, &svg.foreground(Role::Faint), 1.5);
    svg.strokes(&colons, &svg.foreground(Role::Muted), DOT);
    draw_brinks(svg, &brinks);
    Ok(())
}

/// The darker of the ink and the paper, so that a chasm is dark in either theme.
fn colour_of_a_chasm(svg: &SvgWriter) -> String {
    svg.paint(|theme| {
        let text = theme.style(Role::Text);
        hex(text.fg).min(hex(text.bg))
    })
}

/// The sheet's own sign for air, so that air over water is not taken for water.
fn colon([x, y]: [i32; 2]) -> String {
    format!("M{x} {}h.1m-.1 6h.1", y - 3)
}

fn tint(svg: &mut SvgWriter, path: &str, colour: &str) {
    svg.element(format_args!(
        r#"<path fill="{colour}" fill-opacity="{OPACITY}" shape-rendering="crispEdges" d="{path}"/>"#
    ));
}

/// The dashed lines where the floor ends and air begins.
fn draw_brinks(svg: &mut SvgWriter, path: &str) {
    if !path.is_empty() {
        let colour = svg.foreground(Role::Text);
        svg.element(format_args!(
            r#"<path fill="none" stroke="{colour}" stroke-dasharray="4 3" d="{path}"/>"#
        ));
    }
}
