use std::path::Path;

use crawlspace::unstable::exchange::{self, ImportOptions, Preset};

use super::{Outcome, fixture, fixture_text, imported, imported_with, legend};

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
        assert_eq!(
            (crypt.map(1), crypt.things(1)),
            (imported(CRYPT).map(1), imported(CRYPT).things(1)),
            "{page}"
        );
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
    let utf16 =
        [0xfeff].into_iter().chain(CRYPT.encode_utf16()).flat_map(u16::to_le_bytes).collect();
    let texts = [
        format!("\u{feff}{CRYPT}"),
        CRYPT.replace('\n', " \t\r\n"),
        CRYPT.replace('\n', "\r"),
        CRYPT.trim().into(),
    ];
    for bytes in texts.map(String::into_bytes).into_iter().chain([utf16]) {
        let saved = Outcome::of(exchange::import_bytes(bytes, &ImportOptions::default()).unwrap());
        assert_eq!(saved.plan, imported(CRYPT).plan);
    }
}

#[test]
fn a_sheet_is_never_taken_for_a_foreign_file() {
    let is_foreign = |name, text: &str| exchange::is_foreign(Path::new(name), text.as_bytes());
    assert!(is_foreign("crypt.txt", CRYPT) && is_foreign("broken.TMX", ""));
    assert!(
        !is_foreign("crypt.sheet.toml", CRYPT)
            && !is_foreign("crypt", super::HOSTILE)
            && !is_foreign("new", "")
    );
}

fn maps(outcome: &Outcome) -> Vec<String> {
    (1..=outcome.plan["floors"].as_array().unwrap().len()).map(|floor| outcome.map(floor)).collect()
}

#[test]
fn each_level_of_a_pack_is_a_floor() {
    let pack = fixture("sokoban-pack.txt");
    assert_eq!(
        maps(&pack),
        [
            "####### #.....# #######",
            "###### #....# #....# ######",
            "####### ###...# #.....# #######"
        ]
    );
    assert_eq!(pack.plan["floors"][2]["name"], "3");
    for between in [
        "\n",
        "; 2\n",
        "Level 2\n",
        "Level_2\n",
        "\n2\n",
        "-------\n",
        "\n* * *\n\n",
        "// ---\n",
        "# wall\n+ door\n\n",
    ] {
        assert_eq!(
            maps(&imported(format!("{CRYPT}{between}{CRYPT}"))),
            vec![imported(CRYPT).map(1); 2],
            "{between}"
        );
    }
}

#[test]
fn a_blank_line_through_one_map_does_not_make_two() {
    assert_eq!(maps(&imported(CRYPT.replace('\n', "\n\n"))), maps(&imported(CRYPT)));
    let cut = imported("####\n#..#\n\n#..#\n####\n");
    assert_eq!(maps(&cut), ["#### #..# #### #..# ####"]);
    cut.assert_says("Kept 1 blank line");
}

#[test]
fn a_vault_is_read_without_its_marks() {
    let angband = fixture("angband-vault.txt");
    assert_eq!(angband.map(1), "######### ######### ##......# ######### #########");
    assert_eq!([angband.things(1), angband.things(2)], [["door 7,2"], ["door 4,4"]]);
    assert_eq!(angband.plan["floors"][1]["name"], "Yard");
    assert_eq!(maps(&fixture("dcss-vault.des")), ["####### #.....# #...... #.....# #######"]);
}

#[test]
fn a_map_is_found_among_other_text() {
    let wrapped = |before: &str, after: &str| {
        CRYPT.lines().map(|row| format!("{before}{row}{after}\n")).collect::<String>()
    };
    let pages = [
        format!("const LEVEL = [\n{}];\nload(LEVEL);\n", wrapped("    \"", "\",")),
        format!("level = \"\"\"\n{CRYPT}\"\"\"\n"),
        format!("[level]\nname=Crypt\nmap=\n{CRYPT}[other]\nsize=1\n"),
        format!("7 4\n{CRYPT}"),
        format!("height 4\nwidth 7\n{CRYPT}"),
        format!("format = 2\n{CRYPT}"),
        format!("Go east (carefully).\n\n| a | b |\n|---|---|\n| 1 | 2 |\n\n```text\n{CRYPT}```\n"),
        format!("{CRYPT}@ you are here\n+ a door\n"),
        format!("level = [{}]\nload(\"crypt\")\n", wrapped("    '", "',").trim()),
        format!("+-------+\n| Crypt |\n+-------+\n\n{CRYPT}"),
        format!("LEVEL = \"\"\"{}\"\"\"\n", CRYPT.trim_end()),
        format!("const level = `\n{}`;\n", CRYPT.trim_end()),
        wrapped("/* row */ \"", "\",  // the door's here"),
        wrapped("row:", ""),
        wrapped("// ", ""),
        wrapped("\t", ""),
        wrapped("", "   # is a wall"),
    ];
    for page in pages {
        let crypt = imported(&page);
        assert_eq!(
            (maps(&crypt), crypt.things(1)),
            (maps(&imported(CRYPT)), imported(CRYPT).things(1)),
            "{page}"
        );
    }
    let insisting =
        ImportOptions { from: Some("ascii".parse().unwrap()), ..ImportOptions::default() };
    let json = format!(
        "{{\n  \"rows\": [\n{}\n  ]\n}}\n",
        wrapped("\"", "\",").trim_end_matches([',', '\n'])
    );
    assert_eq!(maps(&imported_with(json, &insisting)), maps(&imported(CRYPT)));
    assert_eq!(
        maps(&imported_with(fixture_text("grimrock-dungeon.lua"), &insisting)),
        ["##### #...# #####"]
    );
}

#[test]
fn a_character_that_is_drawn_as_walls_are_is_a_wall() {
    let vault = imported("TTTTTT\nT@@@.T\nT@...T\nTTTTTT\n");
    assert_eq!((vault.map(1).as_str(), vault.things(1).len()), ("###### ####.# ##...# ######", 0));
    assert_eq!(imported("XXXXX\nX P X\nX   X\nXXXXX\n").map(1), "##### #...# #...# #####");
    vault.assert_says("`@` is rock, `T` is rock");
    vault.assert_says("--legend 'CHAR=start' names one");
}

#[test]
fn a_row_of_doors_is_one_gate_but_two_along_a_passage_are_two() {
    assert_eq!(imported("#...#\n#+++#\n#...#\n").things(1), ["door 1,1"]);
    assert_eq!(imported("######\n#.++.#\n######\n").things(1), ["door 2,1", "door 3,1"]);
}

#[test]
fn a_legend_for_a_character_that_the_map_lacks_is_reported() {
    imported_with(CRYPT, &legend(&["Z=pit"])).assert_says("The map has no `Z`");
}

#[test]
fn a_separator_between_squares_is_no_square() {
    assert_eq!(imported("# # # #\n# @ . #\n# # # #\n").map(1), "#### #..# ####");
    let digits = legend(&["1=rock", "0=floor"]);
    assert_eq!(imported_with("1,1,1,1\n1,0,0,1\n1,1,1,1\n", &digits).map(1), "#### #..# ####");
    assert_eq!(
        imported_with("map = [[1, 1, 1],\n       [1, 0, 0],\n       [1, 1, 1]];\n", &digits).map(1),
        "### #.. ###"
    );
    assert_eq!(
        imported("rows = [\n  ['#', '#', '#'],\n  ['#', '.', '.'],\n  ['#', '#', '#'],\n]\n")
            .map(1),
        "### #.. ###"
    );
    let tiles = crawlspace::unstable::exchange::import_bytes(
        "12,12,12\n12,-1,12\n12,12,12\n".into(),
        &digits,
    );
    assert!(tiles.unwrap_err().contains("a table of tile numbers"));
}

#[test]
fn spaces_among_the_floor_are_reported() {
    imported("#######\n#.. ..#\n#.....#\n#######\n")
        .assert_says("Read 1 space beside floor as rock");
}
