//! Thin walls and the things in edges: how they are read, who gets past, and what the checks say.

use crawlspace::unstable::checks::CheckedDocument;
use crawlspace::unstable::text;
use crawlspace::unstable::travel::{Body, Gates, Mover};

use crate::models;
use crate::support::{Folder, editor_on, faults, read, run, saved, sketched};

/// Why a straight walk along row 0 stops, or `reached`.
fn walk(checked: &CheckedDocument, monster: &str, from: i32, to: i32) -> &'static str {
    let plan = checked.plan();
    let body = &Body::named(plan.rules(), monster).unwrap();
    let [from, to] =
        [from, to].map(|x| plan.place(&format!("{x},0"), plan.sheet().floors[0].handle).unwrap());
    let walk = Mover { plan, body, gates: &Gates::default() }.walk(from, to.square);
    walk.stop.map_or("reached", |stop| stop.reason.code())
}

fn message_and_fix(checked: &CheckedDocument, code: &str) -> (String, String) {
    let found = checked.faults().find(|found| found.fault.check.code == code).unwrap();
    (found.message().text, found.fix().map(|fix| fix.title).unwrap_or_default())
}

#[test]
fn a_thing_in_an_edge_asks_only_a_step_across_it_and_takes_the_place_of_a_wall() {
    for (thing, monster, east, west) in [
        ("", "bat", "wall", "wall"),
        ("door 2,0 side = 'west'", "ogre", "reached", "reached"),
        ("door 1,0 side = 'east'; rule = 'upper'", "tusker", "class", "class"),
        ("door 2,0 side = 'west'; one_way = 'east'", "rat", "reached", "one-way"),
        ("door 2,0 side = 'west'; open = false", "rat", "shut", "shut"),
        ("glass 1,0 side = 'east'", "rat", "glass", "glass"),
        ("bars 1,0 side = 'east'", "rat", "reached", "reached"),
        ("bars 1,0 side = 'east'", "goblin", "bars", "bars"),
    ] {
        let checked = sketched(&format!("format 3\n.... . . ..|.\n{thing}"));
        assert_eq!(
            [walk(&checked, monster, 0, 3), walk(&checked, monster, 3, 0)],
            [east, west],
            "{thing}"
        );
        assert_eq!(
            [walk(&checked, monster, 0, 1), walk(&checked, monster, 3, 2)],
            ["reached"; 2],
            "{thing}"
        );
    }
}

#[test]
fn a_door_in_an_edge_takes_its_storeys_rule() {
    let checked = sketched("format 3\nfloor storey = 1\n....\ndoor 2,0 side = 'west'");
    assert_eq!(
        [walk(&checked, "ogre", 0, 3), walk(&checked, "goblin", 0, 3)],
        ["class", "reached"]
    );
}

#[test]
fn a_door_on_a_square_reaches_only_to_a_thin_wall_or_a_thing_in_its_place() {
    let rows = "...... . . ..|\n".repeat(7);
    let checked = sketched(&format!("format 3\n{rows}glass 4,3 side = 'east'\ndoor 3,3 id = 'd'"));
    let (key, door) = checked.plan().find("d").unwrap();
    let span = checked.plan().floor(door.floor).door(key).unwrap().span;
    assert_eq!([span.first, span.last].map(|end| end.to_string()), ["2,3", "4,3"]);
}

#[test]
fn of_all_the_walls_round_a_lost_area_the_one_across_a_corridor_is_blamed() {
    let mut checked = sketched(
        "format 3\n...... . . ____.|\n...... . . .__L__\n...... . . .....|\nstart 0,1\nexit 5,1",
    );
    assert_eq!(
        message_and_fix(&checked, "cut-off"),
        (
            "the thin wall between 2,1 and 3,1 cuts off the exit and 9 squares".to_owned(),
            "rub out the thin wall between 2,1 and 3,1".to_owned()
        )
    );
    let fault =
        checked.faults().find(|found| found.fault.check.code == "cut-off").unwrap().fault.clone();
    checked.fix(&fault).unwrap();
    checked.finish();
    assert!(
        faults(&checked).iter().all(|fault| fault.starts_with("unreachable-area")),
        "{:?}",
        faults(&checked)
    );
}

#[test]
fn glass_in_an_edge_is_blamed_where_it_stands_and_its_fix_leaves_no_wall() {
    let mut checked =
        sketched("format 3\n..... . . ...|\nstart 0,0\nglass 2,0 side = 'east'\nexit 4,0");
    assert_eq!(message_and_fix(&checked, "cut-off").1, "remove the glass at 2,0");
    let fault =
        checked.faults().find(|found| found.fault.check.code == "cut-off").unwrap().fault.clone();
    checked.fix(&fault).unwrap();
    checked.finish();
    assert_eq!(faults(&checked), [""; 0]);
}

#[test]
fn a_door_that_lacks_its_side_is_put_in_the_wall_that_cuts_the_way_off() {
    let mut editor =
        crate::support::editor("format 3\n..... . . ..|\nstart 0,0\ndoor 2,0\nexit 4,0");
    run(&mut editor, "goto 1,0 | fix");
    assert!(saved(&editor).contains("side = \"west\""), "{}", saved(&editor));
    assert_eq!(faults(&read(&saved(&editor))), [""; 0]);
}

#[test]
fn the_checks_on_doors_know_a_door_in_an_edge() {
    for (sketch, wanted) in [
        ("....\ndoor 1,0 side = 'east'\ndoor 2,0 side = 'west'", &["doubled-door 2,0"][..]),
        ("....\ndoor 1,0 side = 'east'\ndoor 1,0 side = 'west'", &[]),
        ("..==\ndoor 1,0 side = 'east'; rule = 'upper'", &["rule-does-not-fit 1,0"]),
        ("....\ndoor 1,0 side = 'east'; span = 2", &["unknown-key"]),
        ("..== . ..11 . ..|", &[]),
        ("...#\nglass 2,0 side = 'east'", &["bad-side 2,0"]),
        ("....\ndoor 1,0 side = 'east'; one_way = 'south'", &["bad-side 1,0"]),
        ("....\ndoor 1,0 side = 'east'; one_way = 'west'", &[]),
        ("....\ntorch 1,0 facing = 'east'\n[kind.torch] on_wall = true", &["bad-side 1,0"]),
        ("....\ntorch 1,0 facing = 'north'\n[kind.torch] on_wall = true", &[]),
    ] {
        assert_eq!(faults(&sketched(&format!("format 3\n{sketch}"))), wanted, "{sketch}");
    }
}

#[test]
fn a_bad_walls_layer_is_refused_with_its_place_and_cause() {
    for (format, layers, wanted) in [
        (
            3,
            "map = '''\n..\n'''\nwalls = '''\n.l\n'''",
            "7:2: `l` in `walls` is not a wall; did you mean `L`?",
        ),
        (
            3,
            "map = '''\n..\n'''\nwalls = '''\n..|\n'''",
            "7:3: `|` in `walls` lies at 2,0, outside the 2x1 map, whose border needs no walls",
        ),
        (
            2,
            "map = '''\n.:\n'''",
            "4:2: `:` in `map` is air, which needs `format = 3` at the top of the sheet",
        ),
    ] {
        let error = text::read(format!("format = {format}\n[[floor]]\n{layers}\n").into_bytes())
            .unwrap_err();
        assert_eq!(error.to_string(), wanted);
    }
}

#[test]
fn a_large_sheet_has_the_same_soft_locks_with_thin_walls_as_with_rock() {
    let soft_locks = |text: &str| {
        let mut faults = faults(&read(text));
        faults.retain(|fault| !fault.starts_with("unreachable-area"));
        faults
    };
    let of_rock = soft_locks(&models::lattice(324, 324, None, false));
    assert!(of_rock.iter().any(|fault| fault.starts_with("soft-lock")), "{of_rock:?}");
    for is_sealed in [false, true] {
        assert_eq!(soft_locks(&models::thin_lattice(324, 324, None, is_sealed)), of_rock);
    }
}

const OLD: &str = "format = 2\n\n[[floor]]\nmap = '''\n....\n'''\nwalls = '''\n.|\n'''\n\n[[floor.thing]]\nkind = \"glass\"\nat = [3, 0]\nside = \"west\"\n";

#[test]
fn in_an_old_sheet_walls_and_side_are_unknown_keys_until_the_fix_adopts_them() {
    let checked = read(OLD);
    assert_eq!(faults(&checked), ["unknown-key"; 2]);
    assert_eq!(walk(&checked, "rat", 0, 2), "reached");
    let mut editor = editor_on(OLD);
    run(&mut editor, "goto 3,0 | fix");
    assert_eq!(saved(&editor), OLD.replace("format = 2", "format = 3").replace(".|", ".|.."));
    assert_eq!(walk(&editor.open.checked, "rat", 0, 2), "wall");
}

#[test]
fn an_edit_that_raises_an_old_sheet_gives_its_unknown_keys_no_meaning() {
    let mut editor = editor_on(OLD);
    run(&mut editor, "goto 2,0 | wall west");
    let reopened = read(&saved(&editor));
    assert_eq!([walk(&reopened, "rat", 0, 1), walk(&reopened, "rat", 1, 2)], ["reached", "wall"]);
    assert_eq!(reopened.sheet().floors[0].unknown["walls_"].as_str(), Some(".|\n"));
    let glass = reopened.sheet().things.values().next().unwrap();
    assert_eq!((glass.side, glass.props["side"].as_str()), (None, Some("west")));
    run(&mut editor, "undo");
    assert_eq!(saved(&editor), OLD);
}

#[test]
fn a_games_own_field_called_side_stays_the_games() {
    let text = "format = 2\n[kind.gate]\nlike = 'door'\nfields.side = 'text'\n[[floor]]\nmap = '....'\nthing = [{ kind = 'gate', at = [1, 0], side = 'west' }]\n";
    let mut editor = editor_on(text);
    run(&mut editor, "goto 3,0 | wall west | goto 1,0 | set side=theirs");
    let reopened = read(&saved(&editor));
    let gate = reopened.sheet().things.values().next().unwrap();
    assert_eq!((gate.side, gate.unknown["side"].as_str()), (None, Some("theirs")));
    assert_eq!(faults(&reopened), [""; 0]);
}

#[test]
fn fit_lists_a_door_in_an_edge() {
    let folder = Folder::new();
    folder.sketch("a.sheet.toml", "format 3\n....\ndoor 1,0 side = 'east'; rule = 'upper'");
    let said = folder.run_ok(&["fit", "a.sheet.toml"]);
    assert!(
        said.contains("1,0 east") && said.contains("the upper door admits up to medium"),
        "{said}"
    );
}
