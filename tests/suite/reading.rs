//! Sheets as people really save them, and as they get them wrong.

use crawlspace::unstable::checks::CheckedDocument;
use crawlspace::unstable::sheet::{Rules, limits};
use crawlspace::unstable::text;

use crate::support::Folder;

const CLEAN: &str = "[[floor]]\nkey = { a = 2.0 }\nmap = '''\n#####\n#.=.#\n#####\n'''\nheights = '''\n.....\n.aaa.\n'''\n\n\
    [[floor.thing]]\nkind = \"door\"\nat = [1, 1]\nrule = \"upper\"\nacross = \"y\"\n\n\
    [[floor.thing]]\nkind = \"pack\"\nat = [3, 1]\nmembers = [\"rat\"]\n";

fn meaning(bytes: &[u8]) -> String {
    text::print(text::read(bytes.to_vec()).unwrap_or_else(|error| panic!("{error}")).sheet(), "")
}

pub fn utf16(text: &str, unit: fn(u16) -> [u8; 2]) -> Vec<u8> {
    std::iter::once(0xfeff).chain(text.encode_utf16()).flat_map(unit).collect()
}

#[test]
fn every_way_of_saving_reads_alike_and_comes_back_byte_for_byte() {
    let typed = [
        format!("\u{feff}{CLEAN}"),
        CLEAN.replace('\n', "\r\n"),
        CLEAN.replace('\n', "  \n"),
        CLEAN.trim_end().to_owned(),
        CLEAN.replace("#.=.#", "#.=."),
        CLEAN.replace("#.=.#", " .=. "),
        CLEAN.replace("#####\n'''", "#####\n\n  \n'''"),
        CLEAN.replace(".....\n.aaa.", "\n#aaa"),
        CLEAN.replace("2.0", "2"),
        CLEAN.replace("[1, 1]", "\"1, 1\""),
        CLEAN.replace("[1, 1]", "[1.0, 1.0]"),
        CLEAN.replace("[\"rat\"]", "\"RAT\""),
        CLEAN.replace("\"door\"", "\"Door\"").replace("upper", "UPPER").replace("\"y\"", "\"Y\""),
        CLEAN.replace("'''", "\"\"\""),
        CLEAN.replace("key = { a = 2.0 }", "key.a = 2.0"),
        CLEAN.replace("[[floor.thing]]", "  [[ floor . \"thing\" ]] # a thing"),
    ];
    let encoded =
        [utf16(CLEAN, u16::to_le_bytes), utf16(&CLEAN.replace('\n', "\r\n"), u16::to_be_bytes)];
    for bytes in typed.map(String::into_bytes).into_iter().chain(encoded) {
        assert_eq!(
            meaning(&bytes),
            meaning(CLEAN.as_bytes()),
            "{}",
            String::from_utf8_lossy(&bytes)
        );
        let baseline = text::read(bytes.clone()).unwrap();
        assert_eq!(baseline.write(baseline.sheet()), bytes);
    }
}

fn refusal(text: impl AsRef<[u8]>) -> String {
    CheckedDocument::read(text.as_ref().to_vec(), Rules::built_in())
        .expect_err("it should be refused")
        .to_string()
}

#[test]
fn a_refusal_gives_the_line_the_column_and_the_cause() {
    for (from, to, wanted) in [
        ("#.=.#", "#.\t.#", "5:3: a tab in `map`"),
        ("#.=.#", "#.V.#", "5:3: `V` in `map` is not a square; did you mean `v`?"),
        ("#.=.#", "#.\u{1b}.#", "5:3: bad TOML"),
        (
            ".aaa.",
            ".aAa.",
            "10:3: `A` in `heights` is not in this floor's `key`; did you mean `a`?",
        ),
        (".aaa.", ".aaa.1", "10:6: `1` in `heights` lies at 5,1, outside the 5x3 map"),
        (".aaa.", ".a*a.", "10:3: `*` in `heights` is open sky"),
        (
            "heights = '''\n.....\n.aaa.",
            "ceilings = '''\n.....\n.0",
            "10:2: `0` in `ceilings` is 0.0 m, under the limit on ceilings",
        ),
        ("2.0", "inf", "2:13: `a`: a length must be finite"),
        ("2.0", "1000.001", "2:13: `a`: over the limit on lengths"),
        ("\"door\"", "7", "14:8: `kind`: expected text"),
        (
            "kind = \"door\"",
            "knid = \"door\"",
            "13:1: a thing needs `kind`; is `knid` meant to be that?",
        ),
        ("[1, 1]", "[1]", "15:6: `at`: expected [x, y], found a list of 1"),
        ("[1, 1]", "[1, 99999999999]", "15:6: `at`: over the limit on coordinates"),
        ("\"upper\"", "“upper”", "are the curly quotes meant to be straight ones?"),
        (
            "[1, 1]",
            "1,1",
            "`1,1` is no value; write a number as 0.5, with no unit, and a square as [3, 4]",
        ),
        ("key = { a = 2.0 }", "ceiling = 2.5 m", "`2.5 m` is no value"),
        ("key = { a = 2.0 }", "ceiling = .5 # low", "`.5` is no value"),
        ("key = { a = 2.0 }", "ceiling = 3\nceiling = 4", "bad TOML: duplicate key"),
        ("rule = \"upper\"", "<<<<<<< HEAD", "a merge conflict that is not resolved yet"),
        ("rule = ", "rule\u{a0}= ", "this line has a no-break space"),
        ("[[floor]]", "```toml\n[[floor]]", "a Markdown code fence"),
        ("across = \"y\"", "id = \"my door\"", "17:6: `id`: `my door` cannot be an id"),
        (
            "[[floor]]",
            "format = 4\n[[floor]]",
            "1:10: `format`: this sheet is format 4 and needs a newer crawlspace",
        ),
        ("[[floor]]", "[floor]", "1:1: write this as `[[floor]]`"),
        ("#####\n#.=.#\n#####", "", "3:7: this floor's `map` has no rows"),
        (
            "[[floor]]",
            "[monster.imp]\nwidth = 1\n[[floor]]",
            "1:10: `monster.imp`: a new monster needs `class`",
        ),
        (
            "[[floor]]",
            "[door_rule]\nupper.largest = \"larg\"\n[[floor]]",
            "2:7: `door_rule.upper.largest`: unknown class `larg`; did you mean `large`?",
        ),
    ] {
        let refusal = refusal(CLEAN.replacen(from, to, 1));
        assert!(refusal.contains(wanted), "wanted {wanted}, got {refusal}");
    }
    assert!(refusal("").contains("a sheet needs `floor`"));
    assert!(refusal(b"name = \"caf\xe9\"").contains("1:12: the byte 0xE9 is not UTF-8"));
    assert!(
        refusal(&utf16(CLEAN, u16::to_le_bytes)[2..])
            .contains("UTF-16 without its byte-order mark")
    );
}

/// Sheets that are just over each limit, with the limit's name.
pub fn over_the_limits() -> Vec<(String, &'static str)> {
    let floor = |rows: String| format!("[[floor]]\nmap = '''\n{rows}'''\n");
    let largest = floor(format!("{}{}\n", "\n".repeat(2047), "#".repeat(2048)));
    let letters = ('\u{400}'..)
        .filter(|letter| letter.is_alphabetic())
        .take(251)
        .map(|letter| format!("key.\"{letter}\" = 1\n"));
    vec![
        (floor("#".repeat(2049)), "2,048 squares a side"),
        (floor("#\n".repeat(2049)), "2,048 squares a side"),
        (largest.repeat(4) + &floor("#".to_owned()), "16,777,216 squares"),
        (floor("#".to_owned()).repeat(257), "256 floors"),
        (
            floor(".".to_owned())
                + &"[[floor.thing]]\nkind = \"pit\"\nat = [0, 0]\n".repeat(limits::THINGS + 1),
            "50,000 things",
        ),
        (floor(".".to_owned()) + &letters.collect::<String>(), "250 `key` values"),
        (format!("bulk = [{}]", "{},".repeat(500_000)), "limit on TOML values"),
        (format!("# {}", "x".repeat(limits::FILE_BYTES)), "64 MiB"),
    ]
}

#[test]
fn every_limit_is_refused_by_name_within_a_gibibyte() {
    let folder = Folder::new();
    for (text, name) in over_the_limits() {
        folder.write("big.sheet.toml", text);
        let ran = folder.run_after("ulimit -v 1048576", &["check", "big.sheet.toml"]);
        assert_eq!(ran.status, 2, "{name}: {}", ran.err);
        assert!(ran.err.contains(name), "{name}: {}", ran.err);
    }
    assert!(
        refusal(format!("deep = {}{}", "[".repeat(10_000), "]".repeat(10_000)))
            .contains("bad TOML")
    );
}
