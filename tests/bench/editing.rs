//! One key, from the command to the cells that the terminal would be sent, at 160 by 45.

use std::hint::black_box;
use std::time::Duration;

use crawlspace::unstable::checks::Workbench;
use crawlspace::unstable::editor::{Editor, Job};
use crawlspace::unstable::look::{Depth, Theme};
use crawlspace::unstable::screen::{self, Area, Buffer};
use crawlspace::unstable::sheet::{Kind, Rect, Rules, Square};

use crate::{large, models, quantile, report, time};

const ROUNDS: usize = 4_000;

pub struct Subject {
    pub editor: Editor,
    theme: Theme,
    frames: [Buffer; 2],
    /// The worker keeps a snapshot for as long as it runs, so each edit pays for copying what it shares.
    job: Option<Job>,
    squares: Vec<Square>,
}

impl Subject {
    pub fn new(text: String) -> Self {
        let mut editor =
            Editor::new(Workbench::read(text.into_bytes(), Rules::built_in()).unwrap(), "bench".to_owned(), 1);
        editor.settle();
        // Half of the painting is in rooms, and half beside doors, where it changes their spans.
        let doors = editor
            .floor()
            .things_in(Rect::between(Square::new(0, 0), Square::new(50, 30)))
            .filter(|(_, thing)| thing.kind == Kind::Door);
        let squares = doors
            .flat_map(|(_, door)| door.at.sides())
            .zip(0..)
            .flat_map(|(side, index)| [side, Square::new(3 + index % 8, 4 + index / 8)])
            .collect();
        let frames = [(); 2].map(|()| Buffer::empty(Area::new(0, 0, 160, 45)));
        Self { editor, theme: Theme::built_in("dark", Depth::Full), frames, job: None, squares }
    }

    fn frame(&mut self) {
        self.frames.swap(0, 1);
        self.frames[0].reset();
        screen::draw(&mut self.editor, &self.theme, &mut self.frames[0]);
        black_box(self.frames[1].diff(&self.frames[0]));
    }

    /// Paints, rechecks, takes the snapshots for the worker and for recovery, and draws. Every round changes a square.
    pub fn edit(&mut self, round: usize) -> Duration {
        let square = self.squares[round % self.squares.len()];
        self.editor.run(&format!("goto {square}")).unwrap();
        let line = if self.editor.floor().is_open(square) { "paint rock" } else { "paint floor" };
        time(|| {
            self.editor.run(line).unwrap();
            self.job = self.editor.next_job();
            black_box(self.editor.bench.document().snapshot());
            self.frame();
        })
    }
}

pub fn run() {
    let mut subjects = [models::lattice(96, 64, None, false), large(false), large(true)].map(Subject::new);
    let faults = subjects[2].editor.bench.diagnostics().len();
    let mut samples = [const { Vec::new() }; 4];
    // They take turns, so that whatever else the machine is doing falls on all alike.
    for round in 0..ROUNDS {
        subjects.iter_mut().zip(&mut samples).for_each(|(subject, samples)| samples.push(subject.edit(round)));
        samples[3].push(time(|| subjects[1].frame()));
    }
    let [small, large, rough, idle] = samples.each_mut().map(|samples| quantile(samples, 0.5));
    let [small_tail, large_tail, ..] = samples.each_mut().map(|samples| quantile(samples, 0.99));
    report("edit and frame, large against small, median", (large, small), "us", 1.5);
    report("edit and frame, large against small, p99", (large_tail, small_tail), "us", 4.0);
    report("edit and frame, against a frame with no edit, median", (large, idle), "us", 2.0);
    report(&format!("with {faults} diagnostics against small, median"), (rough, small), "us", 3.0);
}
