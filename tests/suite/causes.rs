//! One mistake gives one message, at the mistake.

use crawlspace::unstable::checks::CheckedDocument;
use crawlspace::unstable::edit::SeededRng;
use crawlspace::unstable::generate::{Dungeon, Options};
use crawlspace::unstable::sheet::{Ground, Id, Kind, Length, Place, Rules, Severity, Thing};

use crawlspace::unstable::travel::{Cancel, play};

use crate::support::{Folder, Lines as _, editor, faults, frame, map, press, run, sketched};

/// The faults that are not folded, each with how many are folded under it.
fn causes(checked: &CheckedDocument) -> Vec<String> {
    let shown = checked.diagnostics().iter().filter(|fault| !fault.is_folded());
    let line = |fault: &crawlspace::unstable::checks::Fault| {
        let (at, followers) = (fault.at.unwrap().square, checked.diagnostics().followers(fault));
        format!("{} {} {at} +{followers}", fault.severity.name(), fault.check.code)
    };
    shown.map(line).collect()
}

fn first_message(checked: &CheckedDocument) -> String {
    checked.faults().next().unwrap().message().text
}

fn generated(seed: u64) -> String {
    let options = Options {
        floors: 1 + seed as usize % 3,
        puzzles: seed.is_multiple_of(4),
        ..Options::new(seed)
    };
    Dungeon::new(&options, &Rules::built_in()).unwrap().text
}

fn spoil(checked: &mut CheckedDocument, place: Place, how: usize) {
    let ground = checked.plan().floor(place.floor).ground(place.square);
    let spoiled = checked.edit(|draft| match how {
        0 => {
            draft.set_ground(place, Ground { height: ground.height + Length::metres(1), ..ground })
        }
        1 => draft.set_ground(place, Ground { ceiling: Length::millimetres(500), ..ground }),
        _ => draft.add_thing(Thing::new(Kind::Glass, place)).map(drop),
    });
    spoiled.unwrap();
    checked.finish();
}

#[test]
fn one_spoiled_square_of_a_generated_dungeon_gets_one_message_beside_it() {
    let (mut unfinishable, mut misses, mut fixable, mut mended) = (0, Vec::new(), 0, 0);
    for seed in 1..=300 {
        let (text, mut rng) = (generated(seed), SeededRng::new(seed));
        for how in 0..3 {
            let mut checked =
                CheckedDocument::read(text.clone().into_bytes(), Rules::built_in()).unwrap();
            // Most squares of a room can be walked round, so one try in three is in a corridor or a
            // doorway.
            let open = checked.plan().floors().flat_map(|floor| {
                let is_tried = move |at: &crawlspace::unstable::sheet::Square| {
                    let sides = at.sides().iter().filter(|side| floor.is_open(**side)).count();
                    floor.is_open(*at) && (sides < 3 || how != seed as usize % 3)
                };
                floor.bounds().squares().filter(is_tried).map(move |at| at.on(floor.handle))
            });
            let place = *rng.pick(&open.collect::<Vec<_>>()).unwrap();
            spoil(&mut checked, place, how);
            if !checked.diagnostics().iter().any(|fault| fault.check.code == "no-way-out") {
                continue;
            }
            unfinishable += 1;
            let shown = checked
                .diagnostics()
                .iter()
                .filter(|it| !it.is_folded() && it.severity != Severity::Info);
            let shown: Vec<_> = shown.cloned().collect();
            let is_beside =
                |at: Place| at.floor == place.floor && at.square.distance(place.square) <= 1;
            if shown.len() > 2 || !shown.iter().any(|fault| fault.at.is_some_and(is_beside)) {
                misses.push(format!(
                    "seed {seed}, damage {how} at {}: {:?}",
                    place.square,
                    causes(&checked)
                ));
            }
            let ids: Vec<_> = checked.plan().ids().filter(|id| Id::is_made_up(id)).collect();
            for message in checked.faults().map(|found| found.message().text) {
                assert!(!ids.iter().any(|id| message.contains(id)), "{message}");
            }
            if shown.iter().any(|fault| fault.check.code == "cut-off" && checked.fix(fault).is_ok())
            {
                checked.finish();
                fixable += 1;
                mended += usize::from(
                    !checked.diagnostics().iter().any(|fault| fault.check.code == "no-way-out"),
                );
            }
        }
    }
    println!(
        "{unfinishable} unfinishable, {} missed; {mended} of {fixable} fixes mend\n{misses:#?}",
        misses.len()
    );
    assert!(
        unfinishable >= 100 && misses.len() * 20 <= unfinishable,
        "{misses:#?} of {unfinishable}"
    );
    assert!(
        fixable * 10 >= unfinishable * 8 && mended * 20 >= fixable * 19,
        "{mended}, {fixable}, {unfinishable}"
    );
}

#[test]
fn a_gate_is_not_blamed_when_a_spoiled_square_parts_it_from_its_trigger() {
    let (mut unfinishable, mut misses) = (0, Vec::new());
    for seed in 1..=40 {
        let options =
            Options { puzzles: true, floors: 1 + seed as usize % 2, ..Options::new(seed) };
        let dungeon = Dungeon::new(&options, &Rules::built_in()).unwrap();
        let plan = dungeon.checked.plan();
        let path = play::solve(plan, &Cancel::default()).unwrap().play(plan).unwrap().path;
        let is_bare_corridor = |at: &&Place| {
            let floor = plan.floor(at.floor);
            let sides = at.square.sides().iter().filter(|side| floor.is_open(**side)).count();
            sides == 2 && plan.sheet().things.values().all(|thing| thing.place() != **at)
        };
        let corridors: Vec<_> = path.iter().filter(is_bare_corridor).copied().collect();
        let mut rng = SeededRng::new(seed);
        for how in [0, 2, 0, 2, 0, 2] {
            let mut checked =
                CheckedDocument::read(dungeon.text.clone().into_bytes(), Rules::built_in())
                    .unwrap();
            let place = *rng.pick(&corridors).unwrap();
            let floor = checked.sheet().floors[plan.sheet().floor_number(place.floor) - 1].handle;
            spoil(&mut checked, place.square.on(floor), how);
            if !checked.diagnostics().iter().any(|fault| fault.check.code == "no-way-out") {
                continue;
            }
            unfinishable += 1;
            let shown = checked.faults().filter(|it| !it.fault.is_folded());
            let messages: Vec<_> = shown.map(|found| found.message().text).collect();
            if messages
                .iter()
                .any(|text| text.contains("no play gets past") || text.contains("never opens"))
            {
                misses.push(format!(
                    "seed {seed}, damage {how} at {} {}: {messages:#?}",
                    place.square,
                    plan.sheet().floor_number(place.floor)
                ));
            }
        }
    }
    assert!(unfinishable >= 100 && misses.is_empty(), "{misses:#?} of {unfinishable}");
}

#[test]
fn a_one_way_door_on_the_way_to_a_lever_is_blamed_and_not_the_gate() {
    let checked = sketched(
        "format 2\n.........\nswitch 0,0 opens = 'gate'\ndoor 2,0 one_way = 'west'\nstart 4,0
         door 6,0 id = 'gate'\nexit 8,0",
    );
    assert!(causes(&checked)[0].starts_with("error cut-off 2,0"), "{:?}", causes(&checked));
    assert!(first_message(&checked).contains("cannot come back"), "{}", first_message(&checked));
}

const LEDGE: &str =
    "############\n#..........# ....11111111\n############\nstart 1,1\nkey 5,1 id = \"k\"
    door 7,1 opened_by = \"k\"\nchest 9,1\nexit 10,1";

#[test]
fn a_ledge_is_one_fault_that_says_what_lies_beyond_and_a_ramp_mends_it() {
    let mut editor = editor(LEDGE);
    assert_eq!(causes(&editor.open.checked), ["error cut-off 3,1 +6"]);
    assert_eq!(
        first_message(&editor.open.checked),
        "the rise of 1.0 m to 4,1 cuts off the exit, 2 triggers and 7 squares; it keeps 1 gate shut"
    );
    let shown = frame(&mut editor, 100, 45).join("\n");
    assert!(shown.contains("✖ 1 +6 folded") && !shown.contains("no-way-out"), "{shown}");
    press(&mut editor, "nn");
    assert_eq!(editor.open.cursor.square.to_string(), "3,1");
    press(&mut editor, "*n");
    assert_eq!(editor.open.cursor.square.to_string(), "7,1");
    assert!(frame(&mut editor, 100, 45).concat().contains("no-way-out"));
    press(&mut editor, "*nf");
    assert_eq!(
        (map(&editor).contains("#..>.......#"), faults(&editor.open.checked).len()),
        (true, 0)
    );
}

#[test]
fn check_shows_causes_and_json_keeps_everything_with_indices_that_run_across_sheets() {
    let folder = Folder::new();
    folder.sketch("a.sheet.toml", LEDGE);
    folder.sketch("b.sheet.toml", LEDGE);
    let text = folder.run(&["check", "."]);
    assert!(text.status == 1 && !text.out.contains("no-way-out"), "{}", text.out);
    assert!(
        text.out.ends_with(
            "2 errors in 2 sheets; 2 unsafe fixes left for you to choose in the editor; --unfold shows 12 more\n"
        ),
        "{}",
        text.out
    );
    assert!(
        folder.run(&["check", ".", "--unfold"]).out.contains("follows from: the cut-off at 3,1")
    );
    let json = folder.run(&["check", ".", "--format", "json"]).json();
    let all = json["diagnostics"].as_array().unwrap();
    assert_eq!(all.len(), 14);
    for fault in all.iter().filter(|fault| fault["code"] != "cut-off") {
        let cause = &all[fault["caused_by"].as_u64().unwrap() as usize];
        assert!(
            cause["code"] == "cut-off"
                && cause["file"] == fault["file"]
                && cause["caused_by"].is_null()
        );
    }
}

#[test]
fn the_library_gives_each_cause_by_its_index() {
    let text = crawlspace::unstable::checks::sketch::sheet_text(LEDGE);
    let all = crawlspace::Sheet::from_text(&text).unwrap().check();
    let causes: Vec<_> = all.iter().filter_map(|fault| Some(all[fault.caused_by?].code)).collect();
    assert_eq!(causes, ["cut-off"; 6]);
}

#[test]
fn each_sort_of_mistake_is_its_own_cause() {
    let hall = "format 2\n###########\n#.........#\n###########\nstart 1,1\nchest 8,1\nexit 9,1\n";
    let upstairs =
        "#######\n#.....#\n#######\nstart 1,1\nstairs 5,1 id = \"up\"; to = \"tpo\"\nfloor
        #######\n#.....#\n#######\nstairs 5,1 id = \"top\"; to = \"up\"\nexit 1,1";
    for (sketch, wanted) in [
        (format!("{hall}glass 4,1"), "error cut-off 4,1 +3"),
        (format!("{hall}pit 4,1"), "error cut-off 4,1 +3"),
        (format!("{hall}door 4,1 one_way = \"west\""), "error cut-off 4,1 +3"),
        (format!("{hall}door 4,1 open = false"), "error cut-off 4,1 +3"),
        (format!("{hall}door 4,1 rule = \"uper\""), "error unknown-rule 4,1 +3"),
        (
            format!("{hall}door 4,1 lock = \"iron\"\ndoor 6,1 lock = \"iron\""),
            "error never-opens 4,1 +5",
        ),
        (
            format!("{hall}door 4,1 lock = \"iron\"\nkey 5,1 type = \"iron\""),
            "error never-opens 4,1 +4",
        ),
        (
            format!("{hall}door 4,1 lock = \"iron\"\nkey 2,0 type = \"iron\""),
            "error thing-in-rock 2,0 +4",
        ),
        (hall.replace("#.........#", "#...#.....#"), "error cut-off 4,1 +3"),
        (hall.replace("#.........#", "#..==.....# .....11111"), "error crawl-step 4,1 +3"),
        (hall.replace("#.........#", "#..###....#"), "error cut-off 3,1 +3"),
        (
            format!("{hall}door 5,1 one_way = \"west\"\nteleporter 3,1 to = \"gone\""),
            "error broken-link 3,1 +4",
        ),
        (upstairs.to_owned(), "error broken-link 5,1 +3"),
    ] {
        assert_eq!(causes(&sketched(&sketch)), [wanted], "{sketch}");
    }
}

#[test]
fn what_a_lost_key_would_open_is_folded_under_what_cut_the_key_off() {
    let checked = sketched(
        "format 2\n###########\n#.........#\n###########\nkey 1,1 type = \"iron\"\nglass 2,1\nstart 3,1
        door 5,1 lock = \"iron\"\nstairs 9,1 id = \"a\"; to = \"b\"\nswitch 7,1 opens = \"far\"\nfloor
        ###########\n#.........#\n###########\nstairs 9,1 id = \"b\"; to = \"a\"\ndoor 5,1 id = \"far\"\nexit 1,1",
    );
    assert_eq!(causes(&checked).len(), 1, "{:?}", causes(&checked));
    assert_eq!(
        first_message(&checked),
        "the glass at 2,1 cuts off the exit, 2 triggers and 15 squares; it keeps 2 gates shut"
    );
}

#[test]
fn a_key_in_a_sunken_room_is_blamed_on_the_ledge_and_not_on_its_door() {
    let mut editor = editor(
        "##########\n#........# ...1111111\n##########\nkey 1,1 id = \"k\"\nstart 5,1\ndoor 7,1 opened_by = \"k\"\nexit 8,1",
    );
    assert_eq!(causes(&editor.open.checked), ["error cut-off 2,1 +2"]);
    assert!(first_message(&editor.open.checked).contains("cannot climb back"));
    run(&mut editor, "next | fix");
    assert_eq!(faults(&editor.open.checked), [""; 0]);
}

#[test]
fn one_fix_mends_a_whole_room_that_was_raised_or_given_a_low_ceiling() {
    let rooms = "#############\n#....###....#\n#...........#\n#....###....#\n#############\nstart 1,2\nexit 11,2";
    let rooms = rooms.replace("#....###....#", "#.###...###.#") + "\nchest 11,1\nchest 6,1";
    for damage in ["raise 1", "ceiling 0.8"] {
        let mut editor = editor(&rooms);
        run(&mut editor, &format!("select 5,1 7,3 | {damage} | next | fix"));
        assert_eq!(faults(&editor.open.checked), [""; 0], "{damage}");
        assert_eq!(
            map(&editor).matches(['<', '>']).count(),
            if damage == "raise 1" { 2 } else { 0 }
        );
    }
}

#[test]
fn digging_out_a_plug_mends_the_ramp_that_points_at_it() {
    let mut editor = editor("########\n#..>#..# .....11\n########\nstart 1,1\nexit 6,1");
    run(&mut editor, "goto 4,1 | fix");
    assert_eq!(
        (map(&editor).as_str(), faults(&editor.open.checked).len()),
        ("######## #..>...# ########", 0)
    );
}

#[test]
fn with_several_exits_no_way_out_follows_from_what_cuts_off_its_own() {
    let checked =
        sketched("#######\n#.....#\n#######\nglass 2,1\nstart 3,1\nglass 4,1\nexit 5,1\nexit 1,1");
    assert_eq!(causes(&checked), ["error cut-off 4,1 +2", "info cut-off 2,1 +1"]);
}

#[test]
fn two_mistakes_are_two_causes_and_each_is_as_severe_as_what_it_explains() {
    let sketch = "###########\n#.........# .11.....11\n###########\nstart 5,1\nchest 1,1\nexit 4,1";
    assert_eq!(causes(&sketched(sketch)), ["warning cut-off 3,1 +2", "info cut-off 7,1 +1"]);
    assert_eq!(
        causes(&sketched(&format!("{sketch}\nnote 3,1 allow = \"cut-off\""))),
        ["info cut-off 7,1 +1"]
    );
    assert_eq!(causes(&sketched(&format!("{sketch}\n[checks] cut-off = \"off\""))).len(), 3);
    // A fault is never hidden under a milder one.
    assert!(
        causes(&sketched(&format!("{LEDGE}\n[checks] cut-off = \"info\"")))
            .contains(&"error no-way-out 10,1 +0".to_owned())
    );
}

#[test]
fn a_made_up_id_is_never_suggested_for_another() {
    let hall = "#######\n#.....#\n#######\nkey 1,1 id = \"key-ntr9\"\n";
    let gone = sketched(&format!("{hall}door 3,1 opened_by = \"key-ntx2\""));
    assert_eq!(first_message(&gone), "door at 3,1 still waits on the deleted key");
    assert!(
        first_message(&sketched(&format!("{hall}door 3,1 opened_by = \"kye-ntr9\"")))
            .contains("did you mean")
    );
}

#[test]
fn a_long_fall_is_one_note_for_each_edge() {
    let cliff = "floor ceiling = 20; key = { b = 7.5 }\n######\n#....# .77\n#....# .bb\n######\nstart 1,1\nexit 4,1";
    assert_eq!(causes(&sketched(cliff)), ["info long-fall 2,2 +0"]);
    assert!(faults(&sketched(&format!("{cliff}\n[measures] longest_fall = 8"))).is_empty());
}

#[test]
fn the_stairs_of_a_copied_house_are_paired_again() {
    let mut editor = editor(
        "#######\n#.....#\n#######\nstart 3,1\nstairs 1,1 id = \"a\"; to = \"b\"\nstairs 5,1 to = \"b\"\nfloor
        #######\n#..#..#\n#..#..#\n#######\nstairs 1,1 id = \"b\"; to = \"a\"\nstairs 5,1 to = \"a\"\nchest 4,1",
    );
    assert_eq!(
        causes(&editor.open.checked),
        ["warning cut-off 5,1 +4", "info unpaired-stairs 5,1 +0"]
    );
    run(&mut editor, "goto 5,1 | fix");
    assert_eq!(faults(&editor.open.checked), [""; 0]);
}

#[test]
fn a_door_by_water_moves_along_a_wide_hall_or_goes_where_there_is_no_site() {
    let mut wide = editor("##########\n#..~.....#\n#........#\n##########\ndoor 4,1");
    assert_eq!(
        wide.apply_line("goto 4,1").and_then(|_| wide.apply_line("fix")).unwrap(),
        ["fixed: move the door at 4,1 to 5,1"]
    );
    let mut wet =
        editor("#######\n#~.~.~#\n#######\ndoor 2,1 id = \"d\"\nnote 4,1 note = \"see {d}\"");
    run(&mut wet, "goto 2,1 | fix");
    assert!(
        faults(&wet.open.checked).is_empty()
            && wet.sheet().things.values().all(|thing| thing.kind == Kind::Note)
    );
    let mut locked =
        editor("#######\n#~.~.~#\n#######\ndoor 2,1 opened_by = \"k\"\nkey 4,1 id = \"k\"");
    run(&mut locked, "fix-all");
    assert_eq!(
        faults(&locked.open.checked),
        ["door-by-water 2,1"],
        "a lock is only removed by hand"
    );
}

#[test]
fn a_door_in_a_narrow_passage_takes_its_storeys_rule_if_that_is_no_wider() {
    for (storey, rule) in [(1, Some("upper")), (0, None)] {
        let checked = sketched(&format!(
            "floor storey = {storey}\n#######\n#..|..#\n#######\ndoor 3,1 id = \"d\""
        ));
        assert_eq!(
            checked.plan().rule_of(checked.plan().named("d").unwrap().1).map(|it| it.as_str()),
            rule
        );
    }
}
