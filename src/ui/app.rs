//! The event loop. It sleeps until something happens, takes all that has, and then draws once.

use std::io::{self, IsTerminal};
use std::path::PathBuf;
use std::sync::mpsc::{self, Receiver};
use std::time::{Duration, Instant};

use anyhow::{Result, anyhow, ensure};

use super::events::{self, Event};
use super::keeper::Recovery;
use super::preferences::Preferences;
use super::screen::{self, Targets};
use super::terminal::Terminal;
use super::worker::Worker;
use crate::checks::{Revision, Siblings};
use crate::editor::{Desk, Request};
use crate::store::Watcher;

/// The time between two steps of something that is playing.
const BEAT: Duration = Duration::from_millis(140);
/// How long a frame may wait for the worker. On most sheets its answer comes sooner, and then the faults on play do not
/// blink off and on with every edit. A key ends the wait at once.
const PATIENCE: Duration = Duration::from_millis(6);

/// Edits until the user quits. `theme` overrides the config file's.
pub fn run(desk: Desk, theme: Option<String>) -> Result<()> {
    ensure!(
        io::stdin().is_terminal() && io::stdout().is_terminal(),
        "the editor needs a terminal; `crawlspace --help` lists the commands that do not"
    );
    let (sender, events) = mpsc::channel();
    let on_change = sender.clone();
    let mut app = App {
        desk,
        preferences: Preferences::new(),
        siblings: Siblings::default(),
        targets: Targets::default(),
        worker: Worker::start(sender.clone())?,
        recovery: Recovery::start(sender.clone())?,
        watcher: Watcher::new(move || _ = on_change.send(Event::DiskChanged)).ok(),
        told: None,
        disk_due: None,
        beat_due: None,
    };
    theme.into_iter().try_for_each(|name| app.preferences.choose_theme(name)).map_err(anyhow::Error::msg)?;
    if app.watcher.is_none() {
        app.desk.editor.report(Err("files cannot be watched here; changes on disk are noticed when you save".into()));
    }
    app.preferences.load(&mut app.desk.editor);
    let mut terminal = Terminal::take(app.preferences.config.mouse)?;
    events::listen(&sender)?;
    let outcome = app.run(&mut terminal, &events);
    let has_work = app.desk.editor.has_unsaved_work();
    // The work is kept before the terminal is touched again, since that may be what failed.
    drop(app);
    outcome.map_err(|error| {
        anyhow!(
            "{error}{}",
            if has_work { "; the unsaved work will be offered when the sheet is next opened" } else { "" }
        )
    })
}

struct App {
    desk: Desk,
    preferences: Preferences,
    siblings: Siblings,
    targets: Targets,
    worker: Worker,
    recovery: Recovery,
    watcher: Option<Watcher>,
    /// What the other threads last heard: the moment, the path, and whether there was unsaved work.
    /// `None` once the user has quit.
    told: Option<((u64, Revision), PathBuf, bool)>,
    disk_due: Option<Instant>,
    beat_due: Option<Instant>,
}

impl App {
    fn run(&mut self, terminal: &mut Terminal, events: &Receiver<Event>) -> io::Result<()> {
        loop {
            let is_new_job = self.hand_out_work();
            let mut next = is_new_job.then(|| events.recv_timeout(PATIENCE).ok()).flatten();
            if next.is_none() {
                self.draw(terminal)?;
                next = self.wait(events);
            }
            let is_early = next.as_ref().is_some_and(|event| is_new_job && !matches!(event, Event::Answer(_)));
            for event in next.into_iter().chain(events.try_iter()) {
                if !self.handle(event, terminal)? {
                    self.told = None;
                    self.recovery.forget();
                    return Ok(());
                }
            }
            self.keep_time(terminal)?;
            if is_early {
                // Keys that come faster than the wait must still be seen to act.
                self.draw(terminal)?;
            }
        }
    }

    fn draw(&mut self, terminal: &mut Terminal) -> io::Result<()> {
        terminal.inner.draw(|frame| {
            self.targets = screen::draw(&mut self.desk.editor, &self.preferences.theme, frame.buffer_mut());
            self.targets.caret.into_iter().for_each(|caret| frame.set_cursor_position(caret));
        })?;
        Ok(())
    }

    fn wait(&mut self, events: &Receiver<Event>) -> Option<Event> {
        self.beat_due = self.desk.editor.is_playing.then(|| self.beat_due.unwrap_or_else(|| Instant::now() + BEAT));
        match self.disk_due.into_iter().chain(self.beat_due).min() {
            Some(due) => events.recv_timeout(due.saturating_duration_since(Instant::now())).ok(),
            None => events.recv().ok(),
        }
    }

    /// Answers whether to go on.
    fn handle(&mut self, event: Event, terminal: &mut Terminal) -> io::Result<bool> {
        let editor = &mut self.desk.editor;
        match event {
            Event::Key(key) => editor.key(key),
            Event::Mouse(mouse) => events::translate_mouse(mouse, &self.targets, &editor.view)
                .into_iter()
                .for_each(|mouse| editor.mouse(mouse)),
            Event::Paste(text) => editor.paste_text(&text),
            Event::Resized => editor.view.wants_centring = true,
            Event::Answer(answer) => editor.accept(answer),
            Event::Siblings(siblings) => {
                editor.bench.set_siblings(siblings.clone());
                self.siblings = siblings;
                self.watch();
            }
            Event::DiskChanged => _ = self.disk_due.get_or_insert(Instant::now() + Watcher::SETTLE),
            Event::CannotKeep(cause) => editor.report(Err(format!("{cause}; save often"))),
            Event::Suspend => terminal.suspend()?,
            Event::Resumed => terminal.enter()?,
            Event::CutOff => return Err(io::Error::other("the editor was cut off")),
        }
        for request in self.desk.perform_effects() {
            match request {
                Request::Quit => return Ok(false),
                Request::Redraw => terminal.enter()?,
                Request::Suspend => terminal.suspend()?,
                Request::Theme(name) => {
                    let outcome = self.preferences.choose_theme(name);
                    self.desk.editor.report(outcome);
                    self.watch();
                }
            }
        }
        Ok(true)
    }

    fn keep_time(&mut self, terminal: &mut Terminal) -> io::Result<()> {
        let now = Instant::now();
        if self.beat_due.take_if(|due| *due <= now).is_some() {
            self.desk.editor.tick();
        }
        if self.disk_due.take_if(|due| *due <= now).is_some() {
            self.desk.look_at_disk();
            self.preferences.load(&mut self.desk.editor);
            self.worker.find_siblings(self.desk.path.clone(), self.desk.editor.bench.sheet().clone(), true);
            self.watch();
            terminal.set_mouse(self.preferences.config.mouse)?;
        }
        Ok(())
    }

    /// Tells the other threads of whatever has changed. Answers whether the worker was given a job.
    fn hand_out_work(&mut self) -> bool {
        let is_new_job = self.desk.editor.next_job().map(|job| self.worker.run(job)).is_some();
        let (editor, path) = (&self.desk.editor, self.desk.path.clone());
        let now = (editor.moment(), path.clone(), editor.has_unsaved_work());
        if self.told.as_ref() != Some(&now) {
            let is_other_file = self.told.as_ref().is_none_or(|(moment, told, _)| moment.0 != now.0.0 || *told != path);
            self.worker.find_siblings(path.clone(), editor.bench.sheet().clone(), is_other_file);
            if editor.has_unsaved_work() {
                self.recovery.keep(path, editor.bench.document().snapshot(), self.desk.take_recovered());
            } else {
                self.recovery.forget();
            }
            if is_other_file {
                self.watch();
            }
            self.told = Some(now);
        }
        is_new_job
    }

    fn watch(&mut self) {
        let files = self.desk.watched(&self.siblings).into_iter().chain(self.preferences.files.iter().cloned());
        self.watcher.iter_mut().for_each(|watcher| watcher.watch(files.clone(), &[]));
    }
}

impl Drop for App {
    /// Edits that came in the same burst as the end have not been handed over yet.
    fn drop(&mut self) {
        if self.told.is_some() && self.desk.editor.has_unsaved_work() {
            self.recovery.keep(
                self.desk.path.clone(),
                self.desk.editor.bench.document().snapshot(),
                self.desk.take_recovered(),
            );
        }
    }
}
