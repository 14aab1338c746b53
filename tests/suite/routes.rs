//! Routes and reach against another crate's Dijkstra.

use crawlspace::unstable::edit::SeededRng;
use crawlspace::unstable::sheet::{Length, Place, Rect};
use crawlspace::unstable::travel::{BlockRouter, Blocks, Body, Cancel, Gates, MoveKind, Mover};
use pathfinding::prelude::dijkstra;

use crate::oracle::random_sketch;
use crate::support::sketched;

const STRAIGHT: u64 = 1_000_000_000;
const DIAGONAL: u64 = 1_414_213_562;

/// Up to three floors, some of them storeys, with open sky and with pits that drop.
fn airy_sketch(seed: u64) -> String {
    let mut rng = SeededRng::new(seed);
    let floors = 1 + rng.below(3);
    let mut sketch = "format 2\n".to_owned();
    for floor in 0..floors {
        sketch += &if rng.below(2) == 0 {
            format!("floor storey = {}\n", floors - floor)
        } else {
            "floor\n".to_owned()
        };
        let width = 3 + rng.below(4);
        let height = 1 + rng.below(3);
        for _ in 0..height {
            let mut row = |from: &[u8]| {
                (0..width).map(|_| char::from(from[rng.below(from.len())])).collect::<String>()
            };
            sketch += &format!("#{} .{} .{}\n", row(b".........###="), row(b".....9"), row(b"..*"));
        }
        let things = [
            "pit @ drops = true",
            "pit @ drops = true",
            "pit @ drops = true; open = false",
            "pit @",
            "glass @",
            "door @ one_way = 'east'",
            "door @ open = false",
            "stairs @ id = 's'; to = 't'",
            "stairs @ id = 't'; to = 's'",
        ];
        for _ in 0..rng.below(5) {
            let at = format!("{},{}", 1 + rng.below(width), rng.below(height));
            sketch += &(things[rng.below(things.len())].replace('@', &at) + "\n");
        }
    }
    sketch
}

/// Up to three floors with thin walls, things in edges, air and some open sky.
pub fn walled_sketch(seed: u64) -> String {
    let mut rng = SeededRng::new(seed);
    let floors = 1 + rng.below(3);
    let mut sketch = "format 3\n".to_owned();
    for floor in 0..floors {
        sketch += &if rng.below(2) == 0 {
            format!("floor storey = {}\n", floors - floor)
        } else {
            "floor\n".to_owned()
        };
        let (width, height) = (3 + rng.below(4), 2 + rng.below(3));
        let walls = [&b"....|_L"[..], b"..........|_", b".___", b".|||"][rng.below(4)];
        for _ in 0..height {
            let mut row = |from: &[u8]| {
                (0..width).map(|_| char::from(from[rng.below(from.len())])).collect::<String>()
            };
            sketch += &format!(
                "#{} .{} .{} .{}\n",
                row(b"..............:::#="),
                row(b"...........1"),
                row(b"...........*"),
                row(walls)
            );
        }
        for _ in 0..rng.below(4) {
            let thing = rng.one_of([
                "glass @",
                "bars @",
                "door @ rule = 'upper';",
                "door @ one_way = 'east';",
                "door @ open = false;",
            ]);
            let at = format!("{},{}", 1 + rng.below(width), rng.below(height));
            let side = rng.one_of(["north", "east", "south", "west"]);
            sketch += &format!("{} side = '{side}'\n", thing.replace('@', &at));
        }
    }
    sketch
}

/// A flyer's own moves from a place, straight from `docs/movement.md`, each with its length.
fn flights(mover: Mover, places: &[Place], here: Place) -> Vec<(Place, u64)> {
    let plan = mover.plan;
    let is_under_sky = |place: Place| plan.floor(place.floor).ceiling(place.square) == Length::SKY;
    let is_storey = |place: Place| plan.floor(place.floor).heading.storey.is_some();
    let drops_to = |top: Place, bottom: Place| {
        let mut things = plan.floor(top.floor).things_at(top.square);
        top.square == bottom.square
            && plan.sheet().floor_below(top.floor) == Some(bottom.floor)
            && (plan.floor(top.floor).is_air(top.square)
                || things.any(|(_, pit)| pit.drops && pit.open != Some(false)))
    };
    let mut flights = Vec::new();
    for &there in places.iter().filter(|there| mover.body.flies && mover.stand_at(**there).is_ok())
    {
        if drops_to(here, there) || drops_to(there, here) {
            flights.push((there, STRAIGHT));
        }
        if is_under_sky(here)
            && is_under_sky(there)
            && (here.floor == there.floor || (is_storey(here) && is_storey(there)))
        {
            let x = u64::from(here.square.x.abs_diff(there.square.x));
            let y = u64::from(here.square.y.abs_diff(there.square.y));
            flights.push((there, STRAIGHT * (1 + x.abs_diff(y)) + DIAGONAL * x.min(y)));
        }
    }
    flights
}

#[test]
fn routes_equal_dijkstra() {
    let (routes, _) = compare_routes(random_sketch, ["party", "bat", "ogre"]);
    assert!(routes > 500, "{routes}");
}

#[test]
fn routes_through_open_sky_and_pits_equal_dijkstra() {
    let (_, flown) = compare_routes(airy_sketch, ["wyvern", "bat", "rat"]);
    assert!(flown > 100, "{flown}");
}

#[test]
fn routes_among_thin_walls_and_through_air_equal_dijkstra() {
    let (routes, flown) = compare_routes(walled_sketch, ["wyvern", "goblin", "rat"]);
    assert!(routes > 500 && flown > 100, "{routes}, {flown}");
}

/// Returns how many routes there were, and how many of them take a flight.
fn compare_routes(sketch: fn(u64) -> String, bodies: [&str; 3]) -> (usize, usize) {
    let mut lengths = 0;
    let mut flown = 0;
    for seed in 0..1_500 {
        let checked = sketched(&sketch(seed));
        let (plan, mut rng) = (checked.plan(), SeededRng::new(seed));
        let places: Vec<_> = plan
            .floors()
            .flat_map(|floor| floor.bounds().squares().map(move |square| square.on(floor.handle)))
            .collect();
        for name in bodies {
            let (body, gates) = (
                Body::named(plan.rules(), name).unwrap(),
                Gates { all_open: seed % 2 == 0, ..Gates::default() },
            );
            let (mover, from, to) = (
                Mover { plan, body: &body, gates: &gates },
                places[rng.below(places.len())],
                places[rng.below(places.len())],
            );
            let moves = |here: &Place| {
                let floor = plan.floor(here.floor);
                let round = Rect::of(here.square)
                    .widened(1)
                    .squares()
                    .filter(|next| mover.go(floor, here.square, *next).is_ok());
                let round = round.map(|next| {
                    (
                        next.on(here.floor),
                        if next.distance(here.square) == 2 { DIAGONAL } else { STRAIGHT },
                    )
                });
                round
                    .chain(
                        mover
                            .jumps(floor, here.square)
                            .filter(|jump| jump.kind != MoveKind::Flight)
                            .map(|jump| (jump.to, jump.outcome))
                            .filter(|(_, way)| way.is_ok())
                            .map(|(far, _)| (far, STRAIGHT)),
                    )
                    .chain(flights(mover, &places, *here))
                    .collect::<Vec<_>>()
            };
            let wanted = dijkstra(&from, moves, |place| *place == to)
                .filter(|_| mover.stand_at(from).is_ok())
                .map(|(_, cost)| cost as f64 / STRAIGHT as f64);
            let route = mover.route(from, to.into(), &Cancel::default()).unwrap();
            assert_eq!(
                route.as_ref().map(|route| (route.length * 1e4).round()),
                wanted.map(|length| (length * 1e4).round()),
                "seed {seed}, {name}"
            );
            assert_eq!(
                mover.reach(from, &Cancel::default()).unwrap().contains(to),
                route.is_some(),
                "seed {seed}, {name}"
            );
            assert!(
                route
                    .iter()
                    .flat_map(|route| route.path.windows(2))
                    .all(|pair| moves(&pair[0]).iter().any(|(next, _)| *next == pair[1]))
            );
            let blocks = Blocks::of(plan, &Cancel::default()).unwrap().unwrap();
            let mut router = BlockRouter::new(mover, &blocks);
            let (quick, exact) = (
                router.way(from, to.into()),
                mover.way(from, to.into(), &Cancel::default()).unwrap().walk,
            );
            assert_eq!(router.has_route(from, to.into()), route.is_some(), "seed {seed}, {name}");
            assert_eq!(quick.path.last() == Some(&to), route.is_some(), "seed {seed}, {name}");
            // Stairs that come out in rock lead to no block.
            let mut ends = plan.sheet().things.values().filter_map(|thing| plan.far_end(thing));
            if ends.all(|end| plan.floor(end.floor).is_open(end.square)) {
                assert_eq!(quick.stop.is_some(), exact.stop.is_some(), "seed {seed}, {name}");
            }
            assert!(
                quick
                    .path
                    .windows(2)
                    .all(|pair| moves(&pair[0]).iter().any(|(next, _)| *next == pair[1]))
            );
            assert_eq!(
                BlockRouter::new(mover, &blocks).routes_to(to)(from),
                route.is_some(),
                "seed {seed}, {name}"
            );
            lengths += usize::from(route.is_some());
            flown +=
                usize::from(route.is_some_and(|it| {
                    it.path.windows(2).any(|pair| mover.must_fly(pair[0], pair[1]))
                }));
        }
    }
    (lengths, flown)
}
