//! What the tests share: small sheets from sketches, and the real binary in a folder of its own.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use crawlspace::unstable::checks::{CheckedDocument, sketch};
use crawlspace::unstable::editor::{Code, Editor, Key, SAMPLES};
use crawlspace::unstable::look::{Depth, Theme};
use crawlspace::unstable::screen::{self, Area, Buffer};
use crawlspace::unstable::sheet::{Rules, Thing};

/// A sheet from its text, with every check done.
pub fn read(text: &str) -> CheckedDocument {
    let mut checked = CheckedDocument::read(text.as_bytes().to_vec(), Rules::built_in())
        .unwrap_or_else(|error| panic!("{error}\n{text}"));
    checked.finish();
    checked
}

/// A sheet from a sketch, with every check done.
pub fn sketched(sketch: &str) -> CheckedDocument {
    read(&sketch::sheet_text(sketch))
}

/// Each fault but `no-start`, as `code x,y` with `,floor` above the first, in order.
pub fn faults(checked: &CheckedDocument) -> Vec<String> {
    let named =
        checked.faults().filter(|found| found.fault.check.code != "no-start").map(|found| {
            let code = found.fault.check.code;
            match found.square().map(|at| (at.square, checked.sheet().floor_number(at.floor))) {
                None => code.to_owned(),
                Some((square, 1)) => format!("{code} {square}"),
                Some((square, floor)) => format!("{code} {square},{floor}"),
            }
        });
    let mut named: Vec<_> = named.collect();
    named.sort();
    named
}

/// The project's own folder.
pub fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

/// Says that the running test needs something that this machine lacks. With `NO_SKIPS=1`, as in
/// `.ci/run`, that fails the test.
#[cfg(target_os = "linux")]
pub fn report_skip(need: &str) {
    use std::io::Write;

    let thread = std::thread::current();
    let message =
        format!("{} is skipped, because it needs {need}", thread.name().unwrap_or("a test"));
    assert!(std::env::var_os("NO_SKIPS").is_none_or(|value| value != "1"), "{message}");
    // The test harness would hide what `eprintln!` prints.
    let mut stderr = std::io::stderr();
    writeln!(stderr, "{message}").unwrap();
}

pub const BINARY: &str = env!("CARGO_BIN_EXE_crawlspace");

/// A scratch folder to run the program in, which is also its home.
pub struct Folder(tempfile::TempDir);

#[must_use = "assert something about it, or use `run_ok`"]
pub struct Ran {
    pub status: i32,
    pub out: String,
    pub err: String,
}

impl Folder {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub fn root(&self) -> &Path {
        self.0.path()
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.root().join(name)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) -> PathBuf {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), contents).unwrap();
        self.path(name)
    }

    pub fn sketch(&self, name: &str, sketch: &str) -> PathBuf {
        self.write(name, sketch::sheet_text(sketch))
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    /// The variables that keep the program out of the real user's folders.
    pub fn environment(&self) -> [(&'static str, PathBuf); 5] {
        [
            ("HOME", self.root().to_owned()),
            ("XDG_CONFIG_HOME", self.path(".config")),
            ("XDG_STATE_HOME", self.path(".state")),
            // On Windows, which keeps the config and the state in one folder.
            ("USERPROFILE", self.root().to_owned()),
            ("APPDATA", self.path(".config")),
        ]
    }

    pub fn run(&self, arguments: &[&str]) -> Ran {
        self.finish(assert_cmd::Command::new(BINARY), arguments)
    }

    /// Runs the program, which must succeed, and returns what it printed.
    pub fn run_ok(&self, arguments: &[&str]) -> String {
        let ran = self.run(arguments);
        assert_eq!(ran.status, 0, "{arguments:?}: {}", ran.err);
        ran.out
    }

    /// Runs the program after a line of shell, such as a `ulimit`. Where there is no such shell, it
    /// just runs it.
    pub fn run_after(&self, shell: &str, arguments: &[&str]) -> Ran {
        if !cfg!(target_os = "linux") {
            return self.run(arguments);
        }
        let mut command = assert_cmd::Command::new("sh");
        command.args(["-c", &format!("{shell}; exec \"$@\""), "sh", BINARY]);
        self.finish(command, arguments)
    }

    fn finish(&self, mut command: assert_cmd::Command, arguments: &[&str]) -> Ran {
        let output = command
            .current_dir(self.root())
            .envs(self.environment())
            .args(arguments)
            .output()
            .unwrap();
        let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
        Ran {
            status: output.status.code().unwrap_or(-1),
            out: text(&output.stdout),
            err: text(&output.stderr),
        }
    }
}

impl Ran {
    pub fn json(&self) -> serde_json::Value {
        serde_json::from_str(&self.out)
            .unwrap_or_else(|error| panic!("{error}\n{}\n{}", self.out, self.err))
    }
}

/// An editor on a sheet's text.
pub fn editor_on(text: &str) -> Editor {
    Editor::new(read(text), "test.sheet.toml".to_owned(), 7)
}

/// An editor on a sketch.
pub fn editor(sketch: &str) -> Editor {
    editor_on(&sketch::sheet_text(sketch))
}

/// Runs one command, which may fail.
pub trait Lines {
    /// As the `:` line does.
    fn type_line(&mut self, line: &str) -> Result<(), String>;
    /// As `crawlspace apply` does.
    fn apply_line(&mut self, line: &str) -> Result<Vec<String>, String>;
}

impl Lines for Editor {
    fn type_line(&mut self, line: &str) -> Result<(), String> {
        self.run(&line.parse()?)
    }

    fn apply_line(&mut self, line: &str) -> Result<Vec<String>, String> {
        self.run_unattended(&line.parse()?)
    }
}

/// Runs commands, separated by ` | `, which must all succeed.
pub fn run(editor: &mut Editor, lines: &str) {
    for line in lines.split(" | ") {
        editor.apply_line(line).unwrap_or_else(|error| panic!("{line}: {error}"));
    }
    editor.run_job_now();
}

/// Runs a command that the sheet in hand may refuse, and returns whether it was done. The line
/// itself must be a command, so that a misspelt one cannot pass for a refusal.
pub fn attempt(editor: &mut Editor, line: &str) -> bool {
    let command = line.parse().unwrap_or_else(|error| panic!("{line}: {error}"));
    editor.run_unattended(&command).is_ok()
}

/// Presses keys: each character is itself, and `<Enter>` or `<Ctrl-S>` is a key by name.
pub fn press(editor: &mut Editor, keys: &str) {
    let mut rest = keys;
    while let Some(first) = rest.chars().next() {
        let named = rest
            .strip_prefix('<')
            .and_then(|inside| inside.split_once('>'))
            .and_then(|(name, after)| Some((name.parse::<Key>().ok()?, after)));
        let (key, after) =
            named.unwrap_or((Key::plain(Code::Char(first)), &rest[first.len_utf8()..]));
        editor.key(key);
        editor.run_job_now();
        rest = after;
    }
}

/// What the status line says.
pub fn said(editor: &Editor) -> &str {
    editor.input.status.as_ref().map_or("", |status| &status.text)
}

/// What saving would write.
pub fn saved(editor: &Editor) -> String {
    String::from_utf8(editor.open.checked.document().snapshot().bytes()).unwrap()
}

/// The rows of the cursor's floor, separated by spaces.
pub fn map(editor: &Editor) -> String {
    let floor = editor.floor();
    let rows = (0..floor.size().height)
        .map(|y| floor.grid.row(y).map(|cell| cell.terrain.to_char()).collect::<String>());
    rows.collect::<Vec<_>>().join(" ")
}

pub fn thing<'a>(editor: &'a Editor, id: &str) -> &'a Thing {
    editor.plan().named(id).unwrap().1
}

/// The lines of a frame.
pub fn frame(editor: &mut Editor, columns: u16, rows: u16) -> Vec<String> {
    static THEME: LazyLock<Theme> = LazyLock::new(|| Theme::built_in("dark", Depth::Full));
    frame_in(editor, &THEME, columns, rows)
}

pub fn draw(editor: &mut Editor, theme: &Theme, buffer: &mut Buffer) -> screen::Targets {
    editor.set_viewport(screen::viewport(editor, theme, buffer.area));
    screen::draw(editor, theme, buffer)
}

pub fn frame_in(editor: &mut Editor, theme: &Theme, columns: u16, rows: u16) -> Vec<String> {
    let mut buffer = Buffer::empty(Area::new(0, 0, columns, rows));
    draw(editor, theme, &mut buffer);
    buffer
        .content
        .chunks(columns.into())
        .map(|row| row.iter().map(|cell| cell.symbol()).collect())
        .collect()
}

/// A built-in sample's text.
pub fn sample(name: &str) -> &'static str {
    SAMPLES.iter().find(|sample| sample.name == name).unwrap().text
}

/// A sheet of format 1 with every key that the format has.
pub const EVERY_KEY: &str = include_str!("../fixtures/format-1.sheet.toml");
