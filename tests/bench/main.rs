//! `cargo bench`: every figure in `docs/performance.md`. Each target is a ratio within one run.
//!
//! `cargo bench -- editing` runs only the parts whose names hold that word. The exit status is
//! not 0 if a target is missed, or cannot be measured.

mod checking;
#[cfg(unix)]
mod editing;
#[path = "../suite/games.rs"]
mod games;
mod heap;
mod importing;
mod merging;
#[path = "../suite/models.rs"]
mod models;
mod pacing;
mod projects;
#[path = "../suite/puzzles.rs"]
mod puzzles;
mod scorecard;
mod searching;
#[cfg(unix)]
mod terminal;
#[cfg(unix)]
mod walking;
mod whole_games;

use std::process::ExitCode;
use std::time::{Duration, Instant};

use scorecard::Scorecard;

#[global_allocator]
static ALLOCATOR: heap::Counting = heap::Counting;

/// One part of the benchmark, which measures some of the targets.
type Part = fn(&mut Scorecard);

fn main() -> ExitCode {
    // `cargo test --all-targets` builds and runs this too, unoptimised, where its figures would
    // mean nothing.
    if !std::env::args().any(|word| word == "--bench") {
        return ExitCode::SUCCESS;
    }
    let wanted = std::env::args().skip(1).find(|word| !word.starts_with('-')).unwrap_or_default();
    let parts: [(&str, Part); _] = [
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
        ("games", whole_games::run),
        ("pacing", pacing::run),
        ("importing", importing::run),
    ];
    let chosen: Vec<_> = parts.iter().filter(|(name, _)| name.contains(&wanted)).collect();
    if chosen.is_empty() {
        let names = parts.map(|(name, _)| name).join(", ");
        eprintln!("no part has `{wanted}` in its name; the parts are {names}");
        return ExitCode::FAILURE;
    }
    let mut scorecard = Scorecard::default();
    for (name, run) in chosen {
        println!("\n{name}");
        run(&mut scorecard);
    }
    scorecard.finish()
}

/// 1,024 by 1,024, with heights, 10,000 things, locks and a start.
fn large(is_rough: bool) -> String {
    models::lattice(1024, 1024, Some(10_000), is_rough)
}

/// The same, with thin walls and doors in edges.
fn thin_large(is_sealed: bool) -> String {
    models::thin_lattice(1024, 1024, Some(10_000), is_sealed)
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
