//! Dungeons of the size of a real game: `check`, and the verdict after an edit.

use std::fs;

use crawlspace::unstable::checks::CheckedDocument;
use crawlspace::unstable::sheet::Rules;
use crawlspace::unstable::travel::Cancel;
use crawlspace::unstable::travel::play::{Method, Plays};

use crate::checking::{BINARY, medians};
use crate::games::Game;
use crate::scorecard::Scorecard;
use crate::searching::plays;
use crate::{large, time};

/// The first dungeon below, as the generator made it before it had puzzles with logic.
const WITHOUT_LOGIC: &str = include_str!("without-logic.sheet.toml");

pub fn run(scorecard: &mut Scorecard) {
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    let mut compare = |what: &str, text: String, other: &str, most: f64| {
        let Plays { steps, unproven, traps, .. } = plays(&text);
        // A search that gave up early would meet its target for time.
        assert!(unproven.is_empty(), "{what} must get a full answer");
        fs::write(folder.join("one.toml"), text).unwrap();
        fs::write(folder.join("other.toml"), other).unwrap();
        let lines: [&[&str]; 2] =
            [&[BINARY, "check", "one.toml"], &[BINARY, "check", "other.toml"]];
        let what = format!("{what}: {steps} steps, {} soft-locks", traps.len());
        scorecard.ratio(&what, medians(folder, lines, 7).into(), "us", most);
    };
    let game = Game::new(1, 13, false);
    let no_start = game.text().replace("kind = \"start\"", "kind = \"rest\"");
    compare("13 floors against no start", game.text(), &no_start, 15.0);
    compare("13 floors against 13 without logic", game.text(), WITHOUT_LOGIC, 2.0);
    compare("100 floors against 13", Game::new(1, 100, false).text(), &game.text(), 12.0);
    let shared = Game::new(1, 13, true).text();
    compare("100 against 13, shared keys", Game::new(1, 100, true).text(), &shared, 12.0);

    println!("  13 floors, against the large sheet:");
    let large = large(false);
    for (what, text) in [
        ("shared keys", shared),
        ("a stray lock", game.clone().with_a_stray_lock().text()),
        ("3 types of key", game.clone().with_key_types(3).text()),
        ("8 types and spares", game.clone().with_key_types(8).with_spare_keys(8).text()),
        ("16 far levers", game.clone().with_far_levers(16).text()),
        ("8 quests", game.clone().with_quests(8).text()),
    ] {
        compare(what, text, &large, 5.0);
    }
    let with_door = |keys: &str| {
        let door = large.replacen("kind = \"door\"\n", &format!("kind = \"door\"\n{keys}\n"), 1);
        format!("format = 3\n{door}")
    };
    compare("large with a secret door", with_door("secret = true"), &large, 3.0);
    let lever = "\n[[floor.thing]]\nkind = 'switch'\nat = [3, 3]\ntoggles = 'd'\n";
    compare("large with a lever", with_door("id = 'd'") + lever, &large, 3.0);
    let timer = "\n[[floor.thing]]\nkind = 'switch'\nat = [3, 3]\nstarts = 't'\n
        [[floor.thing]]\nid = 't'\nkind = 'timer'\nat = [0, 0]\nmoves = 20\n";
    compare("large with a timed door", with_door("held_by = 't'") + timer, &large, 3.0);
    compare_searches(&large);
    #[cfg(unix)]
    time_the_verdict(scorecard, folder, &game);
}

/// Shows why the monotone search is kept.
fn compare_searches(large: &str) {
    let checked = CheckedDocument::read(large.into(), Rules::built_in()).unwrap();
    for method in [Method::Best, Method::Saturation] {
        let took = time(|| {
            let plays = Plays::search_by(checked.plan(), method, &Cancel::default());
            let unproven = plays.unwrap().unwrap().unproven;
            print!("  the search alone of large, by {method:?}, leaves {unproven:?} open");
        });
        println!(" after {} us", took.as_micros());
    }
}

/// A pane of glass on the exit comes and goes, so each edit changes the verdict.
#[cfg(unix)]
fn time_the_verdict(scorecard: &mut Scorecard, folder: &std::path::Path, game: &Game) {
    use crate::quantile;
    use crate::terminal::Terminal;

    let text = game.text();
    let exit = text.split('"').find(|word| word.starts_with("exit-")).unwrap();
    fs::write(folder.join("game.sheet.toml"), &text).unwrap();
    let mut terminal = Terminal::open(folder, "game");
    terminal.send(&format!(":goto {exit}\r:place glass\r"));
    let (mut verdicts, mut frames, mut checks) = (Vec::new(), Vec::new(), Vec::new());
    for _ in 0..21 {
        verdicts.push(terminal.time("u", |screen| screen.contains("no faults")));
        terminal.settle();
        frames.push(terminal.time("\x12", |screen| !screen.contains("no faults")));
        terminal.settle();
        checks.push(medians(folder, [&[BINARY, "check", "game"]], 1)[0]);
    }
    checks.sort_by(f64::total_cmp);
    let check = checks[checks.len() / 2];
    let verdict = quantile(&mut verdicts, 0.5);
    scorecard.ratio("key to verdict on 13 floors, against check", (verdict, check), "us", 2.0);
    let frame = quantile(&mut frames, 0.5);
    scorecard.ratio("key to frame on 13 floors, against check", (frame, check), "us", 0.25);
}
