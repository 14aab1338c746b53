//! The game's own kinds of thing.

use crawlspace::unstable::checks::sketch::sheet_text;
use crawlspace::unstable::editor::Editor;
use crawlspace::unstable::sheet::{RuleSource, Rules};
use serde_json::json;

use super::{RULES, project};
use crate::support::{
    Folder, Lines as _, editor_on, faults, frame, press, read, run, saved, sketched, thing,
};

const HALL: &str = "#########\n#.......#\n#.......#\n#.......#\n#########\nstart 1,1\n";

fn text(things: &str) -> String {
    sheet_text(&format!("format 2\n{HALL}{things}")) + RULES
}

fn editor(things: &str) -> Editor {
    editor_on(&text(things))
}

fn messages(things: &str) -> Vec<String> {
    let checked = read(&text(things));
    assert!(checked.faults().all(|found| found.square().is_some()));
    checked
        .faults()
        .map(|found| format!("{}: {}", found.fault.check.code, found.message().text))
        .collect()
}

fn field(editor: &Editor, id: &str, name: &str) -> String {
    let thing = thing(editor, id);
    thing.own_field(name).unwrap().text(&thing.unknown[name])
}

#[test]
fn each_mistake_in_a_field_is_a_fault_on_the_square() {
    assert_eq!(
        messages(
            "torch 2,2 radius = 6; flame = \"Cold\"\nguard 3,2 greeting = \"Halt\"; patrol = [4, 2]"
        ),
        [""; 0]
    );
    for (thing, wanted) in [
        (
            "torch 2,2 radius = \"six\"",
            "bad-field: torch at 2,2: wrong `radius`: expected a number, found the text `six`",
        ),
        (
            "torch 2,2 radius = 11",
            "bad-field: torch at 2,2: wrong `radius`: expected a number from 1 to 10, found 11",
        ),
        (
            "torch 2,2 flame = \"hot\"",
            "bad-field: torch at 2,2: wrong `flame`: expected one of warm, cold, found `hot`",
        ),
        (
            "torch 2,2 raduis = 6",
            "bad-field: torch at 2,2: no field `raduis`; did you mean `radius`?",
        ),
        ("guard 2,2", "bad-field: guard at 2,2: `greeting` is required; give it text"),
        (
            "guard 2,2 greeting = \"Hi\"; patrol = [70, 1]",
            "bad-field: guard at 2,2: wrong `patrol`: 70,1 is off the 9x5 map",
        ),
        (
            "guard 2,2 greting = \"Halt\"",
            "bad-field: guard at 2,2: no field `greting`; did you mean `greeting`?",
        ),
        (
            "torch 2,2 lit_by = \"lever\"",
            "broken-link: torch at 2,2, in `lit_by`: no thing has the id `lever`",
        ),
        (
            "portcullis 4,2 span = \"wide\"",
            "bad-field: portcullis at 4,2: wrong `span`: expected a whole number, found the text `wide`",
        ),
        (
            "troch 2,2 radius = 6",
            "unknown-kind: unknown kind `troch` at 2,2; did you mean `torch`?",
        ),
    ] {
        assert_eq!(messages(thing), [wanted]);
    }
}

#[test]
fn a_mistake_in_a_definition_is_refused_with_its_line() {
    for (definition, wanted) in [
        ("[kind.door]", "built in"),
        ("[kind.a]\nglyph = \"ab\"", "one character"),
        ("[kind.a]\ncolour = \"ornage\"", "did you mean `orange`"),
        ("[kind.a]\nlike = \"dor\"", "did you mean `door`"),
        ("[kind.a]\nfields.b = \"nubmer\"", "did you mean `number`"),
        ("[kind.a]\nfields.name = \"text\"", "has this key already"),
        ("[kind.a]\nfields.b = { type = \"choice\" }", "needs `choices`"),
        ("[kind.a]\nfields.b = { type = \"number\", max = 3, default = 4 }", "its default"),
    ] {
        let folder = project(HALL);
        folder.write("crawlspace.toml", definition);
        let ran = folder.run(&["check", "hall"]);
        let line = format!("crawlspace.toml:{}:", definition.lines().count());
        assert!(
            ran.status == 2 && ran.err.contains(wanted) && ran.err.contains(&line),
            "{}",
            ran.err
        );
    }
}

#[test]
fn a_kind_follows_the_rules_of_the_one_that_it_is_like() {
    let locked = read(&text("portcullis 4,2 opened_by = \"k\"\nkey 6,2 id = \"k\""));
    assert!(
        locked
            .faults()
            .any(|found| found.message().text.starts_with("portcullis at 4,2 never opens"))
    );
    let fit = project(&format!("{HALL}portcullis 4,2 rule = \"upper\""))
        .run(&["fit", "hall", "--monster", "ogre"])
        .out;
    assert!(fit.contains("portcullis") && fit.contains("stopped"), "{fit}");
}

#[test]
fn a_thing_of_an_unknown_kind_is_kept_whole_until_the_rules_have_it() {
    let source = sheet_text(&format!(
        "{HALL}portcullis 4,2 id = \"p\"; rule = \"Upper\"; opened_by = \"k\"\nkey 2,2 id = \"k\""
    ));
    let mut editor = editor_on(&source);
    assert!(faults(&editor.open.checked).contains(&"unknown-kind 4,2".to_owned()));
    run(&mut editor, "goto p | set name=Gate");
    let rules = Rules::built_in().overridden(&RULES.parse().unwrap(), RuleSource::Project).unwrap();
    editor.open.checked.set_project_rules(rules.into()).unwrap();
    run(&mut editor, "undo");
    assert_eq!(
        (faults(&editor.open.checked), thing(&editor, "p").wires.awaited().count()),
        (vec![], 1)
    );
    assert_eq!(saved(&editor), source);
}

#[test]
fn a_sheet_overrides_a_projects_kind_key_by_key_and_only_in_format_2() {
    let sketch = format!("{HALL}torch 2,2 radius = 15\n[kind.torch] fields.radius.range = [1, 20]");
    assert_eq!(
        project(&format!("format 2\n{sketch}")).run(&["check", "hall", "--strict"]).status,
        0
    );
    let out = project(&sketch).run(&["check", "hall"]).out;
    assert!(out.contains("from 1 to 10") && out.contains("need `format = 2`"), "{out}");
    let mut own = sketched(&format!("{HALL}lamp 2,2\n[kind.lamp] glyph = \"l\""));
    let unknown = own.faults().find(|found| found.fix().is_some()).unwrap().fault.clone();
    own.fix(&unknown).unwrap();
    own.finish();
    assert_eq!(faults(&own), [""; 0]);
    assert_eq!(
        faults(&read(&format!("kind = \"crypt\"\n{}", sheet_text(&format!("format 2\n{HALL}"))))),
        ["unknown-key"]
    );
}

#[test]
fn links_follow_rename_and_paste_and_squares_follow_growth_and_rotation() {
    let mut editor = editor(
        "switch 2,2 id = \"s\"\ntorch 3,2 id = \"t\"; lit_by = \"s\"\nguard 2,1 id = \"g\"; greeting = \"Hi\"; patrol = [[3, 1], [7, 3]]",
    );
    run(&mut editor, "rename s lever | grow west 2");
    assert_eq!(
        [field(&editor, "t", "lit_by"), field(&editor, "g", "patrol")],
        ["lever", "5,1 9,3"]
    );
    run(&mut editor, "select 4,1 5,2 | rotate");
    assert_eq!(field(&editor, "g", "patrol"), "5,2 9,3");
    run(&mut editor, "copy | goto 7,1 | paste");
    let at = |x, y| {
        editor
            .floor()
            .things_at(crawlspace::unstable::sheet::Square::new(x, y))
            .next()
            .unwrap()
            .1
            .id
            .clone()
            .unwrap()
            .to_string()
    };
    assert_eq!(
        [field(&editor, &at(7, 2), "lit_by"), field(&editor, &at(8, 1), "patrol")],
        [at(7, 1), "8,2 9,3".to_owned()]
    );
    assert!(at(7, 2).starts_with("torch-"));
}

#[test]
fn it_is_in_the_menu_the_form_the_inspector_the_search_and_the_legend() {
    let mut editor = editor("switch 5,1 id = \"lever\"");
    let mut screen = |keys: &str| {
        press(&mut editor, keys);
        frame(&mut editor, 120, 40).join("\n")
    };
    assert!(screen("ljt").contains("lights the squares round it"));
    assert!(screen("torch<Enter><Enter>").contains("4: a number from 1 to 10"));
    assert!(screen("12<Enter>").contains("found 12"));
    assert!(screen("<Backspace><Down><Tab>").contains("lever"));
    let placed = screen("<Down><Tab><Enter>");
    assert!(
        ["radius", "lever (5,1)", "warm", "!"].iter().all(|it| placed.contains(it)),
        "{placed}"
    );
    assert!(screen("/warm").contains("torch at 2,2"));
    assert!(screen("<Esc>?<PageDown>").contains("H  portcullis"));
    assert!(screen("<Esc>ltguard<Enter>").contains("required: text"));
    screen("Halt<Enter>cll<Enter>cj<Enter>");
    assert!(
        saved(&editor).contains("radius = 1\nlit_by = \"lever\"\nflame = \"warm\"\n"),
        "{}",
        saved(&editor)
    );
    assert!(
        saved(&editor).contains("greeting = \"Halt\"\npatrol = [[5, 2], [3, 3]]\n"),
        "{}",
        saved(&editor)
    );
    assert!(editor.apply_line("place troch").unwrap_err().contains("did you mean `torch`"));
}

#[test]
fn a_list_reads_back_as_it_is_shown() {
    let editor = editor("crier 2,2 id = \"c\"\nguard 3,2 id = \"g\"");
    let lines = thing(&editor, "c").own_field("lines").unwrap();
    let texts =
        toml::Value::from(vec!["Halt, stranger!", "'tis", "\"so\"", "", " on'", "a\nb", "plain"]);
    assert_eq!(lines.parse(&lines.text(&texts)).unwrap(), texts);
    assert_eq!(lines.parse("\"a, b\", c").unwrap(), vec!["a, b", "c"].into());
    let patrol = thing(&editor, "g").own_field("patrol").unwrap();
    assert_eq!(
        ["2,2 3,1", "2,2,3,1", "2, 2; 3, 1"].map(|it| patrol.text(&patrol.parse(it).unwrap())),
        ["2,2 3,1"; 3]
    );
    assert!(patrol.parse("2,2,3").is_err());
}

#[test]
fn a_near_miss_is_fixed_and_a_note_can_become_a_torch() {
    let mut editor = editor(
        "torch 2,2 id = \"t\"; radius = \"6\"; flame = \"wram\"\nnote 3,2 id = \"n\"; props = { radius = 2, hp = 1 }",
    );
    run(&mut editor, "fix-all");
    assert_eq!(
        faults(&editor.open.checked),
        ["bad-field 2,2"],
        "only taking the quotes off is safe"
    );
    run(&mut editor, "goto t | fix | goto n | set kind=torch");
    assert_eq!(
        [
            field(&editor, "t", "radius"),
            field(&editor, "t", "flame"),
            field(&editor, "n", "radius")
        ],
        ["6", "warm", "2"]
    );
    assert_eq!((faults(&editor.open.checked), thing(&editor, "n").props.len()), (vec![], 1));
}

#[test]
fn pointing_takes_a_link_out_again_and_gives_a_ladder_its_own_far_end() {
    let mut editor = editor(
        "crier 2,2 id = \"c\"; friends = [\"a\"]\nrest 3,2 id = \"a\"\nrest 4,2 id = \"b\"\nladder 5,2 id = \"l\"",
    );
    run(&mut editor, "goto c | connect b | connect a | goto l | connect 7,3");
    assert_eq!(field(&editor, "c", "friends"), "b");
    assert_eq!(saved(&editor).matches("kind = \"ladder\"").count(), 2);
}

#[test]
fn a_refused_form_goes_to_the_row_that_is_wrong() {
    let mut editor = editor("torch 2,1 id = \"t\"");
    press(&mut editor, "l<Enter>12<Down><Enter>3<Enter>");
    assert_eq!(field(&editor, "t", "radius"), "3");
}

#[test]
fn growth_says_that_it_left_the_squares_of_an_unknown_kind_and_undo_is_exact_once_it_is_known() {
    let source = sheet_text(&format!("{HALL}guard 2,2 greeting = \"Hi\"; patrol = [[4, 1]]"));
    let mut editor = editor_on(&source);
    press(&mut editor, ":grow west 2<Enter>");
    assert!(editor.input.status.as_ref().unwrap().text.contains("have not shifted"));
    let rules = Rules::built_in().overridden(&RULES.parse().unwrap(), RuleSource::Project).unwrap();
    editor.open.checked.set_project_rules(rules.into()).unwrap();
    run(&mut editor, "undo");
    assert_eq!(saved(&editor), source);
}

#[test]
fn a_list_of_links_takes_both_sides_items_unless_one_changed_its_order() {
    for (ours, status, wanted) in
        [("a,b,c", 0, r#"["a", "b", "c", "d"]"#), ("b,a", 1, "merge_conflict")]
    {
        let rests: String = (3..)
            .zip("abcd".chars())
            .map(|(x, id)| format!("\nrest {x},3 id = \"{id}\""))
            .collect();
        let folder = project(&format!("{HALL}crier 2,2 friends = [\"a\", \"b\"]{rests}"));
        for (side, friends) in [("ours", ours), ("theirs", "a,b,d")] {
            folder.write(side, folder.read("hall.sheet.toml"));
            folder.run_ok(&["apply", side, "goto 2,2", &format!("set friends={friends}")]);
        }
        assert_eq!(folder.run(&["merge", "hall.sheet.toml", "ours", "theirs"]).status, status);
        assert!(folder.read("ours").contains(wanted), "{}", folder.read("ours"));
    }
}

#[test]
fn it_is_seen_in_first_person() {
    let mut editor = editor("torch 4,1");
    press(&mut editor, "P");
    assert!(frame(&mut editor, 120, 40).join("\n").contains("torch"));
}

#[test]
fn its_links_and_squares_follow_the_other_side_of_a_merge() {
    let folder = project(&format!("{HALL}switch 2,2 id = \"s\""));
    for (side, commands) in [
        ("ours", ["grow west 2", "rename s lever"]),
        ("theirs", ["place torch at=3,3 lit_by=s", "place guard at=4,3 greeting=Hi patrol=6,1"]),
    ] {
        folder.write(side, folder.read("hall.sheet.toml"));
        assert_eq!(folder.run(&[&["apply", side][..], &commands].concat()).status, 0);
    }
    assert_eq!(folder.run(&["merge", "hall.sheet.toml", "ours", "theirs"]).status, 0);
    let merged = folder.read("ours");
    assert!(
        merged.contains("lit_by = \"lever\"") && merged.contains("patrol = [[8, 1]]"),
        "{merged}"
    );
}

const LIT: &str = "switch 2,2 id = \"s\"\ntorch 3,2 id = \"t\"; lit_by = \"s\"; flame = \"Cold\"; props = { hp = 1 }\n\
    guard 2,3 greeting = \"Hi\"; patrol = \"3,1\"\nportcullis 5,2 id = \"p\"; opened_by = [\"s\"]\nshop 6,1 size = [2, 3]";

#[test]
fn every_export_has_it() {
    let folder = project(&format!("{HALL}{LIT}"));
    let export = |format| folder.run(&["export", "hall", "--to", format]);
    let things = &export("json").json()["floors"][0]["things"];
    assert_eq!(
        (&things[2]["kind"], &things[2]["fields"]),
        (&json!("torch"), &json!({"radius": 4, "lit_by": "s", "flame": "cold"}))
    );
    assert_eq!(things[3]["fields"], json!({"greeting": "Hi", "patrol": [[3, 1]], "asleep": null}));
    assert_eq!((&things[4]["like"], &things[4]["span"][0]), (&json!("door"), &json!([5, 1])));
    let own_things = crate::exchange::gdscript::things_in(&export("gdscript").out, "OWN_THINGS");
    assert_eq!(own_things[0]["fields"]["radius"], 4);
    assert!([">!<", ">torch<", ">portcullis<"].iter().all(|it| export("svg").out.contains(it)));
    folder.run_ok(&["export", "hall", "--to", "glb", "-o", "hall.glb"]);
    assert!(
        String::from_utf8_lossy(&std::fs::read(folder.path("hall.glb")).unwrap())
            .contains("\"name\":\"guard-2-3\"")
    );
    let entry = &folder.run(&["registry", ".", "--format", "json"]).json()["entries"][0];
    assert_eq!((&entry["kind"], &entry["like"]), (&json!("portcullis"), &json!("door")));
}

#[test]
fn it_comes_back_from_tiled_even_where_the_rules_are_not_known() {
    let folder = project(&format!("{HALL}{LIT}"));
    let (map, plan) = (
        folder.run(&["export", "hall", "--to", "tiled"]).out,
        folder.run(&["export", "hall", "--to", "json"]).json(),
    );
    for place in [&folder, &Folder::new()] {
        place.write("map.tmx", &map);
        folder.write("back.sheet.toml", place.run(&["import", "map.tmx"]).out);
        assert_eq!(folder.run(&["export", "back", "--to", "json"]).json(), plan);
    }
}

#[test]
fn an_import_makes_it_by_legend_or_by_name() {
    let folder = project(HALL);
    folder.write("map.txt", "#####\n#@.T#\n#####\n");
    let ran = folder.run(&["import", "map.txt", "--legend", "T=torch"]);
    assert!(
        ran.out.contains("kind = \"torch\"\nat = [3, 1]") && ran.err.contains("1 torch"),
        "{}{}",
        ran.out,
        ran.err
    );
    assert!(
        folder
            .run(&["import", "map.txt", "--legend", "T=troch"])
            .err
            .contains("did you mean `torch`")
    );
    folder.write(
        "map.tmx",
        r#"<map orientation="orthogonal" width="2" height="1" tilewidth="8" tileheight="8"><layer name="ground" width="2" height="1">
        <data encoding="csv">1,1</data></layer><objectgroup><object id="1" type="Lever" x="1" y="1"/><object id="2" type="Torch" x="9" y="1">
        <properties><property name="Radius" value="6"/><property name="LitBy" type="object" value="1"/></properties></object></objectgroup></map>"#,
    );
    let out = folder.run(&["import", "map.tmx"]).out;
    assert!(out.contains("kind = \"torch\"\nat = [1, 0]\nradius = 6\nlit_by = \"switch-"), "{out}");
}

#[test]
fn a_list_is_typed_with_quotes_or_as_a_sheet_has_it() {
    let folder = project("format 2\n...\ncrier 0,0\nguard 2,0 greeting = \"Halt\"");
    for (square, typed, written) in [
        ("0,0", r#"lines="Halt, stranger","Bye""#, r#"lines = ["Halt, stranger", "Bye"]"#),
        ("0,0", r#"lines=["Go, now", "Bye bye"]"#, r#"lines = ["Go, now", "Bye bye"]"#),
        ("2,0", "patrol=[[0, 0], [1, 0]]", "patrol = [[0, 0], [1, 0]]"),
    ] {
        let ran =
            folder.run(&["apply", "hall", &format!("goto {square}"), &format!("set {typed}")]);
        assert!(folder.read("hall.sheet.toml").contains(written), "{typed}: {}", ran.err);
    }
}

#[test]
fn a_default_link_or_square_is_checked_and_follows_as_a_written_one_does() {
    let folder = project("...");
    let fields =
        r#"by = { type = "link", default = "main" }, aim = { type = "square", default = [3, 0] }"#;
    folder.sketch(
        "a.sheet.toml",
        &format!("format 2\n...\nlamp 0,0\n[kind.lamp] fields = {{ {fields} }}"),
    );
    let faults = folder.run(&["check", "a.sheet.toml"]).out;
    assert!(
        faults.contains("default of `by`: no thing has the id `main`")
            && faults.contains("3,0 is off"),
        "{faults}"
    );

    let edits = [
        "goto 3,0",
        "paint floor",
        "place chest",
        "set id=main",
        "set id=box",
        "goto -1,0",
        "paint floor",
    ];
    assert_eq!(folder.run(&[&["apply", "a"], &edits[..]].concat()).err, "");
    let sheet = folder.read("a.sheet.toml");
    assert!(
        ["by = \"box\"", "at = [5, 2]", "aim = [5, 2]"].iter().all(|line| sheet.contains(line)),
        "{sheet}"
    );
}

#[test]
fn undoing_a_raised_format_makes_a_kind_that_needs_it_do_nothing_again() {
    let sheet = sheet_text(&format!("{HALL}portal 3,1 to = \"far\"\nnote 5,1 id = \"far\""));
    let folder = Folder::new();
    folder.write("crawlspace.toml", "[kind.portal]\nlike = \"teleporter\"\n");
    folder.write("a.sheet.toml", &sheet);
    let ran = folder.run(&["apply", "a.sheet.toml", "goto 3,1", "fix", "undo", "set name=Arch"]);
    assert!(ran.out.contains("raise the sheet to format 2"), "{}{}", ran.out, ran.err);
    let edited = folder.read("a.sheet.toml");
    assert!(edited.contains("name = \"Arch\""), "{edited}");
    assert!(!edited.contains("format = 2"), "{edited}");
}
