//! Inputs that once broke a fuzz target, and the seeds that the fuzzer starts from.

use crawlspace::unstable::editor::SAMPLES;
use crawlspace::unstable::look::BUILT_IN;
use crawlspace::unstable::sheet::Rules;

use crate::fuzz_targets::{commands, import, settings, sheet};

#[test]
fn the_targets_take_their_seeds() {
    for sample in &SAMPLES {
        sheet(sample.text.as_bytes());
    }
    for text in BUILT_IN.iter().map(|(_, text)| *text).chain([Rules::BUILT_IN]) {
        settings(text.as_bytes());
    }
    import(b"#####\n#@+.#\n#####\n");
    commands(b"select 1,1 3,2\nrotate\ndig -4,7\nfix-all");
}
