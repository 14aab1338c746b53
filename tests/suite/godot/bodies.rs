//! Bodies in Godot's physics, against what the proof lets through.

use std::collections::{BTreeMap, BTreeSet};

use crawlspace::unstable::edit::SeededRng;
use serde_json::{Value, json};

use super::project::Project;
use super::rules::{add_random_dungeons, list};

/// The refusals that collision alone has to keep. The manual lists those that it does not.
const SOLID_REASONS: [&str; 12] = [
    "rock",
    "wall",
    "shut",
    "glass",
    "bars",
    "pit",
    "one-way",
    "step",
    "gap",
    "height",
    "width",
    "door-width",
];

/// Walks past one of each obstacle, and through each shape that the party has to be let through.
const COURSES: [(&str, &str, &str); 5] = [
    (
        "obstacles",
        "format 3\n[door_rule.slit] width = 0.5; height = 2.0\n[measures] narrow_width = 0.5
         floor key = { a = -1.0, b = 1.5, c = 0.7 }
         #.#.#|#.#.#.#.# .......1.a..... .........b.c...\n#.............#
         #.#.#.#.#.#.#.#\n#.#.#.#.#.#.#.#\nstart 1,1\nglass 1,0\nbars 3,0
         door 3,2 rule = 'slit'\ndoor 5,2 one_way = 'north'\npit 7,2\ncover 9,2 opened_by = ['c']
         door 11,1 side = 'south'; one_way = 'north'\nchest 1,3 id = 'c'",
        "EEEEEEEEEEEE.",
    ),
    (
        "wide-door",
        "format 3\n#...#\n#...#\n#...#\nstart 1,0\ndoor 2,1 across = 'x'; rule = 'upper'",
        "SSEENNWSWEEWN",
    ),
    (
        "stairs-in-the-way",
        "###.###\n#.....#\n###.###\nstart 1,1\nstairs 2,1 id = 'a'; to = 'b'
         stairs 3,1 id = 'c'; to = 'd'\nfloor\n###.###\n#.....#\n###.###
         stairs 2,1 id = 'b'; to = 'a'\nstairs 3,1 id = 'd'; to = 'c'",
        "EEEWNSSN>NSSNEWWW",
    ),
    ("steps", "floor key = { a = 0.5, b = 1.5, c = 0.75 }
         ####.## ....c..\n#...>.# ..aaa2.\n#.|...# ..a1b..\nstart 1,1", "EEENSSWWWEEENE"),
    (
        "gates-that-do-not-wait",
        "format 3\n#.......#\nstart 1,0\nplate 2,0 id = 'p'\ndoor 2,0 side = 'east'; held_by = ['p']
         plate 3,0 id = 'q'\ndoor 4,0 held_by = ['q']\nplate 5,0 id = 'r'
         pit 6,0 open = true; held_by = ['r']",
        "EEEEEE.",
    ),
];

#[test]
#[ignore = "needs Godot"]
fn the_party_walks_each_solution_and_no_refused_step() {
    let project = Project::new();
    let mut sheets = project.add_samples();
    for (seed, flags) in [("1", &[][..]), ("2", &["--puzzles"]), ("3", &["--puzzles"])] {
        let file = format!("generated-{seed}.sheet.toml");
        let generate = ["generate", "--seed", seed, "--floors", "4", "-o", &file];
        project.folder.run_ok(&[&generate, flags].concat());
        sheets.push(format!("generated-{seed}"));
    }
    let drawn = sheets.len();
    sheets.extend(add_random_dungeons(&project, 25));
    let mut plays = Vec::new();
    for (number, sheet) in sheets.into_iter().enumerate() {
        let moves = project.solution(&sheet);
        if moves.is_empty() {
            assert!(number >= drawn, "{sheet} has no solution");
        } else {
            plays.push((sheet, moves));
        }
    }
    for (name, sketch, moves) in COURSES {
        project.sketch(name, sketch);
        plays.push((name.to_owned(), moves.chars().map(String::from).collect()));
    }
    let tried = drive(&project, &plays, &SOLID_REASONS);
    assert_eq!(tried.len(), SOLID_REASONS.len());
}

/// Two floors of every kind of square, at odd heights and under odd ceilings, with things in the way.
fn rough_sketch(seed: u64) -> String {
    let mut rng = SeededRng::new(seed);
    let mut sketch = "format 3\n".to_owned();
    for _ in 0..2 {
        sketch += "floor key = { a = 0.25, b = 0.5, c = 1.9, d = 1.5 }\n";
        for _ in 0..5 {
            let mut row = |from: &[u8]| -> String {
                (0..6).map(|_| char::from(from[rng.below(from.len())])).collect()
            };
            let map = row(b"...............~~##:===||><^v");
            let rest = [row(b"........abb1"), row(b"..........3cd"), row(b"..............|_")];
            sketch += &format!("#{map} .{}\n", rest.join(" ."));
        }
        let things = [
            ("door", "rule = 'upper'"),
            ("door", "secret = true"),
            ("door", "side = 'east'; rule = 'upper'"),
            ("stairs", "to = 'start'"),
            ("cover", ""),
            ("bars", ""),
        ];
        for (kind, keys) in things {
            sketch += &format!("{kind} {},{} {keys}\n", 1 + rng.below(6), rng.below(5));
        }
        if !sketch.contains("\nstart") {
            let pit = format!("{},{}", 1 + rng.below(6), rng.below(5));
            sketch += &format!("start 3,2 id = 'start'\npit {pit} drops = true\n");
        }
    }
    sketch
}

#[test]
#[ignore = "needs Godot"]
fn the_party_wanders_over_rough_ground_as_the_rules_allow() {
    let project = Project::new();
    let mut plays = Vec::new();
    for seed in 0..40 {
        let sheet = format!("rough-{seed}");
        project.sketch(&sheet, &rough_sketch(seed));
        if project.crawlspace("replay", &sheet, &[""]).is_some() {
            plays.push((sheet, vec!["?".to_owned(); 100]));
        }
    }
    assert!(plays.len() > 25);
    drive(&project, &plays, &[]);
}

/// Drives the party through each play in both physics engines, where `?` is any step. Returns for
/// which of the `reasons` its body was walked at a refused step.
fn drive(project: &Project, plays: &[(String, Vec<String>)], reasons: &[&str]) -> BTreeSet<String> {
    project.import();
    let question =
        |(sheet, moves): &_| json!({ "sheet": sheet, "moves": moves, "reasons": reasons });
    let questions: Vec<_> = plays.iter().map(question).collect();
    let mut tried = BTreeMap::<String, usize>::new();
    let mut failures = Vec::new();
    for engine in ["GodotPhysics3D", "Jolt Physics"] {
        project
            .folder
            .write("override.cfg", format!("[physics]\n3d/physics_engine=\"{engine}\"\n"));
        let answers = project.ask("drives.gd", &questions);
        tried.clear();
        for ((sheet, moves), answer) in plays.iter().zip(&answers) {
            failures.extend(list(&answer["failures"]).map(|it| format!("{engine}, {sheet}: {it}")));
            let made = answer["made"].as_str().unwrap();
            let replayed = project.crawlspace("replay", sheet, &[made]).unwrap();
            if answer["end"] != replayed["trace"][moves.len()]["at"] {
                failures.push(format!("{engine}, {sheet}: the body ends at {}", answer["end"]));
            }
            for (reason, steps) in answer["tried"].as_object().unwrap() {
                *tried.entry(reason.clone()).or_default() += list(steps).count();
            }
        }
        let moves: usize = plays.iter().map(|(_, moves)| moves.len()).sum();
        println!("{engine}: {moves} moves on {} sheets, and refused steps {tried:?}", plays.len());
        assert!(answers.iter().any(|answer| answer["crouches"] != 0));
    }
    assert!(failures.is_empty(), "{failures:#?}");
    tried.into_keys().collect()
}

#[test]
#[ignore = "needs Godot"]
fn a_stock_body_finds_the_gltf_as_the_proof_has_it() {
    let pit = "format 2\n#.....#\nswitch 1,0 toggles = ['trap']\npit 3,0 id = 'trap'";
    let east = json!([[4.5, 1.5], [16.5, 1.5]]);
    let none = json!({});
    let cases = [
        // Along the wall, and along the line between two pits, it falls in and stays there.
        ("#.....#\npit 3,0", &none, json!([[4.5, 0.31], [16.5, 0.31]]), "11.7 -2.3 0.3"),
        (
            "#.....#\n#.....#\npit 3,0\npit 3,1",
            &none,
            json!([[4.5, 3], [16.5, 3]]),
            "11.7 -2.3 3.0",
        ),
        (
            "format 2\n#.....#\nnote 1,0 id = 'n'\npit 3,0 to = 'n'\nfloor\n#.....#",
            &none,
            east.clone(),
            "11.7 -2.3 1.5",
        ),
        (pit, &none, east.clone(), "16.5 0.0 1.5"),
        (pit, &json!({ "trap-lid": 0.001 }), east.clone(), "11.7 -2.3 1.5"),
        (&format!("{pit}; open = true"), &none, east.clone(), "11.7 -2.3 1.5"),
        (&format!("{pit}; open = true"), &json!({ "trap-lid": 1 }), east.clone(), "16.5 0.0 1.5"),
        (
            "floor key = { a = 0.5 }\n#.....# ..a1...",
            &none,
            json!([[4.5, 1.5], [10.5, 1.5]]),
            "10.5 1.0 1.5",
        ),
        ("floor key = { a = 0.6 }\n#.....# ..a....", &none, east.clone(), "5.7 0.0 1.5"),
        ("#.....#\nnote 1,0 id = 'n'\nstairs 3,0 to = 'n'", &none, east.clone(), "16.5 0.0 1.5"),
        (
            "#.....#\nstairs 3,0 to = 'n'\nfloor\n#.\nnote 1,0 id = 'n'",
            &none,
            east.clone(),
            "16.5 0.0 1.5",
        ),
        ("#.....#\n#.....#\ndoor 3,1 rule = 'upper'", &none, east.clone(), "16.5 0.0 1.5"),
        // It cannot cut the corner of a square of glass.
        ("#..\n##.\nglass 2,0", &none, json!([[4.5, 2.3], [6.7, 2.3], [6.7, 4.5]]), "5.7 0.0 2.7"),
    ];
    let project = Project::new();
    let mut questions = Vec::<Value>::new();
    for (number, (sketch, lids, points, _)) in cases.iter().enumerate() {
        project.folder.sketch("drawn.toml", sketch);
        let glb = format!("{number}.glb");
        project.folder.run_ok(&[
            "export",
            "drawn.toml",
            "--to=glb",
            "--collision",
            "--force",
            "-o",
            &glb,
        ]);
        questions.push(json!({ "sheet": number, "lids": lids, "points": points }));
    }
    project.import();
    for ((sketch, lids, _, end), answer) in
        cases.iter().zip(project.ask("stock_body.gd", &questions))
    {
        assert_eq!(answer, *end, "{sketch}\n{lids}");
    }
}
