//! The corridor digger.

use std::collections::BTreeSet;

use crawlspace::unstable::checks::{CheckedDocument, sketch};
use crawlspace::unstable::edit::dig::{Corridor, Dug};
use crawlspace::unstable::edit::{Refusal, SeededRng};
use crawlspace::unstable::sheet::{Kind, Length, Offset, Rules, Size, Square};

fn open(sketch: &str) -> CheckedDocument {
    CheckedDocument::read(sketch::sheet_text(sketch).into_bytes(), Rules::built_in()).unwrap()
}

fn dig(
    checked: &mut CheckedDocument,
    from: Square,
    to: Square,
) -> Result<(Corridor, Dug), Refusal> {
    let corridor = Corridor::between(checked.plan().floors().next().unwrap(), from, to)?;
    let id = SeededRng::new(0).id_for(checked.plan(), Kind::Door);
    let dug = checked.edit(|draft| draft.dig(&corridor, id))?;
    Ok((corridor, dug))
}

/// Digs, and holds the map, the summary and the lack of any fault to what is given.
#[track_caller]
fn check(before: &str, from: &str, to: &str, after: &str, summary: &str) {
    let mut checked = open(before);
    let (corridor, _) = dig(&mut checked, from.parse().unwrap(), to.parse().unwrap()).unwrap();
    let floor = &checked.sheet().floors[0];
    let row = |y| floor.grid.row(y).map(|cell| cell.terrain.to_char()).collect::<String>();
    assert_eq!(
        (0..floor.size().height).map(row).collect::<Vec<_>>(),
        after.split_whitespace().collect::<Vec<_>>()
    );
    assert_eq!(corridor.summary(), summary);
    let faults = checked.faults().filter(|found| found.fault.check.code != "no-start");
    assert_eq!(faults.map(|found| found.message().text).collect::<Vec<_>>(), [""; 0]);
}

#[track_caller]
fn refusal(before: &str, from: &str, to: &str) -> Refusal {
    dig(&mut open(before), from.parse().unwrap(), to.parse().unwrap()).unwrap_err()
}

#[test]
fn the_door_goes_on_the_first_site_from_the_start() {
    check("..###..", "0,0", "6,0", ".......", "3 squares, a door at 2,0");
    check("..###..", "6,0", "0,0", ".......", "3 squares, a door at 4,0");
    check(".~###..", "0,0", "6,0", ".~.....", "3 squares, a door at 3,0");
    check(".~#..", "0,0", "4,0", ".~...", "1 square, no door");
}

#[test]
fn a_door_left_in_the_rock_is_not_doubled() {
    check("..###..\ndoor 2,0", "0,0", "6,0", ".......", "3 squares, no door");
}

#[test]
fn ramps_point_uphill_and_steepen_to_spare_the_door() {
    check(".####. .....2", "0,0", "5,0", "..>>..", "4 squares, 2 ramps, 2.0 m up, a door at 1,0");
    check(".####. 2.....", "0,0", "5,0", "..<<..", "4 squares, 2 ramps, 2.0 m down, a door at 1,0");
    check(".##. ...2", "0,0", "3,0", "..>.", "2 squares, 1 ramp, 2.0 m up, a door at 1,0");
    check(".##. ...4", "0,0", "3,0", ".>>.", "2 squares, 2 ramps, 4.0 m up, no door");
}

#[test]
fn an_end_in_a_wall_meets_the_room_behind_it() {
    check(".####. 1....3", "1,0", "4,0", "..>>..", "4 squares, 2 ramps, 2.0 m up, a door at 1,0");
}

#[test]
fn a_ramp_that_pointed_at_rock_gets_something_to_climb_to() {
    check(".>###. .....1", "0,0", "5,0", ".>....", "3 squares, a door at 2,0");
}

#[test]
fn it_bends_where_it_opens_no_other_wall() {
    let before = ".####\n##..#\n#####\n####.";
    check(before, "0,0", "4,3", ".#### .#..# .#### .....", "6 squares, a door at 0,1");
}

#[test]
fn the_floor_grows_west_and_north() {
    let mut checked = open("###\n#.# .2.\n###\nstart 1,1");
    let (corridor, dug) = dig(&mut checked, Square::new(1, 1), Square::new(-2, -2)).unwrap();
    assert!(corridor.grows);
    assert_eq!(
        (dug.shift, checked.sheet().floors[0].size()),
        (Offset { x: 3, y: 3 }, Size::new(6, 6))
    );
    assert_eq!(checked.plan().start().unwrap().1.at, Square::new(4, 4));
    assert_eq!(checked.plan().thing(dug.door.unwrap()).at, corridor.door.unwrap() + dug.shift);
    assert_eq!(checked.sheet().floors[0].height(Square::new(1, 1)), Length::metres(2));
}

#[test]
fn refusals_name_the_cause() {
    assert_eq!(
        refusal(".##. ...5", "0,0", "3,0"),
        "the ramps do not fit: 5.0 m takes 3 ramps of at most 2.0 m, and the rock from 1,0 has room for 2"
    );
    assert!(refusal(".####.\n##==## ..11..", "0,0", "5,0").contains("a crawl never steps"));
    assert!(
        refusal("#.###\n#.###\n#.###\ndoor 1,1", "1,1", "4,1").contains("the door at 1,1 hangs on")
    );
    assert!(
        refusal(".#. ..1\n[measures] steepest_ramp = 0", "0,0", "2,0")
            .contains("`steepest_ramp` at 0")
    );
    assert!(refusal("...", "0,0", "2,0").contains("no rock"));
    assert!(refusal("...", "1,0", "1,0").contains("two ends"));
    assert!(refusal("...", "0,0", "900000,0").contains("2,048 squares a side"));
}

#[test]
fn digging_through_clutter_adds_no_fault() {
    const CODES: [&str; 4] = ["crawl-step", "ramp-slope", "ramp-to-nowhere", "doubled-door"];
    let faults = |checked: &CheckedDocument, shift: Offset| -> BTreeSet<_> {
        let found = checked.diagnostics().iter().filter(|fault| CODES.contains(&fault.check.code));
        found.map(|fault| (fault.check.code, fault.at.unwrap().square + shift)).collect()
    };
    let mut made = 0;
    for seed in 0..300 {
        let mut rng = SeededRng::new(seed);
        let mut row = |marks: &[u8]| {
            (0..10).map(|_| char::from(marks[rng.below(marks.len())])).collect::<String>()
        };
        let terrains = "#".repeat(40) + "......~==|<>^v";
        let map: String =
            (0..8).map(|_| format!("#{} .{}\n", row(terrains.as_bytes()), row(b"..123"))).collect();
        let mut checked = open(&map);
        for _ in 0..4 {
            let ends: Vec<_> = checked.sheet().floors[0].bounds().widened(2).squares().collect();
            let [from, to] = [(); 2].map(|()| ends[rng.below(ends.len())]);
            let before = faults(&checked, Offset::default());
            let Ok((_, dug)) = dig(&mut checked, from, to) else { continue };
            let new: Vec<_> = faults(&checked, -dug.shift).difference(&before).copied().collect();
            assert_eq!(new, [], "seed {seed}, {from} to {to}:\n{map}");
            made += 1;
        }
    }
    assert!(made > 600, "only {made} of 1,200 corridors were dug");
}
