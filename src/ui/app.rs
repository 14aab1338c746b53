//! The event loop. It sleeps until something happens, takes all that has, and then draws once.

use std::io::{self, IsTerminal};
use std::panic::{self, AssertUnwindSafe};
use std::path::PathBuf;
use std::sync::mpsc::{self, Receiver};
use std::sync::{Arc, Weak};
use std::time::{Duration, Instant};

use anyhow::{Result, anyhow, ensure};

use super::events::{self, Event};
use super::keeper::{Fate, Recovery};
use super::preferences::Preferences;
use super::screen::{self, Targets};
use super::terminal::Terminal;
use super::worker::Worker;
use crate::checks::{Revision, Siblings};
use crate::editor::{Desk, Request};
use crate::sheet::Things;
use crate::store::Watcher;

/// The time between two steps of something that is playing.
const BEAT: Duration = Duration::from_millis(140);
/// How long the worker may take before the top bar says that it is at work. Saying so at once would be a flicker.
const BRIEF_WAIT: Duration = Duration::from_millis(250);

/// Edits until the user quits. `theme` overrides the config file's.
pub fn run(desk: Desk, theme: Option<String>) -> Result<()> {
    ensure!(
        io::stdin().is_terminal() && io::stdout().is_terminal(),
        "the editor needs a terminal; `crawlspace --help` lists the commands that do not"
    );
    let (sender, events) = mpsc::channel();
    let on_change = sender.clone();
    let mut app = App {
        recovery: Recovery::start(desk.state.clone(), sender.clone())?,
        desk,
        preferences: Preferences::new(),
        siblings: Siblings::default(),
        targets: Targets::default(),
        worker: Worker::start(sender.clone())?,
        watcher: Watcher::new(move || _ = on_change.send(Event::DiskChanged)).ok(),
        shared: None,
        things_shared: Weak::new(),
        waiting_since: None,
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
    let outcome = panic::catch_unwind(AssertUnwindSafe(|| app.run(&mut terminal, &events)));
    let error = match outcome {
        Ok(Ok(())) => None,
        Ok(Err(error)) => Some(error.to_string()),
        Err(_) => Some("the editor met a bug".to_owned()),
    };
    if error.is_some() && app.desk.editor.has_unsaved_work() {
        app.recovery.keep(app.desk.work(), app.desk.take_recovered());
    } else {
        app.recovery.forget();
    }
    // The work is kept before the terminal is touched again, since that may be what failed.
    let fate = app.recovery.finish();
    let Some(error) = error else { return Ok(()) };
    Err(match fate {
        Some(Fate::NoWork) => anyhow!("{error}"),
        Some(Fate::Kept) => anyhow!("{error}; the unsaved work will be offered when the sheet is next opened"),
        Some(Fate::Rescued(cause, copy)) => anyhow!("{error}; {cause}, so the unsaved work is in {}", copy.display()),
        Some(Fate::Lost(cause)) => anyhow!("{error}; {cause}, so the unsaved work is lost"),
        None => anyhow!("{error}; the last edits could not be kept"),
    })
}

/// What the other threads were last told about.
#[derive(PartialEq)]
struct Shared {
    /// Counts the sheets opened.
    sheet: u64,
    revision: Revision,
    path: PathBuf,
    has_unsaved_work: bool,
}

struct App {
    desk: Desk,
    preferences: Preferences,
    siblings: Siblings,
    targets: Targets,
    worker: Worker,
    recovery: Recovery,
    watcher: Option<Watcher>,
    shared: Option<Shared>,
    /// The things that the worker last searched for the names of other sheets.
    things_shared: Weak<Things>,
    /// When the worker was last given a job, while the answer is awaited.
    waiting_since: Option<Instant>,
    disk_due: Option<Instant>,
    beat_due: Option<Instant>,
}

impl App {
    fn run(&mut self, terminal: &mut Terminal, events: &Receiver<Event>) -> io::Result<()> {
        self.watch();
        let mut next = None;
        loop {
            for event in next.into_iter().chain(events.try_iter()) {
                if !self.handle(event, terminal)? {
                    return Ok(());
                }
            }
            self.keep_time(terminal)?;
            self.desk.catch_up_with_disk();
            self.desk.editor.show_waiting_question();
            let job = self.desk.editor.next_job();
            self.note_wait(job.is_some());
            self.draw(terminal)?;
            // The other threads wake only after the frame, so that they never compete with it.
            if let Some(job) = job {
                self.worker.run(job);
            }
            self.share_changes();
            next = self.wait(events);
        }
    }

    fn note_wait(&mut self, is_new_job: bool) {
        let editor = &mut self.desk.editor;
        let since = if is_new_job && (editor.is_wait_brief || self.waiting_since.is_none()) {
            Some(Instant::now())
        } else {
            self.waiting_since
        };
        self.waiting_since = since.filter(|_| editor.is_waiting());
        editor.is_wait_brief = self.waiting_since.is_some_and(|since| since.elapsed() < BRIEF_WAIT);
    }

    fn draw(&mut self, terminal: &mut Terminal) -> io::Result<()> {
        terminal.inner.draw(|frame| {
            self.targets = screen::draw(&mut self.desk.editor, &self.preferences.theme, frame.buffer_mut());
            if let Some(caret) = self.targets.caret {
                frame.set_cursor_position(caret);
            }
        })?;
        Ok(())
    }

    fn wait(&mut self, events: &Receiver<Event>) -> Option<Event> {
        self.beat_due = self.desk.editor.is_playing.then(|| self.beat_due.unwrap_or_else(|| Instant::now() + BEAT));
        let notice_due = self.waiting_since.filter(|_| self.desk.editor.is_wait_brief).map(|since| since + BRIEF_WAIT);
        match [self.disk_due, self.beat_due, notice_due].into_iter().flatten().min() {
            Some(due) => events.recv_timeout(due.saturating_duration_since(Instant::now())).ok(),
            None => events.recv().ok(),
        }
    }

    /// Answers whether to go on.
    fn handle(&mut self, event: Event, terminal: &mut Terminal) -> io::Result<bool> {
        let editor = &mut self.desk.editor;
        match event {
            Event::Key(key) => editor.key(key),
            Event::Mouse(mouse) => {
                if let Some(mouse) = events::translate_mouse(mouse, &self.targets, &editor.view) {
                    editor.mouse(mouse);
                }
            }
            Event::Paste(text) => editor.paste_text(&text),
            Event::Several(events) => {
                self.desk.folder.enter();
                for event in events {
                    if !self.handle(event, terminal)? {
                        return Ok(false);
                    }
                }
            }
            Event::Resized => editor.view.wants_centring = true,
            Event::Answer(answer) => editor.accept(answer),
            Event::Siblings(siblings) => {
                editor.checked.set_siblings(siblings.clone());
                self.siblings = siblings;
                self.watch();
            }
            Event::DiskChanged => _ = self.disk_due.get_or_insert(Instant::now() + Watcher::SETTLE),
            Event::NotKept(cause) => {
                editor.not_kept =
                    cause.map(|cause| format!("a crash would lose your unsaved work, so save often: {cause}"));
            }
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
            // Watching first, so that nothing is missed in a folder that has only just appeared.
            self.watch();
            self.desk.folder.enter();
            self.desk.look_at_disk();
            self.preferences.load(&mut self.desk.editor);
            self.worker.find_siblings(self.desk.path.clone(), self.desk.editor.checked.sheet().clone(), true);
            self.watch();
            terminal.set_mouse(self.preferences.config.mouse)?;
        }
        Ok(())
    }

    /// Tells the other threads of whatever has changed.
    fn share_changes(&mut self) {
        let ((sheet, revision), path) = (self.desk.editor.moment(), self.desk.path.clone());
        let now = Shared { sheet, revision, path, has_unsaved_work: self.desk.editor.has_unsaved_work() };
        if self.shared.as_ref() == Some(&now) {
            return;
        }
        let is_other_file =
            self.shared.as_ref().is_none_or(|before| before.sheet != now.sheet || before.path != now.path);
        let sheet = self.desk.editor.checked.sheet();
        let things_before = std::mem::replace(&mut self.things_shared, Arc::downgrade(&sheet.things));
        if is_other_file || !things_before.ptr_eq(&self.things_shared) {
            self.worker.find_siblings(now.path.clone(), sheet.clone(), is_other_file);
        }
        if now.has_unsaved_work {
            self.recovery.keep(self.desk.work(), self.desk.take_recovered());
        } else {
            self.recovery.forget();
        }
        if is_other_file {
            self.watch();
        }
        self.shared = Some(now);
    }

    fn watch(&mut self) {
        let files = self.desk.watched(&self.siblings).into_iter().chain(self.preferences.files.iter().cloned());
        if let Some(watcher) = &mut self.watcher {
            watcher.watch(files.clone(), &[]);
        }
    }
}
