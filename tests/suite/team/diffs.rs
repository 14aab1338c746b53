//! `crawlspace diff`.

use serde_json::json;

use super::{HALL, edited};
use crate::support::{Folder, sample};

pub fn diff(old: &str, new: &str, flags: &[&str]) -> crate::support::Ran {
    let folder = Folder::new();
    folder.write("old.sheet.toml", old);
    folder.write("new.sheet.toml", new);
    folder.run(&[&["diff", "old", "new"], flags].concat())
}

#[test]
fn it_says_what_changed_in_a_designers_words_with_a_map() {
    let old = edited(HALL, "goto 3,3 | place chest id=loot | goto 4,4 | place rest id=camp");
    let commands = "goto 3,5 | raise 0.25 | select 5,1 6,2 | paint water | goto loot | set name=Hoard | move 2,3 | \
        goto camp | delete | rename in door-mat | grow west 5";
    let wanted = "\
new.sheet.toml
  floor 1 grew 5 west
  10,1 to 11,2 became water
  8,5 raised 0.25 m
  the start `door-mat` at 6,1: renamed from `in` to `door-mat`
  the chest \"Hoard\" at 7,3: moved here from 8,3; name set to \"Hoard\"
  the rest `camp` at 9,4 deleted
";
    let ran = diff(&old, &edited(&old, commands), &[]);
    assert!(ran.status == 0 && ran.out.starts_with(wanted), "{}", ran.out);
    assert!(ran.out.contains("@*. . . ~*~*"), "{}", ran.out);
    assert_eq!(diff(&old, &old, &[]).out, "no changes\n");
    assert!(diff(&old, &format!("# Hello.\n{old}"), &[]).out.contains("only its comments"));
}

#[test]
fn two_things_that_swapped_squares_have_both_moved() {
    let old = edited(HALL, "goto 2,2 | place chest id=red | goto 2,4 | place chest id=blue");
    let new = edited(&old, "goto red | move 3,3 | goto blue | move 2,2 | goto red | move 2,4");
    let out = diff(&old, &new, &[]).out;
    assert!(out.contains("`red` at 2,4: moved here from 2,2"), "{out}");
    assert!(out.contains("`blue` at 2,2: moved here from 2,4"), "{out}");
}

#[test]
fn it_says_what_follows() {
    let old = edited(
        HALL,
        "select 1,3 5,3 | paint rock | goto 3,5 | place pack id=guards members=ogre,rat | goto 2,1 | place pack id=none",
    );
    let new = edited(
        &old,
        "goto 6,3 | place door id=gate rule=upper | goto none | delete | goto 1,3 | place key id=k | grow north 1",
    );
    let sheet = &diff(&old, &new, &["--format", "json"]).json()["sheets"][0];
    assert_eq!(
        (&sheet["new_faults"][0]["code"], &sheet["new_faults"][0]["at"]),
        (&json!("thing-in-rock"), &json!([1, 4]))
    );
    assert_eq!(sheet["gone_faults"][0]["code"], "empty-pack");
    let (opening, pack) = (&sheet["openings"][0], &sheet["packs"][0]);
    assert!(
        opening["id"] == "gate"
            && opening["passes"] == false
            && opening["monsters"].as_array().unwrap().contains(&json!("ogre"))
    );
    assert_eq!(
        (&pack["id"], &pack["monsters"], &pack["reaches_start"]),
        (&json!("guards"), &json!(["ogre"]), &json!(false))
    );
    let back = diff(&new, &old, &[]).out;
    assert!(back.contains("ogre can now reach the start from the pack `guards` at 3,5"), "{back}");
}

#[test]
fn a_taller_monster_names_the_doors_and_packs_that_it_affects_across_a_folder() {
    let folder = Folder::new();
    let hall = edited(
        HALL,
        "select 1,3 5,3 | paint rock | goto 6,3 | place door id=gate rule=upper | goto 3,5 | place pack id=p members=imp",
    );
    for (version, height) in [("old", 2.4), ("new", 2.6)] {
        folder.write(
            &format!("{version}/crawlspace.toml"),
            format!("[monster.imp]\nclass = \"medium\"\nwidth = 1\nheight = {height}\n"),
        );
        folder.write(&format!("{version}/deep/hall.sheet.toml"), &hall);
        folder.write(&format!("{version}/plain.sheet.toml"), HALL);
        folder.write(
            &format!("{version}/{version}.sheet.toml"),
            sample(if version == "old" { "house" } else { "tour" }),
        );
    }
    let out = folder.run(&["diff", "old", "new"]).out.replace('\\', "/");
    for part in [
        "monster.imp.height changed from 2.4 to 2.6",
        "new/new.sheet.toml added",
        "new/old.sheet.toml deleted",
        "imp can no longer pass the door `gate` at 6,3",
        "imp can no longer reach the start from the pack `p` at 3,5",
    ] {
        assert!(out.contains(part), "{part}\n{out}");
    }
    assert!(!out.contains("plain") && out.lines().count() < 24, "{out}");
}

#[test]
fn a_sheet_that_cannot_be_read_is_named() {
    let ran = diff(HALL, "map =", &[]);
    assert!(
        ran.status == 2 && ran.err.contains("new.sheet.toml:1:") && ran.out.is_empty(),
        "{}{}",
        ran.out,
        ran.err
    );
}

#[test]
fn a_renamed_sheet_is_compared_with_its_old_self() {
    let folder = Folder::new();
    folder.write("old/house.sheet.toml", sample("house"));
    folder.write("new/town/inn.sheet.toml", edited(sample("house"), "name Inn"));
    folder.write("old/hall.sheet.toml", HALL);
    folder.write("new/foyer.sheet.toml", HALL);
    let out = folder.run(&["diff", "old", "new"]).out.replace('\\', "/");
    assert!(
        out.contains("new/house.sheet.toml renamed to new/town/inn.sheet.toml")
            && out.contains("Inn"),
        "{out}"
    );
    let json = folder.run(&["diff", "old", "new", "--format", "json"]).json();
    assert_eq!(json["renames"].as_array().unwrap().len(), 2);
    assert!(
        matches!(&json["sheets"].as_array().unwrap()[..], [inn] if inn["status"] == "changed"),
        "{json}"
    );
}
