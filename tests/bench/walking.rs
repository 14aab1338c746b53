//! What the user waits for after a key in first person, through the real binary.

use std::fs;
use std::time::Duration;

use crate::scorecard::Scorecard;
use crate::terminal::Terminal;
use crate::{large, models, quantile, thin_large};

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
    // The party stands on a ledge, with air as far as it can see, and a whole floor under that.
    let chasm = ":select 1,1 94,62\r:paint air\r:select 2,2 5,11\r:paint floor\r:back\r";
    let of_rock = [models::lattice(96, 64, None, false), large(false)];
    let of_thin_walls = [models::thin_lattice(96, 64, None, true), thin_large(true)];
    let over_a_floor = of_rock.clone().map(|text| text + &floor_below());
    for (setting, texts, keys) in [
        ("indoors", &of_rock, ""),
        ("under open sky", &of_rock, outdoors),
        ("among thin walls", &of_thin_walls, ""),
        ("over a chasm", &over_a_floor, chasm),
    ] {
        let sheets = [("small", &texts[0]), ("large", &texts[1])];
        let mut terminals = sheets.map(|(name, text)| {
            let name = format!("{name}-{}", setting.replace(' ', "-"));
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

/// One hall, with a rift of rock through it over which the air is a chasm.
fn floor_below() -> String {
    let row = format!("#{}{}{}#\n", ".".repeat(10), "#".repeat(5), ".".repeat(79));
    format!("\n[[floor]]\nmap = '''\n{}'''\n", row.repeat(64))
}

fn time_keys(terminal: &mut Terminal, keys: &[(&str, &str)]) -> Vec<(Duration, usize)> {
    let timed = |(key, shown): &(&str, &str)| {
        let sample = (terminal.time(key, |screen| screen.contains(shown)), terminal.frame_bytes);
        terminal.pause(PAUSE);
        sample
    };
    keys.iter().cycle().take(8).map(timed).collect()
}
