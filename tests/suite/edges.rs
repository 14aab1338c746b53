//! The searches skip every edge where squares join freely, so that must never hide an obstacle.

use crawlspace::unstable::plan::Edge;
use crawlspace::unstable::sheet::{Direction, Length, Rect, Square};
use crawlspace::unstable::travel::{Body, Gates, Mover};

use crate::oracle::random_sketch;
use crate::routes::walled_sketch;
use crate::support::sketched;

#[test]
fn whoever_stands_on_a_square_can_step_to_those_that_it_joins_freely_and_back() {
    let mut steps = 0;
    for seed in 0..600 {
        let sketch = if seed < 300 { random_sketch } else { walled_sketch };
        let checked = sketched(&sketch(seed));
        let plan = checked.plan();
        let mut bodies = Body::monsters(plan.rules());
        bodies.push(Body::party(plan.rules()));
        for floor in plan.floors() {
            for square in Rect::sized(Square::default(), floor.size()).squares() {
                for side in Direction::ALL {
                    if !floor.joins_freely(square, side) {
                        continue;
                    }
                    let context = format!("seed {seed}, {square}, {side:?}");
                    let Edge::Open(crossing) = floor.edge(square, side) else {
                        panic!("{context}");
                    };
                    assert_eq!(crossing.step, Length::ZERO, "{context}");
                    for body in &bodies {
                        let mover = Mover { plan, body, gates: &Gates::default() };
                        let stands = mover.stand(floor, square);
                        // One square of air may be a chasm, and the next not. Walkers stand on neither.
                        if floor.is_air(square) && !body.flies {
                            assert!(mover.step(floor, square, side).is_err(), "{context}");
                            continue;
                        }
                        assert_eq!(mover.step(floor, square, side), stands, "{context}");
                        let back = mover.step(floor, square.toward(side), side.opposite());
                        assert_eq!(back, stands, "{context}");
                        steps += 1;
                    }
                }
            }
        }
    }
    assert!(steps > 10_000, "only {steps} steps were tried");
}
