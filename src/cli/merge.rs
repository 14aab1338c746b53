//! `crawlspace merge`, which git runs as a merge driver.

use std::collections::BTreeSet;
use std::fmt::Display;
use std::mem::ManuallyDrop;
use std::panic::resume_unwind;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::{iter, thread};

use anyhow::{Result, anyhow};

use super::{ExitStatus, output, report};
use crate::checks::{CheckedDocument, Fault};
use crate::compare::{CutFloors, FloorPair, Pairing, Relining, faults_only_in};
use crate::merge::{FloorMove, MergedSheet, ProjectRules, merge};
use crate::sheet::{Rules, Severity, Sheet, words};
use crate::store::git::{self, OtherRules};
use crate::store::{self, Expected, Opened, Project, StoreError};
use crate::text::{self, Baseline, Settings};

/// More than this would scroll git's own messages away, and `check` lists them all.
const MOST_SHOWN: usize = 10;

/// Merge two versions of a sheet, square by square and thing by thing. `init --git` has git do this
#[derive(clap::Args)]
#[command(after_help = "\
Example:
  crawlspace merge base.sheet.toml mine.sheet.toml yours.sheet.toml -o merged.sheet.toml

Exit status: 0 merged; 1 merged, with conflicts or with an error that neither side had; 2 nothing was changed.")]
pub(crate) struct MergeArgs {
    /// The version that both were made from. An empty file means that there is none
    base: PathBuf,
    /// Our version, which is written over unless -o is given
    ours: PathBuf,
    /// Their version
    theirs: PathBuf,
    /// Write the merged sheet here instead
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Where the sheet belongs, for its rules and for messages [default: the file written]
    #[arg(long, value_name = "FILE")]
    path: Option<PathBuf>,
}

pub(crate) fn run(args: &MergeArgs) -> Result<ExitStatus> {
    let target = args.output.as_ref().unwrap_or(&args.ours);
    let path = args.path.as_ref().unwrap_or(target);
    let [base, ours, theirs] =
        [store::read(&args.base)?, store::read(&args.ours)?, store::read(&args.theirs)?];
    // Git's temporary files have names that mean nothing to the user.
    let read = |bytes: &[u8], file: &Path, version: &str| -> Result<Baseline> {
        text::read(bytes.to_vec()).map_err(|error| match &args.path {
            Some(path) => {
                anyhow!("{} (in {version}); nothing was merged", StoreError::in_text(path, error))
            }
            None => anyhow!("{}; nothing was merged", StoreError::in_text(file, error)),
        })
    };
    let (before, (our_sheet, their_sheet)) = both(
        || (!base.trim_ascii().is_empty()).then(|| read(&base, &args.base, "the base")).transpose(),
        || {
            both(
                || read(&ours, &args.ours, "our version"),
                || read(&theirs, &args.theirs, "their version"),
            )
        },
    );
    // No sheet is dropped here or below: the process is about to exit, which is faster.
    let (before, our_sheet, their_sheet) = &*ManuallyDrop::new((before?, our_sheet?, their_sheet?));
    let rules = project_rules(args, path, &theirs);
    let refused = |cause: &dyn Display| {
        anyhow!("{}: cannot merge: {cause}; nothing was changed", path.display())
    };
    let check = |bytes: Vec<u8>, rules: &Arc<Rules>| {
        let path = path.clone();
        let rules = Arc::clone(rules);
        move || {
            let mut side = CheckedDocument::read(bytes, rules).ok()?;
            store::SiblingCache::default().finish_checks(&path, &mut side);
            Some(side)
        }
    };
    // The merged sheet's errors are mostly old ones, which our version shows. That is checked once
    // a thread is free.
    let mut our_checks = None;
    let both_then_check = |here: &mut dyn FnMut(), there: &mut (dyn FnMut() + Send)| {
        store::run_in_parallel(here, there);
        our_checks.get_or_insert_with(|| thread::spawn(check(ours.clone(), &rules.ours)));
    };
    let MergedSheet { bytes: merged, floor_moves } =
        merge(before.as_ref(), our_sheet, their_sheet, &rules, both_then_check)
            .map_err(|cause| refused(&cause))?;
    let opened = open(path, merged.clone(), &rules);
    if opened.is_err() {
        text::read(merged.clone()).map_err(|error| refused(&error.cause))?;
    }
    let expected = if args.output.is_some() { Expected::Anything } else { Expected::Bytes(&ours) };
    store::save(target, &merged, expected).map_err(StoreError::from)?;
    Ok(match opened {
        Ok(opened) => {
            let mut opened = ManuallyDrop::new(opened);
            let ours = iter::once_with(|| match our_checks {
                Some(checks) => checks.join().unwrap_or_else(|panic| resume_unwind(panic)),
                None => check(ours.clone(), &rules.ours)(),
            });
            let moves = match floor_moves {
                Some(moves) => [Some(moves.ours), Some(moves.theirs)],
                None => [None, None],
            };
            review(
                &mut opened,
                ours.chain(iter::once_with(check(theirs, &rules.theirs))).zip(moves),
            )
        }
        Err(error) => {
            output::print_error(format_args!(
                "{}: merged, but it cannot be checked: {error}",
                path.display()
            ));
            ExitStatus::Faulty
        }
    })
}

/// Under git, the rules of the base and of their side are in commits. Otherwise they lie beside
/// those versions.
fn project_rules(args: &MergeArgs, path: &Path, their_version: &[u8]) -> ProjectRules {
    let beside = |sheet: &Path| Some(Project::of(sheet).ok()?.file?.1.table.clone());
    let read = |bytes: Vec<u8>| Some(Settings::read(bytes).ok()?.table);
    let others = match &args.path {
        Some(path) => git::rules_of_other_side(path, their_version)
            .and_then(|OtherRules { base, theirs }| read(base).zip(read(theirs))),
        None => beside(&args.base).zip(beside(&args.theirs)),
    };
    // A rules file of ours that cannot be read is reported later, when the merged sheet is checked.
    match others {
        Some((base, theirs)) => {
            ProjectRules::of_files(&base, beside(path).unwrap_or_default(), theirs)
        }
        None => ProjectRules::unchanged(Project::rules_or_built_in(path)),
    }
}

/// The merged sheet, checked under the rules as they will be.
fn open(path: &Path, bytes: Vec<u8>, rules: &ProjectRules) -> Result<Opened, StoreError> {
    let project = Project::of(path)?;
    let checked =
        CheckedDocument::read_and_play(bytes, Arc::clone(&rules.merged), store::run_in_parallel);
    Ok(Opened {
        path: path.to_owned(),
        checked: checked.map_err(|error| StoreError::in_text(path, error))?,
        project,
    })
}

/// Runs two functions at once.
fn both<A: Send, B>(there: impl FnOnce() -> A + Send, here: impl FnOnce() -> B) -> (A, B) {
    thread::scope(|scope| {
        let there = scope.spawn(there);
        let here = here();
        (there.join().unwrap_or_else(|panic| resume_unwind(panic)), here)
    })
}

fn pair<'a>(side: &'a Sheet, merged: &'a Sheet, moves: Option<Vec<FloorMove>>) -> Pairing<'a> {
    let Some(moves) = moves else { return Pairing::between(side, merged) };
    let mut floors = Vec::new();
    let mut cut_floors = Vec::new();
    for FloorMove { from, to, cuts, shift } in moves {
        let Some((old, new)) = side.floors.get(from).zip(merged.floors.get(to)) else { continue };
        floors.push(FloorPair { old: old.handle, new: new.handle, shift, is_sure: true });
        if !cuts.is_empty() {
            let best = Relining { cuts, shift };
            cut_floors.push(CutFloors { floors: vec![old.handle], best, rivals: Vec::new() });
        }
    }
    Pairing::on_cut_floors(side, merged, floors, cut_floors)
}

/// Reports the merged sheet's conflicts, and the errors that neither side had. A side is checked
/// only if it must be.
fn review(
    merged: &mut Opened,
    mut sides: impl Iterator<Item = (Option<CheckedDocument>, Option<Vec<FloorMove>>)>,
) -> ExitStatus {
    store::SiblingCache::default().finish_checks(&merged.path, &mut merged.checked);
    let errors =
        merged.checked.diagnostics().iter().filter(|fault| fault.severity == Severity::Error);
    let (conflicts, mut new): (BTreeSet<&Fault>, BTreeSet<&Fault>) =
        errors.partition(|it| it.check.is_merge_conflict());
    while !new.is_empty()
        && let Some((side, moves)) = sides.next()
    {
        let Some(side) = side.map(ManuallyDrop::new) else { continue };
        let pairing = pair(side.sheet(), merged.checked.sheet(), moves);
        let lacked = faults_only_in(&side, &merged.checked, &pairing).new;
        let lacked: BTreeSet<_> = lacked.into_iter().map(|found| found.fault).collect();
        new.retain(|fault| lacked.contains(fault));
    }
    let is_explained =
        |fault: &Fault| fault.cause.as_ref().is_some_and(|cause| new.contains(&**cause));
    let shown = report::locate(merged, |it| {
        conflicts.contains(it) || (new.contains(it) && !is_explained(it))
    });
    for fault in shown.iter().take(MOST_SHOWN) {
        output::print_error(fault.short());
    }
    // Conflicts are counted from the sheet, so that turning their check off cannot make a merge
    // look clean.
    let unresolved =
        merged.checked.plan().conflicted().map(|(_, thing)| thing.conflicts.len()).sum();
    let new = shown.len() - conflicts.len();
    let counts = [(unresolved, "conflict", ""), (new, "error", " that neither side had")];
    let counts = counts
        .into_iter()
        .filter(|(count, ..)| *count > 0)
        .map(|(count, noun, more)| words::count(count, noun) + more);
    let counts = words::list(counts);
    let path = merged.path.display();
    if counts.is_empty() {
        return ExitStatus::Done;
    }
    let here = if path.to_string().starts_with('-') { "./" } else { "" };
    output::print_error(format_args!(
        "merged {path} with {counts}; open it with `crawlspace {here}{path}`"
    ));
    ExitStatus::Faulty
}
