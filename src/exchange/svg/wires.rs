//! Arrows from each trigger to the gates that it works, and from each pit and teleporter to its
//! landing.

use std::collections::BTreeSet;
use std::fmt;

use super::edges::position;
use super::ground::{centre, check_size};
use super::writer::{SQUARE, SvgWriter, hex};
use crate::look::Role;
use crate::plan::{FloorPlan, Plan};
use crate::sheet::{FloorKey, Kind, Place, Thing, WireAction, WireKind};

#[derive(Debug, Clone, Copy)]
pub(crate) struct WireArrow {
    pub kind: ArrowKind,
    pub from: Place,
    pub to: Place,
    /// Where its two ends are drawn, each on its own floor.
    pub ends: [[i32; 2]; 2],
    /// What stands for it at both ends, if they are on different floors.
    pub letter: Option<WireLetter>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum ArrowKind {
    Opens,
    Shuts,
    Toggles,
    Holds,
    /// The gate waits for the trigger.
    Awaited,
    Lands,
}

/// A, B and so on to Z, then AA.
#[derive(Debug, Clone, Copy)]
pub(crate) struct WireLetter(usize);

type Pixel = [f64; 2];

/// Every wire of a sheet, in file order.
pub(crate) fn of(plan: &Plan) -> Vec<WireArrow> {
    let drawn_at = |thing: &Thing| position(plan.floor(thing.floor), thing);
    let mut wires = Vec::new();
    for (key, thing) in plan.sheet().things_in_order() {
        let mut written = plan.circuit().wires_on(key).to_vec();
        written.sort_by_key(|wire| wire.kind);
        let mut seen = BTreeSet::new();
        for wire in written {
            if seen.insert((wire.kind, wire.trigger, wire.target)) {
                wires.push(WireArrow {
                    kind: ArrowKind::of(wire.kind),
                    from: plan.thing(wire.trigger).place(),
                    to: plan.thing(wire.target).place(),
                    ends: [wire.trigger, wire.target].map(|end| drawn_at(plan.thing(end))),
                    letter: None,
                });
            }
        }
        wires.extend(plan.landing(thing).map(|to| WireArrow {
            kind: ArrowKind::Lands,
            from: thing.place(),
            to,
            ends: [drawn_at(thing), centre(to.square)],
            letter: None,
        }));
    }
    for (index, wire) in
        wires.iter_mut().filter(|wire| wire.from.floor != wire.to.floor).enumerate()
    {
        wire.letter = Some(WireLetter(index));
    }
    wires
}

/// Draws the wires that have both ends on a floor. One that leaves it gets a letter instead.
pub(crate) fn draw(
    svg: &mut SvgWriter,
    floor: FloorPlan,
    wires: &[WireArrow],
) -> Result<(), String> {
    let is_here = |end: Place| end.floor == floor.handle && floor.contains(end.square);
    for wire in wires.iter().filter(|wire| is_here(wire.from) && is_here(wire.to)) {
        if wire.ends[0] == wire.ends[1] {
            continue;
        }
        check_size(svg, [])?;
        let [from, to] = wire.ends.map(|end| end.map(f64::from));
        // Each kind bows by its own amount, so that two wires between the same squares lie apart.
        let bow = (distance(from, to) / 6.0).min(30.0) * (1.0 + f64::from(wire.kind as u8) / 3.0);
        let [x, y] = heading(from, to);
        let bend = [from[0].midpoint(to[0]) + y * bow, from[1].midpoint(to[1]) - x * bow];
        // It stops at the rim of each badge, or sooner if its ends are less than a square apart.
        let share = (distance(from, to) / f64::from(SQUARE)).min(1.0).powi(2);
        let tail = toward(from, bend, 9.0 * share);
        wire.kind.draw_arrow(svg, [tail, bend, toward(to, bend, 11.0 * share)]);
    }
    Ok(())
}

impl WireArrow {
    pub(crate) fn touches(&self, floor: FloorKey) -> bool {
        self.from.floor == floor || self.to.floor == floor
    }
}

impl fmt::Display for WireLetter {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.0 >= 26 {
            Self(self.0 / 26 - 1).fmt(f)?;
        }
        char::from(b'A' + (self.0 % 26) as u8).fmt(f)
    }
}

impl ArrowKind {
    fn of(effect: WireKind) -> Self {
        match effect {
            WireKind::Acts(WireAction::Opens) => Self::Opens,
            WireKind::Acts(WireAction::Shuts) => Self::Shuts,
            WireKind::Acts(_) | WireKind::Releases(_) | WireKind::Order => Self::Toggles,
            WireKind::HeldBy => Self::Holds,
            WireKind::OpenedBy => Self::Awaited,
        }
    }

    pub(crate) fn meaning(self) -> &'static str {
        ["opens", "shuts", "toggles", "holds", "is waited for by", "lands on"][self as usize]
    }

    pub(crate) fn colour(self, svg: &SvgWriter) -> String {
        match self {
            Self::Opens => svg.foreground(Role::Good),
            Self::Shuts => svg.foreground(Role::Error),
            Self::Toggles => svg.foreground(Role::Warning),
            Self::Holds => svg.foreground(Role::Info),
            Self::Awaited => svg.door_colour(true),
            Self::Lands => hex(svg.theme.thing_style(Kind::Teleporter).fg),
        }
    }

    pub(crate) fn draw_example(self, svg: &mut SvgWriter, middle: [i32; 2]) {
        let [x, y] = middle.map(f64::from);
        self.draw_arrow(svg, [[x - 13.0, y], [x, y], [x + 15.0, y]]);
    }

    fn draw_arrow(self, svg: &mut SvgWriter, [from, bend, tip]: [Pixel; 3]) {
        // The dashes tell the kinds apart on paper with no colour.
        let dashes = ["none", "10 2", "5 3", "1.5 2.5", "7 2 1.5 2", "3 5"][self as usize];
        let colour = self.colour(svg);
        let base = toward(tip, bend, 7.0);
        let [x, y] = heading(bend, tip);
        let [left, right] = [3.5, -3.5].map(|side| [base[0] + y * side, base[1] - x * side]);
        let [from, bend, base, left, tip, right] =
            [from, bend, base, left, tip, right].map(|[x, y]| format!("{x:.1} {y:.1}"));
        svg.element(format_args!(
            r#"<path fill="none" stroke="{colour}" stroke-width="1.5" stroke-dasharray="{dashes}" d="M{from}Q{bend} {base}"/>"#
        ));
        svg.element(format_args!(r#"<path fill="{colour}" d="M{left}L{tip}L{right}z"/>"#));
    }
}

fn distance(from: Pixel, to: Pixel) -> f64 {
    let [x, y] = [to[0] - from[0], to[1] - from[1]];
    (x * x + y * y).sqrt()
}

/// A step of one pixel from one point toward another.
fn heading(from: Pixel, to: Pixel) -> Pixel {
    [0, 1].map(|axis| (to[axis] - from[axis]) / distance(from, to).max(1.0))
}

fn toward(from: Pixel, to: Pixel, pixels: f64) -> Pixel {
    [0, 1].map(|axis| from[axis] + heading(from, to)[axis] * pixels)
}
