//! Draws what stands on a floor: rooms' outlines, doors across their spans, things in edges, and a
//! badge for everything else.

use rustc_hash::FxHashSet;

use super::ground::{centre, half_width};
use super::link::PageLink;
use super::map::MapDrawing;
use super::signs::Sign;
use super::space::PixelBox;
use super::writer::{BadgeStyle, SQUARE, SvgWriter, escape_text};
use super::{edges, names};
use crate::look::Role;
use crate::plan::FloorPlan;
use crate::sheet::{Axis, Kind, Name, Thing, ThingKey};

pub(crate) fn draw(svg: &mut SvgWriter, map: &MapDrawing, floor: FloorPlan) {
    let mut things: Vec<_> = floor.things().filter(|(_, thing)| floor.contains(thing.at)).collect();
    // Rooms go under doors, a plain door under one whose rule has a letter to show, and doors under
    // the rest. The small badge of a thing on a wall goes over any other.
    things.sort_by_key(|(_, thing)| {
        (
            thing.kind != Kind::Room,
            thing.kind != Kind::Door,
            thing.kind == Kind::Door && thing.rule.is_some(),
            thing.at,
            edges::wall_behind(floor, thing).is_some(),
            thing.kind,
        )
    });
    let mut taken = FxHashSet::default();
    for (key, thing) in things {
        if thing.kind == Kind::Room {
            draw_room(svg, floor, thing);
            continue;
        }
        begin_thing(svg, map, key);
        let mut middle = edges::position(floor, thing);
        let [x, y] = middle;
        let mut radius = 10;
        if thing.kind == Kind::Door || thing.side.is_some() {
            match thing.side {
                Some(side) => draw_in_edge(svg, floor, key, side.axis().other()),
                None => draw_across_span(svg, floor, key),
            }
            if thing.own.is_some() {
                svg.badge([x + 8, y + 8], thing, 6);
            }
        } else {
            let is_taken = !taken.insert(middle);
            if let Some(wall) = edges::wall_behind(floor, thing) {
                radius = edges::HUNG_RADIUS;
                // A second thing on a wall is drawn beside the first.
                if is_taken {
                    let by = wall.clockwise().offset().times(8);
                    middle = [x + by.x, y + by.y];
                }
                edges::draw_bracket(svg, middle, wall);
            } else if is_taken {
                // A second thing on a square is drawn small in its corner.
                middle = [x + 8, y + 8];
                radius = 6;
            }
            svg.styled_badge(middle, thing, radius, BadgeStyle::of(map.necessity(key)));
        }
        for sign in Sign::all_of(floor.plan, key) {
            sign.draw(svg, middle, radius);
        }
        if svg.is_for_the_page() {
            let [x, y] = middle;
            svg.element(format_args!(
                r#"<circle class="halo" cx="{x}" cy="{y}" r="{}"/>"#,
                radius + 4
            ));
        }
        svg.space.take(PixelBox { middle, half: [radius; 2] });
        svg.end_group();
    }
}

/// In a picture a thing has a tooltip. The page finds it by its number, and says more.
fn begin_thing(svg: &mut SvgWriter, map: &MapDrawing, key: ThingKey) {
    let thing = map.plan.thing(key);
    let name = names::of_thing(map.plan, thing);
    if !svg.is_for_the_page() {
        let note = map.plan.note_text(thing).map(|note| format!(": {note}"));
        return svg.begin_titled(&(name + &note.unwrap_or_default()));
    }
    svg.element(format_args!(
        r#"<g id="{}" class="thing is-{}" tabindex="0" role="button" aria-label="{}">"#,
        PageLink::Thing(map.number_of(key)),
        thing.kind.name(),
        escape_text(&name)
    ));
}

/// The letter by which a door shows its rule, as in the editor.
pub(crate) fn initial(rule: &Name) -> String {
    rule.as_str().chars().take(1).flat_map(char::to_uppercase).collect()
}

/// A door's leaf between two centres, with the letter of its rule at `at`.
pub(crate) fn draw_leaf(
    svg: &mut SvgWriter,
    [first, last]: [[i32; 2]; 2],
    half: [i32; 2],
    at: [i32; 2],
    waits_for_triggers: bool,
    rule: Option<&Name>,
) {
    let colour = svg.door_colour(waits_for_triggers);
    let background = svg.background(Role::Floor);
    let [x, y] = [0, 1].map(|axis| first[axis] - half[axis]);
    let [width, height] = [0, 1].map(|axis| last[axis] - first[axis] + 2 * half[axis]);
    svg.element(format_args!(
        r#"<rect x="{x}" y="{y}" width="{width}" height="{height}" rx="1.5" fill="{colour}"/>"#
    ));
    if let Some(rule) = rule {
        svg.element(format_args!(
            r#"<circle cx="{}" cy="{}" r="7" fill="{colour}"/>"#,
            at[0], at[1]
        ));
        svg.text("pin", [at[0], at[1] + 3], &background, &initial(rule));
    }
}

fn draw_across_span(svg: &mut SvgWriter, floor: FloorPlan, key: ThingKey) {
    let Some(door) = floor.door(key) else { return };
    let half_length = half_width(floor, floor.plan.thing(key).at).max(7);
    let ends = [door.span.first, door.span.last].map(centre);
    draw_door(svg, floor, key, ends, door.across, half_length);
}

fn draw_in_edge(svg: &mut SvgWriter, floor: FloorPlan, key: ThingKey, along: Axis) {
    let thing = floor.plan.thing(key);
    let middle = edges::position(floor, thing);
    if thing.kind == Kind::Door {
        draw_door(svg, floor, key, [middle; 2], along, edges::HALF_LENGTH);
    } else {
        edges::draw_screen(svg, thing.kind, middle, along);
    }
}

/// The leaf reaches `half_length` beyond each of its `ends`.
fn draw_door(
    svg: &mut SvgWriter,
    floor: FloorPlan,
    key: ThingKey,
    ends: [[i32; 2]; 2],
    along: Axis,
    half_length: i32,
) {
    let thing = floor.plan.thing(key);
    let half = if along == Axis::X { [half_length, 4] } else { [4, half_length] };
    let at = edges::position(floor, thing);
    let is_shut = !floor.plan.starts_open(key);
    if thing.secret {
        draw_secret_leaf(svg, ends, half, at, is_shut);
    } else {
        draw_leaf(svg, ends, half, at, is_shut, floor.plan.rule_of(thing));
    }
}

/// A stretch of wall between two centres, with an S at `at`.
pub(crate) fn draw_secret_leaf(
    svg: &mut SvgWriter,
    [first, last]: [[i32; 2]; 2],
    half: [i32; 2],
    at: [i32; 2],
    is_shut: bool,
) {
    let wall = svg.foreground(Role::Text);
    let colour = svg.door_colour(is_shut);
    let paper = svg.background(Role::Floor);
    let [x, y] = [0, 1].map(|axis| first[axis] - half[axis]);
    let [width, height] = [0, 1].map(|axis| last[axis] - first[axis] + 2 * half[axis]);
    svg.element(format_args!(
        r#"<rect x="{x}" y="{y}" width="{width}" height="{height}" fill="{wall}"/>"#
    ));
    svg.element(format_args!(
        r#"<circle cx="{}" cy="{}" r="7" fill="{paper}" stroke="{colour}"/>"#,
        at[0], at[1]
    ));
    svg.text("glyph", [at[0], at[1] + 4], &colour, "S");
}

fn draw_room(svg: &mut SvgWriter, floor: FloorPlan, room: &Thing) {
    let Some(area) = room.rect().intersection(floor.bounds()) else { return };
    let x = area.first.x * SQUARE + 4;
    let y = area.first.y * SQUARE + 4;
    let foreground = svg.foreground(Role::Muted);
    let width = area.size().width * SQUARE - 8;
    let height = area.size().height * SQUARE - 8;
    svg.element(format_args!(
        r#"<rect class="room" x="{x}" y="{y}" width="{width}" height="{height}" stroke="{foreground}"/>"#
    ));
}
