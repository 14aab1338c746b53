//! Large seeded sheets with mechanisms, for the tests and the benchmarks.

use std::fmt::Write;

use crawlspace::unstable::checks::sketch::sheet_text;
use crawlspace::unstable::edit::SeededRng;

/// Halls in a row, each with a cell to its north, a closet to its south, and a puzzle that opens
/// the way on. Keys and weights can be carried anywhere. With `is_short_of_a_key`, the last cell
/// with a lock does not give its key back.
pub fn gauntlet(halls: usize, seed: u64, is_short_of_a_key: bool) -> String {
    let rows = ["#...####", "##.#####", "#.....##", "........", "#.....##", "##.#####", "#...####"];
    let (mut sketch, mut rng) = ("format 2\n".to_owned(), SeededRng::new(seed));
    for row in rows {
        writeln!(sketch, "{}", row.repeat(halls)).unwrap();
    }
    let puzzles: Vec<_> = (0..halls).map(|hall| if hall == 0 { 0 } else { rng.below(5) }).collect();
    let last_lock = puzzles.iter().rposition(|puzzle| *puzzle == 0);
    let mut things = vec!["start 0,3".to_owned(), format!("exit {},3", 8 * halls - 1)];
    for (hall, puzzle) in puzzles.into_iter().enumerate() {
        let (mut on, mut cell, mut closet_x) = (String::new(), String::new(), "chest");
        let mut put = |kind: &str, x: usize, y: usize, keys: &str| {
            things.push(format!(
                "{kind} {},{y} {}",
                8 * hall + x,
                keys.replace('#', &hall.to_string())
            ));
        };
        match puzzle {
            0 => {
                let metal = ["iron", "gold", "bone"][rng.below(3)];
                let is_short = is_short_of_a_key && Some(hall) == last_lock;
                let metal = if is_short { "jade" } else { metal };
                (on, cell) = (format!("lock = '{metal}'"), format!("lock = '{metal}'"));
                put("key", 1, 6, &format!("type = '{metal}'"));
                put(
                    if is_short { "chest" } else { "key" },
                    1,
                    0,
                    &if is_short { String::new() } else { format!("type = '{metal}'") },
                );
                closet_x = "rest";
            }
            1 => {
                cell = "open = true".to_owned();
                put("switch", 5, 4, "toggles = ['on-#', 'cell-#']");
                put("switch", 1, 0, "toggles = ['cell-#']");
            }
            2 => {
                on = "held_by = ['plate-#']".to_owned();
                put("plate", 4, 2, "id = 'plate-#'");
                put("weight", 1, 0, "");
            }
            3 => {
                put("pit", 7, 3, "id = 'pit-#'; to = 'cell-#'; open = true");
                put("switch", 1, 0, "toggles = ['pit-#']");
            }
            _ => {
                cell = "open = true".to_owned();
                put("plate", 2, 0, "shuts = ['cell-#']; once = true");
                put("chest", 1, 0, "opens = ['cell-#', 'on-#']");
            }
        }
        put("door", 6, 3, &format!("id = 'on-#'; {on}"));
        put("door", 2, 1, &format!("id = 'cell-#'; {cell}"));
        put("door", 2, 5, "id = 'closet-#'");
        put("switch", 1, 4, "toggles = ['closet-#']");
        put(closet_x, 3, 6, "");
    }
    // The last hall's way on must not be a pit under the exit.
    let exit_pit = format!("pit {},3", 8 * halls - 1);
    things.retain(|thing| {
        !thing.starts_with(&exit_pit) && !thing.contains(&format!("['pit-{}']", halls - 1))
    });
    sheet_text(
        &(sketch
            + &things
                .iter()
                .map(|thing| thing.trim_end_matches("; "))
                .collect::<Vec<_>>()
                .join("\n")),
    )
}

/// A hall of levers, each of which toggles five doors picked at random from a row of cells. No
/// order of the bits keeps the diagram of such settings small. The exit is behind the first three
/// doors.
pub fn switchboard(levers: usize) -> String {
    let (doors, mut rng) = (2 * levers, SeededRng::new(1));
    let mut sketch = format!(
        "format 2\n{0}\n{0}\n....{1}\n",
        "####".to_owned() + &".#".repeat(doors),
        "..".repeat(doors)
    );
    sketch += "start 4,2\nexit 0,2\n";
    for door in 0..doors + 3 {
        let (x, y) = if door < 3 { (door + 1, 2) } else { (2 * door - 2, 1) };
        writeln!(sketch, "door {x},{y} id = 'd{door}'; span = 1").unwrap();
    }
    for lever in 0..levers {
        let own = (lever < 3).then_some(lever);
        let toggled: Vec<_> = own
            .into_iter()
            .chain((0..5).map(|_| 3 + rng.below(doors)))
            .map(|door| format!("d{door}"))
            .collect();
        writeln!(sketch, "switch {},2 toggles = {toggled:?}", 5 + 4 * lever).unwrap();
    }
    sheet_text(&sketch)
}
