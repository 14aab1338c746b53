//! One edit changes only the lines that it must.

use crawlspace::unstable::checks::CheckedDocument;
use crawlspace::unstable::editor::Editor;
use crawlspace::unstable::sheet::Rules;

use crate::reading::utf16;
use crate::support::Lines as _;
use crate::support::{EVERY_KEY, editor_on, read, run, saved};

fn after(text: &str, commands: &str) -> String {
    let mut editor = editor_on(text);
    run(&mut editor, commands);
    saved(&editor)
}

#[test]
fn an_edit_leaves_every_other_line_as_it_was() {
    for (commands, from, to) in [
        ("goto 3,1 | paint water", "#....#.....>.#", "#..~.#.....>.#"),
        ("goto 4,2 | height -0.5", "..aa........1.", "..aaa.......1."),
        ("goto gate | set rule=upper", "rule = \"hatch\"\nopened", "rule = \"upper\"\nopened"),
        ("goto gate | set span=", "span = 1\n", ""),
        ("goto lever | set name=Lever", "at = [8, 1]\n", "at = [8, 1]\nname = \"Lever\"\n"),
        ("goto lever | move 9,1", "at = [8, 1]", "at = [9, 1]"),
        ("goto porch | set props.light=1", "light = 0.5", "light = 1"),
        ("goto hall | set props.music=harp", "\"drone\"", "\"harp\""),
        ("goto hall | set props.loud=true", "own header\n", "own header\nloud = true\n"),
        ("goto guards | set members=imp,goblin,rat", "\"goblin\"]", "\"goblin\", \"rat\"]"),
        (
            "goto lever | delete",
            "\n[[floor.thing]]\nid = \"lever\"\nkind = \"switch\"\nat = [8, 1]\n",
            "",
        ),
        (
            "goto 3,5 | place rest id=nap",
            "rule = \"none\"\n",
            "rule = \"none\"\n\n[[floor.thing]]\nid = \"nap\"\nkind = \"rest\"\nat = [3, 5]\n",
        ),
        ("floor 2 | rename-floor Attic", "\"Above\"", "\"Attic\""),
        ("floor 2 | set-floor ceiling=3", "storey = 1\n", "storey = 1\nceiling = 3.0\n"),
    ] {
        assert_eq!(after(EVERY_KEY, commands), EVERY_KEY.replacen(from, to, 1), "{commands}");
        let windows = |text: &str| text.replace('\n', "\r\n");
        assert_eq!(
            after(&windows(EVERY_KEY), commands),
            windows(&EVERY_KEY.replacen(from, to, 1)),
            "{commands}"
        );
    }
}

#[test]
fn a_deleted_thing_takes_its_comment_along_but_not_a_heading() {
    let thing = |x: i32| format!("[[floor.thing]]\nkind = 'chest'\nat = [{x}, 0]\n");
    let (floor, first, second) = ("[[floor]]\nmap = '...'\n", thing(0), thing(1));
    let text =
        format!("{floor}\n# The vault.\n\n# A mimic.\n# Do not open.\n{first}\n# Gold.\n{second}");
    for text in [text.replace('\n', "\r\n"), text] {
        let left = after(&text, "goto 0,0 | delete").replace("\r\n", "\n");
        assert_eq!(left, format!("{floor}\n# The vault.\n\n# Gold.\n{second}"));
        assert_eq!(after(&text, "goto 0,0 | delete | undo"), text);
    }
}

#[test]
fn comments_outlive_the_keys_that_they_stand_by() {
    assert!(
        after(EVERY_KEY, "goto hall | set props.music=")
            .contains("# a table under its own header\n")
    );
    let listed = "[[floor]]\nmap = '...'\n[[floor.thing]]\nkind = 'pack' # why\nat = [0, 0]\nmembers = [\n  'rat', # small\n  'bat', # flies\n]\n";
    assert!(
        after(listed, "set members=rat,bat,ogre")
            .ends_with("  'rat', # small\n  'bat', # flies\n  \"ogre\",\n]\n")
    );
}

#[test]
fn a_moved_floor_takes_its_text_along() {
    let moved = after(EVERY_KEY, "move-floor 2");
    assert!(moved.find("\"Above\"") < moved.find("\"Below\""));
    let sorted = |text: &str| {
        let mut lines: Vec<_> = text.lines().map(str::to_owned).collect();
        lines.sort();
        lines
    };
    assert_eq!(sorted(&moved), sorted(EVERY_KEY));
}

#[test]
fn a_new_value_gets_a_new_letter_and_the_old_letters_stay() {
    let text = after(EVERY_KEY, "goto 1,3 | height 0.25");
    assert!(
        text.contains("key = { a = -0.5, B = 2.25, b = 0.25 }")
            && text.contains("\n.b..........1.\n")
    );
    let under_header = "[[floor]]\nmap = '..'\n\n[floor.key]\nz = 1.5 # mine\n";
    assert!(
        after(under_header, "height 0.25").ends_with("[floor.key]\nz = 1.5 # mine\na = 0.25\n")
    );
}

#[test]
fn unused_letters_are_reused_once_the_key_is_full_and_then_edits_are_refused() {
    let mut editor = editor_on(&format!("[[floor]]\nmap = '{}'\n", ".".repeat(260)));
    for x in 0..250 {
        run(&mut editor, &format!("goto {x},0 | height {x}.5"));
    }
    assert!(
        editor
            .type_line("goto 250,0")
            .and_then(|()| editor.type_line("height 0.1"))
            .unwrap_err()
            .contains("250 `key` values")
    );
    run(&mut editor, "goto 0,0 | height 0 | goto 250,0 | height 0.1");
    let reopened = read(&saved(&editor));
    assert_eq!(reopened.sheet().floors[0].key.letters.len(), 250);
    assert_eq!(
        ["250,0", "249,0"]
            .map(|at| reopened.sheet().floors[0].height(at.parse().unwrap()).in_millimetres()),
        [100, 249_500]
    );
}

#[test]
fn painted_rock_is_never_a_blank_and_typed_blanks_stay() {
    assert_eq!(
        after(
            "[[floor]]\nmap = '''\n  ...\n#\n'''\n",
            "goto 4,0 | paint rock | goto 3,1 | paint floor"
        ),
        "[[floor]]\nmap = '''\n  ..#\n###.\n'''\n"
    );
}

#[test]
fn the_encoding_survives_an_edit() {
    let checked =
        CheckedDocument::read(utf16(EVERY_KEY, u16::to_be_bytes), Rules::built_in()).unwrap();
    let mut editor = Editor::new(checked, String::new(), 1);
    run(&mut editor, "name 'Всё'");
    assert_eq!(
        editor.open.checked.document().snapshot().bytes(),
        utf16(&EVERY_KEY.replace("Every Key", "Всё"), u16::to_be_bytes)
    );
}

#[test]
fn any_text_is_written_so_that_it_reads_back() {
    let note = "a \"quote\", a \\, ''' and\na new line \u{1b}[31m \u{7f} 日本";
    let mut editor = editor_on("[[floor]]\nmap = '.'");
    run(
        &mut editor,
        &format!("place note id=n note=\"{}\"", note.replace('\\', "\\\\").replace('"', "\\\"")),
    );
    assert_eq!(read(&saved(&editor)).plan().named("n").unwrap().1.note.as_deref(), Some(note));
    assert!(saved(&editor).contains("\\u001B"), "TOML 1.0 has no \\e");
}

#[test]
fn a_cut_thing_gets_its_comment_back_once() {
    let text =
        "[[floor]]\nmap = '...'\n\n# A mimic.\n[[floor.thing]]\nkind = 'chest'\nat = [0, 0]\n";
    let moved = after(text, "goto 0,0 | cut | goto 1,0 | paste");
    assert!(
        moved.ends_with("\n\n# A mimic.\n[[floor.thing]]\nkind = 'chest'\nat = [1, 0]\n"),
        "{moved}"
    );
    let twice = after(text, "goto 0,0 | cut | goto 1,0 | paste | back | goto 2,0 | paste");
    assert_eq!((twice.matches("chest").count(), twice.matches("# A mimic.").count()), (2, 1));
}
