//! The commands that need no terminal, through the real binary.

use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};

use serde_json::json;

use crate::support::{BINARY, Folder, sample};

const STEP: &str = "########\n#.===..# .....1\n########";
const DOOR: &str = "########\n#......#\n########\nkey 1,1 id = \"k\"\ndoor 3,1 id = \"gate\"; rule = \"upper\"; opened_by = \"k\"";

fn with(sketch: &str) -> Folder {
    let folder = Folder::new();
    folder.sketch("a.sheet.toml", sketch);
    folder
}

#[test]
fn check_points_at_the_squares_own_character_in_all_four_formats() {
    let folder = with(&format!("{STEP}\npack 1,1"));
    let check = |format| folder.run(&["check", "a.sheet.toml", "--format", format]);
    let message = "crawl at 4,1: a crouched party has under 1 m at its mouth (rise 1.0 m to the east, gap 0.2 m)";
    assert!(check("short").out.contains(&format!(
        "a.sheet.toml:6:5: error[crawl-step]: {message}\na.sheet.toml:15:1: warning[empty-pack]"
    )));
    assert!(check("github").out.contains(&format!(
        "::error file=a.sheet.toml,line=6,col=5,title=crawl-step::a.sheet.toml:6:5: {message}\n"
    )));
    let text = check("text");
    assert!(
        text.status == 1
            && text.out.is_ascii()
            && text.out.contains("1  ##P = = = [1. ##\n               ^ X 4,1")
            && text.out.contains("fix: lower 5,1"),
        "{}",
        text.out
    );
    let diagnostics = check("json").json()["diagnostics"].take();
    assert_eq!(
        (&diagnostics[0]["code"], &diagnostics[0]["at"], &diagnostics[0]["floor"]),
        (&json!("no-start"), &json!(null), &json!(null))
    );
    let wanted = json!({"file": "a.sheet.toml", "line": 6, "column": 5, "floor": 1, "at": [4, 1], "related": [[5, 1]], "code": "crawl-step",
        "severity": "error", "message": message, "fixable": true, "fix": "lower 5,1 to 0.0 m", "caused_by": null});
    assert_eq!(diagnostics[1], wanted);
}

#[test]
fn the_exit_status_tells_clean_from_faulty_from_unreadable() {
    let folder = with("#..#\npack 1,0");
    let status = |arguments: &[&str]| folder.run(arguments).status;
    assert_eq!(
        [
            status(&["check", "."]),
            status(&["check", ".", "--strict"]),
            status(&["check", "nope"]),
            status(&["check"])
        ],
        [0, 1, 2, 2]
    );
    folder.write("sub/b.sheet.toml", "[[floor]]\nmap = '.?'");
    let ran = folder.run(&["check", ".", "--format", "json", "--fix"]);
    assert_eq!((ran.status, ran.json()["diagnostics"].as_array().unwrap().len()), (2, 2));
    assert!(ran.err.starts_with("error: sub/b.sheet.toml:2:7: `?` in `map`"), "{}", ran.err);
    assert!(folder.run(&["chek", "a.sheet.toml"]).err.contains("did you mean `check`?"));
    assert!(folder.run(&["a.sheet.toml"]).err.contains("needs a terminal"));
    assert!(folder.run(&["sub/b.sheet.toml"]).err.contains("b.sheet.toml:2:7"));
}

#[test]
fn a_fault_in_the_rules_file_is_told_once_at_its_own_line() {
    let folder = with("#.#\nstart 1,0");
    folder.sketch("b.sheet.toml", "#.#\nstart 1,0");
    folder.write("crawlspace.toml", "[measures]\nstpe = 1\n[monster.rat]\nheight = 2");
    let out = folder.run(&["check", ".", "--format", "short"]).out;
    assert_eq!(out.lines().count(), 2);
    assert!(
        out.contains(
            "crawlspace.toml:2:1: warning[unknown-key]: unknown key `stpe` in [measures]; did you mean `step`?"
        ),
        "{out}"
    );
    assert!(out.contains("crawlspace.toml:3:10: warning[class-height]"), "{out}");
}

#[test]
fn a_command_that_would_miss_a_mistyped_rule_says_so() {
    let folder = with("#...#\nstart 1,0");
    folder.write("crawlspace.toml", "[measures]\ncrawl_hieght = 2");
    for line in [
        "export a --to gdscript",
        "fit a",
        "route a --monster rat --from 1,0 --to 2,0",
        "generate --seed 1",
    ] {
        let ran = folder.run(&line.split(' ').collect::<Vec<_>>());
        assert!(
            ran.status == 0 && ran.err.starts_with("crawlspace.toml:2:1: warning[unknown-key]"),
            "{line}: {}",
            ran.err
        );
    }
}

#[test]
fn a_sheet_written_where_check_would_not_find_it_is_pointed_out() {
    let folder = Folder::new();
    folder.write("map.txt", "#@#");
    assert!(
        folder
            .run(&["import", "map.txt", "-o", "tomb"])
            .err
            .contains("tomb is not named *.sheet.toml")
    );
    assert!(
        folder.run(&["generate", "--seed", "1", "-o", "bar.toml"]).err.contains("passes it over")
    );
    assert_eq!(folder.run(&["generate", "--seed", "1", "-o", "bar.sheet.toml"]).err, "");
}

#[test]
#[cfg(target_os = "linux")]
fn bash_completes_values_and_leaves_sheets_to_the_shell() {
    let folder = Folder::new();
    folder.write("script", folder.run(&["completions", "bash"]).out);
    let tab = |line: &str| {
        let press = r#"source ./script; COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1))
            $(complete -p crawlspace | grep -o '_crawlspace[a-z_]*') crawlspace "${@: -1}" "${@: -2:1}"; echo -n "${COMPREPLY[*]}""#;
        let mut bash = Command::new("bash");
        bash.args(["-c", press, "bash", "crawlspace"])
            .args(line.split(' '))
            .current_dir(folder.root());
        String::from_utf8(bash.output().unwrap().stdout).unwrap()
    };
    let lines = [
        "export a --to g",
        "import a --from l",
        "explain cra",
        "walk a --monster og",
        "check ",
        "check --st",
        "ge",
    ];
    assert_eq!(
        lines.map(tab),
        ["gdscript glb", "ldtk", "crawl-step", "ogre", "", "--strict", "generate"]
    );
}

#[test]
fn check_fix_says_what_it_did_and_saves() {
    let folder = with(STEP);
    let ran = folder.run(&["check", "a.sheet.toml", "--fix"]);
    assert!(
        ran.status == 0
            && ran.out.contains("fixed: lower 5,1 to 0.0 m")
            && !folder.read("a.sheet.toml").contains(".1")
    );
}

#[test]
fn check_watch_reports_again_when_a_sheet_changes() {
    let folder = with("#.#\nstart 1,0");
    let mut command = Command::new(BINARY);
    let mut child = command
        .args(["check", ".", "--watch"])
        .current_dir(folder.root())
        .stdout(Stdio::piped())
        .stderr(Stdio::null())
        .spawn()
        .unwrap();
    let mut lines = BufReader::new(child.stdout.take().unwrap()).lines().map(Result::unwrap);
    assert_eq!(lines.next().unwrap(), "no faults in 1 sheet");
    std::fs::rename(folder.sketch("new.tmp", STEP), folder.path("a.sheet.toml")).unwrap();
    assert!(lines.any(|line| line.starts_with("error[crawl-step]")));
    child.kill().unwrap();
    child.wait().unwrap();
}

#[test]
fn walk_and_route_answer_in_json_and_exit_0_whatever_the_answer() {
    let folder = with(DOOR);
    let ask = |verb, monster, more: &[&str]| {
        folder.run(
            &[
                &[
                    verb,
                    "a.sheet.toml",
                    "--monster",
                    monster,
                    "--from",
                    "k",
                    "--to",
                    "4,1",
                    "--format",
                    "json",
                ],
                more,
            ]
            .concat(),
        )
    };
    let stopped = ask("walk", "Ogre", &[]);
    let stop = json!({"at": [3, 1], "floor": 1, "reason": "class", "message": "large; the upper door admits up to medium"});
    assert_eq!(
        (stopped.status, stopped.json()),
        (0, json!({"reached": false, "path": [[1, 1, 1], [2, 1, 1]], "stop": stop}))
    );
    assert_eq!(ask("walk", "rat", &[]).json()["stop"]["reason"], "shut");
    assert_eq!(ask("walk", "rat", &["--open", "gate"]).json()["stop"], json!(null));
    let none = ask("route", "party", &[]).json();
    assert_eq!(
        (&none["reached"], &none["length"], &none["path"]),
        (&json!(false), &json!(null), &json!([]))
    );
    assert_eq!(ask("route", "party", &["--open", "all"]).json()["length"], 3.0);
    let unknown = ask("walk", "orge", &[]);
    assert_eq!(
        (unknown.status, unknown.err.trim()),
        (2, "error: unknown monster `orge`; did you mean `ogre`?")
    );
}

#[test]
fn fit_says_where_height_alone_splits_a_class_and_which_rule_settles_it() {
    let folder = with("floor key = { a = 2.6 }\n########\n#...=.|# . ..a\n########\ndoor 2,1");
    let openings =
        folder.run(&["fit", "a.sheet.toml", "--format", "json"]).json()["openings"].take();
    assert_eq!(
        openings[0]["classes"],
        json!({"tiny": "all", "small": "all", "medium": "all", "large": "some", "huge": "none"})
    );
    assert_eq!(
        [
            &openings[1]["kind"],
            &openings[1]["classes"]["medium"],
            &openings[2]["kind"],
            &openings[2]["classes"]["large"]
        ],
        ["crawl", "none", "narrow", "all"]
    );
    let text = folder.run(&["fit", "a.sheet.toml"]).out;
    assert!(
        text.contains(
            "height alone splits large at this door, which has no rule; rule = \"upper\""
        ),
        "{text}"
    );
    assert!(text.contains("ogre: 2.75 m tall needs 2.85 m; the ceiling is 2.6 m"), "{text}");
}

#[test]
fn the_registry_lists_only_sheets_without_errors() {
    let folder = with(STEP);
    folder.sketch(
        "b.sheet.toml",
        "#...#\npack 1,0\nchest 2,0\npack 3,0 id = \"p\"; members = \"rat\"; formation = \"line\"",
    );
    let ran = folder.run(&["registry", ".", "--format", "json"]);
    let entries = ran.json()["entries"].take();
    assert_eq!((entries.as_array().unwrap().len(), &entries[0]["id"]), (2, &json!(null)));
    assert_eq!(
        entries[1],
        json!({"id": "b/p", "address": "b/p", "sheet": "b", "kind": "pack", "name": null, "formation": "line", "members": ["rat"], "present": false, "built": false})
    );
    assert!(ran.err.contains("a.sheet.toml: left out, as it has 1 error"));
}

#[test]
fn apply_saves_only_if_every_command_succeeds() {
    let folder = with("#...#");
    let before = folder.read("a.sheet.toml");
    for commands in [
        &["paint water", "write", "paint lava"][..],
        &["paint water", "place"],
        &["paint water", "write other"],
    ] {
        assert_eq!(
            folder.run(&[&["apply", "a.sheet.toml"], commands].concat()).status,
            2,
            "{commands:?}"
        );
    }
    assert_eq!(folder.run(&["apply", "a.sheet.toml", "paint water", "q!"]).status, 0);
    assert_eq!(folder.read("a.sheet.toml"), before);
    assert_eq!(
        folder
            .run(&[
                "apply",
                "a.sheet.toml",
                "goto -2,0",
                "paint crawl",
                "goto 0,0",
                "place chest note='in rock'",
                "wq"
            ])
            .status,
        0
    );
    assert!(folder.read("a.sheet.toml").contains("########\n#=##...#\n########"));
}

#[test]
fn new_and_init_overwrite_nothing_without_force() {
    let folder = Folder::new();
    for arguments in [&["new", "a.sheet.toml", "--size", "5x4"][..], &["init"]] {
        assert_eq!(
            [arguments, arguments, &[arguments, &["--force"]].concat()]
                .map(|arguments| folder.run(arguments).status),
            [0, 2, 0]
        );
    }
    assert!(folder.read("a.sheet.toml").contains("#####\n#...#\n#...#\n#####"));
    assert_eq!(folder.run(&["check", ".", "--strict"]).out, "no faults in 1 sheet\n");
    assert_eq!(folder.run(&["new", "b.sheet.toml", "--size", "3000x3"]).status, 2);
}

#[test]
fn every_command_takes_the_bare_name_that_new_was_given() {
    let folder = Folder::new();
    for line in [
        "new crypt",
        "apply crypt raise",
        "check crypt",
        "fit crypt",
        "registry crypt",
        "export crypt --to svg",
        "walk crypt --monster rat --from 1,1 --to 2,2",
    ] {
        let ran = folder.run(&line.split(' ').collect::<Vec<_>>());
        assert_eq!(ran.status, 0, "{line}: {}", ran.err);
    }
    assert!(folder.run(&["check", "tomb"]).err.starts_with("error: tomb: "));
}

#[test]
fn explain_has_a_page_for_every_check_and_help_has_examples() {
    let folder = Folder::new();
    for check in crawlspace::unstable::checks::all() {
        let out = folder.run(&["explain", check.code]).out;
        assert!(
            out.starts_with(check.code)
                && (check.bad.is_empty() || (out.contains("Bad:") && out.contains("Good:"))),
            "{out}"
        );
    }
    assert!(folder.run(&["explain", "soft-lok"]).err.contains("did you mean `soft-lock`?"));
    let help = folder.run(&["--help"]).out;
    let listed = help
        .lines()
        .skip_while(|line| *line != "Commands:")
        .skip(1)
        .take_while(|line| !line.is_empty());
    let commands: Vec<_> = listed
        .filter(|line| !line.starts_with("   "))
        .filter_map(|line| line.split_whitespace().next())
        .filter(|name| *name != "help")
        .collect();
    assert!(commands.contains(&"check") && commands.contains(&"completions"), "{help}");
    for command in commands {
        assert!(folder.run(&[command, "--help"]).out.contains("Example"), "{command}");
    }
    assert!(
        ["bash", "zsh", "fish", "powershell"]
            .iter()
            .all(|shell| folder.run(&["completions", shell]).out.contains("registry"))
    );
}

#[test]
fn a_closed_pipe_is_no_panic_and_keeps_the_status() {
    let folder = Folder::new();
    folder.write("a.sheet.toml", sample("tour"));
    for (arguments, status) in [
        (&["check", "a.sheet.toml"][..], 1),
        (&["completions", "zsh"], 0),
        (&["fit", "a.sheet.toml"], 0),
    ] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let output = Command::new(BINARY)
            .args(arguments)
            .current_dir(folder.root())
            .stdout(writer)
            .output()
            .unwrap();
        assert_eq!((output.status.code(), output.stderr.len()), (Some(status), 0));
    }
}
