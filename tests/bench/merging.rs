//! Merging the large sheet, against checking it.

use std::fs;
use std::process::Command;

use crate::checking::{BINARY, medians};
use crate::large;
use crate::scorecard::Scorecard;

pub fn run(scorecard: &mut Scorecard) {
    let ours = ["grow west 5", "select 30,20 33,22", "paint water", "rename pack-1-1 guards"];
    let theirs = [
        "grow north 3",
        "goto pack-9-9",
        "place chest id=loot",
        "select 500,500 503,503",
        "ceiling 5.25",
    ];
    merge(scorecard, "time of merge, against check", &ours, &theirs, 6.0);
    // A wing of 36 rooms, in which the other side has put its chest.
    merge(
        scorecard,
        "the same, with a block turned",
        &[&["select 96,96 191,191", "rotate"], &ours[..]].concat(),
        &theirs,
        6.0,
    );
    let cuts = ["goto 300,300", "insert-rows 4", "insert-columns 2"];
    merge(scorecard, "the same, with lines inserted", &[&cuts, &ours[..]].concat(), &theirs, 15.0);
}

fn merge(scorecard: &mut Scorecard, measure: &str, ours: &[&str], theirs: &[&str], most: f64) {
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    let run =
        |words: &[&str]| Command::new(BINARY).args(words).current_dir(folder).output().unwrap();
    let sides = [("base", &["goto 0,0"][..]), ("ours", ours), ("theirs", theirs)];
    for (name, commands) in sides {
        fs::write(folder.join(format!("{name}.sheet.toml")), large(false)).unwrap();
        assert!(run(&[&["apply", name], commands].concat()).status.success());
    }
    let merge = [
        BINARY,
        "merge",
        "base.sheet.toml",
        "ours.sheet.toml",
        "theirs.sheet.toml",
        "-o",
        "merged.sheet.toml",
    ];
    assert!(run(&merge[1..]).status.success(), "the merge must be clean");
    scorecard.ratio(
        measure,
        medians(folder, [&merge, &[BINARY, "check", "merged"]], 11).into(),
        "us",
        most,
    );
}
