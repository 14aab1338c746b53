//! Plays the open sheet in Godot, through `crawlspace play`. That is a process of its own, so the
//! editor neither waits for it nor has to outlive it.

use std::io::{self, Write};
use std::process::{Command, Stdio};
use std::sync::mpsc::Sender;
use std::{env, thread};

use super::events::Event;
use crate::session::Session;
use crate::sheet::Place;

/// If it fails, the editor is told why by an event.
pub(super) fn play(
    session: &Session,
    from: Option<Place>,
    events: Sender<Event>,
) -> io::Result<()> {
    let checked = &session.editor.open.checked;
    let mut command = Command::new(env::current_exe()?);
    command.args(["play", "--stdin"]).arg(&session.file.path);
    if let Some(from) = from {
        command.arg(format!("--from={}", from.square));
        command.arg(format!("--floor={}", checked.sheet().floor_number(from.floor)));
    }
    command.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::piped());
    let text = checked.document().snapshot().bytes();
    thread::Builder::new().spawn(move || {
        if let Some(why) = why_it_fails(command, &text).unwrap_or_else(|it| Some(it.to_string())) {
            _ = events.send(Event::CannotPlay(why));
        }
    })?;
    Ok(())
}

fn why_it_fails(mut command: Command, text: &[u8]) -> io::Result<Option<String>> {
    let mut child = command.spawn()?;
    child.stdin.take().expect("it is piped").write_all(text)?;
    let output = child.wait_with_output()?;
    if output.status.success() {
        return Ok(None);
    }
    let printed = String::from_utf8_lossy(&output.stderr);
    let last_line = printed.lines().last().unwrap_or("it ended too soon");
    Ok(Some(last_line.trim_start_matches("error: ").to_owned()))
}
