//! The plan as JSON, ready for a game to load. `docs/plan.schema.json` is its contract.
//!
//! Each row and each thing has a line of its own, so that a diff of two plans can be read.

mod edges;

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;
use serde_json::{Map, Value, json};

use super::derived::DerivedKey;
use crate::plan::{Door, FloorPlan, Plan, edge_height};
use crate::shape::{self, Doorway, OpenSpace, Point};
use crate::sheet::{
    Class, DoorRule, Field, Kind, Length, Name, Place, Presser, Rules, Square, Terrain, Thing,
    ThingKey, WireAction, WireKind,
};
use crate::text::emit;
use crate::travel::{good_landing, landing_of_air};

/// Spans are written square by square, so a small sheet of long doors could fill the memory.
const MOST_DOOR_SQUARES: usize = 1_000_000;

pub(crate) fn write(plan: &Plan, floors: &[FloorPlan]) -> Result<String, String> {
    check_span_limit(floors)?;
    let mut all_rules = Rules::clone(plan.rules());
    let door_rules: Vec<_> =
        floors.iter().map(|floor| rules_by_square(*floor, &mut all_rules.door_rules)).collect();
    let edges: Vec<_> =
        floors.iter().map(|floor| edges::filled_edges(*floor, &mut all_rules.door_rules)).collect();
    let rules = rules(&all_rules);
    let format = plan.sheet().format;
    let name = json!(plan.sheet().name);
    let mut out = format!("{{\n  \"format\": {format},\n  \"name\": {name},\n");
    block(
        &mut out,
        1,
        "\"rules\": {",
        rules.iter().map(|(key, table)| format!("\"{key}\": {table}")),
        "},\n",
    );
    out += "  \"floors\": [";
    let stack = shape::Stack::of(plan);
    for (index, floor) in floors.iter().enumerate() {
        let elevation = stack.storey(floor.handle).height_over(stack.storey(floors[0].handle));
        out += if index == 0 { "{\n" } else { ", {\n" };
        write_floor(&mut out, *floor, elevation, &door_rules[index], &edges[index]);
        out += "  }";
    }
    Ok(out + "]\n}\n")
}

/// The sheet's rules, with the door rules that the plan adds where several hold in one place.
pub(crate) fn with_combined_rules(plan: &Plan, floors: &[FloorPlan]) -> Rules {
    let mut rules = Rules::clone(plan.rules());
    for floor in floors {
        rules_by_square(*floor, &mut rules.door_rules);
    }
    for floor in floors {
        edges::filled_edges(*floor, &mut rules.door_rules);
    }
    rules
}

/// The door rule on each square that has one. Where spans cross, a body must pass both rules, so
/// the square gets one that is as strict as both, which is added to `table`.
fn rules_by_square(
    floor: FloorPlan,
    table: &mut BTreeMap<Name, DoorRule>,
) -> BTreeMap<Square, Name> {
    let mut by_square: BTreeMap<Square, Name> = BTreeMap::new();
    for (key, thing) in floor.plan.sheet().things_on(floor.handle) {
        let Some((door, rule)) = floor.door(key).zip(floor.plan.rule_of(thing)) else { continue };
        for square in door.span.squares() {
            let name = by_square
                .get(&square)
                .map_or_else(|| rule.clone(), |other| combined(other, rule, table));
            by_square.insert(square, name);
        }
    }
    by_square
}

fn combined(one: &Name, other: &Name, table: &mut BTreeMap<Name, DoorRule>) -> Name {
    // A rule that is not known lets nothing through.
    let Some(first) = table.get(one) else { return one.clone() };
    let Some(second) = table.get(other) else { return other.clone() };
    let both = DoorRule {
        width: first.width.min(second.width),
        height: first.height.min(second.height),
        largest: first.largest.min(second.largest),
    };
    if both == *first {
        return one.clone();
    }
    if both == *second {
        return other.clone();
    }
    let mut name = Name::new(&format!("{one}+{other}"));
    while table.get(&name).is_some_and(|taken| *taken != both) {
        name = Name::new(&format!("{name}+"));
    }
    table.insert(name.clone(), both);
    name
}

pub(crate) fn check_span_limit(floors: &[FloorPlan]) -> Result<(), String> {
    let doors =
        floors.iter().flat_map(|floor| floor.things().filter_map(|(key, _)| floor.door(key)));
    if doors.map(|door| door.width()).sum::<usize>() > MOST_DOOR_SQUARES {
        return Err("over the limit of 1,000,000 squares in all door spans together".to_owned());
    }
    Ok(())
}

/// A thing with all that follows from it. Every key that its kind has is there: null, false or
/// empty if it is not set.
pub(crate) fn thing(floor: FloorPlan, key: ThingKey, thing: &Thing) -> Value {
    let plan = floor.plan;
    let door = floor.door(key);
    let mut keys = Map::from_iter([
        ("id".to_owned(), Value::Null),
        ("kind".to_owned(), thing.kind_name().into()),
    ]);
    for field in thing.kind.fields().filter(|field| *field != Field::Allow) {
        let value = match field {
            Field::Rule => json!(plan.rule_of(thing).map(Name::as_str)),
            Field::Across => json!(door.map(|door| door.across.name())),
            Field::Span => door.iter().flat_map(|door| door.span.squares()).map(pair).collect(),
            Field::Open if thing.kind.is_gate() => thing.open.into(),
            // It is spelled as `lock` is, so that a game can compare the two.
            Field::Type if thing.kind == Kind::Key => {
                json!(thing.key_type().as_ref().map(Name::as_str))
            }
            _ if field.is_flag() => field.get(thing).map_or(false.into(), from_toml),
            Field::Size => json!([thing.rect().size().width, thing.rect().size().height]),
            Field::Most => thing.greatest_count().into(),
            Field::Count => thing.first_count().into(),
            Field::Release => release(thing),
            Field::Note => json!(plan.note_text(thing)),
            Field::Props => from_toml(thing.props.clone().into()),
            _ => field
                .get(thing)
                .map_or(if field.is_list() { json!([]) } else { Value::Null }, from_toml),
        };
        keys.insert(field.name().to_owned(), value);
    }
    for derived in DerivedKey::of(thing.kind) {
        keys.insert(derived.name().to_owned(), derive(floor, key, derived));
    }
    keys.insert("address".to_owned(), plan.address(key).into());
    if thing.own.is_some() {
        keys.insert("like".to_owned(), json!((thing.kind != Kind::Own).then(|| thing.kind.name())));
        keys.insert("fields".to_owned(), own_fields(thing));
    }
    keys.into()
}

/// A list for every action, even if it is empty.
fn release(thing: &Thing) -> Value {
    let mut lists = Map::new();
    for action in WireAction::ALL {
        let targets = thing.wires.of(WireKind::Releases(action)).map(|link| link.as_str());
        lists.insert(action.name().to_owned(), targets.collect());
    }
    lists.into()
}

/// Every field of the game's own kind, with its default if it is not set. A forced export keeps a
/// wrong value, and the keys of an unknown kind, as they were written.
fn own_fields(thing: &Thing) -> Value {
    let fields = thing.own_fields().iter().map(|field| {
        let value = thing
            .own_value(field)
            .map(|value| from_toml(field.check(value).unwrap_or_else(|_| value.clone())));
        (field.name.clone(), value.unwrap_or(if field.is_list { json!([]) } else { Value::Null }))
    });
    let others = thing.unknown.iter().filter(|(key, _)| thing.own_field(key).is_none());
    fields.chain(others.map(|(key, value)| (key.clone(), from_toml(value.clone())))).collect()
}

/// The middle of its sill, as the blockout has it within the floor's node; how far its near side is
/// from the west or north end of the span; and its size. With a rule it is the opening on the
/// span's middle square, and with none it is the whole span.
fn opening(floor: FloorPlan, thing: &Thing, door: &Door) -> Value {
    let middle = door.span.first + door.across.forward().offset().times(door.width() as i32 / 2);
    let doorway = Doorway::through(floor, thing, door, middle);
    let mut centre = OpenSpace::of(floor, thing.at).centre;
    let has_rule = floor
        .plan
        .rule_of(thing)
        .is_some_and(|rule| floor.plan.rules().door_rules.contains_key(rule));
    let ([left, right], top) = if has_rule {
        centre[1] += doorway.bottom;
        (doorway.opening, doorway.lintel.min(doorway.top) - doorway.bottom)
    } else {
        (doorway.wall, doorway.top)
    };
    centre[doorway.axis] += left.midpoint(right);
    let end_of_span = Doorway::through(floor, thing, door, door.span.first).wall[0];
    opening_in_metres(centre, left - end_of_span, right - left, top)
}

/// Takes millimetres.
fn opening_in_metres(centre: Point, offset: f64, width: f64, height: f64) -> Value {
    let [offset, width, height] = [offset, width, height].map(|length| length / 1000.0);
    json!({ "centre": centre.map(|part| part / 1000.0), "offset": offset, "width": width, "height": height })
}

fn derive(floor: FloorPlan, key: ThingKey, derived: DerivedKey) -> Value {
    let plan = floor.plan;
    let thing = plan.thing(key);
    let triple = |at: Place| json!([at.square.x, at.square.y, plan.sheet().floor_number(at.floor)]);
    match derived {
        DerivedKey::Opening => match thing.edge() {
            Some(side) => edges::opening(floor, thing, side),
            None => floor.door(key).map(|door| opening(floor, thing, door)).into(),
        },
        DerivedKey::LeadsTo => plan.far_end(thing).map(triple).into(),
        DerivedKey::StartsOpen => plan.starts_open(key).into(),
        DerivedKey::Landing => good_landing(plan, thing).map(triple).into(),
        DerivedKey::FiresFrom if thing.fires_on_arrival() || thing.is_worked_by_hand() => {
            floor.firing_squares(thing).map(pair).collect()
        }
        DerivedKey::FiresFrom => json!([]),
        DerivedKey::Pulled => thing.is_worked_by_hand().into(),
        DerivedKey::Repeats => thing.acts_again().into(),
        DerivedKey::StartsOn => starts_on(floor, key).into(),
        DerivedKey::TwoPositions => plan.has_two_positions(key).into(),
        DerivedKey::TakesWeight => plan.takes_a_weight(key).into(),
    }
}

/// Whether a trigger is on before the party arrives.
fn starts_on(floor: FloorPlan, key: ThingKey) -> bool {
    let thing = floor.plan.thing(key);
    match thing.kind {
        Kind::Plate => {
            let has_weight = floor.things_at(thing.at).any(|(_, it)| it.kind == Kind::Weight);
            has_weight && thing.is_pressed_by(Presser::Weight)
        }
        Kind::Switch => thing.on && floor.plan.has_two_positions(key),
        Kind::Counter => thing.needs == Some(thing.first_count()),
        _ => thing.on,
    }
}

/// The tables of `crawlspace.toml`, as they hold for this sheet.
pub(crate) fn rules(rules: &Rules) -> Vec<(&'static str, Value)> {
    let lengths = |all: &[(&str, Length)]| {
        all.iter().map(|(name, length)| (*name, length.in_metres())).collect::<Value>()
    };
    let mut measures = lengths(&rules.measures.lengths());
    measures["widest_door"] = rules.measures.widest_door.into();
    let classes = Class::ALL.into_iter().map(|class| {
        let rule = rules.class(class);
        (
            class.name(),
            json!({ "heights": [rule.shortest.in_metres(), rule.tallest.in_metres()], "crouch": rule.crouch }),
        )
    });
    let door_rules = rules.door_rules.iter().map(|(name, rule)| {
        let width = rule.width.in_metres();
        let height = rule.height.in_metres();
        (name.as_str(), json!({ "width": width, "height": height, "largest": rule.largest.name() }))
    });
    let monsters = rules.monsters.iter().map(|(name, monster)| {
        let width = monster.width.in_metres();
        let height = monster.height.in_metres();
        let threat = rules.threat_of(name).number();
        (
            name.as_str(),
            json!({ "class": monster.class.name(), "width": width, "height": height, "flies": monster.flies, "threat": threat }),
        )
    });
    let [ground, upper] =
        [&rules.ground_storey, &rules.upper_storeys].map(|rule| rule.as_ref().map(Name::as_str));
    let kinds = rules.kinds.values().map(|kind| {
        let fields = kind.fields.iter().map(|field| {
            let default =
                field.default.as_ref().and_then(|default| field.check(default).ok()).map(from_toml);
            (
                field.name.as_str(),
                json!({ "type": field.holds.name(), "list": field.is_list, "default": default }),
            )
        });
        let like = kind.like.map(Kind::name);
        let fields: Value = fields.collect();
        (kind.name.as_str(), json!({ "like": like, "on_wall": kind.on_wall, "fields": fields }))
    });
    vec![
        ("measures", measures),
        ("party", lengths(&rules.party.lengths())),
        ("class", classes.collect()),
        ("door_rule", door_rules.collect()),
        ("building", json!({ "ground": ground, "upper": upper })),
        ("monster", monsters.collect()),
        ("kind", kinds.collect()),
    ]
}

fn write_floor(
    out: &mut String,
    floor: FloorPlan,
    elevation: f64,
    door_rules: &BTreeMap<Square, Name>,
    filled_edges: &[String],
) {
    let sheet = floor.plan.sheet();
    let size = floor.size();
    let below = sheet.floor_below(floor.handle).map(|below| sheet.floor_number(below));
    let heading = [
        ("number", json!(sheet.floor_number(floor.handle))),
        ("name", json!(floor.heading.name)),
        ("storey", json!(floor.heading.storey)),
        ("floor_below", json!(below)),
        ("elevation", json!(elevation / 1000.0)),
        ("size", json!([size.width, size.height])),
    ];
    out.extend(heading.map(|(key, value)| format!("    \"{key}\": {value},\n")));

    let map = (0..size.height)
        .map(|y| floor.grid.row(y).map(|cell| cell.terrain.to_char()).collect::<String>());
    block(out, 2, "\"map\": [", map.map(|row| format!("\"{row}\"")), "],\n");
    let walls = (0..size.height).map(|y| format!("\"{}\"", edges::wall_row(floor, y)));
    block(out, 2, "\"walls\": [", walls, "],\n");
    let falls = (0..size.height).map(|y| format!("\"{}\"", fall_row(floor, y)));
    block(out, 2, "\"falls\": [", falls, "],\n");
    block(out, 2, "\"heights\": [", rows(floor, |square| floor.height(square)), "],\n");
    block(out, 2, "\"ceilings\": [", rows(floor, |square| floor.ceiling(square)), "],\n");

    let ramps = floor.bounds().squares().filter_map(|square| {
        let uphill = floor.terrain(square).uphill()?;
        let [from, to] =
            [uphill.opposite(), uphill].map(|side| edge_height(&floor, square, side).in_metres());
        Some(
            json!({ "at": pair(square), "from": from, "to": to, "uphill": uphill.name() })
                .to_string(),
        )
    });
    block(out, 2, "\"ramps\": [", ramps, "],\n");

    let things: Vec<_> = sheet.things_on(floor.handle).collect();
    let door_rules =
        door_rules.iter().map(|(square, rule)| format!("\"{square}\": {}", json!(rule.as_str())));
    block(out, 2, "\"door_rules\": {", door_rules, "},\n");
    block(out, 2, "\"edges\": {", filled_edges.iter().cloned(), "},\n");
    block(
        out,
        2,
        "\"things\": [",
        things.iter().map(|(key, each)| thing(floor, *key, each).to_string()),
        "],\n",
    );

    let stock = [
        ("packs", Kind::Pack),
        ("pits", Kind::Pit),
        ("plates", Kind::Plate),
        ("rests", Kind::Rest),
        ("switches", Kind::Switch),
    ];
    let stock = stock.into_iter().map(|(key, kind)| {
        let squares =
            things.iter().filter(|(_, thing)| thing.kind == kind).map(|(_, thing)| pair(thing.at));
        format!("\"{key}\": {}", squares.collect::<Value>())
    });
    block(out, 2, "\"stock\": {", stock, "}\n");
}

/// One row of `falls`: `v` for air that has a landing, `x` for a chasm, and `.` for the rest.
fn fall_row(floor: FloorPlan, y: i32) -> String {
    let mut row = String::new();
    for (x, cell) in (0..).zip(floor.grid.row(y)) {
        if cell.terrain != Terrain::Air {
            row.push('.');
        } else if landing_of_air(floor.plan, Square::new(x, y).on(floor.handle)).is_some() {
            row.push('v');
        } else {
            row.push('x');
        }
    }
    row
}

/// A layer's rows. A floor has few different lengths, so each is put into digits once.
fn rows(floor: FloorPlan, length_at: impl Fn(Square) -> Length) -> impl Iterator<Item = String> {
    let size = floor.size();
    let mut digits = FxHashMap::default();
    (0..size.height).map(move |y| {
        let mut row = String::new();
        for x in 0..size.width {
            let length = length_at(Square::new(x, y));
            row.push(if x == 0 { '[' } else { ',' });
            row += digits.entry(length).or_insert_with(|| length.number()).as_str();
        }
        row + "]"
    })
}

/// A list or a table with one item a line.
fn block(
    out: &mut String,
    depth: usize,
    opening: &str,
    items: impl Iterator<Item = String>,
    closing: &str,
) {
    let indent = "  ".repeat(depth);
    let mut is_empty = true;
    out.extend([&indent, opening]);
    for item in items {
        out.extend([if std::mem::take(&mut is_empty) { "\n  " } else { ",\n  " }, &indent, &item]);
    }
    out.extend(if is_empty { ["", "", closing] } else { ["\n", &indent, closing] });
}

fn pair(square: Square) -> Value {
    json!([square.x, square.y])
}

/// JSON has no dates, infinities or NaN, so those are written as text.
fn from_toml(value: toml::Value) -> Value {
    match value {
        toml::Value::String(text) => text.into(),
        toml::Value::Integer(number) => number.into(),
        toml::Value::Float(number) if number.is_finite() => number.into(),
        toml::Value::Boolean(truth) => truth.into(),
        toml::Value::Array(items) => items.into_iter().map(from_toml).collect(),
        toml::Value::Table(table) => {
            table.into_iter().map(|(key, value)| (key, from_toml(value))).collect()
        }
        other => emit::value(&other).into(),
    }
}
