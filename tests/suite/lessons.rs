//! The tour and the manual's walk-through, played with the keys that they name.

use crawlspace::unstable::editor::Editor;

use crate::support::{
    self, Folder, editor, editor_on, faults, frame, press, run, said, sample, saved,
};

fn note_here(editor: &Editor) -> String {
    editor.open.things_here().iter().find_map(|(_, thing)| thing.note.clone()).unwrap_or_default()
}

#[test]
fn following_the_tour_meets_every_lesson_and_mends_every_fault() {
    let mut editor = editor_on(sample("tour"));
    assert!(note_here(&editor).contains("nine faults") && faults(&editor.open.checked).len() == 9);
    let lessons = [
        ("Press f for the fix", "f"),
        ("g grabs a thing", "gk<Enter>"),
        ("type upper over", "<Enter>upper<Enter>"),
        ("select the pool with v l j", "jvlj+++"),
        ("f takes the nearest name", "f"),
        ("Press > to turn", ">"),
        ("press x to delete", "x"),
        ("f makes it a link", "f"),
        ("f finds it a dry site", "f"),
    ];
    for (done, (words, keys)) in lessons.into_iter().enumerate() {
        press(&mut editor, "n");
        assert!(note_here(&editor).contains(words), "{words}: {}", note_here(&editor));
        for (columns, rows) in [(80, 24), (160, 45)] {
            let start = note_here(&editor).chars().take(16).collect::<String>();
            assert!(
                frame(&mut editor, columns, rows).concat().contains(&start),
                "{start} at {columns}"
            );
        }

        press(&mut editor, keys);

        assert_eq!(faults(&editor.open.checked).len(), 8 - done, "{words}");
    }
    press(&mut editor, "/last<Enter>");
    assert!(note_here(&editor).starts_with("Press m here"));
    press(&mut editor, "m");
    while editor.monster().unwrap().body.name.as_str() != "ogre" {
        press(&mut editor, "<Tab>");
    }
    press(&mut editor, "7hg   ");
    assert_eq!(
        said(&editor),
        "ogre stops short of 5,10: large; the upper door admits up to medium"
    );
}

#[test]
fn the_walk_through_does_what_it_says() {
    let folder = Folder::new();
    folder.run_ok(&["new", "crypt.sheet.toml"]);
    let mut editor = editor_on(&folder.read("crypt.sheet.toml"));
    let manual = std::fs::read_to_string(support::root().join("docs/first-steps.md")).unwrap();
    let play = |editor: &mut Editor, keys: &[&str]| {
        for keys in keys {
            assert!(
                keys.starts_with('<') || manual.contains(&format!("`{keys}`")),
                "the manual has no {keys}"
            );
            press(editor, keys);
        }
        faults(&editor.open.checked)
            .iter()
            .map(|it| it.split(' ').next().unwrap().to_owned())
            .collect::<Vec<_>>()
            .join(" ")
    };
    assert_eq!(play(&mut editor, &["13l", "l", "=", "4L", "l", "R", "4l", "3j", "<Enter>"]), "");
    assert!(play(&mut editor, &["+"]).starts_with("crawl-step"));
    assert!(
        frame(&mut editor, 160, 45)
            .concat()
            .contains("a crouched party has under 1 m at its mouth")
    );
    assert_eq!(play(&mut editor, &["--", "n", "w", "p", "<End>", "<Esc>"]), "soft-lock");
    assert_eq!(play(&mut editor, &["uuu"]), "");
    play(&mut editor, &[":5,8", "<Enter>", "T", "5j", "<Enter>", ":5,9", "<Enter>", "dd"]);
    assert!(saved(&editor).contains("rule = \"upper\""), "{}", saved(&editor));
    play(
        &mut editor,
        &[
            "4k", "t", "pack", "<Enter>", "og", "<Tab>", "<Enter>", "c", "4j", "<Enter>", "opens",
            "<Enter>",
        ],
    );
    assert_eq!(play(&mut editor, &["4j", "t", "exit", "<Enter>"]), "", "{}", saved(&editor));
    play(&mut editor, &["8k", "m", "8j", "g", "<End>"]);
    assert!(said(&editor).contains("the upper door admits up to medium"), "{}", said(&editor));
    play(&mut editor, &["E"]);
    assert!(said(&editor).starts_with(
        "now expecting that ogre cannot get from the pack at 5,5 to the exit at 5,13"
    ));
    assert_eq!(play(&mut editor, &["<Esc>", ":5,9", "<Enter>", "d"]), "expectation");
    play(&mut editor, &["u", "/", "start", "<Enter>", "C"]);
    assert_eq!(editor.input.mode.name(), "chase");
}

#[test]
fn small_things_do_what_a_newcomer_tries() {
    let mut editor = editor("#######\n#..#..# .11.11\n#######\npack 1,1 id = \"p\"");
    press(&mut editor, ":3,1<Enter>d");
    assert_eq!(
        (support::map(&editor).as_str(), faults(&editor.open.checked).len()),
        ("####### #.....# #######", 1)
    );
    assert_eq!(editor.floor().height(editor.open.cursor.square).in_millimetres(), 1000);
    press(&mut editor, "l)");
    let ground = editor.floor().ground(editor.open.cursor.square);
    assert_eq!([ground.height, ground.ceiling].map(|it| it.in_millimetres()), [1500, 3500]);
    press(&mut editor, "tlever<Enter>l/lever<Enter>");
    assert_eq!(editor.open.thing_here().unwrap().1.kind.name(), "switch");
    press(&mut editor, ":goto p<Enter><Enter>tro<Tab>gob<Tab><Enter><Enter>rat<Enter>");
    assert!(
        saved(&editor).contains(r#"members = ["troll", "goblin", "rat"]"#),
        "{}",
        saved(&editor)
    );
}

#[test]
fn an_expectation_can_be_stated_before_it_is_true_and_takes_its_markers_away_with_it() {
    let mut editor = editor("#########\n#.....#.#\n#########\nstart 1,1\ndoor 3,1");
    let before = saved(&editor);
    run(&mut editor, "goto 2,1 | monster ogre | goal 5,1");
    press(&mut editor, "X");
    assert!(
        said(&editor).contains("ogre cannot get from 2,1 to 5,1")
            && said(&editor).contains("not so yet")
    );
    assert!(faults(&editor.open.checked).contains(&"expectation 5,1".to_owned()));
    assert!(
        editor
            .sheet()
            .things
            .values()
            .all(|thing| thing.kind.name() != "note" || thing.note.is_some())
    );
    run(&mut editor, "unexpect 1");
    assert_eq!(saved(&editor), before);
    run(&mut editor, "expect cannot | back | goto 3,1 | set rule=upper");
    let shown = frame(&mut editor, 80, 24).join("\n");
    assert!(
        shown.contains("unreachable-area") && shown.contains("✔ ogre cannot get from 2,1 to 5,1"),
        "{shown}"
    );
}

#[test]
fn an_expectation_that_differs_from_the_screen_says_why() {
    let mut editor =
        editor("#######\n#.....#\n#######\nkey 1,1 id = \"k\"\ndoor 3,1 opened_by = \"k\"");
    press(&mut editor, "lm3lgTE");
    assert!(
        said(&editor).contains("can get") && said(&editor).contains("no route because of 3,1"),
        "{}",
        said(&editor)
    );
}

#[test]
fn in_a_chase_by_routes_a_monster_rounds_a_corner_or_shows_what_stops_it() {
    let sketch = "#######\n#.....#\n#####.#\n#.....#\n#######\nstart 1,1\npack 1,3 members = [\"goblin\", \"ogre\"]
        door 3,1 rule = \"upper\"";
    let places = |keys: &str| {
        let mut editor = editor(sketch);
        press(&mut editor, keys);
        let crawlspace::unstable::editor::Mode::Chase(chase) = &editor.input.mode else { panic!() };
        let member = |it: &crawlspace::unstable::travel::chase::Member| {
            format!("{} {}", it.at.square, it.stop.map_or("", |stop| stop.reason.code()))
        };
        chase.members.iter().map(member).collect::<Vec<_>>()
    };
    assert_eq!(places("C12 "), ["1,3 rock", "1,3 rock"]);
    assert_eq!(places("CT12 "), ["2,1 ", "4,1 class"]);
}

#[test]
fn stairs_say_who_may_take_them_and_that_a_rule_holds_one_way() {
    let mut editor = editor(
        "#####\n#...#\n#####\nstairs 1,1 id = \"a\"; to = \"b\"; rule = \"upper\"\nstairs 3,1 id = \"b\"; to = \"a\"",
    );
    let shown = frame(&mut editor, 200, 45).join("\n");
    assert!(
        ["the rule holds only", "large, huge"].iter().all(|it| shown.contains(it))
            && !shown.contains("everyone"),
        "{shown}"
    );
    press(&mut editor, "ll");
    assert!(frame(&mut editor, 200, 45).concat().contains("taken by everyone"));
}

#[test]
fn fit_is_a_table_and_takes_a_monster_a_body_or_a_folder() {
    let folder = Folder::new();
    let sketch = "#########\n#.......#\n#########\ndoor 2,1 rule = \"upper\"\ndoor 4,1\ndoor 6,1 rule = \"upper\"";
    folder.sketch("levels/a.sheet.toml", sketch);
    folder.sketch("levels/b.sheet.toml", sketch);
    let table = folder.run(&["fit", "levels/a"]).out;
    assert_eq!(
        table.lines().take(4).collect::<Vec<_>>(),
        [
            "opening  at   rule   tiny  small  medium  large  huge  why",
            "door     2,1  upper  all   all    all     none   none  [1]",
            "door     4,1  -      all   all    all     all    all",
            "door     6,1  upper  all   all    all     none   none  [1]"
        ]
    );
    assert_eq!(
        table.matches("tusker, wyvern, ogre: large; the upper door admits up to medium").count(),
        1
    );
    let asked = folder.run(&[
        "fit",
        "levels",
        "--monster",
        "goblin",
        "--class",
        "medium",
        "--width",
        "1.4",
        "--height",
        "2",
    ]);
    assert_eq!(asked.out.matches("upper  passes  stopped").count(), 4, "{}", asked.out);
    assert!(asked.out.contains("body: 1.4 m wide needs 1.5 m"));
    let json = folder.run(&["fit", "levels", "--monster", "ogre", "--format", "json"]).json();
    assert_eq!(
        (json["openings"].as_array().unwrap().len(), &json["openings"][3]["monsters"][0]["passes"]),
        (6, &false.into())
    );
    assert!(
        folder.run(&["fit", "levels", "--monster", "orge"]).err.contains("did you mean `ogre`")
    );
}
