//! The whole `check` command, against a smaller sheet and against Tiled merely converting the same
//! map.

use std::fs;
use std::path::Path;
use std::process::{Command, Stdio};

use crate::scorecard::Scorecard;
use crate::{large, models, quantile, thin_large, time};

pub const BINARY: &str = env!("CARGO_BIN_EXE_crawlspace");

fn command(folder: &Path, line: &[&str]) -> Command {
    let mut command = Command::new(line[0]);
    command
        .args(&line[1..])
        .current_dir(folder)
        .env("QT_QPA_PLATFORM", "offscreen")
        .stdout(Stdio::null())
        .stderr(Stdio::null());
    command
}

/// The median time of each command, in microseconds. They take turns.
pub fn medians<const N: usize>(folder: &Path, lines: [&[&str]; N], runs: usize) -> [f64; N] {
    let mut samples = [const { Vec::new() }; N];
    for (line, index) in (0..runs).flat_map(|_| lines.iter().zip(0..)) {
        // Status 1 is a sheet with errors, which is an answer too.
        samples[index].push(time(|| {
            assert!(
                matches!(command(folder, line).status().unwrap().code(), Some(0 | 1)),
                "{line:?}"
            )
        }));
    }
    samples.each_mut().map(|samples| quantile(samples, 0.5))
}

/// Peak resident memory in KiB. `None` if GNU time is not installed.
fn memory(folder: &Path, line: &[&str]) -> Option<f64> {
    let timed = [&["/usr/bin/time", "-q", "-f", "%M", "-o", "memory"], line].concat();
    let status = command(folder, &timed).status().ok()?;
    assert!(matches!(status.code(), Some(0 | 1)), "{timed:?}");
    fs::read_to_string(folder.join("memory")).ok()?.trim().parse().ok()
}

fn compare(
    scorecard: &mut Scorecard,
    folder: &Path,
    what: &str,
    lines: [&[&str]; 2],
    most_time: f64,
    most_memory: f64,
) {
    scorecard.ratio(
        &format!("time of check, large against {what}"),
        medians(folder, lines, 11).into(),
        "us",
        most_time,
    );
    let measure = format!("memory of check, large against {what}");
    match memory(folder, lines[0]).zip(memory(folder, lines[1])) {
        Some(peaks) => scorecard.ratio(&measure, peaks, "KiB", most_memory),
        None => scorecard.unmeasured(&measure, "GNU time"),
    }
}

pub fn run(scorecard: &mut Scorecard) {
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    fs::write(folder.join("large.sheet.toml"), large(false)).unwrap();
    fs::write(folder.join("middle.sheet.toml"), models::lattice(324, 324, Some(1_000), false))
        .unwrap();
    let check = [BINARY, "check", "large.sheet.toml"];
    let said = Command::new(BINARY).args(&check[1..]).current_dir(folder).output().unwrap().stdout;
    let said = String::from_utf8(said).unwrap();
    assert!(!said.contains("not-proven"), "the checks on play must complete");
    println!("  the large sheet: {}", said.lines().last().unwrap());
    compare(
        scorecard,
        folder,
        "324x324",
        [&check, &[BINARY, "check", "middle.sheet.toml"]],
        12.0,
        12.0,
    );

    fs::write(folder.join("thin.sheet.toml"), thin_large(false)).unwrap();
    let thin = [BINARY, "check", "thin.sheet.toml"];
    let said = Command::new(BINARY).args(&thin[1..]).current_dir(folder).output().unwrap().stdout;
    let said = String::from_utf8(said).unwrap();
    assert!(!said.contains("not-proven"), "the checks on play must complete");
    println!("  with thin walls: {}", said.lines().last().unwrap());
    let times = medians(folder, [&thin, &check], 11);
    scorecard.ratio("check of large with thin walls, against with rock", times.into(), "us", 1.5);
    // Half of this sheet is out of reach, so the time goes into looking for the causes.
    fs::write(folder.join("thin.sheet.toml"), thin_large(true)).unwrap();
    let [sealed, rock] = medians(folder, [&thin, &check], 5);
    println!(
        "  the same, with the yards sealed off: {sealed:.0} / {rock:.0} us = {:.2}",
        sealed / rock
    );
    let json = [BINARY, "check", "large.sheet.toml", "--format", "json"];
    let times = medians(folder, [&json, &check], 7);
    scorecard.ratio("check of large as JSON, against as text", times.into(), "us", 3.0);

    if command(folder, &["tiled", "--version"]).status().is_err() {
        scorecard.unmeasured("check against Tiled", "Tiled");
        return;
    }
    assert!(
        command(
            folder,
            &[BINARY, "export", "large.sheet.toml", "--to", "tiled", "-o", "large.tmx"]
        )
        .status()
        .unwrap()
        .success()
    );
    compare(
        scorecard,
        folder,
        "Tiled",
        [&check, &["tiled", "--export-map", "json", "large.tmx", "large.json"]],
        1.0 / 5.0,
        1.0 / 3.0,
    );
    assert!(folder.join("large.json").exists());
}
