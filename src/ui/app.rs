//! The event loop. It sleeps until something happens, takes all that has, and then draws once.

use std::io::{self, IsTerminal};
use std::panic::{self, AssertUnwindSafe};
use std::path::PathBuf;
use std::sync::mpsc::{self, Receiver, Sender};
use std::sync::{Arc, Weak};
use std::time::{Duration, Instant};

use anyhow::{Result, anyhow, ensure};

use super::events::{self, Event};
use super::godot;
use super::preferences::Preferences;
use super::recovery::{FinalState, RecoveryThread};
use super::screen::{self, Buffer, Targets};
use super::terminal::Terminal;
use super::worker::{PaceWorker, Worker};
use crate::checks::{Revision, Siblings};
use crate::editor::{JobKey, PaceJobKey};
use crate::session::{Request, Session};
use crate::sheet::Things;
use crate::store::Watcher;

/// The time between two steps of something that is playing.
const STEP_INTERVAL: Duration = Duration::from_millis(140);
/// The time between two frames of a glide in first person.
const GLIDE_INTERVAL: Duration = Duration::from_millis(22);
/// How long the keys must rest before the inspector's view catches up with the cursor. It is longer
/// than the gap between the repeats of a held key.
const PREVIEW_DELAY: Duration = Duration::from_millis(60);
/// How long the worker may take before the top bar says that it is at work. Saying so at once would
/// be a flicker.
const BRIEF_WAIT: Duration = Duration::from_millis(250);
const NOT_WATCHING: &str =
    "files cannot be watched here; changes on disk are noticed when you save";

/// Edits until the user quits. `theme` overrides the config file's.
pub(crate) fn run(session: Session, theme: Option<String>) -> Result<()> {
    ensure!(
        io::stdin().is_terminal() && io::stdout().is_terminal(),
        "the editor needs a terminal; `crawlspace --help` lists the commands that do not"
    );
    let (sender, events) = mpsc::channel();
    let on_change = sender.clone();
    let mut app = App {
        recovery: RecoveryThread::start(session.file.state.clone(), sender.clone())?,
        session,
        events: sender.clone(),
        preferences: Preferences::new(),
        siblings: Siblings::default(),
        targets: Targets::default(),
        worker: Worker::start(sender.clone())?,
        pace_worker: PaceWorker::start(sender.clone())?,
        watcher: Watcher::new(move || _ = on_change.send(Event::DiskChanged)).ok(),
        shared: None,
        last_job: None,
        last_pace_job: None,
        things_shared: Weak::new(),
        waiting_since: None,
        disk_due: None,
        step_due: None,
        glide_due: None,
        preview: None,
        preview_due: None,
    };
    if let Some(name) = theme {
        app.preferences.choose_theme(name).map_err(anyhow::Error::msg)?;
    }
    if app.watcher.is_none() {
        app.session.editor.report(Err(NOT_WATCHING.into()));
    }
    app.preferences.load(&mut app.session.editor);
    let mut terminal = Terminal::take(app.preferences.config.mouse)?;
    events::listen(&sender)?;
    let outcome = panic::catch_unwind(AssertUnwindSafe(|| {
        let outcome = app.run(&mut terminal, &events);
        if outcome.is_err() {
            app.session.editor.keep_open_form();
        }
        outcome
    }));
    let error = match outcome {
        Ok(Ok(())) => None,
        Ok(Err(error)) => Some(error.to_string()),
        Err(_) => Some("the editor met a bug".to_owned()),
    };
    if error.is_some() && app.session.editor.open.has_unsaved_work() {
        app.recovery.keep(app.session.unsaved_work(), app.session.file.take_recovered());
    } else {
        app.recovery.forget();
    }
    // The work is kept before the terminal is touched again, since that may be what failed.
    let final_state = app.recovery.finish();
    let Some(error) = error else { return Ok(()) };
    Err(match final_state {
        Some(FinalState::NoWork) => anyhow!("{error}"),
        Some(FinalState::Kept) => {
            anyhow!("{error}; the unsaved work will be offered when the sheet is next opened")
        }
        Some(FinalState::Rescued(cause, copy)) => {
            anyhow!("{error}; {cause}, so the unsaved work is in {}", copy.display())
        }
        Some(FinalState::Lost(cause)) => anyhow!("{error}; {cause}, so the unsaved work is lost"),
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
    session: Session,
    events: Sender<Event>,
    preferences: Preferences,
    siblings: Siblings,
    targets: Targets,
    worker: Worker,
    pace_worker: PaceWorker,
    recovery: RecoveryThread,
    watcher: Option<Watcher>,
    shared: Option<Shared>,
    last_job: Option<JobKey>,
    last_pace_job: Option<PaceJobKey>,
    /// The things that the worker last searched for the names of other sheets.
    things_shared: Weak<Things>,
    /// When the worker was last given a job, while the answer is awaited.
    waiting_since: Option<Instant>,
    disk_due: Option<Instant>,
    step_due: Option<Instant>,
    glide_due: Option<Instant>,
    /// The inspector's view from the cursor, as it was last drawn.
    preview: Option<Buffer>,
    preview_due: Option<Instant>,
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
            self.run_timers(terminal)?;
            self.session.load_deferred_change();
            self.session.editor.input.show_waiting_question();
            let key = Some(self.session.editor.job_key());
            let job = if std::mem::replace(&mut self.last_job, key) == key {
                None
            } else {
                self.session.editor.job()
            };
            self.note_wait(job.is_some());
            self.draw(terminal)?;
            // The other threads wake only after the frame, so that they never compete with it.
            let key = self.session.editor.pace_job_key();
            if self.last_pace_job.replace(key) != Some(key) {
                self.pace_worker.run(self.session.editor.pace_job());
            }
            if let Some(job) = job {
                self.worker.run(job);
            }
            self.share_changes();
            next = self.wait(events);
        }
    }

    fn note_wait(&mut self, is_new_job: bool) {
        let editor = &mut self.session.editor;
        let since = if is_new_job && (editor.input.is_wait_brief || self.waiting_since.is_none()) {
            Some(Instant::now())
        } else {
            self.waiting_since
        };
        self.waiting_since = since.filter(|_| editor.is_waiting());
        editor.input.is_wait_brief =
            self.waiting_since.is_some_and(|since| since.elapsed() < BRIEF_WAIT);
    }

    fn draw(&mut self, terminal: &mut Terminal) -> io::Result<()> {
        terminal.inner.draw(|frame| {
            let editor = &mut self.session.editor;
            let theme = &self.preferences.theme;
            editor.set_viewport(screen::viewport(editor, theme, frame.area()));
            self.targets =
                screen::draw_keeping(editor, theme, frame.buffer_mut(), &mut self.preview);
            if let Some(caret) = self.targets.caret {
                frame.set_cursor_position(caret);
            }
        })?;
        Ok(())
    }

    fn wait(&mut self, events: &Receiver<Event>) -> Option<Event> {
        self.step_due = self
            .session
            .editor
            .input
            .is_playing
            .then(|| self.step_due.unwrap_or_else(|| Instant::now() + STEP_INTERVAL));
        let is_gliding =
            self.session.editor.open.vantage.is_some_and(|vantage| vantage.is_gliding());
        self.glide_due = is_gliding.then(|| Instant::now() + GLIDE_INTERVAL);
        self.preview_due = self.targets.has_old_preview.then(|| Instant::now() + PREVIEW_DELAY);
        let notice_due = self
            .waiting_since
            .filter(|_| self.session.editor.input.is_wait_brief)
            .map(|since| since + BRIEF_WAIT);
        match [self.disk_due, self.step_due, self.glide_due, self.preview_due, notice_due]
            .into_iter()
            .flatten()
            .min()
        {
            Some(due) => events.recv_timeout(due.saturating_duration_since(Instant::now())).ok(),
            None => events.recv().ok(),
        }
    }

    /// Returns whether to go on.
    fn handle(&mut self, event: Event, terminal: &mut Terminal) -> io::Result<bool> {
        let editor = &mut self.session.editor;
        match event {
            Event::Key(key) => editor.key(key),
            Event::Mouse(mouse) => {
                if let Some(mouse) =
                    events::translate_mouse(mouse, &self.targets, &editor.open.view)
                {
                    editor.mouse(mouse);
                }
            }
            Event::Paste(text) => editor.paste_text(&text),
            Event::Several(events) => {
                // A checkout may have replaced the folder, and paths that are typed are relative to
                // it.
                self.session.file.folder.enter();
                for event in events {
                    if !self.handle(event, terminal)? {
                        return Ok(false);
                    }
                }
            }
            Event::Resized => editor.open.view.wants_centring = true,
            Event::JobResult(answer) => editor.accept(answer),
            Event::PaceResult(answer) => editor.accept_pace(answer),
            Event::Siblings(request, siblings) => {
                if self.worker.take_answer(request) {
                    editor.open.checked.set_siblings(siblings.clone());
                    if self.siblings != siblings {
                        self.siblings = siblings;
                        self.watch();
                    }
                }
            }
            Event::DiskChanged => _ = self.disk_due.get_or_insert(Instant::now() + Watcher::SETTLE),
            Event::NotKept(cause) => {
                editor.user.recovery_error = cause.map(|cause| {
                    format!("a crash would lose your unsaved work, so save often: {cause}")
                });
            }
            Event::CannotPlay(why) => editor.report(Err(why)),
            #[cfg(unix)]
            Event::Suspend => self.suspend(terminal)?,
            #[cfg(unix)]
            Event::Resumed => terminal.enter()?,
            Event::CutOff => return Err(io::Error::other("the editor was cut off")),
        }
        for request in self.session.perform_effects() {
            match request {
                Request::Quit => return Ok(false),
                Request::Redraw => terminal.enter()?,
                Request::Suspend => self.suspend(terminal)?,
                Request::Play(from) => {
                    let started = godot::play(&self.session, from, self.events.clone());
                    self.session.editor.report(started.map_err(|it| format!("cannot play: {it}")));
                }
                Request::Theme(name) => {
                    match self.preferences.choose_theme(name) {
                        Ok(()) => self.preferences.load(&mut self.session.editor),
                        refusal => self.session.editor.report(refusal),
                    }
                    self.watch();
                }
            }
        }
        Ok(true)
    }

    fn suspend(&mut self, terminal: &mut Terminal) -> io::Result<()> {
        if !terminal.suspend()? {
            self.session.editor.report(Err(
                "cannot suspend: there is no shell with job control to return to".into(),
            ));
        }
        Ok(())
    }

    fn run_timers(&mut self, terminal: &mut Terminal) -> io::Result<()> {
        let now = Instant::now();
        if self.step_due.take_if(|due| *due <= now).is_some() {
            self.session.editor.tick();
        }
        if let (Some(_), Some(vantage)) =
            (self.glide_due.take_if(|due| *due <= now), &mut self.session.editor.open.vantage)
        {
            vantage.glide_on();
        }
        if self.preview_due.take_if(|due| *due <= now).is_some() {
            self.preview = None;
        }
        if self.disk_due.take_if(|due| *due <= now).is_some() {
            // Watching first, so that nothing is missed in a folder that has only just appeared.
            self.watch();
            self.session.file.folder.enter();
            self.session.look_at_disk();
            self.preferences.load(&mut self.session.editor);
            self.find_siblings(true);
            self.watch();
            terminal.set_mouse(self.preferences.config.mouse)?;
        }
        Ok(())
    }

    /// Tells the other threads of whatever has changed.
    fn share_changes(&mut self) {
        let sheet = self.session.editor.open.serial;
        let revision = self.session.editor.open.checked.revision();
        let path = self.session.file.path.clone();
        let now = Shared {
            sheet,
            revision,
            path,
            has_unsaved_work: self.session.editor.open.has_unsaved_work(),
        };
        if self.shared.as_ref() == Some(&now) {
            return;
        }
        let is_other_file = self
            .shared
            .as_ref()
            .is_none_or(|before| before.sheet != now.sheet || before.path != now.path);
        let sheet = self.session.editor.sheet();
        let things_before =
            std::mem::replace(&mut self.things_shared, Arc::downgrade(&sheet.things));
        // Any edit may make or break a deadlock, or block an exit that leads back into this sheet.
        let may_name_others =
            self.siblings.depended_on().next().is_some() || self.worker.is_finding_siblings();
        if is_other_file || !things_before.ptr_eq(&self.things_shared) || may_name_others {
            self.find_siblings(is_other_file);
        }
        if now.has_unsaved_work {
            self.recovery.keep(self.session.unsaved_work(), self.session.file.take_recovered());
        } else {
            self.recovery.forget();
        }
        if is_other_file {
            self.watch();
        }
        self.shared = Some(now);
    }

    /// Has the worker look at the other sheets; with `afresh`, even at those that it has read.
    fn find_siblings(&mut self, afresh: bool) {
        let checked = &mut self.session.editor.open.checked;
        checked.outdate_siblings();
        self.worker.find_siblings(
            self.session.file.path.clone(),
            checked.document().snapshot(),
            afresh,
        );
    }

    fn watch(&mut self) {
        let files = self
            .session
            .file
            .watched(&self.siblings)
            .into_iter()
            .chain(self.preferences.files.iter().cloned());
        if let Some(watcher) = &mut self.watcher
            && watcher.watch(files, &[]).is_err()
        {
            self.watcher = None;
            self.session.editor.report(Err(NOT_WATCHING.into()));
        }
    }
}
