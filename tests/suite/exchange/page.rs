//! The page, as far as it can be judged without a browser. `tests/judges/page` has Chromium use it.

use crawlspace::unstable::checks::CheckedDocument;
use crawlspace::unstable::exchange::ExportFormat;
use serde_json::{Value, json};

use super::mechanisms::{text_of, texts};
use super::{EDGES, HOSTILE, LOGIC};
use crate::support::{self, Folder};

/// The ogre guards the only way. The goblins and the chest lie aside, and the crawl is a refuge.
const GUARDED: &str = r#"format 3
    #############
    #...#...#...#
    #...........#
    #...#...#...#
    ##=##...#####
    #####...#####
    #############
    start 1,2
    room 1,1 size = [3, 3]; name = "Porch"; note = "Damp."
    key 3,1 type = "iron"
    door 4,2 lock = "iron"; name = "Iron Door"
    pack 8,2 members = ["ogre"]; name = "Warden"
    pack 5,5 members = ["goblin", "goblin"]
    chest 7,5 gives = ["gem"]
    exit 11,2"#;

fn page_of(checked: &mut CheckedDocument) -> String {
    text_of(checked, ExportFormat::Html)
}

fn page(sketch: &str) -> String {
    page_of(&mut support::sketched(sketch))
}

fn between<'a>(text: &'a str, start: &str, end: &str) -> &'a str {
    let (_, rest) = text.split_once(start).unwrap_or_else(|| panic!("no `{start}`"));
    rest.split_once(end).unwrap().0
}

/// The words of some markup, with one space for each run of tags and spaces.
fn words(markup: &str) -> String {
    let texts = markup.split('<').filter_map(|part| Some(part.split_once('>')?.1));
    texts.flat_map(str::split_whitespace).collect::<Vec<_>>().join(" ")
}

fn section(page: &str, id: &str) -> String {
    words(between(page, &format!(r#"<section id="{id}">"#), "</section>"))
}

fn traces(page: &str) -> Value {
    serde_json::from_str(between(page, r#"type="application/json">"#, "</script>")).unwrap()
}

#[track_caller]
fn assert_says(text: &str, phrases: &[&str]) {
    for phrase in phrases {
        assert!(text.contains(phrase), "no `{phrase}` in:\n{text}");
    }
}

#[test]
fn the_key_has_the_drawn_rooms_and_then_the_open_spaces() {
    let page = page(GUARDED);
    assert_says(
        &section(&page, "rooms"),
        &[
            "1 Porch 9 by 9 m · 4 m high Damp. Loot iron key Also start",
            "2 Chamber 9 by 15 m · 4 m high Packs 2 goblins optional Loot chest with a gem",
            "3 Chamber 9 by 9 m · 4 m high Also exit",
            "Outside the rooms Packs Warden (ogre) forced Also Iron Door",
        ],
    );
    let key = between(&page, r#"<section id="rooms">"#, "</section>");
    assert_eq!(key.matches("data:image/jpeg;base64,/9j/").count(), 3);
}

#[test]
fn a_space_ends_at_a_gap_of_one_square_and_not_at_a_wider_one() {
    let rooms = |sketch: &str| page(sketch).matches(r#"<article class="entry" id="#).count();
    assert_eq!(rooms("...#...\n.......\n...#..."), 2);
    assert_eq!(rooms("...#...\n.......\n......."), 1);
    assert_eq!(rooms("........\n#######.\n........"), 0);
    assert_eq!(rooms("..\n.."), 0);
    assert_eq!(rooms("..\n..\nchest 0,0"), 1);
}

#[test]
fn a_card_tells_of_a_fight_and_links_a_lock_to_its_key() {
    let page = page(GUARDED);
    let card = |number| between(&page, &format!(r#"<template id="about-{number}""#), "</template>");
    assert_says(
        &words(card(5)),
        &["Warden", "ogre large", "Threat 8", "The fight forced", "steps away"],
    );
    assert_says(card(4), &[r#"data-lights="3""#, r##"<a href="#thing-3">iron key</a>"##]);
}

#[test]
fn the_pace_the_order_and_the_fits_are_told() {
    let page = page(GUARDED);
    assert_says(
        &section(&page, "pacing"),
        &["Warden (ogre) forced", "2 goblins optional", "with no rest"],
    );
    assert_says(&page, &[r#"<rect class="forced""#, r#"<rect class="optional""#]);
    assert_says(
        &section(&page, "unlocking"),
        &["Open from the start stage 1", "1 Porch Iron Door stage 2", "Needs iron key The exit"],
    );
    assert_says(
        &section(&page, "fits"),
        &["Crawl all all none none none", "Door all all all all all"],
    );
}

#[test]
fn the_graph_has_a_dashed_line_only_from_another_area_than_the_way_in() {
    let dashed = |key: &str| {
        let sketch = format!(
            "format 2\n#.........#\nstart 5,0\nswitch 4,0 opens = ['west']\ndoor 3,0 id = 'west'
             door 7,0 lock = 'iron'\nkey {key} type = 'iron'\nexit 9,0"
        );
        page(&sketch).matches(r#" needed""#).count()
    };
    assert_eq!([dashed("1,0"), dashed("6,0")], [1, 0]);
}

#[test]
fn the_script_is_given_each_square_and_each_change() {
    let page =
        page("format 2\n#.....#\nstart 1,0\nkey 2,0 type = 'a'\ndoor 4,0 lock = 'a'\nexit 5,0");
    let trace = &traces(&page)[0];
    assert_eq!(trace["path"], json!([[1, 1, 0], [1, 2, 0], [1, 3, 0], [1, 4, 0], [1, 5, 0]]));
    assert_eq!(trace["changes"], json!([[0, 3, "shut"], [1, 2, "gone"], [3, 3, "open"]]));
    assert_eq!(trace["statuses"][1], json!([1, "Carries 1 a key"]));
}

#[test]
fn a_soft_lock_has_a_replay_that_ends_with_the_fatal_move() {
    let page = page("format 2\n#.......#\nstart 4,0\ndoor 3,0 one_way = 'west'\nexit 7,0");
    assert_says(&section(&page, "faults"), &["soft-lock", "Step through it"]);
    assert_eq!(traces(&page)[1]["path"].as_array().unwrap().last(), Some(&json!([1, 2, 0])));
    assert_says(&words(between(&page, "<header", "</header>")), &["1 error"]);
}

#[test]
fn a_sheet_that_cannot_be_played_gets_a_page_that_says_why() {
    for (sketch, why) in [
        ("###", "the sheet has no start"),
        ("#.#\nstart 0,0", "the party cannot stand on the start"),
        ("#.#\nstart 1,0\nroom 0,0 size = [1, 1]", "the sheet has no exit"),
        ("#.#.#\nstart 1,0\nexit 3,0", "no play reaches an exit"),
    ] {
        let page = page(sketch);
        for id in ["overview", "pacing", "plays"] {
            assert_says(&section(&page, id), &[why]);
        }
    }
    assert_says(&section(&page("###"), "faults"), &["There may be faults that are not listed"]);
    assert!(!page("###").contains(">no faults<") && page(GUARDED).contains(">no faults<"));
}

#[test]
fn every_link_has_a_target_even_on_a_page_of_one_floor() {
    let folder = Folder::new();
    for sheet in [HOSTILE, EDGES, LOGIC] {
        folder.write("a.sheet.toml", sheet);
        for only in [&[][..], &["--floor", "1"]] {
            let page = folder.run_ok(&[&["export", "a", "--to", "html"], only].concat());
            let body = between(&page, "<body", r#"<script type="module">"#);
            for link in body.split(r##" href="#"##).skip(1) {
                let (target, _) = link.split_once('"').unwrap();
                let is_worked_out = target.starts_with("play-") || target.starts_with("square-");
                assert!(is_worked_out || body.contains(&format!(r#" id="{target}""#)), "{target}");
            }
        }
    }
}

#[test]
fn names_stay_text() {
    let page = page_of(&mut support::read(HOSTILE));
    assert_says(&page, &["<h1>&lt;script&gt;alert(&quot;1&quot;)&lt;/script&gt;"]);
    assert_eq!(page.matches("<script").count(), 2);
    assert!(!page.contains("<image") && !page.contains(['\u{1b}', '\u{7}', '\r']));
}

#[test]
fn a_folder_gets_an_index_that_is_kept_fresh() {
    let folder = Folder::new();
    folder.sketch("levels/a b#.sheet.toml", "#.#\nstart 1,0");
    folder.sketch("levels/deep/c.sheet.toml", "#.#");
    let export = |flags: &[&str]| {
        folder.run(&[&["export", "levels", "--to", "html", "-o", "site"], flags].concat())
    };
    assert!(export(&[]).out.ends_with("3 written\n"));
    assert_says(
        &folder.read("site/index.html"),
        &[r#"href="a%20b%23.html""#, r#"href="deep/c.html""#],
    );
    assert_eq!(export(&["--check"]).out, "3 up to date\n");

    folder.write("levels/broken.sheet.toml", "map =");
    assert!(export(&["--check"]).out.contains("index.html"));
    assert_eq!(export(&[]).status, 2);
    assert_says(&words(&folder.read("site/index.html")), &["broken could not be exported"]);

    folder.sketch("levels/index.sheet.toml", "#.#");
    assert_eq!(export(&[]).status, 2);
    assert_says(&folder.read("site/_index.html"), &[r#"href="index.html""#]);
    assert_says(&folder.read("site/index.html"), &["Untitled level"]);
}

#[test]
fn the_page_of_thirteen_generated_floors_is_under_five_megabytes() {
    let folder = Folder::new();
    folder.run_ok(&[
        "generate",
        "--seed",
        "7",
        "--floors",
        "13",
        "--puzzles",
        "-o",
        "a.sheet.toml",
    ]);
    let page = folder.run_ok(&["export", "a", "--to", "html"]);
    assert!(page.len() < 5_000_000, "{} bytes", page.len());
    let rooms = page.matches(r#"<article class="entry" id="#).count();
    assert!(rooms > 150 && page.matches("<img ").count() == rooms + 1, "{rooms} rooms");
}

#[test]
fn the_picture_has_the_same_names_and_tells_the_fights_apart() {
    let shown = texts(&mut support::sketched(GUARDED));
    for name in
        "Warden|ogre|2 goblins|Porch|Iron Door|pack that must be fought|pack that can be avoided"
            .split('|')
    {
        assert!(shown.iter().any(|text| text == name), "no `{name}` in {shown:?}");
    }
}

#[test]
fn the_picture_lists_no_landings() {
    let shown = texts(&mut support::sketched(
        "format 2\n#...#\npit 1,0 drops = true\npit 3,0 to = 'x'\nfloor\n#...#\nnote 2,0 id = 'x'",
    ));
    assert!(
        !shown.iter().any(|text| text.contains(" on floor ") || text == "Wires between floors")
    );
    assert_eq!(shown.iter().filter(|text| *text == "to floor 2").count(), 1, "{shown:?}");
    assert!(!shown.contains(&"B".to_owned()), "a pit that drops has a letter");
}
