//! Routes and reach against another crate's Dijkstra.

use crawlspace::unstable::edit::SeededRng;
use crawlspace::unstable::sheet::{Place, Rect};
use crawlspace::unstable::travel::{BlockRouter, Blocks, Body, Cancel, Gates, Mover};
use pathfinding::prelude::dijkstra;

use crate::oracle::random_sketch;
use crate::support::sketched;

#[test]
fn routes_equal_dijkstra() {
    const STRAIGHT: u64 = 1_000_000_000;
    let mut lengths = 0;
    for seed in 0..1_500 {
        let checked = sketched(&random_sketch(seed));
        let (plan, mut rng) = (checked.plan(), SeededRng::new(seed));
        let places: Vec<_> = plan
            .floors()
            .flat_map(|floor| floor.bounds().squares().map(move |square| square.on(floor.handle)))
            .collect();
        for name in ["party", "bat", "ogre"] {
            let (body, gates) =
                (Body::named(plan.rules(), name).unwrap(), Gates { all_open: seed % 2 == 0, ..Gates::default() });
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
                    (next.on(here.floor), if next.distance(here.square) == 2 { 1_414_213_562 } else { STRAIGHT })
                });
                round
                    .chain(
                        mover
                            .jumps(floor, here.square)
                            .map(|jump| (jump.to, jump.outcome))
                            .filter(|(_, way)| way.is_ok())
                            .map(|(far, _)| (far, STRAIGHT)),
                    )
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
            let (quick, exact) =
                (router.way(from, to.into()), mover.way(from, to.into(), &Cancel::default()).unwrap().walk);
            assert_eq!(router.has_route(from, to.into()), route.is_some(), "seed {seed}, {name}");
            assert_eq!(quick.path.last() == Some(&to), route.is_some(), "seed {seed}, {name}");
            // Stairs that come out in rock lead to no block.
            let mut ends = plan.sheet().things.values().filter_map(|thing| plan.far_end(thing));
            if ends.all(|end| plan.floor(end.floor).is_open(end.square)) {
                assert_eq!(quick.stop.is_some(), exact.stop.is_some(), "seed {seed}, {name}");
            }
            assert!(quick.path.windows(2).all(|pair| moves(&pair[0]).iter().any(|(next, _)| *next == pair[1])));
            lengths += usize::from(route.is_some());
        }
    }
    assert!(lengths > 500, "{lengths}");
}
