use std::path::Path;

use crawlspace::unstable::exchange::{self, ImportOptions, Preset};

use super::{Outcome, imported, imported_with, legend};

const CRYPT: &str = "#######\n#@.+.>#\n#.~#$.#\n#######\n";

#[test]
fn the_usual_characters_are_read_and_the_rest_are_listed() {
    let crypt = imported(CRYPT);
    assert_eq!(crypt.map(1), "####### #.....# #.~#..# #######");
    assert_eq!(crypt.things(1), ["start 1,1", "door 3,1", "stairs 5,1"]);
    crypt.assert_says("unknown characters as floor: `$` (1)");
}

#[test]
fn a_legend_overrides_the_preset() {
    let crypt = imported_with(CRYPT, &legend(&["$=chest", "~=wall", ">=exit"]));
    assert_eq!(crypt.map(1), "####### #.....# #.##..# #######");
    assert_eq!(crypt.things(1), ["start 1,1", "door 3,1", "exit 5,1", "chest 4,2"]);
}

#[test]
fn in_rogue_a_hash_is_a_corridor() {
    let rogue = "----   ----\n|..+###+.%|\n|@.|   |..|\n----   ----\n";
    assert_eq!(imported(rogue).map(1), "########### #.........# #..#####..# ###########");
    imported(rogue).assert_says("`rogue` preset");
    let plain = ImportOptions { preset: Some(Preset::Plain), ..ImportOptions::default() };
    assert!(imported_with(rogue, &plain).map(1).contains("....###...."));
}

#[test]
fn a_plus_that_leads_nowhere_is_a_corner() {
    let room = imported("+--+\n|..+\n+--+\n");
    assert_eq!(room.map(1), "#### #... ####");
    assert_eq!(room.things(1), ["door 3,1"]);
}

#[test]
fn in_a_maze_a_space_is_floor_even_if_it_was_trimmed() {
    assert_eq!(imported("+-+-+\n|\n+ +-+\n|   |\n+-+-+\n").map(1), "##### #.... #.### #...# #####");
}

#[test]
fn words_round_the_map_are_no_part_of_it() {
    let pages = [
        format!("The Crypt\n{CRYPT}"),
        format!("\nThe Crypt\n=========\n\n{CRYPT}\n\n"),
        format!("# The Crypt\n\n```\n{CRYPT}```\n"),
        format!("The Crypt\n\n{CRYPT}\n# wall\n@ you are here\n"),
    ];
    for page in pages {
        let crypt = imported(&page);
        assert_eq!((crypt.map(1), crypt.things(1)), (imported(CRYPT).map(1), imported(CRYPT).things(1)), "{page}");
        assert_eq!(crypt.plan["name"], "The Crypt");
        assert_eq!(crypt.plan["floors"].as_array().unwrap().len(), 1);
    }
}

#[test]
fn a_row_of_monsters_is_no_title() {
    assert_eq!(imported("abcd#\n#...#\n#goK#\n#####\n").map(1), "....# #...# #...# #####");
}

#[test]
fn each_title_begins_a_floor_and_only_one_start_is_kept() {
    let tower = imported("Cellar\n###\n#@#\n###\n\nAttic\n####\n#.@#\n####\n");
    assert_eq!([tower.things(1), tower.things(2)], [["start 1,1"], ["note 2,1"]]);
    assert_eq!(tower.plan["floors"][1]["name"], "Attic");
    tower.assert_says("1 later start");
}

#[test]
fn other_editors_save_the_same_map() {
    let utf16 = [0xfeff].into_iter().chain(CRYPT.encode_utf16()).flat_map(u16::to_le_bytes).collect();
    let texts =
        [format!("\u{feff}{CRYPT}"), CRYPT.replace('\n', " \t\r\n"), CRYPT.replace('\n', "\r"), CRYPT.trim().into()];
    for bytes in texts.map(String::into_bytes).into_iter().chain([utf16]) {
        let saved = Outcome::of(exchange::import_bytes(bytes, &ImportOptions::default()).unwrap());
        assert_eq!(saved.plan, imported(CRYPT).plan);
    }
}

#[test]
fn a_sheet_is_never_taken_for_a_foreign_file() {
    let is_foreign = |name, text: &str| exchange::is_foreign(Path::new(name), text.as_bytes());
    assert!(is_foreign("crypt.txt", CRYPT) && is_foreign("broken.TMX", ""));
    assert!(!is_foreign("crypt.sheet.toml", CRYPT) && !is_foreign("crypt", super::HOSTILE) && !is_foreign("new", ""));
}
