//! The seeds that the fuzzer starts from, and inputs that its targets must refuse, each with its
//! right outcome. An input that breaks a target belongs here too.

use crawlspace::unstable::editor::SAMPLES;
use crawlspace::unstable::look::BUILT_IN;
use crawlspace::unstable::sheet::Rules;

use crate::fuzz_targets::{commands, import, settings, sheet};
use crate::support::{Folder, editor_on, map, sample};

#[test]
fn the_sheet_target_makes_all_its_edits_to_each_sample() {
    for sample in &SAMPLES {
        let session = sheet(sample.text.as_bytes()).unwrap();
        assert_eq!(session.refusals, [""; 0], "{}", sample.name);
        assert_eq!(editor_on(&session.saved).sheet().name.as_deref(), Some("n"));
    }
}

#[test]
fn the_sheet_target_refuses_what_is_no_sheet() {
    let refusal = sheet(b"[[floor]\n").unwrap_err();
    assert!(refusal.contains("bad TOML"), "{refusal}");
}

#[test]
fn the_settings_target_reads_each_file_as_what_it_is() {
    for (name, text) in BUILT_IN {
        let readings = settings(text.as_bytes());
        assert_eq!(readings.theme, Ok(()), "{name}");
        assert!(readings.config.is_err(), "{name}");
    }

    let readings = settings(Rules::BUILT_IN.as_bytes());
    assert_eq!(readings.rules, Ok(()));
    assert!(readings.config.is_err() && readings.theme.is_err(), "{readings:?}");

    let readings = settings(include_bytes!("../../src/editor/default-keys.toml"));
    assert_eq!(readings.config, Ok(()));
    assert!(readings.theme.is_err(), "{readings:?}");
}

#[test]
fn the_settings_target_refuses_a_bad_value_and_bad_syntax() {
    let refusal = settings(b"[measures]\nstep = 'high'").rules.unwrap_err();
    assert!(refusal.contains("high"), "{refusal}");

    let readings = settings(b"[measures");
    for reading in [readings.config, readings.rules, readings.theme] {
        let refusal = reading.unwrap_err();
        assert!(refusal.contains("bad TOML"), "{refusal}");
    }
}

#[test]
fn the_import_target_makes_sheets_of_its_seeds() {
    let drawn = editor_on(&import(b"#####\n#@+.#\n#####\n").unwrap());
    assert_eq!(map(&drawn), "##### #...# #####");
    let kinds: Vec<_> = drawn.sheet().things.values().map(|thing| thing.kind.name()).collect();
    assert_eq!(kinds, ["start", "door"]);

    let folder = Folder::new();
    folder.write("house.sheet.toml", sample("house"));
    let exported = folder.run_ok(&["export", "house", "--to", "tiled"]);
    let imported = editor_on(&import(exported.as_bytes()).unwrap());
    let house = editor_on(sample("house"));
    assert_eq!(map(&imported), map(&house));
    assert_eq!(imported.sheet().things.len(), house.sheet().things.len());
}

#[test]
fn the_import_target_refuses_what_is_no_map() {
    for (text, cause) in [
        ("", "the file is empty"),
        ("{\"a\": 1}", "this JSON is no map"),
        ("<map", "the file is cut short"),
    ] {
        let refusal = import(text.as_bytes()).unwrap_err();
        assert!(refusal.contains(cause), "{text}: {refusal}");
    }
}

#[test]
fn the_commands_target_runs_good_lines_and_refuses_bad_ones() {
    let session = commands(b"select 1,1 3,2\nrotate\ndig -4,7\nfix-all");
    assert_eq!(session.refusals, [""; 0]);
    assert_ne!(session.saved, commands(b"").saved);

    let session = commands(b"paint lava\ngoto nowhere");
    assert_eq!(session.refusals.len(), 2, "{:?}", session.refusals);
    assert_eq!(session.saved, commands(b"").saved);
}
