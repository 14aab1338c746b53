//! Every check against its own examples, and what is common to them all.

use crawlspace::unstable::checks::{self, CheckedDocument, sketch};
use crawlspace::unstable::edit::HistoryStep;
use crawlspace::unstable::editor::SAMPLES;
use crawlspace::unstable::sheet::Severity;
use crawlspace::unstable::store;

use crate::support::Lines as _;
use crate::support::{Folder, editor, faults, map, read, run, sample, saved, sketched, thing};

fn on_disk(example: &str) -> CheckedDocument {
    store::open(&Folder::new().sketch("example.sheet.toml", example)).unwrap().checked
}

fn codes(example: &str) -> Vec<&'static str> {
    let folder = Folder::new();
    store::open_checked(&folder.sketch("example.sheet.toml", example))
        .unwrap()
        .checked
        .faults()
        .map(|found| found.fault.check.code)
        .collect()
}

#[test]
fn each_bad_example_has_its_fault_and_each_good_one_has_none() {
    for check in
        checks::all().filter(|check| !["not-proven", "too-many-faults"].contains(&check.code))
    {
        assert!(codes(check.bad).contains(&check.code), "{}", check.code);
        let left = codes(check.good);
        assert!(!left.contains(&check.code), "{}", check.code);
        assert!(
            left.iter().all(|code| matches!(*code, "no-start" | "unreachable-area")),
            "{}: {left:?}",
            check.code
        );
    }
}

#[test]
fn each_fix_mends_its_example_and_undo_takes_it_back() {
    for check in checks::all().filter(|check| check.has_fix) {
        let mut checked = on_disk(check.bad);
        checked.finish();
        let found = checked.faults().find(|found| found.fault.check.code == check.code).unwrap();
        assert!(
            !found.fix().unwrap().is_safe() || check.doc.contains("It is safe"),
            "{}",
            check.code
        );
        checked.fix(&found.fault.clone()).unwrap();
        checked.finish();
        assert_eq!(faults(&checked), [""; 0], "{}", check.code);
        checked.step_history(HistoryStep::Undo).unwrap();
        assert_eq!(
            checked.document().snapshot().bytes(),
            sketch::sheet_text(check.bad).into_bytes()
        );
    }
}

#[test]
fn the_samples_are_clean_and_the_tour_can_be_mended() {
    for sample in SAMPLES.iter().filter(|sample| sample.name != "tour") {
        assert!(read(sample.text).diagnostics().is_empty(), "{}", sample.name);
    }
    let mut tour = crate::support::editor_on(sample("tour"));
    assert_eq!(faults(&tour.open.checked).len(), 9);
    run(&mut tour, &format!("select 17,12 18,13 | raise 1.5{}", " | next | fix".repeat(8)));
    assert_eq!(faults(&tour.open.checked), [""; 0]);
}

const HALL: &str = "#######\n#.....#\n#######\n";

#[test]
fn allow_silences_a_square_and_checks_sets_the_level() {
    assert!(
        faults(&sketched("#####\n#.=.# ...1\n#####\nnote 2,1 allow = \"crawl-step\"")).is_empty()
    );
    assert_eq!(
        faults(&sketched("#####\n#.=.# ...1\n#####\nnote 1,1 allow = \"crawl-step\"")),
        ["crawl-step 2,1"]
    );
    assert!(
        faults(&sketched(&format!("{HALL}pack 1,1\n[checks] empty-pack = \"off\""))).is_empty()
    );
    assert_eq!(
        sketched(&format!("{HALL}pack 1,1\n[checks] empty-pack = \"error\""))
            .diagnostics()
            .count(Severity::Error),
        1
    );
    assert_eq!(faults(&sketched(&format!("{HALL}[checks] empty-pakc = \"off\""))), ["unknown-key"]);
}

#[test]
fn the_editor_adds_an_allow_even_where_no_thing_stands() {
    let mut editor = editor("#####\n#.=.# ...1\n#####\npack 1,1");
    run(&mut editor, "goto 2,1 | allow | goto 1,1 | allow");
    assert!(faults(&editor.open.checked).is_empty());
    assert!(saved(&editor).contains("kind = \"note\"\nat = [2, 1]\nallow = [\"crawl-step\"]"));
}

#[test]
fn one_fault_gives_one_diagnostic() {
    assert_eq!(
        faults(&sketched(&format!("{HALL}door 3,0 rule = \"ground\"\ndoor 3,0"))),
        ["thing-in-rock 3,0"; 2]
    );
    assert_eq!(
        faults(&sketched(&format!("{HALL}pack 1,1 members = [\"x\", \"y\"]"))),
        ["unknown-monster 1,1"]
    );
    assert_eq!(
        faults(&sketched(&format!("{HALL}note 1,1 note = \"{{a}} {{a}}\""))),
        ["broken-link 1,1"; 2]
    );
    assert_eq!(
        faults(&sketched(&format!("{HALL}note 0,0 note = \"1,000 gold at 70,70\"\nroom 9,9"))),
        ["thing-in-rock 9,9"]
    );
    assert_eq!(
        faults(&sketched(&format!("{HALL}expect monster = \"orge\"; from = \"a\"; to = \"b\""))),
        ["broken-link", "broken-link", "unknown-monster"]
    );
}

#[test]
fn the_crawl_fix_moves_the_odd_square_out() {
    let mut bump = editor("#######\n#.===.# ...1\n#######");
    run(&mut bump, "goto 3,1 | fix");
    assert_eq!(bump.floor().height("3,1".parse().unwrap()).in_millimetres(), 0);
    let mut ledge = editor("#######\n#.===.# .....1\n#######");
    run(&mut ledge, "goto 4,1 | fix");
    assert_eq!(ledge.floor().height("5,1".parse().unwrap()).in_millimetres(), 0);
}

#[test]
fn the_ramp_fix_spreads_the_rise_and_turns_the_run_uphill() {
    let mut editor = editor("#######\n#.>>>.# .3\n#######");
    run(&mut editor, "goto 2,1 | fix");
    assert_eq!(map(&editor), "####### #.<<<.# #######");
    assert!(saved(&editor).contains(".321"));
}

#[test]
fn removing_a_doubled_door_keeps_its_links_and_says_what_it_drops() {
    let mut editor = editor(
        "#####\n#...#\n#...#\n#####\nkey 1,1 id = \"k\"; note = \"Opens {late}.\"
         door 2,1 id = \"early\"; name = \"Kept\"\ndoor 2,2 id = \"late\"; opened_by = \"k\"; name = \"Lost\"; note = \"Mine.\"",
    );
    run(&mut editor, "goto late");
    assert!(editor.apply_line("fix").unwrap()[0].contains("drops its name"));
    assert_eq!(thing(&editor, "k").note.as_deref(), Some("Opens {early}."));
    assert_eq!(
        (thing(&editor, "early").wires.awaited().count(), thing(&editor, "early").note.as_deref()),
        (1, Some("Mine."))
    );
}

#[test]
fn a_lock_may_wait_on_a_pack_that_is_only_drawn() {
    let folder = Folder::new();
    let door = folder.sketch(
        "keep.sheet.toml",
        &format!("{HALL}key 1,1 id = \"k\"\ndoor 3,1 opened_by = \"crypt/wardens\""),
    );
    let message = || {
        store::open_checked(&door)
            .unwrap()
            .checked
            .faults()
            .find(|found| found.fault.check.code == "missing-content")
            .map(|found| found.message().text)
    };
    assert!(message().unwrap().contains("there is no crypt.sheet.toml"));
    // The two sheets wait on each other, which must not recurse.
    let crypt = format!("{HALL}door 4,1 opened_by = \"keep/k\"\npack 1,1 id = \"wardens\"");
    folder.sketch("crypt.sheet.toml", &crypt);
    assert!(message().unwrap().contains("no such trigger"));
    folder.sketch("crypt.sheet.toml", &format!("{crypt}; members = \"wraith\""));
    assert_eq!(message(), None);
    folder.sketch("crypt.sheet.toml", &format!("{crypt}; members = \"wraith\"\nchest 0,0"));
    assert!(message().unwrap().contains("has 1 error"));
}
