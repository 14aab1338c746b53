//! Seeded keys, mouse events and resizes through the editor and its screen. `MONKEY_RUNS` asks for
//! a longer run.

use crawlspace::unstable::edit::SeededRng;
use crawlspace::unstable::editor::{Button, Code, Key, Mouse};
use crawlspace::unstable::look::{Depth, Theme};
use crawlspace::unstable::screen::{Area, Buffer};
use crawlspace::unstable::sheet::Offset;

use crate::support::Lines as _;
use crate::support::{EVERY_KEY, editor_on, sample};

#[test]
fn random_keys_mouse_events_and_sizes_never_panic() {
    let theme = Theme::built_in("dark", Depth::Full);
    let runs = std::env::var("MONKEY_RUNS").map_or(32, |more| more.parse().unwrap());
    for seed in 0..runs {
        let mut rng = SeededRng::new(seed);
        let mut editor = editor_on(
            [sample("tour"), sample("house"), EVERY_KEY, sample("raven-keep")][seed as usize % 4],
        );
        let mut keys: Vec<Key> =
            editor.user.keymap.bindings.iter().flat_map(|binding| binding.keys.clone()).collect();
        keys.extend(
            "23é日,"
                .chars()
                .map(Code::Char)
                .chain([Code::Esc; 8])
                .chain([Code::Enter; 8])
                .map(Key::plain),
        );
        let mut size = Area::new(0, 0, 80, 24);
        for _ in 0..400 {
            let targets = crate::support::draw(&mut editor, &theme, &mut Buffer::empty(size));
            let (column, row) =
                (rng.below(size.width.into()) as u16, rng.below(size.height.into()) as u16);
            match rng.below(24) {
                0 => {
                    size =
                        Area::new(0, 0, side(&mut rng, [4, 30, 130]), side(&mut rng, [4, 12, 40]))
                }
                1 | 2 => {
                    if let Some(mouse) = targets.press(
                        column,
                        row,
                        [Button::Paint, Button::Select][rng.below(2)],
                        &editor.open.view,
                    ) {
                        editor.mouse(mouse);
                    }
                }
                3 | 4 => editor.mouse(Mouse::Drag(targets.square(column, row, &editor.open.view))),
                5 => editor.mouse(
                    [Mouse::Release, Mouse::Scroll(Offset { x: 2, y: -2 })][rng.below(2)].clone(),
                ),
                6 => editor.tick(),
                7 => editor.run_job_now(),
                8 => editor.run_pace_job_now(),
                _ => editor.key(keys[rng.below(keys.len())]),
            }
            editor.take_effects();
        }
        while editor.type_line("undo").is_ok() {}
        assert!(!editor.open.has_unsaved_work(), "seed {seed}");
    }
}

/// From 1 up to one of three bounds, so that tiny screens come up often.
fn side(rng: &mut SeededRng, bounds: [usize; 3]) -> u16 {
    let bound = bounds[rng.below(3)];
    1 + rng.below(bound) as u16
}
