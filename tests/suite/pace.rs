//! `crawlspace pace`, forced fights in `solve` and `diff`, refuges, and expectations of order.

use std::collections::{HashMap, VecDeque};

use crawlspace::unstable::checks::sketch::sheet_text;
use crawlspace::unstable::generate::{Dungeon, Options};
use crawlspace::unstable::plan::Plan;
use crawlspace::unstable::sheet::{Place, Rules, ThingKey};
use crawlspace::unstable::travel::pace::{Pace, Shelter};
use crawlspace::unstable::travel::{Body, Cancel, Gates, Mover};
use serde_json::{Value, json};

use crate::support::{Folder, Ran, editor_on, faults, read, run, sample, saved, sketched};

const LOOP: &str = r#"
    format 3
    #########
    #.......#
    #.#####.#
    #.......#
    #########
    start 1,1
    pack 4,1 id = "boss"; members = ["ogre", "rat", "rat"]
    exit 7,1 id = "out"
"#;

fn on_sketch(command: &str, sketch: &str, flags: &[&str]) -> Ran {
    let folder = Folder::new();
    folder.sketch("a.sheet.toml", sketch);
    folder.run(&[&[command, "a.sheet.toml"], flags].concat())
}

fn pace(sketch: &str) -> Value {
    on_sketch("pace", sketch, &["--format", "json"]).json()
}

/// Each row as `step event address`, with `+steps` if it is aside.
fn rows(pace: &Value) -> Vec<String> {
    let in_words = |row: &Value| {
        let [event, address] = ["event", "address"].map(|key| row[key].as_str().unwrap());
        let aside = row["aside"].as_object().map(|it| format!(" +{}", it["steps"]));
        format!("{} {event} {address}{}", row["step"], aside.unwrap_or_default())
    };
    pace["rows"].as_array().unwrap().iter().map(in_words).collect()
}

fn without_the_way_round(sketch: &str) -> String {
    sketch.replace("#.......#\n    #########\n    start", "#...#...#\n    #########\n    start")
}

#[test]
fn a_boss_that_can_be_walked_round_is_optional_everywhere() {
    assert_eq!(pace(LOOP)["packs"][0]["forced"], false);
    assert!(on_sketch("solve", LOOP, &[]).out.contains("fights the pack `boss` at 4,1 (optional)"));
    let table = on_sketch("pace", LOOP, &[]).out;
    assert!(table.contains("optional  the pack `boss`: an ogre and 2 rats"), "{table}");
    assert!(!table.contains("There is no refuge"), "{table}");

    let sealed = without_the_way_round(LOOP);
    assert_eq!(pace(&sealed)["packs"][0]["forced"], true);
    assert!(on_sketch("solve", &sealed, &[]).out.contains("`boss` at 4,1 (forced)"));
    let table = on_sketch("pace", &sealed, &[]).out;
    assert!(table.contains("no refuge from 1 forced fight:\n  the pack `boss` at 4,1"), "{table}");
}

#[test]
fn solve_names_the_packs_that_it_avoids() {
    let sketch = format!("{LOOP}pack 4,3 id = \"rats\"; members = [\"rat\"]\n");
    let out = on_sketch("solve", &sketch, &[]).out;
    assert!(out.contains("Optional, and not fought: the pack `rats` at 4,3."), "{out}");
}

#[test]
fn a_pack_is_forced_if_the_party_needs_both_keys_of_a_type() {
    let sketch = r#"
        format 3
        ##########
        #........#
        #.########
        #.########
        #.########
        ##########
        start 1,1
        key 2,1 type = "iron"
        pack 1,4 id = "keeper"; members = ["rat"]; gives = ["iron"]
        door 4,1 lock = "iron"
        door 6,1 lock = "iron"
        exit 8,1
    "#;
    assert_eq!(pace(sketch)["packs"][0]["forced"], true);
    let with_a_spare = format!("{sketch}key 5,1 type = \"iron\"\n");
    assert_eq!(pace(&with_a_spare)["packs"][0]["forced"], false);
}

#[test]
fn among_very_many_packs_the_forced_one_is_still_found() {
    let field = format!("{}##\n", ".".repeat(120)).repeat(60);
    let mut sketch = format!("{}\n{field}start 0,0\nexit 121,0\n", ".".repeat(122));
    sketch += "pack 120,0 id = 'boss'; members = 'ogre'\npack 60,0 id = 'met'; members = 'rat'\n";
    for index in 0..1_100 {
        sketch += &format!("pack {},{} members = 'rat'\n", index % 110, 10 + index / 110 * 5);
    }
    let pace = pace(&sketch);
    let packs = pace["packs"].as_array().unwrap();
    let not_optional: Vec<_> = packs.iter().filter(|pack| pack["forced"] != false).collect();
    assert_eq!((packs.len(), not_optional.len()), (1_102, 1));
    assert_eq!(
        (&not_optional[0]["id"], &not_optional[0]["forced"]),
        (&json!("boss"), &json!(true))
    );
    assert!(rows(&pace).contains(&"59 fight met".to_owned()));
}

#[test]
fn what_lies_aside_stands_where_it_can_first_be_reached() {
    let sketch = r#"
        format 3
        ############
        #..........#
        ##.###.#####
        ##.###.#####
        ##.###.#####
        ############
        start 1,1 id = "in"
        door 2,2 lock = "iron"
        chest 2,4 id = "hoard"; gives = ["sword", "crown"]
        chest 4,1 id = "box"
        pack 6,4 id = "rats"; members = ["rat"]
        key 8,1 type = "iron"; keep = true
        door 9,1 lock = "iron"
        exit 10,1 id = "out"
    "#;
    let pace = pace(sketch);
    let wanted = ["0 start in", "3 loot box", "5 fight rats +2", "7 loot hoard +9", "9 exit out"];
    assert_eq!(rows(&pace), wanted);
    assert_eq!(pace["rows"][3]["stage"], 2);
    assert_eq!(pace["rows"][4]["loot"], json!({"taken": 1, "offered": 3}));
}

#[test]
fn the_party_turns_aside_to_rest_only_where_that_helps() {
    let sketch = |rests: &str| {
        let hall = format!("#{}#", ".".repeat(21));
        let side = format!("{0}.{0}", "#".repeat(11));
        let map = [&hall, &side, &side].map(String::as_str).join("\n");
        format!("{map}\nstart 1,0\npack 15,0 members = [\"goblin\"]\nexit 21,0\n{rests}")
    };
    let longest = |rests: &str| pace(&sketch(rests))["longest_stretch"].clone();
    assert_eq!(longest("")["steps"], 20);
    assert_eq!(
        longest("rest 5,0"),
        json!({"from": 1, "to": 3, "steps": 16, "fights": 1, "threat": 2})
    );
    assert_eq!(longest("rest 11,2")["steps"], 12);
    assert_eq!(longest("rest 11,2\nrest 10,0\nrest 12,0")["steps"], 9);
}

const SIDE_PASSAGE: &str = "
    format 3
    #..........#
    #####.######
    #####.######
    #####.######
    start 1,0 id = 'in'
    rest 5,3 id = 'bed'
    exit 10,0 id = 'out'
";

#[test]
fn nobody_rests_behind_a_door_that_is_still_shut() {
    let locked = pace(&format!("{SIDE_PASSAGE}door 5,1 lock = 'iron'\nkey 9,0 type = 'iron'"));
    assert_eq!(rows(&locked), ["0 start in", "8 rest bed +7", "9 exit out"]);
    assert_eq!(locked["longest_stretch"]["steps"], 9);

    let shut = pace(&format!("{SIDE_PASSAGE}door 5,1 id = 'd'\nswitch 2,0 opens = 'd'"));
    assert_eq!(rows(&shut), ["0 start in", "9 rest bed +null", "9 exit out"]);
    assert_eq!(shut["longest_stretch"]["steps"], 9);
}

#[test]
fn a_rest_behind_a_fight_does_not_break_a_stretch() {
    assert_eq!(pace(SIDE_PASSAGE)["longest_stretch"]["steps"], 8);
    let guarded = format!("{SIDE_PASSAGE}pack 5,2 members = 'troll'");
    assert_eq!(pace(&guarded)["longest_stretch"]["steps"], 9);
    assert!(on_sketch("pace", &guarded, &[]).out.contains("3 steps aside, behind a fight"));
}

#[test]
fn the_party_does_not_turn_aside_for_nothing() {
    let stretch = &pace(&SIDE_PASSAGE.replace("start 1,0", "start 2,0"))["longest_stretch"];
    assert_eq!((&stretch["steps"], &stretch["from"]), (&json!(8), &json!(0)));
}

#[test]
fn a_play_of_no_steps_has_its_fight() {
    let out = on_sketch("pace", "...\nstart 0,0\nexit 0,0\npack 1,0 members = 'rat'", &[]).out;
    assert!(out.contains("0 steps from the start to the exit, with 1 fight of threat 1"), "{out}");
}

#[test]
fn a_pack_that_no_play_gets_to_is_out_of_reach() {
    let out = on_sketch("pace", "..#.\nstart 0,0\nexit 1,0\npack 3,0 members = 'rat'", &[]).out;
    assert!(out.contains("with no forced fights and 1 out of reach."), "{out}");
}

#[test]
fn a_wide_door_is_met_anywhere_along_it() {
    let sketch = "
        format 3
        .......
        .......
        .......
        start 0,2
        door 3,0 id = 'gate'
        exit 6,2 id = 'out'
        expect first = 'gate'; then = 'out'
    ";
    assert_eq!(faults(&sketched(sketch)), [""; 0]);
}

#[test]
fn a_rest_down_a_ledge_does_not_break_a_stretch() {
    let sketch = "#.........# .111111111.\n#####.##### ...........\nstart 1,0\nrest 5,1\nexit 9,0";
    assert_eq!(pace(sketch)["longest_stretch"]["steps"], 8);
}

#[test]
fn the_moves_to_spare_are_the_timer_less_the_way() {
    for moves in [7, 8, 12, 40, 255] {
        let sketch = format!(
            r#"
            format 3
            #########
            #.....###
            #.....###
            #.......#
            #########
            start 1,1
            switch 1,1 starts = ["sand"]
            timer 0,0 id = "sand"; moves = {moves}
            door 6,3 held_by = ["sand"]
            exit 7,3
            "#
        );
        let pace = pace(&sketch);
        assert_eq!(pace["rows"][1]["spare"], moves - 7, "{pace}");
        assert_eq!(pace["steps"], 9, "{pace}");
    }
}

#[test]
fn a_longer_timer_gives_only_more_moves_to_spare() {
    let options = Options { floors: 4, puzzles: true, ..Options::new(1) };
    let game = Dungeon::new(&options, &Rules::built_in()).unwrap().text;
    for (text, moves, most) in [(sample("raven-keep"), 8, 6), (&game, 4, 22)] {
        let spare_with = |more: u64| {
            let longer = format!("\nmoves = {}\n", moves + more);
            let folder = Folder::new();
            folder.write("a.sheet.toml", text.replace(&format!("\nmoves = {moves}\n"), &longer));
            let pace = folder.run(&["pace", "a", "--format", "json"]).json();
            let mut rows = pace["rows"].as_array().unwrap().iter();
            rows.find_map(|row| row["spare"].as_u64()).unwrap()
        };
        let least = spare_with(0);
        for more in [1, most] {
            assert_eq!(spare_with(more), least + more);
        }
    }
}

#[test]
fn threat_follows_the_class_unless_the_rules_say_otherwise() {
    let threat = |rules: &str| pace(&format!("{LOOP}{rules}"))["packs"][0]["threat"].clone();
    assert_eq!(threat(""), 10);
    assert_eq!(threat("[class.tiny] threat = 0.25"), 8.5);
    assert_eq!(threat("[class.large] threat = 3\n[monster.ogre] threat = 20"), 22);

    let checked = sketched(&format!("{LOOP}[monster.ogre] threat = \"high\""));
    assert_eq!(faults(&checked), ["unknown-key"]);
    let message = checked.faults().next().unwrap().message().text;
    assert!(message.ends_with("it takes a number from 0 to 1,000,000"), "{message}");
}

#[test]
fn a_monster_that_the_rules_lack_is_named() {
    let table = on_sketch("pace", &LOOP.replace("\"ogre\"", "\"orge\""), &[]).out;
    assert!(table.contains("an orge and 2 rats; the rules have no `orge`"), "{table}");
}

#[test]
fn with_no_way_out_nothing_is_forced_and_the_refuges_are_still_given() {
    let sketch =
        "#.....#.#\nstart 1,0\ndoor 2,0 rule = \"upper\"\npack 5,0 members = [\"ogre\"]\nexit 7,0";
    let ran = on_sketch("pace", sketch, &["--format", "json"]);
    let pack = &ran.json()["packs"][0];
    assert_eq!(
        (ran.status, &ran.json()["solved"], &pack["forced"]),
        (1, &json!(false), &json!(false))
    );
    assert_eq!(pack["refuge"], json!({"at": [2, 0], "floor": 1, "steps": 3}));
    assert_eq!(on_sketch("pace", sketch, &[]).out, "No pace: no play reaches an exit.\n");
}

/// The steps to the nearest refuge, from the definition and nothing quicker.
fn plain_refuge(plan: &Plan, pack: ThingKey) -> Option<usize> {
    let pack = plan.thing(pack);
    let gates = &Gates { all_open: true, ..Gates::default() };
    let cancel = &Cancel::default();
    let mut reaches = Vec::new();
    for name in &pack.members {
        let body = &Body::monster(plan.rules(), name)?;
        reaches.push(Mover { plan, body, gates }.reach(pack.place(), cancel).unwrap());
    }
    let party = Mover { plan, body: &Body::party(plan.rules()), gates };
    let mut steps = HashMap::<Place, usize>::from([(pack.place(), 0)]);
    let mut waiting = VecDeque::from([pack.place()]);
    while let Some(here) = waiting.pop_front() {
        if party.stand_at(here).is_ok() && !reaches.iter().any(|reach| reach.contains(here)) {
            return Some(steps[&here]);
        }
        for way in party.moves(here).filter(|way| way.outcome.is_ok()) {
            if !steps.contains_key(&way.to) {
                steps.insert(way.to, steps[&here] + 1);
                waiting.push_back(way.to);
            }
        }
    }
    None
}

#[test]
fn every_refuge_is_as_near_as_a_plain_search_finds() {
    let cancel = &Cancel::default();
    let mut texts = Vec::new();
    for seed in 0..8 {
        let options = Options { floors: 3, puzzles: seed % 2 == 0, ..Options::new(seed) };
        texts.push(Dungeon::new(&options, &Rules::built_in()).unwrap().text);
    }
    texts.extend(crawlspace::unstable::editor::SAMPLES.iter().map(|it| it.text.to_owned()));
    let mut found = [0, 0];
    for text in texts {
        let checked = read(&text);
        let plan = checked.plan();
        let pace = Pace::find(plan, cancel).unwrap();
        for pack in plan.packs() {
            let refuge = pace.refuge(pack);
            assert_eq!(refuge.map(|it| it.steps()), plain_refuge(plan, pack));
            let shelter = Shelter::from(plan, pack, cancel).unwrap();
            assert_eq!(shelter.refuge.as_ref(), refuge);
            assert!(refuge.is_none_or(|it| shelter.is_safe(plan, it.at())));
            found[usize::from(refuge.is_some())] += 1;
        }
    }
    assert!(found.iter().all(|count| *count > 20), "{found:?}");
}

#[test]
fn a_false_expectation_of_order_has_a_play_that_shows_it() {
    let expect = "expect first = \"boss\"; then = \"out\"\n";
    let report = on_sketch("check", &format!("{LOOP}{expect}"), &["--format", "json"]).json();
    let fault = &report["diagnostics"][0];
    assert_eq!((&fault["code"], &fault["moves"]), (&json!("expectation"), &json!("SSEEEEEENN")));
    let message = fault["message"].as_str().unwrap();
    assert!(message.starts_with("expected that boss comes before out, but a party"), "{message}");
    assert_eq!(faults(&sketched(&(without_the_way_round(LOOP) + expect))), [""; 0]);
}

#[test]
fn a_room_is_met_at_stairs_in_its_middle() {
    let sketch = |first: &str| {
        format!(
            r#"
            format 3
            #.......#
            #.......#
            #.......#
            #.......#
            #.......#
            start 1,0
            stairs 1,0 id = "down"; to = "up"
            stairs 5,2 id = "up"; to = "down"
            room 3,0 id = "hall"; size = [5, 5]
            rest 4,2 id = "bed"
            expect first = "{first}"; then = "bed"
            "#
        )
    };
    assert_eq!(faults(&sketched(&sketch("hall"))), [""; 0]);
    assert_eq!(faults(&sketched(&sketch("up"))), ["expectation 4,2"]);
}

#[test]
fn order_is_an_unknown_key_before_format_3() {
    let old =
        format!("{LOOP}expect first = \"boss\"; then = \"out\"\n").replace("format 3", "format 2");
    let mut checked = sketched(&old);
    assert_eq!(faults(&checked), ["unknown-key"]);
    let fault = checked.faults().next().unwrap().fault.clone();
    checked.fix(&fault).unwrap();
    checked.finish();
    assert_eq!(faults(&checked), ["expectation 7,1"]);

    let route = "expect monster = \"rat\"; from = \"boss\"; to = \"out\"; first = \"boss\"\n";
    assert_eq!(faults(&sketched(&format!("{LOOP}{route}"))), ["unknown-key"]);
}

#[test]
fn an_expectation_of_order_follows_a_rename_and_a_merge() {
    let base = sheet_text(LOOP);
    let expecting = format!("{base}\n[[expect]]\nfirst = \"boss\"\nthen = \"out\"\n");
    let renamed = |text: &str| {
        let mut editor = editor_on(text);
        run(&mut editor, "rename boss king");
        saved(&editor)
    };
    assert!(renamed(&expecting).ends_with("first = \"king\"\nthen = \"out\"\n"));

    let folder = Folder::new();
    for (name, text) in [("base", &base), ("ours", &renamed(&base)), ("theirs", &expecting)] {
        folder.write(&format!("{name}.sheet.toml"), text);
    }
    _ = folder.run(&[
        "merge",
        "base.sheet.toml",
        "ours.sheet.toml",
        "theirs.sheet.toml",
        "--output",
        "merged.sheet.toml",
    ]);
    assert_eq!(folder.read("merged.sheet.toml"), renamed(&expecting));
}

#[test]
fn diff_says_when_a_fight_has_become_optional_or_forced() {
    let folder = Folder::new();
    folder.sketch("open.sheet.toml", LOOP);
    folder.sketch("sealed.sheet.toml", &without_the_way_round(LOOP));
    let out = folder.run_ok(&["diff", "sealed", "open"]);
    assert!(out.contains("the pack `boss` at 4,1 is now optional, and was forced"), "{out}");
    let report = folder.run(&["diff", "open", "sealed", "--format", "json"]).json();
    let fight = &report["sheets"][0]["fights"][0];
    assert_eq!((&fight["id"], &fight["forced"]), (&json!("boss"), &json!(true)));
}
