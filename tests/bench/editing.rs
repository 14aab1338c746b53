//! What the user waits for after a key, through the real binary.

use std::fs;
use std::path::Path;
use std::time::Duration;

use crawlspace::unstable::checks::CheckedDocument;
use crawlspace::unstable::sheet::Rules;
use crawlspace::unstable::travel::play::start;

use crate::checking::{BINARY, medians};
use crate::games::Game;
use crate::scorecard::Scorecard;
use crate::terminal::Terminal;
use crate::{large, models, quantile, thin_large};

/// The sheets take turns at this many keys, so that whatever else the machine is doing falls on all
/// alike.
const TURN: usize = 20;
const TURNS: usize = 25;
/// Between a frame and the next key, as when a key is held down. The large sheet's worker is still
/// busy then.
const PAUSE: Duration = Duration::from_millis(15);

/// Two keys that undo each other at one square, each with what the inspector then shows.
struct Edit<'a> {
    at: &'a str,
    keys: [(&'a str, &'a str); 2],
}

/// Beside a door, whose span it changes.
const DIG: Edit = Edit { at: "12,5", keys: [(".", "12,5     floor"), ("#", "12,5     rock")] };
const DOOR: Edit = Edit { at: "16,6", keys: [("d", "1 square across"), ("x", "deleted the door")] };
const WATER: Edit = Edit { at: "4,8", keys: [("~", "4,8      water"), (".", "4,8      floor")] };

/// In a corner of a room, in wall mode.
const WALL: Edit = Edit { at: "2,2", keys: [("J", "north, south, west"), ("J", "north, west")] };

pub fn run(scorecard: &mut Scorecard) {
    let folder = tempfile::tempdir().unwrap();
    let sheets = [
        ("small", models::lattice(96, 64, None, false)),
        ("large", large(false)),
        ("rough", large(true)),
    ];
    let mut terminals = sheets.map(|(name, text)| {
        fs::write(folder.path().join(format!("{name}.sheet.toml")), text).unwrap();
        Terminal::open(folder.path(), name)
    });
    let mut samples = time_keys(&mut terminals, &DIG);
    let [small, large, rough] = samples.each_mut().map(|samples| quantile(samples, 0.5));
    let [small_tail, large_tail, _] = samples.each_mut().map(|samples| quantile(samples, 0.99));
    scorecard.ratio(
        "key to frame, painting, large against small, median",
        (large, small),
        "us",
        1.2,
    );
    scorecard.ratio(
        "key to frame, painting, large against small, p99",
        (large_tail, small_tail),
        "us",
        4.0,
    );
    scorecard.ratio(
        "key to frame, painting, 60,000 faults against small",
        (rough, small),
        "us",
        3.0,
    );
    let [small, large, _] =
        time_keys(&mut terminals, &DOOR).each_mut().map(|samples| quantile(samples, 0.5));
    scorecard.ratio("key to frame, a door, large against small, median", (large, small), "us", 1.2);

    let [small, large, _] = &mut terminals;
    scorecard.ratio(
        "CPU for floor to water, large against small",
        (cpu_of_edit(large), cpu_of_edit(small)),
        "us",
        3.0,
    );
    time_whole_floor(scorecard, large, folder.path());
    drop(terminals);
    time_thin_walls(scorecard, folder.path());
    time_pace_panel(scorecard, folder.path());
}

/// Rock on the start cuts every play, so each key outdates the pace and every second one has it
/// found again.
fn time_pace_panel(scorecard: &mut Scorecard, folder: &Path) {
    let text = Game::new(1, 13, false).text();
    let checked = CheckedDocument::read(text.clone().into_bytes(), Rules::built_in()).unwrap();
    let at = start(checked.plan()).unwrap().square.to_string();
    let mut terminals = ["shut", "open"].map(|name| {
        fs::write(folder.join(format!("{name}.sheet.toml")), &text).unwrap();
        Terminal::open(folder, name)
    });
    terminals[1].time(":pace\r", |screen| screen.contains("forced fight"));
    let [rock, floor] = ["rock", "floor"].map(|terrain| format!("{at:<9}{terrain}"));
    let edit = Edit { at: &at, keys: [("#", &rock), (".", &floor)] };
    let [mut shut, mut open] = time_keys(&mut terminals, &edit);
    for (what, share, most) in [("median", 0.5, 1.2), ("p99", 0.99, 4.0)] {
        scorecard.ratio(
            &format!("key to frame, 13 floors, pace panel open against shut, {what}"),
            (quantile(&mut open, share), quantile(&mut shut, share)),
            "us",
            most,
        );
    }
}

fn time_thin_walls(scorecard: &mut Scorecard, folder: &Path) {
    let sheets = [
        ("thin-small", models::thin_lattice(96, 64, None, true)),
        ("thin-large", thin_large(true)),
    ];
    let mut terminals = sheets.map(|(name, text)| {
        fs::write(folder.join(format!("{name}.sheet.toml")), text).unwrap();
        let mut terminal = Terminal::open(folder, name);
        terminal.send(",");
        terminal
    });
    let [mut small, mut large] = time_keys(&mut terminals, &WALL);
    for (what, share, most) in [("median", 0.5, 1.2), ("p99", 0.99, 4.0)] {
        let figures = (quantile(&mut large, share), quantile(&mut small, share));
        scorecard.ratio(
            &format!("key to frame, a thin wall, large against small, {what}"),
            figures,
            "us",
            most,
        );
    }
}

fn time_keys<const N: usize>(terminals: &mut [Terminal; N], edit: &Edit) -> [Vec<Duration>; N] {
    let mut samples = [const { Vec::new() }; N];
    for _ in 0..TURNS {
        for (terminal, samples) in terminals.iter_mut().zip(&mut samples) {
            terminal.send(&format!(":goto {}\r", edit.at));
            for (key, shown) in edit.keys.iter().cycle().take(TURN) {
                samples.push(terminal.time(key, |screen| screen.contains(shown)));
                terminal.pause(PAUSE);
            }
            terminal.settle();
        }
    }
    samples
}

/// The mean in microseconds. Each edit is left to finish, so that no later one cancels its work.
fn cpu_of_edit(terminal: &mut Terminal) -> f64 {
    const EDITS: usize = 200;
    terminal.send(&format!(":goto {}\r", WATER.at));
    let before = terminal.cpu();
    for (key, shown) in WATER.keys.iter().cycle().take(EDITS) {
        terminal.time(key, |screen| screen.contains(shown));
        terminal.settle();
    }
    (terminal.cpu() - before).as_secs_f64() * 1e6 / EDITS as f64
}

fn time_whole_floor(scorecard: &mut Scorecard, terminal: &mut Terminal, folder: &Path) {
    // The copy is turned, so that pasting it changes every square.
    terminal.send(":select all\ry:back\r%");
    for (what, key) in [("rotate", "%"), ("raise", "+"), ("paste", "p")] {
        let (mut edits, mut checks) = (Vec::new(), Vec::new());
        for _ in 0..9 {
            terminal.send(":goto 0,0\r:select all\r");
            let before = terminal.screen();
            edits.push(terminal.time(key, |screen| screen != before));
            terminal.send("u");
            checks.push(Duration::from_secs_f64(
                medians(folder, [&[BINARY, "check", "large"]], 1)[0] / 1e6,
            ));
        }
        let figures = (quantile(&mut edits, 0.5), quantile(&mut checks, 0.5));
        scorecard.ratio(&format!("select all and {what}, against check"), figures, "us", 2.0);
    }
}
