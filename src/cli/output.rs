//! Writes to standard output and standard error, without panicking on a closed pipe.

use std::fmt::Display;
use std::io::{self, BufWriter, Write};
use std::path::Path;

use anstream::AutoStream;
use anyhow::{Context, Result};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use serde_json::{Value, json};

use crate::sheet::{Place, Sheet, Square, words};
use crate::store;

/// `--format` for the commands that answer in words or in JSON.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, clap::ValueEnum)]
pub(crate) enum OutputFormat {
    #[default]
    Text,
    Json,
}

/// Gives `write` the standard output. A closed pipe only ends the writing, and the command keeps
/// its exit status.
pub(crate) fn with_stdout(write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
    // `Styler` decides whether there is colour. The stream only adapts it to a Windows console, and
    // strips nothing, so an export reaches a pipe byte for byte.
    let mut out = BufWriter::new(AutoStream::always(io::stdout().lock()));
    match write(&mut out).and_then(|()| out.flush()) {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        outcome => outcome.context("cannot write the output"),
    }
}

pub(crate) fn print_line(line: impl Display) -> Result<()> {
    with_stdout(|out| writeln!(out, "{line}"))
}

/// One line to standard error.
pub(crate) fn print_error(line: impl Display) {
    _ = writeln!(io::stderr(), "{}", words::printable(&line.to_string()));
}

/// It shows only on a terminal, and clears its line when dropped, so an error starts on a clean
/// line.
pub(crate) fn progress_bar(steps: u64) -> Result<ProgressBar> {
    let style = ProgressStyle::with_template("[{bar:30}] {pos}/{len}")?.progress_chars("# ");
    Ok(ProgressBar::new(steps).with_style(style).with_finish(ProgressFinish::AndClear))
}

/// Writes to the file given with `-o`, or prints.
pub(crate) fn write_or_print(bytes: &[u8], output: Option<&Path>, force: bool) -> Result<()> {
    match output {
        Some(path) => Ok(store::create(path, bytes, force)?),
        None => with_stdout(|out| out.write_all(bytes)),
    }
}

/// `--force` replaces an old output, but never the file that the output is made from.
pub(crate) fn ensure_not_input(input: &Path, output: Option<&Path>) -> Result<()> {
    let is_input = output.is_some_and(|output| store::is_same_file(input, output));
    anyhow::ensure!(!is_input, "{} is the file being read; give -o another name", input.display());
    Ok(())
}

pub(crate) fn json_square(square: Square) -> Value {
    json!([square.x, square.y])
}

/// `[x, y, floor]` for each place.
pub(crate) fn json_path(sheet: &Sheet, path: &[Place]) -> Value {
    path.iter()
        .map(|place| json!([place.square.x, place.square.y, sheet.floor_number(place.floor)]))
        .collect()
}
