//! `cargo bench`: every figure in `docs/performance.md`. Each target is a ratio within one run.
//!
//! `cargo bench -- editing` runs only the parts whose names hold that word.

mod checking;
#[cfg(unix)]
mod editing;
mod heap;
mod merging;
#[path = "../suite/models.rs"]
mod models;
mod projects;
#[path = "../suite/puzzles.rs"]
mod puzzles;
mod searching;
#[cfg(unix)]
mod terminal;
#[cfg(unix)]
mod walking;

use std::time::{Duration, Instant};

#[global_allocator]
static ALLOCATOR: heap::Counting = heap::Counting;

fn main() {
    // `cargo test --all-targets` builds and runs this too, unoptimised, where its figures would
    // mean nothing.
    if !std::env::args().any(|word| word == "--bench") {
        return;
    }
    let wanted = std::env::args().skip(1).find(|word| !word.starts_with('-')).unwrap_or_default();
    let parts: [(&str, fn()); _] = [
        #[cfg(unix)]
        ("walking", walking::run),
        #[cfg(unix)]
        ("editing", editing::run),
        ("heap", heap::run),
        ("checking", checking::run),
        ("projects", projects::run),
        ("merging", merging::run),
        ("searching", searching::run),
        ("mechanisms", searching::run_mechanisms),
    ];
    for (name, run) in parts.into_iter().filter(|(name, _)| name.contains(&wanted)) {
        println!("\n{name}");
        run();
    }
}

/// 1,024 by 1,024, with heights, 10,000 things, locks and a start.
fn large(is_rough: bool) -> String {
    models::lattice(1024, 1024, Some(10_000), is_rough)
}

fn time(work: impl FnOnce()) -> Duration {
    let start = Instant::now();
    work();
    start.elapsed()
}

/// The sample that this share of the samples are at or under, in microseconds.
fn quantile(samples: &mut [Duration], share: f64) -> f64 {
    samples.sort_unstable();
    samples[((samples.len() - 1) as f64 * share) as usize].as_secs_f64() * 1e6
}

/// Prints a ratio with its two figures, and whether it meets its target.
fn report(what: &str, (over, under): (f64, f64), unit: &str, most: f64) {
    let verdict = if over / under <= most { "met" } else { "MISSED" };
    println!(
        "  {what:<58} {over:>9.0} / {under:>9.0} {unit:<3} = {:>5.2}, at most {most:.2}: {verdict}",
        over / under
    );
}
