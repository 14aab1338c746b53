//! What has happened to a floor's squares, a patch at a time.

use super::{Difference, FloorPair, Layers, Picture, RowRun, Topic, overlay, patches_of_runs};
use crate::sheet::{Floor, Length, Offset, Rect, Terrain, words};

/// What was done to a square. Squares that had the same done to them make one patch, whatever they
/// were before.
#[derive(Clone, Copy, PartialEq)]
enum SquareEdit {
    Dug(Terrain),
    Filled,
    Changed { terrain: Option<Terrain>, rise: Length, ceiling: Option<Length> },
}

pub fn differences(old: &Floor, new: &Floor, pair: FloorPair) -> Vec<Difference> {
    let (before, after) = (Picture::of(old), Picture::of(new));
    let runs = overlay([(&before, pair.shift), (&after, Offset::default())]).filter_map(
        |RowRun { y, columns, value }| {
            Some(RowRun { y, columns, value: SquareEdit::between(old, new, value)? })
        },
    );
    let describe = |patch: Vec<RowRun<SquareEdit>>| {
        let areas: Vec<_> = patch.iter().map(RowRun::rect).collect();
        let around = areas.iter().copied().fold(areas[0], Rect::union);
        let count = areas.iter().map(|area| area.size().area()).sum();
        let squares = match count {
            1 => around.first.to_string(),
            _ if count == around.size().area() => format!("{} to {}", around.first, around.last),
            _ => format!(
                "{} within {} to {}",
                words::large_count(count, "square"),
                around.first,
                around.last
            ),
        };
        Difference {
            topic: Topic::Squares,
            floor: Some(pair.new),
            areas,
            text: format!("{squares} {}", patch[0].value.words()),
        }
    };
    patches_of_runs(runs.collect(), SquareEdit::eq).into_iter().map(describe).collect()
}

impl SquareEdit {
    /// `None` if the square is the same in metres, or differs only as the floor's usual ceiling
    /// does.
    fn between(old: &Floor, new: &Floor, versions: [Option<Layers>; 2]) -> Option<Self> {
        let [Some(before), Some(after)] = versions else {
            return Some(versions[1].map_or(Self::Filled, |after| Self::Dug(after.terrain)));
        };
        let ceiling = Some(after.on(new).ceiling)
            .filter(|now| before.ceiling != after.ceiling && before.on(old).ceiling != *now);
        let (terrain, rise) = (
            Some(after.terrain).filter(|now| *now != before.terrain),
            after.height - before.height,
        );
        (terrain.is_some() || rise != Length::ZERO || ceiling.is_some()).then_some(Self::Changed {
            terrain,
            rise,
            ceiling,
        })
    }

    fn words(self) -> String {
        let name = |terrain: Terrain| terrain.name().replace("ramp-", "a ramp up ");
        match self {
            Self::Dug(terrain) => format!("dug as {}", name(terrain)),
            Self::Filled => "filled with rock".to_owned(),
            Self::Changed { terrain, rise, ceiling } => {
                let way = if rise > Length::ZERO { "raised" } else { "lowered" };
                let ceiling = ceiling.map(|ceiling| match ceiling {
                    Length::SKY => "opened to the sky".to_owned(),
                    _ => format!("given a {ceiling} ceiling"),
                });
                let rise = (rise != Length::ZERO).then(|| format!("{way} {}", rise.abs()));
                words::list(
                    [terrain.map(|terrain| format!("became {}", name(terrain))), rise, ceiling]
                        .into_iter()
                        .flatten(),
                )
            }
        }
    }
}
