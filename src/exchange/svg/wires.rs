//! Arrows from each trigger to the things that it works, and from each pit and teleporter to its
//! landing.

use std::fmt;

use rustc_hash::FxHashMap;

use super::edges::position;
use super::ground::{centre, check_size};
use super::map::MapDrawing;
use super::tags::TagKind;
use super::writer::{SQUARE, SvgWriter};
use crate::look::Role;
use crate::plan::{FloorPlan, Plan};
use crate::sheet::{FloorKey, Kind, Place, Thing, ThingKey, WireAction, WireKind};

#[derive(Debug)]
pub(crate) struct WireArrow {
    pub kind: ArrowKind,
    pub from: Place,
    pub to: Place,
    /// The things at its ends. The way to a landing has its pit or teleporter at both.
    pub things: [ThingKey; 2],
    /// Where its two ends are drawn, each on its own floor.
    pub ends: [[i32; 2]; 2],
    /// What stands for it at both ends, if they are on different floors.
    pub letter: Option<WireLetter>,
    /// The trigger's turns in a sequence, or how many times it counts if that is more than once.
    pub figures: Option<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum ArrowKind {
    Acts(WireAction),
    /// It is drawn as the action is, but with a hollow head.
    Releases(WireAction),
    Holds,
    /// The gate waits for the trigger.
    Awaited,
    Lands,
    /// The trigger has a turn in the sequence.
    Order,
}

/// A, B and so on to Z, then AA.
#[derive(Debug, Clone, Copy)]
pub(crate) struct WireLetter(usize);

/// The wires of one kind between two things, which are drawn as one arrow.
struct Bundle {
    kind: WireKind,
    trigger: ThingKey,
    target: ThingKey,
    /// Where they stand in their list, counted from 1.
    turns: Vec<usize>,
}

type Pixel = [f64; 2];

/// Every wire of a sheet, in file order.
pub(crate) fn of(plan: &Plan) -> Vec<WireArrow> {
    let drawn_at = |thing: &Thing| position(plan.floor(thing.floor), thing);
    let mut wires = Vec::new();
    for (key, thing) in plan.sheet().things_in_order() {
        for Bundle { kind, trigger, target, turns } in bundles(plan, key) {
            wires.push(WireArrow {
                kind: ArrowKind::of(kind),
                from: plan.thing(trigger).place(),
                to: plan.thing(target).place(),
                things: [trigger, target],
                ends: [trigger, target].map(|end| drawn_at(plan.thing(end))),
                letter: None,
                figures: figures(kind, &turns),
            });
        }
        // The sign of a pit that drops says where it lands.
        let landing = plan.landing(thing).filter(|_| !thing.drops_straight_down());
        wires.extend(landing.map(|to| WireArrow {
            kind: ArrowKind::Lands,
            from: thing.place(),
            to,
            things: [key; 2],
            ends: [drawn_at(thing), centre(to.square)],
            letter: None,
            figures: None,
        }));
    }
    for (index, wire) in
        wires.iter_mut().filter(|wire| wire.from.floor != wire.to.floor).enumerate()
    {
        wire.letter = Some(WireLetter(index));
    }
    wires
}

/// Those that are written on a thing.
fn bundles(plan: &Plan, key: ThingKey) -> Vec<Bundle> {
    let mut bundles = Vec::<Bundle>::new();
    for list in plan.circuit().wires_on(key).chunk_by(|one, other| one.kind == other.kind) {
        let mut places = FxHashMap::default();
        for (turn, wire) in (1..).zip(list) {
            let place = *places.entry((wire.trigger, wire.target)).or_insert(bundles.len());
            if place == bundles.len() {
                bundles.push(Bundle {
                    kind: wire.kind,
                    trigger: wire.trigger,
                    target: wire.target,
                    turns: Vec::new(),
                });
            }
            bundles[place].turns.push(turn);
        }
    }
    bundles
}

fn figures(kind: WireKind, turns: &[usize]) -> Option<String> {
    if kind == WireKind::Order {
        let turns: Vec<_> = turns.iter().map(usize::to_string).collect();
        return Some(turns.join(","));
    }
    let counts = matches!(
        kind.action(),
        Some(WireAction::Toggles | WireAction::Adds | WireAction::Subtracts)
    );
    if counts && turns.len() > 1 { Some(format!("×{}", turns.len())) } else { None }
}

/// Draws the wires that have both ends on a floor. One that leaves it gets a letter instead.
pub(crate) fn draw(svg: &mut SvgWriter, map: &MapDrawing, floor: FloorPlan) -> Result<(), String> {
    let is_here = |end: Place| end.floor == floor.handle && floor.contains(end.square);
    for wire in map.wires.iter().filter(|wire| is_here(wire.from) && is_here(wire.to)) {
        if wire.ends[0] == wire.ends[1] {
            continue;
        }
        check_size(svg, [])?;
        let [trigger, target] = wire.things.map(|key| map.number_of(key));
        svg.element(format_args!(r#"<g class="wire" data-ends="{trigger} {target}">"#));
        let [from, to] = wire.ends.map(|end| end.map(f64::from));
        // Each kind bows by its own amount, so that two wires between the same squares lie apart.
        let bow = (distance(from, to) / 6.0).min(30.0) * wire.kind.bow();
        let [x, y] = heading(from, to);
        let bend = [from[0].midpoint(to[0]) + y * bow, from[1].midpoint(to[1]) - x * bow];
        // It stops at the rim of each badge, or sooner if its ends are less than a square apart.
        let share = (distance(from, to) / f64::from(SQUARE)).min(1.0).powi(2);
        let tail = toward(from, bend, 9.0 * share);
        wire.kind.draw_arrow(svg, [tail, bend, toward(to, bend, 11.0 * share)]);
        if let Some(figures) = &wire.figures {
            let middle =
                [0, 1].map(|axis| from[axis].midpoint(to[axis]).midpoint(bend[axis]) as i32);
            TagKind::Figures(wire.kind).draw(svg, middle, figures);
        }
        svg.end_group();
    }
    Ok(())
}

impl WireArrow {
    /// The words for the thing at its tail, what it does, and what is at its head.
    pub(crate) fn in_words(&self, plan: &Plan) -> String {
        let [trigger, target] = self.things.map(|key| plan.located(plan.thing(key)));
        let figures = self.figures.as_ref().map(|figures| format!(" ({figures})"));
        format!("{trigger} {} {target}{}", self.kind.meaning(), figures.unwrap_or_default())
    }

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
    pub(crate) fn of(kind: WireKind) -> Self {
        match kind {
            WireKind::Acts(action) => Self::Acts(action),
            WireKind::Releases(action) => Self::Releases(action),
            WireKind::HeldBy => Self::Holds,
            WireKind::OpenedBy => Self::Awaited,
            WireKind::Order => Self::Order,
        }
    }

    /// The words between its two ends.
    pub(crate) fn meaning(self) -> String {
        match self {
            Self::Acts(action) => action.verb().to_owned(),
            Self::Releases(action) => format!("on going off, {}", action.verb()),
            Self::Holds => "holds".to_owned(),
            Self::Awaited => "is waited for by".to_owned(),
            Self::Lands => "lands on".to_owned(),
            Self::Order => "has a turn in".to_owned(),
        }
    }

    pub(crate) fn colour(self, svg: &SvgWriter) -> String {
        match self {
            Self::Acts(action) | Self::Releases(action) => svg.foreground(match action {
                WireAction::Opens | WireAction::Adds | WireAction::Starts => Role::Good,
                WireAction::Shuts | WireAction::Subtracts | WireAction::Stops => Role::Error,
                WireAction::Toggles | WireAction::Resets => Role::Warning,
            }),
            Self::Holds => svg.foreground(Role::Info),
            Self::Awaited | Self::Order => svg.door_colour(true),
            Self::Lands => svg.colour_of(Kind::Teleporter),
        }
    }

    /// They tell the kinds apart on paper with no colour.
    fn dashes(self) -> &'static str {
        match self {
            Self::Acts(action) | Self::Releases(action) => match action {
                WireAction::Opens => "none",
                WireAction::Shuts => "10 2",
                WireAction::Toggles => "5 3",
                WireAction::Resets => "8 6",
                WireAction::Adds => "3 1",
                WireAction::Subtracts => "3 1 3 5",
                WireAction::Stops => "6 1.5 1.5 1.5 1.5 1.5",
                WireAction::Starts => "1 1",
            },
            Self::Holds => "1.5 2.5",
            Self::Awaited => "7 2 1.5 2",
            Self::Lands => "3 5",
            Self::Order => "1.5 1.5 1.5 5",
        }
    }

    /// How far it bows, and to which side. Kinds that can join the same two things differ in this.
    fn bow(self) -> f64 {
        let of_action = |action| match action {
            WireAction::Opens | WireAction::Adds | WireAction::Starts => 3.0,
            WireAction::Shuts | WireAction::Subtracts | WireAction::Stops => 4.0,
            WireAction::Toggles | WireAction::Resets => 5.0,
        };
        let thirds = match self {
            Self::Acts(action) => of_action(action),
            Self::Releases(action) => -of_action(action),
            Self::Order => 3.0,
            Self::Holds => 6.0,
            Self::Awaited => 7.0,
            Self::Lands => 8.0,
        };
        thirds / 3.0
    }

    pub(crate) fn draw_example(self, svg: &mut SvgWriter, middle: [i32; 2]) {
        let [x, y] = middle.map(f64::from);
        self.draw_arrow(svg, [[x - 13.0, y], [x, y], [x + 15.0, y]]);
    }

    fn draw_arrow(self, svg: &mut SvgWriter, [from, bend, tip]: [Pixel; 3]) {
        let dashes = self.dashes();
        let colour = self.colour(svg);
        let base = toward(tip, bend, 7.0);
        let [x, y] = heading(bend, tip);
        let [left, right] = [3.5, -3.5].map(|side| [base[0] + y * side, base[1] - x * side]);
        let [from, bend, base, left, tip, right] =
            [from, bend, base, left, tip, right].map(|[x, y]| format!("{x:.1} {y:.1}"));
        svg.element(format_args!(
            r#"<path fill="none" stroke="{colour}" stroke-width="1.5" stroke-dasharray="{dashes}" d="M{from}Q{bend} {base}"/>"#
        ));
        let paint = match self {
            Self::Releases(_) => {
                format!(r#"fill="{}" stroke="{colour}""#, svg.background(Role::Floor))
            }
            _ => format!(r#"fill="{colour}""#),
        };
        svg.element(format_args!(r#"<path {paint} d="M{left}L{tip}L{right}z"/>"#));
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
