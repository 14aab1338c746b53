//! The floors that were deleted, added, grown, cropped, reordered or changed.

use super::{Difference, Topic, keys, squares, walls};
use crate::compare::{FloorPair, Pairing};
use crate::sheet::{Direction, Floor, FloorKey, Sheet, words};

/// The differences of whole floors, each followed by those of the floor's squares and walls.
pub(crate) fn differences(pairing: &Pairing) -> Vec<Difference> {
    let mut found = Vec::new();
    for floor in &pairing.old.floors {
        if pairing.pair_of_old(floor.handle).is_none() {
            let text = format!("{} deleted", pairing.old.floor_title(floor));
            found.push(Difference::unplaced(Topic::Floor, text));
        }
    }
    let is_reordered = !pairing.floors.is_sorted_by_key(|pair| pairing.new.floor_index(pair.new));
    for new in &pairing.new.floors {
        let Some(pair) = pairing.pair_of_new(new.handle) else {
            found.push(addition(pairing.new, new));
            continue;
        };
        let old = pairing.old.floor(pair.old).expect("a pair's old floor is in the old sheet");
        let number = pairing.new.floor_number(pair.new);
        let old_number = pairing.old.floor_number(pair.old);
        for phrase in resizing_phrases(old, new, pair) {
            found.push(of_floor(pair.new, format!("floor {number} {phrase}")));
        }
        if is_reordered && number != old_number {
            found.push(of_floor(pair.new, format!("floor {number} was floor {old_number}")));
        }
        for change in keys::changes(&old.to_table(), &new.to_table()) {
            found.push(of_floor(pair.new, format!("floor {number}'s {change}")));
        }
        found.extend(squares::differences(old, new, pair.shift));
        found.extend(walls::differences(pairing, new, pair));
    }
    found
}

fn of_floor(floor: FloorKey, text: String) -> Difference {
    Difference::on_floor(Topic::Floor, floor, Vec::new(), text)
}

fn addition(sheet: &Sheet, floor: &Floor) -> Difference {
    let title = sheet.floor_title(floor);
    let things = words::count(sheet.things_on(floor.handle).count(), "thing");
    of_floor(floor.handle, format!("{title} added: {}, with {things}", floor.size()))
}

/// Such as `grew 5 west` and `was cropped 2 north and 1 east`.
fn resizing_phrases(old: &Floor, new: &Floor, pair: FloorPair) -> Vec<String> {
    let old_bounds = old.bounds().shifted(pair.shift);
    let mut grown = Vec::new();
    let mut cropped = Vec::new();
    for side in Direction::ALL {
        let squares = new.bounds().overhang(old_bounds, side);
        if squares > 0 {
            grown.push(format!("{squares} {}", side.name()));
        } else if squares < 0 {
            cropped.push(format!("{} {}", -squares, side.name()));
        }
    }
    let doubt =
        if pair.is_sure { "" } else { " (the file does not show for certain on which side)" };
    let mut phrases = Vec::new();
    if !grown.is_empty() {
        phrases.push(format!("grew {}{doubt}", words::list(grown)));
    }
    if !cropped.is_empty() {
        phrases.push(format!("was cropped {}{doubt}", words::list(cropped)));
    }
    phrases
}
