//! Whatever could grow without end is bounded and says so, through the real binary under a cap on
//! memory.

use crate::pty::Terminal;
use crate::support::Folder;

const ONE_GIB: &str = "ulimit -v 1048576";

/// A square floor whose rows repeat a pattern, each row starting one character further on.
fn patterned(side: usize, map: &str, heights: &str) -> String {
    let rows = |pattern: &str| -> String {
        (0..side)
            .flat_map(|y| pattern.chars().cycle().skip(y % pattern.len()).take(side).chain(['\n']))
            .collect()
    };
    format!("[[floor]]\nmap = '''\n{}'''\nheights = '''\n{}'''\n", rows(map), rows(heights))
}

#[test]
fn turning_the_largest_floor_again_and_again_drops_the_oldest_steps() {
    let folder = Folder::new();
    folder.write("a.sheet.toml", patterned(2048, "....~~~~", "."));
    let mut arguments = vec!["apply", "a.sheet.toml", "select all"];
    arguments.extend(["rotate"; 5]);
    let turned = folder.run_after(ONE_GIB, &[&arguments[..], &["undo", "quit!"]].concat());
    assert_eq!((turned.status, turned.err.as_str()), (0, ""));
    arguments.extend(["undo"; 5]);
    let undone = folder.run_after(ONE_GIB, &arguments);
    assert!(undone.err.contains("went to keep the history under 128 MiB"), "{}", undone.err);
}

#[test]
fn reloading_again_and_again_drops_the_oldest_steps() {
    let folder = Folder::new();
    folder.write("a.sheet.toml", format!("# {}\n[[floor]]\nmap = '...'\n", "x".repeat(16 << 20)));
    let mut terminal = Terminal::open_after(&folder, ONE_GIB, &["a.sheet.toml"]);
    terminal.send(&":reload\r".repeat(70)).wait_for_words("the undo history is full");
    assert_eq!(terminal.send("q").end(), 0);
}

#[test]
fn a_long_step_is_undone_whole_from_a_copy_of_the_sheet() {
    let folder = Folder::new();
    let text = patterned(256, ".~#", "12.");
    folder.write("a.sheet.toml", &text);
    let mut terminal = Terminal::open_after(&folder, ONE_GIB, &["a.sheet.toml"]);
    terminal
        .send(":select all\r9%:w turned\r")
        .wait_for("saved")
        .send("u:w undone\rU:wq redone\r")
        .end();
    assert!(folder.read("undone.sheet.toml") == text && folder.read("turned.sheet.toml") != text);
    assert!(folder.read("redone.sheet.toml") == folder.read("turned.sheet.toml"));
}

#[test]
fn a_long_chase_of_many_monsters_drops_its_oldest_turns() {
    let folder = Folder::new();
    let rats = vec!["\"rat\""; 50_001].join(",");
    folder.sketch(
        "a.sheet.toml",
        &format!("{}\nstart 0,0\npack 99,0 members = [{rats}]", ".".repeat(100)),
    );
    let mut terminal = Terminal::open_after(&folder, ONE_GIB, &["a.sheet.toml"]);
    terminal
        .send("C")
        .wait_for("1 are left out")
        .send("12 ")
        .wait_for_words("the oldest turns are dropped");
    terminal.send("200 ").wait_for("turn 212").send("212\x7f").wait_for("were dropped");
}

#[test]
fn millions_of_faults_are_left_uncounted_and_hide_no_other_check() {
    let folder = Folder::new();
    folder.write(
        "a.sheet.toml",
        patterned(2048, "=", ".1") + "[[floor.thing]]\nkind = 'chest'\nat = [-1, 0]\n",
    );
    let ran = folder.run_after(ONE_GIB, &["check", "a.sheet.toml", "--format", "short"]);
    assert_eq!(
        (ran.status, ran.out.matches("error[crawl-step]").count()),
        (1, 100_000),
        "{}",
        ran.err
    );
    assert!(
        ran.out.contains("crawl-step has more than 100000 faults")
            && ran.out.contains("[thing-in-rock]")
    );
}

#[test]
fn faults_that_were_left_out_appear_as_the_others_are_mended() {
    let mut editor = crate::support::editor_on(&patterned(240, "=", ".1"));
    assert!(crate::support::frame(&mut editor, 80, 24)[0].contains("100000+"));
    for y in (0..240).step_by(60) {
        crate::support::run(&mut editor, &format!("select 0,{y} 239,{} | paint floor", y + 57));
    }
    let fresh = crate::support::read(&crate::support::saved(&editor));
    assert!(
        editor.open.checked.diagnostics().overflowed().is_empty()
            && fresh.diagnostics().len() > 1_000
    );
    assert_eq!(editor.open.checked.diagnostics().len(), fresh.diagnostics().len());
}

#[test]
fn two_floors_of_noise_are_compared_whole() {
    let folder = Folder::new();
    folder.write("a.sheet.toml", patterned(1024, ".~#~.#.", "1.2.."));
    folder.write("b.sheet.toml", patterned(1024, "~.#..~#~.~.", ".21"));
    let ran = folder.run_after(ONE_GIB, &["diff", "a", "b", "--format", "json"]);
    assert_eq!((ran.status, ran.err.as_str()), (0, ""));
    assert!(ran.out.matches("\"about\"").count() > 500_000 && ran.out.ends_with("]}\n"));
}
