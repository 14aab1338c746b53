//! The whole `pace` command on generated games, against their `check`.

use std::fs;

use crawlspace::unstable::checks::CheckedDocument;
use crawlspace::unstable::generate::{Dungeon, Options};
use crawlspace::unstable::sheet::Rules;
use crawlspace::unstable::travel::Cancel;
use crawlspace::unstable::travel::play::{Fights, Necessity};

use crate::checking::{BINARY, medians};
use crate::scorecard::Scorecard;

pub fn run(scorecard: &mut Scorecard) {
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    for (flags, puzzles, shared_keys) in
        [("no puzzles", false, false), ("puzzles", true, false), ("shared keys", true, true)]
    {
        for seed in 1..=3 {
            let options = Options { floors: 13, puzzles, shared_keys, ..Options::new(seed) };
            let text = Dungeon::new(&options, &Rules::built_in()).unwrap().text;
            assert_every_fight_is_proven(&text);
            fs::write(folder.join("game.toml"), text).unwrap();
            let lines: [&[&str]; 2] =
                [&[BINARY, "pace", "game.toml"], &[BINARY, "check", "game.toml"]];
            let what = format!("pace against check, 13 floors, {flags}, seed {seed}");
            scorecard.ratio(&what, medians(folder, lines, 11).into(), "us", 5.0);
        }
    }
}

/// A search that gave up early would meet its target for time.
fn assert_every_fight_is_proven(text: &str) {
    let checked = CheckedDocument::read(text.into(), Rules::built_in()).unwrap();
    let fights = Fights::find(checked.plan(), &Cancel::default()).unwrap();
    for pack in checked.plan().packs() {
        let necessity = fights.necessity(pack);
        assert!(matches!(necessity, Some(Necessity::Forced | Necessity::Optional)));
    }
}
