//! What the user waits for after a key in first person, through the real binary.

use std::fs;
use std::time::Duration;

use crate::scorecard::Scorecard;
use crate::terminal::Terminal;
use crate::{large, models, quantile};

const TURNS: usize = 12;
/// Longer than any gap in a glide or before the inspector's view is drawn, so that each key finds
/// the editor idle.
const PAUSE: Duration = Duration::from_millis(80);

/// Each with what the screen shows after it. They end where they began.
const ON_THE_MAP: [(&str, &str); 4] = [
    ("l", "5,8      floor"),
    ("j", "5,9      floor"),
    ("h", "4,9      floor"),
    ("k", "4,8      floor"),
];
const INSIDE: [(&str, &str); 4] = [
    ("k", "5,8 facing east"),
    ("l", "5,8 facing south"),
    ("h", "5,8 facing east"),
    ("j", "4,8 facing east"),
];

pub fn run(scorecard: &mut Scorecard) {
    let folder = tempfile::tempdir().unwrap();
    // Under the sky, the rooms' walls are gone too, so that the view reaches as far as it can.
    let outdoors = ":select 1,1 94,62\r:paint floor\r:ceiling sky\r:back\r";
    for (setting, keys) in [("indoors", ""), ("under open sky", outdoors)] {
        let sheets = [("small", models::lattice(96, 64, None, false)), ("large", large(false))];
        let mut terminals = sheets.map(|(name, text)| {
            let name = format!("{name}-{}", keys.len());
            fs::write(folder.path().join(format!("{name}.sheet.toml")), text).unwrap();
            let mut terminal = Terminal::open(folder.path(), &name);
            terminal.send(keys);
            terminal
        });
        let (mut on_map, mut inside, mut bytes) =
            (Vec::new(), [Vec::new(), Vec::new()], Vec::new());
        for _ in 0..TURNS {
            for (terminal, inside) in terminals.iter_mut().zip(&mut inside) {
                terminal.send(":goto 3,8\rl");
                on_map.extend(time_keys(terminal, &ON_THE_MAP).into_iter().map(|(took, _)| took));
                terminal.send("hlP");
                for (took, size) in time_keys(terminal, &INSIDE) {
                    inside.push(took);
                    bytes.push(size);
                }
                terminal.send("P");
            }
        }
        let [small, large] = inside.each_mut().map(|samples| quantile(samples, 0.5));
        scorecard.ratio(
            &format!("{setting}: first person against a move on the map"),
            (small, quantile(&mut on_map, 0.5)),
            "us",
            5.0,
        );
        scorecard.ratio(
            &format!("{setting}: first person, large against small"),
            (large, small),
            "us",
            1.2,
        );
        bytes.sort_unstable();
        println!(
            "  {setting}: bytes a frame, median {}, most {}",
            bytes[bytes.len() / 2],
            bytes[bytes.len() - 1]
        );
    }
}

fn time_keys(terminal: &mut Terminal, keys: &[(&str, &str)]) -> Vec<(Duration, usize)> {
    let timed = |(key, shown): &(&str, &str)| {
        let sample = (terminal.time(key, |screen| screen.contains(shown)), terminal.frame_bytes);
        terminal.pause(PAUSE);
        sample
    };
    keys.iter().cycle().take(8).map(timed).collect()
}
