//! Which fixes are made with nobody looking, and what is said about the rest.

use std::collections::BTreeMap;

use crawlspace::unstable::checks::{CheckedDocument, sketch};
use crawlspace::unstable::edit::SeededRng;
use crawlspace::unstable::generate::{Dungeon, Options};
use crawlspace::unstable::sheet::{Kind, Rules, Square, Terrain, Thing, words};
use serde_json::Value;

use crate::support::{
    Folder, Lines as _, attempt, editor, editor_on, faults, read, run, sample, saved, sketched,
};

const HALL: &str = "format 2\n#########\n#.......#\n#########\nstart 1,1\n";
const WIDE_HALL: &str = "format 2\n#######\n#.....#\n#.....#\n#######\nstart 1,1\n";
const BUMP: &str = "#########\n#.===...# ...1\n#########\nstart 1,1\n";
const IN_CONFLICT: &str =
    r#"merge_conflict = [{ about = "version", of = "thing", side = "ours", pair = 1 }]"#;

/// The fix of the first fault with this code: its title, and whether it is safe.
fn fix_of(checked: &CheckedDocument, code: &str) -> Option<(String, bool)> {
    let found = checked.faults().find(|found| found.fault.check.code == code);
    let fix = found.unwrap_or_else(|| panic!("no {code} among {:?}", faults(checked))).fix()?;
    Some((fix.title.clone(), fix.is_safe()))
}

#[test]
fn a_guess_is_offered_and_never_made_unasked() {
    let cases = [
        ("unknown-monster", format!("{HALL}pack 3,1 members = ['gobiln']")),
        ("unknown-rule", format!("{HALL}door 3,1 rule = 'uper'")),
        ("unknown-kind", format!("{HALL}pot 3,1")),
        ("unknown-key", "#...#\ndoor 2,0 secret = true".to_owned()),
        ("typed-square", format!("{HALL}chest 3,1 note = 'Holds 1,1 kg of salt'")),
        ("thing-in-rock", format!("{HALL}chest 3,2 note = 'Buried'")),
        ("bad-wire", format!("{HALL}chest 3,1 id = 'c'\nswitch 2,1 opens = 'c'")),
        ("bad-field", format!("{HALL}lamp 3,1 raduis = 2\n[kind.lamp] fields.radius = 'number'")),
        ("stacked", format!("{HALL}chest 3,1\nchest 3,1")),
        ("door-leaks", format!("{WIDE_HALL}door 3,1 span = 1")),
        ("door-by-water", "#.~~...#\ndoor 4,0".to_owned()),
        ("ramp-to-nowhere", "#..>#".to_owned()),
        ("ramp-slope", "#.>..#".to_owned()),
        ("cut-off", "#########\n#...#...#\n#########\nstart 1,1\nexit 7,1".to_owned()),
        ("cut-off", "########\n#......# ....111\n########\nstart 1,1\nexit 6,1".to_owned()),
        (
            "cut-off",
            "floor key = { a = 0.5 }\n#.....# . ...a\nstart 1,0\npack 5,0 members = 'rat'"
                .to_owned(),
        ),
        // It would dig a hole in the passage that runs past the crawl.
        ("crawl-step", "####.# ....1\n#===.# ....1\n####.# ....1".to_owned()),
        // It would only move the step along.
        ("crawl-step", "#.======.# ....11111".to_owned()),
    ];
    for (code, sketch) in cases {
        assert!(matches!(fix_of(&sketched(&sketch), code), Some((_, false))), "{sketch}");
        let folder = Folder::new();
        folder.sketch("a.sheet.toml", &sketch);
        let ran = folder.run(&["check", "a", "--fix"]);
        assert!(ran.out.contains("  unsafe fix: ") && !ran.out.contains("fixed:"), "{}", ran.out);
        folder.run_ok(&["apply", "a", "fix-all"]);
        assert_eq!(folder.read("a.sheet.toml"), sketch::sheet_text(&sketch));
    }
}

#[test]
fn a_name_is_suggested_only_for_a_near_miss() {
    let far = [
        ("unknown-monster", "pack 3,1 members = ['dragon']"),
        ("unknown-monster", "pack 3,1 members = ['lich']"),
        ("unknown-monster", "pack 3,1 members = ['wolf']"),
        ("unknown-monster", "pack 3,1 members = ['gnoll']"),
        ("unknown-monster", "expect monster = 'goat'; from = 'a'; to = 'b'"),
        ("unknown-rule", "door 3,1 rule = 'postern'"),
        ("unknown-kind", "fountain 3,1"),
    ];
    for (code, line) in far {
        let checked = sketched(&format!("{HALL}{line}"));
        assert_eq!(fix_of(&checked, code), None, "{line}");
        for message in checked.faults().map(|found| found.message().text) {
            assert!(!message.contains("did you mean") && !message.contains("nearest"), "{message}");
        }
    }
    for (typed, meant) in
        [("gobiln", "goblin"), ("Orge", "ogre"), ("trol", "troll"), ("gatea", "GateA")]
    {
        assert_eq!(words::probably(typed, ["goblin", "ogre", "troll", "GateA"]), Some(meant));
    }
}

#[test]
fn a_doubled_door_goes_unasked_only_if_it_has_nothing_of_its_own() {
    let is_safe = |text: &str| fix_of(&read(text), "doubled-door").unwrap().1;
    let doors = |first: &str, second: &str| {
        sketch::sheet_text(&format!("{WIDE_HALL}door 3,1 {first}\ndoor 3,2 {second}"))
    };
    assert!(is_safe(&doors("name = 'Gate'; rule = 'upper'", "")));
    for own in [
        "id = 'b'",
        "name = 'B'",
        "note = 'b'",
        "rule = 'upper'",
        "props.hp = 1",
        "secret = true",
        "odd = 1",
    ] {
        assert!(!is_safe(&doors("", own)), "{own}");
    }
    assert!(!is_safe(&doors("span = 1", "")), "the later door is the one that seals the hall");
    assert!(
        !is_safe(&doors("rule = 'none'", "").replace("[[floor]]", "[[floor]]\nstorey = 1")),
        "it has the storey's rule"
    );
    assert!(!is_safe(&doors("", "").replace("at = [3, 2]", "at = [3, 2] # the inner leaf")));
    let inline = "[[floor]]\nmap = '.....'\nthing = [\n{ kind = 'door', at = [2, 0] },\n{ kind = 'door', at = [2, 0] },\n]";
    assert!(is_safe(inline) && !is_safe(&inline.replace("},\n]", "}, # the inner leaf\n]")));
}

#[test]
fn no_fix_that_touches_a_merge_conflict_is_safe() {
    let theirs = IN_CONFLICT.replace("ours", "theirs");
    for doors in [
        format!("door 6,1 {IN_CONFLICT}\ndoor 6,1 {theirs}"),
        format!("door 6,1 {IN_CONFLICT}\ndoor 6,1"),
    ] {
        let mut editor = editor(&format!("{BUMP}{doors}"));
        run(&mut editor, "fix-all");
        assert_eq!(saved(&editor).matches("\"door\"").count(), 2);
        assert!(
            !faults(&editor.open.checked).concat().contains("crawl-step"),
            "the rest of the sheet is still mended"
        );
        run(&mut editor, "resolve theirs all");
        assert_eq!(saved(&editor).matches("\"door\"").count(), 1);
    }
    let ground = |height| format!("{{ square = 'crawl', height = {height}.0, ceiling = 4.0 }}");
    let squares = format!(
        "{{ about = 'squares', runs = [{{ offset = [0, 0], length = 1, ours = {}, theirs = {} }}] }}",
        ground(1),
        ground(2)
    );
    let rules = "{ about = 'key', of = 'sheet', path = ['measures', 'step'], theirs = 1 }";
    for note in [
        format!("note 3,1 merge_conflict = [{squares}]"),
        format!("note 7,1 merge_conflict = [{rules}]"),
    ] {
        assert!(!fix_of(&sketched(&format!("{BUMP}{note}")), "crawl-step").unwrap().1, "{note}");
    }
}

#[test]
fn every_output_tells_the_safe_fixes_from_the_rest() {
    let sketch = format!("{BUMP}pack 6,1 members = ['gobiln']");
    let folder = Folder::new();
    folder.sketch("a.sheet.toml", &sketch);
    let text = folder.run(&["check", "a"]).out;
    assert!(
        text.contains("  fix: lower 3,1")
            && text.contains("  unsafe fix: change `gobiln` to `goblin`"),
        "{text}"
    );
    assert!(text.contains("; --fix has a fix for 2; 1 unsafe fix left"), "{text}");
    let report = folder.run(&["check", "a", "--format", "json"]).json();
    let listed = report["diagnostics"].as_array().unwrap();
    assert_eq!(listed.iter().filter(|fault| fault["fixable"] == true).count(), 2);
    for fault in listed {
        assert_eq!(fault["fixable"], fault["code"] == "crawl-step", "{fault}");
    }
    let from_library = crawlspace::Sheet::from_text(&sketch::sheet_text(&sketch)).unwrap().check();
    assert_eq!(from_library.len(), listed.len());
    for fault in from_library {
        assert_eq!(fault.fixable, fault.code == "crawl-step");
    }
    let said = editor(&sketch).apply_line("fix-all").unwrap();
    assert_eq!(
        said,
        ["lower 3,1 to 0.0 m", "1 unsafe fix left: n goes to a fault, and f applies its fix"]
    );
    let fixed = folder.run(&["check", "a", "--fix"]);
    assert!(
        fixed.status == 1 && fixed.out.contains("1 error in 1 sheet; 1 unsafe fix left"),
        "{}",
        fixed.out
    );
    assert!(folder.run(&["explain", "unknown-monster"]).out.contains("unsafe fix: change"));
    assert!(folder.run(&["explain", "crawl-step"]).out.contains("  fix: lower"));
}

#[test]
fn a_selection_takes_no_unsafe_fix_but_the_one_under_the_cursor() {
    let mut editor =
        editor(&format!("{BUMP}pack 6,1 members = ['gobiln']\npack 7,1 members = ['orge']"));
    run(&mut editor, "select all | fix");
    assert_eq!(faults(&editor.open.checked), ["unknown-monster 6,1", "unknown-monster 7,1"]);
    assert!(editor.apply_line("fix").unwrap_err().contains("2 unsafe fixes left"));
    run(&mut editor, "goto 6,1 | select all | fix");
    assert_eq!(faults(&editor.open.checked), ["unknown-monster 7,1"]);
}

#[test]
fn a_copy_pasted_over_its_original_is_stacked() {
    let mut pasted = editor(&format!("{HALL}chest 3,1 id = 'c'; name = 'Coffer'"));
    run(&mut pasted, "goto 3,1 | copy | paste");
    assert_eq!(faults(&pasted.open.checked), ["stacked 3,1"]);
    run(&mut pasted, "fix");
    assert!(faults(&pasted.open.checked).is_empty() && saved(&pasted).contains("id = 'c'"));
    assert!(
        faults(&sketched(&format!("{HALL}chest 3,1 name = 'A'\nchest 3,1 name = 'B'\nrest 3,1")))
            .is_empty()
    );
    let linked =
        sketched(&format!("{HALL}chest 3,1\nchest 3,1 id = 'c'\ndoor 5,1 opened_by = 'c'"));
    assert_eq!(fix_of(&linked, "stacked"), None);
}

/// Each is a list of commands to run on an open square.
const SPOILERS: &[&str] = &[
    "place pack members=dragon",
    "place pack members=gobiln,rat",
    "place door rule=postern",
    "place door rule=uper name=Postern",
    "place door | place door",
    "place door | place door | set id=",
    "place door span=1",
    "place chest note='Holds 1,1 kg of salt' props.gold=3",
    "place chest id=hoard | place switch opens=hoard",
    "place chest name=Coffer | copy | paste",
    "place stairs",
    "place glass name=Window",
    "place bars",
    "place note name='Breakable wall' | paint rock",
    "place chest name=Buried | paint rock",
    "place door name=Sluice | paint water",
    "paint ramp-east",
    "paint ramp-north | raise 1",
    "paint crawl | raise 0.5",
    "paint crawl | lower 1",
    "paint crawl | stroke east | stroke east | raise 1",
    "ceiling 0.5",
    "raise 1",
    "delete",
];

/// Slips of the keyboard, which the editor would refuse to make.
const SLIPS: &[(&str, &str)] = &[
    ("kind = \"pit\"", "kind = \"pot\""),
    ("kind = \"rest\"", "kind = \"nest\""),
    ("kind = \"chest\"", "kind = \"crest\""),
    ("opened_by =", "opend_by ="),
    ("format = 2", "format = 1"),
];

fn spoiled(seed: u64) -> String {
    let mut rng = SeededRng::new(seed);
    let options = Options { floors: 1, puzzles: seed.is_multiple_of(3), ..Options::new(seed) };
    let mut editor = match seed % 8 {
        0 => editor_on(sample("tour")),
        _ => editor_on(&Dungeon::new(&options, &Rules::built_in()).unwrap().text),
    };
    for _ in 0..12 {
        let floor = editor.floor();
        // Most go in a corridor or a doorway, where they are in the way.
        let most_sides = rng.one_of([2, 2, 4]);
        let is_tried = |at: &Square| {
            at.sides().iter().filter(|side| floor.is_open(**side)).count() <= most_sides
        };
        let open: Vec<_> =
            floor.bounds().squares().filter(|at| floor.is_open(*at)).filter(is_tried).collect();
        editor.apply_line(&format!("goto {}", rng.pick(&open).unwrap())).unwrap();
        for line in rng.pick(SPOILERS).unwrap().split(" | ") {
            attempt(&mut editor, line);
        }
    }
    let (right, wrong) = rng.pick(SLIPS).unwrap();
    let slipped = saved(&editor).replacen(right, wrong, 1);
    if CheckedDocument::read(slipped.clone().into_bytes(), Rules::built_in()).is_ok() {
        slipped
    } else {
        saved(&editor)
    }
}

/// All that the designer wrote but heights, and the doors that say nothing but where they are.
fn written(checked: &CheckedDocument) -> (Vec<String>, Vec<Terrain>) {
    let sheet = checked.sheet();
    let mut tables = vec![format!("{:?} {}", sheet.format, sheet.to_table())];
    tables.extend(sheet.expects.values().map(|expect| expect.to_table().to_string()));
    for (_, thing) in sheet.things_in_order() {
        if *thing != Thing::new(Kind::Door, thing.place()) {
            tables.push(thing.to_table().to_string());
        }
    }
    let mut terrain = Vec::new();
    for floor in checked.plan().floors() {
        for square in floor.bounds().squares().filter(|square| floor.is_open(*square)) {
            let has_door = floor.doors_over(square).next().is_some();
            tables.push(format!("{square} {} {has_door}", floor.ceiling(square)));
            terrain.push(floor.terrain(square));
        }
    }
    (tables, terrain)
}

#[test]
fn fixing_a_spoiled_sheet_leaves_every_name_note_prop_kind_rule_and_wire_as_it_was() {
    let folder = Folder::new();
    let texts: Vec<_> = (0..120).map(spoiled).collect();
    for (seed, text) in texts.iter().enumerate() {
        folder.write(&format!("{seed}.sheet.toml"), text);
    }
    let before = folder.run(&["check", ".", "--format", "json"]).json();
    let after = folder.run(&["check", ".", "--format", "json", "--fix"]).json();
    let [before, after] = [&before, &after].map(|report| report["diagnostics"].as_array().unwrap());
    for (seed, text) in texts.iter().enumerate() {
        let file = format!("{seed}.sheet.toml");
        let fixed = folder.read(&file);
        assert!(written(&read(text)) == written(&read(&fixed)), "seed {seed}:\n{text}\n{fixed}");
        let unpromised: Vec<_> =
            before.iter().filter(|it| it["file"] == file && it["fixable"] == false).collect();
        let promised: Vec<_> =
            before.iter().filter(|it| it["file"] == file && it["fixable"] == true).collect();
        let left: Vec<_> = after.iter().filter(|it| it["file"] == file).collect();
        assert_eq!(promised.is_empty(), fixed == *text, "seed {seed}");
        assert!(left.iter().all(|it| it["fixable"] == false), "seed {seed}");
        for fault in promised {
            // Three doors on one square have two faults that read the same.
            let alike = |faults: &[&Value]| {
                faults.iter().filter(|it| it["message"] == fault["message"]).count()
            };
            assert!(alike(&left) <= alike(&unpromised), "seed {seed}: {fault}");
        }
    }
    let mut offered = BTreeMap::<_, usize>::new();
    for fault in before.iter().filter(|fault| !fault["fix"].is_null()) {
        *offered.entry((fault["fixable"] == true, fault["code"].as_str().unwrap())).or_default() +=
            1;
    }
    println!("{offered:#?}");
    assert!(
        offered[&(true, "crawl-step")] >= 50 && offered[&(true, "doubled-door")] >= 20,
        "{offered:#?}"
    );
    assert!(offered.keys().filter(|(is_safe, _)| !is_safe).count() >= 14, "{offered:#?}");
}
