//! The small marks round a thing that say how its mechanism works.

use super::edges::wall_behind;
use super::things::draw_leaf;
use super::writer::SvgWriter;
use crate::look::Role;
use crate::plan::Plan;
use crate::sheet::{Direction, Kind, ThingKey};

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Sign {
    OneWay(Direction),
    /// A pit that the party may fall through.
    Falls,
    /// A pit or a teleporter that starts shut. A door shows that by its colour.
    Shut,
    /// A switch that starts pulled over, a socket that starts full, or a timer that starts running.
    On,
    Facing(Direction),
}

impl Sign {
    pub(crate) fn all_of(plan: &Plan, key: ThingKey) -> impl Iterator<Item = Self> + use<> {
        let thing = plan.thing(key);
        let is_shut = thing.kind.is_gate() && thing.kind != Kind::Door && !plan.starts_open(key);
        // A thing on a wall shows its facing by where it is drawn.
        let is_on_wall = wall_behind(plan.floor(thing.floor), thing).is_some();
        let signs = [
            thing.one_way.map(Self::OneWay),
            (thing.kind == Kind::Pit && thing.wants_landing()).then_some(Self::Falls),
            is_shut.then_some(Self::Shut),
            thing.on.then_some(Self::On),
            if is_on_wall { None } else { thing.facing.map(Self::Facing) },
        ];
        signs.into_iter().flatten()
    }

    /// The sign that stands for this one in the legend.
    pub(crate) fn example(self) -> Self {
        match self {
            Self::OneWay(_) => Self::OneWay(Direction::East),
            Self::Facing(_) => Self::Facing(Direction::East),
            other => other,
        }
    }

    pub(crate) fn meaning(self) -> &'static str {
        match self {
            Self::OneWay(_) => "one-way door",
            Self::Falls => "pit to fall through",
            Self::Shut => "starts shut",
            Self::On => "starts on",
            Self::Facing(_) => "facing",
        }
    }

    /// Draws it on a thing that reaches `radius` from its middle.
    pub(crate) fn draw(self, svg: &mut SvgWriter, [x, y]: [i32; 2], radius: i32) {
        let ink = svg.foreground(Role::Text);
        let paper = svg.background(Role::Floor);
        // A triangle whose base is `base` from the middle, and whose tip is `size` beyond that.
        let mut pointer = |way: Direction, base: i32, size: i32| {
            let ahead = way.offset();
            let aside = way.clockwise().offset();
            let point = |out: i32, side: i32| {
                format!(
                    "{} {}",
                    x + ahead.x * out + aside.x * side,
                    y + ahead.y * out + aside.y * side
                )
            };
            let left = point(base, -size);
            let tip = point(base + size, 0);
            let right = point(base, size);
            svg.element(format_args!(r#"<path fill="{ink}" d="M{left}L{tip}L{right}z"/>"#));
        };
        match self {
            Self::OneWay(way) => {
                pointer(way, -14, 7);
                pointer(way, 8, 7);
            }
            Self::Facing(way) => pointer(way, radius + 1, 4),
            Self::Falls => {
                svg.element(format_args!(
                    r#"<circle cx="{x}" cy="{y}" r="{radius}" fill="{ink}"/>"#
                ));
                let stem = radius / 2;
                let barb = radius * 2 / 5;
                let arrow = format!(
                    "M{x} {}V{}m-{barb} -{barb}l{barb} {barb}l{barb} -{barb}",
                    y - stem,
                    y + stem
                );
                svg.strokes(&arrow, &paper, 1.75);
            }
            Self::On => {
                let colour = svg.foreground(Role::Good);
                svg.element(format_args!(
                    r#"<circle cx="{x}" cy="{y}" r="{}" fill="none" stroke="{colour}" stroke-width="2"/>"#,
                    radius + 3
                ));
            }
            Self::Shut => {
                let colour = svg.door_colour(true);
                let half = radius + 2;
                svg.strokes(
                    &format!("M{} {}H{}V{}H{0}z", x - half, y - half, x + half, y + half),
                    &colour,
                    2.5,
                );
            }
        }
    }

    pub(crate) fn draw_example(self, svg: &mut SvgWriter, [x, y]: [i32; 2]) {
        match self {
            Self::OneWay(_) => draw_leaf(svg, [[x, y]; 2], [4, 10], [x, y], false, None),
            Self::Falls => {}
            Self::Shut | Self::On | Self::Facing(_) => {
                let colour = svg.foreground(Role::Muted);
                svg.element(format_args!(
                    r#"<circle cx="{x}" cy="{y}" r="7" fill="none" stroke="{colour}"/>"#
                ));
            }
        }
        self.draw(svg, [x, y], if self == Self::Falls { 10 } else { 8 });
    }
}
