//! What has happened to a floor's squares. Squares that touch, and that had the same edit made to
//! them, are reported together as one patch, whatever they were before.

use super::{Difference, Topic};
use crate::compare::overlay::changed_runs;
use crate::compare::{Layers, OldAndNew, Picture, RowRun, patches_of_runs};
use crate::sheet::{Floor, Length, Offset, Rect, Terrain, words};

/// What was done to a square.
#[derive(Clone, Copy, PartialEq)]
enum SquareEdit {
    Dug(Terrain),
    Filled,
    Changed(LayerEdits),
}

/// What was done to a square that is open in both versions. The default is nothing.
#[derive(Clone, Copy, Default, PartialEq)]
struct LayerEdits {
    new_terrain: Option<Terrain>,
    rise: Length,
    new_ceiling: Option<Length>,
}

/// One difference for each patch. `shift` is what to add to a square of the old floor.
pub(crate) fn differences(old: &Floor, new: &Floor, shift: Offset) -> Vec<Difference> {
    let old_picture = Picture::of(old);
    let new_picture = Picture::of(new);
    let mut edited = Vec::new();
    for run in changed_runs(old_picture.shifted(shift), new_picture.unshifted()) {
        if let Some(edit) = SquareEdit::between(run.value, OldAndNew { old, new }) {
            edited.push(run.with_value(edit));
        }
    }
    let mut found = Vec::new();
    for patch in patches_of_runs(edited, SquareEdit::eq) {
        let areas: Vec<Rect> = patch.iter().map(RowRun::rect).collect();
        let text = format!("{} {}", describe_squares(&areas), patch[0].value.describe());
        found.push(Difference::on_floor(Topic::Squares, new.handle, areas, text));
    }
    found
}

/// Names the squares of a patch, which has at least one area.
fn describe_squares(areas: &[Rect]) -> String {
    let bounds = areas.iter().copied().fold(areas[0], Rect::union);
    let count: usize = areas.iter().map(|area| area.size().area()).sum();
    let Rect { first, last } = bounds;
    if count == 1 {
        first.to_string()
    } else if count == bounds.size().area() {
        format!("{first} to {last}")
    } else {
        format!("{} within {first} to {last}", words::large_count(count, "square"))
    }
}

impl SquareEdit {
    /// `None` if the square is the same in metres, or has only followed a change to its floor's
    /// usual ceiling.
    fn between(square: OldAndNew<Option<Layers>>, floors: OldAndNew<&Floor>) -> Option<Self> {
        let Some(new) = square.new else { return Some(Self::Filled) };
        let Some(old) = square.old else { return Some(Self::Dug(new.terrain)) };
        let mut edits = LayerEdits { rise: new.height - old.height, ..LayerEdits::default() };
        if new.terrain != old.terrain {
            edits.new_terrain = Some(new.terrain);
        }
        let ceiling = new.on(floors.new).ceiling;
        if new.ceiling != old.ceiling && ceiling != old.on(floors.old).ceiling {
            edits.new_ceiling = Some(ceiling);
        }
        if edits == LayerEdits::default() { None } else { Some(Self::Changed(edits)) }
    }

    fn describe(self) -> String {
        match self {
            Self::Dug(terrain) => format!("dug as {}", describe_terrain(terrain)),
            Self::Filled => "filled with rock".to_owned(),
            Self::Changed(edits) => edits.describe(),
        }
    }
}

impl LayerEdits {
    fn describe(self) -> String {
        let mut phrases = Vec::new();
        if let Some(terrain) = self.new_terrain {
            phrases.push(format!("became {}", describe_terrain(terrain)));
        }
        if self.rise != Length::ZERO {
            let verb = if self.rise > Length::ZERO { "raised" } else { "lowered" };
            phrases.push(format!("{verb} {}", self.rise.abs()));
        }
        match self.new_ceiling {
            Some(Length::SKY) => phrases.push("opened to the sky".to_owned()),
            Some(ceiling) => phrases.push(format!("given a {ceiling} ceiling")),
            None => {}
        }
        words::list(phrases)
    }
}

fn describe_terrain(terrain: Terrain) -> String {
    terrain.name().replace("ramp-", "a ramp up ")
}
