//! Sheets with far too many states to try each one.

use crate::pty::Terminal;
use crate::puzzles;
use crate::support::{Folder, faults, read};

const ONE_GIB: &str = "ulimit -v 1048576";

#[test]
fn two_dozen_puzzles_in_a_row_get_a_full_verdict() {
    for seed in 1..=3 {
        assert_eq!(faults(&read(&puzzles::gauntlet(24, seed, false))), [""; 0], "seed {seed}");
        let trapped = read(&puzzles::gauntlet(24, seed, true));
        let messages: Vec<_> = trapped.faults().map(|found| found.message().text).collect();
        assert!(
            matches!(&messages[..], [only] if only.contains("spends the only jade key on the door `cell-")),
            "{messages:?}"
        );
    }
}

#[test]
fn a_sheet_built_to_explode_the_search_is_not_proven_and_is_still_solved() {
    let folder = Folder::new();
    folder.write("a.sheet.toml", puzzles::switchboard(80));
    let checked = folder.run_after(ONE_GIB, &["check", "a", "--format", "short"]);
    assert!(
        checked.out.contains("warning[not-proven]") && checked.out.contains("no other soft-lock"),
        "{}",
        checked.out
    );
    assert!(
        checked.status == 0 && !checked.out.contains("that an exit can be reached"),
        "{}",
        checked.out
    );
    let solved = folder.run_after(ONE_GIB, &["solve", "a", "--format", "json"]).json();
    assert_eq!(
        (&solved["solved"], solved["moves"].as_str().unwrap().matches('p').count()),
        (&true.into(), 3)
    );
}

#[test]
fn keys_are_answered_while_such_a_search_runs() {
    let folder = Folder::new();
    folder.write("a.sheet.toml", puzzles::switchboard(80));
    let mut terminal = Terminal::open_after(&folder, ONE_GIB, &["a.sheet.toml"]);
    // Each edit starts the search again, so the frame that shows it cannot have waited for the
    // verdict.
    terminal.send(":goto 4,0\r#").wait_until("the edit, with the verdict pending", |rows| {
        rows[0].contains("checking play") && rows.iter().any(|row| row.contains("rock"))
    });
}

#[test]
fn pits_that_fork_a_fall_without_end_are_not_proven() {
    let mut sketch = format!("format 2\n{}\nstart 0,0\nexit 1,0\n", ".".repeat(44));
    for (pit, x) in (0..80).map(|pit| (pit, 2 + pit / 2)) {
        sketch += &format!(
            "pit {x},0 id = 'p{pit}'; to = 'p{}'\nswitch 0,0 toggles = 'p{pit}'\n",
            (2 * (x - 1)) % 80
        );
    }
    assert!(faults(&crate::support::sketched(&sketch)).contains(&"not-proven".to_owned()));
}

#[test]
fn a_plain_mistake_is_still_found_in_a_sheet_that_cannot_be_settled() {
    let trapdoor = "\n[[floor.thing]]\nkind = 'pit'\nat = [6, 0]\ndrops = true\n\n[[floor]]\nmap = '.......'\n";
    let found = faults(&read(&(puzzles::switchboard(80) + trapdoor)));
    assert!(
        found.contains(&"not-proven".to_owned()) && found.contains(&"soft-lock 6,1".to_owned()),
        "{found:?}"
    );
}

#[test]
fn hundreds_of_locks_in_a_row_and_thousands_of_doors_on_one_lever_are_settled() {
    let row = format!("format 2\n{}\nstart 0,0\nexit 2001,0\n", ".".repeat(2002));
    let locks = (1..=200)
        .map(|at| format!("key {},0 type = 'a'\ndoor {},0 lock = 'a'\n", 10 * at - 1, 10 * at));
    let ids: Vec<_> = (2..2000).map(|x| format!("d{x}")).collect();
    let doors = ids.iter().map(|id| format!("door {},0 id = '{id}'\n", &id[1..]));
    for things in [
        locks.collect::<String>(),
        doors.chain([format!("switch 1,0 toggles = {ids:?}")]).collect(),
    ] {
        assert_eq!(faults(&crate::support::sketched(&(row.clone() + &things))), [""; 0]);
    }
}

#[test]
fn dump() {
    use crate::models::*;
    std::fs::create_dir_all("/tmp/l").unwrap();
    for (name, text) in [
        ("large", lattice(1024, 1024, Some(10_000), false)),
        ("mid", lattice(324, 324, Some(1000), false)),
        ("warren", warren(1, true, true)),
        ("explosion", explosion(40)),
        ("switch80", puzzles::switchboard(80)),
        ("g24", puzzles::gauntlet(24, 1, false)),
        ("g60", puzzles::gauntlet(60, 1, false)),
        ("g60b", puzzles::gauntlet(60, 2, false)),
        ("g60t", puzzles::gauntlet(60, 3, true)),
        ("g240", puzzles::gauntlet(240, 1, false)),
    ] {
        std::fs::write(format!("/tmp/l/{name}.sheet.toml"), text).unwrap();
    }
}
