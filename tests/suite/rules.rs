//! Which rules a sheet lives under.

use crawlspace::unstable::sheet::{Length, Rules};
use crawlspace::unstable::store::{self, Project};

use crate::support::Folder;

#[test]
fn the_nearest_rules_file_overrides_key_by_key_and_the_sheet_overrides_both() {
    let folder = Folder::new();
    folder.write("crawlspace.toml", "[measures]\nmargin = 0.9");
    folder.write(
        "game/crawlspace.toml",
        "\u{feff}[monster.Ogre]\r\nwidth = 1\r\n[measures]\r\nstep = 1\r\nbar_gap = 0.7",
    );
    let opened = store::open(
        &folder.write("game/levels/a.sheet.toml", "measures.step = 2\n[[floor]]\nmap = '.'"),
    )
    .unwrap();
    let rules = opened.checked.plan().rules();
    let millimetres = [
        rules.measures.margin,
        rules.measures.step,
        rules.measures.bar_gap,
        rules.monsters["ogre"].width,
        rules.monsters["ogre"].height,
    ];
    assert_eq!(millimetres.map(Length::in_millimetres), [100, 2000, 700, 1000, 2750]);
}

#[test]
fn the_rules_that_init_writes_add_three_kinds_and_change_nothing_until_they_are_uncommented() {
    let folder = Folder::new();
    folder.write("crawlspace.toml", Project::template());
    let mut rules = Rules::clone(&Project::of(&folder.path("a.sheet.toml")).unwrap().rules);
    let kinds = std::mem::take(&mut rules.kinds);
    assert_eq!(Vec::from_iter(kinds.keys().map(|name| name.as_str())), ["ladder", "sign", "torch"]);
    assert_eq!(rules, *Rules::built_in());
    folder.write("crawlspace.toml", Project::template().replace("# step = 0.5", "step = 0.7"));
    assert_eq!(
        Project::of(&folder.path("a.sheet.toml")).unwrap().rules.measures.step,
        Length::millimetres(700)
    );
}
