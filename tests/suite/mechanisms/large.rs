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
        checked.out.contains("warning[not-proven]")
            && checked.out.contains("which moves are soft-locks"),
        "{}",
        checked.out
    );
    assert!(
        checked.status == 0 && !checked.out.contains("whether an exit can be reached"),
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
    assert!(faults(&crate::support::sketched(&sketch)).concat().contains("not-proven"));
}

#[test]
fn a_plain_mistake_is_still_found_in_a_sheet_that_cannot_be_settled() {
    let trapdoor = "\n[[floor.thing]]\nkind = 'pit'\nat = [6, 0]\ndrops = true\n\n[[floor]]\nmap = '.......'\n";
    let found = faults(&read(&(puzzles::switchboard(80) + trapdoor)));
    assert!(
        found.concat().contains("not-proven") && found.contains(&"soft-lock 6,1".to_owned()),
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
fn giving_up_names_the_floors_and_marks_the_wires_that_were_too_hard() {
    let cellar = "\n[[floor.thing]]\nkind = 'stairs'\nat = [5, 2]\nid = 'down'\nto = 'up'\n
        [[floor]]\nmap = '......'\n[[floor.thing]]\nkind = 'stairs'\nat = [0, 0]\nid = 'up'\nto = 'down'
        [[floor.thing]]\nkind = 'door'\nat = [1, 0]\nsecret = true
        [[floor.thing]]\nkind = 'switch'\nat = [2, 0]\ntoggles = 'quiet'
        [[floor.thing]]\nkind = 'door'\nat = [4, 0]\nid = 'quiet'\n";
    let checked = read(&(puzzles::switchboard(80) + cellar));
    let found = checked.faults().find(|found| found.fault.check.code == "not-proven").unwrap();
    let message = found.message();
    assert!(
        message.text.contains("stopped on floor 1 by the wires of the door"),
        "{}",
        message.text
    );
    let first_floor = checked.sheet().floors[0].handle;
    assert_eq!(found.fault.at.map(|at| at.floor), Some(first_floor));
    assert!(message.related.len() > 50 && message.related.iter().all(|at| at.floor == first_floor));
}

#[test]
fn an_allowed_soft_lock_does_not_hide_that_others_are_not_proven() {
    let trapdoor = "\n[[floor.thing]]\nkind = 'pit'\nat = [6, 0]\ndrops = true
        [[floor.thing]]\nkind = 'note'\nat = [6, 1]\nallow = ['soft-lock']\n[[floor]]\nmap = '.......'\n";
    let checked = read(&(puzzles::switchboard(80) + trapdoor));
    let messages: Vec<_> = checked.faults().map(|found| found.message().text).collect();
    assert!(!messages.iter().any(|text| text.starts_with("a party that")), "{messages:?}");
    assert!(
        messages.iter().any(|text| text.contains("which moves are soft-locks")),
        "{messages:?}"
    );
}
