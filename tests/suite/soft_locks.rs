//! Soft-locks that end in the same place for the same lack are one fault, whose story has only what
//! matters to it.

use crate::support::sketched;

/// A thing that sends a sheet to the symbolic search, and changes nothing else.
const MECHANISM: &str = "door 0,0 open = true; span = 1";

/// Each soft-lock's message, and how many squares it marks besides its own.
fn soft_locks(sketch: &str) -> Vec<(String, usize)> {
    let checked = sketched(sketch);
    let traps = checked.faults().filter(|found| found.fault.check.code == "soft-lock");
    traps.map(|found| (found.message().text, found.message().related.len())).collect()
}

/// The soft-locks of one floor, by each of the two searches.
fn by_both_searches(floor: &str) -> [Vec<(String, usize)>; 2] {
    [soft_locks(floor), soft_locks(&format!("format 2\n{floor}\n{MECHANISM}"))]
}

/// A gallery with a pit in each of its alcoves, over a floor with these rows.
fn gallery(pits: usize, below: &str) -> String {
    let width = 2 * pits + 1;
    let mut sketch = format!(
        "format 2\n{}\n{}#\nstart 0,0\nexit {},0\n",
        ".".repeat(width),
        "#.".repeat(pits),
        width - 1
    );
    sketch.extend((0..pits).map(|pit| format!("pit {},1 drops = true\n", 2 * pit + 1)));
    sketch + &format!("floor\n{}\n{below}\n", "#".repeat(width))
}

#[test]
fn all_the_pits_into_one_cellar_are_one_fault() {
    let story = "a party that falls through the pit at 1,1 on floor 1 to 1,1 on floor 2 can never reach an exit: \
                 there is no way up";
    assert_eq!(soft_locks(&gallery(20, &".".repeat(41))), [(story.to_owned(), 20)]);
}

#[test]
fn pits_into_cellars_of_their_own_are_a_fault_each() {
    assert_eq!(soft_locks(&gallery(3, "#...#.#")).len(), 2);
}

#[test]
fn many_pits_into_one_cellar_do_not_hide_another_cellar() {
    let found = soft_locks(&gallery(12, &format!("{}#.#", ".".repeat(22))));
    assert!(
        matches!(&found[..], [_, (last, _)] if last.contains("23,1") && !last.contains("more")),
        "{found:?}"
    );
}

#[test]
fn past_eight_it_is_said_that_there_are_more_even_if_all_eight_are_allowed() {
    let cellars = |count: usize| gallery(count, &("#.".repeat(count) + "#"));
    let say_so = |found: Vec<(String, usize)>| {
        found.iter().filter(|(text, _)| text.contains("more soft-locks")).count()
    };
    assert_eq!((soft_locks(&cellars(8)).len(), say_so(soft_locks(&cellars(8)))), (8, 0));
    assert_eq!((soft_locks(&cellars(9)).len(), say_so(soft_locks(&cellars(9)))), (8, 8));
    let notes: String =
        (0..8).map(|pit| format!("note {},0 allow = ['soft-lock']\n", 2 * pit + 1)).collect();
    assert_eq!(say_so(soft_locks(&cellars(9).replace("floor\n", &(notes + "floor\n")))), 1);
}

#[test]
fn ledges_into_one_hollow_are_one_fault_even_by_way_of_a_terrace() {
    for found in by_both_searches("....... 2222222\n#.#.#.# .0.0.1.\n#.....#\nstart 0,0\nexit 6,0")
    {
        assert!(
            matches!(&found[..], [(text, 2)] if text.ends_with("there is no way up")),
            "{found:?}"
        );
    }
}

#[test]
fn one_hollow_with_two_lacks_is_two_faults() {
    // Each wing has a key that cannot be missed, and a drop that cannot be taken back. The exit
    // needs both keys.
    let floor = "....... 2222222\n.#####. 2.....2\n.......\n###.###\n###.###\nstart 3,0\nkey 1,0 id = 'west'
        key 5,0 id = 'east'\ndoor 3,3 opened_by = ['west', 'east']\nexit 3,4";
    for found in by_both_searches(floor) {
        let leaves = |key: &str| {
            found.iter().any(|(text, _)| text.contains(&format!("leaving the key `{key}`")))
        };
        assert!(found.len() == 2 && leaves("west") && leaves("east"), "{found:?}");
    }
}

#[test]
fn a_key_too_few_is_one_fault_whichever_closet_takes_it() {
    let closets = "format 2\n.........\n#.#.#####\n#.#.#####\nstart 0,0\ndoor 1,1 lock = 'iron'\ndoor 3,1 lock = 'iron'
        key 0,0 type = 'iron'\ndoor 5,0 lock = 'iron'\nexit 8,0";
    assert_eq!(soft_locks(closets).len(), 1);
    assert_eq!(
        soft_locks(&format!("{closets}\nkey 2,0 type = 'iron'\ndoor 7,0 lock = 'iron'")).len(),
        1
    );
}

#[test]
fn a_story_leaves_out_what_has_no_part_in_the_loss() {
    let cellar = "format 2\n......\n####.#\nstart 0,0\nkey 1,0 type = 'iron'\ndoor 2,0 lock = 'iron'\nexit 5,0
        pit 4,1 drops = true\nfloor\n######\n####.#";
    assert!(soft_locks(cellar)[0].0.ends_with("there is no way up"), "{:?}", soft_locks(cellar));

    let with_a_treasury = "......... 1111.....\n#####.###\n#####.###\nstart 2,0\nkey 0,0 id = 'needed'
        key 1,0 id = 'spare'\ndoor 5,1 opened_by = 'spare'\ndoor 7,0 opened_by = 'needed'\nexit 8,0";
    for found in by_both_searches(with_a_treasury) {
        assert!(
            matches!(&found[..], [(text, _)] if text.contains("needed") && !text.contains("spare")),
            "{found:?}"
        );
    }
}
