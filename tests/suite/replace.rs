//! `replace`, for monsters, door rules and types of key.

use crawlspace::unstable::editor::{Editor, Overlay};

use crate::support::{Folder, Lines, editor, press, run, saved, thing};

const SHEET: &str = "format 3
    ############
    #..........#
    ############
    start 1,1 id = 'in'
    key 2,1 id = 'key'; type = 'Iron'
    chest 3,1 id = 'chest'; gives = ['iron', 'gem']
    pack 4,1 id = 'near'; members = ['ogre', 'rat', 'ogre']; gives = ['iron']
    door 5,1 id = 'door'; lock = 'iron'; rule = 'upper'
    socket 6,1 id = 'socket'; takes = 'iron'
    room 7,1 id = 'room'; type = 'iron'; size = [1, 1]
    boss 8,1 id = 'far'; members = ['ogre']; taunts = 'ogre'
    key 9,1 type = 'rat'
    expect monster = 'ogre'; from = 'far'; to = 'in'; reaches = false
    [kind.boss] like = 'pack'; fields = { taunts = 'text' }";

fn members(editor: &Editor, id: &str) -> String {
    let names: Vec<_> = thing(editor, id).members.iter().map(|name| name.as_str()).collect();
    names.join(" ")
}

#[test]
fn a_monster_is_replaced_in_packs_and_expectations_as_one_step() {
    let mut editor = editor(SHEET);
    let before = saved(&editor);
    assert_eq!(
        editor.apply_line("replace Ogre troll").unwrap(),
        ["replaced the monster `ogre` with `troll` in 1 boss, 1 pack and 1 expectation; left 1 \
          field of the game's own kinds, where it is only text"]
    );
    assert_eq!(members(&editor, "near"), "troll rat troll");
    assert_eq!(saved(&editor).matches("troll").count(), 4);
    assert_eq!(saved(&editor).matches("ogre").count(), 1);
    run(&mut editor, "undo");
    assert_eq!(saved(&editor), before);
}

#[test]
fn a_selection_limits_it_and_the_rest_are_counted() {
    let mut editor = editor(SHEET);
    run(&mut editor, "select 1,1 5,1");
    let said = editor.apply_line("replace ogre troll").unwrap().concat();
    assert!(said.contains("in 1 pack; left 2 uses outside the selection"), "{said}");
    assert_eq!(members(&editor, "far"), "ogre");
    run(&mut editor, "select 8,1 8,1");
    let said = editor.apply_line("replace ogre giant").unwrap().concat();
    assert!(said.contains("in 1 boss and 1 expectation"), "{said}");
    let refusal = editor.apply_line("replace troll rat").unwrap_err();
    assert_eq!(refusal, "the selection has no monster, door rule or type of key `troll`");
}

#[test]
fn a_type_of_key_is_replaced_wherever_it_stands_but_not_in_a_room() {
    let mut editor = editor(SHEET);
    let said = editor.apply_line("replace iron brass").unwrap().concat();
    assert!(said.ends_with("in 1 chest, 1 door, 1 key, 1 pack and 1 socket"), "{said}");
    assert_eq!(saved(&editor).matches("brass").count(), 5);
    assert_eq!(thing(&editor, "room").type_name.as_deref(), Some("iron"));
    let said = editor.apply_line("replace brass gem").unwrap().concat();
    assert!(said.ends_with("`gem` was in use already, so they are one type"), "{said}");
}

#[test]
fn a_door_rule_is_replaced_on_doors_and_stairs_and_where_a_storey_gives_it() {
    let mut editor = editor(
        "floor storey = 1\n######\n#....#\n######
        door 2,1 id = 'laid'\ndoor 4,1 id = 'free'; rule = 'none'\nstairs 1,1 rule = 'upper'",
    );
    let said = editor.apply_line("replace upper ground").unwrap().concat();
    assert!(said.contains("1 door and 1 flight of stairs; 1 of those had the rule by"), "{said}");
    assert_eq!(thing(&editor, "laid").rule.as_ref().unwrap().as_str(), "ground");
    assert_eq!(thing(&editor, "free").rule.as_ref().unwrap().as_str(), "none");
    run(&mut editor, "replace ground none");
    assert_eq!(saved(&editor).matches("none").count(), 3);
}

#[test]
fn it_never_guesses() {
    let mut editor = editor(SHEET);
    let before = saved(&editor);
    for (line, refusal) in [
        (
            "replace rat goblin",
            "`rat` is a monster and a type of key in this sheet; add `monster` or `key` to say \
             which, as in :replace rat goblin monster",
        ),
        ("replace ogre trol", "the rules have no monster `trol`; did you mean `troll`?"),
        ("replace ogre party", "the rules have no monster `party`; they have"),
        ("replace upper portcullis", "the rules have no door rule `portcullis`; they have"),
        ("replace orge troll", "type of key `orge`; did you mean `ogre`?"),
        ("replace ogre troll key", "this sheet has no type of key `ogre`"),
        ("replace iron IRON", "the old name and the new one are the same"),
        ("replace iron \"\"", "the new name is empty"),
    ] {
        let said = editor.apply_line(line).unwrap_err();
        assert!(said.contains(refusal), "{line}: {said}");
    }
    assert_eq!(saved(&editor), before);
    run(&mut editor, "replace rat bone key");
    assert_eq!(members(&editor, "near"), "ogre rat ogre");
    assert!(saved(&editor).contains("bone"));
}

#[test]
fn tab_offers_the_names_in_use_and_then_others_of_that_sort() {
    let offered = |typed: &str| {
        let mut editor = editor(SHEET);
        press(&mut editor, typed);
        let Some(Overlay::Prompt(prompt)) = editor.input.overlays.last() else { panic!() };
        Vec::from_iter(prompt.picker.suggestions.iter().map(|(word, _)| word.as_str())).join(" ")
    };
    assert_eq!(offered(":replace "), "gem iron ogre rat upper");
    assert_eq!(offered(":replace ogre tr"), "troll");
    assert_eq!(offered(":replace iron "), "gem rat");
    assert!(offered(":replace upper ").contains("ground"));
    assert_eq!(offered(":replace rat goblin "), "monster rule key");
}

#[test]
fn apply_mends_a_monster_that_the_rules_lack() {
    let folder = Folder::new();
    folder.sketch("a.sheet.toml", "#####\n#...#\n#####\nstart 1,1\npack 3,1 members = ['orc']");
    let said = folder.run_ok(&["apply", "a.sheet.toml", "replace orc goblin"]);
    assert!(said.contains("replaced the monster `orc` with `goblin` in 1 pack"), "{said}");
    assert!(folder.read("a.sheet.toml").contains("goblin"));
}
