//! What expectations, and sheets that name each other, add to `check`.

use std::fmt::Write;
use std::fs;
use std::path::Path;
use std::process::Command;

use crawlspace::unstable::checks::sketch::sheet_text;
use crawlspace::unstable::edit::SeededRng;

use crate::checking::{BINARY, medians};
use crate::large;
use crate::scorecard::Scorecard;

pub fn run(scorecard: &mut Scorecard) {
    let folder = tempfile::tempdir().unwrap();
    expectations(scorecard, folder.path());
    siblings(scorecard, folder.path());
}

/// Each is between two packs picked at random, for each monster in turn.
fn expectations(scorecard: &mut Scorecard, folder: &Path) {
    let monsters =
        "rat bat goblin gristle-spitter bile-seer wraith tusker ogre wyvern troll giant party";
    fs::write(folder.join("none.sheet.toml"), large(false)).unwrap();
    // Nothing stops a bat, so the last has only false expectations, each with a route to find.
    for (name, monsters, reaches) in
        [("reaches", monsters, true), ("stopped", monsters, false), ("bats", "bat", false)]
    {
        let (mut text, mut rng) = (large(false), SeededRng::new(1));
        for monster in monsters.split(' ').cycle().take(100) {
            let [from, to] =
                [(); 2].map(|()| format!("pack-{}-{}", rng.within(1..=63), rng.within(1..=63)));
            write!(text, "\n[[expect]]\nmonster = '{monster}'\nfrom = '{from}'\nto = '{to}'\nreaches = {reaches}\n")
                .unwrap();
        }
        fs::write(folder.join(format!("{name}.sheet.toml")), text).unwrap();
        let said =
            Command::new(BINARY).args(["check", name]).current_dir(folder).output().unwrap().stdout;
        let failed = String::from_utf8(said).unwrap().matches("[expectation]").count();
        let figures = medians(folder, [&[BINARY, "check", name], &[BINARY, "check", "none"]], 7);
        scorecard.ratio(
            &format!("100 with reaches = {reaches}, {failed} of them false, against none"),
            figures.into(),
            "us",
            8.0,
        );
    }
}

fn siblings(scorecard: &mut Scorecard, folder: &Path) {
    for (name, trigger) in [("named", "large/pack-1-1"), ("alone", "own")] {
        fs::create_dir(folder.join(name)).unwrap();
        // With no soft-lock reported it has no errors, so the others look for their trigger in it.
        fs::write(
            folder.join(name).join("large.sheet.toml"),
            large(false) + "\n[checks]\nsoft-lock = 'info'\n",
        )
        .unwrap();
        let sketch = format!(
            "#.....#\nstart 1,0\nkey 2,0 id = \"own\"\ndoor 3,0 opened_by = \"{trigger}\"\nexit 5,0"
        );
        for number in 0..1_000 {
            fs::write(folder.join(name).join(format!("{number}.sheet.toml")), sheet_text(&sketch))
                .unwrap();
        }
    }
    let figures = medians(folder, [&[BINARY, "check", "named"], &[BINARY, "check", "alone"]], 7);
    scorecard.ratio("1,000 sheets that name a large one, against none", figures.into(), "us", 2.0);
}
