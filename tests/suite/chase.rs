//! What a chase says and shows of its monsters.

use crawlspace::unstable::editor::Editor;

use crate::support::{Lines, editor, frame, press, said};

const NINE: [&str; 9] =
    ["rat", "goblin", "bile-seer", "tusker", "ogre", "wraith", "wyvern", "troll", "giant"];

fn corridor(things: &str) -> Editor {
    editor(&format!("format 2\n############\n#..........#\n############\nstart 1,1\n{things}"))
}

/// The row of the map that the party is on.
fn map_row(editor: &mut Editor) -> String {
    frame(editor, 80, 24).into_iter().find(|row| row.contains('@')).unwrap()
}

#[test]
fn it_says_when_the_party_is_caught_and_by_whom() {
    let mut editor = corridor("pack 6,1 members = ['goblin', 'ogre', 'goblin']");
    press(&mut editor, "lC2 ");
    assert_eq!(said(&editor), "");
    press(&mut editor, " ");
    assert_eq!(said(&editor), "the party is caught by 2 goblins and the ogre");
    press(&mut editor, " ");
    assert!(frame(&mut editor, 80, 24).concat().contains("caught by 2 goblins and the ogre"));
    press(&mut editor, "2<Backspace>");
    assert!(!frame(&mut editor, 80, 24).concat().contains("caught"));
}

#[test]
fn a_monster_that_does_not_fit_where_the_party_is_has_not_caught_it() {
    for keys in ["C9 ", "CT9 "] {
        let mut editor =
            editor("#######\n#=....#\n#######\nstart 1,1\npack 5,1 members = ['rat', 'ogre']");
        press(&mut editor, keys);
        let listed = editor.apply_line("monsters").unwrap().join("\n");
        assert!(listed.contains("caught you: rat;"), "{listed}");
        assert!(listed.contains("stopped (width): ogre; from 5,1"), "{listed}");
    }
}

#[test]
fn all_nine_monsters_of_a_pack_are_listed_on_a_small_screen_and_a_large() {
    let mut editor = corridor(&format!("pack 10,1 members = {NINE:?}"));
    for keys in ["C", " ", "9 "] {
        press(&mut editor, keys);
        editor.input.status = None;
        for (columns, rows) in [(80, 24), (160, 45)] {
            let shown = frame(&mut editor, columns, rows).join("\n");
            assert!(NINE.iter().all(|name| shown.contains(name)), "{shown}");
        }
    }
    assert!(frame(&mut editor, 80, 24).concat().contains("caught by the giant and 8 others"));
}

#[test]
fn monsters_that_do_not_fit_in_the_list_are_counted_and_a_key_lists_them() {
    let packs = (3..=10).map(|x| format!("pack {x},1 members = ['rat', 'rat']\n"));
    let mut editor = corridor(&packs.collect::<String>());
    press(&mut editor, "C");
    let shown = frame(&mut editor, 80, 24).join("\n");
    assert!(shown.contains("10 more monsters; Tab lists them all"), "{shown}");
    press(&mut editor, "<Tab>");
    let shown = frame(&mut editor, 80, 24).join("\n");
    assert_eq!(shown.matches("chasing: 2 rats").count(), 8, "{shown}");
}

#[test]
fn a_shared_square_shows_its_count_and_the_pack_leaves_no_marker() {
    let mut editor = corridor("pack 9,1 members = ['goblin', 'ogre', 'rat']");
    assert!(map_row(&mut editor).to_lowercase().contains("og"));
    press(&mut editor, "C2 ");
    let row = map_row(&mut editor);
    assert!(row.contains("O3") && !row.to_lowercase().contains("og"), "{row}");
}

#[test]
fn a_pack_that_has_been_fought_stops_chasing_until_that_is_taken_back() {
    let mut editor =
        corridor("pack 5,1 members = ['goblin', 'goblin']\npack 10,1 members = ['rat']");
    press(&mut editor, "Clll");
    assert_eq!(said(&editor), "the party fights the pack at 5,1; 2 monsters stop chasing");
    press(&mut editor, "h");
    assert!(!map_row(&mut editor).contains("G2"));
    let listed = editor.apply_line("monsters").unwrap();
    assert!(listed[0].ends_with("chasing: rat; from 10,1"), "{listed:?}");
    assert!(listed[1].ends_with("fought: 2 goblins"), "{listed:?}");
    press(&mut editor, "2<Backspace>");
    assert!(map_row(&mut editor).contains("G2"));
    assert!(editor.apply_line("monsters").unwrap()[0].contains("caught you: 2 goblins"));
}

#[test]
fn a_chase_that_begins_beside_a_pack_says_that_it_is_fought() {
    let mut editor = corridor("pack 2,1 members = ['rat']");
    press(&mut editor, "C");
    assert_eq!(said(&editor), "the party begins with a fight; 1 monster stops chasing");
}
