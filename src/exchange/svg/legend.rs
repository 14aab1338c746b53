//! The legend, which explains only what the drawn floors hold.

use std::collections::{BTreeMap, BTreeSet};

use super::air::AirKind;
use super::ground::arrow;
use super::map::MapDrawing;
use super::signs::Sign;
use super::tags::{self, TagKind};
use super::things::{draw_leaf, draw_secret_leaf};
use super::wires::{ArrowKind, WireArrow};
use super::writer::{BadgeStyle, SvgWriter, text_width};
use super::{edges, labels};
use crate::look::Role;
use crate::plan::{FloorPlan, Plan};
use crate::sheet::{Axis, Direction, Kind, Length, Name, Terrain, Thing};

const LINE: i32 = 26;
/// From the left of a symbol to its label.
const SYMBOL_WIDTH: i32 = 30;

pub(crate) enum LegendSymbol<'a> {
    Ground(Terrain),
    Air(AirKind),
    ThinWall,
    /// Glass or bars in an edge.
    Screen(Kind),
    Bracket,
    Ledge,
    RoomNumber,
    Figure(&'static str, Role),
    Door {
        waits_for_triggers: bool,
        rule: Option<&'a Name>,
    },
    Thing(&'a Thing, BadgeStyle),
    SecretDoor,
    Sign(Sign),
    Wire(ArrowKind),
    Tag(TagKind),
}

/// Lays the entries out in lines from `left` to `right`, and returns the y below the last.
pub(crate) fn draw(
    svg: &mut SvgWriter,
    map: &MapDrawing,
    [left, right]: [i32; 2],
    top: i32,
) -> i32 {
    let mut x = left;
    let mut y = top + LINE / 2;
    for (symbol, words) in entries(map) {
        let width = SYMBOL_WIDTH + text_width(&words) + 16;
        if x > left && x + width > right {
            (x, y) = (left, y + LINE);
        }
        draw_symbol(svg, &symbol, [x + 11, y]);
        svg.text("words", [x + SYMBOL_WIDTH, y + 4], &svg.foreground(Role::Text), &words);
        x += width;
    }
    y + LINE / 2
}

/// Each symbol, with what it means.
pub(crate) fn entries<'a>(map: &MapDrawing<'a>) -> Vec<(LegendSymbol<'a>, String)> {
    let MapDrawing { plan, floors, .. } = *map;
    let mut entries = ground_entries(plan, floors);
    if floors.iter().any(|floor| !map.rooms_on(floor.handle).rooms.is_empty()) {
        entries.push((LegendSymbol::RoomNumber, "room".to_owned()));
    }
    entries.extend(air_entries(floors));
    entries.extend(edge_entries(floors));
    entries.extend(thing_entries(map));
    entries.extend(mechanism_entries(plan, floors, &map.wires));
    entries
}

fn ground_entries<'a>(plan: &Plan, floors: &[FloorPlan]) -> Vec<(LegendSymbol<'a>, String)> {
    let measures = plan.rules().measures;
    let mut terrains = [false; Terrain::ALL.len()];
    let mut has_heights = false;
    let mut has_ceilings = false;
    for floor in floors {
        let usual = floor.plain(Terrain::Floor);
        for ground in floor
            .bounds()
            .squares()
            .map(|square| floor.ground(square))
            .filter(|ground| ground.terrain.is_open())
        {
            terrains[ground
                .terrain
                .uphill()
                .map_or(ground.terrain, |_| Terrain::Ramp(Direction::East))
                .index()] = true;
            has_heights |= ground.height != Length::ZERO;
            has_ceilings |= ground.ceiling != usual.ceiling && ground.terrain != Terrain::Crawl;
        }
    }
    // Air has entries of its own.
    terrains[Terrain::Air.index()] = false;
    let used =
        Terrain::ALL.into_iter().filter(|terrain| terrains[terrain.index()]).map(|terrain| {
            let words = match terrain {
                Terrain::Floor => format!("floor, {} a square", measures.square),
                Terrain::Crawl => format!("crawl, {} high", measures.crawl_height),
                Terrain::Narrow => format!("narrow, {} wide", measures.narrow_width),
                Terrain::Ramp(_) => "ramp, pointing uphill".to_owned(),
                _ => terrain.name().to_owned(),
            };
            (LegendSymbol::Ground(terrain), words)
        });
    let figures = [
        (has_heights, LegendSymbol::Figure("+1", Role::Text), "height in metres".to_owned()),
        (has_heights, LegendSymbol::Ledge, format!("ledge over {}", measures.step)),
        (has_ceilings, LegendSymbol::Figure("↕3", Role::Info), "ceiling in metres".to_owned()),
    ];
    used.chain(
        figures
            .into_iter()
            .filter_map(|(is_used, symbol, words)| is_used.then_some((symbol, words))),
    )
    .collect()
}

fn air_entries<'a>(floors: &[FloorPlan]) -> Vec<(LegendSymbol<'a>, String)> {
    let mut kinds = BTreeSet::new();
    for floor in floors {
        kinds.extend(floor.air().map(|square| AirKind::of(*floor, square)));
    }
    kinds.into_iter().map(|kind| (LegendSymbol::Air(kind), kind.meaning().to_owned())).collect()
}

fn edge_entries<'a>(floors: &[FloorPlan]) -> Vec<(LegendSymbol<'a>, String)> {
    let mut screens = BTreeSet::new();
    let mut has_hung_things = false;
    for floor in floors {
        for (_, thing) in floor.things() {
            if thing.side.is_some() && thing.kind != Kind::Door {
                screens.insert(thing.kind);
            }
            has_hung_things |= edges::wall_behind(*floor, thing).is_some();
        }
    }

    let mut entries = Vec::new();
    if floors.iter().any(|floor| edges::thin_walls(*floor).next().is_some()) {
        entries.push((LegendSymbol::ThinWall, "thin wall".to_owned()));
    }
    for kind in screens {
        entries.push((LegendSymbol::Screen(kind), format!("{} in an edge", kind.name())));
    }
    if has_hung_things {
        entries.push((LegendSymbol::Bracket, "hangs on the wall".to_owned()));
    }
    entries
}

fn thing_entries<'a>(map: &MapDrawing<'a>) -> Vec<(LegendSymbol<'a>, String)> {
    let MapDrawing { plan, floors, .. } = *map;
    let things = || floors.iter().flat_map(|floor| floor.things()).map(|(_, thing)| thing);
    let doors = || things().filter(|thing| thing.kind == Kind::Door);
    let in_sight = floors
        .iter()
        .flat_map(|floor| floor.things())
        .filter(|(_, it)| it.kind == Kind::Door && !it.secret);
    let locks: BTreeSet<_> = in_sight.map(|(key, _)| !plan.starts_open(key)).collect();
    let locks = locks.into_iter().map(|waits_for_triggers| {
        (
            LegendSymbol::Door { waits_for_triggers, rule: None },
            if waits_for_triggers { "door that starts shut" } else { "door" }.to_owned(),
        )
    });
    let rules: BTreeSet<_> = doors().filter_map(|door| plan.rule_of(door)).collect();
    let rules = rules.into_iter().filter_map(|name| {
        let rule = plan.rules().door_rules.get(name)?;
        let words = format!("{name}: {}", rule.figures());
        Some((LegendSymbol::Door { waits_for_triggers: false, rule: Some(name) }, words))
    });
    let has_own_shape = |it: &Thing| it.kind == Kind::Door || it.side.is_some();
    let mut badges = BTreeMap::new();
    for (key, thing) in floors.iter().flat_map(|floor| floor.things()) {
        if thing.kind != Kind::Room && (!has_own_shape(thing) || thing.own.is_some()) {
            badges
                .insert((thing.kind, thing.kind_name(), BadgeStyle::of(map.necessity(key))), thing);
        }
    }
    let badges = badges.into_iter().map(|((_, kind, style), thing)| {
        let words = match style {
            BadgeStyle::Plain => kind.to_owned(),
            BadgeStyle::Filled => format!("{kind} that must be fought"),
            BadgeStyle::Dashed => format!("{kind} that can be avoided"),
        };
        (LegendSymbol::Thing(thing, style), words)
    });
    locks.chain(rules).chain(badges).collect()
}

fn mechanism_entries<'a>(
    plan: &Plan,
    floors: &[FloorPlan],
    wires: &[WireArrow],
) -> Vec<(LegendSymbol<'a>, String)> {
    let things = || floors.iter().flat_map(|floor| floor.things());
    let secret = things()
        .any(|(_, thing)| thing.secret)
        .then_some((LegendSymbol::SecretDoor, "secret door".to_owned()));
    let signs: BTreeSet<_> =
        things().flat_map(|(key, _)| Sign::all_of(plan, key)).map(Sign::example).collect();
    let is_drawn = |wire: &&WireArrow| floors.iter().any(|floor| wire.touches(floor.handle));
    let wire_kinds: BTreeSet<_> = wires.iter().filter(is_drawn).map(|wire| wire.kind).collect();
    let mut tag_kinds: BTreeSet<_> = floors
        .iter()
        .flat_map(|floor| tags::of(*floor, wires))
        .map(|tag| tag.kind.example())
        .collect();
    let mut entries = Vec::from_iter(secret);
    for sign in signs {
        entries.push((LegendSymbol::Sign(sign), sign.meaning().to_owned()));
    }
    for kind in wire_kinds {
        entries.push((LegendSymbol::Wire(kind), kind.meaning()));
    }
    for wire in wires.iter().filter(is_drawn).filter(|wire| wire.figures.is_some()) {
        tag_kinds.insert(TagKind::Figures(wire.kind).example());
    }
    for kind in tag_kinds {
        entries.push((LegendSymbol::Tag(kind), kind.meaning().to_owned()));
    }
    entries
}

pub(crate) fn draw_symbol(svg: &mut SvgWriter, symbol: &LegendSymbol, [x, y]: [i32; 2]) {
    match *symbol {
        LegendSymbol::Ground(terrain) => {
            let fill = svg.background(Role::terrain(terrain));
            let foreground = svg.foreground(Role::Muted);
            let half = if terrain.is_wide() { 9 } else { 4 };
            let left = x - 9;
            let top = y - half;
            let height = 2 * half;
            svg.element(format_args!(
                r#"<rect x="{left}" y="{top}" width="18" height="{height}" fill="{fill}" stroke="{foreground}"/>"#
            ));
            svg.strokes(
                &terrain.uphill().map(|uphill| arrow([x, y], uphill)).unwrap_or_default(),
                &svg.foreground(Role::Ramp),
                1.5,
            );
        }
        LegendSymbol::Air(kind) => kind.draw_example(svg, [x, y]),
        LegendSymbol::RoomNumber => labels::draw_number(svg, [x, y], "1"),
        LegendSymbol::ThinWall => edges::draw_example_wall(svg, [x, y]),
        LegendSymbol::Screen(kind) => edges::draw_screen(svg, kind, [x, y], Axis::X),
        LegendSymbol::Bracket => {
            edges::draw_example_wall(svg, [x, y - 6]);
            edges::draw_bracket(svg, [x, y + 2], Direction::North);
            let paper = svg.background(Role::Floor);
            let ink = svg.foreground(Role::Muted);
            svg.element(format_args!(
                r#"<circle cx="{x}" cy="{}" r="{}" fill="{paper}" stroke="{ink}"/>"#,
                y + 2,
                edges::HUNG_RADIUS
            ));
        }
        LegendSymbol::Ledge => svg.strokes(
            &format!("M{} {y}h20m-15 0v3m10 0v-3", x - 10),
            &svg.foreground(Role::Ledge),
            2.0,
        ),
        LegendSymbol::Figure(text, role) => {
            svg.text("figure", [x, y + 4], &svg.foreground(role), text)
        }
        LegendSymbol::Door { waits_for_triggers, rule } => {
            draw_leaf(svg, [[x, y]; 2], [11, 4], [x, y], waits_for_triggers, rule)
        }
        LegendSymbol::Thing(thing, style) => svg.styled_badge([x, y], thing, 10, style),
        LegendSymbol::SecretDoor => draw_secret_leaf(svg, [[x, y]; 2], [11, 4], [x, y], false),
        LegendSymbol::Sign(sign) => sign.draw_example(svg, [x, y]),
        LegendSymbol::Wire(kind) => kind.draw_example(svg, [x, y]),
        LegendSymbol::Tag(kind) => kind.draw_example(svg, [x, y]),
    }
}
