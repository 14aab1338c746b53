//! What holds of generated dungeons over many seeds, sizes and rules.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;
use std::thread;

use crawlspace::unstable::generate::{Dungeon, Options};
use crawlspace::unstable::plan::{FloorPlan, door_site};
use crawlspace::unstable::sheet::{
    Direction, Kind, Length, Rect, RuleSource, Rules, Size, Square, Terrain, Thing, note,
};
use crawlspace::unstable::travel::patches;
use fixedbitset::FixedBitSet;

use crate::support::faults;

/// What must turn up in at least one dungeon of twenty.
const RARER: &str = "growth west, growth north, growth east, growth south, duct with a drop, lock of two triggers, \
    lock by key, lock by switch, lock by plate, lock by pack, flooded stretch, narrow passage, pool, pit";
/// What must turn up in at least half of them.
const COMMON: &str = "loop, ramp, duct, rest, chest, pack, door with a rule, note with a link, start, exit, \
    five kinds of room, three heights of room, room that is no rectangle";

#[test]
fn seeds_1_to_500_with_one_floor_have_no_fault_and_every_feature() {
    let seen = over_seeds(500, |seed| features(&sound(Options::new(seed), &Rules::built_in())));
    for (list, least) in [(RARER, 25), (COMMON, 250)] {
        for feature in list.split(", ") {
            assert!(
                seen.get(feature).is_some_and(|count| *count >= least),
                "{feature} is too rare: {seen:#?}"
            );
        }
    }
}

#[test]
fn seeds_1_to_500_with_three_floors_have_no_fault_and_stairs_that_line_up() {
    let seen = over_seeds(500, |seed| {
        let dungeon = sound(Options { floors: 3, ..Options::new(seed) }, &Rules::built_in());
        let (plan, sheet) = (dungeon.checked.plan(), dungeon.checked.sheet());
        let flight = |stairs: &Arc<Thing>| {
            let far = plan.far_end(stairs).filter(|far| far.square == stairs.at)?;
            Some(format!(
                "{} to {}",
                sheet.floor_number(stairs.floor),
                sheet.floor_number(far.floor)
            ))
        };
        sheet.things.values().filter_map(flight).collect()
    });
    assert_eq!(
        seen,
        ["1 to 2", "2 to 1", "2 to 3", "3 to 2"].map(|flight| (flight.to_owned(), 500)).into()
    );
}

#[test]
fn a_floor_of_any_size_grows_to_hold_a_dungeon() {
    for (size, seeds) in [("5x5", 12), ("12x9", 12), ("5x90", 4), ("150x6", 4), ("130x110", 1)] {
        let size: Size = size.parse().unwrap();
        for seed in 0..seeds {
            let dungeon = sound(
                Options { floors: 2, size, ..Options::new(u64::MAX - seed) },
                &Rules::built_in(),
            );
            for floor in dungeon.checked.plan().floors() {
                assert!(floor.size().width >= size.width && floor.size().height >= size.height);
                assert!(of_kind(floor, Kind::Room).count() >= 6);
                let inside = floor.bounds().widened(-1);
                assert!(
                    floor
                        .bounds()
                        .squares()
                        .all(|square| inside.contains(square) || !floor.is_open(square))
                );
                check_doors(floor);
            }
        }
    }
}

#[test]
fn changed_rules_are_honoured() {
    for (project, absent) in [
        ("measures.steepest_ramp = 0", "ramp"),
        ("measures = { steepest_ramp = 0.3, step = 0 }", ""),
        ("measures.crawl_height = 0.9", "duct"),
        ("party.width = 1.45", "narrow passage"),
        ("party = { height = 4.5, crouched = 2.0 }", "door with a rule"),
        ("party = { height = 0.5, crouched = 0.3 }\nmeasures.crawl_height = 3.5", ""),
        ("measures = { square = 1.0, margin = 0.3, widest_door = 1 }", "door with a rule"),
        (
            "room_kind.cell = { weight = 99, sides = [3, 3], shapes = ['ell', 'cave'], holds = ['rest', 'chest'] }",
            "",
        ),
        (
            "room_kind.nave = { weight = 99, sides = [20, 24], features = ['terrace', 'pits', 'pillars'] }",
            "",
        ),
        ("room_kind.lair = { features = ['pool', 'pits'], sides = [3, 6], ceiling = 0.5 }", ""),
        ("room_kind.yard = { weight = 99, ceiling = 1000, features = ['pool', 'dais'] }", ""),
        ("[room_kind]\nlair.weight = 0\ngatehouse.weight = 0\nvault.weight = 0", ""),
    ] {
        for seed in 1..=8 {
            let seen = features(&sound(Options::new(seed), &rules(project)));
            assert!(!seen.contains(absent), "{project}: seed {seed}");
        }
    }
}

#[test]
fn a_fault_in_the_rules_does_not_stop_a_dungeon() {
    let dungeon = Dungeon::new(
        &Options::new(1),
        &rules("class.huge.heights = [3.25, 5]\nroom_kind.hall.wieght = 1"),
    );
    assert_eq!(faults(&dungeon.unwrap().checked), ["class-height", "unknown-key"]);
}

#[test]
fn rules_with_no_room_to_draw_are_refused() {
    let project: String = Rules::built_in()
        .room_kinds
        .keys()
        .map(|kind| format!("room_kind.{kind}.weight = 0\n"))
        .collect();
    assert!(
        Dungeon::new(&Options::new(1), &rules(&project)).unwrap_err().contains("`weight` of 0")
    );
}

pub fn rules(project: &str) -> Arc<Rules> {
    Arc::new(Rules::built_in().overridden(&project.parse().unwrap(), RuleSource::Project).unwrap())
}

/// A dungeon with no diagnostic at all, so no `door-bypass` and no `unreachable-area` either.
#[track_caller]
pub fn sound(options: Options, rules: &Arc<Rules>) -> Dungeon {
    let dungeon = Dungeon::new(&options, rules)
        .unwrap_or_else(|refusal| panic!("{}: {refusal}", options.command()));
    assert!(dungeon.checked.is_played());
    assert_eq!(faults(&dungeon.checked), [""; 0], "{}", dungeon.text);
    dungeon
}

/// In how many of the seeds from 1 to `last` each word was seen.
pub fn over_seeds(
    last: u64,
    look: impl Fn(u64) -> BTreeSet<String> + Sync,
) -> BTreeMap<String, usize> {
    let (look, threads) = (&look, thread::available_parallelism().map_or(1, usize::from));
    let mut counts = BTreeMap::new();
    thread::scope(|scope| {
        let share = |first| {
            scope.spawn(move || {
                (1..=last).skip(first).step_by(threads).flat_map(look).collect::<Vec<_>>()
            })
        };
        for worker in (0..threads).map(share).collect::<Vec<_>>() {
            for word in worker.join().unwrap() {
                *counts.entry(word).or_default() += 1;
            }
        }
    });
    counts
}

fn of_kind(floor: FloorPlan<'_>, kind: Kind) -> impl Iterator<Item = &Thing> {
    floor.things().map(|(_, thing)| thing).filter(move |thing| thing.kind == kind)
}

/// The patches of open squares that lie in no room.
fn corridors(floor: FloorPlan) -> Vec<Vec<Square>> {
    let (size, mut dug) = (floor.size(), FixedBitSet::with_capacity(floor.size().area()));
    let cells = (0..size.height).flat_map(|y| floor.grid.row(y));
    dug.extend(
        cells.enumerate().filter(|(_, cell)| cell.terrain.is_open()).map(|(index, _)| index),
    );
    let roomed = of_kind(floor, Kind::Room).flat_map(|room| room.rect().squares());
    for square in roomed {
        dug.remove(size.index(square).unwrap());
    }
    patches(size, dug).collect()
}

/// Each corridor has one door, on the site nearest to one of its ends, or no site and no door.
fn check_doors(floor: FloorPlan) {
    for corridor in corridors(floor) {
        let is_site = |square: &&Square| door_site(&floor, **square).is_some();
        let doors: Vec<_> =
            corridor.iter().filter(|square| floor.doors_over(**square).next().is_some()).collect();
        assert_eq!(doors.len(), usize::from(corridor.iter().any(|square| is_site(&square))));
        let Some(door) = doors.first() else { continue };
        assert!(is_site(door), "{door} is no door site");
        // Whether the way from the door to the corridor's end, by one of its two sides, passes no
        // other site.
        let is_first_from = |side: Square| {
            let onward = |(last, here): &(Square, Square)| {
                here.sides()
                    .into_iter()
                    .find(|next| next != last && floor.is_open(*next))
                    .map(|next| (*here, next))
            };
            let way = std::iter::successors(Some((**door, side)), onward).map(|(_, here)| here);
            way.take_while(|square| corridor.contains(square)).all(|square| !is_site(&&square))
        };
        assert!(
            door.sides().into_iter().filter(|side| floor.is_open(*side)).any(is_first_from),
            "door at {door}"
        );
    }
}

/// The features of a one-floor dungeon, found in its sheet.
fn features(dungeon: &Dungeon) -> BTreeSet<String> {
    let plan = dungeon.checked.plan();
    let floor = plan.floors().next().unwrap();
    check_doors(floor);
    let mut seen = BTreeSet::new();
    for (_, thing) in floor.things() {
        seen.insert(thing.kind.name().to_owned());
        let triggers = thing.wires.awaited().map(|link| plan.thing(plan.trigger(link).unwrap()));
        seen.extend(triggers.map(|trigger| format!("lock by {}", trigger.kind.name())));
        assert!(thing.note.iter().all(|text| note::typed_squares(text).next().is_none()));
    }

    let (rooms, corridors): (Vec<_>, _) = (of_kind(floor, Kind::Room).collect(), corridors(floor));
    let dug = |is: fn(Terrain) -> bool| {
        corridors.iter().flatten().any(|square| is(floor.terrain(*square)))
    };
    let roomed = || rooms.iter().flat_map(|room| room.rect().squares());
    let drops = |square: &Square| {
        let mut edges = Direction::ALL.into_iter().filter_map(|side| floor.crossing(*square, side));
        floor.terrain(*square) == Terrain::Crawl && edges.any(|edge| edge.step < Length::ZERO)
    };
    let wall_height = |room: &&Thing| {
        room.rect().squares().find(|at| floor.is_open(*at)).map(|at| floor.height(at))
    };
    let started = Rect::sized(Square::default() + dungeon.growth, Options::USUAL_SIZE);
    let found = [
        ("growth west", started.first.x > 0),
        ("growth north", started.first.y > 0),
        ("growth east", started.last.x < floor.bounds().last.x),
        ("growth south", started.last.y < floor.bounds().last.y),
        ("loop", corridors.len() >= rooms.len()),
        ("ramp", dug(|terrain| terrain.uphill().is_some())),
        ("duct", dug(|terrain| terrain == Terrain::Crawl)),
        ("duct with a drop", corridors.iter().flatten().any(drops)),
        ("flooded stretch", dug(|terrain| terrain == Terrain::Water)),
        ("narrow passage", dug(|terrain| terrain == Terrain::Narrow)),
        ("pool", roomed().any(|square| floor.terrain(square) == Terrain::Water)),
        ("door with a rule", of_kind(floor, Kind::Door).any(|door| door.rule.is_some())),
        (
            "lock of two triggers",
            of_kind(floor, Kind::Door).any(|door| door.wires.awaited().count() == 2),
        ),
        (
            "note with a link",
            of_kind(floor, Kind::Note).any(|note| note.mentions().next().is_some()),
        ),
        (
            "five kinds of room",
            rooms.iter().map(|room| &room.type_name).collect::<BTreeSet<_>>().len() >= 5,
        ),
        (
            "three heights of room",
            rooms.iter().map(wall_height).collect::<BTreeSet<_>>().len() >= 3,
        ),
        ("room that is no rectangle", rooms.iter().any(|room| !floor.is_open(room.at))),
    ];
    seen.extend(
        found.into_iter().filter(|(_, is_there)| *is_there).map(|(feature, _)| feature.to_owned()),
    );
    seen
}
