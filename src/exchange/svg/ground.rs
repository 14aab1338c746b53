//! Draws a floor's squares: shades for height, walls, ledges and ramps.

use std::collections::BTreeMap;
use std::fmt::Write;

use super::writer::{SQUARE, SvgWriter, hex};
use super::{air, edges};
use crate::look::Role;
use crate::plan::{Edge, FloorPlan};
use crate::sheet::{Direction, Length, Square};

/// No viewer would open a larger picture, and a floor of noise would fill the memory.
const MOST_BYTES: usize = 96 << 20;

pub(crate) fn draw(svg: &mut SvgWriter, floor: FloorPlan) -> Result<(), String> {
    let width = floor.size().width * SQUARE;
    let height = floor.size().height * SQUARE;
    let rock = svg.background(Role::Rock);
    svg.element(format_args!(r#"<rect width="{width}" height="{height}" fill="{rock}"/>"#));
    draw_fills(svg, floor)?;
    svg.element(format_args!(r#"<rect width="{width}" height="{height}" fill="url(#grid)"/>"#));
    air::draw(svg, floor)?;
    draw_lines(svg, floor)?;
    edges::draw_walls(svg, floor)
}

pub(crate) fn check_size<'a>(
    svg: &SvgWriter,
    paths: impl IntoIterator<Item = &'a String>,
) -> Result<(), String> {
    check_bytes(svg.out.len() + paths.into_iter().map(String::len).sum::<usize>())
}

pub(crate) fn check_bytes(bytes: usize) -> Result<(), String> {
    if bytes > MOST_BYTES {
        return Err(
            "over the limit of 96 MiB a picture; export one floor at a time, or a smaller one"
                .to_owned(),
        );
    }
    Ok(())
}

pub(crate) fn centre(square: Square) -> [i32; 2] {
    [square.x, square.y].map(|at| at * SQUARE + SQUARE / 2)
}

/// A chevron that points uphill.
pub(crate) fn arrow([x, y]: [i32; 2], uphill: Direction) -> String {
    let ahead = uphill.offset();
    let aside = uphill.clockwise().offset();
    let point = |forward: i32, side: i32| {
        format!(
            "{} {}",
            x + ahead.x * forward + aside.x * side,
            y + ahead.y * forward + aside.y * side
        )
    };
    format!("M{}L{}L{}", point(-3, -6), point(4, 0), point(-3, 6))
}

/// One path a colour, with each run of wide squares as one rectangle.
fn draw_fills(svg: &mut SvgWriter, floor: FloorPlan) -> Result<(), String> {
    let mut paths = BTreeMap::<_, String>::new();
    for y in 0..floor.size().height {
        check_size(svg, paths.values())?;
        let row: Vec<_> = (0..floor.size().width)
            .map(|x| (Square::new(x, y), floor.ground(Square::new(x, y))))
            .collect();
        for run in row.chunk_by(|(_, left), (_, right)| left == right && left.terrain.is_wide()) {
            let (square, ground) = run[0];
            if !ground.terrain.is_open() {
                continue;
            }
            let colour =
                svg.paint(|theme| hex(theme.ground_style(ground.terrain, ground.height).bg));
            let path = paths.entry(colour).or_default();
            let mut block = |[left, top]: [i32; 2], [width, height]: [i32; 2]| {
                _ = write!(path, "M{left} {top}h{width}v{height}h-{width}z")
            };
            let half = half_width(floor, square);
            let [x, y] = centre(square);
            block([x - half, y - half], [2 * half + (run.len() as i32 - 1) * SQUARE, 2 * half]);
            for side in Direction::ALL
                .into_iter()
                .filter(|side| half < SQUARE / 2 && !floor.edge(square, *side).is_solid())
            {
                let reach = side.offset().times(SQUARE / 2 - half);
                block(
                    [x - half + reach.x.min(0), y - half + reach.y.min(0)],
                    [2 * half + reach.x.abs(), 2 * half + reach.y.abs()],
                );
            }
        }
    }
    for (colour, path) in paths {
        svg.element(format_args!(
            r#"<path fill="{colour}" shape-rendering="crispEdges" d="{path}"/>"#
        ));
    }
    Ok(())
}

/// Crawls and narrow passages are drawn to scale.
pub(crate) fn half_width(floor: FloorPlan, square: Square) -> i32 {
    let share = floor.width(square).in_metres() / floor.plan.rules().measures.square.in_metres();
    if floor.is_open(square) {
        ((share * f64::from(SQUARE / 2)).round() as i32).clamp(2, SQUARE / 2)
    } else {
        0
    }
}

fn draw_lines(svg: &mut SvgWriter, floor: FloorPlan) -> Result<(), String> {
    let [mut walls, mut steps, mut ledges, mut ramps] = [const { String::new() }; 4];
    for square in floor.bounds().squares().filter(|square| floor.is_open(*square)) {
        check_size(svg, [&walls, &steps, &ledges, &ramps])?;
        let half = half_width(floor, square);
        let rim = SQUARE / 2;
        let [x, y] = centre(square);
        for side in Direction::ALL {
            let ahead = side.offset();
            let aside = side.clockwise().offset();
            // Each end is so far toward the side, and so far clockwise of that.
            let line = |path: &mut String, from: [i32; 2], to: [i32; 2]| {
                let [from, to] = [from, to].map(|[out, across]| {
                    [x + ahead.x * out + aside.x * across, y + ahead.y * out + aside.y * across]
                });
                if from != to {
                    _ = write!(path, "M{} {}L{} {}", from[0], from[1], to[0], to[1]);
                }
            };
            let Some(crossing) = floor.crossing(square, side) else {
                // A thin wall is drawn later, and closes a wide square by itself.
                if half < rim || floor.edge(square, side) == Edge::Rock {
                    line(&mut walls, [half, -half], [half, half]);
                }
                continue;
            };
            let shared = half.min(half_width(floor, square.toward(side)));
            for sign in [-1, 1] {
                line(&mut walls, [half, sign * half], [rim, sign * half]);
                line(&mut walls, [rim, sign * shared], [rim, sign * half]);
            }
            if -crossing.step > floor.plan.rules().measures.step {
                line(&mut ledges, [rim, -shared], [rim, shared]);
                // As on a survey, the ticks hang on the low side.
                for across in [-shared / 2, shared / 2] {
                    line(&mut ledges, [rim, across], [rim + 3, across]);
                }
            } else if crossing.step < Length::ZERO {
                line(&mut steps, [rim, -shared], [rim, shared]);
            }
        }
        ramps.extend(floor.terrain(square).uphill().map(|uphill| arrow([x, y], uphill)));
    }
    svg.strokes(&steps, &svg.foreground(Role::Ledge), 0.75);
    svg.strokes(&ledges, &svg.foreground(Role::Ledge), 2.0);
    svg.strokes(&ramps, &svg.foreground(Role::Ramp), 1.5);
    svg.strokes(&walls, &svg.foreground(Role::Text), 2.0);
    Ok(())
}
