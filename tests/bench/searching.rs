//! What the checks on play add to `check`, on dungeons full of locks and drops and on one built to
//! explode.

use std::fs;

use crawlspace::unstable::checks::CheckedDocument;
use crawlspace::unstable::sheet::Rules;
use crawlspace::unstable::travel::Cancel;
use crawlspace::unstable::travel::play::Plays;

use crate::checking::{BINARY, medians};
use crate::scorecard::Scorecard;
use crate::{large, models, puzzles};

pub fn plays(text: &str) -> Plays {
    Plays::search(
        CheckedDocument::read(text.as_bytes().to_vec(), Rules::built_in()).unwrap().plan(),
        &Cancel::default(),
    )
    .unwrap()
    .unwrap()
}

pub fn run(scorecard: &mut Scorecard) {
    let folder = tempfile::tempdir().unwrap();
    let check = |name| [BINARY, "check", name];
    for (has_traps, seed) in
        [false, true].into_iter().flat_map(|has_traps| (1..=10).map(move |seed| (has_traps, seed)))
    {
        let text = models::warren(seed, has_traps, true);
        let Plays { steps, traps, unproven, .. } = plays(&text);
        assert!(unproven.is_empty(), "seed {seed} must get a full answer");
        fs::write(folder.path().join("with.toml"), text).unwrap();
        fs::write(folder.path().join("without.toml"), models::warren(seed, has_traps, false))
            .unwrap();
        let what = format!(
            "seed {seed:>2}{}: {steps:>7} steps, {:>2} soft-locks",
            if has_traps { ", harsh" } else { "" },
            traps.len()
        );
        scorecard.ratio(
            &what,
            medians(folder.path(), [&check("with.toml"), &check("without.toml")], 15).into(),
            "us",
            10.0,
        );
    }
    let text = models::explosion(160);
    let Plays { steps, unproven, .. } = plays(&text);
    fs::write(folder.path().join("explosion.toml"), text).unwrap();
    let [took] = medians(folder.path(), [&check("explosion.toml")], 3);
    println!("  160 one-way choices: {steps} steps in {took:.0} us, leaving unproven {unproven:?}");
}

/// Sheets with mechanisms, each against the large sheet. `BENCH_SHEETS` names a folder of others to
/// time too.
pub fn run_mechanisms(scorecard: &mut Scorecard) {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("large.toml"), large(false)).unwrap();
    let mut sheets = Vec::new();
    for (halls, most) in [(24, 5.0), (60, 30.0)] {
        for (seed, is_short) in [(1, false), (2, false), (3, false), (3, true)] {
            let name =
                format!("{halls} puzzles, seed {seed}{}", if is_short { ", trap" } else { "" });
            let text = puzzles::gauntlet(halls, seed, is_short);
            // A search that gave up early would meet its target for time.
            assert!(plays(&text).unproven.is_empty(), "{name} must get a full answer");
            sheets.push((name, text, most));
        }
    }
    sheets.push(("80 tangled levers".to_owned(), puzzles::switchboard(80), 30.0));
    for entry in std::env::var_os("BENCH_SHEETS")
        .into_iter()
        .flat_map(|folder| fs::read_dir(folder).unwrap())
    {
        let path = entry.unwrap().path();
        let name = path.file_name().unwrap().to_string_lossy();
        sheets.extend(
            name.strip_suffix(".sheet.toml")
                .map(|name| (name.to_owned(), fs::read_to_string(&path).unwrap(), 5.0)),
        );
    }
    for (name, text, most) in sheets {
        let Plays { steps, unproven, .. } = plays(&text);
        fs::write(folder.path().join("puzzle.toml"), text).unwrap();
        let what = format!(
            "{name}: {steps} steps, {}",
            if unproven.is_empty() { "settled" } else { "not proven" }
        );
        let lines: [&[&str]; 2] =
            [&[BINARY, "check", "puzzle.toml"], &[BINARY, "check", "large.toml"]];
        scorecard.ratio(&what, medians(folder.path(), lines, 5).into(), "us", most);
    }
}
