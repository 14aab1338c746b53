use crate::checks::check::{CheckContext, Finder, Findings, Violation};
use crate::checks::{Check, Fix, Message, Safety};
use crate::edit::Action;
use crate::plan::FloorPlan;
use crate::sheet::{Ground, Length, Place, Rules, Severity, Square, Terrain, words};

pub(crate) static CHECK: Check = Check {
    code: "ramp-slope",
    severity: Severity::Warning,
    doc: "\
A ramp does not climb, or climbs more than `steepest_ramp` over its one square.

A ramp starts at its own height and ends at the height of the square that it points at. The fix
spreads the rise evenly over the whole run of ramps and turns them uphill. If both ends of the run
have the same height, the fix turns the run into floor. If the run is too short for the rise,
there is no fix.",
    bad: "
        #######
        #.>>..# ....33
        #######
    ",
    good: "
        #######
        #.>>..# ...233
        #######
    ",
    finders: &[Finder::Square(find)],
    has_fix: true,
};

struct RampSlope(Place);

fn rise(floor: FloorPlan, square: Square) -> Option<(Square, Length)> {
    let ahead = square.toward(floor.terrain(square).uphill()?);
    floor.is_open(ahead).then(|| (ahead, floor.height(ahead) - floor.height(square)))
}

fn is_sound(rules: &Rules, rise: Length) -> bool {
    Length::ZERO < rise && rise <= rules.measures.steepest_ramp
}

fn find(floor: FloorPlan, square: Square, found: &mut Findings) {
    found.add_if(
        rise(floor, square).is_some_and(|(_, rise)| !is_sound(floor.plan.rules(), rise)),
        RampSlope(square.on(floor.handle)),
    );
}

impl Violation for RampSlope {
    fn message(&self, context: CheckContext) -> Message {
        let place = self.0;
        let (ahead, rise) =
            rise(context.plan.floor(self.0.floor), place.square).unwrap_or_default();
        let (brief, figures) = match rise.in_millimetres() {
            0 => ("does not climb", format!("{ahead} is level with it")),
            ..0 => ("points downhill", format!("{ahead} is {} lower", rise.abs())),
            1.. => (
                "is too steep",
                format!(
                    "it rises {rise}, and the steepest is {}",
                    context.plan.rules().measures.steepest_ramp
                ),
            ),
        };
        Message::new(
            format!("ramp {brief}"),
            format!("ramp at {} {brief}: {figures}", place.square),
        )
        .relating([ahead.on(place.floor)])
    }

    fn fix(&self, context: CheckContext) -> Option<Fix> {
        let floor = context.plan.floor(self.0.floor);
        let at = self.0.square;
        let forward = floor.terrain(at).uphill()?;
        let in_run = |square: &Square| {
            floor.terrain(*square).uphill().is_some_and(|uphill| uphill.axis() == forward.axis())
        };
        let line = |from: Square, way| {
            std::iter::successors(Some(from), move |square| Some(square.toward(way)))
                .take_while(in_run)
        };
        let mut run: Vec<_> = line(line(at, forward.opposite()).last()?, forward).collect();
        let ends = [(run[0], forward.opposite()), (*run.last()?, forward)];
        let [back, front] = ends.map(|(last, way)| {
            floor.height(if floor.is_open(last.toward(way)) { last.toward(way) } else { last })
        });
        let low = back.min(front);
        let whole = (front - back).abs();
        let uphill = if front >= back { forward } else { forward.opposite() };
        if uphill != forward {
            run.reverse();
        }
        let height = |index: usize| low + whole.scaled(index as i64, run.len() as i64);
        let (terrain, title) = if whole == Length::ZERO {
            (
                Terrain::Floor,
                format!("make {} floor, as both ends are level", words::count(run.len(), "ramp")),
            )
        } else {
            let climbs = (0..run.len())
                .all(|index| is_sound(context.plan.rules(), height(index + 1) - height(index)));
            if !climbs || !floor.is_open(run.last()?.toward(uphill)) {
                return None;
            }
            (
                Terrain::Ramp(uphill),
                format!(
                    "spread {whole} over {}, uphill to the {}",
                    words::count(run.len(), "ramp"),
                    uphill.name()
                ),
            )
        };
        let action = |(index, square): (usize, &Square)| {
            Action::Ground(
                square.on(floor.handle),
                Ground { terrain, height: height(index), ..floor.ground(*square) },
            )
        };
        Some(Fix {
            title,
            actions: run.iter().enumerate().map(action).collect(),
            safety: Safety::Unsafe,
        })
    }
}
