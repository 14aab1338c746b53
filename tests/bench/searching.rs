//! What the checks on play add to `check`, on dungeons full of locks and drops and on one built to explode.

use std::fs;

use crawlspace::unstable::checks::CheckedDocument;
use crawlspace::unstable::sheet::Rules;
use crawlspace::unstable::travel::Cancel;
use crawlspace::unstable::travel::play::Plays;

use crate::checking::{BINARY, medians};
use crate::{models, report};

fn plays(text: &str) -> Plays {
    Plays::search(
        CheckedDocument::read(text.as_bytes().to_vec(), Rules::built_in()).unwrap().plan(),
        &Cancel::default(),
    )
    .unwrap()
    .unwrap()
}

pub fn run() {
    let folder = tempfile::tempdir().unwrap();
    let check = |name| [BINARY, "check", name];
    for (has_traps, seed) in [false, true].into_iter().flat_map(|has_traps| (1..=10).map(move |seed| (has_traps, seed)))
    {
        let text = models::warren(seed, has_traps, true);
        let Plays { steps: states, traps, unproven, .. } = plays(&text);
        assert!(unproven.is_empty(), "seed {seed} must get a full answer");
        fs::write(folder.path().join("with.toml"), text).unwrap();
        fs::write(folder.path().join("without.toml"), models::warren(seed, has_traps, false)).unwrap();
        let what = format!(
            "seed {seed:>2}{}: {states:>7} states, {:>2} soft-locks",
            if has_traps { ", harsh" } else { "" },
            traps.len()
        );
        report(&what, medians(folder.path(), [&check("with.toml"), &check("without.toml")], 15).into(), "us", 10.0);
    }
    let text = models::explosion(40);
    let Plays { steps: states, unproven, .. } = plays(&text);
    fs::write(folder.path().join("explosion.toml"), text).unwrap();
    let [took] = medians(folder.path(), [&check("explosion.toml")], 3);
    println!("  40 one-way choices: {states} states in {took:.0} us, leaving unproven {unproven:?}");
}
