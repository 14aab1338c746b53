//! What a clip names outside itself stays true until it is pasted.

use crawlspace::unstable::editor::Editor;
use crawlspace::unstable::sheet::{WireAction, WireKind};

use crate::support::{Folder, editor, faults, read, run, saved, thing};

const YARD: &str = "format 2
    ##########
    ##########
    ##.......#
    ##.......#
    ##.......#
    ##########
    start 2,4
    door 6,3 id = 'gate'
    watch 3,2 id = 'w'; beat = [[3, 2], [8, 4]]; opens = ['gate']; note = 'Guards {gate}.'
    [kind.watch] like = 'switch'; fields.beat = ['square']";

/// Cuts the watch, runs some commands, and pastes it at 4,3.
fn pasted_after(commands: &str) -> Editor {
    let mut editor = editor(YARD);
    run(&mut editor, &format!("goto w | cut | {commands} | goto 4,3 | paste"));
    editor
}

fn beat(editor: &Editor) -> String {
    thing(editor, "w").own_squares().map(|square| square.to_string()).collect::<Vec<_>>().join(" ")
}

#[test]
fn its_outside_squares_follow_the_ground() {
    let cases = [
        ("grow west 2", "10,4"),
        ("grow west 2 | undo", "8,4"),
        ("grow west 2 | undo | redo | grow north 1", "10,5"),
        ("crop", "7,3"),
        ("goto -1,3 | paint floor", "10,4"),
        ("grow north 1 | goto 4,3 | rotate | grow north 1", "8,6"),
        ("select 6,2 8,4 | flip y", "8,2"),
        ("select 6,2 8,4 | flip y | undo", "8,4"),
        ("select 6,2 8,4 | flip y | undo | redo | grow west 1", "9,2"),
    ];
    for (commands, end) in cases {
        assert_eq!(beat(&pasted_after(commands)), format!("4,3 {end}"), "{commands}");
    }
}

#[test]
fn its_outside_links_follow_their_things() {
    let cases = [
        ("rename gate port", "port"),
        ("rename gate port | undo", "gate"),
        ("rename gate port | goto 8,2 | place pit id=gate", "port"),
        ("goto gate | set id=port", "port"),
        ("goto gate | delete | undo", "gate"),
    ];
    for (commands, id) in cases {
        let editor = pasted_after(commands);
        let watch = thing(&editor, "w");
        assert_eq!(
            watch.wires.of(WireKind::Acts(WireAction::Opens)).next().unwrap().as_str(),
            id,
            "{commands}"
        );
        assert_eq!(watch.note, Some(format!("Guards {{{id}}}.")), "{commands}");
    }
    let taken = pasted_after("rename gate w");
    assert!(
        taken.sheet().things.values().any(|it| it
            .wires
            .of(WireKind::Acts(WireAction::Opens))
            .any(|link| link.as_str() == "w"))
    );
    let deleted = pasted_after("goto gate | delete | goto 8,2 | place pit id=gate");
    assert!(thing(&deleted, "w").wires.is_empty());
}

#[test]
fn it_follows_through_a_reload_and_stops_when_another_sheet_is_opened() {
    let mut editor = editor(YARD);
    run(&mut editor, "goto w | cut");
    let bytes = saved(&editor).into_bytes();
    editor.open.replace_text(bytes).unwrap();
    run(&mut editor, "goto 4,3 | grow west 1 | rename gate port");
    editor.open_sheet(read(&saved(&editor)), "other".to_owned());
    run(&mut editor, "grow west 5 | goto 9,3 | paste");
    assert_eq!(
        (
            beat(&editor).as_str(),
            thing(&editor, "w")
                .wires
                .of(WireKind::Acts(WireAction::Opens))
                .next()
                .unwrap()
                .as_str()
        ),
        ("9,3 9,4", "port")
    );
}

#[test]
fn links_to_a_stamps_start_lead_to_the_sheets() {
    let room = "format 2\n#####\n#...#\n#####\n";
    for start in ["start 1,1 id = 'in'", "start 1,1"] {
        let folder = Folder::new();
        folder.sketch(
            "stamps/loop.sheet.toml",
            &format!("{room}start 1,1 id = 'porch'\nteleporter 3,1 to = 'porch'"),
        );
        folder.sketch("a.sheet.toml", &format!("{room}{start}\nchest 2,1 id = 'porch'"));
        assert_eq!(folder.run(&["apply", "a", "goto 5,0", "stamp loop"]).status, 0);
        let checked = read(&folder.read("a.sheet.toml"));
        let teleporter = checked.sheet().things.values().find(|thing| thing.to.is_some()).unwrap();
        assert_eq!(
            checked.plan().landing(teleporter),
            checked.plan().start().map(|(_, start)| start.place())
        );
        assert!(!faults(&checked).concat().contains("broken-link"));
    }
}

#[test]
fn a_kept_stamp_has_no_link_in_a_note_to_what_is_outside_it() {
    let folder = Folder::new();
    folder.sketch("a.sheet.toml", YARD);
    assert_eq!(folder.run(&["apply", "a", "select 2,2 4,3", "keep-stamp post"]).status, 0);
    assert!(folder.read("stamps/post.sheet.toml").contains("Guards gate."));
}
