use crate::checks::check::{CheckContext, Finder, Findings, Violation};
use crate::checks::{Check, Fix, Message, Safety};
use crate::edit::Action;
use crate::plan::{Crossing, FloorPlan, crossing, edge_height};
use crate::sheet::{Direction, Ground, Length, Place, Rect, Rules, Severity, Square, Terrain};

pub(crate) static CHECK: Check = Check {
    code: "crawl-step",
    severity: Severity::Error,
    doc: "\
A crawl never steps: the floor must be level across each of its edges.

There is one exception. A crawl may end in a drop into floor or water, if its mouth is high
enough. The mouth is the opening between the higher floor and the lower ceiling. It must be at
least the height of the crouched party plus the margin. Nobody can climb back up that drop.

The fix gives one of the two squares the height of the other. It changes the square that leaves
the fewest errors. It is safe unless it only moves the step to the next edge, changes a ramp or a
one-way drop, or blocks a way that runs across the square.",
    bad: "
        ########
        #.===..# ...1
        ########
    ",
    good: "
        ########
        #.===..# .1111
        ########
    ",
    finders: &[Finder::Square(find)],
    has_fix: true,
};

struct CrawlStep {
    crawl: Place,
    side: Direction,
}

fn find(floor: FloorPlan, square: Square, found: &mut Findings) {
    if floor.terrain(square) != Terrain::Crawl {
        return;
    }
    for side in Direction::ALL {
        if floor.crossing(square, side).is_some_and(|edge| is_faulty(edge, floor.plan.rules())) {
            found.add(CrawlStep { crawl: square.on(floor.handle), side });
        }
    }
}

/// Whether an edge is a fault of the square that it is met from. An edge between two crawls belongs
/// to the higher.
fn is_faulty(edge: Crossing, rules: &Rules) -> bool {
    edge.from == Terrain::Crawl
        && edge.is_crawl_step(rules)
        && (edge.to != Terrain::Crawl || edge.step < Length::ZERO)
}

impl Violation for CrawlStep {
    fn message(&self, context: CheckContext) -> Message {
        let place = self.crawl;
        let side = self.side;
        let need = context.plan.rules().mouth();
        let edge = context
            .plan
            .floor(self.crawl.floor)
            .crossing(place.square, side)
            .expect("the fault lies between two open squares");
        let brief = if edge.gap < need {
            format!("a crouched party has under {} m at its mouth", need.in_metres())
        } else {
            "a crawl never steps".to_owned()
        };
        let message = format!(
            "crawl at {}: {brief} ({} to the {}, {})",
            place.square,
            edge.step_words(),
            side.name(),
            edge.gap_words()
        );
        Message::new(brief, message).relating([place.toward(side)])
    }

    fn fix(&self, context: CheckContext) -> Option<Fix> {
        let floor = context.plan.floor(self.crawl.floor);
        let crawl = self.crawl.square;
        let side = self.side;
        let other = crawl.toward(side);
        let levelled = |square, height| (square, Ground { height, ..floor.ground(square) });
        let mut choices = vec![
            levelled(other, floor.height(crawl)),
            levelled(crawl, edge_height(&floor, other, side.opposite())),
        ];
        if floor.terrain(other).uphill().is_some() {
            choices.push((other, Ground { terrain: Terrain::Floor, ..choices[0].1 }));
        }
        let scored = choices.into_iter().filter_map(|(square, ground)| {
            Some((harm(floor, crawl, side, square, ground)?, square, ground))
        });
        let (_, square, ground) = scored.min_by_key(|(harm, ..)| *harm)?;
        let verb = match ground.height.cmp(&floor.height(square)) {
            _ if ground.terrain != floor.terrain(square) => "flatten",
            std::cmp::Ordering::Greater => "raise",
            _ => "lower",
        };
        let title = format!("{verb} {square} to {}", ground.height);
        let safety = safety(floor, square, ground);
        Some(Fix { title, actions: vec![Action::Ground(square.on(floor.handle), ground)], safety })
    }
}

/// The crawl steps, then the ledges too high to climb, that a change would leave round it. `None`
/// if the fault stays.
fn harm(
    floor: FloorPlan,
    crawl: Square,
    side: Direction,
    changed: Square,
    ground: Ground,
) -> Option<(usize, usize)> {
    let rules = floor.plan.rules();
    let area = Rect::of(crawl).widened(3);
    let trial = floor.excerpt(area.widened(2), changed, ground);
    let local = |square: Square| Square::default() + (square - area.widened(2).first);
    if crossing(&trial, rules, local(crawl), side)?.step != Length::ZERO {
        return None;
    }
    let mut steps = 0;
    let mut ledges = 0;
    for square in area.squares() {
        for side in Direction::ALL {
            let Some(edge) = crossing(&trial, rules, local(square), side) else { continue };
            if is_faulty(edge, rules) {
                steps += 1;
            }
            if edge.step > rules.measures.step {
                ledges += 1;
            }
        }
    }
    Some((steps, ledges))
}

/// Levelling is safe where it takes a step away and does nothing else.
fn safety(floor: FloorPlan, changed: Square, ground: Ground) -> Safety {
    let rules = floor.plan.rules();
    let area = Rect::of(changed).widened(2);
    let trial = floor.excerpt(area, changed, ground);
    let middle = Square::default() + (changed - area.first);
    let is_step =
        |edge: Crossing| edge.is_crawl_step(rules) && edge.reversed().is_crawl_step(rules);
    let is_walked =
        |edge: Crossing| edge.step.abs() <= rules.measures.step && !edge.is_crawl_step(rules);
    let allows_a_step = |square: Square| CHECK.is_allowed(floor.plan, square.on(floor.handle));
    if floor.terrain(changed).uphill().is_some() || allows_a_step(changed) {
        return Safety::Unsafe;
    }
    let mut ways = 0;
    let mut blocks_a_way = false;
    for side in Direction::ALL {
        let Some(before) = floor.crossing(changed, side) else { continue };
        let Some(after) = crossing(&trial, rules, middle, side) else { continue };
        let beside = changed.toward(side);
        let is_top_of_ramp = floor.terrain(beside).uphill() == Some(side.opposite());
        let is_one_way_drop = before.is_crawl_step(rules) != before.reversed().is_crawl_step(rules);
        if is_top_of_ramp
            || is_one_way_drop
            || allows_a_step(beside)
            || (is_step(after) && !is_step(before))
        {
            return Safety::Unsafe;
        }
        if is_walked(before) {
            ways += 1;
            blocks_a_way |= !is_walked(after);
        }
    }
    if blocks_a_way && ways > 1 { Safety::Unsafe } else { Safety::Safe }
}
