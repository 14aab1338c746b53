//! Edits that clash, and choosing between them.

use crawlspace::unstable::text;

use super::{HALL, edited, meaning, merged, merged_edits};
use crate::support::{Folder, editor_on, faults, frame, press, read, run, saved};

pub fn messages(text: &str) -> Vec<String> {
    let checked = read(text);
    checked
        .faults()
        .filter(|it| it.fault.check.is_merge_conflict())
        .map(|it| it.message().text)
        .collect()
}

/// The sides clash in all that they did, so that taking one side gives just that side.
#[track_caller]
pub fn assert_conflict(base: &str, ours: &str, theirs: &str, message: &str) {
    let result = merged(base, ours, theirs);
    assert!(
        matches!(&messages(&result)[..], [first, ..] if first.contains(message)),
        "{:?}\n{result}",
        messages(&result)
    );
    assert_eq!(meaning(&edited(&result, "resolve ours all")), meaning(ours));
    assert_eq!(meaning(&edited(&result, "resolve theirs all")), meaning(theirs));
}

#[test]
fn each_sort_of_clash_shows_both_versions_and_gives_either_back() {
    let base = edited(
        HALL,
        "goto 3,3 | place chest id=c note={c} | add-floor Loft | select 2,2 3,3 | paint floor | add-floor Roof",
    );
    for (ours, theirs, message) in [
        (
            "goto 2,2 | height 1",
            "goto 2,2 | height 2",
            "2,2: ours is floor at 1.0 m, ceiling 4.0 m; theirs is floor at 2.0 m",
        ),
        ("goto 2,2 | paint rock", "goto 2,2 | height 2", "ours is rock; theirs is floor at 2.0 m"),
        ("goto c | set name=A", "goto c | set name=B", "ours is \"A\"; theirs is \"B\""),
        ("rename c a", "rename c b", "`id` of the chest `a`"),
        ("goto c | move 4,4", "goto c | move 5,5", "theirs is the chest `c` at 5,5"),
        ("goto c | delete", "goto c | set name=B", "ours is deleted"),
        ("goto 2,2 | place rest id=x", "goto 4,4 | place key id=x", "theirs is the key `x` at 4,4"),
        (
            "floor 2 | goto 2,2 | paint water",
            "floor 2 | delete-floor",
            "ours is floor 2 \"Loft\" (8x8, 0 things); theirs is deleted",
        ),
        ("move-floor 2", "move-floor 3", "the order of the floors"),
        ("set-floor ceiling=3", "set-floor ceiling=5", "`ceiling` of floor 1"),
        ("name A", "name B", "`name` of the sheet"),
    ] {
        assert_conflict(&base, &edited(&base, ours), &edited(&base, theirs), message);
    }
    let rule = |height| format!("{HALL}\n[monster.ogre]\nheight = {height}\n");
    assert_conflict(
        &rule(2.8),
        &rule(2.9),
        &rule(2.7),
        "`monster.ogre.height` of the sheet: ours is 2.9; theirs is 2.7",
    );
    let claim = |reaches| {
        format!(
            "{HALL}\n[[expect]]\nmonster = \"rat\"\nfrom = \"in\"\nto = \"in\"\nreaches = {reaches}\n"
        )
    };
    assert_conflict(HALL, &claim(true), &claim(false), "theirs is that rat cannot get");
    assert_conflict(&claim(true), HALL, &claim(false), "ours is deleted");
}

#[test]
fn growth_that_could_be_on_either_side_is_a_conflict_and_no_guess() {
    let bare = edited(HALL, "goto in | delete");
    let (wider, chest) = (
        edited(&bare, "select -1,1 0,6 | paint floor"),
        edited(&bare, "goto 5,3 | place chest id=c"),
    );
    assert_conflict(&bare, &wider, &chest, "cannot be lined up");
    assert!(messages(&merged(&bare, &wider, &edited(&bare, "name Hall"))).is_empty());
}

#[test]
fn a_thing_that_may_have_been_replaced_does_not_take_the_other_sides_change() {
    let base = edited(HALL, "goto 3,3 | place chest id=chest-bbbb");
    let replaced = edited(&base, "goto 3,3 | delete | place chest id=chest-cccc");
    assert_conflict(
        &base,
        &replaced,
        &edited(&base, "goto 3,3 | set name=Old"),
        "the sides disagree about the chest",
    );
}

#[test]
fn things_that_swapped_ids_are_not_taken_to_have_swapped_squares() {
    let base = edited(
        HALL,
        "goto 5,5 | place rest id=camp | goto 2,2 | place chest id=red | goto 2,4 | place chest id=blue",
    );
    // Without the rest above them, their positions in the file no longer show which is which.
    let swapped = edited(
        &base,
        "goto camp | delete | rename red spare | rename blue red | rename spare blue",
    );
    let result = merged(&base, &swapped, &edited(&base, "goto red | set name=Ruby"));
    assert!(!messages(&result).is_empty(), "{result}");
}

#[test]
fn a_wire_that_the_sides_change_in_two_ways_is_a_conflict() {
    let base =
        edited(HALL, "goto 4,4 | place door id=gate | goto 2,2 | place switch id=lever opens=gate");
    let rewired =
        |wire: &str| edited(&base, &format!("goto lever | wire opens gate | wire {wire} gate"));
    assert_conflict(&base, &rewired("toggles"), &rewired("shuts"), "of the switch `lever`");
    assert_conflict(&base, &rewired("waits"), &rewired("shuts"), "the sides disagree about");
    let unwired = edited(&base, "goto lever | wire opens gate");
    assert_conflict(&base, &unwired, &rewired("shuts"), "`shuts` of the switch `lever`");
    let wired = |wire: &str| edited(&unwired, &format!("goto lever | wire {wire} gate"));
    assert_conflict(&unwired, &wired("opens"), &wired("shuts"), "of the switch `lever`");
    assert_conflict_count(
        &merged(&base, &rewired("shuts"), &edited(&rewired("shuts"), "name Same")),
        0,
    );
}

#[test]
fn two_floors_that_the_merge_would_put_on_one_storey_are_a_conflict() {
    let base = edited(HALL, "set-floor storey=0");
    let top = |name: &str, terrain: &str| {
        edited(&base, &format!("add-floor {name} | select 2,2 3,3 | paint {terrain}"))
    };
    assert_conflict(&base, &top("Loft", "floor"), &top("Roof", "water"), "cannot be lined up");
    let base = edited(&top("Loft", "floor"), "floor 2 | set-floor storey=2");
    let lowered = edited(&base, "floor 2 | set-floor storey=1");
    let between = edited(&base, "add-floor Gallery | select 4,4 5,5 | paint water");
    for result in [merged(&base, &lowered, &between), merged(&base, &between, &lowered)] {
        assert!(messages(&result)[0].contains("`storey` of floor"), "{:?}", messages(&result));
    }
}

#[test]
fn a_conflict_that_each_side_has_resolved_its_own_way_is_a_conflict_again() {
    let base = edited(HALL, "goto 3,3 | place chest id=c | add-floor Loft | add-floor Roof");
    let claim = |reaches| {
        format!(
            "{base}\n[[expect]]\nmonster = \"rat\"\nfrom = \"in\"\nto = \"c\"\nreaches = {reaches}\n"
        )
    };
    let mut clashes = vec![
        merged(&base, &claim(true), &claim(false)),
        merged(&claim(true), &base, &claim(false)),
    ];
    for (ours, theirs) in [
        ("goto 2,2 | paint water", "goto 2,2 | paint narrow"),
        ("goto c | set name=A", "goto c | set name=B"),
        ("rename c a", "rename c b"),
        ("goto c | move 4,4", "goto c | move 5,5"),
        ("goto c | delete", "goto c | set name=B"),
        ("set-floor ceiling=3", "set-floor ceiling=5"),
        ("name A", "name B"),
        ("move-floor 2", "move-floor 3"),
    ] {
        clashes.push(merged_edits(&base, ours, theirs));
    }
    for clash in clashes {
        let [one, other] =
            ["ours", "theirs"].map(|side| edited(&clash, &format!("resolve {side} all")));
        assert!(!messages(&merged(&clash, &one, &other)).is_empty(), "{clash}");
        assert!(!messages(&merged(&clash, &other, &one)).is_empty(), "{clash}");
        assert_conflict_count(&merged(&clash, &other, &format!("{other}# Agreed.\n")), 0);
        assert_conflict_count(&merged(&clash, &other, &format!("{clash}# Not resolved yet.\n")), 0);
    }
}

#[track_caller]
fn assert_conflict_count(text: &str, count: usize) {
    assert_eq!(messages(text).len(), count, "{:?}", messages(text));
}

#[test]
fn a_row_put_into_the_middle_of_the_text_shifts_only_what_is_below_it() {
    let base = edited(
        HALL,
        "goto 2,1 | paint water | select 3,2 4,2 | paint water | goto 2,5 | place rest id=a | goto 5,6 | place key id=b",
    );
    let longer = base
        .replacen("#......#\n", "#......#\n#......#\n", 1)
        .replace("[2, 5]", "[2, 6]")
        .replace("[5, 6]", "[5, 7]");
    let with_chest = |text: &str, at: &str| edited(text, &format!("goto {at} | place chest id=c"));
    // Below the things that moved down, above the water that stayed, and in between, where the row
    // may have gone in.
    assert_eq!(
        meaning(&merged(&base, &longer, &with_chest(&base, "3,6"))),
        meaning(&with_chest(&longer, "3,7"))
    );
    assert_eq!(
        meaning(&merged(&base, &longer, &with_chest(&base, "3,1"))),
        meaning(&with_chest(&longer, "3,1"))
    );
    assert_conflict_count(&merged(&base, &longer, &with_chest(&base, "3,4")), 1);
}

#[test]
fn one_key_takes_a_square_or_the_whole_patch_wherever_the_floor_has_grown_to() {
    let result = merged_edits(HALL, "select 2,2 4,3 | height 1", "select 3,2 5,3 | height 2");
    assert_eq!(
        faults(&read(&result))
            .iter()
            .filter(|it| it.starts_with("merge-conflict"))
            .collect::<Vec<_>>(),
        ["merge-conflict 3,2"]
    );
    let mut editor = editor_on(&result);
    run(&mut editor, "grow west 2 | goto 6,3");
    let screen = frame(&mut editor, 80, 24).join("\n");
    assert!(
        ["ours: floor at 1.0 m", "theirs: floor at 2.0 m", "E takes theirs"]
            .iter()
            .all(|it| screen.contains(it)),
        "{screen}"
    );
    press(&mut editor, "<Ctrl-Y>hE");
    let wanted =
        "select 2,2 4,3 | height 1 | select 3,2 5,3 | height 2 | goto 4,3 | height 1 | grow west 2";
    assert_eq!(meaning(&saved(&editor)), meaning(&edited(HALL, wanted)));
    press(&mut editor, "uuu");
    assert_eq!(saved(&editor), result);
}

#[test]
fn taking_their_rule_changes_the_checks_at_once_and_undo_changes_them_back() {
    let rule = |height| format!("{HALL}\n[monster.ogre]\nheight = {height}\n");
    let mut editor = editor_on(&merged(&rule(2.8), &rule(2.9), &rule(2.7)));
    let height = |editor: &crawlspace::unstable::editor::Editor| {
        editor.plan().rules().monsters["ogre"].height.in_millimetres()
    };
    press(&mut editor, "nE");
    assert_eq!((height(&editor), saved(&editor).trim_end()), (2_700, rule(2.7).trim_end()));
    press(&mut editor, "u");
    assert_eq!(height(&editor), 2_900);
}

#[test]
fn both_versions_of_a_floor_can_be_kept() {
    let floor = |terrain| format!("add-floor Cellar | select 2,2 3,3 | paint {terrain}");
    let kept = edited(&merged_edits(HALL, &floor("water"), &floor("floor")), "next | resolve both");
    assert_eq!(
        meaning(&kept),
        meaning(&edited(HALL, &format!("{} | {}", floor("water"), floor("floor"))))
    );
}

#[test]
fn two_sheets_with_no_base_are_two_versions() {
    let folder = Folder::new();
    for (name, text) in
        [("base", ""), ("ours", HALL), ("theirs", &edited(HALL, "goto 2,2 | paint water"))]
    {
        folder.write(name, text);
    }
    assert_eq!(folder.run(&["merge", "base", "ours", "theirs"]).status, 1);
    assert_eq!(
        meaning(&edited(&folder.read("ours"), "resolve theirs all")),
        meaning(&folder.read("theirs"))
    );
}

#[test]
fn gits_markers_are_refused_as_that_wherever_they_stand() {
    let marked = |ours: &str, theirs: &str| {
        format!("<<<<<<< HEAD\n{ours}\n=======\n{theirs}\n>>>>>>> topic\n")
    };
    for text in [
        HALL.replacen("#......#\n", &marked("#..~~..#", "#......#"), 1),
        HALL.replacen("#......#\n", "<<<<<<< HEAD\n", 1),
        HALL.replace("at = [1, 1]\n", &marked("at = [1, 1]", "at = [2, 2]")),
        format!("{HALL}note = '''\n{}'''\n", marked("Ours.", "Theirs.")).replace('\n', "\r\n"),
    ] {
        let error = text::read(text.clone().into_bytes()).unwrap_err();
        assert!(error.cause.contains("merge conflict that is not resolved"), "{error}");
        assert!(
            text.lines().nth(error.position.line - 1).unwrap().starts_with("<<<<<<<"),
            "{error}"
        );
    }
    assert!(
        text::read(b"[[floor]]\nmap = '''\n<<<<<<< .\n=======\n>>>>>>> .\n'''".to_vec()).is_ok()
    );
}

#[test]
fn a_thing_that_is_kept_after_all_keeps_the_wires_to_it() {
    let base =
        edited(HALL, "goto 4,4 | place door id=gate | goto 2,2 | place switch id=lever opens=gate");
    let (deleted, named) =
        (edited(&base, "goto gate | delete"), edited(&base, "goto gate | set name=Gate"));
    assert_conflict(&base, &deleted, &named, "ours is deleted");
    assert_conflict(&base, &named, &deleted, "theirs is deleted");
    let unwired = merged_edits(&base, "goto lever | set opens=", "rename gate portal");
    assert!(!unwired.contains("opens"), "{unwired}");

    let base = edited(
        HALL,
        "add-floor Loft | select 2,2 5,2 | paint floor | goto 3,2 | place door id=gate",
    );
    let base = edited(&base, "goto 2,2 | place switch id=lever opens=gate");
    let deleted = edited(&base, "goto gate | delete | delete-floor");
    assert_conflict(
        &base,
        &deleted,
        &edited(&base, "floor 2 | goto 2,2 | paint water"),
        "ours is deleted",
    );
}

#[test]
fn two_new_things_of_one_kind_on_one_square_are_two_versions_or_one_thing() {
    let door = |keys: &str| edited(HALL, &format!("goto 3,3 | place door {keys}"));
    assert_conflict(
        HALL,
        &door("id=door-bbbb name=A"),
        &door("id=door-cccc name=B"),
        "the sides disagree about the door",
    );
    assert_eq!(merged(HALL, &door("id=door-bbbb"), &door("id=door-cccc")), door("id=door-bbbb"));
    let wired = edited(&door("id=door-cccc"), "goto 2,2 | place switch opens=door-cccc");
    assert_conflict_count(&merged(HALL, &door("id=door-bbbb"), &wired), 2);
    assert_conflict_count(
        &merged_edits(HALL, "goto 3,3 | place note id=a", "goto 3,3 | place note id=b"),
        0,
    );
}

#[test]
fn work_on_a_floor_that_the_other_side_replaced_does_not_go_to_the_new_one() {
    let rooms = "select 1,1 3,3 | paint floor | select 5,1 6,2 | paint water | select 1,5 6,6 | paint floor";
    let base = edited(HALL, &format!("add-floor Cellar | {rooms} | goto 2,2 | place rest id=bed"));
    let replaced =
        edited(&base, "floor 2 | delete-floor | add-floor Attic | select 1,1 6,6 | paint floor");
    let result = merged(&base, &replaced, &edited(&base, "floor 2 | goto 3,3 | place chest id=c"));
    assert!(
        messages(&result)[0].contains("ours is deleted; theirs is floor"),
        "{:?}",
        messages(&result)
    );
    assert_eq!(meaning(&edited(&result, "resolve ours all")), meaning(&replaced));
}

#[test]
fn a_floor_with_no_ids_cannot_be_told_from_its_copy() {
    let base = edited(HALL, "goto in | delete | goto 2,2 | paint water | goto 5,5 | paint rock");
    let copied = edited(
        &base,
        "select all | copy | add-floor | goto 0,0 | paste | floor 1 | select 3,3 3,3 | paint water",
    );
    let result = merged(&base, &copied, &edited(&base, "goto 4,4 | place chest id=c"));
    assert!(messages(&result)[0].contains("cannot be lined up"), "{result}");
}

#[test]
fn a_floor_that_keeps_its_name_is_not_taken_for_its_backup() {
    let rooms = "select 1,1 3,3 | paint floor | select 5,1 6,2 | paint water | select 1,5 6,6 | paint floor";
    let base = edited(HALL, &format!("add-floor Cellar | {rooms}"));
    let backup = "floor 2 | select all | copy | floor 1 | add-floor Backup | goto 0,0 | paste";
    let ours = edited(
        &base,
        &format!("{backup} | floor 3 | select 4,1 4,1 | paint floor | select 1,1 1,1 | paint rock"),
    );
    let chest = "goto 5,5 | place chest id=c";
    let result = merged(&base, &ours, &edited(&base, &format!("floor 2 | {chest}")));
    assert_eq!(meaning(&result), meaning(&edited(&ours, &format!("floor 3 | {chest}"))));
    let others = "select 2,2 2,5 | paint floor | select 4,1 5,1 | paint water | select 4,4 6,4 | paint narrow";
    let cleared = "floor 3 | select 1,1 6,6 | paint rock";
    let redrawn = edited(&ours, &format!("{cleared} | {others} | select 5,6 5,6 | paint crawl"));
    assert!(
        !messages(&merged(&base, &redrawn, &edited(&base, &format!("floor 2 | {chest}"))))
            .is_empty()
    );
}
