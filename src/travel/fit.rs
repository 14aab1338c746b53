//! Every monster against every door, crawl and narrow run.

use fixedbitset::FixedBitSet;

use super::{Body, Gates, Mover, Reason, patches_of};
use crate::plan::{Edge, FloorPlan, Plan};
use crate::sheet::{Class, Direction, Kind, Name, Place, Square, Terrain, ThingKey, words};

/// Somewhere that not everyone may fit.
#[derive(Debug, Clone)]
pub(crate) struct Opening {
    pub at: Place,
    pub what: What,
    /// A door's span, or all the squares of a run.
    pub squares: Vec<Square>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum What {
    Door(ThingKey),
    /// Stairs under a door rule.
    Stairs(ThingKey),
    Run(Terrain),
}

/// Who passes one opening, with every door and cover open.
#[derive(Debug, Clone)]
pub(crate) struct Fit {
    /// Each body that was tried, in the order given.
    pub verdicts: Vec<(Body, Result<(), Reason>)>,
    /// One sentence for each class that height alone splits at a door with no rule.
    pub advice: Vec<String>,
}

/// How many of a class pass.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Share {
    All,
    Some,
    None,
}

/// Every opening of the sheet, floor by floor in reading order.
pub(crate) fn openings(plan: &Plan) -> Vec<Opening> {
    plan.floors().flat_map(openings_on).collect()
}

fn openings_on(floor: FloorPlan) -> Vec<Opening> {
    let things =
        floor.things().filter(|(_, thing)| floor.is_open(thing.at)).filter_map(|(key, thing)| {
            let (what, squares) = match floor.door(key) {
                Some(door) => (What::Door(key), door.span.squares().collect()),
                None if thing.kind == Kind::Door => (What::Door(key), vec![thing.at]),
                None if thing.kind == Kind::Stairs && floor.plan.rule_of(thing).is_some() => {
                    (What::Stairs(key), vec![thing.at])
                }
                None => return None,
            };
            Some(Opening { at: thing.place(), what, squares })
        });
    let mut openings: Vec<_> = things.collect();
    for terrain in [Terrain::Crawl, Terrain::Narrow] {
        let mut squares = FixedBitSet::with_capacity(floor.size().area());
        squares.extend(
            floor
                .bounds()
                .squares()
                .enumerate()
                .filter(|(_, at)| floor.terrain(*at) == terrain)
                .map(|(index, _)| index),
        );
        let runs = patches_of(floor, squares);
        openings.extend(runs.map(|squares| Opening {
            at: squares[0].on(floor.handle),
            what: What::Run(terrain),
            squares,
        }));
    }
    openings.sort_by_key(|opening| opening.at);
    openings
}

impl Opening {
    /// `door`, `stairs`, `crawl` or `narrow`.
    pub(crate) fn kind(&self) -> &'static str {
        match self.what {
            What::Door(_) => Kind::Door.name(),
            What::Stairs(_) => Kind::Stairs.name(),
            What::Run(terrain) => terrain.name(),
        }
    }

    pub(crate) fn thing(&self) -> Option<ThingKey> {
        if let What::Door(key) | What::Stairs(key) = self.what { Some(key) } else { None }
    }

    /// The side of its square, for a door in an edge.
    pub(crate) fn side(&self, plan: &Plan) -> Option<Direction> {
        plan.thing(self.thing()?).side
    }

    pub(crate) fn rule<'a>(&self, plan: &'a Plan) -> Option<&'a Name> {
        plan.rule_of(plan.thing(self.thing()?))
    }

    /// `door `gate``, or `crawl, 3 squares`.
    pub(crate) fn title(&self, plan: &Plan) -> String {
        match self.thing() {
            Some(key) => plan.thing(key).called().trim_start_matches("the ").to_owned(),
            None => format!("{}, {}", self.kind(), words::count(self.squares.len(), "square")),
        }
    }

    pub(crate) fn fit(&self, plan: &Plan, bodies: &[Body]) -> Fit {
        let ask = |body: Body| {
            let verdict = self.ask(&Mover { plan, body: &body, gates: Gates::OPEN });
            (body, verdict)
        };
        let mut fit =
            Fit { verdicts: bodies.iter().cloned().map(ask).collect(), advice: Vec::new() };
        if let What::Door(door) = self.what
            && self.rule(plan).is_none()
        {
            fit.advice = Class::ALL
                .into_iter()
                .filter_map(|class| self.advise(plan, door, &fit, class))
                .collect();
        }
        fit
    }

    /// A door is passed at any one square of its span; a run, only by fitting all of it.
    fn ask(&self, mover: &Mover) -> Result<(), Reason> {
        let floor = mover.plan.floor(self.at.floor);
        match self.what {
            What::Door(key) if let Some(side) = mover.plan.thing(key).edge() => {
                mover
                    .pass_things_in_edge(floor, side)
                    .or_else(|_| mover.pass_things_in_edge(floor, side.reversed()))?;
                let mut squares = side
                    .squares()
                    .into_iter()
                    .filter(|it| floor.is_open(*it) && !floor.is_air(*it));
                squares.try_for_each(|square| mover.stand(floor, square))
            }
            What::Door(_)
                if self.squares.iter().any(|square| mover.stand(floor, *square).is_ok()) =>
            {
                Ok(())
            }
            What::Door(_) => mover.stand(floor, self.at.square),
            What::Stairs(key) => {
                self.rule(mover.plan).map_or(Ok(()), |rule| mover.pass_rule(key, rule))
            }
            What::Run(terrain) => self.squares.iter().try_for_each(|square| {
                mover.stand(floor, *square)?;
                for side in [Direction::East, Direction::South] {
                    if matches!(floor.edge(*square, side), Edge::Open(it) if it.to == terrain) {
                        let side = square.side(side);
                        mover
                            .cross(floor, side)
                            .or_else(|_| mover.cross(floor, side.reversed()))?;
                    }
                }
                Ok(())
            }),
        }
    }

    fn advise(&self, plan: &Plan, door: ThingKey, fit: &Fit, class: Class) -> Option<String> {
        let by_height = fit
            .of(class)
            .all(|(_, verdict)| matches!(verdict, Ok(()) | Err(Reason::Height { .. })));
        if fit.share(class) != Some(Share::Some) || !by_height {
            return None;
        }
        let ceiling = plan.floor(self.at.floor).ceiling(self.at.square);
        let passes =
            |name, body| Mover { plan, body, gates: Gates::OPEN }.pass_rule(door, name).is_ok();
        let settling = plan
            .rules()
            .door_rules
            .iter()
            .filter(|(name, _)| !fit.of(class).any(|(body, _)| passes(name, body)));
        let cure = match (
            settling.max_by_key(|(_, rule)| (rule.height <= ceiling, rule.largest)),
            class.smaller(),
        ) {
            (Some((name, _)), _) => format!("rule = \"{name}\" would keep all of them out"),
            (None, Some(smaller)) => {
                format!(
                    "a new rule with largest = \"{}\" would keep all of them out",
                    smaller.name()
                )
            }
            (None, None) => "a higher ceiling would let all of them through".to_owned(),
        };
        Some(format!(
            "height alone splits {} at this door, which has no rule; {cure}",
            class.name()
        ))
    }
}

impl Fit {
    pub(crate) fn of(&self, class: Class) -> impl Iterator<Item = &(Body, Result<(), Reason>)> {
        self.verdicts.iter().filter(move |(body, _)| body.class == Some(class))
    }

    /// A line for each reason that stops someone, with all whom it stops; then the advice.
    pub(crate) fn details(&self, plan: &Plan) -> Vec<String> {
        let mut reasons: Vec<(String, Vec<&str>)> = Vec::new();
        for (body, reason) in
            self.verdicts.iter().filter_map(|(body, verdict)| Some((body, verdict.err()?)))
        {
            let message = reason.message(plan, body);
            match reasons.iter_mut().find(|(known, _)| *known == message) {
                Some((_, names)) => names.push(body.name.as_str()),
                None => reasons.push((message, vec![body.name.as_str()])),
            }
        }
        let who = |names: Vec<_>| {
            if names.len() > 1 && names.len() == self.verdicts.len() {
                "everyone".to_owned()
            } else {
                names.join(", ")
            }
        };
        let stopped =
            reasons.into_iter().map(|(message, names)| format!("{}: {message}", who(names)));
        stopped.chain(self.advice.iter().map(|advice| format!("advice: {advice}"))).collect()
    }

    /// `None` for a class that has no monsters.
    pub(crate) fn share(&self, class: Class) -> Option<Share> {
        let shares = self
            .of(class)
            .map(|(_, verdict)| if verdict.is_ok() { Share::All } else { Share::None });
        shares.reduce(|so_far, next| if so_far == next { next } else { Share::Some })
    }
}

impl Share {
    pub(crate) fn name(self) -> &'static str {
        ["all", "some", "none"][self as usize]
    }
}
