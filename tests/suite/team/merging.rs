//! Edits that go together.

use super::{HALL, edited, meaning, merged, merged_edits};
use crate::support::{EVERY_KEY, Folder, editor_on, faults, read, sample, thing};

#[track_caller]
fn assert_merges(base: &str, ours: &str, theirs: &str, in_turn: &str) {
    let wanted = meaning(&edited(base, in_turn));
    assert_eq!(meaning(&merged_edits(base, ours, theirs)), wanted);
    assert_eq!(meaning(&merged_edits(base, theirs, ours)), wanted);
}

#[test]
fn a_chest_and_a_dip_follow_the_other_sides_growth() {
    assert_merges(
        HALL,
        "grow west 2",
        "goto 5,3 | place chest id=c",
        "grow west 2 | goto 7,3 | place chest id=c",
    );
    assert_merges(
        HALL,
        "grow north 2",
        "goto 3,5 | height -0.5",
        "grow north 2 | goto 3,7 | height -0.5",
    );
}

#[test]
fn a_room_that_is_widened_past_the_edge_is_placed_by_what_stands_in_it() {
    let (west, chest) = ("select -1,1 0,6 | paint floor", "goto 5,3 | place chest id=c");
    assert_merges(HALL, west, chest, &format!("{chest} | {west}"));
}

#[test]
fn things_that_move_onto_each_others_squares_are_known_by_their_ids() {
    let base = edited(
        HALL,
        "goto 2,2 | place chest id=red | goto 2,4 | place chest id=blue | goto 5,4 | place chest id=green",
    );
    let naming = "goto red | set name=Ruby | goto blue | set name=Sapphire";
    for moves in [
        "goto red | move 3,3 | goto blue | move 2,2 | goto red | move 2,4",
        "goto blue | move 3,3 | goto red | move 2,4",
        "goto red | move 3,3 | goto blue | move 2,2 | goto green | move 2,4 | goto red | move 5,4",
    ] {
        assert_merges(&base, moves, naming, &format!("{moves} | {naming}"));
    }
}

#[test]
fn two_new_heights_that_took_one_letter_both_stay() {
    let (ours, theirs) = ("goto 2,2 | height 0.25", "goto 4,2 | height 0.75");
    assert_merges(HALL, ours, theirs, &format!("{ours} | {theirs}"));
    assert_merges(
        HALL,
        "goto 2,2 | paint water",
        "goto 2,2 | height 1",
        "goto 2,2 | paint water | height 1",
    );
}

#[test]
fn a_letter_given_a_new_value_changes_its_squares_and_no_others() {
    let base = edited(HALL, "goto 2,2 | height 0.25");
    let result =
        merged(&base, &edited(&base, "goto 3,3 | height 0.25"), &base.replace("0.25", "0.75"));
    assert_eq!(
        meaning(&result),
        meaning(&edited(HALL, "goto 2,2 | height 0.75 | goto 3,3 | height 0.25"))
    );
}

#[test]
fn what_is_drawn_in_rock_that_the_other_side_cropped_is_kept() {
    let base = edited(HALL, "grow west 6");
    assert_merges(
        &base,
        "crop",
        "select 3,2 6,2 | paint floor",
        "select 3,2 6,2 | paint floor | crop",
    );
}

#[test]
fn a_new_storey_stays_over_the_building_that_the_other_side_grew() {
    let base = edited(HALL, "set-floor storey=0");
    let storey = "add-floor Loft | select 2,2 4,4 | paint floor";
    assert_merges(&base, "grow west 3", storey, &format!("{storey} | grow west 3"));
}

#[test]
fn links_follow_a_rename_and_wires_from_both_sides_stay() {
    let base = edited(
        HALL,
        "goto 2,2 | place switch id=a | goto 3,2 | place switch id=b | goto 4,4 | place door id=gate",
    );
    let result = merged_edits(
        &base,
        "rename a lever | goto gate | set opened_by=b",
        "goto gate | set opened_by=a note={a}",
    );
    let editor = editor_on(&result);
    assert_eq!(
        thing(&editor, "gate").wires.awaited().map(|it| it.as_str()).collect::<Vec<_>>(),
        ["b", "lever"]
    );
    assert_eq!(thing(&editor, "gate").note.as_deref(), Some("{lever}"));
    let (moved, named) = ("rename a lever | goto lever | move 5,5", "goto a | set name=Lever");
    assert_merges(&base, moved, named, &format!("{named} | {moved}"));
}

#[test]
fn an_id_that_is_given_up_and_used_again_does_not_take_the_other_sides_link() {
    let base = edited(
        HALL,
        "goto 2,2 | place switch id=a | goto 3,2 | place switch id=b | goto 4,4 | place door id=gate",
    );
    for renames in ["rename a safe | rename b a", "rename a x | rename b a | rename x b"] {
        assert_merges(
            &base,
            renames,
            "goto gate | set opened_by=a",
            &format!("goto gate | set opened_by=a | {renames}"),
        );
    }
    let replaced = "goto b | delete | goto 5,5 | place switch id=barrel";
    assert_merges(&base, replaced, "goto b | delete", replaced);
}

#[test]
fn a_floor_that_one_side_has_untied_does_not_shift_with_the_other() {
    let base = edited(
        HALL,
        "goto 3,3 | place stairs id=up | add-floor | select 2,2 4,4 | paint floor | goto 3,3 | place stairs id=down to=up",
    );
    let untied = "goto down | move 4,4 | grow west 5";
    assert_merges(
        &base,
        untied,
        "goto 2,2 | paint water",
        &format!("goto 2,2 | paint water | {untied}"),
    );
}

#[test]
fn a_thing_with_no_id_is_followed_when_it_moves() {
    let base = format!("{HALL}\n[[floor.thing]]\nkind = \"rest\"\nat = [3, 3]\n");
    assert_merges(
        &base,
        "goto 3,3 | move 5,5",
        "goto 3,3 | set name=Camp",
        "goto 3,3 | set name=Camp | move 5,5",
    );
}

#[test]
fn one_side_raising_the_format_gives_no_meaning_to_the_others_unknown_keys() {
    let theirs = format!(
        "{HALL}\n[[floor.thing]]\nid = \"d\"\nkind = \"door\"\nat = [3, 3]\nsecret = true\n"
    );
    let editor = editor_on(&merged(HALL, &edited(HALL, "goto 2,2 | place weight"), &theirs));
    assert!(!thing(&editor, "d").secret && thing(&editor, "d").props.contains_key("secret"));
}

#[test]
fn rules_expectations_and_unknown_keys_merge() {
    let base = format!("{HALL}\n[monster.ogre]\nheight = 2.8\n");
    let expect = |monster| {
        format!(
            "\n[[expect]]\nmonster = \"{monster}\"\nfrom = \"in\"\nto = \"in\"\nreaches = true\n"
        )
    };
    let ours = base.replace("height = 2.8", "height = 2.8\nwidth = 1.2") + &expect("rat");
    let imp = "\n# Small and quick.\n[monster.imp]\nclass = \"tiny\"\nwidth = 0.2\nheight = 0.3 # on tiptoe\n";
    let theirs = format!(
        "author = \"Kim\"\n{}{}{imp}\n[measures]\nstep = 0.6\n",
        base.replace("2.8", "2.9"),
        expect("bat")
    );
    let result = merged(&base, &ours, &theirs);
    for part in [
        "author = \"Kim\"",
        "height = 2.9\nwidth = 1.2",
        &expect("rat"),
        &expect("bat"),
        imp,
        "[measures]\nstep = 0.6\n",
    ] {
        assert!(result.contains(part), "{part}\n{result}");
    }
    assert_eq!(meaning(&result), meaning(&merged(&base, &theirs, &ours)));
}

#[test]
fn both_sides_comments_stay_where_they_were_written() {
    let base = format!("# Old.\n# Kept.\n{HALL}");
    let ours = base
        .replace("kind = \"start\"", "kind = \"start\" # by us")
        .replace("map =", "# Our map.\nmap =");
    let chest = "\n# Their chest.\n[[floor.thing]]\nkind = \"chest\"\nat = [2, 2] # here\n";
    let theirs = base
        .replace("# Old.", "# New.")
        .replace("at = [1, 1]", "# Their start.\nat = [1, 1] # by them")
        + chest
        + "# The end.\n";
    let wanted = ours
        .replace("# Old.", "# New.")
        .replace("at = [1, 1]", "# Their start.\nat = [1, 1] # by them")
        + chest
        + "# The end.\n";
    assert_eq!(merged(&base, &ours, &theirs), wanted);
    assert_eq!(merged(&base, &theirs, &ours), wanted);
}

#[test]
fn a_comment_on_a_thing_that_the_other_side_deleted_stays() {
    let (deleted, commented) =
        (edited(HALL, "goto in | delete"), HALL.replace("at = [1, 1]", "at = [1, 1] # why here"));
    for result in [merged(HALL, &deleted, &commented), merged(HALL, &commented, &deleted)] {
        assert!(result.contains("# why here") && !result.contains("start"), "{result}");
    }
}

#[test]
fn our_line_ends_and_our_spelling_stay() {
    let crlf = EVERY_KEY.replace('\n', "\r\n");
    let result = merged(
        EVERY_KEY,
        &edited(&crlf, "name Ours"),
        &(edited(EVERY_KEY, "grow north 1") + "# Theirs.\n"),
    );
    assert_eq!(result, edited(&crlf, "name Ours | grow north 1") + "# Theirs.\r\n");
}

#[test]
fn the_same_change_on_both_sides_is_made_once() {
    let same =
        "grow west 2 | goto 5,3 | place chest id=c | add-floor Loft | select 2,2 3,3 | paint floor";
    assert_merges(HALL, &format!("{same} | name Keep"), same, &format!("{same} | name Keep"));
}

#[test]
fn the_command_writes_over_ours_and_changes_nothing_when_it_cannot_read() {
    let folder = Folder::new();
    let ours = edited(sample("house"), "grow west 1");
    for (name, text) in [
        ("base", sample("house")),
        ("ours", &ours),
        ("theirs", &edited(sample("house"), "name Home")),
        ("bad", "map ="),
    ] {
        folder.write(name, text);
    }
    let refused = folder.run(&["merge", "base", "ours", "bad"]);
    assert!(
        refused.status == 2 && refused.err.contains("bad:1:") && folder.read("ours") == ours,
        "{}",
        refused.err
    );
    assert_eq!(folder.run(&["merge", "base", "ours", "theirs", "-o", "out"]).status, 0);
    assert_eq!(folder.read("ours"), ours);
    assert_eq!(folder.run(&["merge", "base", "ours", "theirs"]).status, 0);
    assert_eq!(
        [folder.read("ours"), folder.read("out")],
        [(); 2].map(|()| edited(&ours, "name Home"))
    );
}

#[test]
fn only_an_error_that_neither_side_had_needs_someone_to_look() {
    let base = edited(HALL, "select 2,2 5,5 | paint rock | goto 6,6 | place exit");
    let outcome = |base: &str, ours: &str, theirs: &str| {
        let folder = Folder::new();
        for (name, text) in
            [("base", base), ("ours", &edited(base, ours)), ("theirs", &edited(base, theirs))]
        {
            folder.write(name, text);
        }
        (folder.run(&["merge", "base", "ours", "theirs"]), faults(&read(&folder.read("ours"))))
    };
    let (closed, _) = outcome(&base, "goto 3,1 | paint rock", "goto 1,3 | paint rock");
    assert!(
        closed.status == 1 && closed.err.contains("1 error that neither side had"),
        "{}",
        closed.err
    );
    let (inherited, left) = outcome(&base, "goto 3,3 | place chest", "grow north 2");
    assert_eq!((inherited.status, left), (0, vec!["thing-in-rock 3,5".to_owned()]));
}

#[test]
fn work_on_a_floor_stays_there_when_the_other_side_copies_it() {
    let base = edited(
        HALL,
        "rename-floor Hall | goto in | delete | goto 2,2 | place rest id=bed | goto 6,6 | place key id=k",
    );
    let (copy, chest) =
        ("select all | copy | add-floor | goto 0,0 | paste | back", "goto 4,4 | place chest id=c");
    for then in
        ["floor 1 | goto 3,3 | paint water", "rename-floor Hall | floor 1 | rename-floor Old"]
    {
        let copied = edited(&base, &format!("{copy} | {then}"));
        let (wanted, furnished) =
            (meaning(&edited(&copied, &format!("floor 1 | {chest}"))), edited(&base, chest));
        assert_eq!(meaning(&merged(&base, &copied, &furnished)), wanted, "{then}");
        assert_eq!(meaning(&merged(&base, &furnished, &copied)), wanted, "{then}");
    }
}

#[test]
fn a_new_thing_is_not_taken_for_one_with_no_id_that_both_sides_deleted() {
    let base = format!("{HALL}\n[[floor.thing]]\nkind = \"chest\"\nat = [3, 3]\n");
    let base = edited(&base, "goto 6,6 | place rest id=bed");
    let replaced = "goto 3,3 | delete | goto 5,5 | place chest id=chest-bbbb";
    assert_merges(&base, "goto 3,3 | delete", replaced, replaced);
}

#[test]
fn links_that_each_side_put_into_a_list_keep_their_places_in_it() {
    let route = |stops: &str| {
        let kind =
            "[kind.guard]\nglyph = \"G\"\nfields = { route = { type = \"link\", list = true } }\n";
        format!(
            "format = 2\n{kind}{HALL}\n[[floor.thing]]\nid = \"g\"\nkind = \"guard\"\nat = [3, 3]\nroute = [{stops}]\n"
        )
    };
    let [base, ours, theirs, wanted] =
        ["'a', 'c', 'e'", "'a', 'c', 'd', 'e'", "'a', 'b', 'c', 'e'", "'a', 'b', 'c', 'd', 'e'"]
            .map(route);
    assert_eq!(meaning(&merged(&base, &ours, &theirs)), meaning(&wanted));
    assert_eq!(meaning(&merged(&base, &theirs, &ours)), meaning(&wanted));
}
