//! The rules as Godot runs them, against `replay` and `walk`.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;

use crawlspace::unstable::edit::SeededRng;
use crawlspace::unstable::editor::SAMPLES;
use crawlspace::unstable::travel::Body;
use serde_json::{Value, json};

use super::project::Project;
use crate::mechanisms::random::{self, Dungeon};
use crate::mechanisms::random_logic::logic_dungeon;
use crate::support;

/// What the random dungeons lack: other sheets, covers, screens, door rules and low ways.
const ODD_ONES: [&str; 3] = [
    "format 3\n#.......#\nstart 1,0\nplate 2,0 id = 'p'\nswitch 3,0 id = 's'; shuts = ['d']
     door 4,0 id = 'd'; opened_by = ['other/a', 's']\ndoor 6,0 opened_by = ['other/a']; held_by = ['p']",
    "format 3\n#.....#\n#.....#\n#.....#\nstart 3,1\nglass 2,0\nbars 4,0\ncover 2,1\nchest 2,2 id = 'c'
     cover 4,1 opened_by = ['c']\nbars 3,2 side = 'east'\ndoor 5,1 span = 1; rule = 'none-such'",
    "floor key = { c = 0.7 }\n#.=|..# .0010.. .....1.\n#.=..=# .00001. .c.....\nstart 1,0",
];

/// Returns their names.
pub fn add_random_dungeons(project: &Project, seeds: u64) -> Vec<String> {
    let families = [
        ("logic", logic_dungeon as fn(u64) -> Dungeon, 3 * seeds),
        ("walled", random::walled_dungeon, seeds),
        ("keyed", random::keyed_dungeon, seeds),
        ("plain", random::dungeon, seeds),
    ];
    let mut names = Vec::new();
    for (family, dungeon_of, count) in families {
        for seed in 0..count {
            names.push(format!("{family}-{seed}"));
            project.sketch(&format!("{family}-{seed}"), &dungeon_of(seed).sketch());
        }
    }
    names
}

#[test]
#[ignore = "needs Godot"]
fn random_plays_match_replay_move_for_move() {
    let project = Project::new();
    let mut drawn = project.add_samples();
    for (number, sketch) in ODD_ONES.iter().enumerate() {
        drawn.push(format!("odd-{number}"));
        project.sketch(&format!("odd-{number}"), sketch);
    }
    for name in ["format-2", "format-3", "format-3-logic"] {
        let file = format!("{name}.sheet.toml");
        let text = fs::read(support::root().join("tests/fixtures").join(&file)).unwrap();
        project.folder.write(&file, text);
        drawn.push(name.to_owned());
    }
    let mut sheets = add_random_dungeons(&project, 80);
    for _ in 0..10 {
        sheets.extend(drawn.clone());
    }
    sheets.retain(|sheet| project.crawlspace("replay", sheet, &[""]).is_some());
    project.import();

    // Wandering seldom gets far, so each play begins with a part of the solution.
    let mut questions = Vec::new();
    for (seed, sheet) in (0..).zip(&sheets) {
        let mut moves = project.solution(sheet);
        moves.truncate(SeededRng::new(seed).below(moves.len() + 1));
        questions.push(json!({ "sheet": sheet, "seed": seed, "moves": moves }));
    }
    let mut counts = BTreeMap::<String, usize>::new();
    for (sheet, play) in sheets.iter().zip(project.ask("plays.gd", &questions)) {
        for what in compare_with_replay(&project, sheet, &play) {
            *counts.entry(what).or_default() += 1;
        }
    }
    println!("{} plays: {counts:#?}", sheets.len());
    let wanted = [
        "> made",
        "p made",
        "p2 made",
        "t made",
        "d made",
        "rock",
        "wall",
        "shut",
        "pit",
        "one-way",
        "step",
        "crawl-step",
        "height",
        "glass",
        "bars",
        "unknown-rule",
        "impossible",
    ];
    let missing: Vec<_> = wanted.iter().filter(|what| !counts.contains_key(**what)).collect();
    assert!(missing.is_empty() && sheets.len() > 500, "no play has {missing:?}");
}

/// Returns each move that was made, and the reason for each refusal that was compared.
fn compare_with_replay(project: &Project, sheet: &str, play: &Value) -> Vec<String> {
    let made: Vec<_> = list(&play["made"]).map(|it| it.as_str().unwrap()).collect();
    let replay = |moves: &str| project.crawlspace("replay", sheet, &[moves]).unwrap();
    let replayed = replay(&made.concat());
    for (count, (ours, theirs)) in list(&replayed["trace"]).zip(list(&play["trace"])).enumerate() {
        for key in ["at", "open", "carries", "weights"] {
            assert_eq!(theirs[key], ours[key], "{key} in {sheet} after {}", made[..count].concat());
        }
    }
    assert_eq!(replayed["refused"], Value::Null, "{sheet}: {}", made.concat());

    let mut seen: Vec<_> = made.iter().map(|word| format!("{word} made")).collect();
    let mut compared = BTreeSet::new();
    for refusal in list(&play["refusals"]) {
        let after = refusal["after"].as_u64().unwrap() as usize;
        let word = refusal["move"].as_str().unwrap();
        let reason = refusal["reason"].as_str().unwrap();
        // The commonest refusals are compared once for each move, and the rest on each square.
        let is_common = reason == "rock" || (reason == "impossible" && word.len() > 1);
        let place = if is_common { String::new() } else { play["trace"][after]["at"].to_string() };
        if compared.insert((word, reason, place)) {
            let moves = made[..after].concat() + word;
            let refused = &replay(&moves)["refused"];
            let wanted = (&refused["index"], &refused["reason"]);
            assert_eq!((&refusal["after"], &refusal["reason"]), wanted, "{sheet}: {moves}");
            seen.push(reason.to_owned());
        }
    }
    seen
}

#[test]
#[ignore = "needs Godot"]
fn every_monster_walks_as_walk_says_on_the_samples() {
    let project = Project::new();
    project.add_samples();
    project.import();
    let mut questions = Vec::new();
    for sample in &SAMPLES {
        let solution = project.solution(sample.name);
        for made in BTreeSet::from([0, solution.len()]) {
            let walks = random_walks(sample.text, made as u64);
            questions
                .push(json!({ "sheet": sample.name, "moves": solution[..made], "walks": walks }));
        }
    }
    let mut counts = BTreeMap::<String, usize>::new();
    for (question, answers) in questions.iter().zip(project.ask("walks.gd", &questions)) {
        let sheet = question["sheet"].as_str().unwrap();
        let moves: String = list(&question["moves"]).map(|it| it.as_str().unwrap()).collect();
        let text = support::sample(sheet);
        let gates = Gates::after(&project, sheet, text, &moves);
        for (walk, answer) in list(&question["walks"]).zip(list(&answers)) {
            if let Some(outcome) = compare_with_walk(&project, sheet, &gates, walk, answer) {
                *counts.entry(outcome).or_default() += 1;
            }
        }
    }
    println!("{counts:#?}");
    for outcome in ["reached", "rock", "wall", "shut", "pit", "class", "width", "height", "step"] {
        assert!(counts.contains_key(outcome), "no walk ends in {outcome}");
    }
}

/// How a play has left the gates, as far as `walk` can be told.
struct Gates {
    /// `--open=ID` for each that has opened.
    opened: Vec<String>,
    /// The squares of those that `walk` cannot be told of: it shuts none, and knows only ids.
    untold: Vec<Value>,
}

impl Gates {
    fn after(project: &Project, sheet: &str, text: &str, moves: &str) -> Self {
        let trace = project.crawlspace("replay", sheet, &[moves]).unwrap()["trace"].take();
        let open: Vec<_> = list(&list(&trace).last().unwrap()["open"]).collect();
        project.folder.write("plan/a.toml", text);
        let plan = project.folder.run(&["export", "plan/a.toml", "--to", "json", "--force"]).json();
        let mut gates = Self { opened: Vec::new(), untold: Vec::new() };
        for floor in list(&plan["floors"]) {
            for gate in list(&floor["things"]).filter(|thing| thing["starts_open"].is_boolean()) {
                let is_open = open.contains(&&gate["address"]);
                let is_plain_cover = gate["kind"] == "cover" && gate["opened_by"] == json!([]);
                if gate["starts_open"] == is_open || is_plain_cover {
                    continue;
                }
                match gate["id"].as_str() {
                    Some(id) if is_open => gates.opened.push(format!("--open={id}")),
                    _ => gates.untold.push(json!([gate["at"][0], gate["at"][1], floor["number"]])),
                }
            }
        }
        gates
    }
}

/// For each monster, walks of all lengths, and short ones past each thing.
fn random_walks(text: &str, seed: u64) -> Vec<Value> {
    let checked = support::read(text);
    let plan = checked.plan();
    let mut rng = SeededRng::new(seed);
    let mut walks = Vec::new();
    for (number, floor) in (1..).zip(plan.floors()) {
        let open: Vec<_> = floor.bounds().squares().filter(|it| floor.is_open(*it)).collect();
        let things: Vec<_> = floor.things().map(|(_, thing)| thing.at).collect();
        for monster in Body::monsters(plan.rules()) {
            for turn in 0..24 {
                let middle = *rng.pick(if turn % 2 == 0 { &open } else { &things }).unwrap();
                let reach = if turn % 3 == 0 { 6 } else { 1 };
                let [x, y] = [0; 2].map(|_| rng.within(-reach..=reach));
                let from = [middle.x - x.signum(), middle.y - y.signum()];
                let to =
                    if turn % 4 == 0 { [middle.x, middle.y] } else { [middle.x + x, middle.y + y] };
                let monster = monster.name.as_str();
                walks.push(json!({ "monster": monster, "floor": number, "from": from, "to": to }));
            }
        }
    }
    walks
}

/// Returns how it ends, unless it comes near a gate that `walk` cannot be told of.
fn compare_with_walk(
    project: &Project,
    sheet: &str,
    gates: &Gates,
    walk: &Value,
    answer: &Value,
) -> Option<String> {
    let number = |value: &Value| value.as_i64().unwrap();
    let apart = |one: &Value, other: &Value| {
        (0..2).map(|axis| number(&one[axis]).abs_diff(number(&other[axis]))).max().unwrap()
    };
    let length = apart(&walk["from"], &walk["to"]);
    let is_near =
        |gate: &Value| gate[2] == walk["floor"] && apart(gate, &walk["from"]) <= length + 4;
    if gates.untold.iter().any(is_near) {
        return None;
    }
    let mut arguments = gates.opened.clone();
    arguments.push(format!("--monster={}", walk["monster"].as_str().unwrap()));
    arguments.push(format!("--floor={}", walk["floor"]));
    for end in ["from", "to"] {
        arguments.push(format!("--{end}={},{}", walk[end][0], walk[end][1]));
    }
    let arguments: Vec<_> = arguments.iter().map(String::as_str).collect();
    let ours = project.crawlspace("walk", sheet, &arguments).unwrap();
    for key in ["/reached", "/path", "/stop/at", "/stop/reason"] {
        assert_eq!(answer.pointer(key), ours.pointer(key), "{key} of {walk} in {sheet}");
    }
    if length == 1 && ours["path"] != json!([]) {
        assert_eq!(answer["may"], ours["reached"], "may_step of {walk} in {sheet}");
    }
    Some(ours["stop"]["reason"].as_str().unwrap_or("reached").to_owned())
}

pub fn list(value: &Value) -> impl Iterator<Item = &Value> {
    value.as_array().unwrap().iter()
}
